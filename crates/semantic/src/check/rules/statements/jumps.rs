//! Jumps that have nowhere to go, or may not go there (the standard's "Jump statements").

use sharpsight_syntax::Span;

use super::Rule;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::first_word;
use crate::{Bound, BoundId, Premise};

pub(super) const RULES: &[Rule] = &[Rule::Failure(missing_label), Rule::Body(jumps)];

problems! {
    /// `break;` outside any loop or `switch`, or `continue;` outside any loop.
    NoEnclosingLoop {} => {
        code: Error(139),
        premise: Premise::Types,
        message: "there is no loop to break out of or continue",
    }

    /// `goto case count;`
    CaseNotConstant {} => {
        code: Error(150),
        premise: Premise::Types,
        message: "`goto case` needs a constant",
    }

    /// `goto case 1;` outside any `switch`.
    NoEnclosingSwitch {} => {
        code: Error(153),
        premise: Premise::Types,
        message: "`goto case` and `goto default` can only be used in a `switch`",
    }

    /// `throw;` outside any `catch`.
    RethrowOutsideCatch {} => {
        code: Error(156),
        premise: Premise::Types,
        message: "`throw;` can only be used in a `catch` block",
    }

    /// `finally { return; }`
    LeavesFinally {} => {
        code: Error(157),
        premise: Premise::Types,
        message: "control cannot leave a `finally` block",
    }

    /// `goto done;`, with no `done:` in scope.
    NoSuchLabel {} => {
        code: Error(159),
        premise: Premise::Types,
        message: "there is no such label",
    }

    /// `catch { try { } finally { throw; } }`
    RethrowInFinally {} => {
        code: Error(724),
        premise: Premise::Types,
        message: "`throw;` cannot be used in a `finally` block inside its `catch`",
    }

    /// `while (true) Run(() => { break; });`
    LeavesFunction {} => {
        code: Error(1632),
        premise: Premise::Types,
        message: "control cannot leave a lambda",
    }

    /// `goto done; using var file = Open(); done: ;`
    SkipsUsingForward {} => {
        code: Error(8648),
        premise: Premise::Types,
        message: "`goto` cannot jump past a `using` declaration",
    }

    /// `again: using var file = Open(); goto again;`
    SkipsUsingBackward {} => {
        code: Error(8649),
        premise: Premise::Types,
        message: "`goto` cannot jump back before a `using` declaration of the same block",
    }
}

fn missing_label(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    if let Mistake::NoSuchLabel = failure.mistake {
        check.report(failure.unresolved.site, NoSuchLabel {});
    }
}

fn jumps(check: &mut BodyCheck<'_>) {
    let body = check.body;
    // Parents come first, so a `return` needs a look only after a `finally` has been seen.
    let mut has_finally = false;
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Try { finally: Some(_), .. } => has_finally = true,
            Bound::Break => loop_jump(check, id, |it| is_loop(it) || is_switch(it)),
            Bound::Continue => loop_jump(check, id, is_loop),
            Bound::Goto { label_at } => goto_label(check, id, label_at),
            Bound::GotoCase { value } => goto_case(check, id, Some(value)),
            Bound::GotoDefault => goto_case(check, id, None),
            Bound::ThrowStatement { exception: None } => rethrow(check, id),
            Bound::Return { .. }
                if has_finally
                    && route(check, id, |outer| is_function(body.shape(outer))).leaves_finally =>
            {
                check.report(first_word(check, body[id].span), LeavesFinally {});
            }
            _ => {}
        }
    }
}

/// The way out from a jump to the construct that it is meant for.
#[derive(Default)]
struct Route {
    target: Option<BoundId>,
    leaves_finally: bool,
    leaves_function: bool,
}

fn route(check: &BodyCheck<'_>, jump: BoundId, is_target: impl Fn(BoundId) -> bool) -> Route {
    let mut route = Route::default();
    let mut inner = jump;
    for outer in check.ancestors(jump) {
        let shape = check.body.shape(outer);
        route.leaves_finally |= !route.leaves_function
            && matches!(shape, Bound::Try { finally, .. } if finally == Some(inner));
        if is_target(outer) {
            route.target = Some(outer);
            break;
        }
        route.leaves_function |= is_function(shape);
        inner = outer;
    }
    route
}

fn loop_jump(check: &mut BodyCheck<'_>, jump: BoundId, is_target: fn(Bound<'_>) -> bool) {
    let body = check.body;
    let is_local_function = |id| matches!(body.shape(id), Bound::LocalFunction { .. });
    let route =
        route(check, jump, |outer| is_target(body.shape(outer)) || is_local_function(outer));
    let span = body[jump].span;
    if route.target.is_none_or(is_local_function) {
        check.report(span, NoEnclosingLoop {});
    } else if route.leaves_function {
        check.report(span, LeavesFunction {});
    } else if route.leaves_finally {
        check.report(span, LeavesFinally {});
    }
}

/// Whether a `goto` in a lambda or a local function names a label outside it.
pub(super) fn leaves_function(check: &BodyCheck<'_>, jump: BoundId, label_at: u32) -> bool {
    route(check, jump, |outer| check.body[outer].span.contains(label_at)).leaves_function
}

fn goto_label(check: &mut BodyCheck<'_>, jump: BoundId, label_at: u32) {
    let body = check.body;
    let route = route(check, jump, |outer| body[outer].span.contains(label_at));
    let span = body[jump].span;
    if route.leaves_function {
        return check.report(span, NoSuchLabel {});
    }
    if route.leaves_finally {
        return check.report(span, LeavesFinally {});
    }
    let skipped = Span::new(label_at.min(span.start), label_at.max(span.start));
    let skips_using =
        route.target.into_iter().flat_map(|block| body.children(block)).any(|mut statement| {
            while let Bound::Labeled { statement: inner, .. } = body.shape(statement) {
                statement = inner;
            }
            matches!(body.shape(statement), Bound::UsingDeclaration { .. })
                && skipped.covers(body[statement].span)
        });
    if skips_using && span.start < label_at {
        check.report(span, SkipsUsingForward {});
    } else if skips_using {
        check.report(span, SkipsUsingBackward {});
    }
}

/// Checks `goto case wanted;`, or `goto default;` where there is no value.
fn goto_case(check: &mut BodyCheck<'_>, jump: BoundId, wanted: Option<BoundId>) {
    let body = check.body;
    let route = route(check, jump, |outer| is_switch(body.shape(outer)));
    let span = body[jump].span;
    let Some(switch) = route.target else { return check.report(span, NoEnclosingSwitch {}) };
    if let Some(wanted) = wanted {
        if body[wanted].broken
            || body[wanted].ty.is_none_or(|ty| check.model.is_unknown(ty))
                && body[wanted].constant.is_none()
        {
            return;
        }
        if body[wanted].constant.is_none() {
            return check.report(span, CaseNotConstant {});
        }
    }
    let may_be_wanted = |label: BoundId| match (body.shape(label), wanted) {
        (Bound::DefaultLabel, None) => true,
        (Bound::CaseLabel { pattern, guard: None }, Some(wanted)) => match body.shape(pattern) {
            Bound::ConstantPattern { value } => {
                body[value].constant.is_none() || body[value].constant == body[wanted].constant
            }
            _ => body[pattern].broken,
        },
        _ => false,
    };
    let mut labels = body.children(switch).skip(1).flat_map(|section| body.children(section));
    if route.leaves_function || !labels.any(may_be_wanted) {
        check.report(span, NoSuchLabel {});
    } else if route.leaves_finally {
        check.report(span, LeavesFinally {});
    }
}

fn rethrow(check: &mut BodyCheck<'_>, statement: BoundId) {
    let body = check.body;
    let route = route(check, statement, |outer| matches!(body.shape(outer), Bound::Catch { .. }));
    if route.target.is_none() || route.leaves_function {
        check.report(body[statement].span, RethrowOutsideCatch {});
    } else if route.leaves_finally {
        check.report(body[statement].span, RethrowInFinally {});
    }
}

fn is_function(node: Bound<'_>) -> bool {
    matches!(node, Bound::Lambda { .. } | Bound::LocalFunction { .. })
}

fn is_switch(statement: Bound<'_>) -> bool {
    matches!(statement, Bound::Switch { .. })
}

fn is_loop(statement: Bound<'_>) -> bool {
    matches!(
        statement,
        Bound::While { .. } | Bound::Do { .. } | Bound::For { .. } | Bound::ForEach { .. }
    )
}
