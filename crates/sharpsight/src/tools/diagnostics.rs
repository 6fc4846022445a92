//! How errors and warnings read, whoever found them.

use std::collections::BTreeMap;

use serde_json::json;
use sharpsight_check::{Changes, Diagnostic, Diagnostics, Doubt, Severity};

use super::parts;
use crate::answer::{Entry, List, Origin, Report, Row, counted};
use crate::server::Call;

pub const NEW_ERRORS: (&str, &str) = ("new error", "new errors");
const MAX_UNCHECKED: usize = 8;
/// A message that occurs this often stands once in text, above its places.
const FEWEST_GROUPED: usize = 3;

/// A list of diagnostics under their files.
pub fn list<'a>(
    field: &'static str,
    nouns: (&'static str, &'static str),
    found: impl Iterator<Item = &'a Diagnostic>,
) -> List<'a> {
    let entries = found.map(|diagnostic| Entry::new(origin(diagnostic), move || row(diagnostic)));
    List::new(field, nouns, entries).counting_files()
}

/// An entry for each diagnostic. JSON keeps their order. Text has the errors first, and of each
/// severity first the messages that are rare, under their files, and then each frequent one.
pub fn entries<'a, I: IntoIterator<Item = &'a Diagnostic>>(
    found: I,
    call: &Call,
) -> impl Iterator<Item = Entry<'a>> + use<'a, I> {
    let mut found: Vec<_> = found.into_iter().map(|diagnostic| (diagnostic, None)).collect();
    if !call.paging().is_json() {
        let mut positions = BTreeMap::<String, Vec<usize>>::new();
        for (position, (diagnostic, _)) in found.iter().enumerate() {
            if diagnostic.line > 0 {
                positions.entry(diagnostic.wording()).or_default().push(position);
            }
        }
        for same in positions.values().filter(|same| same.len() >= FEWEST_GROUPED) {
            for &position in same {
                found[position].1 = Some(same[0]);
            }
        }
        found.sort_by_key(|&(diagnostic, group)| (std::cmp::Reverse(diagnostic.severity), group));
    }
    found.into_iter().map(|(diagnostic, group)| {
        let row = if group.is_some() { grouped_row } else { row };
        Entry::new(origin(diagnostic), move || row(diagnostic))
    })
}

/// Completes a report whose last list is that of the new errors.
pub fn add_changes<'a>(report: &mut Report<'a>, changes: &'a Changes, call: &Call) {
    if let Some(errors) = report.lists.last_mut() {
        errors.add_to_totals(balance(changes.mended.len(), changes.remaining));
    }
    set_balance(report, changes);
    add_side_effects(report, changes, call);
}

/// Adds the possible errors and the warnings that a change brought.
pub fn add_side_effects<'a>(report: &mut Report<'a>, changes: &'a Changes, call: &Call) {
    add_doubts(report, &changes.errors);
    if !changes.warnings.is_empty() {
        let nouns = ("new warning", "new warnings");
        report.lists.push(List::new("newWarnings", nouns, entries(&changes.warnings, call)));
    }
}

/// Adds the line `0 new errors, 1 mended, 5 remain` to a report that has no list of new errors.
pub fn add_balance(report: &mut Report<'_>, changes: &Changes) {
    let new = counted(changes.errors.found.len(), NEW_ERRORS);
    report.head.push(format!("{new}, {}", balance(changes.mended.len(), changes.remaining)));
    set_balance(report, changes);
}

fn set_balance(report: &mut Report<'_>, changes: &Changes) {
    report.set("mendedErrors", changes.mended.len());
    report.set("remainingErrors", changes.remaining);
}

/// What follows the count of new errors: `13 mended, 5 remain`.
pub fn balance(mended: usize, remaining: usize) -> String {
    format!("{mended} mended, {}", counted(remaining, ("remains", "remain")))
}

/// `2 errors, 1 warning`. Errors are counted even if there is none.
pub fn tally(count: impl Fn(Severity) -> usize) -> String {
    let mut parts = vec![counted(count(Severity::Error), ("error", "errors"))];
    let lesser = [
        (Severity::Warning, ("warning", "warnings")),
        (Severity::Info, ("info", "infos")),
        (Severity::Hidden, ("hidden", "hidden")),
    ];
    for (severity, nouns) in lesser {
        if count(severity) > 0 {
            parts.push(counted(count(severity), nouns));
        }
    }
    parts.join(", ")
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
    let lists = [
        (Severity::Error, "possibleErrors", ("possible error", "possible errors")),
        (Severity::Warning, "possibleWarnings", ("possible warning", "possible warnings")),
    ];
    for (severity, field, nouns) in lists {
        let doubtful = diagnostics.doubtful.iter().filter(|(_, it)| it.severity == severity);
        let entries = doubtful.map(|(doubt, diagnostic)| {
            Entry::new(origin(diagnostic), move || doubtful_row(doubt, diagnostic))
        });
        let list = List::new(field, nouns, entries).of_doubts();
        if !list.entries.is_empty() {
            report.lists.push(list);
        }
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

/// `error CS0103 nothing named total is in scope; the nearest is Total`
/// Only the place, under the message and the file.
fn grouped_row(diagnostic: &Diagnostic) -> Row {
    let headings = vec![diagnostic.wording(), diagnostic.file.clone()];
    Row { headings, text: format!("{}:{}", diagnostic.line, diagnostic.column), ..row(diagnostic) }
}

/// The line and column and then the wording, under the file.
pub fn row(diagnostic: &Diagnostic) -> Row {
    let Diagnostic { file, line, column, code, message, fix, frameworks, .. } = diagnostic;
    let severity = diagnostic.severity.name();
    // Line 0 stands for the whole file or project.
    let (line, column) = if *line > 0 { (Some(line), Some(column)) } else { (None, None) };
    let mut text = diagnostic.wording();
    if let (Some(line), Some(column)) = (line, column) {
        text = format!("{line}:{column} {text}");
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

pub fn doubtful_row(doubt: &Doubt, diagnostic: &Diagnostic) -> Row {
    let (cause, explanation) = (doubt.name(), doubt.reason());
    let mut row = row(diagnostic);
    row.headings.insert(0, format!("not certain, since {explanation}"));
    row.json["cause"] = json!(cause);
    if let Some(generator) = doubt.generator() {
        row.json["generator"] = json!(generator);
    }
    row
}
