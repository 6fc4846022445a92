//! Why an edit was not written.

use sharpsight_frameworks::Site;
use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::write::WriteError;
use sharpsight_workspace::{Snapshot, WorkspaceError};

use crate::Conflict;

/// Something that an edit may break, though all still compiles.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Risk {
    pub message: String,
    /// How to keep an outside name, if there is a way.
    pub keep: Option<String>,
    /// The places that bear on it, and that stay as they are.
    pub sites: Vec<Site>,
}

pub enum EditError {
    /// The edit could not be worked out or checked.
    Analysis(AnalysisError),
    /// The new name would change what the code means.
    Conflicts(Vec<Conflict>),
    /// The outside world goes by the old name, and the caller has not accepted that.
    Risks(Vec<Risk>),
    /// A refactoring cannot keep what the code means or does, at these sites.
    Refused(Vec<Conflict>),
    /// A refactoring has risks, and the caller has not accepted them.
    RefactoringRisks(Vec<Risk>),
    /// A use of the old name may lie in what was not read. Each sentence names one such place.
    Unread(Vec<String>),
    /// The writer refused or failed. The message has paths relative to the solution.
    Write { error: WriteError, message: String },
}

impl EditError {
    pub(crate) fn of_write(snapshot: &Snapshot, error: WriteError) -> Self {
        Self::Write { message: snapshot.shorten_paths(&error.to_string()), error }
    }
}

impl From<AnalysisError> for EditError {
    fn from(error: AnalysisError) -> Self {
        Self::Analysis(error)
    }
}

impl From<WorkspaceError> for EditError {
    fn from(error: WorkspaceError) -> Self {
        Self::Analysis(error.into())
    }
}
