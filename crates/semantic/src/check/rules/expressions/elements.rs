//! The indices of an array (the standard's "Array access").

use sharpsight_syntax::{Node, RefKind, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_spanning;
use crate::{Bound, Premise, Ty, TyKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(array_accesses)];

problems! {
    /// `counts[1, 2]`, for an `int[]`.
    IndexCount { array: Ty, rank: usize } => {
        code: Error(22),
        premise: Premise::Types,
        message: "wrong number of indices for {array}, which takes {rank}",
    }

    /// `counts[ref position]`
    IndexByReference {} => {
        code: Error(1615),
        premise: Premise::Types,
        message: "an index of an array is passed by value",
    }

    /// `counts[position: 1]`
    NamedIndex {} => {
        code: Error(1742),
        premise: Premise::Types,
        message: "an index of an array has no name",
    }
}

fn array_accesses(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let Bound::ArrayAccess { receiver, indices } = body.shape(id) else { continue };
        let (span, Some(array)) = (body[id].span, body[receiver].ty) else { continue };
        let TyKind::Array { rank, .. } = *check.model.kind(array) else { continue };
        if indices.len() != usize::from(rank) {
            check.report(span, IndexCount { array, rank: rank.into() });
            continue;
        }
        // Nearly every index follows its bracket or comma at once, and then needs no closer look.
        let is_bare =
            |&index| check.text[..body[index].span.start as usize].trim_end().ends_with(['[', ',']);
        if !indices.iter().all(is_bare)
            && let Some(Shape::ElementAccess { args, .. }) =
                syntax_spanning(check, span).map(Node::shape)
        {
            for argument in args {
                match argument.shape() {
                    Shape::Argument { name: Some(_), .. } => check.report(span, NamedIndex {}),
                    Shape::Argument { ref_kind, expr, .. } if ref_kind != RefKind::None => {
                        check.report(expr.span(), IndexByReference {});
                    }
                    _ => {}
                }
            }
        }
    }
}
