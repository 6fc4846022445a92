//! `find_registrations`: dependency injection, from both ends.

use serde_json::{Value, json};
use sharpsight_frameworks::{
    Capture, Consumer, Form, Missing, Registration, Registrations, Unclassified, find_registrations,
};

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

/// With this many, one registration still fits the smallest page.
const MAX_CONSUMERS: usize = 12;
const MAX_NAMED: usize = 3;
const MAX_NEEDING: usize = 2;

pub const TOOL: Tool = Tool {
    name: "find_registrations",
    title: "Find registrations",
    description: "Dependency injection: each service's implementation, lifetime, key and \
                  consumers; unregistered services; singletons that capture a scoped one. Unlike \
                  grep it follows helpers, generics and factories.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("query", Kind::Text, "Substring of a type or key; lists consumers"),
            Argument::new("includeConsumers", Kind::Switch { default: true }, ""),
        ],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("registrations", "array"),
        ("missing", "array"),
        ("captures", "array"),
        ("unclassified", "array"),
    ],
    run,
};

/// What the text says of each registration's consumers.
#[derive(Clone, Copy, PartialEq)]
enum Consumers {
    Omitted,
    Counted,
    Listed,
}

/// The call's `query`, in lower case. Without one, everything matches.
struct Query(Option<String>);

impl Query {
    fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|query| text.to_lowercase().contains(query))
    }

    fn matches_registration(&self, found: &Registration) -> bool {
        let key = found.key.as_ref().map(|key| &key.text);
        let mut names = [&found.service].into_iter().chain(&found.implementation).chain(key);
        if names.any(|name| self.matches(name)) {
            return true;
        }
        // Only a dotted query looks at namespaces, or `Shop` would match all of them.
        let is_dotted = self.0.as_ref().is_some_and(|query| query.contains('.'));
        let mut types = found.service_type.iter().chain(&found.implementation_type);
        is_dotted && types.any(|ty| self.matches(&ty.full_name()))
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let query = Query(call.arguments.text("query").map(str::to_lowercase));
    let has_query = query.0.is_some();
    let consumers = if !call.arguments.switch("includeConsumers") {
        Consumers::Omitted
    } else if has_query {
        Consumers::Listed
    } else {
        Consumers::Counted
    };
    let all = find_registrations(&opened.snapshot, call.control)?;

    let wanted: Vec<_> = all.found.iter().filter(|it| query.matches_registration(it)).collect();
    let is_kept = |it: &&Registration| {
        call.filters.keeps(parts::origin_in(call, it.location, &it.applications))
    };
    let shown: Vec<_> = wanted.iter().copied().filter(is_kept).collect();
    let registrations = wanted.iter().map(|&it| {
        Entry::new(parts::origin_in(call, it.location, &it.applications), move || {
            row(it, consumers)
        })
    });
    let missing: Vec<_> = all.missing.iter().filter(|it| query.matches(&it.service)).collect();
    let is_explained = !missing.is_empty();
    let missing = missing.into_iter().map(|it| {
        let origin = parts::origin_in(call, it.consumers[0].location, &it.applications);
        Entry::new(origin, move || missing_row(it))
    });
    // Of a service that has no registration, the consumers are what a query can tell.
    let lists_unmet = consumers == Consumers::Listed && shown.is_empty() && !is_explained;
    let unmet =
        (all.unmet.iter()).filter(|(service, _)| lists_unmet && query.matches(service)).map(
            |(service, it)| Entry::new(parts::origin(it.location), move || unmet_row(service, it)),
        );
    let captures = (all.captures.iter())
        .filter(|it| it.chain.iter().any(|link| query.matches(link)))
        .map(|it| Entry::new(parts::origin(it.location), move || capture_row(it)));
    let unclassified = (all.unclassified.iter()).filter(|it| query.matches(&it.call)).map(|it| {
        Entry::new(parts::origin_in(call, it.location, &it.applications), move || {
            unclassified_row(it)
        })
    });
    let lists = vec![
        List::new("registrations", ("registration", "registrations"), registrations),
        List::new("missing", ("unregistered service", "unregistered services"), missing)
            .under("injected, and not registered"),
        List::new("unmet", ("consumer", "consumers"), unmet)
            .under("consumers, for which no registration was found"),
        List::new("captures", ("captured scoped service", "captured scoped services"), captures),
        List::new("unclassified", ("call into a library", "calls into libraries"), unclassified),
    ];
    let mut report = Report { lists, ..Report::default() };
    parts::add_gaps(&mut report, &all.gaps);
    parts::note_by_name(&mut report, shown.iter().filter(|it| it.is_by_name).count());
    if has_query && shown.is_empty() && !is_explained {
        note_unseen_registrations(&mut report, &all);
    }
    let is_kept = |&project: &&str| call.filters.keeps(Origin { project, ..Origin::default() });
    let unchecked: Vec<_> = all.unchecked.iter().copied().filter(is_kept).collect();
    if !has_query && !unchecked.is_empty() {
        let names = parts::some_of(&unchecked, MAX_NAMED);
        report.notes.push(format!(
            "not checked for unregistered services, since any type may be registered there: {names}"
        ));
        report.set("notChecked", unchecked);
    }
    call.answer(&opened, report)
}

/// A service that was not found may still be registered, by code that does not name it.
fn note_unseen_registrations(report: &mut Report, all: &Registrations) {
    let scans = all.found.iter().filter(|found| found.is_open_ended() && !found.location.in_test);
    let scans: Vec<_> = scans.map(|found| found.location.to_string()).collect();
    if scans.is_empty() && all.unclassified.is_empty() {
        return;
    }
    let mut note = "a library's own Add… call may register it".to_owned();
    if !scans.is_empty() {
        note += &format!(", or a scan: {}", parts::some_of(&scans, MAX_NAMED));
    }
    report.notes.push(note);
    report.complete = Some(false);
}

fn row(found: &Registration, consumers: Consumers) -> Row {
    let count = found.consumers.len();
    let (consumer_count, listed) = match consumers {
        Consumers::Omitted => (None, &[][..]),
        _ => (Some(count), parts::first(&found.consumers, MAX_CONSUMERS)),
    };
    let mut text = first_line(found, consumers);
    if consumers == Consumers::Listed {
        for Consumer { entity, location, .. } in listed {
            text += &format!("\n  {}  {}:{}", entity.short_name(), location.file, location.line);
        }
        if listed.len() < count {
            text += &format!("\n  and {} more: find_references lists all", count - listed.len());
        }
    }
    let fields = json!({
        "method": found.method,
        "service": found.service,
        "serviceId": found.service_type.and_then(|ty| ty.id()),
        "implementation": found.implementation,
        "implementationId": found.implementation_type.and_then(|ty| ty.id()),
        "lifetime": found.lifetime.map(|lifetime| lifetime.name()),
        "form": found.form.name(),
        "key": found.key.as_ref().map(|key| &key.text),
        "condition": found.condition,
        "applications": found.applications,
        "uncalled": found.uncalled.map(|helper| helper.short_name()),
        "calledAt": parts::first(&called_at(found), MAX_CONSUMERS),
        "byName": found.is_by_name,
        "consumerCount": consumer_count,
        "consumers": listed.iter().map(consumer_json).collect::<Value>(),
    });
    parts::row_at(found.location, text, fields)
}

/// `14 scoped IBasket -> Cart  factory  key "main"  2 consumers`
fn first_line(found: &Registration, consumers: Consumers) -> String {
    let mut service = format!("{} ", found.location.line);
    if let Some(lifetime) = found.lifetime {
        service += &format!("{} ", lifetime.name());
    }
    service += &found.service;
    if let Some(implementation) = &found.implementation
        && *implementation != found.service
    {
        service += &format!(" -> {implementation}");
    }
    let mut columns = vec![service];
    if !matches!(found.form, Form::Type | Form::HostedService) {
        columns.push(found.form.name().to_owned());
    }
    if found.method.starts_with("TryAdd") || found.method == "Replace" {
        columns.push(found.method.to_owned());
    }
    if let Some(key) = &found.key {
        columns.push(format!("key {}", key.text));
    }
    if let Some(condition) = &found.condition {
        columns.push(format!("if {condition}"));
    }
    if consumers == Consumers::Listed && !found.called_at.is_empty() {
        columns.push(format!("from {}", parts::some_of(&called_at(found), MAX_NEEDING)));
    } else if consumers == Consumers::Listed && found.applications != [found.location.project] {
        columns.push(format!("in {}", parts::some_of(&found.applications, MAX_NAMED)));
    }
    if let Some(helper) =
        found.uncalled.filter(|_| consumers == Consumers::Listed).or(found.forgotten_helper())
    {
        columns.push(format!("nothing calls {}", helper.short_name()));
    }
    if found.is_by_name {
        columns.push(parts::BY_NAME.to_owned());
    }
    if consumers != Consumers::Omitted && !found.consumers.is_empty() {
        columns.push(counted(found.consumers.len(), ("consumer", "consumers")));
    }
    columns.join(parts::GAP)
}

fn called_at(found: &Registration) -> Vec<String> {
    found.called_at.iter().map(|at| format!("{}:{}", at.file, at.line)).collect()
}

fn consumer_json(consumer: &Consumer) -> Value {
    json!({
        "name": consumer.entity.short_name(),
        "through": consumer.through.name(),
        "file": consumer.location.file,
        "line": consumer.location.line,
        "column": consumer.location.column,
    })
}

/// `IMailer  in Shop.Web  needed by Signup at Signup.cs:3`
fn missing_row(found: &Missing) -> Row {
    let place = |it: &Consumer| {
        format!("{} at {}:{}", it.entity.short_name(), it.location.file, it.location.line)
    };
    let consumers: Vec<_> = found.consumers.iter().map(place).collect();
    let elsewhere = found.elsewhere.map(|at| format!("{}:{}", at.file, at.line));
    let text = parts::columns([
        Some(found.service.clone()),
        found.key.as_ref().map(|key| format!("key {key}")),
        Some(format!("in {}", parts::some_of(&found.applications, MAX_NAMED))),
        Some(format!("needed by {}", parts::some_of(&consumers, MAX_NEEDING))),
        elsewhere.as_ref().map(|at| format!("the registration at {at} does not apply")),
    ]);
    let json = parts::sparse(json!({
        "service": found.service,
        "key": found.key,
        "applications": found.applications,
        "consumerCount": found.consumers.len(),
        "consumers": parts::first(&found.consumers, MAX_CONSUMERS).iter().map(consumer_json).collect::<Value>(),
        "registeredElsewhere": elsewhere,
    }));
    Row { headings: Vec::new(), text, json }
}

fn unmet_row(service: &str, consumer: &Consumer) -> Row {
    let (at, name) = (consumer.location, consumer.entity.short_name());
    let text = format!("{name}  {}:{}", at.file, at.line);
    let json = parts::joined(json!({"service": service}), consumer_json(consumer));
    Row { headings: vec![service.to_owned()], text, json }
}

fn capture_row(found: &Capture) -> Row {
    let scoped_at = found.scoped_at.map(|at| format!("{}:{}", at.file, at.line));
    let mut text = format!("{} {}", found.location.line, found.chain.join(" -> "));
    if let Some(scoped_at) = &scoped_at {
        text += &format!("  scoped at {scoped_at}");
    }
    let fields = json!({"chain": found.chain, "scopedAt": scoped_at});
    let mut row = parts::row_at(found.location, text, fields);
    row.headings.insert(0, "singletons that capture a scoped service".to_owned());
    row
}

fn unclassified_row(found: &Unclassified) -> Row {
    let text = format!("{} {}", found.location.line, found.call);
    let mut row = parts::row_at(found.location, text, json!({"call": found.call}));
    row.headings.insert(0, "calls into libraries, which register what they like".to_owned());
    row
}
