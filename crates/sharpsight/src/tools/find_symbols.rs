//! `find_symbols`: declarations by name or by relation.

use serde_json::json;
use sharpsight_navigation::{Entity, KINDS, Scope, SymbolQuery, find_symbols};

use super::parts;
use crate::answer::{Entry, List, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "find_symbols",
    title: "Find symbols",
    description: "Declarations by name, best match first, or by base type, attribute, return or \
                  parameter type. Unlike grep it lists declarations only, and knows indirect \
                  bases.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new(
                "pattern",
                Kind::Text,
                "A name or part, humps (CaCo), Type.Member, a glob, /regex/, or derives-from:T, \
                 implements:T, has-attribute:T, returns:T, parameter-type:T",
            )
            .required(),
            Argument::new("kind", Kind::SomeOf(&KINDS), "Only these"),
            Argument::switch("includeMetadata", "Search referenced assemblies too"),
            Argument::switch("includeDocumentation", "Add doc summaries"),
        ],
        shared::SCOPE,
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[("total", "integer"), ("complete", "boolean"), ("symbols", "array")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let arguments = &call.arguments;
    let scope = Scope::of_project(&opened.snapshot, arguments.text("project"))?;
    let kinds = arguments.list("kind");
    let query = SymbolQuery {
        pattern: arguments.text("pattern").unwrap_or_default(),
        kinds: &kinds,
        include_metadata: arguments.switch("includeMetadata"),
    };
    let symbols = find_symbols(&scope, &query, call.control)?;

    let with_summary = arguments.switch("includeDocumentation");
    let entries = symbols.found.iter().map(|&entity| {
        Entry::new(parts::origin(entity.location()), move || {
            row(entity, if with_summary { entity.summary() } else { None })
        })
    });
    let mut report = Report::default();
    report.lists.push(List::new("symbols", ("symbol", "symbols"), entries));

    let is_kept = |entity: &&Entity| call.filters.keeps(parts::origin(entity.location()));
    let exact = symbols.found.iter().take(symbols.exact).filter(is_kept).count();
    if exact > 0 && symbols.found.iter().skip(symbols.exact).any(|entity| is_kept(&entity)) {
        report.digest.push(format!("{exact} with exactly this name, listed first"));
    }
    parts::add_gaps(&mut report, &symbols.gaps);
    call.answer(&opened, report)
}

fn row(entity: Entity, summary: Option<String>) -> Row {
    let fields = json!({"signature": entity.signature(), "summary": summary});
    let name = if entity.assembly().is_some() { entity.full_name() } else { entity.listed_name() };
    let text = parts::columns([Some(format!("{} {name}", entity.kind())), summary]);
    parts::declaration_row(entity, &text, parts::joined(parts::symbol_json(entity), fields))
}
