//! Names that a member cannot have, since its type, a type parameter, a nested type or an accessor
//! has them (the standard's "Reserved member names").

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Span};

use super::Rule;
use super::accessors::Accessors;
use super::duplicates::{DuplicateName, is_overloadable};
use super::type_parameters::has_name;
use super::written::{WrittenMember, is_first_part, members_in_part};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::{MemberId, MemberKind, Model, Name, Premise, RefKind, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[
    Rule::Member(named_as_owner),
    Rule::Member(indexer_name),
    Rule::Type(nested_type_names),
    Rule::Type(reserved_names),
];

problems! {
    /// `int Count => 0; int get_Count() => 0;`
    ReservedSignature { member: MemberId, other: MemberId } => {
        code: Error(82),
        premise: Premise::Types,
        message: "an accessor of {member} has the signature of {other}",
    }

    /// `class Cart { int Cart; }`
    NamedAsOwner { name: Name } => {
        code: Error(542),
        premise: Premise::Types,
        message: "a member of {name} cannot have that name too",
    }

    /// Only one of two indexers has `[IndexerName("Chars")]`.
    IndexerNamesDiffer { member: MemberId, other: MemberId } => {
        code: Error(668),
        premise: Premise::Types,
        message: "{member} must have the same IndexerName as {other}",
    }
}

/// An indexer's name is not known where `[IndexerName]` gives it by a constant.
fn is_name_known(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let is_renamed = |place| has_attribute(Header::of(model.node(place)).attributes, "IndexerName");
    member.kind != MemberKind::Indexer
        || member.name != "Item"
        || !model.place(id).is_some_and(is_renamed)
}

fn indexer_name(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let own = model.member(member);
    if own.kind != MemberKind::Indexer {
        return;
    }
    let all = model.members_named(own.owner, "this[]".into());
    if let Some(&[other, _]) = all.windows(2).find(|pair| pair[1] == member)
        && model.member(other).name != own.name
        && !own.is_override()
        && !model.member(other).is_override()
        && !model.is_partial(own.owner)
        && is_name_known(model, member)
        && is_name_known(model, other)
    {
        check.report(check.name_span, IndexerNamesDiffer { member, other });
    }
}

fn named_as_owner(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let model = check.model;
    let member = model.member(id);
    if member.is_explicit_implementation || check.syntax.kind() == Kind::Destructor {
        return;
    }
    let (name, def) = (member.name, model.type_def(member.owner));
    let class = def.enclosing.filter(|_| def.kind == TypeKind::Extension);
    let owner_name = class.map_or(def.name, |class| model.type_def(class).name);
    let is_forbidden = match def.kind {
        TypeKind::Enum => false,
        TypeKind::Interface => member.is_static(),
        _ => is_name_known(model, id),
    };
    if name == owner_name && is_forbidden {
        check.report(check.name_span, NamedAsOwner { name });
    }
    if class.is_none() && has_name(model, def.own_type_params(), name) {
        let owner = model.instance_type(member.owner);
        check.report(check.name_span, DuplicateName { name, owner, members: vec![id] });
    }
}

fn nested_type_names(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let def = model.type_def(id);
    let Some(outer) = def.enclosing.filter(|_| is_first_part(check, id)) else { return };
    let (name, around) = (def.name, model.type_def(outer));
    if name == around.name && around.kind != TypeKind::Interface {
        check.report(check.name_span, NamedAsOwner { name });
    }
    if has_name(model, around.own_type_params(), name) {
        let owner = model.instance_type(outer);
        check.report(check.name_span, DuplicateName { name, owner, members: Vec::new() });
    }
}

/// A nested type keeps its name from the other members. So does an indexer, which is called `Item`,
/// and each accessor, such as `get_Count`.
fn reserved_names(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.is_declared_twice(id) {
        return;
    }
    let owner = model.instance_type(id);
    let nested: FxHashSet<_> =
        model.nested_types(id).map(|nested| model.type_def(nested).name).collect();
    let is_like_accessor = |&member: &MemberId| {
        let member = model.member(member);
        !member.is_synthesized()
            && !member.is_explicit_implementation
            && ["get_", "set_", "add_", "remove_"].iter().any(|it| member.name.starts_with(it))
    };
    let like_accessors: Vec<_> =
        model.member_table(id).all.iter().copied().filter(is_like_accessor).collect();
    if nested.is_empty()
        && like_accessors.is_empty()
        && model.members_named(id, "this[]".into()).is_empty()
    {
        return;
    }
    for (written, span) in members_in_part(check, id) {
        let (name, members) = (written.member.name, vec![written.id]);
        if written.member.is_explicit_implementation || !is_name_known(model, written.id) {
            continue;
        }
        let is_indexer = written.member.kind == MemberKind::Indexer;
        if nested.contains(&name) || is_indexer && !model.members_named(id, name).is_empty() {
            check.report(span, DuplicateName { name, owner, members });
        }
        for &other in &like_accessors {
            check_accessor_names(check, &written, span, other);
        }
    }
}

/// `other` is a member whose name starts like that of an accessor.
fn check_accessor_names(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    name_span: Span,
    other: MemberId,
) {
    let (model, member) = (check.model, written.id);
    let name = model.member(other).name;
    let Some((prefix, _)) = name.split_once('_').filter(|(_, rest)| written.member.name == *rest)
    else {
        return;
    };
    let accessor = match (prefix, Accessors::of(written)) {
        ("get", Some(accessors)) => accessors.getter,
        ("set", Some(accessors)) => accessors.setter,
        ("add" | "remove", None) if written.member.kind == MemberKind::Event => None,
        _ => return,
    };
    // A property reserves the signatures of both accessors, but the names only of those that it has.
    let span = accessor.map_or(name_span, |it| it.span);
    if !is_overloadable(model, other) {
        if accessor.is_some() || written.member.kind == MemberKind::Event {
            let (owner, members) = (written.owner_type, vec![member, other]);
            check.report(span, DuplicateName { name, owner, members });
        }
        return;
    }
    let (own, rival) = (model.signature(member), model.signature(other));
    let value = (prefix != "get").then_some(own.ty);
    let taken = own.parameters.iter().map(|it| it.ty).chain(value).map(|ty| model.erased(ty));
    if model.member(other).type_params.is_empty()
        && rival.parameters.iter().all(|it| it.ref_kind == RefKind::None)
        && taken.eq(rival.parameters.iter().map(|it| model.erased(it.ty)))
    {
        check.report(span, ReservedSignature { member, other });
    }
}
