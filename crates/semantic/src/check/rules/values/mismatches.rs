//! Values with a type that does not convert to their target (the standard's "Conversions").

use super::constants::{CastOverflow, ConstantOutOfRange};
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::check::rules::variables::assignments::is_unassignable;
use crate::conversions::{Source, Written};
use crate::{Bound, BoundId, Constant, Known, Premise, Ty};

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

    /// `int count = 1L;`
    CastNeeded { to: Ty, from: Ty } => {
        code: Error(266),
        premise: Premise::Types,
        message: "{from} converts to {to} only with a cast",
    }

    /// `T item = null;`
    NullToTypeParameter { to: Ty } => {
        code: Error(403),
        premise: Premise::Types,
        message: "{to} may be a type that cannot be null; write `default`",
    }

    /// `float size = length;`, where a `Length` converts to both `int` and `uint`.
    AmbiguousConversion { to: Ty, from: Ty } => {
        code: Error(457),
        premise: Premise::Types,
        message: "several operators convert {from} to {to}, and none is best",
    }

    /// `float ratio = 1.5;`
    SuffixNeeded { to: Ty, suffix: &'static str } => {
        code: Error(664),
        premise: Premise::Types,
        message: "the literal is a double; add `{suffix}` to make it a {to}",
    }

    /// `async Task<int> Count() { return Task.FromResult(1); }`
    TaskReturned { from: Ty, to: Ty } => {
        code: Error(4016),
        premise: Premise::Types,
        message: "the method is async, so it returns the {to} and not a {from}; add `await`",
    }

    /// `int[] counts = stackalloc int[1];`
    StackAllocMismatch { to: Ty, from: Ty } => {
        code: Error(8346),
        premise: Premise::Types,
        message: "`stackalloc` gives a {from} or a pointer, and not {to}",
    }
}

/// Words the failed conversion of a `value` that is no function.
pub(super) fn mismatch(check: &mut BodyCheck<'_>, failure: &Failure<'_>, value: BoundId, to: Ty) {
    let (model, body) = (check.model, check.body);
    let span = bare(check, body[failure.node].span);
    let is_cast = matches!(failure.mistake, Mistake::NoExplicitConversion { .. });
    let parent = check.ancestors(failure.node).next().map(|parent| body.shape(parent));
    if matches!(parent, Some(Bound::Assign { target, .. }) if is_unassignable(check, target)) {
        return;
    }
    let Some(from) = body[value].ty else {
        return match body[value].constant {
            Some(Constant::Null) if model.is_type_parameter(to) && !is_cast => {
                check.report(span, NullToTypeParameter { to });
            }
            Some(Constant::Null) => check.report(span, NullToValueType { to }),
            _ => {}
        };
    };
    // What is passed by `ref` is not converted, and the rules for references say so.
    if model.same_type(from, to)
        || !check.is_whole(from)
        || matches!(body.shape(value), Bound::Ref { .. })
    {
        return;
    }
    let source = Source::of(from, body[value].constant.as_ref());
    let written = if is_cast { Written::AsCast } else { Written::Implicitly };
    if let Bound::StackAlloc { .. } = body.shape(value) {
        check.report(span, StackAllocMismatch { to, from });
    } else if check.names.cx.has_conversion_operators(source, to, written) {
        let span = if is_cast { span } else { bare(check, body[value].span) };
        check.report(span, AmbiguousConversion { to, from });
    } else if is_cast {
        check.report(span, NoExplicitConversion { to, from });
    } else if !is_part(check, failure.node) && check.names.cx.explicit(source, to).is_some() {
        needs_cast(check, failure.node, value, from, to);
    } else if is_task_for_its_result(check, failure.node, from, to) {
        check.report(span, TaskReturned { from, to });
    } else {
        check.report(span, NoImplicitConversion { to, from });
    }
}

/// Whether an async function returns its own sort of task, in place of the result.
fn is_task_for_its_result(check: &BodyCheck<'_>, value: BoundId, from: Ty, to: Ty) -> bool {
    let model = check.model;
    let is_returned = check
        .ancestors(value)
        .next()
        .is_some_and(|it| matches!(check.body.shape(it), Bound::Return { .. }));
    let is_in_member = !check.ancestors(value).any(|it| check.body.shape(it).is_function());
    let declared = match check.site.owner {
        Some(crate::Symbol::Member(id)) => model.signature(id).ty,
        _ => return false,
    };
    is_returned && is_in_member && model.same_type(declared, from) && !model.same_type(from, to)
}

/// Whether a value is an element or a branch of what is converted. Of those the compiler never says
/// that a cast would help.
fn is_part(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let Some(parent) = check.ancestors(id).next() else { return false };
    match check.body.shape(parent) {
        Bound::Conditional { condition, .. } => condition != id,
        Bound::SwitchArm { value, .. } => value == id,
        Bound::Tuple { .. } | Bound::Collection { .. } | Bound::Spread { .. } => true,
        _ => false,
    }
}

fn needs_cast(check: &mut BodyCheck<'_>, failed: BoundId, value: BoundId, from: Ty, to: Ty) {
    let (model, body) = (check.model, check.body);
    let span = bare(check, body[failed].span);
    let is_literal = matches!(body.shape(value), Bound::Literal) && body[value].span.covers(span);
    let is_out_of_range = match (model.known(from), check.names.cx.numeric(to)) {
        (Some(Known::Double), Some(Known::Float)) if is_literal => {
            return check.report(span, SuffixNeeded { to, suffix: "f" });
        }
        (Some(Known::Double), Some(Known::Decimal)) if is_literal => {
            return check.report(span, SuffixNeeded { to, suffix: "m" });
        }
        // These are the conversions that would be implicit for a constant in range.
        (Some(Known::Int), Some(target)) => !matches!(target, Known::Char | Known::NUInt),
        (Some(Known::Long), target) => target == Some(Known::ULong),
        _ => false,
    };
    if !is_out_of_range || body[value].constant.is_none() {
        return check.report(span, CastNeeded { to, from });
    }
    check.report(span, ConstantOutOfRange { to });
    // The compiler goes on to cast a value that is returned, and reports that too.
    let parent = check.ancestors(failed).next().map(|parent| body.shape(parent));
    if let Some(Bound::Return { .. }) = parent {
        check.report(span, CastOverflow { to });
    }
}
