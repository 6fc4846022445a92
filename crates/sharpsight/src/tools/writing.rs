//! What the tools that edit source share: a call as an editing session, and how its failures read.

use sharpsight_edit::{Conflict, EditError, Risk, Session};
use sharpsight_frameworks::Site;
use sharpsight_workspace::write::Refusal;
use sharpsight_workspace::{Control, Opened};

use super::parts;
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;

/// How many of the places that spell an outside name a line of text gives.
const MAX_NAMED_SITES: usize = 5;

impl Session for Call<'_> {
    type Error = ToolError;

    fn open(&self) -> Result<Opened, ToolError> {
        Call::open(self)
    }

    fn control(&self) -> &Control {
        self.control
    }

    fn begin_write(&self) -> impl Fn() -> bool {
        Call::begin_write(self)
    }

    fn record_recovery(&self, account: String) {
        Call::record_recovery(self, account);
    }
}

impl From<EditError> for ToolError {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Analysis(error) => error.into(),
            EditError::Conflicts(conflicts) => {
                let count = counted(conflicts.len(), ("conflict", "conflicts"));
                let message = format!("nothing was written: the name has {count}");
                let hint = "Choose another name, or mend these first:";
                let candidates = conflicts.iter().map(conflict_text).collect();
                Self { candidates, ..Self::new("rename_conflict", message, hint) }
            }
            EditError::Refused(conflicts) => {
                let count = counted(conflicts.len(), ("conflict", "conflicts"));
                let message = format!("nothing was written: the edit has {count}");
                let candidates = conflicts.iter().map(conflict_text).collect();
                Self {
                    candidates,
                    ..Self::new("edit_conflict", message, "Mend these first, or use apply_patch:")
                }
            }
            EditError::RefactoringRisks(risks) => {
                let message = format!(
                    "nothing was written: the edit has {}",
                    counted(risks.len(), ("risk", "risks"))
                );
                let candidates = risks.iter().map(risk_text).collect();
                Self {
                    candidates,
                    ..Self::new("edit_risk", message, "Read these, and then pass acceptRisks:")
                }
            }
            EditError::Risks(risks) => {
                let count = counted(risks.len(), ("risk", "risks"));
                let message = format!("nothing was written: the new name has {count}");
                let hint =
                    "Keep the outside names first, or pass acceptRisks and mend the other side:";
                let candidates = risks.iter().map(risk_text).collect();
                Self { candidates, ..Self::new("rename_risk", message, hint) }
            }
            EditError::Unread(gaps) => {
                let message = "nothing was written: a use of the name may lie in what was not read";
                let hint =
                    "Mend these, and call again. preview_rename lists the edits that are known:";
                Self { candidates: gaps, ..Self::new("rename_incomplete", message, hint) }
            }
            EditError::Write { error, mut message } => {
                if !matches!(error.refusal, Refusal::NotRestored(_)) {
                    message += "; nothing was written";
                }
                let (code, hint) = error.describe();
                Self::new(code, message, hint)
            }
        }
    }
}

/// A risk in one line: what goes by the name, where that is spelled, and how to keep it.
pub(super) fn risk_text(risk: &Risk) -> String {
    let mut text = risk.message.clone();
    if !risk.sites.is_empty() {
        let place =
            |site: &Site| if site.text.is_empty() { site.file.clone() } else { site.to_string() };
        let places: Vec<_> = risk.sites.iter().map(place).collect();
        text += &format!(": {}", parts::some_of(&places, MAX_NAMED_SITES));
    }
    if let Some(keep) = &risk.keep {
        text += &format!("; keep it with {keep}");
    }
    text
}

fn conflict_text(Conflict { file, line, column, message }: &Conflict) -> String {
    format!("{file}:{line}:{column} {message}")
}
