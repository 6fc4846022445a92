//! A file as its tokens, in which layout and comments have no part.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Span, Tree};
use similar::{Algorithm, DiffOp};

/// Past this, a rewritten file is matched more coarsely.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Tokens<'t> {
    tree: &'t Tree,
    spans: Vec<Span>,
}

impl<'t> Tokens<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        Self { tree, spans: tree.token_spans() }
    }

    /// The tokens in a span and outside the holes.
    pub fn texts(&self, whole: Span, holes: &[Span]) -> Vec<&'t str> {
        let mut holes = holes.to_vec();
        holes.sort_by_key(|hole| hole.start);
        let position = |offset| self.spans.partition_point(|token| token.start < offset);
        let (mut texts, mut from) = (Vec::new(), position(whole.start));
        for hole in holes.into_iter().chain([Span::empty(whole.end)]) {
            let kept = &self.spans[from..position(hole.start).max(from)];
            texts.extend(kept.iter().map(|token| &self.tree.text()[token.range()]));
            from = from.max(position(hole.end));
        }
        texts
    }

    fn all(&self) -> Vec<&'t str> {
        self.spans.iter().map(|token| &self.tree.text()[token.range()]).collect()
    }
}

/// Line ends in a string are the checkout's, and the indentation of a raw string is no part of its
/// value.
pub(super) fn digest<'a>(tokens: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for token in tokens {
        let closing = token
            .rsplit_once('\n')
            .filter(|_| token.starts_with("\"\"\""))
            .map_or("", |(_, last)| last);
        let indentation = &closing[..closing.len() - closing.trim_start().len()];
        token.split('\n').for_each(|line| {
            line.strip_prefix(indentation).unwrap_or(line).trim_end_matches('\r').hash(&mut hasher);
        });
    }
    hasher.finish()
}

/// Which tokens of a file's new version were in the old one.
pub(super) struct Survivors {
    /// From a token's new offset to its old one.
    earlier: FxHashMap<u32, u32>,
    /// The new lines on which a token was added, replaced or removed, in order.
    edited_lines: Vec<u32>,
}

impl Survivors {
    pub fn new(before: &Tree, after: &Tree) -> Self {
        let (old, new) = (Tokens::of(before), Tokens::of(after));
        let deadline = Some(Instant::now() + DIFF_PATIENCE);
        let (mut earlier, mut edited_lines) = (FxHashMap::default(), Vec::new());
        let line = |token: &Span| after.line_index().line(token.start);
        for step in similar::capture_diff_slices_deadline(
            Algorithm::Patience,
            &old.all(),
            &new.all(),
            deadline,
        ) {
            let tokens = &new.spans[step.new_range()];
            match step {
                DiffOp::Equal { .. } => {
                    earlier.extend(
                        tokens
                            .iter()
                            .zip(&old.spans[step.old_range()])
                            .map(|(a, b)| (a.start, b.start)),
                    );
                }
                DiffOp::Delete { new_index, .. } => {
                    let around =
                        new.spans.get(new_index.saturating_sub(1)..=new_index).unwrap_or_default();
                    edited_lines
                        .extend(around.last().map(line).filter(|&last| line(&around[0]) == last));
                }
                _ => edited_lines.extend(tokens.iter().map(line)),
            }
        }
        edited_lines.sort_unstable();
        Self { earlier, edited_lines }
    }

    pub fn earlier_offset(&self, offset: u32) -> Option<u32> {
        self.earlier.get(&offset).copied()
    }

    pub fn is_edited(&self, line: u32) -> bool {
        self.edited_lines.binary_search(&line).is_ok()
    }
}
