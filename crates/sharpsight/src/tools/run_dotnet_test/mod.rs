//! `run_dotnet_test`: builds, runs tests, and reads the runners' reports.

mod plan;
mod report;

use std::sync::Arc;
use std::time::Duration;

use sharpsight_analysis::testing::Reported;
use sharpsight_check::Diagnostic;
use sharpsight_dotnet::{TestProject, TestResult, TestRun, run_tests};
use sharpsight_workspace::Snapshot;

use self::plan::Plan;
use super::jobs::Jobs;
use super::toolchain::{self, Run, Variant, Work};
use super::{build_messages, get_test_targets};
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, shared};
use crate::server::Call;

/// The arguments that select tests. At most one of them, or `onlyFailed`, may be given.
const SELECTORS: [&str; 4] = ["symbol", "since", "category", "filter"];

static JOBS: Jobs<Run<Tested>> = Jobs::new();

pub const TOOL: Tool = Tool {
    name: "run_dotnet_test",
    title: "Run tests",
    description: "Builds and runs all tests, or those that a symbol or change affects. Gives \
                  counts, and each failure's message and place, with no log to grep. Zero tests \
                  or a crash is never a pass. It runs the repository's code, and may use the \
                  network.",
    core: false,
    effects: toolchain::EFFECTS,
    arguments: &[
        &[
            Argument::new("symbol", Kind::Place, "A test, a test class, or code under test"),
            Argument::new("since", Kind::Text, "A git revision: tests that the changes affect"),
            Argument::new("category", Kind::Text, "A category, or Trait=Value"),
            Argument::new("filter", Kind::Text, "As dotnet test --filter"),
            Argument::switch("onlyFailed", "With job: reruns its failures"),
            Argument {
                kind: Kind::Integer { min: 0, max: 64, default: None },
                description: "With symbol: members allowed in between. Default any number",
                ..get_test_targets::HELPER_DEPTH.unlisted()
            },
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
        ("notRun", "array"),
        ("failures", "array"),
    ],
    run,
};

/// What was meant to run, and what did.
struct Tested {
    plan: Plan,
    run: TestRun,
    /// The errors and warnings of the build, if that failed.
    build_diagnostics: Vec<Diagnostic>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    check_arguments(call)?;
    if call.arguments.switch("onlyFailed") {
        rerun_failures(call)
    } else {
        answer(call, |snapshot| Plan::new(call, snapshot))
    }
}

fn check_arguments(call: &Call) -> Result<(), ToolError> {
    let mut given: Vec<_> =
        SELECTORS.into_iter().filter(|name| call.arguments.text(name).is_some()).collect();
    if call.arguments.switch("onlyFailed") {
        given.push("onlyFailed");
    }
    if let [first, second, ..] = given[..] {
        let message = format!("`{first}` and `{second}` were both given");
        return Err(ToolError::invalid_argument(message, "Give one."));
    }
    for (name, example) in [("filter", "FullyQualifiedName~Name"), ("category", "Category=Name")] {
        if call.arguments.text(name).is_some_and(|text| text.trim().starts_with(['-', '@'])) {
            let message = format!("a `{name}` that starts with - or @ would be read as an option");
            return Err(ToolError::invalid_argument(message, format!("Write it as `{example}`.")));
        }
    }
    Ok(())
}

fn rerun_failures(call: &Call) -> Result<Output, ToolError> {
    let Some(id) = call.arguments.text("job") else {
        let hint = "Give the `job` of an earlier run of this server.";
        return Err(ToolError::invalid_argument("`onlyFailed` needs a `job`", hint));
    };
    let job = JOBS.get(id)?;
    let Some(earlier) = job.wait(Duration::ZERO, call.control)? else {
        let hint = "Ask with `job` alone until it has ended.";
        return Err(ToolError::new("job_running", format!("job {id} is still running"), hint));
    };
    // The new run is a job of its own, which its further pages must find and not start again.
    let mut call = call.without_arguments(&["job", "onlyFailed"])?;
    for (name, value) in &earlier.found.plan.settings {
        if call.arguments.text(name).is_none() {
            call = call.with_argument(name, value.as_str())?;
        }
    }
    answer(&call, |snapshot| Plan::of_failures(&call, snapshot, &earlier.found))
}

/// Runs what `plan` selects from the code, as the call's configuration compiles that.
fn answer(
    call: &Call,
    plan: impl FnOnce(&Snapshot) -> Result<Plan, ToolError>,
) -> Result<Output, ToolError> {
    let job = toolchain::job(call, &JOBS, |snapshot| {
        let reloaded = Variant::of(call).reload(snapshot, call)?;
        let plan = plan(reloaded.as_ref().unwrap_or(snapshot))?;
        Ok(work(plan, snapshot.clone()))
    })?;
    toolchain::answer(call, &job, report::describe)
}

fn work(plan: Plan, snapshot: Arc<Snapshot>) -> Work<Tested> {
    Box::new(move |sdk, supervisor| {
        let projects: Vec<TestProject> = plan.parts.iter().map(|it| it.project.clone()).collect();
        let mut run = run_tests(sdk, &projects, &plan.options, supervisor)?;
        skip_unreported(&plan, &mut run);
        let build_diagnostics = match &run.failed_build {
            Some(build) => build_messages::diagnostics(&snapshot, &build.messages),
            None => Vec::new(),
        };
        Ok(Tested { plan, run, build_diagnostics })
    })
}

/// Records the tests that were selected and have no result, so that they are not taken to have
/// passed.
fn skip_unreported(plan: &Plan, run: &mut TestRun) {
    for part in &plan.parts {
        let Some(selection) = &part.selection else { continue };
        let name = &part.project.name;
        let cases: Vec<_> =
            run.results.iter().filter(|result| result.project == *name).map(reported).collect();
        // The answer already says why nothing of such a project ran.
        if cases.is_empty() && (run.failed_build.is_some() || run.has_fallen_short(name)) {
            continue;
        }
        for test in selection.unreported(&cases) {
            run.skip(name, &test, "selected, and the runner gave no result");
        }
    }
}

fn reported(result: &TestResult) -> Reported<'_> {
    Reported { class: &result.class, method: &result.method }
}
