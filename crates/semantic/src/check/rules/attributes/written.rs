//! Finds the syntax at which a problem is reported.

use sharpsight_syntax::{AccessorKind, Node, Shape, Span};

use crate::check::bodies::BodyCheck;
use crate::{Bound, BoundId};

/// The nodes of the body, with those inside `nameof`.
pub(in crate::check) fn all_nodes<'a>(
    check: &BodyCheck<'a>,
) -> impl Iterator<Item = BoundId> + use<'a> {
    let body = check.body;
    let named = check.nodes.iter().filter_map(|&id| match body.shape(id) {
        Bound::NameOf { operand } => Some(operand),
        _ => None,
    });
    check.nodes.iter().copied().chain(named.flat_map(|operand| body.subtree(operand)))
}

/// The syntax around an offset, outermost first. It starts at the body's code if that holds the
/// offset, and else at the declaration.
pub(in crate::check) fn syntax_around<'a>(
    check: &BodyCheck<'a>,
    offset: u32,
) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let holds = move |node: &Node<'a>| node.span().contains(offset);
    let top = check.code.filter(holds).unwrap_or(check.tree.node(check.site.place.node));
    std::iter::successors(Some(top), move |node| node.children().find(holds))
}

/// The whole of a dotted name, given its last identifier: `Shop.Cart<int>` for `Cart`.
pub(in crate::check) fn dotted_name<'a>(check: &BodyCheck<'a>, last: Span) -> Option<Node<'a>> {
    syntax_around(check, last.start).find(|node| match node.shape() {
        Shape::MemberAccess { name, .. } | Shape::AliasQualified { name, .. } => {
            name.span().start == last.start
        }
        Shape::Name { ident, .. } => ident.span() == last,
        _ => false,
    })
}

/// The accessors of a property or an event, each with its keyword. For `=> value`, that is the
/// start of the value.
pub(in crate::check) fn written_accessors(declaration: Node<'_>) -> Vec<(AccessorKind, Span)> {
    let Shape::Property { accessors, body, .. } = declaration.shape() else { return Vec::new() };
    let listed = accessors.iter().filter_map(|accessor| match accessor.shape() {
        Shape::Accessor { kind, keyword_at, .. } => Some((kind, Span::empty(keyword_at))),
        _ => None,
    });
    let value_of = |arrow: Node<'_>| arrow.tree().skip_trivia(arrow.span().start + 2);
    listed.chain(body.map(|arrow| (AccessorKind::Get, Span::empty(value_of(arrow))))).collect()
}
