//! Signs that a source generator whose output is not at hand uses a member.

use sharpsight_semantic::{Attribute, Symbol};

use crate::entity::Entity;
use crate::generators::Generators;
use crate::location::inputs_of;
use crate::unresolved::{Cause, Unresolved};

/// Where a member shows that generated code may use it: its name, if it implements a partial member
/// that nothing defines; or else, in a partial type, an attribute that a generator may read.
pub(super) fn sign_of_use(entity: Entity<'_>) -> Option<Unresolved<'_>> {
    let model = entity.model();
    let id = entity.member().filter(|&id| !model.member(id).is_synthesized())?;
    let place = model.place(id)?;
    let at = if model.lacks_defining_part(id) {
        entity.name_offset(place)
    } else if model.is_partial(model.member(id).owner) && model.generated_for(id).is_none() {
        let mark = entity.attributes().find(|&attribute| awaits_generator(entity, attribute))?;
        mark.name_span().start
    } else {
        return None;
    };
    let sign = Unresolved::new(entity.snapshot, Cause::GeneratedUse, place.file, at);
    Some(Unresolved { enclosing: Some(entity), ..sign })
}

/// Whether an attribute on `member` is of an unknown class, or comes with a generator in a
/// compilation that has no generator's output.
fn awaits_generator(member: Entity, attribute: Attribute) -> bool {
    let (snapshot, model) = (member.snapshot, member.model());
    let ty = attribute.class();
    let class = match model.definition(ty) {
        Some(class) if model.unknown_within(ty).is_none() => member.related(Symbol::Type(class)),
        _ => return true,
    };
    let compilation = attribute.file().compilation;
    let inputs = inputs_of(snapshot, compilation);
    if !inputs.built_sources.is_empty() || !inputs.generated_files.is_empty() {
        return false;
    }
    match class.assembly() {
        Some(assembly) => Generators::new(snapshot).may_read_attributes_of(compilation, assembly),
        None => inputs.has_analyzer_projects,
    }
}
