//! Which tests a call asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use sharpsight_analysis::review;
use sharpsight_analysis::testing::{
    ANY_DEPTH, Selection, TestTarget, affected_tests, category_filter, dependants,
    find_test_targets, frameworks_with_tests, list_tests, select_tests,
};
use sharpsight_dotnet::{Expectation, Outcome, TestFilter, TestOptions, TestProject};
use sharpsight_navigation::{Scope, select};
use sharpsight_project::{FilterSyntax, Project, ProjectId};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::{Tested, reported};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{get_test_targets, parts, review_changes, toolchain};

const SELECTORS: [&str; 4] = ["symbol", "since", "category", "filter"];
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
    pub settings: Vec<(&'static str, String)>,
}

/// What is to run of one project.
#[derive(Clone)]
pub struct Part {
    pub project: TestProject,
    /// The tests that must be reported, where they are known.
    pub selection: Option<Selection>,
}

pub fn check_arguments(call: &Call) -> Result<(), ToolError> {
    let mut given: Vec<_> =
        SELECTORS.into_iter().filter(|name| call.arguments.text(name).is_some()).collect();
    given.extend(call.arguments.switch("onlyFailed").then_some("onlyFailed"));
    if let [first, second, ..] = given[..] {
        return Err(ToolError::invalid_argument(
            format!("`{first}` and `{second}` were both given"),
            "Give one.",
        ));
    }
    for (name, example) in [("filter", "FullyQualifiedName~Name"), ("category", "Category=Name")] {
        if call.arguments.text(name).is_some_and(|text| text.trim().starts_with(['-', '@'])) {
            let message = format!("a `{name}` that starts with - or @ would be read as an option");
            return Err(ToolError::invalid_argument(message, format!("Write it as `{example}`.")));
        }
    }
    Ok(())
}

impl Plan {
    pub fn new(call: &Call, snapshot: &Snapshot) -> Result<Self, ToolError> {
        let configured = as_configured(call, snapshot)?;
        let snapshot = configured.as_deref().unwrap_or(snapshot);
        let mut planner = Planner::new(call, snapshot)?;
        let argument = |name| call.arguments.text(name).map(str::trim);
        if let Some(symbol) = argument("symbol") {
            planner.add_reaching(symbol)?;
        } else if let Some(base) = argument("since") {
            planner.add_affected(base)?;
        } else {
            planner.add_all(argument("filter"), argument("category"))?;
            let targets = toolchain::targets(call, snapshot)?;
            return Ok(planner.into_plan(Some(targets)));
        }
        Ok(planner.into_plan(None))
    }

    /// Where a run's failures cannot be told apart, or it did not come to its end, that part of it
    /// is repeated.
    pub fn of_failures(
        call: &Call,
        snapshot: &Snapshot,
        earlier: &Tested,
    ) -> Result<Self, ToolError> {
        let configured = as_configured(call, snapshot)?;
        let snapshot = configured.as_deref().unwrap_or(snapshot);
        let (mut planner, run) = (Planner::new(call, snapshot)?, &earlier.run);
        for part in &earlier.plan.parts {
            let name = &part.project.name;
            let found = snapshot
                .solution()
                .projects
                .iter()
                .position(|project| project.path == part.project.path);
            let Some(id) = found.map(ProjectId).filter(|&id| planner.is_in_scope(id)) else {
                continue;
            };
            let failures = run
                .results
                .iter()
                .filter(|it| it.outcome == Outcome::Failed && it.project == *name);
            let failures: Vec<_> = failures.map(reported).collect();
            if run.failed_build.is_some() || run.has_fallen_short(name) {
                planner.notes.extend(
                    run.failed_build
                        .is_none()
                        .then(|| format!("{name} is repeated, since its run had problems")),
                );
                planner.parts.insert(id, part.clone());
            } else if !failures.is_empty() {
                let scope =
                    Scope::of_project(snapshot, Some(&snapshot.relative(&part.project.path)))?;
                let all = select_tests(&list_tests(&scope, call.control)?.found, call.control)?;
                match all
                    .iter()
                    .find(|it| it.project == id)
                    .and_then(|all| all.narrowed_to(&failures))
                {
                    Some(selection) => planner.add_selection(selection)?,
                    None => {
                        planner.notes.push(format!(
                            "{name} is repeated, since its failures cannot be selected by name"
                        ));
                        planner.parts.insert(id, part.clone());
                    }
                }
                if let Some(again) = planner.parts.get_mut(&id) {
                    again.project.unwanted_frameworks.clone_from(&part.project.unwanted_frameworks);
                    if let (Some(filter), Some(first)) =
                        (&mut again.project.filter, &part.project.filter)
                    {
                        filter.replaces_own = first.replaces_own;
                    }
                }
            }
        }
        if planner.parts.is_empty() {
            planner.notes.push("no test failed in that job".to_owned());
            return Ok(planner.into_plan(None));
        }
        // The same targets give each project the configuration and platform that it failed under.
        Ok(planner.into_plan(Some(earlier.plan.options.targets.clone())))
    }
}

/// The code as the call's `configuration` and `platform` compile it, if it gives either: `#if` may
/// choose other tests.
fn as_configured(call: &Call, snapshot: &Snapshot) -> Result<Option<Arc<Snapshot>>, ToolError> {
    let given = |name| call.arguments.text(name).map(|text| text.trim().to_owned());
    let mut options = snapshot.evaluation().0.clone();
    for (name, value) in
        [("Configuration", given("configuration")), ("Platform", given("platform"))]
    {
        let Some(value) = value else { continue };
        options.properties.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        if name == "Configuration" {
            options.configuration = Some(value);
        } else {
            options.properties.push((name.to_owned(), value));
        }
    }
    if options == *snapshot.evaluation().0 {
        return Ok(None);
    }
    Ok(Some(snapshot.under(&options, call.control)?))
}

/// Whether a project is in a .NET language, and its code was not read.
fn may_hold_unread_tests(project: &Project) -> bool {
    project.compilations.is_empty()
        && ["csproj", "fsproj", "vbproj"].iter().any(|it| path::has_extension(&project.path, it))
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
        // Beside `symbol`, the project says whose symbol is meant, and the tests may be anywhere.
        let project =
            call.arguments.text("project").filter(|_| call.arguments.text("symbol").is_none());
        let scope = Scope::of_project(snapshot, project)?;
        Ok(Self {
            call,
            snapshot,
            scope,
            parts: BTreeMap::new(),
            doubts: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Without `targets`, just the selected projects are built.
    fn into_plan(self, targets: Option<Vec<PathBuf>>) -> Plan {
        let (call, parts) = (self.call, Vec::from_iter(self.parts.into_values()));
        let options = TestOptions {
            build: toolchain::build_options(call, self.snapshot, true),
            targets: targets
                .unwrap_or_else(|| parts.iter().map(|part| part.project.path.clone()).collect()),
            no_build: call.arguments.switch("noBuild"),
            is_platform_mode: self.snapshot.solution().selects_testing_platform,
        };
        let settings = SETTINGS
            .into_iter()
            .filter_map(|name| Some((name, call.arguments.text(name)?.to_owned())));
        Plan {
            parts,
            options,
            doubts: self.doubts,
            notes: self.notes,
            settings: settings.collect(),
        }
    }

    fn is_in_scope(&self, id: ProjectId) -> bool {
        let (named, project) = (self.scope.named_projects(), self.snapshot.solution().project(id));
        named.is_empty() || named.iter().any(|it| it.path == project.path)
    }

    fn expectation(&self, id: ProjectId) -> Expectation {
        let solution = self.snapshot.solution();
        match solution.runnable_compilation(id) {
            None if may_hold_unread_tests(solution.project(id)) => Expectation::Unknown,
            None => Expectation::NoTests,
            Some(inputs) if !inputs.is_test_project => Expectation::NoTests,
            Some(inputs) => Expectation::Tests {
                runner: inputs.test_runner,
                syntax: FilterSyntax::of(inputs),
                frameworks: solution
                    .project(id)
                    .compilations
                    .iter()
                    .map(|&id| solution.compilation(id).framework.clone())
                    .collect(),
            },
        }
    }

    fn add(
        &mut self,
        id: ProjectId,
        filter: Option<TestFilter>,
        selection: Option<Selection>,
    ) -> Result<(), ToolError> {
        let (solution, wanted) = (self.snapshot.solution(), self.scope.compilations());
        let project = solution.project(id);
        let unwanted = project
            .compilations
            .iter()
            .filter(|own| wanted.iter().all(|it| it.0 as usize != own.0));
        let project = TestProject {
            name: project.name.clone(),
            path: project.path.clone(),
            filter,
            unwanted_frameworks: unwanted
                .map(|&id| solution.compilation(id).framework.clone())
                .collect(),
            frameworks_with_tests: frameworks_with_tests(self.snapshot, id, self.call.control)?,
            expectation: self.expectation(id),
        };
        self.parts.insert(id, Part { project, selection });
        Ok(())
    }

    fn add_selection(&mut self, selection: Selection) -> Result<(), ToolError> {
        let selection = selection.within(MAX_FILTER_BYTES);
        let spellings =
            FilterSyntax::ALL.map(|syntax| (syntax, selection.arguments(syntax))).to_vec();
        self.add(
            selection.project,
            Some(TestFilter { spellings, replaces_own: false }),
            Some(selection),
        )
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
    fn add_whole(&mut self, reasons: BTreeMap<ProjectId, String>) -> Result<(), ToolError> {
        let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (id, reason) in reasons {
            if self.is_in_scope(id) && !matches!(self.expectation(id), Expectation::NoTests) {
                self.add(id, None, None)?;
                by_reason
                    .entry(reason)
                    .or_default()
                    .push(&self.snapshot.solution().project(id).name);
            }
        }
        let note = |(reason, names): (String, Vec<&str>)| {
            format!("all tests of {}: {reason}", parts::some_of(&names, MAX_NAMED))
        };
        self.notes.extend(by_reason.into_iter().map(note));
        Ok(())
    }

    /// Every project is added, since it is MSBuild that says which hold tests.
    fn add_all(&mut self, filter: Option<&str>, category: Option<&str>) -> Result<(), ToolError> {
        let spellings = match (filter, category) {
            (Some(filter), _) => Some(vec![(
                FilterSyntax::Expression,
                vec!["--filter".to_owned(), filter.to_owned()],
            )]),
            (_, Some(category)) => {
                Some(FilterSyntax::ALL.map(|it| (it, category_filter(it, category))).to_vec())
            }
            (None, None) => None,
        };
        for id in (0..self.snapshot.solution().projects.len()).map(ProjectId) {
            if self.is_in_scope(id) && self.snapshot.solution().project(id).path.is_file() {
                self.add(
                    id,
                    spellings.clone().map(|spellings| TestFilter { spellings, replaces_own: true }),
                    None,
                )?;
            }
        }
        let has_own_syntax = |part: &&Part| matches!(part.project.expectation, Expectation::Tests { syntax, .. } if syntax != FilterSyntax::Expression);
        let refusing: Vec<_> =
            self.parts.values().filter(has_own_syntax).map(|part| &part.project.name).collect();
        if filter.is_some() && !refusing.is_empty() {
            return Err(ToolError::invalid_argument(
                format!("the runner of {} has no --filter", parts::some_of(&refusing, MAX_NAMED)),
                "Select tests with `symbol` or `category`, which suit every runner.",
            ));
        }
        Ok(())
    }

    fn add_reaching(&mut self, symbol: &str) -> Result<(), ToolError> {
        let (call, snapshot) = (self.call, self.snapshot);
        let entity = select(snapshot, symbol, call.arguments.text("project"), call.control)?;
        let depth = call.arguments.integer("helperDepth");
        let targets = find_test_targets(&[entity], depth.unwrap_or(ANY_DEPTH), call.control)?;
        self.add_targets(&targets.found)?;
        match depth {
            _ if targets.unfollowed == 0 => {}
            Some(depth) => self
                .doubts
                .push(format!("tests beyond helperDepth {depth}; leave it out to run them too")),
            None => {
                let reason = || "too much code reaches the symbol to trace".to_owned();
                self.add_whole(
                    dependants(&[entity]).into_iter().map(|id| (id, reason())).collect(),
                )?;
            }
        }
        let unbound: BTreeSet<_> = targets
            .blindness
            .sites
            .iter()
            .map(|site| format!("{}:{}", site.location.file, site.location.line))
            .collect();
        if !unbound.is_empty() {
            let (uses, places) = (counted(unbound.len(), ("use", "uses")), Vec::from_iter(unbound));
            self.doubts.push(format!(
                "tests behind {uses} that could not be bound: {}",
                parts::some_of(&places, MAX_NAMED)
            ));
        }
        if let Some(unseen) = get_test_targets::behind_unseen_calls(&targets) {
            self.doubts.push(format!("{unseen}; leave `symbol` out to run them too"));
        }
        let unread =
            snapshot.solution().projects.iter().filter(|project| may_hold_unread_tests(project));
        let unread: Vec<_> = unread.map(|project| &project.name).collect();
        if !unread.is_empty() && entity.location().is_none_or(|at| !at.in_test) {
            self.doubts.push(format!(
                "any tests in {}, whose code is not searched",
                parts::some_of(&unread, MAX_NAMED)
            ));
        }
        if targets.found.is_empty() && self.parts.is_empty() && self.doubts.is_empty() {
            let hint = "Leave `symbol` out to run all tests.";
            return Err(ToolError::new(
                "no_tests",
                "no test was found that reaches that symbol",
                hint,
            ));
        }
        Ok(())
    }

    fn add_affected(&mut self, base: &str) -> Result<(), ToolError> {
        let (after, control) = (self.snapshot, self.call.control);
        let revision = review_changes::read_revision(self.call, after, base)?;
        let edits = review::edits_back_to(after, &revision);
        let before = if edits.is_empty() { None } else { Some(after.with_edits(&edits, control)?) };
        let review = review::review(before.as_deref().unwrap_or(after), after, control)?;
        let affected = affected_tests(after, &review, &revision, control)?;
        self.add_targets(&affected.targets)?;
        self.add_whole(affected.whole)?;
        if self.parts.is_empty() {
            self.notes.push(format!("no test was found that the changes since {base} affect"));
        }
        Ok(())
    }
}
