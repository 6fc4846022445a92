//! Finds the source file that a path in a request means.

use sharpsight_vfs::path;
use sharpsight_workspace::{Snapshot, SourceFile};

use crate::error::{AnalysisError, ErrorKind};
use crate::nearest::nearest;
use crate::scope::Scope;

/// How many file names an error suggests. Each may be that of several files.
const MAX_SUGGESTED_NAMES: usize = 2;

/// Like [`find_file`], but a path may also be relative to a project that the request names.
pub(super) fn find_file_in<'s>(
    scope: &Scope<'s>,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let paths: Vec<_> =
        scope.named_projects().iter().map(|project| path::join(&project.folder, written)).collect();
    match scope.snapshot.files().iter().find(|file| paths.contains(&file.path)) {
        Some(file) => Ok(file),
        None => find_file(scope.snapshot, written),
    }
}

/// Finds a file by its path; failing that, whatever its letter case; failing that, by the end of
/// its path, if only one file has that ending.
pub fn find_file<'s>(
    snapshot: &'s Snapshot,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let readings = snapshot.candidate_paths(written);
    for reading in &readings {
        // A polyfill stems from nothing written, so answers place it in its modelled file.
        let modelled = snapshot.files().iter().filter(|file| file.derivation.is_some());
        if let Some(file) = real_files(snapshot).chain(modelled).find(|file| file.path == *reading)
        {
            return Ok(file);
        }
    }
    for reading in &readings {
        let relative = snapshot.relative(reading);
        let is_it = |file: &&SourceFile| path::same_name(&file.relative_path, &relative);
        if let Some(file) = real_files(snapshot).find(is_it) {
            return Ok(file);
        }
    }
    let ending = format!("/{}", written.replace('\\', "/").to_lowercase());
    let with_ending: Vec<_> = real_files(snapshot)
        .filter(|file| file.relative_path.to_lowercase().ends_with(&ending))
        .collect();
    if let [only] = with_ending[..] {
        return Ok(only);
    }

    let unread = snapshot.unread_files().iter().find(|file| readings.contains(&file.error.path));
    let message = match unread {
        Some(file) => snapshot.shorten_paths(&file.error.to_string()),
        None if with_ending.is_empty() => {
            format!("{written} is not a C# file of the solution's projects")
        }
        None => format!("{} files are named {written}", with_ending.len()),
    };
    let candidates = files_named_like(snapshot, file_name(&ending));
    Err(AnalysisError::new(ErrorKind::FileNotFound, message).with_candidates(candidates))
}

/// The files that exist on disk, unlike the one that holds a project's implicit usings.
fn real_files(snapshot: &Snapshot) -> impl Iterator<Item = &SourceFile> {
    snapshot.files().iter().filter(|file| !file.is_synthetic)
}

/// The relative paths of the files whose names are most like `name`.
fn files_named_like(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let paths = || real_files(snapshot).map(|file| file.relative_path.as_str());
    let mut found = Vec::new();
    for alike in nearest(name, paths().map(file_name)).into_iter().take(MAX_SUGGESTED_NAMES) {
        found.extend(paths().filter(|path| file_name(path) == alike).map(str::to_owned));
    }
    found
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
