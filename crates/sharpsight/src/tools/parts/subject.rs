//! The symbol that a call is about: selecting it, and introducing it in the answer.

use serde_json::{Value, json};
use sharpsight_frameworks::select;
use sharpsight_navigation::{Entity, Implementation};
use sharpsight_workspace::Opened;

use super::{GAP, some_of, symbol_json};
use crate::answer::Report;
use crate::error::ToolError;
use crate::server::Call;

const MAX_NAMED_OVERLOADS: usize = 4;

/// The symbol that the call's `symbol` and `project` mean.
pub fn selected<'s>(call: &Call, opened: &'s Opened) -> Result<Entity<'s>, ToolError> {
    named(selected_code(call, opened)?)
}

/// Like [`selected`], for a tool that can also read the lambda that serves a request.
pub fn selected_code<'s>(call: &Call, opened: &'s Opened) -> Result<Entity<'s>, ToolError> {
    let symbol = call.arguments.text("symbol").unwrap_or_default();
    Ok(select(&opened.snapshot, symbol, call.arguments.text("project"), call.control)?)
}

/// Refuses a lambda, for a question whose answer would be about all of the member around it.
pub fn named(entity: Entity) -> Result<Entity, ToolError> {
    let (Some(_), Some(at)) = (entity.lambda, entity.location()) else { return Ok(entity) };
    Err(ToolError::new(
        "wrong_symbol_kind",
        format!("the request is served by a lambda at {at}, which nothing else can name"),
        "get_source_text, get_member_context, find_callees, get_test_targets and the `from` of \
         graph_path_find take it.",
    ))
}

/// `lambda in Program` for a lambda, and else the name as it is.
pub fn titled(entity: Entity, name: String) -> String {
    if entity.lambda.is_some() { format!("lambda in {name}") } else { name }
}

/// A report that starts by saying which symbol it is about.
pub fn report_on<'s>(entity: Entity) -> Report<'s> {
    let mut head = titled(entity, entity.full_name());
    if let Some(at) = entity.location() {
        head += &format!("{GAP}{at}");
    } else if let Some(assembly) = entity.assembly() {
        head += &format!("{GAP}in {assembly}");
    }
    let mut report = Report { head: vec![head], ..Report::default() };
    report.set("symbol", symbol_json(entity));
    report
}

/// The bare name `Cart.Add` selects `Add(int)` rather than `Add<T>(T)`. The caller may not know of
/// the second, so this names it.
pub fn note_generic_overloads(report: &mut Report, call: &Call, entity: Entity) {
    let is_bare =
        call.arguments.text("symbol").is_some_and(|written| !written.contains(['(', ':']));
    if !is_bare {
        return;
    }
    let overloads = entity.generic_overloads().into_iter();
    let names: Vec<_> =
        overloads.map(|overload| overload.short_name() + &overload.parameter_types()).collect();
    if !names.is_empty() {
        let named = some_of(&names, MAX_NAMED_OVERLOADS);
        report.notes.push(format!("not included, its generic overloads: {named}"));
        report.set("genericOverloads", names);
    }
}

/// Says what a symbol itself derives from, implements or overrides.
pub fn add_bases(report: &mut Report, bases: &[Implementation]) {
    for related in bases.chunk_by(|a, b| a.relation == b.relation) {
        let names: Vec<_> = related.iter().map(|base| base.entity.full_name()).collect();
        report.notes.push(format!("{} {}", related[0].relation.name(), names.join(", ")));
    }
    let json =
        |base: &Implementation| json!({"id": base.entity.id(), "relation": base.relation.name()});
    report.set("bases", bases.iter().map(json).collect::<Value>());
}
