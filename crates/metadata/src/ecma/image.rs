//! Finds the metadata streams in a PE file (ECMA-335 II.24.2 and II.25).

use std::ops::Range;

use super::cursor::Cursor;
use crate::ReadError;

/// Ranges of the metadata block. A missing heap is empty.
#[derive(Default)]
pub(super) struct Streams {
    pub tables: Range<usize>,
    pub strings: Range<usize>,
    pub blobs: Range<usize>,
    pub user_strings: Range<usize>,
    pub guids: Range<usize>,
    pub pdb: Range<usize>,
}

const CLI_DIRECTORY: usize = 14;
const SECTION_HEADER_SIZE: usize = 40;

/// A PE file's headers.
pub(super) struct Sections<'a> {
    file: &'a [u8],
    directories: usize,
    /// Where the table of sections starts, and how many it has.
    table: (usize, usize),
}

const TRUNCATED: ReadError = ReadError::Truncated("PE header");

fn u32_at(file: &[u8], offset: usize) -> Result<usize, ReadError> {
    Cursor::at(file, offset).u32().map(|value| value as usize).ok_or(TRUNCATED)
}

impl<'a> Sections<'a> {
    pub fn of(file: &'a [u8]) -> Result<Self, ReadError> {
        if !file.starts_with(b"MZ") {
            return Err(ReadError::NotAnImage);
        }
        let u16_at = |offset| Cursor::at(file, offset).u16().map(usize::from).ok_or(TRUNCATED);
        let signature = u32_at(file, 0x3C)?;
        if Cursor::at(file, signature).take(4).ok_or(TRUNCATED)? != b"PE\0\0" {
            return Err(ReadError::NotAnImage);
        }
        let optional_header = signature + 24;
        let directories = match u16_at(optional_header)? {
            0x10B => optional_header + 96,
            0x20B => optional_header + 112,
            _ => return Err(ReadError::Corrupt("PE header")),
        };
        Ok(Self {
            file,
            directories,
            table: (optional_header + u16_at(signature + 20)?, u16_at(signature + 6)?),
        })
    }

    /// The address and size of a data directory; zeros if there is none.
    pub fn directory(&self, index: usize) -> Result<(usize, usize), ReadError> {
        if u32_at(self.file, self.directories - 4)? <= index {
            return Ok((0, 0));
        }
        Ok((
            u32_at(self.file, self.directories + index * 8)?,
            u32_at(self.file, self.directories + index * 8 + 4)?,
        ))
    }

    pub fn offset_of(&self, address: usize) -> Result<usize, ReadError> {
        for header in (0..self.table.1).map(|index| self.table.0 + index * SECTION_HEADER_SIZE) {
            let field = |offset| u32_at(self.file, header + offset);
            let (start, size, offset) = (field(12)?, field(16)?, field(20)?);
            if let Some(within) = address.checked_sub(start).filter(|within| *within < size) {
                return Ok(offset.saturating_add(within));
            }
        }
        Err(ReadError::Corrupt("section table"))
    }
}

/// The part of a PE file that is metadata.
pub(super) fn metadata_range(file: &[u8]) -> Result<Range<usize>, ReadError> {
    let sections = Sections::of(file)?;
    let (cli_address, _) = sections.directory(CLI_DIRECTORY)?;
    if cli_address == 0 {
        return Err(ReadError::NotManaged);
    }
    let mut cli_header = Cursor::at(file, sections.offset_of(cli_address)?.saturating_add(8));
    let (address, size) =
        cli_header.u32().zip(cli_header.u32()).ok_or(ReadError::Truncated("CLI header"))?;
    within(file, sections.offset_of(address as usize)?, size as usize)
        .ok_or(ReadError::Truncated("metadata"))
}

pub(super) fn streams(metadata: &[u8]) -> Option<Streams> {
    let mut root = Cursor::new(metadata.strip_prefix(b"BSJB")?);
    root.take(8)?;
    let version_length = root.u32()?;
    root.take(version_length as usize)?;
    root.u16()?;
    let mut streams = Streams::default();
    for _ in 0..root.u16()? {
        let range = within(metadata, root.u32()? as usize, root.u32()? as usize)?;
        let name = root.terminated(32)?;
        root.take(3 - name.len() % 4)?;
        match name {
            b"#~" | b"#-" => streams.tables = range,
            b"#Strings" => streams.strings = range,
            b"#Blob" => streams.blobs = range,
            b"#US" => streams.user_strings = range,
            b"#GUID" => streams.guids = range,
            b"#Pdb" => streams.pdb = range,
            _ => {}
        }
    }
    Some(streams)
}

fn within(bytes: &[u8], start: usize, size: usize) -> Option<Range<usize>> {
    Some(start..start.checked_add(size).filter(|end| *end <= bytes.len())?)
}
