//! Small facts about how an [`Entity`] is declared.

use sharpsight_semantic::{Access, Attribute, MemberFlags, Symbol, TypeFlags, TypeId, TypeKind};

use super::{Entity, EntityKind};
use crate::hierarchy::Family;

impl<'s> Entity<'s> {
    /// Whether no other project can name it, because it or a type around it is private.
    pub fn is_private(&self) -> bool {
        let model = self.model();
        let Some(owner) = model.owner_of(self.symbol) else { return false };
        // An explicit implementation counts as private, but is reached through its interface.
        let is_private_member = self.member().is_some_and(|id| {
            let member = model.member(id);
            member.access == Access::Private && !member.is_explicit_implementation
        });
        is_private_member
            || model.nesting(owner).any(|id| model.type_def(id).access == Access::Private)
    }

    pub fn is_abstract(&self) -> bool {
        match self.symbol {
            Symbol::Type(id) => self.model().type_def(id).flags.contains(TypeFlags::ABSTRACT),
            Symbol::Member(id) => self.model().member(id).flags.contains(MemberFlags::ABSTRACT),
            _ => false,
        }
    }

    /// Whether anything could derive from it, implement it or override it.
    pub(crate) fn can_be_extended(&self) -> bool {
        let model = self.model();
        let is_open = |id: TypeId| {
            !model.type_def(id).flags.intersects(TypeFlags::SEALED | TypeFlags::STATIC)
        };
        match self.symbol {
            Symbol::Type(id) => {
                is_open(id)
                    && matches!(model.type_def(id).kind, TypeKind::Class | TypeKind::Interface)
            }
            Symbol::Member(id) => {
                let flags = model.member(id).flags;
                flags.intersects(
                    MemberFlags::VIRTUAL | MemberFlags::ABSTRACT | MemberFlags::OVERRIDE,
                ) && !flags.contains(MemberFlags::SEALED)
                    && is_open(model.member(id).owner)
            }
            _ => false,
        }
    }

    /// The members with source and a body that may run in its place.
    pub fn overriders(&self) -> Vec<Entity<'s>> {
        if !self.can_be_extended() {
            return Vec::new();
        }
        let below = Family::of(*self).below.into_iter().map(|(member, _)| member);
        below.filter(|member| member.assembly().is_none() && !member.is_abstract()).collect()
    }

    /// A method's overloads that have type parameters when it has none. Its bare name does not
    /// select them.
    pub fn generic_overloads(&self) -> Vec<Entity<'s>> {
        let model = self.model();
        let is_generic = |id| !model.member(id).type_params.is_empty();
        let Some(id) = self.member().filter(|&id| !is_generic(id)) else { return Vec::new() };
        let member = model.member(id);
        let overloads = model.members_named(member.owner, member.name).into_iter();
        overloads.filter(|&id| is_generic(id)).map(|id| self.related(Symbol::Member(id))).collect()
    }

    /// Whether it is a property or an event whose field the compiler makes.
    pub fn has_generated_storage(&self) -> bool {
        self.kind() != EntityKind::Field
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
