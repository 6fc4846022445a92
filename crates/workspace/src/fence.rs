//! Which files a call may read as source, or write.
//!
//! With `--root`, those under it. Without, those inside the default [`Boundary`] (the repository
//! that holds the solution, its other worktrees and the client's roots), and those that the
//! solution's projects name.

use std::path::Path;

use sharpsight_project::{LoadOptions, ProjectStatus, Solution, is_project, is_too_wide};
use sharpsight_vfs::{Boundary, Vfs, repository_root};

use crate::WorkspaceError;

#[derive(Clone, Copy)]
pub struct Fence<'a> {
    pub(crate) files: &'a Vfs,
    /// What the solution was loaded with. It holds the boundary.
    pub(crate) options: &'a LoadOptions,
    pub(crate) solution: &'a Solution,
}

impl Fence<'_> {
    /// The path need not exist.
    pub fn check(&self, path: &Path) -> Result<(), WorkspaceError> {
        match check_boundary(self.files, self.options, path) {
            Err(_) if self.files.root().is_none() && self.is_named(path) => Ok(()),
            checked => checked,
        }
    }

    /// Whether the solution names a file. A project names all that is in its folder, since its
    /// default items take it.
    fn is_named(&self, path: &Path) -> bool {
        let Self { files, options, solution } = *self;
        let projects =
            || solution.projects.iter().filter(|project| project.status == ProjectStatus::Loaded);
        let project_files =
            projects().map(|project| project.path.as_path()).filter(|path| is_project(path));
        let mut folders =
            project_files.filter_map(Path::parent).chain([solution.directory.as_path()]);
        let real = files.resolve(path);
        let is_in_folder = |folder: &Path| {
            real.starts_with(files.resolve(folder)) && !is_too_wide(files, folder, options)
        };
        let is_input = solution.compilations.iter().any(|compilation| {
            let markup = compilation.markup_files.iter().map(|markup| &markup.path);
            compilation.files.iter().chain(markup).any(|input| input == path)
        });
        is_input || projects().any(|project| project.path == path) || folders.any(is_in_folder)
    }
}

pub(crate) fn check_root(files: &Vfs, path: &Path) -> Result<(), WorkspaceError> {
    files.check_root(path).map_err(|error| WorkspaceError::OutsideRoot(error.to_string()))
}

/// Checks a path against the root or the boundary alone, for which no solution has to be loaded.
pub(crate) fn check_boundary(
    files: &Vfs,
    options: &LoadOptions,
    path: &Path,
) -> Result<(), WorkspaceError> {
    check_root(files, path)?;
    match &options.boundary {
        Some(boundary) if !boundary.holds(files, path) => {
            let how = if files.resolve(path) == path { "is" } else { "leads" };
            let message =
                format!("{} {how} outside the solution and its repository", path.display());
            Err(WorkspaceError::OutsideRoot(message))
        }
        _ => Ok(()),
    }
}

/// Adds the repository that holds a folder, or else the folder itself. A home folder is neither,
/// even if it is under git.
pub(crate) fn add_surroundings(
    boundary: &mut Boundary,
    files: &Vfs,
    options: &LoadOptions,
    folder: &Path,
) {
    let folder = files.resolve(folder);
    match repository_root(files, &folder).filter(|top| !is_too_wide(files, top, options)) {
        Some(top) => boundary.add_repository(files, top),
        None if !is_too_wide(files, &folder, options) => boundary.add_folder(files, &folder),
        None => {}
    }
}
