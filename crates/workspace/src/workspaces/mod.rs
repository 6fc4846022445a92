//! [`Workspaces`]: the solutions of one process, and the way from a call to its snapshot.
//!
//! `choice` decides which solution a call means, and `cache` gives that solution as it is now.

mod cache;
mod choice;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sharpsight_project::{LoadOptions, Solution};
use sharpsight_vfs::{Vfs, Witness, path};

use self::cache::Cache;
use self::choice::{Chosen, has_solution_extension};
use crate::locate::{self, Searches};
use crate::{Control, Limits, Snapshot, WorkspaceError};

/// How a process was started.
#[derive(Clone, Default)]
pub struct Options {
    /// The default solution, if it is not to be discovered.
    pub solution: Option<PathBuf>,
    /// Nothing outside it is read as source or written. Without it, the default boundary applies.
    pub root: Option<PathBuf>,
    /// What `solution` and `root` are relative to, and where discovery starts if nothing says
    /// otherwise.
    pub working_directory: PathBuf,
    pub load: LoadOptions,
    pub limits: Limits,
}

/// A snapshot for one call.
pub struct Opened {
    pub snapshot: Arc<Snapshot>,
    /// False when the call's own arguments led to another solution than the default one.
    pub is_default: bool,
}

/// What a client has chosen since the start.
#[derive(Clone)]
struct Choices {
    solution: Option<PathBuf>,
    load: LoadOptions,
    /// This is `None` until the client has listed them.
    client_roots: Option<Vec<PathBuf>>,
}

impl Choices {
    fn client_roots(&self) -> &[PathBuf] {
        self.client_roots.as_deref().unwrap_or_default()
    }
}

pub struct Workspaces {
    files: Vfs,
    /// The root, or without one the working directory.
    start: PathBuf,
    /// The solution that the process was started with. The boundary stays around it when a client
    /// switches.
    first_solution: Option<PathBuf>,
    choices: Mutex<Choices>,
    searches: Searches,
    cache: Cache,
}

impl Workspaces {
    /// Reads nothing yet, and so cannot fail.
    pub fn new(files: Vfs, options: Options) -> Self {
        let Options { solution, root, working_directory, load, limits } = options;
        let absolute =
            |written: PathBuf| path::join(&working_directory, &written.to_string_lossy());
        let solution = solution.map(absolute);
        let (files, start) = match root.map(absolute) {
            Some(root) => (files.with_root(&root), root),
            None => (files, path::normalize(&working_directory)),
        };
        Self {
            cache: Cache::new(files.clone(), limits),
            files,
            start,
            first_solution: solution.clone(),
            choices: Mutex::new(Choices { solution, load, client_roots: None }),
            searches: Searches::default(),
        }
    }

    /// Whether the client should be asked for its roots. They choose the default solution unless
    /// one is set, and they are part of the boundary unless there is a root.
    pub fn needs_client_roots(&self) -> bool {
        let choices = self.choices.lock();
        let is_boundary_unknown = self.files.root().is_none() && choices.client_roots.is_none();
        choices.solution.is_none() || is_boundary_unknown
    }

    /// Takes those of the client's roots that lie inside the root. `None` says that they have
    /// changed, and are not known.
    pub fn set_client_roots(&self, mut roots: Option<Vec<PathBuf>>) {
        if let Some(roots) = &mut roots {
            for root in roots.iter_mut() {
                *root = path::normalize(root);
            }
            roots.retain(|root| self.files.check_root(root).is_ok());
        }
        self.choices.lock().client_roots = roots;
    }

    /// Evaluates the default solution's projects ahead of the first call.
    pub fn prepare(&self) {
        if let Err(error) = self.projects(&Control::default()) {
            tracing::info!("no solution is loaded yet: {error}");
        }
    }

    pub fn limits(&self) -> Limits {
        self.cache.limits
    }

    /// The root, or without one the working directory.
    pub fn start(&self) -> &Path {
        &self.start
    }

    /// A view of the files that solutions are read from, under the same root.
    pub fn files(&self) -> &Vfs {
        &self.files
    }

    /// The default solution's evaluated projects, without reading any source.
    pub fn projects(&self, control: &Control) -> Result<Arc<Solution>, WorkspaceError> {
        self.projects_of(None, &[], control)
    }

    /// The evaluated projects of the solution that a call means, without reading any source.
    pub fn projects_of(
        &self,
        solution: Option<&str>,
        places: &[&str],
        control: &Control,
    ) -> Result<Arc<Solution>, WorkspaceError> {
        let chosen = self.choose(solution, places, control)?;
        self.cache.solution(&chosen.path, &chosen.load, control)
    }

    /// The solution that a call means, as it is now. `places` are its arguments that may hold an
    /// absolute path.
    pub fn open(
        &self,
        solution: Option<&str>,
        places: &[&str],
        control: &Control,
    ) -> Result<Opened, WorkspaceError> {
        let Chosen { path, is_default, load } = self.choose(solution, places, control)?;
        Ok(Opened { snapshot: self.cache.snapshot(&path, &load, control)?, is_default })
    }

    /// The solution that a call names, unless it is the default one. Nothing is loaded.
    pub fn other_solution(
        &self,
        named: &str,
        control: &Control,
    ) -> Result<Option<PathBuf>, WorkspaceError> {
        let chosen = self.choose(Some(named), &[], control)?;
        Ok((!chosen.is_default).then_some(chosen.path))
    }

    /// Fails unless a call that names this `solution`, or none, may read a path. Projects are
    /// evaluated only if the path is outside the boundary, since one of them may name it.
    pub fn check_inside(
        &self,
        solution: Option<&str>,
        path: &Path,
        control: &Control,
    ) -> Result<(), WorkspaceError> {
        match self.choose(solution, &[], control) {
            Ok(chosen) => self.check_against(Some(&chosen.path), &chosen.load, path, control),
            Err(_) if solution.is_none() => {
                let choices = self.choices.lock().clone();
                self.check_against(None, &self.load_options(&choices, None), path, control)
            }
            Err(error) => Err(error),
        }
    }

    /// The folder that paths are relative to, and what a written one may mean, best first. Nothing
    /// is loaded, and without a solution the folder is where the search for one starts.
    pub fn candidate_paths(
        &self,
        solution: Option<&str>,
        written: &str,
        control: &Control,
    ) -> Result<(PathBuf, Vec<PathBuf>), WorkspaceError> {
        let folder = match self.choose(solution, &[], control) {
            Ok(chosen) => self.folder_of(&chosen.path).to_owned(),
            Err(_) if solution.is_none() => self.first_folder(&self.choices.lock()).to_owned(),
            Err(error) => return Err(error),
        };
        let readings = locate::candidate_paths(&self.files, &folder, written);
        Ok((folder, readings))
    }

    /// Makes a solution, configuration and framework the defaults, if they load. Without `solution`
    /// the current one stays; without the others, the projects' own settings apply.
    pub fn switch(
        &self,
        solution: Option<&str>,
        configuration: Option<&str>,
        framework: Option<&str>,
        control: &Control,
    ) -> Result<Opened, WorkspaceError> {
        let chosen = self.choose(solution, &[], control)?;
        let load = LoadOptions {
            configuration: configuration.map(str::to_owned),
            target_framework: framework.map(str::to_owned),
            ..chosen.load
        };
        let snapshot = self.cache.snapshot(&chosen.path, &load, control)?;
        let mut choices = self.choices.lock();
        if solution.is_some() {
            choices.solution = Some(chosen.path);
        }
        choices.load = load;
        Ok(Opened { snapshot, is_default: true })
    }

    /// Shows later, in any process, whether opening the solution would still give `opened`, or would
    /// still find none. It watches `folder` and the projects' folders, and so not the packages.
    pub fn witness(&self, opened: Option<&Snapshot>, folder: &Path) -> Witness {
        let mut views = self.searches.views();
        let mut folders = vec![folder];
        if let Some(Snapshot { view, projects, .. }) = opened {
            views.extend([view, &projects.view, &projects.records_view].map(Vfs::clone));
            let own = projects.solution.projects.iter().map(|it| it.folder.as_path());
            folders.extend(own.filter(|it| !it.starts_with(folder)));
        }
        Witness::of(&views, folder, |path| {
            folders.iter().any(|folder| path.starts_with(folder)) || path::has_extension(path, "cs")
        })
    }

    /// The other solutions near a snapshot's that a call may name.
    pub fn neighbours(&self, snapshot: &Snapshot) -> Vec<PathBuf> {
        let choices = self.choices.lock().clone();
        let solution = snapshot.solution();
        let mut starts = choices.client_roots().iter().chain([&self.start]);
        let enclosing = starts.find(|start| solution.path.starts_with(start));
        let mut paths = Vec::new();
        for start in [&solution.directory].into_iter().chain(enclosing) {
            if let Ok(found) = self.searches.discover(&self.files, start, &choices.load) {
                paths.push(found.path);
                paths.extend(found.others);
            }
        }
        paths.retain(|path| {
            has_solution_extension(path)
                && *path != solution.path
                && snapshot.fence().check(path).is_ok()
        });
        paths.sort();
        paths.dedup();
        paths
    }
}
