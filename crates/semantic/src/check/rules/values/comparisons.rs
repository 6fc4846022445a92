//! Comparisons whose result is known beforehand, or that compare what was hardly meant.

use sharpsight_syntax::{BinaryOp, Span};

use super::Rule;
use super::casts::AlwaysNull;
use super::slips::{is_same_variable, without_conversions};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::{Bound, BoundId, Call, Constant, ConversionKind, Known, Premise, Role, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(binary_operations)];

problems! {
    /// `item == "text"`, where `item` is an `object`.
    ReferencesComparedOnLeft { ty: Ty } => {
        code: Warning(252),
        premise: Premise::Types,
        message: "this compares references; cast the left side to {ty} to compare values",
    }

    /// `"text" == item`
    ReferencesComparedOnRight { ty: Ty } => {
        code: Warning(253),
        premise: Premise::Types,
        message: "this compares references; cast the right side to {ty} to compare values",
    }

    /// `count < null`
    OrderedAgainstNull {} => {
        code: Warning(464),
        premise: Premise::Types,
        message: "a comparison with null is always false",
    }

    /// `count == null`, where `count` is an `int`.
    NeverNull { ty: Ty, result: &'static str } => {
        code: Warning(472),
        premise: Premise::Types,
        message: "this is always {result}, since {ty} is never null",
    }

    /// `someByte == 300`
    OutOfRangeComparison { ty: Ty } => {
        code: Warning(652),
        premise: Premise::Types,
        message: "the constant lies outside the range of {ty}, so the result is always the same",
    }

    /// `count == count`
    ComparedWithItself {} => {
        code: Warning(1718),
        premise: Premise::Types,
        message: "the variable is compared with itself",
    }

    /// `date == null`, where `date` is a `DateTime`.
    StructNeverNull { ty: Ty, result: &'static str } => {
        code: Warning(8073),
        premise: Premise::Types,
        message: "this is always {result}, since {ty} is never null",
    }
}

/// A binary operation, built in or user-defined.
#[derive(Clone, Copy)]
struct Operation {
    id: BoundId,
    op: BinaryOp,
    operands: [BoundId; 2],
    is_declared: bool,
    /// Whether the operator is one for plain values, which is applied to nullable ones.
    is_lifted: bool,
}

fn binary_operations(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let operation = match body.shape(id) {
            Bound::Binary { left, op, right } if op != BinaryOp::Coalesce => {
                let operands = [left, right];
                let is_lifted = operands.iter().all(|&operand| is_nullable(check, operand));
                Operation { id, op, operands, is_declared: false, is_lifted }
            }
            Bound::Call { call, arguments: &[left, right], .. } if call.role == Role::Operator => {
                declared_operation(check, id, call, [left, right])
            }
            _ => continue,
        };
        if body[id].broken {
            continue;
        }
        if operation.is_lifted {
            null_operand(check, operation);
        }
        if is_equality(operation.op) || is_ordering(operation.op) {
            comparison(check, operation);
        }
    }
}

fn declared_operation(
    check: &BodyCheck<'_>,
    id: BoundId,
    call: &Call,
    operands: [BoundId; 2],
) -> Operation {
    let model = check.model;
    // The rules here tell only these three sorts of operator from the rest.
    let op = match model.member(call.target.id).name.as_str() {
        "op_Equality" => BinaryOp::Equal,
        "op_Inequality" => BinaryOp::NotEqual,
        name if name.contains("Than") => BinaryOp::Less,
        _ => BinaryOp::Add,
    };
    let takes_plain = |it: &crate::Parameter| model.is_liftable(it.ty);
    let is_lifted = is_nullable(check, operands[0])
        && model.signature_of(&call.target).parameters.iter().all(takes_plain);
    Operation { id, op, operands, is_declared: true, is_lifted }
}

fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
}

fn is_ordering(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn is_nullable(check: &BodyCheck<'_>, id: BoundId) -> bool {
    check.body[id].ty.is_some_and(|ty| check.model.is(ty, Known::Nullable))
}

fn span_of(check: &BodyCheck<'_>, operation: Operation) -> Span {
    bare(check, check.body[operation.id].span)
}

/// What a nullable value is converted from, with or without a cast.
fn origin(check: &BodyCheck<'_>, mut id: BoundId) -> BoundId {
    while is_nullable(check, id)
        && let Bound::Convert { kind, operand, .. } = check.body.shape(id)
        && !matches!(kind, ConversionKind::Unboxing | ConversionKind::Unknown)
    {
        id = operand;
    }
    id
}

fn null_operand(check: &mut BodyCheck<'_>, operation: Operation) {
    let (model, body) = (check.model, check.body);
    let [left, right] = operation.operands.map(|operand| origin(check, operand));
    let is_null = |id: BoundId| {
        body[id].constant == Some(Constant::Null)
            || (matches!(body.shape(id), Bound::Default { .. }) && is_nullable(check, id))
    };
    let other = match (is_null(left), is_null(right)) {
        (false, false) => return,
        (true, _) => right,
        (_, true) => left,
    };
    if is_ordering(operation.op) {
        check.report(span_of(check, operation), OrderedAgainstNull {});
    } else if is_equality(operation.op) {
        let Some(ty) = body[other].ty.filter(|&ty| model.is_liftable(ty)) else { return };
        let result = if operation.op == BinaryOp::Equal { "false" } else { "true" };
        if operation.is_declared {
            check.report(span_of(check, operation), StructNeverNull { ty, result });
        } else {
            check.report(span_of(check, operation), NeverNull { ty, result });
        }
    } else if let Some(ty) = body[operation.id].ty
        && !model.is(model.strip_nullable(ty), Known::Bool)
    {
        check.report(span_of(check, operation), AlwaysNull { ty });
    }
}

fn comparison(check: &mut BodyCheck<'_>, operation: Operation) {
    let [left, right] = operation.operands;
    if is_same_variable(check, left, right) {
        return check.report(span_of(check, operation), ComparedWithItself {});
    }
    if operation.is_declared {
        return;
    }
    if let Some(ty) = outranged(check, left, right).or_else(|| outranged(check, right, left)) {
        check.report(span_of(check, operation), OutOfRangeComparison { ty });
    } else if let Some(ty) = passed_over_equality(check, left, right) {
        check.report(span_of(check, operation), ReferencesComparedOnLeft { ty });
    } else if let Some(ty) = passed_over_equality(check, right, left) {
        check.report(span_of(check, operation), ReferencesComparedOnRight { ty });
    }
}

/// The integral type of `widened`, if it cannot hold the constant that it is compared with.
fn outranged(check: &BodyCheck<'_>, widened: BoundId, constant: BoundId) -> Option<Ty> {
    let body = check.body;
    let value = body[constant].constant.as_ref()?.integer()?;
    let Bound::Convert { kind: ConversionKind::Numeric, is_cast: false, operand } =
        body.shape(widened)
    else {
        return None;
    };
    let ty = body[operand].ty.filter(|_| body[operand].constant.is_none())?;
    let known = check.model.known(ty)?;
    let is_fixed = !matches!(known, Known::Char | Known::NInt | Known::NUInt);
    (is_fixed && !known.range()?.contains(&value)).then_some(ty)
}

/// The type of `typed`, if it has an `==` that is not used because `loose` has another type.
fn passed_over_equality(check: &BodyCheck<'_>, loose: BoundId, typed: BoundId) -> Option<Ty> {
    let (model, body) = (check.model, check.body);
    if !model.is(body[typed].ty?, Known::Object)
        || body[loose].constant == Some(Constant::Null)
        || matches!(body.shape(loose), Bound::Convert { is_cast: true, .. })
    {
        return None;
    }
    let ty = body[without_conversions(check, typed)].ty?;
    let declares_equality = |class: Ty| {
        check.names.cx.declared_in(class, "op_Equality".into()).iter().any(|operator| {
            model.signature_of(operator).parameters.iter().all(|it| model.same_type(it.ty, class))
        })
    };
    let is_class = model.definition(ty).is_some() && !model.is_interface(ty);
    let is_sure = check.is_whole(body[without_conversions(check, loose)].ty?);
    (is_class && is_sure && model.class_chain(ty).any(declares_equality)).then_some(ty)
}
