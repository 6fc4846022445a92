//! Finds solutions: from a folder, and from a path that a call mentions.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use sharpsight_project::{Discovery, LoadOptions};
use sharpsight_vfs::{Vfs, path, repository_root};

use crate::WorkspaceError;

const REMEMBERED_SEARCHES: usize = 16;

/// Searches for solutions, and repeats a search only when what it looked at has changed.
#[derive(Default)]
pub(crate) struct Searches(Mutex<Vec<Search>>);

struct Search {
    start: PathBuf,
    /// The record of what the search looked at.
    view: Vfs,
    found: Result<Discovery, WorkspaceError>,
}

impl Searches {
    /// The records of the searches, those that failed included.
    pub fn views(&self) -> Vec<Vfs> {
        self.0.lock().iter().map(|search| search.view.clone()).collect()
    }

    pub fn discover(
        &self,
        files: &Vfs,
        start: &Path,
        options: &LoadOptions,
    ) -> Result<Discovery, WorkspaceError> {
        let mut searches = self.0.lock();
        searches.retain(|search| search.start != start || search.view.changes().is_empty());
        if let Some(search) = searches.iter().find(|search| search.start == start) {
            return search.found.clone();
        }
        let view = files.fresh();
        let found =
            sharpsight_project::discover(&view, start, options).map_err(WorkspaceError::from);
        searches.truncate(REMEMBERED_SEARCHES - 1);
        searches.insert(0, Search { start: start.to_owned(), view, found: found.clone() });
        found
    }
}

/// What a written path may mean, best first: it is relative to `folder`, then to that folder's
/// repository.
pub(crate) fn candidate_paths(files: &Vfs, folder: &Path, written: &str) -> Vec<PathBuf> {
    [folder]
        .into_iter()
        .chain(repository_root(files, folder))
        .map(|base| respelled(files, base, path::join(base, written)))
        .collect()
}

/// A path below `base` in the letter case that the disk has. Where the file system ignores case,
/// `orders/cart.cs` exists too, and would otherwise be loaded beside `Orders/Cart.cs`.
fn respelled(files: &Vfs, base: &Path, written: PathBuf) -> PathBuf {
    let depth = base.components().count();
    let start: PathBuf = written.components().take(depth).collect();
    let is_alike =
        |a: &OsStr, b: &OsStr| path::same_name(&a.to_string_lossy(), &b.to_string_lossy());
    let is_below = start == base
        || is_alike(start.as_os_str(), base.as_os_str())
            && files.real_path(&start) == files.real_path(base);
    if !is_below {
        return written;
    }
    let mut spelled = base.to_owned();
    for name in written.iter().skip(depth) {
        let real = files.real_path(&spelled.join(name));
        // The target of a link has a name of its own, which is not wanted.
        let on_disk = real.as_deref().and_then(Path::file_name).filter(|it| is_alike(it, name));
        spelled.push(on_disk.unwrap_or(name));
    }
    spelled
}

/// The existing file or folder that a place such as `/src/Cart.cs:42:Add` names by its absolute
/// path.
pub(crate) fn absolute_path_in(files: &Vfs, place: &str) -> Option<PathBuf> {
    let place = place.trim().replace('\\', "/");
    let mut prefixes =
        std::iter::successors(Some(place.as_str()), |text| Some(text.rsplit_once(':')?.0));
    let path = prefixes
        .find(|text| Path::new(text).is_absolute() && files.stamp(Path::new(text)).is_some())?;
    Some(path::normalize(Path::new(path)))
}

/// The counterpart of `solution` in the other checkout that holds `path`, if there is one.
pub(crate) fn counterpart(files: &Vfs, solution: &Path, path: &Path) -> Option<PathBuf> {
    let (ours, theirs) = (repository_root(files, solution)?, repository_root(files, path)?);
    let counterpart = path::normalize(&theirs.join(solution.strip_prefix(ours).ok()?));
    (ours != theirs && files.stamp(&counterpart).is_some()).then_some(counterpart)
}
