//! Walks bound code, and says what stands around a node.

use sharpsight_semantic::{Bound, BoundCode, BoundRef, Known, Model, Symbol};
use sharpsight_syntax::{BinaryOp, Kind, Node};
use sharpsight_workspace::Snapshot;

/// The nodes around one, nearest first.
pub(crate) fn ancestors<'b>(node: BoundRef<'b>) -> impl Iterator<Item = BoundRef<'b>> {
    std::iter::successors(node.parent(), |it| it.parent())
}

/// A node and all below it, in source order.
pub(crate) fn subtree<'b>(node: BoundRef<'b>) -> impl Iterator<Item = BoundRef<'b>> {
    node.body().subtree(node.id).map(move |id| node.part(id))
}

/// The nearest construct around a node that decides whether or how often it runs, or that changes
/// what happens when it fails. Only those count that start at `from` or later.
pub(crate) fn nearest_control<'b>(node: BoundRef<'b>, from: u32) -> Option<BoundRef<'b>> {
    let mut inner = node;
    for outer in ancestors(node).take_while(|it| it.node().span.start >= from) {
        let always_runs = match outer.shape() {
            Bound::If { condition: first, .. }
            | Bound::Conditional { condition: first, .. }
            | Bound::Switch { value: first, .. }
            | Bound::SwitchExpression { value: first, .. }
            | Bound::ConditionalAccess { receiver: first, .. }
            | Bound::ForEach { source: first, .. }
            | Bound::For { initializers: first, .. }
            | Bound::Lock { monitor: first, .. }
            | Bound::Using { resource: first, .. } => first == inner.id,
            Bound::Binary {
                left,
                op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::Coalesce,
                ..
            } => left == inner.id,
            // Any other compound assignment has an operation on its target as its value.
            Bound::CompoundAssign { target, value } => {
                target == inner.id
                    || subtree(outer.part(value)).any(|it| {
                        matches!(it.shape(), Bound::Placeholder)
                            && it.node().span.end <= outer.part(target).node().span.end
                    })
            }
            Bound::While { .. }
            | Bound::Do { .. }
            | Bound::Try { .. }
            | Bound::Lambda { .. }
            | Bound::LocalFunction { .. } => false,
            _ => true,
        };
        if !always_runs {
            return Some(outer);
        }
        inner = outer;
    }
    None
}

pub(crate) fn is_loop(node: BoundRef) -> bool {
    matches!(
        node.shape(),
        Bound::While { .. } | Bound::Do { .. } | Bound::For { .. } | Bound::ForEach { .. }
    )
}

/// Whether a node is in a lambda that becomes data for a provider to translate, and no code.
pub(crate) fn is_in_expression_tree(model: &Model, node: BoundRef) -> bool {
    let is_tree = |it: BoundRef| {
        it.node()
            .ty
            .and_then(|ty| model.definition(ty))
            .is_some_and(|id| model.type_def(id).name == "Expression")
    };
    ancestors(node).any(|it| {
        matches!(it.shape(), Bound::Lambda { .. })
            && (is_tree(it) || it.parent().is_some_and(is_tree))
    })
}

/// The bound node of a statement or an expression, also where that did not bind.
pub(crate) fn bound_at<'b>(code: &'b BoundCode, node: Node) -> Option<BoundRef<'b>> {
    // The disposal of a `using` declaration is in a node around the declaration itself.
    let own = code.node_at(node).filter(|_| node.kind() != Kind::LocalDeclaration);
    own.or_else(|| code.outermost_spanning(node.span()))
}

/// The first call in some code whose omitted argument the compiler fills with the caller's name.
pub(crate) fn call_that_names_its_caller<'b>(
    snapshot: &Snapshot,
    code: BoundRef<'b>,
) -> Option<BoundRef<'b>> {
    let model = snapshot.model();
    subtree(code).find(|node| {
        let Bound::Call { call, .. } = node.shape() else { return false };
        let mut parameters = model.signature(call.target.id).parameters.iter().enumerate();
        parameters.any(|(position, parameter)| {
            let is_omitted = parameter.optional
                && call.arguments.iter().all(|it| usize::from(it.parameter) != position);
            let attributes = || {
                snapshot.uncancellable_semantics().parameter_attributes(call.target.id, position)
            };
            // The attributes of a compiled parameter are not read, so its usual names stand for them.
            let is_named_so = || {
                ["memberName", "callerName", "callerMemberName", "propertyName"]
                    .contains(&parameter.name.as_str())
            };
            is_omitted
                && model.is(parameter.ty, Known::String)
                && match model.is_source(model.member(call.target.id).owner) {
                    true => attributes().iter().any(|it| it.name() == "CallerMemberName"),
                    false => is_named_so(),
                }
        })
    })
}

/// All the nodes of the body that a node is in.
pub(crate) fn whole_body<'b>(any: BoundRef<'b>) -> impl Iterator<Item = BoundRef<'b>> {
    subtree(any.part(any.body().root))
}

/// Whether a node is in a call that some builds leave out with its arguments, as `Debug.Assert` is.
pub(crate) fn is_in_conditional_call(snapshot: &Snapshot, node: BoundRef) -> bool {
    let model = snapshot.model();
    ancestors(node).any(|outer| {
        let Bound::Call { call, .. } = outer.shape() else { return false };
        let (symbol, owner) = (Symbol::Member(call.target.id), model.member(call.target.id).owner);
        let class = model.type_def(owner);
        match model.is_source(owner) {
            true => snapshot.uncancellable_semantics().has_attribute(symbol, "Conditional"),
            false => {
                class.namespace.starts_with("System.Diagnostics")
                    && ["Debug", "Trace", "Contract"].contains(&class.name.as_str())
            }
        }
    })
}
