//! `find_callees`: the members that a member calls, and those that they call.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use sharpsight_navigation::{Callee, Reach, find_callees};

use super::{outcomes, parts};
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
        &[
            Argument::new(
                "depth",
                Kind::Integer { min: 1, max: 10, default: Some(1) },
                "Levels of callees",
            ),
            Argument::new(
                "only",
                Kind::OneOf(&["effects", "throws"]),
                "At any depth: database, HTTP, file, process and bus calls, or what escapes",
            ),
        ],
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
    let entity = parts::selected_code(call, &opened)?;
    if let Some(only) = call.arguments.text("only") {
        return outcomes::answer(call, &opened, entity, only);
    }
    let depth = call.arguments.integer("depth").unwrap_or(1);
    let callees = find_callees(entity, depth, call.control)?;

    let mut report = parts::report_on(entity);
    report.lists.push(List::new("callees", ("callee", "callees"), callees.found.iter().map(entry)));
    report.lists.push(external_list(&callees.compiled));
    parts::add_completeness(&mut report, &callees.blindness);
    // Filters go by where a callee is declared, so a site that they hide may still call one that
    // they would keep.
    if !callees.blindness.sites.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

pub(super) fn entry<'a>(callee: &'a Callee) -> Entry<'a> {
    Entry::new(parts::origin(callee.member.location()), move || row(callee))
}

fn row(callee: &Callee) -> Row {
    let (site, member) = (callee.site, callee.member);
    let (kind, via, place) = match callee.reach {
        Reach::Direct(kind) => (kind.name(), None, member.location()),
        Reach::Via(via) => ("may-run", Some(via), member.location()),
        Reach::HandlerIn(event, subscription) => ("may-run", Some(event), Some(subscription)),
    };
    let is_handler = matches!(callee.reach, Reach::HandlerIn(..));

    let mut headings = Vec::new();
    let mut called_by = None;
    if callee.depth > 1 {
        headings.push(format!("depth {}, called by {}", callee.depth, callee.caller.listed_name()));
        called_by = callee.caller.id();
    }
    headings.push(site.file.to_owned());

    let mark = match via {
        Some(via) => format!("may run via {}", via.short_name()),
        None => kind.to_owned(),
    };
    let name = member.listed_name();
    let text = parts::columns([
        Some(format!("{}:{} {mark}", site.line, site.column)),
        Some(if is_handler { format!("a handler in {name}") } else { name.clone() }),
        place.map(|at| format!("{}:{}", at.file, at.line)),
    ]);
    let fields = json!({
        "kind": kind,
        "via": via.and_then(|via| via.id()),
        "handlerInside": is_handler,
        "depth": callee.depth,
        "calledBy": called_by,
        "site": parts::placed(site, json!({})),
    });
    let json =
        parts::joined(json!({"id": member.id(), "name": name}), parts::placed(place, fields));
    Row { headings, text, json }
}

/// Lists the compiled members that are used, by the name of their type.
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
