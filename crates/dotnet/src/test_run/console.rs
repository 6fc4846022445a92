//! Test results from what a runner prints, for a run that writes no report or ends before it does.

use std::sync::LazyLock;

use regex::Regex;

use super::results::{Frame, Outcome, Report, TestResult};

/// How the runtime starts its last words. It does not translate them.
const CRASHES: [&str; 4] =
    ["Stack overflow.", "Unhandled exception.", "Process terminated.", "Fatal error."];
const MAX_CRASH_LINES: usize = 12;

/// `failed Rows(2) (1s 8ms)`. A test that was cancelled is `failed (canceled) Name`.
static PLATFORM_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^\s*(passed|failed|skipped) (?:\(canceled\) )?(.+) \((?:\d+(?:ms|[dhms]) ?)+\)\s*$",
    )
    .expect("the pattern is valid")
});

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines after the one at `start` that are indented further than it is.
fn details<'a>(lines: &'a [&'a str], start: usize) -> &'a [&'a str] {
    let belongs =
        |line: &&&str| line.trim().is_empty() || indentation(line) > indentation(lines[start]);
    let rest = &lines[start + 1..];
    &rest[..rest.iter().take_while(belongs).count()]
}

/// `from /a/T.dll (net10.0|x64)`, which `dotnet test` prints after a result's message.
fn is_origin(line: &str) -> bool {
    line.trim_start().starts_with("from ") && line.contains('|')
}

/// As [`details`], but `dotnet test` indents only the first line of a message, which goes on to the
/// result's origin.
fn platform_details<'a>(lines: &'a [&'a str], start: usize) -> &'a [&'a str] {
    let rest = &lines[start + 1..];
    let Some(origin) = rest
        .iter()
        .take_while(|line| !PLATFORM_RESULT.is_match(line))
        .position(|line| is_origin(line))
    else {
        return details(lines, start);
    };
    let is_indented = |line: &&&str| line.is_empty() || line.starts_with(' ');
    &rest[..origin + rest[origin..].iter().take_while(is_indented).count()]
}

/// The lines as one text, without the indentation that they share.
fn text_of(lines: &[&str]) -> String {
    let written = || lines.iter().filter(|line| !line.trim().is_empty());
    let shared = written().map(|line| indentation(line)).min().unwrap_or(0);
    written()
        .map(|line| line.get(shared..).unwrap_or(line).trim_end())
        .collect::<Vec<_>>()
        .join("\n")
        .trim_start()
        .to_owned()
}

/// `headings` are the lines that start what the test wrote.
fn result(outcome: Outcome, name: &str, details: &[&str], headings: &[&str]) -> TestResult {
    let is_heading = |line: &&str| headings.contains(&line.trim());
    let (account, written) =
        details.split_at(details.iter().position(is_heading).unwrap_or(details.len()));
    let ends_message = |line: &&str| {
        let line = line.trim_start();
        line == "Stack Trace:" || line.starts_with("at ") && line.contains('(') || is_origin(line)
    };
    let message =
        text_of(&account[..account.iter().position(ends_message).unwrap_or(account.len())]);
    let output =
        text_of(&written.iter().copied().filter(|line| !is_heading(line)).collect::<Vec<_>>());
    let case = TestResult {
        outcome,
        name: name.to_owned(),
        method: name.to_owned(),
        ..TestResult::default()
    };
    match outcome {
        Outcome::Passed => case,
        Outcome::Skipped => {
            TestResult { message: if message.is_empty() { output } else { message }, ..case }
        }
        Outcome::Failed => TestResult {
            message,
            output,
            frames: account.iter().copied().filter_map(Frame::parse).collect(),
            ..case
        },
    }
}

/// Microsoft.Testing.Platform's `--output Detailed`, in English. It is whole if its summary agrees
/// with its lines.
pub(super) fn of_platform(output: &str) -> Report {
    let lines: Vec<_> = output.lines().collect();
    let mut report = Report::default();
    for (at, line) in lines.iter().enumerate() {
        if let Some(found) = PLATFORM_RESULT.captures(line) {
            let outcome = match &found[1] {
                "passed" => Outcome::Passed,
                "skipped" => Outcome::Skipped,
                _ => Outcome::Failed,
            };
            report.results.push(result(
                outcome,
                &found[2],
                platform_details(&lines, at),
                &["Standard output", "Error output"],
            ));
        } else if line.trim_start().starts_with("TearDown failed for test fixture") {
            // NUnit gives the exception on the next line.
            report.errors.push(text_of(&lines[at..lines.len().min(at + 2)]));
        }
    }
    let summarized = |name| {
        lines.iter().rev().find_map(|line| line.trim().strip_prefix(name)?.parse::<usize>().ok())
    };
    let failures = report.results.iter().filter(|result| result.outcome == Outcome::Failed).count();
    report.is_whole = (summarized("total: "), summarized("failed: "))
        == (Some(report.results.len()), Some(failures));
    // This counts the test programs that did not end well.
    report.is_whole &= summarized("error: ").unwrap_or(0) == 0;
    report
}

/// xUnit's `-verbose`, which marks each line at its end: `Shop.Checks.Adds [STARTING]`.
pub(super) fn of_xunit(output: &str) -> Report {
    let lines: Vec<_> = output.lines().collect();
    let mut report = Report::default();
    for (at, line) in lines.iter().enumerate() {
        let line = line.trim();
        if line.starts_with('[')
            && (line.contains(" Cleanup Failure") || line.starts_with("[FATAL ERROR]"))
        {
            let cause = result(Outcome::Failed, line, details(&lines, at), &[]).message;
            report.errors.push(format!("{line}\n{cause}"));
            continue;
        }
        let Some((name, mark)) = line.rsplit_once(" [") else { continue };
        let outcome = match mark.split(']').next() {
            Some("STARTING") => {
                report.unfinished.push(name.to_owned());
                continue;
            }
            Some("FAIL") => Outcome::Failed,
            Some("SKIP" | "NOT RUN") => Outcome::Skipped,
            Some("FINISHED") => Outcome::Passed,
            _ => continue,
        };
        // A test that failed or was skipped also finishes, and is no longer running by then.
        if let Some(running) = report.unfinished.iter().position(|other| other == name) {
            report.unfinished.remove(running);
            report.results.push(result(outcome, name, details(&lines, at), &["Output:"]));
        }
    }
    report
}

/// The start of what the runtime printed as it ended a process, which is where the cause is.
pub(super) fn crash(output: &str) -> Option<String> {
    let start = CRASHES.iter().filter_map(|words| output.find(words)).min()?;
    let is_rule = |line: &&str| line.chars().all(|letter| letter == '-');
    let lines = output[start..].lines().map(str::trim).filter(|line| !is_rule(line));
    Some(lines.take(MAX_CRASH_LINES).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(report: &Report) -> Vec<String> {
        let row = |it: &TestResult| {
            let lines: Vec<_> = it.frames.iter().map(|frame| frame.line).collect();
            format!("{:?}|{}|{}|{}|{lines:?}", it.outcome, it.name, it.message, it.output)
        };
        report.results.iter().map(row).collect()
    }

    #[test]
    fn the_platforms_lines_are_whole_only_if_its_summary_agrees() {
        let output = "passed Rows(1) (1s 3ms)\nfailed Orders (52ms)\n  no\n  way\n    at \
                      T.Orders() in /a/T.cs:5\n  Standard output\n    said 503\n  Error \
                      output\nskipped Later (0ms)\n  Standard output\n    not yet\nTest run \
                      summary: Failed!\n  total: 3\n  failed: 1\n";
        let report = of_platform(output);
        assert_eq!(
            rows(&report),
            [
                "Passed|Rows(1)|||[]",
                "Failed|Orders|no\nway|said 503|[5]",
                "Skipped|Later|not yet||[]"
            ]
        );
        assert!(report.is_whole);
        assert!(!of_platform(&output.replace("total: 3", "total: 4")).is_whole);
    }

    #[test]
    fn xunits_lines_give_the_results_so_far_and_the_running_test() {
        let output = "  T.A [STARTING]\n  T.A [FINISHED] Time: 0s\n  T.B [STARTING]\n  T.Hangs \
                      [STARTING]\n  T.B [FAIL]\n    no\n    Stack Trace:\n      T.cs(8,0): at \
                      T.B()\n  T.B [FINISHED] Time: 0s\n";
        let report = of_xunit(output);
        assert_eq!(rows(&report), ["Passed|T.A|||[]", "Failed|T.B|no||[8]"]);
        assert_eq!(report.unfinished, ["T.Hangs"]);
    }
}
