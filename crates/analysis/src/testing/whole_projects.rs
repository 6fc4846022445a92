//! Finds the projects all of whose tests must run, when a change cannot be traced to single tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sharpsight_navigation::{Entity, Location, inputs_of};
use sharpsight_project::{OutputKind, Project, ProjectId, Solution};
use sharpsight_vfs::{decode, path};
use sharpsight_workspace::Snapshot;

/// A new file in one of these is taken to come from a build or a test run.
const OUTPUT_FOLDERS: [&str; 3] = ["bin", "obj", "TestResults"];
/// Outside every project's folder, no build or test is taken to read these, unless a project names
/// them.
const INERT_EXTENSIONS: [&str; 1] = ["md"];
const INERT_NAMES: [&str; 5] = [".github", ".gitignore", ".vscode", "LICENSE", "LICENSE.txt"];

/// A growing set of projects, each with the first reason for which it was added.
pub(super) struct WholeProjects<'s> {
    snapshot: &'s Snapshot,
    solution: &'s Solution,
    reasons: BTreeMap<ProjectId, String>,
}

impl<'s> WholeProjects<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, solution: snapshot.solution(), reasons: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.reasons.is_empty()
    }

    pub fn into_reasons(self) -> BTreeMap<ProjectId, String> {
        self.reasons
    }

    /// Adds a project with those that use it.
    pub fn add(&mut self, project: ProjectId, reason: &str) {
        let users = with_dependants(self.solution, project);
        if self.may_have_unseen_users(project, &users) {
            self.add_all(reason);
        } else {
            self.insert(users, reason);
        }
    }

    pub fn add_all(&mut self, reason: &str) {
        self.insert(project_ids(self.solution), reason);
    }

    /// Adds some projects without those that use them.
    pub fn add_just(&mut self, projects: &[&Project], reason: &str) {
        let ids = self.ids_where(|project| projects.iter().any(|it| it.path == project.path));
        self.insert(ids, reason);
    }

    /// Adds the projects that compile a file. They are found by name, since the place may be in the
    /// old snapshot.
    pub fn add_holders_of(&mut self, at: Location, reason: &str) {
        let holds = |project: &Project| {
            project.name == at.project || at.sharers.iter().any(|it| it.project == project.name)
        };
        for id in self.ids_where(holds) {
            self.add(id, reason);
        }
    }

    fn insert(&mut self, projects: impl IntoIterator<Item = ProjectId>, reason: &str) {
        for id in projects {
            self.reasons.entry(id).or_insert_with(|| reason.to_owned());
        }
    }

    fn ids_where(&self, is_wanted: impl Fn(&'s Project) -> bool) -> Vec<ProjectId> {
        project_ids(self.solution).filter(|&id| is_wanted(self.solution.project(id))).collect()
    }

    /// A source generator, or a program that tests start, is used without a reference that the
    /// compiler sees. So is a project that is not C#. `users` includes the project itself.
    fn may_have_unseen_users(&self, project: ProjectId, users: &BTreeSet<ProjectId>) -> bool {
        let solution = self.solution;
        let ids = &solution.project(project).compilations;
        let own = || ids.iter().map(|&id| solution.compilation(id));
        let may_be_generator = own().any(|inputs| inputs.framework == "netstandard2.0")
            && solution.compilations.iter().any(|inputs| !inputs.analyzer_projects.is_empty());
        let is_program = own()
            .any(|inputs| !inputs.is_test_project && inputs.output_kind != OutputKind::Library);
        ids.is_empty() || may_be_generator || (is_program && users.len() == 1)
    }

    /// The projects whose build or tests may read a file that is no C#, going by where it lies.
    /// `old_bytes` is `None` for a new file.
    pub fn readers_of(&self, file: &Path, old_bytes: Option<&[u8]>) -> Vec<ProjectId> {
        let solution = self.solution;
        let name = self.snapshot.relative(file);
        if old_bytes.is_none() && name.split('/').any(|part| OUTPUT_FOLDERS.contains(&part)) {
            return Vec::new();
        }
        if let Some(users) = self.users_of_changed_versions(file, old_bytes) {
            return users;
        }
        let folder_of = |project: &'s Project| project.folder.as_path();
        // MSBuild imports `Directory.Build.props` and its kin into every project below them.
        if file.file_name().unwrap_or_default().to_string_lossy().starts_with("Directory.") {
            let Some(folder) = file.parent() else { return Vec::new() };
            return self.ids_where(|project| folder_of(project).starts_with(folder));
        }
        if let Some(owner) = solution.projects.iter().position(|project| project.path == file) {
            return vec![ProjectId(owner)];
        }
        // No project names a file that is gone, though the wildcard of any may have matched it.
        if !self.snapshot.disk().is_file(file) && !path::has_extension(file, "cs") {
            return project_ids(solution).collect();
        }
        let around = solution.projects.iter().map(folder_of).filter(|it| file.starts_with(it));
        if let Some(innermost) = around.max_by_key(|folder| folder.as_os_str().len())
            && innermost != solution.directory
        {
            return self.ids_where(|project| folder_of(project) == innermost);
        }
        let is_inert =
            INERT_EXTENSIONS.iter().any(|extension| path::has_extension(file, extension))
                || name.split('/').any(|part| INERT_NAMES.contains(&part));
        if is_inert { Vec::new() } else { project_ids(solution).collect() }
    }

    /// If only `<PackageVersion>` lines of `Directory.Packages.props` differ, the projects that may
    /// have those packages. Only a restore tells which packages come in through others.
    fn users_of_changed_versions(
        &self,
        file: &Path,
        old_bytes: Option<&[u8]>,
    ) -> Option<Vec<ProjectId>> {
        let compilations = &self.solution.compilations;
        if file.file_name()? != "Directory.Packages.props"
            || !compilations.iter().all(|inputs| inputs.is_restored)
        {
            return None;
        }
        let old_text = decode(old_bytes?).text;
        let new_text = decode(&self.snapshot.disk().read(file).ok()?).text;
        let changed = packages_with_new_versions(&old_text, &new_text)?;
        let is_changed = |package: &str| changed.iter().any(|name| path::same_name(name, package));

        let mut users = Vec::new();
        for inputs in compilations {
            if inputs.packages.iter().any(|package| is_changed(&package.name)) {
                users.push(inputs.project);
            }
        }
        users.extend(self.ids_where(|project| project.compilations.is_empty()));
        Some(users)
    }
}

/// The packages of the `<PackageVersion>` lines that differ, or `None` if anything else does.
fn packages_with_new_versions<'t>(old: &'t str, new: &'t str) -> Option<Vec<&'t str>> {
    if old.lines().count() != new.lines().count() {
        return None;
    }
    let mut packages = Vec::new();
    for (old_line, new_line) in old.lines().zip(new.lines()) {
        if old_line.trim() == new_line.trim() {
            continue;
        }
        for line in [old_line, new_line] {
            let rest = line.trim().strip_prefix("<PackageVersion Include=\"")?;
            if rest.contains('<') {
                return None;
            }
            packages.push(rest.split('"').next()?);
        }
    }
    Some(packages)
}

fn project_ids(solution: &Solution) -> impl Iterator<Item = ProjectId> + use<> {
    (0..solution.projects.len()).map(ProjectId)
}

/// The project that compiles an entity, and those that reference it. Any may use a compiled one.
pub(super) fn dependants(entity: Entity) -> BTreeSet<ProjectId> {
    let solution = entity.snapshot.solution();
    match entity.compilation() {
        Some(id) => with_dependants(solution, inputs_of(entity.snapshot, id).project),
        None => project_ids(solution).collect(),
    }
}

/// A project and all above it, also those whose compiler does not see it.
fn with_dependants(solution: &Solution, project: ProjectId) -> BTreeSet<ProjectId> {
    let mut found = BTreeSet::from([project]);
    // A compilation comes after those that it references, so one pass finds all.
    for compilation in &solution.compilations {
        let mut references = compilation.project_references.iter();
        if references.any(|to| found.contains(&solution.compilation(to.compilation).project)) {
            found.insert(compilation.project);
        }
    }
    found
}
