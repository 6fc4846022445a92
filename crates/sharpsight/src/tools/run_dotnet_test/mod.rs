//! `run_dotnet_test`: builds, runs tests, and reads the runners' reports.

mod plan;
mod report;

use sharpsight_analysis::testing::Reported;
use sharpsight_dotnet::{DotnetError, Sdk, Supervisor, TestResult, TestRun, run_tests};
use sharpsight_workspace::Snapshot;

use self::plan::Plan;
use super::get_test_targets;
use super::jobs::Jobs;
use super::toolchain::{self, Run, Work};
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, shared};
use crate::server::Call;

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
                kind: Kind::Integer { min: 0, max: 8, default: None },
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
}

fn run(call: &Call) -> Result<Output, ToolError> {
    plan::check_arguments(call)?;
    if !call.arguments.switch("onlyFailed") {
        return answer(call, |snapshot| Plan::new(call, snapshot));
    }
    let hint = "Give the `job` of an earlier run of this server.";
    let id = call
        .arguments
        .text("job")
        .ok_or_else(|| ToolError::invalid_argument("`onlyFailed` needs a `job`", hint))?;
    let job = JOBS.get(id)?;
    let Some(earlier) = job.wait(Some(std::time::Duration::ZERO), call.control)? else {
        let hint = "Ask with `job` alone until it has ended.";
        return Err(ToolError::new("job_running", format!("job {id} is still running"), hint));
    };
    // The new run is a job of its own, which its further pages must find and not start again.
    let mut call = call.without_arguments(&["job", "onlyFailed"])?;
    for (name, value) in &earlier.found.plan.settings {
        if call.arguments.text(name).is_none() {
            call = call.with_argument(name, value)?;
        }
    }
    answer(&call, |snapshot| Plan::of_failures(&call, snapshot, &earlier.found))
}

fn answer(
    call: &Call,
    plan: impl FnOnce(&Snapshot) -> Result<Plan, ToolError>,
) -> Result<Output, ToolError> {
    let work = |snapshot: &Snapshot| -> Result<Work<Tested>, ToolError> {
        let plan = plan(snapshot)?;
        Ok(Box::new(move |sdk, supervisor| carry_out(plan, sdk, supervisor)))
    };
    toolchain::answer(call, &JOBS, work, report::describe)
}

/// Runs the tests, and holds those that were selected against those that were reported.
fn carry_out(plan: Plan, sdk: &Sdk, supervisor: &Supervisor) -> Result<Tested, DotnetError> {
    let projects: Vec<_> = plan.parts.iter().map(|part| part.project.clone()).collect();
    let mut run = run_tests(sdk, &projects, &plan.options, supervisor)?;
    for part in &plan.parts {
        let Some(selection) = &part.selection else { continue };
        let name = &part.project.name;
        let cases: Vec<_> =
            run.results.iter().filter(|result| result.project == *name).map(reported).collect();
        let is_explained =
            cases.is_empty() && (run.failed_build.is_some() || run.has_fallen_short(name));
        let missing = if is_explained { Vec::new() } else { selection.unreported(&cases) };
        for test in missing {
            run.skip(name, &test, "selected, and the runner gave no result");
        }
    }
    Ok(Tested { plan, run })
}

fn reported(result: &TestResult) -> Reported<'_> {
    Reported { class: &result.class, method: &result.method }
}
