//! Values that do not convert to the type that is asked for (the standard's "Conversions").

use super::Rule;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::expressions::calls::no_other_candidates;
use crate::conversions::Source;
use crate::{Bound, BoundId, Constant, Known, MemberId, Name, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_conversion)];

problems! {
    /// `int count = "one";`
    NoImplicitConversion { to: Ty, from: Ty } => {
        code: Error(29),
        premise: Premise::Types,
        message: "{from} does not convert to {to}",
    }

    /// `(int)"one"`
    NoExplicitConversion { to: Ty, from: Ty } => {
        code: Error(30),
        premise: Premise::Types,
        message: "{from} does not convert to {to}",
    }

    /// `int count = null;`
    NullToValueType { to: Ty } => {
        code: Error(37),
        premise: Premise::Types,
        message: "{to} cannot be null",
    }

    /// `Action run = Add;`, for `Add(int)`.
    NoOverloadForDelegate { name: Name, to: Ty, lookup: Premise } => {
        code: Error(123),
        premise: *lookup,
        message: "no overload of {name} fits {to}",
    }

    /// `void Run() { return 1; }`
    ValueReturnedFromVoid {} => {
        code: Error(127),
        premise: Premise::Types,
        message: "the function returns no value",
    }

    /// `int count = 1L;`
    CastNeeded { to: Ty, from: Ty } => {
        code: Error(266),
        premise: Premise::Types,
        message: "{from} converts to {to} only with a cast",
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
    let Some(from) = body[value].ty else {
        if body[value].constant == Some(Constant::Null) {
            check.report(span, NullToValueType { to });
        }
        return;
    };
    if model.is(to, Known::Void) {
        return check.report(span, ValueReturnedFromVoid {});
    }
    if model.same_type(from, to) || !check.is_whole(from) {
        return;
    }
    if let Mistake::NoExplicitConversion { .. } = failure.mistake {
        check.report(span, NoExplicitConversion { to, from });
    } else if check.names.cx.explicit(Source::Type(from), to).is_some() {
        check.report(span, CastNeeded { to, from });
    } else {
        check.report(span, NoImplicitConversion { to, from });
    }
}
