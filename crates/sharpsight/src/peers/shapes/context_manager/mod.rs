//! ContextManager's answers.

mod contracts;

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use sharpsight_analysis::graph::node_kind;

pub use contracts::{inspect_context, inspect_file};

use super::{entity_of, is_cut, rows, take, with};
use crate::peers::Shaping;

/// Our code, and theirs.
const CODES: &[(&str, &str)] = &[
    ("file_unreadable", "read_failed"),
    ("symbol_not_found", "node_not_found"),
    ("invalid_symbol", "node_not_found"),
    ("invalid_pattern", "invalid_query"),
    ("cancelled", "scan_cancelled"),
];

pub fn failure(mut error: Value, written: &Map<String, Value>) -> Value {
    let ours = error["code"].as_str().unwrap_or_default();
    let theirs = CODES.iter().find(|(code, _)| *code == ours).map(|&(_, theirs)| theirs);
    if let Some(code) = theirs.or(super::is_load_failure(ours).then_some("invalid_solution_path")) {
        error["code"] = code.into();
    }
    error["filePath"] =
        ["filePath", "solutionPath"].iter().find_map(|name| written.get(*name)).cloned().into();
    error
}

pub fn scan(_: &Shaping, mut page: Value) -> Value {
    let gaps = rows(&mut page, "notLoaded");
    let status = if gaps.is_empty() { "complete" } else { "incomplete" };
    let coverage: String =
        gaps.iter().filter_map(Value::as_str).map(|gap| format!(" {gap}.")).collect();
    format!("Scan {status}. {} nodes, {} edges.{coverage}", page["nodes"], page["edges"]).into()
}

pub fn dependencies(_: &Shaping, mut page: Value) -> Value {
    let theirs = |it: Value| {
        json!({
            "id": it["id"],
            "kind": it["kind"],
            "direction": it["direction"],
            "edgeKinds": it["edgeKinds"],
        })
    };
    rows(&mut page, "neighbors").into_iter().map(theirs).collect()
}

pub fn impact(_: &Shaping, mut page: Value) -> Value {
    let affected = rows(&mut page, "affected");
    let files: BTreeSet<_> = affected.iter().filter_map(|it| it["file"].as_str()).collect();
    let ids: Vec<_> = affected.iter().map(|it| &it["id"]).collect();
    let theirs = json!({
        "affectedIds": ids,
        "affectedFiles": files,
        "diagnostics": rows(&mut page, "diagnostics"),
        "truncated": is_cut(&page),
    });
    with(theirs, page)
}

pub fn path(_: &Shaping, mut page: Value) -> Value {
    [take(&mut page, "from")]
        .into_iter()
        .chain(rows(&mut page, "hops"))
        .map(|mut node| take(&mut node, "id"))
        .collect()
}

pub fn search(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = |row: Value| {
        let entity = entity_of(shaping, &row);
        json!({
            "id": entity.map(|it| it.qualified_name()),
            "kind": entity.map(node_kind),
            "file": row["file"],
        })
    };
    json!({
        "results": rows(&mut page, "symbols").into_iter().map(theirs).collect::<Value>(),
        "truncated": is_cut(&page),
    })
}
