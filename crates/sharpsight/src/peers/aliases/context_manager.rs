//! ContextManager's tools.

use serde_json::{Map, Value};

use super::{set, texts};
use crate::peers::alias::{Alias, Parameter, converted, renamed, same};
use crate::peers::shapes::context_manager as shape;
use crate::registry::Kind;

const SOLUTION: &[Parameter] = &[renamed("solutionPath", "solution")];
const NODE: &[Parameter] = &[renamed("nodeId", "symbol")];

pub const TOOLS: &[Alias] = &[
    Alias::namesake("inspect_file", &[&[renamed("filePath", "file")]])
        .answered_by(shape::inspect_file),
    Alias::namesake("inspect_context", &[&[renamed("filePaths", "files")]])
        .answered_by(shape::inspect_context),
    Alias::namesake("project_scan", &[SOLUTION]).reshaped(shape::scan),
    Alias::namesake("graph_get_dependencies", &[NODE, SOLUTION]).reshaped(shape::dependencies),
    Alias::namesake("graph_impact_analysis", &[NODE, &[same("maxResults")], SOLUTION])
        .reshaped(shape::impact),
    Alias::namesake(
        "graph_path_find",
        &[&[renamed("sourceId", "from"), renamed("targetId", "to")], SOLUTION],
    )
    .reshaped(shape::path),
    Alias::new(
        "graph_search",
        "find_symbols",
        &[&[converted("queries", Kind::Places, any_of), same("maxResults").or("50")], SOLUTION],
    )
    .reshaped(shape::search)
    .described(
        "The types and members whose names hold any of the queries. Unlike grep it lists \
         declarations only.",
    ),
];

/// One pattern that finds what any of the queries would.
fn any_of(queries: Value, ours: &mut Map<String, Value>) {
    let pattern = match texts(&queries).collect::<Vec<_>>()[..] {
        [only] => only.to_owned(),
        ref several => format!(
            "/{}/",
            several
                .iter()
                .map(|query| regex::escape(simple_name(query)))
                .collect::<Vec<_>>()
                .join("|")
        ),
    };
    set(ours, "pattern", pattern);
}

/// A regex is tried on simple names alone, so `Shop.Cart.Add(int)` is searched for as `Add`.
fn simple_name(query: &str) -> &str {
    let dotted = query.split(['(', '<']).next().unwrap_or(query);
    dotted.rsplit('.').next().unwrap_or(dotted)
}
