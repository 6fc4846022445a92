//! Finding the solution for a folder: the closest enclosing one, or else the shallowest below.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use sharpsight_vfs::{Kind, Vfs, path};

use crate::model::{Discovery, LoadError, LoadOptions};
use crate::plan::{SolutionFile, unity};

/// Finds what to load for work in the folder `start`.
pub fn discover(vfs: &Vfs, start: &Path, options: &LoadOptions) -> Result<Discovery, LoadError> {
    let start = path::normalize(start);
    vfs.check_root(&start)?;
    if !vfs.is_dir(&start) {
        return Err(LoadError::new(
            "solution_not_found",
            format!("{} is not a folder", start.display()),
        ));
    }
    if let Some(found) = search_up(vfs, &start, options) {
        return Ok(found);
    }
    let below = search_down(vfs, &start, options);
    // Inside a project that has no solution, the project says more than the folder's loose files.
    match enclosing_folders(vfs, &start, options).find(|folder| has_project(vfs, folder)) {
        Some(folder) if !below.as_ref().is_ok_and(|found| is_solution(&found.path)) => {
            Ok(Discovery { path: folder.to_owned(), others: Vec::new() })
        }
        _ => below,
    }
}

/// The closest solution at or above a folder, or else the closest folder of a project.
pub fn enclosing(vfs: &Vfs, folder: &Path, options: &LoadOptions) -> Option<PathBuf> {
    let project_folder =
        || enclosing_folders(vfs, folder, options).find(|folder| has_project(vfs, folder));
    search_up(vfs, folder, options)
        .map(|found| found.path)
        .or_else(|| project_folder().map(Path::to_owned))
}

pub fn has_project(vfs: &Vfs, folder: &Path) -> bool {
    unity::is_unity_project(vfs, folder)
        || files_in(vfs, folder).any(|file| path::has_extension(&file, "csproj"))
}

pub fn is_solution(file: &Path) -> bool {
    ["sln", "slnx", "slnf"].iter().any(|extension| path::has_extension(file, extension))
}

/// Whether it is a project in any language. A shared project is only a list of files for others.
pub fn is_project(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    extension.ends_with("proj") && !matches!(extension.as_str(), "proj" | "shproj")
}

/// Whether a folder could hold the user's own solutions and sources.
pub fn is_searched(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.')
        && !["bin", "obj", "node_modules", "packages"]
            .iter()
            .any(|skipped| name.eq_ignore_ascii_case(skipped))
}

/// Whether it is a home folder, the folder of all homes, or a drive's root.
pub fn is_too_wide(vfs: &Vfs, folder: &Path, options: &LoadOptions) -> bool {
    let real = |folder: &Path| vfs.real_path(folder).unwrap_or_else(|| folder.to_owned());
    let mut homes =
        ["HOME", "USERPROFILE"].iter().filter_map(|name| options.environment.get(*name));
    let folder = real(folder);
    let holds_homes = folder.ends_with("home") || folder.ends_with("Users");
    let is_home = |home: &Path| home == folder || holds_homes && home.parent() == Some(&folder);
    let is_wsl_drive = folder.parent() == Some(Path::new("/mnt"))
        && folder.file_name().is_some_and(|name| name.len() == 1);
    folder.parent().is_none() || is_wsl_drive || homes.any(|home| is_home(&real(Path::new(home))))
}

fn files_in<'a>(vfs: &Vfs, folder: &'a Path) -> impl Iterator<Item = PathBuf> + use<'a> {
    let entries = vfs.list(folder).unwrap_or_default().to_vec();
    entries
        .into_iter()
        .filter(|entry| entry.kind == Kind::File)
        .map(|entry| folder.join(entry.name))
}

/// `start` and the folders above it, as far as the root or the top of its own git checkout: a
/// worktree often lies inside another checkout, whose solution is not its own.
fn enclosing_folders<'a>(
    vfs: &'a Vfs,
    start: &'a Path,
    options: &'a LoadOptions,
) -> impl Iterator<Item = &'a Path> {
    let folders = std::iter::successors(Some(start), |folder| {
        let parent = folder.parent()?;
        let is_repository_root = vfs.kind(&folder.join(".git")).is_some();
        if is_repository_root { None } else { Some(parent) }
    });
    folders
        .take_while(|folder| vfs.check_root(folder).is_ok() && !is_too_wide(vfs, folder, options))
}

pub fn search_up(vfs: &Vfs, start: &Path, options: &LoadOptions) -> Option<Discovery> {
    enclosing_folders(vfs, start, options).find_map(|folder| {
        best_of(vfs, files_in(vfs, folder).filter(|file| is_solution(file)).collect())
    })
}

/// The shallowest solution in or below `start`, or else the folder, if it holds any C#.
pub fn search_down(vfs: &Vfs, start: &Path, options: &LoadOptions) -> Result<Discovery, LoadError> {
    if is_too_wide(vfs, start, options) {
        let message = format!(
            "{} is a home folder or a drive's root, which is never searched; name a solution",
            start.display()
        );
        return Err(LoadError::new("solution_not_found", message));
    }
    let (mut level, mut has_csharp) = (vec![start.to_owned()], false);
    while !level.is_empty() {
        let files: Vec<_> = level.iter().flat_map(|folder| files_in(vfs, folder)).collect();
        has_csharp |= files
            .iter()
            .any(|file| path::has_extension(file, "cs") || path::has_extension(file, "csproj"));
        if let Some(found) =
            best_of(vfs, files.into_iter().filter(|file| is_solution(file)).collect())
        {
            return Ok(found);
        }
        if let Some(game) = level.iter().find(|folder| unity::is_unity_project(vfs, folder)) {
            return Ok(Discovery { path: game.clone(), others: Vec::new() });
        }
        let subfolders = |folder: &PathBuf| -> Vec<_> {
            let entries = vfs.list(folder).unwrap_or_default();
            entries
                .iter()
                .filter(|entry| entry.kind == Kind::Directory && !entry.is_link)
                .map(|entry| folder.join(&entry.name))
                .collect()
        };
        level = level.iter().flat_map(subfolders).filter(|folder| is_searched(folder)).collect();
    }
    let message =
        || format!("there is no solution, project or C# file in or below {}", start.display());
    has_csharp
        .then(|| Discovery { path: start.to_owned(), others: Vec::new() })
        .ok_or_else(|| LoadError::new("solution_not_found", message()))
}

/// The solution with the most projects, then `.sln` before `.slnx`, then by name. A filter is only
/// ever an alternative.
fn best_of(vfs: &Vfs, mut files: Vec<PathBuf>) -> Option<Discovery> {
    let is_filter = |file: &Path| path::has_extension(file, "slnf");
    let is_contested = files.iter().filter(|file| !is_filter(file)).count() > 1;
    let size = |file: &Path| {
        let projects =
            SolutionFile::read(vfs, file).map(|solution| solution.projects).unwrap_or_default();
        projects
            .iter()
            .filter(|project| {
                ["csproj", "vbproj"]
                    .iter()
                    .any(|extension| path::has_extension(&project.path, extension))
            })
            .count()
    };
    files.sort_by_cached_key(|file| {
        let size = if is_contested && !is_filter(file) { size(file) } else { 0 };
        (
            is_filter(file),
            Reverse(size),
            path::has_extension(file, "slnx"),
            file.to_string_lossy().to_lowercase(),
        )
    });
    files
        .first()
        .is_some_and(|first| !is_filter(first))
        .then(|| Discovery { path: files.remove(0), others: files })
}
