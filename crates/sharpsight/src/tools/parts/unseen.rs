//! Says what an answer could not see: what did not load, and what did not bind.

use serde_json::json;
use sharpsight_navigation::{Blindness, Cause, Unresolved};

use super::{columns, first, origin, row_at, some_of};
use crate::answer::{Entry, List, Report, Row};

const MAX_GAPS: usize = 5;
const MAX_NAMED_REFERENCES: usize = 4;

/// Marks a result that was told without its framework's package.
pub const BY_NAME: &str = "(by name)";

/// Names the projects and files that were not read. Without any, the answer is complete.
pub fn add_gaps(report: &mut Report, gaps: &[String]) {
    let shown = capped_gaps(gaps, MAX_GAPS);
    if !shown.is_empty() {
        report.set("notLoaded", shown.clone());
    }
    report.notes.extend(shown);
    report.complete = Some(gaps.is_empty());
}

/// Like [`add_gaps`], for an answer that makes no claim to be complete when everything loaded.
pub fn note_not_loaded(report: &mut Report, gaps: &[String]) {
    if !gaps.is_empty() {
        add_gaps(report, gaps);
    }
}

/// The first `most` sentences about what did not load, and one that counts the rest.
pub fn capped_gaps(gaps: &[String], most: usize) -> Vec<String> {
    let mut shown = first(gaps, most).to_vec();
    if gaps.len() > most {
        shown.push(format!("{} more did not load: see project_overview", gaps.len() - most));
    }
    shown
}

/// Says whether the answer is complete, and lists the unresolved sites after its results.
pub fn add_completeness<'s>(report: &mut Report<'s>, blindness: &'s Blindness) {
    add_gaps(report, &blindness.gaps);
    let mut causes = Vec::new();
    for sites in blindness.sites.chunk_by(|a, b| a.cause == b.cause) {
        let (code, meaning, fix) = sites[0].cause.describe();
        report.digest.push(format!("{} unresolved, {meaning}: {fix}", sites.len()));
        let fix = detailed_fix(blindness, sites[0].cause);
        causes.push(json!({"cause": code, "count": sites.len(), "fix": fix}));
    }
    if !causes.is_empty() {
        report.set("unresolvedCauses", causes);
    }
    let sites = blindness.sites.iter();
    let entries =
        sites.map(|site| Entry::new(origin(site.location), move || site_row(blindness, site)));
    report.lists.push(List::new("unresolved", ("unresolved", "unresolved"), entries).of_doubts());
}

/// How to mend a cause. For missing packages, it names them.
fn detailed_fix(blindness: &Blindness, cause: Cause) -> String {
    let (_, _, fix) = cause.describe();
    if cause == Cause::MissingPackage && !blindness.missing_references.is_empty() {
        let names = some_of(&blindness.missing_references, MAX_NAMED_REFERENCES);
        return format!("{fix}; absent: {names}");
    }
    fix.to_owned()
}

fn site_row(blindness: &Blindness, site: &Unresolved) -> Row {
    let at = site.location;
    let (code, meaning, _) = site.cause.describe();
    let enclosing = site.enclosing.map(|entity| entity.selector());
    let source = at.snippet();
    let mut fields = json!({"cause": code, "enclosing": enclosing, "source": source});
    let mut meaning = meaning.to_owned();
    if let Some(generator) = site.generator {
        fields["generator"] = json!(generator);
        meaning += &format!(" ({generator})");
    }
    let text = columns([Some(format!("{}:{}", at.line, at.column)), enclosing, Some(source)]);
    let mut row = row_at(at, text, fields);
    let fix = detailed_fix(blindness, site.cause);
    row.headings.insert(0, format!("unresolved, {meaning}: {fix}"));
    row
}

/// Explains [`BY_NAME`], if any results have that mark.
pub fn note_by_name(report: &mut Report, count: usize) {
    if count > 0 {
        report.notes.push(format!(
            "{count} {BY_NAME}: a package is missing, so told by the project's references, usings \
             and names"
        ));
    }
}
