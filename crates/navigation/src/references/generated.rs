//! Signs that a source generator whose output is not at hand uses a member.

use sharpsight_semantic::{BodyKind, Place, Role, Use};
use sharpsight_syntax::{Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use crate::entity::Entity;
use crate::error::AnalysisError;
use crate::generators::Generators;
use crate::location::inputs_of;
use crate::unresolved::{Cause, Unresolved};

/// The member itself if it implements a partial member that nothing defines; or else, in a partial
/// type, its first attribute that is of an unknown class, or that a generator which has not been
/// built may read.
pub(super) fn sign_of_use<'s>(
    entity: Entity<'s>,
    control: &Control,
) -> Result<Option<Unresolved<'s>>, AnalysisError> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let written = entity.member().filter(|&id| !model.member(id).is_synthesized());
    let Some((id, place)) = written.and_then(|id| Some((id, model.place(id)?))) else {
        return Ok(None);
    };
    let at = if model.lacks_defining_part(id) {
        Some(entity.name_offset(place))
    } else if model.is_partial(model.member(id).owner) && model.generated_for(id).is_none() {
        attribute_for_generator(snapshot, place, control)?
    } else {
        None
    };
    Ok(at.map(|at| Unresolved {
        enclosing: Some(entity),
        ..Unresolved::new(snapshot, Cause::GeneratedUse, place.file, at)
    }))
}

fn attribute_for_generator(
    snapshot: &Snapshot,
    place: Place,
    control: &Control,
) -> Result<Option<u32>, AnalysisError> {
    let children = snapshot.outline(place.file).node(place.node).children();
    let names: Vec<Span> = children
        .filter_map(|child| {
            if let Shape::Attribute { name, .. } = child.shape() { Some(name.span()) } else { None }
        })
        .collect();
    let mut bodies = snapshot.bodies(place.file).iter();
    let header =
        bodies.position(|site| site.kind == BodyKind::Header && site.place.node == place.node);
    let Some(header) = header.filter(|_| !names.is_empty()) else { return Ok(None) };
    let is_for_generator = |found: &&Use| {
        found.role == Role::Name
            && names.iter().any(|name| name.contains(found.site.start))
            && found
                .target
                .as_ref()
                .map_or(true, |&symbol| awaits_generator(Entity::new(snapshot, symbol), place))
    };
    Ok(snapshot
        .facts(place.file, header, control)?
        .uses
        .iter()
        .find(is_for_generator)
        .map(|found| found.site.start))
}

/// Whether an attribute comes with a generator, in a compilation that has no generator's output.
fn awaits_generator(attribute: Entity, place: Place) -> bool {
    let (snapshot, id) = (attribute.snapshot, place.file.compilation);
    let inputs = inputs_of(snapshot, id);
    if !inputs.built_sources.is_empty()
        || !inputs.generated_files.is_empty()
        || attribute.kind() == "namespace"
    {
        return false;
    }
    match attribute.assembly() {
        Some(assembly) => Generators::new(snapshot).may_read_attributes_of(id, assembly),
        None => inputs.has_analyzer_projects,
    }
}
