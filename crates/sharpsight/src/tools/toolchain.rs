//! What the tools that run `dotnet` share: arguments and waiting.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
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

/// How a run that has ended reads.
pub struct Description<'a> {
    pub status: &'static str,
    /// Whether the report explains the status. If not, the end of the log is shown.
    pub is_explained: bool,
    pub report: Report<'a>,
}

/// The call's `configuration` and `platform`, which both the build and the choice of tests follow.
#[derive(Clone, Copy)]
pub struct Variant<'a> {
    configuration: Option<&'a str>,
    platform: Option<&'a str>,
}

impl<'a> Variant<'a> {
    pub fn of(call: &'a Call) -> Self {
        let given = |name| call.arguments.text(name).map(str::trim);
        Self { configuration: given("configuration"), platform: given("platform") }
    }

    /// Those of the two that were given, as MSBuild properties.
    fn properties(self) -> impl Iterator<Item = (String, String)> {
        let both = [("Configuration", self.configuration), ("Platform", self.platform)];
        both.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())))
    }

    /// The code as this variant compiles it, since `#if` may choose other tests. It is `None` if
    /// `snapshot` was loaded that way already.
    pub fn reload(
        self,
        snapshot: &Snapshot,
        call: &Call,
    ) -> Result<Option<Arc<Snapshot>>, ToolError> {
        let (loaded_with, _) = snapshot.evaluation();
        let mut options = loaded_with.clone();
        for (name, value) in self.properties() {
            options.properties.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            if name == "Configuration" {
                options.configuration = Some(value);
            } else {
                options.properties.push((name, value));
            }
        }
        if options == *loaded_with {
            return Ok(None);
        }
        Ok(Some(snapshot.with_options(&options, call.control)?))
    }
}

/// The properties that the solution was loaded with, as literal values. Of two with one name, the
/// later holds.
pub fn properties(snapshot: &Snapshot) -> Vec<(String, String)> {
    let (options, _) = snapshot.evaluation();
    let mut all = solution_properties(snapshot.solution());
    all.extend(options.properties.iter().map(|(name, value)| (name.clone(), unescaped(value))));
    if let Some(configuration) = &options.configuration {
        all.push(("Configuration".to_owned(), configuration.clone()));
    }
    all
}

/// The options of an incremental build, as the call asks for it.
pub fn build_options(call: &Call, snapshot: &Snapshot) -> BuildOptions {
    let mut properties = properties(snapshot);
    properties.extend(Variant::of(call).properties());
    BuildOptions {
        properties,
        is_incremental: true,
        no_restore: call.arguments.switch("noRestore"),
    }
}

/// The files to build: the named projects, or the solution, or each project of a folder.
pub fn targets(call: &Call, snapshot: &Snapshot) -> Result<Vec<PathBuf>, ToolError> {
    let solution = snapshot.solution();
    let scope = Scope::of_project(snapshot, call.arguments.text("project"))?;
    if !scope.named_projects().is_empty() {
        return Ok(scope.named_projects().iter().map(|project| project.path.clone()).collect());
    }
    if solution.path.is_file() {
        return Ok(vec![solution.path.clone()]);
    }
    let projects = solution.projects.iter().map(|project| project.path.clone());
    let files: Vec<_> = projects.filter(|file| file.is_file()).collect();
    if files.is_empty() {
        return Err(ToolError::new(
            "nothing_to_build",
            "the folder has no project file",
            "Use get_diagnostics, which needs none.",
        ));
    }
    Ok(files)
}

/// What a job does on its own thread.
pub type Work<T> = Box<dyn FnOnce(&Sdk, &Supervisor) -> Result<T, DotnetError> + Send>;

/// Finds the job that the call names, or else starts the work that `plan` gives.
pub fn job<T: Send + Sync + 'static>(
    call: &Call,
    jobs: &Jobs<Run<T>>,
    plan: impl FnOnce(&Arc<Snapshot>) -> Result<Work<T>, ToolError>,
) -> Result<Arc<Job<Run<T>>>, ToolError> {
    /// Two builds of one solution would write to the same files, so they take turns.
    static TURN: Mutex<()> = Mutex::new(());

    if let Some(id) = call.arguments.text("job") {
        return jobs.get(id);
    }
    let opened = call.open()?;
    let solution = opened.snapshot.solution();
    let sdk = Sdk::of(solution)?;
    let work = plan(&opened.snapshot)?;
    let configuration =
        call.arguments.text("configuration").unwrap_or(&solution.configuration).to_owned();
    let timeout = seconds(call, "timeoutSeconds", USUAL_TIMEOUT_SECONDS);
    Ok(jobs.keep(Job::start(timeout, move |supervisor| {
        let _turn = TURN.lock();
        let sdk_version = sdk.version(supervisor)?;
        Ok(Run { found: work(&sdk, supervisor)?, opened, sdk_version, configuration })
    })))
}

fn seconds(call: &Call, argument: &str, usual: u64) -> Duration {
    Duration::from_secs(call.arguments.integer(argument).map_or(usual, |seconds| seconds as u64))
}

/// Answers when the job ends or the wait is over.
pub fn answer<T: Send + Sync + 'static>(
    call: &Call,
    job: &Job<Run<T>>,
    describe: impl for<'a> FnOnce(&'a Run<T>) -> Description<'a>,
) -> Result<Output, ToolError> {
    if call.arguments.switch("cancel") {
        job.supervisor.cancel();
    }
    // On the command line nobody could ask again, so it waits for the end.
    let ended = if call.is_served() {
        job.wait(seconds(call, "waitSeconds", USUAL_WAIT_SECONDS), call.control)?
    } else {
        Some(job.finish(call.control)?)
    };
    let mut log = job.supervisor.log();
    if let Some(run) = ended {
        log = run.snapshot().shorten_paths(&log);
    }
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();

    let Description { status, is_explained, mut report } = match ended {
        Some(run) => describe(run),
        None => Description { status: "running", is_explained: true, report: Report::default() },
    };
    add_status(&mut report, call, job, ended, status);
    if call.arguments.switch("log") {
        report.lists = vec![parts::lines("log", &lines)];
    } else if !is_explained {
        let tail = &lines[lines.len().saturating_sub(TAIL_LINES)..];
        report.notes.extend(tail.iter().map(|line| format!("| {line}")));
        report.set("logTail", tail);
    }
    report.is_final = !call.is_served();
    // Further pages name the job, so that they do not start the run again.
    call.with_argument("job", job.id.as_str())?.answer_without_solution(report, &job.id)
}

/// Starts the report with a line like `failed, 4.2 s, Debug, SDK 10.0.100, job 812-1`.
fn add_status<T: Send + Sync + 'static>(
    report: &mut Report,
    call: &Call,
    job: &Job<Run<T>>,
    ended: Option<&Run<T>>,
    status: &str,
) {
    let seconds = job.seconds();
    let mut head = format!("{status}, {seconds} s");
    report.set("status", status);
    report.set("seconds", seconds);
    if let Some(Run { sdk_version, configuration, .. }) = ended {
        head += &format!(", {configuration}, SDK {sdk_version}");
        report.set("configuration", configuration.as_str());
        report.set("sdk", sdk_version.as_str());
    } else {
        let stage = job.supervisor.stage();
        report.notes.push(format!("{stage}; ask again with {}", json!({"job": job.id})));
    }
    if call.is_served() {
        head += &format!(", job {}", job.id);
        report.set("job", job.id.as_str());
    }
    report.head.insert(0, head);
}
