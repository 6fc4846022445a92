//! Constant values and their arithmetic (the standard's "Constant expressions").

use std::sync::Arc;

use sharpsight_metadata as metadata;
use sharpsight_syntax::{BinaryOp, UnaryOp};

use crate::Known;

/// A value whose exact type is that of the expression or member that has it.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Bool(bool),
    /// Of any integral or enum type, or a `char`.
    Integer(i128),
    /// A `float`, a `double`, or the nearest to a `decimal`.
    Real(f64),
    String(Arc<str>),
    /// A concatenation too long to keep: folding every step of a long chain would take quadratic
    /// time.
    LongString,
}

const LONGEST_CONCATENATION: usize = 4096;

impl Constant {
    pub(crate) fn imported(value: &metadata::Constant) -> Constant {
        match value {
            metadata::Constant::Null => Constant::Null,
            metadata::Constant::Bool(value) => Constant::Bool(*value),
            metadata::Constant::Char(value) => Constant::Integer((*value).into()),
            metadata::Constant::Integer(value) => Constant::Integer(*value),
            metadata::Constant::Float(value) => Constant::Real(*value),
            metadata::Constant::Decimal { mantissa, scale } => {
                Constant::decimal(*mantissa as f64, *scale)
            }
            metadata::Constant::String(text) => Constant::String(text.as_str().into()),
        }
    }

    pub(crate) fn decimal(mantissa: f64, scale: u8) -> Constant {
        Constant::Real(mantissa / 10f64.powi(scale.into()))
    }

    pub fn integer(&self) -> Option<i128> {
        match self {
            Constant::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The value as one of a numeric type, wrapped as in an `unchecked` context.
    pub(crate) fn converted(&self, to: Known) -> Option<Constant> {
        let (whole, real) = match *self {
            Constant::Integer(value) => (value, value as f64),
            Constant::Real(value) => (value as i128, value),
            _ => return None,
        };
        Some(match to.range() {
            Some(range) => Constant::Integer(
                whole.wrapping_sub(*range.start()).rem_euclid(range.end() - range.start() + 1)
                    + range.start(),
            ),
            None if to == Known::Float => Constant::Real((real as f32).into()),
            None => Constant::Real(real),
        })
    }

    /// The result before it is wrapped to its type.
    pub(crate) fn unary(&self, op: UnaryOp) -> Option<Constant> {
        Some(match (op, self) {
            (UnaryOp::Plus, _) => self.clone(),
            (UnaryOp::Minus, Constant::Integer(value)) => Constant::Integer(value.wrapping_neg()),
            (UnaryOp::Minus, Constant::Real(value)) => Constant::Real(-value),
            (UnaryOp::Complement, Constant::Integer(value)) => Constant::Integer(!value),
            (UnaryOp::Not, Constant::Bool(value)) => Constant::Bool(!value),
            _ => return None,
        })
    }

    /// The result before it is wrapped to its type, which has `bits` bits if it is integral.
    pub(crate) fn binary(&self, op: BinaryOp, right: &Constant, bits: u32) -> Option<Constant> {
        use {BinaryOp::*, Constant::*};
        let order = match (self, right) {
            (Integer(a), Integer(b)) => Some(a.cmp(b)),
            (Real(a), Real(b)) => a.partial_cmp(b),
            _ => None,
        };
        Some(match (op, self, right) {
            (Equal | NotEqual, LongString, _) | (Equal | NotEqual, _, LongString) => return None,
            (Equal, ..) => Bool(self == right),
            (NotEqual, ..) => Bool(self != right),
            (Less, ..) => Bool(order.is_some_and(|o| o.is_lt())),
            (LessOrEqual, ..) => Bool(order.is_some_and(|o| o.is_le())),
            (Greater, ..) => Bool(order.is_some_and(|o| o.is_gt())),
            (GreaterOrEqual, ..) => Bool(order.is_some_and(|o| o.is_ge())),
            (And | LogicalAnd, Bool(a), Bool(b)) => Bool(a & b),
            (Or | LogicalOr, Bool(a), Bool(b)) => Bool(a | b),
            (Xor, Bool(a), Bool(b)) => Bool(a ^ b),
            (_, Integer(a), Integer(b)) => Integer(integer_operation(*a, op, *b, bits)?),
            (Add, Real(a), Real(b)) => Real(a + b),
            (Subtract, Real(a), Real(b)) => Real(a - b),
            (Multiply, Real(a), Real(b)) => Real(a * b),
            (Divide, Real(a), Real(b)) => Real(a / b),
            (Remainder, Real(a), Real(b)) => Real(a % b),
            (Add, String(a), String(b)) if a.len() + b.len() <= LONGEST_CONCATENATION => {
                String(format!("{a}{b}").into())
            }
            (Add, text @ String(_), Null) | (Add, Null, text @ String(_)) => text.clone(),
            (Add, String(_) | LongString, String(_) | LongString) => LongString,
            _ => return None,
        })
    }
}

fn integer_operation(a: i128, op: BinaryOp, b: i128, bits: u32) -> Option<i128> {
    let shift = b as u32 & (bits - 1);
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => Some(a.wrapping_mul(b)),
        BinaryOp::Divide => a.checked_div(b),
        BinaryOp::Remainder => a.checked_rem(b),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::ShiftLeft => Some(a << shift),
        BinaryOp::ShiftRight => Some(a >> shift),
        BinaryOp::UnsignedShiftRight => Some((a & ((1 << bits) - 1)) >> shift),
        _ => None,
    }
}
