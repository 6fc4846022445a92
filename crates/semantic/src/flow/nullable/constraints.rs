//! What the constraints of a type parameter say about null.

use sharpsight_syntax::{ConstraintKind, Shape};

use super::fitting::{declared_state, fits_inside, is_open};
use super::state::Null;
use crate::declared::{Header, clause_for};
use crate::model::Cx;
use crate::types::Substitution;
use crate::{Constraints, Model, Name, Nullability, Origin, Symbol, Ty, TypeParamId};

/// A type argument whose annotations break a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnmetConstraint {
    pub parameter: Name,
    pub argument: Ty,
    pub constraint: Constraint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    NotNull,
    Class,
    Type(Ty),
}

/// The annotation of a type parameter's `class` or `class?`, if it has that constraint.
pub(crate) fn class_constraint(m: &Model, id: TypeParamId) -> Option<Nullability> {
    if !m.keyword_constraints(id).contains(Constraints::CLASS) {
        return None;
    }
    let parameter = m.type_param(id);
    let ordinal = usize::from(parameter.ordinal);
    let places = match parameter.owner.symbol()? {
        Symbol::Type(owner) => {
            let def = m.type_def(owner);
            if let Some(info) = &def.imported {
                let own = ordinal + usize::from(def.arity) - def.type_params.len();
                return Some(info.type_parameters[own].nullability);
            }
            m.parts(owner).to_vec()
        }
        Symbol::Member(owner) => {
            if let Origin::Imported(info) = &m.member(owner).origin {
                return Some(info.type_parameters[ordinal].nullability);
            }
            if let Some(base) =
                m.overridden(owner).cloned().or_else(|| m.explicitly_implemented(owner))
            {
                return class_constraint(m, *m.member(base.id).type_params.get(ordinal)?);
            }
            Vec::from_iter(m.place(owner))
        }
        _ => Vec::new(),
    };
    for place in places {
        for constraint in clause_for(&Header::of(m.node(place)), parameter.name) {
            let context = constraint.tree().nullable_context(constraint.span().start);
            let by_project = m.input(place.file.compilation).nullable_annotations;
            match constraint.shape() {
                Shape::Constraint { kind: ConstraintKind::NullableClass } => {
                    return Some(Nullability::Annotated);
                }
                _ if context.annotations.unwrap_or(by_project) => {
                    return Some(Nullability::NotAnnotated);
                }
                _ => {}
            }
        }
    }
    Some(Nullability::Oblivious)
}

/// Whether a type parameter has any constraint that annotations could break.
pub(crate) fn constrains_null(m: &Model, id: TypeParamId) -> bool {
    m.keyword_constraints(id).intersects(Constraints::NOT_NULL | Constraints::CLASS)
        || !m.constraint_types(id).is_empty()
}

/// The constraints that a type argument breaks. `all` gives the other type arguments too.
pub(crate) fn unmet_constraints(
    cx: Cx<'_>,
    id: TypeParamId,
    argument: Ty,
    all: &Substitution,
) -> Vec<UnmetConstraint> {
    let m = cx.m;
    if m.is_unknown(argument) {
        return Vec::new();
    }
    let may_be_null = declared_state(m, argument) != Null::Never;
    let is_null_reference = may_be_null && !m.is_value_type(argument);
    let mut unmet = Vec::new();
    if may_be_null && m.keyword_constraints(id).contains(Constraints::NOT_NULL) {
        unmet.push(Constraint::NotNull);
    }
    if is_null_reference && class_constraint(m, id) == Some(Nullability::NotAnnotated) {
        unmet.push(Constraint::Class);
    }
    for &declared in m.constraint_types(id) {
        let bound = all.apply(m, declared);
        let refuses_null = bound.nullability() == Nullability::NotAnnotated
            && !is_open(m, bound)
            && !m.is_unknown(bound);
        if (is_null_reference && refuses_null) || !fits_inside(cx, argument, bound) {
            unmet.push(Constraint::Type(bound));
        }
    }
    let parameter = m.type_param(id).name;
    unmet
        .into_iter()
        .map(|constraint| UnmetConstraint { parameter, argument, constraint })
        .collect()
}
