//! Expressions: the dispatch by kind, and those that need no module of their own.

use sharpsight_syntax::{Kind, Node, Shape, Span, UnaryOp};

use super::calls::CallSite;
use super::{Binder, Mistake, ValueMistake, nameless};
use crate::{
    BoundId, BoundKind, Cause, Children, Known, Role, Symbol, Ty, TyKind, Unresolved, Use,
};

/// Deeper than this, a chain of operators or calls is bound by a loop.
const RECURSION_BUDGET: u32 = 48;

impl<'t> Binder<'_, 't> {
    /// Binds a value, a type, a namespace or a method group.
    pub(super) fn expression(&mut self, node: Node<'t>) -> BoundId {
        if let Some((_, bound)) = self.prebound.take_if(|(ahead, _)| *ahead == node) {
            return bound;
        }
        self.depth += 1;
        if self.depth > RECURSION_BUDGET && self.prebound.is_none() {
            self.prebind_chain(node);
        }
        let bound = self.expression_by_kind(node);
        self.depth -= 1;
        bound
    }

    /// Binds the links that lead up to `last`, first to last, each finding the one before it in
    /// `prebound`. Recursion over `a + b + c + ...` would need a frame of the stack for each.
    fn prebind_chain(&mut self, last: Node<'t>) {
        let chain: Vec<_> =
            std::iter::successors(earlier_link(last), |&link| earlier_link(link)).collect();
        for link in chain.into_iter().rev() {
            self.prebound = Some((link, self.expression_by_kind(link)));
        }
    }

    /// Binds a value, which may still be pending.
    pub(super) fn value(&mut self, node: Node<'t>) -> BoundId {
        let bound = self.expression(node);
        self.require_value(bound)
    }

    /// Binds a value with its own type.
    pub(super) fn settled(&mut self, node: Node<'t>) -> BoundId {
        let value = self.value(node);
        self.settle(value)
    }

    /// Binds a value, and converts it implicitly to a type.
    pub(super) fn value_as(&mut self, node: Node<'t>, ty: Ty) -> BoundId {
        let value = self.value(node);
        self.convert(value, ty)
    }

    /// Turns a type or a namespace into an error, and leaves a value as it is.
    pub(super) fn require_value(&mut self, bound: BoundId) -> BoundId {
        if !matches!(self.node(bound).kind, BoundKind::Type | BoundKind::Namespace(_)) {
            return bound;
        }
        // In a class with an unknown base, `Logger` may well be an inherited property. So the type
        // `Logger` that was found instead does not count as a use.
        if let Some(cause) = self.own_type().and_then(|ty| self.m.supertypes(ty).unknown)
            && let [Use { site, target: Ok(Symbol::Type(ty)), .. }] = self.node(bound).mentions[..]
        {
            let failure = Unresolved::new(self.m.type_def(ty).name, site, Role::Name, cause);
            return self.fail(failure.because(Mistake::TypeAsValue { ty: None }), site, []);
        }
        let span = self.span(bound);
        let mistake = Mistake::TypeAsValue { ty: self.node(bound).ty };
        let failure = nameless(span, self.cx.not_found()).because(mistake);
        self.fail(failure, span, [bound])
    }

    fn expression_by_kind(&mut self, node: Node<'t>) -> BoundId {
        let (m, span) = (self.m, node.span());
        match node.shape() {
            // Names, members and calls.
            Shape::Name { ident, type_args } => self.simple_name(ident, type_args, span, false),
            Shape::MemberAccess { target, name } => self.member_access(target, name, span, false),
            Shape::Invocation { target, args } => self.invocation(node, target, args),
            Shape::This {} => self.add(BoundKind::This, span, self.own_type(), []),
            Shape::Base {} => {
                let base = self.cx.within.and_then(|id| m.bases(id).base);
                self.add(BoundKind::Base, span, base, [])
            }
            Shape::FieldKeyword {} => {
                let property_type = self.member.map(|id| m.signature(id).ty);
                self.add(BoundKind::BackingField, span, property_type, [])
            }
            Shape::ElementAccess { target, bracket_at, args } => {
                let receiver = self.settled(target);
                let arguments = self.arguments(args);
                self.element_access(receiver, arguments, bracket_at, span)
            }
            Shape::PointerAccess { target, name } => {
                let pointer = self.settled(target);
                let receiver = self.dereference(pointer, target.span());
                self.member_of(receiver, None, name, span, false)
            }
            Shape::ConditionalAccess { target, access } => {
                self.conditional_access(span, target, access)
            }
            Shape::ConditionalReceiver {} => {
                let ty = self.conditional_receiver.unwrap_or_else(|| m.unknown(Cause::SyntaxError));
                self.placeholder(span, ty)
            }
            Shape::AliasQualified { .. } => {
                let meaning = self.names.namespace_or_type(node);
                self.meaning_node(meaning, span)
            }
            Shape::Predefined { .. }
            | Shape::ArrayType { .. }
            | Shape::NullableType { .. }
            | Shape::PointerType { .. }
            | Shape::TupleType { .. }
            | Shape::FunctionPointerType { .. } => self.type_node(node),

            // These two have no node of their own. They widen the span of their operand.
            Shape::Parenthesized { expr } => {
                let inner = self.expression(expr);
                self.fresh(inner).span = span;
                inner
            }
            Shape::Checked { is_checked, expr } => {
                let inner = self.in_checked(is_checked, |binder| binder.value(expr));
                self.fresh(inner).span = span;
                inner
            }

            // Operators.
            Shape::Binary { left, op, op_at, right } => self.binary(left, op, op_at, right, span),
            Shape::Unary { op, op_at, operand } => self.unary(op, op_at, operand, span),
            Shape::Assignment { left, op, op_at, right } => {
                self.assignment(left, op, op_at, right, span)
            }
            Shape::Conditional { condition, then, otherwise } => {
                self.conditional(span, condition, then, otherwise)
            }
            Shape::SwitchExpression { expr, arms } => self.switch_expression(span, expr, arms),
            Shape::Range { from, to, .. } => self.range(node, from, to),
            Shape::Cast { ty, expr } => {
                let (ty, mentions) = self.bind_type(ty);
                let value = self.value(expr);
                let bound = self.cast(value, ty, span);
                self.with_mentions(bound, mentions)
            }
            Shape::As { expr, ty } => self.value_and_type(BoundKind::As, span, expr, ty),
            Shape::RefValue { expr, ty } => {
                self.value_and_type(BoundKind::RefValue, span, expr, ty)
            }
            Shape::Is { expr, pattern } => {
                let value = self.settled(expr);
                let pattern = self.pattern(pattern, self.type_of(value));
                self.add(BoundKind::Is, span, self.known(Known::Bool), [value, pattern])
            }
            Shape::TypeOf { ty } => {
                let operand = self.type_node(ty);
                self.add(BoundKind::TypeOf, span, self.known(Known::Type), [operand])
            }
            Shape::MakeRef { expr } => {
                let variable = self.settled(expr);
                self.add(BoundKind::MakeRef, span, self.known(Known::TypedReference), [variable])
            }
            Shape::RefTypeOf { expr } => {
                let reference = self.settled(expr);
                self.add(BoundKind::RefTypeOf, span, self.known(Known::Type), [reference])
            }
            Shape::Await { expr } => {
                let value = self.settled(expr);
                let keyword = Span::new(span.start, span.start + "await".len() as u32);
                self.awaited(value, CallSite::at(Role::Await, keyword, span))
            }
            Shape::Throw { expr } => {
                let exception = self.thrown(expr);
                self.add(BoundKind::Throw, span, None, [exception])
            }
            Shape::Ref { expr } => {
                let variable = self.settled(expr);
                self.add(BoundKind::Ref, span, self.node(variable).ty, [variable])
            }

            // Values that are written out.
            Shape::Literal { .. } => self.literal(node),
            Shape::SizeOf { ty } => self.size_of(span, ty),
            Shape::Default { ty } => self.default_of(span, ty),
            Shape::InterpolatedString { parts } => self.interpolated_string(node, parts),
            Shape::Tuple { elements } => self.tuple(node, elements),
            Shape::Declaration { .. } => self.out_variable(node),
            Shape::Lambda { .. } => self.lambda(node),
            Shape::Query { clauses } => self.query(node, clauses),
            Shape::Collection { elements } => self.collection(node, elements),
            Shape::ObjectCreation { ty, args, initializer } => {
                self.object_creation(node, ty, args, initializer)
            }
            Shape::ArrayCreation { ty, initializer } => self.array_creation(
                BoundKind::ArrayCreation { is_inferred: false },
                span,
                ty,
                initializer,
            ),
            Shape::ImplicitArrayCreation { rank, initializer } => {
                let kind = BoundKind::ArrayCreation { is_inferred: true };
                self.implicit_array(kind, span, rank, initializer)
            }
            Shape::StackAlloc { ty, initializer } => self.stack_alloc(span, ty, initializer),
            Shape::AnonymousObject { members } => self.anonymous_object(node, members),
            Shape::With { expr, initializer } => self.with_expression(span, expr, initializer),

            // Nothing else is an expression, so the parser has reported an error here.
            _ => {
                let operands: Children =
                    node.children().map(|child| self.expression(child)).collect();
                self.error(span, Cause::SyntaxError, operands)
            }
        }
    }

    /// Binds `value as T` or `__refvalue(value, T)`, whose type is `T`.
    fn value_and_type(
        &mut self,
        kind: BoundKind,
        span: Span,
        value: Node<'t>,
        ty: Node<'t>,
    ) -> BoundId {
        let value = self.settled(value);
        let ty = self.type_node(ty);
        self.add(kind, span, Some(self.type_of(ty)), [value, ty])
    }

    /// Binds `from..to`. If either end can be null, so can the range.
    fn range(&mut self, node: Node<'t>, from: Option<Node<'t>>, to: Option<Node<'t>>) -> BoundId {
        let from = from.map(|from| self.value(from));
        let to = to.map(|to| self.value(to));
        let mut index = self.cx.ty(Known::Index);
        let mut range = self.cx.ty(Known::Range);
        if from.into_iter().chain(to).any(|end| self.m.is(self.type_of(end), Known::Nullable)) {
            index = self.cx.nullable(index);
            range = self.cx.nullable(range);
        }
        let ends = [from, to].map(|end| match end {
            Some(end) => self.convert(end, index),
            None => self.absent(node),
        });
        self.add(BoundKind::Range, node.span(), Some(range), ends)
    }

    /// Binds `receiver?.rest`. The result of `text?.Length` is an `int?`.
    fn conditional_access(&mut self, span: Span, receiver: Node<'t>, rest: Node<'t>) -> BoundId {
        let m = self.m;
        let receiver = self.settled(receiver);
        let outer = self.conditional_receiver.replace(m.strip_nullable(self.type_of(receiver)));
        let rest = self.settled(rest);
        self.conditional_receiver = outer;
        let mut ty = self.type_of(rest);
        if m.is_liftable(ty) {
            ty = self.cx.nullable(ty);
        }
        self.add(BoundKind::ConditionalAccess, span, Some(ty), [receiver, rest])
    }

    /// Makes the node of `*pointer`.
    pub(super) fn dereference(&mut self, pointer: BoundId, span: Span) -> BoundId {
        if let TyKind::Pointer(element) = *self.m.kind(self.type_of(pointer)) {
            return self.add(
                BoundKind::Unary(UnaryOp::Dereference),
                span,
                Some(element),
                [pointer],
            );
        }
        let cause = self.cause_in(&[pointer]).unwrap_or(Cause::NoMatchingOverload);
        let mut failure = nameless(span, cause);
        if let Some(ty) = self.node(pointer).ty.filter(|_| cause == Cause::NoMatchingOverload)
            && self.are_sound(&[pointer])
        {
            failure.mistake = Some(ValueMistake::NotPointer { ty }.into());
        }
        self.fail(failure, span, [pointer])
    }
}

/// The part of a chain that is bound before the link itself: the `a + b` of `a + b + c`, or the
/// `a.B()` of `a.B().C()`.
fn earlier_link(link: Node<'_>) -> Option<Node<'_>> {
    let earlier = match link.shape() {
        Shape::Binary { left, .. } => return Some(left),
        Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } => return Some(operand),
        // A call binds its `receiver.Name` itself, since an invoked name is looked up differently.
        Shape::Invocation { target, .. } => match target.shape() {
            Shape::MemberAccess { target: receiver, .. } => receiver,
            _ => target,
        },
        Shape::ElementAccess { target, .. } | Shape::MemberAccess { target, .. } => target,
        _ => return None,
    };
    // What a simple name means depends on the link that holds it, so it is left to that link.
    (earlier.kind() != Kind::Name).then_some(earlier)
}
