//! Tuple literals, and the names that their elements get.

use sharpsight_syntax::{List, Node, Shape, UnaryOp};

use super::{Binder, Pending};
use crate::declared::last_ident;
use crate::types::elements::item_position;
use crate::{BoundId, Children, Name, Role, Symbol, Ty, TyList, Usage, Use};

impl<'t> Binder<'_, 't> {
    /// Binds `(count: 1, order.Id)`. It stays pending, since a target converts each element.
    pub(super) fn tuple(&mut self, node: Node<'t>, elements: List<'t>) -> BoundId {
        let mut values = Children::new();
        let mut mentions = Vec::new();
        let mut written = Vec::new();
        let mut offered = Vec::new();
        for element in elements {
            let Shape::Argument { name, expr, .. } = element.shape() else { continue };
            values.push(self.value(expr));
            if let Some(name) = name {
                let symbol = Symbol::Element(name.name());
                mentions.push(Use::new(name.span(), Role::Name, Usage::Write, symbol));
            }
            let name = name.map(|name| name.name());
            written.push(name);
            offered.push(name.or_else(|| lent_name(expr)));
        }
        // A lent name only holds if no other element has it too.
        let holds = |&name: &Name| {
            !is_reserved_element_name(name)
                && offered.iter().filter(|&&other| other == Some(name)).count() == 1
        };
        let names: Vec<_> = std::iter::zip(written, &offered)
            .map(|(written, lent)| written.or(lent.filter(holds)))
            .collect();
        // `(1, null)` has no type of its own, because `null` has none.
        let types: Option<TyList> = values.iter().map(|&value| self.node(value).ty).collect();
        let ty = types.map(|types| self.cx.tuple(&types, &names));
        let bound = self.defer(Pending::Tuple { names }, node.span(), ty, values);
        self.with_mentions(bound, mentions)
    }

    /// Whether a node is a tuple literal that is still pending.
    pub(super) fn is_tuple_literal(&self, id: BoundId) -> bool {
        matches!(self.pending(id).as_deref(), Some(Pending::Tuple { .. }))
    }

    /// The elements of a pending tuple and the types that they go to, if `to` is a tuple type, or a
    /// nullable one, of the same length.
    pub(super) fn elements_for_tuple(&self, id: BoundId, to: Ty) -> Option<(Children, TyList)> {
        let elements = &self.node(id).children;
        let types = self.m.tuple_elements(self.m.strip_nullable(to))?;
        (types.len() == elements.len()).then(|| (elements.clone(), types))
    }
}

/// The name that an expression lends to a tuple's element or an anonymous type's member: `Id` for
/// `order.Id`, `order?.Id` and `order.Id!`.
pub(super) fn lent_name(node: Node<'_>) -> Option<Name> {
    match node.shape() {
        Shape::ConditionalAccess { access: inner, .. }
        | Shape::Unary { op: UnaryOp::SuppressNullable, operand: inner, .. }
        | Shape::PointerAccess { name: inner, .. } => lent_name(inner),
        _ => last_ident(node).map(|ident| ident.name()),
    }
}

/// Whether `ValueTuple` has a member of that name.
pub(crate) fn is_reserved_element_name(name: Name) -> bool {
    item_position(&name).is_some()
        || matches!(
            name.as_str(),
            "Rest" | "ToString" | "Equals" | "GetHashCode" | "CompareTo" | "Deconstruct"
        )
}
