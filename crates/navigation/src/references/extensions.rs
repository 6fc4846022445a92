//! Uses of a class's extension members, which need the class and never spell it.

use sharpsight_semantic::Symbol;
use sharpsight_workspace::Control;

use super::find_references;
use crate::entity::{Entity, EntitySet};
use crate::error::AnalysisError;
use crate::location::Location;

/// Up to `most` of a class's extension members that are used outside it, each with one such place.
pub fn used_extensions<'s>(
    class: Entity<'s>,
    most: usize,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Location<'s>)>, AnalysisError> {
    let Symbol::Type(id) = class.symbol else { return Ok(Vec::new()) };
    let model = class.model();
    let in_blocks = model.extension_blocks(id).iter().flat_map(|&block| model.members(block));
    let written = model.members(id).filter(|&member| !model.member(member).is_synthesized());
    let members = written.chain(in_blocks).map(|member| class.related(Symbol::Member(member)));

    let itself = EntitySet::of(class);
    let mut used = Vec::new();
    for member in members.filter(Entity::is_extension) {
        let references = find_references(member, true, control)?.found;
        let outside = references
            .iter()
            .find(|it| it.enclosing.is_none_or(|around| !around.is_within(&itself)));
        if let Some(reference) = outside {
            used.push((member, reference.location));
        }
        if used.len() == most {
            break;
        }
    }
    Ok(used)
}
