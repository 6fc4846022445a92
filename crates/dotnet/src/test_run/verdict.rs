//! What the runs of all projects come to.

use super::hosts::Host;
use super::launch::Launched;
use super::results::{Outcome, Report, TestResult};
use crate::{Build, Ending};

/// Microsoft.Testing.Platform's exit codes for a run in which a test failed, and for one without
/// tests.
const PLATFORM_FAILED: i32 = 2;
const PLATFORM_NO_TESTS: i32 = 8;
/// How VSTest, in English, and xUnit's adapter say that the process with the tests is gone.
const HOST_DEATHS: [&str; 3] =
    ["test run was aborted", "Aborting test run", "Catastrophic failure"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// Nothing failed, and something that was selected did not run.
    Incomplete,
    Failed,
    NoTests,
    BuildFailed,
    Aborted,
    TimedOut,
    Cancelled,
}

/// Something that went wrong in a project's run, outside its tests.
pub struct Problem {
    pub project: String,
    /// One sentence.
    pub summary: String,
    /// The runner's own words, if it had any.
    pub causes: Vec<String>,
    /// What it makes of the run: `Aborted` if its counts are partial, and `Passed` if the runner
    /// lets it go.
    verdict: Verdict,
}

/// Something that was selected and did not run.
pub struct Omission {
    pub project: String,
    /// The project, one of its frameworks, or a test.
    pub name: String,
    pub reason: &'static str,
}

#[derive(Default)]
pub struct TestRun {
    pub failed_build: Option<Build>,
    /// Failures first.
    pub results: Vec<TestResult>,
    pub problems: Vec<Problem>,
    pub not_run: Vec<Omission>,
    /// The test projects that the solution does not build, which `dotnet test` passes over too.
    pub left_out: Vec<String>,
    interruption: Option<Verdict>,
}

impl TestRun {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.results.iter().filter(|result| result.outcome == outcome).count()
    }

    pub fn verdict(&self) -> Verdict {
        let has_problem = |verdict| self.problems.iter().any(|problem| problem.verdict == verdict);
        if let Some(interruption) = self.interruption {
            interruption
        } else if self.failed_build.is_some() {
            Verdict::BuildFailed
        } else if has_problem(Verdict::Aborted) {
            Verdict::Aborted
        } else if self.count(Outcome::Failed) > 0 || has_problem(Verdict::Failed) {
            Verdict::Failed
        } else if !self.not_run.is_empty() {
            Verdict::Incomplete
        } else if self.count(Outcome::Passed) == 0 {
            Verdict::NoTests
        } else {
            Verdict::Passed
        }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interruption.is_some()
    }

    pub(super) fn note(&mut self, ending: Ending) {
        self.interruption = self.interruption.or(match ending {
            Ending::Exited(_) => None,
            Ending::TimedOut => Some(Verdict::TimedOut),
            Ending::Cancelled => Some(Verdict::Cancelled),
        });
    }

    pub fn skip(&mut self, project: &str, name: &str, reason: &'static str) {
        self.not_run.push(Omission { project: project.to_owned(), name: name.to_owned(), reason });
    }

    /// Whether anything but failed tests kept a project from passing.
    pub fn has_fallen_short(&self, project: &str) -> bool {
        self.not_run.iter().any(|omission| omission.project == project)
            || self
                .problems
                .iter()
                .any(|problem| problem.project == project && problem.verdict != Verdict::Passed)
    }

    pub(super) fn add(&mut self, project: &str, host: &Host, launched: Launched) {
        let Launched { ending, report, printed, crash } = launched;
        let (label, report) = (host.label(project), combine(report, printed));
        self.note(ending);
        if let Some((verdict, summary)) = judge(&label, ending, &report) {
            let causes = match (ending, crash) {
                (Ending::Exited(_), Some(crash)) if verdict == Verdict::Aborted => vec![crash],
                (Ending::Exited(_), _) => report.errors,
                // The host's death is our own doing.
                _ => report.errors.into_iter().filter(|error| !is_host_death(error)).collect(),
            };
            self.problems.push(Problem { project: project.to_owned(), summary, causes, verdict });
        }
        self.results.extend(report.results.into_iter().map(|result| TestResult {
            project: project.to_owned(),
            label: label.clone(),
            framework: host.framework.clone(),
            ..result
        }));
    }
}

/// A report is preferred to the console, which adds what xUnit's reports lack: the failures of a
/// fixture's clean-up.
fn combine(report: Option<Report>, printed: Report) -> Report {
    let Some(mut report) = report else { return printed };
    if !report.is_whole && report.results.len() < printed.results.len() {
        return Report { is_whole: false, errors: report.errors, ..printed };
    }
    let is_clean_up = |result: &TestResult| {
        result.name.starts_with("[Test ") && result.name.contains("Cleanup Failure")
    };
    report.results.extend(printed.results.into_iter().filter(is_clean_up));
    report.errors.extend(printed.errors);
    report
}

fn is_host_death(error: &str) -> bool {
    HOST_DEATHS.iter().any(|words| error.contains(words))
}

/// None if the results say all that there is to say.
fn judge(label: &str, ending: Ending, report: &Report) -> Option<(Verdict, String)> {
    let has_results = !report.results.is_empty();
    let has_errors = !report.errors.is_empty();
    let has_failure = report.results.iter().any(|result| result.outcome == Outcome::Failed);
    let is_explained = match ending {
        Ending::Exited(0) => true,
        // Where MSBuild starts the platform, every exit code but 0 becomes 1.
        Ending::Exited(1 | PLATFORM_FAILED | PLATFORM_NO_TESTS) => {
            let has_passes = report.results.iter().any(|result| result.outcome == Outcome::Passed);
            has_failure || if has_errors { has_results } else { !has_passes }
        }
        _ => false,
    };
    let has_died =
        !report.unfinished.is_empty() || report.errors.iter().any(|error| is_host_death(error));
    if is_explained && report.is_whole && !has_died {
        let verdict = if ending == Ending::Exited(0) { Verdict::Passed } else { Verdict::Failed };
        return has_errors.then(|| (verdict, format!("{label} had errors outside its tests")));
    }
    let how = if let Ending::Exited(code) = ending {
        format!("exited with {code}")
    } else {
        "was ended".to_owned()
    };
    let during = if report.unfinished.is_empty() {
        String::new()
    } else {
        format!(" during {}", report.unfinished.join(", "))
    };
    let counts = if has_results { "so its counts are partial" } else { "and reported no test" };
    Some((Verdict::Aborted, format!("the run of {label} {how}{during}, {counts}")))
}
