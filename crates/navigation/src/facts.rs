//! Small facts about how an [`Entity`] is declared.

use sharpsight_semantic::MemberFlags;
use sharpsight_syntax::Shape;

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
}

/// The names of the attributes on all its declarations, without namespace and `Attribute`.
pub fn attribute_names<'s>(entity: Entity<'s>) -> Vec<&'s str> {
    let nodes = entity.places().into_iter().flat_map(|place| {
        let tree = entity.snapshot.outline(place.file);
        let parameter = place
            .declarator
            .filter(|&id| tree.node(id).kind() == sharpsight_syntax::Kind::Parameter);
        tree.node(parameter.unwrap_or(place.node)).children()
    });
    let name = |text: &'s str| {
        text.split('<').next()?.rsplit(['.', ':']).next().map(|it| it.trim_end_matches("Attribute"))
    };
    nodes
        .filter_map(|node| {
            if let Shape::Attribute { name: written, .. } = node.shape() {
                name(written.text())
            } else {
                None
            }
        })
        .collect()
}
