//! RoslynMcpServer answers in prose, so its preset answers in our text. These functions run in
//! place of our tools where its arguments select something other than ours do.

pub mod reading;
pub mod search;
pub mod symbols;

use std::path::{Path, PathBuf};

use crate::answer::Output;
use crate::error::ToolError;
use crate::server::Call;

/// Hands a call on to the tool of ours that its alias names.
fn run_ours(call: &Call) -> Result<Output, ToolError> {
    (call.arguments.tool.run)(call)
}

/// The folder that a call names, if it is one.
fn folder(call: &Call, written: &str) -> Result<Option<PathBuf>, ToolError> {
    let (workspaces, solution) = (call.workspaces(), call.arguments.text("solution"));
    let disk = workspaces.files().fresh();
    let (_, readings) = workspaces.candidate_paths(solution, written.trim(), call.control)?;
    let found = readings.iter().find_map(|reading| disk.find(reading));
    let Some(folder) = found.filter(|it| disk.is_dir(it)) else { return Ok(None) };
    workspaces.check_inside(solution, &folder, call.control)?;
    Ok(Some(folder))
}

/// The files below a folder, but for a build's output and hidden folders. What lies behind a link
/// is left out too, since it may be outside the boundary.
fn files_below(call: &Call, folder: &Path) -> Vec<PathBuf> {
    let is_source = |inner: &Path| {
        let name = inner.file_name().unwrap_or_default().to_string_lossy();
        !matches!(&*name, "bin" | "obj" | "node_modules") && !name.starts_with('.')
    };
    let (disk, mut files) = (call.workspaces().files().fresh(), Vec::new());
    let links = disk.walk(folder, is_source, |at, name| files.push(at.join(name)));
    files.retain(|file| links.iter().all(|link| !file.starts_with(link)));
    files
}
