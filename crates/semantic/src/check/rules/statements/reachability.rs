//! Code that nothing leads to, and ends that must not be reached (the standard's "End points and
//! reachability").

use super::functions::{Form, Function};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::first_word;
use crate::flow::{Reach, paths_through};
use crate::{Bound, BoundId, Known, Name, Premise, Ty};

problems! {
    /// `int Count() { if (ready) return 1; }`
    MissingReturn { name: Name } => {
        code: Error(161),
        premise: Premise::Types,
        message: "{name} can reach its end without returning a value",
    }

    /// `return; Save();`
    UnreachableCode {} => {
        code: Warning(162),
        premise: Premise::Types,
        message: "this code can never run",
    }

    /// `case 1: Save(); case 2: break;`
    FallsThrough { label: String } => {
        code: Error(163),
        premise: Premise::Types,
        message: "the section of `{label}` runs into the next; end it with `break` or `return`",
    }

    /// `Func<int> count = () => { };`
    MissingReturnInLambda { delegate: Ty } => {
        code: Error(1643),
        premise: Premise::Types,
        message: "the lambda can reach its end without returning a value, which {delegate} needs",
    }

    /// `switch (n) { default: Save(); }`
    FallsOut { label: String } => {
        code: Error(8070),
        premise: Premise::Types,
        message: "the section of `{label}` runs out of its `switch`; end it with `break` or \
                  `return`",
    }
}

pub(super) fn check_function(check: &mut BodyCheck<'_>, function: &Function<'_>) {
    let body = check.body;
    let is_block =
        |&id: &BoundId| matches!(body.shape(id), Bound::Block { .. } | Bound::Root { .. });
    let Some(block) = function.body.filter(is_block) else { return };
    let paths = paths_through(check.names.cx, body, block);
    for statement in paths.unreachable {
        check.report(first_word(check, body[statement].span), UnreachableCode {});
    }
    for section in paths.open_sections {
        open_section(check, section);
    }
    if paths.end != Reach::Reachable || !needs_value(check, function) {
        return;
    }
    let location = function.location(check);
    match (function.form, body[function.node].ty) {
        (Form::Lambda, Some(delegate)) => {
            check.report(location, MissingReturnInLambda { delegate })
        }
        _ => check.report(location, MissingReturn { name: function.name(check) }),
    }
}

fn needs_value(check: &BodyCheck<'_>, function: &Function<'_>) -> bool {
    let model = check.model;
    let is_iterator = function.form != Form::Lambda && !function.yields.is_empty();
    let Some(declared) = function.declared.filter(|_| !is_iterator) else {
        return false;
    };
    match function.result(check) {
        // A lambda whose result is unknown may be one that returns nothing.
        Some(result) if function.form == Form::Lambda && model.is_unknown(result) => false,
        Some(result) => !model.is(result, Known::Void),
        None => function.form != Form::Lambda && !model.is_unknown(declared),
    }
}

fn open_section(check: &mut BodyCheck<'_>, section: BoundId) {
    let body = check.body;
    let Bound::SwitchSection { labels: &[.., last], .. } = body.shape(section) else { return };
    let span = body[last].span;
    let label = check.text[span.range()].to_owned();
    let switch = check.ancestors(section).next();
    if switch.and_then(|switch| body.children(switch).next_back()) == Some(section) {
        check.report(span, FallsOut { label });
    } else {
        check.report(span, FallsThrough { label });
    }
}
