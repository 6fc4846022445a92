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

use sharpsight_check::{Change, Changes, Diagnostics, changes_at_stake, changes_between};
use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::{Control, Opened, Snapshot};

use crate::change::{Outcome, SourceChange, update_listings};
use crate::proof::{self, Intent};
use crate::session::{Prepared, Session, commit, writable_edits};
use crate::{Conflict, EditError, Risk};

/// It is only a warning, but the hidden member may have uses that do not spell it, as `Add` has.
const HIDES_INHERITED_MEMBER: &str = "CS0108";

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

fn prove(before: &Snapshot, mut plan: Plan, control: &Control) -> Result<Verdict, AnalysisError> {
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
    let Plan { action, intent, risks, mut notes, uncovers_errors, .. } = plan;
    let mut conflicts: Vec<_> = differences.into_iter().map(|it| it.conflict).collect();
    let bounds = intent.bounds_errors.then_some(&intent.filter);
    let Changes { errors: mut doubts, warnings, .. } =
        changes_at_stake(before, &after, Change::Edit, bounds, control)?;
    let mut errors = std::mem::take(&mut doubts.found);
    errors.extend(warnings.into_iter().filter(|it| it.code == HIDES_INHERITED_MEMBER));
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

/// Proves a refactoring that has been planned. One that could not be planned, for what the code
/// does, gets a verdict with those conflicts.
pub fn verdict_on(
    snapshot: &Snapshot,
    plan: Result<Plan, EditError>,
    control: &Control,
) -> Result<Verdict, EditError> {
    match plan {
        Ok(plan) => Ok(prove(snapshot, plan, control)?),
        Err(EditError::Refused(mut conflicts)) => {
            proof::put_in_order(&mut conflicts);
            let outcome = SourceChange::default().outcome()?;
            let (action, risks, notes, doubts) = Default::default();
            Ok(Verdict { action, outcome, conflicts, risks, notes, doubts, after: None })
        }
        Err(error) => Err(error),
    }
}

/// Plans and proves a refactoring, gives what `answer` makes of it, and writes it if that is asked.
/// For a preview, a refusal is an answer like any other.
pub fn refactor<S: Session, Answer>(
    session: &S,
    consent: Consent,
    plan: impl Fn(&Snapshot, &Control) -> Result<Plan, EditError>,
    answer: impl Fn(&Opened, &Verdict) -> Result<Answer, S::Error>,
) -> Result<Answer, S::Error> {
    let control = session.control();
    let judge = |snapshot: &Snapshot| verdict_on(snapshot, plan(snapshot, control), control);
    if !consent.writes {
        let opened = session.open()?;
        let verdict = judge(&opened.snapshot)?;
        if verdict.conflicts.is_empty() {
            writable_edits(&opened.snapshot, &verdict.outcome)?;
        }
        return answer(&opened, &verdict);
    }
    commit(session, |opened| {
        let verdict = judge(&opened.snapshot)?;
        if !verdict.conflicts.is_empty() {
            return Err(EditError::Refused(verdict.conflicts).into());
        }
        if !verdict.risks.is_empty() && !consent.accepts_risks {
            return Err(EditError::RefactoringRisks(verdict.risks).into());
        }
        Ok(Prepared {
            edits: writable_edits(&opened.snapshot, &verdict.outcome)?,
            action: format!("the edit to {}", verdict.action),
            answer: answer(opened, &verdict)?,
        })
    })
}
