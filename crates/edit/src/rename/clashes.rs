//! Declarations that may not share a name, though every use would still bind. The quick check knows
//! the others.

use sharpsight_navigation::{At, Entity, Location};
use sharpsight_semantic::{Scopes, Symbol, TypeKind};
use sharpsight_workspace::Snapshot;

use super::Conflict;
use super::group::Group;

pub(super) fn find(group: &Group) -> Vec<Conflict> {
    let mut found = Vec::new();
    for member in &group.members {
        let (entity, new) = (member.entity, member.new.as_str());
        let rivals = match entity.declared_at {
            Some(at) => rival_variables(group.snapshot, at, new),
            None => rival_declarations(entity, new)
                .into_iter()
                .filter_map(|rival| rival.location())
                .collect(),
        };
        found.extend(
            rivals
                .into_iter()
                .map(|at| Conflict::at(at, format!("`{new}` is declared here already"))),
        );
    }
    found
}

/// A member may not be named like its type, nor like a type that is nested beside it.
fn rival_declarations<'s>(entity: Entity<'s>, new: &str) -> Vec<Entity<'s>> {
    let model = entity.model();
    let members = |id| model.members_named(id, new.into()).into_iter().map(Symbol::Member);
    let has_own_names = |id| model.type_def(id).kind != TypeKind::Enum;
    let owner = entity
        .containing_type()
        .and_then(|owner| if let Symbol::Type(id) = owner.symbol { Some(id) } else { None });
    let mut rivals: Vec<_> = owner
        .filter(|&id| model.type_def(id).name == new && has_own_names(id))
        .map(Symbol::Type)
        .into_iter()
        .collect();
    if let Symbol::Type(id) = entity.symbol {
        rivals.extend(
            members(id).filter(|_| has_own_names(id)).chain(owner.into_iter().flat_map(members)),
        );
    } else {
        rivals.extend(
            owner
                .into_iter()
                .flat_map(|id| model.nested_types(id))
                .filter(|&id| model.type_def(id).name == new)
                .map(Symbol::Type),
        );
    }
    rivals.into_iter().map(|symbol| entity.related(symbol)).collect()
}

/// The locals, parameters and type parameters whose scopes forbid a variable its new name.
fn rival_variables<'s>(snapshot: &'s Snapshot, (file, at): At, new: &str) -> Vec<Location<'s>> {
    let scopes = Scopes::around(snapshot.outline(file), at);
    let Some(variable) = scopes.declared_at(at) else { return Vec::new() };
    let mut offsets: Vec<u32> =
        scopes.rivals(variable, new.into()).map(|rival| rival.declared.start).collect();
    offsets.sort_unstable();
    offsets.into_iter().map(|offset| Location::new(snapshot, file, offset)).collect()
}
