//! Whether one candidate can take the arguments (the standard's "Applicable function member").

use std::borrow::Cow;

use sharpsight_syntax::LanguageVersion;
use smallvec::SmallVec;

use super::correspondence::{Form, corresponding_parameters, formals};
use super::{Applicable, Doubt, Fit, Formal, Request, Returns};
use crate::bind::{Binder, Pending};
use crate::conversions::{Conversion, Source};
use crate::types::Substitution;
use crate::{
    BoundId, ConversionKind, Known, MemberFlags, MemberRef, Parameter, RefKind, Signature, Ty,
    TyKind, TyList, TypeParamId,
};

/// A member as overload resolution sees it.
pub(in crate::bind) struct Candidate<'m> {
    /// For a member of an extension block, the block's come first.
    pub type_params: SmallVec<[TypeParamId; 2]>,
    /// It has the type arguments of the member's container put in, but not the member's own.
    pub signature: Cow<'m, Signature>,
}

impl<'m> Binder<'m, '_> {
    /// Tries a member in its normal form and then, if it has `params`, in its expanded form.
    /// `original` is what it overrides, which decides whether it has `params`.
    pub(super) fn applicable(
        &mut self,
        member: &MemberRef,
        original: &MemberRef,
        request: Request<'_>,
    ) -> Option<Applicable> {
        let is_vararg = self.m.member(member.id).flags.contains(MemberFlags::VARARG);
        let request = match request.arguments {
            [arguments @ .., last] if self.is_argument_list(last) => {
                is_vararg.then_some(Request { arguments, ..request })?
            }
            _ if is_vararg => return None,
            _ => request,
        };
        let declared = &self.m.signature(original.id).parameters;
        let can_expand =
            !request.is_conversion && declared.last().is_some_and(|last| self.is_expandable(last));
        // Many candidates have too few parameters, and this spares working out their signatures.
        let has_block_receiver = request.is_extension && self.m.is_in_extension_block(member.id);
        if !can_expand && request.arguments.len() > declared.len() + usize::from(has_block_receiver)
        {
            return None;
        }
        let candidate = self.candidate(member, request);
        if !request.type_args.is_empty() && request.type_args.len() != candidate.type_params.len() {
            return None;
        }

        let normal = self.applicable_in(Form::Normal, member, original, &candidate, request);
        let is_sure = |it: &Applicable| it.doubt == Doubt::None && !it.is_open();
        if !can_expand || normal.as_ref().is_some_and(is_sure) {
            return normal;
        }
        let expanded = self.applicable_in(Form::Expanded, member, original, &candidate, request);
        match (normal, expanded) {
            (Some(normal), Some(expanded)) if normal.doubt < expanded.doubt => Some(normal),
            (normal, expanded) => expanded.or(normal),
        }
    }

    /// Before C# 13, only an array could be `params`.
    fn is_expandable(&self, parameter: &Parameter) -> bool {
        parameter.is_params
            && (self.cx.at_least(LanguageVersion::CSharp13)
                || self.m.vector_element(parameter.ty).is_some())
    }

    /// A member of `extension<T>(List<T> list) { ... }` gets the block's `T` as a type parameter.
    /// If it is called on a receiver, it also gets `list` as its first parameter.
    pub(in crate::bind) fn candidate(
        &self,
        member: &MemberRef,
        request: Request<'_>,
    ) -> Candidate<'m> {
        let m = self.m;
        let own = &m.member(member.id).type_params;
        if !m.is_in_extension_block(member.id) {
            let type_params = own.iter().copied().collect();
            return Candidate { type_params, signature: m.signature_of(member) };
        }
        let block = m.member(member.id).owner;
        let mut signature = m.signature(member.id).clone();
        if request.is_extension {
            signature.parameters.insert(0, *m.receiver(block));
        }
        let type_params = m.type_def(block).type_params.iter().chain(own).copied().collect();
        Candidate { type_params, signature: Cow::Owned(signature) }
    }

    fn applicable_in(
        &mut self,
        form: Form,
        member: &MemberRef,
        original: &MemberRef,
        candidate: &Candidate<'_>,
        request: Request<'_>,
    ) -> Option<Applicable> {
        let m = self.m;
        let Candidate { type_params, signature } = candidate;

        // Each argument needs a parameter.
        let positions = corresponding_parameters(request, &signature.parameters, form)?;
        let (collection, element) = match form {
            Form::Normal => (None, None),
            Form::Expanded => {
                let collection = signature.parameters.last()?.ty;
                (Some(collection), Some(self.collection_element(collection)?))
            }
        };
        let formals = formals(request.arguments, &signature.parameters, &positions, element);
        if request.is_extension {
            let receiver = formals.first()?;
            if !self.may_receive(receiver.argument.value, receiver.ty) {
                return None;
            }
        }

        // Each type parameter needs a type argument.
        let type_args: TyList = match request.type_args {
            [] => self
                .infer(type_params, &formals)
                .or_else(|| self.unseen_type_arguments(type_params, &formals))?,
            written => written.into(),
        };
        let substitution = Substitution::new(type_params, &type_args);

        // Each argument must convert to the type of its parameter.
        let mut fits = SmallVec::new();
        let mut doubt = Doubt::None;
        for (index, formal) in formals.iter().enumerate() {
            let ty = substitution.apply(m, formal.ty);
            let conversion = if index == 0 && request.is_extension {
                // A delegate cannot hold a span, so `letters.Contains` as a method group is LINQ's.
                let conversion = self.receiver_conversion(formal.argument.value, ty)?;
                if request.is_conversion && conversion.kind == ConversionKind::Span {
                    return None;
                }
                conversion
            } else {
                self.argument_conversion(formal, ty, request)?
            };
            let is_open = self.rests_on_unknown_argument(formal, ty, &conversion);
            if conversion.kind == ConversionKind::Unknown && !is_open {
                doubt = Doubt::UnknownParameter;
            } else if conversion.has_errors {
                doubt = doubt.max(Doubt::LambdaBody);
            }
            let Formal { parameter, ref_kind, .. } = *formal;
            fits.push(Fit { parameter, ty, ref_kind, conversion, is_open });
        }

        // It applies. Whether it is also allowed matters only after it has hidden its bases'
        // members.
        let returns =
            Returns { ref_kind: signature.ref_kind, ty: substitution.apply(m, signature.ty) };
        let is_allowed = self.satisfy_constraints(member, type_params, &type_args, &substitution)
            && request.returns.is_none_or(|wanted| self.can_return_as(returns, wanted));
        Some(Applicable {
            target: self.constructed(member, &type_args),
            original: original.clone(),
            returns: returns.ty,
            fits,
            parameter_count: signature.parameters.len(),
            params_collection: collection.map(|ty| substitution.apply(m, ty)),
            is_extension: request.is_extension,
            is_generic: !type_params.is_empty(),
            is_allowed,
            has_unproved_constraints: self.has_unproved_constraints(type_params, &type_args),
            doubt,
        })
    }

    /// For `Send<T>(IAsk<T> ask)`, where `IAsk<T>` is missing, an argument with a missing supertype
    /// may well settle `T`. Its type arguments are then unknown.
    fn unseen_type_arguments(
        &self,
        type_params: &[TypeParamId],
        formals: &[Formal],
    ) -> Option<TyList> {
        let m = self.m;
        let cause = formals.iter().find_map(|formal| {
            let is_open = m.is_unknown(formal.ty) && m.has_type_parameters(formal.ty);
            m.supertypes(self.node(formal.argument.value).ty.filter(|_| is_open)?).unknown
        })?;
        Some(type_params.iter().map(|_| m.unknown(cause)).collect())
    }

    /// The member with the type arguments of its [`Candidate`], of which the first may be those of
    /// an extension block.
    pub(super) fn constructed(&self, member: &MemberRef, type_args: &[Ty]) -> MemberRef {
        let declared = self.m.member(member.id);
        let (of_block, own) = type_args.split_at(type_args.len() - declared.type_params.len());
        let container = match of_block {
            [] => member.container,
            _ => self.m.named(declared.owner, of_block.iter().copied()),
        };
        MemberRef { id: member.id, container, type_args: own.into() }
    }

    /// The type that an extension takes its receiver as, if the receiver alone settles that.
    pub(in crate::bind) fn infer_from_receiver(
        &mut self,
        candidate: &Candidate<'_>,
        receiver: &Formal,
    ) -> Option<Ty> {
        let m = self.m;
        let is_mentioned = |&id: &TypeParamId| {
            Substitution::new(&[id], &[self.cx.ty(Known::Object)]).apply(m, receiver.ty)
                != receiver.ty
        };
        let mentioned: Vec<_> =
            candidate.type_params.iter().copied().filter(is_mentioned).collect();
        let type_args = self.infer(&mentioned, &[*receiver])?;
        Some(Substitution::new(&mentioned, &type_args).apply(m, receiver.ty))
    }

    /// A quick test that spares inference for the many extension methods of one name that extend
    /// other types. It lets a well-known parameter type pass, because a receiver can reach one of
    /// those without deriving from it, as a `string` reaches `ReadOnlySpan<char>`.
    pub(super) fn may_receive(&self, receiver: BoundId, parameter: Ty) -> bool {
        let m = self.m;
        let ty = self.type_of(receiver);
        match (m.kind(ty), m.definition(parameter)) {
            (TyKind::Named { .. }, Some(def)) if m.type_def(def).known.is_none() => {
                let mut supertypes = m.self_and_supertypes(m.strip_nullable(ty));
                supertypes.any(|supertype| m.definition(supertype) == Some(def))
            }
            _ => true,
        }
    }

    /// The receiver of an extension converts in fewer ways than an argument: `1.Twice()` cannot
    /// call `Twice(this long n)`.
    pub(in crate::bind) fn receiver_conversion(
        &mut self,
        receiver: BoundId,
        to: Ty,
    ) -> Option<Conversion> {
        use ConversionKind::{Boxing, Identity, Reference, Span, Tuple, Unknown};
        let conversion = self.cx.implicit(Source::Type(self.type_of(receiver)), to)?;
        matches!(conversion.kind, Identity | Reference | Boxing | Span | Tuple | Unknown)
            .then_some(conversion)
    }

    /// How an argument is passed to its parameter, whose type is `to` once the type arguments are
    /// in.
    pub(super) fn argument_conversion(
        &mut self,
        formal: &Formal,
        to: Ty,
        request: Request<'_>,
    ) -> Option<Conversion> {
        use ConversionKind::{Identity, InterpolatedStringHandler, Reference, Unknown};
        if formal.argument.ref_kind != RefKind::None {
            return self.reference_conversion(formal, to);
        }
        let conversion = self.conversion(formal.argument.value, to)?;
        let can_pass = if request.is_conversion {
            // A delegate hands its arguments on as they are, so they cannot change representation.
            formal.ref_kind == RefKind::None
                && matches!(conversion.kind, Identity | Reference | Unknown)
        } else {
            match formal.ref_kind {
                RefKind::None | RefKind::In | RefKind::RefReadonly => true,
                RefKind::Ref => conversion.kind == InterpolatedStringHandler,
                RefKind::Out => false,
            }
        };
        can_pass.then_some(conversion)
    }

    /// An argument with `ref`, `out` or `in` must have exactly the type of its parameter.
    fn reference_conversion(&self, formal: &Formal, to: Ty) -> Option<Conversion> {
        let written = formal.argument.ref_kind;
        let keywords_agree = match formal.ref_kind {
            RefKind::In | RefKind::RefReadonly => written != RefKind::Out,
            declared => written == declared,
        };
        if !keywords_agree {
            return None;
        }
        let kind = match self.node(formal.argument.value).ty {
            // `out var x` takes whatever type the parameter has.
            None => ConversionKind::TargetTyped,
            Some(ty) if self.m.same_type(ty, to) => ConversionKind::Identity,
            Some(ty) if self.m.may_be_same(ty, to) => ConversionKind::Unknown,
            Some(_) => return None,
        };
        Some(kind.into())
    }

    /// Whether a conversion is only assumed, because some argument's type is unknown.
    fn rests_on_unknown_argument(
        &mut self,
        formal: &Formal,
        to: Ty,
        conversion: &Conversion,
    ) -> bool {
        let m = self.m;
        let value = formal.argument.value;
        let own_type = self.node(value).ty;
        let is_assumed = conversion.kind == ConversionKind::Unknown;
        let has_unknown_part = match self.pending(value).as_deref() {
            Some(Pending::Lambda(lambda)) => self.returns_unknown(lambda, to),
            Some(Pending::Group(_)) => is_assumed && m.is_delegate(to),
            Some(Pending::Collection | Pending::Tuple { .. } | Pending::Branches(_)) => {
                is_assumed && (self.node(value).broken || !m.is_unknown(to))
            }
            _ => match own_type {
                Some(ty) if m.is_unknown(ty) => true,
                // A `List<Missing>`, or a class with a missing base, may convert in unseen ways.
                Some(ty) => is_assumed && m.unknown_around(ty).is_some(),
                None => false,
            },
        };
        // In `Max(missing, 1)`, the parameter of `1` is declared as `T`. It is unknown only because
        // `T` was inferred from the other argument.
        let meets_inferred_unknown =
            is_assumed && own_type.is_some() && m.unknown_within(formal.ty).is_none();
        has_unknown_part || meets_inferred_unknown
    }

    /// Whether a method's result suits a delegate (the standard's "Method group conversions").
    pub(super) fn can_return_as(&self, own: Returns, wanted: Returns) -> bool {
        let m = self.m;
        let is_unknown = m.unknown_within(own.ty).or(m.unknown_within(wanted.ty)).is_some();
        let has_void = m.is(own.ty, Known::Void) || m.is(wanted.ty, Known::Void);
        own.ref_kind == wanted.ref_kind
            && (self.cx.is_same_or_reference(own.ty, wanted.ty) || is_unknown && !has_void)
    }
}
