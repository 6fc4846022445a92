//! Between annotated types and null states.

use sharpsight_syntax::{ConstraintKind, Shape};

use super::state::Null;
use super::{Value, Walker};
use crate::declared::{Header, clause_for};
use crate::types::Substitution;
use crate::{Constraints, Known, MemberRef, Nullability, Symbol, Ty, TyKind, TyList, TypeParamId};

impl Walker<'_> {
    pub(super) fn can_be_null(&self, ty: Ty) -> bool {
        !(self.m.is_value_type(ty) || self.m.is_pointer(ty)) || self.m.is(ty, Known::Nullable)
    }

    /// Whether it is a type parameter that may stand for a nullable type.
    pub(super) fn is_open(&self, ty: Ty) -> bool {
        let TyKind::Parameter(id) = *self.m.kind(ty) else { return false };
        !self.m.dependencies(id).into_iter().any(|id| self.excludes_null(id))
    }

    fn excludes_null(&self, id: TypeParamId) -> bool {
        let m = self.m;
        let keywords = m.keyword_constraints(id);
        let is_plain =
            |&ty: &Ty| !m.is_type_parameter(ty) && ty.nullability() != Nullability::Annotated;
        keywords.intersects(Constraints::STRUCT | Constraints::NOT_NULL)
            || (keywords.contains(Constraints::CLASS) && !self.has_nullable_class_constraint(id))
            || m.constraint_types(id).iter().any(is_plain)
    }

    fn has_nullable_class_constraint(&self, id: TypeParamId) -> bool {
        let (m, parameter) = (self.m, self.m.type_param(id));
        let places = match parameter.owner.symbol() {
            Some(Symbol::Type(owner)) if m.is_source(owner) => m.parts(owner).to_vec(),
            Some(Symbol::Member(owner)) => m.place(owner).into_iter().collect(),
            _ => Vec::new(),
        };
        let mut constraints = places
            .into_iter()
            .flat_map(|place| clause_for(&Header::of(m.node(place)), parameter.name));
        constraints.any(|node| {
            matches!(node.shape(), Shape::Constraint { kind: ConstraintKind::NullableClass })
        })
    }

    /// A value in the nearest state that its type allows.
    pub(super) fn typed(&self, ty: Option<Ty>, null: Null) -> Value {
        let null = match ty {
            _ if null == Null::Never => null,
            Some(ty) if !self.can_be_null(ty) => Null::Never,
            Some(ty) if !self.is_open(ty) => Null::Maybe,
            _ => null,
        };
        Value { ty, null, slot: None }
    }

    /// A value of which only the type is known.
    pub(super) fn declared(&self, ty: Option<Ty>) -> Value {
        let null = ty.map_or(Null::Never, |ty| match ty.nullability() {
            Nullability::Annotated => Null::MaybeDefault,
            Nullability::NotAnnotated if self.is_open(ty) => Null::Maybe,
            _ if self.m.is(ty, Known::Nullable) => Null::Maybe,
            _ => Null::Never,
        });
        self.typed(ty, null)
    }

    /// The type that inference takes from a value.
    pub(super) fn annotated(&self, value: Value) -> Option<Ty> {
        let ty = value.ty?;
        Some(match value.null {
            _ if self.m.is_value_type(ty) => ty,
            Null::Never => ty.with_nullability(Nullability::NotAnnotated),
            Null::Maybe if self.is_open(ty) => ty.with_nullability(Nullability::NotAnnotated),
            _ => ty.with_nullability(Nullability::Annotated),
        })
    }

    /// The type of a `var`, which can always be assigned null.
    pub(super) fn nullable_form(&self, ty: Ty) -> Ty {
        if self.m.is_value_type(ty) { ty } else { ty.with_nullability(Nullability::Annotated) }
    }

    /// The compiler does not infer the annotations of a query's result.
    pub(super) fn without_annotations(&self, ty: Ty) -> Ty {
        self.m.intern(self.m.kind(ty).map(|part| self.without_annotations(part)))
    }

    /// `wanted`, with the annotations that it has as the type, or a supertype, of `ty`.
    pub(super) fn viewed_as(&self, ty: Option<Ty>, wanted: Ty) -> Ty {
        let m = self.m;
        let has_parts = !m.type_args(wanted).is_empty() || m.definition(wanted).is_none();
        ty.filter(|_| has_parts)
            .and_then(|ty| m.self_and_supertypes(ty).find(|&view| m.same_type(view, wanted)))
            .unwrap_or(wanted)
    }

    /// A member, with the annotations of its receiver's type arguments.
    pub(super) fn seen_through(&self, receiver: Option<Ty>, member: &MemberRef) -> MemberRef {
        let m = self.m;
        let owner = m.member(member.id).owner;
        let container = match receiver.filter(|_| !m.type_args(member.container).is_empty()) {
            Some(ty) if member.container == m.instance_type(owner) => {
                m.unique_construction(ty, owner)
            }
            Some(_) => Some(self.viewed_as(receiver, member.container)),
            None => None,
        };
        MemberRef { container: container.unwrap_or(member.container), ..member.clone() }
    }

    /// Leaves out the type parameters that stand for themselves, whose uses keep their own
    /// annotations.
    pub(super) fn substitution(&self, member: &MemberRef) -> Substitution {
        let m = self.m;
        let definition = m.member(member.id);
        let outer =
            m.type_def(definition.owner).type_params.iter().zip(m.type_args(member.container));
        let (parameters, arguments): (Vec<_>, TyList) = outer
            .chain(definition.type_params.iter().zip(&member.type_args))
            .filter(|&(&parameter, &argument)| argument != m.param_type(parameter))
            .map(|(&parameter, &argument)| (parameter, argument))
            .unzip();
        Substitution::new(&parameters, &arguments)
    }

    /// What reading a member gives, by its type and its attributes.
    pub(super) fn declared_member(&mut self, member: &MemberRef) -> Value {
        let ty = self.substitution(member).apply(self.m, self.m.signature(member.id).ty);
        let marks = self.contract(member.id).result.marks;
        self.promised(self.declared(Some(ty)), marks)
    }

    /// The type `common`, annotated so that each of the values fits it.
    pub(super) fn common_type(&self, common: Option<Ty>, values: &[Value]) -> Value {
        let m = self.m;
        let ty = common.map(|common| {
            let alike =
                values.iter().filter_map(|value| value.ty).filter(|&ty| m.same_type(ty, common));
            alike.reduce(|a, b| m.merge_identical(a, b)).unwrap_or(common)
        });
        self.typed(ty, values.iter().map(|value| value.null).max().unwrap_or_default())
    }
}
