//! Tells a file that has several names, which are hard links.

use std::fs::File;
use std::io;

/// The same for all the names of one file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    volume: u64,
    index: u64,
}

/// `None` if the file has only one name.
#[cfg(unix)]
pub(super) fn of_hard_linked(file: &File) -> io::Result<Option<Identity>> {
    use std::os::unix::fs::MetadataExt;
    let metadata = file.metadata()?;
    Ok((metadata.nlink() > 1).then(|| Identity { volume: metadata.dev(), index: metadata.ino() }))
}

/// `None` if the file has only one name.
#[cfg(windows)]
pub(super) fn of_hard_linked(file: &File) -> io::Result<Option<Identity>> {
    let information = winapi_util::file::information(file)?;
    let identity =
        Identity { volume: information.volume_serial_number(), index: information.file_index() };
    Ok((information.number_of_links() > 1).then_some(identity))
}
