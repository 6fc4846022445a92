//! What a solution is made of, and what of it loaded.

use std::collections::{BTreeMap, BTreeSet};

use sharpsight_frameworks::{EntryKind, Exposure, Form, Section, Startup};
use sharpsight_navigation::{AnalysisError, Scope, compilations_of, inputs_of, project_of};
use sharpsight_project::{Compilation, DiagnosticKind, OutputKind, Project, ProjectStatus};
use sharpsight_workspace::{Control, Snapshot};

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

/// What an application serves and is made of.
#[derive(Default)]
pub struct Application {
    pub routes: usize,
    /// How many of those anyone may call, surely or possibly.
    pub open_routes: usize,
    /// How many routes start with each path, such as `/api/orders`.
    pub areas: BTreeMap<String, usize>,
    pub services: usize,
    pub hosted_services: BTreeSet<String>,
    pub data_contexts: BTreeSet<String>,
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

/// What the startup code of each project sets up, by the project's name.
pub fn applications<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<BTreeMap<&'s str, Application>, AnalysisError> {
    let startup = Startup::follow(snapshot, control)?;
    let mut found: BTreeMap<_, Application> = BTreeMap::new();
    for route in startup.entry_points()?.found {
        if route.section() != Section::Routes && route.kind != EntryKind::Grpc {
            continue;
        }
        let hosts =
            if route.hosts.is_empty() { vec![route.served_by()] } else { route.hosts.clone() };
        for host in hosts {
            let application = found.entry(host).or_default();
            application.routes += 1;
            application.open_routes += usize::from(route.exposure() != Some(Exposure::Guarded));
            if let Some(template) = route.template.as_deref().filter(|_| !route.is_partly_unknown())
            {
                *application.areas.entry(area_of(template)).or_default() += 1;
            }
        }
    }
    for registration in startup.bare_registrations().iter().filter(|it| it.uncalled.is_none()) {
        for &host in &registration.applications {
            let application = found.entry(host).or_default();
            application.services += 1;
            let class = registration.implementation.clone();
            if registration.form == Form::DbContext {
                let named = registration.service_type.map(|ty| ty.short_name());
                application.data_contexts.extend(class.or(named));
            } else if registration.is_hosted_service() {
                let declared = registration.implementation_type.map(|ty| ty.name().to_owned());
                application.hosted_services.extend(declared.or(class));
            }
        }
    }
    Ok(found)
}

/// The start of a template, up to its first telling segment: `/api/v1/orders` for
/// `/api/v1/orders/{id}/lines`.
fn area_of(template: &str) -> String {
    let mut area = String::new();
    for segment in template.split('/').filter(|segment| !segment.is_empty()) {
        area += &format!("/{segment}");
        let version = segment.strip_prefix('v').unwrap_or_default();
        let is_version = version.starts_with(|c: char| c == '{' || c.is_ascii_digit());
        if !segment.eq_ignore_ascii_case("api") && !is_version {
            break;
        }
    }
    if area.is_empty() { "/".to_owned() } else { area }
}

/// Each project's layer: 0 if it refers to no other, and else one above the highest that it does.
pub fn layers<'s>(projects: &[ProjectSummary<'s>]) -> BTreeMap<&'s str, usize> {
    let mut layers: BTreeMap<_, _> = projects.iter().map(|project| (project.name, 0)).collect();
    // References that form a ring would raise each other for ever.
    for _ in projects {
        let before = layers.clone();
        for project in projects {
            let below = project.references.iter().filter_map(|name| before.get(name));
            layers.insert(project.name, below.map(|layer| layer + 1).max().unwrap_or(0));
        }
        if layers == before {
            break;
        }
    }
    layers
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
