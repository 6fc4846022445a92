//! What the tools that edit source share: a call as an editing session, and how its failures read.

use sharpsight_edit::{EditError, Session};
use sharpsight_workspace::write::Refusal;
use sharpsight_workspace::{Control, Opened};

use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;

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
                let candidates = conflicts
                    .iter()
                    .map(|it| format!("{}:{}:{} {}", it.file, it.line, it.column, it.message))
                    .collect();
                Self { candidates, ..Self::new("rename_conflict", message, hint) }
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
