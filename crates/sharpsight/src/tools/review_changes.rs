//! `review_changes`: what the working tree changed since a git revision, and what that broke.

use serde_json::{Value, json};
use sharpsight_analysis::review::{
    ApiBreak, Baseline, BaselineError, Change, ChangeKind, FileChange, Finding, Rebinding, Review,
    Straggler, Topic, application_changes, review,
};
use sharpsight_analysis::testing::{MAX_TRACED_CHANGES, TestTargets, tests_near_changes};
use sharpsight_check::Diagnostic;
use sharpsight_complexity::EditedFiles;
use sharpsight_navigation::{Entity, Location};
use sharpsight_vfs::GitError;
use sharpsight_workspace::{Control, Snapshot};

use super::{compare_snapshots, diagnostics, get_test_targets, parts};
use crate::answer::{Entry, List, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_FILES: usize = 6;
const SHOWN_COMMIT_DIGITS: usize = 10;
/// How many members may lie between a change and a test that is listed for it.
const HELPER_DEPTH: usize = 2;

/// Each with its JSON field, its heading, and what the totals call one finding and several.
const TOPICS: [(Topic, &str, &str, (&str, &str)); 7] = [
    (
        Topic::Authorization,
        "authorization",
        "authorization weakened",
        ("loss of authorization", "losses of authorization"),
    ),
    (Topic::Routes, "routes", "routes", ("route changed", "routes changed")),
    (Topic::WireNames, "wireNames", "wire names", ("wire name changed", "wire names changed")),
    (
        Topic::ConfigurationKeys,
        "configurationKeys",
        "configuration keys",
        ("configuration key changed", "configuration keys changed"),
    ),
    (
        Topic::Registrations,
        "registrations",
        "registrations",
        ("change to injection", "changes to injection"),
    ),
    (
        Topic::ProjectReferences,
        "projectReferences",
        "new project references",
        ("new project reference", "new project references"),
    ),
    (
        Topic::Unused,
        "nowUnused",
        "now unused in this solution",
        ("symbol now unused", "symbols now unused"),
    ),
];

pub const TOOL: Tool = Tool {
    name: "review_changes",
    title: "Review changes",
    description: "Call once after editing. What diff and grep miss: new errors, weakened \
                  authorization, changed routes and services, rebound calls, API breaks, code now \
                  unused, complexity regressions and the tests to run.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[Argument::new(
            "base",
            Kind::Text,
            "A git revision; main... is the branch point. Default HEAD",
        )],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("base", "string"),
        ("newErrors", "array"),
        ("authorization", "array"),
        ("routes", "array"),
        ("registrations", "array"),
        ("leftBehind", "array"),
        ("rebound", "array"),
        ("apiBreaks", "array"),
        ("changes", "array"),
        ("complexityRegressions", "array"),
        ("tests", "array"),
        ("commands", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let base = call.arguments.text("base").map_or("HEAD", str::trim);
    let baseline = read_baseline(&opened.snapshot, base, call.control)?;
    let review = review(&baseline, call.control)?;
    let findings = application_changes(&baseline, &review, call.control)?;
    let tests = tests_near_changes(&review, HELPER_DEPTH, call.control)?;
    let commands = tests.as_ref().map(|it| get_test_targets::commands_for(call, it));
    let commands = commands.transpose()?.unwrap_or_default();
    let costs = EditedFiles::analyze(baseline.before(), baseline.after(), call.control)?;
    let costs = costs.compare();

    let commit = baseline.revision.commit.as_str();
    let short_commit = &commit[..commit.len().min(SHOWN_COMMIT_DIGITS)];
    let mut report = Report::default();
    report.head.push(format!("working tree against {base} ({short_commit})"));
    report.set("base", base);
    report.set("commit", commit);
    add_errors(&mut report, call, &review);
    // The first list gives the answer its `total`, and so stays that of the errors.
    report.lists.splice(1..1, application_lists(&findings));
    add_findings(&mut report, &review);
    let regressions = costs.regressions().map(compare_snapshots::entry);
    let nouns = ("complexity regression", "complexity regressions");
    report.lists.push(List::new("complexityRegressions", nouns, regressions).under("complexity"));
    get_test_targets::add_commands(&mut report, &commands);
    add_tests(&mut report, &review, tests.as_ref());
    add_files(&mut report, &review, &baseline);
    // A review never claims to be complete, so only gaps are worth saying.
    parts::note_not_loaded(&mut report, &review.gaps);
    call.answer(&opened, report)
}

/// The solution as it was at the revision `base`.
pub fn read_baseline<'s>(
    snapshot: &'s Snapshot,
    base: &str,
    control: &Control,
) -> Result<Baseline<'s>, ToolError> {
    Baseline::read(snapshot, base, control).map_err(|error| match error {
        BaselineError::Git(error) => git_failure(error, base),
        BaselineError::Workspace(error) => error.into(),
    })
}

fn git_failure(error: GitError, base: &str) -> ToolError {
    match error {
        GitError::NotInstalled => ToolError::new(
            "git_not_found",
            "git is not on PATH",
            "Install git, or use get_diagnostics.",
        ),
        GitError::NoRepository => ToolError::new(
            "not_a_repository",
            "the solution is not in a git repository, so there is nothing to compare with",
            "get_diagnostics lists its errors.",
        ),
        GitError::UnknownRevision => ToolError::new(
            "unknown_revision",
            format!("the repository has no commit `{base}`"),
            "Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for \
             the branch point.",
        ),
        GitError::Failed(message) => ToolError::new(
            "git_failed",
            format!("git failed: {message}"),
            "Mend that and call again.",
        ),
    }
}

/// Adds the new errors, and the uses that no longer bind. Where one line has both, text gives them
/// as one row. In JSON each list is whole by itself.
fn add_errors<'s>(report: &mut Report<'s>, call: &Call, review: &'s Review) {
    let mut left_behind: Vec<_> = review.left_behind.iter().collect();
    let mut errors = Vec::new();
    for error in &review.diagnostics.errors.found {
        let position = left_behind.iter().position(|site| site.is_on_line_of(error));
        let site = position.map(|position| left_behind.remove(position));
        errors.push(Entry::new(diagnostics::origin(error), move || error_row(error, site)));
    }
    if call.paging().has_json() {
        left_behind = review.left_behind.iter().collect();
    }
    let errors = List::new("newErrors", diagnostics::NEW_ERRORS, errors.into_iter());
    report.lists.push(errors.counting_files().under("new errors"));
    diagnostics::add_changes(report, &review.diagnostics, call);

    let sites = left_behind
        .into_iter()
        .map(|site| Entry::new(parts::origin(site.location), move || straggler_row(site)));
    let sites = List::new("leftBehind", ("use left behind", "uses left behind"), sites);
    report.lists.push(sites.under("left behind: no longer bind"));
}

fn application_lists<'s>(findings: &'s [Finding]) -> [List<'s>; TOPICS.len()] {
    TOPICS.map(|(topic, field, heading, nouns)| {
        let own = findings.iter().filter(|finding| finding.topic == topic);
        let entries = own.map(|it| Entry::new(parts::origin(it.location), move || finding_row(it)));
        List::new(field, nouns, entries).under(heading)
    })
}

/// `12 GET /orders  Orders.List  was authorize, now open`
fn finding_row(found: &Finding) -> Row {
    // What was removed has a line only in the old file, which would mislead.
    let line = found.location.filter(|_| found.change != "removed").map(|at| at.line.to_string());
    // The heading says these already.
    let is_said =
        found.topic == Topic::ProjectReferences || matches!(found.change, "weakened" | "unused");
    let change = (!is_said).then(|| found.change.to_owned());
    let start: Vec<_> = [line, change, Some(found.subject.clone())].into_iter().flatten().collect();
    let terms = match (&found.was, &found.now) {
        (Some(was), Some(now)) => Some(format!("was {was}, now {now}")),
        (Some(was), None) => Some(format!("was {was}")),
        (None, now) => now.clone(),
    };
    let text = parts::columns([Some(start.join(" ")), found.detail.clone(), terms]);
    let fields = json!({
        "change": found.change,
        "subject": found.subject,
        "was": found.was,
        "now": found.now,
        "detail": found.detail,
    });
    parts::row_at(found.location, text, fields)
}

fn add_findings<'s>(report: &mut Report<'s>, review: &'s Review) {
    let rebound = review.rebound.iter();
    let rebound =
        rebound.map(|site| Entry::new(parts::origin(site.location), move || rebinding_row(site)));
    let breaks = review.api_breaks.iter();
    let breaks =
        breaks.map(|found| Entry::new(parts::origin(found.location), move || api_break_row(found)));

    let mut changes = Vec::new();
    for change in &review.file_changes {
        let entry = Entry::new(parts::origin(change.location), move || file_change_row(change));
        changes.push((change.location.file, entry));
    }
    for change in &review.changes {
        let entry = Entry::new(parts::origin(change.location), move || change_row(change));
        changes.push((change.location.file, entry));
    }
    changes.sort_by_key(|&(file, _)| file);
    let changes = changes.into_iter().map(|(_, entry)| entry);

    report.lists.extend([
        List::new("rebound", ("use rebound", "uses rebound"), rebound)
            .under("rebound: not edited, yet mean something else"),
        List::new("apiBreaks", ("API break", "API breaks"), breaks).under("public API breaks"),
        List::new("changes", ("change", "changes"), changes).counting_files().under("changes"),
    ]);
}

/// `tests` is `None` if the changes were too many to trace.
fn add_tests<'s>(report: &mut Report<'s>, review: &Review, tests: Option<&'s TestTargets>) {
    if let Some(note) = tests_note(review, tests) {
        report.set("testsNote", note.as_str());
        report.notes.push(note);
    }
    let entries = tests.into_iter().flat_map(get_test_targets::entries);
    let list = List::new("tests", ("test to run", "tests to run"), entries);
    report.lists.push(list.under("tests to run"));
}

fn tests_note(review: &Review, tests: Option<&TestTargets>) -> Option<String> {
    let Some(tests) = tests else {
        return Some(format!(
            "tests are not traced for more than {MAX_TRACED_CHANGES} changes: run them all"
        ));
    };
    let mut notes = Vec::new();
    if tests.unfollowed > 0 {
        notes.push(get_test_targets::beyond_depth(tests, &format!("{HELPER_DEPTH} members")));
    }
    if !tests.blindness.sites.is_empty() {
        notes.push("other tests may reach the changes through unresolved uses".to_owned());
    }
    if !tests.called_unseen.is_empty() {
        let unseen = get_test_targets::behind_unseen_calls(&tests.called_unseen);
        notes.push(format!("not listed: {unseen}"));
    }
    let has_none = tests.found.is_empty() && tests.scenarios.is_empty();
    if notes.is_empty() && has_none && !review.touched().is_empty() {
        return Some("no test reaches the changes".to_owned());
    }
    Some(notes.join("; ")).filter(|note| !note.is_empty())
}

/// Accounts for the differing files that have no row.
fn add_files(report: &mut Report, review: &Review, baseline: &Baseline) {
    if review.changes.is_empty() && review.file_changes.is_empty() {
        report.notes.insert(0, "no C# changed".to_owned());
    }
    let reformatted: Vec<_> = review.reformatted.iter().map(|&path| path.to_owned()).collect();
    let nouns =
        ("file differs only in layout or comments", "files differ only in layout or comments");
    add_paths(report, "formattingOnly", nouns, &reformatted);

    let nouns = ("other file differs", "other files differ");
    add_paths(report, "otherFiles", nouns, &baseline.other_files());

    let submodules = baseline.revision.submodules.iter();
    let submodules: Vec<_> = submodules.map(|path| baseline.after().relative(path)).collect();
    let nouns =
        ("submodule differs, and is not compared", "submodules differ, and are not compared");
    add_paths(report, "submodules", nouns, &submodules);
}

fn add_paths(report: &mut Report, field: &str, nouns: (&str, &str), paths: &[String]) {
    if paths.is_empty() {
        return;
    }
    let names = parts::some_of(paths, MAX_NAMED_FILES);
    report.notes.push(format!("{}: {names}", counted(paths.len(), nouns)));
    report.set(field, json!({"count": paths.len(), "files": parts::first(paths, MAX_NAMED_FILES)}));
}

/// An error, with what its line was bound to before if that is known.
fn error_row(error: &Diagnostic, site: Option<&Straggler>) -> Row {
    let mut row = diagnostics::row(error);
    if let Some(site) = site {
        row.text += &format!("; was {}  {}", site.was.listed_name(), site.location.snippet());
        row.json["was"] = json!(site.was.id());
    }
    row
}

fn straggler_row(site: &Straggler) -> Row {
    let fields = json!({"was": site.was.id()});
    site_row(site.location, site.enclosing, &format!("was {}", site.was.listed_name()), fields)
}

fn rebinding_row(site: &Rebinding) -> Row {
    let (mut was, mut now) = (site.was.listed_name(), site.now.listed_name());
    if was == now {
        (was, now) = (site.was.full_name(), site.now.full_name());
    }
    let fields = json!({"was": site.was.id(), "now": site.now.id()});
    site_row(site.location, site.enclosing, &format!("was {was}, now {now}"), fields)
}

fn site_row(at: Location, enclosing: Option<Entity>, finding: &str, mut fields: Value) -> Row {
    let enclosing = enclosing.map(|entity| entity.short_name());
    fields["enclosing"] = json!(enclosing);
    fields["source"] = json!(at.snippet());
    let place = format!("{}:{} {finding}", at.line, at.column);
    parts::row_at(at, parts::columns([Some(place), enclosing, Some(at.snippet())]), fields)
}

fn api_break_row(found: &ApiBreak) -> Row {
    let text = format!("{}: {}", found.entity.listed_name(), found.reason);
    parts::row_at(found.location, text, json!({"id": found.entity.id(), "reason": found.reason}))
}

fn change_row(change: &Change) -> Row {
    let (entity, kind) = (change.entity, change.kind);
    let mut text = format!("{} {}", kind.name(), entity.listed_name());
    // What was removed has a line only in the old file, which would mislead.
    if kind != ChangeKind::Removed {
        text = format!("{} {text}", change.location.line);
    }
    let mut fields = json!({"change": kind.name(), "id": entity.id(), "kind": entity.kind()});
    if kind == ChangeKind::Signature
        && let Some(before) = change.before
        && before.signature() != entity.signature()
    {
        text += &format!("  was: {}", before.signature());
        fields["was"] = json!(before.signature());
    }
    if change.unedited_uses > 0 {
        let nouns = ("unedited use still binds", "unedited uses still bind");
        text += &format!("  ({})", counted(change.unedited_uses, nouns));
        fields["uneditedUses"] = json!(change.unedited_uses);
    }
    parts::row_at(change.location, text, fields)
}

fn file_change_row(change: &FileChange) -> Row {
    let fields = json!({"change": "file", "what": change.what});
    parts::row_at(change.location, change.what.to_owned(), fields)
}
