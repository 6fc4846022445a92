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
    let entries = callers.found.iter().map(|caller| entry(caller, Source::OfAll));
    report.lists.push(List::new("callers", ("caller", "callers"), entries).counting_files());
    parts::add_completeness(&mut report, &callers.blindness);
    // A site that a filter hides may still lead to deeper callers that it would not.
    if depth > 1 && !callers.blindness.sites.is_empty() {
        report.complete = Some(false);
    }
    call.answer(&opened, report)
}

/// Whose source lines the text shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    OfAll,
    /// This is for an answer whose references show the lines of the direct callers already.
    OfIndirect,
}

pub(super) fn entry<'a>(caller: &'a Caller, source: Source) -> Entry<'a> {
    Entry::new(parts::origin(caller.sites[0].location), move || row(caller, source))
}

fn row(caller: &Caller, source: Source) -> Row {
    let (first, further) = (&caller.sites[0], &caller.sites[1..]);
    let name = caller.member.map_or_else(|| "[assembly]".to_owned(), |member| member.listed_name());
    let is_indirect = caller.depth > 1;

    let mut headings = Vec::new();
    let mut calls = None;
    if is_indirect {
        headings.push(format!(
            "depth {}, callers of {}",
            caller.depth,
            caller.callee.listed_name()
        ));
        calls = caller.callee.id();
    }
    headings.push(first.location.file.to_owned());

    let mut columns = vec![parts::reference_marks(first), name.clone()];
    if is_indirect || source == Source::OfAll {
        columns.push(first.location.snippet());
    }
    if !further.is_empty() {
        let position =
            |site: &Reference| format!("{}:{}", site.location.line, site.location.column);
        let positions: Vec<_> = further.iter().map(position).collect();
        columns.push(format!("(also {})", parts::some_of(&positions, MAX_FURTHER_SITES)));
    }

    let names = json!({"id": caller.member.and_then(|member| member.id()), "name": name});
    let fields = json!({
        "depth": caller.depth,
        "calls": calls,
        "source": first.location.snippet(),
        "sites": caller.sites.iter().map(site_json).collect::<Value>(),
    });
    let json = parts::joined(names, parts::placed(first.location, fields));
    Row { headings, text: columns.join(parts::GAP), json }
}

fn site_json(site: &Reference) -> Value {
    parts::sparse(json!({
        "line": site.location.line,
        "column": site.location.column,
        "kind": site.kind.name(),
        "implicit": site.is_implicit,
        "via": site.via.and_then(|via| via.id()),
    }))
}
