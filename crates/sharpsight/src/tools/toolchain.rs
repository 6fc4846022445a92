//! What the tools that run `dotnet` share: arguments and waiting.

use std::path::PathBuf;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use sharpsight_check::Diagnostic;
use sharpsight_dotnet::{
    BuildOptions, DotnetError, Sdk, Supervisor, solution_properties, unescaped,
};
use sharpsight_navigation::Scope;
use sharpsight_workspace::{Opened, Snapshot};

use super::jobs::{Job, Jobs, USUAL_WAIT_SECONDS};
use super::parts;
use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, shared};
use crate::server::Call;

pub const USUAL_TIMEOUT_SECONDS: u64 = 900;
const TAIL_LINES: usize = 12;

/// A build restores packages, and runs whatever the projects ask for.
pub const EFFECTS: Effects =
    Effects { read_only: false, destructive: false, idempotent: false, open_world: true };

pub const ARGUMENTS: &[Argument] = &[
    shared::PROJECT,
    Argument::new("configuration", Kind::Text, "Default Debug"),
    Argument::new("job", Kind::Text, "Asks again about a run"),
    Argument::switch("log", "With job: the raw output"),
    Argument::switch("cancel", "With job: ends it").unlisted(),
    Argument::new("platform", Kind::Text, "MSBuild's Platform").unlisted(),
    Argument::switch("noRestore", "Do not restore packages").unlisted(),
    Argument::new(
        "waitSeconds",
        Kind::Integer { min: 0, max: 3_600, default: Some(USUAL_WAIT_SECONDS) },
        "How long to wait before answering with a job",
    )
    .unlisted(),
    Argument::new(
        "timeoutSeconds",
        Kind::Integer { min: 1, max: 86_400, default: Some(USUAL_TIMEOUT_SECONDS) },
        "When to end the run",
    )
    .unlisted(),
];

/// What a run found, and what it was made with.
pub struct Run<T> {
    pub found: T,
    opened: Opened,
    sdk_version: String,
    configuration: String,
}

impl<T> Run<T> {
    pub fn snapshot(&self) -> &Snapshot {
        &self.opened.snapshot
    }
}

/// The properties that the solution was loaded with, as literal values. Of two with one name, the
/// later holds.
pub fn properties(snapshot: &Snapshot) -> Vec<(String, String)> {
    let options = snapshot.evaluation().0;
    let mut all = solution_properties(snapshot.solution());
    all.extend(options.properties.iter().map(|(name, value)| (name.clone(), unescaped(value))));
    all.extend(options.configuration.clone().map(|name| ("Configuration".to_owned(), name)));
    all
}

pub fn build_options(call: &Call, snapshot: &Snapshot, is_incremental: bool) -> BuildOptions {
    let given = [("Configuration", "configuration"), ("Platform", "platform")];
    let given = given.into_iter().filter_map(|(name, argument)| {
        Some((name.to_owned(), call.arguments.text(argument)?.trim().to_owned()))
    });
    BuildOptions {
        properties: properties(snapshot).into_iter().chain(given).collect(),
        is_incremental,
        no_restore: call.arguments.switch("noRestore"),
    }
}

/// The files to build: the named projects, or the solution, or each project of a folder.
pub fn targets(call: &Call, snapshot: &Snapshot) -> Result<Vec<PathBuf>, ToolError> {
    let (solution, scope) =
        (snapshot.solution(), Scope::of_project(snapshot, call.arguments.text("project"))?);
    let files: Vec<_> = match scope.named_projects() {
        [] if solution.path.is_file() => vec![solution.path.clone()],
        [] => solution
            .projects
            .iter()
            .map(|project| project.path.clone())
            .filter(|file| file.is_file())
            .collect(),
        named => named.iter().map(|project| project.path.clone()).collect(),
    };
    if files.is_empty() {
        return Err(ToolError::new(
            "nothing_to_build",
            "the folder has no project file",
            "Use get_diagnostics, which needs none.",
        ));
    }
    Ok(files)
}

pub type Work<T> = Box<dyn FnOnce(&Sdk, &Supervisor) -> Result<T, DotnetError> + Send>;

/// Starts what `plan` gives, or finds the call's job, and answers when it ends or the wait is over.
/// `describe` gives the status, and whether that explains itself without the log.
pub fn answer<T: Send + Sync + 'static>(
    call: &Call,
    jobs: &Jobs<Run<T>>,
    plan: impl FnOnce(&Snapshot) -> Result<Work<T>, ToolError>,
    describe: impl for<'a> FnOnce(
        &'a Run<T>,
        &'a mut Vec<Diagnostic>,
    ) -> (&'static str, bool, Report<'a>),
) -> Result<Output, ToolError> {
    let job = match call.arguments.text("job") {
        Some(id) => jobs.get(id)?,
        None => jobs.keep(start(call, plan)?),
    };
    if call.arguments.switch("cancel") {
        job.supervisor.cancel();
    }
    let seconds = call.arguments.integer("waitSeconds").map_or(USUAL_WAIT_SECONDS, |it| it as u64);
    let result = job.wait(call.is_served().then(|| Duration::from_secs(seconds)), call.control)?;
    let (log, mut diagnostics) = (job.supervisor.log(), Vec::new());
    let log = result.map_or(log.clone(), |run| run.snapshot().shorten_paths(&log));
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let (status, is_explained, mut report) =
        result.map_or(("running", true, Report::default()), |run| describe(run, &mut diagnostics));
    report.set("status", status);
    report.set("seconds", job.seconds());
    let mut head = format!("{status}, {} s", job.seconds());
    if let Some(Run { sdk_version, configuration, .. }) = result {
        head += &format!(", {configuration}, SDK {sdk_version}");
        report.set("configuration", configuration.as_str());
        report.set("sdk", sdk_version.as_str());
    } else {
        report.notes.push(format!(
            "{}; ask again with {}",
            job.supervisor.stage(),
            json!({"job": job.id})
        ));
    }
    if call.is_served() {
        head += &format!(", job {}", job.id);
        report.set("job", job.id.as_str());
    }
    report.head.insert(0, head);

    if call.arguments.switch("log") {
        report.lists = vec![parts::lines("log", &lines)];
    } else if !is_explained {
        let tail = &lines[lines.len().saturating_sub(TAIL_LINES)..];
        report.notes.extend(tail.iter().map(|line| format!("| {line}")));
        report.set("logTail", tail);
    }
    report.is_final = !call.is_served();
    call.with_argument("job", &job.id)?.answer_without_solution(report, &job.id)
}

fn start<T: Send + Sync + 'static>(
    call: &Call,
    plan: impl FnOnce(&Snapshot) -> Result<Work<T>, ToolError>,
) -> Result<std::sync::Arc<Job<Run<T>>>, ToolError> {
    /// Two builds of one solution would write to the same files.
    static TURN: Mutex<()> = Mutex::new(());
    let opened = call.open()?;
    let (sdk, work) = (Sdk::of(opened.snapshot.solution())?, plan(&opened.snapshot)?);
    let configuration = call
        .arguments
        .text("configuration")
        .unwrap_or(&opened.snapshot.solution().configuration)
        .to_owned();
    let timeout = Duration::from_secs(
        call.arguments.integer("timeoutSeconds").map_or(USUAL_TIMEOUT_SECONDS, |it| it as u64),
    );
    Ok(Job::start(timeout, move |supervisor| {
        let _turn = TURN.lock();
        let sdk_version = sdk.version(supervisor)?;
        Ok(Run { found: work(&sdk, supervisor)?, opened, sdk_version, configuration })
    }))
}
