//! What `foreach` and a spread cannot go through (the standard's "The foreach statement"). The
//! plain lack of a `GetEnumerator` is reported with the other missing members.

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::starts_with_await;
use crate::{Bound, BoundId, Constant, MemberAccess, Name, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(collections)];

problems! {
    /// An enumerator lacks `MoveNext` or `Current`.
    NoEnumeratorMember { enumerator: Ty, name: Name } => {
        code: Error(117),
        premise: Premise::Types,
        message: "{enumerator} has no {name}",
    }

    /// `foreach (var item in null)`
    NullCollection {} => {
        code: Error(186),
        premise: Premise::Types,
        message: "null cannot be enumerated",
    }

    /// `GetEnumerator` returns something else.
    NoEnumerator { enumerator: Ty } => {
        code: Error(202),
        premise: Premise::Types,
        message: "{enumerator} is no enumerator; it needs a MoveNext() and a Current",
    }

    /// `foreach (var item in GetItems)`
    FunctionAsCollection {} => {
        code: Error(446),
        premise: Premise::Types,
        message: "a method cannot be enumerated; call it",
    }

    /// `await foreach (var item in 5)`
    NotAsyncEnumerable { name: Name, collection: Ty } => {
        code: Error(8411),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} has no {name}, so `await foreach` cannot enumerate it",
    }

    /// `GetAsyncEnumerator` returns something else.
    NoAsyncEnumerator { enumerator: Ty } => {
        code: Error(8412),
        premise: Premise::Types,
        message: "{enumerator} is no enumerator; it needs a MoveNextAsync() and a Current",
    }

    /// `foreach` over an `IAsyncEnumerable<int>`.
    OnlyAsyncEnumerable { name: Name, collection: Ty } => {
        code: Error(8414),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} has no {name}; write `await foreach`",
    }

    /// `await foreach` over a `List<int>`.
    OnlyEnumerable { name: Name, collection: Ty } => {
        code: Error(8415),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} has no {name}; remove the `await` before `foreach`",
    }

    /// `[.. 5]`
    NotSpreadable { name: Name, collection: Ty } => {
        code: Error(9212),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} has no {name}, so it cannot be spread",
    }
}

fn collections(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let (Bound::ForEach { source, .. } | Bound::Spread { source, .. }) = body.shape(id) else {
            continue;
        };
        match body.shape(source) {
            Bound::Unresolved { failure, operands: &[collection] }
                if failure.mistake.is_none() && failure.name.ends_with("Enumerator") =>
            {
                not_enumerable(check, id, collection, failure.name);
            }
            Bound::Enumeration { get_enumerator, move_next, current, .. } => {
                let Some(enumerator) = body[get_enumerator].ty else { continue };
                if move_next.is_none() || current.is_none() {
                    incomplete_enumerator(check, id, source, enumerator, current.is_some());
                }
            }
            _ => {}
        }
    }
}

fn not_enumerable(check: &mut BodyCheck<'_>, user: BoundId, value: BoundId, name: Name) {
    let (body, cx) = (check.body, check.names.cx);
    let span = body[value].span;
    if let Bound::MethodReference { .. } | Bound::Lambda { .. } = body.shape(value) {
        return check.report(span, FunctionAsCollection {});
    }
    let Some(collection) = body[value].ty else {
        if body[value].constant == Some(Constant::Null) {
            check.report(span, NullCollection {});
        }
        return;
    };
    if !check.is_whole(collection) || check.model.is_dynamic(collection) {
        return;
    }
    if let Bound::Spread { .. } = body.shape(user) {
        check.report(span, NotSpreadable { name, collection });
    } else if !starts_with_await(check, user) {
        check.report(span, OnlyAsyncEnumerable { name, collection });
    } else if cx.has_method(collection, "GetEnumerator") {
        check.report(span, OnlyEnumerable { name, collection });
    } else {
        check.report(span, NotAsyncEnumerable { name, collection });
    }
}

fn incomplete_enumerator(
    check: &mut BodyCheck<'_>,
    user: BoundId,
    source: BoundId,
    enumerator: Ty,
    has_current: bool,
) {
    if !check.is_whole(enumerator) || check.model.is_dynamic(enumerator) {
        return;
    }
    let (span, is_async) = (check.body[source].span, starts_with_await(check, user));
    let name = match (has_current, is_async) {
        (false, _) => "Current",
        (true, false) => "MoveNext",
        (true, true) => "MoveNextAsync",
    };
    check.report(span, NoEnumeratorMember { enumerator, name: name.into() });
    if is_async {
        check.report(span, NoAsyncEnumerator { enumerator });
    } else {
        check.report(span, NoEnumerator { enumerator });
    }
}
