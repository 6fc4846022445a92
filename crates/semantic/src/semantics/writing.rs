//! What a refactoring must know before it writes code at a place.

use sharpsight_syntax::{AccessorKind, Kind, Modifiers, Node, RefKind, Shape};

use super::{BoundRef, Semantics};
use crate::flow::{Outer, Region, region};
use crate::names::{Found, Meaning};
use crate::{Body, BodySite, BoundId, Cause, MemberId, Name, TypeId};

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

impl BoundRef<'_> {
    /// Whether reading a property or an indexer of a struct may change the struct: its getter is
    /// written in source, and assigns, passes a reference, or calls a method.
    pub fn may_change_by_getting(self, property: MemberId) -> bool {
        let Some(place) = self.semantics.model.place(property) else { return false };
        let tree = self.semantics.tree(place.file);
        let Shape::Property { modifiers, accessors, body, .. } = tree.node(place.node).shape()
        else {
            return false;
        };
        let getter = accessors.iter().find_map(|accessor| match accessor.shape() {
            Shape::Accessor { kind: AccessorKind::Get, modifiers, body, .. } => {
                body.filter(|_| !modifiers.contains(Modifiers::READONLY))
            }
            _ => None,
        });
        let writes = |node: Node| match node.shape() {
            Shape::Argument { ref_kind, .. } => matches!(ref_kind, RefKind::Ref | RefKind::Out),
            Shape::Unary { .. } => ["++", "--"].iter().any(|sign| node.text().contains(sign)),
            _ => matches!(node.kind(), Kind::Assignment | Kind::Invocation),
        };
        let code = body.or(getter).filter(|_| !modifiers.contains(Modifiers::READONLY));
        code.into_iter().flat_map(Node::descendants).any(|node| match node.kind() {
            Kind::Deferred => tree.parse_deferred(node).nodes().any(writes),
            _ => writes(node),
        })
    }
}
