//! Conversions of expressions: whether one exists, and the nodes that make it explicit.

use sharpsight_syntax::{Kind, LanguageVersion, Span};

use super::calls::CallSite;
use super::overloads::Outcome;
use super::{Binder, Mistake, Pending, nameless};
use crate::conversions::{Conversion, Source};
use crate::{
    ArgumentBinding, BoundId, BoundKind, Call, Cause, ConversionKind, Known, MemberRef, RefKind,
    Role, Signature, Ty, TyKind,
};

/// How the code asks for a conversion.
#[derive(Clone, Copy)]
enum Asked {
    Implicitly,
    ByCast,
}

impl<'t> Binder<'_, 't> {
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
        let Some(source) = self.source(id) else { return Some(ConversionKind::TargetTyped.into()) };
        if !m.is(to, Known::String) && self.is_interpolated(id) {
            let is_handler = |def| m.type_has_attribute(def, "InterpolatedStringHandler");
            if self.cx.at_least(LanguageVersion::CSharp10)
                && m.definition(to).is_some_and(is_handler)
            {
                return Some(ConversionKind::InterpolatedStringHandler.into());
            }
            if self.is_kind(id, Kind::InterpolatedString)
                && matches!(m.known(to), Some(Known::FormattableString | Known::IFormattable))
            {
                return Some(ConversionKind::InterpolatedString.into());
            }
        }
        if self.is_kind(id, Kind::StackAlloc) && m.is_pointer(to) {
            return Some(ConversionKind::TargetTyped.into());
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
                self.all_convert(
                    self.collection_values(id).into_iter().map(|value| (value, element)).collect(),
                    ConversionKind::Collection,
                )
            }
            Pending::Tuple { .. } => {
                let elements = self.node(id).children.clone();
                let types = m
                    .tuple_elements(m.strip_nullable(to))
                    .filter(|types| types.len() == elements.len());
                types
                    .and_then(|types| {
                        self.all_convert(
                            elements.into_iter().zip(types).collect(),
                            ConversionKind::Tuple,
                        )
                    })
                    .or_else(|| by_type(self))
            }
            Pending::Branches(_) => by_type(self).or_else(|| {
                self.all_convert(
                    self.branch_values(id).into_iter().map(|value| (value, to)).collect(),
                    ConversionKind::Branches,
                )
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

    fn all_convert(
        &mut self,
        pairs: Vec<(BoundId, Ty)>,
        kind: ConversionKind,
    ) -> Option<Conversion> {
        let mut all = Conversion::from(kind);
        for (value, ty) in pairs {
            let conversion = self.conversion(value, ty)?;
            all.has_errors |= conversion.has_errors;
            if conversion.kind == ConversionKind::Unknown {
                all.kind = conversion.kind;
            }
        }
        Some(all)
    }

    fn function_conversion(&mut self, id: BoundId, signature: &Signature) -> Option<Conversion> {
        match self.pending(id).as_deref()? {
            Pending::Lambda(lambda) => self.lambda_conversion(lambda, signature),
            Pending::Group(group) => match self.method_for(group, signature, true) {
                Outcome::Chosen(_) => Some(ConversionKind::Function.into()),
                Outcome::Undecided(Cause::Ambiguous, _) | Outcome::Inapplicable => None,
                _ => Some(ConversionKind::Unknown.into()),
            },
            _ => None,
        }
    }

    /// To `object`, `Delegate`, `Expression` and the like, through the function's own type.
    fn natural_conversion(&mut self, id: BoundId, to: Ty) -> Option<Conversion> {
        let is_lambda = matches!(self.pending(id).as_deref(), Some(Pending::Lambda(_)));
        let accepts = self.cx.is_same_or_reference(self.cx.ty(Known::MulticastDelegate), to)
            || (is_lambda && self.is_expression_base(to));
        accepts.then(|| self.function_type(id))?.map(|_| ConversionKind::FunctionType.into())
    }

    fn is_expression_base(&self, ty: Ty) -> bool {
        matches!(self.m.known(ty), Some(Known::Expression | Known::LambdaExpression))
    }

    /// The natural type of a lambda or a method group.
    pub(super) fn function_type(&mut self, id: BoundId) -> Option<Ty> {
        match self.pending(id).as_deref().filter(|_| self.cx.at_least(LanguageVersion::CSharp10))? {
            Pending::Lambda(lambda) => self.natural_lambda_type(lambda),
            Pending::Group(group) => self.natural_group_type(group),
            _ => None,
        }
    }

    fn branch_values(&self, id: BoundId) -> Vec<BoundId> {
        let value = |&branch: &BoundId| {
            if self.is_kind(branch, Kind::SwitchArm) {
                self.node(branch).children[2]
            } else {
                branch
            }
        };
        self.node(id).children[1..].iter().map(value).collect()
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
        let finished = pending.as_ref().and_then(|pending| self.finish(id, pending, to));
        let unknown = self.node(id).ty.into_iter().chain([to]).find_map(|ty| m.unknown_around(ty));
        let cause = unknown.unwrap_or(Cause::NoMatchingOverload);
        let value = self.recover(finished.unwrap_or(id), cause);
        let mut failure = nameless(self.span(id), cause);
        if unknown.is_none() {
            failure.mistake = Some(match (pending.as_deref(), asked) {
                (Some(Pending::Group(group)), _) if finished.is_none() => {
                    let lookup = self.lookup_of(group);
                    Mistake::NoMethodForTarget { name: group.name, site: group.site, lookup, to }
                }
                (_, Asked::Implicitly) => Mistake::NoImplicitConversion { value, to },
                (_, Asked::ByCast) => Mistake::NoExplicitConversion { value, to },
            });
        }
        let error = self.fail(failure, self.span(id), [value]);
        self.fresh(error).ty = Some(to);
        error
    }

    pub(super) fn apply(&mut self, id: BoundId, to: Ty, conversion: Conversion) -> BoundId {
        use ConversionKind::*;
        let mut value = id;
        if let Some(pending) = self.pending(id) {
            let is_by_type =
                self.node(id).ty.is_some() && !matches!(conversion.kind, Tuple | Branches);
            let target = match self.function_type_for(id, to, conversion.kind) {
                Some(natural) => natural,
                None if is_by_type => self.type_of(id),
                None => to,
            };
            value = self.finish(id, &pending, target).unwrap_or_else(|| {
                self.recover(id, self.m.unknown_within(to).unwrap_or(Cause::NoMatchingOverload))
            });
            if self.m.same_type(self.type_of(value), to) {
                return value;
            }
        }
        match conversion.method {
            Some(method) => self.call_conversion(value, *method, to, None),
            None if conversion.kind == Identity
                && self.m.is_dynamic(self.type_of(value)) == self.m.is_dynamic(to) =>
            {
                value
            }
            None if conversion.kind == InterpolatedStringHandler => {
                let (uses, bound) = (
                    self.handler_uses(value, to),
                    self.converted(value, to, conversion.kind, None),
                );
                // An undecided constructor is no error of the code.
                self.fresh(bound).mentions = uses;
                bound
            }
            None => self.converted(value, to, conversion.kind, None),
        }
    }

    fn function_type_for(&mut self, id: BoundId, to: Ty, kind: ConversionKind) -> Option<Ty> {
        let natural = (kind == ConversionKind::FunctionType).then(|| self.function_type(id))??;
        Some(if self.is_expression_base(to) {
            self.cx.generic(Known::ExpressionOf, natural)
        } else {
            natural
        })
    }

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
            self.noting(bound, self.tuple_conversion_uses(value, to, self.span(bound)));
        }
        self.with_constant(bound, constant)
    }

    /// The operator's call, between the standard conversions to its parameter and from its result.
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
            at: site.at,
            site: site.site,
            has_receiver: false,
            is_extension: false,
            is_expanded: false,
            arguments,
        };
        self.add(BoundKind::Call(Box::new(call)), site.span, Some(ty), operands.iter().copied())
    }

    pub(super) fn cast(&mut self, id: BoundId, to: Ty, span: Span) -> BoundId {
        let is_by_form = self.pending(id).is_some()
            || self.is_interpolated(id)
            || self.source(id).is_none()
            || self.is_kind(id, Kind::StackAlloc);
        // Branches that have a type of their own are cast as a whole.
        let is_cast_whole = matches!(self.pending(id).as_deref(), Some(Pending::Branches(_)))
            && self.source(id).is_some_and(|source| self.cx.explicit(source, to).is_some());
        let by_form = (is_by_form && !is_cast_whole)
            .then(|| self.conversion(id, to))
            .flatten()
            .filter(|conversion| conversion.method.is_none());
        let (value, conversion) = match by_form {
            Some(conversion) => {
                (self.apply(id, to, conversion), Some(ConversionKind::Identity.into()))
            }
            None if self.node(id).ty.is_none() && !self.is_null(id) => {
                (self.mismatch(id, to, Asked::ByCast), Some(ConversionKind::Unknown.into()))
            }
            None => {
                let value = self.settle(id);
                (value, self.source(value).and_then(|source| self.cx.explicit(source, to)))
            }
        };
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

    /// Gives a pending expression its own type, where no target asks for another.
    pub(super) fn settle(&mut self, id: BoundId) -> BoundId {
        let Some(pending) = self.pending(id) else { return id };
        let natural = self.node(id).ty.or_else(|| self.function_type(id));
        natural
            .and_then(|ty| self.finish(id, &pending, ty))
            .unwrap_or_else(|| self.recover(id, Cause::NoMatchingOverload))
    }

    /// Binds all that can be bound in a value whose target is not known.
    pub(super) fn recover(&mut self, id: BoundId, cause: Cause) -> BoundId {
        let Some(pending) = self.pending(id) else { return id };
        let unknown = self.m.unknown(cause);
        match &*pending {
            Pending::Lambda(lambda) => {
                let count = lambda.parameters.as_ref().map_or(0, Vec::len);
                self.finish_lambda(
                    id,
                    lambda,
                    &Signature::new(
                        unknown,
                        vec![crate::Parameter::new(Default::default(), unknown); count],
                    ),
                    unknown,
                )
            }
            Pending::Group(group) => self.unconverted_group(id, group, cause),
            _ => self.finish(id, &pending, self.node(id).ty.unwrap_or(unknown)).unwrap_or_else(
                || {
                    let failed = self.error(self.span(id), cause, self.node(id).children.clone());
                    self.noting(failed, self.node(id).mentions.clone())
                },
            ),
        }
    }

    /// The final node of a pending expression as a `to`; none if it cannot be such a thing at all.
    fn finish(&mut self, id: BoundId, pending: &Pending<'t>, to: Ty) -> Option<BoundId> {
        let m = self.m;
        let signature = || m.invoke_signature(m.delegate_within(to).unwrap_or(to));
        Some(match pending {
            Pending::Default => {
                let bound = self.rebuilt(id, BoundKind::Syntax(Kind::Default), Some(to), []);
                self.with_constant(bound, self.default_value(to))
            }
            Pending::Lambda(lambda) => self.finish_lambda(id, lambda, signature()?.as_ref(), to),
            Pending::Group(group) => {
                let chosen = self.method_for(group, signature()?.as_ref(), true).chosen()?;
                self.method_reference(id, group, &chosen, to)
            }
            Pending::AddressOf(group) => {
                let method = self.finish(*group, self.pending(*group)?.as_ref(), to)?;
                self.rebuilt(
                    id,
                    BoundKind::Unary(sharpsight_syntax::UnaryOp::AddressOf),
                    Some(to),
                    [method],
                )
            }
            Pending::New { arguments, initializer, frame, keyword } => {
                let site = CallSite::at(Role::New, *keyword, self.span(id));
                self.in_frame(*frame, |b| {
                    b.create(m.strip_nullable(to), arguments.clone(), *initializer, site)
                })
            }
            Pending::Collection => self.finish_collection(id, m.strip_nullable(to))?,
            Pending::Tuple { names } => {
                let elements = self.node(id).children.clone();
                let types = m
                    .tuple_elements(m.strip_nullable(to))
                    .filter(|types| types.len() == elements.len())?;
                let children: Vec<_> = elements
                    .into_iter()
                    .zip(&types)
                    .map(|(element, &ty)| self.convert(element, ty))
                    .collect();
                self.rebuilt(
                    id,
                    BoundKind::Syntax(Kind::Tuple),
                    Some(self.cx.tuple(&types, names)),
                    children,
                )
            }
            Pending::Branches(kind) => self.finish_branches(id, *kind, to),
            Pending::OutVariable { variable, var } => {
                let kind = match variable.map(|slot| self.locals.variable_in(slot)) {
                    Some(variable) => {
                        variable.ty = Some(to);
                        BoundKind::Declare(variable.symbol)
                    }
                    _ => BoundKind::Discard,
                };
                let bound = self.rebuilt(id, kind, Some(to), []);
                self.noting(bound, self.var_mention(*var, to))
            }
        })
    }

    fn finish_branches(&mut self, id: BoundId, kind: Kind, to: Ty) -> BoundId {
        let mut children = self.node(id).children.clone();
        for branch in &mut children[1..] {
            *branch = match self.node(*branch).children[..] {
                [pattern, guard, value] if self.is_kind(*branch, Kind::SwitchArm) => {
                    let value = self.convert(value, to);
                    self.rebuilt(
                        *branch,
                        BoundKind::Syntax(Kind::SwitchArm),
                        None,
                        [pattern, guard, value],
                    )
                }
                _ => self.convert(*branch, to),
            };
        }
        let bound = self.rebuilt(id, BoundKind::Syntax(kind), Some(to), children);
        let constant = self
            .node(id)
            .constant
            .clone()
            .filter(|_| !matches!(self.m.kind(to), TyKind::Unknown { .. }));
        self.with_constant(bound, constant)
    }
}
