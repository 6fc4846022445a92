//! Why a file could not be read.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path} {cause}")]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

/// Each message completes a sentence whose subject is the path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("does not exist")]
    NotFound,
    /// The path, or the target of a link on it, lies outside this root.
    #[error("is outside the root {0}")]
    OutsideRoot(PathBuf),
    #[error("is larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    #[error("cannot be read: {0}")]
    Io(String),
}

impl Error {
    pub(crate) fn from_io(path: &Path, error: &io::Error, limit: u64) -> Self {
        let cause = match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::NotFound,
            io::ErrorKind::FileTooLarge => Cause::TooLarge { limit },
            _ => Cause::Io(error.to_string()),
        };
        Error { path: path.to_owned(), cause }
    }
}
