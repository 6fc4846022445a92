//! `find_entrypoints`: routes, `Main`, middleware, hosted services and handlers.

use serde_json::json;
use sharpsight_frameworks::{EntryKind, EntryPoint, Request, Section, find_entrypoints};

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED: usize = 3;

/// Each with its JSON field, and what the totals call one entry and several.
const SECTIONS: [(Section, &str, (&str, &str)); 5] = [
    (Section::Routes, "routes", ("route", "routes")),
    (Section::Mains, "mains", ("main", "mains")),
    (Section::Middleware, "middleware", ("middleware", "middleware")),
    (Section::HostedServices, "hostedServices", ("hosted service", "hosted services")),
    (Section::Handlers, "handlers", ("handler", "handlers")),
];

pub const TOOL: Tool = Tool {
    name: "find_entrypoints",
    title: "Find entry points",
    description: "Routes with verbs, handlers and authorization; Main; middleware in order; \
                  hosted services and message handlers. Unlike grep it joins prefixes and \
                  constants, and finds a URL's handler.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("query", Kind::Text, "Substring, or a request: POST /orders/7"),
            Argument::new(
                "sections",
                Kind::SomeOf(&["routes", "mains", "middleware", "hostedServices", "handlers"]),
                "",
            ),
        ],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("routes", "array"),
        ("mains", "array"),
        ("middleware", "array"),
        ("hostedServices", "array"),
        ("handlers", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entry_points = find_entrypoints(&opened.snapshot, call.control)?;
    let mut report = Report::default();
    let wanted = match call.arguments.text("query") {
        Some(query) => matching(&entry_points.found, query, &mut report),
        None => entry_points.found.iter().collect(),
    };
    let sections = call.arguments.list("sections");
    let mut shown = Vec::new();
    for (section, field, nouns) in
        SECTIONS.into_iter().filter(|(_, field, _)| sections.is_empty() || sections.contains(field))
    {
        let own: Vec<_> =
            wanted.iter().copied().filter(|entry| entry.section() == section).collect();
        let entry = |&found: &_| entry(found, nouns.1);
        report.lists.push(List::new(field, nouns, own.iter().map(entry)));
        shown.extend(
            own.into_iter().filter(|found| call.filters.keeps(parts::origin(found.location))),
        );
    }
    parts::add_gaps(&mut report, &entry_points.gaps);
    parts::note_by_name(&mut report, shown.iter().filter(|entry| entry.is_by_name).count());
    if shown.iter().any(|entry| entry.is_partly_unknown()) {
        report.notes.push(
            "«…» is known only at run time, or comes from a caller that was not found".to_owned(),
        );
        report.complete = Some(false);
    }
    let conventions: Vec<_> =
        entry_points.conventions.iter().map(|class| class.short_name()).collect();
    if !conventions.is_empty()
        && shown.iter().any(|entry| matches!(entry.kind, EntryKind::Action | EntryKind::Page))
    {
        report.notes.push(format!(
            "not applied, and able to change routes: {}",
            parts::some_of(&conventions, MAX_NAMED)
        ));
        report.set("conventions", conventions);
    }
    call.answer(&opened, report)
}

/// The routes that serve a request, the one that wins first; or else the entry points that hold a
/// text.
fn matching<'a, 's>(
    all: &'a [EntryPoint<'s>],
    query: &str,
    report: &mut Report,
) -> Vec<&'a EntryPoint<'s>> {
    if let Some(request) = Request::parse(query) {
        let mut routes: Vec<_> =
            all.iter().filter_map(|entry| Some((request.looseness(entry)?, entry))).collect();
        routes.sort_by(|a, b| a.0.cmp(&b.0));
        let (served, others): (Vec<_>, Vec<_>) = routes
            .into_iter()
            .map(|(_, entry)| entry)
            .partition(|entry| request.has_verb_of(entry));
        let note = match (&served[..], &others[..]) {
            ([], []) => "no template matches this request; listed are those that hold its text",
            ([], _) => "no route takes this verb; listed are those of the same path",
            ([_], _) => "",
            _ => "in order of precedence: within one application, the first is taken",
        };
        report.notes.extend((!note.is_empty()).then(|| note.to_owned()));
        report.set("requestMatched", !served.is_empty());
        if let Some(found) = [served, others].into_iter().find(|found| !found.is_empty()) {
            return found;
        }
    }
    let query = query.to_lowercase();
    all.iter()
        .filter(|entry| text(entry).to_lowercase().contains(&query) || entry.kind.name() == query)
        .collect()
}

fn text(entry: &EntryPoint) -> String {
    let verbs = if entry.verbs.is_empty() { "*".to_owned() } else { entry.verbs.join("|") };
    let route = entry.template.as_ref().map(|template| format!("{verbs} {template}"));
    let is_told =
        matches!(entry.kind, EntryKind::Action | EntryKind::Endpoint | EntryKind::Library)
            || !matches!(entry.section(), Section::Routes | Section::Handlers);
    let handler = entry.handler.map(|handler| handler.short_name());
    let repeats_handler = |detail: &String| {
        handler.as_ref().is_some_and(|handler| handler.split('.').next() == Some(detail))
    };
    parts::columns([
        (!is_told).then(|| entry.kind.name().to_owned()),
        route,
        entry.detail.clone().filter(|detail| !repeats_handler(detail)),
        handler.clone().or((entry.kind == EntryKind::Endpoint).then(|| "lambda".to_owned())),
        (!entry.authorization.is_empty()).then(|| entry.authorization.join(" ")),
        entry.condition.as_ref().map(|condition| format!("if {condition}")),
        (entry.kind == EntryKind::HostedService && !entry.is_registered)
            .then(|| "no registration found".to_owned()),
        entry.is_by_name.then(|| parts::BY_NAME.to_owned()),
    ])
}

fn entry<'a>(found: &'a EntryPoint, section: &'static str) -> Entry<'a> {
    let at = found.location;
    let application = found
        .application
        .filter(|&application| application != at.project || found.kind == EntryKind::Middleware);
    let origin =
        crate::answer::Origin { project: application.unwrap_or(at.project), ..parts::origin(at) };
    Entry::new(origin, move || {
        let fields = json!({
            "kind": found.kind.name(),
            "verbs": found.verbs,
            "template": found.template,
            "handler": found.handler.map(|handler| handler.listed_name()),
            "handlerId": found.handler.and_then(|handler| handler.id()),
            "detail": found.detail,
            "authorization": found.authorization,
            "condition": found.condition,
            "application": found.application.unwrap_or(at.project),
            "branchDepth": Some(found.depth).filter(|&depth| depth > 0),
            "registered": found.is_registered,
            "byName": found.is_by_name,
        });
        let (headings, suffix) = match (found.section(), application) {
            (Section::Middleware, Some(application)) => {
                (vec![format!("middleware of {application}"), at.file.to_owned()], None)
            }
            (Section::Routes, _) => {
                (vec![at.file.to_owned()], application.map(|name| format!("in {name}")))
            }
            _ => (vec![section.to_owned(), at.file.to_owned()], None),
        };
        let line = format!("{} {}{}", at.line, "> ".repeat(found.depth), text(found));
        Row {
            headings,
            text: parts::columns([Some(line), suffix]),
            json: parts::placed(at, fields),
        }
    })
}
