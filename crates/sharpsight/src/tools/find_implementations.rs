//! `find_implementations`: what implements, overrides or derives from a symbol.

use serde_json::json;
use sharpsight_navigation::{Entity, EntityKind, Implementation, find_implementations};

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "find_implementations",
    title: "Find implementations",
    description: "Implementations, overrides and derived types of a type or member, and what it \
                  implements itself. Finds indirect and inherited ones, which grep misses.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[Argument::new("transitive", Kind::Switch { default: true }, "Include indirect ones")],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("bases", "array"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("implementations", "array"),
        ("unresolved", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let entity = parts::selected(call, &opened)?;
    let implementations = find_implementations(entity, call.arguments.switch("transitive"))?;

    let mut report = parts::report_on(entity);
    parts::add_bases(&mut report, &entity.bases());
    note_type_arguments(&mut report, call.arguments.text("symbol").unwrap_or_default(), entity);
    let entries = implementations.found.iter().map(entry);
    report.lists.push(List::new("implementations", ("implementation", "implementations"), entries));
    parts::add_completeness(&mut report, &implementations.blindness);
    call.answer(&opened, report)
}

/// `IHandler<Order>` selects the definition `IHandler<T>`, though it reads like one construction
/// of it. This says so.
fn note_type_arguments(report: &mut Report, written: &str, entity: Entity) {
    let Some(start) = written.find('<') else { return };
    let arguments = written[start..].replace(' ', "");
    let are_own_parameters = entity.full_name().replace(' ', "").ends_with(&arguments);
    if entity.is_type() && arguments.contains(char::is_alphabetic) && !are_own_parameters {
        report.notes.push(format!(
            "for any type arguments; find_symbols with implements:{written} has only those"
        ));
    }
}

pub(super) fn entry<'a>(found: &'a Implementation) -> Entry<'a> {
    Entry::new(parts::origin(found.entity.location()), move || row(found))
}

fn row(found: &Implementation) -> Row {
    let entity = found.entity;
    let is_abstract = entity.is_abstract() && entity.kind() != EntityKind::Interface;
    let mut text = String::new();
    if is_abstract {
        text += "abstract ";
    }
    if entity.is_type() {
        text += &format!("{} ", entity.kind());
    }
    text += &entity.listed_name();
    if !found.is_direct {
        text += " (indirect)";
    }
    let fields = json!({
        "relation": found.relation.name(),
        "abstract": is_abstract,
        "indirect": !found.is_direct,
    });
    parts::declaration_row(entity, &text, parts::joined(parts::symbol_json(entity), fields))
}
