//! The lambdas in which the compiler reports nothing.
//!
//! It reports the errors in a lambda's body when it converts the lambda to a delegate with the
//! right parameters, or tries to for a call. In `missing.Run(() => absent)` it never gets that far,
//! so `absent` goes unmentioned.

use sharpsight_syntax::Span;

use crate::bind::{LambdaReason, Mistake, Reason};
use crate::{Body, Bound, BoundId, Cause, Model, Role, Unresolved};

/// The spans of the bodies of those lambdas.
pub(super) fn unreported_spans(model: &Model, body: &Body, nodes: &[BoundId]) -> Vec<Span> {
    let mut spans = Vec::new();
    for &parent in nodes {
        let failure = match body.shape(parent) {
            Bound::Unresolved { failure, .. } => Some(failure),
            _ => None,
        };
        for child in body.children(parent) {
            let Bound::Lambda { body: inside, .. } = body.shape(child) else { continue };
            let cause = body[child].ty.and_then(|ty| model.unknown_cause(ty));
            let is_reported = match failure.and_then(|failure| failure.mistake.as_ref()) {
                Some(Mistake::UnfitLambda { flaw, .. }) => {
                    matches!(flaw.reason, LambdaReason::Body | LambdaReason::AsyncResult)
                }
                // With its packages, the compiler would know the lambda's type.
                _ if cause.is_none_or(|cause| cause == Cause::MissingReference) => true,
                _ => failure.is_some_and(|failure| has_tried_lambdas(model, failure)),
            };
            if !is_reported {
                spans.push(body[inside].span);
            }
        }
    }
    spans
}

/// Whether a failed call had candidates for which its lambdas were bound.
fn has_tried_lambdas(model: &Model, call: &Unresolved) -> bool {
    match &call.mistake {
        Some(Mistake::NoConstructor { created, .. }) => !model.is_unknown(*created),
        Some(mistake) if mistake.misfit().is_some_and(|it| it.reason == Reason::OtherReceiver) => {
            false
        }
        _ => call.role == Role::Query || !call.candidates.is_empty(),
    }
}
