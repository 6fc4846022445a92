//! The steps of a write, and how they are undone. Undoing goes by what the disk shows, so it works after a kill too.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use super::journal::{Entry, Journal, Record, hash_of};
use super::{Refusal, WriteError};

/// One file's new content, checked and ready.
pub(super) struct Change {
    pub entry: Entry,
    pub bytes: Vec<u8>,
    /// The old file's, for its permissions and owner.
    pub metadata: Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Record,
    Stage,
    KeepOld,
    Replace,
    Move,
    Commit,
}

/// `before` sees each step coming, and may fail it.
pub(super) fn run(
    folder: &Path,
    action: &str,
    changes: &[Change],
    before: &mut dyn FnMut(Step) -> io::Result<()>,
) -> Result<(), WriteError> {
    let entries = changes.iter().map(|change| change.entry.clone()).collect();
    let record = Record { action: action.to_owned(), entries };
    let mut journal = Journal::begin(folder).map_err(|error| WriteError::from_io(&Journal::path(folder), &error))?;
    let mut replaced = 0;
    let result = steps(folder, &mut journal, &record, changes, &mut replaced, before);
    if result.is_err() {
        undo(folder, &record.entries[..replaced])?;
    }
    // The files are all written or all as they were. What cannot be tidied now is left to the next write.
    if let Err(error) = finish(folder, journal, &record.entries) {
        tracing::warn!("the journal of a write could not be cleared: {error}");
    }
    result
}

fn steps(
    folder: &Path,
    journal: &mut Journal,
    record: &Record,
    changes: &[Change],
    replaced: &mut usize,
    before: &mut dyn FnMut(Step) -> io::Result<()>,
) -> Result<(), WriteError> {
    let mut announce = |step, file: &Path| before(step).map_err(|error| WriteError::from_io(file, &error));
    let on = |file: &Path, result: io::Result<()>| result.map_err(|error| WriteError::from_io(file, &error));
    announce(Step::Record, &Journal::path(folder))?;
    on(&Journal::path(folder), journal.record(record))?;
    for change in changes {
        let (file, [new, old]) = (change.entry.path(folder), change.entry.spares(folder));
        announce(Step::Stage, &file)?;
        on(&file, stage(&new, change))?;
        announce(Step::KeepOld, &file)?;
        on(&file, remove(&old).and_then(|()| fs::hard_link(&file, &old).or_else(|_| fs::copy(&file, &old).map(drop))))?;
    }
    for Change { entry, .. } in changes {
        let (file, target, [new, _]) = (entry.path(folder), entry.target(folder), entry.spares(folder));
        announce(Step::Replace, &file)?;
        if hash_of(&file) != Some(entry.old_hash) {
            return Err(WriteError::new(Refusal::Stale, &file));
        }
        on(&file, fs::rename(new, &file))?;
        *replaced += 1;
        if entry.new_name.is_some() {
            announce(Step::Move, &file)?;
            if target.exists() && !same_file::is_same_file(&file, &target).unwrap_or(false) {
                return Err(WriteError::new(Refusal::Exists, &target));
            }
            on(&file, fs::rename(&file, &target))?;
        }
    }
    announce(Step::Commit, &Journal::path(folder))
}

fn stage(spare: &Path, change: &Change) -> io::Result<()> {
    remove(spare)?;
    let mut file = File::create_new(spare)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, but anyone can keep a group that they are in.
        let (owner, group) = (Some(change.metadata.uid()), Some(change.metadata.gid()));
        drop(fchown(&file, owner, group).or_else(|_| fchown(&file, None, group)));
    }
    file.set_permissions(change.metadata.permissions())?;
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
        if entry.new_hash == entry.old_hash || hash_of(&file) != Some(entry.new_hash) {
            return Ok(());
        }
        if old.is_symlink() || hash_of(&old) != Some(entry.old_hash) {
            return Err(io::Error::other("the copy of its old content is gone"));
        }
        fs::rename(old, &file)?;
        // A build may have seen the new content, and must not take its output for current.
        drop(File::options().write(true).open(&file).and_then(|file| file.set_modified(SystemTime::now())));
        Ok(())
    };
    let results = entries.iter().map(|entry| {
        restore(entry).map_err(|error| WriteError::new(Refusal::NotRestored(error.to_string()), &entry.path(folder)))
    });
    results.fold(Ok(()), Result::and)
}

/// Removes the spare files, then the journal.
pub(super) fn finish(folder: &Path, journal: Journal, entries: &[Entry]) -> io::Result<()> {
    entries.iter().flat_map(|entry| entry.spares(folder)).try_for_each(|spare| remove(&spare))?;
    journal.remove()
}

fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
