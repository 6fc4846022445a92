//! The commands that run some tests, one for each project.

use std::collections::{BTreeMap, BTreeSet};

use sharpsight_project::{Compilation, ProjectId, Solution, TestRunner};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::Control;

use super::filters::{self, Filter, Selection};
use super::fixtures::{classes_beside, is_parameterized, tests_run_by};
use super::frameworks::Framework;
use super::targets::TestTarget;
use crate::entity::{Entity, name_of, owner_of};
use crate::error::AnalysisError;
use crate::location::inputs_of;

pub struct TestCommand {
    pub project: String,
    pub project_id: ProjectId,
    pub runner: TestRunner,
    /// How many methods it is meant to run, counting an inherited one for each class.
    pub tests: usize,
    /// To be run in the solution's folder.
    pub argv: Option<Vec<String>>,
    /// The part of `argv` that selects tests.
    pub filter: Vec<String>,
    /// Why there is no `argv`, or why it runs more than the targets.
    pub note: Option<String>,
}

/// The tests that are wanted of each class, by the class's name.
type Wanted<'s, 't> = BTreeMap<String, (Entity<'s>, Vec<&'t TestTarget<'s>>)>;

/// Filters that would take more than `max_bytes` together are widened to whole classes, then to whole projects.
pub fn test_commands(
    targets: &[TestTarget],
    max_bytes: usize,
    control: &Control,
) -> Result<Vec<TestCommand>, AnalysisError> {
    let Some(snapshot) = targets.first().map(|target| target.test.snapshot) else { return Ok(Vec::new()) };
    let mut projects: BTreeMap<ProjectId, Wanted> = BTreeMap::new();
    for (target, fixture) in targets.iter().flat_map(|target| target.fixtures.iter().map(move |&it| (target, it))) {
        let mut covered = BTreeSet::new();
        for class in fixture.variants().into_iter().map(|symbol| fixture.related(symbol)) {
            let project = class.compilation().map(|id| inputs_of(snapshot, id).project);
            if let Some(project) = project.filter(|&project| covered.insert(project)) {
                let wanted = projects.entry(project).or_default();
                wanted.entry(class.full_name()).or_insert((class, Vec::new())).1.push(target);
            }
        }
    }
    let mut plans = Vec::new();
    for (project, wanted) in &projects {
        plans.push(Plan::new(snapshot.solution(), *project, wanted, control)?);
    }
    while plans.iter().map(Plan::bytes).sum::<usize>() > max_bytes {
        plans.iter_mut().max_by_key(|plan| plan.bytes()).into_iter().for_each(Plan::widen);
    }
    let solution = snapshot.solution();
    Ok(plans.into_iter().map(|plan| plan.command(solution, &|path| snapshot.relative(path))).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Grain {
    Methods,
    Classes,
    Project,
}

struct Plan<'s> {
    inputs: &'s Compilation,
    selections: Vec<Selection>,
    tests: usize,
    /// Whether a test that is not wanted overloads one that is.
    has_namesakes: bool,
    grain: Grain,
    filter: Filter,
}

impl<'s> Plan<'s> {
    fn new(
        solution: &'s Solution,
        project: ProjectId,
        wanted: &Wanted,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        let inputs = solution.runnable_compilation(project).expect("a project with tests has loaded");
        let first = wanted.values().next().map(|&(class, _)| class);
        let others = first.map(classes_beside).unwrap_or_default().into_iter();
        let class_names: Vec<_> =
            others.map(|class| unselected(class, Framework::XUnit).class_name().to_lowercase()).collect();
        let (mut selections, mut has_namesakes) = (Vec::new(), false);
        for (class, targets) in wanted.values() {
            let name = |test: Entity| name_of(test.model(), test.symbol).to_string();
            let framework = targets[0].recognition.framework;
            let mut selection = unselected(*class, framework);
            selection.methods = targets.iter().map(|target| name(target.test)).collect();
            selection.is_parameterized = framework == Framework::NUnit && is_parameterized(*class, control)?;
            let all = tests_run_by(*class, control)?;
            let matched = all.iter().filter(|(test, _)| selection.methods.contains(&name(*test))).count();
            let needle = selection.class_name().to_lowercase() + ".";
            let matches_needle = |other: &&String| format!("{other}.").contains(&needle);
            selection.is_whole = matched == all.len() && class_names.iter().filter(matches_needle).count() <= 1;
            has_namesakes |= matched > targets.len();
            selections.push(selection);
        }
        let filter = filters::filter(inputs.test_runner, &selections, false);
        let tests = wanted.values().map(|(_, targets)| targets.len()).sum();
        Ok(Self { inputs, selections, tests, has_namesakes, grain: Grain::Methods, filter })
    }

    fn obstacle(&self) -> Option<&'static str> {
        let has_own_engine =
            self.inputs.packages.iter().any(|package| package.name.eq_ignore_ascii_case("MSTest.Engine"));
        match () {
            () if !self.inputs.is_test_project => Some("it is not a test project"),
            () if has_own_engine => Some("the filter syntax of MSTest.Engine is not supported"),
            () => self.inputs.test_runner.obstacle(),
        }
    }

    fn bytes(&self) -> usize {
        if self.obstacle().is_some() { 0 } else { self.filter.arguments.iter().map(|it| it.len() + 3).sum() }
    }

    fn widen(&mut self) {
        (self.grain, self.filter) = match self.grain {
            Grain::Methods => (Grain::Classes, filters::filter(self.inputs.test_runner, &self.selections, true)),
            _ => (Grain::Project, Filter { arguments: Vec::new(), is_wider: true }),
        };
    }

    fn command(self, solution: &Solution, relative: &dyn Fn(&std::path::Path) -> String) -> TestCommand {
        let (project, runner) = (solution.project(self.inputs.project), self.inputs.test_runner);
        let needs_framework = runner.is_program() && project.compilations.len() > 1;
        let for_sdk =
            if needs_framework { vec!["--framework".to_owned(), self.inputs.framework.clone()] } else { Vec::new() };
        let arguments = runner.arguments(&relative(&project.path), &for_sdk, &self.filter.arguments);
        let note = match self.grain {
            _ if self.obstacle().is_some() => self.obstacle(),
            Grain::Project => Some("runs the whole project, since a filter would be too long"),
            Grain::Classes => Some("runs whole classes, since an exact filter would be too long"),
            Grain::Methods if self.has_namesakes => Some("also runs overloads of these tests"),
            Grain::Methods => self.filter.is_wider.then_some("may also run tests with like names"),
        };
        TestCommand {
            project: project.name.clone(),
            project_id: self.inputs.project,
            runner,
            tests: self.tests,
            argv: self.obstacle().is_none().then(|| ["dotnet".to_owned()].into_iter().chain(arguments).collect()),
            filter: self.filter.arguments,
            note: note.map(str::to_owned),
        }
    }
}

fn unselected(class: Entity, framework: Framework) -> Selection {
    let model = class.model();
    let defs = owner_of(model, class.symbol).into_iter().flat_map(|id| model.nesting(id)).map(|id| model.type_def(id));
    let mut nesting: Vec<_> = defs.map(|def| (def.name.to_string(), def.arity > 0)).collect();
    nesting.reverse();
    let namespace = match class.symbol {
        Symbol::Type(id) => model.type_def(id).namespace.to_string(),
        _ => String::new(),
    };
    Selection { framework, namespace, nesting, is_parameterized: false, methods: BTreeSet::new(), is_whole: false }
}
