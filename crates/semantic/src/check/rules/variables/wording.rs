//! Chooses the problem for a refusal. The compiler has a code for nearly each pair of an obstacle
//! and a use, and another where the obstacle lies in a receiver.

use sharpsight_syntax::Span;

use super::declared::Keeper;
use super::reference_refusals::*;
use super::refusals::*;
use super::writability::{Need, Obstacle, Refusal, receiver_type};
use crate::check::bodies::BodyCheck;
use crate::check::rules::syntax::bare;
use crate::{BoundId, MemberId, Name, Ty};

/// Where a refused expression stands, and what is done with it.
#[derive(Clone, Copy)]
struct Attempt {
    span: Span,
    need: Need,
    is_part: bool,
}

pub(super) fn report(check: &mut BodyCheck<'_>, id: BoundId, need: Need, refusal: Refusal) {
    let span = bare(check, check.body[id].span);
    let attempt = Attempt { span, need, is_part: refusal.is_in_receiver };
    let receiver = receiver_type(check, refusal.at);
    match refusal.obstacle {
        Obstacle::Constant(member) if need == Need::Assign => {
            check.report(span, ConstantAssigned { member, receiver });
        }
        Obstacle::Copy(member) if attempt.is_part => check.report(span, CopyChanged { member }),
        Obstacle::Copy(member) if need == Need::Ref => {
            check.report(span, PropertyPassed { member })
        }
        Obstacle::NoVariable | Obstacle::Constant(_) | Obstacle::Copy(_) => match need {
            Need::Assign => check.report(span, NotAssignable {}),
            Need::Step => check.report(span, NotSteppable {}),
            Need::Ref => check.report(span, NotPassable {}),
            Need::ReadOnlyRef | Need::RefReturn => check.report(span, NoAddress {}),
        },
        Obstacle::Unboxed => check.report(span, UnboxedChanged {}),
        Obstacle::This => match need {
            Need::Assign => check.report(span, ThisAssigned {}),
            Need::Step if attempt.is_part => check.report(span, ThisAssigned {}),
            Need::Step => check.report(span, NotSteppable {}),
            Need::Ref => check.report(span, ThisPassed {}),
            Need::ReadOnlyRef | Need::RefReturn => check.report(span, NoAddress {}),
        },
        Obstacle::Method(name) => kept(check, attempt, name, "a method"),
        Obstacle::Kept(name, Keeper::ForEach) => kept(check, attempt, name, "a `foreach` variable"),
        Obstacle::Kept(name, Keeper::Using) => kept(check, attempt, name, "a `using` variable"),
        Obstacle::Kept(name, Keeper::Fixed) => kept(check, attempt, name, "a `fixed` variable"),
        Obstacle::Kept(name, Keeper::Query) if need.is_reference() => {
            check.report(span, RangeVariablePassed { name });
        }
        Obstacle::Kept(name, Keeper::Query) => check.report(span, RangeVariableAssigned { name }),
        Obstacle::ReadOnlyField(member) if check.model.member(member).is_static() => {
            static_field(check, attempt, member, receiver);
        }
        Obstacle::ReadOnlyField(member) => instance_field(check, attempt, member, receiver),
        Obstacle::ReadOnlyReference(name) => reference(check, attempt, name),
        Obstacle::PrimaryParameter(name) => primary_parameter(check, attempt, name),
        Obstacle::NoSetter(member) => check.report(span, NoSetter { member, receiver }),
        Obstacle::AnonymousMember(name) => check.report(span, AnonymousMemberAssigned { name }),
        Obstacle::InitOnly(member) => check.report(span, InitOnlyAssigned { member, receiver }),
        Obstacle::InaccessibleSetter(member) => {
            check.report(span, InaccessibleSetter { member, receiver });
        }
        Obstacle::ForeignSetter(member) => check.report(span, ForeignSetter { member, receiver }),
    }
}

fn kept(check: &mut BodyCheck<'_>, attempt: Attempt, name: Name, what: &'static str) {
    let Attempt { span, need, is_part } = attempt;
    match (need.is_reference(), is_part) {
        (false, false) => check.report(span, KeptAssigned { name, what }),
        (false, true) => check.report(span, KeptPartAssigned { name, what }),
        (true, false) => check.report(span, KeptPassed { name, what }),
        (true, true) => check.report(span, KeptPartPassed { name, what }),
    }
}

fn instance_field(
    check: &mut BodyCheck<'_>,
    attempt: Attempt,
    member: MemberId,
    receiver: Option<Ty>,
) {
    let Attempt { span, need, is_part } = attempt;
    match (need, is_part) {
        (Need::Ref, false) => check.report(span, ReadOnlyFieldPassed { member, receiver }),
        (Need::Ref, true) => check.report(span, ReadOnlyPartPassed { member, receiver }),
        (Need::RefReturn, false) => check.report(span, ReadOnlyFieldReturned { member }),
        (Need::RefReturn, true) => check.report(span, ReadOnlyPartReturned { member }),
        (_, false) => check.report(span, ReadOnlyFieldAssigned { member, receiver }),
        (_, true) => check.report(span, ReadOnlyPartAssigned { member, receiver }),
    }
}

fn static_field(
    check: &mut BodyCheck<'_>,
    attempt: Attempt,
    member: MemberId,
    receiver: Option<Ty>,
) {
    let Attempt { span, need, is_part } = attempt;
    match (need, is_part) {
        (Need::Ref, false) => check.report(span, StaticReadOnlyFieldPassed { member, receiver }),
        (Need::Ref, true) => check.report(span, StaticReadOnlyPartPassed { member, receiver }),
        (Need::RefReturn, false) => check.report(span, StaticReadOnlyFieldReturned { member }),
        (Need::RefReturn, true) => check.report(span, StaticReadOnlyPartReturned { member }),
        (_, false) => check.report(span, StaticReadOnlyFieldAssigned { member, receiver }),
        (_, true) => check.report(span, StaticReadOnlyPartAssigned { member, receiver }),
    }
}

fn reference(check: &mut BodyCheck<'_>, attempt: Attempt, name: Name) {
    let Attempt { span, need, is_part } = attempt;
    match (need, is_part) {
        (Need::Ref, false) => check.report(span, ReferencePassed { name }),
        (Need::Ref, true) => check.report(span, ReferencePartPassed { name }),
        (Need::RefReturn, false) => check.report(span, ReferenceReturned { name }),
        (Need::RefReturn, true) => check.report(span, ReferencePartReturned { name }),
        (_, false) => check.report(span, ReferenceAssigned { name }),
        (_, true) => check.report(span, ReferencePartAssigned { name }),
    }
}

fn primary_parameter(check: &mut BodyCheck<'_>, attempt: Attempt, name: Name) {
    let Attempt { span, need, is_part } = attempt;
    match (need, is_part) {
        (Need::Ref, false) => check.report(span, PrimaryPassed { name }),
        (Need::Ref, true) => check.report(span, PrimaryPartPassed { name }),
        (Need::RefReturn, false) => check.report(span, PrimaryReturned { name }),
        (Need::RefReturn, true) => check.report(span, PrimaryPartReturned { name }),
        (_, false) => check.report(span, PrimaryAssigned { name }),
        (_, true) => check.report(span, PrimaryPartAssigned { name }),
    }
}
