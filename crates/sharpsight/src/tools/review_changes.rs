//! `review_changes`: what the working tree changed since a git revision, and what that broke.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sharpsight_analysis::review;
use sharpsight_analysis::review::{
    ApiBreak, Change, ChangeKind, FileChange, Rebinding, Review, Straggler,
};
use sharpsight_analysis::testing::{TestTargets, find_test_targets};
use sharpsight_complexity::{Options, analyze, compare};
use sharpsight_navigation::{Entity, Location};
use sharpsight_vfs::{GitError, Revision};
use sharpsight_workspace::Snapshot;

use super::{compare_snapshots, diagnostics, get_test_targets, parts};
use crate::answer::{Entry, List, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED_FILES: usize = 6;
/// For more changes than this, finding the tests takes longer than running them all.
const MAX_TRACED: usize = 200;
const HELPER_DEPTH: usize = 2;

pub const TOOL: Tool = Tool {
    name: "review_changes",
    title: "Review changes",
    description: "Call once after editing. What git diff and grep cannot show: new errors, \
                  callers left behind, calls that now bind to another overload, public API \
                  breaks, changed members, complexity regressions and the tests to run.",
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
    let after = &*opened.snapshot;
    let base = call.arguments.text("base").map_or("HEAD", str::trim);
    let revision = read_revision(call, after, base)?;
    let edits = review::edits_back_to(after, &revision);
    let before = if edits.is_empty() {
        opened.snapshot.clone()
    } else {
        after.with_edits(&edits, call.control)?
    };
    let review = review::review(&before, after, call.control)?;
    let touched = review.touched();
    let tests = find_test_targets(
        if touched.len() > MAX_TRACED { &[] } else { &touched },
        HELPER_DEPTH,
        call.control,
    )?;

    let [old, new] = [costs(&before, after, call)?, costs(after, &before, call)?];
    let comparison = compare(&old, &new);
    let commit = &revision.commit[..revision.commit.len().min(10)];
    let mut report = Report {
        head: vec![format!("working tree against {base} ({commit})")],
        ..Report::default()
    };
    report.set("base", base);
    report.set("commit", revision.commit.as_str());
    let (errors, mut left_behind) = errors_with_old_targets(&review);
    // In JSON each list is whole by itself. Text gives a site once.
    if call.paging().has_json() {
        left_behind = review.left_behind.iter().collect();
    }
    report.lists.push(errors.under("new errors"));
    diagnostics::add_doubts(&mut report, &review.errors);
    add_findings(&mut report, &review, left_behind);
    let regressions = comparison.regressions().map(compare_snapshots::entry);
    report.lists.push(
        List::new(
            "complexityRegressions",
            ("complexity regression", "complexity regressions"),
            regressions,
        )
        .under("complexity"),
    );
    add_tests(&mut report, &tests, touched.len());
    add_files(&mut report, &review, &revision, [&before, after]);
    parts::add_gaps(&mut report, &review.gaps);
    report.complete = report.complete.filter(|is_complete| !is_complete);
    call.answer(&opened, report)
}

/// The bounds in the files that the other snapshot has with another text.
fn costs(
    own: &Snapshot,
    other: &Snapshot,
    call: &Call,
) -> Result<sharpsight_complexity::snapshot::Snapshot, ToolError> {
    let keeps = |file: &sharpsight_workspace::SourceFile| {
        other
            .files()
            .binary_search_by(|it| it.relative_path.cmp(&file.relative_path))
            .is_ok_and(|at| other.files()[at].hash != file.hash)
    };
    Ok(analyze(
        own,
        &Options { keeps: &keeps, ..Options::new(&own.solution().directory) },
        call.control,
    )?)
}

/// How the working tree differs from `base`, also in the files that the solution reaches through
/// links.
pub fn read_revision(call: &Call, snapshot: &Snapshot, base: &str) -> Result<Revision, ToolError> {
    call.control.report("Reading the revision");
    let disk = snapshot.disk();
    let mut revision = Revision::read(&disk, &snapshot.solution().directory, base)
        .map_err(|error| failure(error, base))?;
    revision.follow_links(
        &disk,
        snapshot.files().iter().chain(snapshot.markup()).map(|file| &*file.path),
    );
    Ok(revision)
}

fn failure(error: GitError, base: &str) -> ToolError {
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

/// The new errors, each with what its line was bound to before. Also gives the uses left behind
/// that have no error.
fn errors_with_old_targets<'s>(review: &'s Review) -> (List<'s>, Vec<&'s Straggler<'s>>) {
    let (mut entries, mut left_behind) = (Vec::new(), Vec::from_iter(&review.left_behind));
    for error in &review.errors.found {
        let is_on_line = |site: &&Straggler| {
            (site.location.file, site.location.line) == (&error.file, error.line)
        };
        let site =
            left_behind.iter().position(is_on_line).map(|position| left_behind.remove(position));
        entries.push(Entry::new(diagnostics::origin(error), move || {
            let mut row = diagnostics::row(error);
            if let Some(site) = site {
                let was = format!("{}; was {}", row.text, site.was.listed_name());
                row.text = parts::columns([Some(was), Some(site.location.snippet())]);
                row.json["was"] = json!(site.was.id());
            }
            row
        }));
    }
    (
        List::new("newErrors", ("new error", "new errors"), entries.into_iter()).counting_files(),
        left_behind,
    )
}

fn add_findings<'s>(report: &mut Report<'s>, review: &'s Review, left_behind: Vec<&'s Straggler>) {
    let left_behind =
        left_behind.into_iter().map(|site| entry(Some(site.location), move || straggler(site)));
    let rebound =
        review.rebound.iter().map(|site| entry(Some(site.location), move || rebinding(site)));
    let breaks =
        review.api_breaks.iter().map(|found| entry(found.location, move || api_break(found)));
    let members =
        review.changes.iter().map(|it| (it.location, entry(Some(it.location), move || change(it))));
    let files = review
        .file_changes
        .iter()
        .map(|it| (it.location, entry(Some(it.location), move || file_change(it))));
    let mut changes: Vec<_> = files.chain(members).collect();
    changes.sort_by_key(|(at, _)| at.file);
    report.lists.extend([
        List::new("leftBehind", ("use left behind", "uses left behind"), left_behind)
            .under("left behind: no longer bind"),
        List::new("rebound", ("use rebound", "uses rebound"), rebound)
            .under("rebound: not edited, yet mean something else"),
        List::new("apiBreaks", ("API break", "API breaks"), breaks).under("public API breaks"),
        List::new("changes", ("change", "changes"), changes.into_iter().map(|it| it.1))
            .counting_files()
            .under("changes"),
    ]);
}

fn add_tests<'s>(report: &mut Report<'s>, tests: &'s TestTargets, touched: usize) {
    report.notes.extend(tests.commands.iter().map(get_test_targets::command_line));
    report.set(
        "commands",
        tests.commands.iter().map(get_test_targets::command_json).collect::<Value>(),
    );
    let unsure = tests.blindness.sites.len();
    let note = match touched {
        0 => None,
        _ if touched > MAX_TRACED => {
            Some(format!("tests are not traced for more than {MAX_TRACED} changes: run them all"))
        }
        _ if tests.unfollowed + unsure > 0 => Some(format!(
            "other tests may reach the changes, through more than {HELPER_DEPTH} members or \
             unresolved uses"
        )),
        _ => tests.found.is_empty().then(|| "no test reaches the changes".to_owned()),
    };
    if let Some(note) = note {
        report.set("testsNote", note.as_str());
        report.notes.push(note);
    }
    let entries = tests.found.iter().map(get_test_targets::entry);
    report
        .lists
        .push(List::new("tests", ("test to run", "tests to run"), entries).under("tests to run"));
}

/// Accounts for the differing files that have no row.
fn add_files(
    report: &mut Report,
    review: &Review,
    revision: &Revision,
    [before, after]: [&Snapshot; 2],
) {
    let code =
        [before, after].into_iter().flat_map(Snapshot::files).filter(|file| file.origin.is_none());
    let code: BTreeSet<_> = code.map(|file| &file.path).collect();
    let others: Vec<_> = revision
        .files
        .keys()
        .filter(|path| !code.contains(path))
        .map(|path| after.relative(path))
        .collect();
    let submodules: Vec<_> = revision.submodules.iter().map(|path| after.relative(path)).collect();
    let reformatted: Vec<_> = review.reformatted.iter().map(|&path| path.to_owned()).collect();
    if review.changes.is_empty() && review.file_changes.is_empty() {
        report.notes.insert(0, "no C# changed".to_owned());
    }
    for (field, paths, nouns) in [
        (
            "formattingOnly",
            reformatted,
            ("file differs only in layout or comments", "files differ only in layout or comments"),
        ),
        ("otherFiles", others, ("other file differs", "other files differ")),
        (
            "submodules",
            submodules,
            ("submodule differs, and is not compared", "submodules differ, and are not compared"),
        ),
    ] {
        if !paths.is_empty() {
            report.notes.push(format!(
                "{}: {}",
                counted(paths.len(), nouns),
                parts::some_of(&paths, MAX_NAMED_FILES)
            ));
            report.set(
                field,
                json!({"count": paths.len(), "files": paths[..paths.len().min(MAX_NAMED_FILES)]}),
            );
        }
    }
}

fn entry<'s>(at: Option<Location<'s>>, describe: impl Fn() -> (String, Value) + 's) -> Entry<'s> {
    Entry::new(parts::origin(at), move || {
        let (text, fields) = describe();
        Row {
            headings: at.iter().map(|at| at.file.to_owned()).collect(),
            text,
            json: parts::placed(at, fields),
        }
    })
}

fn site_text(at: Location, what: String, enclosing: Option<Entity>) -> String {
    let place = format!("{}:{} {what}", at.line, at.column);
    parts::columns([Some(place), enclosing.map(|it| it.short_name()), Some(at.snippet())])
}

fn straggler(&Straggler { location, enclosing, was }: &Straggler) -> (String, Value) {
    let json = json!({"was": was.id(), "enclosing": enclosing.map(|it| it.short_name()), "source": location.snippet()});
    (site_text(location, format!("was {}", was.listed_name()), enclosing), json)
}

fn rebinding(&Rebinding { location, enclosing, was, now }: &Rebinding) -> (String, Value) {
    let name = if was.listed_name() == now.listed_name() {
        Entity::full_name
    } else {
        Entity::listed_name
    };
    let json = json!({
        "was": was.id(),
        "now": now.id(),
        "enclosing": enclosing.map(|it| it.short_name()),
        "source": location.snippet(),
    });
    (site_text(location, format!("was {}, now {}", name(&was), name(&now)), enclosing), json)
}

fn api_break(found: &ApiBreak) -> (String, Value) {
    (
        format!("{}: {}", found.entity.listed_name(), found.reason),
        json!({"id": found.entity.id(), "reason": found.reason}),
    )
}

fn change(change: &Change) -> (String, Value) {
    let (entity, kind) = (change.entity, change.kind);
    let was = change.before.filter(|_| kind == ChangeKind::Signature).map(|it| it.signature());
    let was = was.filter(|was| *was != entity.signature());
    // A line of the old file would mislead.
    let line = if kind == ChangeKind::Removed {
        String::new()
    } else {
        format!("{} ", change.location.line)
    };
    let uses = Some(change.unedited_uses).filter(|&count| count > 0);
    let text = parts::columns([
        Some(format!("{line}{} {}", kind.name(), entity.listed_name())),
        was.as_ref().map(|was| format!("was: {was}")),
        uses.map(|count| {
            format!(
                "({})",
                counted(count, ("unedited use still binds", "unedited uses still bind"))
            )
        }),
    ]);
    let json = json!({"change": kind.name(), "id": entity.id(), "kind": entity.kind(), "was": was, "uneditedUses": uses});
    (text, json)
}

fn file_change(change: &FileChange) -> (String, Value) {
    (change.what.to_owned(), json!({"change": "file", "what": change.what}))
}
