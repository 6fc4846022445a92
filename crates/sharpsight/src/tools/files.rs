//! Reads the file that a call names, without loading a solution if its path is right.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_navigation::{Scope, find_file};
use sharpsight_vfs::{CodePage, Vfs, content_hash, path};
use sharpsight_workspace::SourceFile;

use crate::error::ToolError;
use crate::server::Call;

pub struct TextFile {
    pub path: PathBuf,
    /// The path as answers print it.
    pub name: String,
    pub text: Arc<str>,
    /// The hash of its bytes.
    pub hash: u64,
}

impl TextFile {
    fn of(source: &SourceFile) -> Self {
        Self {
            path: source.path.clone(),
            name: source.relative_path.clone(),
            text: source.text.clone(),
            hash: source.hash,
        }
    }
}

/// What identifies some texts in a continuation.
pub fn version<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let hashes: Vec<_> =
        texts.into_iter().flat_map(|text| content_hash(text.as_bytes()).to_le_bytes()).collect();
    format!("{:016x}", content_hash(&hashes))
}

pub fn read(call: &Call, written: &str) -> Result<TextFile, ToolError> {
    read_in(call, written, None)
}

/// A relative path is looked for in the project's folder first.
pub fn read_in(call: &Call, written: &str, project: Option<&str>) -> Result<TextFile, ToolError> {
    let written = written.trim();
    let solution = call.arguments.text("solution");
    let disk = call.workspaces().files().fresh();
    let (folder, in_solution_folder) =
        call.workspaces().candidate_paths(solution, written, call.control)?;
    let mut readings = in_project_folders(call, written, project)?;
    readings.extend(in_solution_folder);
    let Some(path) = readings.iter().find_map(|reading| disk.find(reading)) else {
        return by_ending(call, written);
    };
    call.workspaces().check_inside(solution, &path, call.control)?;
    let is_elsewhere = Path::new(written).is_absolute() && !path.starts_with(&folder);
    let name = if is_elsewhere { path::to_slashes(&path) } else { path::relative(&folder, &path) };
    decode(call, &disk, written, path, name)
}

fn in_project_folders(
    call: &Call,
    written: &str,
    project: Option<&str>,
) -> Result<Vec<PathBuf>, ToolError> {
    if project.is_none() {
        return Ok(Vec::new());
    }
    let opened = call.open()?;
    let scope = Scope::of_project(&opened.snapshot, project)?;
    let folders = scope.named_projects().iter().map(|project| project.folder.as_path());
    Ok(folders.map(|folder| path::join(folder, written)).collect())
}

/// Reads a file in the code page that its project gives it.
fn decode(
    call: &Call,
    disk: &Vfs,
    written: &str,
    path: PathBuf,
    name: String,
) -> Result<TextFile, ToolError> {
    let unreadable =
        |message: String| ToolError::new("file_unreadable", message, "Name a text file.");
    if disk.is_dir(&path) {
        return Err(unreadable(format!("{name} is a folder")));
    }
    let read_as = |code_page| {
        disk.read_source_in(&path, code_page).map_err(|error| unreadable(error.to_string()))
    };
    let mut read = read_as(CodePage::UTF8)?;
    // Plain ASCII reads the same in every code page, and so needs no project.
    let is_plain = read.text.is_ascii() && !read.text.contains('\0');
    let solution = call.arguments.text("solution");
    if !is_plain
        && let Ok(projects) = call.workspaces().projects_of(solution, &[written], call.control)
        && projects.code_page_of(&path) != CodePage::UTF8
    {
        read = read_as(projects.code_page_of(&path))?;
    }
    if read.text.contains('\0') && !path::has_extension(&path, "cs") {
        let message = format!("{name} is binary, or is UTF-16 without a byte order mark");
        return Err(unreadable(message));
    }
    Ok(TextFile { path, name, text: read.text.into(), hash: read.hash })
}

/// The solution's file whose path ends so, or an error with the nearest names.
fn by_ending(call: &Call, written: &str) -> Result<TextFile, ToolError> {
    let absent = || {
        let hint = "Give a path relative to the solution's folder, or an absolute one.";
        ToolError::new("file_not_found", format!("{written} does not exist"), hint)
    };
    let opened = call.open().map_err(|_| absent())?;
    let document = match find_file(&opened.snapshot, written) {
        Ok(document) => document,
        Err(error) if error.candidates.is_empty() => return Err(absent()),
        Err(error) => return Err(error.into()),
    };
    // For Razor and XAML the document is generated C#, and the caller wants the markup.
    let markup = opened.snapshot.markup().iter().find(|markup| markup.path == document.path);
    Ok(TextFile::of(markup.unwrap_or(document)))
}
