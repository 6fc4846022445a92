//! The results that are about the whole solution.

use serde::Serialize;
use serde_json::{Value, json};
use sharpsight_analysis::graph::Graph;
use sharpsight_analysis::overview::{self, ProjectSummary};
use sharpsight_analysis::{DeadCodeQuery, Liveness};
use sharpsight_frameworks::{
    Consumer, EntryPoint, Registration, Section, find_entrypoints, find_registrations,
};
use sharpsight_navigation::{Entity, Location, Scope};
use sharpsight_project::{DiagnosticKind, ProjectStatus};
use sharpsight_workspace::Snapshot;

use super::symbols::{Place, accessibility, capitalized, kind, own_type};
use super::{max_results, reply};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::find_dead_code_candidates;

pub fn echo(call: &Call) -> Result<Value, ToolError> {
    Ok(format!("Echo: {}", call.arguments.text("message").unwrap_or_default()).into())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Project<'s> {
    name: &'s str,
    target_framework: String,
    document_count: usize,
    project_references: Vec<&'s str>,
    package_references: Vec<Value>,
}

pub fn overview(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let mut projects = overview::projects(&Scope::everything(&opened.snapshot));
    projects.retain(|it| it.status == ProjectStatus::Loaded);
    let listed = projects.iter().take(call.limit("maxProjects"));
    let result = json!({
        "solutionPath": opened.snapshot.solution().path,
        "projectCount": projects.len(),
        "projects": listed.map(|it| project(call, it)).collect::<Vec<_>>(),
        "diagnostics": load_diagnostics(&opened.snapshot),
    });
    Ok(reply(call, &counted(projects.len(), ("project", "projects")), result, &[]))
}

fn project<'s>(call: &Call, project: &ProjectSummary<'s>) -> Project<'s> {
    let references = project.references.iter().take(call.limit("maxProjectReferencesPerProject"));
    let packages = project.packages.iter().take(call.limit("maxPackagesPerProject"));
    Project {
        name: project.name,
        target_framework: project.frameworks.join(";"),
        document_count: project.files.len(),
        project_references: references.copied().collect(),
        package_references: packages
            .map(|it| json!({"name": it.name, "version": it.version}))
            .collect(),
    }
}

pub(super) fn load_diagnostics(snapshot: &Snapshot) -> Value {
    let problems = overview::problems(&Scope::everything(snapshot));
    let rows = problems.iter().map(|problem| {
        let kind = match problem.kind {
            DiagnosticKind::Failure => "Failure",
            DiagnosticKind::Skipped => "SkippedUnsupportedProject",
            DiagnosticKind::Warning => "ProjectLoadedWithWarnings",
        };
        json!({"kind": kind, "message": problem.message, "projectName": problem.projects.first()})
    });
    rows.collect()
}

/// Answers with several lists, each cut at a limit. `truncated` names those that were.
fn sectioned(
    call: &Call,
    sections: Vec<(&str, Vec<Value>)>,
    limit: usize,
    gaps: &[String],
) -> Value {
    let (mut result, mut truncated, mut counts) = (json!({}), Vec::new(), Vec::new());
    for (field, mut rows) in sections {
        counts.push(format!("{field} {}", rows.len()));
        if rows.len() > limit {
            truncated.push(field);
        }
        rows.truncate(limit);
        result[field] = rows.into();
    }
    result["truncated"] = truncated.into();
    reply(call, &counts.join(", "), result, gaps)
}

pub fn entry_points(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let all = find_entrypoints(&opened.snapshot, call.control)?;
    let rows = |section, switch| -> Vec<Value> {
        let own = all.found.iter().filter(|it| it.section() == section && call.is_on(switch));
        own.flat_map(|found| entry_rows(&opened.snapshot, found)).collect()
    };
    let sections = vec![
        ("routes", rows(Section::Routes, "includeAspNetRoutes")),
        ("middleware", rows(Section::Middleware, "includeMiddlewarePipeline")),
        ("hostedServices", rows(Section::HostedServices, "includeHostedServices")),
    ];
    let mut warnings = all.gaps.clone();
    warnings.extend(all.unread.iter().map(|it| format!("routes not read: {it}")));
    Ok(sectioned(call, sections, call.limit("maxResultsPerSection"), &warnings))
}

/// A route has a row for each of its verbs.
fn entry_rows(snapshot: &Snapshot, found: &EntryPoint) -> Vec<Value> {
    let location = Place::of(snapshot, found.location);
    let handler = found.handler.map_or_else(|| "lambda".to_owned(), |it| it.qualified_name());
    match found.section() {
        Section::Routes => {
            let any = found.verbs.is_empty().then_some("ANY");
            let verbs = found.verbs.iter().map(String::as_str).chain(any);
            let template = &found.template;
            let row = |verb| json!({"verb": verb, "template": template, "handler": handler, "location": location});
            verbs.map(row).collect()
        }
        Section::Middleware => {
            let call = found.detail.as_deref().unwrap_or_default();
            let method = call.split(['<', '(', ' ']).next();
            vec![json!({"method": method, "detail": call, "location": location})]
        }
        _ => {
            let class = found.handler.and_then(own_type);
            let name = class.map(|it| it.qualified_name()).or_else(|| found.detail.clone());
            if found.is_registered {
                return vec![
                    json!({"kind": "registered", "serviceType": name, "location": location}),
                ];
            }
            let base = class.and_then(|it| Some(it.bases().first()?.entity.name()));
            vec![json!({"kind": "subclass", "type": name, "baseType": base, "location": location})]
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RegistrationRow {
    service_type: Option<String>,
    impl_type: Option<String>,
    lifetime: Option<String>,
    /// The line of the call.
    raw_call: String,
    location: Place,
    likely_consumers: Vec<Value>,
}

impl RegistrationRow {
    fn unclassified(snapshot: &Snapshot, at: Location) -> Self {
        Self {
            service_type: None,
            impl_type: None,
            lifetime: None,
            raw_call: at.snippet().trim_end_matches(';').to_owned(),
            location: Place::of(snapshot, at),
            likely_consumers: Vec::new(),
        }
    }

    fn of(call: &Call, snapshot: &Snapshot, found: &Registration) -> Self {
        let consumer = |it: &Consumer| {
            let class = own_type(it.entity).unwrap_or(it.entity);
            json!({"type": class.qualified_name(), "ctorLocation": Place::of(snapshot, it.location)})
        };
        let consumers = found.consumers.iter().filter(|_| call.is_on("includeConsumers"));
        let implementation = found.implementation.as_deref();
        Self {
            service_type: Some(qualified(&found.service, found.service_type)),
            impl_type: implementation.map(|name| qualified(name, found.implementation_type)),
            lifetime: found.lifetime.map(|it| capitalized(it.name())),
            likely_consumers: consumers.map(consumer).collect(),
            ..Self::unclassified(snapshot, found.location)
        }
    }

    /// `query` is in lower case.
    fn holds(&self, query: &str) -> bool {
        let mut texts = self.service_type.iter().chain(&self.impl_type).chain([&self.raw_call]);
        texts.any(|text| text.to_lowercase().contains(query))
    }
}

/// The full name of a type, with the type arguments of its spelling.
fn qualified(spelled: &str, ty: Option<Entity>) -> String {
    let Some(full) = ty.map(|it| it.qualified_name()) else { return spelled.to_owned() };
    match (full.find('<'), spelled.find('<')) {
        (Some(end), Some(start)) => format!("{}{}", &full[..end], &spelled[start..]),
        _ => full,
    }
}

pub fn registrations(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    let all = find_registrations(snapshot, call.control)?;
    let query = call.arguments.text("query").unwrap_or_default().to_lowercase();
    let wanted = |row: RegistrationRow| row.holds(&query).then(|| json!(row));
    let known = all.found.iter().map(|it| RegistrationRow::of(call, snapshot, it));
    let others =
        all.unclassified.iter().map(|it| RegistrationRow::unclassified(snapshot, it.location));
    let sections = vec![
        ("registrations", known.filter_map(wanted).collect()),
        ("unclassified", others.filter_map(wanted).collect()),
    ];
    Ok(sectioned(call, sections, max_results(call), &all.gaps))
}

pub fn dead_code(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    let graph = Graph::of(snapshot, call.control)?;
    let query = DeadCodeQuery {
        public_types: call.arguments.switch("includePublicTypes"),
        public_members: false,
        tests: call.arguments.switch("includeTests"),
        subject: None,
    };
    let liveness = Liveness::of(&graph, snapshot, &query, call.control)?;
    let found = find_dead_code_candidates::wanted(call, snapshot, &liveness)?;
    let rows = found.iter().take(max_results(call)).map(|it| {
        json!({
            "symbol": it.entity.qualified_name(),
            "symbolId": it.entity.id_with_result(),
            "kind": kind(it.entity),
            "accessibility": accessibility(it.entity),
            "location": Place::of_declaration(it.entity),
            "confidence": if it.doubt.is_none() { "high" } else { "medium" },
            "reason": it.doubt.unwrap_or("no-references"),
        })
    });
    let mut spared = liveness.spared();
    let mut take = |reason| spared.remove(reason).unwrap_or(0);
    let (public, tests) = (take("public"), take("test code"));
    let projects = overview::projects(&Scope::everything(snapshot));
    let scanned = projects
        .iter()
        .filter(|it| it.status == ProjectStatus::Loaded && (query.tests || !it.is_test));
    let result = json!({
        "candidates": rows.collect::<Value>(),
        "projectsScanned": scanned.map(|it| it.name).collect::<Vec<_>>(),
        "skipped": {"publicMembers": public, "tests": tests, "denylisted": spared.values().sum::<usize>()},
        "truncated": found.len() > max_results(call),
        "registrationsWithOnlyDeadConsumers": find_dead_code_candidates::idle_registrations(&liveness)?,
    });
    Ok(reply(call, &counted(found.len(), ("candidate", "candidates")), result, &graph.gaps))
}
