//! The one way in which source is written: all files or none, and every byte outside the edits kept.
//!
//! New contents are staged beside their files and then moved into place, so no file is ever half-written. A journal
//! in the solution's folder lasts as long as the write, and tells a later process what a kill interrupted.

mod boundary;
mod error;
mod journal;
mod splice;
#[cfg(test)]
mod tests;
mod transaction;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use sharpsight_vfs::{Vfs, content_hash, path};

use crate::{Snapshot, lock};
use boundary::Boundary;
pub use error::{Refusal, WriteError};
use journal::{Entry, Journal};
pub use journal::{Interruption, interruption};
pub use splice::{Replacement, replaced};
use transaction::{Change, Step};

/// The changes to one file.
pub struct FileEdit {
    pub path: PathBuf,
    /// The hash of the bytes that the replacements were worked out from.
    pub hash: u64,
    /// In order, and apart from one another.
    pub replacements: Vec<Replacement>,
    /// Another name in the same folder.
    pub moved_to: Option<PathBuf>,
}

/// Held from reading to writing, so that two calls of one process never edit from the same old text.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    lock(&TURN)
}

pub struct Writer<'a> {
    boundary: Boundary<'a>,
}

impl<'a> Writer<'a> {
    /// `folder` is the solution's. The sources of `snapshot` may be written even if they lie outside its repository.
    pub fn new(files: &'a Vfs, folder: &'a Path, snapshot: Option<&'a Snapshot>) -> Self {
        Self { boundary: Boundary::new(files, folder, snapshot) }
    }

    /// Fails as [`Self::write`] would, without writing.
    pub fn check(&self, edits: &[FileEdit]) -> Result<(), WriteError> {
        self.changes(edits).map(drop)
    }

    /// `action` says what the edits do, for whoever finds them interrupted.
    pub fn write(&self, action: &str, edits: &[FileEdit]) -> Result<(), WriteError> {
        self.write_observed(action, edits, &mut |_| Ok(()))
    }

    fn write_observed(
        &self,
        action: &str,
        edits: &[FileEdit],
        before: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let changes = self.changes(edits)?;
        transaction::run(self.boundary.folder(), action, &changes, before)
    }

    /// Settles a write that a kill interrupted, and says how.
    pub fn recover(&self) -> Result<Option<String>, WriteError> {
        let folder = self.boundary.folder();
        let failed = |error| WriteError::from_io(&Journal::path(folder), &error);
        let Some((journal, record)) = Journal::abandoned(folder).map_err(failed)? else { return Ok(None) };
        // A journal may have come with the checkout, and name any file.
        for entry in &record.entries {
            self.boundary.check(&entry.path(folder))?;
            self.boundary.check(&entry.target(folder))?;
        }
        let interruption = Interruption::of(folder, &record);
        if interruption.can_be_undone() {
            transaction::undo(folder, &record.entries)?;
        }
        transaction::finish(folder, journal, &record.entries).map_err(failed)?;
        Ok(Some(interruption.as_settled()))
    }

    fn changes(&self, edits: &[FileEdit]) -> Result<Vec<Change>, WriteError> {
        let mut changes: Vec<Change> = Vec::new();
        let mut positions = FxHashMap::default();
        for edit in edits {
            let change = self.change(edit)?;
            match positions.get(&change.entry.file).map(|&position: &usize| &changes[position]) {
                Some(earlier) if earlier.entry == change.entry => {}
                Some(_) => return Err(WriteError::new(Refusal::Linked, &edit.path)),
                None => {
                    positions.insert(change.entry.file.clone(), changes.len());
                    changes.push(change);
                }
            }
        }
        Ok(changes)
    }

    fn change(&self, edit: &FileEdit) -> Result<Change, WriteError> {
        let refused = |refusal| WriteError::new(refusal, &edit.path);
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => refused(Refusal::Stale),
            _ => WriteError::from_io(&edit.path, &error),
        };
        // A link stays a link: what is replaced is the file behind it.
        let real = self.boundary.check(&edit.path)?;
        let old = fs::read(&real).map_err(failed)?;
        if content_hash(&old) != edit.hash {
            return Err(refused(Refusal::Stale));
        }
        let metadata = fs::metadata(&real).map_err(failed)?;
        if metadata.permissions().readonly() {
            return Err(refused(Refusal::ReadOnly));
        }
        fs::OpenOptions::new().write(true).open(&real).map_err(failed)?;
        let bytes = splice::splice(&old, &edit.replacements).map_err(refused)?;
        let new_name = edit.moved_to.as_deref().map(|target| new_name(&edit.path, target)).transpose()?;
        let file = path::relative(self.boundary.folder(), &real);
        let entry = Entry { file, new_name, old_hash: edit.hash, new_hash: content_hash(&bytes) };
        Ok(Change { entry, bytes, metadata })
    }
}

fn new_name(file: &Path, target: &Path) -> Result<String, WriteError> {
    if file.is_symlink() {
        return Err(WriteError::new(Refusal::Failed("it is a link, and cannot be renamed".to_owned()), file));
    }
    let name = target.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // A name that differs from another file's only in letter case breaks the checkout on Windows.
    let siblings = file.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let is_taken = siblings
        .map(|entry| entry.file_name())
        .any(|other| Some(other.as_os_str()) != file.file_name() && path::same_name(&other.to_string_lossy(), &name));
    if is_taken { Err(WriteError::new(Refusal::Exists, target)) } else { Ok(name) }
}
