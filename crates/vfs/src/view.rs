//! [`Vfs`]: a view of a source that enforces the root and records what it is asked.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::{Cause, Error};
use crate::hash::content_hash;
use crate::overlay::{Layered, Overlay};
use crate::record::{Change, Read, Record, Seen, look_at_folder};
use crate::source::{Disk, Entry, Kind, Source, Stamp};
use crate::text::{CodePage, Text};

/// The largest file that is read as text.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;
const MAX_BINARY_BYTES: u64 = 1 << 30;

/// A view of files. Clones share one record; [`Vfs::fresh`] starts another.
///
/// A view answers each listing and probe once and then repeats itself, so it is for one
/// computation: when [`Vfs::changes`] is not empty, compute again with a new view.
#[derive(Clone)]
pub struct Vfs {
    source: Arc<dyn Source>,
    root: Option<Arc<Path>>,
    pub(crate) record: Arc<Record>,
}

impl Vfs {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Vfs { source, root: None, record: Arc::default() }
    }

    pub fn disk() -> Self {
        Vfs::new(Arc::new(Disk))
    }

    /// A view of these files and no others.
    pub fn in_memory(files: Overlay) -> Self {
        Vfs::new(Arc::new(Layered { overlay: files, base: None }))
    }

    /// A view with an empty record, in which `overlay` hides this view's files.
    pub fn with_overlay(&self, overlay: Overlay) -> Self {
        Vfs {
            source: Arc::new(Layered { overlay, base: Some(self.source.clone()) }),
            ..self.fresh()
        }
    }

    /// Sets the boundary of [`Vfs::read_source`].
    pub fn with_root(self, root: &Path) -> Self {
        let real = self.real_path(root).unwrap_or_else(|| crate::path::normalize(root));
        Vfs { root: Some(real.into()), ..self }
    }

    /// The same files and root, with an empty record.
    pub fn fresh(&self) -> Self {
        Vfs { record: Arc::default(), ..self.clone() }
    }

    /// The same files and root, with a record of just the folders that another view has listed.
    pub fn with_listings_of(&self, other: &Self) -> Self {
        let listings = other.record.listings.copy_without(&[]);
        Vfs { record: Arc::new(Record { listings, ..Record::default() }), ..self.clone() }
    }

    /// A view whose record is a copy of this one's, less the paths that changed: for a successor
    /// that reads those again and keeps the rest.
    pub fn without(&self, changes: &[Change]) -> Self {
        Vfs { record: Arc::new(self.record.copy_without(changes)), ..self.clone() }
    }

    /// Everything that this view has read, listed or probed and that is different now, sorted.
    /// A file that was only touched is no change.
    pub fn changes(&self) -> Vec<Change> {
        self.record.changes(&*self.source)
    }

    /// Whether this view has read a file, or tried to. Listing its folder does not count.
    pub fn has_read(&self, path: &Path) -> bool {
        self.record.reads.contains(path)
    }

    /// Identifies all that was seen, across processes. Listed files that `is_input` accepts count
    /// by their stamps too.
    pub fn digest(&self, is_input: impl Fn(&Path) -> bool) -> u64 {
        self.record.digest(&*self.source, is_input)
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Fails if `path` lies outside the root once links are resolved. The path need not exist.
    pub fn check_root(&self, path: &Path) -> Result<(), Error> {
        let Some(root) = self.root() else { return Ok(()) };
        if self.resolve(path).starts_with(root) {
            Ok(())
        } else {
            Err(Error { path: path.to_owned(), cause: Cause::OutsideRoot(root.to_owned()) })
        }
    }

    /// Reads the user's solution, project or other text, which must lie inside the root.
    pub fn read_source(&self, path: &Path) -> Result<Text, Error> {
        self.read_source_in(path, CodePage::UTF8)
    }

    /// Reads a file that a project compiles, which must lie inside the root.
    pub fn read_source_in(&self, path: &Path, code_page: CodePage) -> Result<Text, Error> {
        self.check_root(path)?;
        self.read_recorded(path, MAX_TEXT_BYTES, |bytes| code_page.decode(&bytes), |text| text.hash)
    }

    /// Reads text that may lie anywhere, such as a package's manifest.
    pub fn read_text(&self, path: &Path) -> Result<Text, Error> {
        self.read_recorded(path, MAX_TEXT_BYTES, |bytes| crate::decode(&bytes), |text| text.hash)
    }

    /// Reads bytes that may lie anywhere, such as an assembly.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        self.read_recorded(path, MAX_BINARY_BYTES, |bytes| bytes, |bytes| content_hash(bytes))
    }

    fn read_recorded<T>(
        &self,
        path: &Path,
        limit: u64,
        convert: impl FnOnce(Vec<u8>) -> T,
        hash: fn(&T) -> u64,
    ) -> Result<T, Error> {
        let started = SystemTime::now();
        let result = self.source.read(path, limit).map(|(bytes, stamp)| (convert(bytes), stamp));
        let seen = match &result {
            Ok((content, stamp)) => Seen::new(Some(hash(content)), Some(*stamp), started),
            Err(_) => Seen::new(None, self.source.stamp(path), started),
        };
        self.record.reads.get_or_insert_with(path, || Read { seen, limit });
        result.map(|(content, _)| content).map_err(|error| Error::from_io(path, &error, limit))
    }

    /// The folder's entries sorted by name, or `None` if it is absent or unreadable.
    pub fn list(&self, path: &Path) -> Option<Arc<[Entry]>> {
        self.record.listings.get_or_insert_with(path, || look_at_folder(&*self.source, path)).value
    }

    pub fn kind(&self, path: &Path) -> Option<Kind> {
        self.record
            .probes
            .get_or_insert_with(path, || self.source.stamp(path).map(|stamp| stamp.kind))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Directory)
    }

    /// The current size and times. This is not recorded.
    pub fn stamp(&self, path: &Path) -> Option<Stamp> {
        self.source.stamp(path)
    }

    /// The path with every link resolved. This is not recorded.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.source.real_path(path)
    }

    /// The path with its links resolved, as far as it exists. This is not recorded.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let through = |ancestor: &Path| {
            Some(self.real_path(ancestor)?.join(path.strip_prefix(ancestor).ok()?))
        };
        crate::path::normalize(
            &path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned()),
        )
    }

    /// `path` if it exists, or else the only existing path that differs from it in letter case.
    pub fn find(&self, path: &Path) -> Option<PathBuf> {
        if self.kind(path).is_some() {
            return Some(path.to_owned());
        }
        let existing = path.ancestors().find(|ancestor| self.is_dir(ancestor))?;
        let mut found = existing.to_owned();
        for component in path.strip_prefix(existing).ok()?.components() {
            let Component::Normal(name) = component else { return None };
            let (name, entries) = (name.to_str()?, self.list(&found)?);
            let alike: Vec<_> =
                entries.iter().filter(|entry| crate::path::same_name(&entry.name, name)).collect();
            let entry = if let [only] = alike[..] {
                only
            } else {
                alike.iter().find(|entry| entry.name == name)?
            };
            found.push(&entry.name);
        }
        Some(found)
    }

    /// Visits the files below `directory` in order of name, as their folder and their name. `enter`
    /// says whether to descend into a folder. Links are followed last, and only to folders that are
    /// not yet covered, so that each folder is visited once and loops end.
    ///
    /// Gives the links that it met. A file behind one may lie outside the root.
    pub fn walk(
        &self,
        directory: &Path,
        mut enter: impl FnMut(&Path) -> bool,
        mut visit: impl FnMut(&Path, &str),
    ) -> Vec<PathBuf> {
        let mut met = Vec::new();
        let mut links = std::collections::VecDeque::from([directory.to_owned()]);
        let mut covered: Vec<PathBuf> = Vec::new();
        while let Some(start) = links.pop_front() {
            if start != directory {
                if covered.is_empty() {
                    covered.extend(self.real_path(directory));
                }
                let Some(real) = self.real_path(&start) else { continue };
                let overlaps =
                    covered.iter().any(|seen| real.starts_with(seen) || seen.starts_with(&real));
                if overlaps {
                    continue;
                }
                covered.push(real);
            }
            let mut pending = vec![start];
            while let Some(folder) = pending.pop() {
                let first_child = pending.len();
                for entry in self.list(&folder).iter().flat_map(|entries| entries.iter()) {
                    if entry.is_link {
                        met.push(folder.join(&entry.name));
                    }
                    if entry.kind == Kind::File {
                        visit(&folder, &entry.name);
                        continue;
                    }
                    let child = folder.join(&entry.name);
                    if !enter(&child) {
                        continue;
                    }
                    if entry.is_link {
                        links.push_back(child);
                    } else {
                        pending.push(child);
                    }
                }
                pending[first_child..].reverse();
            }
        }
        met
    }
}

impl std::fmt::Debug for Vfs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Vfs").field("root", &self.root).finish_non_exhaustive()
    }
}
