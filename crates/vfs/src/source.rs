//! Where files come from: the [`Source`] trait, and the disk.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    File,
    Directory,
}

/// What is cheap to learn about a file or folder, and differs after nearly every change to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub kind: Kind,
    pub size: u64,
    pub modified: SystemTime,
    /// When the file's record last changed. Unlike `modified`, no program can set it back.
    pub changed: SystemTime,
    /// Tells a file from another that was moved into its place.
    pub identity: u64,
}

/// One name in a folder. A link has the kind of its target; a broken one is not listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub is_link: bool,
}

/// A tree of files: the disk, an overlay, or a revision of a repository.
pub trait Source: Send + Sync {
    fn stamp(&self, path: &Path) -> Option<Stamp>;
    /// The file's bytes, with its stamp from before the read. Past `limit` the error is
    /// `FileTooLarge`.
    fn read(&self, path: &Path, limit: u64) -> io::Result<(Vec<u8>, Stamp)>;
    /// The folder's entries, in any order.
    fn list(&self, path: &Path) -> io::Result<Vec<Entry>>;
    /// The path with every link resolved, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
}

/// The machine's file system. Devices, pipes and sockets do not exist for it: reading one could
/// block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Source for Disk {
    fn stamp(&self, path: &Path) -> Option<Stamp> {
        stamp_of(&fs::metadata(path).ok()?)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<(Vec<u8>, Stamp)> {
        let stamp = stamp_of(&fs::metadata(path)?).filter(|stamp| stamp.kind == Kind::File);
        let stamp = stamp.ok_or_else(|| io::Error::other("it is not a regular file"))?;
        if stamp.size > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(stamp.size as usize + 1);
        fs::File::open(path)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok((bytes, stamp))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<Entry>> {
        Ok(fs::read_dir(path)?.filter_map(|entry| entry_of(&entry.ok()?)).collect())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok()
    }
}

fn entry_of(entry: &fs::DirEntry) -> Option<Entry> {
    let file_type = entry.file_type().ok()?;
    let is_link = file_type.is_symlink();
    let kind =
        kind_of(if is_link { fs::metadata(entry.path()).ok()?.file_type() } else { file_type })?;
    Some(Entry { name: entry.file_name().into_string().ok()?, kind, is_link })
}

fn kind_of(file_type: fs::FileType) -> Option<Kind> {
    if file_type.is_dir() {
        Some(Kind::Directory)
    } else {
        file_type.is_file().then_some(Kind::File)
    }
}

fn stamp_of(metadata: &fs::Metadata) -> Option<Stamp> {
    let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    let (changed, identity) = change_time_and_identity(metadata);
    Some(Stamp {
        kind: kind_of(metadata.file_type())?,
        size: metadata.len(),
        modified,
        changed,
        identity,
    })
}

#[cfg(unix)]
fn change_time_and_identity(metadata: &fs::Metadata) -> (SystemTime, u64) {
    use std::os::unix::fs::MetadataExt;
    let since_epoch =
        std::time::Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    (SystemTime::UNIX_EPOCH + since_epoch, metadata.ino())
}

#[cfg(not(unix))]
fn change_time_and_identity(metadata: &fs::Metadata) -> (SystemTime, u64) {
    (metadata.created().unwrap_or(SystemTime::UNIX_EPOCH), 0)
}
