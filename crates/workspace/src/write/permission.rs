//! Which files may be written: those inside the fence that are the user's own.

use std::path::{Path, PathBuf};

use sharpsight_vfs::{git_store, repository_root};

use super::{Refusal, WriteError};
use crate::Fence;

/// NuGet leaves it in the folder of each package that it restores.
const PACKAGE_MARKER: &str = ".nupkg.metadata";

impl Fence<'_> {
    /// Gives the path with its links resolved. It need not exist.
    pub fn check_writable(&self, file: &Path) -> Result<PathBuf, WriteError> {
        let refused = |refusal| Err(WriteError::new(refusal, file));
        let (files, real, folder) = (self.files, self.files.resolve(file), self.real_folder());
        if self.check(file).is_err() {
            return refused(match files.root() {
                Some(root) => Refusal::OutsideRoot(root.to_owned()),
                None => Refusal::OutsideBoundary,
            });
        }
        if is_in_git_folder(&real) {
            return refused(Refusal::NotTheUsers("git"));
        }
        let mut folders = real.ancestors().skip(1).take_while(|around| !folder.starts_with(around));
        if folders.any(|around| files.stamp(&around.join(PACKAGE_MARKER)).is_some()) {
            return refused(Refusal::NotTheUsers("a restored package"));
        }
        match (repository_root(files, &folder), repository_root(files, &real)) {
            (Some(ours), Some(theirs))
                if ours != theirs && git_store(files, ours) == git_store(files, theirs) =>
            {
                refused(Refusal::OtherWorktree(theirs.to_owned()))
            }
            _ => Ok(real),
        }
    }

    /// The solution's folder, with its links resolved.
    pub(super) fn real_folder(&self) -> PathBuf {
        self.files.resolve(&self.solution.directory)
    }
}

/// Whether a path, whose links are resolved, is `.git` or lies in it.
pub fn is_in_git_folder(real: &Path) -> bool {
    real.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git"))
}
