//! `find_implementations`: what implements, overrides or derives from a symbol.

use serde_json::json;
use sharpsight_navigation::{Implementation, find_implementations};

use super::parts;
use crate::answer::{Entry, List, Output, Row};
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
    // A selector names a definition, though `IHandler<Order>` reads like one construction of it.
    if let Some(written) = call.arguments.text("symbol").filter(|_| entity.is_type())
        && let Some(start) = written.find('<')
        && written[start..].contains(char::is_alphabetic)
        && !entity.full_name().replace(' ', "").ends_with(&written[start..].replace(' ', ""))
    {
        report.notes.push(format!(
            "for any type arguments; find_symbols with implements:{written} has only those"
        ));
    }
    let entries = implementations
        .found
        .iter()
        .map(|found| Entry::new(parts::origin(found.entity.location()), move || row(found)));
    report.lists.push(List::new("implementations", ("implementation", "implementations"), entries));
    parts::add_blindness(&mut report, &implementations.blindness);
    call.answer(&opened, report)
}

pub(super) fn row(found: &Implementation) -> Row {
    let entity = found.entity;
    let is_abstract = entity.is_abstract() && entity.kind() != "interface";
    let kind = entity.is_type().then(|| entity.kind());
    let name = entity.listed_name();
    let words = [
        is_abstract.then_some("abstract"),
        kind,
        Some(&name),
        (!found.is_direct).then_some("(indirect)"),
    ];
    let marks = json!({"relation": found.relation.name(), "abstract": is_abstract, "indirect": !found.is_direct});
    let text = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    parts::declaration_row(entity, &text, parts::joined(parts::symbol_json(entity), marks))
}
