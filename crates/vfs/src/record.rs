//! What a [`Vfs`](crate::Vfs) has seen, and the check of whether it is still so.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::hash::{content_hash, hash_of};
use crate::source::{Entry, Kind, Source, Stamp};

/// The coarsest clock of a file system in use (FAT's), with a margin. A file changed this shortly
/// before it was read could change again and keep its stamp.
const CLOCK_TICK: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub path: PathBuf,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// Reading the file now gives another result.
    Content,
    /// The folder has other entries.
    Listing,
    /// A path that was probed has appeared, vanished or become another kind.
    Existence,
}

/// A result with the stamp that vouches for it. `None` stands for a failure.
#[derive(Clone)]
pub(crate) struct Seen<T> {
    pub value: Option<T>,
    stamp: Option<Stamp>,
    /// Whether an unchanged stamp proves that the value is unchanged.
    trusted: bool,
}

impl<T: PartialEq> Seen<T> {
    /// `started` is a time from before the stamp was taken.
    pub fn new(value: Option<T>, stamp: Option<Stamp>, started: SystemTime) -> Self {
        let is_settled = |stamp: Stamp| {
            started
                .duration_since(stamp.modified.max(stamp.changed))
                .is_ok_and(|age| age >= CLOCK_TICK)
        };
        // A failure with a stamp may be a passing one, such as another program's lock.
        let trusted = match stamp {
            Some(stamp) => value.is_some() && is_settled(stamp),
            None => value.is_none(),
        };
        Seen { value, stamp, trusted }
    }

    /// The stamp, if it alone can show that the value is unchanged.
    pub fn trusted_stamp(&self) -> Option<Option<Stamp>> {
        self.trusted.then_some(self.stamp)
    }

    /// How the disk departs from this result, given its `stamp` now. `look` reads the file or
    /// folder again, which is needed only if the stamp differs or cannot be trusted. `row` makes
    /// the table's new row from what that found.
    fn check<U>(
        &self,
        stamp: Option<Stamp>,
        look: impl FnOnce() -> Self,
        row: impl FnOnce(Self) -> U,
    ) -> Option<Drift<U>> {
        if self.trusted && self.stamp == stamp {
            return None;
        }
        let now = look();
        Some(if now.value == self.value { Drift::Restamped(row(now)) } else { Drift::Changed })
    }
}

/// How a row of the record departs from the disk.
enum Drift<T> {
    /// The value is the same, and this row has its newer stamp.
    Restamped(T),
    Changed,
}

pub(crate) fn look_at_folder(source: &dyn Source, path: &Path) -> Seen<Arc<[Entry]>> {
    let (started, stamp) = (SystemTime::now(), source.stamp(path));
    let entries = stamp.and_then(|_| source.list(path).ok()).map(|mut entries| {
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Arc::<[Entry]>::from(entries)
    });
    // A link's target can come or go without a change to the folder that holds the link.
    let has_links = entries.iter().flat_map(|entries| entries.iter()).any(|entry| entry.is_link);
    let seen = Seen::new(entries, stamp, started);
    Seen { trusted: seen.trusted && !has_links, ..seen }
}

/// A file's content hash, and the size limit under which it was read.
#[derive(Clone)]
pub(crate) struct Read {
    pub seen: Seen<u64>,
    pub limit: u64,
}

pub(crate) fn look_at_file(source: &dyn Source, path: &Path, limit: u64) -> Seen<u64> {
    let started = SystemTime::now();
    match source.read(path, limit) {
        Ok((bytes, stamp)) => Seen::new(Some(content_hash(&bytes)), Some(stamp), started),
        Err(_) => Seen::new(None, source.stamp(path), started),
    }
}

/// Keyed by a path's bytes, which hash much faster than its components.
pub(crate) struct Table<T>(Mutex<FxHashMap<Arc<OsStr>, T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table(Mutex::default())
    }
}

impl<T: Clone + Send + Sync> Table<T> {
    pub fn lock(&self) -> MutexGuard<'_, FxHashMap<Arc<OsStr>, T>> {
        self.0.lock()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.lock().contains_key(path.as_os_str())
    }

    /// The first result stays, so that every user of one view sees the same.
    pub fn get_or_insert_with(&self, path: &Path, look: impl FnOnce() -> T) -> T {
        if let Some(known) = self.lock().get(path.as_os_str()) {
            return known.clone();
        }
        let value = look();
        self.lock().entry(path.as_os_str().into()).or_insert(value).clone()
    }

    pub fn copy_without(&self, changes: &[Change]) -> Self {
        let mut copy = self.lock().clone();
        for change in changes {
            copy.remove(change.path.as_os_str());
        }
        Table(Mutex::new(copy))
    }

    /// The lock is not held during the checks: a worker that waits for it could be running one of
    /// them.
    fn changes(
        &self,
        kind: ChangeKind,
        check: impl Fn(&Path, &T) -> Option<Drift<T>> + Sync,
    ) -> Vec<Change> {
        let rows: Vec<_> =
            self.lock().iter().map(|(path, value)| (path.clone(), value.clone())).collect();
        let rows = rows.into_par_iter().with_min_len(64);
        let drifts: Vec<_> = rows
            .filter_map(|(path, value)| Some((check(Path::new(&path), &value)?, path)))
            .collect();
        let mut changes = Vec::new();
        for (drift, path) in drifts {
            match drift {
                Drift::Restamped(row) => {
                    self.lock().insert(path, row);
                }
                Drift::Changed => changes.push(Change { path: Path::new(&path).into(), kind }),
            }
        }
        changes
    }
}

#[derive(Default)]
pub(crate) struct Record {
    pub reads: Table<Read>,
    pub listings: Table<Seen<Arc<[Entry]>>>,
    pub probes: Table<Option<Kind>>,
}

impl Record {
    pub fn changes(&self, source: &dyn Source) -> Vec<Change> {
        let mut changes = self.reads.changes(ChangeKind::Content, |path, Read { seen, limit }| {
            seen.check(
                source.stamp(path),
                || look_at_file(source, path, *limit),
                |seen| Read { seen, limit: *limit },
            )
        });
        changes.extend(self.listings.changes(ChangeKind::Listing, |path, seen| {
            seen.check(source.stamp(path), || look_at_folder(source, path), |seen| seen)
        }));
        changes.extend(self.probes.changes(ChangeKind::Existence, |path, kind| {
            (source.stamp(path).map(|stamp| stamp.kind) != *kind).then_some(Drift::Changed)
        }));
        changes.sort();
        changes
    }

    pub fn digest(&self, source: &dyn Source, is_input: impl Fn(&Path) -> bool) -> u64 {
        let mut facts: Vec<u64> = Vec::new();
        facts.extend(self.reads.lock().iter().map(|(path, read)| hash_of((path, read.seen.value))));
        facts.extend(self.probes.lock().iter().map(|(path, kind)| hash_of((path, kind.is_some()))));
        for (folder, seen) in self.listings.lock().clone() {
            for entry in seen.value.as_deref().unwrap_or_default() {
                let path = Path::new(&folder).join(&entry.name);
                let stamp = if is_input(&path) { source.stamp(&path) } else { None };
                let size_and_times = stamp.map(|stamp| (stamp.size, stamp.modified, stamp.changed));
                facts.push(hash_of((path, size_and_times)));
            }
        }
        facts.sort_unstable();
        hash_of(facts)
    }

    pub fn copy_without(&self, changes: &[Change]) -> Record {
        Record {
            reads: self.reads.copy_without(changes),
            listings: self.listings.copy_without(changes),
            probes: self.probes.copy_without(changes),
        }
    }
}
