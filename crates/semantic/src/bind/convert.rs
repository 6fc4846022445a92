//! Conversions of expressions: whether one exists, and the nodes that make it explicit.
//!
//! `crate::conversions` knows the conversions between types. This file adds those that depend on
//! the form of an expression, as for a lambda or an interpolated string. `conversion` only asks,
//! which overload resolution does many times, and `apply` then makes the nodes.

use sharpsight_syntax::{LanguageVersion, Span};

use super::branches::Branching;
use super::calls::CallSite;
use super::overloads::Outcome;
use super::{Binder, Mistake, Pending, ValueMistake, nameless};
use crate::conversions::{Conversion, Source};
use crate::{
    ArgumentBinding, BoundId, BoundKind, Call, Cause, ConversionKind, Known, MemberRef, RefKind,
    Role, Signature, Ty,
};

/// How the code asks for a conversion.
#[derive(Clone, Copy)]
enum Asked {
    Implicitly,
    ByCast,
}

impl<'t> Binder<'_, 't> {
    /// What the conversions between types need to know of a value. One without a type gives `None`,
    /// unless it is `null`.
    fn source(&self, id: BoundId) -> Option<Source> {
        let node = self.node(id);
        node.ty
            .map(|ty| Source::of(ty, node.constant.as_ref()))
            .or(self.is_null(id).then_some(Source::Null))
    }

    /// The implicit conversion of a value to a type.
    pub(super) fn conversion(&mut self, id: BoundId, to: Ty) -> Option<Conversion> {
        let m = self.m;
        if let Some(pending) = self.pending(id) {
            return self.pending_conversion(id, &pending, to);
        }
        // A `throw` expression has no type, and converts to any.
        let Some(source) = self.source(id) else { return Some(ConversionKind::TargetTyped.into()) };
        if !m.is(to, Known::String) && self.is_interpolated(id) {
            let is_handler = |def| m.type_has_attribute(def, "InterpolatedStringHandler");
            if self.cx.at_least(LanguageVersion::CSharp10)
                && m.definition(to).is_some_and(is_handler)
            {
                return Some(ConversionKind::InterpolatedStringHandler.into());
            }
            if matches!(self.node(id).kind, BoundKind::InterpolatedString)
                && matches!(m.known(to), Some(Known::FormattableString | Known::IFormattable))
            {
                return Some(ConversionKind::InterpolatedString.into());
            }
        }
        if let (BoundKind::StackAlloc, &crate::TyKind::Pointer(wanted)) =
            (&self.node(id).kind, m.kind(to))
        {
            let fits = |own| m.may_be_same(own, wanted) || m.is(wanted, Known::Void);
            let element = source.ty().and_then(|span| m.span_element(span));
            return element.is_none_or(fits).then(|| ConversionKind::TargetTyped.into());
        }
        self.cx
            .implicit(source, to)
            .filter(|_| !source.ty().is_some_and(|ty| m.is(ty, Known::Void)))
    }

    fn pending_conversion(
        &mut self,
        id: BoundId,
        pending: &Pending<'t>,
        to: Ty,
    ) -> Option<Conversion> {
        let m = self.m;
        let by_type = |b: &Self| b.source(id).and_then(|source| b.cx.implicit(source, to));
        match pending {
            Pending::Default => Some(ConversionKind::DefaultLiteral.into()),
            Pending::New { .. } | Pending::OutVariable { .. } => {
                Some(ConversionKind::TargetTyped.into())
            }
            _ if m.is_unknown(to) => Some(ConversionKind::Unknown.into()),
            Pending::Collection => {
                let element = self.collection_element(m.strip_nullable(to))?;
                let pairs = self.collection_values(id).into_iter().map(|value| (value, element));
                self.all_convert(pairs, ConversionKind::Collection)
            }
            // A tuple is converted element by element if it can be, and otherwise as a whole.
            Pending::Tuple { .. } => {
                let by_element = self.elements_for_tuple(id, to).and_then(|(elements, types)| {
                    self.all_convert(elements.into_iter().zip(types), ConversionKind::Tuple)
                });
                by_element.or_else(|| by_type(self)).or_else(|| self.operator_for_tuple(id, to))
            }
            // For branches the order is the reverse.
            Pending::Branches(_) => by_type(self).or_else(|| {
                let pairs = self.branch_values(id).into_iter().map(|value| (value, to));
                self.all_convert(pairs, ConversionKind::Branches)
            }),
            Pending::AddressOf(group) if m.is_pointer(to) => {
                self.function_conversion(*group, m.invoke_signature(to)?.as_ref())
            }
            Pending::AddressOf(_) => None,
            Pending::Lambda(_) | Pending::Group(_) => {
                match m.delegate_within(to).and_then(|delegate| m.invoke_signature(delegate)) {
                    Some(_) if !m.is_delegate(to) && matches!(pending, Pending::Group(_)) => None,
                    Some(signature) => self.function_conversion(id, &signature),
                    None => self.natural_conversion(id, to),
                }
            }
        }
    }

    /// A conversion of this `kind`, if each value converts to the type that it is paired with.
    fn all_convert(
        &mut self,
        pairs: impl Iterator<Item = (BoundId, Ty)>,
        kind: ConversionKind,
    ) -> Option<Conversion> {
        let mut whole = Conversion::from(kind);
        for (value, ty) in pairs {
            whole.absorb(&self.conversion(value, ty)?);
        }
        Some(whole)
    }

    /// The conversion of a lambda or a method group to a delegate with this signature.
    fn function_conversion(&mut self, id: BoundId, signature: &Signature) -> Option<Conversion> {
        match self.pending(id).as_deref()? {
            Pending::Lambda(lambda) => self.lambda_conversion(lambda, signature),
            Pending::Group(group) => match self.method_for(group, signature) {
                Outcome::Chosen(_) => Some(ConversionKind::Function.into()),
                Outcome::Undecided(Cause::Ambiguous, _) | Outcome::Inapplicable => None,
                _ => Some(ConversionKind::Unknown.into()),
            },
            _ => None,
        }
    }

    /// The conversion of a lambda or a method group to `object`, `Delegate` or `Expression`, which
    /// goes through its natural type.
    fn natural_conversion(&mut self, id: BoundId, to: Ty) -> Option<Conversion> {
        let is_lambda = matches!(self.pending(id).as_deref(), Some(Pending::Lambda(_)));
        let accepts = self.cx.is_same_or_reference(self.cx.ty(Known::MulticastDelegate), to)
            || (is_lambda && self.is_expression_base(to));
        let converts = accepts && self.function_type(id).is_some();
        converts.then(|| ConversionKind::FunctionType.into())
    }

    fn is_expression_base(&self, ty: Ty) -> bool {
        matches!(self.m.known(ty), Some(Known::Expression | Known::LambdaExpression))
    }

    /// `(1, null)` has no type, and still converts to a `Result<(int, string)>` whose operator takes
    /// such a tuple.
    fn operator_for_tuple(&mut self, id: BoundId, to: Ty) -> Option<Conversion> {
        let (m, target) = (self.m, self.m.strip_nullable(to));
        if self.node(id).ty.is_some() {
            return None;
        }
        let operators = self.cx.declared_in(target, "op_Implicit".into());
        let operator = operators.into_iter().find(|operator| {
            let signature = m.signature_of(operator);
            let [operand] = signature.parameters[..] else { return false };
            m.same_type(signature.ty, target)
                && m.tuple_elements(m.strip_nullable(operand.ty)).is_some()
                && self.conversion(id, operand.ty).is_some()
        })?;
        Some(Conversion { method: Some(Box::new(operator)), ..ConversionKind::UserDefined.into() })
    }

    /// The natural type of a lambda or a method group.
    pub(super) fn function_type(&mut self, id: BoundId) -> Option<Ty> {
        match self.pending(id).as_deref().filter(|_| self.cx.at_least(LanguageVersion::CSharp10))? {
            Pending::Lambda(lambda) => self.natural_lambda_type(lambda),
            Pending::Group(group) => self.natural_group_type(group),
            _ => None,
        }
    }

    /// Converts implicitly. Where there is no conversion, the result is an error that still has the
    /// type.
    pub(super) fn convert(&mut self, id: BoundId, to: Ty) -> BoundId {
        match self.conversion(id, to) {
            Some(conversion) => self.apply(id, to, conversion),
            None => self.mismatch(id, to, Asked::Implicitly),
        }
    }

    /// The error for a value that does not convert to `to`.
    fn mismatch(&mut self, id: BoundId, to: Ty, asked: Asked) -> BoundId {
        let m = self.m;
        let pending = self.pending(id);
        // The target still tells a lambda's parameters and a collection's elements their types.
        let finished = match pending.as_deref() {
            // A conditional that has a type is blamed as a whole.
            Some(Pending::Branches(Branching::Conditional)) if self.node(id).ty.is_some() => None,
            Some(pending) => self.finish(id, pending, to),
            None => None,
        };
        let unknown = self.node(id).ty.into_iter().chain([to]).find_map(|ty| m.unknown_around(ty));
        let cause = unknown.unwrap_or(Cause::NoMatchingOverload);
        let value = self.recover(finished.unwrap_or(id), cause);
        let mut failure = nameless(self.span(id), cause);
        let is_function =
            matches!(pending.as_deref(), Some(Pending::Lambda(_) | Pending::Group(_)));
        if unknown.is_none() && is_function {
            failure.mistake = self.function_mistake(id, to);
        } else if unknown.is_none() {
            failure.mistake = Some(match (pending.as_deref(), asked) {
                (Some(Pending::Collection), _) if finished.is_none() => {
                    self.unfit_for_collection(to).into()
                }
                (Some(Pending::Tuple { .. }), _)
                    if finished.is_none() && self.node(id).ty.is_none() =>
                {
                    ValueMistake::UntypedTuple { to }.into()
                }
                (_, Asked::Implicitly) => Mistake::NoImplicitConversion { value, to },
                (_, Asked::ByCast) => Mistake::NoExplicitConversion { value, to },
            });
        }
        let error = self.fail(failure, self.span(id), [value]);
        self.fresh(error).ty = Some(to);
        error
    }

    /// Makes the nodes of a `conversion` that has been found to exist.
    pub(super) fn apply(&mut self, id: BoundId, to: Ty, conversion: Conversion) -> BoundId {
        let m = self.m;
        let mut value = id;
        if let Some(pending) = self.pending(id) {
            let target = match &conversion.method {
                Some(method) if self.node(id).ty.is_none() => {
                    m.signature_of(method).parameters[0].ty
                }
                _ => self.type_to_finish_as(id, to, conversion.kind),
            };
            value = self.finish(id, &pending, target).unwrap_or_else(|| {
                self.recover(id, m.unknown_within(to).unwrap_or(Cause::NoMatchingOverload))
            });
            if m.same_type(self.type_of(value), to) {
                return value;
            }
        }
        if let Some(method) = conversion.method {
            return self.call_conversion(value, *method, to, None);
        }
        match conversion.kind {
            // Between `object` and `dynamic` even an identity needs a node, to change the type.
            ConversionKind::Identity if m.is_dynamic(self.type_of(value)) == m.is_dynamic(to) => {
                value
            }
            ConversionKind::InterpolatedStringHandler => {
                let uses = self.handler_uses(value, to);
                let bound = self.converted(value, to, conversion.kind, None);
                // `with_mentions` would take a constructor that is undecided for an error of the
                // code.
                self.fresh(bound).mentions = uses;
                bound
            }
            kind => self.converted(value, to, kind, None),
        }
    }

    /// The type that a pending expression takes on its way to `to`. In `object f = () => 1;` the
    /// lambda becomes a `Func<int>`, and that is converted to `object`.
    fn type_to_finish_as(&mut self, id: BoundId, to: Ty, kind: ConversionKind) -> Ty {
        if kind == ConversionKind::FunctionType
            && let Some(natural) = self.function_type(id)
        {
            return if self.is_expression_base(to) {
                self.cx.generic(Known::ExpressionOf, natural)
            } else {
                natural
            };
        }
        let is_converted_in_parts =
            matches!(kind, ConversionKind::Tuple | ConversionKind::Branches);
        match self.node(id).ty {
            Some(own) if !is_converted_in_parts => own,
            _ => to,
        }
    }

    /// Makes the node of a conversion that the language defines, and folds a constant through it.
    /// `cast` is the span of the cast, if there is one.
    fn converted(
        &mut self,
        value: BoundId,
        to: Ty,
        kind: ConversionKind,
        cast: Option<Span>,
    ) -> BoundId {
        let constant = self.node(value).constant.as_ref().and_then(|constant| {
            match self.m.enum_underlying(to).or(self.cx.numeric(to)) {
                Some(known) => {
                    constant.cast(self.node(value).ty.and_then(|ty| self.cx.numeric(ty)), known)
                }
                None => (kind == ConversionKind::Identity
                    || (*constant == crate::Constant::Null && self.m.is_reference_type(to)))
                .then(|| constant.clone()),
            }
        });
        let bound = self.add(
            BoundKind::Convert { kind, is_cast: cast.is_some() },
            cast.unwrap_or(self.span(value)),
            Some(to),
            [value],
        );
        if matches!(kind, ConversionKind::Tuple | ConversionKind::Nullable) {
            self.with_mentions(bound, self.tuple_conversion_uses(value, to, self.span(bound)));
        }
        self.with_constant(bound, constant)
    }

    /// Makes a user-defined conversion: the operator's call, between the standard conversions to
    /// its parameter and from its result.
    fn call_conversion(
        &mut self,
        value: BoundId,
        method: MemberRef,
        to: Ty,
        cast: Option<Span>,
    ) -> BoundId {
        let m = self.m;
        let method = if self.is_checked { self.checked_form(method) } else { method };
        let signature = m.signature_of(&method);
        let is_nullable = self.node(value).ty.is_some_and(|ty| m.is(ty, Known::Nullable));
        let is_lifted =
            is_nullable && m.is_liftable(signature.parameters[0].ty) && !m.is_liftable(to);
        let lift = |ty| if is_lifted && m.is_liftable(ty) { self.cx.nullable(ty) } else { ty };
        let (parameter, result) = (lift(signature.parameters[0].ty), lift(signature.ty));
        let role = if matches!(self.node(value).kind, BoundKind::Placeholder) {
            Role::Implicit
        } else {
            Role::Convert
        };
        let span = cast.unwrap_or(self.span(value));
        let argument = self.standard_step(value, parameter, None);
        let call = self.operator_call(method, &[argument], result, CallSite::at(role, span, span));
        self.standard_step(call, to, cast)
    }

    fn standard_step(&mut self, value: BoundId, to: Ty, cast: Option<Span>) -> BoundId {
        match self
            .source(value)
            .and_then(|source| self.cx.explicit(source, to))
            .map_or(ConversionKind::Unknown, |conversion| conversion.kind)
        {
            ConversionKind::Identity => value,
            kind => self.converted(value, to, kind, cast),
        }
    }

    /// The call of a static operator, on operands that have been converted.
    pub(super) fn operator_call(
        &mut self,
        target: MemberRef,
        operands: &[BoundId],
        ty: Ty,
        site: CallSite,
    ) -> BoundId {
        let arguments = (0..operands.len() as u16)
            .map(|parameter| ArgumentBinding { parameter, ref_kind: RefKind::None })
            .collect();
        let call = Call {
            target,
            role: site.role,
            at: site.anchor,
            site: site.name,
            has_receiver: false,
            is_extension: false,
            is_expanded: false,
            arguments,
        };
        self.add(BoundKind::Call(Box::new(call)), site.span, Some(ty), operands.iter().copied())
    }

    /// Converts explicitly. Where there is no conversion, the result is an error that has the type.
    pub(super) fn cast(&mut self, id: BoundId, to: Ty, span: Span) -> BoundId {
        if let Some(conversion) = self.cast_by_form(id, to) {
            let value = self.apply(id, to, conversion);
            return self.converted(value, to, ConversionKind::Identity, Some(span));
        }
        if self.source(id).is_none() {
            let error = self.mismatch(id, to, Asked::ByCast);
            return self.converted(error, to, ConversionKind::Unknown, Some(span));
        }
        let value = self.settle(id);
        let conversion = self.source(value).and_then(|source| self.cx.explicit(source, to));
        match conversion {
            Some(Conversion { method: Some(method), .. }) => {
                self.call_conversion(value, *method, to, Some(span))
            }
            Some(conversion) => self.converted(value, to, conversion.kind, Some(span)),
            None => {
                let error = self.mismatch(value, to, Asked::ByCast);
                self.fresh(error).span = span;
                error
            }
        }
    }

    /// The conversion of a cast that depends on the form of its operand, and not just on its type,
    /// as in `(Action)(() => { })` or `(FormattableString)$"{name}"`.
    fn cast_by_form(&mut self, id: BoundId, to: Ty) -> Option<Conversion> {
        let source = self.source(id);
        let has_own_conversions = match self.pending(id).as_deref() {
            // Branches that have a type of their own are cast as a whole, if that can be done.
            Some(Pending::Branches(_)) => {
                source.is_none_or(|own| self.cx.explicit(own, to).is_none())
            }
            Some(_) => true,
            None => {
                source.is_none()
                    || self.is_interpolated(id)
                    || matches!(self.node(id).kind, BoundKind::StackAlloc)
            }
        };
        if !has_own_conversions {
            return None;
        }
        self.conversion(id, to).filter(|conversion| conversion.method.is_none())
    }
}
