//! Objects that cannot be created, or not as they are written (the standard's "Object creation
//! expressions").

use super::Rule;
use super::calls::inapplicable_call;
use crate::bind::{Lookup, Mistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::{
    BodyKind, Bound, BoundId, MemberAccess, MemberFlags, MemberId, Model, Name, Origin, Premise,
    Role, Synthesized, Ty, TypeFlags,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_creation), Rule::Body(bound_creations)];

problems! {
    /// `new Stream()` or `new IDisposable()`
    AbstractTypeCreated { ty: Ty, lookup: Premise } => {
        code: Error(144),
        premise: *lookup,
        message: "{ty} cannot be instantiated",
    }

    /// `new Console()`
    StaticClassCreated { ty: Ty } => {
        code: Error(712),
        premise: Premise::NoMember { receiver: *ty, access: MemberAccess::Constructor },
        message: "{ty} cannot be instantiated",
    }

    /// `new Cart()`, where `Cart` has `required string Owner`.
    RequiredMembersUnset { ty: Ty, members: Vec<MemberId> } => {
        code: Error(9035),
        premise: Premise::Types,
        message: "required and not set: {members}",
    }
}

fn failed_creation(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::NoConstructor { created: ty, ref misfit, .. } = *failure.mistake else { return };
    let model = check.model;
    let Some(def) = model.definition(ty) else { return };
    let flags = model.type_def(def).flags;
    // A COM interface names a class that is created in its place.
    if flags.contains(TypeFlags::COM_IMPORT) || model.is_delegate(ty) {
        return;
    }
    let site = failure.unresolved.site;
    let access = MemberAccess::Constructor;
    let is_abstract = flags.contains(TypeFlags::ABSTRACT) && starts_with_new(check, failure.node);
    if flags.contains(TypeFlags::STATIC) {
        check.report(site, StaticClassCreated { ty });
    } else if is_abstract || model.is_interface(ty) {
        let lookup = Premise::NoMember { receiver: ty, access };
        check.report(site, AbstractTypeCreated { ty, lookup });
    } else if let Some(misfit) = misfit {
        inapplicable_call(check, failure, Lookup::Member { receiver: ty, access }, misfit);
    }
}

/// Checks the creations for which a constructor was chosen.
fn bound_creations(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    if check.site.kind == BodyKind::Header {
        return;
    }
    for &id in check.nodes {
        let Bound::Call { call, initializer, .. } = body.shape(id) else { continue };
        if call.role != Role::New || body[id].broken || !starts_with_new(check, id) {
            continue;
        }
        let ty = call.target.container;
        let Some(def) = model.definition(ty) else { continue };
        if model.type_def(def).flags.contains(TypeFlags::ABSTRACT) {
            check.report(body[id].span, AbstractTypeCreated { ty, lookup: Premise::Types });
            continue;
        }
        let mut members = required_members(model, ty);
        if let Some(initializer) = initializer {
            members.retain(|&member| !assigns(check, initializer, model.member(member).name));
        }
        if !members.is_empty() && !may_set_required_members(model, call.target.id) {
            check.report(call.site, RequiredMembersUnset { ty, members });
        }
    }
}

/// Attributes, `: base(...)` and base lists call constructors too, but create no object here.
fn starts_with_new(check: &BodyCheck<'_>, node: BoundId) -> bool {
    check.text[check.body[node].span.start as usize..].starts_with("new")
}

/// The `required` members of a type and its base classes, as far as those are in source.
fn required_members(model: &Model, ty: Ty) -> Vec<MemberId> {
    let classes = model.class_chain(ty).filter_map(|class| model.definition(class));
    classes
        .filter(|&class| model.is_source(class))
        .flat_map(|class| model.member_table(class).all.iter().copied())
        .filter(|&member| model.member(member).flags.contains(MemberFlags::REQUIRED))
        .collect()
}

/// Whether an object initializer sets a member of the name.
fn assigns(check: &BodyCheck<'_>, initializer: BoundId, name: Name) -> bool {
    let body = check.body;
    let Bound::Initializer { elements } = body.shape(initializer) else { return false };
    elements.iter().any(|&element| {
        let target = match body.shape(element) {
            Bound::Assign { target, .. } => target,
            Bound::NestedInitializer { member, .. } => member,
            _ => return false,
        };
        let Bound::Member { member, .. } = body.shape(target) else { return false };
        check.model.member(member.id).name == name
    })
}

fn may_set_required_members(model: &Model, constructor: MemberId) -> bool {
    match model.member(constructor).origin {
        Origin::Source(place)
        | Origin::Synthesized(Synthesized::PrimaryConstructor, Some(place)) => {
            has_attribute(Header::of(model.node(place)).attributes, "SetsRequiredMembers")
        }
        Origin::Synthesized(Synthesized::DefaultConstructor, _) => false,
        _ => true,
    }
}
