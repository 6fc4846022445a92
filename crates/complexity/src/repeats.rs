//! Finds runs of tokens that occur more than once, whatever their locals are called and their
//! literals hold.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sharpsight_syntax::{Node, Shape, Span};

use crate::placer::tokens_within;

/// A token as it is compared.
#[derive(Clone, Copy)]
pub struct Token {
    code: u64,
    pub span: Span,
}

/// Where a run starts: in which of the bodies, and at which of its tokens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    pub body: usize,
    pub token: usize,
}

/// A run of `length` tokens that is the same at each start.
pub struct Repeat {
    pub length: usize,
    pub starts: Vec<Start>,
}

/// The tokens of one body. `tokens` are those of its file.
pub fn normalize(declaration: Node, body: Node, tokens: &[Span]) -> Vec<Token> {
    let mut locals = FxHashSet::default();
    for node in declaration.descendants().chain(body.descendants()) {
        if let Shape::Declarator { name, .. }
        | Shape::Parameter { name, .. }
        | Shape::SingleDesignation { name } = node.shape()
        {
            locals.insert(name.text());
        }
    }
    let text = body.tree().text();
    let normalized = |&span: &Span| {
        let written = &text[span.range()];
        let is_member = text[..span.start as usize].ends_with('.');
        let plain = if locals.contains(written) && !is_member {
            "local name"
        } else if written.starts_with(|c: char| c.is_ascii_digit()) {
            "0"
        } else if written.ends_with('"') {
            "\""
        } else if written.starts_with('\'') {
            "'"
        } else {
            written
        };
        Token { code: FxBuildHasher.hash_one(plain), span }
    };
    tokens_within(tokens, body.span()).iter().map(normalized).collect()
}

/// The repeats of at least `least` tokens, in order of their first start. No token is in two.
pub fn find(bodies: &[&[Token]], least: usize) -> Vec<Repeat> {
    // Whether each token is in a repeat already.
    let mut taken: Vec<_> = bodies.iter().map(|body| vec![false; body.len()]).collect();
    let mut found = Vec::new();
    for mut starts in alike_windows(bodies, least) {
        starts.retain(|start| !taken[start.body][start.token..][..least].contains(&true));
        starts.dedup_by(|later, kept| reaches(*kept, least - 1, *later));
        if starts.len() < 2 {
            continue;
        }
        let free_code = |start: Start, offset: usize| {
            let token = bodies[start.body].get(start.token + offset)?;
            if taken[start.body][start.token + offset] { None } else { Some(token.code) }
        };
        let goes_on = |&offset: &usize| {
            let Some(code) = free_code(starts[0], offset) else { return false };
            starts.iter().all(|&start| free_code(start, offset) == Some(code))
                && !starts.windows(2).any(|pair| reaches(pair[0], offset, pair[1]))
        };
        let length = (0..).take_while(goes_on).count();
        // A shorter run means that different tokens had the same hash.
        if length >= least {
            for start in &starts {
                taken[start.body][start.token..][..length].fill(true);
            }
            found.push(Repeat { length, starts });
        }
    }
    found
}

/// Whether a run overlaps a later one by the time that it is `offset` tokens past its start.
fn reaches(run: Start, offset: usize, later: Start) -> bool {
    run.body == later.body && run.token + offset >= later.token
}

/// The groups of windows of `width` tokens that have the same rolling hash, in order.
fn alike_windows(bodies: &[&[Token]], width: usize) -> Vec<Vec<Start>> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    // What the token that leaves a window has been multiplied by. No body is as long as the limit.
    let oldest_weight = BASE.wrapping_pow(width.min(1 << 20) as u32);
    let mut by_hash = FxHashMap::<u64, Vec<Start>>::default();
    for (body, tokens) in bodies.iter().enumerate() {
        let mut hash = 0u64;
        for (last, token) in tokens.iter().enumerate() {
            hash = hash.wrapping_mul(BASE).wrapping_add(token.code);
            if last >= width {
                hash = hash.wrapping_sub(tokens[last - width].code.wrapping_mul(oldest_weight));
            }
            if last + 1 >= width {
                by_hash.entry(hash).or_default().push(Start { body, token: last + 1 - width });
            }
        }
    }
    let mut groups: Vec<_> = by_hash.into_values().filter(|starts| starts.len() > 1).collect();
    groups.sort();
    groups
}
