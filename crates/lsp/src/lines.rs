//! [`Lines`]: positions as the protocol counts them.

use gen_lsp_types::{Position, Range};
use sharpsight_syntax::Span;

/// The protocol ends lines only at CR and LF, whereas C# also ends them at U+0085, U+2028 and
/// U+2029. Both count columns in UTF-16 units.
pub(crate) struct Lines<'t> {
    text: &'t str,
    starts: Vec<u32>,
    counting: Counting,
}

/// Where a client departs from the protocol.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counting {
    /// Its text starts with a byte order mark, which ours lacks, and that is a column.
    pub has_mark: bool,
    /// It ends no line at a CR that has no LF after it.
    pub ignores_lone_cr: bool,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, counting: Counting) -> Self {
        let ends_line = |&at: &usize| {
            text[at..].starts_with('\n')
                || !counting.ignores_lone_cr && !text[at..].starts_with("\r\n")
        };
        let ends = text.match_indices(['\r', '\n']).map(|(at, _)| at).filter(ends_line);
        Self {
            text,
            starts: [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect(),
            counting,
        }
    }

    /// How many columns the client has before our text of a line.
    fn margin(&self, line: u32) -> u32 {
        u32::from(line == 0 && self.counting.has_mark)
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len() as u32;
        };
        let end =
            self.starts.get(position.line as usize + 1).map_or(self.text.len(), |&it| it as usize);
        let line = self.text[start as usize..end].trim_end_matches(['\r', '\n']);
        let mut units = self.margin(position.line);
        let mut letters = line.char_indices();
        let found = letters.find(|(_, letter)| {
            units += letter.len_utf16() as u32;
            units > position.character
        });
        start + found.map_or(line.len(), |(at, _)| at) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before =
            &self.text[self.starts[line] as usize..self.text.floor_char_boundary(offset as usize)];
        Position::new(line as u32, self.margin(line as u32) + before.encode_utf16().count() as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}
