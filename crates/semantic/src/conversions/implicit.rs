//! The standard implicit conversions.

use sharpsight_syntax::LanguageVersion;

use super::{ConversionKind, Source};
use crate::model::Cx;
use crate::{Known, Ty, TyKind, Variance};

/// Variance between expanding types, as in `class C : I<I<C>>`, need never come to an end.
const DEEPEST_VARIANCE: u32 = 12;

/// Whether there is an implicit numeric conversion.
pub(crate) fn widens(from: Known, to: Known) -> bool {
    use Known::*;
    let is_real = matches!(to, Float | Double | Decimal);
    match from {
        SByte => is_real || matches!(to, Short | Int | Long | NInt),
        Byte => is_real || matches!(to, Short | UShort | Int | UInt | Long | ULong | NInt | NUInt),
        Short => is_real || matches!(to, Int | Long | NInt),
        UShort => is_real || matches!(to, Int | UInt | Long | ULong | NInt | NUInt),
        Char => to == UShort || widens(UShort, to),
        Int => is_real || matches!(to, Long | NInt),
        UInt => is_real || matches!(to, Long | ULong | NUInt),
        NInt => is_real || to == Long,
        NUInt => is_real || to == ULong,
        Long | ULong => is_real,
        Float => to == Double,
        _ => false,
    }
}

impl Cx<'_> {
    /// The conversions that may come before and after a user-defined one (the standard's "Standard
    /// implicit conversions").
    pub fn standard_implicit(self, from: Source, to: Ty) -> Option<ConversionKind> {
        let m = self.m;
        match from {
            Source::Null => {
                (m.is_reference_type(to) || m.is(to, Known::Nullable) || m.is_pointer(to))
                    .then_some(ConversionKind::NullLiteral)
            }
            Source::Type(ty) => self.standard_between(ty, to),
            Source::Integer(ty, value) => self.standard_between(ty, to).or_else(|| {
                let target = self.numeric(m.strip_nullable(to)).filter(|&k| k != Known::Char)?;
                let narrows =
                    m.is(ty, Known::Int) || (m.is(ty, Known::Long) && target == Known::ULong);
                (narrows && target.range()?.contains(&value)).then_some(ConversionKind::Constant)
            }),
        }
    }

    pub fn standard_between(self, from: Ty, to: Ty) -> Option<ConversionKind> {
        let m = self.m;
        if m.same_type(from, to) {
            return Some(ConversionKind::Identity);
        }
        if let (Some(a), Some(b)) = (self.numeric(from), self.numeric(to)) {
            return widens(a, b).then_some(ConversionKind::Numeric);
        }
        if let Some(kind) =
            self.lifted_tuple(from, to, &|a, b| self.standard_between(a, b).is_some())
        {
            return Some(kind);
        }
        if let Some(target) = m.nullable_underlying(to) {
            let inner = self.standard_between(m.strip_nullable(from), target);
            return matches!(inner, Some(ConversionKind::Identity | ConversionKind::Numeric))
                .then_some(ConversionKind::Nullable);
        }
        if self.is_reference_conversion(from, to) {
            return Some(ConversionKind::Reference);
        }
        if self.is_boxing(from, to) {
            return Some(ConversionKind::Boxing);
        }
        if m.span_element(to).is_some() {
            return self.to_span(from, to);
        }
        self.is_pointer_conversion(from, to).then_some(ConversionKind::Pointer)
    }

    fn is_pointer_conversion(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        match (m.kind(from), m.kind(to)) {
            (_, TyKind::Pointer(element)) => m.is_pointer(from) && m.is(*element, Known::Void),
            (TyKind::FunctionPointer(a), TyKind::FunctionPointer(b)) => {
                let mut pairs = a.parameters.iter().zip(&b.parameters);
                a.parameters.len() == b.parameters.len()
                    && pairs.all(|(&(own_kind, own), &(given_kind, given))| {
                        own_kind == given_kind && self.is_same_or_reference(given, own)
                    })
                    && self.is_same_or_reference(a.returns.1, b.returns.1)
            }
            _ => false,
        }
    }

    /// Whether the language itself converts arrays and strings to spans, as it does since C# 14.
    pub fn has_first_class_spans(self) -> bool {
        self.at_least(LanguageVersion::CSharp14)
    }

    fn to_span(self, from: Ty, to: Ty) -> Option<ConversionKind> {
        let m = self.m;
        let (target, is_read_only) = (m.span_element(to)?, m.is(to, Known::ReadOnlySpan));
        if let Some(element) = self.inline_array_element(from) {
            return m.same_type(element, target).then_some(ConversionKind::InlineArray);
        }
        let converts = match m.vector_element(from).or(m.span_element(from)) {
            _ if !self.has_first_class_spans() => false,
            Some(element) if is_read_only => self.is_same_or_reference(element, target),
            Some(element) => m.vector_element(from).is_some() && m.same_type(element, target),
            None => is_read_only && m.is(from, Known::String) && m.is(target, Known::Char),
        };
        converts.then_some(ConversionKind::Span)
    }

    /// The element type of a struct that is marked `[InlineArray]`.
    pub fn inline_array_element(self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        let def = m.definition(ty).filter(|&def| {
            m.is_value_type(ty)
                && m.type_def(def).known.is_none()
                && m.type_has_attribute(def, "InlineArray")
        })?;
        let field = m.members(def).find(|&id| {
            m.member(id).kind == crate::MemberKind::Field && !m.member(id).is_static()
        })?;
        Some(m.type_of(&crate::MemberRef::new(field, ty)))
    }

    pub fn is_same_or_reference(self, from: Ty, to: Ty) -> bool {
        self.m.same_type(from, to) || self.is_reference_conversion(from, to)
    }

    pub fn is_reference_conversion(self, from: Ty, to: Ty) -> bool {
        self.reference_within(from, to, DEEPEST_VARIANCE)
    }

    fn reference_within(self, from: Ty, to: Ty, depth: u32) -> bool {
        self.m.is_reference_type(from) && depth > 0 && self.is_subtype(from, to, depth)
    }

    pub fn is_boxing(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        let from = m.strip_nullable(from);
        let boxes = (m.is_value_type(from) || m.is_type_parameter(from))
            && !m.is_ref_struct(from)
            && !m.is(from, Known::Void);
        boxes
            && !m.is_reference_type(from)
            && !m.same_type(from, to)
            && self.is_subtype(from, to, DEEPEST_VARIANCE)
    }

    /// Whether `from` derives from `to`, implements it or varies to it, whatever kind of type
    /// `from` is.
    pub fn is_subtype_of(self, from: Ty, to: Ty) -> bool {
        self.is_subtype(from, to, DEEPEST_VARIANCE)
    }

    fn is_subtype(self, from: Ty, to: Ty, depth: u32) -> bool {
        let m = self.m;
        if m.is(to, Known::Object) || m.is_dynamic(to) {
            return true;
        }
        let element_converts = |a, b| m.same_type(a, b) || self.reference_within(a, b, depth - 1);
        match (m.kind(from), m.kind(to)) {
            (TyKind::Array { element: a, rank }, TyKind::Array { element: b, rank: other }) => {
                rank == other && element_converts(*a, *b)
            }
            (TyKind::Array { element, rank: 1 }, _) if m.array_interface_element(to).is_some() => {
                element_converts(*element, m.type_args(to)[0])
            }
            (TyKind::Parameter(id), TyKind::Parameter(other)) => {
                m.dependencies(*id).contains(other)
            }
            (_, TyKind::Named { def, .. }) => {
                let start = self.implied_base(from).unwrap_or(from);
                let matches = |candidate: Ty| {
                    m.definition(candidate) == Some(*def) && self.varies(candidate, to, depth)
                };
                if m.is_interface(to) {
                    matches(start) || m.supertypes(start).interfaces.iter().copied().any(matches)
                } else {
                    m.class_chain(start).any(matches)
                }
            }
            _ => false,
        }
    }

    /// Whether variance converts one construction of a type to another, as it does
    /// `IEnumerable<string>` to `IEnumerable<object>`.
    fn varies(self, from: Ty, to: Ty, depth: u32) -> bool {
        let m = self.m;
        let Some(def) = m.definition(to) else { return false };
        let arguments = m.type_args(from).iter().zip(m.type_args(to));
        m.type_def(def).type_params.iter().zip(arguments).all(|(&parameter, (&a, &b))| {
            m.same_type(a, b)
                || match m.type_param(parameter).variance {
                    Variance::Out => self.reference_within(a, b, depth - 1),
                    Variance::In => self.reference_within(b, a, depth - 1),
                    Variance::Invariant => false,
                }
        })
    }
}
