//! The results that list declarations.

use serde_json::{Value, json};
use sharpsight_navigation::{
    Entity, EntityKind, ErrorKind, Scope, SymbolQuery, find_file, find_symbols, select,
};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::symbols::SymbolInfo;
use super::{max_results, reply};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{inspect_file, parts};

const SYMBOLS: (&str, &str) = ("symbol", "symbols");

/// The declarations that the call's pattern matches, and what was not read.
fn search<'s>(
    call: &Call,
    snapshot: &'s Snapshot,
) -> Result<(Vec<Entity<'s>>, Vec<String>), ToolError> {
    let scope = Scope::of_project(snapshot, call.arguments.text("project"))?;
    let query = SymbolQuery {
        pattern: call.arguments.text("pattern").unwrap_or_default(),
        kinds: &call.arguments.list("kind"),
        include_metadata: call.arguments.switch("includeMetadata"),
    };
    let mut symbols = find_symbols(&scope, &query, call.control)?;
    symbols.found.retain(|entity| call.filters.keeps(parts::origin(entity.location())));
    Ok((symbols.found, symbols.gaps))
}

pub fn workspace_symbols(call: &Call) -> Result<Value, ToolError> {
    let opened = call.open()?;
    let (mut found, gaps) = search(call, &opened.snapshot)?;
    // A constructor is a method, but is named `.ctor`, and not as its type is.
    if !call.arguments.text("pattern").unwrap_or_default().contains("ctor") {
        found.retain(|entity| entity.kind() != EntityKind::Constructor);
    }
    // No declaration is of a kind such as `Local`.
    let has_kinds = call.cosmetic.get("kinds").is_some_and(|it| *it != json!([]));
    if has_kinds && call.arguments.list("kind").is_empty() {
        found.clear();
    }
    let (total, limit) = (found.len(), max_results(call));
    let symbols = SymbolInfo::all(found.into_iter().take(limit));
    let result = json!({"symbols": symbols, "truncated": total > limit});
    Ok(reply(call, &counted(total, SYMBOLS), result, &gaps))
}

pub fn matches(call: &Call) -> Result<Value, ToolError> {
    let pattern = call.arguments.text("pattern").unwrap_or_default().trim();
    let Some((relation, ty)) = pattern.split_once(':').filter(|(relation, _)| relation.len() > 1)
    else {
        return Err(ToolError::new(
            "invalid_pattern",
            format!("`{pattern}` names no relation"),
            "Start with derives-from:, implements:, has-attribute:, returns: or parameter-type:.",
        ));
    };
    let opened = call.open()?;
    let (mut found, gaps) = search(call, &opened.snapshot)?;
    if found.is_empty() && matches!(relation, "derives-from" | "implements") {
        require_known(call, &opened.snapshot, ty.trim())?;
    }
    if relation == "implements" {
        found.retain(|entity| entity.kind() != EntityKind::Interface);
    }
    let summary = counted(found.len(), ("match", "matches"));
    Ok(reply(call, &summary, json!({"matches": SymbolInfo::all(found)}), &gaps))
}

/// A misspelled type must not read as one that nothing derives from.
fn require_known(call: &Call, snapshot: &Snapshot, written: &str) -> Result<(), ToolError> {
    match select(snapshot, written, None, call.control) {
        Err(error) if matches!(error.kind, ErrorKind::SymbolNotFound) => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn document_symbols(call: &Call) -> Result<Value, ToolError> {
    let (file, contract) =
        inspect_file::read(call, call.arguments.text("file").unwrap_or_default())?;
    let opened = call.open()?;
    let source = find_file(&opened.snapshot, &path::to_slashes(&file.path))?;
    let declared = contract
        .declarations
        .iter()
        .filter(|it| !matches!(it.kind, "namespace" | "statements" | "extension"));
    let symbols = SymbolInfo::all(declared.filter_map(|it| {
        let place = format!("{}:{}:{}", source.relative_path, it.position.line, it.position.column);
        // The position of an operator is that of its keyword.
        let around = || {
            let offset = source.lines().offset(it.position)?;
            Entity::around(&opened.snapshot, *source.ids.first()?, offset)
        };
        select(&opened.snapshot, &place, None, call.control).ok().or_else(around)
    }));
    Ok(reply(call, &counted(symbols.len(), SYMBOLS), json!({"symbols": symbols}), &[]))
}
