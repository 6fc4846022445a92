//! Decides which solution a call means, and whether the call may go there.
//!
//! A call means the solution that it names; or else the one that holds an absolute path among its
//! arguments; or else the *default* one. The default is what the client last switched to, and until
//! then the *home* solution: the one that the process was started with, or finds from where it
//! runs. The boundary lies around the home solution, so that no call can widen it.

use std::path::{Path, PathBuf};

use sharpsight_project::LoadOptions;
use sharpsight_vfs::{Boundary, Kind, path};

use super::{Choices, Workspaces};
use crate::fence::{self, Fence};
use crate::{Control, WorkspaceError, locate};

/// The solution that a call means.
pub(super) struct Chosen {
    pub path: PathBuf,
    pub is_default: bool,
    /// What to load it with, the boundary included.
    pub load: LoadOptions,
}

impl Workspaces {
    /// `named` is the call's `solution`, and `places` are its arguments that may hold a path.
    pub(super) fn choose(
        &self,
        named: Option<&str>,
        places: &[&str],
        control: &Control,
    ) -> Result<Chosen, WorkspaceError> {
        let choices = self.choices.lock().clone();
        let home = self.home_solution(&choices);
        // That there is no default is an error only for a call that needs it.
        let default_or_error = match &choices.solution {
            Some(solution) => Ok(solution.clone()),
            None => home.clone(),
        };
        let default = default_or_error.as_deref().ok();
        let named = named.map(|written| self.solution_at(written, default, &choices));

        // Only in a process that has no solution of its own does the boundary follow the call.
        let centre = match &home {
            Ok(home) => Some(home.as_path()),
            Err(_) => {
                let asked_for = named.as_deref().or(default);
                asked_for.filter(|path| self.is_solution_or_project(path, &choices))
            }
        };
        let load = self.load_options(&choices, centre);

        let path = if let Some(named) = &named {
            named.clone()
        } else if let Some(mentioned) = self.first_absolute_path(places) {
            self.check_against(default, &load, &mentioned, control)?;
            self.solution_holding(&mentioned, default, &load, control)?
        } else {
            default_or_error.clone()?
        };

        let is_default = default == Some(&path);
        if is_default || centre == Some(&path) {
            fence::check_root(&self.files, &path)?;
        } else {
            self.check_against(centre, &load, &path, control)?;
        }
        Ok(Chosen { path, is_default, load })
    }

    /// If no folder has a solution, the error is that of the first.
    fn home_solution(&self, choices: &Choices) -> Result<PathBuf, WorkspaceError> {
        if let Some(solution) = &self.first_solution {
            return Ok(solution.clone());
        }
        let mut first_failure = None;
        for start in choices.client_roots().iter().chain([&self.start]) {
            match self.searches.discover(&self.files, start, &choices.load) {
                Ok(found) => return Ok(found.path),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.expect("there is always a folder to start from"))
    }

    /// The options to load with. Unless there is a root, they hold a boundary around the solution
    /// `centre`, or without one around the start.
    pub(super) fn load_options(&self, choices: &Choices, centre: Option<&Path>) -> LoadOptions {
        if self.files.root().is_some() {
            return choices.load.clone();
        }
        let folder = match centre {
            Some(solution) => self.folder_of(solution),
            None => &self.start,
        };
        let mut boundary = Boundary::default();
        fence::add_surroundings(&mut boundary, &self.files, &choices.load, folder);
        for root in choices.client_roots() {
            boundary.add_folder(&self.files, root);
        }
        LoadOptions { boundary: Some(boundary), ..choices.load.clone() }
    }

    /// Accepts a path that is inside the boundary, or that the projects of `solution` name.
    pub(super) fn check_against(
        &self,
        solution: Option<&Path>,
        options: &LoadOptions,
        path: &Path,
        control: &Control,
    ) -> Result<(), WorkspaceError> {
        let Err(outside) = fence::check_boundary(&self.files, options, path) else { return Ok(()) };
        if let Some(solution) = solution
            && let Ok(solution) = self.cache.solution(solution, options, control)
        {
            return Fence { files: &self.files, options, solution: &solution }.check(path);
        }
        Err(outside)
    }

    /// Whether a path is a solution or a project, or a folder in which one is found. Loose C# files
    /// are neither.
    fn is_solution_or_project(&self, path: &Path, choices: &Choices) -> bool {
        if self.kind_of(path) == Some(Kind::File) {
            return has_solution_extension(path) || path::has_extension(path, "csproj");
        }
        let Ok(found) = self.searches.discover(&self.files, path, &choices.load) else {
            return false;
        };
        self.kind_of(&found.path) == Some(Kind::File)
            || sharpsight_project::has_project(&self.files.fresh(), &found.path)
    }

    /// The path that a call's `solution` stands for: its first reading that exists, or else its
    /// first.
    fn solution_at(&self, written: &str, default: Option<&Path>, choices: &Choices) -> PathBuf {
        let folder = match default {
            Some(solution) => self.folder_of(solution),
            None => self.first_folder(choices),
        };
        let mut readings = locate::candidate_paths(&self.files, folder, written);
        let existing = readings.iter().position(|reading| self.kind_of(reading).is_some());
        readings.swap_remove(existing.unwrap_or(0))
    }

    fn first_absolute_path(&self, places: &[&str]) -> Option<PathBuf> {
        places.iter().find_map(|place| locate::absolute_path_in(&self.files, place))
    }

    /// The solution that a file belongs to. The default solution's twin in the file's own checkout
    /// is tried first, then the default solution, and last a search from the file's folder.
    fn solution_holding(
        &self,
        path: &Path,
        default: Option<&Path>,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<PathBuf, WorkspaceError> {
        if let Some(default) = default {
            let twin = locate::counterpart(&self.files, default, path);
            for candidate in twin.as_deref().into_iter().chain([default]) {
                let Ok(solution) = self.cache.solution(candidate, options, control) else {
                    continue;
                };
                let mut sources = solution.compilations.iter().flat_map(|it| &it.files);
                if solution.projects.iter().any(|project| project.path == path)
                    || sources.any(|source| source == path)
                {
                    return Ok(candidate.to_owned());
                }
            }
        }
        Ok(self.searches.discover(&self.files, self.folder_of(path), options)?.path)
    }

    /// The folder in which the search for a solution begins.
    pub(super) fn first_folder<'a>(&'a self, choices: &'a Choices) -> &'a Path {
        choices.client_roots().first().unwrap_or(&self.start)
    }

    /// A folder itself, or the folder that holds a file.
    pub(super) fn folder_of<'a>(&self, path: &'a Path) -> &'a Path {
        if self.kind_of(path) == Some(Kind::Directory) {
            return path;
        }
        path.parent().unwrap_or(path)
    }

    /// `Vfs::kind` would repeat its first answer for as long as the process runs.
    fn kind_of(&self, path: &Path) -> Option<Kind> {
        self.files.stamp(path).map(|stamp| stamp.kind)
    }
}

pub(super) fn has_solution_extension(path: &Path) -> bool {
    ["sln", "slnx", "slnf"].iter().any(|extension| path::has_extension(path, extension))
}
