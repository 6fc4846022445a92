//! The one way in which source is written: all files or none, and every byte outside the edits
//! kept.
//!
//! New contents are staged beside their files and then moved into place, so no file is ever
//! half-written. Locks beside the files keep other processes out meanwhile. A journal in the
//! solution's folder lasts as long as the write, and tells a later process what a kill interrupted.

mod error;
mod identity;
mod journal;
mod lock;
mod permission;
mod splice;
#[cfg(test)]
mod tests;
mod transaction;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use sharpsight_vfs::{CodePage, content_hash, path};

use crate::Fence;
pub use error::{Refusal, WriteError};
use identity::Identity;
use journal::{Entry, Journal};
pub use journal::{Interruption, interruption};
use lock::GoOn;
pub use permission::is_in_git_folder;
pub use splice::{Replacement, replaced};
use transaction::Change;

/// The changes to one file.
pub struct FileEdit {
    pub path: PathBuf,
    /// The hash of the bytes that the replacements were worked out from.
    pub hash: u64,
    /// How those bytes were read.
    pub code_page: CodePage,
    /// In order, and apart from one another.
    pub replacements: Vec<Replacement>,
    pub operation: Operation,
}

/// What becomes of a file, besides its replacements.
#[derive(Clone, PartialEq)]
pub enum Operation {
    Keep,
    MoveTo(PathBuf),
    Delete,
    /// It must not exist, and gets this text in UTF-8.
    Create(String),
}

impl FileEdit {
    pub fn creation(path: &Path, text: String) -> Self {
        let (code_page, operation) = (CodePage::UTF8, Operation::Create(text));
        Self { path: path.to_owned(), hash: 0, code_page, replacements: Vec::new(), operation }
    }
}

/// Held from reading to writing, so that two calls of one process never edit from the same old
/// text.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock()
}

/// What tells that two paths lead to one file.
#[derive(PartialEq, Eq, Hash)]
enum FileKey {
    RealPath(String),
    HardLinked(Identity),
}

pub struct Writer<'a> {
    fence: Fence<'a>,
    /// The solution's, with its links resolved.
    folder: PathBuf,
}

impl<'a> Writer<'a> {
    pub fn new(fence: Fence<'a>) -> Self {
        Self { fence, folder: fence.real_folder() }
    }

    /// Fails as [`Self::write`] would, without writing.
    pub fn check(&self, edits: &[FileEdit]) -> Result<(), WriteError> {
        self.changes(edits).map(drop)
    }

    /// `action` says what the edits do, for whoever finds them interrupted. Once `should_stop` is
    /// true, the write is undone and fails, unless it is already whole.
    pub fn write(
        &self,
        action: &str,
        edits: &[FileEdit],
        should_stop: &dyn Fn() -> bool,
    ) -> Result<(), WriteError> {
        self.write_while(action, edits, &|| unless(should_stop))
    }

    fn write_while(&self, action: &str, edits: &[FileEdit], go_on: GoOn) -> Result<(), WriteError> {
        transaction::run(&self.folder, action, &self.changes(edits)?, go_on)
    }

    /// Whether a write is in progress, or was interrupted.
    pub fn has_journal(&self) -> bool {
        Journal::exists(&self.folder)
    }

    /// Settles a write that a kill interrupted, and says how.
    pub fn recover(&self, should_stop: &dyn Fn() -> bool) -> Result<Option<String>, WriteError> {
        let (folder, go_on) = (&self.folder, || unless(should_stop));
        let failed = |error| WriteError::from_io(&Journal::path(folder), &error);
        let Some((journal, record)) = Journal::abandoned(folder, &go_on).map_err(failed)? else {
            return Ok(None);
        };
        // A journal may have come with the checkout, and name any file.
        for entry in &record.entries {
            self.fence.check_writable(&entry.path(folder))?;
            self.fence.check_writable(&entry.target(folder))?;
        }
        let locks = transaction::lock_files(folder, &record.entries, &go_on)?;
        let interruption = Interruption::of(folder, &record);
        if interruption.can_be_undone() {
            transaction::undo(folder, &record.entries)?;
        }
        // The files are settled, and that has to be said even if their spares stay behind.
        if let Err(error) = transaction::finish(folder, journal, locks, &record.entries) {
            tracing::warn!("the journal of a write could not be cleared: {error}");
        }
        Ok(Some(interruption.as_settled()))
    }

    /// One change for each file, however many paths lead to it.
    fn changes(&self, edits: &[FileEdit]) -> Result<Vec<Change>, WriteError> {
        let mut changes: Vec<Change> = Vec::new();
        let mut positions = FxHashMap::default();
        let mut all = Vec::new();
        for edit in edits {
            all.extend(self.changes_of(edit)?.into_iter().map(|change| (edit, change)));
        }
        for (edit, (key, change)) in all {
            let Some(&position) = positions.get(&key) else {
                positions.insert(key, changes.len());
                changes.push(change);
                continue;
            };
            let earlier: &Change = &changes[position];
            if earlier.bytes != change.bytes
                || !earlier.entry.only_replaces()
                || !change.entry.only_replaces()
            {
                return Err(WriteError::new(Refusal::Linked, &edit.path));
            }
        }
        Ok(changes)
    }

    /// A file that goes to another folder is created there, and deleted here.
    fn changes_of(&self, edit: &FileEdit) -> Result<Vec<(FileKey, Change)>, WriteError> {
        if let Operation::Create(text) = &edit.operation {
            return Ok(vec![self.creation(&edit.path, text.as_bytes().to_vec(), None)?]);
        }
        if edit.operation != Operation::Keep && edit.path.is_symlink() {
            let refusal =
                Refusal::Failed("it is a link, and cannot be moved or deleted".to_owned());
            return Err(WriteError::new(refusal, &edit.path));
        }
        let (key, mut change) = self.change(edit)?;
        let mut changes = Vec::new();
        match &edit.operation {
            Operation::MoveTo(target) if target.parent() == edit.path.parent() => {
                change.entry.new_name = Some(free_name(target, Some(&edit.path))?);
            }
            Operation::MoveTo(target) => {
                changes.push(self.creation(
                    target,
                    change.bytes.clone(),
                    change.metadata.clone(),
                )?);
                change.entry.is_deleted = true;
            }
            Operation::Delete => change.entry.is_deleted = true,
            Operation::Keep | Operation::Create(_) => {}
        }
        change.entry.is_in_place &= !change.entry.is_deleted;
        changes.push((key, change));
        Ok(changes)
    }

    fn creation(
        &self,
        file: &Path,
        bytes: Vec<u8>,
        metadata: Option<fs::Metadata>,
    ) -> Result<(FileKey, Change), WriteError> {
        let real = self.fence.check_writable(file)?;
        free_name(&real, None)?;
        let entry = Entry {
            file: path::relative(&self.folder, &real),
            new_hash: content_hash(&bytes),
            is_created: true,
            new_folders: real.ancestors().skip(1).take_while(|folder| !folder.exists()).count(),
            ..Entry::default()
        };
        Ok((FileKey::RealPath(entry.file.clone()), Change { entry, bytes, metadata }))
    }

    fn change(&self, edit: &FileEdit) -> Result<(FileKey, Change), WriteError> {
        let refused = |refusal| WriteError::new(refusal, &edit.path);
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => refused(Refusal::Stale),
            _ => WriteError::from_io(&edit.path, &error),
        };
        // A link stays a link: what is replaced is the file behind it.
        let real = self.fence.check_writable(&edit.path)?;
        let old = fs::read(&real).map_err(failed)?;
        if content_hash(&old) != edit.hash {
            return Err(refused(Refusal::Stale));
        }
        let metadata = fs::metadata(&real).map_err(failed)?;
        if metadata.permissions().readonly() {
            return Err(refused(Refusal::ReadOnly));
        }
        let opened = fs::OpenOptions::new().write(true).open(&real).map_err(failed)?;
        let identity = identity::of_hard_linked(&opened).map_err(failed)?;
        let bytes = splice::splice(&old, edit.code_page, &edit.replacements).map_err(refused)?;
        let entry = Entry {
            file: path::relative(&self.folder, &real),
            old_hash: edit.hash,
            new_hash: content_hash(&bytes),
            is_in_place: identity.is_some(),
            ..Entry::default()
        };
        let key =
            identity.map_or_else(|| FileKey::RealPath(entry.file.clone()), FileKey::HardLinked);
        Ok((key, Change { entry, bytes, metadata: Some(metadata) }))
    }
}

fn unless(should_stop: &dyn Fn() -> bool) -> io::Result<()> {
    if should_stop() { Err(ErrorKind::Interrupted.into()) } else { Ok(()) }
}

/// The name of `target`, if no file but `own` has it.
fn free_name(target: &Path, own: Option<&Path>) -> Result<String, WriteError> {
    let name = target.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // A name that differs from another file's only in letter case breaks the checkout on Windows.
    let siblings = target
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    let is_taken = siblings.map(|entry| entry.file_name()).any(|other| {
        Some(other.as_os_str()) != own.and_then(Path::file_name)
            && path::same_name(&other.to_string_lossy(), &name)
    });
    if is_taken { Err(WriteError::new(Refusal::Exists, target)) } else { Ok(name) }
}
