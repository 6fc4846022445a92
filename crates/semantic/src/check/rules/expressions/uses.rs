//! Members that are found, and cannot be used as they are: a property that is read and has no
//! getter, an event that is raised from outside, a name that its type declares twice.

use sharpsight_syntax::{Span, UnaryOp};

use super::Rule;
use super::members::{AmbiguousMember, ProtectedThroughOther};
use super::near_misses::AccessorCalled;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{
    Bound, BoundId, Known, MemberFlags, MemberId, MemberKind, MemberRef, Premise, Role, Ty,
    TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(member_uses)];

problems! {
    /// `cart.Changed()`, outside `Cart`.
    EventOfOtherType { event: MemberId } => {
        code: Error(70),
        premise: Premise::Types,
        message: "outside its type, the event {event} can only be used with += and -=",
    }

    /// `Changed()`, for an event with `add` and `remove`.
    EventWithoutField { event: MemberId } => {
        code: Error(79),
        premise: Premise::Types,
        message: "the event {event} can only be used with += and -=",
    }

    /// `var key = cart.Key;`, for `string Key { set { } }`.
    NoGetter { property: MemberId, of: Ty } => {
        code: Error(154),
        premise: Premise::Types,
        message: "{property} has no getter, and cannot be read",
    }

    /// `cart.Finalize()`
    FinalizerCalled {} => {
        code: Error(245),
        premise: Premise::Types,
        message: "a finalizer cannot be called; implement IDisposable",
    }

    /// `base.Finalize()`
    BaseFinalizerCalled {} => {
        code: Error(250),
        premise: Premise::Types,
        message: "the finalizer of the base runs by itself; remove the call",
    }

    /// `var key = cart.Key;`, for `string Key { private get; set; }`.
    InaccessibleGetter { property: MemberId, of: Ty } => {
        code: Error(271),
        premise: Premise::Types,
        message: "the getter of {property} is not accessible here",
    }
}

fn member_uses(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let (used, site, role, receiver) = match body.shape(id) {
            Bound::Member { member, site, role, receiver } => (member, site, role, receiver),
            Bound::Call { call, receiver, .. } => (&call.target, call.site, call.role, receiver),
            _ => continue,
        };
        if !matches!(role, Role::Name | Role::Index) {
            continue;
        }
        let member = model.member(used.id);
        match member.kind {
            MemberKind::Field | MemberKind::Property | MemberKind::Event
                if report_if_ambiguous(check, site, used.id) => {}
            MemberKind::Property | MemberKind::Indexer => property(check, id, site, used, receiver),
            MemberKind::Event => event(check, id, site, used.id),
            MemberKind::Operator | MemberKind::Conversion => {
                let (name, found) = (member.name, Some(used.container));
                check.report(site, AccessorCalled { name, found, lookup: Premise::Types });
            }
            MemberKind::Method if member.name == "Finalize" && is_finalizer(check, used) => {
                if receiver.is_some_and(|it| matches!(body.shape(it), Bound::Base)) {
                    check.report(body[id].span, BaseFinalizerCalled {});
                } else {
                    check.report(body[id].span, FinalizerCalled {});
                }
            }
            _ => {}
        }
    }
}

/// Reports the use of a name that one type gives to several fields, properties or events.
fn report_if_ambiguous(check: &mut BodyCheck<'_>, site: Span, id: MemberId) -> bool {
    let model = check.model;
    let (owner, name) = (model.member(id).owner, model.member(id).name);
    if !model.is_source(owner) {
        return false;
    }
    let mut rivals = model.members_named(owner, name);
    if rivals.len() > 1 {
        rivals.retain(|&mut rival| {
            model.member(rival).kind != MemberKind::Method
                && !model.member(rival).is_synthesized()
                && check.names.cx.can_access_member(rival, None)
        });
    }
    if rivals.len() > 1 {
        check.report(site, AmbiguousMember { name, candidates: rivals.to_vec() });
    }
    rivals.len() > 1
}

fn is_finalizer(check: &BodyCheck<'_>, method: &MemberRef) -> bool {
    let original = check.model.least_overridden(method);
    check.model.is(original.container, Known::Object)
}

fn property(
    check: &mut BodyCheck<'_>,
    id: BoundId,
    site: Span,
    used: &MemberRef,
    receiver: Option<BoundId>,
) {
    let (model, body, cx) = (check.model, check.body, check.names.cx);
    let (property, of) = (used.id, used.container);
    // An override may leave the getter to the property that it overrides.
    let mut chain = std::iter::once(property).chain(model.overriding_chain(property));
    let getter = chain.find_map(|it| Some((model.member(it), model.getter(it)?)));
    if getter.is_some_and(|(member, access)| access == member.access)
        || !check.is_whole(of)
        || is_only_written(check, id)
    {
        return;
    }
    let Some((member, access)) = getter else {
        return check.report(body[id].span, NoGetter { property, of });
    };
    let instance = receiver.filter(|&it| !matches!(body.shape(it), Bound::Base | Bound::Type));
    let through = instance.and_then(|it| body[it].ty);
    let owner = model.type_def(member.owner);
    if owner.kind == TypeKind::Extension || cx.can_access(member.owner, access, through) {
        return;
    }
    match through.filter(|_| cx.can_access(member.owner, access, None)) {
        Some(receiver) if check.is_whole(receiver) => {
            let lookup = Premise::Types;
            check.report(site, ProtectedThroughOther { member: property, receiver, lookup });
        }
        None if check.sees_all_values() => {
            check.report(body[id].span, InaccessibleGetter { property, of });
        }
        _ => {}
    }
}

/// Whether a node is the target of a plain assignment, alone or in a deconstruction.
fn is_only_written(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let mut inner = id;
    for outer in check.ancestors(id) {
        match check.body.shape(outer) {
            Bound::Assign { target, .. } => return target == inner,
            Bound::Tuple { .. } | Bound::Unary { op: UnaryOp::SuppressNullable, .. } => {}
            Bound::CountedAccess { call, .. } if call == inner => {}
            // What was meant to be done with it is not known.
            Bound::Unresolved { failure, .. } => return failure.name.is_empty(),
            _ => return false,
        }
        inner = outer;
    }
    false
}

fn event(check: &mut BodyCheck<'_>, id: BoundId, site: Span, event: MemberId) {
    let (model, body) = (check.model, check.body);
    let member = model.member(event);
    let is_abstract = member.flags.contains(MemberFlags::ABSTRACT)
        || model.type_def(member.owner).kind == TypeKind::Interface && !member.is_static();
    let has_field = model.has_storage(event) && !is_abstract;
    let mut around = check.types_around().filter_map(|ty| model.definition(ty));
    if has_field && around.any(|ty| ty == member.owner) {
        return;
    }
    let after = check.text[body[id].span.end as usize..].trim_start();
    let is_subscribed = after.starts_with("+=")
        || after.starts_with("-=")
        || check.ancestors(id).next().is_some_and(
            |it| matches!(body.shape(it), Bound::CompoundAssign { target, .. } if target == id),
        );
    if is_subscribed {
        return;
    }
    if has_field {
        check.report(site, EventOfOtherType { event });
    } else {
        check.report(site, EventWithoutField { event });
    }
}
