//! Overrides, implementations and partial members whose annotations break what their callers were
//! told.

use sharpsight_syntax::{AccessorKind, Node, Shape, Span};

use super::has_warnings;
use super::mismatches::{self, Mismatch, Relation};
use crate::check::Premise;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::Rule;
use crate::declared::{Header, each};
use crate::flow::nullable::{Terms, class_constraint, is_alike, is_alike_inside};
use crate::{
    Constraints, MemberFlags, MemberId, MemberKind, MemberRef, Model, Name, Nullability, Ty,
    TypeId, TypeParamId,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(own_member), Rule::Type(listed_interfaces)];

problems! {
    /// An override or an implementation of a method with `[DoesNotReturn]` lacks it.
    MayReturn { other: MemberId } => {
        code: Warning(8770),
        premise: Premise::Types,
        message: "{other} is marked [DoesNotReturn]; mark this method too",
    }

    /// `void Add<T>() where T : notnull` implements one whose `T` may be null.
    ConstraintMismatch { parameter: Name, other: MemberId } => {
        code: Warning(8633),
        premise: Premise::Types,
        message: "the constraints of {parameter} forbid a null that {other} allows",
    }

    /// One part of a partial method says `class`, and the other `class?`.
    PartConstraintMismatch { parameter: Name } => {
        code: Warning(8667),
        premise: Premise::Types,
        message: "the parts of the method differ in whether {parameter} may be null",
    }

    /// `void IStore<string?>.Add(...)` in a class that lists `IStore<string>`.
    InterfaceNamedOtherwise { named: Ty, listed: Ty } => {
        code: Warning(8643),
        premise: Premise::Types,
        message: "{named} and the implemented {listed} differ in what may be null",
    }

    /// `class Names : IList<string>, IEnumerable<string?>`
    InterfaceListedOtherwise { first: Ty, second: Ty } => {
        code: Warning(8645),
        premise: Premise::Types,
        message: "the type implements both {first} and {second}",
    }
}

fn own_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let model = check.model;
    let member = model.member(id);
    if matches!(member.kind, MemberKind::Field | MemberKind::Constructor)
        || !has_warnings(model, check.syntax.tree(), check.place, check.name_span)
    {
        return;
    }
    let own = MemberRef::new(id, model.instance_type(member.owner));
    if let Some(base) = model.overridden(id) {
        compare(check, &own, base, Relation::Override, None);
    }
    if let Some(wanted) = model.explicitly_implemented(id) {
        compare(check, &own, &wanted, Relation::ExplicitImplementation, None);
        named_interface(check, own.container, wanted.container);
    } else if !model.bases(member.owner).interfaces.is_empty() && !model.is_interface(own.container)
    {
        for wanted in model.implemented(id) {
            compare(check, &own, &wanted, Relation::Implementation, None);
        }
    }
    let defining = model.defining_part(id);
    if defining != id && member.kind == MemberKind::Method {
        compare(check, &own, &MemberRef::new(defining, own.container), Relation::Part, None);
    }
}

fn named_interface(check: &mut DeclarationCheck<'_>, owner: Ty, named: Ty) {
    let model = check.model;
    let Some(def) = model.definition(owner) else { return };
    let bases = model.bases(def);
    let direct = bases.interfaces.iter();
    let mut all = direct
        .flat_map(|&it| model.self_and_supertypes(it))
        .filter(|&it| model.same_type(it, named));
    if let Some(listed) = all.next()
        && !is_alike_inside(model, listed, named)
        && !all.any(|other| is_alike_inside(model, other, named))
        && let Some(written) = Header::of(check.syntax).interface
    {
        check.report(written.span(), InterfaceNamedOtherwise { named, listed });
    }
}

/// Checks the interfaces of a base list against each other, and against the members that the type
/// inherits for them.
fn listed_interfaces(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.bases(id).interfaces.is_empty()
        || !has_warnings(model, check.syntax.tree(), check.place, check.name_span)
    {
        return;
    }
    let ty = model.instance_type(id);
    let has_base = model.class_chain(ty).nth(2).is_some();
    let mut seen: Vec<Ty> = Vec::new();
    for written in each(Header::of(check.syntax).bases) {
        let listed = model.names_in_header(check.place, id).ty(written);
        if !model.is_interface(listed) {
            continue;
        }
        for second in model.self_and_supertypes(listed) {
            match seen.iter().find(|&&first| model.same_type(first, second)) {
                Some(&first) if !is_alike_inside(model, first, second) => {
                    return check
                        .report(check.name_span, InterfaceListedOtherwise { first, second });
                }
                Some(_) => {}
                None if has_base => {
                    seen.push(second);
                    inherited_implementations(check, ty, second, written.span());
                }
                None => seen.push(second),
            }
        }
    }
}

fn inherited_implementations(check: &mut DeclarationCheck<'_>, ty: Ty, interface: Ty, at: Span) {
    let model = check.model;
    let Some(def) = model.definition(interface) else { return };
    // What the base class implements too has been checked there.
    let is_inherited = |base| {
        let interfaces = &model.supertypes(base).interfaces;
        interfaces
            .iter()
            .any(|&it| model.same_type(it, interface) && is_alike_inside(model, it, interface))
    };
    if model.supertypes(ty).base.is_some_and(is_inherited) {
        return;
    }
    for id in
        model.members(def).filter(|&id| model.member(id).flags.contains(MemberFlags::ABSTRACT))
    {
        let wanted = MemberRef::new(id, interface);
        if let Some(found) = model.implementation(ty, &wanted)
            && !model.same_type(found.container, ty)
            && !model.member(found.id).is_explicit_implementation
        {
            compare(check, &found, &wanted, Relation::Implementation, Some(at));
        }
    }
}

/// Compares a member with the one that it stands in for. Its own declaration is blamed, unless
/// there is a place `elsewhere`.
fn compare(
    check: &mut DeclarationCheck<'_>,
    own: &MemberRef,
    other: &MemberRef,
    relation: Relation,
    elsewhere: Option<Span>,
) {
    let model = check.model;
    let cx = model.cx(check.place.file.compilation);
    let member = model.member(own.id);
    let type_args = member.type_params.iter().map(|&it| model.param_type(it)).collect();
    let other = MemberRef { type_args, ..other.clone() };
    let terms = Terms::new(model, Some(own.id), model.signature_of(own).into_owned());
    let wanted = Terms::new(model, Some(other.id), model.signature_of(&other).into_owned());
    let name = elsewhere.unwrap_or(check.name_span);
    let parameters = || {
        let conflicts = terms.parameter_conflicts(cx, &wanted).into_iter();
        conflicts.map(|(name, level)| Mismatch::Parameter(name, level)).collect::<Vec<_>>()
    };
    let of_call = || match terms.result_conflict(cx, &wanted) {
        Some(level) => vec![Mismatch::Result(level)],
        None => parameters(),
    };
    let mut found = Vec::new();
    match member.kind {
        MemberKind::Event => {
            if terms.setter_conflict(cx, &wanted).is_some() {
                found.push((name, Mismatch::Type));
            }
        }
        MemberKind::Property | MemberKind::Indexer => {
            let at =
                |is_getter| elsewhere.or(accessor_span(check.syntax, is_getter)).unwrap_or(name);
            if model.getter(own.id).is_some() && model.getter(other.id).is_some() {
                found.extend(of_call().into_iter().map(|mismatch| (at(true), mismatch)));
            }
            if model.setter(own.id).is_some() && model.setter(other.id).is_some() {
                let value = terms
                    .setter_conflict(cx, &wanted)
                    .map(|level| Mismatch::Parameter("value".into(), level));
                found.extend(parameters().into_iter().chain(value).map(|it| (at(false), it)));
            }
        }
        _ => {
            found.extend(of_call().into_iter().map(|mismatch| (name, mismatch)));
            if wanted.never_returns() && !terms.never_returns() {
                check.report(name, MayReturn { other: other.id });
            }
            compare_constraints(check, own.id, other.id, relation, name);
        }
    }
    for (span, mismatch) in found {
        mismatches::report(check, span, relation, other.id, mismatch);
    }
}

/// Where the compiler locates an accessor: at its keyword, or at the expression after `=>`.
fn accessor_span(property: Node<'_>, is_getter: bool) -> Option<Span> {
    property.children().find_map(|child| match child.shape() {
        Shape::Accessor { kind, keyword_at, .. } if (kind == AccessorKind::Get) == is_getter => {
            Some(Span::new(keyword_at, keyword_at + 3))
        }
        _ if Header::of(property).body?.id() == child.id() => {
            let start = property.tree().skip_trivia(child.span().start + "=>".len() as u32);
            Some(Span::new(start.min(child.span().end), child.span().end))
        }
        _ => None,
    })
}

/// Whether the constraints of a type parameter forbid null, if they have an opinion.
fn forbids_null(model: &Model, id: TypeParamId) -> Option<bool> {
    let keywords = model.keyword_constraints(id);
    let types = model.constraint_types(id).iter().filter(|&&ty| !model.is_type_parameter(ty));
    let annotations: Vec<_> =
        types.map(|ty| ty.nullability()).chain(class_constraint(model, id)).collect();
    if keywords.intersects(Constraints::NOT_NULL | Constraints::STRUCT)
        || annotations.contains(&Nullability::NotAnnotated)
    {
        return Some(true);
    }
    (!annotations.contains(&Nullability::Oblivious)).then_some(false)
}

fn compare_constraints(
    check: &mut DeclarationCheck<'_>,
    own: MemberId,
    other: MemberId,
    relation: Relation,
    span: Span,
) {
    let model = check.model;
    for (&first, &second) in
        model.member(own).type_params.iter().zip(&model.member(other).type_params)
    {
        let parameter = model.type_param(first).name;
        let (Some(forbids), Some(other_forbids)) =
            (forbids_null(model, first), forbids_null(model, second))
        else {
            continue;
        };
        let mut bounds = model.constraint_types(first).iter().zip(model.constraint_types(second));
        let differs =
            forbids != other_forbids || bounds.any(|(&own, &other)| !is_alike(model, own, other));
        let has_same_keywords = model.keyword_constraints(first) - Constraints::NOT_NULL
            == model.keyword_constraints(second) - Constraints::NOT_NULL;
        match relation {
            _ if !differs || !has_same_keywords => {}
            Relation::Part => check.report(span, PartConstraintMismatch { parameter }),
            Relation::Implementation if has_annotations(model, other) => {
                check.report(span, ConstraintMismatch { parameter, other });
            }
            _ => {}
        }
    }
}

/// Whether a method was declared with annotations on, as far as its signature shows.
fn has_annotations(model: &Model, id: MemberId) -> bool {
    let signature = model.signature(id);
    let mut types = signature.parameters.iter().map(|it| it.ty).chain([signature.ty]);
    types.any(|ty| ty.nullability() != Nullability::Oblivious)
}
