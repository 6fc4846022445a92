//! Which types allow null, and whether the annotations of one type suit another.

use super::constraints::class_constraint;
use super::contracts::Marks;
use super::state::Null;
use crate::model::Cx;
use crate::{Constraints, Known, Model, Nullability, Ty, TyKind, TypeParamId, Variance};

/// Types can expand without end through variance. Deeper than this, they are taken to fit.
const MAX_DEPTH: u32 = 12;

pub(super) fn can_be_null(m: &Model, ty: Ty) -> bool {
    !(m.is_value_type(ty) || m.is_pointer(ty)) || m.is(ty, Known::Nullable)
}

/// Whether a type is a type parameter that may stand for a nullable type.
pub(super) fn is_open(m: &Model, ty: Ty) -> bool {
    let TyKind::Parameter(id) = *m.kind(ty) else { return false };
    !m.dependencies(id).into_iter().any(|id| excludes_null(m, id))
}

/// Whether one of a type parameter's own constraints rules out a nullable type argument.
fn excludes_null(m: &Model, id: TypeParamId) -> bool {
    let is_plain =
        |&ty: &Ty| !m.is_type_parameter(ty) && ty.nullability() != Nullability::Annotated;
    m.keyword_constraints(id).intersects(Constraints::STRUCT | Constraints::NOT_NULL)
        || class_constraint(m, id).is_some_and(|it| it != Nullability::Annotated)
        || m.constraint_types(id).iter().any(is_plain)
}

/// The state nearest to `null` that a type allows.
pub(super) fn limited(m: &Model, ty: Ty, null: Null) -> Null {
    if null == Null::Never || !can_be_null(m, ty) {
        Null::Never
    } else if is_open(m, ty) {
        null
    } else {
        Null::Maybe
    }
}

/// The state of a value of which only the type is known.
pub(super) fn declared_state(m: &Model, ty: Ty) -> Null {
    match ty.nullability() {
        Nullability::Annotated => limited(m, ty, Null::MaybeDefault),
        Nullability::NotAnnotated if is_open(m, ty) => Null::Maybe,
        _ if m.is(ty, Known::Nullable) => Null::Maybe,
        _ => Null::Never,
    }
}

/// Why a variable does not take a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Refusal {
    ByType,
    /// The type has no form without null, so `[DisallowNull]` alone refuses.
    ByAttribute,
}

/// Whether a variable of the type `ty`, with these marks, refuses a value in the state `null`.
pub(super) fn refusal(m: &Model, ty: Ty, marks: Marks, null: Null) -> Option<Refusal> {
    // An unknown type may be a struct.
    if null == Null::Never || m.is_unknown(ty) {
        return None;
    }
    let disallows = marks.contains(Marks::DISALLOW_NULL);
    let is_plain = ty.nullability() == Nullability::NotAnnotated;
    if !disallows && (!is_plain || marks.contains(Marks::ALLOW_NULL)) {
        return None;
    }
    if m.is_value_type(ty) || (null == Null::Maybe && is_open(m, ty)) {
        return (disallows && can_be_null(m, ty)).then_some(Refusal::ByAttribute);
    }
    Some(Refusal::ByType)
}

/// The type with no opinion on null, at any level.
pub(super) fn oblivious(m: &Model, ty: Ty) -> Ty {
    m.intern(m.kind(ty).map(|part| oblivious(m, part)))
}

/// Merges the annotations of two types that are otherwise the same. `Out` gives a type that takes
/// the values of both, and `In` one whose values both take.
pub(super) fn merged(m: &Model, first: Ty, second: Ty, variance: Variance) -> Ty {
    use Nullability::*;
    if first == second || m.is_dynamic(first) != m.is_dynamic(second) {
        return m.merge_identical(first, second);
    }
    let nullability = match (variance, first.nullability(), second.nullability()) {
        (Variance::Out, Annotated, _) | (Variance::Out, _, Annotated) => Annotated,
        (Variance::Out, Oblivious, _) | (Variance::Out, _, Oblivious) => Oblivious,
        (_, NotAnnotated, _) | (_, _, NotAnnotated) => NotAnnotated,
        (Variance::In, Oblivious, _) | (_, Oblivious, Oblivious) => Oblivious,
        (Variance::In, _, other) => other,
        _ => Annotated,
    };
    let (own, others) = (m.kind(first).components(), m.kind(second).components());
    let mut parts = own.iter().zip(&others).enumerate().map(|(position, (&own, &other))| {
        let inner = match (variance, variance_at(m, first, position)) {
            (Variance::Invariant, _) | (_, Variance::Invariant) => Variance::Invariant,
            (outer, inner) if outer == inner => Variance::Out,
            _ => Variance::In,
        };
        merged(m, own, other, inner)
    });
    let named = m.merge_identical(first, second);
    m.intern(m.kind(named).map(|part| parts.next().unwrap_or(part))).with_nullability(nullability)
}

/// How the annotations of one of a type's components may vary in a conversion.
fn variance_at(m: &Model, ty: Ty, position: usize) -> Variance {
    match m.kind(ty) {
        TyKind::Array { .. } => Variance::Out,
        TyKind::Named { def, .. } => match m.known(ty) {
            Some(Known::ValueTuple | Known::Nullable) => Variance::Out,
            Some(Known::IEquatable) => Variance::In,
            _ => m
                .type_def(*def)
                .type_params
                .get(position)
                .map_or(Variance::Invariant, |&id| m.type_param(id).variance),
        },
        _ => Variance::Invariant,
    }
}

/// Whether the annotations inside `from` suit `to`, a type that it converts to. Those of the two
/// types themselves do not count.
pub(crate) fn fits_inside(cx: Cx<'_>, from: Ty, to: Ty) -> bool {
    fits_within(cx, from, to, 0)
}

fn fits_within(cx: Cx<'_>, from: Ty, to: Ty, depth: u32) -> bool {
    let m = cx.m;
    if from.with_nullability(to.nullability()) == to || depth > MAX_DEPTH {
        return true;
    }
    let (from, to) = (m.strip_nullable(from), m.strip_nullable(to));
    match (m.kind(from), m.kind(to)) {
        (&TyKind::Array { element: own, .. }, &TyKind::Array { element, .. }) => {
            part_fits(cx, own, element, depth)
        }
        (_, TyKind::Named { args, .. }) if args.is_empty() => true,
        (&TyKind::Array { element: own, .. }, TyKind::Named { args, .. }) => {
            if m.is(to, Known::Span) {
                is_alike(m, own, args[0])
            } else {
                part_fits(cx, own, args[0], depth)
            }
        }
        (_, TyKind::Named { args, .. }) if m.is(to, Known::ReadOnlySpan) => {
            m.span_element(from).is_none_or(|own| part_fits(cx, own, args[0], depth))
        }
        (_, TyKind::Named { def, args, .. }) => {
            let is_view = |&view: &Ty| {
                m.definition(view) == Some(*def)
                    && (m.is_value_type(view) || cx.is_same_or_reference(view, to))
            };
            let fits = |view: Ty| {
                let mut pairs = m.type_args(view).iter().zip(args).enumerate();
                pairs.all(|(position, (&own, &wanted))| match variance_at(m, to, position) {
                    Variance::Out => part_fits(cx, own, wanted, depth),
                    Variance::In => part_fits(cx, wanted, own, depth),
                    Variance::Invariant => is_alike(m, own, wanted),
                })
            };
            let mut views = m.self_and_supertypes(from).filter(is_view).peekable();
            views.peek().is_none() || views.any(fits)
        }
        _ => true,
    }
}

/// Whether every value of `from` is one of `to`, as far as null goes.
fn part_fits(cx: Cx<'_>, from: Ty, to: Ty, depth: u32) -> bool {
    let m = cx.m;
    let has_no_opinion = m.is_value_type(from) || m.is_unknown(from);
    (has_no_opinion || refusal(m, to, Marks::empty(), declared_state(m, from)).is_none())
        && fits_within(cx, from, to, depth + 1)
}

/// Whether two types have the same annotations at every level. An oblivious type is like any.
pub(crate) fn is_alike(m: &Model, first: Ty, second: Ty) -> bool {
    let annotations = [first.nullability(), second.nullability()];
    let differ = annotations[0] != annotations[1]
        && !annotations.contains(&Nullability::Oblivious)
        && !m.is_value_type(first)
        && !m.is_unknown(first)
        && m.same_type(first, second);
    !differ && is_alike_inside(m, first, second)
}

pub(crate) fn is_alike_inside(m: &Model, first: Ty, second: Ty) -> bool {
    first == second
        || !m.same_type(first, second)
        || std::iter::zip(m.kind(first).components(), m.kind(second).components())
            .all(|(own, other)| is_alike(m, own, other))
}
