//! Replacing type parameters by type arguments.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::{
    MemberRef, Model, Name, Nullability, Parameter, RefKind, Signature, Ty, TyKind, TypeParamId,
};

/// What some type parameters stand for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Substitution(SmallVec<[(TypeParamId, Ty); 4]>);

impl Substitution {
    pub fn new(parameters: &[TypeParamId], arguments: &[Ty]) -> Self {
        Self::default().and(parameters, arguments)
    }

    pub fn and(mut self, parameters: &[TypeParamId], arguments: &[Ty]) -> Self {
        self.0.extend(parameters.iter().copied().zip(arguments.iter().copied()));
        self
    }

    /// Replaces the type parameters in a type. `T?` gives `string?` for `string`, but `int` for
    /// `int`.
    pub fn apply(&self, model: &Model, ty: Ty) -> Ty {
        if self.0.is_empty() || !model.has_type_parameters(ty) {
            return ty;
        }
        let is_struct = |ty| !model.is_type_parameter(ty) && model.is_value_type(ty);
        match model.kind(ty) {
            TyKind::Parameter(id) => match self.0.iter().find(|(parameter, _)| parameter == id) {
                Some(&(_, argument))
                    if ty.nullability() == Nullability::Annotated && !is_struct(argument) =>
                {
                    argument.with_nullability(Nullability::Annotated)
                }
                Some(&(_, argument)) => argument,
                None => ty,
            },
            kind => model
                .intern(kind.map(|part| self.apply(model, part)))
                .with_nullability(ty.nullability()),
        }
    }

    pub fn signature<'s>(&self, model: &Model, signature: &'s Signature) -> Cow<'s, Signature> {
        let mut types = signature.parameters.iter().map(|p| p.ty).chain([signature.ty]);
        if self.0.is_empty() || !types.any(|ty| model.has_type_parameters(ty)) {
            return Cow::Borrowed(signature);
        }
        Cow::Owned(signature.map(|ty| self.apply(model, ty)))
    }
}

impl Model {
    /// What the type parameters of `ty`'s definition stand for in `ty`.
    pub(crate) fn substitution(&self, ty: Ty) -> Substitution {
        match self.kind(ty) {
            TyKind::Named { def, args, .. } if !args.is_empty() => {
                Substitution::new(&self.type_def(*def).type_params, args)
            }
            _ => Substitution::default(),
        }
    }

    pub(crate) fn member_substitution(&self, member: &MemberRef) -> Substitution {
        self.substitution(member.container)
            .and(&self.member(member.id).type_params, &member.type_args)
    }

    /// The member's signature with the type arguments of its container and its own put in.
    pub fn signature_of(&self, member: &MemberRef) -> Cow<'_, Signature> {
        self.member_substitution(member).signature(self, self.signature(member.id))
    }

    /// A type with some type parameters replaced.
    pub fn substitute(&self, ty: Ty, arguments: &[(TypeParamId, Ty)]) -> Ty {
        Substitution(arguments.into()).apply(self, ty)
    }

    pub(crate) fn type_of(&self, member: &MemberRef) -> Ty {
        self.member_substitution(member).apply(self, self.signature(member.id).ty)
    }

    /// The signature with which a delegate or function pointer is called.
    pub(crate) fn invoke_signature(&self, ty: Ty) -> Option<Cow<'_, Signature>> {
        match self.kind(ty) {
            TyKind::FunctionPointer(function) | TyKind::AnonymousDelegate(function) => {
                let count = function.parameters.len();
                let name_at = |index: usize| match count {
                    1 => Name::from("arg"),
                    _ => Name::from(&format!("arg{}", index + 1)),
                };
                let parameter = |(index, &(ref_kind, ty)): (usize, &(RefKind, Ty))| Parameter {
                    ref_kind,
                    optional: index + function.optional >= count,
                    is_params: function.has_params && index + 1 == count,
                    ..Parameter::new(name_at(index), ty)
                };
                let parameters = function.parameters.iter().enumerate().map(parameter).collect();
                Some(Cow::Owned(Signature {
                    ref_kind: function.returns.0,
                    ..Signature::new(function.returns.1, parameters)
                }))
            }
            _ => Some(self.signature_of(&self.invoke_method(ty)?)),
        }
    }

    pub fn invoke_method(&self, delegate: Ty) -> Option<MemberRef> {
        let def = self.definition(delegate).filter(|_| self.is_delegate(delegate))?;
        Some(MemberRef::new(*self.members_named(def, Name::from("Invoke")).first()?, delegate))
    }
}
