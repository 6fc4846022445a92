//! Members that are still null when a constructor ends.

use sharpsight_syntax::Span;

use super::has_warnings;
use crate::check::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::Rule;
use crate::flow::nullable::{Duty, is_left_to_creator};
use crate::{MemberId, MemberKind, Model, Origin, Synthesized, Ty, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(unset_by_unwritten_constructor)];

problems! {
    /// `class Order { public string Name { get; set; } }`. Another part of the `owner` may add a
    /// constructor.
    MemberUnset { member: MemberId, owner: Ty } => {
        code: Warning(8618),
        premise: Premise::Types,
        message: "{member} is left null; set it, make it `required`, or add `?` to its type",
    }

    /// The same, for a property that uses `field`.
    BackingFieldUnset { member: MemberId, owner: Ty } => {
        code: Warning(9264),
        premise: Premise::Types,
        message: "the field of {member} is left null; set it, or let the getter cope with null",
    }
}

/// Reports a member that a written constructor leaves null.
pub(super) fn report(
    check: &mut BodyCheck<'_>,
    span: Span,
    member: MemberId,
    has_field_keyword: bool,
) {
    let owner = check.model.instance_type(check.model.member(member).owner);
    if has_field_keyword {
        check.report(span, BackingFieldUnset { member, owner });
    } else {
        check.report(span, MemberUnset { member, owner });
    }
}

/// A default or a primary constructor has no body, so the member itself is blamed.
fn unset_by_unwritten_constructor(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    if !has_warnings(model, check.syntax.tree(), check.place, check.name_span) {
        return;
    }
    let Some(duty) = Duty::of(model, member) else { return };
    let definition = model.member(member);
    if !has_unwritten_constructor(model, definition.owner, definition.is_static())
        || is_left_to_creator(model, member)
    {
        return;
    }
    let owner = model.instance_type(definition.owner);
    if duty.has_field_keyword {
        check.report(check.name_span, BackingFieldUnset { member, owner });
    } else {
        check.report(check.name_span, MemberUnset { member, owner });
    }
}

fn has_unwritten_constructor(model: &Model, owner: TypeId, is_static: bool) -> bool {
    let members = model.member_table(owner).all.iter().map(|&id| model.member(id));
    let mut constructors =
        members.filter(|it| it.kind == MemberKind::Constructor && it.is_static() == is_static);
    if is_static {
        return constructors.next().is_none();
    }
    constructors.any(|constructor| match constructor.origin {
        Origin::Synthesized(Synthesized::PrimaryConstructor, _) => true,
        Origin::Synthesized(Synthesized::DefaultConstructor, _) => {
            model.type_def(owner).kind == TypeKind::Class
        }
        _ => false,
    })
}
