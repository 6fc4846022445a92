//! The folders that a process keeps to when it is given no root.

use std::path::{Path, PathBuf};

use crate::{Vfs, path};

/// Some folders and git repositories. A repository counts with all its worktrees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Boundary {
    /// With their links resolved.
    folders: Vec<PathBuf>,
    git_stores: Vec<PathBuf>,
}

impl Boundary {
    pub fn add_folder(&mut self, files: &Vfs, folder: &Path) {
        let real = files.resolve(folder);
        if !self.folders.contains(&real) {
            self.folders.push(real);
        }
    }

    /// Adds a checkout, given by its top folder, and the other worktrees of its repository.
    pub fn add_repository(&mut self, files: &Vfs, checkout: &Path) {
        self.add_folder(files, checkout);
        self.git_stores.push(git_store(files, checkout));
    }

    /// Whether a path lies inside once its links are resolved. It need not exist.
    pub fn holds(&self, files: &Vfs, path: &Path) -> bool {
        let real = files.resolve(path);
        if self.folders.iter().any(|folder| real.starts_with(folder)) {
            return true;
        }
        let mut checkouts = real.ancestors().filter(|folder| is_checkout(files, folder));
        checkouts.any(|checkout| self.git_stores.contains(&git_store(files, checkout)))
    }
}

fn is_checkout(files: &Vfs, folder: &Path) -> bool {
    files.stamp(&folder.join(".git")).is_some()
}

/// The top of the git repository or worktree that holds `path`.
pub fn repository_root<'a>(files: &Vfs, path: &'a Path) -> Option<&'a Path> {
    path.ancestors().find(|folder| is_checkout(files, folder))
}

/// The folder that all the worktrees of a repository share. A submodule has its own.
///
/// In a worktree, `.git` is a file that reads `gitdir: STORE/worktrees/NAME`.
pub fn git_store(files: &Vfs, checkout: &Path) -> PathBuf {
    let entry = checkout.join(".git");
    let pointer = files.fresh().read_text(&entry).map(|read| read.text).unwrap_or_default();
    let own = match pointer.strip_prefix("gitdir:") {
        Some(written) => path::join(checkout, written.trim()),
        None => entry,
    };
    let worktrees = own.parent().filter(|parent| parent.ends_with("worktrees"));
    files.resolve(worktrees.and_then(Path::parent).unwrap_or(&own))
}
