//! The one type that suits all the bounds of a type parameter (the standard's "Fixing").

use super::bounds::{Relation, TypeBound};
use crate::conversions::Source;
use crate::model::Cx;
use crate::{Ty, TyList};

/// Only the bounds themselves are candidates. With the lower bounds `int` and `long` the answer is
/// `long`. With `Cat` and `Dog` there is none, although both are `Animal`s.
pub(super) fn type_within(cx: Cx<'_>, bounds: &[TypeBound]) -> Option<Ty> {
    let m = cx.m;
    let is_known_exactly =
        |bound: &TypeBound| bound.relation == Relation::Exact && !m.is_unknown(bound.ty);
    let has_exact = bounds.iter().any(is_known_exactly);
    // An unknown type could be the widest of all, unless an exact bound leaves no choice.
    if !has_exact && let Some(unknown) = bounds.iter().find(|bound| m.is_unknown(bound.ty)) {
        return Some(unknown.ty);
    }

    let mut candidates = TyList::new();
    for bound in bounds.iter().filter(|bound| !has_exact || is_known_exactly(bound)) {
        // One type can be spelled in several ways, as `object` and `dynamic` are.
        match candidates.iter_mut().find(|other| m.same_type(**other, bound.ty)) {
            Some(other) => *other = m.merge_identical(*other, bound.ty),
            None => candidates.push(bound.ty),
        }
    }
    candidates.retain(|&mut candidate| bounds.iter().all(|&bound| suits(cx, candidate, bound)));

    let is_widest =
        |&candidate: &Ty| candidates.iter().all(|&other| converts(cx, other, candidate));
    let mut widest = candidates.iter().copied().filter(is_widest);
    let first = widest.next()?;
    // A type with an unknown part converts both ways, so a second such type is no rival.
    (widest.next().is_none() || m.unknown_within(first).is_some()).then_some(first)
}

fn suits(cx: Cx<'_>, candidate: Ty, bound: TypeBound) -> bool {
    match bound.relation {
        Relation::Exact => {
            cx.m.same_type(bound.ty, candidate) || cx.m.unknown_within(bound.ty).is_some()
        }
        Relation::Lower => converts(cx, bound.ty, candidate),
        Relation::Upper => converts(cx, candidate, bound.ty),
    }
}

/// A `dynamic` value converts to anything, but the type `dynamic` converts to nothing else.
fn converts(cx: Cx<'_>, from: Ty, to: Ty) -> bool {
    cx.m.same_type(from, to)
        || !cx.m.is_dynamic(from) && cx.implicit(Source::Type(from), to).is_some()
}
