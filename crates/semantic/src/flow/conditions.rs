//! Conditions and the operators that test for null, and what their outcomes tell about their
//! operands.

use sharpsight_syntax::{BinaryOp, Kind, UnaryOp};

use super::state::{Fork, Null, State};
use super::{Value, Walker};
use crate::{BoundId, BoundKind, Constant, ConversionKind, Known, MemberKind};

impl Walker<'_> {
    /// Goes on where a condition is true, and gives the state where it is false. An absent one is
    /// true.
    pub(super) fn assume(&mut self, condition: BoundId) -> State {
        if matches!(self.node(condition).kind, BoundKind::Absent) {
            return State::unreachable();
        }
        self.visit(condition);
        self.when_false.take().unwrap_or_else(|| self.state.clone())
    }

    /// The expression under any conversions that the language defines.
    pub(super) fn without_conversions(&self, mut id: BoundId) -> BoundId {
        while let (
            BoundKind::Convert { .. } | BoundKind::Unary(UnaryOp::SuppressNullable),
            &[operand],
        ) = (&self.node(id).kind, self.children(id))
        {
            id = operand;
        }
        id
    }

    /// The expression as it is written, under implicit conversions of any kind.
    pub(super) fn as_written(&self, mut id: BoundId) -> BoundId {
        while let &[operand] = self.children(id) {
            let is_conversion = match &self.node(id).kind {
                BoundKind::Call(call) => {
                    self.m.member(call.target.id).kind == MemberKind::Conversion
                }
                kind => matches!(kind, BoundKind::Convert { .. }),
            };
            if !is_conversion || self.node(id).span != self.node(operand).span {
                break;
            }
            id = operand;
        }
        id
    }

    pub(super) fn is_null_constant(&self, id: BoundId) -> bool {
        [id, self.without_conversions(id)]
            .iter()
            .any(|&id| self.node(id).constant == Some(Constant::Null))
    }

    /// An expression that has been visited is not null; so is each receiver of a `?.` in it.
    pub(super) fn learn_not_null(&mut self, mut id: BoundId) {
        loop {
            if let Some(slot) = self.result(id).slot {
                self.set(slot, Null::Never);
            }
            id = match (&self.node(id).kind, self.children(id)) {
                (BoundKind::Syntax(Kind::ConditionalAccess), &[receiver, access]) => {
                    self.learn_not_null(receiver);
                    access
                }
                (BoundKind::Convert { kind, is_cast }, &[operand])
                    if !is_cast || *kind == ConversionKind::Reference =>
                {
                    operand
                }
                (BoundKind::Unary(UnaryOp::SuppressNullable), &[operand]) => operand,
                _ => return,
            };
        }
    }

    pub(super) fn learn_null(&mut self, id: BoundId) {
        let value = self.result(self.without_conversions(id));
        self.doubt(value);
        value.slot.into_iter().for_each(|slot| self.ignore_members(slot));
    }

    /// If the operand that was just visited is a `?.`, the states in which that ran to its end.
    pub(super) fn take_completed(&mut self, operand: BoundId) -> Option<Fork> {
        let operand = self.without_conversions(operand);
        self.completed_access.take_if(|(access, _)| *access == operand).map(|(_, fork)| fork)
    }

    pub(super) fn conditional_access(
        &mut self,
        id: BoundId,
        receiver: BoundId,
        access: BoundId,
    ) -> Value {
        let tested = self.value(receiver);
        let before = self.state.clone();
        self.learn_null(receiver);
        let skipped = std::mem::replace(&mut self.state, before);
        self.learn_not_null(receiver);
        let instance = self.unwrapped(Value { null: Null::Never, ..tested });
        self.supply(access, instance);
        let value = self.visit(access);
        let own = self.take_fork();
        let completed = self.take_completed(access).unwrap_or_else(|| own.clone());
        self.completed_access = Some((id, completed));
        self.set_fork(own);
        self.merge();
        self.join(skipped);
        let ty = self.node(id).ty.map(|ty| self.viewed_as(value.ty, ty));
        self.typed(ty, Null::MaybeDefault)
    }

    pub(super) fn binary(
        &mut self,
        id: BoundId,
        op: BinaryOp,
        left: BoundId,
        right: BoundId,
    ) -> Value {
        use BinaryOp::*;
        let (m, ty) = (self.m, self.node(id).ty);
        match op {
            LogicalAnd | LogicalOr => {
                let is_or = op == LogicalOr;
                self.visit(left);
                let first = self.take_fork().negated_if(is_or);
                self.state = first.when_true;
                self.visit(right);
                let mut both = self.take_fork().negated_if(is_or);
                both.when_false = self.joined(both.when_false, first.when_false);
                self.set_fork(both.negated_if(is_or));
            }
            Coalesce => return self.coalesce(id, left, right),
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
                self.comparison(op, left, right)
            }
            Add if ty.is_some_and(|ty| m.is_delegate(ty)) => {
                let null = self.value(left).null.min(self.value(right).null);
                return self.typed(ty, null);
            }
            _ if ty.is_some_and(|ty| m.is(ty, Known::Nullable)) => {
                return self.lifted(id, &[left, right]);
            }
            _ => {
                self.operands(id);
                return self.typed(
                    ty,
                    if ty.is_some_and(|ty| m.is_delegate(ty)) { Null::Maybe } else { Null::Never },
                );
            }
        }
        Value::not_null(ty)
    }

    pub(super) fn bool_constant(&self, id: BoundId) -> Option<bool> {
        match self.node(self.without_conversions(id)).constant {
            Some(Constant::Bool(value)) => Some(value),
            _ => None,
        }
    }

    /// Visits the operands of a comparison, by any operator, and forks.
    pub(super) fn comparison(&mut self, op: BinaryOp, left: BoundId, right: BoundId) {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        let constant = [(left, right), (right, left)].into_iter().find_map(|(operand, other)| {
            Some((operand, other, self.bool_constant(other).filter(|_| is_equality)?))
        });
        match constant {
            Some((operand, other, expected)) => {
                self.visit(operand);
                let own = self.take_fork().negated_if(!expected);
                let completed =
                    self.take_completed(operand).map(|fork| fork.negated_if(!expected).when_true);
                self.state = own.when_true.clone();
                self.value(other);
                let fork = Fork {
                    when_true: completed.unwrap_or(own.when_true),
                    when_false: own.when_false,
                };
                self.set_fork(fork.negated_if(op == BinaryOp::NotEqual));
            }
            None => {
                self.value(left);
                let completed = self.take_completed(left);
                self.value(right);
                // Only a constant is sure to have left the state as it was.
                if let Some(fork) = completed
                    .filter(|_| self.node(self.without_conversions(right)).constant.is_some())
                {
                    let outcome = (op != BinaryOp::NotEqual) != self.is_null_constant(right);
                    self.when(outcome, |walker| {
                        walker.state = walker.joined(fork.when_true, fork.when_false)
                    });
                }
            }
        }
        self.learn_from_comparison(op, left, right);
    }

    pub(super) fn learn_from_comparison(&mut self, op: BinaryOp, left: BoundId, right: BoundId) {
        let when_related = op != BinaryOp::NotEqual;
        for (operand, other) in [(left, right), (right, left)] {
            if self.is_null_constant(other) && matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
                self.when(!when_related, |walker| walker.learn_not_null(operand));
                return self.when(when_related, |walker| walker.learn_null(operand));
            }
            if self.result(operand).null != Null::Never && self.result(other).null == Null::Never {
                return self.when(when_related, |walker| walker.learn_not_null(operand));
            }
        }
    }

    fn coalesce(&mut self, id: BoundId, left: BoundId, right: BoundId) -> Value {
        let first = self.value(left);
        let completed = self.take_completed(left);
        let before = self.state.clone();
        self.set_fork(
            completed
                .unwrap_or_else(|| Fork { when_true: before.clone(), when_false: before.clone() }),
        );
        self.always(|walker| walker.learn_not_null(left));
        let present = self.take_fork();
        self.state = before;
        self.learn_null(left);
        if self.node(left).constant.as_ref().is_some_and(|constant| *constant != Constant::Null) {
            self.state = State::unreachable();
        }
        let second = self.visit(right);
        let absent = self.take_fork();
        self.set_fork(self.joined_forks(present, absent));
        self.common_type(self.node(id).ty, &[Value::not_null(first.ty), second])
    }

    pub(super) fn conditional(
        &mut self,
        id: BoundId,
        condition: BoundId,
        branches: [BoundId; 2],
    ) -> Value {
        let when_false = self.assume(condition);
        let then = self.visit(branches[0]);
        let first = self.take_fork();
        self.state = when_false;
        let otherwise = self.visit(branches[1]);
        let second = self.take_fork();
        self.set_fork(self.joined_forks(first, second));
        self.common_type(self.node(id).ty, &[then, otherwise])
    }
}
