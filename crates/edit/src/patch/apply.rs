//! Applies a patch: finds what it would break, on a snapshot in memory, and then writes it.

use std::slice;
use std::time::Duration;

use sharpsight_check::{Change, Changes, changes_between};
use sharpsight_workspace::write::{self, Refusal, replaced};
use sharpsight_workspace::{Control, Edit, Opened, Snapshot};

use super::Patch;
use crate::EditError;
use crate::session::{self, Session};

/// How often a patch is worked out when other processes keep changing its file.
const MAX_ATTEMPTS: usize = 4;
/// After this long, a diff settles for hunks that are larger than they need be.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// A patch, with what writing it would bring about.
pub struct CheckedPatch {
    pub patch: Patch,
    pub new_text: String,
    /// The errors that it brings and mends, in any file.
    pub changes: Changes,
    /// One sentence for each problem that it brings to loading the solution.
    pub load_problems: Vec<String>,
}

impl CheckedPatch {
    fn of(before: &Snapshot, patch: Patch, control: &Control) -> Result<Self, EditError> {
        let new_text = replaced(&patch.file.text, &patch.replacements);
        let mut changes = Changes::default();
        let mut load_problems = Vec::new();
        match before.with_edits(&[Edit::text(&patch.file.path, &new_text)], control) {
            Ok(after) => {
                changes = changes_between(before, &after, Change::Edit, control)?;
                for problem in after.load_diagnostics() {
                    if !before.load_diagnostics().contains(problem) {
                        load_problems.push(after.shorten_paths(&problem.message));
                    }
                }
            }
            // An edit that leaves the solution unloadable is still the caller's to make.
            Err(error) => load_problems.push(format!("the solution no longer loads: {error}")),
        }
        Ok(Self { patch, new_text, changes, load_problems })
    }

    /// The changed lines as hunks of a unified diff, with one line of context.
    pub fn hunks(&self) -> Vec<String> {
        let diff = similar::TextDiff::configure()
            .timeout(DIFF_TIMEOUT)
            .diff_lines(&*self.patch.file.text, self.new_text.as_str());
        let mut unified = diff.unified_diff();
        unified.context_radius(1).missing_newline_hint(false);
        let hunks = unified.iter_hunks();
        hunks.map(|hunk| hunk.to_string().replace('\r', "").trim_end().to_owned()).collect()
    }
}

/// Checks and writes the patch that `plan` makes, and gives what `answer` makes of it.
///
/// `answer` runs before the write, so that a call which fails has written nothing. If another
/// process changes the file meanwhile, all starts again from the new text.
pub fn apply_patch<S: Session, Answer>(
    session: &S,
    plan: impl Fn(&Snapshot) -> Result<Patch, S::Error>,
    answer: impl Fn(&Opened, &CheckedPatch) -> Result<Answer, S::Error>,
) -> Result<Answer, S::Error> {
    let _turn = write::take_turn();
    let mut attempts = 0;
    loop {
        attempts += 1;
        let opened = session::open_settled(session)?;
        let before = &*opened.snapshot;
        let patch = plan(before)?;
        let edit = patch.file_edit();
        let edits = slice::from_ref(&edit);
        let failure = match session::check_writable(before, edits) {
            Ok(()) => {
                let checked = CheckedPatch::of(before, patch, session.control())?;
                let answer = answer(&opened, &checked)?;
                let action = format!("patching {}", before.relative(&edit.path));
                match session::write(session, before, &action, edits) {
                    Ok(()) => return Ok(answer),
                    Err(failure) => failure,
                }
            }
            Err(failure) => failure,
        };
        if !is_stale(&failure) || attempts == MAX_ATTEMPTS {
            return Err(failure.into());
        }
    }
}

fn is_stale(failure: &EditError) -> bool {
    matches!(failure, EditError::Write { error, .. } if error.refusal == Refusal::Stale)
}
