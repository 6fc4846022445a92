//! Values that do not convert to the type that is asked for (the standard's "Conversions").

use super::Rule;
use super::mismatches::mismatch;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::expressions::calls::no_other_candidates;
use crate::{Bound, BoundId, Known, MemberId, Name, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_conversion)];

problems! {
    /// `Action run = Add;`, for `Add(int)`.
    NoOverloadForDelegate { name: Name, to: Ty, lookup: Premise } => {
        code: Error(123),
        premise: *lookup,
        message: "no overload of {name} fits {to}",
    }

    /// `int count = Add;`
    MethodToNonDelegate { name: Name, to: Ty, lookup: Premise } => {
        code: Error(428),
        premise: *lookup,
        message: "{name} is a method, not a {to}",
    }

    /// `int count = () => 1;`. If the lambda is an argument, `candidates` are those of the call.
    LambdaToNonDelegate { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1660),
        premise: *lookup,
        message: "a lambda does not convert to {to}",
    }
}

fn failed_conversion(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    // The default value of a parameter has problems of its own.
    let parent = check.ancestors(failure.node).next();
    if parent.is_some_and(|parent| matches!(check.body.shape(parent), Bound::Parameter { .. })) {
        return;
    }
    match *failure.mistake {
        Mistake::NoImplicitConversion { value, to }
        | Mistake::NoExplicitConversion { value, to } => {
            unconverted_value(check, failure, value, to);
        }
        Mistake::NoMethodForTarget { name, site, lookup, to } => {
            let Some(lookup) = no_other_candidates(check, lookup) else { return };
            if check.model.is_delegate(to) {
                check.report(site, NoOverloadForDelegate { name, to, lookup });
            } else {
                check.report(site, MethodToNonDelegate { name, to, lookup });
            }
        }
        _ => {}
    }
}

fn unconverted_value(check: &mut BodyCheck<'_>, failure: &Failure<'_>, value: BoundId, to: Ty) {
    let (model, body) = (check.model, check.body);
    let span = body[failure.node].span;
    if body[value].broken {
        return;
    }
    if let Bound::Lambda { .. } = body.shape(value) {
        if model.delegate_within(to).is_none() {
            let (candidates, lookup) = (Vec::new(), Premise::Types);
            check.report(span, LambdaToNonDelegate { to, candidates, lookup });
        }
        return;
    }
    if model.is(to, Known::Void) {
        return;
    }
    mismatch(check, failure, value, to);
}
