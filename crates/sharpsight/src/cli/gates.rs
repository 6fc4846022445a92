//! `analyze` and `compare`: the complexity gates for CI. Here alone, 2 is a failed gate and 1 is
//! bad usage.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::Value;
use sharpsight_complexity::snapshot::{Configuration, Snapshot};
use sharpsight_complexity::{
    Gate, METRIC_GATES, Options, analyze, apply_gates, compare, html, sarif, to_json,
};
use sharpsight_workspace::{Control, Workspaces};

use super::{EXIT_FAILURE, terminal};
use crate::error::ToolError;
use crate::tools::outputs::Destination;
use crate::tools::{analyses, analyze_project, compare_snapshots};

pub const NAMES: [&str; 2] = ["analyze", "compare"];
const EXIT_GATE_FAILED: i32 = 2;
const RANKED: usize = 20;

pub fn commands() -> [Command; 2] {
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
    };
    let count = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .value_name("N")
            .value_parser(value_parser!(u32).range(1..))
            .help(help)
    };
    let format = |choices: &[&'static str]| {
        Arg::new("format").long("format").value_parser(choices.to_vec()).default_value("console")
    };
    let output = Arg::new("output")
        .long("output")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("Write the report there");
    let number = |text: &str| {
        text.parse::<f64>().ok().filter(|it| *it >= 0.0).ok_or("expected a number from 0 up")
    };
    let limits = METRIC_GATES.iter().map(|it| it.0).chain(["duplicate-rate", "duplicate-tokens"]);
    let analyze = Command::new("analyze")
        .about("Report complexity, and exit with 2 if a --max- gate fails")
        .args([
            Arg::new("path").value_name("PATH").help("A project or solution [default: discovered]"),
            format(&["console", "json", "sarif", "html"]),
            output.clone(),
        ])
        .args([
            switch("snapshot", "The same as --format json"),
            switch("include-evidence", "Accepted; evidence is always included"),
            switch("include-generated", "Also generated files"),
            switch("include-build-output", "Also files under bin and obj"),
            switch("detect-duplicates", "Find repeated code"),
            count("min-duplicate-tokens", "The shortest duplicate").default_value("40"),
            count("min-duplicate-lines", "The fewest lines of a duplicate"),
            Arg::new("max-complexity")
                .long("max-complexity")
                .value_name("CLASS")
                .value_parser(Gate::classes().collect::<Vec<_>>())
                .help_heading("Gates"),
        ])
        .args(limits.map(|name| {
            Arg::new(name)
                .long(format!("max-{name}"))
                .value_name("N")
                .value_parser(number)
                .help_heading("Gates")
        }));
    let compare = Command::new("compare")
        .about("Compare two complexity snapshots")
        .args(
            ["baseline", "current"]
                .map(|name| Arg::new(name).value_name(name.to_uppercase()).required(true)),
        )
        .args([
            format(&["console", "json", "sarif"]),
            output,
            switch("fail-on-regression", "Exit with 2 if a bound got worse"),
        ]);
    [analyze, compare]
}

/// The PATH of `analyze`. Whoever types it chooses the solution, as with `--solution`.
pub fn solution(matches: &ArgMatches) -> Option<PathBuf> {
    let path = PathBuf::from(text(matches.subcommand_matches("analyze")?, "path")?.trim());
    (path.exists() && !matches.contains_id("solution")).then_some(path)
}

struct Outcome {
    report: String,
    verdict: Verdict,
    /// The report names these too, but it may go to a file, or to a program that does not show
    /// them.
    not_loaded: Vec<String>,
}

enum Verdict {
    /// Also when no gate was asked for.
    Passed,
    Failed,
    /// Some of the code that a gate is about did not load.
    Unknown,
    /// A bound rose, and either an edit or another analyzer is the cause.
    Undecided,
}

pub fn run(name: &str, matches: &ArgMatches, workspaces: &Workspaces, control: &Control) -> i32 {
    let outcome = if name == "analyze" {
        run_analyze(matches, workspaces, control)
    } else {
        run_compare(matches, workspaces)
    };
    let Outcome { report: text, verdict, not_loaded } =
        match outcome.map_err(analyses::without_paths) {
            Ok(outcome) => outcome,
            Err(error) => return terminal::fail(&error.render(crate::answer::Format::Text).text),
        };
    terminal::erase_progress();
    let written = match matches.get_one::<PathBuf>("output") {
        Some(file) => {
            write_report(file, &text).map_or_else(|error| terminal::fail(&error.message), |()| 0)
        }
        None => terminal::exit_code(std::io::stdout().write_all(text.as_bytes())),
    };
    if !prints_for_people(matches) {
        for cause in not_loaded {
            eprintln!("warning: {cause}");
        }
    }
    match (written, verdict) {
        (0, Verdict::Passed) => 0,
        (0, Verdict::Failed) => EXIT_GATE_FAILED,
        (0, Verdict::Undecided) => terminal::fail(
            &"error: the gate cannot pass, because the baseline is from another analyzer",
        ),
        (0, Verdict::Unknown) => {
            terminal::fail(&"error: the gate cannot pass, because not all of the code loaded")
        }
        _ => EXIT_FAILURE,
    }
}

/// Whoever types the path may send a report anywhere, as with `>`, but not over another kind of
/// file.
fn write_report(file: &Path, text: &str) -> Result<(), ToolError> {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    Destination::anywhere(absolute, file.display().to_string(), is_report)?.replace(text)
}

/// Whether `analyze` or `compare` wrote a text, in any format.
fn is_report(text: &str) -> bool {
    if let Ok(json) = serde_json::from_str::<Value>(text) {
        return analyses::is_snapshot(text)
            || json["schemaVersion"]
                .as_str()
                .is_some_and(|schema| schema.starts_with("complexity-comparison/"))
            || json["runs"][0]["tool"]["driver"]["name"] == "sharpsight";
    }
    let first_line = text.lines().next().unwrap_or_default();
    text.starts_with("<!doctype html>")
        && text.contains(r#"<meta name="generator" content="sharpsight">"#)
        || first_line.contains(" methods have a bound (")
        || compare_snapshots::is_counts_line(first_line)
}

/// Whether the report goes to stdout as plain text.
fn prints_for_people(matches: &ArgMatches) -> bool {
    let is_snapshot = matches!(matches.try_get_one("snapshot"), Ok(Some(true)));
    text(matches, "format") == Some("console") && !is_snapshot && !matches.contains_id("output")
}

fn text<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a str> {
    matches.get_one::<String>(name).map(String::as_str)
}

fn run_analyze(
    matches: &ArgMatches,
    workspaces: &Workspaces,
    control: &Control,
) -> Result<Outcome, ToolError> {
    let (limit, count) = (
        |name| matches.get_one::<f64>(name).copied(),
        |name| matches.get_one::<u32>(name).map(|&it| it as usize),
    );
    let mut gates: Vec<_> = limit("duplicate-rate")
        .map(Gate::DuplicateRate)
        .into_iter()
        .chain(limit("duplicate-tokens").map(Gate::DuplicateTokens))
        .collect();
    let configuration = Configuration {
        include_generated: matches.get_flag("include-generated"),
        include_build_output: matches.get_flag("include-build-output"),
        include_evidence: true,
        detect_duplicates: matches.get_flag("detect-duplicates") || !gates.is_empty(),
        minimum_duplicate_tokens: count("min-duplicate-tokens").unwrap_or_default(),
        minimum_duplicate_lines: count("min-duplicate-lines"),
    };
    gates.extend(text(matches, "max-complexity").map(|class| Gate::Complexity(class.to_owned())));
    gates.extend(
        METRIC_GATES
            .into_iter()
            .filter_map(|(name, read)| Some(Gate::Member(name, read, limit(name)?))),
    );
    let (opened, project) = analyses::open(workspaces, text(matches, "path"), None, control)?;
    let options = Options {
        configuration,
        projects: project.as_deref().into_iter().collect(),
        not_loaded: analyses::not_loaded(&opened, project.as_deref())?,
        ..Options::new(workspaces.start())
    };
    let mut snapshot = std::mem::ManuallyDrop::new(analyze(&opened.snapshot, &options, control)?);
    apply_gates(&mut snapshot, &gates);
    let report = match text(matches, "format") {
        Some("sarif") => sarif::of_snapshot(&snapshot),
        Some("html") => html(&snapshot),
        Some("console") if !matches.get_flag("snapshot") => console(&snapshot),
        _ => to_json(&*snapshot),
    };
    let verdict = if snapshot.quality_gates.iter().all(|it| it.passed) {
        Verdict::Passed
    } else if snapshot.not_loaded.is_empty() {
        Verdict::Failed
    } else {
        Verdict::Unknown
    };
    Ok(Outcome { report, verdict, not_loaded: options.not_loaded })
}

fn console(snapshot: &Snapshot) -> String {
    let mut lines = vec![analyze_project::coverage(snapshot)];
    lines.extend(snapshot.not_loaded.iter().cloned());
    lines.extend(
        snapshot.ranking().iter().take(RANKED).map(|(_, member)| analyze_project::row(member).text),
    );
    let duplicates = &snapshot.duplicates;
    lines.extend(duplicates.enabled.then(|| {
        format!(
            "{} groups of duplicates, {}% of the tokens",
            duplicates.clone_groups.len(),
            duplicates.duplicate_rate.value.unwrap_or(0.0)
        )
    }));
    let mut groups: Vec<_> = duplicates.clone_groups.iter().collect();
    groups.sort_by_key(|it| std::cmp::Reverse(it.duplicate_token_count));
    for group in groups.into_iter().take(RANKED) {
        let places: Vec<_> = group
            .occurrences
            .iter()
            .map(|it| format!("{}:{}", it.file_path, it.location.start_line))
            .collect();
        lines.push(format!(
            "  {} tokens: {}",
            group.normalized_token_count,
            crate::tools::parts::some_of(&places, 4)
        ));
    }
    for gate in &snapshot.quality_gates {
        let place = gate
            .location
            .as_ref()
            .map(|at| format!("  {}:{}", at.file_path, at.start_line))
            .unwrap_or_default();
        let outcome = if gate.passed {
            "passed".to_owned()
        } else {
            format!("failed: {} has {}{place}", gate.subject, gate.actual)
        };
        lines.push(format!("--max-{} {} {outcome}", gate.metric, gate.threshold));
    }
    lines.join("\n") + "\n"
}

fn run_compare(matches: &ArgMatches, workspaces: &Workspaces) -> Result<Outcome, ToolError> {
    let read = |name| {
        analyses::read(
            workspaces,
            workspaces.start(),
            text(matches, name).unwrap_or_default(),
            name,
        )
    };
    let (baseline, current) = (read("baseline")?, read("current")?);
    let comparison = compare(&baseline, &current);
    let report = match text(matches, "format") {
        Some("json") => to_json(&comparison),
        Some("sarif") => sarif::of_comparison(&comparison),
        _ => {
            let mut lines = vec![compare_snapshots::counts_line(&comparison)];
            lines.extend(comparison.not_loaded.iter().cloned());
            lines
                .extend(comparison.changes().into_iter().map(|it| compare_snapshots::row(it).text));
            lines.join("\n") + "\n"
        }
    };
    // A gap in the baseline alone is only named: otherwise the change that mends the project could
    // never pass.
    let verdict = if !matches.get_flag("fail-on-regression") {
        Verdict::Passed
    } else if !current.not_loaded.is_empty() {
        Verdict::Unknown
    } else if comparison.regressions().next().is_some() {
        Verdict::Failed
    } else if comparison.findings.iter().any(|finding| finding.is_undecided()) {
        Verdict::Undecided
    } else {
        Verdict::Passed
    };
    Ok(Outcome { report, verdict, not_loaded: comparison.not_loaded })
}
