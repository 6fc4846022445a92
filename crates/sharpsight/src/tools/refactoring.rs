//! What the refactoring tools share: their last arguments, and how a verdict and a diff read.

use serde_json::json;
use sharpsight_edit::change::{Fate, NewFile, Outcome};
use sharpsight_edit::refactor::{Consent, Plan, Verdict, refactor};
use sharpsight_edit::{Conflict, EditError, Risk};
use sharpsight_frameworks::Site;
use sharpsight_navigation::WHOLE_LINE_BYTES;
use sharpsight_workspace::{Control, Snapshot};

use super::diagnostics;
use super::writing::risk_text;
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip, counted};
use crate::error::ToolError;
use crate::registry::Argument;
use crate::server::Call;

/// How many sites of one risk its JSON has.
const MAX_SITES: usize = 20;
const MAX_HUNK_LINES: usize = 80;

pub(super) const CONSENT: &[Argument] =
    &[Argument::switch("applyEdits", "").writes(), Argument::switch("acceptRisks", "")];

pub(super) const FIELDS: &[(&str, &str)] = &[
    ("safe", "boolean"),
    ("applied", "boolean"),
    ("conflicts", "array"),
    ("risks", "array"),
    ("diff", "array"),
];

/// Runs a refactoring: previews it, or writes it if `applyEdits` is set.
pub(super) fn run(
    call: &Call,
    plan: impl Fn(&Snapshot, &Control) -> Result<Plan, EditError>,
) -> Result<Output, ToolError> {
    let consent = Consent {
        writes: call.arguments.switch("applyEdits"),
        accepts_risks: call.arguments.switch("acceptRisks"),
    };
    refactor(call, consent, plan, |opened, verdict| {
        let snapshot = &*opened.snapshot;
        let changes =
            consent.writes.then(|| verdict.changes(snapshot, call.control)).transpose()?;
        let mut report = describe(snapshot, verdict, consent);
        let Some(changes) = &changes else {
            diagnostics::add_doubts(&mut report, &verdict.doubts);
            report.lists.push(diff_list(snapshot, &verdict.outcome, verdict.conflicts.is_empty()));
            return call.answer(opened, report);
        };
        diagnostics::add_balance(&mut report, changes);
        diagnostics::add_side_effects(&mut report, changes, call);
        report.lists.push(diff_list(snapshot, &verdict.outcome, true));
        call.answer_once(opened, report)
    })
}

fn describe<'a>(snapshot: &Snapshot, verdict: &'a Verdict, consent: Consent) -> Report<'a> {
    let file_count = verdict.outcome.written().count();
    let (action, files) = (&verdict.action, counted(file_count, ("file", "files")));
    let head = match verdict {
        _ if !verdict.conflicts.is_empty() => "refused: nothing can be written".to_owned(),
        _ if file_count == 0 => format!("{action}: nothing to change"),
        _ if consent.writes => format!("{action}: {files} written"),
        _ if verdict.risks.is_empty() => format!("can {action}: {files}, not written"),
        _ => format!("can {action} only with acceptRisks: {files}, not written"),
    };
    let mut report = Report { head: vec![head], notes: verdict.notes.clone(), ..Report::default() };
    report.set("safe", verdict.is_safe());
    report.set("applied", consent.writes && file_count > 0);
    report.set(
        "files",
        verdict.outcome.written().map(|file| snapshot.relative(&file.path)).collect::<Vec<_>>(),
    );
    report.set("notes", verdict.notes.clone());
    report.lists = vec![conflict_list(&verdict.conflicts), risk_list(&verdict.risks)];
    report
}

pub(super) fn conflict_list(conflicts: &[Conflict]) -> List<'_> {
    let row = |Conflict { file, line, column, message }: &Conflict| Row {
        headings: vec![file.clone()],
        text: format!("{line}:{column} {message}"),
        json: json!({"file": file, "line": line, "column": column, "message": message}),
    };
    let entries = conflicts
        .iter()
        .map(move |it| Entry::new(Origin { file: &it.file, ..Origin::default() }, move || row(it)));
    List::new("conflicts", ("conflict", "conflicts"), entries).under("conflicts")
}

pub(super) fn risk_list(risks: &[Risk]) -> List<'_> {
    let row = |risk: &Risk| {
        let site =
            |site: &Site| json!({"file": site.file, "line": site.line, "source": site.source});
        let sites: Vec<_> = risk.sites.iter().take(MAX_SITES).map(site).collect();
        Row {
            headings: vec!["risks".to_owned()],
            text: risk_text(risk),
            json: json!({"message": risk.message, "keep": risk.keep, "siteCount": risk.sites.len(), "sites": sites}),
        }
    };
    let entries = risks.iter().map(move |risk| Entry::new(Origin::default(), move || row(risk)));
    List::new("risks", ("risk", "risks"), entries).of_doubts()
}

/// The hunks of all files. The first of each file starts with a line that names it.
pub(super) fn diff_list<'a>(snapshot: &Snapshot, outcome: &Outcome, is_shown: bool) -> List<'a> {
    let mut hunks = Vec::new();
    for file in outcome.written().filter(|_| is_shown) {
        // Whoever asked for a deletion does not need its text back.
        let mut own = if file.fate == Fate::Deleted { Vec::new() } else { file.hunks() }
            .into_iter()
            .flat_map(in_pieces);
        hunks.push(
            [heading(snapshot, file)].into_iter().chain(own.next()).collect::<Vec<_>>().join("\n"),
        );
        hunks.extend(own);
    }
    hunk_list(hunks)
}

/// A hunk is a row, and a page must have room for one. A type that moves may be far longer.
fn in_pieces(hunk: String) -> Vec<String> {
    let lines: Vec<_> = hunk.lines().collect();
    lines.chunks(MAX_HUNK_LINES).map(|piece| piece.join("\n")).collect()
}

pub(super) fn hunk_list<'a>(hunks: Vec<String>) -> List<'a> {
    let row = |hunk: &str| {
        let lines: Vec<_> = hunk.lines().map(|line| clip(line, WHOLE_LINE_BYTES)).collect();
        let text = lines.join("\n");
        Row { headings: Vec::new(), json: json!(text), text }
    };
    List::new(
        "diff",
        ("hunk", "hunks"),
        hunks.into_iter().map(move |hunk| Entry::new(Origin::default(), move || row(&hunk))),
    )
}

fn heading(snapshot: &Snapshot, file: &NewFile) -> String {
    let name = snapshot.relative(&file.path);
    match (&file.original, &file.fate) {
        (None, _) => format!("+++ {name} (new)"),
        (Some(_), Fate::Deleted) => format!("--- {name} (deleted)"),
        (Some(old), Fate::MovesTo(_)) => {
            format!("+++ {name} (was {})", snapshot.relative(&old.path))
        }
        (Some(_), Fate::Stays | Fate::Generated) => format!("+++ {name}"),
    }
}
