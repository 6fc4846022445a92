//! Members that are used on the wrong receiver, and `this` and `base` where there is none.

use sharpsight_syntax::{Kind, Span};

use super::Rule;
use super::calls::Callee;
use super::initializers::StaticMemberInitialized;
use super::members::{MemberOfTypeParameter, is_named_value_of_attribute};
use crate::bind::Lookup;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_at;
use crate::{
    BodyKind, Bound, BoundId, MemberFlags, MemberId, Name, Premise, Remedy, Role, Symbol, Ty,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(receivers)];

problems! {
    /// `static object Get() => this;`
    ThisInStaticMember {} => {
        code: Error(26),
        premise: Premise::Types,
        message: "a static member has no `this`",
    }

    /// `object self = this;`, as a field.
    ThisTooEarly {} => {
        code: Error(27),
        premise: Premise::Types,
        message: "`this` is not available here",
    }

    /// `Cart.Total`, where `Total` is not static.
    InstanceNeeded { member: Callee } => {
        code: Error(120),
        premise: member.lookup,
        message: "{member} needs an instance",
    }

    /// `object parent = base;`
    BareBase {} => {
        code: Error(175),
        premise: Premise::Types,
        message: "`base` is no value; name one of its members",
    }

    /// `cart.Empty`, where `Empty` is static.
    StaticThroughInstance { member: Callee } => {
        code: Error(176),
        premise: member.lookup,
        message: "{member} is static: name its type, not an instance",
    }

    /// `Color == Color.Red`, where the type of the property `Color` is not imported.
    StaticThroughNamesake { name: Name, member: Callee } => {
        code: Error(176),
        premise: member.lookup,
        message: "{member} is static, and the type {name} is not in scope",
        remedy: Remedy::UsingOfReceiver,
    }

    /// `base.Run()`, where that is abstract.
    AbstractThroughBase { member: MemberId, base: Ty } => {
        code: Error(205),
        premise: Premise::NothingInherited { by: *base },
        message: "{member} is abstract, so `base` has nothing to run",
    }

    /// `int second = first;`, where both are instance fields.
    InstanceInInitializer { member: Callee } => {
        code: Error(236),
        premise: member.lookup,
        message: "{member} needs an instance",
    }

    /// `cart.Line.Empty`, where `Line` is a nested type.
    TypeThroughInstance { ty: Ty, receiver: Ty } => {
        code: Error(572),
        premise: Premise::Types,
        message: "{ty} is a type: reach it through {receiver}, not an instance",
    }

    /// `static void Run() => base.Run();`
    BaseInStaticMember {} => {
        code: Error(1511),
        premise: Premise::Types,
        message: "a static member has no `base`",
    }

    /// `int count = base.Count;`, as a field.
    BaseTooEarly {} => {
        code: Error(1512),
        premise: Premise::Types,
        message: "`base` is not available here",
    }

    /// `INumber.Zero`, for `static abstract int Zero { get; }`.
    AbstractStaticThroughInterface { member: MemberId } => {
        code: Error(8926),
        premise: Premise::Types,
        message: "{member} is static and virtual, so it can only be used on a type parameter",
    }
}

fn receivers(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        let (member, receiver) = match body.shape(id) {
            Bound::Member { member, role: Role::Name, receiver, .. } => {
                static_or_instance(check, id, member.id, receiver);
                (member.id, receiver)
            }
            Bound::MethodReference { method, receiver, .. } => (method.id, receiver),
            Bound::Call { call, receiver, .. } => (call.target.id, receiver),
            Bound::This | Bound::Base if body[id].span.end > body[id].span.start => {
                keyword(check, id);
                continue;
            }
            Bound::Type => {
                nested_type(check, id);
                continue;
            }
            _ => continue,
        };
        if let Some(receiver) = receiver {
            virtual_member(check, body[id].span, member, receiver);
        }
    }
}

/// Checks a field, a property or an event. For a method, overload resolution does this.
fn static_or_instance(
    check: &mut BodyCheck<'_>,
    id: BoundId,
    member: MemberId,
    receiver: Option<BoundId>,
) {
    let body = check.body;
    let has_instance = receiver.is_some_and(|it| !matches!(body.shape(it), Bound::Type));
    let is_static = check.model.member(member).is_static();
    if is_static != has_instance {
        return;
    }
    let receiver_type = receiver.and_then(|receiver| body[receiver].ty);
    if !check.sees_all_values() || receiver_type.is_some_and(|ty| !check.is_whole(ty)) {
        return;
    }
    let (span, member) = (body[id].span, Callee::only(member, Premise::NoValue));
    if receiver.is_none() {
        missing_instance(check, span, member, Lookup::SimpleName);
    } else if !is_static {
        check.report(span, InstanceNeeded { member });
    } else if is_initialized(check, id) {
        check.report(span, StaticMemberInitialized { member });
    } else if !is_named_value_of_attribute(check, id) {
        report_static_through_instance(check, span, member, receiver_type);
    }
}

/// A value that is named after its type stands for that type too, but only where it is in scope.
fn report_static_through_instance(
    check: &mut BodyCheck<'_>,
    span: Span,
    member: Callee,
    receiver_type: Option<Ty>,
) {
    let model = check.model;
    let type_name =
        receiver_type.and_then(|ty| model.definition(ty)).map(|id| model.type_def(id).name);
    let written = check.text[span.range()].split('.').next();
    match type_name.filter(|name| written.map(str::trim) == Some(name.as_str())) {
        Some(name) => check.report(span, StaticThroughNamesake { name, member }),
        None => check.report(span, StaticThroughInstance { member }),
    }
}

/// Whether a node is the member that an object initializer sets.
fn is_initialized(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let mut around = check.ancestors(id);
    around.next().is_some_and(|element| check.body.children(element).next() == Some(id))
        && around.next().is_some_and(|it| matches!(check.body.shape(it), Bound::Initializer { .. }))
}

/// Reports an instance member that is used without an instance.
pub(super) fn missing_instance(
    check: &mut BodyCheck<'_>,
    span: Span,
    member: Callee,
    lookup: Lookup,
) {
    if may_mean_its_type(check, span, member.candidates[0]) {
        return;
    }
    let owner = check.model.member(member.candidates[0]).owner;
    let is_own = check.names.cx.within.is_some_and(|within| check.model.reaches(within, owner));
    if lookup == Lookup::SimpleName && check.site.kind == BodyKind::Initializer && is_own {
        check.report(span, InstanceInInitializer { member });
    } else {
        check.report(span, InstanceNeeded { member });
    }
}

/// Checks the receivers that rule out, or require, a member that is bound at run time.
fn virtual_member(check: &mut BodyCheck<'_>, span: Span, id: MemberId, receiver: BoundId) {
    let (model, body) = (check.model, check.body);
    let member = model.member(id);
    let Some(ty) = body[receiver].ty else { return };
    let is_virtual = member.flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL);
    match body.shape(receiver) {
        Bound::Base if member.flags.contains(MemberFlags::ABSTRACT) && check.is_whole(ty) => {
            check.report(span, AbstractThroughBase { member: id, base: ty });
        }
        Bound::Type if !member.is_static() || model.is_in_extension_block(id) => {}
        Bound::Type if model.is_type_parameter(ty) && !is_virtual && check.is_whole(ty) => {
            check.report(span, MemberOfTypeParameter { name: member.name, parameter: ty });
        }
        Bound::Type if is_virtual && model.is_interface(ty) => {
            check.report(span, AbstractStaticThroughInterface { member: id });
        }
        _ => {}
    }
}

fn nested_type(check: &mut BodyCheck<'_>, id: BoundId) {
    let body = check.body;
    if let Some(left) = body.children(id).next()
        && !matches!(body.shape(left), Bound::Type | Bound::Namespace(_))
        && let (Some(ty), Some(receiver)) = (body[id].ty, body[left].ty)
        && let Some(name) = body[id].mentions.last()
        && check.is_whole(receiver)
    {
        check.report(name.site, TypeThroughInstance { ty, receiver });
    }
}

/// Checks a `this` or a `base` that is written.
fn keyword(check: &mut BodyCheck<'_>, id: BoundId) {
    let (model, span) = (check.model, check.body[id].span);
    let is_base = matches!(check.body.shape(id), Bound::Base);
    let (is_static, is_extension) = match check.site.owner {
        Some(Symbol::Member(owner)) => {
            (model.member(owner).is_static(), model.is_in_extension_block(owner))
        }
        _ => (false, false),
    };
    // The arguments of `: base(...)` lie outside the code.
    let is_in_code = matches!(check.site.kind, BodyKind::Code { .. })
        && check.code.is_some_and(|code| code.span().covers(span));
    match (is_static || check.site.kind == BodyKind::TopLevel, is_base) {
        (true, false) => check.report(span, ThisInStaticMember {}),
        (true, true) => check.report(span, BaseInStaticMember {}),
        (false, false) if !is_in_code || is_extension => check.report(span, ThisTooEarly {}),
        (false, true) if !is_in_code || is_extension => check.report(span, BaseTooEarly {}),
        (false, true) if !is_receiver(check, span) => check.report(span, BareBase {}),
        _ => {}
    }
}

fn is_receiver(check: &BodyCheck<'_>, keyword: Span) -> bool {
    check.text[keyword.end as usize..].starts_with(['.', '['])
        || syntax_at(check, keyword.start)
            .parent()
            .is_some_and(|parent| matches!(parent.kind(), Kind::MemberAccess | Kind::ElementAccess))
}

/// In `Color.Missing`, the property `Color` of type `Color` stands for its type just as well.
fn may_mean_its_type(check: &BodyCheck<'_>, span: Span, id: crate::MemberId) -> bool {
    let (model, body) = (check.model, check.body);
    let type_name = model.definition(model.signature(id).ty).map(|def| model.type_def(def).name);
    let fails_after_it = |&outer: &crate::BoundId| matches!(body.shape(outer), Bound::Unresolved { operands: &[left], .. } if body[left].span == span);
    let may_be_named_so = type_name.is_none_or(|name| name == model.member(id).name);
    may_be_named_so && check.nodes.iter().any(fails_after_it)
}
