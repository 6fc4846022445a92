//! Which files may be written.

use std::path::{Path, PathBuf};

use sharpsight_vfs::{Vfs, path};

use super::{Refusal, WriteError};
use crate::Snapshot;
use crate::locate::repository_root;

/// NuGet leaves it in the folder of each package that it restores.
const PACKAGE_MARKER: &str = ".nupkg.metadata";

pub(super) struct Boundary<'a> {
    files: &'a Vfs,
    /// The solution's, with links resolved.
    folder: PathBuf,
    snapshot: Option<&'a Snapshot>,
}

impl<'a> Boundary<'a> {
    pub fn new(files: &'a Vfs, folder: &Path, snapshot: Option<&'a Snapshot>) -> Self {
        Self { files, folder: resolved(files, folder), snapshot }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Gives the path with its links resolved.
    pub fn check(&self, file: &Path) -> Result<PathBuf, WriteError> {
        let refused = |refusal| Err(WriteError::new(refusal, file));
        let real = resolved(self.files, file);
        let ours = repository_root(self.files, &self.folder);
        let root = self.files.root().or(ours).unwrap_or(&self.folder);
        if !real.starts_with(root) && (self.files.root().is_some() || !self.is_of_solution(file, &real)) {
            return refused(Refusal::Outside(root.to_owned()));
        }
        if real.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git")) {
            return refused(Refusal::NotTheUsers("git"));
        }
        let mut folders = real.ancestors().skip(1).take_while(|folder| !self.folder.starts_with(folder));
        if folders.any(|folder| self.files.stamp(&folder.join(PACKAGE_MARKER)).is_some()) {
            return refused(Refusal::NotTheUsers("a restored package"));
        }
        match (ours, repository_root(self.files, &real)) {
            (Some(ours), Some(theirs)) if ours != theirs && self.git_store(ours) == self.git_store(theirs) => {
                refused(Refusal::OtherWorktree(theirs.to_owned()))
            }
            _ => Ok(real),
        }
    }

    fn is_of_solution(&self, file: &Path, real: &Path) -> bool {
        self.snapshot.is_some_and(|snapshot| {
            let mut folders = snapshot.solution().projects.iter().filter_map(|project| project.path.parent());
            let is_linked_in = !file.is_symlink()
                && snapshot.files().iter().chain(snapshot.markup()).any(|source| source.path == file);
            is_linked_in || folders.any(|folder| real.starts_with(resolved(self.files, folder)))
        })
    }

    /// The folder that all the worktrees of a repository share. A submodule has its own.
    fn git_store(&self, checkout: &Path) -> PathBuf {
        let (view, entry) = (self.files.fresh(), checkout.join(".git"));
        let text = |file: &Path| view.read_text(file).ok().map(|read| read.text);
        let named = text(&entry).and_then(|text| Some(path::join(checkout, text.strip_prefix("gitdir:")?.trim())));
        let own = named.unwrap_or(entry);
        let is_worktree = own.parent().is_some_and(|parent| parent.ends_with("worktrees"));
        resolved(self.files, own.ancestors().nth(if is_worktree { 2 } else { 0 }).unwrap_or(&own))
    }
}

/// The path need not exist.
fn resolved(files: &Vfs, file: &Path) -> PathBuf {
    let resolve = |ancestor: &Path| Some(files.real_path(ancestor)?.join(file.strip_prefix(ancestor).ok()?));
    path::normalize(&file.ancestors().find_map(resolve).unwrap_or_else(|| file.to_owned()))
}
