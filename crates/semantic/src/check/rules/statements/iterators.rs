//! Functions with `yield` (the standard's "Iterators" and "The yield statement").

use sharpsight_syntax::LanguageVersion;

use super::functions::{Form, Function};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::first_word;
use crate::declared::{Header, each, has_attribute};
use crate::{Bound, BoundId, Known, MemberId, Name, Premise, RefKind, Ty};

problems! {
    /// `() => { yield return 1; }`
    YieldInLambda {} => {
        code: Error(1621),
        premise: Premise::Types,
        message: "a lambda cannot use `yield`; use a local function",
    }

    /// `yield return 1; return rest;`
    ReturnInIterator {} => {
        code: Error(1622),
        premise: Premise::Types,
        message: "an iterator cannot use `return`; use `yield return` or `yield break`",
    }

    /// `IEnumerable<int> Count(ref int from)`
    ReferenceParameter { name: Name } => {
        code: Error(1623),
        premise: Premise::Types,
        message: "an iterator cannot take {name} by `ref`, `in` or `out`",
    }

    /// `List<int> Count() { yield return 1; }`
    NoIteratorType { name: Name, declared: Ty } => {
        code: Error(1624),
        premise: Premise::Types,
        message: "{name} cannot use `yield`, since {declared} is no IEnumerable or IEnumerator",
    }

    /// `finally { yield break; }`
    YieldInFinally {} => {
        code: Error(1625),
        premise: Premise::Types,
        message: "`yield` cannot be used in a `finally` block",
    }

    /// `try { yield return 1; } catch { }`
    YieldInTryWithCatch {} => {
        code: Error(1626),
        premise: Premise::Types,
        message: "`yield return` cannot be used in a `try` block that has a `catch`",
    }

    /// `catch { yield return 1; }`
    YieldInCatch {} => {
        code: Error(1631),
        premise: Premise::Types,
        message: "`yield return` cannot be used in a `catch` block",
    }

    /// `IEnumerable<int> Read(int* from)`
    PointerParameter { name: Name } => {
        code: Error(1637),
        premise: Premise::Types,
        message: "an iterator cannot take the pointer {name}",
    }

    /// `ref IEnumerable<int> Count() { yield break; }`
    ReturnsByReference { name: Name } => {
        code: Error(8154),
        premise: Premise::Types,
        message: "{name} cannot use `yield`, since it returns by reference",
    }

    /// `IAsyncEnumerable<int> Count() { yield break; }`
    AsyncNeeded { name: Name, declared: Ty } => {
        code: Error(8403),
        premise: Premise::Types,
        message: "an iterator that returns {declared} must be async; add `async` to {name}",
    }

    /// `[EnumeratorCancellation] int count`
    CancellationIgnored { name: Name } => {
        code: Warning(8424),
        premise: Premise::Types,
        message: "[EnumeratorCancellation] does nothing on {name}; it is for a CancellationToken \
                  of an async iterator",
    }

    /// `async IAsyncEnumerable<int> Count(CancellationToken token)`
    CancellationUnmarked { name: Name } => {
        code: Warning(8425),
        premise: Premise::Types,
        message: "{name} ignores the token of GetAsyncEnumerator; add [EnumeratorCancellation] \
                  to its CancellationToken",
    }

    /// Two parameters have `[EnumeratorCancellation]`.
    CancellationMarkedTwice {} => {
        code: Error(8426),
        premise: Premise::Types,
        message: "only one parameter can have [EnumeratorCancellation]",
    }

    /// `unsafe { yield return 1; }`
    YieldInUnsafe {} => {
        code: Error(9238),
        premise: Premise::Types,
        message: "`yield return` cannot be used in an `unsafe` block",
    }
}

pub(super) fn check_function(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    if let Form::Named(id) = function.form {
        cancellation(check, function, id);
    }
    if function.yields.is_empty() {
        return;
    }
    for &statement in &function.yields {
        misplaced_yield(check, function, statement);
    }
    let Form::Named(id) = function.form else { return };
    signature(check, function, id);
    for &statement in &function.returns {
        check.report(first_word(check, check.body[statement].span), ReturnInIterator {});
    }
}

pub(super) fn is_async_sequence(check: &BodyCheck<'_>, ty: Ty) -> bool {
    matches!(check.model.known(ty), Some(Known::IAsyncEnumerable | Known::IAsyncEnumerator))
}

fn signature(check: &mut BodyCheck<'_>, function: &Function<'_>, id: MemberId) {
    let model = check.model;
    let Some(declared) = function.declared else { return };
    let (name, location) = (function.name(check), function.location(check));
    if function.ref_kind != RefKind::None {
        check.report(location, ReturnsByReference { name });
    } else if is_async_sequence(check, declared) && !function.is_async {
        check.report(location, AsyncNeeded { name, declared });
    } else if !model.is_unknown(declared) && check.names.cx.yielded_type(declared).is_none() {
        check.report(location, NoIteratorType { name, declared });
    }
    let written = each(Header::of(function.syntax).params);
    for (written, parameter) in written.zip(&model.signature(id).parameters) {
        let (name, span) = (parameter.name, Header::of(written).name_span);
        if parameter.ref_kind != RefKind::None {
            check.report(span, ReferenceParameter { name });
        } else if model.is_pointer(parameter.ty) {
            check.report(span, PointerParameter { name });
        }
    }
}

fn misplaced_yield(check: &mut BodyCheck<'_>, function: &Function<'_>, statement: BoundId) {
    let body = check.body;
    let keyword = first_word(check, body[statement].span);
    if function.form == Form::Lambda {
        return check.report(keyword, YieldInLambda {});
    }
    let (mut in_finally, mut in_try, mut in_catch, mut in_unsafe) = (false, false, false, false);
    let mut inner = statement;
    for outer in check.ancestors(statement).take_while(|&outer| outer != function.node) {
        match body.shape(outer) {
            Bound::Try { block, catches, finally } => {
                in_finally |= finally == Some(inner);
                in_try |= block == inner && !catches.is_empty();
            }
            Bound::Catch { .. } => in_catch = true,
            Bound::Unsafe { .. } => in_unsafe = true,
            _ => {}
        }
        inner = outer;
    }
    let has_value = matches!(body.shape(statement), Bound::YieldReturn { .. });
    if in_finally {
        check.report(keyword, YieldInFinally {});
    } else if has_value && in_try {
        check.report(keyword, YieldInTryWithCatch {});
    } else if has_value && in_catch {
        check.report(keyword, YieldInCatch {});
    } else if has_value && in_unsafe && check.names.cx.at_least(LanguageVersion::CSharp13) {
        check.report(keyword, YieldInUnsafe {});
    }
}

/// The token that is passed to `GetAsyncEnumerator` goes to the one parameter that asks for it.
fn cancellation(check: &mut BodyCheck<'_>, function: &Function<'_>, id: MemberId) {
    let model = check.model;
    let signature = model.signature(id);
    let is_token =
        |ty| model.definition(ty).is_some_and(|it| model.type_def(it).name == "CancellationToken");
    let is_iterator = function.is_async && model.is(signature.ty, Known::IAsyncEnumerable);
    let mut marked = 0;
    for (written, parameter) in each(Header::of(function.syntax).params).zip(&signature.parameters)
    {
        let attributes = Header::of(written).attributes;
        if !has_attribute(attributes, "EnumeratorCancellation") {
            continue;
        }
        marked += 1;
        let is_known = !model.is_unknown(parameter.ty) && !model.is_unknown(signature.ty);
        if is_known
            && !(is_iterator && is_token(parameter.ty))
            && let Some(attribute) =
                each(attributes).find(|it| it.text().contains("EnumeratorCancellation"))
        {
            check.report(attribute.span(), CancellationIgnored { name: parameter.name });
        }
    }
    // The other part of a partial method may have the attribute.
    if !is_iterator || function.yields.is_empty() || model.defining_part(id) != id {
        return;
    }
    if marked > 1 {
        check.report(function.location(check), CancellationMarkedTwice {});
    } else if marked == 0 && signature.parameters.iter().any(|it| is_token(it.ty)) {
        check.report(function.location(check), CancellationUnmarked { name: function.name(check) });
    }
}
