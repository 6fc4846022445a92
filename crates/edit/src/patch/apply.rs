//! Applies patches: finds what they would break, on a snapshot in memory, and then writes them.

use sharpsight_check::{Change, Changes, changes_between};
use sharpsight_workspace::{Control, Opened, Snapshot};

use super::Patch;
use crate::EditError;
use crate::change::{Outcome, SourceChange, update_listings};
use crate::session::{Prepared, Session, commit, writable_edits};

/// A change of text, with what writing it would bring about.
pub struct CheckedPatch {
    /// The patches of text and of declarations that it was made from.
    pub patches: Vec<Patch>,
    pub outcome: Outcome,
    /// The errors that it brings and mends, in any file.
    pub changes: Changes,
    /// One sentence for each problem that it brings to loading the solution.
    pub load_problems: Vec<String>,
}

/// What is to be written, and the patches that it was made from.
pub struct Patches {
    pub(super) patches: Vec<Patch>,
    pub(super) change: SourceChange,
}

impl From<Patch> for Patches {
    fn from(patch: Patch) -> Self {
        let mut change = SourceChange::default();
        patch.add_to(&mut change);
        Self { patches: vec![patch], change }
    }
}

impl CheckedPatch {
    fn of(
        before: &Snapshot,
        patches: Vec<Patch>,
        outcome: Outcome,
        control: &Control,
    ) -> Result<Self, EditError> {
        let mut changes = Changes::default();
        let mut load_problems = Vec::new();
        match outcome.snapshot(before, false, control) {
            Ok(after) => {
                changes = changes_between(before, &after, Change::Edit, control)?;
                for problem in after.load_diagnostics() {
                    if !before.load_diagnostics().contains(problem) {
                        load_problems.push(after.shorten_paths(&problem.message));
                    }
                }
            }
            // An edit that leaves the solution unloadable is still the caller's to make.
            Err(error) => {
                load_problems.push(format!("the solution no longer loads: {}", error.message))
            }
        }
        Ok(Self { patches, outcome, changes, load_problems })
    }
}

/// Checks and writes the patches that `plan` makes, and gives what `answer` makes of them.
pub fn apply_patch<S: Session, Answer>(
    session: &S,
    plan: impl Fn(&Snapshot) -> Result<Patches, S::Error>,
    answer: impl Fn(&Opened, &CheckedPatch) -> Result<Answer, S::Error>,
) -> Result<Answer, S::Error> {
    commit(session, |opened| {
        let before = &*opened.snapshot;
        let Patches { patches, mut change } = plan(before)?;
        update_listings(before, &mut change);
        let outcome = change.outcome().map_err(EditError::from)?;
        let edits = writable_edits(before, &outcome)?;
        let checked = CheckedPatch::of(before, patches, outcome, session.control())?;
        let action = match &edits[..] {
            [only] => format!("patching {}", before.relative(&only.path)),
            several => format!("patching {} files", several.len()),
        };
        Ok(Prepared { edits, action, answer: answer(opened, &checked)? })
    })
}
