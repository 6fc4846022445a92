//! How a test run reads: what did not run, then the counts, the problems and the failures.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use sharpsight_check::Diagnostic;
use sharpsight_dotnet::{Frame, Outcome, TestResult, Verdict};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::Tested;
use crate::answer::{Entry, List, Origin, Report, Row, clip};
use crate::tools::toolchain::Run;
use crate::tools::{parts, run_dotnet_build};

const MAX_MESSAGE_BYTES: usize = 1_000;
const MAX_OUTPUT_BYTES: usize = 600;
const MAX_FRAMES: usize = 4;
const MAX_NAMED: usize = 6;
const MAX_CAUSES: usize = 3;

/// Gives the status, and whether the report explains it without the log.
pub fn describe<'a>(
    job: &'a Run<Tested>,
    found: &'a mut Vec<Diagnostic>,
) -> (&'static str, bool, Report<'a>) {
    let (Tested { plan, run }, snapshot) = (&job.found, job.snapshot());
    let status = match run.verdict() {
        Verdict::Passed if !plan.doubts.is_empty() => "passed_in_part",
        Verdict::Passed => "passed",
        Verdict::NoTests if !plan.doubts.is_empty() => "incomplete",
        Verdict::Incomplete => "incomplete",
        Verdict::Failed => "failed",
        Verdict::NoTests => "no_tests",
        Verdict::BuildFailed => "build_failed",
        Verdict::Aborted => "aborted",
        Verdict::TimedOut => "timed_out",
        Verdict::Cancelled => "cancelled",
    };
    if let Some(built) = &run.failed_build {
        let (is_explained, mut report) = run_dotnet_build::describe(built, snapshot, found);
        report.lists.truncate(1);
        return (status, is_explained, report);
    }
    let mut report = Report::default();
    add_omissions(&mut report, &job.found);
    report.head.push(format!("{} passed", run.count(Outcome::Passed)));
    for (field, outcome) in
        [("passed", Outcome::Passed), ("failed", Outcome::Failed), ("skipped", Outcome::Skipped)]
    {
        report.set(field, run.count(outcome));
    }
    add_problems(&mut report, &job.found, snapshot);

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
        notes
            .push(if is_filtered { "no test matched" } else { "no project has a test" }.to_owned());
    }
    if !notes.is_empty() {
        report.set("selection", notes.clone());
    }
    report.notes.extend(notes);
    report.lists = vec![
        List::new(
            "failures",
            ("failed", "failed"),
            entries(snapshot, &run.results, Outcome::Failed),
        ),
        List::new(
            "skippedTests",
            ("skipped", "skipped"),
            entries(snapshot, &run.results, Outcome::Skipped),
        )
        .under("skipped"),
    ];
    let is_mute = |problem: &sharpsight_dotnet::Problem| problem.causes.is_empty();
    let needs_log = run.verdict() == Verdict::Aborted && run.problems.iter().any(is_mute);
    (status, !needs_log, report)
}

fn add_omissions(report: &mut Report, Tested { plan, run }: &Tested) {
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for omission in &run.not_run {
        by_reason.entry(omission.reason).or_default().push(&omission.name);
    }
    let unrun = by_reason
        .into_iter()
        .map(|(reason, names)| format!("{}: {reason}", parts::some_of(&names, MAX_NAMED)));
    let omissions: Vec<_> = unrun.chain(plan.doubts.iter().cloned()).collect();
    report.head.extend(omissions.iter().map(|omission| format!("not run: {omission}")));
    report.set("notRun", omissions);
}

fn add_problems(report: &mut Report, Tested { run, .. }: &Tested, snapshot: &Snapshot) {
    let mut problems = Vec::new();
    for problem in &run.problems {
        let mut lines = vec![problem.summary.clone()];
        for cause in problem.causes.iter().take(MAX_CAUSES) {
            lines.extend(indented(&clip(&snapshot.shorten_paths(cause), MAX_MESSAGE_BYTES)));
        }
        if problem.causes.len() > MAX_CAUSES {
            lines
                .push(format!("  and {} more, which `log` has", problem.causes.len() - MAX_CAUSES));
        }
        problems.push(lines.join("\n"));
        report.notes.extend(lines);
    }
    report.set("problems", problems);
}

fn indented(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("  {line}"))
}

/// Results of one project and framework that have the same message stand together, under that
/// message.
fn entries<'a>(
    snapshot: &'a Snapshot,
    results: &'a [TestResult],
    outcome: Outcome,
) -> impl Iterator<Item = Entry<'a>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in results.iter().filter(|result| result.outcome == outcome) {
        groups.entry((&result.label, &result.message)).or_default().push(result);
    }
    let mut rows = Vec::new();
    for ((label, message), group) in groups {
        let sharers = if message.is_empty() { 1 } else { group.len() };
        rows.extend(
            group
                .into_iter()
                .map(|result| ((label, (sharers > 1).then_some(message)), result, sharers)),
        );
    }
    rows.sort();
    rows.into_iter().map(move |(_, result, sharers)| {
        Entry::new(Origin { project: &result.project, ..Origin::default() }, move || {
            row(snapshot, result, sharers)
        })
    })
}

fn row(snapshot: &Snapshot, result: &TestResult, sharers: usize) -> Row {
    let mut places: Vec<String> = Vec::new();
    for place in result.frames.iter().filter_map(|frame| place(snapshot, frame)) {
        if places.len() < MAX_FRAMES && !places.contains(&place) {
            places.push(place);
        }
    }
    let (message, output) = (clip(&result.message, MAX_MESSAGE_BYTES), end_of(&result.output));
    let mut headings = vec![result.label.clone()];
    let mut lines =
        vec![parts::columns([Some(full_name(result)), places.first().map(|_| places.join(" < "))])];
    if sharers > 1 {
        headings.push(format!(
            "{sharers} tests: {}",
            message.split_whitespace().collect::<Vec<_>>().join(" ")
        ));
    } else {
        lines.extend(indented(&message));
    }
    lines.extend(
        output
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("  output: {line}")),
    );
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
fn full_name(TestResult { class, name, method, frames, .. }: &TestResult) -> String {
    let bare =
        |name: &'_ str| name.split(['(', '<']).next().unwrap_or_default().trim_end().to_owned();
    let dotted = class.trim_start_matches('.').replace('+', ".");
    if class.is_empty() {
        // The console names no class, but the test's own frame does.
        let declaring = frames
            .iter()
            .rev()
            .find_map(|frame| frame.method.strip_suffix(&format!(".{}", bare(name))));
        declaring.map_or_else(|| name.clone(), |class| format!("{class}.{name}"))
    } else if let Some(rest) =
        name.strip_prefix(class.as_str()).filter(|rest| rest.starts_with('.'))
    {
        format!("{dotted}{rest}")
    } else if bare(name) == bare(method) {
        format!("{dotted}.{name}")
    } else {
        format!("{dotted}.{method} \"{name}\"")
    }
}

/// None if the frame is not in the solution.
fn place(snapshot: &Snapshot, frame: &Frame) -> Option<String> {
    let file = Path::new(&frame.file);
    let name = if file.starts_with(&snapshot.solution().directory) {
        snapshot.relative(file)
    } else {
        source_of(snapshot, frame)?.relative_path.clone()
    };
    Some(format!("{name}:{}", frame.line))
}

/// `PathMap` or a link gives a frame's path another start. Of the files that may declare the
/// frame's method, the one whose path ends most like it is meant: `/_/Unit/Checks.cs` is
/// `tests/Unit/Checks.cs`.
fn source_of<'s>(snapshot: &'s Snapshot, frame: &Frame) -> Option<&'s SourceFile> {
    let likeness = |file: &SourceFile| {
        file.relative_path
            .rsplit('/')
            .zip(frame.file.rsplit(['/', '\\']))
            .take_while(|(own, other)| own == other)
            .count()
    };
    let outermost = frame.method.split(['.', '`', '+']).next()?;
    let declares_it = |file: &SourceFile| {
        ["namespace", "class", "struct", "record", "interface"]
            .iter()
            .any(|kind| file.text.contains(&format!("{kind} {outermost}")))
    };
    let mut candidates: Vec<_> =
        snapshot.files().iter().filter(|file| likeness(file) > 0 && declares_it(file)).collect();
    let is_in_namespace = |file: &SourceFile| {
        let names = file.text.lines().filter_map(|line| line.trim().strip_prefix("namespace "));
        names
            .map(|name| name.trim_end_matches([';', '{', ' ']))
            .filter(|name| frame.method.starts_with(name))
            .map(str::len)
            .max()
    };
    let rank = |file: &SourceFile| (is_in_namespace(file), likeness(file));
    candidates.sort_by_key(|file| rank(file));
    match candidates[..] {
        [.., rival, best] if rank(rival) == rank(best) => None,
        _ => candidates.pop(),
    }
}
