//! Runs of tokens that occur more than once, whatever their locals are called and their literals
//! hold.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sharpsight_syntax::{Node, Shape, Span};

/// A token as it is compared.
#[derive(Clone, Copy)]
pub struct Token {
    code: u64,
    pub span: Span,
}

/// The tokens of one body. `tokens` are those of its file.
pub fn normalize(declaration: Node, body: Node, tokens: &[Span]) -> Vec<Token> {
    let declared =
        declaration.descendants().chain(body.descendants()).filter_map(|node| match node.shape() {
            Shape::Declarator { name, .. }
            | Shape::Parameter { name, .. }
            | Shape::SingleDesignation { name } => Some(name.text()),
            _ => None,
        });
    let (locals, text) = (declared.collect::<FxHashSet<_>>(), body.tree().text());
    let own = &tokens[tokens.partition_point(|it| it.start < body.span().start)
        ..tokens.partition_point(|it| it.start < body.span().end)];
    let token = |&span: &Span| {
        let written = &text[span.range()];
        let plain = match written {
            _ if locals.contains(written) && !text[..span.start as usize].ends_with('.') => {
                "local name"
            }
            _ if written.starts_with(|c: char| c.is_ascii_digit()) => "0",
            _ if written.ends_with('"') => "\"",
            _ if written.starts_with('\'') => "'",
            _ => written,
        };
        Token { code: FxBuildHasher.hash_one(plain), span }
    };
    own.iter().map(token).collect()
}

/// Each group's length, and its occurrences as a body and a start in it. No token is in two.
pub fn groups(bodies: &[&[Token]], least: usize) -> Vec<(usize, Vec<(usize, usize)>)> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let oldest = (0..least.min(1 << 20)).fold(1u64, |power, _| power.wrapping_mul(BASE));
    let mut windows = FxHashMap::<u64, Vec<(usize, usize)>>::default();
    for (index, body) in bodies.iter().enumerate() {
        let mut hash = 0u64;
        for (end, token) in body.iter().enumerate() {
            let dropped =
                end.checked_sub(least).map_or(0, |start| body[start].code.wrapping_mul(oldest));
            hash = hash.wrapping_mul(BASE).wrapping_add(token.code).wrapping_sub(dropped);
            if end + 1 >= least {
                windows.entry(hash).or_default().push((index, end + 1 - least));
            }
        }
    }
    let mut repeated: Vec<_> = windows.into_values().filter(|places| places.len() > 1).collect();
    repeated.sort();
    let (mut taken, mut found): (Vec<_>, _) =
        (bodies.iter().map(|body| vec![false; body.len()]).collect(), Vec::new());
    for mut places in repeated {
        places.retain(|&(body, start)| !taken[body][start..start + least].contains(&true));
        places.dedup_by(|later, first| later.0 == first.0 && later.1 < first.1 + least);
        let Some(&(first, origin)) = places.first().filter(|_| places.len() > 1) else { continue };
        let goes_on = |offset: &usize| {
            let is_same = |&(body, start): &(usize, usize)| {
                bodies[body].get(start + offset).is_some_and(|it| {
                    !taken[body][start + offset] && it.code == bodies[first][origin + offset].code
                })
            };
            places.iter().all(is_same)
                && places
                    .windows(2)
                    .all(|pair| pair[0].0 != pair[1].0 || pair[0].1 + offset < pair[1].1)
        };
        let length = (0..).take_while(goes_on).count();
        if length >= least {
            places.iter().for_each(|&(body, start)| taken[body][start..start + length].fill(true));
            found.push((length, places));
        }
    }
    found
}
