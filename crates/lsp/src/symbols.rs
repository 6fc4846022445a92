//! The outline of a file, and the search for a name.

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, Location, Range, SymbolInformation, SymbolKind,
    WorkspaceSymbolParams,
};
use serde_json::Value;
use sharpsight_navigation::{Entity, EntityKind, Scope, SymbolQuery, find_symbols};
use sharpsight_syntax::Span;

use crate::error::Result;
use crate::view::{View, found};

const MAX_FOUND: usize = 200;

pub(crate) fn kind_of(entity: Entity) -> SymbolKind {
    let is_in_enum = || entity.containing_type().is_some_and(|it| it.kind() == EntityKind::Enum);
    match entity.kind() {
        EntityKind::Namespace | EntityKind::Alias => SymbolKind::Namespace,
        EntityKind::Class | EntityKind::Record | EntityKind::StructuralType => SymbolKind::Class,
        EntityKind::Struct => SymbolKind::Struct,
        EntityKind::Interface => SymbolKind::Interface,
        EntityKind::Enum => SymbolKind::Enum,
        EntityKind::Delegate => SymbolKind::Function,
        EntityKind::Method => SymbolKind::Method,
        EntityKind::Constructor => SymbolKind::Constructor,
        EntityKind::Operator => SymbolKind::Operator,
        EntityKind::Property | EntityKind::Indexer => SymbolKind::Property,
        EntityKind::Field if is_in_enum() => SymbolKind::EnumMember,
        EntityKind::Field | EntityKind::Element => SymbolKind::Field,
        EntityKind::Event => SymbolKind::Event,
        EntityKind::TypeParameter => SymbolKind::TypeParameter,
        EntityKind::Parameter | EntityKind::Local => SymbolKind::Variable,
    }
}

/// Its name as source spells it, so a constructor has its type's.
pub(crate) fn label_of(entity: Entity) -> String {
    match entity.kind() {
        EntityKind::Operator | EntityKind::Indexer => entity.short_name(),
        EntityKind::Constructor => entity.containing_type().unwrap_or(entity).name().to_owned(),
        _ => entity.name().to_owned(),
    }
}

fn information(entity: Entity, location: Location) -> SymbolInformation {
    let container = entity.containing_type().map(|it| it.full_name());
    let base = BaseSymbolInformation::new(label_of(entity), kind_of(entity), None, container);
    SymbolInformation::new(None, location, base)
}

pub(crate) fn of_document(view: &View, _: Value) -> Result<Value> {
    let Some(source) = view.source else { return Ok(Value::Null) };
    let snapshot = view.snapshot;
    let mut declared = Vec::new();
    for &file in
        snapshot.files().iter().filter(|it| it.path == source.path).filter_map(|it| it.ids.first())
    {
        let tree = snapshot.outline(file);
        let range_of = |span: Span| {
            let [start, end] = [span.start, span.end].map(|at| snapshot.authored_at(file, at).1);
            view.lines(source).range(Span::new(start, end.max(start)))
        };
        for declaration in snapshot.model().declarations(file).iter() {
            let (entity, name) =
                (Entity::new(snapshot, declaration.symbol), declaration.place.name_span(tree));
            if snapshot.is_authored(file, name.start)
                && !label_of(entity).is_empty()
                && !entity.is_synthesized()
            {
                let node =
                    tree.node(declaration.place.declarator.unwrap_or(declaration.place.node));
                let (whole, name) = (range_of(node.span()), range_of(name));
                declared.push((
                    entity,
                    Range::new(whole.start.min(name.start), whole.end.max(name.end)),
                    name,
                ));
            }
        }
    }
    declared.sort_by_key(|&(_, whole, _)| (whole.start, std::cmp::Reverse(whole.end)));
    if !view.context.client.nests_symbols {
        let at = |whole| Location::new(view.uri(&source.path), whole);
        let flat: Vec<_> =
            declared.into_iter().map(|(entity, whole, _)| information(entity, at(whole))).collect();
        return Ok(serde_json::to_value(flat)?);
    }
    let mut outline = Vec::new();
    for (entity, whole, name) in declared {
        let detail = Some(entity.signature());
        nest(
            &mut outline,
            DocumentSymbol::new(
                label_of(entity),
                detail,
                kind_of(entity),
                None,
                None,
                whole,
                name,
                None,
            ),
        );
    }
    Ok(serde_json::to_value(outline)?)
}

/// Adds a symbol that starts after all the others, below the innermost one that holds it.
fn nest(siblings: &mut Vec<DocumentSymbol>, symbol: DocumentSymbol) {
    match siblings.last_mut().filter(|last| symbol.range.end <= last.range.end) {
        Some(parent) => nest(parent.children.get_or_insert_default(), symbol),
        None => siblings.push(symbol),
    }
}

pub(crate) fn of_workspace(
    view: &View,
    params: WorkspaceSymbolParams,
) -> Result<Vec<SymbolInformation>> {
    let pattern = Some(params.query.trim()).filter(|it| !it.is_empty()).unwrap_or("*");
    let query = SymbolQuery { pattern, kinds: &[], include_metadata: false };
    let all = found(find_symbols(&Scope::everything(view.snapshot), &query, view.control))?;
    let entities = all.into_iter().flat_map(|it| it.found).take(MAX_FOUND);
    Ok(entities.filter_map(|it| Some(information(it, view.location(it.location()?)))).collect())
}
