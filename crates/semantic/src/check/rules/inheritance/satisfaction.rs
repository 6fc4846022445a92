//! Type arguments that do not meet the constraints of their type parameter (the standard's
//! "Satisfying constraints"), be that a type's or a method's.

use sharpsight_syntax::Span;

use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::model::Cx;
use crate::types::Substitution;
use crate::{
    Constraints, Known, MemberFlags, MemberId, Model, Name, Origin, Premise, Symbol, Ty, TyKind,
    TypeFlags, TypeKind, TypeParamId,
};

problems! {
    /// `List<int*>`
    UnfitTypeArgument { argument: Ty } => {
        code: Error(306),
        premise: Premise::Types,
        message: "{argument} can never be a type argument",
    }

    /// `Factory<string>`, for `where T : new()`.
    NoDefaultConstructor { argument: Ty, parameter: Name } => {
        code: Error(310),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must not be abstract, and needs a public constructor without parameters",
    }

    /// `Pool<string>`, for `where T : IDisposable`.
    ClassMissesConstraint { argument: Ty, constraint: Ty, parameter: Name } => {
        code: Error(311),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must derive from {constraint} or implement it",
    }

    /// `Shelf<int?>`, for `where T : Box`.
    NullableMissesClass { argument: Ty, constraint: Ty, parameter: Name } => {
        code: Error(312),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must derive from {constraint}",
    }

    /// `Sorter<int?>`, for `where T : IComparable`.
    NullableMissesInterface { argument: Ty, constraint: Ty, parameter: Name } => {
        code: Error(313),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must implement {constraint}, which no nullable value type does",
    }

    /// `Pool<U>`, for `where T : IDisposable` and an unconstrained `U`.
    ParameterMissesConstraint { argument: Ty, constraint: Ty, parameter: Name } => {
        code: Error(314),
        premise: Premise::Types,
        message: "as {parameter}, {argument} needs the constraint {constraint}",
    }

    /// `Pool<int>`, for `where T : IDisposable`.
    StructMissesConstraint { argument: Ty, constraint: Ty, parameter: Name } => {
        code: Error(315),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must derive from {constraint} or implement it",
    }

    /// `WeakReference<int>`
    NoReferenceType { argument: Ty, parameter: Name } => {
        code: Error(452),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must be a reference type",
    }

    /// `Nullable<string>`
    NoValueType { argument: Ty, parameter: Name } => {
        code: Error(453),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must be a value type that is not nullable",
    }

    /// `List<Console>`
    StaticTypeArgument { argument: Ty } => {
        code: Error(718),
        premise: Premise::Types,
        message: "{argument} is static, and cannot be a type argument",
    }

    /// `Buffer<string>`, for `where T : unmanaged`.
    NotUnmanaged { argument: Ty, parameter: Name } => {
        code: Error(8377),
        premise: Premise::Types,
        message: "as {parameter}, {argument} must be a value type that holds no reference",
    }

    /// `List<IParser>`, where `IParser` has a static abstract member.
    InterfaceLacksStaticMember { argument: Ty, member: MemberId } => {
        code: Error(8920),
        premise: Premise::Types,
        message: "{argument} cannot be a type argument, since it has no body for {member}",
    }

    /// `Factory<Order>`, for `where T : new()` and an `Order` with a required member.
    RequiredMembersUnderNew { argument: Ty, parameter: Name } => {
        code: Error(9040),
        premise: Premise::Types,
        message: "{argument} has required members, which `new {parameter}()` could not set",
    }

    /// `List<Span<int>>`
    RefStructTypeArgument { argument: Ty, parameter: Name } => {
        code: Error(9244),
        premise: Premise::Types,
        message: "{argument} may be a ref struct, which {parameter} does not allow",
    }
}

/// One type argument for one type parameter.
#[derive(Clone, Copy)]
pub(in crate::check) struct TypeArgument<'s> {
    pub parameter: TypeParamId,
    pub argument: Ty,
    /// That of all the type arguments, with those of the types around.
    pub substitution: &'s Substitution,
}

/// What a type argument lacks.
#[derive(Clone, Copy)]
enum Lack {
    Fitness,
    NoRefStruct,
    NoStatic,
    ReferenceType,
    Unmanaged,
    ValueType,
    Supertype(Ty),
    StaticBody(MemberId),
    Constructor,
    NoRequiredMembers,
}

impl TypeArgument<'_> {
    pub fn is_wrong(self, cx: Cx<'_>) -> bool {
        !self.lacks(cx).is_empty()
    }

    /// Reports each constraint that it is known not to meet.
    pub fn report(self, check: &mut BodyCheck<'_>, span: Span) {
        let (model, argument) = (check.model, self.argument);
        let parameter = model.type_param(self.parameter).name;
        for lack in self.lacks(check.names.cx) {
            match lack {
                Lack::Fitness => check.report(span, UnfitTypeArgument { argument }),
                Lack::NoRefStruct => {
                    check.report(span, RefStructTypeArgument { argument, parameter })
                }
                Lack::NoStatic => check.report(span, StaticTypeArgument { argument }),
                Lack::ReferenceType => check.report(span, NoReferenceType { argument, parameter }),
                Lack::Unmanaged => check.report(span, NotUnmanaged { argument, parameter }),
                Lack::ValueType => check.report(span, NoValueType { argument, parameter }),
                Lack::Supertype(constraint) => self.report_supertype(check, span, constraint),
                Lack::StaticBody(member) => {
                    check.report(span, InterfaceLacksStaticMember { argument, member });
                }
                Lack::Constructor => {
                    check.report(span, NoDefaultConstructor { argument, parameter })
                }
                Lack::NoRequiredMembers => {
                    check.report(span, RequiredMembersUnderNew { argument, parameter });
                }
            }
        }
    }

    fn report_supertype(self, check: &mut BodyCheck<'_>, span: Span, constraint: Ty) {
        let (model, argument) = (check.model, self.argument);
        let parameter = model.type_param(self.parameter).name;
        if model.is_reference_type(argument) {
            check.report(span, ClassMissesConstraint { argument, constraint, parameter });
        } else if model.is(argument, Known::Nullable) && model.is_interface(constraint) {
            check.report(span, NullableMissesInterface { argument, constraint, parameter });
        } else if model.is(argument, Known::Nullable) {
            check.report(span, NullableMissesClass { argument, constraint, parameter });
        } else if model.is_type_parameter(argument) {
            check.report(span, ParameterMissesConstraint { argument, constraint, parameter });
        } else {
            check.report(span, StructMissesConstraint { argument, constraint, parameter });
        }
    }

    fn lacks(self, cx: Cx<'_>) -> Vec<Lack> {
        let (model, argument) = (cx.m, self.argument);
        if model.is_unknown(argument) || model.is(argument, Known::Void) {
            return Vec::new();
        }
        let keywords = model.keyword_constraints(self.parameter);
        let mut lacks = Vec::new();
        if let Some(lack) = lack_of_kind(model, argument, keywords) {
            lacks.push(lack);
        } else {
            for &declared in model.constraint_types(self.parameter) {
                // A constraint that is not allowed is reported where it is written, and binds nobody.
                if is_disallowed(model, self.parameter, declared) {
                    continue;
                }
                let constraint = self.substitution.apply(model, declared);
                lacks.extend(lack_of_supertype(cx, argument, constraint));
            }
            if model.is_interface(argument) {
                lacks.extend(bodiless_static_member(model, argument));
            }
            if keywords.contains(Constraints::NEW) {
                lacks.extend(lack_of_constructor(model, argument));
            }
        }
        if !lacks.is_empty() && !has_known_constraints(model, argument) {
            lacks.clear();
        }
        lacks
    }
}

fn lack_of_kind(model: &Model, ty: Ty, keywords: Constraints) -> Option<Lack> {
    let is_static = |def| model.type_def(def).flags.contains(TypeFlags::STATIC);
    let is_plain_struct = || model.is_value_type(ty) && !model.is(ty, Known::Nullable);
    let is_restricted =
        matches!(model.known(ty), Some(Known::TypedReference | Known::ArgumentHandle));
    if model.is_pointer(ty) || is_restricted {
        Some(Lack::Fitness)
    } else if model.is_ref_struct(ty) && !keywords.contains(Constraints::ALLOWS_REF_STRUCT) {
        Some(Lack::NoRefStruct)
    } else if model.definition(ty).is_some_and(is_static)
        && model.type_kind(ty) == Some(TypeKind::Class)
    {
        Some(Lack::NoStatic)
    } else if keywords.contains(Constraints::CLASS) && !model.is_reference_type(ty) {
        Some(Lack::ReferenceType)
    } else if keywords.contains(Constraints::UNMANAGED)
        && !(is_plain_struct() && model.is_unmanaged(ty))
    {
        Some(Lack::Unmanaged)
    } else {
        (keywords.contains(Constraints::STRUCT) && !is_plain_struct()).then_some(Lack::ValueType)
    }
}

fn lack_of_supertype(cx: Cx<'_>, argument: Ty, constraint: Ty) -> Option<Lack> {
    let model = cx.m;
    if model.same_type(argument, constraint) || cx.is_subtype_of(argument, constraint) {
        return None;
    }
    let is_sure = is_whole_throughout(model, argument) && is_whole_throughout(model, constraint);
    is_sure.then_some(Lack::Supertype(constraint))
}

fn is_disallowed(model: &Model, parameter: TypeParamId, constraint: Ty) -> bool {
    let is_closed =
        |def| model.type_def(def).flags.intersects(TypeFlags::SEALED | TypeFlags::STATIC);
    let is_written = match model.type_param(parameter).owner.symbol() {
        Some(Symbol::Member(id)) => !model.member(id).is_override(),
        _ => true,
    };
    is_written
        && !model.is_interface(constraint)
        && model.definition(constraint).is_some_and(is_closed)
}

/// Variance makes the supertypes of type arguments count too, and the arguments of supertypes.
fn is_whole_throughout(model: &Model, ty: Ty) -> bool {
    let supertypes = || model.self_and_supertypes(ty);
    let has_whole_arguments =
        |supertype| model.type_args(supertype).iter().all(|&it| model.unknown_around(it).is_none());
    model.unknown_around(ty).is_none()
        && supertypes().all(has_whole_arguments)
        && model.kind(ty).components().into_iter().all(|part| is_whole_throughout(model, part))
}

/// A static abstract member of an interface, if no interface among its own could implement one.
fn bodiless_static_member(model: &Model, interface: Ty) -> Option<Lack> {
    let all = model.self_and_supertypes(interface).filter_map(|ty| model.definition(ty));
    let members = all.flat_map(|def| model.member_table(def).all.iter().copied());
    let statics: Vec<_> = members.filter(|&id| model.member(id).is_static()).collect();
    let is_implemented = |id| {
        let mut others = statics.iter().map(|&other| model.member(other));
        others.any(|other| other.is_explicit_implementation && other.name == model.member(id).name)
    };
    let is_abstract = |id| model.member(id).flags.contains(MemberFlags::ABSTRACT);
    let found = statics.iter().copied().find(|&id| is_abstract(id) && !is_implemented(id));
    found.filter(|_| model.supertypes(interface).unknown.is_none()).map(Lack::StaticBody)
}

fn lack_of_constructor(model: &Model, ty: Ty) -> Option<Lack> {
    if !model.has_default_constructor(ty) {
        return Some(Lack::Constructor);
    }
    let def = model.definition(ty).filter(|&def| model.is_source(def))?;
    let constructors = model.members_named(def, ".ctor".into());
    let default = constructors.into_iter().find(|&id| model.signature(id).parameters.is_empty())?;
    let sets_them = match model.member(default).origin {
        Origin::Source(place) | Origin::Synthesized(_, Some(place)) => {
            has_attribute(Header::of(model.node(place)).attributes, "SetsRequiredMembers")
        }
        _ => false,
    };
    let classes = model.class_chain(ty).filter_map(|class| model.definition(class));
    let mut members = classes.flat_map(|class| &model.member_table(class).all);
    let has_required = members.any(|&id| model.member(id).flags.contains(MemberFlags::REQUIRED));
    (has_required && !sets_them).then_some(Lack::NoRequiredMembers)
}

/// Whether the constraints of all the type parameters in a type are known. Those of an override
/// are not if the method that it overrides is unknown.
pub(in crate::check) fn has_known_constraints(model: &Model, ty: Ty) -> bool {
    let TyKind::Parameter(id) = *model.kind(ty) else {
        return model.kind(ty).components().into_iter().all(|it| has_known_constraints(model, it));
    };
    let has_source = |id| match model.type_param(id).owner.symbol() {
        Some(Symbol::Member(method)) if model.member(method).is_explicit_implementation => {
            model.explicitly_implemented(method).is_some()
        }
        Some(Symbol::Member(method)) => {
            model.overriding_chain(method).last().is_none_or(|it| !model.member(it).is_override())
        }
        _ => true,
    };
    model.supertypes(ty).unknown.is_none() && model.dependencies(id).into_iter().all(has_source)
}
