//! Values that do not convert to the type that is asked for (the standard's "Conversions").

use super::Rule;
use super::mismatches::mismatch;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::{Bound, Known};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_conversion)];

fn failed_conversion(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    // The default value of a parameter has problems of its own.
    let parent = check.ancestors(failure.node).next();
    if parent.is_some_and(|parent| matches!(check.body.shape(parent), Bound::Parameter { .. })) {
        return;
    }
    if let Mistake::NoImplicitConversion { value, to } | Mistake::NoExplicitConversion { value, to } =
        *failure.mistake
        && !check.body[value].broken
        && !check.model.is(to, Known::Void)
    {
        mismatch(check, failure, value, to);
    }
}
