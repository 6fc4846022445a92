//! `project_overview`: what the solution is made of, and what of it loaded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sharpsight_analysis::overview::{
    self, Application, LoadProblem, PackageSummary, ProjectSummary,
};
use sharpsight_navigation::Scope;
use sharpsight_project::{DiagnosticKind, ProjectStatus};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::parts;
use crate::answer::{Entry, Format, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMES: usize = 8;
const MAX_USERS: usize = 3;
const MAX_AREAS: usize = 5;

pub const TOOL: Tool = Tool {
    name: "project_overview",
    title: "Overview of the solution",
    description: "One page: applications with routes, services and data; libraries by layer; \
                  tests; what did not load and why; other solutions nearby. Start here: it \
                  evaluates MSBuild conditions and imports, as grep cannot.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::switch("summaryOnly", "Projects only"),
            Argument::switch("includePackages", ""),
            Argument::new(
                "fileFilter",
                Kind::Text,
                "Also list the files that match this substring or glob",
            ),
        ],
        shared::SCOPE,
        &[shared::PROJECT_FILTER, shared::INCLUDE_TESTS, shared::MAX_RESULTS],
        shared::ANSWER,
    ],
    fields: &[
        ("solution", "string"),
        ("configuration", "string"),
        ("total", "integer"),
        ("projects", "array"),
        ("diagnostics", "array"),
    ],
    run,
};

/// How much a project's row says.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Brief,
    WithDependencies,
}

/// The headings that projects stand under, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Application,
    /// The layers nearest to the applications come first.
    Library(Reverse<usize>),
    Test,
    NotLoaded,
}

impl Role {
    fn of(project: &ProjectSummary, layer: usize) -> Self {
        if project.status != ProjectStatus::Loaded {
            Self::NotLoaded
        } else if project.is_test {
            Self::Test
        } else if project.is_executable {
            Self::Application
        } else {
            Self::Library(Reverse(layer))
        }
    }

    fn heading(self) -> String {
        match self {
            Self::Application => "applications".to_owned(),
            Self::Library(Reverse(layer)) => format!("libraries, layer {layer}"),
            Self::Test => "tests".to_owned(),
            Self::NotLoaded => "not loaded".to_owned(),
        }
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    let lists_files = call.arguments.text("fileFilter").is_some();
    let is_brief = lists_files || call.arguments.switch("summaryOnly");
    let detail = if is_brief { Detail::Brief } else { Detail::WithDependencies };
    let scope = Scope::of_project(snapshot, call.arguments.text("project"))?;
    let projects = overview::projects(&scope);
    let problems = overview::problems(&scope);
    let layers = overview::layers(&overview::projects(&Scope::everything(snapshot)));
    let mut applications = BTreeMap::new();
    if !is_brief && projects.iter().any(|project| !project.is_test) {
        applications = overview::applications(snapshot, call.control)?;
    }

    let mut report = report_on_solution(snapshot, &projects);
    let neighbours = call.workspaces().neighbours(snapshot);
    let neighbours: Vec<_> = neighbours.iter().map(|path| snapshot.relative(path)).collect();
    if !neighbours.is_empty() {
        report.notes.push(format!("other solutions: {}", parts::some_of(&neighbours, MAX_NAMES)));
        report.set("otherSolutions", neighbours);
    }
    let mut placed: Vec<_> =
        projects.iter().map(|it| (Role::of(it, layers[it.name]), it)).collect();
    placed.sort_by_key(|&(role, _)| role);
    let usual = usual_frameworks(&projects);
    if let Some(frameworks) = usual {
        report.notes.push(format!("{} unless a row says otherwise", frameworks.join(";")));
    }
    let entries = placed.into_iter().map(|(role, project)| {
        // A library's startup code is for the applications that call it, unless it has routes.
        let is_served =
            |it: &&Application| role == Role::Application || role != Role::Test && it.routes > 0;
        let application = applications.get(project.name).filter(is_served);
        Entry::new(origin(project), move || {
            let mut row = project_row(project, role, detail, usual);
            if let Some(application) = application {
                add_application(&mut row, application);
            }
            row
        })
    });
    report.lists.push(List::new("projects", ("project", "projects"), entries));
    report.lists.push(problem_list(&problems));
    if lists_files {
        let files = projects
            .iter()
            .flat_map(|project| project.files.iter().map(move |&file| file_entry(project, file)));
        report.lists.push(List::new("files", ("file", "files"), files));
    }
    let is_data =
        call.arguments.text("format").is_some_and(|it| Format::named(Some(it)) == Format::Json);
    if call.arguments.switch("includePackages") || !is_brief && is_data {
        let shown = projects.iter().filter(|project| call.filters.keeps(origin(project)));
        report.lists.push(package_list(shown));
    }
    call.answer(&opened, report)
}

/// Starts a report with the solution's path, configuration and size, and whether it needs a
/// restore.
pub(super) fn report_on_solution<'s>(
    snapshot: &Snapshot,
    projects: &[ProjectSummary],
) -> Report<'s> {
    let path = path::to_slashes(&snapshot.solution().path);
    let configuration = snapshot.solution().configuration.as_str();
    let files: BTreeSet<_> = projects.iter().flat_map(|project| &project.files).collect();
    let size = counted(files.len(), ("C# file", "C# files"));
    let mut report = Report::default();
    report.head.push(format!("{path}  {configuration}, {size}"));
    report.set("solution", path);
    report.set("configuration", configuration);
    report.set("fileCount", files.len());

    let packages = projects.iter().flat_map(|project| &project.packages);
    let missing: BTreeSet<_> =
        packages.filter(|package| package.is_missing).map(|package| package.name).collect();
    if !missing.is_empty() {
        let packages_are = counted(missing.len(), ("package is", "packages are"));
        let note = format!("{packages_are} missing: run dotnet restore to bind what uses them");
        report.notes.push(note);
        report.set("missingPackages", missing.len());
    }
    report
}

fn origin<'a>(project: &'a ProjectSummary) -> Origin<'a> {
    Origin { project: project.name, in_test: project.is_test, ..Origin::default() }
}

fn file_entry<'a>(project: &'a ProjectSummary, file: &'a str) -> Entry<'a> {
    Entry::new(Origin { file, ..origin(project) }, move || Row {
        headings: vec![format!("files of {}", project.name)],
        text: file.to_owned(),
        json: json!({"file": file, "project": project.name}),
    })
}

/// The frameworks that most projects target, if enough do for it to be worth saying once.
fn usual_frameworks<'a>(projects: &'a [ProjectSummary]) -> Option<&'a [&'a str]> {
    let mut all = projects.iter().map(|project| &project.frameworks[..]);
    let count =
        |frameworks: &[&str]| projects.iter().filter(|it| it.frameworks == frameworks).count();
    all.find(|&it| !it.is_empty() && count(it) > MAX_USERS.max(projects.len() / 2))
}

/// Adds the lines that say what an application serves and is made of.
fn add_application(row: &mut Row, application: &Application) {
    let Application { routes, open_routes, areas, services, hosted_services, data_contexts } =
        application;
    let mut areas: Vec<_> = areas.iter().collect();
    areas.sort_by_key(|&(_, count)| Reverse(count));
    let areas: Vec<_> = areas.into_iter().map(|(path, _)| path).collect();
    if *routes > 0 {
        row.text += &format!("\n  {}, {open_routes} open", counted(*routes, ("route", "routes")));
    }
    if !areas.is_empty() {
        row.text += &format!(": {}", parts::some_of(&areas, MAX_AREAS));
    }
    let mut facts =
        Vec::from_iter((*services > 0).then(|| counted(*services, ("service", "services"))));
    for (label, names) in [("data", data_contexts), ("hosted", hosted_services)] {
        if !names.is_empty() {
            facts.push(format!("{label}: {}", parts::some_of(&Vec::from_iter(names), MAX_USERS)));
        }
    }
    if !facts.is_empty() {
        row.text += &format!("\n  {}", facts.join("; "));
    }
    let fields = json!({
        "routeCount": routes,
        "openRouteCount": open_routes,
        "routeAreas": parts::first(&areas, MAX_AREAS),
        "serviceCount": services,
        "dataContexts": data_contexts,
        "hostedServices": hosted_services,
    });
    row.json["application"] = parts::sparse(fields);
}

/// `tests/Shop.Tests.csproj  net8.0;net10.0  12 files  -> Shop`
fn project_row(
    project: &ProjectSummary,
    role: Role,
    detail: Detail,
    usual: Option<&[&str]>,
) -> Row {
    let status = match project.status {
        ProjectStatus::Loaded => "loaded",
        ProjectStatus::Skipped => "skipped",
        ProjectStatus::Failed => "failed",
    };
    // A path such as `src/Shop/Shop.csproj` would say the name three times.
    let (folder, file) = project.path.rsplit_once('/').unwrap_or(("", &project.path));
    let mut columns = match folder.rsplit('/').next().filter(|_| role != Role::NotLoaded) {
        Some(last) if last == project.name && file == format!("{last}.csproj") => {
            vec![folder.to_owned()]
        }
        _ if file.rsplit_once('.').is_some_and(|(stem, _)| stem == project.name) => {
            vec![project.path.clone()]
        }
        _ => vec![project.name.to_owned(), project.path.clone()],
    };
    if project.status != ProjectStatus::Loaded {
        columns.push(status.to_owned());
    } else {
        if usual != Some(&project.frameworks) {
            columns.push(project.frameworks.join(";"));
        }
        columns.push(counted(project.files.len(), ("file", "files")));
    }
    let mut text = columns.join(parts::GAP);
    let mut json = parts::sparse(json!({
        "name": project.name,
        "path": project.path,
        "status": status,
        "frameworks": project.frameworks,
        "fileCount": project.files.len(),
        "test": project.is_test,
        "executable": project.is_executable,
        "layer": if let Role::Library(Reverse(layer)) = role { Some(layer) } else { None },
    }));
    if detail == Detail::WithDependencies {
        text += &dependency_lines(project);
        json = parts::joined(json, dependency_json(project));
    }
    Row { headings: vec![role.heading()], text, json }
}

fn dependency_lines(project: &ProjectSummary) -> String {
    let mut text = String::new();
    if !project.references.is_empty() {
        text +=
            &format!("  -> {}", parts::some_of(&Vec::from_iter(&project.references), MAX_NAMES));
    }
    let mut add_line = |label: &str, names: Vec<&str>| {
        if !names.is_empty() {
            text += &format!("\n  {label}: {}", names.join(", "));
        }
    };
    add_line("missing references", project.missing_references.iter().copied().collect());
    let borrowed = project.borrowed_frameworks.iter();
    let borrowed: Vec<_> = borrowed.map(|(own, other)| format!("{other} for {own}")).collect();
    add_line("borrows the API of", borrowed.iter().map(String::as_str).collect());
    text
}

fn dependency_json(project: &ProjectSummary) -> Value {
    let packages: BTreeSet<_> = project.packages.iter().map(|package| package.name).collect();
    let borrowed = project.borrowed_frameworks.iter();
    let borrowed = borrowed.map(|(own, other)| json!({"framework": own, "apiOf": other}));
    json!({
        "references": project.references,
        "packages": packages,
        "missingReferences": project.missing_references,
        "borrowedFrameworks": borrowed.collect::<Value>(),
    })
}

/// Lists each package once, since most are shared by many projects.
fn package_list<'a>(projects: impl Iterator<Item = &'a ProjectSummary<'a>>) -> List<'a> {
    let mut users: BTreeMap<&PackageSummary, Vec<&str>> = BTreeMap::new();
    for project in projects {
        for package in &project.packages {
            users.entry(package).or_default().push(project.name);
        }
    }
    let entries = users.into_iter().map(|(package, users)| {
        Entry::new(Origin::default(), move || package_row(package, &users))
    });
    List::new("packages", ("package", "packages"), entries)
}

fn package_row(package: &PackageSummary, users: &[&str]) -> Row {
    let mut columns = vec![format!("{} {}", package.name, package.version).trim_end().to_owned()];
    if package.is_missing {
        columns.push("missing".to_owned());
    }
    if users.len() > MAX_USERS {
        columns.push(format!("{} projects", users.len()));
    } else {
        columns.push(users.join(", "));
    }
    let json = parts::sparse(json!({
        "name": package.name,
        "version": package.version,
        "missing": package.is_missing,
        "projects": users,
    }));
    Row { headings: vec!["packages".to_owned()], text: columns.join(parts::GAP), json }
}

pub(super) fn problem_list<'a>(problems: &'a [LoadProblem]) -> List<'a> {
    let entries = problems.iter().map(|problem| {
        let project = if let [only] = problem.projects[..] { only } else { "" };
        Entry::new(Origin { project, ..Origin::default() }, move || problem_row(problem))
    });
    List::new("diagnostics", ("load diagnostic", "load diagnostics"), entries)
}

fn problem_row(problem: &LoadProblem) -> Row {
    let kind = match problem.kind {
        DiagnosticKind::Failure => "failure",
        DiagnosticKind::Warning => "warning",
        DiagnosticKind::Skipped => "skipped",
    };
    let mut text = format!("{kind} {}", problem.code);
    if !problem.projects.is_empty() {
        text += &format!(" in {}", parts::some_of(&problem.projects, MAX_USERS));
    }
    text += &format!(": {}", problem.message);
    let json = json!({
        "kind": kind,
        "code": problem.code,
        "message": problem.message,
        "projects": problem.projects,
    });
    Row { headings: vec!["load diagnostics".to_owned()], text, json }
}
