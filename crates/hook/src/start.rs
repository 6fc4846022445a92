//! [`Start`]: the files as they were when an agent began.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_project::{Solution, is_searched};
use sharpsight_vfs::{Revision, Vfs, has_only_committed_since, head_commit, path};
use sharpsight_workspace::{Control, Snapshot, WorkspaceError, bears_on_errors};

use crate::store::{State, Store};
use crate::{Failure, Result};

/// More than this is not copied to the cache.
const MAX_BYTES: usize = 64 << 20;

/// A commit, and the files that differed from it. Without a commit, that is all files.
pub(crate) struct Start {
    pub commit: Option<String>,
    /// A file that had been deleted has no bytes.
    pub files: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Start {
    pub fn at(commit: String) -> Self {
        Self { commit: Some(commit), files: BTreeMap::new() }
    }

    /// A checkout as it is now.
    pub fn of_checkout(top: &Path, commit: String) -> Result<Self> {
        let changed = differences(&Vfs::disk(), top, &commit)?.files.into_keys();
        Self::copying(Some(commit), changed)
    }

    /// A solution that git does not have, as it is now. There may be none yet.
    pub fn of_solution(solution: Option<&Solution>) -> Result<Self> {
        Self::copying(None, solution.map(inputs_of).unwrap_or_default())
    }

    fn copying(commit: Option<String>, paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let (disk, mut files, mut size) = (Vfs::disk(), BTreeMap::new(), 0);
        for path in paths {
            let bytes = disk.read(&path).ok();
            size += bytes.as_ref().map_or(0, Vec::len);
            if size > MAX_BYTES {
                return Err(Failure("too much of the source is not committed to git".to_owned()));
            }
            files.insert(path, bytes);
        }
        Ok(Self { commit, files })
    }

    /// The solution as it was then. Its packages and build outputs are today's.
    pub fn snapshot(
        self,
        now: &Arc<Snapshot>,
        top: &Path,
        control: &Control,
    ) -> Result<Arc<Snapshot>> {
        let disk = now.disk();
        let mut revision = match &self.commit {
            Some(commit) => differences(&disk, top, commit)?,
            None => {
                let files = inputs_of(now.solution()).into_iter().map(|path| (path, None));
                Revision { files: files.collect(), ..Revision::default() }
            }
        };
        revision.files.extend(self.files);
        revision.files.retain(|path, then| *then != disk.read(path).ok());
        let then = match now.back_at(&mut revision, control) {
            // The agent has made the solution itself. Today's projects then get the sources that there were.
            Err(WorkspaceError::Load(_)) => {
                revision.files.retain(|file, _| path::has_extension(file, "cs"));
                for bytes in revision.files.values_mut() {
                    bytes.get_or_insert_default();
                }
                now.back_at(&mut revision, control)?
            }
            then => then?,
        };
        Ok(then.unwrap_or(now.clone()))
    }
}

/// Moves a session's start along with a checkout, a pull or a rebase, whose errors are not the
/// agent's. Its own commits leave the start where it is. Gives whether the start has moved.
pub(crate) fn follow_head(state: &mut State, store: &Store) -> Result<bool> {
    let Some(earlier) = state.head.clone() else { return Ok(false) };
    let Some(head) = head_commit(&state.top).filter(|head| *head != earlier) else {
        return Ok(false);
    };
    state.head = Some(head.clone());
    if has_only_committed_since(&state.top, &earlier) {
        return Ok(false);
    }
    // Only the changes that git has carried over are still in the files.
    let carried = differences(&Vfs::disk(), &state.top, &head)?.files;
    let mut start = store.start(Some(head))?;
    start.files.retain(|path, _| carried.contains_key(path));
    store.save_start(&start)?;
    state.base = start.commit;
    Ok(true)
}

fn differences(disk: &Vfs, top: &Path, commit: &str) -> Result<Revision> {
    let mut revision =
        Revision::read(disk, top, commit).map_err(|error| Failure(format!("git: {error:?}")))?;
    revision.files.retain(|path, _| bears_on_errors(path));
    Ok(revision)
}

/// The files in the folders of a solution and its projects that bear on its errors.
fn inputs_of(solution: &Solution) -> BTreeSet<PathBuf> {
    let (disk, mut found) = (Vfs::disk(), BTreeSet::new());
    let of_projects = solution.projects.iter().filter_map(|project| project.path.parent());
    let outside = of_projects.filter(|folder| !folder.starts_with(&solution.directory));
    for top in outside.chain([&*solution.directory]) {
        disk.walk(top, is_searched, |folder, name| {
            found.extend(bears_on_errors(Path::new(name)).then(|| folder.join(name)));
        });
    }
    found
}
