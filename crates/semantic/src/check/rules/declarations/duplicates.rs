//! Members whose names or signatures clash (the standard's "Declarations" and "Signatures and
//! overloading").

use sharpsight_syntax::{Kind, Modifiers as M};

use super::Rule;
use super::accessors::Accessors;
use super::type_parameters::has_name;
use super::written::{WrittenMember, is_first_part, members_in_part};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, is_implementing_part, lookup_name};
use crate::{MemberId, MemberKind, Model, Name, Origin, Premise, Ty, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[
    Rule::Member(second_member),
    Rule::Member(named_as_owner),
    Rule::Type(nested_type_names),
    Rule::Type(reserved_names),
];

problems! {
    /// `int count; string count;`. For two nested types, `members` is empty.
    DuplicateName { name: Name, owner: Ty, members: Vec<MemberId> } => {
        code: Error(102),
        premise: Premise::Types,
        message: "{owner} already has a member {name}",
    }

    /// `void Add(int a) { } void Add(int b) { }`
    DuplicateSignature { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(111),
        premise: Premise::Types,
        message: "{member} is declared twice",
    }

    /// An implicit and an explicit operator between the same two types.
    DuplicateConversion { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(557),
        premise: Premise::Types,
        message: "{member} is declared twice",
    }

    /// `void Add(ref int a) { } void Add(out int a) { }`
    OverloadByPassing { member: MemberId, earlier: MemberId } => {
        code: Error(663),
        premise: Premise::Types,
        message: "{member} differs from {earlier} only in `ref`, `out` or `in`",
    }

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
}

fn second_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    let Some(earlier) = earlier_clash(model, member) else { return };
    let owner = model.instance_type(model.member(member).owner);
    if !is_overloadable(model, member) || !is_overloadable(model, earlier) {
        let (name, members) = (model.member(member).name, vec![member, earlier]);
        check.report(span, DuplicateName { name, owner, members });
    } else if model.member(member).kind == MemberKind::Conversion {
        check.report(span, DuplicateConversion { member, earlier, owner });
    } else if is_passed_alike(model, member, earlier) {
        check.report(span, DuplicateSignature { member, earlier, owner });
    } else {
        check.report(span, OverloadByPassing { member, earlier });
    }
}

/// The first member of the same type that is declared before `id`, and that clashes with it.
fn earlier_clash(model: &Model, id: MemberId) -> Option<MemberId> {
    let member = model.member(id);
    let table = model.member_table(member.owner);
    let named = |name: Name| table.by_name.get(&name).map_or(&[][..], |found| found);
    let opposite = match member.name.as_str() {
        "op_Implicit" => named("op_Explicit".into()),
        "op_Explicit" => named("op_Implicit".into()),
        _ => &[],
    };
    let rivals =
        if member.is_explicit_implementation { &table.all } else { named(lookup_name(member)) };
    let is_earlier = |&other: &MemberId| match model.member(other).origin {
        Origin::Synthesized(crate::Synthesized::PrimaryConstructor, _) => true,
        _ => model.member(other).row < member.row && is_named_rightly(model, other),
    };
    let clashes = |&other: &MemberId| {
        is_same_name(model, id, other) && !are_halves(model, id, other) && clash(model, id, other)
    };
    let earlier = rivals.iter().chain(opposite).copied().filter(is_earlier).find(clashes)?;
    is_named_rightly(model, id).then_some(earlier)
}

/// A method without a return type is parsed as a constructor, but repeats none.
fn is_named_rightly(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let Origin::Source(place) = member.origin else { return false };
    member.kind != MemberKind::Constructor
        || Header::of(model.node(place)).name() == model.type_def(member.owner).name
}

/// An explicit implementation has the name of its interface as part of its own.
fn is_same_name(model: &Model, id: MemberId, other: MemberId) -> bool {
    let (member, rival) = (model.member(id), model.member(other));
    if !member.is_explicit_implementation {
        return true;
    }
    rival.is_explicit_implementation
        && rival.name == member.name
        && model.signature(id).interface == model.signature(other).interface
}

/// The two halves of a partial member have one signature by design.
fn are_halves(model: &Model, id: MemberId, other: MemberId) -> bool {
    let half = |id| {
        let written = WrittenMember::elsewhere(model, id).filter(|it| it.has(M::PARTIAL))?;
        Some(is_implementing_part(written.node))
    };
    match (half(id), half(other)) {
        (Some(false), Some(false)) => false,
        (Some(_), Some(_)) => true,
        _ => false,
    }
}

/// Whether two members of one name cannot both be declared.
fn clash(model: &Model, id: MemberId, other: MemberId) -> bool {
    if !is_overloadable(model, id) || !is_overloadable(model, other) {
        return true;
    }
    if !model.same_parameters(id, other)
        || has_argument_list(model, id) != has_argument_list(model, other)
    {
        return false;
    }
    // One unknown name can mean two types in two files, whose `using`s differ.
    let file_of = |id| model.place(id).map(|place| place.file);
    if model.has_unknown_signature(id) && file_of(id) != file_of(other) {
        return false;
    }
    // Only conversions are told apart by what they return.
    model.member(id).kind != MemberKind::Conversion
        || model.same_type(model.signature(id).ty, model.signature(other).ty)
}

/// A signature leaves out `__arglist`.
fn has_argument_list(model: &Model, id: MemberId) -> bool {
    let last = model.place(id).and_then(|place| Header::of(model.node(place)).params?.last());
    last.is_some_and(|last| Header::of(last).ty.is_none())
}

fn is_passed_alike(model: &Model, id: MemberId, other: MemberId) -> bool {
    let ref_kinds = |id| model.signature(id).parameters.iter().map(|parameter| parameter.ref_kind);
    !is_overloadable(model, id)
        || !is_overloadable(model, other)
        || ref_kinds(id).eq(ref_kinds(other))
}

fn is_overloadable(model: &Model, id: MemberId) -> bool {
    !matches!(model.member(id).kind, MemberKind::Field | MemberKind::Property | MemberKind::Event)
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
        TypeKind::Extension => member.kind == MemberKind::Method,
        _ => true,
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
    let nested: rustc_hash::FxHashSet<_> =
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
        if written.member.is_explicit_implementation {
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
    name_span: sharpsight_syntax::Span,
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
        && rival.parameters.iter().all(|it| it.ref_kind == crate::RefKind::None)
        && taken.eq(rival.parameters.iter().map(|it| model.erased(it.ty)))
    {
        check.report(span, ReservedSignature { member, other });
    }
}
