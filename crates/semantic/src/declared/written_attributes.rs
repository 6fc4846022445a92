//! The attributes on declarations in source, for the compilers of markup, which read them before
//! any body is bound.

use sharpsight_syntax::{Node, Shape};

use super::Header;
use super::attributes::attribute_arguments;
use crate::{Constant, Model, Name, Symbol};

/// An argument's name, if it has one, and its value, if that is a constant.
type AttributeArgument = (Option<Name>, Option<Constant>);

impl Model {
    /// The arguments of each attribute that is written with a name, which is given without its
    /// `Attribute`.
    pub fn written_attributes(&self, symbol: Symbol, wanted: &str) -> Vec<Vec<AttributeArgument>> {
        let (owner, places) = match symbol {
            Symbol::Type(id) if self.is_source(id) => (id, self.parts(id).to_vec()),
            Symbol::Member(id) => (self.member(id).owner, self.place(id).into_iter().collect()),
            _ => return Vec::new(),
        };
        let owner = self.away_from_home(owner).unwrap_or(owner);
        let on_part = |place| {
            let argument = move |node: Node<'_>| {
                let name = match node.shape() {
                    Shape::Argument { name, .. } => name.map(|name| name.name()),
                    Shape::NamedValue { name, .. } => Some(name.name()),
                    _ => None,
                };
                (
                    name,
                    node.children()
                        .last()
                        .and_then(|value| self.constant_at(place, owner, value, None)),
                )
            };
            attribute_arguments(Header::of(self.node(place)).attributes, wanted)
                .map(move |arguments| arguments.iter().map(argument).collect())
        };
        places.into_iter().flat_map(on_part).collect()
    }
}
