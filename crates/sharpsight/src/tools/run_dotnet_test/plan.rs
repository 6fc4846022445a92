//! Turns the tests that a call asks for into the projects and filters that `dotnet` is given.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sharpsight_analysis::review::review;
use sharpsight_analysis::testing::{
    BlindSpot, Reported, Selection, TestTarget, TestsToRun, affected_tests, category_filter,
    list_tests, may_hold_unread_tests, select_tests, tests_reaching,
};
use sharpsight_dotnet::{Expectation, Outcome, TestFilter, TestOptions, TestProject, TestRun};
use sharpsight_frameworks::select;
use sharpsight_frameworks::test_frameworks::frameworks_with_tests;
use sharpsight_navigation::Scope;
use sharpsight_project::{FilterSyntax, ProjectId};
use sharpsight_workspace::Snapshot;

use super::{Tested, reported};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{get_test_targets, parts, review_changes, toolchain};

/// The arguments that a rerun of failures takes from the first run.
const SETTINGS: [&str; 3] = ["solution", "configuration", "platform"];
/// A command line on Windows holds 32,767 characters, and the SDK escapes the filter on its way.
const MAX_FILTER_BYTES: usize = 16_000;
const MAX_NAMED: usize = 4;

pub struct Plan {
    pub parts: Vec<Part>,
    pub options: TestOptions,
    /// Why tests that the call means may not have been selected.
    pub doubts: Vec<String>,
    /// What else there is to say of the selection.
    pub notes: Vec<String>,
    /// Those of [`SETTINGS`] that the call gave, with their values.
    pub settings: Vec<(&'static str, String)>,
}

/// What is to run of one project.
#[derive(Clone)]
pub struct Part {
    pub project: TestProject,
    /// The tests that must be reported, where they are known.
    pub selection: Option<Selection>,
}

impl Plan {
    pub fn new(call: &Call, snapshot: &Snapshot) -> Result<Self, ToolError> {
        let mut planner = Planner::new(call, snapshot)?;
        let argument = |name| call.arguments.text(name).map(str::trim);
        let targets = if let Some(symbol) = argument("symbol") {
            planner.add_reaching(symbol)?;
            planner.project_files()
        } else if let Some(base) = argument("since") {
            planner.add_affected(base)?;
            planner.project_files()
        } else {
            planner.add_all(argument("filter"), argument("category"))?;
            toolchain::targets(call, snapshot)?
        };
        Ok(planner.into_plan(targets))
    }

    /// Plans to run again what failed in an earlier run.
    pub fn of_failures(
        call: &Call,
        snapshot: &Snapshot,
        earlier: &Tested,
    ) -> Result<Self, ToolError> {
        let mut planner = Planner::new(call, snapshot)?;
        for part in &earlier.plan.parts {
            planner.add_failures(part, &earlier.run)?;
        }
        if planner.parts.is_empty() {
            planner.notes.push("no test failed in that job".to_owned());
            return Ok(planner.into_plan(Vec::new()));
        }
        // The same targets give each project the configuration and platform that it failed under.
        Ok(planner.into_plan(earlier.plan.options.targets.clone()))
    }
}

struct Planner<'a> {
    call: &'a Call<'a>,
    snapshot: &'a Snapshot,
    scope: Scope<'a>,
    parts: BTreeMap<ProjectId, Part>,
    doubts: Vec<String>,
    notes: Vec<String>,
}

impl<'a> Planner<'a> {
    fn new(call: &'a Call<'a>, snapshot: &'a Snapshot) -> Result<Self, ToolError> {
        let project = match call.arguments.text("symbol") {
            // Beside `symbol`, the project says whose symbol is meant. Its tests may be anywhere.
            Some(_) => None,
            None => call.arguments.text("project"),
        };
        Ok(Self {
            call,
            snapshot,
            scope: Scope::of_project(snapshot, project)?,
            parts: BTreeMap::new(),
            doubts: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn project_files(&self) -> Vec<PathBuf> {
        self.parts.values().map(|part| part.project.path.clone()).collect()
    }

    /// `targets` are the files to build.
    fn into_plan(self, targets: Vec<PathBuf>) -> Plan {
        let arguments = &self.call.arguments;
        let options = TestOptions {
            build: toolchain::build_options(self.call, self.snapshot),
            targets,
            no_build: arguments.switch("noBuild"),
            is_platform_mode: self.snapshot.solution().selects_testing_platform,
        };
        let setting = |name| Some((name, arguments.text(name)?.to_owned()));
        Plan {
            parts: self.parts.into_values().collect(),
            options,
            doubts: self.doubts,
            notes: self.notes,
            settings: SETTINGS.into_iter().filter_map(setting).collect(),
        }
    }

    /// Adds the tests that reach a symbol.
    fn add_reaching(&mut self, symbol: &str) -> Result<(), ToolError> {
        let (arguments, control) = (&self.call.arguments, self.call.control);
        let entity = select(self.snapshot, symbol, arguments.text("project"), control)?;
        let tests = tests_reaching(entity, arguments.integer("helperDepth"), control)?;
        self.add_tests(&tests)?;
        if tests.targets.is_empty() && self.parts.is_empty() && self.doubts.is_empty() {
            return Err(ToolError::new(
                "no_tests",
                "no test was found that reaches that symbol",
                "Leave `symbol` out to run all tests.",
            ));
        }
        Ok(())
    }

    /// Adds the tests that the changes since a revision affect.
    fn add_affected(&mut self, base: &str) -> Result<(), ToolError> {
        let control = self.call.control;
        let baseline = review_changes::read_baseline(self.snapshot, base, control)?;
        self.add_tests(&affected_tests(&baseline, &review(&baseline, control)?, control)?)?;
        if self.parts.is_empty() {
            self.notes.push(format!("no test was found that the changes since {base} affect"));
        }
        Ok(())
    }

    /// Adds every project, since it is MSBuild that says which hold tests.
    fn add_all(&mut self, filter: Option<&str>, category: Option<&str>) -> Result<(), ToolError> {
        let spellings = if let Some(filter) = filter {
            Some(vec![(FilterSyntax::Expression, vec!["--filter".to_owned(), filter.to_owned()])])
        } else {
            category.map(|name| FilterSyntax::ALL.map(|it| (it, category_filter(it, name))).into())
        };
        let test_filter = spellings.map(|spellings| TestFilter { spellings, replaces_own: true });
        for (index, project) in self.snapshot.solution().projects.iter().enumerate() {
            if self.is_in_scope(ProjectId(index)) && project.path.is_file() {
                self.add(ProjectId(index), test_filter.clone(), None)?;
            }
        }
        if filter.is_some() {
            self.check_runners_take_expressions()?;
        }
        Ok(())
    }

    fn check_runners_take_expressions(&self) -> Result<(), ToolError> {
        let mut refusing = Vec::new();
        for part in self.parts.values() {
            if let Expectation::Tests { syntax, .. } = part.project.expectation
                && syntax != FilterSyntax::Expression
            {
                refusing.push(&part.project.name);
            }
        }
        if refusing.is_empty() {
            return Ok(());
        }
        Err(ToolError::invalid_argument(
            format!("the runner of {} has no --filter", parts::some_of(&refusing, MAX_NAMED)),
            "Select tests with `symbol` or `category`, which suit every runner.",
        ))
    }

    /// Adds what failed in one part of an earlier run. The whole part is repeated if it did not
    /// come to its end, or if its failures cannot be told apart.
    fn add_failures(&mut self, part: &Part, run: &TestRun) -> Result<(), ToolError> {
        let name = &part.project.name;
        let projects = &self.snapshot.solution().projects;
        let index = projects.iter().position(|project| project.path == part.project.path);
        let Some(id) = index.map(ProjectId).filter(|&id| self.is_in_scope(id)) else {
            return Ok(());
        };
        if run.failed_build.is_some() || run.has_fallen_short(name) {
            if run.failed_build.is_none() {
                self.notes.push(format!("{name} is repeated, since its run had problems"));
            }
            self.parts.insert(id, part.clone());
            return Ok(());
        }
        let own = run.results.iter().filter(|result| result.project == *name);
        let failures: Vec<_> =
            own.filter(|it| it.outcome == Outcome::Failed).map(reported).collect();
        if failures.is_empty() {
            return Ok(());
        }
        let Some(selection) = self.selection_of(id, &failures)? else {
            let note = format!("{name} is repeated, since its failures cannot be selected by name");
            self.notes.push(note);
            self.parts.insert(id, part.clone());
            return Ok(());
        };
        // The rerun leaves out the same frameworks as the first run, and treats the project's own
        // filter the same.
        let again = self.add_selection(selection)?;
        again.unwanted_frameworks.clone_from(&part.project.unwanted_frameworks);
        if let (Some(filter), Some(first)) = (&mut again.filter, &part.project.filter) {
            filter.replaces_own = first.replaces_own;
        }
        Ok(())
    }

    /// The selection of just some reported tests of a project, if their names can be found.
    fn selection_of(
        &self,
        id: ProjectId,
        tests: &[Reported],
    ) -> Result<Option<Selection>, ToolError> {
        let (snapshot, control) = (self.snapshot, self.call.control);
        let project_file = snapshot.relative(&snapshot.solution().project(id).path);
        let all = list_tests(&Scope::of_project(snapshot, Some(&project_file))?, control)?;
        let selections = select_tests(&all.found, control)?;
        Ok(selections.iter().find(|it| it.project == id).and_then(|all| all.narrowed_to(tests)))
    }

    fn add_tests(&mut self, tests: &TestsToRun) -> Result<(), ToolError> {
        self.add_targets(&tests.targets)?;
        self.add_whole(&tests.whole)?;
        for spot in &tests.blind_spots {
            self.doubts.push(doubt(self.call, spot));
        }
        Ok(())
    }

    fn add_targets(&mut self, targets: &[TestTarget]) -> Result<(), ToolError> {
        for selection in select_tests(targets, self.call.control)? {
            if self.is_in_scope(selection.project) {
                self.add_selection(selection)?;
            }
        }
        let held_back: Vec<_> =
            targets.iter().filter(|it| it.is_held_back()).map(|it| it.test.short_name()).collect();
        if !held_back.is_empty() {
            let names = parts::some_of(&held_back, MAX_NAMED);
            self.notes.push(format!("explicit, so run only if given as `symbol`: {names}"));
        }
        Ok(())
    }

    /// Adds all the tests of those of some projects that may have any, and says why.
    fn add_whole(&mut self, reasons: &BTreeMap<ProjectId, String>) -> Result<(), ToolError> {
        let solution = self.snapshot.solution();
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (&id, reason) in reasons {
            if self.is_in_scope(id) && !matches!(self.expectation(id), Expectation::NoTests) {
                self.add(id, None, None)?;
                by_reason.entry(reason).or_default().push(&solution.project(id).name);
            }
        }
        for (reason, names) in by_reason {
            let names = parts::some_of(&names, MAX_NAMED);
            self.notes.push(format!("all tests of {names}: {reason}"));
        }
        Ok(())
    }

    fn add_selection(&mut self, selection: Selection) -> Result<&mut TestProject, ToolError> {
        let selection = selection.within(MAX_FILTER_BYTES);
        let spellings = FilterSyntax::ALL.map(|it| (it, selection.arguments(it))).into();
        let filter = TestFilter { spellings, replaces_own: false };
        self.add(selection.project, Some(filter), Some(selection))
    }

    /// Sets what is to run of a project, in place of anything that was planned for it before.
    fn add(
        &mut self,
        id: ProjectId,
        filter: Option<TestFilter>,
        selection: Option<Selection>,
    ) -> Result<&mut TestProject, ToolError> {
        let solution = self.snapshot.solution();
        let project = solution.project(id);
        let wanted = self.scope.compilations();
        let mut unwanted_frameworks = Vec::new();
        for &compilation in &project.compilations {
            if wanted.iter().all(|wanted| wanted.0 as usize != compilation.0) {
                unwanted_frameworks.push(solution.compilation(compilation).framework.clone());
            }
        }
        let project = TestProject {
            name: project.name.clone(),
            path: project.path.clone(),
            filter,
            unwanted_frameworks,
            frameworks_with_tests: frameworks_with_tests(self.snapshot, id, self.call.control)?,
            expectation: self.expectation(id),
        };
        Ok(&mut self.parts.entry(id).insert_entry(Part { project, selection }).into_mut().project)
    }

    fn is_in_scope(&self, id: ProjectId) -> bool {
        let named = self.scope.named_projects();
        let path = &self.snapshot.solution().project(id).path;
        named.is_empty() || named.iter().any(|project| project.path == *path)
    }

    /// What the project files lead us to expect, against which the run is held afterwards.
    fn expectation(&self, id: ProjectId) -> Expectation {
        let solution = self.snapshot.solution();
        let project = solution.project(id);
        match solution.runnable_compilation(id) {
            Some(inputs) if inputs.is_test_project => {
                let compilations = project.compilations.iter().map(|&id| solution.compilation(id));
                Expectation::Tests {
                    runner: inputs.test_runner,
                    syntax: FilterSyntax::of(inputs),
                    frameworks: compilations.map(|inputs| inputs.framework.clone()).collect(),
                }
            }
            None if may_hold_unread_tests(project) => Expectation::Unknown,
            _ => Expectation::NoTests,
        }
    }
}

/// Describes the tests that a blind spot may hide, to follow `not run:`.
fn doubt(call: &Call, spot: &BlindSpot) -> String {
    match spot {
        BlindSpot::Unfollowed => {
            let depth = call.arguments.integer("helperDepth").unwrap_or_default();
            format!("tests beyond helperDepth {depth}; leave it out to run them too")
        }
        BlindSpot::Unbound(places) => {
            let lines: BTreeSet<_> =
                places.iter().map(|at| format!("{}:{}", at.file, at.line)).collect();
            let uses = counted(lines.len(), ("use", "uses"));
            let lines = parts::some_of(&Vec::from_iter(lines), MAX_NAMED);
            format!("tests behind {uses} that could not be bound: {lines}")
        }
        BlindSpot::CalledUnseen(members) => {
            let tests = get_test_targets::behind_unseen_calls(members);
            format!("{tests}; leave `symbol` out to run them too")
        }
        BlindSpot::Unread(projects) => {
            let names: Vec<_> = projects.iter().map(|project| &project.name).collect();
            let names = parts::some_of(&names, MAX_NAMED);
            format!("any tests in {names}, whose code is not searched")
        }
    }
}
