//! Files held in memory, laid over another source or over nothing.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::hash::{content_hash, hash_of};
use crate::source::{Entry, Kind, Source, Stamp};

/// Files that are added, replaced or deleted in memory. Their folders exist by implication.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    files: BTreeMap<PathBuf, Option<Arc<[u8]>>>,
}

impl Overlay {
    pub fn write(&mut self, path: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) {
        self.files.insert(path.into(), Some(bytes.as_ref().into()));
    }

    pub fn delete(&mut self, path: impl Into<PathBuf>) {
        self.files.insert(path.into(), None);
    }

    pub(crate) fn forget(&mut self, path: &Path) {
        self.files.remove(path);
    }

    /// It is zero if there are none.
    pub(crate) fn hash_of_names_below(&self, directory: &Path) -> u64 {
        self.below(directory).fold(0, |hash, file| hash ^ hash_of(file))
    }

    /// The files below `directory`, relative to it, each with whether it exists.
    fn below<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = (&'a Path, bool)> {
        let later = self.files.range::<Path, _>((Bound::Excluded(directory), Bound::Unbounded));
        later.map_while(move |(path, bytes)| {
            Some((path.strip_prefix(directory).ok()?, bytes.is_some()))
        })
    }

    fn implies_directory(&self, path: &Path) -> bool {
        self.below(path).any(|(_, exists)| exists)
    }
}

impl<P: Into<PathBuf>, B: AsRef<[u8]>> FromIterator<(P, B)> for Overlay {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Overlay {
            files: files
                .into_iter()
                .map(|(path, bytes)| (path.into(), Some(bytes.as_ref().into())))
                .collect(),
        }
    }
}

pub(crate) struct Layered {
    pub overlay: Overlay,
    pub base: Option<Arc<dyn Source>>,
}

fn memory_stamp(kind: Kind, bytes: &[u8]) -> Stamp {
    let time = SystemTime::UNIX_EPOCH;
    Stamp {
        kind,
        size: bytes.len() as u64,
        modified: time,
        changed: time,
        identity: content_hash(bytes),
    }
}

impl Source for Layered {
    fn stamp(&self, path: &Path) -> Option<Stamp> {
        if let Some(file) = self.overlay.files.get(path) {
            return file.as_ref().map(|bytes| memory_stamp(Kind::File, bytes));
        }
        let implied =
            || self.overlay.implies_directory(path).then(|| memory_stamp(Kind::Directory, &[]));
        self.base.as_ref().and_then(|base| base.stamp(path)).or_else(implied)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<(Vec<u8>, Stamp)> {
        match (self.overlay.files.get(path), &self.base) {
            (Some(Some(bytes)), _) if bytes.len() as u64 > limit => {
                Err(io::ErrorKind::FileTooLarge.into())
            }
            (Some(Some(bytes)), _) => Ok((bytes.to_vec(), memory_stamp(Kind::File, bytes))),
            (None, Some(base)) => base.read(path, limit),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, path: &Path) -> io::Result<Vec<Entry>> {
        let listed =
            self.base.as_ref().map_or(Err(io::ErrorKind::NotFound.into()), |base| base.list(path));
        let listed =
            if self.overlay.implies_directory(path) { listed.unwrap_or_default() } else { listed? };
        let mut entries: BTreeMap<_, _> =
            listed.into_iter().map(|entry| (entry.name.clone(), entry)).collect();
        for (relative, exists) in self.overlay.below(path) {
            let mut parts = relative.iter();
            let name = parts.next().unwrap_or_default().to_string_lossy().into_owned();
            let kind = if parts.next().is_some() { Kind::Directory } else { Kind::File };
            if exists {
                entries.entry(name.clone()).or_insert(Entry { name, kind, is_link: false });
            } else if kind == Kind::File {
                entries.remove(&name);
            }
        }
        Ok(entries.into_values().collect())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.stamp(path)?;
        let Some(base) = &self.base else { return Some(path.to_owned()) };
        // A new file may lie in a linked folder: resolve the part of its path that the base has.
        let resolve = |ancestor: &Path| {
            Some(base.real_path(ancestor)?.join(path.strip_prefix(ancestor).ok()?))
        };
        Some(
            path.ancestors()
                .find_map(resolve)
                .map_or_else(|| path.to_owned(), |real| crate::path::normalize(&real)),
        )
    }
}
