//! Extension methods (the standard's "Extension methods").

use sharpsight_syntax::Node;

use super::Rule;
use super::written::{WrittenMember, is_first_part};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{MemberFlags, MemberId, Model, Parameter, Premise, RefKind, Ty, TypeFlags, TypeId};

pub(super) const RULES: &[Rule] = &[Rule::Type(of_class), Rule::Member(of_member)];

problems! {
    /// `static void Add(this dynamic cart)`
    UnextendableType { ty: Ty } => {
        code: Error(1103),
        premise: Premise::Types,
        message: "{ty} cannot be extended",
    }

    /// `void Add(this Cart cart)`
    ExtensionNotStatic { member: MemberId } => {
        code: Error(1105),
        premise: Premise::Types,
        message: "the extension method {member} must be static",
    }

    /// `class Carts { static void Add(this Cart cart) { } }`
    NotOnStaticClass { owner: Ty } => {
        code: Error(1106),
        premise: Premise::Types,
        message: "an extension method must be a member of a static class that is not generic, \
                  and this one in {owner} is not",
    }

    /// `static class Shop { static class Carts { static void Add(this Cart cart) { } } }`
    InNestedClass { member: MemberId } => {
        code: Error(1109),
        premise: Premise::Types,
        message: "the extension method {member} must be in a class that is not nested",
    }

    /// `static void Add(this ref Cart cart)`
    RefOfClass { member: MemberId, ty: Ty } => {
        code: Error(8337),
        premise: Premise::Types,
        message: "{member} takes its receiver by `ref`, so {ty} must be a value type",
    }

    /// `static void Add(this in Cart cart)`
    InOfClass { member: MemberId, ty: Ty } => {
        code: Error(8338),
        premise: Premise::Types,
        message: "{member} takes its receiver by `in`, so {ty} must be a value type and no type \
                  parameter",
    }
}

fn is_extension_method(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    member.flags.contains(MemberFlags::EXTENSION) && !member.is_synthesized()
}

fn of_class(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let def = model.type_def(id);
    let is_suitable = def.flags.contains(TypeFlags::STATIC) && def.type_params.is_empty();
    let mut members = model.member_table(id).all.iter();
    if !is_suitable
        && def.enclosing.is_none()
        && is_first_part(check, id)
        && members.any(|&member| is_extension_method(model, member))
    {
        check.report(check.name_span, NotOnStaticClass { owner: model.instance_type(id) });
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    if is_extension_method(check.model, id) {
        of_extension_method(check, &WrittenMember::of(check, id));
    }
}

fn of_extension_method(check: &mut DeclarationCheck<'_>, method: &WrittenMember<'_>) {
    let (model, span, member) = (check.model, check.name_span, method.id);
    let Some(receiver) = model.signature(member).parameters.first() else { return };
    let ty = receiver.ty;
    if model.is_dynamic(ty) || model.is_pointer(ty) {
        let written = each(method.header.params).next().and_then(|first| Header::of(first).ty);
        check.report(written.map_or(span, Node::span), UnextendableType { ty });
    } else if !suits_its_passing(model, receiver) {
        if receiver.ref_kind == RefKind::Ref {
            check.report(span, RefOfClass { member, ty });
        } else {
            check.report(span, InOfClass { member, ty });
        }
    } else if method.owner.enclosing.is_some() {
        check.report(span, InNestedClass { member });
    } else if method.owner_is(TypeFlags::STATIC) && method.owner.arity == 0 && !method.is_static() {
        check.report(span, ExtensionNotStatic { member });
    }
}

/// Only a struct gains from being a receiver by reference.
pub(super) fn suits_its_passing(model: &Model, receiver: &Parameter) -> bool {
    let is_value = model.is_value_type(receiver.ty);
    match receiver.ref_kind {
        _ if model.is_unknown(receiver.ty) => true,
        RefKind::Ref => is_value,
        RefKind::In | RefKind::RefReadonly => is_value && !model.is_type_parameter(receiver.ty),
        RefKind::None | RefKind::Out => true,
    }
}
