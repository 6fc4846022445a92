//! Spans of text, and the mapping between byte offsets and lines and columns.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A half-open range of byte offsets in a file.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub const fn empty(at: u32) -> Span {
        Span::new(at, at)
    }

    pub const fn len(self) -> u32 {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub const fn covers(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}

/// A one-based line and a one-based column in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// The length of the line end at `at`: CR, LF, CRLF, U+0085, U+2028 or U+2029. Zero if there is
/// none.
#[inline]
pub(crate) fn line_end_len(bytes: &[u8], at: usize) -> usize {
    match bytes.get(at..).unwrap_or_default() {
        [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
        _ => 0,
    }
}

/// The offset of the first line end at or after `from`, or the end of `bytes`.
#[inline]
pub(crate) fn find_line_end(bytes: &[u8], mut from: usize) -> usize {
    // In windows, so that a file with only the rare line ends is not searched to its end for each
    // line.
    loop {
        let window = &bytes[from..bytes.len().min(from + 256)];
        let found = memchr::memchr2(b'\n', b'\r', window);
        let end = from + found.unwrap_or(window.len());
        if !bytes[from..end].is_ascii()
            && let Some(at) = (from..end).find(|&at| line_end_len(bytes, at) > 0)
        {
            return at;
        }
        if found.is_some() || end == bytes.len() {
            return end;
        }
        from = end;
    }
}

/// The line starts of one text.
#[derive(Clone, Debug)]
pub struct LineIndex {
    text: Arc<str>,
    starts: Vec<u32>,
    /// How many UTF-16 units come before each block of the text. Only a very long line needs them.
    units_before_block: OnceLock<Vec<u32>>,
}

const BLOCK_BYTES: usize = 512;

/// The UTF-16 units of the characters that start in some UTF-8.
fn units_in(bytes: &[u8]) -> u32 {
    let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
    bytes.iter().map(|&byte| u32::from(!is_continuation(byte)) + u32::from(byte >= 0xF0)).sum()
}

impl LineIndex {
    pub fn new(text: impl Into<Arc<str>>) -> LineIndex {
        let text = text.into();
        let bytes = text.as_bytes();
        // A byte order mark is not a column.
        let mut at = if text.starts_with('\u{FEFF}') { 3 } else { 0 };
        let mut starts = vec![at as u32];
        loop {
            at = find_line_end(bytes, at);
            if at == bytes.len() {
                return LineIndex { text, starts, units_before_block: OnceLock::new() };
            }
            at += line_end_len(bytes, at);
            starts.push(at as u32);
        }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The one-based line of an offset.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    pub fn line_column(&self, offset: u32) -> LineColumn {
        let line = self.line(offset);
        let start = self.starts[line as usize - 1] as usize;
        let end = self.text.floor_char_boundary(offset as usize).max(start);
        let units = match end - start <= 2 * BLOCK_BYTES {
            true => units_in(&self.text.as_bytes()[start..end]),
            false => self.units_before(end) - self.units_before(start),
        };
        LineColumn { line, column: units + 1 }
    }

    fn units_before(&self, offset: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let blocks = self.units_before_block.get_or_init(|| {
            let sums = bytes.chunks(BLOCK_BYTES).scan(0, |sum, block| {
                *sum += units_in(block);
                Some(*sum)
            });
            [0].into_iter().chain(sums).collect()
        });
        let block = offset / BLOCK_BYTES;
        blocks[block] + units_in(&bytes[block * BLOCK_BYTES..offset])
    }

    /// A one-based line without its line end.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.starts.get(line.checked_sub(1)? as usize)?;
        // A line end has at most three bytes, so a long line need not be read.
        let next = self.starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        let near_end = self.text.floor_char_boundary(next.saturating_sub(3)).max(start as usize);
        Some(Span::new(start, find_line_end(self.text.as_bytes(), near_end) as u32))
    }

    /// The offset of a position; none if it lies beyond its line's end or inside a character.
    pub fn offset(&self, position: LineColumn) -> Option<u32> {
        let line = self.line_span(position.line)?;
        let mut column = 1;
        for (at, c) in self.text[line.range()].char_indices() {
            if column == position.column {
                return Some(line.start + at as u32);
            }
            column += c.len_utf16() as u32;
        }
        (column == position.column).then_some(line.end)
    }
}
