//! Members of interfaces that a type does not implement (the standard's "Interface
//! implementations").

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Span};

use super::Rule;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::declarations::duplicates::earlier_duplicate;
use crate::declared::{Header, each};
use crate::{Access, MemberFlags, MemberId, MemberRef, Model, Premise, Ty, TypeId};

pub(super) const RULES: &[Rule] =
    &[Rule::Type(unimplemented_members), Rule::Member(bad_explicit_implementation)];

problems! {
    /// `class Cart : IDisposable { }`
    Unimplemented { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(535),
        premise: Premise::Types,
        message: "{ty} does not implement {member}",
    }

    /// `void IDisposable.Close() { }`
    NoSuchInterfaceMember { member: MemberId, owner: Ty } => {
        code: Error(539),
        premise: Premise::Types,
        message: "the interface has no such member as {member}",
    }

    /// `class Cart : IDisposable { void Dispose() { } }`
    ImplementationNotPublic { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(737),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its member is not public",
    }

    /// `class Cart : IDisposable { public int Dispose() => 0; }`
    ImplementationType { ty: Ty, interface: Ty, member: MemberId } => {
        code: Error(738),
        premise: Premise::Types,
        message: "{ty} does not implement {member}: its member has another type",
    }
}

/// Reports what a type lacks at the first interface in its base list that asks for it.
fn unimplemented_members(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if !model.inherits_only_known_members(id) {
        return;
    }
    let ty = model.instance_type(id);
    // A reference assembly need not list the explicit implementations of its classes.
    let is_compiled = |&class: &Ty| model.definition(class).is_some_and(|it| !model.is_source(it));
    let compiled_base = model.class_chain(ty).find(is_compiled);
    let mut seen = FxHashSet::default();
    for written in each(Header::of(check.syntax).bases) {
        if written.kind() == Kind::PrimaryBase {
            continue;
        }
        let listed = model.names_in_header(check.place, id).ty(written);
        if !model.is_interface(listed) {
            continue;
        }
        for interface in model.self_and_supertypes(listed) {
            let Some(def) = model.definition(interface) else { continue };
            let is_inherited = compiled_base.is_some_and(|it| model.derives_from(it, interface));
            if is_inherited || !seen.insert(interface) {
                continue;
            }
            for member in model.members(def) {
                unimplemented_member(check, written.span(), ty, &MemberRef::new(member, interface));
            }
        }
    }
}

fn unimplemented_member(check: &mut DeclarationCheck<'_>, span: Span, ty: Ty, wanted: &MemberRef) {
    let model = check.model;
    let (member, interface) = (wanted.id, wanted.container);
    let declared = model.member(member);
    if !declared.flags.contains(MemberFlags::ABSTRACT) || declared.is_explicit_implementation {
        return;
    }
    if let Some(found) = model.implementation(ty, wanted) {
        if lacks_setter(model, ty, wanted, &found) {
            check.report(span, Unimplemented { ty, interface, member });
        }
        return;
    }
    if model.unknown_within(interface).is_some()
        || model.class_chain(ty).any(|class| model.may_match_in(class, member))
    {
        return;
    }
    match model.class_chain(ty).find_map(|class| model.matching_in(class, wanted).next()) {
        Some(near) if model.member(near.id).access != Access::Public => {
            check.report(span, ImplementationNotPublic { ty, interface, member });
        }
        Some(_) => check.report(span, ImplementationType { ty, interface, member }),
        // An unknown interface may have a default implementation of it.
        None if model.supertypes(ty).unknown.is_some() => {}
        None => check.report(span, Unimplemented { ty, interface, member }),
    }
}

/// Whether the interface's property has a setter, and neither `found` nor a base class offers one.
fn lacks_setter(model: &Model, ty: Ty, wanted: &MemberRef, found: &MemberRef) -> bool {
    let mut bases = model.class_chain(ty).skip(1);
    model.setter(wanted.id).is_some()
        && !model.is_interface(found.container)
        && model.overriding_chain(found.id).all(|id| model.setter(id).is_none())
        && bases.all(|base| model.matching_in(base, wanted).next().is_none())
}

fn bad_explicit_implementation(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    if !model.member(member).is_explicit_implementation {
        return;
    }
    let Some(interface) = model.signature(member).interface else { return };
    if model.is_interface(interface)
        && model.explicitly_implemented(member).is_none()
        && !model.may_match_in(interface, member)
        && earlier_duplicate(model, member).is_none()
    {
        let owner = model.instance_type(model.member(member).owner);
        check.report(check.name_span, NoSuchInterfaceMember { member, owner });
    }
}
