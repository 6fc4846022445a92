//! A `return` that does not suit its function (the standard's "The return statement"), and an
//! expression that does nothing ("Expression statements").

use sharpsight_syntax::{Kind, Span};

use super::functions::{Form, Function};
use crate::bind::is_statement_expression;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{first_word, syntax_covering};
use crate::{Bound, BoundId, Known, Name, Premise, Role, Ty};

problems! {
    /// `int Count() { return; }`
    ValueNeeded { result: Ty } => {
        code: Error(126),
        premise: Premise::Types,
        message: "`return` needs a value of type {result}",
    }

    /// `void Run() { return 1; }`
    ValueReturnedFromVoid { name: Name } => {
        code: Error(127),
        premise: Premise::Types,
        message: "{name} returns void, so its `return` takes no value",
    }

    /// `total + 1;`
    NoStatement {} => {
        code: Error(201),
        premise: Premise::Types,
        message: "the expression does nothing; only an assignment, a call, `++`, `--`, `await` \
                  or `new` can be a statement",
    }

    /// `async Task Run() { return 1; }`
    ValueReturnedFromTask { name: Name, declared: Ty } => {
        code: Error(1997),
        premise: Premise::Types,
        message: "{name} is async and returns {declared}, so its `return` takes no value",
    }

    /// `Action run = () => { return 1; };`
    ValueReturnedFromAction {} => {
        code: Error(8030),
        premise: Premise::Types,
        message: "the lambda's delegate returns void, so its `return` takes no value",
    }

    /// `Func<Task> run = async () => { return 1; };`
    ValueReturnedFromTaskLambda { declared: Ty } => {
        code: Error(8031),
        premise: Premise::Types,
        message: "the lambda is async and returns {declared}, so its `return` takes no value",
    }
}

pub(super) fn check_function(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    for &expression in &function.dropped {
        dropped_value(check, function, expression);
    }
    if function.form == Form::TopLevel {
        return top_level_returns(check, function);
    }
    let (Some(declared), Some(result)) = (function.declared, function.result(check)) else {
        return;
    };
    if !function.yields.is_empty() {
        return;
    }
    let takes_nothing = check.model.is(result, Known::Void);
    for &statement in &function.returns {
        let Bound::Return { value } = check.body.shape(statement) else { continue };
        if value.is_some() != takes_nothing {
            continue;
        }
        let keyword = first_word(check, check.body[statement].span);
        let name = function.name(check);
        match (value, function.form) {
            (None, _) => check.report(keyword, ValueNeeded { result }),
            (Some(value), _) if has_own_error(check, function, value) => {}
            (_, Form::Lambda) if declared == result => {
                check.report(keyword, ValueReturnedFromAction {});
            }
            (_, Form::Lambda) => check.report(keyword, ValueReturnedFromTaskLambda { declared }),
            _ if declared == result => check.report(keyword, ValueReturnedFromVoid { name }),
            _ => check.report(keyword, ValueReturnedFromTask { name, declared }),
        }
    }
}

/// Whether a returned value has an error, besides that a lambda's does not convert to `void`.
fn has_own_error(check: &BodyCheck<'_>, function: &Function<'_>, value: BoundId) -> bool {
    let body = check.body;
    match body.shape(value) {
        Bound::Unresolved { operands: &[inner], .. } if function.form == Form::Lambda => {
            body[inner].broken
        }
        _ => body[value].broken,
    }
}

/// Top-level statements return an `int` if any of their `return`s has a value.
fn top_level_returns(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    let body = check.body;
    let (bare, with_value): (Vec<BoundId>, Vec<_>) =
        function.returns.iter().partition(|&&it| body.children(it).next().is_none());
    for statement in bare.into_iter().filter(|_| !with_value.is_empty()) {
        let result = check.names.cx.ty(Known::Int);
        check.report(first_word(check, body[statement].span), ValueNeeded { result });
    }
}

fn dropped_value(check: &mut BodyCheck<'_>, function: &Function<'_>, expression: BoundId) {
    if function.body == Some(expression) && function.result(check).is_none() {
        return;
    }
    if let Some(span) = idle_expression(check, expression) {
        check.report(span, NoStatement {});
    }
}

/// The span of an expression, if it may not stand as a statement.
pub(super) fn idle_expression(check: &BodyCheck<'_>, expression: BoundId) -> Option<Span> {
    let span = check.body[expression].span;
    let is_parenthesized = check.text[span.range()].starts_with('(');
    let is_valid = match check.body.shape(expression) {
        Bound::Call { call, .. }
            if call.role == Role::Name
                && !is_parenthesized
                && check.text[span.range()].ends_with(')') =>
        {
            true
        }
        Bound::Assign { .. } | Bound::Await { .. } if !is_parenthesized => true,
        Bound::NameOf { .. } | Bound::DelegateCreation { .. } => false,
        _ => {
            let written = syntax_covering(check, span);
            // The node of a failed name can be narrower than what is written.
            let written = match written.parent() {
                Some(parent)
                    if !matches!(
                        parent.kind(),
                        Kind::ExpressionStatement | Kind::Arrow | Kind::Lambda | Kind::For
                    ) =>
                {
                    return None;
                }
                _ => written,
            };
            is_statement_expression(written)
        }
    };
    (!is_valid).then_some(span)
}
