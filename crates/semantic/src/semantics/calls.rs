//! What binding decided about a written call: its type arguments, and where each argument goes.

use sharpsight_syntax::{Kind, Node, Shape};

use super::BoundCode;
use crate::{Bound, BoundRef, Name, Role, TyList};

/// Which parameter a written argument goes to.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentFacts {
    /// Where the argument starts.
    pub at: u32,
    pub parameter: Name,
    /// Whether it is one element of a `params` collection.
    pub is_expanded: bool,
}

impl BoundCode<'_> {
    /// The type arguments of the method that a name stands for, written or inferred: `int` for the
    /// `First` of `numbers.First()`. Those of an extension block come before the method's own.
    pub fn type_arguments(&self, name: Node<'_>) -> Option<TyList> {
        let method = match self.node_at(use_of_method(name))?.shape() {
            Bound::Call { call, .. } if call.role == Role::Name => &call.target,
            Bound::MethodReference { method, .. } => method,
            _ => return None,
        };
        let mut types = TyList::new();
        if self.model.is_in_extension_block(method.id) {
            types.extend_from_slice(self.model.type_args(method.container));
        }
        types.extend_from_slice(&method.type_args);
        Some(types)
    }

    /// The parameter of each written argument of a call, a creation, an indexer or an attribute.
    pub fn arguments(&self, node: Node<'_>) -> Vec<ArgumentFacts> {
        let Some(Bound::Call { call, .. }) = self.node_at(node).map(BoundRef::shape) else {
            return Vec::new();
        };
        let parameters = &self.model.signature(call.target.id).parameters;
        // The receiver of an extension is its first argument, though it is not written as one.
        let bindings = call.arguments.iter().skip(usize::from(call.is_extension));
        // The signature of an extension block's member does not list the receiver.
        let unlisted =
            usize::from(call.is_extension && self.model.is_in_extension_block(call.target.id));
        let written = node.children().filter(|child| child.kind() == Kind::Argument);

        let mut facts = Vec::new();
        for (argument, binding) in written.zip(bindings) {
            if let Some(position) = usize::from(binding.parameter).checked_sub(unlisted)
                && let Some(parameter) = parameters.get(position)
            {
                facts.push(ArgumentFacts {
                    at: argument.span().start,
                    parameter: parameter.name,
                    is_expanded: call.is_expanded && position + 1 == parameters.len(),
                });
            }
        }
        facts
    }
}

/// Widens the `Run` of `job.Run()` to the whole call, and that of `job.Run` to the method group.
fn use_of_method(name: Node<'_>) -> Node<'_> {
    let mut whole = name;
    if let Some(access) = whole.parent()
        && matches!(access.shape(), Shape::MemberAccess { name: last, .. } if last == name)
    {
        whole = access;
    }
    if let Some(call) = whole.parent()
        && matches!(call.shape(), Shape::Invocation { target, .. } if target == whole)
    {
        whole = call;
    }
    whole
}
