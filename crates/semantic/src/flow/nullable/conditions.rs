//! The operators that test for null, and what their outcomes tell about their operands.

use sharpsight_syntax::{BinaryOp, UnaryOp};

use super::state::Null;
use super::{Fork, Value, Walker};
use crate::flow::engine::Connective;
use crate::{Bound, BoundId, Constant, ConversionKind, Known, MemberKind, Ty};

/// A `?.`, and the states in which it ran to its end. They hold again where its result turns out
/// not to be null: in `if (map?.TryGetValue(key, out var found) == true)`, `found` is not null.
pub(super) struct CompletedAccess {
    access: BoundId,
    states: Fork,
}

impl Walker<'_, '_> {
    /// The expression under any `!`, and any conversions, casts included.
    fn without_conversions(&self, mut id: BoundId) -> BoundId {
        while let Bound::Convert { operand, .. }
        | Bound::Unary { op: UnaryOp::SuppressNullable, operand } = self.shape(id)
        {
            id = operand;
        }
        id
    }

    /// The expression as it is written, under implicit conversions of any kind.
    pub(super) fn as_written(&self, mut id: BoundId) -> BoundId {
        loop {
            let operand = match self.shape(id) {
                Bound::Convert { operand, .. } => operand,
                Bound::Call { call, receiver: None, arguments: &[operand], .. }
                    if self.m.member(call.target.id).kind == MemberKind::Conversion =>
                {
                    operand
                }
                _ => return id,
            };
            if self.node(id).span != self.node(operand).span {
                return id;
            }
            id = operand;
        }
    }

    fn constant_under_conversions(&self, id: BoundId) -> Option<&Constant> {
        self.node(self.without_conversions(id)).constant.as_ref()
    }

    pub(super) fn is_null_constant(&self, id: BoundId) -> bool {
        self.node(id).constant == Some(Constant::Null)
            || self.constant_under_conversions(id) == Some(&Constant::Null)
    }

    pub(super) fn bool_constant(&self, id: BoundId) -> Option<bool> {
        match self.constant_under_conversions(id) {
            Some(&Constant::Bool(value)) => Some(value),
            _ => None,
        }
    }

    /// Notes that an expression that has been visited is not null. If `a?.B` is not, nor is `a`.
    pub(super) fn learn_not_null(&mut self, mut id: BoundId) {
        loop {
            if let Some(slot) = self.result(id).slot {
                self.set(slot, Null::Never);
            }
            id = match self.shape(id) {
                Bound::ConditionalAccess { receiver, rest } => {
                    self.learn_not_null(receiver);
                    rest
                }
                Bound::Convert { is_cast: false, operand, .. }
                | Bound::Convert { kind: ConversionKind::Reference, operand, .. }
                | Bound::As { value: operand, .. }
                | Bound::Unary { op: UnaryOp::SuppressNullable, operand } => operand,
                _ => return,
            };
        }
    }

    /// Notes that an expression that has been visited is null.
    pub(super) fn learn_null(&mut self, id: BoundId) {
        self.learn_value_is_null(self.result(self.without_conversions(id)));
    }

    pub(super) fn learn_value_is_null(&mut self, value: Value) {
        self.doubt(value);
        if let Some(slot) = value.slot {
            self.ignore_members(slot);
        }
    }

    /// If the operand that was just visited is a `?.`, gives the states in which it ran to its end.
    pub(super) fn take_completed(&mut self, operand: BoundId) -> Option<Fork> {
        let operand = self.without_conversions(operand);
        let completed = self.domain.completed_access.take_if(|latest| latest.access == operand)?;
        Some(completed.states)
    }

    /// Visits `receiver?.rest`.
    pub(super) fn conditional_access(
        &mut self,
        id: BoundId,
        receiver: BoundId,
        rest: BoundId,
    ) -> Value {
        let tested = self.value(receiver);
        let before = self.state.clone();
        self.learn_null(receiver);
        let skipped = std::mem::replace(&mut self.state, before);

        self.learn_not_null(receiver);
        let instance = self.unwrapped(Value { null: Null::Never, ..tested });
        self.supply(rest, instance);
        let value = self.visit(rest);
        let after_rest = self.take_fork();
        let states = self.take_completed(rest).unwrap_or_else(|| after_rest.clone());
        self.domain.completed_access = Some(CompletedAccess { access: id, states });

        self.state = self.joined(after_rest.when_true, after_rest.when_false);
        self.join(skipped);
        let ty = self.node(id).ty.map(|ty| self.viewed_as(value.ty, ty));
        self.typed(ty, Null::MaybeDefault)
    }

    pub(super) fn binary(
        &mut self,
        ty: Option<Ty>,
        left: BoundId,
        op: BinaryOp,
        right: BoundId,
    ) -> Value {
        use BinaryOp::*;
        match op {
            LogicalAnd => self.logical(left, Connective::And, right),
            LogicalOr => self.logical(left, Connective::Or, right),
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
                self.comparison(left, op, right);
            }
            Coalesce => return self.coalesce(ty, left, right),
            _ => return self.arithmetic(ty, left, op, right),
        }
        Value::not_null(ty)
    }

    fn logical(&mut self, left: BoundId, connective: Connective, right: BoundId) {
        let after_left = self.condition(left);
        let fork = self.short_circuit(after_left, connective, |walker| walker.condition(right));
        self.set_fork(fork);
    }

    fn arithmetic(&mut self, ty: Option<Ty>, left: BoundId, op: BinaryOp, right: BoundId) -> Value {
        if ty.is_some_and(|ty| self.m.is(ty, Known::Nullable)) {
            return self.lifted(ty, [left, right]);
        }
        let (left, right) = (self.value(left), self.value(right));
        if ty.is_some_and(|ty| self.m.is_delegate(ty)) {
            return self.typed(ty, delegate_result(left, op, right));
        }
        Value::not_null(ty)
    }

    /// Visits the operands of a comparison, by a built-in operator or another, and forks.
    pub(super) fn comparison(&mut self, left: BoundId, op: BinaryOp, right: BoundId) {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        if is_equality && let Some(expected) = self.bool_constant(right) {
            self.comparison_with_bool(left, op, right, expected);
        } else if is_equality && let Some(expected) = self.bool_constant(left) {
            self.comparison_with_bool(right, op, left, expected);
        } else {
            self.comparison_of_values(left, op, right);
        }
        self.learn_from_comparison(left, op, right);
    }

    /// `TryGet(out x) == true` tells as much as `TryGet(out x)`.
    fn comparison_with_bool(
        &mut self,
        operand: BoundId,
        op: BinaryOp,
        constant: BoundId,
        expected: bool,
    ) {
        let mut is_equal = self.condition(operand).compared_with(expected);
        let completed = self.take_completed(operand);
        self.state = is_equal.when_true.clone();
        self.value(constant);
        if let Some(completed) = completed {
            is_equal.when_true = completed.when(expected);
        }
        self.set_fork(is_equal.compared_with(op == BinaryOp::Equal));
    }

    fn comparison_of_values(&mut self, left: BoundId, op: BinaryOp, right: BoundId) {
        self.value(left);
        let completed = self.take_completed(left);
        self.value(right);
        // Only a constant is sure to have left the state as it was.
        if let Some(completed) = completed
            && self.constant_under_conversions(right).is_some()
        {
            // The `?.` has run to its end where `a?.B == 1` is true, or `a?.B == null` false.
            let when_related = op != BinaryOp::NotEqual;
            let outcome = if self.is_null_constant(right) { !when_related } else { when_related };
            self.when(outcome, |walker| {
                walker.state = walker.joined(completed.when_true, completed.when_false);
            });
        }
    }

    /// What equals null is null. What equals, or is ordered with, a value that is not null is not
    /// null either.
    pub(super) fn learn_from_comparison(&mut self, left: BoundId, op: BinaryOp, right: BoundId) {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        let when_related = op != BinaryOp::NotEqual;
        for (operand, other) in [(left, right), (right, left)] {
            if is_equality && self.is_null_constant(other) {
                self.when(!when_related, |walker| walker.learn_not_null(operand));
                self.when(when_related, |walker| walker.learn_null(operand));
                return;
            }
            if self.result(operand).null != Null::Never && self.result(other).null == Null::Never {
                self.when(when_related, |walker| walker.learn_not_null(operand));
                return;
            }
        }
    }

    /// Visits `left ?? right`.
    fn coalesce(&mut self, ty: Option<Ty>, left: BoundId, right: BoundId) -> Value {
        self.value(left);
        let first = self.own_value(left);
        let before = self.state.clone();
        if let Some(completed) = self.take_completed(left) {
            self.set_fork(completed);
        }
        self.always(|walker| walker.learn_not_null(left));
        let with_left = self.take_fork();

        self.state = before;
        self.learn_null(left);
        if self.node(left).constant.as_ref().is_some_and(|constant| *constant != Constant::Null) {
            self.stop();
        }
        self.visit(right);
        let second = self.own_value(right);
        let with_right = self.take_fork();

        self.set_fork(self.joined_forks(with_left, with_right));
        self.common_type(ty, &[Value::not_null(first.ty), second])
    }
}

/// A sum of delegates is null only if both are, and a difference may always be.
pub(super) fn delegate_result(left: Value, op: BinaryOp, right: Value) -> Null {
    if op == BinaryOp::Add { left.null.min(right.null) } else { Null::Maybe }
}
