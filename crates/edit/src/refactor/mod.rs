//! The refactorings. Each only makes a [`Plan`]. [`refactor`] proves that, and writes it.

pub mod change_signature;
pub mod delete_symbol;
pub mod extract_interface;
pub mod extract_method;
pub mod fix_code;
mod initializers;
pub mod inline;
mod mending;
pub mod move_symbol;
mod unseen;

use std::sync::Arc;

use sharpsight_check::{Change, Changes, Diagnostics, changes_between, new_errors};
use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::{Control, Opened, Snapshot, write};

use crate::change::{Outcome, SourceChange, update_listings};
use crate::proof::{self, Intent};
use crate::session::{self, Session};
use crate::{Conflict, EditError, Risk};

/// What a refactoring means to do.
#[derive(Default)]
pub struct Plan {
    /// What it does, as an order: `extract Total from Cart.Pay`.
    pub action: String,
    pub change: SourceChange,
    pub intent: Intent,
    pub risks: Vec<Risk>,
    /// What the caller should know and cannot see in the diff, each a short sentence.
    pub notes: Vec<String>,
    /// This is set if names may be qualified, and `using`s removed, to keep what the code means.
    pub mending: Option<mending::Mending>,
    /// Whether it makes names bind. The errors that those had hidden are then none of its making.
    pub uncovers_errors: bool,
}

/// A plan, with what binding its result has shown.
pub struct Verdict {
    pub action: String,
    pub outcome: Outcome,
    pub conflicts: Vec<Conflict>,
    pub risks: Vec<Risk>,
    pub notes: Vec<String>,
    /// The errors that it may bring, where a missing package or a generator leaves them in doubt.
    pub doubts: Diagnostics,
    /// The solution with the change. A refactoring that was refused at once has none.
    after: Option<Arc<Snapshot>>,
}

impl Verdict {
    pub fn is_safe(&self) -> bool {
        self.conflicts.is_empty() && self.risks.is_empty()
    }

    /// What it does to the solution's errors and warnings. That takes a check of the whole solution.
    pub fn changes(&self, before: &Snapshot, control: &Control) -> Result<Changes, AnalysisError> {
        self.after.as_ref().map_or(Ok(Changes::default()), |after| {
            changes_between(before, after, Change::Edit, control)
        })
    }
}

pub fn prove(
    before: &Snapshot,
    mut plan: Plan,
    control: &Control,
) -> Result<Verdict, AnalysisError> {
    update_listings(before, &mut plan.change);
    control.report("Binding again");
    let mut round = 0;
    let (outcome, after, differences) = loop {
        let outcome = plan.change.outcome()?;
        let after = outcome.snapshot(before, false, control)?;
        let differences = proof::compare((before, &after), &outcome, &plan.intent, control)?;
        if round == mending::ROUNDS || !plan.mend((before, &after), &differences, round, control)? {
            break (outcome, after, differences);
        }
        round += 1;
    };
    let Plan { action, risks, mut notes, uncovers_errors, .. } = plan;
    let mut conflicts: Vec<_> = differences.into_iter().map(|it| it.conflict).collect();
    let mut doubts = new_errors(before, &after, Change::Edit, control)?;
    let mut errors = std::mem::take(&mut doubts.found);
    errors.retain(|error| !proof::came_along((before, &after), &outcome, error, control));
    if uncovers_errors {
        let uncovered = errors.drain(..);
        notes.extend(
            uncovered
                .map(|it| format!("then {}:{} has {} {}", it.file, it.line, it.code, it.message)),
        );
    }
    proof::add_errors(&mut conflicts, errors);
    Ok(Verdict { action, outcome, conflicts, risks, notes, doubts, after: Some(after) })
}

/// What a caller wants done with a refactoring that holds.
#[derive(Clone, Copy)]
pub struct Consent {
    pub writes: bool,
    pub accepts_risks: bool,
}

/// Plans and proves a refactoring, gives what `answer` makes of it, and writes it if that is asked.
///
/// `answer` runs before the write, so that a call which fails has written nothing. For a preview, a
/// refusal is an answer like any other.
pub fn refactor<S: Session, Answer>(
    session: &S,
    consent: Consent,
    plan: impl FnOnce(&Snapshot, &Control) -> Result<Plan, EditError>,
    answer: impl FnOnce(&Opened, &Verdict) -> Result<Answer, S::Error>,
) -> Result<Answer, S::Error> {
    let _turn = consent.writes.then(write::take_turn);
    let opened = if consent.writes { session::open_settled(session)? } else { session.open()? };
    let (snapshot, control) = (&*opened.snapshot, session.control());
    let verdict = match plan(snapshot, control) {
        Ok(plan) => prove(snapshot, plan, control).map_err(EditError::from)?,
        Err(EditError::Refused(mut conflicts)) => {
            proof::put_in_order(&mut conflicts);
            let outcome = SourceChange::default().outcome().map_err(EditError::from)?;
            let (action, risks, notes, doubts) = Default::default();
            Verdict { action, outcome, conflicts, risks, notes, doubts, after: None }
        }
        Err(error) => return Err(error.into()),
    };
    if consent.writes && !verdict.conflicts.is_empty() {
        return Err(EditError::Refused(verdict.conflicts).into());
    }
    if consent.writes && !verdict.risks.is_empty() && !consent.accepts_risks {
        return Err(EditError::RefactoringRisks(verdict.risks).into());
    }
    let edits = verdict.outcome.file_edits(snapshot);
    if verdict.conflicts.is_empty() {
        session::check_writable(snapshot, &edits)?;
    }
    let answer = answer(&opened, &verdict)?;
    if consent.writes && !edits.is_empty() {
        session::write(session, snapshot, &format!("the edit to {}", verdict.action), &edits)?;
    }
    Ok(answer)
}
