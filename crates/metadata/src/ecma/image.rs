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
}

const CLI_DIRECTORY: usize = 14;
const SECTION_HEADER_SIZE: usize = 40;

/// The part of a PE file that is metadata.
pub(super) fn metadata_range(file: &[u8]) -> Result<Range<usize>, ReadError> {
    if !file.starts_with(b"MZ") {
        return Err(ReadError::NotAnImage);
    }
    let truncated = ReadError::Truncated("PE header");
    let u16_at = |offset| Cursor::at(file, offset).u16().map(usize::from).ok_or(truncated);
    let u32_at = |offset| Cursor::at(file, offset).u32().map(|value| value as usize).ok_or(truncated);

    let signature = u32_at(0x3C)?;
    if Cursor::at(file, signature).take(4).ok_or(truncated)? != b"PE\0\0" {
        return Err(ReadError::NotAnImage);
    }
    let optional_header = signature + 24;
    let directories = match u16_at(optional_header)? {
        0x10B => optional_header + 96,
        0x20B => optional_header + 112,
        _ => return Err(ReadError::Corrupt("PE header")),
    };
    if u32_at(directories - 4)? <= CLI_DIRECTORY {
        return Err(ReadError::NotManaged);
    }
    let cli_address = u32_at(directories + CLI_DIRECTORY * 8)?;
    if cli_address == 0 {
        return Err(ReadError::NotManaged);
    }

    let (section_count, sections) = (u16_at(signature + 6)?, optional_header + u16_at(signature + 20)?);
    let offset_of = |address: usize| {
        for header in (0..section_count).map(|index| sections + index * SECTION_HEADER_SIZE) {
            let (start, size, offset) = (u32_at(header + 12)?, u32_at(header + 16)?, u32_at(header + 20)?);
            if let Some(within) = address.checked_sub(start).filter(|within| *within < size) {
                return Ok(offset.saturating_add(within));
            }
        }
        Err(ReadError::Corrupt("section table"))
    };

    let mut cli_header = Cursor::at(file, offset_of(cli_address)?.saturating_add(8));
    let (address, size) = cli_header.u32().zip(cli_header.u32()).ok_or(ReadError::Truncated("CLI header"))?;
    within(file, offset_of(address as usize)?, size as usize).ok_or(ReadError::Truncated("metadata"))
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
            _ => {}
        }
    }
    Some(streams)
}

fn within(bytes: &[u8], start: usize, size: usize) -> Option<Range<usize>> {
    Some(start..start.checked_add(size).filter(|end| *end <= bytes.len())?)
}
