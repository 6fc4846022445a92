//! The constraints of a type parameter as a whole: whether they can all be met, and whether two
//! declarations agree on them.

use sharpsight_syntax::{ConstraintKind, Shape, Span};

use super::Rule;
use super::satisfaction::has_known_constraints;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, clause_for, each, keywords_of};
use crate::{
    Constraints, Known, MemberId, MemberRef, Model, Name, Place, Premise, Ty, TyKind, TyList,
    TypeId, TypeKind, TypeParamId,
};

pub(super) const RULES: &[Rule] = &[Rule::Type(of_type), Rule::Member(of_method)];

problems! {
    /// `partial class Box<T> where T : class`, and another part `where T : struct`.
    PartsDifferInConstraints { parameter: Name } => {
        code: Error(265),
        premise: Premise::Types,
        message: "the parts of the type constrain {parameter} differently",
    }

    /// `where A : B where B : A`
    CircularConstraint { parameter: Name } => {
        code: Error(454),
        premise: Premise::Types,
        message: "the constraints of {parameter} lead back to it",
    }

    /// `where A : Box, B where B : Stream`
    ConflictingConstraints { parameter: Name, first: Ty, second: Ty } => {
        code: Error(455),
        premise: Premise::Types,
        message: "{parameter} cannot derive from both {first} and {second}",
    }

    /// `where A : B where B : struct`
    StructParameterAsConstraint { constraint: Ty } => {
        code: Error(456),
        premise: Premise::Types,
        message: "{constraint} is a struct, so it cannot be a constraint",
    }

    /// `where A : B where B : unmanaged`
    UnmanagedParameterAsConstraint { constraint: Ty } => {
        code: Error(8379),
        premise: Premise::Types,
        message: "{constraint} is unmanaged, so it cannot be a constraint",
    }

    /// `override void Put<T>() where T : class`, for an unconstrained `T`.
    NotInheritedClass { parameter: Name, member: MemberId } => {
        code: Error(8665),
        premise: Premise::Types,
        message: "the {parameter} that {member} inherits is no reference type",
    }

    /// `override void Put<T>() where T : struct`, for an unconstrained `T`.
    NotInheritedStruct { parameter: Name, member: MemberId } => {
        code: Error(8666),
        premise: Premise::Types,
        message: "the {parameter} that {member} inherits is no value type",
    }

    /// `override void Put<T>() where T : default`, for `where T : class`.
    NotInheritedDefault { parameter: Name, member: MemberId } => {
        code: Error(8822),
        premise: Premise::Types,
        message: "the {parameter} that {member} inherits is a reference type or a value type",
    }
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.parts(id)[0] != check.place || model.is_declared_twice(id) {
        return;
    }
    let written = each(Header::of(check.syntax).type_params);
    for (&parameter, node) in model.type_def(id).own_type_params().iter().zip(written) {
        let name = model.type_param(parameter).name;
        if parts_differ(model, id, name) {
            check.report(check.name_span, PartsDifferInConstraints { parameter: name });
        } else {
            unmeetable(check, parameter, Header::of(node).name_span);
        }
    }
}

fn of_method(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, member) = (check.model, check.model.member(id));
    if member.type_params.is_empty() {
        return;
    }
    let header = Header::of(check.syntax);
    for (&parameter, node) in member.type_params.iter().zip(each(header.type_params)) {
        let (name, span) = (model.type_param(parameter).name, Header::of(node).name_span);
        if !member.is_override() && !member.is_explicit_implementation {
            unmeetable(check, parameter, span);
            continue;
        }
        let ty = model.param_type(parameter);
        let first = clause_for(&header, name).next().map(|constraint| constraint.shape());
        let Some(Shape::Constraint { kind }) = first.filter(|_| has_known_constraints(model, ty))
        else {
            continue;
        };
        // A struct that is inherited as a constraint makes a value type too.
        let is_struct = model.is_value_type(ty)
            || model.constraint_types(parameter).iter().any(|&it| model.is_value_type(it));
        let (parameter, member) = (name, id);
        match kind {
            ConstraintKind::Class if !model.is_reference_type(ty) => {
                check.report(span, NotInheritedClass { parameter, member });
            }
            ConstraintKind::Struct if !is_struct => {
                check.report(span, NotInheritedStruct { parameter, member });
            }
            ConstraintKind::Default if model.is_value_type(ty) || model.is_reference_type(ty) => {
                check.report(span, NotInheritedDefault { parameter, member });
            }
            _ => {}
        }
    }
}

fn unmeetable(check: &mut DeclarationCheck<'_>, id: TypeParamId, span: Span) {
    let (model, parameter) = (check.model, check.model.type_param(id).name);
    for &constraint in model.constraint_types(id) {
        let TyKind::Parameter(other) = *model.kind(constraint) else { continue };
        let (keywords, around) = (model.keyword_constraints(other), model.dependencies(other));
        if around.contains(&id) {
            // Of all that are in the cycle, the first is reported.
            let is_earlier = |&it: &TypeParamId| {
                model.type_param(it).ordinal < model.type_param(id).ordinal
                    && model.dependencies(it).contains(&id)
            };
            if !around.iter().any(is_earlier) {
                check.report(span, CircularConstraint { parameter });
            }
            return;
        } else if keywords.contains(Constraints::UNMANAGED) {
            check.report(span, UnmanagedParameterAsConstraint { constraint });
        } else if keywords.contains(Constraints::STRUCT) {
            check.report(span, StructParameterAsConstraint { constraint });
        }
    }
    let class_of = |parameter| {
        let mut types = model.constraint_types(parameter).iter().copied();
        types.find(|&ty| model.type_kind(ty) == Some(TypeKind::Class))
    };
    let classes = model.dependencies(id).into_iter().filter_map(class_of);
    let mut classes = classes.filter(|&class| model.unknown_around(class).is_none());
    let are_related =
        |a, b| model.same_type(a, b) || model.derives_from(a, b) || model.derives_from(b, a);
    if let Some(first) = classes.next()
        && let Some(second) = classes.find(|&other| !are_related(first, other))
    {
        check.report(span, ConflictingConstraints { parameter, first, second });
    }
}

/// Whether two parts of a type have a clause for the type parameter, and the clauses differ.
fn parts_differ(model: &Model, id: TypeId, parameter: Name) -> bool {
    let written_in = |&part: &Place| {
        let (mut keywords, mut types) = (None, TyList::new());
        for constraint in clause_for(&Header::of(model.node(part)), parameter) {
            let keyword = keywords_of(constraint);
            *keywords.get_or_insert(Constraints::empty()) |= keyword.unwrap_or_default();
            if keyword.is_none() {
                types.push(model.names_in_header(part, id).ty(constraint));
            }
        }
        let is_known = types.iter().all(|&ty| model.unknown_within(ty).is_none());
        Some((keywords.filter(|_| is_known)?, types))
    };
    if model.parts(id).len() == 1 {
        return false;
    }
    let mut clauses = model.parts(id).iter().filter_map(written_in);
    let Some((keywords, types)) = clauses.next() else { return false };
    clauses.any(|other| other.0 != keywords || !are_same_types(model, &types, &other.1))
}

fn are_same_types(model: &Model, first: &[Ty], second: &[Ty]) -> bool {
    let covers = |all: &[Ty], wanted: &[Ty]| {
        let is_among = |ty| all.iter().any(|&other| model.same_type(ty, other));
        wanted.iter().all(|&ty| model.is(ty, Known::Object) || is_among(ty))
    };
    covers(first, second) && covers(second, first)
}

/// The type parameters of the method `own` whose constraints are not those that they have in
/// `other`. Nullability is no difference here.
pub(super) fn differing_constraints(
    model: &Model,
    own: &MemberRef,
    other: &MemberRef,
) -> Vec<Name> {
    let (own_params, others) =
        (&model.member(own.id).type_params, &model.member(other.id).type_params);
    let type_args: TyList = own_params.iter().map(|&id| model.param_type(id)).collect();
    let constraints = |member: &MemberRef, id: TypeParamId| {
        let member = MemberRef { type_args: type_args.clone(), ..member.clone() };
        let substitution = model.member_substitution(&member);
        let keywords = model.keyword_constraints(id) - Constraints::NOT_NULL;
        let is_implied =
            |&ty: &Ty| keywords.contains(Constraints::STRUCT) && model.is(ty, Known::ValueType);
        let types = model.constraint_types(id).iter().map(|&ty| substitution.apply(model, ty));
        (keywords, types.filter(|ty| !is_implied(ty)).collect::<TyList>())
    };
    let differs = |&(&first, &second): &(&TypeParamId, &TypeParamId)| {
        let (mine, theirs) = (constraints(own, first), constraints(other, second));
        has_known_constraints(model, model.param_type(first))
            && mine.1.iter().chain(&theirs.1).all(|&ty| model.unknown_within(ty).is_none())
            && (mine.0 != theirs.0 || !are_same_types(model, &mine.1, &theirs.1))
    };
    let differing = own_params.iter().zip(others).filter(differs);
    differing.map(|(&id, _)| model.type_param(id).name).collect()
}
