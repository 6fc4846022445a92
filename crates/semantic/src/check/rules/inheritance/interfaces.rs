//! Members of interfaces that a type does not implement, or not rightly (the standard's "Interface
//! implementations").

use rustc_hash::FxHashSet;
use sharpsight_syntax::Span;

use super::Rule;
use super::base_lists::written_bases;
use super::constraint_sets::differing_constraints;
use super::gaps::Gaps;
use super::inherited::{Accessor, renames_tuple_elements, signatures};
use super::interface_mapping::{Mapping, is_implementable, mapping, namesakes};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::{
    Access, MemberFlags, MemberId, MemberRef, Name, Origin, Premise, Ty, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Type(unimplemented_members)];

problems! {
    /// `public int Count { get; private set; }`, where the interface has a setter.
    AccessorNotPublic { ty: Ty, member: MemberId, accessor: &'static str } => {
        code: Error(277),
        premise: Premise::Types,
        message: "{ty} does not implement {member}.{accessor}: its accessor is not public",
    }

    /// `public void Put<T>()`, for `void Put<T>() where T : class`.
    ImplementationConstraints { found: MemberId, member: MemberId, parameter: Name } => {
        code: Error(425),
        premise: Premise::Types,
        message: "{found} must constrain {parameter} as {member} does",
    }

    /// `class Cart : IDisposable { }`
    Unimplemented { gaps: Gaps, ty: Ty, interface: Ty, member: MemberId, accessor: String } => {
        code: Error(535),
        premise: gaps.premise(Premise::Types),
        message: "{ty} does not implement {member}{accessor}",
    }

    /// `[Conditional("DEBUG")] public void Dispose() { }`
    ConditionalImplementation { found: MemberId, member: MemberId } => {
        code: Error(629),
        premise: Premise::Types,
        message: "{found} is conditional, and so cannot implement {member}",
    }

    /// `class Cart : IDisposable { public static void Dispose() { } }`
    ImplementationStatic { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(736),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its member is static",
    }

    /// `class Cart : IDisposable { void Dispose() { } }`
    ImplementationNotPublic { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(737),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its member is not public",
    }

    /// `class Cart : IDisposable { public int Dispose() => 0; }`
    ImplementationType { gaps: Gaps, ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(738),
        premise: gaps.premise(Premise::Types),
        message: "{ty} does not implement {member}: its member has another type",
    }

    /// `public (int a, int b) Pair()`, for `(int x, int y) Pair()`.
    ImplementationTupleNames { found: MemberId, member: MemberId } => {
        code: Error(8141),
        premise: Premise::Types,
        message: "{found} must name the elements of its tuples as {member} does",
    }

    /// `public int First()`, for `ref int First()`.
    ImplementationRefReturn { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(8152),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: the two differ in returning by reference",
    }

    /// `class Cart : IFast, ISlow { }`, where both have a body for `IJob.Run`.
    NoMostSpecificImplementation { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(8705),
        premise: Premise::Types,
        message: "several interfaces of {ty} implement {member}; implement it in {ty}",
    }

    /// `public int Id { get; set; }`, for `int Id { get; init; }`.
    ImplementationInitOnly { ty: Ty, member: MemberId, accessor: &'static str } => {
        code: Error(8854),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its setter must be `{accessor}`",
    }

    /// `public Cart Parse()`, for `static abstract T Parse()`.
    ImplementationNotStatic { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(8928),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its member is not static",
    }
}

/// A member that a type must implement, and the place in its base list that asks for it.
struct Duty {
    ty: Ty,
    wanted: MemberRef,
    span: Span,
}

fn unimplemented_members(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if !matches!(model.type_def(id).kind, TypeKind::Class | TypeKind::Struct)
        || Header::of(check.syntax).bases.is_none_or(|bases| bases.is_empty())
        || model.is_declared_twice(id)
    {
        return;
    }
    let mut listed = Vec::new();
    for &part in model.parts(id) {
        let is_here = part == check.place;
        let syntax = if is_here { check.syntax } else { model.node(part) };
        let interfaces =
            written_bases(model, id, part, syntax).filter(|it| model.is_interface(it.1));
        listed.extend(interfaces.map(|(node, ty)| (ty, is_here.then(|| node.span()))));
    }
    // An interface is reported where it is listed, or else at the first that extends it.
    let inherited = listed.iter().flat_map(|&(ty, span)| {
        model.supertypes(ty).interfaces.iter().map(move |&interface| (interface, span))
    });
    let mut seen = FxHashSet::default();
    for (interface, span) in listed.iter().copied().chain(inherited) {
        let is_first = seen.insert(model.erased(interface));
        let (true, Some(span), Some(def)) = (is_first, span, model.definition(interface)) else {
            continue;
        };
        for member in model.members(def).filter(|&member| is_implementable(model, member)) {
            let wanted = MemberRef::new(member, interface);
            check_duty(check, &Duty { ty: model.instance_type(id), wanted, span });
        }
    }
}

fn check_duty(check: &mut DeclarationCheck<'_>, duty: &Duty) {
    let (model, ty) = (check.model, duty.ty);
    let (member, interface) = (duty.wanted.id, duty.wanted.container);
    let gaps = || {
        let mut gaps = Gaps::None;
        gaps.add_supertypes(model, ty);
        for rival in model.self_and_supertypes(ty).filter(|&other| other != interface) {
            gaps.add_rivals(model, rival, &duty.wanted);
        }
        gaps
    };
    match mapping(model, ty, &duty.wanted) {
        Mapping::Elsewhere => {}
        Mapping::Explicit(found) => missing_accessors(check, duty, &found),
        Mapping::Implicit(found) => {
            missing_accessors(check, duty, &found);
            compare_implicit(check, duty, &found);
        }
        Mapping::Ambiguous if gaps() == Gaps::None => {
            check.report(duty.span, NoMostSpecificImplementation { ty, interface, member });
        }
        Mapping::Ambiguous => {}
        // The base class lacks the member too, and is blamed alone.
        Mapping::Missing { .. } if is_listed_by_base(model, ty, interface) => {}
        Mapping::Missing { near } => match (gaps(), near) {
            (Gaps::Open, _) => {}
            (gaps, Some(near)) => near_miss(check, duty, &near, gaps),
            (gaps, None) => {
                let accessor = String::new();
                check.report(duty.span, Unimplemented { gaps, ty, interface, member, accessor });
            }
        },
    }
}

fn is_listed_by_base(model: &crate::Model, ty: Ty, interface: Ty) -> bool {
    let inherited = model.supertypes(ty).base.map(|base| &model.supertypes(base).interfaces);
    inherited.is_some_and(|all| all.iter().any(|&it| model.same_type(it, interface)))
}

fn near_miss(check: &mut DeclarationCheck<'_>, duty: &Duty, near: &MemberRef, gaps: Gaps) {
    let (model, ty, span) = (check.model, duty.ty, duty.span);
    let (member, interface) = (duty.wanted.id, duty.wanted.container);
    let (found, wanted) = (model.member(near.id), model.member(member));
    let differs_in_ref = model.signature(near.id).ref_kind != model.signature(member).ref_kind;
    let is_in_type_alone = found.is_static() == wanted.is_static()
        && found.access == Access::Public
        && !differs_in_ref;
    if is_in_type_alone {
        check.report(span, ImplementationType { gaps, ty, interface, member });
    } else if gaps == Gaps::None {
        match (found.is_static(), wanted.is_static()) {
            (true, false) => check.report(span, ImplementationStatic { ty, interface, member }),
            (false, true) => check.report(span, ImplementationNotStatic { ty, interface, member }),
            _ if found.access != Access::Public => {
                check.report(span, ImplementationNotPublic { ty, interface, member });
            }
            _ => check.report(span, ImplementationRefReturn { ty, interface, member }),
        }
    }
}

fn missing_accessors(check: &mut DeclarationCheck<'_>, duty: &Duty, found: &MemberRef) {
    let (model, ty, span) = (check.model, duty.ty, duty.span);
    let (member, interface) = (duty.wanted.id, duty.wanted.container);
    if !model.member(member).flags.contains(MemberFlags::ABSTRACT) {
        return;
    }
    let is_explicit = model.member(found.id).is_explicit_implementation;
    for wanted in Accessor::BOTH.into_iter().filter(|it| it.in_member(model, member).is_some()) {
        let accessor = wanted.keyword(model, member);
        let is_sound =
            |(id, access)| access == Access::Public && wanted.keyword(model, id) == accessor;
        let declared = wanted.declaration(model, found.id);
        // Each accessor is looked for by itself, so a base class may have it.
        let may_be_inherited = || {
            let mut bases = model.class_chain(found.container).skip(1);
            model.supertypes(ty).unknown.is_some()
                || bases.any(|base| {
                    let mut others = namesakes(model, base, &duty.wanted);
                    model.derives_from(base, interface)
                        || others.any(|it| wanted.declaration(model, it.id).is_some_and(is_sound))
                })
        };
        match declared {
            Some(declared) if is_explicit || is_sound(declared) => {}
            _ if may_be_inherited() => {}
            Some((_, Access::Public)) => {
                check.report(span, ImplementationInitOnly { ty, member, accessor });
            }
            Some(_) => check.report(span, AccessorNotPublic { ty, member, accessor }),
            None => {
                let (gaps, accessor) = (Gaps::None, format!(".{accessor}"));
                check.report(span, Unimplemented { gaps, ty, interface, member, accessor });
            }
        }
    }
}

/// What must agree between the two members, although it has no say in which one implements.
fn compare_implicit(check: &mut DeclarationCheck<'_>, duty: &Duty, implicit: &MemberRef) {
    let (model, found, member) = (check.model, implicit.id, duty.wanted.id);
    // It is reported at the member if the type declares that, and else in the base list.
    let (span, attributes) = match model.member(found).origin {
        _ if implicit.container != duty.ty => (duty.span, None),
        Origin::Source(place) if place.file == check.place.file => {
            let tree = check.syntax.tree();
            (place.name_span(tree), Header::of(tree.node(place.node)).attributes)
        }
        _ => return,
    };
    let mut bases = model.class_chain(duty.ty).skip(1);
    if implicit.container != duty.ty
        && bases.any(|it| model.derives_from(it, duty.wanted.container))
    {
        return;
    }
    if has_attribute(attributes, "Conditional") {
        check.report(span, ConditionalImplementation { found, member });
    }
    for parameter in differing_constraints(model, implicit, &duty.wanted) {
        check.report(span, ImplementationConstraints { found, member, parameter });
    }
    let [own, wanted] = signatures(model, implicit, &duty.wanted);
    if renames_tuple_elements(model, &own, &wanted) {
        check.report(span, ImplementationTupleNames { found, member });
    }
}
