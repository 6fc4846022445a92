//! Valid expressions that look like slips of the hand.

use sharpsight_syntax::{BinaryOp, LanguageVersion};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::{Bound, BoundId, Constant, Known, MemberKind, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(slips)];

problems! {
    /// `if (ready = true)`
    AssignmentAsCondition {} => {
        code: Warning(665),
        premise: Premise::Types,
        message: "the condition assigns a constant; `==` compares",
    }

    /// `someLong | someInt`
    SignExtendedOr {} => {
        code: Warning(675),
        premise: Premise::Types,
        message: "a negative operand of `|` sets all the higher bits; cast it to an unsigned type",
    }

    /// `count = count;`
    AssignedToItself {} => {
        code: Warning(1717),
        premise: Premise::Types,
        message: "the variable is assigned to itself",
    }

    /// `default(string).Length`, before C# 8.
    MemberOfNull { ty: Ty } => {
        code: Warning(1720),
        premise: Premise::Types,
        message: "the default of {ty} is null, so this always throws",
    }
}

fn slips(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Assign { target, value } => self_assignment(check, id, target, value),
            Bound::If { condition, .. }
            | Bound::While { condition, .. }
            | Bound::Do { condition, .. }
            | Bound::For { condition: Some(condition), .. }
            | Bound::Conditional { condition, .. } => {
                if let Bound::Assign { value, .. } = body.shape(condition)
                    && let (Bound::Literal, Some(Constant::Bool(_))) =
                        (body.shape(value), &body[value].constant)
                {
                    check.report(bare(check, body[condition].span), AssignmentAsCondition {});
                }
            }
            Bound::Binary { left, op: BinaryOp::Or, right }
                if body[id].constant.is_none() && extends_sign(check, left, right) =>
            {
                check.report(bare(check, body[id].span), SignExtendedOr {});
            }
            Bound::Member { receiver: Some(receiver), .. }
            | Bound::Call { receiver: Some(receiver), .. }
                if body[receiver].constant == Some(Constant::Null)
                    && !check.names.cx.at_least(LanguageVersion::CSharp8) =>
            {
                if let (Bound::Default { .. }, Some(ty)) = (body.shape(receiver), body[receiver].ty)
                {
                    check.report(body[id].span, MemberOfNull { ty });
                }
            }
            _ => {}
        }
    }
}

fn self_assignment(check: &mut BodyCheck<'_>, id: BoundId, target: BoundId, value: BoundId) {
    let body = check.body;
    if let (Bound::Tuple { elements: targets }, Bound::Tuple { elements: values }) =
        (body.shape(target), body.shape(value))
    {
        for (&target, &value) in targets.iter().zip(values) {
            self_assignment(check, target, target, value);
        }
    } else if !body[id].broken && is_same_variable(check, target, value) {
        check.report(bare(check, body[id].span), AssignedToItself {});
    }
}

/// A value as it is before its implicit conversions.
pub(in crate::check) fn without_conversions(check: &BodyCheck<'_>, mut id: BoundId) -> BoundId {
    while let Bound::Convert { is_cast: false, operand, .. } = check.body.shape(id) {
        id = operand;
    }
    id
}

/// Whether two expressions name one local, parameter or field. A property may give another value
/// each time, and so does not count.
pub(super) fn is_same_variable(check: &BodyCheck<'_>, first: BoundId, second: BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    let mut pair = [first, second];
    loop {
        pair = match pair.map(|id| body.shape(without_conversions(check, id))) {
            [Bound::This, Bound::This] | [Bound::BackingField, Bound::BackingField] => return true,
            [Bound::Variable { symbol, .. }, Bound::Variable { symbol: other, .. }] => {
                return symbol == other;
            }
            [
                Bound::Member { member, receiver, .. },
                Bound::Member { member: other, receiver: other_receiver, .. },
            ] if member == other => {
                let definition = model.member(member.id);
                match (definition.kind, receiver, other_receiver) {
                    (MemberKind::Property, ..) => return false,
                    _ if definition.is_static() => return true,
                    (_, Some(receiver), Some(other)) => [receiver, other],
                    _ => return false,
                }
            }
            _ => return false,
        };
    }
}

/// Whether the widening of one operand of `|` may set bits that matter beside the other.
fn extends_sign(check: &BodyCheck<'_>, left: BoundId, right: BoundId) -> bool {
    let (left_bits, right_bits) = (extended_bits(check, left), extended_bits(check, right));
    // A constant that has all of those bits, or none of them, shows that they were thought of.
    let covers = |constant: BoundId, bits: u64| {
        let value = check.body[without_conversions(check, constant)].constant.as_ref();
        value.and_then(Constant::integer).is_some_and(|it| [0, bits].contains(&(it as u64 & bits)))
    };
    left_bits != right_bits && !covers(left, right_bits) && !covers(right, left_bits)
}

/// The bits that the conversions of a value fill with its sign, without a cast that asks for it.
fn extended_bits(check: &BodyCheck<'_>, id: BoundId) -> u64 {
    let Bound::Convert { is_cast, operand, .. } = check.body.shape(id) else { return 0 };
    let integral = |id: BoundId| {
        let known = check.model.known(check.model.strip_nullable(check.body[id].ty?))?;
        let range = known.range().filter(|_| !matches!(known, Known::NInt | Known::NUInt))?;
        Some((known.is_signed_integer(), (range.end() - range.start()) as u64))
    };
    let (Some((is_signed, own_bits)), Some((stays_signed, all_bits))) =
        (integral(operand), integral(id))
    else {
        return 0;
    };
    let earlier = extended_bits(check, operand) & all_bits;
    if is_signed && !(is_cast && stays_signed) { earlier | (all_bits & !own_bits) } else { earlier }
}
