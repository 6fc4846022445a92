//! Writes a report that a call asks for, without harming any other kind of file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::write::is_in_git_folder;

use crate::atomic_file;
use crate::error::ToolError;
use crate::server::Call;

/// Where a report may go. It is checked first and written last, so that a call which fails has
/// written nothing.
pub struct Destination {
    file: PathBuf,
    /// The path as answers print it.
    pub name: String,
}

impl Destination {
    /// A tool's `output`, which must lie with the solution in `base`.
    pub fn of(
        call: &Call,
        base: &Path,
        written: &str,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<Self, ToolError> {
        let file = path::join(base, written);
        call.workspaces().check_inside(Some(&path::to_slashes(base)), &file, call.control)?;
        let name = path::relative(base, &file);
        Self::anywhere(file, name, is_ours)
    }

    /// A file outside `.git` that is new, or empty, or that `is_ours` by its text.
    pub fn anywhere(
        file: PathBuf,
        name: String,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<Self, ToolError> {
        let destination = Self { file, name };
        if is_in_git_folder(&Vfs::disk().resolve(&destination.file)) {
            return Err(ToolError {
                code: "outside_root",
                ..destination.failure("it belongs to git")
            });
        }
        match std::fs::metadata(&destination.file) {
            // Where such a link leads has not been checked.
            Err(_) if destination.file.is_symlink() => {
                Err(destination.failure("it is a link that leads nowhere"))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(destination),
            Err(error) => Err(destination.failure(&error.to_string())),
            Ok(found) if !found.is_file() => Err(destination.failure("it is not a regular file")),
            Ok(_) => match std::fs::read(&destination.file) {
                Ok(old) if old.is_empty() || is_ours(&sharpsight_vfs::decode(&old).text) => {
                    Ok(destination)
                }
                Ok(_) => Err(destination.failure("it exists, and holds something else")),
                Err(error) => Err(destination.failure(&error.to_string())),
            },
        }
    }

    pub fn write(&self, call: &Call, text: &str) -> Result<(), ToolError> {
        let should_stop = call.begin_write();
        if should_stop() {
            return Err(ToolError::new(
                "cancelled",
                "the call was stopped; nothing was written",
                "Call again.",
            ));
        }
        self.replace(text)
    }

    pub fn replace(&self, text: &str) -> Result<(), ToolError> {
        atomic_file::replace(&self.file, text).map_err(|error| self.failure(&error.to_string()))
    }

    fn failure(&self, cause: &str) -> ToolError {
        ToolError::new(
            "write_failed",
            format!("cannot write {}: {cause}", self.name),
            "Give another `output`.",
        )
    }
}
