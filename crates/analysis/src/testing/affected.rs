//! The tests that the changes since a revision can affect. Where that is in doubt, it takes whole
//! projects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sharpsight_navigation::{AnalysisError, Entity, Location, Scope, inputs_of};
use sharpsight_project::{CompilationId, OutputKind, ProjectId, Solution};
use sharpsight_vfs::{Revision, path};
use sharpsight_workspace::{Control, Snapshot};

use super::frameworks::TestRole;
use super::recognition::by_attribute;
use super::targets::{ANY_DEPTH, Occasion, TestTarget, may_be_called_unseen, trace};
use crate::review::{Change, Review};

/// For more changes than this, finding the tests takes longer than running them all.
const MAX_TRACED: usize = 200;
/// A new file in one of these is taken to come from a build or a test run.
const OUTPUT_FOLDERS: [&str; 3] = ["bin", "obj", "TestResults"];
/// Outside every project's folder, no build or test is taken to read these, unless a project names
/// them.
const INERT_EXTENSIONS: [&str; 1] = ["md"];
const INERT_NAMES: [&str; 5] = [".github", ".gitignore", ".vscode", "LICENSE", "LICENSE.txt"];

#[derive(Default)]
pub struct AffectedTests<'s> {
    pub targets: Vec<TestTarget<'s>>,
    /// The projects all of whose tests are to run, if they have any, each with the first reason
    /// that was found.
    pub whole: BTreeMap<ProjectId, String>,
}

pub fn affected_tests<'s>(
    snapshot: &'s Snapshot,
    review: &Review<'s>,
    revision: &Revision,
    control: &Control,
) -> Result<AffectedTests<'s>, AnalysisError> {
    let mut whole = Whole { solution: snapshot.solution(), reasons: BTreeMap::new() };
    let others: Vec<_> = revision
        .files
        .iter()
        .filter(|(file, _)| !is_accounted_for(snapshot, review, file))
        .collect();
    let data_files = if others.is_empty() { BTreeMap::new() } else { snapshot.data_files()? };
    for (file, before) in others {
        for &id in data_files.get(file).into_iter().flatten() {
            whole.add(id, &format!("{} changed", snapshot.relative(file)));
        }
        whole.add_readers_of(snapshot, file, before.as_deref());
    }
    if let Some(error) = review.errors.found.first() {
        whole.add_all(&format!("the changes bring an error at {}:{}", error.file, error.line));
    }
    for submodule in &revision.submodules {
        whole.add_all(&format!("the submodule {} changed", snapshot.relative(submodule)));
    }
    if let Some(gap) =
        Scope::everything(snapshot).load_failures().first().filter(|_| !review.changes.is_empty())
    {
        whole.add_all(gap);
    }
    for change in &review.file_changes {
        whole.add_holders_of(
            change.location,
            &format!("{} changed in {}", change.what, change.location.file),
        );
    }

    let mut starts = Vec::new();
    for change in &review.changes {
        match change.after {
            Some(entity)
                if change.before.is_none() && !entity.is_type() && entity.is_abstract() =>
            {
                whole.add_holders_of(
                    change.location,
                    &format!("{} is new, and must be implemented", entity.short_name()),
                );
            }
            Some(entity) => starts.push((entity, change.location)),
            None if is_harmless_removal(change, control)? => {}
            None => whole.add_holders_of(
                change.location,
                &format!("{} was removed", change.entity.short_name()),
            ),
        }
    }
    let rebound = review.rebound.iter().map(|site| (site.enclosing, site.location));
    let left_behind = review.left_behind.iter().map(|site| (site.enclosing, site.location));
    starts.extend(rebound.chain(left_behind).filter_map(|(user, at)| Some((user?, at))));

    let entities: Vec<_> = starts.iter().map(|&(entity, _)| entity).collect();
    let traceable = if entities.len() > MAX_TRACED { &[] } else { &entities[..] };
    let traced = trace(traceable, Occasion::Changed, ANY_DEPTH, control)?;
    if entities.len() > MAX_TRACED || traced.unfollowed > 0 {
        for &(_, at) in &starts {
            whole.add_holders_of(at, "the changes reach too much code to trace");
        }
    }
    for site in &traced.blindness.sites {
        let at = site.location;
        whole.add_holders_of(at, &format!("a use at {}:{} could not be bound", at.file, at.line));
    }
    for (member, at) in
        traced.called_unseen.iter().filter_map(|member| Some((member, member.location()?)))
    {
        whole.add_holders_of(
            at,
            &format!("a framework or reflection may call {}", member.short_name()),
        );
    }
    if !starts.is_empty() || !whole.reasons.is_empty() {
        whole.add_unread("its code is not searched");
    }
    // To edit an explicit test is not to ask for it.
    let targets =
        traced.found.into_iter().map(|target| TestTarget { is_named: false, ..target }).collect();
    Ok(AffectedTests { targets, whole: whole.reasons })
}

/// The projects that compile some entities, and those that reference these.
pub fn dependants(entities: &[Entity]) -> BTreeSet<ProjectId> {
    let of = |entity: &Entity| {
        let solution = entity.snapshot.solution();
        match entity.compilation() {
            Some(id) => with_dependants(solution, inputs_of(entity.snapshot, id).project),
            None => (0..solution.projects.len()).map(ProjectId).collect(),
        }
    };
    entities.iter().flat_map(of).collect()
}

/// A project and all above it, also those whose compiler does not see it.
fn with_dependants(solution: &Solution, project: ProjectId) -> BTreeSet<ProjectId> {
    let mut found = BTreeSet::from([project]);
    // A compilation comes after those that it references.
    for compilation in &solution.compilations {
        let mut references = compilation.project_references.iter();
        if references.any(|to| found.contains(&solution.compilation(to.compilation).project)) {
            found.insert(compilation.project);
        }
    }
    found
}

/// Whether the review has compared the file as C#.
fn is_accounted_for(snapshot: &Snapshot, review: &Review, file: &Path) -> bool {
    let name = snapshot.relative(file);
    let mut places = review
        .changes
        .iter()
        .map(|it| it.location)
        .chain(review.file_changes.iter().map(|it| it.location));
    path::has_extension(file, "cs")
        && (review.reformatted.contains(&name.as_str()) || places.any(|at| at.file == name))
}

/// The callers of a private method have changed with it, and a test has none.
fn is_harmless_removal(change: &Change, control: &Control) -> Result<bool, AnalysisError> {
    let removed = change.entity;
    let is_test = by_attribute(removed, control)?.map(|found| found.role == TestRole::Test);
    Ok(is_test.unwrap_or(
        removed.kind() == "method" && removed.is_private() && !may_be_called_unseen(removed),
    ))
}

struct Whole<'s> {
    solution: &'s Solution,
    reasons: BTreeMap<ProjectId, String>,
}

impl Whole<'_> {
    fn ids(&self) -> impl Iterator<Item = ProjectId> + use<> {
        (0..self.solution.projects.len()).map(ProjectId)
    }

    /// Adds a project with those that reference it.
    fn add(&mut self, project: ProjectId, reason: &str) {
        let users = with_dependants(self.solution, project);
        let compilations = &self.solution.compilations;
        let is_program = |id: &CompilationId| {
            let inputs = self.solution.compilation(*id);
            !inputs.is_test_project && inputs.output_kind != OutputKind::Library
        };
        // A generator, or a program that tests start, is used without a reference that the compiler
        // sees.
        let is_unreferenced = users.len() == 1;
        let own = &self.solution.project(project).compilations;
        let may_be_generator =
            own.iter().any(|&id| self.solution.compilation(id).framework == "netstandard2.0")
                && compilations.iter().any(|compilation| compilation.has_analyzer_projects);
        if own.is_empty() || may_be_generator || is_unreferenced && own.iter().any(is_program) {
            return self.add_all(reason);
        }
        for id in users {
            self.reasons.entry(id).or_insert_with(|| reason.to_owned());
        }
    }

    fn add_all(&mut self, reason: &str) {
        for id in self.ids() {
            self.reasons.entry(id).or_insert_with(|| reason.to_owned());
        }
    }

    /// Adds the projects in other languages, and those that did not load.
    fn add_unread(&mut self, reason: &str) {
        for id in self.ids().filter(|&id| self.solution.project(id).compilations.is_empty()) {
            self.reasons.entry(id).or_insert_with(|| reason.to_owned());
        }
    }

    /// Adds the projects that compile a file. They are found by name, since the place may be in the
    /// old snapshot.
    fn add_holders_of(&mut self, at: Location, reason: &str) {
        let solution = self.solution;
        let holds = |id: &ProjectId| {
            let name = &solution.project(*id).name;
            name == at.project || at.sharers.iter().any(|sharer| sharer.project == *name)
        };
        for id in self.ids().filter(holds) {
            self.add(id, reason);
        }
    }

    /// Adds the projects whose build or tests may read a file that is no C#, going by where it
    /// lies.
    fn add_readers_of(&mut self, snapshot: &Snapshot, file: &Path, before: Option<&[u8]>) {
        let (solution, name) = (self.solution, snapshot.relative(file));
        if before.is_none() && name.split('/').any(|part| OUTPUT_FOLDERS.contains(&part)) {
            return;
        }
        let folder_of =
            |id: &ProjectId| solution.project(*id).path.parent().unwrap_or(&solution.directory);
        let innermost = self
            .ids()
            .map(|id| folder_of(&id))
            .filter(|it| file.starts_with(it))
            .max_by_key(|it| it.as_os_str().len());
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_inert =
            INERT_EXTENSIONS.iter().any(|extension| path::has_extension(file, extension))
                || name.split('/').any(|part| INERT_NAMES.contains(&part));
        let readers: Vec<_> = if let Some(users) =
            self.users_of_changed_versions(snapshot, file, before)
        {
            users
        } else if file_name.starts_with("Directory.") {
            self.ids()
                .filter(|id| file.parent().is_some_and(|folder| folder_of(id).starts_with(folder)))
                .collect()
        } else if let Some(owner) = self.ids().find(|&id| solution.project(id).path == file) {
            vec![owner]
        } else if !snapshot.disk().is_file(file) && !path::has_extension(file, "cs") {
            // No project names a file that is gone, though the wildcard of any may have matched it.
            self.ids().collect()
        } else if let Some(folder) = innermost.filter(|&folder| folder != solution.directory) {
            self.ids().filter(|id| folder_of(id) == folder).collect()
        } else if is_inert {
            Vec::new()
        } else {
            self.ids().collect()
        };
        for id in readers {
            self.add(id, &format!("{name} changed"));
        }
    }

    /// If only `<PackageVersion>` lines differ, the projects that have those packages.
    fn users_of_changed_versions(
        &self,
        snapshot: &Snapshot,
        file: &Path,
        before: Option<&[u8]>,
    ) -> Option<Vec<ProjectId>> {
        if file.file_name()? != "Directory.Packages.props"
            || !self.solution.compilations.iter().all(|it| it.is_restored)
        {
            return None;
        }
        let texts = [before?, &snapshot.disk().read(file).ok()?]
            .map(|bytes| sharpsight_vfs::decode(bytes).text);
        let [old, new] =
            texts.each_ref().map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        if old.len() != new.len() {
            return None;
        }
        let mut packages = Vec::new();
        for line in
            old.iter().zip(&new).filter(|(old, new)| old != new).flat_map(|(old, new)| [old, new])
        {
            let rest = line
                .strip_prefix("<PackageVersion Include=\"")
                .filter(|rest| !rest.contains('<'))?;
            packages.push(rest.split('"').next()?);
        }
        let users = self.solution.compilations.iter().filter(|compilation| {
            compilation
                .packages
                .iter()
                .any(|package| packages.iter().any(|name| path::same_name(name, &package.name)))
        });
        let unread = self.ids().filter(|&id| self.solution.project(id).compilations.is_empty());
        Some(users.map(|compilation| compilation.project).chain(unread).collect())
    }
}
