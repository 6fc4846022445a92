//! How a test run reads: what did not run, then the counts, the problems and the failures.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use sharpsight_analysis::testing::source_of_frame;
use sharpsight_dotnet::{Frame, Outcome, TestResult, TestRun, Verdict};
use sharpsight_workspace::Snapshot;

use super::Tested;
use super::plan::Plan;
use crate::answer::{Entry, List, Origin, Report, Row, clip};
use crate::tools::toolchain::{Description, Run};
use crate::tools::{parts, run_dotnet_build};

const MAX_MESSAGE_BYTES: usize = 1_000;
const MAX_OUTPUT_BYTES: usize = 600;
const MAX_FRAMES: usize = 4;
const MAX_NAMED: usize = 6;
const MAX_CAUSES: usize = 3;

pub fn describe(job: &Run<Tested>) -> Description<'_> {
    let Tested { plan, run, build_diagnostics } = &job.found;
    let snapshot = job.snapshot();
    let status = status(plan, run);
    if let Some(build) = &run.failed_build {
        let mut description = run_dotnet_build::describe(status, build, build_diagnostics);
        // Only the errors say why no test ran.
        description.report.lists.truncate(1);
        return description;
    }
    let mut report = Report::default();
    add_omissions(&mut report, plan, run);
    report.head.push(format!("{} passed", run.count(Outcome::Passed)));
    report.set("passed", run.count(Outcome::Passed));
    report.set("failed", run.count(Outcome::Failed));
    report.set("skipped", run.count(Outcome::Skipped));
    add_problems(&mut report, run, snapshot);
    add_selection(&mut report, plan, run);

    let failed = entries(snapshot, &run.results, Outcome::Failed);
    let skipped = entries(snapshot, &run.results, Outcome::Skipped);
    report.lists = vec![
        List::new("failures", ("failed", "failed"), failed),
        List::new("skippedTests", ("skipped", "skipped"), skipped).under("skipped"),
    ];
    let is_explained = run.verdict() != Verdict::Aborted
        || run.problems.iter().all(|problem| !problem.causes.is_empty());
    Description { status, is_explained, report }
}

fn status(plan: &Plan, run: &TestRun) -> &'static str {
    let may_miss_tests = !plan.doubts.is_empty();
    match run.verdict() {
        Verdict::Passed if may_miss_tests => "passed_in_part",
        Verdict::Passed => "passed",
        Verdict::NoTests if may_miss_tests => "incomplete",
        Verdict::NoTests => "no_tests",
        Verdict::Incomplete => "incomplete",
        Verdict::Failed => "failed",
        Verdict::BuildFailed => "build_failed",
        Verdict::Aborted => "aborted",
        Verdict::TimedOut => "timed_out",
        Verdict::Cancelled => "cancelled",
    }
}

fn add_omissions(report: &mut Report, plan: &Plan, run: &TestRun) {
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for omission in &run.not_run {
        by_reason.entry(omission.reason).or_default().push(&omission.name);
    }
    let mut omissions = Vec::new();
    for (reason, names) in by_reason {
        omissions.push(format!("{}: {reason}", parts::some_of(&names, MAX_NAMED)));
    }
    omissions.extend_from_slice(&plan.doubts);
    report.head.extend(omissions.iter().map(|omission| format!("not run: {omission}")));
    report.set("notRun", omissions);
}

fn add_problems(report: &mut Report, run: &TestRun, snapshot: &Snapshot) {
    let mut problems = Vec::new();
    for problem in &run.problems {
        let mut lines = vec![problem.summary.clone()];
        for cause in problem.causes.iter().take(MAX_CAUSES) {
            lines.extend(prefixed("  ", &clip(&snapshot.shorten_paths(cause), MAX_MESSAGE_BYTES)));
        }
        if problem.causes.len() > MAX_CAUSES {
            let more = problem.causes.len() - MAX_CAUSES;
            lines.push(format!("  and {more} more, which `log` has"));
        }
        problems.push(lines.join("\n"));
        report.notes.extend(lines);
    }
    report.set("problems", problems);
}

/// Says why these tests ran and no others.
fn add_selection(report: &mut Report, plan: &Plan, run: &TestRun) {
    let mut notes = plan.notes.clone();
    if !run.left_out.is_empty() {
        let names = parts::some_of(&run.left_out, MAX_NAMED);
        notes.push(format!(
            "left out, as by dotnet test, since the solution does not build it: {names}; \
             `project` runs it"
        ));
    } else if run.results.is_empty() && !plan.parts.is_empty() && run.verdict() == Verdict::NoTests
    {
        let is_filtered = plan.parts.iter().any(|part| part.project.filter.is_some());
        let note = if is_filtered { "no test matched" } else { "no project has a test" };
        notes.push(note.to_owned());
    }
    if !notes.is_empty() {
        report.set("selection", notes.clone());
    }
    report.notes.extend(notes);
}

/// The lines of a text that are not blank, each after a prefix.
fn prefixed(prefix: &str, text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| !line.trim().is_empty()).map(move |line| format!("{prefix}{line}"))
}

/// A result as it is listed. The fields are in the order by which the list is sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Listed<'a> {
    /// The project and framework.
    label: &'a str,
    /// The message, if several results have it. They then stand together, under that message.
    shared_message: Option<&'a str>,
    result: &'a TestResult,
    /// How many results have this message.
    sharers: usize,
}

fn entries<'a>(
    snapshot: &'a Snapshot,
    results: &'a [TestResult],
    outcome: Outcome,
) -> impl Iterator<Item = Entry<'a>> {
    let mut groups: BTreeMap<(&str, &str), Vec<&TestResult>> = BTreeMap::new();
    for result in results.iter().filter(|result| result.outcome == outcome) {
        groups.entry((&result.label, &result.message)).or_default().push(result);
    }
    let mut all = Vec::new();
    for ((label, message), group) in groups {
        let sharers = group.len();
        let shared_message = if sharers > 1 && !message.is_empty() { Some(message) } else { None };
        all.extend(group.into_iter().map(|result| Listed {
            label,
            shared_message,
            result,
            sharers,
        }));
    }
    all.sort();
    all.into_iter().map(move |listed| {
        let origin = Origin { project: &listed.result.project, ..Origin::default() };
        Entry::new(origin, move || row(snapshot, &listed))
    })
}

fn row(snapshot: &Snapshot, listed: &Listed) -> Row {
    let result = listed.result;
    let places = places(snapshot, &result.frames);
    let message = clip(&result.message, MAX_MESSAGE_BYTES);
    let output = end_of(&result.output);

    let mut headings = vec![result.label.clone()];
    let mut first_line = full_name(result);
    if !places.is_empty() {
        first_line += &format!("  {}", places.join(" < "));
    }
    let mut lines = vec![first_line];
    if listed.shared_message.is_some() {
        let one_line = message.split_whitespace().collect::<Vec<_>>().join(" ");
        headings.push(format!("{} tests: {one_line}", listed.sharers));
    } else {
        lines.extend(prefixed("  ", &message));
    }
    lines.extend(prefixed("  output: ", &output));

    let unless_empty = |text: &str| if text.is_empty() { Value::Null } else { json!(text) };
    let json = json!({
        "name": result.name,
        "class": unless_empty(&result.class),
        "project": result.project,
        "framework": unless_empty(&result.framework),
        "message": message,
        "places": places,
        "output": unless_empty(&output),
    });
    Row { headings, text: lines.join("\n"), json: parts::sparse(json) }
}

/// What a test wrote last is nearest to its failure.
fn end_of(output: &str) -> String {
    match output.ceil_char_boundary(output.len().saturating_sub(MAX_OUTPUT_BYTES)) {
        0 => output.to_owned(),
        start => format!("…{}", &output[start..]),
    }
}

/// The name with its class, as a symbol is written: `Shop.Checks.Rows(2)`, or
/// `Shop.Checks.Adds "adds up"`.
fn full_name(result: &TestResult) -> String {
    let TestResult { class, name, method, frames, .. } = result;
    if class.is_empty() {
        // The console names no class, but the test's own frame does.
        let ending = format!(".{}", without_arguments(name));
        return match frames.iter().rev().find_map(|frame| frame.method.strip_suffix(&ending)) {
            Some(class) => format!("{class}.{name}"),
            None => name.clone(),
        };
    }
    let dotted = class.trim_start_matches('.').replace('+', ".");
    if let Some(rest) = name.strip_prefix(&format!("{class}.")) {
        format!("{dotted}.{rest}")
    } else if without_arguments(name) == without_arguments(method) {
        format!("{dotted}.{name}")
    } else {
        format!("{dotted}.{method} \"{name}\"")
    }
}

fn without_arguments(name: &str) -> &str {
    name.split(['(', '<']).next().unwrap_or_default().trim_end()
}

/// The first few different places in the solution that a stack passes through.
fn places(snapshot: &Snapshot, frames: &[Frame]) -> Vec<String> {
    let mut places = Vec::new();
    for frame in frames {
        if places.len() == MAX_FRAMES {
            break;
        }
        let file = Path::new(&frame.file);
        let name = if file.starts_with(&snapshot.solution().directory) {
            snapshot.relative(file)
        } else if let Some(source) = source_of_frame(snapshot, &frame.file, &frame.method) {
            source.relative_path.clone()
        } else {
            continue;
        };
        let place = format!("{name}:{}", frame.line);
        if !places.contains(&place) {
            places.push(place);
        }
    }
    places
}
