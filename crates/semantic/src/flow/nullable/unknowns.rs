//! Code that could not be bound. What it calls may have any attribute, so the analysis takes it to
//! have those that lead to the fewest warnings.

use super::hazards::Hazard;
use super::{Fork, Value, Walker};
use crate::{Bound, BoundId};

impl Walker<'_, '_> {
    /// After `Assert.NotNull(a)` or `Assert.True(b != null)`, neither `a` nor `b` is null.
    pub(super) fn unresolved(&mut self, id: BoundId, operands: &[BoundId]) -> Value {
        for &operand in operands {
            let was_in_unresolved = std::mem::replace(&mut self.domain.is_in_unresolved, true);
            let value = self.visit(operand);
            self.domain.is_in_unresolved = was_in_unresolved;
            if self.when_false.is_some() {
                let Fork { when_true, when_false } = self.take_fork();
                if when_true.is_reachable && when_false.is_reachable {
                    self.state = when_true;
                    self.state.meet(when_false, &self.domain.slots.declared);
                } else {
                    self.state = self.joined(when_true, when_false);
                }
            }
            if self.is_dynamic_receiver(id, operand) && self.may_be_null(value) {
                self.warn(operand, Hazard::Dereferenced);
            }
            self.learn_not_null(operand);
            // An object with an unknown base may have a method that sets its members.
            if let (Bound::This | Bound::Base, Some(slot)) = (self.shape(operand), value.slot)
                && self.body.children(id).nth(1).is_none()
                && self.text_of(id).ends_with(')')
            {
                self.ignore_members(slot);
            }
        }
        Value::not_null(self.node(id).ty)
    }

    fn is_dynamic_receiver(&self, access: BoundId, operand: BoundId) -> bool {
        let (tree, node) = (self.domain.tree, self.node(operand));
        node.ty.is_some_and(|ty| self.m.is_dynamic(ty))
            && node.span.start == self.node(access).span.start
            && tree.text()[tree.skip_trivia(node.span.end) as usize..].starts_with(['.', '[', '('])
    }

    /// Whether the last thing that a statement does is an unresolved call, which may never return.
    pub(super) fn ends_in_unknown_call(&self, mut statement: BoundId) -> bool {
        loop {
            statement = match self.shape(statement) {
                Bound::Block { statements } | Bound::SwitchSection { statements, .. } => {
                    let is_work = |&&id: &&BoundId| {
                        !matches!(self.shape(id), Bound::Break | Bound::LocalFunction { .. })
                    };
                    let Some(&last) = statements.iter().rfind(is_work) else { return false };
                    last
                }
                Bound::ExpressionStatement { expression } => expression,
                Bound::Unresolved { .. } => return self.text_of(statement).ends_with(')'),
                _ => return false,
            };
        }
    }

    /// Whether a call could not be bound, and one of its overloads does not return.
    fn has_stopping_candidate(&mut self, call: BoundId) -> bool {
        let Bound::Unresolved { failure, .. } = self.shape(call) else { return false };
        let stops = |&id| self.contract(id).result.marks.contains(super::contracts::Marks::STOPS);
        failure.candidates.iter().any(stops)
    }

    /// Finds the calls that stand where `Assert.Fail()` would: at the end of a branch.
    pub(super) fn note_possible_stops(&mut self, id: BoundId) {
        let branches = match self.shape(id) {
            Bound::If { then, otherwise, .. } => [Some(then), otherwise],
            Bound::Catch { block, .. } => [Some(block), None],
            Bound::SwitchSection { .. } => [Some(id), None],
            Bound::ExpressionStatement { expression }
                if self.has_stopping_candidate(expression) =>
            {
                [Some(id), None]
            }
            _ => return,
        };
        for mut branch in branches.into_iter().flatten() {
            if !self.ends_in_unknown_call(branch) {
                continue;
            }
            while let Bound::Block { statements } | Bound::SwitchSection { statements, .. } =
                self.shape(branch)
                && let Some(&last) = statements.iter().rfind(|&&it| self.ends_in_unknown_call(it))
            {
                branch = last;
            }
            self.domain.possible_stops.insert(branch);
        }
    }
}
