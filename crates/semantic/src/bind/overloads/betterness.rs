//! Which of two applicable candidates is better (the standard's "Better function member" and
//! "Better conversion from expression"). `Less` means the first, `Equal` neither.

use std::cmp::Ordering::{self, Equal};

use sharpsight_syntax::LanguageVersion;

use super::{Argument, Chosen};
use crate::bind::branches::Branching;
use crate::bind::{Binder, Pending};
use crate::{BoundId, ConversionKind, Known, RefKind, Ty, TyKind};

/// Prefers the side of which something holds, if it holds of only one.
fn prefer(first: bool, second: bool) -> Ordering {
    second.cmp(&first)
}

/// The side that is better somewhere and worse nowhere; none if they disagree.
pub(in crate::bind) fn unanimous(votes: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    votes.into_iter().try_fold(Equal, |so_far, vote| {
        (so_far == Equal || vote != so_far.reverse()).then_some(so_far.then(vote))
    })
}

impl Binder<'_, '_> {
    pub(super) fn better_member(
        &mut self,
        a: &Chosen,
        b: &Chosen,
        arguments: &[Argument],
    ) -> Ordering {
        let m = self.m;
        let pairs = || a.fits.iter().zip(&b.fits);
        if pairs().any(|(x, y)| (x.is_open || y.is_open) && !m.same_type(x.ty, y.ty)) {
            return Equal;
        }
        let votes = arguments.iter().zip(pairs()).map(|(argument, (x, y))| {
            self.better_conversion(
                argument.value,
                (x.ty, x.conversion.kind),
                (y.ty, y.conversion.kind),
            )
        });
        match unanimous(votes.collect::<Vec<_>>()) {
            Some(Equal) => {}
            decided => return decided.unwrap_or(Equal),
        }
        let by_value = || {
            let is_value = |fit: &super::Fit| fit.ref_kind == RefKind::None;
            unanimous(
                arguments
                    .iter()
                    .zip(pairs())
                    .filter(|(arg, _)| arg.ref_kind == RefKind::None)
                    .map(|(_, (x, y))| prefer(is_value(x), is_value(y))),
            )
            .unwrap_or(Equal)
        };
        let used = |c: &Chosen| {
            let fills_rest = c
                .fits
                .iter()
                .filter(|fit| usize::from(fit.parameter) + 1 == c.parameter_count)
                .count();
            if c.is_expanded { c.parameter_count - 1 + fills_rest } else { c.parameter_count }
        };
        // Like Roslyn, break these ties even where the parameter types differ.
        if used(a) != used(b) {
            return prefer(!a.is_expanded, !b.is_expanded)
                .then(prefer(used(a) == arguments.len(), used(b) == arguments.len()))
                .then_with(by_value);
        }
        if !pairs().all(|(x, y)| m.same_type(x.ty, y.ty)) {
            return by_value();
        }
        prefer(!a.is_generic, !b.is_generic)
            .then(prefer(!a.is_expanded, !b.is_expanded))
            .then_with(|| {
                if a.is_expanded { b.parameter_count.cmp(&a.parameter_count) } else { Equal }
            })
            .then_with(|| self.more_specific_member(a, b))
            .then_with(by_value)
            .then_with(|| {
                a.collection
                    .zip(b.collection)
                    .map_or(Equal, |(x, y)| self.better_collection_type(x, y))
            })
    }

    fn more_specific_member(&self, a: &Chosen, b: &Chosen) -> Ordering {
        let m = self.m;
        let declared = |chosen: &Chosen, position: u16| {
            let id = chosen.original.id;
            let receiver = (chosen.is_extension && self.m.is_in_extension_block(id))
                .then(|| m.receiver(m.member(id).owner));
            receiver
                .into_iter()
                .chain(&m.signature(id).parameters)
                .nth(position.into())
                .map(|parameter| parameter.ty)
        };
        let pairs = a
            .fits
            .iter()
            .zip(&b.fits)
            .filter_map(|(x, y)| declared(a, x.parameter).zip(declared(b, y.parameter)));
        unanimous(pairs.map(|(x, y)| self.more_specific(x, y))).unwrap_or(Equal)
    }

    pub(in crate::bind) fn more_specific(&self, a: Ty, b: Ty) -> Ordering {
        let m = self.m;
        if m.is_type_parameter(a) || m.is_type_parameter(b) {
            return prefer(!m.is_type_parameter(a), !m.is_type_parameter(b));
        }
        let (first, second) = (m.kind(a).components(), m.kind(b).components());
        let is_alike = m.definition(a) == m.definition(b) && first.len() == second.len();
        unanimous(
            first
                .into_iter()
                .zip(second)
                .filter(|_| is_alike)
                .map(|(x, y)| self.more_specific(x, y)),
        )
        .unwrap_or(Equal)
    }

    pub(in crate::bind) fn better_conversion(
        &mut self,
        value: BoundId,
        (a, to_a): (Ty, ConversionKind),
        (b, to_b): (Ty, ConversionKind),
    ) -> Ordering {
        use ConversionKind::{Branches, Collection, FunctionType, InterpolatedStringHandler, Span};
        if self.m.same_type(a, b)
            || matches!(self.pending(value).as_deref(), Some(Pending::OutVariable { .. }))
        {
            return Equal;
        }
        let by_kind = |kind| prefer(to_a == kind, to_b == kind);
        let handler = if self.node(value).constant.is_none() {
            by_kind(InterpolatedStringHandler)
        } else {
            Equal
        };
        let branches = if self.is_conditional(value) { by_kind(Branches).reverse() } else { Equal };
        let decided = handler
            .then(by_kind(FunctionType).reverse())
            .then_with(|| prefer(self.matches_exactly(value, a), self.matches_exactly(value, b)))
            .then(branches);
        match decided {
            Equal if to_a == Collection && to_b == Collection => {
                self.better_collection(value, a, b)
            }
            Equal => by_kind(Span).then_with(|| self.better_target(a, b)),
            decided => decided,
        }
    }

    fn is_conditional(&self, value: BoundId) -> bool {
        matches!(self.pending(value).as_deref(), Some(Pending::Branches(Branching::Conditional)))
    }

    fn matches_exactly(&mut self, value: BoundId, ty: Ty) -> bool {
        let m = self.m;
        if self.node(value).ty.is_some_and(|own| m.same_type(own, ty)) {
            return true;
        }
        match self.pending(value).as_deref() {
            Some(Pending::Tuple { .. }) => {
                let (elements, types) =
                    (self.node(value).children.clone(), m.tuple_elements(ty).unwrap_or_default());
                elements.len() == types.len()
                    && elements
                        .into_iter()
                        .zip(types)
                        .all(|(element, ty)| self.matches_exactly(element, ty))
            }
            Some(Pending::Lambda(lambda)) => {
                let Some(signature) = m
                    .delegate_within(ty)
                    .and_then(|delegate| m.invoke_signature(delegate))
                    .filter(|s| !m.is(s.ty, Known::Void))
                else {
                    return false;
                };
                if self
                    .inferred_return(lambda, &signature)
                    .is_some_and(|inferred| m.same_type(inferred, signature.ty))
                {
                    return true;
                }
                let Some(result) = self.lambda_result(lambda, signature.ty) else { return false };
                let returned = self.returned_values(lambda, &signature);
                !returned.is_empty()
                    && returned.into_iter().all(|value| self.matches_exactly(value, result))
            }
            _ => false,
        }
    }

    fn better_target(&self, a: Ty, b: Ty) -> Ordering {
        let (m, cx) = (self.m, self.cx);
        if m.same_type(a, b) {
            return Equal;
        }
        if let (Some(x), Some(y), true) =
            (m.span_element(a), m.span_element(b), cx.has_first_class_spans())
        {
            let is_read_only = |ty| m.is(ty, Known::ReadOnlySpan);
            if !is_read_only(a) || !is_read_only(b) {
                return if m.same_type(x, y) {
                    prefer(is_read_only(a), is_read_only(b))
                } else {
                    Equal
                };
            }
        }
        let converts =
            |from, to| cx.converts(from, to) && (!m.is_dynamic(from) || m.same_type(from, to));
        let (forth, back) = (converts(a, b), converts(b, a));
        if forth || back {
            return prefer(forth, back);
        }
        let task_result = |ty| self.async_result(ty).filter(|&result| !m.is(result, Known::Void));
        if let (Some(x), Some(y)) = (task_result(a), task_result(b)) {
            return self.better_target(x, y);
        }
        let returns = |ty| {
            m.delegate_within(ty)
                .and_then(|delegate| m.invoke_signature(delegate))
                .map(|signature| signature.ty)
        };
        if let (Some(x), Some(y)) = (returns(a), returns(b)) {
            let is_void = |ty| m.is(ty, Known::Void);
            return if is_void(x) || is_void(y) {
                prefer(!is_void(x), !is_void(y))
            } else {
                self.better_target(x, y)
            };
        }
        match (cx.numeric(m.strip_nullable(a)), cx.numeric(m.strip_nullable(b))) {
            (Some(x), Some(y)) => prefer(
                x.is_signed_integer() && y.is_unsigned_integer(),
                y.is_signed_integer() && x.is_unsigned_integer(),
            ),
            _ => Equal,
        }
    }

    fn better_collection(&mut self, value: BoundId, a: Ty, b: Ty) -> Ordering {
        let m = self.m;
        let (a, b) = (m.strip_nullable(a), m.strip_nullable(b));
        let (Some(x), Some(y)) = (self.collection_element(a), self.collection_element(b)) else {
            return Equal;
        };
        let has_span = m.span_element(a).or(m.span_element(b)).is_some();
        let by_conversion =
            if has_span { Equal } else { prefer(self.cx.converts(a, b), self.cx.converts(b, a)) };
        if by_conversion != Equal || m.same_type(x, y) {
            return by_conversion.then_with(|| self.better_collection_type(a, b));
        }
        if !self.cx.at_least(LanguageVersion::CSharp13) {
            let wins = |span: Ty, element: Ty, other: Ty, others: Ty| {
                self.is_preferred_span(span, other) && self.cx.converts(element, others)
            };
            return prefer(wins(a, x, b, y), wins(b, y, a, x));
        }
        let mut votes = Vec::new();
        for element in self.collection_values(value) {
            let kinds = [x, y].map(|ty| {
                self.conversion(element, ty)
                    .map_or(ConversionKind::Unknown, |conversion| conversion.kind)
            });
            votes.push(self.better_conversion(element, (x, kinds[0]), (y, kinds[1])));
        }
        unanimous(votes).unwrap_or(Equal)
    }

    /// Between collections of one element type.
    fn better_collection_type(&self, a: Ty, b: Ty) -> Ordering {
        if self.m.span_element(a).or(self.m.span_element(b)).is_none() {
            return prefer(self.cx.converts(a, b), self.cx.converts(b, a));
        }
        prefer(self.is_preferred_span(a, b), self.is_preferred_span(b, a))
    }

    fn is_preferred_span(&self, span: Ty, other: Ty) -> bool {
        let m = self.m;
        let is_array_like = matches!(m.kind(other), TyKind::Array { .. })
            || m.array_interface_element(other).is_some();
        (m.is(span, Known::ReadOnlySpan) && m.is(other, Known::Span))
            || (m.span_element(span).is_some() && is_array_like)
    }
}
