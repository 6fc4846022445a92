//! Locks that processes share. Each is a file that exists while it is held, and that the system
//! frees on a kill.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::WriteError;

const FOLDER_LOCK: &str = ".sharpsight-lock";
/// A write takes a moment, so whoever holds a lock for this long has been suspended.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Asked while waiting and between the steps of a write. An error gives up.
pub(super) type GoOn<'a> = &'a dyn Fn() -> io::Result<()>;

/// An open file, locked until it is dropped.
pub(super) struct LockedFile {
    pub file: File,
    path: PathBuf,
}

impl LockedFile {
    /// Creates the file if need be, and waits for any other holder.
    pub fn acquire(path: &Path, go_on: GoOn) -> io::Result<Self> {
        loop {
            if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
                return Err(io::Error::other("it is not a regular file"));
            }
            let file = File::options().read(true).append(true).create(true).open(path)?;
            wait_for(&file, go_on)?;
            // The process that held it may have removed it.
            if Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                return Ok(Self { file, path: path.to_owned() });
            }
        }
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }
}

/// Locks a file. A file system that has no locks is written without them.
pub(super) fn wait_for(file: &File, go_on: GoOn) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                return Ok(());
            }
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if started.elapsed() > PATIENCE => {
                return Err(ErrorKind::WouldBlock.into());
            }
            Err(TryLockError::WouldBlock) => go_on()?,
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The right to replace and move some files, whichever solution a process reaches them through.
///
/// A file cannot be its own lock, since a write puts another in its place. So the lock lies beside
/// it, and one serves a whole folder.
pub(super) struct FileLocks(Vec<LockedFile>);

impl FileLocks {
    /// The paths have their links resolved. Every process locks in the order of the paths, so none
    /// waits in a circle.
    pub fn acquire(files: impl Iterator<Item = PathBuf>, go_on: GoOn) -> Result<Self, WriteError> {
        let paths: BTreeSet<_> = files.map(|file| file.with_file_name(FOLDER_LOCK)).collect();
        allow_open_files(paths.len());
        let mut locks = Self(Vec::new());
        for path in paths {
            match LockedFile::acquire(&path, go_on) {
                Ok(lock) => locks.0.push(lock),
                // A folder that is gone has nothing to guard. The write itself finds that its file
                // is stale.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => {
                    return Err(WriteError::from_io(path.parent().unwrap_or(&path), &error));
                }
            }
        }
        Ok(locks)
    }
}

impl Drop for FileLocks {
    fn drop(&mut self) {
        for lock in &self.0 {
            drop(lock.remove());
        }
    }
}

/// Each lock is an open file, and a rename may reach more folders than a process may have open by
/// default.
#[cfg(unix)]
fn allow_open_files(count: usize) {
    const FOR_OTHER_WORK: u64 = 256;
    drop(rlimit::increase_nofile_limit(count as u64 + FOR_OTHER_WORK));
}

#[cfg(not(unix))]
fn allow_open_files(_count: usize) {}
