//! The step between annotated types and null states, in both directions.

use sharpsight_syntax::{ConstraintKind, Shape};

use super::state::Null;
use super::{Value, Walker};
use crate::declared::{Header, clause_for};
use crate::types::Substitution;
use crate::{Constraints, Known, MemberRef, Nullability, Symbol, Ty, TyKind, TyList, TypeParamId};

impl Walker<'_, '_> {
    pub(super) fn can_be_null(&self, ty: Ty) -> bool {
        !(self.m.is_value_type(ty) || self.m.is_pointer(ty)) || self.m.is(ty, Known::Nullable)
    }

    /// Whether a type is a type parameter that may stand for a nullable type.
    fn is_open(&self, ty: Ty) -> bool {
        let TyKind::Parameter(id) = *self.m.kind(ty) else { return false };
        !self.m.dependencies(id).into_iter().any(|id| self.excludes_null(id))
    }

    /// Whether one of a type parameter's own constraints rules out a nullable type argument.
    fn excludes_null(&self, id: TypeParamId) -> bool {
        let m = self.m;
        let keywords = m.keyword_constraints(id);
        let is_plain =
            |&ty: &Ty| !m.is_type_parameter(ty) && ty.nullability() != Nullability::Annotated;
        keywords.intersects(Constraints::STRUCT | Constraints::NOT_NULL)
            || (keywords.contains(Constraints::CLASS) && !self.has_nullable_class_constraint(id))
            || m.constraint_types(id).iter().any(is_plain)
    }

    /// Whether the source says `where T : class?`.
    fn has_nullable_class_constraint(&self, id: TypeParamId) -> bool {
        let m = self.m;
        let parameter = m.type_param(id);
        let places = match parameter.owner.symbol() {
            Some(Symbol::Type(owner)) if m.is_source(owner) => m.parts(owner).to_vec(),
            Some(Symbol::Member(owner)) => Vec::from_iter(m.place(owner)),
            _ => Vec::new(),
        };
        for place in places {
            for constraint in clause_for(&Header::of(m.node(place)), parameter.name) {
                if let Shape::Constraint { kind: ConstraintKind::NullableClass } =
                    constraint.shape()
                {
                    return true;
                }
            }
        }
        false
    }

    /// A value in the nearest state that its type allows.
    pub(super) fn typed(&self, ty: Option<Ty>, null: Null) -> Value {
        if null == Null::Never {
            return Value::not_null(ty);
        }
        let null = match ty {
            Some(ty) if !self.can_be_null(ty) => Null::Never,
            Some(ty) if !self.is_open(ty) => Null::Maybe,
            _ => null,
        };
        Value { ty, null, slot: None }
    }

    /// A value of which only the type is known.
    pub(super) fn declared(&self, ty: Option<Ty>) -> Value {
        let Some(ty) = ty else { return Value::default() };
        let null = match ty.nullability() {
            Nullability::Annotated => Null::MaybeDefault,
            Nullability::NotAnnotated if self.is_open(ty) => Null::Maybe,
            _ if self.m.is(ty, Known::Nullable) => Null::Maybe,
            _ => Null::Never,
        };
        self.typed(Some(ty), null)
    }

    /// The type that inference takes from a value: `string?` from a `string` that may be null.
    pub(super) fn annotated(&self, value: Value) -> Option<Ty> {
        let ty = value.ty?;
        if self.m.is_value_type(ty) {
            return Some(ty);
        }
        let nullability = match value.null {
            Null::Never => Nullability::NotAnnotated,
            Null::Maybe if self.is_open(ty) => Nullability::NotAnnotated,
            Null::Maybe | Null::MaybeDefault => Nullability::Annotated,
        };
        Some(ty.with_nullability(nullability))
    }

    /// The type of a `var`, which can always be assigned null.
    pub(super) fn nullable_form(&self, ty: Ty) -> Ty {
        if self.m.is_value_type(ty) { ty } else { ty.with_nullability(Nullability::Annotated) }
    }

    /// The compiler does not infer the annotations of a query's result.
    pub(super) fn without_annotations(&self, ty: Ty) -> Ty {
        self.m.intern(self.m.kind(ty).map(|part| self.without_annotations(part)))
    }

    /// Gives `wanted` the annotations that it has as `ty` or as a supertype of `ty`. A
    /// `List<string?>` viewed as an `IEnumerable<string>` is an `IEnumerable<string?>`.
    pub(super) fn viewed_as(&self, ty: Option<Ty>, wanted: Ty) -> Ty {
        let m = self.m;
        let has_parts = !m.type_args(wanted).is_empty() || m.definition(wanted).is_none();
        if has_parts
            && let Some(ty) = ty
            && let Some(view) = m.self_and_supertypes(ty).find(|&view| m.same_type(view, wanted))
        {
            return view;
        }
        wanted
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

    /// Gives `ty` the merged annotations of the candidates that are the same type.
    pub(super) fn with_annotations_of(&self, ty: Ty, candidates: impl Iterator<Item = Ty>) -> Ty {
        let m = self.m;
        let alike = candidates.filter(|&candidate| m.same_type(candidate, ty));
        alike.reduce(|merged, next| m.merge_identical(merged, next)).unwrap_or(ty)
    }
}
