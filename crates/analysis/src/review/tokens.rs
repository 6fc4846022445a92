//! A file as its tokens, in which layout and comments have no part.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Span, Tree};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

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
        let mut texts = Vec::new();
        let mut from = position(whole.start);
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
/// value, so neither counts.
pub(super) fn digest<'a>(tokens: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for token in tokens {
        let indentation = raw_string_indentation(token);
        for line in token.split('\n') {
            line.strip_prefix(indentation).unwrap_or(line).trim_end_matches('\r').hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// The white space before the closing quotes of a raw string of several lines. Any other token has
/// none.
fn raw_string_indentation(token: &str) -> &str {
    match token.rsplit_once('\n') {
        Some((_, last)) if token.starts_with("\"\"\"") => {
            &last[..last.len() - last.trim_start().len()]
        }
        _ => "",
    }
}

/// Which tokens of a file's new version were in the old one.
pub(super) struct Survivors {
    /// The old offset of each token that was there, by its new one.
    earlier: FxHashMap<u32, u32>,
    /// The new lines on which a token was added, replaced or removed, in order.
    edited_lines: Vec<u32>,
}

impl Survivors {
    pub fn new(before: &Tree, after: &Tree) -> Self {
        let (old, new) = (Tokens::of(before), Tokens::of(after));
        let deadline = Some(Instant::now() + DIFF_PATIENCE);
        let steps =
            capture_diff_slices_deadline(Algorithm::Patience, &old.all(), &new.all(), deadline);
        let line = |token: &Span| after.line_index().line(token.start);
        let mut earlier = FxHashMap::default();
        let mut edited_lines = Vec::new();
        for step in steps {
            let tokens = &new.spans[step.new_range()];
            match step {
                DiffOp::Equal { .. } => {
                    for (now, then) in tokens.iter().zip(&old.spans[step.old_range()]) {
                        earlier.insert(now.start, then.start);
                    }
                }
                // A deletion edits a line only if the tokens on both sides of it are on that line.
                DiffOp::Delete { new_index, .. } => {
                    if let Some(next) = new.spans.get(new_index)
                        && line(&new.spans[new_index.saturating_sub(1)]) == line(next)
                    {
                        edited_lines.push(line(next));
                    }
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
