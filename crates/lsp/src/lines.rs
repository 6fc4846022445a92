//! [`Lines`]: positions as the protocol counts them.

use gen_lsp_types::{Position, Range};
use sharpsight_syntax::Span;

/// The protocol ends lines only at CR and LF, whereas C# also ends them at U+0085, U+2028 and
/// U+2029. Both count columns in UTF-16 units.
pub(crate) struct Lines<'t> {
    text: &'t str,
    starts: Vec<u32>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        let breaks = text.match_indices(['\r', '\n']).map(|(at, _)| at);
        let last_bytes = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(last_bytes.map(|at| at as u32 + 1)).collect() }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len() as u32;
        };
        let mut units = 0;
        for (at, letter) in self.text[start as usize..].char_indices() {
            units += letter.len_utf16() as u32;
            if units > position.character || matches!(letter, '\r' | '\n') {
                return start + at as u32;
            }
        }
        self.text.len() as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before =
            &self.text[self.starts[line] as usize..self.text.floor_char_boundary(offset as usize)];
        Position::new(line as u32, before.encode_utf16().count() as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}
