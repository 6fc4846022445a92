//! Tells the members that a framework or reflection may call, where no reference shows it.

use sharpsight_navigation::{Entity, EntityKind, direct_bases, name_of};
use sharpsight_semantic::Symbol;

use super::frameworks::CONVENTIONAL_METHODS;
use crate::dead_code::has_telling_attribute;

/// Whether it has a compiled base, or an attribute, as a route's handler does.
pub(super) fn may_be_called_unseen(entity: Entity) -> bool {
    entity.member().is_some() && (has_compiled_base(entity) || has_telling_attribute(entity))
}

/// Whether it overrides or implements a member of a compiled type, as `ToString` does.
pub(super) fn has_compiled_base(entity: Entity) -> bool {
    let Some(id) = entity.member() else { return false };
    let model = entity.model();
    direct_bases(model, id).iter().any(|&base| !model.is_source(model.member(base).owner))
}

/// Whether something that nothing uses is of a kind that a host, a container or a serializer finds
/// by convention. Only an ordinary method of an ordinary class is not.
pub(super) fn may_be_an_entrance(entity: Entity) -> bool {
    let model = entity.model();
    let Some(owner) = model.owner_of(entity.symbol) else { return false };
    let name = name_of(model, entity.symbol);
    if entity.kind() != EntityKind::Method || CONVENTIONAL_METHODS.contains(&name.as_str()) {
        return true;
    }
    let is_framework_type = |ty| match model.definition(ty) {
        Some(id) => !model.is_source(id) && model.type_def(id).namespace != "System",
        None => true,
    };
    entity.related(Symbol::Type(owner)).attributes().next().is_some()
        || model.self_and_supertypes(model.instance_type(owner)).any(is_framework_type)
}
