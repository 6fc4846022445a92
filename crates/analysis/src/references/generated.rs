//! Signs that a source generator whose output is not at hand uses a member.

use sharpsight_semantic::{BodyKind, Place, Role, Use};
use sharpsight_syntax::{Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use crate::entity::Entity;
use crate::error::AnalysisError;
use crate::unresolved::{Cause, Unresolved};

/// The member itself if it implements a partial member that nothing defines; or else, in a partial type, its first
/// attribute of an unknown class.
pub(super) fn sign_of_use<'s>(entity: Entity<'s>, control: &Control) -> Result<Option<Unresolved<'s>>, AnalysisError> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let written = entity.member().filter(|&id| !model.member(id).is_synthesized());
    let Some((id, place)) = written.and_then(|id| Some((id, model.place(id)?))) else { return Ok(None) };
    let at = if model.lacks_defining_part(id) {
        Some(entity.name_offset(place))
    } else if model.is_partial(model.member(id).owner) && model.generated_for(id).is_none() {
        unknown_attribute(snapshot, place, control)?
    } else {
        None
    };
    Ok(at.map(|at| Unresolved {
        enclosing: Some(entity),
        ..Unresolved::new(snapshot, Cause::GeneratedUse, place.file, at)
    }))
}

fn unknown_attribute(snapshot: &Snapshot, place: Place, control: &Control) -> Result<Option<u32>, AnalysisError> {
    let children = snapshot.outline(place.file).node(place.node).children();
    let names: Vec<Span> = children
        .filter_map(|child| if let Shape::Attribute { name, .. } = child.shape() { Some(name.span()) } else { None })
        .collect();
    let mut bodies = snapshot.bodies(place.file).iter();
    let header = bodies.position(|site| site.kind == BodyKind::Header && site.place.node == place.node);
    let Some(header) = header.filter(|_| !names.is_empty()) else { return Ok(None) };
    let is_unknown = |found: &&Use| {
        found.target.is_err() && found.role == Role::Name && names.iter().any(|name| name.contains(found.site.start))
    };
    Ok(snapshot.facts(place.file, header, control)?.uses.iter().find(is_unknown).map(|found| found.site.start))
}
