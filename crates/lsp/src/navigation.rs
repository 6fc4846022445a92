//! From a name to its declarations, its uses and its documentation.

use gen_lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Hover, Location, MarkupContent, MarkupKind,
    ReferenceParams, TextDocumentPositionParams as At,
};
use sharpsight_navigation::{
    AnalysisError, DocSection, Entity, ErrorKind, ReferenceKind, find_implementations,
    find_references,
};

use crate::error::Result;
use crate::view::{View, found};

/// For a call that fits no overload, it gives them all.
pub(crate) fn definition(view: &View, at: At) -> Result<Vec<Location>> {
    let Some(place) = view.place(at.position) else { return Ok(Vec::new()) };
    let entities = match view.select(&place) {
        Err(AnalysisError { kind: ErrorKind::SymbolNotFound, candidates, .. }) => {
            candidates.iter().filter_map(|it| view.select(it).ok()).collect()
        }
        selected => Vec::from_iter(found(selected)?),
    };
    Ok(declarations(view, entities))
}

pub(crate) fn type_definition(view: &View, at: At) -> Result<Vec<Location>> {
    let types = view.entity_at(at.position)?.map(|it| it.types_of_value());
    Ok(declarations(view, types.unwrap_or_default()))
}

pub(crate) fn implementation(view: &View, at: At) -> Result<Vec<Location>> {
    let Some(entity) = view.entity_at(at.position)? else { return Ok(Vec::new()) };
    let all = found(find_implementations(entity, true))?.map(|it| it.found).unwrap_or_default();
    Ok(declarations(view, all.into_iter().map(|it| it.entity).collect()))
}

fn declarations(view: &View, entities: Vec<Entity>) -> Vec<Location> {
    let mut all: Vec<_> = entities.into_iter().flat_map(|it| view.declarations(it)).collect();
    all.dedup();
    all
}

pub(crate) fn references(view: &View, params: ReferenceParams) -> Result<Vec<Location>> {
    let position = params.text_document_position_params.position;
    let Some(entity) = view.entity_at(position)? else { return Ok(Vec::new()) };
    let mut all = if params.context.include_declaration { entity.locations() } else { Vec::new() };
    all.extend(find_references(entity, false, view.control)?.found.iter().map(|it| it.location));
    all.sort_by_key(|it| it.key());
    all.dedup_by_key(|it| it.key());
    Ok(all.into_iter().map(|it| view.location(it)).collect())
}

pub(crate) fn highlights(view: &View, at: At) -> Result<Vec<DocumentHighlight>> {
    let (Some(entity), Some(source)) = (view.entity_at(at.position)?, view.source) else {
        return Ok(Vec::new());
    };
    let uses =
        found(find_references(entity, true, view.control))?.map(|it| it.found).unwrap_or_default();
    let uses = uses.into_iter().filter(|it| !it.is_implicit).map(|it| match it.kind {
        ReferenceKind::Write => (it.location, DocumentHighlightKind::Write),
        _ => (it.location, DocumentHighlightKind::Read),
    });
    let declared = entity.locations().into_iter().map(|it| (it, DocumentHighlightKind::Text));
    let mut all: Vec<_> =
        declared.chain(uses).filter(|(at, _)| at.file == source.relative_path).collect();
    all.sort_by_key(|(at, _)| at.key());
    all.dedup_by_key(|(at, _)| at.key());
    Ok(all
        .into_iter()
        .map(|(at, kind)| DocumentHighlight::new(view.location(at).range, Some(kind)))
        .collect())
}

pub(crate) fn hover(view: &View, at: At) -> Result<Option<Hover>> {
    let Some(entity) = view.entity_at(at.position)? else { return Ok(None) };
    let signature = entity.signature();
    // A default value may hold backticks, so the fence must be longer than any run of them.
    let longest_run = signature.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mut parts = vec![format!("{fence}csharp\n{signature}\n{fence}")];
    if entity.declared_at.is_none() {
        let origin = entity.assembly().map(|it| format!(", in {it}")).unwrap_or_default();
        parts.push(escaped(&format!("{}{origin}", entity.full_name())));
    }
    for DocSection { tag, subject, text } in entity.documentation() {
        parts.push(match (tag.as_str(), subject) {
            ("summary", _) => escaped(&text),
            (_, subject) => format!("**{}**: {}", escaped(&subject.unwrap_or(tag)), escaped(&text)),
        });
    }
    let contents = MarkupContent::new(MarkupKind::Markdown, parts.join("\n\n"));
    Ok(Some(Hover::new(contents.into(), view.name_at(at.position))))
}

/// Documentation is plain text, and must not become a link, an image or a tag.
fn escaped(text: &str) -> String {
    let mut result = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>#".contains(letter) {
            result.push('\\');
        }
        result.push(letter);
    }
    result
}
