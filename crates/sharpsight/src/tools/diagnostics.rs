//! How errors and warnings read, whoever found them.

use serde_json::json;
use sharpsight_check::{Diagnostic, Diagnostics, Doubt};

use super::parts;
use crate::answer::{Entry, List, Origin, Report, Row, counted};

const MAX_UNCHECKED: usize = 8;

/// A list of diagnostics under their files.
pub fn list<'a>(
    field: &'static str,
    nouns: (&'static str, &'static str),
    found: impl Iterator<Item = &'a Diagnostic>,
) -> List<'a> {
    let entries = found.map(|diagnostic| Entry::new(origin(diagnostic), move || row(diagnostic)));
    List::new(field, nouns, entries).counting_files()
}

/// Adds what was not checked, and the list of what may be errors, after a report's own list.
pub fn add_doubts<'a>(report: &mut Report<'a>, diagnostics: &'a Diagnostics) {
    let unchecked = parts::capped_gaps(&diagnostics.unchecked, MAX_UNCHECKED);
    if !unchecked.is_empty() {
        report.set("unchecked", unchecked.clone());
    }
    report.notes.extend(unchecked);
    if diagnostics.unjudged > 0 {
        report.set("unjudged", diagnostics.unjudged);
        report
            .other_totals
            .push(counted(diagnostics.unjudged, ("use not judged", "uses not judged")));
    }
    if !diagnostics.doubtful.is_empty() {
        let entries = diagnostics.doubtful.iter().map(|(doubt, diagnostic)| {
            Entry::new(origin(diagnostic), move || doubtful_row(doubt, diagnostic))
        });
        let nouns = ("possible error", "possible errors");
        report.lists.push(List::new("possibleErrors", nouns, entries).of_doubts());
    }
}

pub fn origin(diagnostic: &Diagnostic) -> Origin<'_> {
    Origin {
        project: &diagnostic.project,
        file: &diagnostic.file,
        in_test: diagnostic.in_test,
        ..Origin::default()
    }
}

/// `12:9 error CS0103 nothing named total is in scope; the nearest is Total`
pub fn row(diagnostic: &Diagnostic) -> Row {
    let Diagnostic { file, line, column, code, message, fix, frameworks, .. } = diagnostic;
    let severity = diagnostic.severity.name();
    // Line 0 stands for the whole file or project.
    let (line, column) = if *line > 0 { (Some(line), Some(column)) } else { (None, None) };
    let mut text = format!("{severity} {code}");
    if let (Some(line), Some(column)) = (line, column) {
        text = format!("{line}:{column} {text}");
    }
    if !frameworks.is_empty() {
        text += &format!(" [{}]", frameworks.join(", "));
    }
    text += &format!(" {message}");
    if let Some(fix) = fix {
        text += &format!("; {fix}");
    }
    let json = json!({
        "severity": severity,
        "code": code,
        "message": message,
        "fix": fix,
        "file": file,
        "line": line,
        "column": column,
        "endLine": diagnostic.end.map(|(line, _)| line),
        "endColumn": diagnostic.end.map(|(_, column)| column),
        "source": diagnostic.source,
        "project": diagnostic.project,
        "frameworks": frameworks,
        "test": diagnostic.in_test,
        "generated": diagnostic.is_generated,
    });
    Row { headings: vec![file.clone()], text, json: parts::sparse(json) }
}

fn doubtful_row(doubt: &Doubt, diagnostic: &Diagnostic) -> Row {
    let (cause, explanation) = (doubt.name(), doubt.reason());
    let mut row = row(diagnostic);
    row.headings.insert(0, format!("not certain, since {explanation}"));
    row.json["cause"] = json!(cause);
    if let Some(generator) = doubt.generator() {
        row.json["generator"] = json!(generator);
    }
    row
}
