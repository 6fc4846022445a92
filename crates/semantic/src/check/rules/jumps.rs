//! Jumps that have nowhere to go (the standard's "Jump statements").

use super::Rule;
use crate::Premise;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;

pub(super) const RULES: &[Rule] = &[Rule::Failure(missing_label)];

problems! {
    /// `goto done;`, with no `done:` in scope.
    NoSuchLabel {} => {
        code: Error(159),
        premise: Premise::Types,
        message: "there is no such label",
    }
}

fn missing_label(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    if let Mistake::NoSuchLabel = failure.mistake {
        check.report(failure.unresolved.site, NoSuchLabel {});
    }
}
