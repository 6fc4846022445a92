//! Conditional and switch expressions, whose branches must agree on a type.
//!
//! Both stay pending even if they have a type of their own, because a target can convert each
//! branch separately: `int? count = ready ? 1 : null;`.

use sharpsight_syntax::{List, Node, Shape, Span};

use super::{Binder, Pending, ValueMistake};
use crate::conversions::Source;
use crate::{Bound, BoundId, BoundKind, Children, Constant, ConversionKind, Known, Ty, TyList};

/// Which of the two a pending expression is. The first child of both decides among the others.
#[derive(Clone, Copy)]
pub(super) enum Branching {
    Conditional,
    Switch,
}

impl<'t> Binder<'_, 't> {
    /// Binds `condition ? then : otherwise`.
    pub(super) fn conditional(
        &mut self,
        span: Span,
        condition: Node<'t>,
        then: Node<'t>,
        otherwise: Node<'t>,
    ) -> BoundId {
        let condition = self.condition(condition);
        let then = self.value(then);
        let otherwise = self.value(otherwise);
        let ty = self.conditional_type(then, otherwise);
        // It is a constant only if all three operands are.
        let constants = [condition, then, otherwise].map(|it| self.node(it).constant.as_ref());
        let constant = match constants {
            [Some(Constant::Bool(is_true)), Some(then), Some(otherwise)] if ty.is_some() => {
                Some(if *is_true { then.clone() } else { otherwise.clone() })
            }
            _ => None,
        };
        let pending = Pending::Branches(Branching::Conditional);
        let bound = self.defer(pending, span, ty, [condition, then, otherwise]);
        self.with_constant(bound, constant)
    }

    /// The type of the branch to which the other converts (the standard's "Conditional operator").
    fn conditional_type(&mut self, then: BoundId, otherwise: BoundId) -> Option<Ty> {
        let (then_type, otherwise_type) = (self.node(then).ty, self.node(otherwise).ty);
        let mut both = then_type.into_iter().chain(otherwise_type);
        if let Some(unknown) = both.find(|&ty| self.m.is_unknown(ty)) {
            return Some(unknown);
        }
        let first = then_type.filter(|&ty| self.conversion(otherwise, ty).is_some());
        let second = otherwise_type.filter(|&ty| self.conversion(then, ty).is_some());
        let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
        if self.m.same_type(first, second) {
            return Some(self.m.merge_identical(first, second));
        }
        // Each value converts to the other's type, as the `1` of `ready ? 1 : someByte` does. Then
        // the types themselves decide.
        let converts = |from, to| {
            let conversion = self.cx.implicit(Source::Type(from), to);
            conversion.is_some_and(|conversion| conversion.kind != ConversionKind::Dynamic)
        };
        match (converts(first, second), converts(second, first)) {
            (true, false) => Some(second),
            (false, true) => Some(first),
            _ => None,
        }
    }

    /// Binds `tested switch { pattern when guard => value, ... }`.
    pub(super) fn switch_expression(
        &mut self,
        span: Span,
        tested: Node<'t>,
        arms: List<'t>,
    ) -> BoundId {
        let tested = self.settled(tested);
        let mut parts = vec![tested];
        let mut values = Vec::new();
        for arm in arms {
            let Shape::SwitchArm { pattern, guard, expr } = arm.shape() else { continue };
            let pattern = self.pattern(pattern, self.type_of(tested));
            let guard = guard.map(|guard| self.condition(guard));
            let guard = self.or_absent(guard, arm);
            let value = self.value(expr);
            values.push(value);
            parts.push(self.add(BoundKind::SwitchArm, arm.span(), None, [pattern, guard, value]));
        }
        let types: TyList = values.iter().filter_map(|&value| self.node(value).ty).collect();
        let best = self.best_type(&types);
        let ty =
            best.filter(|&ty| values.iter().all(|&value| self.conversion(value, ty).is_some()));
        self.defer(Pending::Branches(Branching::Switch), span, ty, parts)
    }

    /// The values among which a pending conditional or switch expression chooses.
    pub(super) fn branch_values(&self, id: BoundId) -> Children {
        let value_of = |branch| match self.body.shape(branch) {
            Bound::SwitchArm { value, .. } => value,
            _ => branch,
        };
        self.body.children(id).skip(1).map(value_of).collect()
    }

    /// Says that the branches have no common type, unless an error in one may be the reason.
    pub(super) fn disagreement(
        &mut self,
        id: BoundId,
        branching: Branching,
    ) -> Option<ValueMistake> {
        let values = self.branch_values(id);
        let are_void = values.iter().all(|&value| self.m.is(self.type_of(value), Known::Void));
        if (are_void && !values.is_empty()) || !self.are_sound(&values) {
            return None;
        }
        Some(match branching {
            Branching::Conditional => ValueMistake::UntypedConditional {
                then: self.operand(values[0]),
                otherwise: self.operand(values[1]),
            },
            Branching::Switch => ValueMistake::UntypedSwitch {
                tested: self.span(self.node(id).children[0]),
                types: self.distinct_types(&values),
            },
        })
    }

    /// The types of those values that have one, each once.
    pub(super) fn distinct_types(&self, values: &[BoundId]) -> TyList {
        let mut types = TyList::new();
        for ty in values.iter().filter_map(|&value| self.node(value).ty) {
            if !types.iter().any(|&seen| self.m.same_type(seen, ty)) {
                types.push(ty);
            }
        }
        types
    }

    /// Converts the value of each branch to `to`, and makes the final node.
    pub(super) fn finish_branches(&mut self, id: BoundId, branching: Branching, to: Ty) -> BoundId {
        let mut parts = self.node(id).children.clone();
        for branch in &mut parts[1..] {
            *branch = match branching {
                Branching::Conditional => self.convert(*branch, to),
                Branching::Switch => self.with_converted_value(*branch, to),
            };
        }
        let kind = match branching {
            Branching::Conditional => BoundKind::Conditional,
            Branching::Switch => BoundKind::SwitchExpression,
        };
        let constant = match (&self.node(id).constant, &self.node(parts[0]).constant) {
            (Some(_), &Some(Constant::Bool(is_true))) if !self.m.is_unknown(to) => {
                self.node(parts[if is_true { 1 } else { 2 }]).constant.clone()
            }
            _ => None,
        };
        let bound = self.rebuilt(id, kind, Some(to), parts);
        self.with_constant(bound, constant)
    }

    fn with_converted_value(&mut self, arm: BoundId, to: Ty) -> BoundId {
        let [pattern, guard, value] = self.node(arm).children[..] else {
            unreachable!("an arm has a pattern, a guard and a value")
        };
        let value = self.convert(value, to);
        self.rebuilt(arm, BoundKind::SwitchArm, None, [pattern, guard, value])
    }
}
