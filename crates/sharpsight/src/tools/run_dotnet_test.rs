//! `run_dotnet_test`: builds, runs tests, and reads the runners' reports.

use serde_json::json;
use sharpsight_analysis::Scope;
use sharpsight_analysis::testing::{FILTER_BYTES, find_test_targets, test_commands};
use sharpsight_dotnet::{Outcome, TestOptions, TestProject, TestResult, TestRun, Verdict, run_tests};
use sharpsight_project::{ProjectId, TestRunner};
use sharpsight_workspace::Snapshot;

use super::jobs::Jobs;
use super::toolchain::{self, Run, Work};
use super::{get_test_targets, parts, run_dotnet_build};
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, shared};
use crate::server::Call;

const MAX_MESSAGE_BYTES: usize = 1_000;
const MAX_FRAMES: usize = 4;

static JOBS: Jobs<Run<TestRun>> = Jobs::new();

pub const TOOL: Tool = Tool {
    name: "run_dotnet_test",
    title: "Run tests",
    description: "Builds and runs all tests, a project's, or those that reach a symbol. Gives counts, and each failure's message and \
        place, with no log to grep. Zero tests or a crash is never a pass. \
        It runs the repository's code, and may use the network.",
    core: false,
    effects: toolchain::EFFECTS,
    arguments: &[
        &[
            Argument::new("symbol", Kind::Place, "A test, a test class, or code under test"),
            Argument::new("filter", Kind::Text, "As dotnet test --filter"),
            get_test_targets::HELPER_DEPTH.unlisted(),
            Argument::switch("noBuild", "Run what was last built").unlisted(),
        ],
        toolchain::ARGUMENTS,
        shared::ANSWER,
    ],
    fields: &[
        ("status", "string"),
        ("passed", "integer"),
        ("failed", "integer"),
        ("skipped", "integer"),
        ("job", "string"),
        ("failures", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    toolchain::answer(
        call,
        &JOBS,
        |snapshot| plan(call, snapshot),
        |run, found| {
            let (tests, snapshot) = (&run.found, run.snapshot());
            let status = match tests.verdict() {
                Verdict::Passed => "passed",
                Verdict::Failed => "failed",
                Verdict::NoTests => "no_tests",
                Verdict::BuildFailed => "build_failed",
                Verdict::Aborted => "aborted",
                Verdict::TimedOut => "timed_out",
                Verdict::Cancelled => "cancelled",
            };
            if let Some(built) = &tests.failed_build {
                let (is_explained, mut report) = run_dotnet_build::describe(built, snapshot, found);
                report.lists.truncate(1);
                return (status, is_explained, report);
            }
            let list = |field, nouns, outcome| {
                let results = tests.results.iter().filter(move |(result, _)| result.outcome == outcome);
                List::new(
                    field,
                    nouns,
                    results.map(|(result, project)| {
                        Entry::new(Origin { project, ..Origin::default() }, move || row(snapshot, result, project))
                    }),
                )
            };
            let lists = vec![
                list("failures", ("failed", "failed"), Outcome::Failed),
                list("skippedTests", ("skipped", "skipped"), Outcome::Skipped).under("skipped"),
            ];
            let mut report = Report {
                lists,
                head: vec![format!("{} passed", tests.count(Outcome::Passed))],
                notes: tests.problems.clone(),
                ..Report::default()
            };
            for (field, outcome) in
                [("passed", Outcome::Passed), ("failed", Outcome::Failed), ("skipped", Outcome::Skipped)]
            {
                report.set(field, tests.count(outcome));
            }
            report.set("problems", tests.problems.clone());
            (status, matches!(tests.verdict(), Verdict::Passed | Verdict::Failed), report)
        },
    )
}

fn plan(call: &Call, snapshot: &Snapshot) -> Result<Work<TestRun>, ToolError> {
    let solution = snapshot.solution();
    let project = |(id, filter): (ProjectId, Vec<String>)| {
        let (project, inputs) =
            (solution.project(id), solution.runnable_compilation(id).filter(|it| it.is_test_project)?);
        Some(TestProject {
            name: project.name.clone(),
            path: project.path.clone(),
            runner: inputs.test_runner,
            is_xunit: inputs.packages.iter().any(|it| it.name.to_lowercase().starts_with("xunit.v3")),
            frameworks: project.compilations.iter().map(|&id| solution.compilation(id).framework.clone()).collect(),
            filter,
        })
    };
    let projects: Vec<_> = selection(call, snapshot)?.into_iter().filter_map(project).collect();
    if projects.is_empty() {
        let message = if call.arguments.text("symbol").is_some() {
            "no test reaches that symbol"
        } else {
            "there is no test project here"
        };
        return Err(ToolError::new("no_tests", message, "get_test_targets lists the tests that there are."));
    }
    let takes_filter =
        |it: &&TestProject| matches!(it.runner, TestRunner::VsTest | TestRunner::Unknown) || !it.is_xunit;
    if let Some(other) =
        projects.iter().find(|it| !takes_filter(it)).filter(|_| call.arguments.text("filter").is_some())
    {
        return Err(ToolError::invalid_argument(
            format!("the runner of {} has no --filter", other.name),
            "Select its tests with `symbol`.",
        ));
    }
    let targets = match call.arguments.text("symbol") {
        _ if call.arguments.switch("noBuild") => Vec::new(),
        Some(_) => projects.iter().map(|project| project.path.clone()).collect(),
        None => toolchain::targets(call, snapshot)?,
    };
    let options = TestOptions { build: toolchain::build_options(call, snapshot, true), targets };
    Ok(Box::new(move |sdk, supervisor| run_tests(sdk, &projects, &options, supervisor)))
}

/// The projects, each with its runner's arguments that select tests.
fn selection(call: &Call, snapshot: &Snapshot) -> Result<Vec<(ProjectId, Vec<String>)>, ToolError> {
    let (project, solution) = (call.arguments.text("project"), snapshot.solution());
    match (call.arguments.text("symbol"), call.arguments.text("filter").map(str::trim)) {
        (Some(_), Some(_)) => Err(ToolError::invalid_argument("`symbol` and `filter` were both given", "Give one.")),
        (_, Some(filter)) if filter.starts_with(['-', '@']) => Err(ToolError::invalid_argument(
            "a `filter` that starts with - or @ would be read as an option",
            "Write it as `FullyQualifiedName~Name`.",
        )),
        (Some(symbol), _) => {
            let entity = sharpsight_analysis::select(snapshot, symbol, project, call.control)?;
            let targets =
                find_test_targets(&[entity], call.arguments.integer("helperDepth").unwrap_or(1), call.control)?;
            let commands = test_commands(&targets.found, 2 * FILTER_BYTES, call.control)?;
            if let Some(blocked) = commands.iter().find(|command| command.argv.is_none()) {
                return Err(ToolError::new(
                    "runner_unknown",
                    get_test_targets::command_line(blocked),
                    "Run the whole project instead.",
                ));
            }
            Ok(commands.into_iter().map(|command| (command.project_id, command.filter)).collect())
        }
        (None, filter) => {
            let scope = Scope::of_project(snapshot, project)?;
            let is_named = |id: &ProjectId| {
                project.is_none() || scope.named_projects().iter().any(|it| it.path == solution.project(*id).path)
            };
            let filter: Vec<_> =
                filter.into_iter().flat_map(|filter| ["--filter".to_owned(), filter.to_owned()]).collect();
            Ok((0..solution.projects.len()).map(ProjectId).filter(is_named).map(|id| (id, filter.clone())).collect())
        }
    }
}

fn row(snapshot: &Snapshot, result: &TestResult, project: &str) -> Row {
    let own =
        result.frames.iter().filter(|(file, _)| std::path::Path::new(file).starts_with(&snapshot.solution().directory));
    let places: Vec<_> =
        own.take(MAX_FRAMES).map(|(file, line)| format!("{}:{line}", snapshot.relative(file.as_ref()))).collect();
    let message = clip(result.message.trim(), MAX_MESSAGE_BYTES);
    let lines = [parts::columns([Some(result.name.clone()), places.first().map(|_| places.join(" < "))])]
        .into_iter()
        .chain(message.lines().map(|line| format!("  {line}")));
    Row {
        headings: vec![project.to_owned()],
        text: lines.collect::<Vec<_>>().join("\n"),
        json: parts::sparse(json!({"name": result.name, "project": project, "message": message, "places": places})),
    }
}
