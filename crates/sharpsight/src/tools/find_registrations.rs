//! `find_registrations`: dependency injection, from both ends.

use serde_json::{Value, json};
use sharpsight_frameworks::{
    Capture, Consumer, Form, Registration, Unclassified, find_registrations,
};

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

/// So that one registration fits the smallest page.
const MAX_CONSUMERS: usize = 12;
const MAX_APPLICATIONS: usize = 3;

pub const TOOL: Tool = Tool {
    name: "find_registrations",
    title: "Find registrations",
    description: "Dependency injection: each service's implementation, lifetime, key and \
                  consumers, and singletons that capture a scoped service. Unlike grep it follows \
                  helpers, generics and factories.",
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
        ("captures", "array"),
        ("unclassified", "array"),
    ],
    run,
};

#[derive(Clone, Copy, PartialEq)]
enum Consumers {
    Omitted,
    Counted,
    Listed,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let all = find_registrations(&opened.snapshot, call.control)?;
    let query = call.arguments.text("query").map(str::to_lowercase);
    let holds =
        |text: &String| query.as_ref().is_none_or(|query| text.to_lowercase().contains(query));
    let is_wanted = |found: &&Registration| {
        let full_names = [found.service_type, found.implementation_type]
            .into_iter()
            .flatten()
            .map(|ty| ty.full_name());
        let is_dotted = query.as_ref().is_some_and(|query| query.contains('.'));
        let key = found.key.as_ref().map(|key| &key.text);
        [&found.service].into_iter().chain(&found.implementation).chain(key).any(holds)
            || is_dotted && full_names.into_iter().any(|name| holds(&name))
    };
    let wanted: Vec<_> = all.found.iter().filter(is_wanted).collect();
    let consumers = match (call.arguments.switch("includeConsumers"), &query) {
        (false, _) => Consumers::Omitted,
        (true, None) => Consumers::Counted,
        (true, Some(_)) => Consumers::Listed,
    };
    let origin = |at| parts::origin(at);
    let registrations = wanted
        .iter()
        .map(|&found| Entry::new(origin(found.location), move || row(found, consumers)));
    let captures = all.captures.iter().filter(|found| found.chain.iter().any(holds));
    let captures =
        captures.map(|found| Entry::new(origin(found.location), move || capture_row(found)));
    let unclassified = all.unclassified.iter().filter(|found| holds(&found.call));
    let unclassified = unclassified
        .map(|found| Entry::new(origin(found.location), move || unclassified_row(found)));
    let lists = vec![
        List::new("registrations", ("registration", "registrations"), registrations),
        List::new("captures", ("captured scoped service", "captured scoped services"), captures),
        List::new("unclassified", ("call into a library", "calls into libraries"), unclassified),
    ];
    let mut report = Report { lists, ..Report::default() };
    parts::add_gaps(&mut report, &all.gaps);
    let shown = || wanted.iter().filter(|found| call.filters.keeps(origin(found.location)));
    parts::note_by_name(&mut report, shown().filter(|found| found.is_by_name).count());
    let open: Vec<_> = all
        .found
        .iter()
        .filter(|found| found.is_open_ended() && !found.location.in_test)
        .map(|found| found.location.to_string())
        .collect();
    if query.is_some()
        && shown().next().is_none()
        && !(open.is_empty() && all.unclassified.is_empty())
    {
        let scans = if open.is_empty() {
            String::new()
        } else {
            format!(", or a scan: {}", parts::some_of(&open, MAX_APPLICATIONS))
        };
        report.notes.push(format!("a library's own Add… call may register it{scans}"));
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

fn row(found: &Registration, consumers: Consumers) -> Row {
    let at = found.location;
    let implementation = found.implementation.as_ref().filter(|&name| *name != found.service);
    let lifetime =
        found.lifetime.map(|lifetime| format!("{} ", lifetime.name())).unwrap_or_default();
    let arrow = implementation.map(|name| format!(" -> {name}")).unwrap_or_default();
    let is_elsewhere = found.applications != [at.project];
    let mut text = parts::columns([
        Some(format!("{} {lifetime}{}{arrow}", at.line, found.service)),
        (!matches!(found.form, Form::Type | Form::HostedService))
            .then(|| found.form.name().to_owned()),
        (found.method.starts_with("TryAdd") || found.method == "Replace")
            .then(|| found.method.to_owned()),
        found.key.as_ref().map(|key| format!("key {}", key.text)),
        found.condition.as_ref().map(|condition| format!("if {condition}")),
        (is_elsewhere && consumers == Consumers::Listed)
            .then(|| format!("in {}", parts::some_of(&found.applications, MAX_APPLICATIONS))),
        found.is_by_name.then(|| parts::BY_NAME.to_owned()),
        (consumers != Consumers::Omitted && !found.consumers.is_empty())
            .then(|| counted(found.consumers.len(), ("consumer", "consumers"))),
    ]);
    let listed = &found.consumers[..if consumers == Consumers::Omitted {
        0
    } else {
        found.consumers.len().min(MAX_CONSUMERS)
    }];
    if consumers == Consumers::Listed {
        for consumer in listed {
            text += &format!(
                "\n  {}  {}:{}",
                consumer.entity.short_name(),
                consumer.location.file,
                consumer.location.line
            );
        }
        if listed.len() < found.consumers.len() {
            text += &format!(
                "\n  and {} more: find_references lists all",
                found.consumers.len() - listed.len()
            );
        }
    }
    let consumer = |consumer: &Consumer| {
        let at = consumer.location;
        json!({"name": consumer.entity.short_name(), "through": consumer.through.name(), "file": at.file, "line": at.line, "column": at.column})
    };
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
        "byName": found.is_by_name,
        "consumerCount": (consumers != Consumers::Omitted).then_some(found.consumers.len()),
        "consumers": listed.iter().map(consumer).collect::<Value>(),
    });
    Row { headings: vec![at.file.to_owned()], text, json: parts::placed(at, fields) }
}

fn capture_row(found: &Capture) -> Row {
    let scoped_at = found.scoped_at.map(|at| format!("{}:{}", at.file, at.line));
    let chain = format!("{} {}", found.location.line, found.chain.join(" -> "));
    Row {
        headings: vec![
            "singletons that capture a scoped service".to_owned(),
            found.location.file.to_owned(),
        ],
        text: parts::columns([Some(chain), scoped_at.as_ref().map(|at| format!("scoped at {at}"))]),
        json: parts::placed(
            Some(found.location),
            json!({"chain": found.chain, "scopedAt": scoped_at}),
        ),
    }
}

fn unclassified_row(found: &Unclassified) -> Row {
    Row {
        headings: vec![
            "calls into libraries, which register what they like".to_owned(),
            found.location.file.to_owned(),
        ],
        text: format!("{} {}", found.location.line, found.call),
        json: parts::placed(found.location, json!({"call": found.call})),
    }
}
