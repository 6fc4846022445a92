//! The output formats of `check`.

use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};
use sharpsight_check::{Diagnostic, Doubt, Severity};
use sharpsight_complexity::sarif;
use sharpsight_complexity::snapshot::Location;
use sharpsight_syntax::LineColumn;
use sharpsight_vfs::path;

use super::Outcome;
use crate::answer::counted;
use crate::tools::diagnostics;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Full,
    MsBuild,
    GitHub,
    Sarif,
    Json,
}

/// A diagnostic as every format but JSON shows it. One that is in doubt is a note, so that no program
/// takes it for an error.
struct Finding<'a> {
    diagnostic: &'a Diagnostic,
    severity: Severity,
    message: String,
    /// From the working directory, where a terminal and a CI runner look for it.
    file: String,
}

impl Format {
    pub const NAMES: [&str; 5] = ["full", "msbuild", "github", "sarif", "json"];

    pub fn named(name: &str) -> Self {
        match name {
            "msbuild" => Self::MsBuild,
            "github" => Self::GitHub,
            "sarif" => Self::Sarif,
            "json" => Self::Json,
            _ => Self::Full,
        }
    }

    /// All that goes to stdout.
    pub fn findings(self, outcome: &Outcome) -> String {
        let findings = findings(outcome);
        match self {
            Self::Full => {
                let shown = findings.iter().map(|finding| with_source(outcome, finding) + "\n\n");
                shown.collect::<String>() + &summary(outcome)
            }
            Self::MsBuild => findings.iter().map(msbuild_line).collect(),
            Self::GitHub => findings.iter().map(github_command).collect(),
            Self::Sarif => {
                sarif::log(findings.iter().map(sarif_result).collect(), &outcome.load_failures)
            }
            Self::Json => format!("{:#}\n", json_of(outcome)),
        }
    }
}

fn findings<'a>(outcome: &'a Outcome) -> Vec<Finding<'a>> {
    let directory = std::env::current_dir().unwrap_or_default();
    let finding = |diagnostic: &'a Diagnostic, doubt: Option<Doubt>| {
        let mut message = diagnostic.message_with_fix();
        if !diagnostic.frameworks.is_empty() {
            message += &format!(" [{}]", diagnostic.frameworks.join(", "));
        }
        if let Some(doubt) = doubt {
            message += &format!(" (not certain, since {})", doubt.reason());
        }
        let file: PathBuf = path::join(&outcome.snapshot.solution().directory, &diagnostic.file);
        Finding {
            diagnostic,
            severity: if doubt.is_some() { Severity::Info } else { diagnostic.severity },
            message: message.replace(['\r', '\n'], " "),
            file: path::relative(&directory, &file),
        }
    };
    let doubtful = outcome.doubtful.iter().map(|(doubt, it)| finding(it, Some(*doubt)));
    outcome.found.iter().map(|it| finding(it, None)).chain(doubtful).collect()
}

/// What was not checked, and then the totals, which a terminal shows last.
pub fn summary(outcome: &Outcome) -> String {
    let mut totals = match outcome.balance {
        None => diagnostics::tally(|severity| outcome.count(severity)),
        Some((mended, remaining)) => {
            let errors = counted(outcome.count(Severity::Error), diagnostics::NEW_ERRORS);
            let warnings =
                counted(outcome.count(Severity::Warning), ("new warning", "new warnings"));
            format!("{errors}, {}, {warnings}", diagnostics::balance(mended, remaining))
        }
    };
    if !outcome.doubtful.is_empty() {
        totals += &format!(", {} not certain", outcome.doubtful.len());
    }
    if !outcome.load_failures.is_empty() {
        totals += ", and not all of the code loaded";
    }
    outcome.unchecked.iter().chain([&totals]).map(|line| format!("{line}\n")).collect()
}

/// The message above its line of source, with a caret under the place.
fn with_source(outcome: &Outcome, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hidden => Level::NOTE,
    };
    let Diagnostic { file, line, column, end, code, .. } = finding.diagnostic;
    let mut group = Group::with_title(level.primary_title(&finding.message).id(code));
    let snapshot = outcome.snapshot;
    let sources = [snapshot.markup(), snapshot.generator_inputs(), snapshot.files()];
    if let Some(source) = sources.into_iter().flatten().find(|it| it.relative_path == *file) {
        let offset = |line, column| source.lines().offset(LineColumn { line, column });
        if let Some((line_start, start)) = offset(*line, 1).zip(offset(*line, *column)) {
            let text = source.text[line_start as usize..].split(['\r', '\n']).next().unwrap_or("");
            let end = end.and_then(|(line, column)| offset(line, column)).unwrap_or(start);
            let within_line = |offset: u32| ((offset - line_start) as usize).min(text.len());
            let caret = AnnotationKind::Primary.span(within_line(start)..within_line(end));
            let snippet = Snippet::source(text).line_start(*line as usize).path(&finding.file);
            group = group.element(snippet.annotation(caret));
        }
    }
    Renderer::styled().render(&[group])
}

/// `Cart.cs(12,9): error CS0103: nothing named total is in scope`
fn msbuild_line(finding: &Finding) -> String {
    let Finding { diagnostic: Diagnostic { line, column, code, .. }, severity, message, file } =
        finding;
    format!("{file}({line},{column}): {} {code}: {message}\n", severity.name())
}

/// A workflow command, which GitHub Actions shows as an annotation.
fn github_command(finding: &Finding) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let Diagnostic { line, column, code, .. } = finding.diagnostic;
    let command = match finding.severity {
        Severity::Info | Severity::Hidden => "notice",
        severity => severity.name(),
    };
    let (file, title, message) = (property(&finding.file), property(code), data(&finding.message));
    format!("::{command} file={file},line={line},col={column},title={title}::{message}\n")
}

fn sarif_result(finding: &Finding) -> Value {
    let Diagnostic { line, column, end, code, .. } = finding.diagnostic;
    let (end_line, end_column) = end.unwrap_or((*line, *column));
    let location = Location {
        file_path: finding.file.clone(),
        start_line: *line,
        start_column: *column,
        end_line,
        end_column,
        ..Location::default()
    };
    let level = match finding.severity {
        Severity::Info | Severity::Hidden => "note",
        severity => severity.name(),
    };
    sarif::result(code, level, &finding.message, Some(&location))
}

/// The rows are those of `get_diagnostics`, with paths from the solution's folder.
fn json_of(outcome: &Outcome) -> Value {
    let found: Value = outcome.found.iter().map(|it| diagnostics::row(it).json).collect();
    let doubtful = outcome.doubtful.iter();
    let doubtful: Value =
        doubtful.map(|(doubt, it)| diagnostics::doubtful_row(doubt, it).json).collect();
    let mut summary = json!({
        "errors": outcome.count(Severity::Error),
        "warnings": outcome.count(Severity::Warning),
    });
    if let Some((mended, remaining)) = outcome.balance {
        summary["mendedErrors"] = json!(mended);
        summary["remainingErrors"] = json!(remaining);
    }
    json!({"summary": summary, "diagnostics": found, "notCertain": doubtful, "unchecked": outcome.unchecked})
}
