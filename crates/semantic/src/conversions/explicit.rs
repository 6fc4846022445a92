//! The conversions that need a cast.

use super::{Conversion, ConversionKind, Source, Written};
use crate::model::Cx;
use crate::{Known, Ty, TyKind, TypeFlags};

impl Cx<'_> {
    /// The conversion that a cast makes.
    pub fn explicit(self, from: Source, to: Ty) -> Option<Conversion> {
        let implicit = self.implicit(from, to);
        if implicit
            .as_ref()
            .is_some_and(|conversion| conversion.kind != ConversionKind::UserDefined)
        {
            return implicit;
        }
        // A cast prefers what the language defines, and then may find a more specific operator
        // among the explicit.
        let built_in = from.ty().and_then(|ty| self.built_in_explicit(ty, to));
        built_in
            .map(Conversion::from)
            .or_else(|| self.user_defined(from, to, Written::AsCast))
            .or(implicit)
    }

    /// Whether a cast exists that needs no user-defined operator.
    pub fn has_built_in_cast(self, from: Ty, to: Ty) -> bool {
        self.standard_between(from, to).or_else(|| self.built_in_explicit(from, to)).is_some()
    }

    fn built_in_explicit(self, from: Ty, to: Ty) -> Option<ConversionKind> {
        let m = self.m;
        let (source, target) = (m.strip_nullable(from), m.strip_nullable(to));
        let lifted = |kind| {
            Some(if source == from && target == to { kind } else { ConversionKind::Nullable })
        };
        let is_number = |ty| self.numeric(ty).is_some();
        let is_scalar = |ty| is_number(ty) || m.is_enum(ty);
        if m.same_type(source, target) || (is_number(source) && is_number(target)) {
            return lifted(ConversionKind::Numeric);
        }
        if is_scalar(source) && is_scalar(target) {
            return lifted(ConversionKind::Enumeration);
        }
        if self
            .lifted_tuple(source, target, &|a, b| self.explicit(Source::Type(a), b).is_some())
            .is_some()
        {
            return lifted(ConversionKind::Tuple);
        }
        if (m.is_pointer(source) || is_number(source))
            && (m.is_pointer(target) || is_number(target))
        {
            return Some(ConversionKind::Pointer);
        }
        if self.is_boxing(target, from)
            || (m.is_interface(from) && m.is_type_parameter(to) && !m.is_reference_type(to))
        {
            return Some(ConversionKind::Unboxing);
        }
        if self.has_first_class_spans()
            && let (Some(element), Some(wanted)) = (m.vector_element(from), m.span_element(to))
        {
            return self.is_explicit_reference(element, wanted).then_some(ConversionKind::Span);
        }
        self.is_explicit_reference(from, to).then_some(ConversionKind::Reference)
    }

    /// Whether a cast between two reference types can succeed (the standard's "Explicit reference
    /// conversions").
    pub fn is_explicit_reference(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        if m.is_type_parameter(from) && m.is_interface(to) {
            return true;
        }
        if !m.is_reference_type(from) || !m.is_reference_type(to) {
            return false;
        }
        let element = |ty| m.vector_element(ty).or(m.array_interface_element(ty));
        let is_sealed = |ty| {
            m.definition(ty).is_some_and(|def| m.type_def(def).flags.contains(TypeFlags::SEALED))
        };
        match (m.kind(from), m.kind(to)) {
            _ if self.is_same_or_reference(to, from) || self.is_reference_conversion(from, to) => {
                true
            }
            (TyKind::Array { element: a, rank }, TyKind::Array { element: b, rank: other }) => {
                rank == other && self.is_explicit_reference(*a, *b)
            }
            (TyKind::Array { .. }, _) | (_, TyKind::Array { .. }) => {
                let (Some(a), Some(b)) = (element(from), element(to)) else { return false };
                self.is_explicit_reference(a, b)
            }
            _ if m.is_delegate(from) => m.definition(from) == m.definition(to),
            _ => {
                (m.is_interface(from) && !is_sealed(to))
                    || (m.is_interface(to) && !is_sealed(from))
                    || m.is(from, Known::Object)
            }
        }
    }
}
