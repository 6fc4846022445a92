//! What a solution is made of, and what of it loaded.

use std::collections::BTreeSet;

use sharpsight_navigation::{Scope, compilations_of, inputs_of, project_of};
use sharpsight_project::{Compilation, DiagnosticKind, OutputKind, Project, ProjectStatus};
use sharpsight_workspace::Snapshot;

pub struct ProjectSummary<'s> {
    pub name: &'s str,
    pub path: String,
    pub status: ProjectStatus,
    pub is_test: bool,
    pub is_executable: bool,
    pub frameworks: Vec<&'s str>,
    /// Each framework whose API is not at hand, with the one that stands in for it.
    pub borrowed_frameworks: Vec<(&'s str, &'s str)>,
    /// The projects that it refers to directly.
    pub references: BTreeSet<&'s str>,
    /// Direct ones only.
    pub packages: BTreeSet<PackageSummary<'s>>,
    pub missing_references: BTreeSet<&'s str>,
    pub files: BTreeSet<&'s str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageSummary<'s> {
    pub name: &'s str,
    pub version: &'s str,
    /// Whether its assemblies are needed and absent.
    pub is_missing: bool,
}

/// One message, and all the projects that it is about.
pub struct LoadProblem<'s> {
    pub kind: DiagnosticKind,
    pub code: &'static str,
    pub message: String,
    pub projects: Vec<&'s str>,
}

pub fn projects<'s>(scope: &Scope<'s>) -> Vec<ProjectSummary<'s>> {
    let in_scope =
        scope.snapshot.solution().projects.iter().filter(|project| scope.contains_project(project));
    in_scope.map(|project| summarize(scope, project)).collect()
}

fn summarize<'s>(scope: &Scope<'s>, project: &'s Project) -> ProjectSummary<'s> {
    let snapshot: &'s Snapshot = scope.snapshot;
    let ids = || compilations_of(project).filter(|&id| scope.contains(id));
    let compilations: Vec<&'s Compilation> = ids().map(|id| inputs_of(snapshot, id)).collect();
    let references = compilations
        .iter()
        .flat_map(|compilation| &compilation.project_references)
        .filter(|to| to.is_direct);
    let packages = compilations
        .iter()
        .flat_map(|compilation| &compilation.packages)
        .filter(|package| package.is_direct);
    let files = ids()
        .flat_map(|id| snapshot.files_of(id))
        .map(|id| snapshot.source(id))
        .filter(|file| !file.is_synthetic && !file.is_generated && file.origin.is_none());
    ProjectSummary {
        name: &project.name,
        path: snapshot.relative(&project.path),
        status: project.status,
        is_test: compilations.iter().any(|compilation| compilation.is_test_project),
        is_executable: compilations.iter().any(|compilation| {
            matches!(compilation.output_kind, OutputKind::Exe | OutputKind::WinExe)
        }),
        frameworks: compilations.iter().map(|compilation| compilation.framework.as_str()).collect(),
        borrowed_frameworks: compilations
            .iter()
            .filter_map(|own| Some((own.framework.as_str(), own.borrowed_framework.as_deref()?)))
            .collect(),
        references: references
            .map(|to| {
                project_of(snapshot, sharpsight_semantic::CompilationId(to.compilation.0 as u32))
                    .name
                    .as_str()
            })
            .collect(),
        packages: packages
            .map(|package| PackageSummary {
                name: &package.name,
                version: &package.version,
                is_missing: package.is_missing() && package.is_compiled_against,
            })
            .collect(),
        missing_references: compilations
            .iter()
            .flat_map(|compilation| &compilation.missing_references)
            .map(String::as_str)
            .collect(),
        files: files.map(|file| file.relative_path.as_str()).collect(),
    }
}

/// Failures first.
pub fn problems<'s>(scope: &Scope<'s>) -> Vec<LoadProblem<'s>> {
    let snapshot = scope.snapshot;
    let mut problems: Vec<LoadProblem> = Vec::new();
    for diagnostic in snapshot.load_diagnostics() {
        let project = diagnostic.project.map(|id| snapshot.solution().project(id));
        if project.is_some_and(|project| !scope.contains_project(project)) {
            continue;
        }
        let (message, name) = (
            snapshot.shorten_paths(&diagnostic.message),
            project.map(|project| project.name.as_str()),
        );
        match problems
            .iter_mut()
            .find(|problem| problem.code == diagnostic.code && problem.message == message)
        {
            Some(problem) => problem.projects.extend(name),
            None => problems.push(LoadProblem {
                kind: diagnostic.kind,
                code: diagnostic.code,
                message,
                projects: name.into_iter().collect(),
            }),
        }
    }
    problems
}
