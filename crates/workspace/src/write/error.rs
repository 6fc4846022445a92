//! Why files were not written.

use std::path::{Path, PathBuf};
use std::{fmt, io};

#[derive(Debug)]
pub struct WriteError {
    pub refusal: Refusal,
    pub path: PathBuf,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Stale,
    ReadOnly,
    Locked,
    /// The call was cancelled, ran out of time, or its process was told to end.
    Stopped,
    /// It lies outside this root, or with none outside the default boundary.
    Outside(Option<PathBuf>),
    /// It belongs to git or to a restored package.
    NotTheUsers(&'static str),
    /// It lies in this worktree, and the solution in another.
    OtherWorktree(PathBuf),
    /// The encoding of this name cannot hold this text.
    Encoding(&'static str, String),
    /// The new text repeats the U+FFFD that stands for bytes which could not be decoded, and would
    /// overwrite them.
    BadBytes,
    /// Two paths lead to it, and their edits differ.
    Linked,
    Exists,
    Failed(String),
    /// A write failed, and so did putting this file back.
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
            Refusal::Outside(_) => ("outside_root", crate::error::OUTSIDE_HINT),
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

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.path.display())?;
        match &self.refusal {
            Refusal::Stale => write!(f, "has changed since it was read"),
            Refusal::ReadOnly => write!(f, "is read-only, or its folder is"),
            Refusal::Locked => write!(f, "is locked by another program"),
            Refusal::Stopped => write!(f, "was about to be written when the call was stopped"),
            Refusal::Outside(Some(root)) => write!(f, "is outside the root {}", root.display()),
            Refusal::Outside(None) => {
                write!(f, "is outside the solution and its repository, or leads there")
            }
            Refusal::BadBytes => {
                write!(
                    f,
                    "has bytes that are not text in its encoding, and the edit would turn them \
                     into U+FFFD"
                )
            }
            Refusal::NotTheUsers(owner) => write!(f, "belongs to {owner}"),
            Refusal::OtherWorktree(tree) => {
                write!(f, "is in another git worktree than the solution: {}", tree.display())
            }
            Refusal::Encoding(name, text) => write!(f, "is in {name}, which cannot hold `{text}`"),
            Refusal::Linked => write!(f, "is a link to a file that needs other edits"),
            Refusal::Exists => write!(f, "exists already"),
            Refusal::Failed(cause) => write!(f, "cannot be written: {cause}"),
            Refusal::NotRestored(cause) => {
                write!(f, "could not be put back after a failed write: {cause}")
            }
        }
    }
}

impl std::error::Error for WriteError {}
