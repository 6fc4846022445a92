//! Values that cannot be taken apart (the standard's "Deconstruction").

use sharpsight_syntax::{Shape, Span};

use super::Rule;
use super::declarations::{has_no_type, is_var};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_of;
use crate::{Bound, BoundId, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(deconstructions)];

problems! {
    /// `var (a, b) = 5;`
    NoDeconstruct { ty: Ty, count: usize } => {
        code: Error(8129),
        premise: Premise::Types,
        message: "{ty} has no Deconstruct with {count} out parameters",
    }

    /// `var (a, b) = missing;`
    UntypedPart { name: String } => {
        code: Error(8130),
        premise: Premise::Types,
        message: "the type of {name} cannot be inferred",
    }

    /// `var (a, b) = null;`
    UntypedValue {} => {
        code: Error(8131),
        premise: Premise::Types,
        message: "the value has no type, so it cannot be taken apart",
    }

    /// `var (a, b) = (1, 2, 3);`
    WrongPartCount { ty: Ty, count: usize } => {
        code: Error(8132),
        premise: Premise::Types,
        message: "{ty} cannot be taken apart into {count} variables",
    }

    /// `var (a, _) = missing;`
    UntypedDiscard {} => {
        code: Error(8183),
        premise: Premise::Types,
        message: "the type of the discard cannot be inferred",
    }
}

fn deconstructions(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let (assignment, whole) = match body.shape(id) {
            Bound::ForEach { source, variable, .. } => {
                (variable, Span::new(body[variable].span.start, body[source].span.end))
            }
            Bound::ExpressionStatement { expression } => (expression, body[expression].span),
            _ => continue,
        };
        if let Bound::Assign { target, value } = body.shape(assignment) {
            parts(check, whole, target, value);
        }
    }
}

/// `whole` is the text of the deconstruction.
fn parts(check: &mut BodyCheck<'_>, whole: Span, target: BoundId, value: BoundId) {
    let body = check.body;
    let Bound::Tuple { elements: targets } = body.shape(target) else { return };
    let values = match body.shape(value) {
        Bound::Deconstructed { source, .. }
            if let Bound::Unresolved { .. } = body.shape(source) =>
        {
            return failed(check, whole, target, source);
        }
        Bound::Deconstructed { parts: values, .. } | Bound::Tuple { elements: values } => values,
        _ => return,
    };
    if values.iter().zip(targets).any(|(&value, &target)| {
        matches!(body.shape(target), Bound::Declare { .. }) && has_no_type(check, value)
    }) {
        for variable in inferred_variables(check, target) {
            let span = body[variable].span;
            check.report(span, UntypedPart { name: check.text[span.range()].to_owned() });
        }
    }
    for (&target, &value) in targets.iter().zip(values) {
        parts(check, whole, target, value);
    }
}

fn failed(check: &mut BodyCheck<'_>, whole: Span, target: BoundId, source: BoundId) {
    let (model, body) = (check.model, check.body);
    let Some(value) = body.children(source).next() else { return };
    let count = body.children(target).count();
    match body[value].ty {
        Some(ty) if model.tuple_elements(ty).is_some() => {
            return check.report(whole, WrongPartCount { ty, count });
        }
        Some(ty) if check.is_whole(ty) && !body[value].broken => {
            check.report_after(whole, body[value].span, NoDeconstruct { ty, count });
        }
        Some(_) => {}
        None => check.report(body[value].span, UntypedValue {}),
    }
    for variable in inferred_variables(check, target) {
        let span = body[variable].span;
        check.report_after(whole, span, UntypedPart { name: check.text[span.range()].to_owned() });
        if let Bound::Discard = body.shape(variable) {
            check.report_after(whole, span, UntypedDiscard {});
        }
    }
}

/// The variables and discards among the targets that have no written type.
fn inferred_variables(check: &BodyCheck<'_>, target: BoundId) -> Vec<BoundId> {
    let body = check.body;
    let is_inferred = |&id: &BoundId| {
        let written = syntax_of(check, id);
        let mut declarations = std::iter::once(written).chain(written.parent());
        !declarations
            .any(|it| matches!(it.shape(), Shape::Declaration { ty, .. } if !is_var(check, ty)))
    };
    let is_new = |&id: &BoundId| matches!(body.shape(id), Bound::Declare { .. } | Bound::Discard);
    body.subtree(target).filter(is_new).filter(is_inferred).collect()
}
