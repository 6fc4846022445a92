//! What is new since an agent began, which of that it has not been told, and how that reads.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sharpsight_check::{Change, Diagnostic, Severity, changes_at_stake};
use sharpsight_navigation::cut_before;
use sharpsight_vfs::{content_hash, path};
use sharpsight_workspace::{Control, Snapshot};

use crate::{Failure, Moment, Result};

/// With these, a message stays far below the 10,000 characters that Claude Code passes on.
const MAX_LINES: usize = 15;
const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Weight {
    Error,
    /// A missing package or a generator may explain it.
    PossibleError,
    Warning,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Owner {
    Agent,
    /// Another agent in the same tree saw it first.
    OtherAgent,
    /// It came between two turns.
    User,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finding {
    /// It stays the same when lines move.
    key: u64,
    weight: Weight,
    /// Its place and its wording.
    line: String,
    owner: Owner,
    has_held_up_stop: bool,
}

/// The new errors in any file, and the new warnings in changed ones. Paths are given from `folder`.
pub(crate) fn between(
    before: &Arc<Snapshot>,
    now: &Arc<Snapshot>,
    folder: &Path,
    control: &Control,
) -> Result<Vec<Finding>> {
    if Arc::ptr_eq(before, now) {
        return Ok(Vec::new());
    }
    let changes = changes_at_stake(before, now, Change::Edit, None, control)
        .map_err(|error| Failure(error.message))?;
    let path_of = |diagnostic: &Diagnostic| path::join(&now.solution().directory, &diagnostic.file);
    let is_in_changed_file = |diagnostic: &&Diagnostic| {
        let file = path_of(diagnostic);
        let [then, now] = [before, now].map(|it| it.written_source(&file).map(|it| &it.text));
        then != now
    };
    let errors = changes.errors.found.iter().map(|it| (Weight::Error, it, it.wording()));
    let doubts = changes.errors.doubtful.iter().filter(|(_, it)| it.severity == Severity::Error);
    let doubts = doubts.map(|(doubt, it)| {
        (
            Weight::PossibleError,
            it,
            format!("possible {} (not certain, since {})", it.wording(), doubt.reason()),
        )
    });
    let warnings = changes.warnings.iter().filter(is_in_changed_file);
    let warnings = warnings.map(|it| (Weight::Warning, it, it.wording()));

    let (mut found, mut counts) = (Vec::new(), HashMap::new());
    for (weight, diagnostic, wording) in errors.chain(doubts).chain(warnings) {
        let Diagnostic { file, line, column, code, message, .. } = diagnostic;
        let count = counts.entry((file, code, message)).or_insert(0);
        *count += 1;
        let key = content_hash(format!("{file} {code} {message} {count}").as_bytes());
        let position = if *line > 0 { format!(":{line}:{column}") } else { String::new() };
        let mut line =
            format!("{}{position} {wording}", path::relative(folder, &path_of(diagnostic)));
        line.truncate(cut_before(&line, MAX_LINE_BYTES));
        found.push(Finding { key, weight, line, owner: Owner::Agent, has_held_up_stop: false });
    }
    Ok(found)
}

/// Carries over what was known of each finding, and decides whose the fresh ones are. A hook runs
/// right after its agent's step, so an error is the doing of the first agent to see it.
pub(crate) fn settle_owners(
    found: &mut [Finding],
    earlier: &[Finding],
    moment: Moment,
    of_others: impl FnOnce() -> Vec<Finding>,
) {
    let earlier: HashMap<_, _> = earlier.iter().map(|it| (it.key, it)).collect();
    let has_fresh = found.iter().any(|it| !earlier.contains_key(&it.key));
    let others = if has_fresh { of_others() } else { Vec::new() };
    let claimed: HashSet<_> =
        others.iter().filter(|it| it.owner == Owner::Agent).map(|it| it.key).collect();
    for finding in found {
        match earlier.get(&finding.key) {
            Some(known) => {
                (finding.owner, finding.has_held_up_stop) = (known.owner, known.has_held_up_stop)
            }
            None if moment == Moment::Prompt => finding.owner = Owner::User,
            None if claimed.contains(&finding.key) => finding.owner = Owner::OtherAgent,
            None => {}
        }
    }
}

/// The findings that have not been told, or that the last error is mended.
pub(crate) fn news(found: &[Finding], earlier: &[Finding], may_be_mended: bool) -> Option<String> {
    let told: HashSet<_> = earlier.iter().map(|it| it.key).collect();
    let is_worth_telling = |it: &&Finding| it.owner == Owner::Agent || it.weight == Weight::Error;
    let (old, fresh): (Vec<_>, Vec<_>) = found.iter().partition(|it| told.contains(&it.key));
    let fresh: Vec<_> = fresh.into_iter().filter(is_worth_telling).collect();
    let is_mended =
        may_be_mended && earlier.iter().any(is_own_error) && !found.iter().any(is_own_error);

    let count = |weight, noun| {
        let count = fresh.iter().filter(|it| it.weight == weight).count();
        (count > 0).then(|| counted(count, noun))
    };
    let remaining = old.into_iter().filter(|it| is_own_error(it)).count();
    let parts = [
        is_mended.then(|| "the C# errors that your edits brought are all mended".to_owned()),
        count(Weight::Error, "new C# error"),
        count(Weight::PossibleError, "new possible error"),
        count(Weight::Warning, "new warning"),
        (remaining > 0 && !fresh.is_empty())
            .then(|| format!("{} still open", counted(remaining, "earlier error"))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| message(&parts.join(", "), &fresh))
}

/// The agent's own errors, if one of them has not yet kept it from stopping.
pub(crate) fn object_to_stop(findings: &mut [Finding]) -> Option<String> {
    let mut is_first_time = false;
    for finding in findings.iter_mut().filter(|it| is_own_error(it)) {
        is_first_time |= !std::mem::replace(&mut finding.has_held_up_stop, true);
    }
    let errors: Vec<_> = findings.iter().filter(|it| is_own_error(it)).collect();
    let count = counted(errors.len(), "new C# error");
    is_first_time.then(|| {
        message(
            &format!("your edits leave {count}. Mend what you can, and tell the user of the rest"),
            &errors,
        )
    })
}

fn is_own_error(finding: &Finding) -> bool {
    finding.weight == Weight::Error && finding.owner == Owner::Agent
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn message(head: &str, findings: &[&Finding]) -> String {
    let mut lines = vec![format!("sharpsight: {head}")];
    for finding in findings.iter().take(MAX_LINES) {
        let remark =
            if finding.owner == Owner::OtherAgent { " (from another agent's edit)" } else { "" };
        lines.push(format!("{}{remark}", finding.line));
    }
    if findings.len() > MAX_LINES {
        lines.push(format!(
            "and {} more, which `sharpsight check` lists",
            findings.len() - MAX_LINES
        ));
    }
    lines.join("\n")
}
