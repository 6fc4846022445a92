//! Enums (the standard's "Enums").

use sharpsight_syntax::Shape;

use super::Rule;
use super::written::members_in_part;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Known, MemberId, Premise, Ty, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Type(of_enum)];

problems! {
    /// `enum Size : string { }`
    NotIntegral { ty: Ty } => {
        code: Error(1008),
        premise: Premise::Types,
        message: "an enum cannot be based on {ty}; use an integer type such as int or byte",
    }

    /// `enum Size : byte { Large = 255, Huge }`
    ValueTooLarge { member: MemberId } => {
        code: Error(543),
        premise: Premise::Types,
        message: "counting on from the member before it takes {member} out of the enum's range",
    }

    /// `enum Size { value__ }`
    ReservedMemberName {} => {
        code: Error(76),
        premise: Premise::Types,
        message: "the runtime keeps the name value__ for the value of an enum",
    }
}

fn of_enum(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.type_def(id).kind != TypeKind::Enum || model.is_declared_twice(id) {
        return;
    }
    let mut underlying = Known::Int;
    if let Some(base) = each(Header::of(check.syntax).bases).next() {
        let ty = model.names_in_header(check.place, id).ty(base);
        let is_integer = |known: &Known| {
            known.range().is_some() && !matches!(known, Known::Char | Known::NInt | Known::NUInt)
        };
        match model.known(ty).filter(is_integer) {
            Some(known) => underlying = known,
            None if model.is_unknown(ty) => return,
            None => return check.report(base.span(), NotIntegral { ty }),
        }
    }
    let largest = underlying.range().map(|range| *range.end());
    // The last member with a written value, and how many have followed it.
    let (mut anchor, mut distance) = (None, -1);
    for (written, span) in members_in_part(check, id) {
        if written.member.name == "value__" {
            check.report(span, ReservedMemberName {});
        }
        if let Shape::EnumMember { value: Some(_), .. } = written.node.shape() {
            (anchor, distance) = (Some(written.id), 0);
            continue;
        }
        distance += 1;
        let start = anchor.map_or(Some(0), |anchor| model.constant(anchor)?.integer());
        if start.map(|start| start + distance - 1) == largest {
            check.report(span, ValueTooLarge { member: written.id });
        }
    }
}
