//! Partial methods that must have an implementation, and lack it.

use sharpsight_syntax::Modifiers;

use super::Rule;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{MemberId, Place, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Member(unimplemented)];

problems! {
    /// `private partial int Count();` with no other half.
    NoImplementingPart { member: MemberId, owner: Ty } => {
        code: Error(8795),
        premise: Premise::Types,
        message: "{member} has an accessibility, so a part of {owner} must implement it",
    }
}

/// An attribute on the method or on its type may have a generator implement it, as
/// `[GeneratedRegex]` and `[Mapper]` do.
fn unimplemented(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let header = Header::of(model.node(check.place));
    let needs_implementation = header.modifiers.contains(Modifiers::PARTIAL)
        && !header.modifiers.contains(Modifiers::EXTERN)
        && header.access().is_some()
        && model.lacks_body(member);
    if !needs_implementation || model.implementing_part(member).is_some() {
        return;
    }
    let owner = model.member(member).owner;
    let is_marked =
        |&place: &Place| each(Header::of(model.node(place)).attributes).next().is_some();
    if !model.parts(owner).iter().chain([&check.place]).any(is_marked) {
        let owner = model.instance_type(owner);
        check.report(check.name_span, NoImplementingPart { member, owner });
    }
}
