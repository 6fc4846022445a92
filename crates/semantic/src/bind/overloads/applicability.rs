//! Whether a candidate applies to the arguments (the standard's "Applicable function member").

use std::borrow::Cow;

use sharpsight_syntax::LanguageVersion;
use smallvec::SmallVec;

use super::{Argument, Chosen, Doubt, Fit, Request};
use crate::bind::{Binder, Pending};
use crate::conversions::{Conversion, Source};
use crate::types::Substitution;
use crate::{
    Access, BoundId, Constraints, ConversionKind, Known, MemberRef, Parameter, RefKind, Signature,
    Ty, TyKind, TyList, TypeFlags, TypeParamId,
};

/// A member as overload resolution sees it. An extension block lends its type parameters and its
/// receiver.
pub(in crate::bind) struct Candidate<'m> {
    pub type_params: SmallVec<[TypeParamId; 2]>,
    /// With the container's type arguments put in.
    pub signature: Cow<'m, Signature>,
}

/// For each argument, the position of its parameter.
pub(super) fn map_arguments(
    arguments: &[Argument],
    parameters: &[Parameter],
    expanded: bool,
    allow_optional: bool,
) -> Option<SmallVec<[u16; 8]>> {
    let mut map = SmallVec::<[u16; 8]>::new();
    let rest = parameters.len().checked_sub(1).filter(|_| expanded);
    let mut is_out_of_position = false;
    for (position, argument) in arguments.iter().enumerate() {
        let parameter = match argument.name {
            Some((name, _)) => parameters.iter().position(|parameter| parameter.name == name)?,
            None if is_out_of_position => return None,
            None => Some(rest.map_or(position, |rest| position.min(rest)))
                .filter(|&parameter| parameter < parameters.len())?,
        };
        is_out_of_position |= argument.name.is_some() && parameter != position;
        if (Some(parameter) != rest || argument.name.is_some()) && map.contains(&(parameter as u16))
        {
            return None;
        }
        map.push(parameter as u16);
    }
    let is_filled = |(position, p): (usize, &Parameter)| {
        (allow_optional && p.optional) || Some(position) == rest || map.contains(&(position as u16))
    };
    parameters.iter().enumerate().all(is_filled).then_some(map)
}

impl<'m> Binder<'m, '_> {
    pub(in crate::bind) fn candidate(
        &self,
        member: &MemberRef,
        with_receiver: bool,
    ) -> Candidate<'m> {
        let m = self.m;
        let own = &m.member(member.id).type_params;
        if !self.m.is_in_extension_block(member.id) {
            return Candidate {
                type_params: own.iter().copied().collect(),
                signature: m.signature_of(member),
            };
        }
        let block = m.member(member.id).owner;
        let mut signature = m.signature(member.id).clone();
        if with_receiver {
            signature.parameters.insert(0, *m.receiver(block));
        }
        Candidate {
            type_params: m.type_def(block).type_params.iter().chain(own).copied().collect(),
            signature: Cow::Owned(signature),
        }
    }

    /// The normal form if it applies, else the expanded one.
    pub(super) fn applicable(
        &mut self,
        member: &MemberRef,
        original: MemberRef,
        request: Request<'_>,
    ) -> Option<Chosen> {
        let declared = &self.m.signature(original.id).parameters;
        let has_params = !request.is_conversion
            && declared.last().is_some_and(|last| {
                last.is_params
                    && (self.cx.at_least(LanguageVersion::CSharp13)
                        || self.m.vector_element(last.ty).is_some())
            });
        let receiver_count =
            usize::from(request.is_extension && self.m.is_in_extension_block(member.id));
        if !has_params && request.arguments.len() > declared.len() + receiver_count {
            return None;
        }
        let candidate = self.candidate(member, request.is_extension);
        if !request.type_args.is_empty() && request.type_args.len() != candidate.type_params.len() {
            return None;
        }
        let normal = self.applicable_form(member, &original, &candidate, request, false);
        if !has_params
            || normal
                .as_ref()
                .is_some_and(|chosen| chosen.doubt == Doubt::None && !chosen.is_open())
        {
            return normal;
        }
        let expanded = self.applicable_form(member, &original, &candidate, request, true);
        normal
            .filter(|normal| expanded.as_ref().is_none_or(|other| normal.doubt < other.doubt))
            .or(expanded)
    }

    fn applicable_form(
        &mut self,
        member: &MemberRef,
        original: &MemberRef,
        candidate: &Candidate<'_>,
        request: Request<'_>,
        expanded: bool,
    ) -> Option<Chosen> {
        let m = self.m;
        let parameters = &candidate.signature.parameters;
        let map = map_arguments(request.arguments, parameters, expanded, !request.is_conversion)?;
        let element =
            if expanded { Some(self.collection_element(parameters.last()?.ty)?) } else { None };
        let formal = |position: u16| match element
            .filter(|_| usize::from(position) + 1 == parameters.len())
        {
            Some(element) => (element, RefKind::None),
            None => {
                (parameters[usize::from(position)].ty, parameters[usize::from(position)].ref_kind)
            }
        };
        let formals: SmallVec<[_; 4]> = request
            .arguments
            .iter()
            .zip(&map)
            .map(|(&argument, &position)| (argument, formal(position).0, formal(position).1))
            .collect();
        if request.is_extension && !self.may_receive(formals.first()?.0.value, formals[0].1) {
            return None;
        }
        let type_args: TyList = match request.type_args {
            [] => self.infer(&candidate.type_params, &formals)?,
            given => given.into(),
        };
        let substitution = Substitution::new(&candidate.type_params, &type_args);
        let mut fits = SmallVec::new();
        let mut doubt = Doubt::None;
        for (position, &(argument, ty, ref_kind)) in formals.iter().enumerate() {
            let ty = substitution.apply(m, ty);
            let conversion = match position {
                0 if request.is_extension => self.receiver_conversion(argument.value, ty)?,
                _ => self.argument_conversion(argument, ty, ref_kind, request.is_conversion)?,
            };
            // Another argument's unknown type may have become a type argument.
            let is_inferred_unknown = conversion.kind == ConversionKind::Unknown
                && m.unknown_within(formals[position].1).is_none();
            let is_open = self.is_open(argument.value, &conversion, ty)
                || (is_inferred_unknown && self.node(argument.value).ty.is_some());
            if conversion.kind == ConversionKind::Unknown && !is_open {
                doubt = Doubt::Parameter;
            } else if conversion.has_errors {
                doubt = doubt.max(Doubt::LambdaBody);
            }
            fits.push(Fit { parameter: map[position], ty, ref_kind, conversion, is_open });
        }
        let returns = substitution.apply(m, candidate.signature.ty);
        let within = m.substitution(member.container);
        let is_allowed =
            candidate.type_params.iter().zip(&type_args).all(|(&parameter, &argument)| {
                self.satisfies(parameter, argument, |constraint| {
                    substitution.apply(m, within.apply(m, constraint))
                })
            }) && request.returns.is_none_or(|wanted| {
                self.returns_as(returns, candidate.signature.ref_kind, wanted)
            });
        let is_constrained = |id| {
            m.keyword_constraints(id)
                .intersects(Constraints::CLASS | Constraints::STRUCT | Constraints::NEW)
                || !m.constraint_types(id).is_empty()
        };
        let is_unproved = candidate
            .type_params
            .iter()
            .zip(&type_args)
            .any(|(&id, &argument)| m.is_unknown(argument) && is_constrained(id));
        let own = type_args.len() - m.member(member.id).type_params.len();
        let container = if own > 0 {
            m.named(m.member(member.id).owner, type_args[..own].iter().copied())
        } else {
            member.container
        };
        Some(Chosen {
            target: MemberRef { id: member.id, container, type_args: type_args[own..].into() },
            original: original.clone(),
            returns,
            fits,
            parameter_count: parameters.len(),
            collection: parameters
                .last()
                .filter(|_| expanded)
                .map(|last| substitution.apply(m, last.ty)),
            is_expanded: expanded,
            is_extension: request.is_extension,
            is_generic: !candidate.type_params.is_empty(),
            is_allowed,
            is_unproved,
            doubt,
        })
    }

    /// A quick test that spares inference for the many extension methods of one name that extend
    /// other types.
    pub(super) fn may_receive(&self, receiver: BoundId, parameter: Ty) -> bool {
        let (m, ty) = (self.m, self.type_of(receiver));
        match (m.kind(ty), m.definition(parameter)) {
            (TyKind::Named { .. }, Some(def)) if m.type_def(def).known.is_none() => {
                m.self_and_supertypes(m.strip_nullable(ty)).any(|t| m.definition(t) == Some(def))
            }
            _ => true,
        }
    }

    /// Whether the conversion rests on a part of the argument that is unknown.
    fn is_open(&mut self, value: BoundId, conversion: &Conversion, target: Ty) -> bool {
        match self.pending(value).as_deref() {
            Some(Pending::Lambda(lambda)) => self.returns_unknown(lambda, target),
            Some(Pending::Group(_)) => {
                conversion.kind == ConversionKind::Unknown && self.m.is_delegate(target)
            }
            Some(Pending::Collection | Pending::Tuple { .. } | Pending::Branches(_)) => {
                conversion.kind == ConversionKind::Unknown
                    && (self.node(value).broken || !self.m.is_unknown(target))
            }
            _ => self.node(value).ty.is_some_and(|ty| {
                self.m.is_unknown(ty)
                    || (conversion.kind == ConversionKind::Unknown
                        && self.m.unknown_around(ty).is_some())
            }),
        }
    }

    /// A receiver converts only by identity, reference, boxing, and between spans.
    pub(in crate::bind) fn receiver_conversion(
        &mut self,
        receiver: BoundId,
        to: Ty,
    ) -> Option<Conversion> {
        use ConversionKind::*;
        let conversion = self.cx.implicit(Source::Type(self.type_of(receiver)), to)?;
        matches!(conversion.kind, Identity | Reference | Boxing | Span | Tuple | Unknown)
            .then_some(conversion)
    }

    pub(super) fn argument_conversion(
        &mut self,
        argument: Argument,
        to: Ty,
        wanted: RefKind,
        is_group_conversion: bool,
    ) -> Option<Conversion> {
        use ConversionKind::{
            Identity, InterpolatedStringHandler, Reference, TargetTyped, Unknown,
        };
        let given = argument.ref_kind;
        let is_read_only = matches!(wanted, RefKind::In | RefKind::RefReadonly);
        if given == RefKind::None {
            let conversion = self.conversion(argument.value, to)?;
            let passes = match wanted {
                _ if is_group_conversion => {
                    wanted == RefKind::None
                        && matches!(conversion.kind, Identity | Reference | Unknown)
                }
                RefKind::Ref => conversion.kind == InterpolatedStringHandler,
                _ => wanted != RefKind::Out,
            };
            return passes.then_some(conversion);
        }
        if given != wanted && !(is_read_only && given != RefKind::Out) {
            return None;
        }
        let Some(ty) = self.node(argument.value).ty else { return Some(TargetTyped.into()) };
        if self.m.same_type(ty, to) {
            return Some(Identity.into());
        }
        self.m.may_be_same(ty, to).then(|| Unknown.into())
    }

    fn returns_as(
        &self,
        returns: Ty,
        ref_kind: RefKind,
        (wanted_kind, wanted): (RefKind, Ty),
    ) -> bool {
        let m = self.m;
        let is_unknown = m.unknown_within(returns).or(m.unknown_within(wanted)).is_some()
            && !m.is(returns, Known::Void)
            && !m.is(wanted, Known::Void);
        ref_kind == wanted_kind && (self.cx.is_same_or_reference(returns, wanted) || is_unknown)
    }

    /// The standard's "Satisfying constraints". What an unknown type leaves open counts as
    /// satisfied.
    fn satisfies(
        &self,
        parameter: TypeParamId,
        argument: Ty,
        substitute: impl Fn(Ty) -> Ty,
    ) -> bool {
        let (m, cx) = (self.m, self.cx);
        if m.is_unknown(argument) {
            return true;
        }
        let keywords = m.keyword_constraints(parameter);
        let violates = m.is_pointer(argument)
            || m.is(argument, Known::Void)
            || (m.is_ref_struct(argument) && !keywords.contains(Constraints::ALLOWS_REF_STRUCT))
            || (keywords.contains(Constraints::CLASS) && !m.is_reference_type(argument))
            || (keywords.contains(Constraints::STRUCT)
                && (!m.is_value_type(argument) || m.is(argument, Known::Nullable)))
            || (keywords.contains(Constraints::UNMANAGED) && !self.is_unmanaged(argument, 8))
            || (keywords.contains(Constraints::NEW) && !self.has_default_constructor(argument));
        !violates
            && m.constraint_types(parameter).iter().map(|&constraint| substitute(constraint)).all(
                |constraint| {
                    m.same_type(argument, constraint)
                        || cx.is_subtype_of(argument, constraint)
                        || m.unknown_within(constraint).or(m.unknown_within(argument)).is_some()
                },
            )
    }

    fn has_default_constructor(&self, ty: Ty) -> bool {
        let m = self.m;
        match m.kind(ty) {
            _ if m.is_value_type(ty) => true,
            TyKind::Parameter(id) => m.keyword_constraints(*id).contains(Constraints::NEW),
            TyKind::Named { def, .. } => {
                let is_default = |&id: &crate::MemberId| {
                    m.member(id).access == Access::Public && m.signature(id).parameters.is_empty()
                };
                !m.type_def(*def).flags.contains(TypeFlags::ABSTRACT)
                    && m.members_named(*def, ".ctor".into()).iter().any(is_default)
            }
            _ => m.is_dynamic(ty),
        }
    }

    /// `depth` stops at structs that contain themselves.
    fn is_unmanaged(&self, ty: Ty, depth: u32) -> bool {
        let m = self.m;
        match m.kind(ty) {
            TyKind::Parameter(id) => m.keyword_constraints(*id).contains(Constraints::UNMANAGED),
            TyKind::Named { def, .. }
                if m.is_value_type(ty)
                    && !m.known(ty).is_some_and(Known::is_numeric)
                    && depth > 0 =>
            {
                m.members(*def)
                    .filter(|&id| m.has_storage(id) && !m.member(id).is_static())
                    .all(|id| self.is_unmanaged(m.type_of(&MemberRef::new(id, ty)), depth - 1))
            }
            _ => !m.is_reference_type(ty),
        }
    }
}
