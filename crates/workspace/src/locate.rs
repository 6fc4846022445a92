//! Finds solutions: from a folder, and from a path that a call mentions.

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
        .map(|base| path::join(base, written))
        .collect()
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
