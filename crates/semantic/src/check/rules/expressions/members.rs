//! Members that a type lacks (the standard's "Member access").

use sharpsight_syntax::Span;

use super::calls::no_other_candidates;
use super::names::NoSuchType;
use super::near_misses::{NearMember, near_member, near_type};
use super::{Rule, failed_bases, queries};
use crate::bind::Mistake;
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::names::Meaning;
use crate::{
    Bound, BoundId, Cause, MemberAccess, MemberId, Name, Premise, Remedy, Role, Ty, Unresolved,
};

pub(super) const RULES: &[Rule] = &[Rule::Failure(unbound_member)];

problems! {
    /// `cart[0]`
    NoIndexer { name: Name, receiver: Ty } => {
        code: Error(21),
        premise: Premise::NoMember { receiver: *receiver, access: MemberAccess::Value },
        message: "{receiver} has no indexer",
    }

    /// `cart.Clear().Name`, where `Clear` returns nothing.
    MemberOfNoValue { name: Name } => {
        code: Error(23),
        premise: Premise::Types,
        message: "there is no value before the dot to have a member {name}",
    }

    /// `Cart.Missing`, `base.Missing` or `new Cart { Missing = 1 }`
    NoSuchMember { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(117),
        premise: *lookup,
        message: "{receiver} has no member {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `cart.Clear.Name`, where `Clear` is a method.
    MemberOfMethod { name: Name, lookup: Premise } => {
        code: Error(119),
        premise: lookup.without_call(),
        message: "{name} is a method, not a value; call it",
    }

    /// `cart.secret`
    InaccessibleMember { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(122),
        premise: *lookup,
        message: "{receiver}.{name} is not accessible here",
    }

    /// `both.Id`, where two of its interfaces have an `Id`.
    AmbiguousMember { name: Name, candidates: Vec<MemberId> } => {
        code: Error(229),
        premise: Premise::Types,
        message: "ambiguous between {candidates}",
    }

    /// `T.Empty`, where that is no static abstract member of a constraint.
    MemberOfTypeParameter { name: Name, parameter: Ty } => {
        code: Error(704),
        premise: Premise::NoMember { receiver: *parameter, access: MemberAccess::Static },
        message: "{name} cannot be looked up in the type parameter {parameter}",
    }

    /// `cart.Missing`
    NoMemberOrExtension { name: Name, receiver: Ty, lookup: Premise } => {
        code: Error(1061),
        premise: *lookup,
        message: "{receiver} has no member {name}",
        remedy: Remedy::UsingOrSpelling,
    }

    /// `other.count` in a class that derives from `other`'s, where `count` is protected.
    ProtectedThroughOther { member: MemberId, receiver: Ty, lookup: Premise } => {
        code: Error(1540),
        premise: *lookup,
        message: "{member} is protected, and cannot be reached through a {receiver}",
    }

    /// `foreach (var item in 5)`. `name` is the method that it lacks.
    NotEnumerable { name: Name, collection: Ty } => {
        code: Error(1579),
        premise: Premise::NoMember { receiver: *collection, access: MemberAccess::Value },
        message: "{collection} cannot be enumerated",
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
        // Each is a property of an extension block, or is static where it should not be.
        Mistake::NoMethodForReceiver { receiver, access, misfit: None }
            if candidates.iter().all(|&id| is_unusable_extension(check, id, access)) =>
        {
            missing_member(check, failure, receiver, access);
        }
        Mistake::MemberOfMethod { method, site, lookup } => {
            if let Some(lookup) = no_other_candidates(check, lookup) {
                check.report(site, MemberOfMethod { name: method, lookup });
            }
        }
        Mistake::MemberOfNoValue
            if !has_faulty_receiver(check, failure)
                && !check
                    .body
                    .children(failure.node)
                    .any(|it| check.may_have_value_after_all(it)) =>
        {
            let dot = check.text[..site.start as usize].rfind('.').unwrap_or_default() as u32;
            check.report(Span::new(dot, site.end), MemberOfNoValue { name });
        }
        Mistake::AmbiguousMember if candidates.len() > 1 => {
            check.report(site, AmbiguousMember { name, candidates: candidates.clone() });
        }
        Mistake::NoIndexer { receiver }
            if check.is_whole(receiver) && !has_faulty_receiver(check, failure) =>
        {
            check.report(check.body[failure.node].span, NoIndexer { name, receiver });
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

fn is_unusable_extension(check: &BodyCheck<'_>, id: MemberId, access: MemberAccess) -> bool {
    let member = check.model.member(id);
    let is_callable = member.kind == crate::MemberKind::Method
        && member.is_static() == (access == MemberAccess::Static);
    check.model.is_in_extension_block(id) && !is_callable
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
    let &Unresolved { name, site, role, ref candidates, .. } = failure.unresolved;
    let is_static = access == MemberAccess::Static;
    // What looks like a type's name may mean a member of an unknown base.
    if is_static && !check.sees_all_values() || has_faulty_receiver(check, failure) {
        return;
    }
    if !check.is_whole(receiver) {
        return failed_bases::missing_member(check, failure, receiver);
    }
    let lookup = Premise::NoMember { receiver, access };
    if role == Role::Query {
        return queries::missing_method(check, failure, receiver, lookup);
    }
    if is_static && check.model.is_type_parameter(receiver) {
        let span = check.body[failure.node].span;
        return check.report(span, MemberOfTypeParameter { name, parameter: receiver });
    }
    if role == Role::Name
        && let Some(near) = near_member(check, receiver, failure.unresolved)
    {
        // Where an extension method has the name, the compiler does not say that a property has it
        // too.
        let has_extensions = matches!(failure.mistake, Mistake::NoMethodForReceiver { .. });
        if !(has_extensions && near == NearMember::NotAMethod) {
            return near.report(check, site, name, Some(receiver), lookup);
        }
    }
    if is_static && let Some(near) = near_type(check, Some(Meaning::Type(receiver)), name, site) {
        return near.report(check, site, name, lookup);
    }
    match failure.mistake {
        Mistake::InaccessibleMember { .. } => {
            let lookup = Premise::NoAccessibleMember { receiver, access };
            match candidates.iter().find(|&&id| check.names.cx.can_access_member(id, None)) {
                Some(&member) => {
                    check.report(site, ProtectedThroughOther { member, receiver, lookup });
                }
                None => check.report(site, InaccessibleMember { name, receiver, lookup }),
            }
        }
        Mistake::NoSuchMember { .. } if is_named_value_of_attribute(check, failure.node) => {
            check.report(site, NoSuchType { name, lookup });
        }
        Mistake::NoSuchMember { .. } => check.report(site, NoSuchMember { name, receiver, lookup }),
        _ if is_static => check.report(site, NoSuchMember { name, receiver, lookup }),
        _ => check.report(site, NoMemberOrExtension { name, receiver, lookup }),
    }
}

/// Whether a node is the `Order` of `[Route(Order = 1)]`.
pub(super) fn is_named_value_of_attribute(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let mut around = check.ancestors(id).map(|outer| check.body.shape(outer));
    matches!(around.next(), Some(Bound::Assign { target, .. }) if target == id)
        && matches!(around.next(), Some(Bound::Attribute { .. }))
}
