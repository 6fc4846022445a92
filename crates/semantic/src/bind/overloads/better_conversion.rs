//! To which of two types an argument converts better (the standard's "Better conversion from
//! expression").
//!
//! Each function here gives a [preference](super::preference), and its example names the winner
//! first.

use std::cmp::Ordering::{self, Equal};

use sharpsight_syntax::LanguageVersion;

use super::preference::{prefer, unanimous};
use crate::bind::branches::Branching;
use crate::bind::lambdas::Lambda;
use crate::bind::{Binder, Pending};
use crate::{BoundId, ConversionKind, Known, Ty, TyKind};

/// A type that a value converts to, and how it does.
#[derive(Clone, Copy)]
pub(in crate::bind) struct Target {
    pub ty: Ty,
    pub conversion: ConversionKind,
}

impl<'t> Binder<'_, 't> {
    pub(in crate::bind) fn better_conversion(
        &mut self,
        value: BoundId,
        a: Target,
        b: Target,
    ) -> Ordering {
        let is_out_variable =
            || matches!(self.pending(value).as_deref(), Some(Pending::OutVariable { .. }));
        if self.m.same_type(a.ty, b.ty) || is_out_variable() {
            return Equal;
        }
        self.prefer_string_handler(value, a, b)
            .then_with(|| prefer_delegate_to_natural_type(a, b))
            .then_with(|| self.prefer_exact_match(value, a, b))
            .then_with(|| self.prefer_own_type_of_conditional(value, a, b))
            .then_with(|| {
                let is_collection =
                    |target: Target| target.conversion == ConversionKind::Collection;
                if is_collection(a) && is_collection(b) {
                    self.better_collection_conversion(value, a.ty, b.ty)
                } else {
                    prefer_span_conversion(a, b).then_with(|| self.better_target(a.ty, b.ty))
                }
            })
    }

    /// An interpolated string handler over `string`, for `$"{count} items"`. A string that is a
    /// constant needs no handler.
    fn prefer_string_handler(&self, value: BoundId, a: Target, b: Target) -> Ordering {
        if self.node(value).constant.is_some() {
            return Equal;
        }
        let is_handler = |it: Target| it.conversion == ConversionKind::InterpolatedStringHandler;
        prefer(is_handler(a), is_handler(b))
    }

    /// `int` over `long`, for `1`.
    fn prefer_exact_match(&mut self, value: BoundId, a: Target, b: Target) -> Ordering {
        prefer(self.matches_exactly(value, a.ty), self.matches_exactly(value, b.ty))
    }

    /// `long` over `short`, for `flag ? 1 : 2`. Its own type, `int`, converts to `long`, whereas
    /// only its branches convert to `short`.
    fn prefer_own_type_of_conditional(&self, value: BoundId, a: Target, b: Target) -> Ordering {
        if !matches!(
            self.pending(value).as_deref(),
            Some(Pending::Branches(Branching::Conditional))
        ) {
            return Equal;
        }
        prefer(a.conversion != ConversionKind::Branches, b.conversion != ConversionKind::Branches)
    }

    /// The standard's "Exactly matching expression".
    fn matches_exactly(&mut self, value: BoundId, ty: Ty) -> bool {
        if self.node(value).ty.is_some_and(|own| self.m.same_type(own, ty)) {
            return true;
        }
        match self.pending(value).as_deref() {
            Some(Pending::Tuple { .. }) => {
                let elements = self.node(value).children.clone();
                let types = self.m.tuple_elements(ty).unwrap_or_default();
                elements.len() == types.len()
                    && elements.into_iter().zip(types).all(|(it, ty)| self.matches_exactly(it, ty))
            }
            Some(Pending::Lambda(lambda)) => self.lambda_matches_exactly(lambda, ty),
            _ => false,
        }
    }

    /// A lambda matches a delegate exactly if what it returns does: `() => 1` matches `Func<int>`,
    /// and not `Func<long>`.
    fn lambda_matches_exactly(&mut self, lambda: &Lambda<'t>, ty: Ty) -> bool {
        let m = self.m;
        let Some(signature) = m.delegate_within(ty).and_then(|it| m.invoke_signature(it)) else {
            return false;
        };
        if m.is(signature.ty, Known::Void) {
            return false;
        }
        let inferred = self.inferred_return(lambda, &signature);
        if inferred.is_some_and(|inferred| m.same_type(inferred, signature.ty)) {
            return true;
        }
        let Some(result) = self.lambda_result(lambda, signature.ty) else { return false };
        let returned = self.returned_values(lambda, &signature);
        !returned.is_empty() && returned.into_iter().all(|it| self.matches_exactly(it, result))
    }

    /// Which of two types is the better one to convert to, whatever the value is (the standard's
    /// "Better conversion target"). The first rule that speaks of both types decides.
    fn better_target(&self, a: Ty, b: Ty) -> Ordering {
        if self.m.same_type(a, b) {
            return Equal;
        }
        self.prefer_read_only_span(a, b)
            .or_else(|| self.prefer_narrower_type(a, b))
            .or_else(|| self.prefer_better_task_result(a, b))
            .or_else(|| self.prefer_better_delegate_result(a, b))
            .or_else(|| self.prefer_signed_integer(a, b))
            .unwrap_or(Equal)
    }

    /// `ReadOnlySpan<int>` over `Span<int>`, since C# 14. Two read-only spans compare like any
    /// other types.
    fn prefer_read_only_span(&self, a: Ty, b: Ty) -> Option<Ordering> {
        let m = self.m;
        let (element_of_a, element_of_b) = (m.span_element(a)?, m.span_element(b)?);
        let is_read_only = |ty| m.is(ty, Known::ReadOnlySpan);
        if !self.cx.has_first_class_spans() || is_read_only(a) && is_read_only(b) {
            return None;
        }
        if !m.same_type(element_of_a, element_of_b) {
            return Some(Equal);
        }
        Some(prefer(is_read_only(a), is_read_only(b)))
    }

    /// `long` over `double`, and `string` over `object`: the type that converts to the other.
    fn prefer_narrower_type(&self, a: Ty, b: Ty) -> Option<Ordering> {
        // A `dynamic` value converts to anything, but that does not make the type narrow.
        let converts = |from, to| self.cx.converts(from, to) && !self.m.is_dynamic(from);
        let (forth, back) = (converts(a, b), converts(b, a));
        (forth || back).then_some(prefer(forth, back))
    }

    /// `Task<long>` over `Task<double>`.
    fn prefer_better_task_result(&self, a: Ty, b: Ty) -> Option<Ordering> {
        let result = |ty| self.async_result(ty).filter(|&result| !self.m.is(result, Known::Void));
        Some(self.better_target(result(a)?, result(b)?))
    }

    /// `Func<long>` over `Func<double>`, and either over `Action`.
    fn prefer_better_delegate_result(&self, a: Ty, b: Ty) -> Option<Ordering> {
        let m = self.m;
        let result = |ty| Some(m.invoke_signature(m.delegate_within(ty)?)?.ty);
        let (x, y) = (result(a)?, result(b)?);
        let is_void = |ty| m.is(ty, Known::Void);
        if is_void(x) || is_void(y) {
            return Some(prefer(!is_void(x), !is_void(y)));
        }
        Some(self.better_target(x, y))
    }

    /// `int` over `uint`, for a `ushort`.
    fn prefer_signed_integer(&self, a: Ty, b: Ty) -> Option<Ordering> {
        let numeric = |ty| self.cx.numeric(self.m.strip_nullable(ty));
        let (x, y) = (numeric(a)?, numeric(b)?);
        let wins =
            |own: Known, other: Known| own.is_signed_integer() && other.is_unsigned_integer();
        Some(prefer(wins(x, y), wins(y, x)))
    }

    /// To which of two collection types `[1, 2]` converts better.
    fn better_collection_conversion(&mut self, value: BoundId, a: Ty, b: Ty) -> Ordering {
        let m = self.m;
        let (a, b) = (m.strip_nullable(a), m.strip_nullable(b));
        let (Some(x), Some(y)) = (self.collection_element(a), self.collection_element(b)) else {
            return Equal;
        };
        if m.same_type(x, y) {
            return self.better_collection_type(a, b);
        }
        if !self.has_span(a, b) {
            let narrower = prefer(self.cx.converts(a, b), self.cx.converts(b, a));
            if narrower != Equal {
                return narrower;
            }
        }
        if self.cx.at_least(LanguageVersion::CSharp13) {
            return self.better_element_conversions(value, x, y);
        }
        // C# 12 did not look at the elements that are written, only at their types.
        prefer(
            self.is_preferred_span(a, b) && self.cx.converts(x, y),
            self.is_preferred_span(b, a) && self.cx.converts(y, x),
        )
    }

    /// `List<int>` over `List<long>`, for `[1, 2]`. `a` and `b` are the element types.
    fn better_element_conversions(&mut self, collection: BoundId, a: Ty, b: Ty) -> Ordering {
        let votes = self.collection_values(collection).into_iter().map(|element| {
            let [a, b] = [a, b].map(|ty| {
                let found = self.conversion(element, ty);
                Target { ty, conversion: found.map_or(ConversionKind::Unknown, |it| it.kind) }
            });
            self.better_conversion(element, a, b)
        });
        unanimous(votes).unwrap_or(Equal)
    }

    /// `List<int>` over `IEnumerable<int>`, and `ReadOnlySpan<int>` over `int[]`. The two have one
    /// element type.
    pub(super) fn better_collection_type(&self, a: Ty, b: Ty) -> Ordering {
        if self.has_span(a, b) {
            prefer(self.is_preferred_span(a, b), self.is_preferred_span(b, a))
        } else {
            prefer(self.cx.converts(a, b), self.cx.converts(b, a))
        }
    }

    fn has_span(&self, a: Ty, b: Ty) -> bool {
        self.m.span_element(a).is_some() || self.m.span_element(b).is_some()
    }

    /// `ReadOnlySpan<T>` is preferred to `Span<T>`, and both are to an array and its interfaces.
    fn is_preferred_span(&self, span: Ty, other: Ty) -> bool {
        let m = self.m;
        let is_array_like = matches!(m.kind(other), TyKind::Array { .. })
            || m.array_interface_element(other).is_some();
        m.is(span, Known::ReadOnlySpan) && m.is(other, Known::Span)
            || m.span_element(span).is_some() && is_array_like
    }
}

/// `Func<int>` over `Delegate` or `object`, for `() => 1`, which converts to those only by way of
/// its natural type.
fn prefer_delegate_to_natural_type(a: Target, b: Target) -> Ordering {
    let is_direct = |target: Target| target.conversion != ConversionKind::FunctionType;
    prefer(is_direct(a), is_direct(b))
}

/// `ReadOnlySpan<int>` over `IEnumerable<int>`, for an `int[]`, since C# 14.
fn prefer_span_conversion(a: Target, b: Target) -> Ordering {
    prefer(a.conversion == ConversionKind::Span, b.conversion == ConversionKind::Span)
}
