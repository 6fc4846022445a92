//! How errors and warnings read, whoever found them.

use serde_json::json;
use sharpsight_check::{Diagnostic, Diagnostics, Doubt};

use super::parts;
use crate::answer::{Entry, List, Origin, Report, Row};

const MAX_UNCHECKED: usize = 8;

/// A list of diagnostics under their files.
pub fn list<'a>(
    field: &'static str,
    nouns: (&'static str, &'static str),
    found: impl Iterator<Item = &'a Diagnostic>,
) -> List<'a> {
    List::new(
        field,
        nouns,
        found.map(|diagnostic| Entry::new(origin(diagnostic), move || row(diagnostic))),
    )
    .counting_files()
}

/// Adds what was not checked, and the list of what may be errors, after a report's own list.
pub fn add_doubts<'a>(report: &mut Report<'a>, diagnostics: &'a Diagnostics) {
    let unchecked = &diagnostics.unchecked[..diagnostics.unchecked.len().min(MAX_UNCHECKED)];
    let more = diagnostics.unchecked.len() - unchecked.len();
    let more = (more > 0).then(|| format!("{more} more did not load: see project_overview"));
    let unchecked: Vec<_> = unchecked.iter().cloned().chain(more).collect();
    if !unchecked.is_empty() {
        report.set("unchecked", unchecked.clone());
    }
    report.notes.extend(unchecked);
    let entry = |(doubt, diagnostic): &'a (Doubt, Diagnostic)| {
        Entry::new(origin(diagnostic), move || {
            let (Row { headings, text, json }, (cause, unless)) =
                (row(diagnostic), doubt.describe());
            let headings =
                [format!("not certain, since {unless}")].into_iter().chain(headings).collect();
            Row { headings, text, json: parts::joined(json, json!({"cause": cause})) }
        })
    };
    if !diagnostics.doubtful.is_empty() {
        let nouns = ("possible error", "possible errors");
        report.lists.push(
            List::new("possibleErrors", nouns, diagnostics.doubtful.iter().map(entry)).of_doubts(),
        );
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
    let place = if *line > 0 { format!("{line}:{column} ") } else { String::new() };
    let only =
        if frameworks.is_empty() { String::new() } else { format!(" [{}]", frameworks.join(", ")) };
    let remedy = fix.as_ref().map(|fix| format!("; {fix}")).unwrap_or_default();
    let json = json!({
        "severity": severity,
        "code": code,
        "message": message,
        "fix": fix,
        "file": file,
        "line": (*line > 0).then_some(line),
        "column": (*line > 0).then_some(column),
        "endLine": diagnostic.end.map(|end| end.0),
        "endColumn": diagnostic.end.map(|end| end.1),
        "source": diagnostic.source,
        "project": diagnostic.project,
        "frameworks": frameworks,
        "test": diagnostic.in_test,
        "generated": diagnostic.is_generated,
    });
    Row {
        headings: vec![file.clone()],
        text: format!("{place}{severity} {code}{only} {message}{remedy}"),
        json: parts::sparse(json),
    }
}
