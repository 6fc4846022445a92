//! Why there is no snapshot to answer from.

use std::time::Duration;

use sharpsight_project::LoadError;

pub(crate) const OUTSIDE_HINT: &str =
    "Use a path inside it, or start sharpsight with a --root that holds both.";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkspaceError {
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The message names the path, and what it lies outside of.
    #[error("{0}")]
    OutsideRoot(String),
    #[error("the solution has {count} source files; the limit is {limit}")]
    TooManyFiles { count: usize, limit: usize },
    #[error("the solution has {bytes} bytes of source; the limit is {limit}")]
    TooManyBytes { bytes: u64, limit: u64 },
    #[error("the call was cancelled")]
    Cancelled,
    #[error("the call took longer than {} s", .0.as_secs())]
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
