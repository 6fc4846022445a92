//! Tells how a recursive call's problem is smaller than its caller's.

use std::sync::Arc;

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::calls::MemberUse;
use super::keys::{self, is_within};
use super::library::has;
use super::moves::Move;
use super::values::Operand;
use super::walker::{Loop, Walker};
use crate::growth::{Growth, Var};

const SLICING: &str = "Substring Slice Skip Take GetRange";

/// A call of the function that is being summarized, or of another in its cycle.
pub struct SelfCall {
    pub node: BoundId,
    operands: Vec<Passed>,
    /// How often it runs in one run of the function.
    pub times: Growth,
    /// The innermost loop around it.
    pub around: Option<BoundId>,
}

struct Passed {
    node: BoundId,
    /// The position of its parameter. The receiver has none.
    parameter: Option<usize>,
    /// The input that it is.
    path: Option<Arc<str>>,
    size: Option<Growth>,
}

impl SelfCall {
    pub fn of(used: &MemberUse, times: Growth, around: Option<&Loop>) -> Self {
        let passed = |operand: &Operand, parameter| Passed {
            node: operand.node,
            parameter,
            path: operand.value.path.clone(),
            size: operand.value.size.clone(),
        };
        let receiver = used.receiver.iter().map(|receiver| passed(receiver, None));
        let arguments = used.arguments.iter().map(|it| passed(&it.operand, Some(it.parameter)));
        let operands = receiver.chain(arguments).collect();
        Self { node: used.node, operands, times, around: around.map(|around| around.node) }
    }

    pub fn passes_same_inputs(&self, other: &Self) -> bool {
        self.operands.iter().map(|it| &it.path).eq(other.operands.iter().map(|it| &it.path))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shrink {
    /// `F(n - 1)`
    By(f64),
    /// `F(i + 1)`, where `i` rises towards some limit.
    Towards(f64),
    /// `F(n / 2)`
    Divided(f64),
    /// `F(low, middle)`: one end of a range moves to its middle.
    Halved,
    /// `F(low, pivot - 1)`: one end of a range moves to anywhere inside it.
    Split,
    /// `F(node.Left)`: the call is given a part of a linked structure.
    Inward,
}

/// A parameter, or `this`, that a call makes smaller.
#[derive(Clone)]
pub struct Shrinking {
    pub parameter: String,
    pub how: Shrink,
}

impl Walker<'_> {
    pub fn shrinkings(&self, call: &SelfCall) -> Vec<Shrinking> {
        let mut found = Vec::new();
        for passed in &call.operands {
            let name = match passed.parameter {
                Some(position) => self.estimate.parameters.get(position).map_or("", String::as_str),
                None => "this",
            };
            if let Some(how) = self.shrink(call, passed, name) {
                found.push(Shrinking { parameter: name.to_owned(), how });
            }
        }
        found
    }

    /// Whether what a call passes for the parameter at a position may be larger than `var`, which is
    /// the size of that parameter or of a part of it.
    pub fn may_pass_more(&self, call: &SelfCall, position: usize, var: &Var) -> bool {
        let code = self.code;
        let mut passed = call.operands.iter().filter(|it| it.parameter == Some(position));
        passed.any(|Passed { node, size, .. }| {
            if code.is_key(*node, keys::root_of(&var.path)) {
                return false;
            }
            let enlarges = |id| {
                code.extends(id)
                    || code.calls_own_code(id)
                    || code.is_number(*node)
                        && code.binary(id).is_some_and(|(_, op, _)| {
                            matches!(op, BinaryOp::Add | BinaryOp::Multiply | BinaryOp::ShiftLeft)
                        })
            };
            size.as_ref().is_none_or(|size| size.plus(&var.growth()) != var.growth())
                || code.subtree(code.resolved(*node, &self.writes)).any(enlarges)
        })
    }

    /// How what is passed for the parameter `name` is smaller than that parameter.
    fn shrink(&self, call: &SelfCall, passed: &Passed, name: &str) -> Option<Shrink> {
        let code = self.code;
        let value = code.resolved(passed.node, &self.writes);
        let is_derived = code.has_elements(passed.node) && self.is_derived_from(value, name);
        let is_part = passed.path.as_deref().is_some_and(|it| it != name && is_within(it, name));
        if is_part && !is_derived && !code.is_number(passed.node) {
            return Some(Shrink::Inward);
        }
        if !self.is_kept(name) || !self.is_tested(call, name) {
            return None;
        }
        if is_derived {
            return self.shrink_of_slice(value, name);
        }
        let is_midpoint_of = |end: &str| code.is_midpoint(passed.node, end, &self.writes);
        if is_midpoint_of(name)
            && self.estimate.parameters.iter().any(|end| end != name && is_midpoint_of(end))
        {
            return Some(Shrink::Halved);
        }
        self.shrink_of_number(call, value, name)
    }

    /// Whether a sequence is made from the parameter, and is not just a member or an element of it.
    fn is_derived_from(&self, value: BoundId, name: &str) -> bool {
        let code = self.code;
        let has_range = || code.contains(value, |shape| matches!(shape, Bound::Range { .. }));
        code.mentions(value, name)
            && code.key(value).is_none_or(|key| key.ends_with("[]") && has_range())
    }

    /// Whether the function never gives the parameter another value.
    fn is_kept(&self, name: &str) -> bool {
        let mut writes = self.writes.iter().filter(|write| write.key == name);
        writes.all(|write| matches!(write.how, Move::Grown | Move::Shrunk))
    }

    /// Whether some test of the parameter could end the recursion.
    fn is_tested(&self, call: &SelfCall, name: &str) -> bool {
        let code = self.code;
        let test_of = |id| match code.shape(id) {
            Bound::Binary { left, op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. } => {
                Some(left)
            }
            _ => Some(code.choice(id)?.subject),
        };
        code.subtree(self.root).filter_map(test_of).any(|test| code.mentions(test, name))
            || call.around.is_some_and(|around| self.loop_depends_on(around, name))
    }

    /// `items[..middle]` or `text.Substring(1)`
    fn shrink_of_slice(&self, value: BoundId, name: &str) -> Option<Shrink> {
        let code = self.code;
        let slices =
            |id| code.is_range(id) || code.member_name(id).is_some_and(|name| has(SLICING, name));
        if !code.subtree(value).any(slices) {
            None
        } else if code.subtree(value).any(|part| code.is_midpoint(part, name, &self.writes)) {
            Some(Shrink::Divided(2.0))
        } else if code.member_name(value) != Some("Take")
            && code.subtree(value).any(|part| code.is_positive_constant(part))
        {
            Some(Shrink::By(1.0))
        } else {
            None
        }
    }

    fn shrink_of_number(&self, call: &SelfCall, value: BoundId, name: &str) -> Option<Shrink> {
        let code = self.code;
        let (left, op, right) = code.binary(value)?;
        let starts_at_parameter = code.is_key(left, name);
        if starts_at_parameter && let Some(divisor) = code.divisor(value) {
            return Some(Shrink::Divided(divisor));
        }
        let step = code.integer(right).filter(|&step| step > 0);
        match op {
            // Euclid's `Gcd(b, a % b)` at least halves in every two calls.
            BinaryOp::Remainder if code.is_key(right, name) => Some(Shrink::Divided(2f64.sqrt())),
            BinaryOp::Subtract if starts_at_parameter => Some(Shrink::By(step? as f64)),
            BinaryOp::Add if starts_at_parameter => Some(Shrink::Towards(step? as f64)),
            BinaryOp::Add | BinaryOp::Subtract
                if step == Some(1)
                    && call.around.is_none()
                    && code.key(left).is_some_and(|pivot| keys::is_local(&pivot)) =>
            {
                Some(Shrink::Split)
            }
            _ => None,
        }
    }
}
