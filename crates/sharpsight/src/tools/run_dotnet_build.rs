//! `run_dotnet_build`: the real build, with each error and warning once.

use std::sync::Arc;

use sharpsight_check::{Diagnostic, Severity};
use sharpsight_dotnet::{Build, Ending, build};
use sharpsight_workspace::Snapshot;

use super::jobs::Jobs;
use super::toolchain::{self, Description, Run, Work};
use super::{build_messages, diagnostics};
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, shared};
use crate::server::Call;

static JOBS: Jobs<Run<Built>> = Jobs::new();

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

/// A build that has ended, with its messages as diagnostics.
struct Built {
    build: Build,
    diagnostics: Vec<Diagnostic>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let job = toolchain::job(call, &JOBS, |snapshot| plan(call, snapshot.clone()))?;
    toolchain::answer(call, &job, |run| {
        let Built { build, diagnostics } = &run.found;
        let status = match build.ending {
            Ending::TimedOut => "timed_out",
            Ending::Cancelled => "cancelled",
            _ if build.has_succeeded() => "succeeded",
            _ => "failed",
        };
        describe(status, build, diagnostics)
    })
}

fn plan(call: &Call, snapshot: Arc<Snapshot>) -> Result<Work<Built>, ToolError> {
    let targets = toolchain::targets(call, &snapshot)?;
    let mut options = toolchain::build_options(call, &snapshot);
    options.is_incremental = !call.arguments.switch("noIncremental");
    Ok(Box::new(move |sdk, supervisor| {
        let build = build(sdk, &targets, &options, supervisor)?;
        let diagnostics = build_messages::diagnostics(&snapshot, &build.messages);
        Ok(Built { build, diagnostics })
    }))
}

/// The errors are the first list, so that warnings never push them off a page.
pub fn describe<'a>(
    status: &'static str,
    build: &Build,
    found: &'a [Diagnostic],
) -> Description<'a> {
    let of = |severity| found.iter().filter(move |it| it.severity == severity);
    let lists = vec![
        diagnostics::list("errors", ("error", "errors"), of(Severity::Error)),
        diagnostics::list("warnings", ("warning", "warnings"), of(Severity::Warning)),
    ];
    Description {
        status,
        is_explained: build.has_succeeded() || of(Severity::Error).next().is_some(),
        report: Report { lists, ..Report::default() },
    }
}
