//! Why there is no snapshot to answer from.

use std::fmt;
use std::time::Duration;

use sharpsight_project::LoadError;

pub(crate) const OUTSIDE_HINT: &str =
    "Use a path inside it, or start sharpsight with a --root that holds both.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkspaceError {
    Load(LoadError),
    /// The message names the path, and what it lies outside of.
    OutsideRoot(String),
    TooManyFiles {
        count: usize,
        limit: usize,
    },
    TooManyBytes {
        bytes: u64,
        limit: u64,
    },
    Cancelled,
    TimedOut(Duration),
}

impl WorkspaceError {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Load(error) => error.code,
            Self::OutsideRoot(_) => "outside_root",
            Self::TooManyFiles { .. } => "too_many_files",
            Self::TooManyBytes { .. } => "input_too_large",
            Self::Cancelled => "cancelled",
            Self::TimedOut(_) => "timed_out",
        }
    }

    /// What to try next.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::Load(_) => {
                "Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder \
                 or .cs file."
            }
            Self::OutsideRoot(_) => OUTSIDE_HINT,
            Self::TooManyFiles { .. } => {
                "Pass a solution filter (.slnf) or one project as `solution`, or raise --max-files."
            }
            Self::TooManyBytes { .. } => {
                "Pass a solution filter (.slnf) or one project as `solution`, or raise \
                 --max-input-bytes."
            }
            Self::Cancelled => "Call again.",
            Self::TimedOut(_) => {
                "Call again, since what has loaded is kept, or raise --timeout-seconds."
            }
        }
    }
}

impl fmt::Display for WorkspaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::OutsideRoot(message) => f.write_str(message),
            Self::TooManyFiles { count, limit } => {
                write!(f, "the solution has {count} source files; the limit is {limit}")
            }
            Self::TooManyBytes { bytes, limit } => {
                write!(f, "the solution has {bytes} bytes of source; the limit is {limit}")
            }
            Self::Cancelled => f.write_str("the call was cancelled"),
            Self::TimedOut(limit) => write!(f, "the call took longer than {} s", limit.as_secs()),
        }
    }
}

impl std::error::Error for WorkspaceError {}

impl From<LoadError> for WorkspaceError {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}
