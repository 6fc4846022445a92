//! Replaces a file's text in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A longer chain of links is taken for a loop.
const MAX_LINKS: usize = 40;

/// Writes `text` so that a reader sees the old file or the new one, never a part. A link stays a
/// link, even if its target does not exist yet. A read-only file is refused, and so is a folder or
/// a device.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = follow_links(file)?;
    let permissions = permissions_to_keep(&file)?;
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(text.as_bytes())?;
    draft.persist(&file)?;
    Ok(())
}

/// Where a chain of links ends. Unlike `fs::canonicalize`, this needs no file to be there.
fn follow_links(file: &Path) -> io::Result<PathBuf> {
    let mut file = file.to_owned();
    for _ in 0..MAX_LINKS {
        if !file.is_symlink() {
            return Ok(file);
        }
        let target = fs::read_link(&file)?;
        file.pop();
        file.push(target);
    }
    Err(io::Error::other("its links form a loop"))
}

/// The permissions of the file that is there, if there is one. A rename asks only for the right to
/// change the folder, so the right to change the file is checked here.
fn permissions_to_keep(file: &Path) -> io::Result<Option<fs::Permissions>> {
    let old = match fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    if !old.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(file)?;
    Ok(Some(old.permissions()))
}
