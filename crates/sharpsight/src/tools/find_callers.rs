//! `find_callers`: the members that call a symbol, and those that call them.

use serde_json::{Value, json};
use sharpsight_navigation::{Caller, Reference, find_callers};

use super::parts;
use crate::answer::{Entry, List, Output, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_FURTHER_SITES: usize = 8;

pub const TOOL: Tool = Tool {
    name: "find_callers",
    title: "Find callers",
    description: "The members that call a method, use a property or create a type, each once, and \
                  with depth their callers in turn. Follows calls through interfaces and \
                  overrides, which grep cannot.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[Argument::new(
            "depth",
            Kind::Integer { min: 1, max: 10, default: Some(1) },
            "Levels of callers",
        )],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("callers", "array"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let depth = call.arguments.integer("depth").unwrap_or(1);
    let callers = find_callers(entity, depth, call.control)?;
    let mut report = parts::report_on(entity);
    parts::note_generic_overloads(&mut report, call, entity);
    let entries = callers.found.iter().map(|caller| {
        Entry::new(parts::origin(Some(caller.sites[0].location)), move || row(caller))
    });
    report.lists.push(List::new("callers", ("caller", "callers"), entries).counting_files());
    parts::add_blindness(&mut report, &callers.blindness);
    // A site that a filter hides may still lead to deeper callers that it would not.
    if depth > 1 && !callers.blindness.sites.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

pub(super) fn row(caller: &Caller) -> Row {
    let first = &caller.sites[0];
    let name = caller.member.map_or_else(|| "[assembly]".to_owned(), |member| member.listed_name());
    let level = (caller.depth > 1)
        .then(|| format!("depth {}, callers of {}", caller.depth, caller.callee.listed_name()));
    let further: Vec<_> = caller.sites[1..]
        .iter()
        .map(|site| format!("{}:{}", site.location.line, site.location.column))
        .collect();
    let further = (!further.is_empty())
        .then(|| format!("(also {})", parts::some_of(&further, MAX_FURTHER_SITES)));
    let site_json = |site: &Reference| {
        let (at, via) = (site.location, site.via.and_then(|via| via.id()));
        parts::sparse(
            json!({"line": at.line, "column": at.column, "kind": site.kind.name(), "implicit": site.is_implicit, "via": via}),
        )
    };
    let place = json!({
        "depth": caller.depth,
        "calls": (caller.depth > 1).then(|| caller.callee.id()),
        "source": first.location.snippet(),
        "sites": caller.sites.iter().map(site_json).collect::<Value>(),
    });
    Row {
        headings: level.into_iter().chain([first.location.file.to_owned()]).collect(),
        text: parts::columns([
            Some(parts::reference_marks(first)),
            Some(name.clone()),
            Some(first.location.snippet()),
            further,
        ]),
        json: parts::joined(
            json!({"id": caller.member.and_then(|member| member.id()), "name": name}),
            parts::placed(Some(first.location), place),
        ),
    }
}

/// Without the source line, for an answer whose references show it already.
pub(super) fn brief_row(caller: &Caller) -> Row {
    let row = row(caller);
    let line = format!("  {}", caller.sites[0].location.snippet());
    if caller.depth > 1 { row } else { Row { text: row.text.replacen(&line, "", 1), ..row } }
}
