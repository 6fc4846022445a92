//! The record of a write in progress. Its writer holds a lock on it, so one that nobody holds was
//! left by a kill.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sharpsight_vfs::{Disk, MAX_TEXT_BYTES, Source, content_hash, path};

use super::lock::{GoOn, LockedFile};

const FILE_NAME: &str = ".sharpsight-journal";
const MAX_NAMED_FILES: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub action: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    /// Relative to the journal's folder, so that a copy of the tree is never taken for the
    /// original.
    pub file: String,
    pub new_name: Option<String>,
    pub old_hash: u64,
    pub new_hash: u64,
    /// Whether it has hard links, which only a write into the file itself keeps.
    pub is_in_place: bool,
    pub is_created: bool,
    pub is_deleted: bool,
    /// How many of the folders around a created file are created with it.
    pub new_folders: usize,
}

/// How far a file has come, as the disk shows it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Untouched,
    /// It has its new content and its old name.
    Unmoved,
    Written,
    ChangedSince,
}

pub(super) fn hash_on_disk(file: &Path) -> Option<u64> {
    Disk.read(file, 2 * MAX_TEXT_BYTES).ok().map(|(bytes, _)| content_hash(&bytes))
}

impl Entry {
    pub fn only_replaces(&self) -> bool {
        self.new_name.is_none() && !self.is_created && !self.is_deleted
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        path::normalize(&folder.join(&self.file))
    }

    pub fn target(&self, folder: &Path) -> PathBuf {
        let file = self.path(folder);
        self.new_name
            .as_ref()
            .map_or_else(|| file.clone(), |name| path::normalize(&file.with_file_name(name)))
    }

    /// Where its new content waits, and where its old content is kept. No build takes either for
    /// source.
    pub fn spares(&self, folder: &Path) -> [PathBuf; 2] {
        let key = content_hash(self.file.as_bytes());
        ["new", "old"]
            .map(|kind| self.path(folder).with_file_name(format!(".sharpsight-{key:016x}.{kind}")))
    }

    /// By the folder's listing, since both names lead to the file if they differ only in letter
    /// case.
    pub fn is_moved(&self, folder: &Path) -> bool {
        let file = self.path(folder);
        let lists = |wanted: &Path| {
            let mut entries = file
                .parent()
                .and_then(|parent| fs::read_dir(parent).ok())
                .into_iter()
                .flatten()
                .flatten();
            entries.any(|entry| Some(entry.file_name().as_os_str()) == wanted.file_name())
        };
        self.new_name.is_some() && !lists(&file) && lists(&self.target(folder))
    }

    fn progress(&self, folder: &Path) -> Progress {
        let is_moved = self.is_moved(folder);
        match hash_on_disk(&if is_moved { self.target(folder) } else { self.path(folder) }) {
            None if self.is_created => Progress::Untouched,
            None if self.is_deleted => Progress::Written,
            Some(hash) if hash == self.old_hash && !is_moved && !self.is_created => {
                Progress::Untouched
            }
            Some(hash) if hash == self.new_hash && (is_moved || self.new_name.is_none()) => {
                Progress::Written
            }
            Some(hash) if hash == self.new_hash => Progress::Unmoved,
            _ => Progress::ChangedSince,
        }
    }
}

/// An open journal, locked until it is dropped.
pub(super) struct Journal(LockedFile);

impl Journal {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(FILE_NAME)
    }

    pub fn exists(folder: &Path) -> bool {
        fs::symlink_metadata(Self::path(folder)).is_ok()
    }

    pub fn begin(folder: &Path, go_on: GoOn) -> io::Result<Self> {
        let locked = LockedFile::acquire(&Self::path(folder), go_on)?;
        match locked.file.metadata()?.len() {
            0 => Ok(Self(locked)),
            _ => Err(io::Error::other("another write was interrupted just now")),
        }
    }

    /// The journal that a kill left, if there is one. It waits for a write that is still in
    /// progress.
    pub fn abandoned(folder: &Path, go_on: GoOn) -> io::Result<Option<(Self, Record)>> {
        if !Self::exists(folder) {
            return Ok(None);
        }
        let locked = LockedFile::acquire(&Self::path(folder), go_on)?;
        let record = read(&locked.file);
        if record.entries.is_empty() {
            return locked.remove().map(|()| None);
        }
        Ok(Some((Self(locked), record)))
    }

    pub fn record(&mut self, record: &Record) -> io::Result<()> {
        self.0.file.write_all(&serde_json::to_vec(record)?)?;
        self.0.file.sync_all()
    }

    pub fn remove(self) -> io::Result<()> {
        self.0.remove()
    }
}

/// No file is touched before the record is whole, so a torn one stands for a write that never
/// began.
fn read(file: &File) -> Record {
    serde_json::from_reader(io::BufReader::new(file.take(MAX_TEXT_BYTES))).unwrap_or_default()
}

/// What a kill interrupted in a solution's folder, if anything. Nothing is written.
pub fn interruption(folder: &Path) -> Option<Interruption> {
    fs::symlink_metadata(Journal::path(folder)).ok().filter(fs::Metadata::is_file)?;
    let folder = Disk.real_path(folder)?;
    let file = File::open(Journal::path(&folder)).ok()?;
    let is_in_progress = matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
    let is_left = !is_in_progress && Journal::path(&folder).exists();
    let record = is_left.then(|| read(&file)).filter(|record| !record.entries.is_empty())?;
    Some(Interruption::of(&folder, &record))
}

pub struct Interruption {
    action: String,
    files: Vec<(String, Progress)>,
}

impl Interruption {
    pub(super) fn of(folder: &Path, record: &Record) -> Self {
        let files = record.entries.iter().map(|entry| (entry.file.clone(), entry.progress(folder)));
        Self { action: record.action.chars().take(200).collect(), files: files.collect() }
    }

    fn having(&self, wanted: &[Progress]) -> Vec<&str> {
        self.files
            .iter()
            .filter(|(_, progress)| wanted.contains(progress))
            .map(|(file, _)| file.as_str())
            .collect()
    }

    fn is_whole(&self) -> bool {
        self.files.iter().all(|&(_, progress)| progress == Progress::Written)
    }

    /// Whoever has edited one of the files since may be finishing the work by hand.
    pub(super) fn can_be_undone(&self) -> bool {
        !self.is_whole() && self.having(&[Progress::ChangedSince]).is_empty()
    }

    fn account(&self) -> String {
        let named = |files: &[&str]| {
            let more = if files.len() > MAX_NAMED_FILES { ", …" } else { "" };
            format!("{}{more}", files[..files.len().min(MAX_NAMED_FILES)].join(", "))
        };
        let (written, changed) = (
            self.having(&[Progress::Written, Progress::Unmoved]),
            self.having(&[Progress::ChangedSince]),
        );
        let action = if self.action.is_empty() { "an edit" } else { &self.action };
        let mut text = format!(
            "{action} was interrupted with {} of {} files written",
            written.len(),
            self.files.len()
        );
        if !written.is_empty() && !self.is_whole() {
            text += &format!(" ({})", named(&written));
        }
        if !changed.is_empty() {
            text += &format!(" and {} changed since ({})", changed.len(), named(&changed));
        }
        text
    }

    fn has_files_to_restore(&self) -> bool {
        self.can_be_undone() && !self.having(&[Progress::Written, Progress::Unmoved]).is_empty()
    }

    /// What happened, and what the next write will do about it.
    pub fn as_pending(&self) -> String {
        let next =
            if self.has_files_to_restore() { "first puts them back" } else { "clears this notice" };
        format!("{}; the next edit that writes {next}", self.account())
    }

    pub(super) fn as_settled(&self) -> String {
        let outcome = if self.has_files_to_restore() {
            "they have been put back"
        } else {
            "all are left as they are"
        };
        format!("{}; {outcome}", self.account())
    }
}
