//! Expressions: the dispatch by kind, member access and conversions.

use sharpsight_syntax::{Kind, UnaryOp};

use super::slots::Key;
use super::state::{Null, State};
use super::{Value, Walker};
use crate::{
    BoundId, BoundKind, Constant, ConversionKind, Known, MemberRef, Name, Nullability, TyKind,
    TypeKind,
};

/// Deeper than this, a chain of operators or calls is visited by a loop.
const RECURSION_BUDGET: u32 = 48;

impl Walker<'_> {
    pub(super) fn value(&mut self, id: BoundId) -> Value {
        let value = self.visit(id);
        self.merge();
        value
    }

    /// After a condition, the state is left forked.
    pub(super) fn visit(&mut self, id: BoundId) -> Value {
        if self.visited_ahead.take_if(|ahead| *ahead == id).is_some() {
            return self.result(id);
        }
        self.depth += 1;
        if self.depth > RECURSION_BUDGET {
            let chain: Vec<_> =
                std::iter::successors(self.earlier_link(id), |&link| self.earlier_link(link))
                    .collect();
            for link in chain.into_iter().rev() {
                self.evaluate(link);
                self.visited_ahead = Some(link);
            }
        }
        let value = self.evaluate(id);
        self.depth -= 1;
        value
    }

    /// The operand that a node visits before it does anything else.
    fn earlier_link(&self, id: BoundId) -> Option<BoundId> {
        let is_link = |id: BoundId| {
            use BoundKind::*;
            match self.node(id).kind {
                Syntax(kind) => {
                    matches!(
                        kind,
                        Kind::ElementAccess | Kind::Invocation | Kind::As | Kind::Is | Kind::With
                    )
                }
                Binary(_)
                | Unary(_)
                | Call(_)
                | Member { .. }
                | Element { .. }
                | Convert { .. }
                | Unresolved(_) => true,
                _ => false,
            }
        };
        self.children(id).first().copied().filter(|&first| is_link(id) && is_link(first))
    }

    fn evaluate(&mut self, id: BoundId) -> Value {
        let node = self.node(id);
        let mut value = match (&node.kind, node.children.as_slice()) {
            (BoundKind::Type | BoundKind::Namespace(_) | BoundKind::Absent, _) => {
                return Value::not_null(node.ty);
            }
            (BoundKind::Placeholder, _) => {
                return self.values[id.0 as usize].unwrap_or_else(|| self.declared(node.ty));
            }
            (BoundKind::NameOf, _) => Value::not_null(node.ty),
            (BoundKind::Variable { symbol, .. }, _) => self.variable(*symbol, node.ty),
            (BoundKind::Declare(_), _) => self.assign(id, Value::not_null(node.ty), false),
            (BoundKind::Discard, _) => self.declared(node.ty),
            (BoundKind::Member { member, .. }, receiver) => {
                self.member_access(member, receiver.first().copied())
            }
            (BoundKind::Element { name, .. }, &[receiver]) => self.element_access(receiver, *name),
            (BoundKind::Call(call), _) => self.call(id, call),
            (BoundKind::MethodReference { method, .. }, _) => self.method_reference(id, method),
            (BoundKind::Convert { kind, is_cast }, &[operand]) => {
                self.conversion(id, operand, *kind, *is_cast)
            }
            (BoundKind::Unary(op), &[operand]) => self.unary(id, *op, operand),
            (BoundKind::Binary(op), &[left, right]) => self.binary(id, *op, left, right),
            (BoundKind::Assign { compound }, &[target, value]) => {
                self.assignment(target, value, *compound)
            }
            (BoundKind::Lambda, _) => {
                self.lambda(id, node.ty, self.state.clone());
                Value::not_null(node.ty)
            }
            (BoundKind::Syntax(kind), _) => self.construct(id, *kind),
            _ => self.operands(id),
        };
        if let Some(Constant::Bool(outcome)) = node.constant {
            self.merge();
            self.when(!outcome, |walker| walker.state = State::unreachable());
        }
        let is_reachable = self.state.is_reachable
            || self.when_false.as_ref().is_some_and(|state| state.is_reachable);
        if !is_reachable || self.has_absorbed_suppression(id) {
            value.null = Null::Never;
        }
        self.record(id, value)
    }

    /// A `!` after an expression that takes its type from its target has no node; it only widens
    /// the span.
    fn has_absorbed_suppression(&self, id: BoundId) -> bool {
        let Some(Kind::Default | Kind::Conditional | Kind::SwitchExpression) = self.syntax_kind(id)
        else {
            return false;
        };
        let span = self.node(id).span;
        let start = self.children(id).last().map_or(span.start, |&last| self.node(last).span.end);
        self.tree
            .text()
            .get(start as usize..span.end as usize)
            .is_some_and(|rest| rest.contains('!'))
    }

    /// Visits the children of a node whose own result is never null.
    pub(super) fn operands(&mut self, id: BoundId) -> Value {
        self.children(id).iter().for_each(|&child| _ = self.value(child));
        Value::not_null(self.node(id).ty)
    }

    fn construct(&mut self, id: BoundId, kind: Kind) -> Value {
        let (m, node) = (self.m, self.node(id));
        match (kind, node.children.as_slice()) {
            (Kind::Literal, _) if node.constant == Some(Constant::Null) => {
                self.typed(None, Null::MaybeDefault)
            }
            (Kind::Default, _) => self.zeroed(id),
            (Kind::This | Kind::Base, _) => self.this(node.ty),
            (Kind::FieldKeyword, _) => {
                // The field may be null where the property may not, so that a getter can fill it on
                // first use.
                let ty = node.ty.map(|ty| {
                    if ty.nullability() == Nullability::Oblivious {
                        ty
                    } else {
                        self.nullable_form(ty)
                    }
                });
                let slot = self.slots.root(Key::BackingField, ty, self.declared(ty).null);
                self.read(slot)
            }
            (Kind::Ref, &[variable]) => self.value(variable),
            (Kind::Query | Kind::SelectClause, &[source]) => {
                Value::not_null(self.value(source).ty.map(|ty| self.without_annotations(ty)))
            }
            (Kind::Throw, _) => {
                self.operands(id);
                self.state = State::unreachable();
                Value::default()
            }
            (Kind::As, &[operand, _]) => {
                let value = self.value(operand);
                let always_succeeds = value.ty.zip(node.ty).is_some_and(|(from, to)| {
                    self.cx.standard_between(from, to).is_some() && !m.is_dynamic(from)
                });
                self.typed(node.ty, if always_succeeds { value.null } else { Null::MaybeDefault })
            }
            (Kind::Is, &[tested, pattern]) => {
                let subject = self.subject(tested, &[pattern]);
                let fork = self.pattern(pattern, &subject);
                self.set_fork(fork);
                Value::not_null(node.ty)
            }
            (Kind::Conditional, &[condition, then, otherwise]) => {
                self.conditional(id, condition, [then, otherwise])
            }
            (Kind::SwitchExpression, &[tested, ref arms @ ..]) => {
                self.switch_expression(id, tested, arms)
            }
            (Kind::ConditionalAccess, &[receiver, access]) => {
                self.conditional_access(id, receiver, access)
            }
            (Kind::ElementAccess, &[receiver, ref rest @ ..]) => self.indexing(id, receiver, rest),
            (Kind::Invocation, &[callee, ref arguments @ ..]) => {
                self.dereference(callee);
                arguments.iter().for_each(|&argument| _ = self.value(argument));
                self.declared(node.ty)
            }
            // The second of each pair works on the result of the first.
            (Kind::Await | Kind::Cast, &[first, .., last]) => {
                let value = self.value(first);
                self.supply(last, value);
                self.value(last)
            }
            (Kind::Range, ends) => self.lifted(id, ends),
            (Kind::Declaration, &[source, ref parts @ ..]) => self.deconstructed(id, source, parts),
            _ => self.creation(id, kind),
        }
    }

    /// Gives its value to the placeholder on which a node is built.
    pub(super) fn supply(&mut self, id: BoundId, value: Value) {
        let innermost =
            std::iter::successors(Some(id), |&outer| self.children(outer).first().copied()).last();
        if let Some(placeholder) =
            innermost.filter(|&id| matches!(self.node(id).kind, BoundKind::Placeholder))
        {
            let ty = self.node(placeholder).ty.map(|own| self.viewed_as(value.ty, own));
            self.record(placeholder, Value { ty, ..value });
        }
    }

    /// Visits an operand that must not be null: from here on, it is not.
    pub(super) fn dereference(&mut self, id: BoundId) -> Value {
        let value = self.value(id);
        self.learn_not_null(id);
        value
    }

    /// Visits what stands before the dot. Only `Value` dereferences a `Nullable<T>`, and nothing an
    /// extension's receiver.
    pub(super) fn receiver(&mut self, id: BoundId, member: &MemberRef) -> Value {
        let (m, definition) = (self.m, self.m.member(member.id));
        let is_nullable = self.node(id).ty.is_some_and(|ty| m.is(ty, Known::Nullable));
        let is_safe = (is_nullable && definition.name != "Value" && definition.name != "GetType")
            || definition.is_static()
            || m.type_def(definition.owner).kind == TypeKind::Extension;
        if is_safe { self.value(id) } else { self.dereference(id) }
    }

    fn member_access(&mut self, member: &MemberRef, receiver: Option<BoundId>) -> Value {
        let instance = receiver.map(|receiver| self.receiver(receiver, member)).unwrap_or_default();
        let value = match self.m.constant(member.id) {
            Some(Constant::Null) => self.typed(Some(self.m.type_of(member)), Null::Maybe),
            _ => self.member_of(instance, member),
        };
        if let Some(receiver) = receiver
            && self.m.is(member.container, Known::Nullable)
            && self.m.member(member.id).name == "HasValue"
        {
            self.when(true, |walker| walker.learn_not_null(receiver));
        }
        self.keep_member_promises(instance, member.id);
        value
    }

    fn element_access(&mut self, receiver: BoundId, name: Name) -> Value {
        let whole = self.dereference(receiver);
        // Only the binder's type is sure to have the names that were used.
        let position = self.node(receiver).ty.and_then(|ty| match self.m.kind(ty) {
            TyKind::Anonymous(members) => members.iter().position(|member| member.0 == name),
            _ => (self.m.tuple_names(ty).iter().position(|&other| other == Some(name)))
                .or_else(|| name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1)),
        });
        position.map(|position| self.element_of(whole, position)).unwrap_or_default()
    }

    /// Of an array or a pointer, or through an `Index` or a `Range` that the type has no indexer
    /// for.
    fn indexing(&mut self, id: BoundId, receiver: BoundId, rest: &[BoundId]) -> Value {
        let (m, ty) = (self.m, self.node(id).ty);
        let whole = self.dereference(receiver);
        let array = whole.ty.and_then(|ty| {
            if let TyKind::Array { element, .. } = m.kind(ty) { Some(*element) } else { None }
        });
        if let (None, &[position, _, call]) = (array, rest) {
            self.value(position);
            self.supply(call, whole);
            return self.value(call);
        }
        rest.iter().for_each(|&index| _ = self.value(index));
        match array.zip(ty) {
            Some((element, ty)) if m.same_type(element, ty) => self.declared(Some(element)),
            Some(_) => Value::not_null(whole.ty),
            None => self.declared(ty),
        }
    }

    /// An operator on values, which is null if a nullable operand is.
    pub(super) fn lifted(&mut self, id: BoundId, operands: &[BoundId]) -> Value {
        let null = operands.iter().map(|&operand| self.value(operand).null).max();
        self.typed(self.node(id).ty, null.unwrap_or_default())
    }

    fn unary(&mut self, id: BoundId, op: UnaryOp, operand: BoundId) -> Value {
        let ty = self.node(id).ty;
        match op {
            UnaryOp::Not if ty.is_some_and(|ty| self.m.is(ty, Known::Bool)) => {
                self.visit(operand);
                let fork = self.take_fork();
                self.set_fork(fork.negated_if(true));
                Value::not_null(ty)
            }
            UnaryOp::SuppressNullable => {
                let value = Value { null: Null::Never, ..self.visit(operand) };
                self.record(operand, value)
            }
            UnaryOp::AddressOf | UnaryOp::Dereference => self.operands(id),
            _ => self.lifted(id, &[operand]),
        }
    }

    fn conversion(
        &mut self,
        id: BoundId,
        operand: BoundId,
        kind: ConversionKind,
        is_cast: bool,
    ) -> Value {
        use ConversionKind::*;
        let (m, node) = (self.m, self.node(id));
        let value = if kind == Identity { self.visit(operand) } else { self.value(operand) };
        let Some(target) = node.ty else { return value };
        // The binder also makes casts of its own, which have no text.
        let is_written = is_cast && node.span != self.node(operand).span;
        let ty = Some(if is_written { target } else { self.viewed_as(value.ty, target) });
        let mut result = match kind {
            Unboxing | Nullable if !self.can_be_null(target) => {
                self.learn_not_null(operand);
                if kind == Nullable {
                    Value { ty, ..self.unwrapped(value) }
                } else {
                    Value::not_null(ty)
                }
            }
            Nullable
                if value.ty.is_some_and(|from| m.same_type(from, m.strip_nullable(target))) =>
            {
                self.wrapped(id, value, target)
            }
            Identity | Boxing | Reference | Unboxing | Dynamic | Nullable | NullLiteral
            | DefaultLiteral | Unknown => {
                let is_widening = matches!(kind, Identity | Boxing)
                    || (kind == Reference
                        && value
                            .ty
                            .is_some_and(|from| self.cx.is_reference_conversion(from, target)));
                let keeps_meaning = value.null == Null::Never
                    || value.ty.is_some_and(|from| m.is_type_parameter(from));
                let null = if keeps_meaning { value.null } else { Null::MaybeDefault };
                Value { slot: value.slot.filter(|_| is_widening), ..self.typed(ty, null) }
            }
            Tuple => Value { slot: value.slot, ..self.typed(ty, value.null) },
            _ => Value::not_null(ty),
        };
        if is_written && target.nullability() == Nullability::Annotated {
            result.null = self.typed(ty, Null::MaybeDefault).null;
        }
        result
    }
}
