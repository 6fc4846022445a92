//! Types that a member cannot have or return: static classes and `void`.

use sharpsight_syntax::{Kind, Node};

use super::Rule;
use super::written::WrittenMember;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{Bound, Known, MemberId, MemberKind, Premise, Ty, TyKind, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member), Rule::Body(in_body)];

problems! {
    /// `Math[] all;`
    StaticElement { ty: Ty } => {
        code: Error(719),
        premise: Premise::Types,
        message: "{ty} is static, so there are no arrays of it",
    }

    /// `Math Make() => null;`
    StaticResult { ty: Ty } => {
        code: Error(722),
        premise: Premise::Types,
        message: "{ty} is static, so nothing can return it",
    }

    /// `interface IMaker { Math Make(); }`
    StaticResultInInterface { ty: Ty } => {
        code: Warning(8898),
        premise: Premise::Types,
        message: "{ty} is static, so no implementation can return it",
    }

    /// `Math math;`
    StaticField { ty: Ty } => {
        code: Error(723),
        premise: Premise::Types,
        message: "{ty} is static, so no variable can be of that type",
    }

    /// `void count;`
    VoidField { member: MemberId } => {
        code: Error(670),
        premise: Premise::Types,
        message: "the field {member} cannot be void",
    }

    /// `void Count { get; }`
    VoidProperty { member: MemberId } => {
        code: Error(547),
        premise: Premise::Types,
        message: "the property {member} cannot be void",
    }

    /// `void this[int at] { get { } }`
    VoidIndexer { member: MemberId } => {
        code: Error(620),
        premise: Premise::Types,
        message: "the indexer {member} cannot be void",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    let ty = model.signature(member).ty;
    if !model.is_static_class(ty) && !model.is(ty, Known::Void) {
        return;
    }
    let written = WrittenMember::of(check, member);
    let type_span = written.header.ty.map_or(span, Node::span);
    match (written.member.kind, model.is(ty, Known::Void)) {
        (MemberKind::Field, true) => check.report(type_span, VoidField { member }),
        (MemberKind::Property, true) => check.report(span, VoidProperty { member }),
        (MemberKind::Indexer, true) => check.report(span, VoidIndexer { member }),
        (MemberKind::Field, false) => check.report(span, StaticField { ty }),
        (_, true) | (MemberKind::Method | MemberKind::Event, false) => {}
        _ if written.is_in(TypeKind::Interface) => {
            check.report(type_span, StaticResultInInterface { ty });
        }
        _ => check.report(type_span, StaticResult { ty }),
    }
}

/// Reports a method that returns a static class, and says whether it is one.
pub(super) fn report_static_result(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
) -> bool {
    let ty = check.model.signature(written.id).ty;
    if written.node.kind() != Kind::Method || !check.model.is_static_class(ty) {
        return false;
    }
    if written.is_in(TypeKind::Interface) {
        check.report(check.name_span, StaticResultInInterface { ty });
    } else {
        check.report(check.name_span, StaticResult { ty });
    }
    true
}

fn in_body(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let (Some(mut ty), span) = (body[id].ty, body[id].span) else { continue };
        if matches!(model.kind(ty), TyKind::Array { .. })
            && matches!(
                body.shape(id),
                Bound::Type | Bound::ArrayCreation { is_inferred: false, .. }
            )
        {
            while let TyKind::Array { element, .. } = model.kind(ty) {
                ty = *element;
            }
            if model.is_static_class(ty) {
                check.report(span, StaticElement { ty });
            }
        }
    }
}
