//! Why files were not written.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[error("{path} {refusal}")]
pub struct WriteError {
    pub refusal: Refusal,
    pub path: PathBuf,
}

/// Each message completes a sentence whose subject is the path.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("has changed since it was read")]
    Stale,
    #[error("is read-only, or its folder is")]
    ReadOnly,
    #[error("is locked by another program")]
    Locked,
    /// The call was cancelled, ran out of time, or its process was told to end.
    #[error("was about to be written when the call was stopped")]
    Stopped,
    #[error("is outside the root {0}")]
    OutsideRoot(PathBuf),
    /// No root was given, and the file lies outside the default boundary.
    #[error("is outside the solution and its repository, or leads there")]
    OutsideBoundary,
    /// The file belongs to git or to a restored package.
    #[error("belongs to {0}")]
    NotTheUsers(&'static str),
    #[error("is in another git worktree than the solution: {0}")]
    OtherWorktree(PathBuf),
    /// The encoding of this name cannot hold this text.
    #[error("is in {0}, which cannot hold `{1}`")]
    Encoding(&'static str, String),
    /// The new text repeats the U+FFFD that stands for bytes which could not be decoded, and would
    /// overwrite them.
    #[error(
        "has bytes that are not text in its encoding, and the edit would turn them into U+FFFD"
    )]
    BadBytes,
    /// Two paths lead to the file, and their edits differ.
    #[error("is a link to a file that needs other edits")]
    Linked,
    #[error("exists already")]
    Exists,
    #[error("cannot be written: {0}")]
    Failed(String),
    #[error("could not be put back after a failed write: {0}")]
    NotRestored(String),
}

impl WriteError {
    pub(super) fn new(refusal: Refusal, path: &Path) -> Self {
        Self { refusal, path: path.to_owned() }
    }

    pub(super) fn from_io(path: &Path, error: &io::Error) -> Self {
        const SHARING_OR_LOCK_VIOLATION: [i32; 2] = [32, 33];
        let is_locked = cfg!(windows)
            && error.raw_os_error().is_some_and(|code| SHARING_OR_LOCK_VIOLATION.contains(&code));
        let refusal = match error.kind() {
            _ if is_locked => Refusal::Locked,
            io::ErrorKind::WouldBlock => Refusal::Locked,
            io::ErrorKind::Interrupted => Refusal::Stopped,
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Refusal::ReadOnly
            }
            _ => Refusal::Failed(error.to_string()),
        };
        Self::new(refusal, path)
    }

    /// A stable name for the cause, and what to try next.
    pub fn describe(&self) -> (&'static str, &'static str) {
        match self.refusal {
            Refusal::Stale => ("stale_file", "Call again."),
            Refusal::ReadOnly => {
                ("file_read_only", "Make it and its folder writable, or check it out.")
            }
            Refusal::Locked => ("file_locked", "Close the program that holds it, and call again."),
            Refusal::Stopped => ("cancelled", "Call again."),
            Refusal::OutsideRoot(_) | Refusal::OutsideBoundary => {
                ("outside_root", crate::error::OUTSIDE_HINT)
            }
            Refusal::NotTheUsers(_) => {
                ("outside_root", "Only the solution's own files are written.")
            }
            Refusal::OtherWorktree(_) => {
                ("other_worktree", "To edit that tree, pass its solution as `solution`.")
            }
            Refusal::Encoding(..) => (
                "unsupported_encoding",
                "Use other characters, or save the file as UTF-8 with a byte order mark.",
            ),
            Refusal::BadBytes => (
                "unsupported_encoding",
                "Leave that text out of the edit, or set CodePage in the project.",
            ),
            Refusal::Linked => {
                ("linked_file_conflict", "Have the projects include it by one path.")
            }
            Refusal::Exists => {
                ("file_exists", "Move that file away, or leave the file's name as it is.")
            }
            Refusal::Failed(_) => ("write_failed", "Mend the cause, and call again."),
            Refusal::NotRestored(_) => {
                ("partial_write", "Mend the cause; the next edit puts the files back first.")
            }
        }
    }
}
