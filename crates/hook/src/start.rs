//! [`Start`]: the files as they were when an agent began.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_project::{Solution, is_searched};
use sharpsight_vfs::{Revision, Vfs, path, tracked_files};
use sharpsight_workspace::{Control, Snapshot, WorkspaceError, bears_on_errors};

use crate::{Failure, Result};

/// More than this is not copied to the cache.
const MAX_BYTES: usize = 64 << 20;

/// A commit, and copies of the files that it does not give: those that differed from it, and those
/// that git does not watch. Without a commit, that is all files.
#[derive(Clone)]
pub(crate) struct Start {
    pub commit: Option<String>,
    /// A file that had been deleted has no bytes.
    pub files: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Start {
    /// Copies what is needed, of a solution if there is one yet. Unless `with_changes` is set, the
    /// commit stands for the files that differ from it.
    pub fn record(
        top: &Path,
        commit: Option<String>,
        solution: Option<&Solution>,
        with_changes: bool,
    ) -> Result<Self> {
        let disk = Vfs::disk();
        let mut paths = solution.map(|it| unwatched(it, top, commit.is_some())).unwrap_or_default();
        if let Some(commit) = &commit {
            let changed = differences(&disk, top, commit)?.files;
            paths.retain(|path| !changed.contains_key(path));
            paths.extend(changed.into_keys().filter(|_| with_changes));
        }
        let (mut files, mut size) = (BTreeMap::new(), 0);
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

    /// The start at another commit, with the copies of the files that git has left as they were.
    pub fn moved_to(mut self, commit: String, top: &Path) -> Result<Self> {
        let (uncommitted, tracked) =
            (differences(&Vfs::disk(), top, "HEAD")?.files, tracked_files(top));
        self.files.retain(|path, _| uncommitted.contains_key(path) || !tracked.contains(path));
        Ok(Self { commit: Some(commit), ..self })
    }

    /// The solution as it was then. Its packages and build outputs are today's.
    pub fn snapshot(
        self,
        now: &Arc<Snapshot>,
        top: &Path,
        control: &Control,
    ) -> Result<Arc<Snapshot>> {
        let disk = now.disk();
        let (revision, unwatched) = rayon::join(
            || self.commit.as_ref().map(|commit| differences(&disk, top, commit)).transpose(),
            || unwatched(now.solution(), top, self.commit.is_some()),
        );
        let mut revision = revision?.unwrap_or_default();
        for path in unwatched {
            revision.files.entry(path).or_insert(None);
        }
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

fn differences(disk: &Vfs, top: &Path, commit: &str) -> Result<Revision> {
    let mut revision =
        Revision::read(disk, top, commit).map_err(|error| Failure(format!("git: {error:?}")))?;
    revision.files.retain(|path, _| bears_on_errors(path));
    Ok(revision)
}

/// The files in the folders of a solution and its projects that bear on its errors, and whose changes
/// git would not show: it ignores them, or they lie in a submodule or outside the checkout.
fn unwatched(solution: &Solution, top: &Path, has_git: bool) -> BTreeSet<PathBuf> {
    let (disk, mut found) = (Vfs::disk(), BTreeSet::new());
    let tracked = if has_git { tracked_files(top) } else { Default::default() };
    let of_projects = solution.projects.iter().map(|project| project.folder.as_path());
    let outside = of_projects.filter(|folder| !folder.starts_with(&solution.directory));
    // A worktree inside the checkout is another copy, unless the solution has projects in it.
    let is_other_checkout = |folder: &Path| {
        disk.list(folder).is_some_and(|entries| entries.iter().any(|it| it.name == ".git"))
            && !solution.projects.iter().any(|project| project.path.starts_with(folder))
    };
    for folder in outside.chain([&*solution.directory]) {
        disk.walk(
            folder,
            |it| is_searched(it) && !is_other_checkout(it),
            |folder, name| {
                let file = folder.join(name);
                found.extend(Some(file).filter(|it| bears_on_errors(it) && !tracked.contains(it)));
            },
        );
    }
    found
}
