//! Calls and types, one level at a time.

use gen_lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall,
    TextDocumentPositionParams as At,
};
use serde::Deserialize;
use serde_json::json;
use sharpsight_navigation::{Entity, Reach, find_callees, find_callers, find_implementations};

use crate::error::Result;
use crate::symbols::{kind_of, label_of};
use crate::view::{View, found};

/// The items of both hierarchies have the same fields.
type Item = CallHierarchyItem;

#[derive(Deserialize)]
pub(crate) struct Of {
    item: Item,
}

/// A compiled symbol's file is in no solution. So its item carries its id, and the file that the
/// question began in.
fn item(view: &View, entity: Entity) -> Option<Item> {
    let at = view.declarations(entity).into_iter().next()?;
    let data = view.source.filter(|_| entity.location().is_none());
    Some(Item {
        name: label_of(entity),
        kind: kind_of(entity),
        tags: None,
        detail: Some(entity.full_name()),
        uri: at.uri,
        range: at.range,
        selection_range: at.range,
        data: data.map(|source| json!({"id": entity.id(), "uri": view.uri(&source.path)})),
    })
}

fn entity_of<'a>(view: &View<'a>, Of { item }: Of) -> Result<Option<Entity<'a>>> {
    match item.data.as_ref().and_then(|data| data["id"].as_str()) {
        Some(id) => found(view.select(id)),
        None => view.entity_at(item.selection_range.start),
    }
}

pub(crate) fn prepare_calls(view: &View, at: At) -> Result<Option<[Item; 1]>> {
    let entity = view.entity_at(at.position)?;
    Ok(entity.and_then(|it| item(view, it)).map(|it| [it]))
}

pub(crate) fn prepare_types(view: &View, at: At) -> Result<Option<[Item; 1]>> {
    let entity = view.entity_at(at.position)?.and_then(|it| it.types_of_value().first().copied());
    Ok(entity.and_then(|it| item(view, it)).map(|it| [it]))
}

pub(crate) fn incoming(view: &View, of: Of) -> Result<Vec<CallHierarchyIncomingCall>> {
    let Some(entity) = entity_of(view, of)? else { return Ok(Vec::new()) };
    let callers = found(find_callers(entity, 1, view.control))?.into_iter().flat_map(|it| it.found);
    let calls = callers.filter_map(|caller| {
        let ranges = caller.sites.iter().map(|it| view.location(it.location).range).collect();
        Some(CallHierarchyIncomingCall::new(item(view, caller.member?)?, ranges))
    });
    Ok(calls.collect())
}

pub(crate) fn outgoing(view: &View, of: Of) -> Result<Vec<CallHierarchyOutgoingCall>> {
    let Some(entity) = entity_of(view, of)? else { return Ok(Vec::new()) };
    let callees = found(find_callees(entity, 1, view.control))?.into_iter().flat_map(|it| it.found);
    let calls = callees.filter(|it| matches!(it.reach, Reach::Direct(_))).filter_map(|callee| {
        Some(CallHierarchyOutgoingCall::new(
            item(view, callee.member)?,
            vec![view.location(callee.site).range],
        ))
    });
    Ok(calls.collect())
}

pub(crate) fn supertypes(view: &View, of: Of) -> Result<Vec<Item>> {
    let bases = entity_of(view, of)?.into_iter().flat_map(|it| it.bases());
    Ok(bases.filter_map(|it| item(view, it.entity)).collect())
}

pub(crate) fn subtypes(view: &View, of: Of) -> Result<Vec<Item>> {
    let Some(entity) = entity_of(view, of)? else { return Ok(Vec::new()) };
    let derived = found(find_implementations(entity, false))?.into_iter().flat_map(|it| it.found);
    Ok(derived.filter_map(|it| item(view, it.entity)).collect())
}
