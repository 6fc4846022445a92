//! Constant values and their arithmetic (the standard's "Constant expressions").

use std::sync::Arc;

use rust_decimal::Decimal;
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
    /// A `float` or a `double`.
    Real(f64),
    /// It keeps its scale, so `1.10m` prints as `1.10`, though it equals `1.1m`.
    Decimal(Decimal),
    String(Arc<str>),
    /// A concatenation too long to keep: folding every step of a long chain would take quadratic
    /// time.
    LongString,
}

const LONGEST_CONCATENATION: usize = 4096;

/// The significant digits that a conversion to `decimal` keeps, so that `(decimal)0.1f` is `0.1m`.
const FLOAT_DIGITS: usize = 7;
const DOUBLE_DIGITS: usize = 15;

impl Constant {
    /// Gives `None` for a `decimal` that is out of range, which only a corrupt assembly holds.
    pub(crate) fn imported(value: &metadata::Constant) -> Option<Constant> {
        Some(match value {
            metadata::Constant::Null => Constant::Null,
            metadata::Constant::Bool(value) => Constant::Bool(*value),
            metadata::Constant::Char(value) => Constant::Integer((*value).into()),
            metadata::Constant::Integer(value) => Constant::Integer(*value),
            metadata::Constant::Float(value) => Constant::Real(*value),
            metadata::Constant::Decimal { mantissa, scale } => {
                Constant::decimal(*mantissa, *scale)?
            }
            metadata::Constant::String(text) => Constant::String(text.as_str().into()),
        })
    }

    /// The `decimal` that is `mantissa` divided by ten to the power of `scale`, if there is one.
    pub(crate) fn decimal(mantissa: i128, scale: u8) -> Option<Constant> {
        Decimal::try_from_i128_with_scale(mantissa, scale.into()).ok().map(Constant::Decimal)
    }

    pub fn integer(&self) -> Option<i128> {
        match self {
            Constant::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The value, which has the type `from`, as one of the numeric type `to`.
    pub(crate) fn cast(&self, from: Option<Known>, to: Known) -> Option<Constant> {
        match (self, from, to) {
            (&Constant::Real(value), Some(Known::Float), Known::Decimal) => {
                rounded_decimal(value, FLOAT_DIGITS)
            }
            _ => self.converted(to),
        }
    }

    /// The value as one of a numeric type, wrapped as in an `unchecked` context. A conversion to or
    /// from `decimal` never wraps: `(byte)300m` is an error, and has no value.
    pub(crate) fn converted(&self, to: Known) -> Option<Constant> {
        if let Some(range) = to.range() {
            let whole = match *self {
                Constant::Integer(value) => value,
                Constant::Real(value) => value as i128,
                Constant::Decimal(value) => {
                    let whole = value.trunc().mantissa();
                    return range.contains(&whole).then_some(Constant::Integer(whole));
                }
                _ => return None,
            };
            let (least, count) = (*range.start(), range.end() - range.start() + 1);
            return Some(Constant::Integer(whole.wrapping_sub(least).rem_euclid(count) + least));
        }
        if to == Known::Decimal {
            return match *self {
                Constant::Integer(value) => Constant::decimal(value, 0),
                Constant::Real(value) => rounded_decimal(value, DOUBLE_DIGITS),
                Constant::Decimal(_) => Some(self.clone()),
                _ => None,
            };
        }
        let real = match *self {
            Constant::Integer(value) => value as f64,
            Constant::Real(value) => value,
            Constant::Decimal(value) => value.mantissa() as f64 / 10i128.pow(value.scale()) as f64,
            _ => return None,
        };
        Some(Constant::Real(if to == Known::Float { (real as f32).into() } else { real }))
    }

    /// The result before it is wrapped to its type.
    pub(crate) fn unary(&self, op: UnaryOp) -> Option<Constant> {
        Some(match (op, self) {
            (UnaryOp::Plus, _) => self.clone(),
            (UnaryOp::Minus, Constant::Integer(value)) => Constant::Integer(value.wrapping_neg()),
            (UnaryOp::Minus, Constant::Real(value)) => Constant::Real(-value),
            // C# prints `-0.0m` with no sign.
            (UnaryOp::Minus, Constant::Decimal(value)) if value.is_zero() => self.clone(),
            (UnaryOp::Minus, Constant::Decimal(value)) => Constant::Decimal(-*value),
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
            (Constant::Decimal(a), Constant::Decimal(b)) => Some(a.cmp(b)),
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
            (_, Constant::Decimal(a), Constant::Decimal(b)) => {
                Constant::Decimal(decimal_operation(*a, op, *b)?)
            }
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

/// Overflow and division by zero are errors even in an `unchecked` context, and give no value.
fn decimal_operation(a: Decimal, op: BinaryOp, b: Decimal) -> Option<Decimal> {
    let larger_scale = a.scale().max(b.scale());
    let (exact, scale) = match op {
        BinaryOp::Add => (a.checked_add(b)?, larger_scale),
        BinaryOp::Subtract => (a.checked_sub(b)?, larger_scale),
        BinaryOp::Multiply => (a.checked_mul(b)?, a.scale() + b.scale()),
        BinaryOp::Divide => (a.checked_div(b)?, a.scale().saturating_sub(b.scale())),
        BinaryOp::Remainder if a.abs() < b.abs() => return Some(a),
        BinaryOp::Remainder => (a.checked_rem(b)?, larger_scale),
        _ => return None,
    };
    // The crate has its own rules for trailing zeros, so they are taken off, and put back as far as
    // C# has them and they fit: `0.00m + 1` is `1.00`, and `1m / 4` is `0.25`.
    let mut result = exact.normalize();
    if result.scale() < scale {
        result.rescale(scale.min(Decimal::MAX_SCALE));
    }
    Some(result)
}

/// Gives `None` for a value that is too large, infinite or not a number.
fn rounded_decimal(value: f64, significant_digits: usize) -> Option<Constant> {
    let rounded: f64 = format!("{value:.*e}", significant_digits - 1).parse().ok()?;
    // This prints no exponent, and the parser rounds what is too small to zero.
    let decimal: Decimal = rounded.to_string().parse().ok()?;
    Some(Constant::Decimal(decimal.normalize()))
}
