//! The calls that select symbols by a bare name, or by a name in a file.

use serde_json::json;
use sharpsight_edit::rename::{RenameOptions, RenameRequest, preview_rename};
use sharpsight_navigation::{
    Entity, Scope, SymbolQuery, distinct, find_file, find_references_of_each, find_symbols, select,
};
use sharpsight_syntax::{is_name_char, occurrences};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::run_ours;
use crate::answer::{Entry, List, Output, Report};
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::{find_references, parts};

const MAX_NAMED: usize = 8;

/// The declarations that have the whole name, in any letter case, and what was not read.
fn declarations<'s>(
    call: &Call,
    snapshot: &'s Snapshot,
    name: &str,
) -> Result<(Vec<Entity<'s>>, Vec<String>), ToolError> {
    let query = SymbolQuery { pattern: name, kinds: &[], include_metadata: false };
    let mut symbols = find_symbols(&Scope::everything(snapshot), &query, call.control)?;
    symbols.found.truncate(symbols.exact);
    Ok((symbols.found, symbols.gaps))
}

/// Selects by place, since the name of a local may also be that of a member.
fn exactly(entity: Entity) -> String {
    entity.location().map(|at| at.to_string()).or(entity.id()).unwrap_or_default()
}

/// Lists every part of each declaration of a name.
pub fn definitions(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let name = call.arguments.text("pattern").unwrap_or_default();
    let (found, gaps) = declarations(call, &opened.snapshot, name)?;
    let places = found.iter().flat_map(|&it| it.locations().into_iter().map(move |at| (it, at)));
    let entries = places.map(|(entity, at)| {
        Entry::new(parts::origin(at), move || {
            let text =
                format!("{}:{} {} {}", at.line, at.column, entity.kind(), entity.full_name());
            parts::row_at(at, text, json!({"id": entity.id(), "kind": entity.kind()}))
        })
    });
    let mut report = Report::default();
    report.lists.push(List::new("symbols", ("definition", "definitions"), entries));
    parts::add_gaps(&mut report, &gaps);
    call.answer(&opened, report)
}

/// Lists the uses of every declaration of a name.
pub fn usages(call: &Call) -> Result<Output, ToolError> {
    let opened = call.open()?;
    let name = call.arguments.text("symbol").unwrap_or_default();
    // What is no name is left for our tool to explain.
    let (found, _) = declarations(call, &opened.snapshot, name).unwrap_or_default();
    call.control.check()?;
    match found[..] {
        [] => return run_ours(call),
        [only] => return run_ours(&call.with_argument("symbol", exactly(only))?),
        _ => {}
    }
    let searches = find_references_of_each(&found, false, call.control)?;
    let mut references: Vec<_> = searches.found.iter().flatten().collect();
    references.sort_by_key(|it| (it.location.key(), it.via.is_some()));
    references.dedup_by_key(|it| it.location.key());

    let names: Vec<_> = found.iter().map(Entity::selector).collect();
    let mut report = Report::default();
    report.head.push(format!("uses of {}", parts::some_of(&names, MAX_NAMED)));
    let entries = references.into_iter().map(find_references::entry);
    report
        .lists
        .push(List::new("references", ("reference", "references"), entries).counting_files());
    parts::add_completeness(&mut report, &searches.blindness);
    call.answer(&opened, report)
}

/// Runs our tool on the symbol that the call's file has under the name.
pub fn of_file(call: &Call) -> Result<Output, ToolError> {
    run_ours(&narrowed_to_file(call)?)
}

/// With a file and no line, a name means what that file declares under it, or else what it uses.
fn narrowed_to_file<'c>(call: &Call<'c>) -> Result<Call<'c>, ToolError> {
    let has_line = call.cosmetic.get("line").is_some_and(|line| line != 0);
    let (Some(file), Some(written), false) =
        (call.their_text("filePath"), call.arguments.text("symbol"), has_line)
    else {
        return call.without_arguments(&[]);
    };
    let opened = call.open()?;
    let source = find_file(&opened.snapshot, file)?;
    // What is more than a bare name, such as `Box<T>.Get`, selects by itself.
    let whole = select(&opened.snapshot, written, None, call.control).ok();
    let whole = whole.filter(|_| !written.chars().all(is_name_char));
    if let Some(entity) = whole.filter(|it| is_declared_in(it, source)) {
        return call.with_argument("symbol", exactly(entity));
    }
    let dotted = written.split('(').next().unwrap_or(written).trim();
    let last = dotted.rsplit('.').next().unwrap_or(dotted);
    let name = last.split('<').next().unwrap_or(last);
    let named = occurrences(&source.text, name).filter_map(|offset| {
        let at = source.lines().line_column(offset as u32);
        let place = format!("{}:{}:{}", source.relative_path, at.line, at.column);
        select(&opened.snapshot, &place, None, call.control).ok()
    });
    let mut found = distinct(named.filter(|it| it.name() == name));
    // Whatever more than the bare name is written must agree too.
    if written != name {
        let (meant, _) = declarations(call, &opened.snapshot, written)?;
        found.retain(|it| meant.iter().any(|other| other.id() == it.id()));
    }
    // A bare `Box` is the type without type parameters, as it is in code.
    let is_generic = |it: &Entity| it.short_name().contains('<');
    let rank = |it: &Entity| (it.id().is_none(), !is_declared_in(it, source), is_generic(it));
    let best = found.iter().map(rank).min();
    found.retain(|it| Some(rank(it)) == best);
    match found[..] {
        [only] => call.with_argument("symbol", exactly(only)),
        [] => {
            let message = format!("{} neither declares nor uses `{written}`", source.relative_path);
            Err(ToolError::new("symbol_not_found", message, "Search with find_symbol_definition."))
        }
        _ => {
            let message =
                format!("`{written}` matches {} symbols in {}", found.len(), source.relative_path);
            let error =
                ToolError::new("ambiguous_symbol", message, "Call again with one of these:");
            Err(ToolError { candidates: found.iter().map(Entity::selector).collect(), ..error })
        }
    }
}

fn is_declared_in(entity: &Entity, source: &SourceFile) -> bool {
    entity.locations().iter().any(|at| at.file == source.relative_path)
}

/// A rename that kept to one project would break the others that use the symbol, so with
/// `scope: "project"` that is refused. With no `scope` it covers the solution.
pub fn rename(call: &Call) -> Result<Output, ToolError> {
    let call = narrowed_to_file(call)?;
    match call.their_text("scope").map(str::to_lowercase).as_deref() {
        None | Some("solution") => {}
        Some("project") => require_one_project(&call)?,
        Some(other) => {
            let message = format!("`scope` cannot be {other}");
            return Err(ToolError::invalid_argument(message, "It takes project or solution."));
        }
    }
    run_ours(&call)
}

fn require_one_project(call: &Call) -> Result<(), ToolError> {
    let opened = call.open()?;
    let request = RenameRequest {
        symbol: call.arguments.text("symbol").unwrap_or_default(),
        project: call.arguments.text("project"),
        new_name: call.arguments.text("newName").unwrap_or_default(),
        options: RenameOptions::default(),
        accepts_risks: true,
    };
    let rename = preview_rename(&opened.snapshot, request, call.control)?;
    let mut projects: Vec<_> = rename.edits.iter().map(|edit| edit.location.project).collect();
    projects.sort_unstable();
    projects.dedup();
    if projects.len() <= 1 {
        return Ok(());
    }
    Err(ToolError::invalid_argument(
        format!(
            "the rename cannot keep to one project: it needs edits in {}",
            parts::some_of(&projects, MAX_NAMED)
        ),
        "Nothing was written. Call again with scope solution.",
    ))
}
