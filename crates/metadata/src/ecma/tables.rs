//! Cells, strings and blobs of the metadata. Whatever is out of range reads as zero or empty.

use std::ops::Range;

use ustr::Ustr;

use super::cursor::Cursor;
use super::image::{self, Streams};
use super::schema::{Choices, Column, Kind, MAX_COLUMNS, SCHEMA, Table};
use crate::ReadError;

/// Compilers stop at 1,023 bytes. The limit keeps a heap without terminators cheap to read.
const MAX_NAME_LENGTH: usize = 4096;

/// A table and a one-based row of it; row 0 is "none".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token(pub Table, pub u32);

impl Token {
    pub fn decode(choices: Choices, coded: u32) -> Option<Self> {
        let bits = tag_bits(choices);
        let table = *choices.get((coded & ((1 << bits) - 1)) as usize)?;
        (coded >> bits != 0).then_some(Self(table, coded >> bits))
    }
}

fn tag_bits(choices: Choices) -> u32 {
    choices.len().next_power_of_two().trailing_zeros()
}

#[derive(Clone, Copy, Default)]
struct Layout {
    start: usize,
    rows: u32,
    row_size: u8,
    /// Where each column starts in a row, and then where the last one ends.
    offsets: [u8; MAX_COLUMNS + 1],
}

pub(super) struct Tables {
    metadata: Vec<u8>,
    streams: Streams,
    layouts: [Layout; SCHEMA.len()],
}

impl Tables {
    pub fn open(mut file: Vec<u8>) -> Result<Self, ReadError> {
        let range = image::metadata_range(&file)?;
        // Code and resources are most of a real library, and are never read.
        file.truncate(range.end);
        file.drain(..range.start);
        file.shrink_to_fit();
        Self::of_metadata(file)
    }

    pub fn of_metadata(file: Vec<u8>) -> Result<Self, ReadError> {
        let streams = image::streams(&file).ok_or(ReadError::Corrupt("metadata header"))?;
        let layouts = lay_out(&file, &streams).ok_or(ReadError::Corrupt("table sizes"))?;
        let tables = Self { metadata: file, streams, layouts };
        let indirections = [
            Table::FieldPtr,
            Table::MethodPtr,
            Table::ParamPtr,
            Table::EventPtr,
            Table::PropertyPtr,
        ];
        if indirections.iter().any(|table| tables.count(*table) > 0) {
            return Err(ReadError::Corrupt("tables (an edit-and-continue image)"));
        }
        Ok(tables)
    }

    pub fn count(&self, table: Table) -> u32 {
        self.layouts[table as usize].rows
    }

    pub fn rows(&self, table: Table) -> Range<u32> {
        1..self.count(table) + 1
    }

    pub fn cell(&self, Column(table, column): Column, row: u32) -> u32 {
        let layout = &self.layouts[table as usize];
        if row == 0 || row > layout.rows {
            return 0;
        }
        let start = layout.start + (row as usize - 1) * usize::from(layout.row_size);
        let cell = start + usize::from(layout.offsets[column])
            ..start + usize::from(layout.offsets[column + 1]);
        match self.metadata[cell] {
            [a, b] => u32::from_le_bytes([a, b, 0, 0]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            _ => 0,
        }
    }

    pub fn token(&self, column: Column, row: u32) -> Option<Token> {
        let Kind::Coded(choices) = column.kind() else { return None };
        Token::decode(choices, self.cell(column, row))
    }

    pub fn text(&self, column: Column, row: u32) -> &[u8] {
        let heap = &self.metadata[self.streams.strings.clone()];
        Cursor::at(heap, self.cell(column, row) as usize)
            .terminated(MAX_NAME_LENGTH)
            .unwrap_or_default()
    }

    pub fn name(&self, column: Column, row: u32) -> Ustr {
        intern(self.text(column, row))
    }

    pub fn blob(&self, column: Column, row: u32) -> Cursor<'_> {
        Cursor::new(self.blob_at(self.cell(column, row)))
    }

    pub fn blob_at(&self, offset: u32) -> &[u8] {
        Cursor::at(&self.metadata[self.streams.blobs.clone()], offset as usize)
            .counted()
            .unwrap_or_default()
    }

    pub fn user_string(&self, offset: u32) -> String {
        let bytes = Cursor::at(&self.metadata[self.streams.user_strings.clone()], offset as usize)
            .counted()
            .unwrap_or_default();
        String::from_utf16_lossy(
            &bytes
                .chunks_exact(2)
                .map(|unit| u16::from_le_bytes([unit[0], unit[1]]))
                .collect::<Vec<_>>(),
        )
    }

    pub fn guid(&self, column: Column, row: u32) -> Option<&[u8]> {
        self.metadata[self.streams.guids.clone()]
            .chunks_exact(16)
            .nth((self.cell(column, row) as usize).checked_sub(1)?)
    }

    pub fn pdb_id(&self) -> Option<&[u8]> {
        self.metadata[self.streams.pdb.clone()].get(..16)
    }

    /// The run of rows that starts at this row's cell and ends at the next row's.
    pub fn run(&self, column: Column, row: u32) -> Range<u32> {
        let Kind::Index(target) = column.kind() else { return 0..0 };
        if !self.rows(column.0).contains(&row) {
            return 0..0;
        }
        let limit = self.count(target) + 1;
        let end =
            if row < self.count(column.0) { self.cell(column, row + 1).min(limit) } else { limit };
        self.cell(column, row).max(1)..end
    }

    /// The rows that belong to `owner`, in a table sorted by that column.
    pub fn owned_by(&self, column: Column, Token(table, row): Token) -> Range<u32> {
        let key = match column.kind() {
            Kind::Coded(choices) => match choices.iter().position(|choice| *choice == table) {
                Some(tag) => row << tag_bits(choices) | tag as u32,
                None => return 0..0,
            },
            _ => row,
        };
        let start = self.first_at_least(column, key);
        let length =
            (start..=self.count(column.0)).take_while(|row| self.cell(column, *row) == key).count();
        start..start + length as u32
    }

    /// In an ascending column, the first row whose cell is at least `key`, or one past the last.
    pub fn first_at_least(&self, column: Column, key: u32) -> u32 {
        let Range { start: mut low, end: mut high } = self.rows(column.0);
        while low < high {
            let middle = low + (high - low) / 2;
            if self.cell(column, middle) < key { low = middle + 1 } else { high = middle }
        }
        low
    }
}

pub(super) fn intern(bytes: &[u8]) -> Ustr {
    Ustr::from(&String::from_utf8_lossy(bytes))
}

/// Places every table, and makes sure that all of them lie within the stream.
fn lay_out(metadata: &[u8], streams: &Streams) -> Option<[Layout; SCHEMA.len()]> {
    const WIDE_STRINGS: u8 = 1;
    const WIDE_GUIDS: u8 = 2;
    const WIDE_BLOBS: u8 = 4;
    const EXTRA_WORD: u8 = 0x40;
    const MAX_ROWS: u32 = 0xFF_FFFF;

    let stream = &streams.tables;
    let mut header = Cursor::new(&metadata[stream.clone()]);
    let [.., heaps, _] = header.array::<8>()?;
    let present = header.u64()?;
    header.u64()?;
    let mut counts = [0; 64];
    for (number, count) in counts.iter_mut().enumerate() {
        if present >> number & 1 != 0 {
            *count = header.u32().filter(|count| *count <= MAX_ROWS)?;
        }
    }
    if heaps & EXTRA_WORD != 0 {
        header.u32()?;
    }

    // A PDB's indices are as wide as the assembly's tables need, whose sizes follow its id and
    // entry point.
    let (mut sizes, mut assembly) = (counts, Cursor::at(&metadata[streams.pdb.clone()], 24));
    let referenced = assembly.u64().unwrap_or(0);
    for number in (0..64).filter(|number| referenced >> number & 1 != 0) {
        sizes[number] = assembly.u32()?;
    }
    let is_wide = |kind: Kind| match kind {
        Kind::Short => false,
        Kind::Long => true,
        Kind::Text => heaps & WIDE_STRINGS != 0,
        Kind::Guid => heaps & WIDE_GUIDS != 0,
        Kind::Blob => heaps & WIDE_BLOBS != 0,
        Kind::Index(table) => sizes[table as usize] >= 1 << 16,
        Kind::Coded(choices) => {
            choices.iter().any(|table| sizes[*table as usize] >= 1 << (16 - tag_bits(choices)))
        }
    };
    let mut layouts = [Layout::default(); SCHEMA.len()];
    for ((layout, (_, columns)), rows) in layouts.iter_mut().zip(SCHEMA).zip(counts) {
        for (index, kind) in columns.iter().enumerate() {
            layout.row_size += if is_wide(*kind) { 4 } else { 2 };
            layout.offsets[index + 1] = layout.row_size;
        }
        layout.rows = rows;
        layout.start = stream.end - header.remaining();
        header.take(rows as usize * usize::from(layout.row_size))?;
    }
    Some(layouts)
}
