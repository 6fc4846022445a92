//! Portable PDBs: the documents with their checksums and embedded sources, the compiler's options,
//! and each method's lines.

use std::ops::RangeInclusive;

use super::schema::{Table, column};
use super::tables::{Tables, Token};

/// 0E8A571B-6926-466E-B4AD-8AB04611F5FE
const EMBEDDED_SOURCE: [u8; 16] =
    *b"\x1B\x57\x8A\x0E\x26\x69\x6E\x46\xB4\xAD\x8A\xB0\x46\x11\xF5\xFE";
/// B5FEEC05-8CD0-4A83-96DA-466284BB4BD8
const COMPILER_OPTIONS: [u8; 16] =
    *b"\x05\xEC\xFE\xB5\xD0\x8C\x83\x4A\x96\xDA\x46\x62\x84\xBB\x4B\xD8";
/// 7E4D4708-096E-4C5C-AEDA-CB10BA6A740D
const REFERENCES: [u8; 16] = *b"\x08\x47\x4D\x7E\x6E\x09\x5C\x4C\xAE\xDA\xCB\x10\xBA\x6A\x74\x0D";
const MAX_INFLATED_BYTES: usize = 64 << 20;
const MAX_PATH_PARTS: usize = 256;

pub struct Pdb {
    tables: Tables,
}

/// A size, and then the bytes as they are if that is zero, or else deflated.
pub(super) fn inflate(sized: &[u8]) -> Option<Vec<u8>> {
    match sized.split_first_chunk()? {
        ([0, 0, 0, 0], plain) => Some(plain.to_vec()),
        (size, packed) => miniz_oxide::inflate::decompress_to_vec_with_limit(
            packed,
            MAX_INFLATED_BYTES.min(u32::from_le_bytes(*size) as usize),
        )
        .ok(),
    }
}

impl Pdb {
    /// None for a Windows PDB, or a damaged one.
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        Tables::of_metadata(bytes)
            .ok()
            .filter(|tables| tables.pdb_id().is_some())
            .map(|tables| Self { tables })
    }

    pub(super) fn id(&self) -> &[u8] {
        self.tables.pdb_id().unwrap_or_default()
    }

    pub fn documents(&self) -> std::ops::Range<u32> {
        self.tables.rows(Table::Document)
    }

    /// As the compiler had it.
    pub fn path(&self, document: u32) -> String {
        let mut name = self.tables.blob(column::DOCUMENT_NAME, document);
        let separator = name
            .u8()
            .filter(|&byte| byte != 0)
            .map(|byte| char::from(byte).to_string())
            .unwrap_or_default();
        let parts = std::iter::from_fn(|| {
            self.tables
                .blob_at(name.compressed()?)
                .get(..)
                .map(|part| String::from_utf8_lossy(&part[..part.len().min(1024)]))
        });
        parts.take(MAX_PATH_PARTS).collect::<Vec<_>>().join(&separator)
    }

    /// The hash of the file's bytes. It is empty for a file that only a `#line` names.
    pub fn checksum(&self, document: u32) -> &[u8] {
        self.tables.blob_at(self.tables.cell(column::DOCUMENT_HASH, document))
    }

    pub fn has_source(&self, document: u32) -> bool {
        self.information(Token(Table::Document, document), &EMBEDDED_SOURCE).is_some()
    }

    pub fn source(&self, document: u32) -> Option<Vec<u8>> {
        inflate(self.information(Token(Table::Document, document), &EMBEDDED_SOURCE)?)
    }

    /// The compiler's options as names and values, such as `define` and `DEBUG,TRACE`. One that has
    /// its default is left out, and old compilers record none.
    pub fn options(&self) -> Option<Vec<(String, String)>> {
        let text = self.information(Token(Table::Module, 1), &COMPILER_OPTIONS)?;
        let mut words = text.split(|&byte| byte == 0).map(String::from_utf8_lossy);
        let pair = || Some((words.next()?.into_owned(), words.next()?.into_owned()));
        Some(std::iter::from_fn(pair).collect())
    }

    /// The [`module_id`](crate::module_id) of each referenced assembly. Old compilers record none.
    pub fn referenced_modules(&self) -> Vec<[u8; 16]> {
        // A reference is its name and its aliases, each ended by a zero; a byte of flags, a time
        // and a size; and the id.
        const BEFORE_ID: usize = 1 + 4 + 4;
        let mut rest = self.information(Token(Table::Module, 1), &REFERENCES).unwrap_or_default();
        let next_id = || {
            let fixed = rest.splitn(3, |&byte| byte == 0).nth(2)?;
            let (id, after) = fixed.get(BEFORE_ID..)?.split_first_chunk()?;
            rest = after;
            Some(*id)
        };
        std::iter::from_fn(next_id).collect()
    }

    fn information(&self, owner: Token, kind: &[u8; 16]) -> Option<&[u8]> {
        let mut rows = self.tables.owned_by(column::DEBUG_OWNER, owner);
        let row = rows.find(|&row| self.tables.guid(column::DEBUG_KIND, row) == Some(kind))?;
        Some(self.tables.blob_at(self.tables.cell(column::DEBUG_VALUE, row)))
    }

    /// A method's first document, and the lines of its statements there.
    pub fn lines(&self, method: u32) -> Option<(u32, RangeInclusive<u32>)> {
        let mut points = self.tables.blob(column::METHOD_POINTS, method);
        points.compressed()?;
        let document = Some(self.tables.cell(column::METHOD_DOCUMENT, method))
            .filter(|&row| row != 0)
            .or_else(|| points.compressed())?;
        let (mut range, mut line, mut is_first) = (None::<(u32, u32)>, None::<u32>, true);
        // An offset of zero after the first moves on to another document.
        while points.compressed().is_some_and(|offset| offset != 0 || is_first) {
            is_first = false;
            let (height, width) = (points.compressed()?, points.compressed()?);
            if (height, width) != (0, 0) {
                let start = match line {
                    Some(previous) => previous.checked_add_signed(points.signed()?)?,
                    None => points.compressed()?,
                };
                points.compressed()?;
                let end = start.saturating_add(height);
                (line, range) =
                    (
                        Some(start),
                        Some(range.map_or((start, end), |(first, last)| {
                            (first.min(start), last.max(end))
                        })),
                    );
            }
        }
        range.map(|(first, last)| (document, first..=last))
    }
}
