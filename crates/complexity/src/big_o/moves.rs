//! Tells which way an assignment moves its target, and how fast.

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::code::Code;
use super::keys::is_within;
use super::writes::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// `i++`, `i += 2`
    Up,
    Down,
    /// `i *= 2`, `i <<= 1`
    FastUp,
    /// `n /= 2`, `b = a % b`, `n &= n - 1`
    FastDown,
    /// `i += step`, where `step` is not known to be positive.
    MaybeUp,
    MaybeDown,
    /// `node = node.Next`
    Along,
    /// `items.Add(item)`
    Grown,
    /// `stack.Pop()`, `span = span.Slice(1)`
    Shrunk,
    Any,
}

enum Sign {
    Positive,
    Negative,
    Unknown,
}

impl Code<'_> {
    /// How `key = value` moves `key`.
    pub fn movement(self, key: &str, value: BoundId, writes: &[Write]) -> Move {
        if self.is_multiple(value, key) {
            return Move::FastUp;
        }
        if self.is_shorter(value, key) {
            return Move::Shrunk;
        }
        if let Some(how) = self.arithmetic_movement(key, value, writes) {
            return how;
        }
        let next = self.key(self.resolved(value, writes));
        if next.is_some_and(|next| next != key && is_within(&next, key)) {
            return Move::Along;
        }
        // `node = less ? node.Left : node.Right`
        if let Bound::Conditional { then, otherwise, .. } = self.bare_shape(value)
            && self.movement(key, then, writes) == Move::Along
            && self.movement(key, otherwise, writes) == Move::Along
        {
            return Move::Along;
        }
        Move::Any
    }

    fn arithmetic_movement(self, key: &str, value: BoundId, writes: &[Write]) -> Option<Move> {
        let (left, op, right) = self.binary(value)?;
        let starts_at_target = self.is_own(left, key);
        // `n / 2` or `(n + 1) / 2`
        if self.divisor(value).is_some() && (starts_at_target || self.is_near(left, key)) {
            return Some(Move::FastDown);
        }
        Some(match op {
            // `2 * i + 1`
            BinaryOp::Add if self.is_multiple(left, key) => Move::FastUp,
            BinaryOp::ShiftLeft if starts_at_target && self.is_positive_constant(right) => {
                Move::FastUp
            }
            BinaryOp::Remainder if self.is_key(right, key) => Move::FastDown,
            // `n & (n - 1)` clears one bit.
            BinaryOp::And if starts_at_target && self.is_one_less(right, key) => Move::FastDown,
            BinaryOp::Add if starts_at_target && !self.is_string(left) => {
                match self.sign(right, writes) {
                    Sign::Positive => Move::Up,
                    Sign::Negative => Move::Down,
                    Sign::Unknown => Move::MaybeUp,
                }
            }
            BinaryOp::Subtract if starts_at_target => match self.sign(right, writes) {
                Sign::Positive => Move::Down,
                Sign::Negative => Move::Up,
                Sign::Unknown => Move::MaybeDown,
            },
            _ => return None,
        })
    }

    /// The sign of a step. A variable counts as positive if it only rises or is set to a positive
    /// constant, and so does a positive multiple of anything.
    fn sign(self, step: BoundId, writes: &[Write]) -> Sign {
        match self.integer(step) {
            Some(1..) => return Sign::Positive,
            Some(..=-1) => return Sign::Negative,
            _ if self.is_variable_fraction(step) => return Sign::Unknown,
            _ => {}
        }
        let keeps_positive = |write: &Write| {
            write.how == Move::Up || write.value.is_some_and(|it| self.is_positive_constant(it))
        };
        if let Some(key) = self.key(step)
            && writes.iter().filter(|write| write.key == key).all(keeps_positive)
        {
            return Sign::Positive;
        }
        match self.binary(step) {
            Some((factor, BinaryOp::Multiply, _)) if self.is_positive_constant(factor) => {
                Sign::Positive
            }
            _ => Sign::Unknown,
        }
    }

    /// Whether an operand of an assignment to `key` is the old value. In `key += 1` a placeholder
    /// stands for that.
    pub fn is_own(self, id: BoundId, key: &str) -> bool {
        matches!(self.bare_shape(id), Bound::Placeholder) || self.is_key(id, key)
    }

    /// `key * 2` or `3 * key`
    fn is_multiple(self, id: BoundId, key: &str) -> bool {
        let Some((left, BinaryOp::Multiply, right)) = self.binary(id) else { return false };
        let is_factor = |id| self.integer(id).is_some_and(|factor| factor > 1);
        self.is_own(left, key) && is_factor(right) || self.is_own(right, key) && is_factor(left)
    }

    /// `key + 1`, or `key` with any other operator and constant.
    fn is_near(self, id: BoundId, key: &str) -> bool {
        self.binary(id)
            .is_some_and(|(left, _, right)| self.is_own(left, key) && self.integer(right).is_some())
    }

    /// `key - 1`
    fn is_one_less(self, id: BoundId, key: &str) -> bool {
        let Some((left, BinaryOp::Subtract, right)) = self.binary(id) else { return false };
        self.is_key(left, key) && self.integer(right) == Some(1)
    }

    /// By how much an expression divides: 3 for `x / 3`, and 2 for `x >> 1`.
    pub fn divisor(self, id: BoundId) -> Option<f64> {
        let (_, op, right) = self.binary(id)?;
        match (op, self.integer(right)?) {
            (BinaryOp::Divide, by @ 2..) => Some(by as f64),
            (BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight, bits @ 1..) => {
                Some((bits as f64).exp2())
            }
            _ => None,
        }
    }

    /// Whether it is a fraction of the way from `key` to something else, give or take a constant:
    /// `middle + 1`, after `var middle = (key + high) / 2`.
    pub fn is_midpoint(self, id: BoundId, key: &str, writes: &[Write]) -> bool {
        let without_constant = match self.binary(id) {
            Some((left, BinaryOp::Add | BinaryOp::Subtract, right))
                if self.integer(right).is_some() =>
            {
                left
            }
            _ => id,
        };
        let value = self.resolved(without_constant, writes);
        self.mentions(value, key) && self.subtree(value).any(|part| self.divisor(part).is_some())
    }

    /// Whether it is `key` without its start: `key[(at + 1)..]`, `key.Slice(1)`, or a choice
    /// between that and nothing.
    fn is_shorter(self, value: BoundId, key: &str) -> bool {
        let value = self.bare(value);
        if let Bound::Conditional { then, otherwise, .. } = self.shape(value) {
            let is_shorter_or_empty =
                |arm| self.is_shorter(arm, key) || self.member_name(arm) == Some("Empty");
            return is_shorter_or_empty(then) && is_shorter_or_empty(otherwise);
        }
        let [sliced, start] = self.operands(value)[..] else { return false };
        let skips_something = match self.bare_shape(start) {
            // The start lies within the few nodes that convert it to an `Index`.
            Bound::Range { from, .. } => from.is_some_and(|from| {
                self.subtree(from).take(3).any(|part| self.is_positive_offset(part))
            }),
            _ => {
                matches!(self.member_name(value), Some("Slice" | "Substring"))
                    && self.is_positive_offset(start)
            }
        };
        skips_something && self.is_key(sliced, key)
    }

    /// `1` or `at + 1`
    fn is_positive_offset(self, id: BoundId) -> bool {
        match (self.integer(id), self.binary(id)) {
            (Some(offset), _) => offset > 0,
            (None, Some((_, BinaryOp::Add, added))) => self.is_positive_constant(added),
            _ => false,
        }
    }
}
