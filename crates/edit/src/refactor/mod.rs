//! The refactorings. Each only makes a [`Plan`]. [`refactor`] proves that, and writes it.

pub mod extract_method;
pub mod inline;
mod unseen;

use std::sync::Arc;

use sharpsight_check::{Change, Changes, Diagnostics, changes_between, new_errors};
use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::{Control, Opened, Snapshot, write};

use crate::change::{Outcome, SourceChange};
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

pub fn prove(before: &Snapshot, plan: Plan, control: &Control) -> Result<Verdict, AnalysisError> {
    let Plan { action, change, intent, risks, notes } = plan;
    let outcome = change.outcome()?;
    control.report("Binding again");
    let after = outcome.snapshot(before, false, control)?;
    let differences = proof::compare((before, &after), &outcome, &intent, control)?;
    let mut conflicts: Vec<_> = differences.into_iter().map(|it| it.conflict).collect();
    let mut doubts = new_errors(before, &after, Change::Edit, control)?;
    proof::add_errors(&mut conflicts, std::mem::take(&mut doubts.found));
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
