//! Expressions after which what is assigned depends on their value.
//!
//! Besides true and false, `a?.TryGet(out x)` has a third outcome, *not null*. A comparison, a `??`
//! or a pattern that rules out null turns that into one of the other two.

use sharpsight_syntax::BinaryOp;

use super::Walk;
use super::bits::Bits;
use crate::flow::engine::{Connective, Fork, pattern_chain};
use crate::flow::exhaustiveness::{self, Coverage};
use crate::{Bound, BoundId, Call, Constant, ConversionKind, Known, Role};

impl Walk<'_, '_> {
    /// Goes on with a binary operator, whose left operand has been visited.
    pub(super) fn binary(&mut self, left: BoundId, op: BinaryOp, right: BoundId) {
        match op {
            BinaryOp::LogicalAnd => self.logical(Connective::And, right),
            BinaryOp::LogicalOr => self.logical(Connective::Or, right),
            BinaryOp::Coalesce => self.coalesce(left, right),
            BinaryOp::Equal | BinaryOp::NotEqual => {
                self.equality(left, right);
                if op == BinaryOp::NotEqual {
                    let fork = self.take_fork();
                    self.set_fork(fork.negated());
                }
            }
            _ => {
                self.unfork();
                self.expression(right);
            }
        }
    }

    /// The operator of a call, if it is a user-defined `==` or `!=`.
    pub(super) fn comparison(&self, call: &Call) -> Option<BinaryOp> {
        match self.m.member(call.target.id).name.as_str() {
            "op_Equality" if call.role == Role::Operator => Some(BinaryOp::Equal),
            "op_Inequality" if call.role == Role::Operator => Some(BinaryOp::NotEqual),
            _ => None,
        }
    }

    fn logical(&mut self, connective: Connective, right: BoundId) {
        let left = self.take_fork();
        let fork = self.short_circuit(left, connective, |flow| flow.condition(right));
        self.set_fork(fork);
    }

    fn coalesce(&mut self, left: BoundId, right: BoundId) {
        self.unfork();
        let mut not_null = self.take_not_null(left).unwrap_or_else(|| self.state.clone());
        match self.node(left).constant {
            Some(Constant::Null) => not_null = Bits::default(),
            Some(_) => self.stop(),
            None => {}
        }
        let after_right = self.condition(right);
        let after_left = Fork { when_true: not_null.clone(), when_false: not_null };
        self.set_fork(self.joined_forks(after_left, after_right));
    }

    /// Leaves the fork of `left == right`.
    fn equality(&mut self, left: BoundId, right: BoundId) {
        if let Some(Constant::Bool(outcome)) = self.node(right).constant {
            let fork = self.take_fork();
            return self.set_fork(fork.compared_with(outcome));
        }
        self.unfork();
        if let Some(Constant::Bool(outcome)) = self.node(left).constant {
            let fork = self.condition(right);
            return self.set_fork(fork.compared_with(outcome));
        }
        let left_not_null = self.take_not_null(left);
        self.expression(right);
        let right_not_null = self.take_not_null(right);
        for (not_null, other) in [(left_not_null, right), (right_not_null, left)] {
            if let Some(not_null) = not_null
                && let Some(is_null) = self.is_null(other)
            {
                self.when(!is_null, |flow| flow.state.intersect(&not_null));
            }
        }
    }

    /// Whether a value is null, if it always is or never is.
    fn is_null(&self, mut value: BoundId) -> Option<bool> {
        while self.node(value).constant.is_none()
            && let Bound::Convert { operand, kind, .. } = self.shape(value)
            && kind != ConversionKind::Unboxing
        {
            value = operand;
        }
        if let Some(constant) = &self.node(value).constant {
            return Some(*constant == Constant::Null);
        }
        let ty = self.node(value).ty?;
        if self.m.is(ty, Known::Nullable) {
            return matches!(self.shape(value), Bound::Default { .. }).then_some(true);
        }
        (self.m.is_value_type(ty) || self.m.is_unknown(ty)).then_some(false)
    }

    pub(super) fn conditional_access(&mut self, id: BoundId, receiver: BoundId, rest: BoundId) {
        self.expression(receiver);
        let when_null = match self.node(receiver).constant {
            Some(Constant::Null) | None => self.state.clone(),
            Some(_) => Bits::default(),
        };
        if let Some(not_null) = self.take_not_null(receiver) {
            self.state = not_null;
        }
        self.expression(rest);
        let not_null = self.take_not_null(rest).unwrap_or_else(|| self.state.clone());
        self.join(when_null);
        self.domain.when_not_null = Some((id, not_null));
    }

    /// The state if `value`, which has just been visited, is a `?.` that did not stop at a null.
    fn take_not_null(&mut self, value: BoundId) -> Option<Bits> {
        self.domain.when_not_null.take().filter(|(id, _)| *id == value).map(|(_, state)| state)
    }

    /// Notes that `outer` is null just where its `operand` is.
    pub(super) fn carry_not_null(&mut self, operand: BoundId, outer: BoundId) {
        self.domain.when_not_null = self.take_not_null(operand).map(|state| (outer, state));
    }

    /// Counts as assigned what any outcome of `value` assigns, since it is unknown which matters.
    pub(super) fn assume_the_best(&mut self, value: BoundId) {
        for other in self.when_false.take().into_iter().chain(self.take_not_null(value)) {
            self.state.intersect(&other);
        }
    }

    pub(super) fn is_pattern(&mut self, value: BoundId, pattern: BoundId) {
        let (m, cx, body) = (self.m, self.cx, self.body);
        self.evaluate(value);
        let may_be_null = self.node(value).ty.is_none_or(|ty| !m.is_liftable(ty));
        let matches_null = self.matches(pattern, &Constant::Null);
        if let Some(not_null) = self.take_not_null(value) {
            self.when(matches_null != Some(true), |flow| flow.state.intersect(&not_null));
        } else if self.when_false.is_some() {
            let outcomes = [true, false].map(|it| self.matches(pattern, &Constant::Bool(it)));
            match outcomes {
                [Some(of_true), Some(of_false)] if of_true != of_false => {
                    let fork = self.take_fork();
                    self.set_fork(fork.compared_with(of_true));
                }
                _ => self.unfork(),
            }
        }
        let mut fork = self.take_fork();
        let outcome = exhaustiveness::outcome_on_constant(cx, body, value, pattern);
        let refuses_null = may_be_null && matches_null == Some(false);
        let may_match_all =
            !refuses_null && !matches!(self.shape(pattern), Bound::ConstantPattern { .. });
        if outcome == Some(false) {
            fork.when_true = Bits::default();
        } else if outcome == Some(true)
            || may_match_all
                && exhaustiveness::coverage(cx, body, value, &[pattern]) != Coverage::Incomplete
        {
            fork.when_false = Bits::default();
        }
        let fork = self.with_pattern_variables(fork, pattern);
        self.set_fork(fork);
    }

    /// Whether a pattern matches `null`, `true` or `false`, where its form shows that.
    fn matches(&self, pattern: BoundId, value: &Constant) -> Option<bool> {
        match self.shape(pattern) {
            Bound::DiscardPattern => Some(true),
            Bound::VarPattern { designation } => {
                Some(!matches!(self.shape(designation), Bound::DesignationList { .. }))
            }
            Bound::ConstantPattern { value: own } => {
                Some(self.node(own).constant.as_ref()? == value)
            }
            Bound::NotPattern { pattern } => self.matches(pattern, value).map(|outcome| !outcome),
            Bound::BinaryPattern { .. } => {
                let (first, links) = pattern_chain(self.body, pattern);
                links.iter().try_fold(self.matches(first, value)?, |left, link| {
                    let right = self.matches(link.right, value)?;
                    Some(if link.connective == Connective::And {
                        left && right
                    } else {
                        left || right
                    })
                })
            }
            _ => (*value == Constant::Null).then_some(false),
        }
    }

    /// Assigns the variables of a pattern where it matches. Under a `not`, it is where it does not.
    pub(super) fn with_pattern_variables(
        &mut self,
        mut fork: Fork<Bits>,
        mut pattern: BoundId,
    ) -> Fork<Bits> {
        let mut outcome = true;
        while let Bound::NotPattern { pattern: inner } = self.shape(pattern) {
            (pattern, outcome) = (inner, !outcome);
        }
        let matched = if outcome { &mut fork.when_true } else { &mut fork.when_false };
        std::mem::swap(&mut self.state, matched);
        for id in self.body.subtree(pattern) {
            if let Bound::Declare { .. } = self.shape(id) {
                self.assign(id);
            }
        }
        std::mem::swap(&mut self.state, matched);
        fork
    }
}
