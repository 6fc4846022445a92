//! Code actions: the fixes and refactorings that need no more than a place.
//!
//! One is offered if it can be planned. Its proof waits until it is chosen, where the client allows.

use gen_lsp_types::{
    CodeAction, CodeActionKind as ActionKind, CodeActionParams, Range, Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};
use sharpsight_check::Diagnostic;
use sharpsight_edit::EditError;
use sharpsight_edit::refactor::{
    Plan, delete_symbol, extract_interface, extract_method, fix_code, inline, move_symbol,
    verdict_on,
};
use sharpsight_navigation::{Entity, EntityKind};
use sharpsight_syntax::{LineColumn, occurrences};
use sharpsight_workspace::SourceFile;

use crate::diagnostics;
use crate::editing::workspace_edit;
use crate::error::{Error, Result};
use crate::view::View;

/// A place is a selector, such as `src/Cart.cs:42:9`.
#[derive(Serialize, Deserialize)]
enum Action {
    Import { namespace: String },
    WriteMembers,
    RemoveUsings,
    ExtractMethod { lines: (u32, u32), columns: Option<(u32, u32)>, name: String },
    Inline { place: String },
    ExtractInterface { place: String },
    MoveToFile { place: String, file: String },
    Delete { place: String },
}

/// What an action carries until it is resolved.
#[derive(Serialize, Deserialize)]
struct Data {
    uri: Uri,
    /// The hash of the file that its places are in.
    text: String,
    action: Action,
}

struct Offer {
    title: String,
    kind: ActionKind,
    action: Action,
}

fn offer(title: impl Into<String>, kind: ActionKind, action: Action) -> Offer {
    Offer { title: title.into(), kind, action }
}

pub(crate) fn list(view: &View, params: CodeActionParams) -> Result<Vec<CodeAction>> {
    let Some(source) = view.source else { return Ok(Vec::new()) };
    let mut offers = fixes(view, source, params.range)?;
    offers.extend(extraction(view, source, params.range));
    offers.extend(of_symbol(view, source, params.range)?);
    if let Some(only) = params.context.only {
        offers.retain(|it| {
            only.iter().any(|kind| it.kind.to_string().starts_with(&kind.to_string()))
        });
    }
    let mut actions = Vec::new();
    for Offer { title, kind, action } in offers {
        view.control.check()?;
        let planned = plan(view, source, &action);
        let Some(planned) = planned
            .ok()
            .filter(|it| it.change.outcome().is_ok_and(|it| it.written().next().is_some()))
        else {
            continue;
        };
        let is_later = view.context.client.resolves_actions && kind != ActionKind::QuickFix;
        let mut listed = CodeAction { title, kind: Some(kind), ..CodeAction::default() };
        if is_later {
            let data = Data { uri: view.uri(&source.path), text: source.hash.to_string(), action };
            listed.data = Some(serde_json::to_value(data)?);
        } else {
            let Ok(edit) = prove(view, Ok(planned)) else { continue };
            listed.edit = Some(edit);
        }
        actions.push(listed);
    }
    Ok(actions)
}

pub(crate) fn resolve(view: &View, mut listed: CodeAction) -> Result<CodeAction> {
    let Some(data) = listed.data.clone().filter(|_| listed.edit.is_none()) else {
        return Ok(listed);
    };
    let Data { text, action, .. } = serde_json::from_value(data)?;
    let source = view.source.filter(|source| source.hash.to_string() == text);
    let source =
        source.ok_or_else(|| Error::failed("the file has changed since this was offered"))?;
    listed.edit = Some(prove(view, plan(view, source, &action))?);
    Ok(listed)
}

fn prove(view: &View, plan: std::result::Result<Plan, EditError>) -> Result<WorkspaceEdit> {
    let verdict = verdict_on(view.snapshot, plan, view.control)?;
    Error::unless_safe(&verdict.conflicts, &verdict.risks)?;
    workspace_edit(view, &verdict.outcome)
}

fn plan(view: &View, source: &SourceFile, action: &Action) -> std::result::Result<Plan, EditError> {
    let (snapshot, control, file) = (&**view.snapshot, view.control, &*source.relative_path);
    let fix = |codes| {
        fix_code::plan(
            snapshot,
            fix_code::Request { file: Some(file), project: None, codes },
            control,
        )
    };
    match action {
        Action::Import { namespace } => fix_code::plan_import(snapshot, file, namespace),
        Action::WriteMembers => fix(&fix_code::MISSING_MEMBER),
        Action::RemoveUsings => fix(&fix_code::UNUSED_USING),
        Action::ExtractMethod { lines: (start, end), columns, name } => {
            let lines = extract_method::Lines { start: *start, end: *end, columns: *columns };
            extract_method::plan(
                snapshot,
                extract_method::Request { file, project: None, lines, name },
                control,
            )
        }
        Action::Inline { place } => inline::plan(snapshot, place, None, control),
        Action::ExtractInterface { place } => {
            let request = extract_interface::Request {
                symbol: place,
                project: None,
                new_name: None,
                members: Vec::new(),
            };
            extract_interface::plan(snapshot, &request, control)
        }
        Action::MoveToFile { place, file } => {
            let request = move_symbol::Request {
                symbol: place,
                project: None,
                namespace: None,
                to_file: Some(file),
                to_type: None,
            };
            move_symbol::plan(snapshot, request, control)
        }
        Action::Delete { place } => {
            let request =
                delete_symbol::Request { symbols: &[place], project: None, with_unused: false };
            delete_symbol::plan(snapshot, request, control)
        }
    }
}

/// The fixes of the errors on the lines of a range.
fn fixes(view: &View, source: &SourceFile, range: Range) -> Result<Vec<Offer>> {
    let is_there = |it: &&Diagnostic| {
        let own = diagnostics::range_of(view, it);
        own.start.line <= range.end.line && range.start.line <= own.end.line
    };
    let mut offers = Vec::new();
    let all = diagnostics::check(view, source)?;
    for error in all.found.iter().chain(all.doubtful.iter().map(|(_, it)| it)).filter(is_there) {
        for namespace in error.namespaces.iter().cloned() {
            offers.push(offer(
                format!("Add using {namespace}"),
                ActionKind::QuickFix,
                Action::Import { namespace },
            ));
        }
        if fix_code::MISSING_MEMBER.contains(&error.code.as_str()) {
            offers.push(offer(
                "Write the missing members",
                ActionKind::QuickFix,
                Action::WriteMembers,
            ));
        }
    }
    let mut seen = std::collections::HashSet::new();
    offers.retain(|it| seen.insert(it.title.clone()));
    offers.push(offer(
        "Remove unused usings",
        ActionKind::SourceOrganizeImports,
        Action::RemoveUsings,
    ));
    Ok(offers)
}

fn extraction<'a>(view: &View<'a>, source: &'a SourceFile, range: Range) -> Option<Offer> {
    let span = view.lines(source).span(range);
    let text = &source.text[span.range()];
    let start = span.end - text.trim_start().len() as u32;
    let end = start + Some(text.trim().len() as u32).filter(|&length| length > 0)?;
    let [LineColumn { line: first, column: from }, LineColumn { line: last, column: to }] =
        [start, end].map(|at| source.lines().line_column(at));
    let on_lines = source.lines().line_span(first)?.start..source.lines().line_span(last)?.end;
    let is_whole_lines =
        source.text[on_lines.start as usize..on_lines.end as usize].trim() == text.trim();
    let numbered = (2..).map(|number| format!("NewMethod{number}"));
    let mut names = ["NewMethod".to_owned()].into_iter().chain(numbered);
    let name = names.find(|name| occurrences(&source.text, name).next().is_none())?;
    let columns =
        Some((from, to)).filter(|_| !(is_whole_lines && text.trim().ends_with([';', '}'])));
    Some(offer(
        "Extract method",
        ActionKind::RefactorExtract,
        Action::ExtractMethod { lines: (first, last), columns, name },
    ))
}

/// A local is inlined from any of its uses. All else is offered only on a declaration's name.
fn of_symbol(view: &View, source: &SourceFile, range: Range) -> Result<Vec<Offer>> {
    let (Some(entity), Some(place)) = (view.entity_at(range.start)?, view.place(range.start))
    else {
        return Ok(Vec::new());
    };
    let (name, at) = (entity.name(), || place.clone());
    let inline =
        offer(format!("Inline {name}"), ActionKind::RefactorInline, Action::Inline { place: at() });
    let is_declared_here = |it: &Entity| {
        let mut names = it.locations().into_iter().filter(|at| at.file == source.relative_path);
        names.any(|at| Some(view.location(at).range) == view.name_at(range.start))
    };
    if entity.kind() == EntityKind::Local {
        return Ok(vec![inline]);
    }
    if entity.declared_at.is_some() || !is_declared_here(&entity) {
        return Ok(Vec::new());
    }
    let mut offers = Vec::new();
    if !entity.is_type() {
        offers.push(inline);
    } else if view.context.client.has_file_operations {
        let title = format!("Extract interface I{name}");
        offers.push(offer(
            title,
            ActionKind::RefactorExtract,
            Action::ExtractInterface { place: at() },
        ));
        let file = source.path.with_file_name(format!("{name}.cs"));
        if !file.exists() && entity.containing_type().is_none() {
            let action = Action::MoveToFile { place: at(), file: view.snapshot.relative(&file) };
            offers.push(offer(
                format!("Move {name} to {name}.cs"),
                ActionKind::RefactorMove,
                action,
            ));
        }
    }
    offers.push(offer(
        format!("Delete {name}, which nothing uses"),
        ActionKind::Refactor,
        Action::Delete { place },
    ));
    Ok(offers)
}
