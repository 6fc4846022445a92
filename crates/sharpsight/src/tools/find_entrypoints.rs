//! `find_entrypoints`: routes, `Main`, middleware, hosted services and handlers.

use serde_json::json;
use sharpsight_frameworks::{
    EntryKind, EntryPoint, EntryPoints, Exposure, Request, Section, Unseen, find_entrypoints,
};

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
            Argument::new("authorization", Kind::OneOf(&["none"]), "Only routes open to anyone"),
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
    let query = call.arguments.text("query");
    let request = query.and_then(Request::parse);
    let served = request.as_ref().and_then(|it| serving(&mut report, &entry_points.found, it));
    let is_served = report.fields.get("requestMatched") == Some(&json!(true));
    let mut wanted = served.unwrap_or_else(|| holding(&entry_points.found, query));
    let wants_open = call.arguments.text("authorization").is_some();
    if wants_open {
        wanted.retain(|found| found.exposure().is_some_and(|it| it != Exposure::Guarded));
    }
    let sections = call.arguments.list("sections");
    let mut shown = Vec::new();
    for (section, field, (singular, plural)) in SECTIONS {
        if !sections.is_empty() && !sections.contains(&field) {
            continue;
        }
        let own = wanted.iter().copied().filter(|found| found.section() == section);
        let entries = own.clone().map(|found| entry(call, found, plural));
        report.lists.push(List::new(field, (singular, plural), entries));
        shown.extend(own.filter(|found| call.filters.keeps(origin(call, found))));
    }

    parts::add_gaps(&mut report, &entry_points.gaps);
    parts::note_by_name(&mut report, shown.iter().filter(|found| found.is_by_name).count());
    if shown.iter().any(|found| found.is_partly_unknown()) {
        let note = "«…» is known only at run time, or comes from a caller that was not found";
        report.notes.push(note.to_owned());
        report.complete = Some(false);
    }
    // With a filter on authorization, what is not shown is a verdict too.
    let judged = if wants_open { entry_points.found.iter().collect() } else { shown.clone() };
    note_not_applied(&mut report, call, &entry_points, &judged);
    let lists_routes = sections.is_empty() || sections.contains(&"routes");
    if lists_routes && !is_served && (query.is_none() || request.is_some() || shown.is_empty()) {
        note_doubts(&mut report, call, "routes not read", entry_points.unread.iter());
    }
    let takes_all = |route: &&EntryPoint| route.order == i32::MAX;
    let servers = entry_points.other_servers.iter();
    match &request {
        Some(request) if !is_served || shown.iter().all(takes_all) => {
            let servers = servers.filter(|it| it.may_serve(request));
            note_doubts(&mut report, call, "a library may serve it", servers);
        }
        None if wants_open => {
            let label = "not judged, the paths that libraries serve";
            note_doubts(&mut report, call, label, servers);
        }
        _ => {}
    }
    call.answer(&opened, report)
}

/// Names what could make the routes or their authorization other than they are listed.
fn note_not_applied(report: &mut Report, call: &Call, all: &EntryPoints, routes: &[&EntryPoint]) {
    let has_mvc = routes.iter().any(|it| matches!(it.kind, EntryKind::Action | EntryKind::Page));
    let is_unmatched = report.fields.get("requestMatched") == Some(&json!(false));
    let conventions =
        all.conventions.iter().filter(|it| it.location().is_none_or(|at| !at.in_test));
    let names: Vec<_> = conventions.map(|it| it.short_name()).collect();
    if (has_mvc || is_unmatched) && !names.is_empty() {
        let named = parts::some_of(&names, MAX_NAMED);
        report.notes.push(format!("not applied, and able to change routes: {named}"));
        report.set("conventions", names);
        if is_unmatched || call.arguments.text("authorization").is_some() {
            report.complete = Some(false);
        }
    }
    let bears = |unseen: &&Unseen| {
        is_unmatched
            || routes
                .iter()
                .any(|it| it.exposure().is_some() && it.hosts.contains(&unseen.application))
    };
    note_doubts(report, call, "not applied", all.not_applied.iter().filter(bears));
}

/// Names some things that were not seen into, and makes the answer incomplete if there are any.
fn note_doubts<'a>(
    report: &mut Report,
    call: &Call,
    label: &str,
    all: impl Iterator<Item = &'a Unseen<'a>>,
) {
    let mut names = Vec::new();
    for unseen in all.filter(|it| !it.location.in_test) {
        let name = unseen.to_string();
        let origin = Origin { project: unseen.application, ..Origin::default() };
        if call.filters.keeps(origin) && !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() {
        return;
    }
    let note = format!("{label}: {}", parts::some_of(&names, MAX_NAMED));
    let doubts = report.fields.entry("doubts").or_insert_with(|| json!([]));
    if let Some(doubts) = doubts.as_array_mut() {
        doubts.push(json!(note));
    }
    report.notes.push(note);
    report.complete = Some(false);
}

/// The routes that serve a request, the one that wins first. None if no template matches it.
fn serving<'a, 's>(
    report: &mut Report,
    all: &'a [EntryPoint<'s>],
    request: &Request,
) -> Option<Vec<&'a EntryPoint<'s>>> {
    let (served, other_verbs): (Vec<_>, Vec<_>) =
        request.routes_among(all).into_iter().partition(|route| request.has_verb_of(route));
    report.set("requestMatched", !served.is_empty());
    let mut note = |note: &str| report.notes.push(note.to_owned());
    if served.len() > 1 && request.has_verb() {
        note(precedence(&served, &request.winners_among(all)));
    }
    if !served.is_empty() {
        return Some(served);
    }
    if !other_verbs.is_empty() {
        note("no route takes this verb; listed are those of the same path");
        return Some(other_verbs);
    }
    note("no template matches this request; listed are those that hold its text");
    None
}

/// Says which of several routes that match a request serves it.
fn precedence(served: &[&EntryPoint], winners: &[&EntryPoint]) -> &'static str {
    let is_rival =
        |a: &EntryPoint, b: &EntryPoint| !std::ptr::eq(a, b) && a.served_by() == b.served_by();
    let tied: Vec<_> = winners.iter().filter(|a| winners.iter().any(|b| is_rival(a, b))).collect();
    if tied.is_empty() && winners.len() == served.len() {
        "each is in another application"
    } else if tied.is_empty() {
        "in order of precedence: within one application, the first is taken"
    } else if tied.iter().any(|route| route.is_partly_unknown()) {
        "which of these is taken depends on their unknown parts"
    } else if tied.iter().any(|route| route.versions != tied[0].versions) {
        "the request's API version chooses among the first of these"
    } else {
        "the first of these tie: unless a condition, a host or a content type tells them apart, the \
         request fails as ambiguous"
    }
}

/// The entry points that hold a text, or are of the kind that it names.
fn holding<'a, 's>(all: &'a [EntryPoint<'s>], query: Option<&str>) -> Vec<&'a EntryPoint<'s>> {
    let Some(query) = query.map(str::to_lowercase) else { return all.iter().collect() };
    let holds_query = |found: &&EntryPoint| {
        text(found).to_lowercase().contains(&query) || found.kind.name() == query
    };
    all.iter().filter(holds_query).collect()
}

/// `authorize(admin)`, or `possibly open: authorize only if locked`. It is empty for no demand.
fn authorization_text(found: &EntryPoint) -> String {
    match found.exposure() {
        Some(Exposure::PossiblyOpen) => format!("possibly open: {}", found.demands()),
        _ => found.demands(),
    }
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
    columns.extend(found.route());
    if !found.versions.is_empty() {
        columns.push(format!("version {}", found.versions.join("|")));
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
        columns.push(authorization_text(found));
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
fn origin<'a>(call: &Call, found: &'a EntryPoint) -> Origin<'a> {
    let declared = parts::origin(found.location);
    match found.application {
        Some(project) => Origin { project, sharers: &[], ..declared },
        None => parts::origin_in(call, found.location, &found.hosts),
    }
}

fn entry<'a>(call: &Call, found: &'a EntryPoint, section: &'static str) -> Entry<'a> {
    Entry::new(origin(call, found), move || row(found, section))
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
        "authorization": found.authorization.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "access": found.exposure().map(Exposure::name),
        "versions": found.versions,
        "order": (found.order != 0 && found.order != i32::MAX).then_some(found.order),
        "fallback": found.order == i32::MAX,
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
