//! Uses of a class's extension members, which need the class and never spell it.

use sharpsight_semantic::Symbol;
use sharpsight_workspace::Control;

use super::find_references;
use crate::entity::Entity;
use crate::error::AnalysisError;
use crate::location::Location;

/// The first few of a type's extension members that are used outside it, each with one such place.
pub fn used_extensions<'s>(
    entity: Entity<'s>,
    most: usize,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Location<'s>)>, AnalysisError> {
    let (model, mut used) = (entity.model(), Vec::new());
    let Symbol::Type(id) = entity.symbol else { return Ok(used) };
    let own = model.members(id).filter(|&member| !model.member(member).is_synthesized());
    let classic =
        own.map(|member| entity.related(Symbol::Member(member))).filter(Entity::is_extension);
    let in_blocks = model.extension_blocks(id).iter().flat_map(|&block| model.members(block));
    let itself = crate::entity::EntitySet::of(entity);
    for member in classic.chain(in_blocks.map(|member| entity.related(Symbol::Member(member)))) {
        let references = find_references(member, true, control)?;
        let outside = references
            .found
            .iter()
            .find(|it| it.enclosing.is_none_or(|around| !around.is_within(&itself)));
        used.extend(outside.map(|reference| (member, reference.location)));
        if used.len() == most {
            break;
        }
    }
    Ok(used)
}
