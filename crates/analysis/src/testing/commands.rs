//! The commands that run some tests: one for each project, or for each of its frameworks where the
//! runner needs that.

use std::collections::BTreeMap;

use sharpsight_navigation::AnalysisError;
use sharpsight_project::{Compilation, FilterSyntax, TestRunner};
use sharpsight_workspace::{Control, Snapshot};

use super::selection::{Grain, Selection, select_tests};
use super::targets::{ScenarioTarget, TestTarget};

/// What the filters of an answer's commands usually may take together, so that they fit in it.
pub const FILTER_BYTES: usize = 3_000;

pub struct TestCommand {
    pub project: String,
    pub runner: TestRunner,
    /// How many methods it is meant to run, counting an inherited one for each class.
    pub tests: usize,
    /// It is to be run in the solution's folder.
    pub argv: Option<Vec<String>>,
    /// Why there is no `argv`, or why it runs more than the targets.
    pub note: Option<String>,
}

/// Filters that would take more than `max_bytes` together are widened to whole classes, then to
/// whole projects.
pub fn test_commands(
    targets: &[TestTarget],
    max_bytes: usize,
    control: &Control,
) -> Result<Vec<TestCommand>, AnalysisError> {
    let Some(snapshot) = targets.first().map(|target| target.test.snapshot) else {
        return Ok(Vec::new());
    };
    let mut plans: Vec<_> =
        select_tests(targets, control)?.into_iter().map(|it| Plan::new(snapshot, it)).collect();
    while plans.iter().map(Plan::bytes).sum::<usize>() > max_bytes
        && let Some(longest) = plans.iter_mut().max_by_key(|plan| plan.bytes())
    {
        longest.selection.widen();
    }
    Ok(plans.iter().flat_map(|plan| plan.commands(snapshot)).collect())
}

/// Makes the commands run some scenarios too. Only a build gives those their names, so each of
/// their projects runs whole.
pub fn add_scenario_commands(commands: &mut Vec<TestCommand>, scenarios: &[ScenarioTarget]) {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for target in scenarios {
        *counts.entry(target.scenario.project).or_default() += 1;
    }
    let Some(snapshot) = scenarios.first().map(|it| it.binding.snapshot) else { return };
    for (project, mut tests) in counts {
        let name = &snapshot.solution().project(project).name;
        let replaced = commands.extract_if(.., |command| command.project == *name);
        tests += replaced.map(|command| command.tests).max().unwrap_or(0);
        let inputs = snapshot.solution().project(project).compilations.iter();
        let frameworks = inputs.map(|&id| snapshot.solution().compilation(id).framework.clone());
        let selection = Selection {
            project,
            frameworks: frameworks.collect(),
            classes: Vec::new(),
            tests,
            has_namesakes: false,
            grain: Grain::Project,
        };
        for mut command in Plan::new(snapshot, selection).commands(snapshot) {
            if command.argv.is_some() {
                command.note = Some("runs the whole project, for its scenarios".to_owned());
            }
            commands.push(command);
        }
    }
}

struct Plan<'s> {
    inputs: &'s Compilation,
    selection: Selection,
    /// There is one command for each of these lists of options, which may name a framework.
    frameworks: Vec<Vec<String>>,
}

impl<'s> Plan<'s> {
    fn new(snapshot: &'s Snapshot, selection: Selection) -> Self {
        let solution = snapshot.solution();
        let inputs = solution
            .runnable_compilation(selection.project)
            .expect("a project with tests has loaded");
        let count = solution.project(selection.project).compilations.len();
        // `dotnet run` takes one framework at a time, and the platform fails under one that has
        // none of the tests.
        let is_one_at_a_time = match inputs.test_runner {
            TestRunner::PlatformMode => selection.frameworks.len() < count,
            runner => runner.is_program() && count > 1,
        };
        let named =
            selection.frameworks.iter().map(|name| vec!["--framework".to_owned(), name.clone()]);
        let frameworks = if is_one_at_a_time { named.collect() } else { vec![Vec::new()] };
        Self { inputs, selection, frameworks }
    }

    /// Why no command can run these tests, if none can.
    fn obstacle(&self) -> Option<&'static str> {
        let packages = &self.inputs.packages;
        if !self.inputs.is_test_project {
            Some("it is not a test project")
        } else if packages.iter().any(|it| it.name.eq_ignore_ascii_case("MSTest.Engine")) {
            Some("the filter syntax of MSTest.Engine is not supported")
        } else {
            self.inputs.test_runner.obstacle()
        }
    }

    fn bytes(&self) -> usize {
        match self.obstacle() {
            Some(_) => 0,
            None => self.selection.bytes(FilterSyntax::of(self.inputs)) * self.frameworks.len(),
        }
    }

    fn commands(&self, snapshot: &Snapshot) -> Vec<TestCommand> {
        let project = snapshot.solution().project(self.inputs.project);
        let runner = self.inputs.test_runner;
        let command = |argv, note: Option<&str>| TestCommand {
            project: project.name.clone(),
            runner,
            tests: self.selection.tests,
            argv,
            note: note.map(str::to_owned),
        };
        if let Some(obstacle) = self.obstacle() {
            return vec![command(None, Some(obstacle))];
        }
        let filter = self.selection.filter(FilterSyntax::of(self.inputs));
        let note = match self.selection.grain {
            Grain::Project => Some("runs the whole project, since a filter would be too long"),
            Grain::Classes => Some("runs whole classes, since an exact filter would be too long"),
            Grain::Methods if self.selection.has_namesakes => {
                Some("also runs overloads of these tests")
            }
            Grain::Methods if filter.is_wider => Some("may also run tests with like names"),
            Grain::Methods => None,
        };
        let argv = |framework: &Vec<String>| {
            let arguments =
                runner.arguments(&snapshot.relative(&project.path), framework, &filter.arguments);
            ["dotnet".to_owned()].into_iter().chain(arguments).collect()
        };
        self.frameworks.iter().map(|framework| command(Some(argv(framework)), note)).collect()
    }
}
