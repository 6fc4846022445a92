//! Builds test projects, and then runs each by its own runner.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sharpsight_project::TestRunner;
use sharpsight_vfs::Vfs;

use crate::{Build, BuildOptions, DotnetError, Ending, Outcome, Sdk, Supervisor, TestResult, build, process, trx};

/// For VSTest to name a hung test and write its report, once the time is up.
const GRACE: Duration = Duration::from_secs(20);
/// Microsoft.Testing.Platform's exit codes for a run in which a test failed, and for one without tests.
const PLATFORM_FAILED: i32 = 2;
const PLATFORM_NO_TESTS: i32 = 8;

#[derive(Clone)]
pub struct TestProject {
    pub name: String,
    pub path: PathBuf,
    pub runner: TestRunner,
    pub is_xunit: bool,
    /// Those that a runner which takes one at a time must be told.
    pub frameworks: Vec<String>,
    /// The runner's arguments that select tests.
    pub filter: Vec<String>,
}

pub struct TestOptions {
    pub build: BuildOptions,
    /// What to build first.
    pub targets: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    NoTests,
    BuildFailed,
    Aborted,
    TimedOut,
    Cancelled,
}

#[derive(Default)]
pub struct TestRun {
    pub failed_build: Option<Build>,
    /// Failures first, each with its project.
    pub results: Vec<(TestResult, String)>,
    /// One sentence for each run that did not end well, whose counts are partial.
    pub problems: Vec<String>,
    interruption: Option<Ending>,
}

impl TestRun {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.results.iter().filter(|(result, _)| result.outcome == outcome).count()
    }

    pub fn verdict(&self) -> Verdict {
        match self.interruption {
            Some(Ending::TimedOut) => Verdict::TimedOut,
            Some(Ending::Cancelled) => Verdict::Cancelled,
            _ if self.failed_build.is_some() => Verdict::BuildFailed,
            _ if !self.problems.is_empty() => Verdict::Aborted,
            _ if self.count(Outcome::Failed) > 0 => Verdict::Failed,
            _ if self.count(Outcome::Passed) == 0 => Verdict::NoTests,
            _ => Verdict::Passed,
        }
    }

    fn note(&mut self, ending: Ending) {
        self.interruption = self.interruption.or(Some(ending).filter(|ending| !matches!(ending, Ending::Exited(_))));
    }
}

pub fn run_tests(
    sdk: &Sdk,
    projects: &[TestProject],
    options: &TestOptions,
    supervisor: &Supervisor,
) -> Result<TestRun, DotnetError> {
    let mut run = TestRun::default();
    let built = build(sdk, &options.targets, &options.build, supervisor)?;
    if !built.has_succeeded() {
        run.note(built.ending);
        return Ok(TestRun { failed_build: Some(built), ..run });
    }
    for project in projects {
        let frameworks: Vec<_> =
            if project.runner.is_program() { project.frameworks.iter().map(Some).collect() } else { vec![None] };
        for framework in frameworks {
            // Each run has a folder of its own, so that no report replaces another.
            let folder = process::scratch()?;
            let left = supervisor.deadline.saturating_duration_since(Instant::now());
            let mut command = sdk.command();
            command.args(arguments(project, framework, &options.build, folder.path(), left));
            let grace = if project.runner == TestRunner::VsTest && !left.is_zero() { GRACE } else { Duration::ZERO };
            let (ending, _) =
                supervisor.run_until(supervisor.deadline + grace, &format!("Testing {}", project.name), command)?;
            let is_whole = collect(&mut run, project, folder.path(), ending);
            run.note(if !is_whole && Instant::now() > supervisor.deadline && ending != Ending::Cancelled {
                Ending::TimedOut
            } else {
                ending
            });
        }
    }
    run.results.sort();
    Ok(run)
}

fn arguments(
    project: &TestProject,
    framework: Option<&String>,
    build: &BuildOptions,
    folder: &Path,
    left: Duration,
) -> Vec<String> {
    let (folder, hang) = (folder.display().to_string(), format!("{}ms", left.as_millis() + 1));
    let report = format!("{folder}/results.trx");
    let reporting: &[&str] = match project.runner {
        TestRunner::XunitProgram => &["-trx", &report],
        TestRunner::VsTest | TestRunner::Unknown => &[
            "--logger",
            "trx",
            "--results-directory",
            &folder,
            "--blame-hang-timeout",
            &hang,
            "--blame-hang-dump-type",
            "none",
        ],
        _ => &[if project.is_xunit { "--report-xunit-trx" } else { "--report-trx" }, "--results-directory", &folder],
    };
    let framework = framework.into_iter().flat_map(|name| ["--framework".to_owned(), name.clone()]);
    let for_sdk: Vec<_> = ["--no-build".to_owned()]
        .into_iter()
        .chain(framework)
        .chain(build.property_arguments().map(|it| it.replacen("-p:", "--property:", 1)))
        .collect();
    let for_runner: Vec<_> =
        reporting.iter().map(|&word| word.to_owned()).chain(project.filter.iter().cloned()).collect();
    project.runner.arguments(&project.path.display().to_string(), &for_sdk, &for_runner)
}

/// Gives whether the run ended well, whatever its tests did.
fn collect(run: &mut TestRun, project: &TestProject, folder: &Path, ending: Ending) -> bool {
    let (disk, mut reports, mut unfinished) = (Vfs::disk(), Vec::new(), Vec::new());
    disk.walk(
        folder,
        |_| true,
        |inside, name| {
            let text =
                || disk.read(&inside.join(name)).map(|bytes| sharpsight_vfs::decode(&bytes).text).unwrap_or_default();
            if name.ends_with(".trx") {
                reports.push(trx::parse(&text()));
            } else if name.starts_with("Sequence") {
                unfinished.extend(trx::unfinished(&text()));
            }
        },
    );
    unfinished.sort();
    unfinished.dedup();
    let has_failure =
        reports.iter().flatten().flat_map(|report| &report.results).any(|it| it.outcome == Outcome::Failed);
    let is_explained = match ending {
        Ending::Exited(0) => true,
        Ending::Exited(PLATFORM_NO_TESTS) => project.runner != TestRunner::VsTest,
        Ending::Exited(1 | PLATFORM_FAILED) => has_failure,
        _ => false,
    };
    let is_whole = is_explained
        && unfinished.is_empty()
        && reports.iter().all(|it| it.as_ref().is_some_and(|report| report.is_whole));
    if !is_whole {
        let how =
            if let Ending::Exited(code) = ending { format!("exited with {code}") } else { "was ended".to_owned() };
        let during = if unfinished.is_empty() { String::new() } else { format!(" during {}", unfinished.join(", ")) };
        let counts = if reports.is_empty() { "and wrote no report" } else { "so its counts are partial" };
        run.problems.push(format!("the run of {} {how}{during}, {counts}", project.name));
    }
    run.results.extend(
        reports.into_iter().flatten().flat_map(|report| report.results).map(|result| (result, project.name.clone())),
    );
    is_whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_gets_its_own_options_and_a_property_stays_one_value() {
        let line = |runner, is_xunit| {
            let project = TestProject {
                name: "T".into(),
                path: "/T.csproj".into(),
                runner,
                is_xunit,
                frameworks: Vec::new(),
                filter: vec!["F".into()],
            };
            let build =
                BuildOptions { properties: vec![("Configuration".into(), "A;B=1".into())], ..BuildOptions::default() };
            arguments(&project, None, &build, Path::new("/r"), Duration::ZERO).join(" ")
        };
        let common = "/T.csproj --no-build --property:Configuration=A%3BB=1";
        assert_eq!(
            line(TestRunner::PlatformMode, false),
            format!("test --project {common} --report-trx --results-directory /r F")
        );
        assert_eq!(
            line(TestRunner::PlatformProgram, true),
            format!("run --project {common} -- --report-xunit-trx --results-directory /r F")
        );
        assert_eq!(line(TestRunner::XunitProgram, true), format!("run --project {common} -- -trx /r/results.trx F"));
    }
}
