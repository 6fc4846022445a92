//! `find_callees`: the members that a member calls, and those that they call.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use sharpsight_navigation::{Callee, Reach, find_callees};

use super::parts;
use crate::answer::{Entry, List, Origin, Output, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "find_callees",
    title: "Find callees",
    description: "The members that a member calls, each once, and with depth their callees in \
                  turn. Unlike grep it finds the overrides, implementations and event subscribers \
                  that may run. Framework calls are collapsed by type.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[Argument::new(
            "depth",
            Kind::Integer { min: 1, max: 10, default: Some(1) },
            "Levels of callees",
        )],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("callees", "array"),
        ("external", "array"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let callees = find_callees(entity, call.arguments.integer("depth").unwrap_or(1), call.control)?;
    let mut report = parts::report_on(entity);
    let entries = callees
        .found
        .iter()
        .map(|callee| Entry::new(parts::origin(callee.member.location()), move || row(callee)));
    report.lists.push(List::new("callees", ("callee", "callees"), entries));
    report.lists.push(external_list(&callees.compiled));
    parts::add_blindness(&mut report, &callees.blindness);
    // Filters go by where a callee is declared, so a site that they hide may still call one that
    // they would keep.
    if !callees.blindness.sites.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

pub(super) fn row(callee: &Callee) -> Row {
    let (site, member) = (callee.site, callee.member);
    let (kind, via, place) = match callee.reach {
        Reach::Direct(kind) => (kind.name(), None, member.location()),
        Reach::Via(via) => ("may-run", Some(via), member.location()),
        Reach::HandlerIn(event, subscription) => ("may-run", Some(event), Some(subscription)),
    };
    let is_handler = matches!(callee.reach, Reach::HandlerIn(..));
    let mark =
        via.map_or_else(|| kind.to_owned(), |via| format!("may run via {}", via.short_name()));
    let level = (callee.depth > 1)
        .then(|| format!("depth {}, called by {}", callee.depth, callee.caller.listed_name()));
    let fields = json!({
        "kind": kind,
        "via": via.and_then(|via| via.id()),
        "handlerInside": is_handler,
        "depth": callee.depth,
        "calledBy": (callee.depth > 1).then(|| callee.caller.id()),
        "site": parts::placed(Some(site), json!({})),
    });
    Row {
        headings: level.into_iter().chain([site.file.to_owned()]).collect(),
        text: parts::columns([
            Some(format!("{}:{} {mark}", site.line, site.column)),
            Some(format!(
                "{}{}",
                if is_handler { "a handler in " } else { "" },
                member.listed_name()
            )),
            place.map(|at| format!("{}:{}", at.file, at.line)),
        ]),
        json: parts::joined(
            json!({"id": member.id(), "name": member.listed_name()}),
            parts::placed(place, fields),
        ),
    }
}

pub(super) fn external_list(compiled: &BTreeMap<String, BTreeSet<String>>) -> List<'_> {
    let entries = compiled
        .iter()
        .map(|(owner, names)| Entry::new(Origin::default(), move || external_row(owner, names)));
    List::new("external", ("external type", "external types"), entries)
}

fn external_row(owner: &str, names: &BTreeSet<String>) -> Row {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    Row {
        headings: vec!["framework and packages".to_owned()],
        text: format!("{owner}: {}", names.join(", ")),
        json: json!({"type": owner, "members": names}),
    }
}
