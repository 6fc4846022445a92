//! Small facts about how an [`Entity`] is declared.

use sharpsight_semantic::{Attribute, MemberFlags};

use crate::entity::Entity;
use crate::hierarchy::Family;

impl<'s> Entity<'s> {
    /// The members with source and a body that may run in its place.
    pub fn overriders(&self) -> Vec<Entity<'s>> {
        let below = if self.can_be_extended() { Family::of(*self).below } else { Vec::new() };
        below
            .into_iter()
            .map(|(member, _)| member)
            .filter(|it| it.assembly().is_none() && !it.is_abstract())
            .collect()
    }

    /// Whether it is a property or an event whose field the compiler makes.
    pub fn has_generated_storage(&self) -> bool {
        self.kind() != "field"
            && !self.is_abstract()
            && self.member().is_some_and(|id| self.model().has_storage(id))
    }

    /// Whether the compiler declares it, as it does a primary constructor or a record's `Equals`.
    pub fn is_synthesized(&self) -> bool {
        self.member().is_some_and(|id| self.model().member(id).is_synthesized())
    }

    pub fn is_extension(&self) -> bool {
        let model = self.model();
        self.member().is_some_and(|id| {
            model.member(id).flags.contains(MemberFlags::EXTENSION)
                || model.is_in_extension_block(id)
        })
    }

    pub fn is_static(&self) -> bool {
        self.member().is_some_and(|id| self.model().member(id).is_static())
    }

    /// The attributes on all its declarations. A constructor that the compiler declares has those
    /// of its type.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'s>> + use<'s> {
        let (semantics, symbol) = (self.snapshot.uncancellable_semantics(), self.symbol);
        self.places().into_iter().flat_map(move |place| semantics.attributes_at(symbol, place))
    }

    /// The attributes on its parameters, or on those of its primary constructor.
    pub fn parameter_attributes(&self) -> impl Iterator<Item = Attribute<'s>> + use<'s> {
        let (semantics, symbol) = (self.snapshot.uncancellable_semantics(), self.symbol);
        let places = self.places().into_iter();
        places.flat_map(move |place| semantics.parameter_attributes_at(symbol, place))
    }
}
