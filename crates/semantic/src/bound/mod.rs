//! The bound form: one typed tree for each body, shaped like the source, with everything implicit
//! made explicit.
//!
//! A [`Body`] keeps its nodes in one list, and a [`BoundId`] is a position in it. `body[id]` has a
//! node's type and span, and `body.shape(id)` is the [`Bound`] to match on:
//!
//! ```text
//! for id in body.descendants() {
//!     if let Bound::If { condition, .. } = body.shape(id)
//!         && body[condition].constant.is_some()
//!     { ... }
//! }
//! ```

mod kind;
mod layout;
mod references;
mod shape;

pub(crate) use kind::BoundKind;
pub use references::{ArgumentBinding, Call, Role, Unresolved};
pub use shape::Bound;
use sharpsight_syntax::Span;
use smallvec::SmallVec;

use crate::{Constant, Ty, Use};

/// A node of one [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoundId(pub(crate) u32);

pub(crate) type Children = SmallVec<[BoundId; 4]>;

/// One site, bound. It holds spans but no syntax, so it outlives the tree that it was bound from.
#[derive(Debug)]
pub struct Body {
    /// Trial bindings of lambdas leave nodes here that the root does not reach.
    pub(crate) nodes: Vec<BoundNode>,
    pub root: BoundId,
    /// Where the body's text has syntax errors.
    pub syntax_errors: Vec<Span>,
}

impl Body {
    /// Gives back the room that the binder had set aside, for a body that is kept.
    pub fn shrunk(mut self) -> Self {
        self.nodes.shrink_to_fit();
        self
    }
}

impl std::ops::Index<BoundId> for Body {
    type Output = BoundNode;

    fn index(&self, id: BoundId) -> &BoundNode {
        &self.nodes[id.0 as usize]
    }
}

impl Body {
    /// Every node of the body, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = BoundId> {
        self.subtree(self.root)
    }

    /// A node and all below it, parents first. Chains can be of any length, so walk them with this
    /// or by a loop, and not by recursion.
    pub fn subtree(&self, top: BoundId) -> impl Iterator<Item = BoundId> {
        let mut stack = vec![top];
        std::iter::from_fn(move || {
            let id = stack.pop()?;
            stack.extend(self.children(id).rev());
            Some(id)
        })
    }

    /// The parts of a node in source order, for a walk that treats them all alike. To tell one part
    /// from another, use [`Body::shape`].
    pub fn children(&self, id: BoundId) -> impl DoubleEndedIterator<Item = BoundId> + Clone {
        self[id].children.iter().copied()
    }

    /// Finds the parent of every node, by one walk over the body.
    pub(crate) fn parents(&self) -> Parents {
        let mut parents = vec![None; self.nodes.len()];
        for parent in self.descendants() {
            for child in self.children(parent) {
                parents[child.0 as usize] = Some(parent);
            }
        }
        Parents(parents)
    }
}

/// The parent of each node of one [`Body`].
pub(crate) struct Parents(Vec<Option<BoundId>>);

impl Parents {
    pub fn of(&self, id: BoundId) -> Option<BoundId> {
        self.0[id.0 as usize]
    }
}

/// What every node has. [`Body::shape`] says which construct it is, and gives its parts.
#[derive(Clone, Debug)]
pub struct BoundNode {
    pub(crate) kind: BoundKind,
    /// Parentheses around an expression are part of it.
    pub span: Span,
    /// A statement has none, and neither have `null` and `throw`. A pattern has the type that it
    /// narrows its input to.
    pub ty: Option<Ty>,
    pub constant: Option<Constant>,
    /// Only the binder and `layout.rs` know the order of these.
    pub(crate) children: Children,
    /// The names in its own syntax that are no nodes: types, namespaces, labels and the names of
    /// arguments.
    pub mentions: Vec<Use>,
    /// Whether it, or a node below it, has an error.
    pub broken: bool,
}
