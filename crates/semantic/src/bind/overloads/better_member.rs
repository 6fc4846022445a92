//! Which of two applicable members is better (the standard's "Better function member").
//!
//! The conversions of the arguments decide. Only if they favour neither member are the tie-breaks
//! asked, in order. Each function here gives a [preference](super::preference), and its example
//! names the winner first.

use std::cmp::Ordering::{self, Equal};

use super::preference::{prefer, unanimous};
use super::{Applicable, Argument, Fit, Target};
use crate::bind::{Binder, Pending};
use crate::{RefKind, Ty};

/// Which lambdas among the arguments have a say.
#[derive(Clone, Copy, PartialEq)]
enum Lambdas {
    All,
    /// Those to which both members give the same parameters.
    Comparable,
}

impl Binder<'_, '_> {
    pub(super) fn better_member(
        &mut self,
        a: &Applicable,
        b: &Applicable,
        arguments: &[Argument],
    ) -> Ordering {
        // An argument of unknown type could favour either, unless both take it as the same type.
        let could_go_either_way =
            |(x, y): (&Fit, &Fit)| (x.is_open || y.is_open) && !self.m.same_type(x.ty, y.ty);
        if paired_fits(a, b).any(could_go_either_way) {
            return Equal;
        }
        let preference = self.better_conversions(a, b, arguments, Lambdas::All);
        // Where each is better for some argument, the compiler lets some lambdas abstain.
        match preference.or_else(|| self.better_conversions(a, b, arguments, Lambdas::Comparable)) {
            Some(Equal) | None => self.break_tie(a, b, arguments),
            Some(preference) => preference,
        }
    }

    /// One member is better if no argument converts worse to it, and at least one converts better.
    fn better_conversions(
        &mut self,
        a: &Applicable,
        b: &Applicable,
        arguments: &[Argument],
        lambdas: Lambdas,
    ) -> Option<Ordering> {
        let target = |fit: &Fit| Target { ty: fit.ty, conversion: fit.conversion.kind };
        let votes = arguments.iter().zip(paired_fits(a, b)).map(|(argument, (x, y))| {
            let is_lambda =
                matches!(self.pending(argument.value).as_deref(), Some(Pending::Lambda(_)));
            if lambdas == Lambdas::Comparable && is_lambda && !self.take_the_same(x.ty, y.ty) {
                return Equal;
            }
            self.better_conversion(argument.value, target(x), target(y))
        });
        unanimous(votes)
    }

    /// Whether two delegates have the same types of parameters.
    fn take_the_same(&self, first: Ty, second: Ty) -> bool {
        let m = self.m;
        let signature = |ty| m.invoke_signature(m.delegate_within(ty)?);
        let (Some(first), Some(second)) = (signature(first), signature(second)) else {
            return true;
        };
        first.parameters.len() == second.parameters.len()
            && first.parameters.iter().zip(&second.parameters).all(|(x, y)| m.same_type(x.ty, y.ty))
    }

    fn break_tie(&self, a: &Applicable, b: &Applicable, arguments: &[Argument]) -> Ordering {
        // The standard breaks ties only between members whose parameters have the same types. The
        // compiler applies a few of the rules to other members too, and so do the first two cases.
        if parameters_in_use(a) != parameters_in_use(b) {
            return prefer_normal_form(a, b)
                .then_with(|| prefer_no_default_values(a, b, arguments))
                .then_with(|| prefer_passing_by_value(a, b, arguments));
        }
        if !paired_fits(a, b).all(|(x, y)| self.m.same_type(x.ty, y.ty)) {
            return prefer_passing_by_value(a, b, arguments);
        }
        prefer_non_generic(a, b)
            .then_with(|| prefer_normal_form(a, b))
            .then_with(|| prefer_more_declared_parameters(a, b))
            .then_with(|| self.prefer_more_specific_parameters(a, b))
            .then_with(|| prefer_passing_by_value(a, b, arguments))
            .then_with(|| self.prefer_better_params_collection(a, b))
    }

    /// `Put<T>(List<T>)` over `Put<T>(T)`, for `Put(list)`. It compares the parameters as they are
    /// declared, before any type argument is put in.
    fn prefer_more_specific_parameters(&self, a: &Applicable, b: &Applicable) -> Ordering {
        let votes = paired_fits(a, b).filter_map(|(x, y)| {
            Some(self.more_specific(self.declared_type(a, x)?, self.declared_type(b, y)?))
        });
        unanimous(votes).unwrap_or(Equal)
    }

    fn declared_type(&self, member: &Applicable, fit: &Fit) -> Option<Ty> {
        let m = self.m;
        let id = member.original.id;
        let mut position = usize::from(fit.parameter);
        if member.is_extension && m.is_in_extension_block(id) {
            if position == 0 {
                return Some(m.receiver(m.member(id).owner).ty);
            }
            position -= 1;
        }
        Some(m.signature(id).parameters.get(position)?.ty)
    }

    /// A type parameter is less specific than any other type. Two constructions of one type compare
    /// by their parts, so `List<int>` is more specific than `List<T>`.
    pub(in crate::bind) fn more_specific(&self, a: Ty, b: Ty) -> Ordering {
        let m = self.m;
        if m.is_type_parameter(a) || m.is_type_parameter(b) {
            return prefer(!m.is_type_parameter(a), !m.is_type_parameter(b));
        }
        let (parts_of_a, parts_of_b) = (m.kind(a).components(), m.kind(b).components());
        if m.definition(a) != m.definition(b) || parts_of_a.len() != parts_of_b.len() {
            return Equal;
        }
        let votes = parts_of_a.into_iter().zip(parts_of_b).map(|(x, y)| self.more_specific(x, y));
        unanimous(votes).unwrap_or(Equal)
    }

    /// `Put(params ReadOnlySpan<int>)` over `Put(params int[])`, for `Put(1, 2)`.
    fn prefer_better_params_collection(&self, a: &Applicable, b: &Applicable) -> Ordering {
        match (a.params_collection, b.params_collection) {
            (Some(x), Some(y)) => self.better_collection_type(x, y),
            _ => Equal,
        }
    }
}

/// For each argument, how it meets the one member and the other.
fn paired_fits<'a>(
    a: &'a Applicable,
    b: &'a Applicable,
) -> impl Iterator<Item = (&'a Fit, &'a Fit)> {
    a.fits.iter().zip(&b.fits)
}

/// How many values the member gets, default values included. An expanded `params` counts once for
/// each of its elements.
fn parameters_in_use(member: &Applicable) -> usize {
    if !member.is_expanded() {
        return member.parameter_count;
    }
    let last = member.parameter_count - 1;
    last + member.fits.iter().filter(|fit| usize::from(fit.parameter) == last).count()
}

/// `Put(int)` over `Put<T>(T)`, for `Put(1)`.
fn prefer_non_generic(a: &Applicable, b: &Applicable) -> Ordering {
    prefer(!a.is_generic, !b.is_generic)
}

/// `Put(int)` over `Put(params int[])`, for `Put(1)`.
fn prefer_normal_form(a: &Applicable, b: &Applicable) -> Ordering {
    prefer(!a.is_expanded(), !b.is_expanded())
}

/// `Put(int, params int[])` over `Put(params int[])`, for `Put(1, 2)`.
fn prefer_more_declared_parameters(a: &Applicable, b: &Applicable) -> Ordering {
    if !a.is_expanded() || !b.is_expanded() {
        return Equal;
    }
    prefer(a.parameter_count > b.parameter_count, b.parameter_count > a.parameter_count)
}

/// `Put(int)` over `Put(int, bool flush = false)`, for `Put(1)`.
fn prefer_no_default_values(a: &Applicable, b: &Applicable, arguments: &[Argument]) -> Ordering {
    prefer(parameters_in_use(a) == arguments.len(), parameters_in_use(b) == arguments.len())
}

/// `Put(int)` over `Put(in int)`, for `Put(1)` (the standard's "Better parameter-passing mode").
fn prefer_passing_by_value(a: &Applicable, b: &Applicable, arguments: &[Argument]) -> Ordering {
    let by_value = |fit: &Fit| fit.ref_kind == RefKind::None;
    let votes = (arguments.iter().zip(paired_fits(a, b)))
        .filter(|(argument, _)| argument.ref_kind == RefKind::None)
        .map(|(_, (x, y))| prefer(by_value(x), by_value(y)));
    unanimous(votes).unwrap_or(Equal)
}
