//! Binding of bodies: from syntax to the bound form.
//!
//! An expression is bound bottom-up. One whose meaning depends on its target (a lambda, a method
//! group, `new()`, a collection) becomes a `Pending` node, which overload resolution can try
//! against any number of types; `convert` or `settle` then makes the final node. Nodes are never
//! changed once another refers to them, so trials can be shared.

mod access;
mod assignments;
mod calls;
mod collections;
mod convert;
mod creation;
mod crefs;
mod declarations;
mod deconstruction;
mod elements;
mod entry;
mod enumeration;
mod expressions;
mod extensions;
mod focus;
mod groups;
mod headers;
mod implied;
mod inference;
mod interpolation;
mod jumps;
mod lambdas;
mod local_functions;
mod locals;
mod mistakes;
mod operator_candidates;
mod operators;
mod overloads;
mod patterns;
mod queries;
mod simple_names;
mod sites;
mod statements;
mod switches;

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use entry::errors_of_code;
pub(crate) use mistakes::{Lookup, Mistake};
pub(crate) use overloads::{BadArgument, Flaw, Misfit, Reason};
use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, List, Node, NodeId, Span};
pub use sites::{BodyKind, BodySite};

use crate::model::Cx;
use crate::names::Names;
use crate::{
    Body, BoundId, BoundKind, BoundNode, Cause, Constant, Known, MemberId, Model, Name, Role, Ty,
    Unresolved, Usage, Use,
};

struct Binder<'m, 't> {
    m: &'m Model,
    cx: Cx<'m>,
    names: Names<'m>,
    /// The member whose body or header this is.
    member: Option<MemberId>,
    has_this: bool,
    is_checked: bool,
    /// In the value of an enum's member, the others have the underlying type.
    in_enum_value: bool,
    /// The nodes that have been made so far. Its root is set last.
    body: Body,
    pending: Vec<Rc<Pending<'t>>>,
    /// The parts of each interpolated string, in case it is converted to a handler.
    interpolated: Vec<(BoundId, List<'t>)>,
    locals: locals::Locals,
    /// Whether the site is a header, and not code.
    in_header: bool,
    function: Function,
    lambdas: lambdas::LambdaCache,
    /// What `?.` has tested, and what an enclosing `switch` statement tests.
    conditional_receiver: Option<Ty>,
    switch_type: Option<Ty>,
    /// A link of a long chain that has been bound ahead of the one that holds it.
    prebound: Option<(Node<'t>, BoundId)>,
    /// The statements that a search leaves unbound.
    needless: FxHashSet<NodeId>,
    depth: u32,
    /// Past this many nodes, lambdas are tried no further.
    node_limit: usize,
    text_hash: u64,
    cancel: Option<&'m AtomicBool>,
    purpose: Purpose,
}

/// Why a body is bound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To learn what it means.
    Meaning,
    /// To report its errors, so it is worth working out why a call fits no overload.
    Check,
}

/// The innermost function around the code that is being bound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    /// There is none around an initializer or a header.
    None,
    /// A member or a local function, with the type that its `return` takes.
    Returning(Ty),
    /// The values that a lambda returns are only converted once its delegate type is chosen.
    Lambda,
}

enum Pending<'t> {
    Lambda(lambdas::Lambda<'t>),
    Group(groups::Group),
    /// `&Method`.
    AddressOf(BoundId),
    Default,
    New {
        arguments: overloads::Arguments,
        initializer: Option<Node<'t>>,
        frame: locals::Frame,
        keyword: Span,
    },
    /// The node's children are its elements.
    Collection,
    /// The node's children are its elements.
    Tuple {
        names: Vec<Option<Name>>,
    },
    /// A conditional or switch expression; the node's children are final but for the values of its
    /// branches.
    Branches(Kind),
    /// `out var x`, `out var _` or `out _`.
    OutVariable {
        variable: Option<locals::Slot>,
        var: Option<Span>,
    },
}

impl<'t> Binder<'_, 't> {
    fn node(&self, id: BoundId) -> &BoundNode {
        &self.body.nodes[id.0 as usize]
    }

    /// Only for a node that nothing refers to yet.
    fn fresh(&mut self, id: BoundId) -> &mut BoundNode {
        &mut self.body.nodes[id.0 as usize]
    }

    fn add(
        &mut self,
        kind: BoundKind,
        span: Span,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let children: crate::Children = children.into_iter().collect();
        let broken = matches!(kind, BoundKind::Unresolved(_))
            || children.iter().any(|&child| self.node(child).broken);
        self.body.nodes.push(BoundNode {
            kind,
            span,
            ty,
            constant: None,
            children,
            mentions: Vec::new(),
            broken,
        });
        BoundId(self.body.nodes.len() as u32 - 1)
    }

    /// A node that is what its syntax says.
    fn plain(
        &mut self,
        node: Node<'_>,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        self.add(BoundKind::Syntax(node.kind()), node.span(), ty, children)
    }

    /// A copy of a node with another kind, type and children.
    fn rebuilt(
        &mut self,
        id: BoundId,
        kind: BoundKind,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let copy = self.add(kind, self.span(id), ty, children);
        self.noting(copy, self.node(id).mentions.clone())
    }

    fn defer(
        &mut self,
        pending: Pending<'t>,
        span: Span,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        self.pending.push(Rc::new(pending));
        self.add(BoundKind::Pending(self.pending.len() as u32 - 1), span, ty, children)
    }

    fn pending(&self, id: BoundId) -> Option<Rc<Pending<'t>>> {
        match self.node(id).kind {
            BoundKind::Pending(index) => Some(Rc::clone(&self.pending[index as usize])),
            _ => None,
        }
    }

    fn placeholder(&mut self, span: Span, ty: Ty) -> BoundId {
        self.add(BoundKind::Placeholder, span, Some(ty), [])
    }

    fn absent(&mut self, parent: Node<'_>) -> BoundId {
        self.add(BoundKind::Absent, Span::empty(parent.span().start), None, [])
    }

    fn or_absent(&mut self, child: Option<BoundId>, parent: Node<'_>) -> BoundId {
        child.unwrap_or_else(|| self.absent(parent))
    }

    fn with_constant(&mut self, id: BoundId, constant: Option<Constant>) -> BoundId {
        self.fresh(id).constant = constant;
        id
    }

    fn noting(&mut self, id: BoundId, mentions: Vec<Use>) -> BoundId {
        let node = self.fresh(id);
        node.broken |= mentions.iter().any(|mention| mention.target.is_err());
        node.mentions.extend(mentions);
        id
    }

    fn span(&self, id: BoundId) -> Span {
        self.node(id).span
    }

    /// The type of a value; unknown for one that has none.
    fn type_of(&self, id: BoundId) -> Ty {
        self.node(id).ty.unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload))
    }

    fn is_kind(&self, id: BoundId, kind: Kind) -> bool {
        matches!(self.node(id).kind, BoundKind::Syntax(other) if other == kind)
    }

    fn is_null(&self, id: BoundId) -> bool {
        self.node(id).ty.is_none() && self.node(id).constant == Some(Constant::Null)
    }

    fn known(&self, known: Known) -> Option<Ty> {
        Some(self.cx.ty(known))
    }

    /// Binds a type, and gives the names in it.
    fn bind_type(&mut self, node: Node<'_>) -> (Ty, Vec<Use>) {
        let ty = self.names.ty(node);
        (ty, self.take_mentions())
    }

    fn take_mentions(&mut self) -> Vec<Use> {
        self.names.mentions.replace(Vec::new()).unwrap_or_default()
    }

    /// The mention of the type that `var` stands for.
    fn var_mention(&self, var: Option<Span>, ty: Ty) -> Vec<Use> {
        var.zip(self.m.symbol_of_type(ty))
            .map(|(site, symbol)| Use::new(site, Role::Var, Usage::Type, symbol))
            .into_iter()
            .collect()
    }

    /// An unresolved node of unknown type. Its operands are settled as well as they can be.
    fn fail(
        &mut self,
        unresolved: Unresolved,
        span: Span,
        operands: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let cause = unresolved.cause;
        let children: Vec<_> =
            operands.into_iter().map(|operand| self.recover(operand, cause)).collect();
        let ty = if cause == Cause::Dynamic { self.cx.dynamic() } else { self.m.unknown(cause) };
        let id = self.add(BoundKind::Unresolved(Box::new(unresolved)), span, Some(ty), children);
        // Late binding is no error.
        self.fresh(id).broken = cause != Cause::Dynamic;
        id
    }

    /// A failure that involves no name, and whose reason lies elsewhere: in the syntax, or in an
    /// operand.
    fn error(
        &mut self,
        span: Span,
        cause: Cause,
        operands: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        self.fail(nameless(span, cause), span, operands)
    }

    fn is_exhausted(&self) -> bool {
        self.body.nodes.len() > self.node_limit
            || self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// A failure where no name was looked for.
fn nameless(span: Span, cause: Cause) -> Unresolved {
    Unresolved::new(Name::default(), span, Role::Implicit, cause)
}

/// Gives the mention of the type that `node` names another usage.
fn used_as(mut mentions: Vec<Use>, node: Node<'_>, usage: Usage) -> Vec<Use> {
    let site = name_site(node);
    mentions
        .iter_mut()
        .filter(|mention| mention.site == site)
        .for_each(|mention| mention.usage = usage);
    mentions
}

/// The identifier that stands for a type: the last of a dotted name.
fn name_site(node: Node<'_>) -> Span {
    crate::declared::last_ident(node).map_or(node.span(), |ident| ident.span())
}
