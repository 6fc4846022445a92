//! Makes a snapshot of a solution: chooses its files, costs their members, and looks for
//! duplicates.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use sharpsight_project::ProjectId;
use sharpsight_semantic::{BodyKind, BodySite, CompilationId, FileId};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, SourceFile, WorkspaceError};

use crate::big_o::Program;
use crate::duplicates::{self, ProjectFile};
use crate::members;
use crate::reader::{self, MeasuredFile};
use crate::snapshot::{self, Configuration, Metric, Origin, Snapshot};

const BUILD_FOLDERS: [&str; 5] = ["bin", "obj", "artifacts", "TestResults", "packages"];
const FOREIGN_FOLDERS: [&str; 5] = [".git", ".vs", ".idea", ".vscode", "node_modules"];

pub struct Options<'a> {
    pub configuration: Configuration,
    /// What paths are relative to.
    pub base: &'a Path,
    /// The files of the projects to read. If there are none, all projects are read.
    pub projects: Vec<&'a Path>,
    pub keeps: &'a (dyn Fn(&SourceFile) -> bool + Sync),
    /// What in those projects did not load, for the snapshot to record.
    pub not_loaded: Vec<String>,
}

impl<'a> Options<'a> {
    pub fn new(base: &'a Path) -> Self {
        let configuration = Configuration {
            include_evidence: true,
            minimum_duplicate_tokens: 40,
            ..Configuration::default()
        };
        Self { configuration, base, projects: Vec::new(), keeps: &|_| true, not_loaded: Vec::new() }
    }

    fn includes(&self, file: &SourceFile) -> bool {
        let is_in = |folders: &[&str]| {
            file.relative_path.split('/').any(|folder| folders.contains(&folder))
        };
        let is_wanted = if is_in(&BUILD_FOLDERS) {
            self.configuration.include_build_output
        } else {
            self.configuration.include_generated || !file.looks_generated()
        };
        is_wanted
            && !file.is_synthetic
            && file.origin.is_none()
            && !is_in(&FOREIGN_FOLDERS)
            && (self.keeps)(file)
    }

    fn relative(&self, file: &Path) -> String {
        path::relative(self.base, file)
    }
}

/// A project, and those of its files that the options include.
struct ChosenProject<'c> {
    name: &'c str,
    path: String,
    files: Vec<FileId>,
}

/// A project with several frameworks is read as its newest sees it.
pub fn analyze(
    code: &sharpsight_workspace::Snapshot,
    options: &Options,
    control: &Control,
) -> Result<Snapshot, WorkspaceError> {
    let projects = chosen_projects(code, options);
    control.report("Costing members");
    let program = Program::new(code, bodies_to_cost(code, &projects), control)?;
    let measure = |&file: &FileId| -> Result<_, WorkspaceError> {
        control.check()?;
        let path = options.relative(&code.source(file).path);
        Ok(reader::read(code, &program, &options.configuration, file, path))
    };
    let mut measured: Vec<Vec<MeasuredFile>> = projects
        .par_iter()
        .map(|project| project.files.par_iter().map(measure).collect())
        .collect::<Result<_, _>>()?;
    // Freeing all the bound bodies takes a while, which the answer need not wait for.
    let bodies = program.into_bodies();
    rayon::spawn(move || drop(bodies));

    control.check()?;
    let mut all_files = Vec::new();
    for (project, files) in projects.iter().zip(&mut measured) {
        files.sort_by(|a, b| a.file.path.cmp(&b.file.path));
        let project = project.path.as_str();
        all_files.extend(files.iter_mut().map(|measured| ProjectFile { project, measured }));
    }
    let duplicates = duplicates::find(all_files, &options.configuration);

    let entry_point = options.projects.first().copied().unwrap_or(&code.solution().path);
    let entry_point = options.relative(entry_point);
    Ok(Snapshot {
        schema_version: snapshot::SCHEMA.into(),
        deterministic: true,
        origin: Origin { kind: "projectAnalysis".into(), entry_point: entry_point.clone() },
        configuration: options.configuration.clone(),
        entry_point,
        projects: projects.into_iter().zip(measured).map(|(it, files)| it.with(files)).collect(),
        duplicates,
        quality_gates: Vec::new(),
        not_loaded: options.not_loaded.clone(),
        analyzer: snapshot::ANALYZER.to_owned(),
    })
}

/// These are in order of path.
fn chosen_projects<'c>(
    code: &'c sharpsight_workspace::Snapshot,
    options: &Options,
) -> Vec<ChosenProject<'c>> {
    let solution = code.solution();
    let mut chosen = Vec::new();
    for (index, project) in solution.projects.iter().enumerate() {
        if !options.projects.is_empty() && !options.projects.contains(&project.path.as_path()) {
            continue;
        }
        let mut files = Vec::new();
        if let Some(newest) = solution.runnable_compilation(ProjectId(index))
            && let Some(id) = project
                .compilations
                .iter()
                .find(|&&id| std::ptr::eq(solution.compilation(id), newest))
        {
            let all = code.files_of(CompilationId(id.0 as u32));
            files.extend(all.filter(|&file| options.includes(code.source(file))));
        }
        let path = options.relative(&project.path);
        chosen.push(ChosenProject { name: &project.name, path, files });
    }
    chosen.sort_by(|a, b| a.path.cmp(&b.path));
    chosen
}

fn bodies_to_cost(
    code: &sharpsight_workspace::Snapshot,
    projects: &[ChosenProject],
) -> Vec<BodySite> {
    let in_file = |&file: &FileId| {
        code.bodies(file).iter().copied().filter(move |site| {
            matches!(site.kind, BodyKind::Code { .. })
                && members::declaration(code.outline(file), site).is_some()
        })
    };
    projects.par_iter().flat_map(|project| &project.files).flat_map_iter(in_file).collect()
}

impl ChosenProject<'_> {
    fn with(self, measured: Vec<MeasuredFile>) -> snapshot::Project {
        let files: Vec<_> = measured.into_iter().map(|measured| Arc::new(measured.file)).collect();
        let duplicated = files.iter().map(|file| file.duplicate_token_count).sum();
        let tokens = files.iter().map(|file| file.normalized_token_count).sum();
        snapshot::Project {
            name: self.name.to_owned(),
            path: self.path,
            language: "C#".into(),
            files,
            duplicate_rate: Metric::percentage(duplicated, tokens),
        }
    }
}
