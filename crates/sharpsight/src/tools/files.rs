//! Reads the file that a call names, without loading a solution if its path is right.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_navigation::Scope;
use sharpsight_vfs::{CodePage, content_hash, path};
use sharpsight_workspace::SourceFile;

use crate::error::ToolError;
use crate::server::Call;

pub struct TextFile {
    pub path: PathBuf,
    /// As answers print it.
    pub name: String,
    pub text: Arc<str>,
    /// Of its bytes.
    pub hash: u64,
}

impl TextFile {
    pub fn of(source: &SourceFile) -> Self {
        let (path, name, text) =
            (source.path.clone(), source.relative_path.clone(), source.text.clone());
        Self { path, name, text, hash: source.hash }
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
    let (written, view) = (written.trim(), call.workspaces().files().fresh());
    let solution = call.arguments.text("solution");
    let (folder, mut readings) = call.workspaces().readings(solution, written, call.control)?;
    if project.is_some() {
        let opened = call.open()?;
        let scope = Scope::of_project(&opened.snapshot, project)?;
        readings.splice(
            ..0,
            scope
                .named_projects()
                .iter()
                .filter_map(|it| Some(path::join(it.path.parent()?, written))),
        );
    }
    let path = match readings.iter().find_map(|reading| view.find(reading)) {
        Some(path) => path,
        None => return in_solution(call, written),
    };
    call.workspaces().check_inside(solution, &path, call.control)?;
    let is_elsewhere = Path::new(written).is_absolute() && !path.starts_with(&folder);
    let name = if is_elsewhere { path::to_slashes(&path) } else { path::relative(&folder, &path) };
    let unreadable =
        |message: String| ToolError::new("file_unreadable", message, "Name a text file.");
    if view.is_dir(&path) {
        return Err(unreadable(format!("{name} is a folder")));
    }
    let decode = |code_page| {
        view.read_source_in(&path, code_page).map_err(|error| unreadable(error.to_string()))
    };
    let (mut code_page, mut read) = (CodePage::UTF8, decode(CodePage::UTF8)?);
    // Plain ASCII reads the same in every code page, and so needs no project.
    if !read.text.is_ascii() || read.text.contains('\0') {
        let projects = call.workspaces().projects_of(solution, &[written], call.control);
        code_page = projects.map_or(code_page, |projects| projects.code_page_of(&path));
    }
    if code_page != CodePage::UTF8 {
        read = decode(code_page)?;
    }
    if read.text.contains('\0') && !path::has_extension(&path, "cs") {
        return Err(unreadable(format!(
            "{name} is binary, or is UTF-16 without a byte order mark"
        )));
    }
    Ok(TextFile { path, name, text: read.text.into(), hash: read.hash })
}

/// The solution's file whose path ends so, or an error with the nearest names.
fn in_solution(call: &Call, written: &str) -> Result<TextFile, ToolError> {
    let absent = || {
        let hint = "Give a path relative to the solution's folder, or an absolute one.";
        ToolError::new("file_not_found", format!("{written} does not exist"), hint)
    };
    let opened = call.open().map_err(|_| absent())?;
    match sharpsight_navigation::find_file(&opened.snapshot, written) {
        Ok(file) => Ok(TextFile::of(
            opened.snapshot.markup().iter().find(|markup| markup.path == file.path).unwrap_or(file),
        )),
        Err(error) if error.candidates.is_empty() => Err(absent()),
        Err(error) => Err(error.into()),
    }
}
