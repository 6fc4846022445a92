//! The solutions of one process: which one a call means, and its current snapshot.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use sharpsight_project::{LoadOptions, Solution};
use sharpsight_vfs::{Boundary, Kind, Vfs, path};

use crate::fence::{self, Fence};
use crate::locate::{self, Searches};
use crate::projects::Projects;
use crate::{Control, Limits, Snapshot, WorkspaceError};

/// The least recently used solutions are dropped past either bound; the one in use never is.
const MAX_SOLUTIONS: usize = 4;
const MAX_SOURCE_BYTES: usize = 256 << 20;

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
    /// `None` until the client has listed them.
    client_roots: Option<Vec<PathBuf>>,
}

impl Choices {
    fn client_roots(&self) -> &[PathBuf] {
        self.client_roots.as_deref().unwrap_or_default()
    }
}

/// The solution that a call means.
struct Chosen {
    path: PathBuf,
    is_default: bool,
    /// What to load it with, the boundary included.
    load: LoadOptions,
}

/// One solution under one set of options.
struct Slot {
    path: PathBuf,
    options: LoadOptions,
    /// Held while loading, so that a second call waits instead of loading too.
    loaded: Mutex<Loaded>,
    source_bytes: AtomicUsize,
}

#[derive(Default)]
struct Loaded {
    projects: Option<Projects>,
    snapshot: Option<Arc<Snapshot>>,
}

pub struct Workspaces {
    files: Vfs,
    start: PathBuf,
    /// The solution that the process was started with. The boundary stays around it when a client
    /// switches.
    first_solution: Option<PathBuf>,
    limits: Limits,
    choices: Mutex<Choices>,
    searches: Searches,
    /// Most recently used first.
    slots: Mutex<Vec<Arc<Slot>>>,
}

impl Workspaces {
    /// Reads nothing yet, and so cannot fail.
    pub fn new(files: Vfs, options: Options) -> Self {
        let absolute =
            |written: &PathBuf| path::join(&options.working_directory, &written.to_string_lossy());
        let root = options.root.as_ref().map(absolute);
        let choices = Choices {
            solution: options.solution.as_ref().map(absolute),
            load: options.load,
            client_roots: None,
        };
        Self {
            files: root.iter().fold(files, |files, root| files.with_root(root)),
            start: root.unwrap_or_else(|| path::normalize(&options.working_directory)),
            first_solution: choices.solution.clone(),
            limits: options.limits,
            choices: Mutex::new(choices),
            searches: Searches::default(),
            slots: Mutex::default(),
        }
    }

    /// Whether the client should be asked for its roots. They choose the default solution unless
    /// one is set, and they are part of the boundary unless there is a root.
    pub fn needs_client_roots(&self) -> bool {
        let choices = self.choices.lock();
        choices.solution.is_none() || self.files.root().is_none() && choices.client_roots.is_none()
    }

    /// `None` says that they have changed, and are not known.
    pub fn set_client_roots(&self, roots: Option<Vec<PathBuf>>) {
        let inside = |roots: Vec<PathBuf>| {
            roots
                .iter()
                .map(|root| path::normalize(root))
                .filter(|root| self.files.check_root(root).is_ok())
                .collect()
        };
        self.choices.lock().client_roots = roots.map(inside);
    }

    /// Evaluates the default solution's projects ahead of the first call.
    pub fn prepare(&self) {
        if let Err(error) = self.projects(&Control::default()) {
            tracing::info!("no solution is loaded yet: {error}");
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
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

    /// The same for the solution that a call means.
    pub fn projects_of(
        &self,
        solution: Option<&str>,
        places: &[&str],
        control: &Control,
    ) -> Result<Arc<Solution>, WorkspaceError> {
        let chosen = self.choose(solution, places, control)?;
        self.evaluate(&chosen.path, &chosen.load, control)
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
        Ok(Opened { snapshot: self.snapshot(&path, &load, control)?, is_default })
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
    pub fn readings(
        &self,
        solution: Option<&str>,
        written: &str,
        control: &Control,
    ) -> Result<(PathBuf, Vec<PathBuf>), WorkspaceError> {
        let folder = match self.choose(solution, &[], control) {
            Ok(chosen) => self.folder_of(&chosen.path).to_owned(),
            Err(_) if solution.is_none() => {
                self.choices.lock().client_roots().first().unwrap_or(&self.start).clone()
            }
            Err(error) => return Err(error),
        };
        let readings = locate::readings(&self.files, &folder, written);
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
        let snapshot = self.snapshot(&chosen.path, &load, control)?;
        let mut choices = self.choices.lock();
        if solution.is_some() {
            choices.solution = Some(chosen.path);
        }
        choices.load = load;
        Ok(Opened { snapshot, is_default: true })
    }

    /// The other solutions near a snapshot's that a call may name.
    pub fn neighbours(&self, snapshot: &Snapshot) -> Vec<PathBuf> {
        let choices = self.choices.lock().clone();
        let solution = snapshot.solution();
        let mut starts = choices.client_roots().iter().chain([&self.start]);
        let enclosing = starts.find(|start| solution.path.starts_with(start));
        let starts = [&solution.directory].into_iter().chain(enclosing);
        let found = starts
            .filter_map(|start| self.searches.discover(&self.files, start, &choices.load).ok());
        let is_solution = |path: &PathBuf| {
            ["sln", "slnx", "slnf"].iter().any(|kind| path::has_extension(path, kind))
        };
        let mut paths: Vec<_> =
            found.flat_map(|found| found.others.into_iter().chain([found.path])).collect();
        paths.retain(|path| {
            is_solution(path) && *path != solution.path && snapshot.fence().check(path).is_ok()
        });
        paths.sort();
        paths.dedup();
        paths
    }

    /// The solution that the process was started with, or else the one that is found from where it
    /// runs.
    fn home_solution(&self, choices: &Choices) -> Result<PathBuf, WorkspaceError> {
        if let Some(solution) = &self.first_solution {
            return Ok(solution.clone());
        }
        let discover = |start: &PathBuf| {
            self.searches.discover(&self.files, start, &choices.load).map(|found| found.path)
        };
        let mut first_failure = None;
        for start in choices.client_roots().iter().chain([&self.start]) {
            match discover(start) {
                Ok(path) => return Ok(path),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.expect("there is always a folder to start from"))
    }

    /// The options to load with, whose boundary lies around a solution, or around the start if
    /// there is none.
    fn load_options(&self, choices: &Choices, around: Option<&Path>) -> LoadOptions {
        if self.files.root().is_some() {
            return choices.load.clone();
        }
        let mut boundary = Boundary::default();
        let folder = around.map_or(self.start.as_path(), |solution| self.folder_of(solution));
        fence::add_surroundings(&mut boundary, &self.files, &choices.load, folder);
        for root in choices.client_roots() {
            boundary.add_folder(&self.files, root);
        }
        LoadOptions { boundary: Some(boundary), ..choices.load.clone() }
    }

    fn choose(
        &self,
        named: Option<&str>,
        places: &[&str],
        control: &Control,
    ) -> Result<Chosen, WorkspaceError> {
        let choices = self.choices.lock().clone();
        let home = self.home_solution(&choices);
        let default = choices.solution.clone().map_or_else(|| home.clone(), Ok);
        let named =
            named.map(|written| self.solution_at(written, default.as_deref().ok(), &choices));
        // A call cannot move the boundary, unless the process has no solution of its own to put it
        // around.
        let around = match &home {
            Ok(home) => Some(home.as_path()),
            Err(_) => named
                .as_deref()
                .or(default.as_deref().ok())
                .filter(|path| self.is_solution_or_project(path, &choices)),
        };
        let load = self.load_options(&choices, around);
        let check = |path: &Path| self.check_against(around, &load, path, control);

        let mentioned =
            places.iter().find_map(|place| locate::absolute_path_in(&self.files, place));
        let path = match (&named, mentioned) {
            (Some(named), _) => named.clone(),
            (None, Some(mentioned)) => {
                self.check_against(default.as_deref().ok(), &load, &mentioned, control)?;
                self.solution_holding(&mentioned, default.as_deref().ok(), &load, control)?
            }
            (None, None) => default.clone()?,
        };
        let is_default = default.as_ref().is_ok_and(|default| *default == path);
        if is_default || around == Some(&path) {
            self.files
                .check_root(&path)
                .map_err(|error| WorkspaceError::OutsideRoot(error.to_string()))?;
        } else {
            check(&path)?;
        }
        Ok(Chosen { path, is_default, load })
    }

    /// Checks a path against the boundary, and then against what `solution` names.
    fn check_against(
        &self,
        solution: Option<&Path>,
        options: &LoadOptions,
        path: &Path,
        control: &Control,
    ) -> Result<(), WorkspaceError> {
        let Err(outside) = fence::check_boundary(&self.files, options, path) else { return Ok(()) };
        match solution.map(|solution| self.evaluate(solution, options, control)) {
            Some(Ok(solution)) => {
                Fence { files: &self.files, options, solution: &solution }.check(path)
            }
            _ => Err(outside),
        }
    }

    /// Whether a path is a solution or a project, or a folder in which one is found. Loose C# files
    /// are neither.
    fn is_solution_or_project(&self, path: &Path, choices: &Choices) -> bool {
        let is_file =
            |path: &Path| self.files.stamp(path).is_some_and(|stamp| stamp.kind == Kind::File);
        if is_file(path) {
            return ["sln", "slnx", "slnf", "csproj"]
                .iter()
                .any(|kind| path::has_extension(path, kind));
        }
        let Ok(found) = self.searches.discover(&self.files, path, &choices.load) else {
            return false;
        };
        is_file(&found.path) || sharpsight_project::has_project(&self.files.fresh(), &found.path)
    }

    /// The path that a call's `solution` stands for.
    fn solution_at(&self, written: &str, default: Option<&Path>, choices: &Choices) -> PathBuf {
        let fallback = choices.client_roots().first().unwrap_or(&self.start);
        let folder = default.map_or(fallback.as_path(), |solution| self.folder_of(solution));
        let mut readings = locate::readings(&self.files, folder, written);
        let existing = readings.iter().position(|reading| self.files.stamp(reading).is_some());
        readings.swap_remove(existing.unwrap_or(0))
    }

    fn solution_holding(
        &self,
        path: &Path,
        default: Option<&Path>,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<PathBuf, WorkspaceError> {
        let counterpart =
            default.and_then(|default| locate::counterpart(&self.files, default, path));
        let holds_path = |solution: &PathBuf| {
            self.evaluate(solution, options, control).is_ok_and(|solution| {
                solution.projects.iter().any(|project| project.path == path)
                    || solution
                        .compilations
                        .iter()
                        .any(|compilation| compilation.files.iter().any(|file| file == path))
            })
        };
        match counterpart.into_iter().chain(default.map(Path::to_owned)).find(holds_path) {
            Some(solution) => Ok(solution),
            None => Ok(self.searches.discover(&self.files, self.folder_of(path), options)?.path),
        }
    }

    fn folder_of<'a>(&self, path: &'a Path) -> &'a Path {
        let is_folder = self.files.stamp(path).is_some_and(|stamp| stamp.kind == Kind::Directory);
        path.parent().filter(|_| !is_folder).unwrap_or(path)
    }

    fn evaluate(
        &self,
        path: &Path,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Solution>, WorkspaceError> {
        let slot = self.slot(path, options);
        Ok(self.current_projects(&slot, &mut slot.loaded.lock(), control)?.solution)
    }

    fn snapshot(
        &self,
        path: &Path,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Snapshot>, WorkspaceError> {
        let slot = self.slot(path, options);
        let mut loaded = slot.loaded.lock();
        control.check()?;
        let projects = self.current_projects(&slot, &mut loaded, control)?;
        self.limits.check(&self.files, &projects.solution)?;
        let snapshot = Snapshot::current(&self.files, projects, loaded.snapshot.as_ref(), control)?;
        slot.source_bytes.store(snapshot.source_bytes(), Ordering::Relaxed);
        // Freeing a generation of symbols takes long enough to be left to a worker.
        let replaced = loaded.snapshot.replace(snapshot.clone());
        rayon::spawn(move || drop(replaced));
        drop(loaded);
        self.evict();
        control.check()?;
        Ok(snapshot)
    }

    fn current_projects(
        &self,
        slot: &Arc<Slot>,
        loaded: &mut Loaded,
        control: &Control,
    ) -> Result<Projects, WorkspaceError> {
        if let Some(projects) = loaded.projects.as_ref().filter(|projects| projects.is_current()) {
            return Ok(projects.clone());
        }
        control.report("Evaluating projects");
        match Projects::load(&self.files, &slot.path, &slot.options) {
            Ok(projects) => {
                Ok(loaded.projects.insert(projects.sharing(loaded.projects.as_ref())).clone())
            }
            Err(error) => {
                // A mistyped path must not push a real solution out.
                if loaded.snapshot.is_none() {
                    self.slots.lock().retain(|other| !Arc::ptr_eq(other, slot));
                }
                Err(error)
            }
        }
    }

    fn slot(&self, path: &Path, options: &LoadOptions) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        let slot = match slots.iter().position(|slot| slot.path == path && slot.options == *options)
        {
            Some(position) => slots.remove(position),
            None => Arc::new(Slot {
                path: path.to_owned(),
                options: options.clone(),
                loaded: Mutex::default(),
                source_bytes: AtomicUsize::new(0),
            }),
        };
        slots.insert(0, slot.clone());
        slot
    }

    fn evict(&self) {
        let mut slots = self.slots.lock();
        let mut bytes = 0;
        let fits = |slot: &&Arc<Slot>| {
            bytes += slot.source_bytes.load(Ordering::Relaxed);
            bytes <= MAX_SOURCE_BYTES
        };
        let kept = slots.iter().take(MAX_SOLUTIONS).take_while(fits).count();
        slots.truncate(kept.max(1));
    }
}
