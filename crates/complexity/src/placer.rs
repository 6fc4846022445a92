//! Turns the spans of one file into the places of a snapshot, which count UTF-16 units.

use sharpsight_syntax::{Span, Tree};

use crate::snapshot::Location;

pub(crate) struct Placer<'t> {
    pub tree: &'t Tree,
    pub path: String,
    /// One for each character that is not ASCII, in order.
    wide: Vec<WideCharacter>,
}

struct WideCharacter {
    end: u32,
    /// How many more bytes than UTF-16 units the file has up to `end`.
    excess: usize,
}

impl<'t> Placer<'t> {
    pub fn new(tree: &'t Tree, path: String) -> Self {
        let mut wide = Vec::new();
        let mut excess = 0;
        for (at, character) in tree.text().char_indices().filter(|(_, c)| !c.is_ascii()) {
            excess += character.len_utf8() - character.len_utf16();
            wide.push(WideCharacter { end: (at + character.len_utf8()) as u32, excess });
        }
        Self { tree, path, wide }
    }

    /// How many UTF-16 units come before an offset.
    pub fn units(&self, offset: u32) -> usize {
        let before = &self.wide[..self.wide.partition_point(|wide| wide.end <= offset)];
        offset as usize - before.last().map_or(0, |wide| wide.excess)
    }

    pub fn location(&self, span: Span) -> Location {
        let from = self.tree.line_index().line_column(span.start);
        let to = self.tree.line_index().line_column(span.end);
        let start = self.units(span.start);
        Location {
            file_path: self.path.clone(),
            start_line: from.line,
            start_column: from.column,
            end_line: to.line,
            end_column: to.column,
            start,
            length: self.units(span.end) - start,
        }
    }
}

/// Those of a file's tokens that start inside a span.
pub(crate) fn tokens_within(tokens: &[Span], span: Span) -> &[Span] {
    let first = tokens.partition_point(|token| token.start < span.start);
    let end = tokens.partition_point(|token| token.start < span.end);
    &tokens[first..end]
}
