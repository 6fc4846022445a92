//! Jumps that have nowhere to go (the standard's "Jump statements").

use super::Rule;
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::{Bound, Premise};

pub(super) const RULES: &[Rule] = &[Rule::Failure(missing_label), Rule::Body(stray_jumps)];

problems! {
    /// `goto done;`, with no `done:` in scope.
    NoSuchLabel {} => {
        code: Error(159),
        premise: Premise::Types,
        message: "there is no such label",
    }

    /// `break;` outside any loop or `switch`, or `continue;` outside any loop.
    NoEnclosingLoop {} => {
        code: Error(139),
        premise: Premise::Types,
        message: "there is no loop to break out of or continue",
    }
}

fn missing_label(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    if let Mistake::NoSuchLabel = failure.mistake {
        check.report(failure.unresolved.site, NoSuchLabel {});
    }
}

fn stray_jumps(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let is_target: fn(Bound<'_>) -> bool = match body.shape(id) {
            Bound::Break => |outer| is_loop(outer) || matches!(outer, Bound::Switch { .. }),
            Bound::Continue => is_loop,
            _ => continue,
        };
        if !check.ancestors(id).any(|outer| is_target(body.shape(outer))) {
            check.report(body[id].span, NoEnclosingLoop {});
        }
    }
}

fn is_loop(statement: Bound<'_>) -> bool {
    matches!(
        statement,
        Bound::While { .. } | Bound::Do { .. } | Bound::For { .. } | Bound::ForEach { .. }
    )
}
