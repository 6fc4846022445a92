//! Which statements a search need not bind: those that hold no place of interest, and declare no
//! variable that a bound statement names. Nothing else in one statement can change what a name in
//! another means.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Node, NodeId, Shape};

use crate::Name;

/// `focus` holds sorted offsets. A lambda is bound whole or not at all, since its returns choose
/// among overloads.
pub(super) fn needless_statements(body: Node<'_>, focus: &[u32]) -> FxHashSet<NodeId> {
    let is_in_focus = |node: Node| {
        focus
            .get(focus.partition_point(|&at| at < node.span().start))
            .is_some_and(|&at| at < node.span().end)
    };
    let (mut named, mut needless) = (FxHashSet::default(), FxHashSet::default());
    // Last statement first, so that the uses of a variable are seen before its declaration.
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if is_statement(node.kind()) && !is_in_focus(node) && !declares_any(node, &named) {
            needless.insert(node.id());
            continue;
        }
        for child in node.children() {
            if is_nested(node, child) {
                pending.push(child);
            } else {
                named.extend(child.descendants().filter_map(|part| match part.shape() {
                    Shape::Name { ident, .. } => Some(ident.name()),
                    _ => None,
                }));
            }
        }
    }
    needless
}

/// Those in nested statements are out of scope after this one.
fn declares_any(statement: Node<'_>, names: &FxHashSet<Name>) -> bool {
    let is_wanted = |part: Node| match part.shape() {
        Shape::Declarator { name, .. } | Shape::SingleDesignation { name } => {
            names.contains(&name.name())
        }
        _ => false,
    };
    let own = statement.children().filter(|&child| !is_nested(statement, child));
    !names.is_empty()
        && own
            .flat_map(|child| child.descendants_where(|it| it.kind() != Kind::Lambda))
            .any(is_wanted)
}

/// Whether a child is or holds statements of its own, rather than being part of its parent's
/// header.
fn is_nested(parent: Node<'_>, child: Node<'_>) -> bool {
    match child.kind() {
        Kind::LocalDeclaration => !matches!(parent.kind(), Kind::For | Kind::Using | Kind::Fixed),
        kind => {
            is_statement(kind) || matches!(kind, Kind::SwitchSection | Kind::Catch | Kind::Labeled)
        }
    }
}

/// Not `Labeled`, whose statement's variables outlive it.
fn is_statement(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Block | ExpressionStatement | LocalDeclaration | LocalFunction | If | Switch | Try
    ) || matches!(kind, While | Do | For | ForEach | Goto | Return | ThrowStatement | YieldReturn)
        || matches!(kind, CheckedStatement | Unsafe | Lock | Using | Fixed)
}
