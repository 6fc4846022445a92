//! Which member implements an interface's member, by the compiler's strict rules (the standard's
//! "Interface mapping"). Navigation is more forgiving, and has its own in `hierarchy.rs`.

use super::inherited::{signatures, takes_same_parameters};
use crate::declared::lookup_name;
use crate::{Access, MemberFlags, MemberId, MemberKind, MemberRef, Model, Ty};

pub(super) enum Mapping {
    Implicit(MemberRef),
    Explicit(MemberRef),
    /// An interface has the body, or a compiled class may have one that is out of sight.
    Elsewhere,
    /// Two interfaces have a body, and neither extends the other.
    Ambiguous,
    /// `near` has the name and the parameters, but differs in something else.
    Missing {
        near: Option<MemberRef>,
    },
}

/// Whether a class or another interface can implement a member of an interface.
pub(super) fn is_implementable(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL)
        && !member.is_explicit_implementation
        && member.kind != MemberKind::Field
}

/// `ty` lists the interface of `wanted`, or one that extends it.
pub(super) fn mapping(model: &Model, ty: Ty, wanted: &MemberRef) -> Mapping {
    let mut near = None;
    for class in model.class_chain(ty) {
        let Some(def) = model.definition(class) else { break };
        // A reference assembly need not list the explicit implementations of its classes.
        if !model.is_source(def) && model.derives_from(class, wanted.container) {
            return Mapping::Elsewhere;
        }
        let mut candidates = namesakes(model, class, wanted).peekable();
        near = near.or_else(|| candidates.peek().cloned());
        let is_public = |found: &MemberRef| model.member(found.id).access == Access::Public;
        let implicit = candidates.find(|it| is_public(it) && has_same_result(model, it, wanted));
        match (explicit_in(model, class, wanted), implicit) {
            (Some(found), _) => return Mapping::Explicit(found),
            (None, Some(found)) => return Mapping::Implicit(found),
            (None, None) => {}
        }
    }
    let interfaces = model.supertypes(ty).interfaces.iter();
    let all: Vec<_> = interfaces.filter_map(|&it| explicit_in(model, it, wanted)).collect();
    let is_most_specific = |found: &&MemberRef| {
        !all.iter().any(|other| model.derives_from(other.container, found.container))
    };
    let mut most_specific = all.iter().filter(is_most_specific);
    let chosen = most_specific.next().unwrap_or(wanted);
    if most_specific.next().is_some() {
        Mapping::Ambiguous
    } else if model.member(chosen.id).flags.contains(MemberFlags::ABSTRACT) {
        Mapping::Missing { near }
    } else {
        Mapping::Elsewhere
    }
}

/// The members of `ty` itself that have the name, the kind and the parameters of `like`.
pub(super) fn namesakes<'m>(
    model: &'m Model,
    ty: Ty,
    like: &'m MemberRef,
) -> impl Iterator<Item = MemberRef> + 'm {
    let member = model.member(like.id);
    let named = model.definition(ty).map(|def| model.members_named(def, lookup_name(member)));
    let named = named.into_iter().flatten().filter(|&id| model.member(id).kind == member.kind);
    named.map(move |id| MemberRef::new(id, ty)).filter(|it| takes_same_parameters(model, it, like))
}

/// Whether two members are both static or neither, and give the same type in the same way.
fn has_same_result(model: &Model, first: &MemberRef, second: &MemberRef) -> bool {
    let [own, other] = signatures(model, first, second);
    model.member(first.id).is_static() == model.member(second.id).is_static()
        && own.ref_kind == other.ref_kind
        && model.same_type(own.ty, other.ty)
}

/// The member that an explicit implementation names, as its container sees that.
pub(super) fn explicitly_implemented(model: &Model, explicit: &MemberRef) -> Option<MemberRef> {
    let written = model.signature(explicit.id).interface?;
    let interface = model.substitution(explicit.container).apply(model, written);
    namesakes(model, interface, explicit)
        .find(|found| is_implementable(model, found.id) && has_same_result(model, explicit, found))
}

/// The explicit implementation of `wanted` that `ty` itself declares.
fn explicit_in(model: &Model, ty: Ty, wanted: &MemberRef) -> Option<MemberRef> {
    let name = lookup_name(model.member(wanted.id));
    let is_candidate = |&&id: &&MemberId| {
        model.member(id).is_explicit_implementation && lookup_name(model.member(id)) == name
    };
    let names_interface = |explicit: &MemberRef| {
        let interface = model.signature_of(explicit).interface;
        interface.is_some_and(|interface| model.same_type(interface, wanted.container))
    };
    let candidates = model.member_table(model.definition(ty)?).all.iter().filter(is_candidate);
    candidates.map(|&id| MemberRef::new(id, ty)).find(|explicit| {
        names_interface(explicit)
            && takes_same_parameters(model, explicit, wanted)
            && has_same_result(model, explicit, wanted)
    })
}
