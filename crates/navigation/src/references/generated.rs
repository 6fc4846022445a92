//! The doubt that generated code which is not at hand uses a symbol.

use crate::entity::Entity;
use crate::unresolved::{Cause, Unresolved};

/// A site at the symbol's own name, if a generator whose output is stale or absent may use it. One
/// that implements a partial member which nothing defines is surely meant for generated code.
pub(super) fn possible_use(entity: Entity<'_>) -> Option<Unresolved<'_>> {
    let place = *entity.places().first()?;
    let lacks_other_half = entity.member().is_some_and(|id| entity.model().lacks_defining_part(id));
    let generator = entity.generator_that_may_use();
    if generator.is_none() && !lacks_other_half {
        return None;
    }
    let at = entity.name_offset(place);
    let can_be_settled = generator.is_none_or(|generator| generator.can_be_recorded());
    let cause = if can_be_settled { Cause::GeneratedUse } else { Cause::UnrecordedUse };
    let site = Unresolved::new(entity.snapshot, cause, place.file, at);
    let generator = generator.map(|generator| generator.name.as_str());
    Some(Unresolved { enclosing: Some(entity), generator, ..site })
}
