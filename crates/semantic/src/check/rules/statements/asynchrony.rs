//! `async` and `await` (the standard's "Async Functions" and "Await expressions").

use sharpsight_syntax::{Modifiers, Shape, Span};

use super::functions::{Form, Function};
use super::iterators::is_async_sequence;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{first_word, syntax_covering, syntax_of};
use crate::declared::{Header, each};
use crate::{Bound, BoundId, Known, MemberId, Name, Premise, RefKind, Role, Ty};

problems! {
    /// An awaiter lacks its property.
    NoIsCompleted { awaiter: Ty } => {
        code: Error(117),
        premise: Premise::Types,
        message: "{awaiter} is no awaiter, since it has no IsCompleted",
    }

    /// `async int Count()`
    NoTaskType { name: Name, declared: Ty } => {
        code: Error(1983),
        premise: Premise::Types,
        message: "{name} is async, so it cannot return {declared}; return a Task, a ValueTask or \
                  void",
    }

    /// `async Task Load(out int count)`
    ReferenceParameter { name: Name } => {
        code: Error(1988),
        premise: Premise::Types,
        message: "an async function cannot take {name} by `ref`, `in` or `out`",
    }

    /// `int count = await Load();`, as a field.
    AwaitOutsideFunction {} => {
        code: Error(1992),
        premise: Premise::Types,
        message: "`await` can only be used in an async function",
    }

    /// `from id in ids select await Load(id)`
    AwaitInQuery {} => {
        code: Error(1995),
        premise: Premise::Types,
        message: "in a query, `await` can only be used in the source of the first `from` or of a \
                  `join`",
    }

    /// `lock (gate) await Save();`
    AwaitInLock {} => {
        code: Error(1996),
        premise: Premise::Types,
        message: "`await` cannot be used inside `lock`; use a SemaphoreSlim",
    }

    /// `await null;`
    AwaitedNothing { value: String } => {
        code: Error(4001),
        premise: Premise::Types,
        message: "{value} cannot be awaited",
    }

    /// `unsafe { await Save(); }`
    AwaitInUnsafe {} => {
        code: Error(4004),
        premise: Premise::Types,
        message: "`await` cannot be used in unsafe code",
    }

    /// `async Task Read(int* from)`
    PointerParameter { name: Name } => {
        code: Error(4005),
        premise: Premise::Types,
        message: "an async function cannot take the pointer {name}",
    }

    /// `await Console.WriteLine();`
    AwaitedVoid {} => {
        code: Error(4008),
        premise: Premise::Types,
        message: "the call returns void, so there is nothing to await",
    }

    /// `async Task Read(Span<int> from)`
    RefStructParameter { ty: Ty } => {
        code: Error(4012),
        premise: Premise::Types,
        message: "an async function cannot take a {ty}, which is a ref struct",
    }

    /// `SaveAsync();`
    NotAwaited { method: MemberId } => {
        code: Warning(4014),
        premise: Premise::Types,
        message: "the call of {method} is not awaited; add `await`, or discard its result with \
                  `_ =`",
    }

    /// An awaiter lacks its interface.
    NoNotification { awaiter: Ty } => {
        code: Error(4027),
        premise: Premise::Types,
        message: "{awaiter} is no awaiter, since it does not implement INotifyCompletion",
    }

    /// `int Count() => await Load();`
    AwaitInFunction { name: Name } => {
        code: Error(4032),
        premise: Premise::Types,
        message: "`await` needs an async function; add `async` to {name} and return a Task",
    }

    /// `void Run() => await Save();`
    AwaitInVoidFunction { name: Name } => {
        code: Error(4033),
        premise: Premise::Types,
        message: "`await` needs an async function; add `async` to {name} and return Task",
    }

    /// `() => await Save()`
    AwaitInLambda {} => {
        code: Error(4034),
        premise: Premise::Types,
        message: "`await` needs an async function; add `async` to the lambda",
    }

    /// `catch when (await IsFatal())`
    AwaitInFilter {} => {
        code: Error(7094),
        premise: Premise::Types,
        message: "`await` cannot be used in the filter of a `catch`",
    }
}

pub(super) fn check_function(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    if function.is_async {
        return_type(check, function);
        parameters(check, function);
    }
    for &id in &function.awaits {
        misplaced_await(check, function, id);
        awaited_value(check, id);
    }
    for &expression in &function.dropped {
        call_not_awaited(check, function, expression);
    }
}

fn return_type(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    let Some(declared) = function.declared.filter(|&ty| !check.model.is_unknown(ty)) else {
        return;
    };
    if function.result(check).is_some() {
        return;
    }
    let (name, location) = (function.name(check), function.location(check));
    if function.form != Form::Lambda && !is_async_sequence(check, declared) {
        check.report(location, NoTaskType { name, declared });
    }
}

fn parameters(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    let model = check.model;
    let (written, signature) = match (function.form, function.syntax.shape()) {
        (Form::Named(id), _) => (Header::of(function.syntax).params, model.signature(id).clone()),
        (_, Shape::Lambda { params, .. }) => {
            let delegate = check.body[function.node].ty;
            let Some(signature) = delegate.and_then(|ty| model.invoke_signature(ty)) else {
                return;
            };
            (params, signature.into_owned())
        }
        _ => return,
    };
    for (written, parameter) in each(written).zip(&signature.parameters) {
        let header = Header::of(written);
        let (name, ty) = (header.name(), parameter.ty);
        if parameter.ref_kind != RefKind::None {
            check.report(header.name_span, ReferenceParameter { name });
        } else if model.is_pointer(ty) {
            check.report(header.name_span, PointerParameter { name });
        } else if model.is_ref_struct(ty) {
            check.report(header.name_span, RefStructParameter { ty });
        }
    }
}

fn misplaced_await(check: &mut BodyCheck<'_>, function: &Function<'_>, id: BoundId) {
    let keyword = first_word(check, syntax_of(check, id).span());
    let returns_void = function.declared.is_some_and(|ty| check.model.is(ty, Known::Void));
    match function.form {
        _ if function.is_async => {}
        Form::TopLevel => {}
        Form::Outside => check.report(keyword, AwaitOutsideFunction {}),
        Form::Query => check.report(keyword, AwaitInQuery {}),
        Form::Lambda => check.report(keyword, AwaitInLambda {}),
        Form::Named(_) if returns_void => {
            check.report(keyword, AwaitInVoidFunction { name: function.name(check) });
        }
        Form::Named(_) => check.report(keyword, AwaitInFunction { name: function.name(check) }),
    }
    let (mut in_function, mut in_lock, mut in_filter, mut in_unsafe) = (true, false, false, false);
    let mut inner = syntax_of(check, id);
    let declaration = check.tree.node(check.site.place.node);
    for outer in inner.ancestors().chain([declaration]).chain(declaration.ancestors()) {
        match outer.shape() {
            Shape::Lock { body, .. } => in_lock |= in_function && body == inner,
            Shape::Catch { filter, .. } => in_filter |= in_function && filter == Some(inner),
            Shape::Unsafe { .. } => in_unsafe = true,
            Shape::Lambda { .. } => in_function = false,
            Shape::LocalFunction { modifiers, .. }
            | Shape::Method { modifiers, .. }
            | Shape::TypeDecl { modifiers, .. } => {
                // The body of an iterator is safe, whatever stands around it.
                in_unsafe |= modifiers.contains(Modifiers::UNSAFE) && function.yields.is_empty();
                in_function = false;
            }
            _ => {}
        }
        inner = outer;
    }
    if in_unsafe {
        check.report(keyword, AwaitInUnsafe {});
    } else if in_lock {
        check.report(keyword, AwaitInLock {});
    } else if in_filter {
        check.report(keyword, AwaitInFilter {});
    }
}

fn awaited_value(check: &mut BodyCheck<'_>, id: BoundId) {
    let (model, body) = (check.model, check.body);
    let Bound::Await { get_awaiter, is_completed, get_result } = body.shape(id) else { return };
    let span = body[id].span;
    if let Bound::Unresolved { operands: &[value], .. } = body.shape(get_awaiter) {
        match body[value].ty {
            _ if body[value].broken => {}
            Some(ty) if model.is(ty, Known::Void) => check.report(span, AwaitedVoid {}),
            Some(_)
                if !matches!(
                    body.shape(value),
                    Bound::MethodReference { .. } | Bound::Lambda { .. }
                ) => {}
            _ => {
                let value = check.text[body[value].span.range()].to_owned();
                check.report(span, AwaitedNothing { value });
            }
        }
        return;
    }
    let Some(awaiter) = body[get_awaiter].ty.filter(|_| get_result.is_some()) else { return };
    let is_notifier =
        |ty| model.definition(ty).is_some_and(|it| model.type_def(it).name == "INotifyCompletion");
    if !check.is_whole(awaiter) || model.is_type_parameter(awaiter) {
        return;
    }
    if is_completed.is_none() {
        check.report(span, NoIsCompleted { awaiter });
    } else if !model.self_and_supertypes(awaiter).any(is_notifier) {
        check.report(span, NoNotification { awaiter });
    }
}

/// A task that is dropped is suspect in an async function, or if an async method made it.
fn call_not_awaited(check: &mut BodyCheck<'_>, function: &Function<'_>, expression: BoundId) {
    let (model, node) = (check.model, &check.body[expression]);
    let Bound::Call { call, .. } = check.body.shape(expression) else { return };
    let Some(ty) = node.ty.filter(|&ty| !node.broken && !model.is(ty, Known::Void)) else { return };
    if matches!(call.role, Role::New | Role::Operator | Role::Index) {
        return;
    }
    let in_async =
        function.is_async || (function.form == Form::TopLevel && !function.awaits.is_empty());
    if (in_async && check.names.cx.has_method(ty, "GetAwaiter"))
        || is_async_method(check, call.target.id)
    {
        check.report(node.span, NotAwaited { method: call.target.id });
    }
}

/// Only the source of a method tells that, so another project's is never known to be.
fn is_async_method(check: &BodyCheck<'_>, id: MemberId) -> bool {
    let model = check.model;
    let declaration = match (model.member(id).local_at(), model.place(id)) {
        (Some(at), _) => syntax_covering(check, Span::new(at, at + 1)),
        (_, Some(place)) if place.file.compilation == check.site.place.file.compilation => {
            model.node(place)
        }
        _ => return false,
    };
    Header::of(declaration).modifiers.contains(Modifiers::ASYNC)
}
