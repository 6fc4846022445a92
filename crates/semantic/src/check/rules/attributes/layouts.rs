//! The attributes that lay out a struct in memory: `[StructLayout]`, `[FieldOffset]` and
//! `[InlineArray]`.

use sharpsight_syntax::Modifiers;

use super::Rule;
use super::applied::Applied;
use super::usage::InvalidAttributeValue;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, has_attribute};
use crate::{Constant, MemberFlags, MemberId, Model, Premise, Ty, TypeId};

pub(super) const RULES: &[Rule] = &[Rule::Member(missing_offset)];

problems! {
    /// `[StructLayout(LayoutKind.Explicit)] struct Pair { int first; }`
    MissingOffset { member: MemberId } => {
        code: Error(625),
        premise: Premise::Types,
        message: "the layout is explicit, so {member} needs a FieldOffset",
    }

    /// `struct Pair { [FieldOffset(0)] int first; }`
    OffsetWithoutLayout { owner: Ty } => {
        code: Error(636),
        premise: Premise::Types,
        message: "a FieldOffset needs `[StructLayout(LayoutKind.Explicit)]` on {owner}",
    }

    /// `[FieldOffset(0)] static int count;`
    OffsetOfStaticField {} => {
        code: Error(637),
        premise: Premise::Types,
        message: "a static field has no offset",
    }

    /// `[InlineArray(0)]`
    InlineArrayLength {} => {
        code: Error(9167),
        premise: Premise::Types,
        message: "an inline array has at least one element",
    }

    /// `[InlineArray(4)] struct Row { int first, second; }`
    InlineArrayFields { owner: Ty } => {
        code: Error(9169),
        premise: Premise::Types,
        message: "the inline array {owner} must have just one instance field",
    }
}

/// The value of `LayoutKind.Explicit`.
const EXPLICIT: i128 = 2;

/// Gives nothing if the layout's argument has no known value.
fn has_explicit_layout(model: &Model, id: TypeId) -> Option<bool> {
    let Some(values) = model.type_attribute_values(id, "StructLayout") else { return Some(false) };
    Some(values.first()?.1.as_ref()?.integer()? == EXPLICIT)
}

fn is_instance_storage(model: &Model, id: MemberId) -> bool {
    !model.member(id).flags.intersects(MemberFlags::STATIC | MemberFlags::ABSTRACT)
        && model.has_storage(id)
}

fn missing_offset(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, owner) = (check.model, check.model.member(member).owner);
    if is_instance_storage(model, member)
        && has_explicit_layout(model, owner) == Some(true)
        && let header = Header::of(check.syntax)
        && !header.modifiers.intersects(Modifiers::PARTIAL | Modifiers::EXTERN)
        && !has_attribute(header.attributes, "FieldOffset")
    {
        check.report(check.name_span, MissingOffset { member });
    }
}

pub(super) fn check_known(check: &mut BodyCheck<'_>, applied: &Applied<'_>, name: &str) {
    let (model, span) = (check.model, applied.name.span());
    let Some(def) = check.names.cx.within else { return };
    let (owner, header) = (model.instance_type(def), Header::of(applied.holder));
    match (name, applied.first_argument(check)) {
        ("FieldOffset", _) if header.modifiers.intersects(Modifiers::STATIC | Modifiers::CONST) => {
            check.report(span, OffsetOfStaticField {});
        }
        ("FieldOffset", Some((span, Constant::Integer(..0)))) => {
            check.report(span, InvalidAttributeValue { class: applied.class });
        }
        ("FieldOffset", _) if has_explicit_layout(model, def) == Some(false) => {
            check.report(span, OffsetWithoutLayout { owner });
        }
        ("InlineArray", Some((span, Constant::Integer(..=0)))) => {
            check.report(span, InlineArrayLength {});
        }
        ("InlineArray", _)
            if header.params.is_none()
                && model.members(def).filter(|&id| is_instance_storage(model, id)).count() != 1 =>
        {
            check.report(header.name_span, InlineArrayFields { owner });
        }
        _ => {}
    }
}
