//! Making bound nodes, and asking simple questions about them.

use sharpsight_syntax::{Node, Span};

use super::Binder;
use crate::declared::last_ident;
use crate::{
    BoundId, BoundKind, BoundNode, Cause, Children, Constant, Known, Name, Role, Ty, Unresolved,
    Usage, Use,
};

impl Binder<'_, '_> {
    pub(super) fn node(&self, id: BoundId) -> &BoundNode {
        &self.body[id]
    }

    /// Lets a node be changed. Nothing may refer to it yet, since trials of lambdas share nodes.
    pub(super) fn fresh(&mut self, id: BoundId) -> &mut BoundNode {
        &mut self.body.nodes[id.0 as usize]
    }

    /// Makes a node. `children` must be in the order that `bound/layout.rs` has for the kind.
    pub(super) fn add(
        &mut self,
        kind: BoundKind,
        span: Span,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let children: Children = children.into_iter().collect();
        let broken = matches!(kind, BoundKind::Unresolved(_))
            || children.iter().any(|&child| self.node(child).broken);
        let id = BoundId(self.body.nodes.len() as u32);
        self.body.nodes.push(BoundNode {
            kind,
            span,
            ty,
            constant: None,
            children,
            mentions: Vec::new(),
            broken,
        });
        id
    }

    /// Makes a node that takes the place of another, with the same span and mentions.
    pub(super) fn rebuilt(
        &mut self,
        id: BoundId,
        kind: BoundKind,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let copy = self.add(kind, self.span(id), ty, children);
        self.with_mentions(copy, self.node(id).mentions.clone())
    }

    /// Makes a node for a value that is not written, such as an element of a `foreach`.
    pub(super) fn placeholder(&mut self, span: Span, ty: Ty) -> BoundId {
        self.add(BoundKind::Placeholder, span, Some(ty), [])
    }

    /// Makes a node that stands where nothing is bound.
    pub(super) fn absent(&mut self, parent: Node<'_>) -> BoundId {
        self.add(BoundKind::Absent, Span::empty(parent.span().start), None, [])
    }

    /// Keeps the place of an optional child, such as the condition of `for (;;)`.
    pub(super) fn or_absent(&mut self, child: Option<BoundId>, parent: Node<'_>) -> BoundId {
        child.unwrap_or_else(|| self.absent(parent))
    }

    /// Gives a fresh node its constant value.
    pub(super) fn with_constant(&mut self, id: BoundId, constant: Option<Constant>) -> BoundId {
        self.fresh(id).constant = constant;
        id
    }

    /// Adds mentions to a fresh node. One that is unresolved makes the node broken.
    pub(super) fn with_mentions(&mut self, id: BoundId, mentions: Vec<Use>) -> BoundId {
        let node = self.fresh(id);
        node.broken |= mentions.iter().any(|mention| mention.target.is_err());
        node.mentions.extend(mentions);
        id
    }

    /// Makes an unresolved node of unknown type. Its operands are bound as far as they can be.
    pub(super) fn fail(
        &mut self,
        unresolved: Unresolved,
        span: Span,
        operands: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let cause = unresolved.cause;
        let is_late_bound = cause == Cause::Dynamic;
        let operands: Children =
            operands.into_iter().map(|operand| self.recover(operand, cause)).collect();
        let ty = if is_late_bound { self.cx.dynamic() } else { self.m.unknown(cause) };
        let id = self.add(BoundKind::Unresolved(Box::new(unresolved)), span, Some(ty), operands);
        // What `dynamic` leaves to run time is no error.
        self.fresh(id).broken = !is_late_bound;
        id
    }

    /// Like `fail`, where no name was looked for and the reason lies elsewhere: in the syntax, or
    /// in an operand.
    pub(super) fn error(
        &mut self,
        span: Span,
        cause: Cause,
        operands: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        self.fail(nameless(span, cause), span, operands)
    }

    pub(super) fn span(&self, id: BoundId) -> Span {
        self.node(id).span
    }

    /// The type of a value. One that has none, such as `null` or a lambda, gives an unknown type.
    pub(super) fn type_of(&self, id: BoundId) -> Ty {
        self.node(id).ty.unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload))
    }

    /// Whether it is the literal `null`, not yet converted to any type.
    pub(super) fn is_null(&self, id: BoundId) -> bool {
        self.node(id).ty.is_none() && self.node(id).constant == Some(Constant::Null)
    }

    /// Whether it is the keyword `base`.
    pub(super) fn is_base(&self, id: BoundId) -> bool {
        matches!(self.node(id).kind, BoundKind::Base)
    }

    /// Why the type of one of these operands is unknown or left to run time, if one is.
    pub(super) fn cause_in(&self, operands: &[BoundId]) -> Option<Cause> {
        let mut types = operands.iter().filter_map(|&operand| self.node(operand).ty);
        if let Some(cause) = types.clone().find_map(|ty| self.m.unknown_cause(ty)) {
            return Some(cause);
        }
        types.any(|ty| self.m.is_dynamic(ty)).then_some(Cause::Dynamic)
    }

    /// A well-known type, in the form that `add` takes.
    pub(super) fn known(&self, known: Known) -> Option<Ty> {
        Some(self.cx.ty(known))
    }

    /// Binds a type, and gives it with a mention for each name in it.
    pub(super) fn bind_type(&mut self, node: Node<'_>) -> (Ty, Vec<Use>) {
        let ty = self.names.ty(node);
        (ty, self.take_mentions())
    }

    /// The names of types and namespaces that have been looked up since the last call.
    pub(super) fn take_mentions(&mut self) -> Vec<Use> {
        self.names.mentions.replace(Vec::new()).unwrap_or_default()
    }

    /// The mention of the type that a `var` stands for, if there is a `var` and the type is known.
    pub(super) fn var_mention(&self, var: Option<Span>, ty: Ty) -> Vec<Use> {
        match (var, self.m.symbol_of_type(ty)) {
            (Some(site), Some(symbol)) => vec![Use::new(site, Role::Var, Usage::Type, symbol)],
            _ => Vec::new(),
        }
    }
}

/// A failure where no name was looked for.
pub(super) fn nameless(span: Span, cause: Cause) -> Unresolved {
    Unresolved::new(Name::default(), span, Role::Implicit, cause)
}

/// Says how the type that `written` names is used. In `new List<Order>()`, `List` is created, and
/// `Order` stays a plain mention.
pub(super) fn used_as(mut mentions: Vec<Use>, written: Node<'_>, usage: Usage) -> Vec<Use> {
    let site = name_site(written);
    for mention in &mut mentions {
        if mention.site == site {
            mention.usage = usage;
        }
    }
    mentions
}

/// The identifier that stands for a type: the `List` of `System.Collections.Generic.List<int>`.
pub(super) fn name_site(written: Node<'_>) -> Span {
    last_ident(written).map_or(written.span(), |ident| ident.span())
}
