//! Arguments that cannot be passed to the nearest candidate of a call.

use super::calls::Callee;
use super::functions::{unfit_group, unfit_lambda};
use crate::bind::{BadArgument, BadName, Flaw, GroupReason, NameFlaw};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::variables::refusals::NotPassable;
use crate::{MemberAccess, Name, Premise, Remedy, Ty};

problems! {
    /// `Add("one")`, for `Add(int)`.
    ArgumentType { callee: Callee, parameter: Name, to: Ty, from: Option<Ty> } => {
        code: Error(1503),
        premise: callee.lookup,
        message: "{from} does not convert to {to}, for {parameter} of {callee}",
    }

    /// `Add(ref count)`, for `Add(int)`.
    NeedlessKeyword { callee: Callee, parameter: Name, keyword: &'static str } => {
        code: Error(1615),
        premise: callee.lookup,
        message: "{parameter} of {callee} is not passed with `{keyword}`",
    }

    /// `Swap(count)`, for `Swap(ref int)`.
    LacksKeyword { callee: Callee, parameter: Name, keyword: &'static str } => {
        code: Error(1620),
        premise: callee.lookup,
        message: "{parameter} of {callee} must be passed with `{keyword}`",
    }

    /// `Add(amount: 1)`, for `Add(int count)`.
    NoSuchParameter { callee: Callee, name: Name } => {
        code: Error(1739),
        premise: callee.lookup,
        message: "{callee} has no parameter {name}",
    }

    /// `Add(count: 1, count: 2)`
    RepeatedName { name: Name } => {
        code: Error(1740),
        premise: Premise::Types,
        message: "two arguments are named {name}",
    }

    /// `Add(1, count: 2)`, for `Add(int count)`.
    AlreadyGiven { callee: Callee, name: Name } => {
        code: Error(1744),
        premise: callee.lookup,
        message: "{name} of {callee} already has an argument, by position",
    }

    /// `action(count: 1)`, where `action` is an `Action<int>`.
    NoSuchDelegateParameter { callee: Callee, name: Name } => {
        code: Error(1746),
        premise: callee.lookup,
        message: "{callee} has no parameter {name}",
    }

    /// `"one".Twice()`, for `Twice(this int count)`.
    ExtendsOtherType { name: Name, receiver: Ty, callee: Callee, extended: Ty } => {
        code: Error(1929),
        premise: callee.lookup,
        message: "{receiver} has no member {name}, and {callee} extends {extended}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `Put(second: 2, 1)`, for `Put(int first, int second)`.
    NameOutOfPlace { callee: Callee, name: Name } => {
        code: Error(8323),
        premise: callee.lookup,
        message: "{name} is out of its place in {callee}, so the arguments after it need names",
    }
}

pub(super) fn bad_arguments(check: &mut BodyCheck<'_>, callee: &Callee, arguments: &[BadArgument]) {
    for argument in arguments {
        bad_argument(check, callee.clone(), argument);
    }
}

fn bad_argument(check: &mut BodyCheck<'_>, mut callee: Callee, argument: &BadArgument) {
    let &BadArgument { ref flaw, value, parameter, to } = argument;
    let (span, from) = (check.body[value].span, check.body[value].ty);
    match flaw {
        Flaw::Receiver => {
            let Some(receiver) = from else { return };
            let name = check.model.member(callee.candidates[0]).name;
            check.report(span, ExtendsOtherType { name, receiver, callee, extended: to });
        }
        Flaw::LacksKeyword(passing) => {
            let keyword = passing.prefix().trim_end();
            check.report(span, LacksKeyword { callee, parameter, keyword });
        }
        Flaw::NeedlessKeyword(passing) => {
            let keyword = passing.prefix().trim_end();
            check.report(span, NeedlessKeyword { callee, parameter, keyword });
        }
        Flaw::Lambda(flaw) => {
            if let Premise::NoMember { receiver, access: MemberAccess::Call } = callee.lookup
                && check.model.delegate_within(to).is_none()
            {
                callee.lookup = Premise::NoOverloadForLambda { receiver };
            }
            unfit_lambda(check, flaw, to, Some(callee));
        }
        Flaw::Group(flaw) if flaw.reason != GroupReason::NoOverload => {
            unfit_group(check, flaw, to, Some(callee.lookup));
        }
        Flaw::NoConversion if is_constant_by_reference(check, value) => {
            check.report(span, NotPassable {});
        }
        Flaw::Group(_) | Flaw::NoConversion => {
            check.report(span, ArgumentType { callee, parameter, to, from });
        }
        Flaw::Collection => {}
    }
}

pub(super) fn bad_name(check: &mut BodyCheck<'_>, callee: Callee, bad: BadName, is_delegate: bool) {
    let BadName { flaw, name, site } = bad;
    match flaw {
        NameFlaw::Repeated => check.report(site, RepeatedName { name }),
        NameFlaw::AlreadyGiven => check.report(site, AlreadyGiven { callee, name }),
        NameFlaw::OutOfPlace => check.report(site, NameOutOfPlace { callee, name }),
        NameFlaw::NoSuchParameter if is_delegate => {
            check.report(site, NoSuchDelegateParameter { callee, name });
        }
        NameFlaw::NoSuchParameter => check.report(site, NoSuchParameter { callee, name }),
    }
}

/// `out 1` is wrong whatever the parameter's type.
fn is_constant_by_reference(check: &BodyCheck<'_>, value: crate::BoundId) -> bool {
    let node = &check.body[value];
    let before = check.text[..node.span.start as usize].trim_end();
    node.constant.is_some() && (before.ends_with("out") || before.ends_with("ref"))
}
