//! The messages of MSBuild and the compiler as diagnostics, with their files named as the solution
//! names them.

use std::path::{Path, PathBuf};

use sharpsight_check::{Diagnostic, Severity};
use sharpsight_dotnet::Message;
use sharpsight_project::{Project, Solution};
use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::Snapshot;

/// The folders of a solution that are reached through a link, for which the tools print real paths.
struct Links {
    /// Each real folder with the solution's spelling of it, the innermost first.
    folders: Vec<(PathBuf, PathBuf)>,
}

impl Links {
    fn of(solution: &Solution) -> Self {
        let disk = Vfs::disk();
        let project_folders = solution.projects.iter().map(|project| project.folder.as_path());
        let mut folders = Vec::new();
        for spelled in solution.directory.ancestors().chain(project_folders) {
            let real = disk.resolve(spelled);
            if real != spelled {
                folders.push((real, spelled.to_owned()));
            }
        }
        folders.sort_by_key(|(real, _)| std::cmp::Reverse(real.components().count()));
        Self { folders }
    }

    /// A real path as the solution spells it.
    fn spelled(&self, file: &Path) -> PathBuf {
        for (real, spelled) in &self.folders {
            if let Ok(rest) = file.strip_prefix(real) {
                return spelled.join(rest);
            }
        }
        file.to_owned()
    }
}

/// Converts the messages, and sorts them by place.
pub fn diagnostics(snapshot: &Snapshot, messages: &[Message]) -> Vec<Diagnostic> {
    let solution = snapshot.solution();
    let links = Links::of(solution);
    let real_folder = Vfs::disk().resolve(&solution.directory).join("").display().to_string();
    let mut found = Vec::new();
    // The messages are sorted, so repeats are neighbours.
    for repeats in messages.chunk_by(is_repeat) {
        let message = &repeats[0];
        let project_files: Vec<_> =
            repeats.iter().map(|it| links.spelled(Path::new(&it.project))).collect();
        let project = solution.projects.iter().find(|project| project.path == project_files[0]);
        let mut diagnostic = convert(snapshot, &links, message, project);
        if real_folder.len() > 1 {
            diagnostic.message = diagnostic.message.replace(&real_folder, "");
        }
        if message.is_from_import() && !message.project.is_empty() {
            let names: Vec<_> = project_files.iter().map(|file| snapshot.relative(file)).collect();
            diagnostic.message += &format!(" (building {})", names.join(", "));
        }
        found.push(diagnostic);
    }
    found.sort();
    found
}

/// Whether an imported file has raised the same message twice, for whichever projects.
fn is_repeat(first: &Message, other: &Message) -> bool {
    let (project, frameworks) = (first.project.clone(), first.frameworks.clone());
    first.is_from_import() && *first == Message { project, frameworks, ..other.clone() }
}

fn convert(
    snapshot: &Snapshot,
    links: &Links,
    message: &Message,
    project: Option<&Project>,
) -> Diagnostic {
    let solution = snapshot.solution();
    let file = snapshot.relative(&file_of(solution, links, message, project));
    let sources = snapshot.files();
    let is_generated = match sources.binary_search_by(|source| source.relative_path.cmp(&file)) {
        Ok(index) => sources[index].looks_generated(),
        Err(_) => file.ends_with(".g.cs"),
    };
    let compilations = project.map_or(&[][..], |project| &project.compilations);
    let is_everywhere = message.frameworks.len() >= compilations.len();
    Diagnostic {
        file,
        line: message.line,
        column: message.column,
        end: message.end,
        code: message.code.clone(),
        message: snapshot.shorten_paths(&message.text),
        severity: Severity::named(message.severity).unwrap_or_default(),
        project: project.map(|project| project.name.clone()).unwrap_or_default(),
        frameworks: if is_everywhere { Vec::new() } else { message.frameworks.clone() },
        in_test: compilations.iter().any(|&id| solution.compilation(id).is_test_project),
        is_generated,
        ..Diagnostic::default()
    }
}

/// The file that a message names, or else its project's, or else the solution's.
fn file_of(
    solution: &Solution,
    links: &Links,
    message: &Message,
    project: Option<&Project>,
) -> PathBuf {
    // A tool's name, such as `CSC`, is no file.
    let names_file = message.origin.contains(['.', '/', '\\']);
    let written = if names_file { &message.origin } else { &message.project };
    if written.is_empty() {
        return solution.path.clone();
    }
    let folder = project.map_or(&solution.directory, |project| &project.folder);
    links.spelled(&path::join(folder, written))
}
