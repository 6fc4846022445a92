//! Which statements a search need not bind.
//!
//! A search asks about a few places in a body. A statement is needed if it holds one of them, or if
//! it declares a variable that a needed statement names. Nothing else in one statement can change
//! what a name in another means. In a search for `Save`:
//!
//! ```csharp
//! var order = Load();    // Needed, since it gives `order` its type.
//! Log(order.Id);         // Needless.
//! order.Save();          // Needed.
//! ```

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Node, NodeId, Shape, Span};

use crate::Name;

/// `focus` holds the offsets of the places, in order. A lambda is bound whole or not at all, since
/// what it returns chooses among overloads.
pub(super) fn needless_statements(body: Node<'_>, focus: &[u32]) -> FxHashSet<NodeId> {
    let mut needless = FxHashSet::default();
    // These are the simple names in all that has been found to be needed.
    let mut named = FxHashSet::default();
    // The last statement comes off the stack first, so a variable's uses are seen before its
    // declaration.
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if is_statement(node.kind())
            && !holds_any(node.span(), focus)
            && !declares_any(node, &named)
        {
            needless.insert(node.id());
            continue;
        }
        for child in node.children() {
            if is_nested(node, child) {
                pending.push(child);
                continue;
            }
            for part in child.descendants() {
                if let Shape::Name { ident, .. } = part.shape() {
                    named.insert(ident.name());
                }
            }
        }
    }
    needless
}

fn holds_any(span: Span, offsets: &[u32]) -> bool {
    let first_after_start = offsets.partition_point(|&at| at < span.start);
    offsets.get(first_after_start).is_some_and(|&at| at < span.end)
}

/// Whether a statement declares one of the names for the code after it. What its nested statements
/// and lambdas declare is out of scope there.
fn declares_any(statement: Node<'_>, names: &FxHashSet<Name>) -> bool {
    if names.is_empty() {
        return false;
    }
    let declares_one = |part: Node| match part.shape() {
        Shape::Declarator { name, .. } | Shape::SingleDesignation { name } => {
            names.contains(&name.name())
        }
        _ => false,
    };
    statement
        .children()
        .filter(|&child| !is_nested(statement, child))
        .flat_map(|child| child.descendants_where(|part| part.kind() != Kind::Lambda))
        .any(declares_one)
}

/// Whether a child is a statement or holds some, rather than being part of its parent's header.
fn is_nested(parent: Node<'_>, child: Node<'_>) -> bool {
    match child.kind() {
        Kind::LocalDeclaration => !matches!(parent.kind(), Kind::For | Kind::Using | Kind::Fixed),
        Kind::SwitchSection | Kind::Catch | Kind::Labeled => true,
        kind => is_statement(kind),
    }
}

/// Whether it is a statement that can be left unbound. A `Labeled` is none, because the variables
/// of the statement in it outlive it.
fn is_statement(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Block | ExpressionStatement | LocalDeclaration | LocalFunction | If | Switch | Try
    ) || matches!(kind, While | Do | For | ForEach | Goto | Return | ThrowStatement | YieldReturn)
        || matches!(kind, CheckedStatement | Unsafe | Lock | Using | Fixed)
}
