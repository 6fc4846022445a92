//! The step between annotated types and null states, in both directions.

use super::fitting::{can_be_null, declared_state, is_open, limited, merged, oblivious};
use super::state::Null;
use super::{Value, Walker};
use crate::types::Substitution;
use crate::{MemberRef, Nullability, Ty, TyList, Variance};

impl Walker<'_, '_> {
    pub(super) fn can_be_null(&self, ty: Ty) -> bool {
        can_be_null(self.m, ty)
    }

    /// A value in the nearest state that its type allows.
    pub(super) fn typed(&self, ty: Option<Ty>, null: Null) -> Value {
        Value { ty, null: ty.map_or(null, |ty| limited(self.m, ty, null)), slot: None }
    }

    /// A value of which only the type is known.
    pub(super) fn declared(&self, ty: Option<Ty>) -> Value {
        Value { ty, null: ty.map_or(Null::Never, |ty| declared_state(self.m, ty)), slot: None }
    }

    /// The type that inference takes from a value: `string?` from a `string` that may be null.
    pub(super) fn annotated(&self, value: Value) -> Option<Ty> {
        let ty = value.ty?;
        if self.m.is_value_type(ty) {
            return Some(ty);
        }
        let nullability = match value.null {
            Null::Never => Nullability::NotAnnotated,
            Null::Maybe if is_open(self.m, ty) => Nullability::NotAnnotated,
            Null::Maybe | Null::MaybeDefault => Nullability::Annotated,
        };
        Some(ty.with_nullability(nullability))
    }

    /// The type of a `var`, which can always be assigned null.
    pub(super) fn nullable_form(&self, ty: Ty) -> Ty {
        if self.m.is_value_type(ty) { ty } else { ty.with_nullability(Nullability::Annotated) }
    }

    /// Gives `wanted` the annotations that it has as `ty` or as a supertype of `ty`. A
    /// `List<string?>` viewed as an `IEnumerable<string>` is an `IEnumerable<string?>`.
    pub(super) fn viewed_as(&self, ty: Option<Ty>, wanted: Ty) -> Ty {
        let has_parts = !self.m.type_args(wanted).is_empty() || self.m.definition(wanted).is_none();
        self.view_of(ty.filter(|_| has_parts), wanted).unwrap_or(wanted)
    }

    /// `ty` or the supertype of it that is `wanted`, apart from annotations.
    pub(super) fn view_of(&self, ty: Option<Ty>, wanted: Ty) -> Option<Ty> {
        let m = self.m;
        if let Some(element) = m.vector_element(ty?)
            && let Some(own) = m.array_interface_element(wanted).or(m.span_element(wanted))
            && m.same_type(element, own)
        {
            return Some(m.named(m.definition(wanted)?, [element]));
        }
        m.self_and_supertypes(ty?).find(|&view| m.same_type(view, wanted))
    }

    /// A member, with the annotations of its receiver's type arguments.
    pub(super) fn seen_through(&self, receiver: Option<Ty>, member: &MemberRef) -> MemberRef {
        let m = self.m;
        let mut seen = member.clone();
        if let Some(receiver) = receiver
            && !m.type_args(member.container).is_empty()
        {
            let owner = m.member(member.id).owner;
            seen.container = if member.container == m.instance_type(owner) {
                m.unique_construction(receiver, owner).unwrap_or(member.container)
            } else {
                self.viewed_as(Some(receiver), member.container)
            };
        }
        seen
    }

    /// The type arguments of a member and of its container. It leaves out the type parameters that
    /// stand for themselves, whose uses keep their own annotations.
    pub(super) fn substitution(&self, member: &MemberRef) -> Substitution {
        let m = self.m;
        let definition = m.member(member.id);
        let owner = m.type_def(definition.owner);
        let of_container = owner.type_params.iter().zip(m.type_args(member.container));
        let own = definition.type_params.iter().zip(&member.type_args);
        let mut parameters = Vec::new();
        let mut arguments = TyList::new();
        for (&parameter, &argument) in of_container.chain(own) {
            if argument != m.param_type(parameter) {
                parameters.push(parameter);
                arguments.push(argument);
            }
        }
        Substitution::new(&parameters, &arguments)
    }

    /// What reading a member gives, by its type and its attributes.
    pub(super) fn declared_member(&mut self, member: &MemberRef) -> Value {
        let ty = self.substitution(member).apply(self.m, self.m.signature(member.id).ty);
        let marks = self.contract(member.id).result.marks;
        self.promised(self.declared(Some(ty)), marks)
    }

    /// A value that may be any of `values`, whose best common type the binder found to be `common`.
    pub(super) fn common_type(&self, common: Option<Ty>, values: &[Value]) -> Value {
        let types = values.iter().filter_map(|value| value.ty);
        let ty = common.map(|common| self.with_annotations_of(common, types));
        let null = values.iter().map(|value| value.null).max();
        self.typed(ty, null.unwrap_or_default())
    }

    /// Gives `ty` the merged annotations of the candidates that are the same type. Without
    /// any, nothing is known of its annotations.
    pub(super) fn with_annotations_of(&self, ty: Ty, candidates: impl Iterator<Item = Ty>) -> Ty {
        let m = self.m;
        let alike = candidates.filter(|&candidate| m.same_type(candidate, ty));
        alike
            .reduce(|so_far, next| merged(m, so_far, next, Variance::Out))
            .unwrap_or_else(|| oblivious(m, ty))
    }
}
