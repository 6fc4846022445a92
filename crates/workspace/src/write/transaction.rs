//! The steps of a write, and how they are undone. Undoing goes by what the disk shows, so it works
//! after a kill too.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::SystemTime;

use sharpsight_vfs::content_hash;

use super::journal::{Entry, Journal, Record, hash_on_disk};
use super::lock::{self, FileLocks, GoOn};
use super::{Refusal, WriteError};

/// One file's new content, checked and ready.
pub(super) struct Change {
    pub entry: Entry,
    pub bytes: Vec<u8>,
    /// The old file's, for its permissions and owner. A new file has none.
    pub metadata: Option<Metadata>,
}

/// `go_on` is asked before each step. If it fails, or a step does, the files are put back.
pub(super) fn run(
    folder: &Path,
    action: &str,
    changes: &[Change],
    go_on: GoOn,
) -> Result<(), WriteError> {
    let entries = changes.iter().map(|change| change.entry.clone()).collect();
    let record = Record { action: action.to_owned(), entries };
    let on_journal = |error| WriteError::from_io(&Journal::path(folder), &error);
    let mut journal = Journal::begin(folder, go_on).map_err(on_journal)?;
    let recorded = go_on().and_then(|()| journal.record(&record)).map_err(on_journal);
    let prepared = recorded.and_then(|()| create_folders(folder, &record.entries));
    let locks = match prepared.and_then(|()| lock_files(folder, &record.entries, go_on)) {
        Ok(locks) => locks,
        Err(error) => {
            remove_empty_folders(folder, &record.entries);
            drop(journal.remove());
            return Err(error);
        }
    };
    let mut touched = 0;
    let result = stage_all(folder, changes, go_on)
        .and_then(|()| replace_all(folder, changes, &mut touched, go_on));
    if result.is_err() {
        undo(folder, &record.entries[..touched])?;
    }
    // The files are all written or all as they were. What cannot be tidied now is left to the next
    // write.
    if let Err(error) = finish(folder, journal, locks, &record.entries) {
        tracing::warn!("the journal of a write could not be cleared: {error}");
    }
    result
}

fn create_folders(folder: &Path, entries: &[Entry]) -> Result<(), WriteError> {
    for file in entries.iter().filter(|entry| entry.new_folders > 0).map(|entry| entry.path(folder))
    {
        let parent = file.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|error| WriteError::from_io(parent, &error))?;
    }
    Ok(())
}

/// Removes the folders that a deletion has emptied, and those made for a file that was not created
/// after all. One that holds anything stays.
fn remove_empty_folders(folder: &Path, entries: &[Entry]) {
    for entry in entries {
        let depth = if entry.is_deleted { usize::MAX } else { entry.new_folders };
        let file = entry.path(folder);
        let mut around =
            file.ancestors().skip(1).take(depth).take_while(|it| !folder.starts_with(it));
        around.find(|empty| fs::remove_dir(empty).is_err());
    }
}

pub(super) fn lock_files(
    folder: &Path,
    entries: &[Entry],
    go_on: GoOn,
) -> Result<FileLocks, WriteError> {
    FileLocks::acquire(entries.iter().map(|entry| entry.path(folder)), go_on)
}

/// Puts each file's new content and a copy of its old content beside it.
fn stage_all(folder: &Path, changes: &[Change], go_on: GoOn) -> Result<(), WriteError> {
    for change in changes {
        let (file, [new, old]) = (change.entry.path(folder), change.entry.spares(folder));
        let failed = |error| WriteError::from_io(&file, &error);
        if !change.entry.is_deleted {
            go_on().and_then(|()| stage(&new, change)).map_err(failed)?;
        }
        if !change.entry.is_created {
            go_on()
                .and_then(|()| keep_old(&file, &old, change.entry.is_in_place))
                .map_err(failed)?;
        }
    }
    Ok(())
}

fn keep_old(file: &Path, spare: &Path, is_in_place: bool) -> io::Result<()> {
    remove(spare)?;
    if is_in_place || fs::hard_link(file, spare).is_err() {
        fs::copy(file, spare)?;
    }
    Ok(())
}

/// `touched` counts the files that an undo has to look at.
fn replace_all(
    folder: &Path,
    changes: &[Change],
    touched: &mut usize,
    go_on: GoOn,
) -> Result<(), WriteError> {
    for Change { entry, bytes, .. } in changes {
        let (file, target, [new, _]) =
            (entry.path(folder), entry.target(folder), entry.spares(folder));
        let failed = |error| WriteError::from_io(&file, &error);
        go_on().map_err(failed)?;
        let is_current = if entry.is_in_place {
            overwrite(&file, entry.old_hash, bytes, go_on).map_err(failed)?
        } else if entry.is_created && fs::symlink_metadata(&file).is_ok() {
            return Err(WriteError::new(Refusal::Exists, &file));
        } else if entry.is_created || hash_on_disk(&file) == Some(entry.old_hash) {
            let done =
                if entry.is_deleted { fs::remove_file(&file) } else { fs::rename(new, &file) };
            done.map_err(failed)?;
            true
        } else {
            false
        };
        if !is_current {
            return Err(WriteError::new(Refusal::Stale, &file));
        }
        *touched += 1;
        if entry.new_name.is_some() {
            go_on().map_err(failed)?;
            if target.exists() && !same_file::is_same_file(&file, &target).unwrap_or(false) {
                return Err(WriteError::new(Refusal::Exists, &target));
            }
            fs::rename(&file, &target).map_err(failed)?;
        }
    }
    go_on().map_err(|error| WriteError::from_io(&Journal::path(folder), &error))
}

/// Writes into a file itself if it still has the expected content, and tells whether it had.
fn overwrite(path: &Path, expected_hash: u64, bytes: &[u8], go_on: GoOn) -> io::Result<bool> {
    let mut file = File::options().read(true).write(true).open(path)?;
    // Its other names may lie in folders that are not locked.
    lock::wait_for(&file, go_on)?;
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    if content_hash(&old) != expected_hash {
        return Ok(false);
    }
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    // The old content needs no new space, so it goes back even on a full disk.
    fill(bytes).inspect_err(|_| drop(fill(&old)))?;
    Ok(true)
}

fn stage(spare: &Path, change: &Change) -> io::Result<()> {
    remove(spare)?;
    let mut file = File::create_new(spare)?;
    if let Some(metadata) = &change.metadata {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, but anyone can keep a group that they are in.
            let (owner, group) = (Some(metadata.uid()), Some(metadata.gid()));
            drop(fchown(&file, owner, group).or_else(|_| fchown(&file, None, group)));
        }
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(&change.bytes)?;
    file.sync_all()
}

/// Puts back every file that it can, and fails with the first that it cannot.
pub(super) fn undo(folder: &Path, entries: &[Entry]) -> Result<(), WriteError> {
    let restore = |entry: &Entry| {
        let (file, [_, old]) = (entry.path(folder), entry.spares(folder));
        if entry.is_moved(folder) {
            fs::rename(entry.target(folder), &file)?;
        }
        let is_written = match entry.is_deleted {
            true => fs::symlink_metadata(&file).is_err(),
            false => {
                entry.new_hash != entry.old_hash && hash_on_disk(&file) == Some(entry.new_hash)
            }
        };
        if !is_written {
            return Ok(());
        }
        if entry.is_created {
            return fs::remove_file(&file);
        }
        if old.is_symlink() || hash_on_disk(&old) != Some(entry.old_hash) {
            return Err(io::Error::other("the copy of its old content is gone"));
        }
        if entry.is_in_place {
            return overwrite(&file, entry.new_hash, &fs::read(old)?, &|| Ok(())).map(drop);
        }
        fs::rename(old, &file)?;
        // A build may have seen the new content, and must not take its output for current.
        drop(
            File::options()
                .write(true)
                .open(&file)
                .and_then(|file| file.set_modified(SystemTime::now())),
        );
        Ok(())
    };
    let results = entries.iter().map(|entry| {
        restore(entry).map_err(|error| {
            WriteError::new(Refusal::NotRestored(error.to_string()), &entry.path(folder))
        })
    });
    results.fold(Ok(()), Result::and)
}

/// Removes the spare files, the locks and then the journal.
pub(super) fn finish(
    folder: &Path,
    journal: Journal,
    locks: FileLocks,
    entries: &[Entry],
) -> io::Result<()> {
    for spare in entries.iter().flat_map(|entry| entry.spares(folder)) {
        remove(&spare)?;
    }
    drop(locks);
    remove_empty_folders(folder, entries);
    journal.remove()
}

fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
