//! What a refactoring must know before it writes code at a place.

use super::Semantics;
use crate::flow::{Outer, Region, region};
use crate::names::{Found, Meaning};
use crate::{Body, BodySite, BoundId, Cause, Name, TypeId};

/// What a simple name would mean as a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeName {
    /// Nothing has it, so a `using` directive could bring it in.
    Free,
    Of(TypeId),
    /// It is ambiguous, or means a namespace or a type parameter.
    Taken,
}

impl Semantics<'_> {
    /// Looks a name up as the code of a site would.
    pub fn type_name(self, site: &BodySite, name: Name, arity: usize) -> TypeName {
        let within = site.owner.and_then(|owner| self.model.owner_of(owner));
        match self.model.names_at(site.place, within).quiet().lookup(name, arity) {
            Ok(Found::Definition { def, .. }) => TypeName::Of(def),
            Ok(Found::Whole(Meaning::Type(ty))) => {
                self.model.definition(ty).map_or(TypeName::Taken, TypeName::Of)
            }
            Ok(Found::Whole(Meaning::Namespace(_))) | Err(Cause::Ambiguous) => TypeName::Taken,
            Err(_) => TypeName::Free,
        }
    }

    /// How some statements in a row, or one expression, use the variables in `outer`.
    pub fn region(
        self,
        site: &BodySite,
        body: &Body,
        parts: &[BoundId],
        outer: &[Outer],
    ) -> Region {
        let within = site.owner.and_then(|owner| self.model.owner_of(owner));
        let cx = self.model.names_at(site.place, within).cx;
        region(cx, body, self.tree(site.place.file).text(), parts, outer)
    }
}
