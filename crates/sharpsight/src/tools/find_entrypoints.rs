//! `find_entrypoints`: routes, `Main`, middleware, hosted services and handlers.

use serde_json::json;
use sharpsight_frameworks::{EntryKind, EntryPoint, Request, Section, find_entrypoints};

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row};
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
        Some(query) => matching(&mut report, &entry_points.found, query),
        None => entry_points.found.iter().collect(),
    };
    let sections = call.arguments.list("sections");
    let mut shown = Vec::new();
    for (section, field, (singular, plural)) in SECTIONS {
        if !sections.is_empty() && !sections.contains(&field) {
            continue;
        }
        let own = wanted.iter().copied().filter(|found| found.section() == section);
        let entries = own.clone().map(|found| entry(found, plural));
        report.lists.push(List::new(field, (singular, plural), entries));
        shown.extend(own.filter(|found| call.filters.keeps(parts::origin(found.location))));
    }

    parts::add_gaps(&mut report, &entry_points.gaps);
    parts::note_by_name(&mut report, shown.iter().filter(|found| found.is_by_name).count());
    if shown.iter().any(|found| found.is_partly_unknown()) {
        let note = "«…» is known only at run time, or comes from a caller that was not found";
        report.notes.push(note.to_owned());
        report.complete = Some(false);
    }
    let shows_mvc = shown.iter().any(|it| matches!(it.kind, EntryKind::Action | EntryKind::Page));
    if shows_mvc && !entry_points.conventions.is_empty() {
        let names: Vec<_> = entry_points.conventions.iter().map(|it| it.short_name()).collect();
        let named = parts::some_of(&names, MAX_NAMED);
        report.notes.push(format!("not applied, and able to change routes: {named}"));
        report.set("conventions", names);
    }
    call.answer(&opened, report)
}

/// The routes that serve a request, the one that wins first; or else the entry points that hold a
/// text.
fn matching<'a, 's>(
    report: &mut Report,
    all: &'a [EntryPoint<'s>],
    query: &str,
) -> Vec<&'a EntryPoint<'s>> {
    if let Some(request) = Request::parse(query) {
        let (served, other_verbs): (Vec<_>, Vec<_>) =
            request.routes_among(all).into_iter().partition(|route| request.has_verb_of(route));
        report.set("requestMatched", !served.is_empty());
        let mut note = |note: &str| report.notes.push(note.to_owned());
        if served.len() > 1 {
            note("in order of precedence: within one application, the first is taken");
        }
        if !served.is_empty() {
            return served;
        }
        if !other_verbs.is_empty() {
            note("no route takes this verb; listed are those of the same path");
            return other_verbs;
        }
        note("no template matches this request; listed are those that hold its text");
    }
    let query = query.to_lowercase();
    let holds_query = |found: &&EntryPoint| {
        text(found).to_lowercase().contains(&query) || found.kind.name() == query
    };
    all.iter().filter(holds_query).collect()
}

/// `POST /orders/{id}  OrdersController.Update  [Authorize]`
fn text(found: &EntryPoint) -> String {
    let mut columns = Vec::new();
    // Routes and handlers come in several kinds, of which only the less usual are named.
    let is_usual =
        matches!(found.kind, EntryKind::Action | EntryKind::Endpoint | EntryKind::Library);
    if matches!(found.section(), Section::Routes | Section::Handlers) && !is_usual {
        columns.push(found.kind.name().to_owned());
    }
    if let Some(template) = &found.template {
        let verbs = if found.verbs.is_empty() { "*".to_owned() } else { found.verbs.join("|") };
        columns.push(format!("{verbs} {template}"));
    }
    let handler = found.handler.map(|handler| handler.short_name());
    let handler_class = handler.as_deref().and_then(|name| name.split('.').next());
    if found.detail.as_deref() != handler_class {
        columns.extend(found.detail.clone());
    }
    match handler {
        Some(handler) => columns.push(handler),
        None if found.kind == EntryKind::Endpoint => columns.push("lambda".to_owned()),
        None => {}
    }
    if !found.authorization.is_empty() {
        columns.push(found.authorization.join(" "));
    }
    if let Some(condition) = &found.condition {
        columns.push(format!("if {condition}"));
    }
    if found.kind == EntryKind::HostedService && !found.is_registered {
        columns.push("no registration found".to_owned());
    }
    if found.is_by_name {
        columns.push(parts::BY_NAME.to_owned());
    }
    columns.join(parts::GAP)
}

/// An entry point counts for the application that serves it, which need not declare it.
fn entry<'a>(found: &'a EntryPoint, section: &'static str) -> Entry<'a> {
    let project = found.application.unwrap_or(found.location.project);
    Entry::new(Origin { project, ..parts::origin(found.location) }, move || row(found, section))
}

fn row(found: &EntryPoint, section: &str) -> Row {
    let at = found.location;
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
        "branchDepth": if found.depth > 0 { Some(found.depth) } else { None },
        "registered": found.is_registered,
        "byName": found.is_by_name,
    });
    let line = format!("{} {}{}", at.line, "> ".repeat(found.depth), text(found));
    let mut row = parts::row_at(at, line, fields);
    match (found.section(), found.application) {
        (Section::Middleware, Some(application)) => {
            row.headings.insert(0, format!("middleware of {application}"));
        }
        (Section::Routes, Some(application)) if application != at.project => {
            row.text += &format!("  in {application}");
        }
        (Section::Routes, _) => {}
        _ => row.headings.insert(0, section.to_owned()),
    }
    row
}
