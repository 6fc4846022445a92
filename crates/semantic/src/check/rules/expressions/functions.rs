//! Lambdas and method groups that do not convert (the standard's "Anonymous function conversions"
//! and "Method group conversions").

use sharpsight_syntax::{LanguageVersion, Span};

use super::Rule;
use super::calls::{CallPlace, Callee, ambiguous_call, no_other_candidates, unusable_method};
use crate::bind::{GroupFlaw, GroupReason, LambdaFlaw, LambdaReason, Mistake, UnfitParameter};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::{Bound, BoundId, Cause, Known, MemberId, Name, Premise, RefKind, Role, Ty};

pub(super) const RULES: &[Rule] =
    &[Rule::Failure(unfit_function), Rule::Failure(unfit_result), Rule::Body(untyped_functions)];

// Where a lambda is an argument, `candidates` are those of the call.
problems! {
    /// `(int)Count`, where `Count` is a method.
    MethodCast { name: Name, to: Ty, lookup: Premise } => {
        code: Error(30),
        premise: *lookup,
        message: "{name} is a method, not a {to}",
    }

    /// `Action run = Add;`, for `Add(int)`.
    NoOverloadForDelegate { name: Name, to: Ty, lookup: Premise } => {
        code: Error(123),
        premise: *lookup,
        message: "no overload of {name} fits {to}",
    }

    /// `int count = Add;`
    MethodToNonDelegate { name: Name, to: Ty, lookup: Premise } => {
        code: Error(428),
        premise: lookup.without_call(),
        message: "{name} is a method, and does not convert to {to}; call it",
    }

    /// `Expression<int> tree = () => 1;`
    TreeOfNonDelegate { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(835),
        premise: *lookup,
        message: "a lambda does not convert to {to}, whose type argument is no delegate",
    }

    /// `Action run = count => { };`
    LambdaParameterCount { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1593),
        premise: *lookup,
        message: "{to} takes another number of parameters",
    }

    /// `int count = () => 1;`
    LambdaToNonDelegate { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1660),
        premise: *lookup,
        message: "a lambda does not convert to {to}",
    }

    /// `Action<int> run = (string text) => { };`
    LambdaParameterTypes { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1661),
        premise: *lookup,
        message: "the parameters of the lambda are not those of {to}",
    }

    /// `Func<int> next = () => "one";`
    LambdaResult { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1662),
        premise: *lookup,
        message: "the lambda does not return what {to} does",
    }

    /// `Swap swap = count => { };`, for `delegate void Swap(ref int count)`.
    ParameterLacksKeyword { name: Name, keyword: &'static str, lookup: Premise } => {
        code: Error(1676),
        premise: *lookup,
        message: "{name} must be declared `{keyword}`, as in the delegate",
    }

    /// `Action<int> run = (ref int count) => { };`
    ParameterHasKeyword { name: Name, lookup: Premise } => {
        code: Error(1677),
        premise: *lookup,
        message: "{name} must be passed by value, as in the delegate",
    }

    /// `Action<int> run = (string text) => { };`
    ParameterType { name: Name, wanted: Ty, lookup: Premise } => {
        code: Error(1678),
        premise: *lookup,
        message: "{name} must have the type {wanted}, as in the delegate",
    }

    /// `Parse parse = delegate { };`, for `delegate void Parse(out int count)`.
    UndeclaredOutParameters { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1688),
        premise: *lookup,
        message: "{to} has an out parameter, so the anonymous method needs a parameter list",
    }

    /// `Func<int> next = async () => 1;`
    AsyncLambdaResult { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(4010),
        premise: *lookup,
        message: "the async lambda does not return what {to} does",
    }

    /// `var same = it => it;`, or `var add = Add;` where `Add` has overloads.
    NoNaturalType { lookup: Premise } => {
        code: Error(8917),
        premise: *lookup,
        message: "no delegate type can be inferred; write one",
    }

    /// `Func<int> next = long () => 1;`
    WrittenResult { to: Ty, candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(8934),
        premise: *lookup,
        message: "the return type of the lambda is not that of {to}",
    }
}

fn unfit_function(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    match *failure.mistake {
        // The rules for statements find what is wrong with the body of the bound lambda.
        Mistake::UnfitLambda { ref flaw, to } if flaw.reason != LambdaReason::Body => {
            unfit_lambda(check, flaw, to, None);
        }
        Mistake::UnfitGroup { ref flaw, to } => {
            let parent = check.ancestors(failure.node).next();
            let shape = parent.map(|parent| check.body.shape(parent));
            let is_cast = matches!(shape, Some(Bound::Convert { is_cast: true, .. }));
            let is_creation = matches!(shape, Some(Bound::DelegateCreation { .. }));
            let (Some(around), true) = (parent, is_cast || is_creation) else {
                return unfit_group(check, flaw, to, None);
            };
            let Some(lookup) = no_other_candidates(check, flaw.lookup) else { return };
            let (name, span) = (flaw.name, check.body[around].span);
            match flaw.reason {
                GroupReason::NoOverload => {
                    check.report(span, NoOverloadForDelegate { name, to, lookup });
                }
                GroupReason::NotDelegate | GroupReason::NoNaturalType => {
                    check.report(span, MethodCast { name, to, lookup });
                }
                _ => unfit_group(check, flaw, to, None),
            }
        }
        _ => {}
    }
}

/// Reports a lambda that is no `to`. It has a `callee` if it is an argument.
pub(super) fn unfit_lambda(
    check: &mut BodyCheck<'_>,
    flaw: &LambdaFlaw,
    to: Ty,
    callee: Option<Callee>,
) {
    let (candidates, lookup) =
        callee.map_or((Vec::new(), Premise::Types), |it| (it.candidates, it.lookup));
    let arrow = flaw.arrow;
    match &flaw.reason {
        LambdaReason::NotDelegate => {
            check.report(arrow, LambdaToNonDelegate { to, candidates, lookup });
        }
        LambdaReason::TreeOfNonDelegate => {
            check.report(arrow, TreeOfNonDelegate { to, candidates, lookup });
        }
        LambdaReason::NoNaturalType => check.report(arrow, NoNaturalType { lookup }),
        LambdaReason::WrittenResult => {
            check.report(arrow, WrittenResult { to, candidates, lookup })
        }
        LambdaReason::OutParameters => {
            check.report(arrow, UndeclaredOutParameters { to, candidates, lookup });
        }
        LambdaReason::ParameterCount => {
            check.report(arrow, LambdaParameterCount { to, candidates, lookup });
        }
        LambdaReason::Parameters(parameters) => {
            if parameters.iter().any(|parameter| parameter.wanted_type.is_some()) {
                check.report(arrow, LambdaParameterTypes { to, candidates, lookup });
            }
            for &parameter in parameters {
                unfit_parameter(check, parameter, lookup);
            }
        }
        LambdaReason::AsyncResult => {
            check.report(arrow, AsyncLambdaResult { to, candidates, lookup });
        }
        LambdaReason::Body => check.report(arrow, LambdaResult { to, candidates, lookup }),
    }
}

fn unfit_parameter(check: &mut BodyCheck<'_>, parameter: UnfitParameter, lookup: Premise) {
    let UnfitParameter { name, span, wanted_type, wanted_passing } = parameter;
    if let Some(wanted) = wanted_type {
        check.report(span, ParameterType { name, wanted, lookup });
    } else if wanted_passing == RefKind::None {
        check.report(span, ParameterHasKeyword { name, lookup });
    } else {
        let keyword = wanted_passing.prefix().trim_end();
        check.report(span, ParameterLacksKeyword { name, keyword, lookup });
    }
}

/// Reports a method group that is no `to`. If it is an argument, the problem rests on the premise
/// `of_call`.
pub(super) fn unfit_group(
    check: &mut BodyCheck<'_>,
    flaw: &GroupFlaw,
    to: Ty,
    of_call: Option<Premise>,
) {
    let &GroupFlaw { name, site, span, .. } = flaw;
    let Some(own) = no_other_candidates(check, flaw.lookup) else { return };
    let lookup = of_call.unwrap_or(own);
    match &flaw.reason {
        GroupReason::NotDelegate => check.report(site, MethodToNonDelegate { name, to, lookup }),
        GroupReason::NoNaturalType => check.report(site, NoNaturalType { lookup }),
        GroupReason::NoOverload => check.report(site, NoOverloadForDelegate { name, to, lookup }),
        GroupReason::Ambiguous(rivals) => ambiguous_call(check, span, name, rivals, flaw.lookup),
        GroupReason::Misfit(misfit) => {
            let callee = Callee::only(misfit.candidate, lookup).decided_by(&[to]);
            let place = CallPlace { site: span, span, lookup: flaw.lookup };
            unusable_method(check, place, callee, &misfit.reason);
        }
    }
}

/// Where the value that a lambda returns does not convert, the lambda does not either, and the
/// compiler says both.
fn unfit_result(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let (model, body) = (check.model, check.body);
    let wanted = match *failure.mistake {
        Mistake::NoImplicitConversion { value, to } => {
            let is_whole = body[value].ty.is_none_or(|ty| check.is_whole(ty));
            if body[value].broken || !is_whole {
                return;
            }
            to
        }
        Mistake::UnfitGroup { ref flaw, to }
            if no_other_candidates(check, flaw.lookup).is_some() =>
        {
            to
        }
        _ => return,
    };
    let Some((lambda, to)) = lambda_that_returns(check, failure.node) else { return };
    let Some(signature) = model.delegate_within(to).and_then(|it| model.invoke_signature(it))
    else {
        return;
    };
    if model.is(wanted, Known::Void) || is_of_query(check, lambda) {
        return;
    }
    let (span, candidates, lookup) = (body[failure.node].span, Vec::new(), Premise::Types);
    if model.same_type(signature.ty, wanted) {
        check.report(span, LambdaResult { to, candidates, lookup });
    } else {
        check.report(span, AsyncLambdaResult { to, candidates, lookup });
    }
}

/// The lambda whose result a value is, with its type.
fn lambda_that_returns(check: &BodyCheck<'_>, value: BoundId) -> Option<(BoundId, Ty)> {
    let body = check.body;
    let mut around = check.ancestors(value);
    let Bound::Return { .. } = body.shape(around.next()?) else { return None };
    let function = around.find(|&id| body.shape(id).is_function())?;
    Some((function, body[function].ty?))
}

fn is_of_query(check: &BodyCheck<'_>, lambda: BoundId) -> bool {
    check.ancestors(lambda).take(2).any(|id| match check.body.shape(id) {
        Bound::Unresolved { failure, .. } => failure.role == Role::Query,
        _ => false,
    })
}

/// Finds the lambdas and method groups from which `var` can take no type.
fn untyped_functions(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let is_untyped = |id: BoundId| {
        body[id].ty.and_then(|ty| model.unknown_cause(ty)) == Some(Cause::NoMatchingOverload)
    };
    let is_known_or_untyped =
        |id: BoundId| is_untyped(id) || body[id].ty.is_none_or(|ty| check.is_whole(ty));
    let mut found: Vec<(Span, Premise)> = Vec::new();
    for &id in check.nodes {
        let Bound::Declare { value: Some(value), .. } = body.shape(id) else { continue };
        if !is_untyped(id) || !check.names.cx.at_least(LanguageVersion::CSharp10) {
            continue;
        }
        let lookup = match body.shape(value) {
            Bound::Lambda { .. } => {
                body.subtree(value).all(is_known_or_untyped).then_some(Premise::Types)
            }
            Bound::Unresolved { failure, .. } => match failure.mistake {
                Some(Mistake::UntargetedGroup { lookup }) => no_other_candidates(check, lookup),
                _ => None,
            },
            _ => None,
        };
        found.extend(lookup.map(|lookup| (body[value].span, lookup)));
    }
    for (span, lookup) in found {
        check.report(span, NoNaturalType { lookup });
    }
}
