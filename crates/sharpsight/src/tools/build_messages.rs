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
        let spelled = solution
            .directory
            .ancestors()
            .chain(solution.projects.iter().filter_map(|it| it.path.parent()));
        let mut folders: Vec<_> =
            spelled.map(|folder| (disk.resolve(folder), folder.to_owned())).collect();
        folders.retain(|(real, spelled)| real != spelled);
        folders.sort_by_key(|(real, _)| std::cmp::Reverse(real.components().count()));
        Self { folders }
    }

    fn spelled(&self, file: &Path) -> PathBuf {
        let through = |(real, spelled): &(PathBuf, PathBuf)| {
            Some(spelled.join(file.strip_prefix(real).ok()?))
        };
        self.folders.iter().find_map(through).unwrap_or_else(|| file.to_owned())
    }
}

/// By place.
pub fn diagnostics(snapshot: &Snapshot, messages: &[Message]) -> Vec<Diagnostic> {
    let solution = snapshot.solution();
    let links = Links::of(solution);
    let real_folder = Vfs::disk().resolve(&solution.directory).join("").display().to_string();
    let mut found: Vec<Diagnostic> = Vec::new();
    // Messages are sorted, so those that an import raises alike for several projects are
    // neighbours.
    let is_repeat = |a: &Message, b: &Message| {
        a.is_from_import()
            && Message { project: a.project.clone(), frameworks: a.frameworks.clone(), ..b.clone() }
                == *a
    };
    for alike in messages.chunk_by(is_repeat) {
        let project_files: Vec<_> =
            alike.iter().map(|it| links.spelled(Path::new(&it.project))).collect();
        let project = solution.projects.iter().find(|project| project.path == project_files[0]);
        let mut diagnostic = convert(snapshot, &links, &alike[0], project);
        if real_folder.len() > 1 {
            diagnostic.message = diagnostic.message.replace(&real_folder, "");
        }
        if alike[0].is_from_import() && !alike[0].project.is_empty() {
            let names: Vec<_> = project_files.iter().map(|file| snapshot.relative(file)).collect();
            diagnostic.message += &format!(" (building {})", names.join(", "));
        }
        found.push(diagnostic);
    }
    found.sort();
    found
}

fn convert(
    snapshot: &Snapshot,
    links: &Links,
    message: &Message,
    project: Option<&Project>,
) -> Diagnostic {
    let solution = snapshot.solution();
    // A tool's name, such as `CSC`, is no file.
    let origin =
        if message.origin.contains(['.', '/', '\\']) { &message.origin } else { &message.project };
    let file =
        path::join(project.and_then(|it| it.path.parent()).unwrap_or(&solution.directory), origin);
    let name = snapshot.relative(&if origin.is_empty() {
        solution.path.clone()
    } else {
        links.spelled(&file)
    });
    let source = snapshot
        .files()
        .binary_search_by(|it| it.relative_path.cmp(&name))
        .ok()
        .map(|index| &snapshot.files()[index]);
    let is_everywhere =
        project.is_none_or(|project| message.frameworks.len() >= project.compilations.len());
    Diagnostic {
        line: message.line,
        column: message.column,
        end: message.end,
        code: message.code.clone(),
        message: snapshot.shorten_paths(&message.text),
        severity: Severity::named(message.severity).unwrap_or_default(),
        project: project.map(|it| it.name.clone()).unwrap_or_default(),
        frameworks: if is_everywhere { Vec::new() } else { message.frameworks.clone() },
        in_test: project.is_some_and(|it| {
            it.compilations.iter().any(|&id| solution.compilation(id).is_test_project)
        }),
        is_generated: source.map_or(name.ends_with(".g.cs"), |file| file.looks_generated()),
        file: name,
        ..Diagnostic::default()
    }
}
