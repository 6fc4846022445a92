//! Members that a type lacks, and members that are used on the wrong receiver (the standard's
//! "Member access").

use sharpsight_syntax::Span;

use super::Rule;
use super::calls::Callee;
use super::names::{NearMember, near_member};
use crate::bind::{Lookup, Mistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::{
    BodyKind, Bound, BoundId, Cause, MemberAccess, MemberId, Name, Premise, Remedy, Role, Ty,
    Unresolved,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(unbound_member), Rule::Body(wrong_receivers)];

problems! {
    /// `cart[0]`
    NoIndexer { name: Name, receiver: Ty } => {
        code: Error(21),
        premise: Premise::NoMember { receiver: *receiver, access: MemberAccess::Value },
        message: "{receiver} has no indexer",
    }

    /// `Cart.Missing`, `base.Missing` or `new Cart { Missing = 1 }`
    NoSuchMember { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(117),
        premise: *lookup,
        message: "{receiver} has no member {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `Cart.Total`, where `Total` is not static.
    InstanceNeeded { member: Callee } => {
        code: Error(120),
        premise: member.lookup,
        message: "{member} needs an instance",
    }

    /// `cart.secret`
    InaccessibleMember { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(122),
        premise: *lookup,
        message: "{receiver}.{name} is not accessible here",
    }

    /// `cart.Empty`, where `Empty` is static.
    StaticThroughInstance { member: Callee } => {
        code: Error(176),
        premise: member.lookup,
        message: "{member} is static: name its type, not an instance",
    }

    /// `both.Id`, where two of its interfaces have an `Id`.
    AmbiguousMember { name: Name, candidates: Vec<MemberId> } => {
        code: Error(229),
        premise: Premise::Types,
        message: "ambiguous between {candidates}",
    }

    /// `int second = first;`, where both are instance fields.
    InstanceInInitializer { member: Callee } => {
        code: Error(236),
        premise: member.lookup,
        message: "{member} needs an instance",
    }

    /// `cart.Missing`
    NoMemberOrExtension { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1061),
        premise: *lookup,
        message: "{receiver} has no member {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `foreach (var item in 5)`. `name` is the method that it lacks.
    NotEnumerable { name: Name, collection: Ty } => {
        code: Error(1579),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} cannot be enumerated",
    }

    /// `from item in 5 select item`
    NoQueryMethod { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1936),
        premise: *lookup,
        message: "{receiver} has no query method {name}",
        remedy: Remedy::UsingOrSpelling,
    }
}

fn unbound_member(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, ref candidates, .. } = failure.unresolved;
    match *failure.mistake {
        Mistake::NoSuchMember { receiver, access }
        | Mistake::NoMemberOrExtension { receiver, access }
        | Mistake::InaccessibleMember { receiver, access } => {
            missing_member(check, failure, receiver, access);
        }
        // Only a construct calls a method without any candidate: `await 1` calls `GetAwaiter`.
        Mistake::NoMethodForReceiver { receiver, access, .. } if candidates.is_empty() => {
            missing_member(check, failure, receiver, access);
        }
        Mistake::AmbiguousMember if failure.unresolved.cause == Cause::Ambiguous => {
            check.report(site, AmbiguousMember { name, candidates: candidates.clone() });
        }
        Mistake::NoIndexer { receiver } if check.is_whole(receiver) => {
            check.report(site, NoIndexer { name, receiver });
        }
        Mistake::NotEnumerable { collection } => {
            let written = &check.body[collection];
            if let Some(collection) = written.ty.filter(|&ty| check.is_whole(ty)) {
                check.report(written.span, NotEnumerable { name, collection });
            }
        }
        _ => {}
    }
}

/// The compiler looks up nothing on an expression that has an error in it, even if its type is
/// known, as that of `IsValid(missing)` may be.
fn has_faulty_receiver(check: &BodyCheck<'_>, failure: &Failure<'_>) -> bool {
    let body = check.body;
    let is_before_name = |&child: &BoundId| body[child].span.end <= failure.unresolved.site.start;
    let mut pending: Vec<_> = body.children(failure.node).filter(is_before_name).collect();
    while let Some(id) = pending.pop() {
        if let Bound::Unresolved { failure: inner, .. } = body.shape(id)
            && inner.cause != Cause::Dynamic
        {
            return true;
        }
        pending.extend(body.children(id));
    }
    false
}

/// Reports that `receiver` has no usable member of the failure's name.
pub(super) fn missing_member(
    check: &mut BodyCheck<'_>,
    failure: &Failure<'_>,
    receiver: Ty,
    access: MemberAccess,
) {
    let &Unresolved { name, site, role, .. } = failure.unresolved;
    // What looks like a type's name may mean a member of an unknown base.
    if !check.is_whole(receiver) || access == MemberAccess::Static && !check.sees_all_values() {
        return;
    }
    if has_faulty_receiver(check, failure) {
        return;
    }
    let lookup = Premise::NoMember { receiver, access };
    if role == Role::Name
        && let Some(near) = near_member(check, receiver, name)
    {
        // Where an extension method has the name, the compiler does not say that a property has it
        // too.
        let has_extensions = matches!(failure.mistake, Mistake::NoMethodForReceiver { .. });
        if !(has_extensions && near == NearMember::Value) {
            return near.report(check, site, name, Some(receiver), lookup);
        }
    }
    match failure.mistake {
        Mistake::InaccessibleMember { .. } => {
            let lookup = Premise::NoAccessibleMember { receiver, access };
            check.report(site, InaccessibleMember { name, receiver, lookup });
        }
        Mistake::NoSuchMember { .. } => check.report(site, NoSuchMember { name, receiver, lookup }),
        _ if access == MemberAccess::Static => {
            check.report(site, NoSuchMember { name, receiver, lookup })
        }
        _ if role == Role::Query => check.report(site, NoQueryMethod { name, receiver, lookup }),
        _ => check.report(site, NoMemberOrExtension { name, receiver, lookup }),
    }
}

/// Finds the fields, properties and events that are static but used on a value, or the reverse. For
/// a method, overload resolution finds this.
fn wrong_receivers(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let Bound::Member { member, role: Role::Name, receiver, .. } = body.shape(id) else {
            continue;
        };
        let has_instance = receiver.is_some_and(|it| !matches!(body.shape(it), Bound::Type));
        let is_static = check.model.member(member.id).is_static();
        if is_static != has_instance {
            continue;
        }
        let receiver_type = receiver.and_then(|receiver| body[receiver].ty);
        if !check.sees_all_values() || receiver_type.is_some_and(|ty| !check.is_whole(ty)) {
            continue;
        }
        let member = Callee::only(member.id, Premise::NoValue);
        if is_static {
            check.report(body[id].span, StaticThroughInstance { member });
        } else if receiver.is_none() {
            missing_instance(check, body[id].span, member, Lookup::SimpleName);
        } else {
            check.report(body[id].span, InstanceNeeded { member });
        }
    }
}

/// Reports an instance member that is used without an instance.
pub(super) fn missing_instance(
    check: &mut BodyCheck<'_>,
    span: Span,
    member: Callee,
    lookup: Lookup,
) {
    if lookup == Lookup::SimpleName && check.site.kind == BodyKind::Initializer {
        check.report(span, InstanceInInitializer { member });
    } else {
        check.report(span, InstanceNeeded { member });
    }
}
