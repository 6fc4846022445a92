//! The warnings of nullable reference types, and the errors of a misplaced `?` or `!`.

mod annotations;
mod constraints;
mod constructors;
mod inheritance;
mod mismatches;
mod promises;
mod values;

use sharpsight_syntax::{Span, Tree};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::{Model, Place};

pub(super) const FAMILIES: &[&[Rule]] = &[
    values::RULES,
    constructors::RULES,
    constraints::RULES,
    inheritance::RULES,
    annotations::RULES,
];

/// Whether nullable warnings are on where a span of a declaration's file starts.
fn has_warnings(model: &Model, tree: &Tree, place: Place, span: Span) -> bool {
    let by_project = model.input(place.file.compilation).nullable_warnings;
    tree.nullable_context(span.start).warnings.unwrap_or(by_project)
}

/// Whether they may be on anywhere in a body.
fn may_warn(check: &BodyCheck<'_>) -> bool {
    let span = check.site.span;
    has_warnings(check.model, check.tree, check.site.place, span)
        || check.text[span.range()].contains("#nullable")
}

/// Whether a value may be null, at a place where nullable warnings are on.
pub(super) fn is_warned_of_null(check: &BodyCheck<'_>, value: crate::BoundId) -> bool {
    let (model, body) = (check.model, check.body);
    has_warnings(model, check.tree, check.site.place, body[value].span)
        && model.null_flow(check.tree, check.site, body).state(value)
            == Some(crate::NullState::MaybeNull)
}
