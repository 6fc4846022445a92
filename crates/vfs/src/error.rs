//! Why a file could not be read.

use std::path::{Path, PathBuf};
use std::{fmt, io};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    NotFound,
    /// The path, or the target of a link on it, lies outside this root.
    OutsideRoot(PathBuf),
    TooLarge {
        limit: u64,
    },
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.cause {
            Cause::NotFound => write!(f, "{path} does not exist"),
            Cause::OutsideRoot(root) => write!(f, "{path} is outside the root {}", root.display()),
            Cause::TooLarge { limit } => {
                write!(f, "{path} is larger than the limit of {limit} bytes")
            }
            Cause::Io(message) => write!(f, "{path} cannot be read: {message}"),
        }
    }
}

impl std::error::Error for Error {}
