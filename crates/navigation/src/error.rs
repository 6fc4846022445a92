//! Why a question has no answer.

use sharpsight_semantic::Cancelled;
use sharpsight_workspace::WorkspaceError;

#[derive(Debug)]
pub struct AnalysisError {
    pub kind: ErrorKind,
    pub message: String,
    /// What the caller may have meant, best first, each as it would be accepted.
    pub candidates: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidSymbol,
    SymbolNotFound,
    AmbiguousSymbol,
    /// The symbol is of a kind that the question does not apply to.
    WrongKind,
    FileNotFound,
    PositionInvalid,
    ProjectNotFound,
    InvalidPattern,
    InvalidName,
    /// An argument that is meant to be C# is not.
    InvalidCode,
    CannotRename,
    /// A declaration cannot be replaced without harm to what is around it.
    CannotReplace,
    Workspace(WorkspaceError),
}

impl ErrorKind {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidSymbol => "invalid_symbol",
            Self::SymbolNotFound => "symbol_not_found",
            Self::AmbiguousSymbol => "ambiguous_symbol",
            Self::WrongKind => "wrong_symbol_kind",
            Self::FileNotFound => "file_not_found",
            Self::PositionInvalid => "position_invalid",
            Self::ProjectNotFound => "project_not_found",
            Self::InvalidPattern => "invalid_pattern",
            Self::InvalidName => "invalid_name",
            Self::InvalidCode => "invalid_code",
            Self::CannotRename => "cannot_rename",
            Self::CannotReplace => "cannot_replace",
            Self::Workspace(error) => error.code(),
        }
    }
}

impl AnalysisError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), candidates: Vec::new() }
    }

    pub fn with_candidates(self, candidates: Vec<String>) -> Self {
        Self { candidates, ..self }
    }

    /// What to try next.
    pub fn hint(&self) -> &'static str {
        match (&self.kind, self.candidates.is_empty()) {
            (ErrorKind::Workspace(error), _) => error.hint(),
            (ErrorKind::AmbiguousSymbol, _) => "Call again with one of these:",
            (_, false) => "The nearest are:",
            (ErrorKind::InvalidSymbol, _) => {
                "Write Cart.Add, Cart.Add(int), M:Shop.Cart.Add(System.Int32) or src/Cart.cs:42."
            }
            (ErrorKind::SymbolNotFound, _) => {
                "Search with find_symbols, or see what loaded with project_overview."
            }
            (ErrorKind::WrongKind, _) => {
                "Name a type or a member, or look for one with find_symbols."
            }
            (ErrorKind::FileNotFound, _) => {
                "Give a path relative to the solution's folder, or an absolute one."
            }
            (ErrorKind::PositionInvalid, _) => {
                "Give file:line, file:line:column or file:line:name; lines and columns start at 1."
            }
            (ErrorKind::ProjectNotFound, _) => "project_overview lists the projects.",
            (ErrorKind::InvalidName, _) => {
                "Give letters, digits and underscores, starting with no digit."
            }
            (ErrorKind::InvalidCode, _) => "Write it as it would stand in the source.",
            (ErrorKind::CannotRename, _) => {
                "Only what the solution's source declares and names can be renamed."
            }
            (ErrorKind::CannotReplace, _) => {
                "Nothing was written. To change a part of a file, give `file` and `oldString`."
            }
            (ErrorKind::InvalidPattern, _) => {
                "Give a name, a glob such as *Service, or a regex between slashes."
            }
        }
    }
}

impl From<WorkspaceError> for AnalysisError {
    fn from(error: WorkspaceError) -> Self {
        Self {
            message: error.to_string(),
            kind: ErrorKind::Workspace(error),
            candidates: Vec::new(),
        }
    }
}

impl From<Cancelled> for AnalysisError {
    fn from(cancelled: Cancelled) -> Self {
        WorkspaceError::from(cancelled).into()
    }
}
