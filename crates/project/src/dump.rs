//! The compiler's inputs as JSON lines, for comparison with Roslyn's.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use sharpsight_vfs::path;

use crate::model::{AssemblyReference, Compilation, Solution};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    project: String,
    framework: &'a str,
    assembly: &'a str,
    language_version: String,
    nullable: String,
    defines: &'a [String],
    files: BTreeSet<String>,
    project_references: BTreeSet<String>,
    assemblies: BTreeSet<String>,
}

/// The framework as dumps print it: `-` when the project has only one.
pub fn dump_framework<'a>(solution: &Solution, compilation: &'a Compilation) -> &'a str {
    if solution.project(compilation.project).compilations.len() > 1 {
        &compilation.framework
    } else {
        "-"
    }
}

/// One JSON line for each compilation.
pub fn dump_projects(solution: &Solution) -> String {
    let compilations = solution.projects.iter().flat_map(|project| &project.compilations);
    let lines = compilations.map(|&id| line(solution, solution.compilation(id)));
    lines
        .map(|line| serde_json::to_string(&line).expect("a line holds only strings") + "\n")
        .collect()
}

fn line<'a>(solution: &Solution, compilation: &'a Compilation) -> Line<'a> {
    let relative = |file: &Path| path::relative(&solution.directory, file);
    let project_of =
        |compilation: &Compilation| relative(&solution.project(compilation.project).path);
    let references = compilation.project_references.iter();
    Line {
        project: project_of(compilation),
        framework: dump_framework(solution, compilation),
        assembly: &compilation.assembly_name,
        language_version: compilation.language_version.to_string(),
        nullable: format!("{:?}", compilation.nullable).to_lowercase(),
        defines: &compilation.defines,
        files: compilation
            .files
            .iter()
            .chain(&compilation.missing_files)
            .map(|file| relative(file))
            .collect(),
        project_references: references
            .map(|to| project_of(solution.compilation(to.compilation)))
            .collect(),
        assemblies: compilation.assembly_references.iter().map(assembly_name).collect(),
    }
}

fn assembly_name(reference: &AssemblyReference) -> String {
    match reference {
        AssemblyReference::File { path, .. } => {
            path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        AssemblyReference::Embedded { framework, pack, .. } => {
            format!("embedded:{}:{pack:?}", framework.moniker())
        }
    }
}
