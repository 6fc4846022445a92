//! `project_overview`: what the solution is made of, and what of it loaded.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sharpsight_analysis::overview;
use sharpsight_analysis::overview::{LoadProblem, PackageSummary, ProjectSummary};
use sharpsight_navigation::Scope;
use sharpsight_project::{DiagnosticKind, ProjectStatus};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMES: usize = 8;
const MAX_USERS: usize = 3;

pub const TOOL: Tool = Tool {
    name: "project_overview",
    title: "Overview of the solution",
    description: "The projects with their frameworks, references, packages and file counts; what \
                  did not load and why; other solutions nearby. Start here: it evaluates MSBuild \
                  conditions and imports, which grep over project files cannot.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::switch("summaryOnly", "Leave out references and packages"),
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

fn run(call: &Call) -> Result<Output, ToolError> {
    let (opened, arguments) = (call.open()?, &call.arguments);
    let scope = Scope::of_project(&opened.snapshot, arguments.text("project"))?;
    let (projects, problems) = (overview::projects(&scope), overview::problems(&scope));
    let mut report = report_on_solution(&opened.snapshot, &projects);
    let neighbours: Vec<_> = call
        .workspaces()
        .neighbours(&opened.snapshot)
        .iter()
        .map(|path| opened.snapshot.relative(path))
        .collect();
    if !neighbours.is_empty() {
        report.notes.push(format!("other solutions: {}", parts::some_of(&neighbours, MAX_NAMES)));
        report.set("otherSolutions", neighbours);
    }
    let (is_brief, lists_files) =
        (arguments.switch("summaryOnly"), arguments.text("fileFilter").is_some());
    let entries = projects.iter().map(|project| {
        Entry::new(origin(project, ""), move || project_row(project, is_brief || lists_files))
    });
    report.lists =
        vec![List::new("projects", ("project", "projects"), entries), problem_list(&problems)];
    if lists_files {
        let files = projects
            .iter()
            .flat_map(|project| project.files.iter().map(move |&file| file_entry(project, file)));
        report.lists.push(List::new("files", ("file", "files"), files));
    } else if !is_brief {
        report.lists.push(package_list(
            projects.iter().filter(|project| call.filters.keeps(origin(project, ""))),
        ));
    }
    call.answer(&opened, report)
}

/// Starts a report with the solution's path, configuration and size, and whether it needs a
/// restore.
pub(super) fn report_on_solution<'s>(
    snapshot: &Snapshot,
    projects: &[ProjectSummary],
) -> Report<'s> {
    let (path, configuration) =
        (path::to_slashes(&snapshot.solution().path), &snapshot.solution().configuration);
    let files: BTreeSet<_> = projects.iter().flat_map(|project| &project.files).collect();
    let head =
        format!("{path}  {configuration}, {}", counted(files.len(), ("C# file", "C# files")));
    let mut report = Report { head: vec![head], ..Report::default() };
    report.set("solution", path);
    report.set("configuration", configuration.as_str());
    report.set("fileCount", files.len());
    let packages = projects.iter().flat_map(|project| &project.packages);
    let missing: BTreeSet<_> =
        packages.filter(|package| package.is_missing).map(|package| package.name).collect();
    if !missing.is_empty() {
        report.notes.push(format!(
            "{} missing: run dotnet restore to bind what uses them",
            counted(missing.len(), ("package is", "packages are"))
        ));
        report.set("missingPackages", missing.len());
    }
    report
}

fn origin<'a>(project: &'a ProjectSummary, file: &'a str) -> Origin<'a> {
    Origin { project: project.name, file, in_test: project.is_test, sharers: &[] }
}

fn file_entry<'a>(project: &'a ProjectSummary, file: &'a str) -> Entry<'a> {
    Entry::new(origin(project, file), move || Row {
        headings: vec![format!("files of {}", project.name)],
        text: file.to_owned(),
        json: json!({"file": file, "project": project.name}),
    })
}

fn project_row(project: &ProjectSummary, is_brief: bool) -> Row {
    let status = match project.status {
        ProjectStatus::Loaded => "loaded",
        ProjectStatus::Skipped => "skipped",
        ProjectStatus::Failed => "failed",
    };
    let is_loaded = project.status == ProjectStatus::Loaded;
    let facts = [
        Some(if is_loaded {
            counted(project.files.len(), ("file", "files"))
        } else {
            status.to_owned()
        }),
        project.is_test.then(|| "tests".to_owned()),
        (project.is_executable && !project.is_test).then(|| "executable".to_owned()),
    ];
    let frameworks = is_loaded.then(|| project.frameworks.join(";"));
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let mut text = parts::columns([
        Some(project.name.to_owned()),
        Some(project.path.clone()),
        frameworks,
        Some(facts),
    ]);
    let mut json = parts::sparse(json!({
        "name": project.name,
        "path": project.path,
        "status": status,
        "frameworks": project.frameworks,
        "fileCount": project.files.len(),
        "test": project.is_test,
        "executable": project.is_executable,
    }));
    if !is_brief {
        text += &dependency_lines(project);
        json = parts::joined(json, dependency_json(project));
    }
    Row { headings: Vec::new(), text, json }
}

fn dependency_lines(project: &ProjectSummary) -> String {
    let owned =
        |names: &BTreeSet<&str>| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let borrowed = project
        .borrowed_frameworks
        .iter()
        .map(|(own, other)| format!("{other} for {own}"))
        .collect();
    let lists = [
        ("references", owned(&project.references)),
        ("missing references", owned(&project.missing_references)),
        ("borrows the API of", borrowed),
    ];
    lists
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(label, names)| format!("\n  {label}: {}", names.join(", ")))
        .collect()
}

fn dependency_json(project: &ProjectSummary) -> Value {
    json!({
        "references": project.references,
        "packages": project.packages.iter().map(|package| package.name).collect::<BTreeSet<_>>(),
        "missingReferences": project.missing_references,
        "borrowedFrameworks": project.borrowed_frameworks.iter().map(|(own, other)| json!({"framework": own, "apiOf": other})).collect::<Value>(),
    })
}

/// Each package once, since most are shared by many projects.
fn package_list<'a>(projects: impl Iterator<Item = &'a ProjectSummary<'a>>) -> List<'a> {
    let mut users: BTreeMap<&PackageSummary, Vec<&str>> = BTreeMap::new();
    for project in projects {
        project
            .packages
            .iter()
            .for_each(|package| users.entry(package).or_default().push(project.name));
    }
    let entry = |(package, projects): (&'a PackageSummary, Vec<&'a str>)| {
        Entry::new(Origin::default(), move || {
            let name = format!("{} {}", package.name, package.version).trim_end().to_owned();
            let users = if projects.len() > MAX_USERS {
                format!("{} projects", projects.len())
            } else {
                projects.join(", ")
            };
            Row {
                headings: vec!["packages".to_owned()],
                text: parts::columns([
                    Some(name),
                    package.is_missing.then(|| "missing".to_owned()),
                    Some(users),
                ]),
                json: parts::sparse(
                    json!({"name": package.name, "version": package.version, "missing": package.is_missing, "projects": projects}),
                ),
            }
        })
    };
    List::new("packages", ("package", "packages"), users.into_iter().map(entry))
}

pub(super) fn problem_list<'a>(problems: &'a [LoadProblem]) -> List<'a> {
    let entry = |problem: &'a LoadProblem| {
        let project = if let [only] = problem.projects[..] { only } else { "" };
        Entry::new(Origin { project, ..Origin::default() }, move || {
            let kind = match problem.kind {
                DiagnosticKind::Failure => "failure",
                DiagnosticKind::Warning => "warning",
                DiagnosticKind::Skipped => "skipped",
            };
            let about = if problem.projects.is_empty() {
                String::new()
            } else {
                format!(" in {}", parts::some_of(&problem.projects, MAX_USERS))
            };
            Row {
                headings: vec!["load diagnostics".to_owned()],
                text: format!("{kind} {}{about}: {}", problem.code, problem.message),
                json: json!({"kind": kind, "code": problem.code, "message": problem.message, "projects": problem.projects}),
            }
        })
    };
    List::new("diagnostics", ("load diagnostic", "load diagnostics"), problems.iter().map(entry))
}
