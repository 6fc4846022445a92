//! Why a request has no answer.

use lsp_server::ErrorCode;
use sharpsight_edit::{Conflict, EditError, Risk};
use sharpsight_navigation::{AnalysisError, ErrorKind};
use sharpsight_workspace::WorkspaceError;

/// An editor shows a message in a line or two.
const MAX_REASONS: usize = 3;

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) struct Error {
    pub code: ErrorCode,
    pub message: String,
}

impl Error {
    pub fn failed(message: impl Into<String>) -> Self {
        Self { code: ErrorCode::RequestFailed, message: message.into() }
    }

    /// Fails unless an edit is free of conflicts and risks. The protocol cannot accept a risk.
    pub fn unless_safe(conflicts: &[Conflict], risks: &[Risk]) -> Result<()> {
        let conflicts =
            conflicts.iter().map(|it| format!("{}:{} {}", it.file, it.line, it.message));
        let risks = risks
            .iter()
            .map(|it| format!("{} (the command line can accept this risk)", it.message));
        let reasons: Vec<_> = conflicts.chain(risks).take(MAX_REASONS).collect();
        if reasons.is_empty() { Ok(()) } else { Err(Self::failed(reasons.join("; "))) }
    }
}

impl From<WorkspaceError> for Error {
    fn from(error: WorkspaceError) -> Self {
        let code = match error {
            WorkspaceError::Cancelled => ErrorCode::RequestCanceled,
            _ => ErrorCode::RequestFailed,
        };
        Self { code, message: error.to_string() }
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error.kind {
            ErrorKind::Workspace(error) => error.into(),
            _ => Self::failed(error.message),
        }
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        let refusal = match error {
            EditError::Analysis(error) => return error.into(),
            EditError::Write { message, .. } => return Self::failed(message),
            EditError::Unread(gaps) => return Self::failed(gaps.join("; ")),
            EditError::Conflicts(conflicts) | EditError::Refused(conflicts) => {
                Self::unless_safe(&conflicts, &[])
            }
            EditError::Risks(risks) | EditError::RefactoringRisks(risks) => {
                Self::unless_safe(&[], &risks)
            }
        };
        refusal.err().unwrap_or(Self::failed("the edit is refused"))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self { code: ErrorCode::InvalidParams, message: error.to_string() }
    }
}
