//! Writes a report that a call asks for, without harming any other kind of file.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use crate::atomic_file::replace;
use crate::error::ToolError;
use crate::server::Call;

/// Replaces a file only if it is empty or `is_ours` by its text. Gives its path.
pub fn write(
    call: &Call,
    base: &Path,
    written: &str,
    text: &str,
    is_ours: impl Fn(&str) -> bool,
) -> Result<PathBuf, ToolError> {
    let file = path::join(base, written);
    let name = path::relative(base, &file);
    if call.workspaces().files().check_root(&file).is_err() {
        return Err(ToolError::new("outside_root", "`output` lies outside the root", "Give a path inside it."));
    }
    let failed = |cause: String| {
        ToolError::new("write_failed", format!("cannot write {name}: {cause}"), "Give another `output`.")
    };
    match std::fs::read(&file) {
        Ok(old) if !old.is_empty() && !is_ours(String::from_utf8_lossy(&old).trim_start_matches('\u{feff}')) => {
            return Err(failed("it exists, and holds something else".to_owned()));
        }
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(failed(error.to_string())),
        _ => {}
    }
    replace(&file, text).map_err(|error| failed(error.kind().to_string()))?;
    Ok(file)
}
