//! Previews a rename, or writes one that is proved to be safe.

use sharpsight_navigation::select_to_edit;
use sharpsight_workspace::{Control, Opened, Snapshot};

use super::{Rename, RenameOptions, plan_rename};
use crate::EditError;
use crate::session::{Prepared, Session, commit, writable_edits};

#[derive(Clone, Copy)]
pub struct RenameRequest<'a> {
    pub symbol: &'a str,
    /// The project whose symbol is meant.
    pub project: Option<&'a str>,
    pub new_name: &'a str,
    pub options: RenameOptions,
    /// Whether to write though the outside world goes by the old name.
    pub accepts_risks: bool,
}

impl RenameRequest<'_> {
    fn plan<'s>(
        self,
        snapshot: &'s Snapshot,
        control: &'s Control,
    ) -> Result<Rename<'s>, EditError> {
        let entity = select_to_edit(snapshot, self.symbol, self.project, control)?;
        Ok(plan_rename(entity, self.new_name, self.options, control)?)
    }
}

/// Works out a rename with its conflicts, and fails if its files could not be written.
pub fn preview_rename<'s>(
    snapshot: &'s Snapshot,
    request: RenameRequest,
    control: &'s Control,
) -> Result<Rename<'s>, EditError> {
    let rename = request.plan(snapshot, control)?;
    writable_edits(snapshot, &rename.outcome)?;
    Ok(rename)
}

/// Writes a rename if it is safe, and gives what `answer` makes of it.
pub fn apply_rename<S: Session, Answer>(
    session: &S,
    request: RenameRequest,
    answer: impl Fn(&Opened, &Rename) -> Result<Answer, S::Error>,
) -> Result<Answer, S::Error> {
    commit(session, |opened| {
        let rename = request.plan(&opened.snapshot, session.control())?;
        if !rename.conflicts.is_empty() {
            return Err(EditError::Conflicts(rename.conflicts).into());
        }
        if !rename.gaps.is_empty() {
            return Err(EditError::Unread(rename.gaps).into());
        }
        if !rename.risks.is_empty() && !request.accepts_risks {
            return Err(EditError::Risks(rename.risks).into());
        }
        Ok(Prepared {
            edits: writable_edits(&opened.snapshot, &rename.outcome)?,
            action: format!("renaming {} to {}", rename.subject.short_name(), request.new_name),
            answer: answer(opened, &rename)?,
        })
    })
}
