//! Constant expressions that have no value, or one that their type cannot hold (the standard's
//! "Constant expressions").
//!
//! The binder wraps each result as `unchecked` does. These rules work it out once more, exactly.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{BinaryOp, Shape, UnaryOp};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{bare, syntax_spanning};
use crate::{Bound, BoundId, Constant, Known, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(constant_operations)];

problems! {
    /// `1 / 0`
    DivisionByZero {} => {
        code: Error(20),
        premise: Premise::Types,
        message: "the constant is divided by zero",
    }

    /// `byte small = 300;`
    ConstantOutOfRange { to: Ty } => {
        code: Error(31),
        premise: Premise::Types,
        message: "the constant does not fit in {to}",
    }

    /// `int.MaxValue + 1`
    Overflow { ty: Ty } => {
        code: Error(220),
        premise: Premise::Types,
        message: "the result does not fit in {ty}; use a wider type, or `unchecked`",
    }

    /// `(byte)300`
    CastOverflow { to: Ty } => {
        code: Error(221),
        premise: Premise::Types,
        message: "the constant does not fit in {to}; use `unchecked` to wrap it",
    }

    /// `decimal.MaxValue + 1`
    DecimalOverflow {} => {
        code: Error(463),
        premise: Premise::Types,
        message: "the result does not fit in decimal",
    }

    /// `(nint)5_000_000_000`
    NativeCastOverflow { to: Ty } => {
        code: Warning(8778),
        premise: Premise::Types,
        message: "the constant may not fit in {to}; use `unchecked` to wrap it",
    }

    /// `(nint)int.MaxValue + 1`
    NativeOverflow { ty: Ty } => {
        code: Warning(8973),
        premise: Premise::Types,
        message: "the result may not fit in {ty}; use `unchecked` to wrap it",
    }
}

/// What goes wrong in an operation on constants.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mishap {
    DivisionByZero,
    Overflow,
    CastOverflow,
    DecimalOverflow,
    /// A cast from or to `decimal`, which never wraps.
    DecimalCast,
}

fn constant_operations(check: &mut BodyCheck<'_>) {
    let body = check.body;
    // What is computed from a faulty constant has no fault of its own, so operands come first.
    let mut faulty = FxHashSet::default();
    for &id in check.nodes.iter().rev() {
        if !faulty.is_empty() && body.children(id).any(|child| faulty.contains(&child)) {
            faulty.insert(id);
        } else if let Some(mishap) = mishap_in(check, id)
            && !(matches!(mishap, Mishap::Overflow | Mishap::CastOverflow)
                && is_unchecked(check, id))
        {
            faulty.insert(id);
            report(check, id, mishap);
        }
    }
}

fn mishap_in(check: &BodyCheck<'_>, id: BoundId) -> Option<Mishap> {
    let body = check.body;
    body[body.children(id).next()?].constant.as_ref()?;
    let value = |operand: BoundId| body[operand].constant.as_ref();
    let result = scalar(check, id)?;
    let fits = |exact: i128| result.range().is_none_or(|range| range.contains(&exact));
    match body.shape(id) {
        Bound::Unary { op: UnaryOp::Minus, operand } => {
            (!fits(-value(operand)?.integer()?)).then_some(Mishap::Overflow)
        }
        Bound::Binary { left, op, right } => {
            let is_enum = body[id].ty.is_some_and(|ty| check.model.is_enum(ty));
            let mishap = binary_mishap(value(left)?, op, value(right)?, result)?;
            // The arithmetic of a small enum is done on `int`s, and the result is cast back.
            let is_cast_back = is_enum && result.range()?.end() < Known::Int.range()?.end();
            Some(if is_cast_back { Mishap::CastOverflow } else { mishap })
        }
        Bound::Convert { is_cast: true, operand, .. } => match *value(operand)? {
            Constant::Integer(exact) => (!fits(exact)).then_some(Mishap::CastOverflow),
            Constant::Real(real) if result != Known::Decimal => {
                let overflows = result.range().is_some() && (real.is_nan() || !fits(real as i128));
                overflows.then_some(Mishap::CastOverflow)
            }
            Constant::Real(_) | Constant::Decimal(_) => {
                body[id].constant.is_none().then_some(Mishap::DecimalCast)
            }
            _ => None,
        },
        _ => None,
    }
}

/// The numeric type of a node, or the one behind its enum.
fn scalar(check: &BodyCheck<'_>, id: BoundId) -> Option<Known> {
    let ty = check.body[id].ty?;
    check.model.enum_underlying(ty).or(check.names.cx.numeric(ty))
}

fn binary_mishap(left: &Constant, op: BinaryOp, right: &Constant, ty: Known) -> Option<Mishap> {
    let divides = matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
    match (left, right) {
        (_, Constant::Integer(0)) if divides => Some(Mishap::DivisionByZero),
        (_, Constant::Decimal(divisor)) if divides && divisor.is_zero() => {
            Some(Mishap::DivisionByZero)
        }
        (Constant::Decimal(_), Constant::Decimal(_)) => {
            left.binary(op, right, 0).is_none().then_some(Mishap::DecimalOverflow)
        }
        (&Constant::Integer(left), &Constant::Integer(right)) => {
            let exact = match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left.saturating_mul(right),
                BinaryOp::Divide => left / right,
                _ => return None,
            };
            (!ty.range()?.contains(&exact)).then_some(Mishap::Overflow)
        }
        _ => None,
    }
}

/// Whether the nearest `checked` or `unchecked` around a node is the latter.
fn is_unchecked(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let Some(written) = syntax_spanning(check, check.body[id].span) else { return true };
    // The span of a node takes in an `unchecked(...)` that is right around it.
    let mut inner = written;
    while let Shape::Checked { expr, .. } | Shape::Parenthesized { expr } = inner.shape() {
        inner = expr;
    }
    let nearest = inner.ancestors().find_map(|outer| match outer.shape() {
        Shape::Checked { is_checked, .. } | Shape::CheckedStatement { is_checked, .. } => {
            Some(is_checked)
        }
        _ => None,
    });
    nearest == Some(false)
}

fn report(check: &mut BodyCheck<'_>, id: BoundId, mishap: Mishap) {
    let Some(ty) = check.body[id].ty else { return };
    let span = bare(check, check.body[id].span);
    let is_native = matches!(scalar(check, id), Some(Known::NInt | Known::NUInt));
    match mishap {
        Mishap::DivisionByZero => check.report(span, DivisionByZero {}),
        Mishap::Overflow if is_native => check.report(span, NativeOverflow { ty }),
        Mishap::Overflow => check.report(span, Overflow { ty }),
        Mishap::CastOverflow | Mishap::DecimalCast if is_native => {
            check.report(span, NativeCastOverflow { to: ty });
        }
        Mishap::CastOverflow => check.report(span, CastOverflow { to: ty }),
        Mishap::DecimalOverflow => check.report(span, DecimalOverflow {}),
        Mishap::DecimalCast => check.report(span, ConstantOutOfRange { to: ty }),
    }
}
