//! `run_dotnet_build`: the real build, with each error and warning once.

use sharpsight_check::{Diagnostic, Severity};
use sharpsight_dotnet::{Build, Ending, build};
use sharpsight_workspace::Snapshot;

use super::jobs::Jobs;
use super::toolchain::{self, Run, Work};
use super::{build_messages, diagnostics};
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, shared};
use crate::server::Call;

static JOBS: Jobs<Run<Build>> = Jobs::new();

pub const TOOL: Tool = Tool {
    name: "run_dotnet_build",
    title: "Build",
    description: "Runs dotnet build in full, and lists each error and warning once, with no log \
                  to grep. A long run gives a job. It runs the repository's code, and may use the \
                  network.",
    core: false,
    effects: toolchain::EFFECTS,
    arguments: &[
        toolchain::ARGUMENTS,
        &[Argument::new(
            "noIncremental",
            Kind::Switch { default: true },
            "An incremental build hides the warnings of what it skips",
        )
        .unlisted()],
        shared::ANSWER,
    ],
    fields: &[
        ("status", "string"),
        ("configuration", "string"),
        ("sdk", "string"),
        ("job", "string"),
        ("errors", "array"),
        ("warnings", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let plan = |snapshot: &Snapshot| -> Result<Work<Build>, ToolError> {
        let (targets, options) = (
            toolchain::targets(call, snapshot)?,
            toolchain::build_options(call, snapshot, !call.arguments.switch("noIncremental")),
        );
        Ok(Box::new(move |sdk, supervisor| build(sdk, &targets, &options, supervisor)))
    };
    toolchain::answer(call, &JOBS, plan, |run, found| {
        let status = match run.found.ending {
            Ending::TimedOut => "timed_out",
            Ending::Cancelled => "cancelled",
            _ if run.found.has_succeeded() => "succeeded",
            _ => "failed",
        };
        let (is_explained, report) = describe(&run.found, run.snapshot(), found);
        (status, is_explained, report)
    })
}

/// Errors come first, so that warnings never push them off a page. Also gives whether they explain
/// how it ended.
pub fn describe<'a>(
    built: &Build,
    snapshot: &Snapshot,
    found: &'a mut Vec<Diagnostic>,
) -> (bool, Report<'a>) {
    *found = build_messages::diagnostics(snapshot, &built.messages);
    let found = &*found;
    let of = |severity| found.iter().filter(move |it| it.severity == severity);
    let lists = vec![
        diagnostics::list("errors", ("error", "errors"), of(Severity::Error)),
        diagnostics::list("warnings", ("warning", "warnings"), of(Severity::Warning)),
    ];
    (
        built.has_succeeded() || of(Severity::Error).next().is_some(),
        Report { lists, ..Report::default() },
    )
}
