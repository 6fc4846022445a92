//! The two halves of a partial method, property, indexer, constructor or event.

use sharpsight_syntax::{Modifiers as M, Span};

use super::Rule;
use super::accessors::Accessors;
use super::bodies::has_attributes;
use super::written::WrittenMember;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::modifiers::{ACCESS, DISPATCH};
use crate::declared::{Header, lookup_name};
use crate::{Known, MemberId, MemberKind, Model, Place, Premise, RefKind, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Member(other_half)];

problems! {
    /// `public abstract partial void Clear();`
    AbstractPartial { member: MemberId } => {
        code: Error(750),
        premise: Premise::Types,
        message: "{member} is partial, so it cannot be abstract",
    }

    /// `class Cart { partial void Changed(); }`
    PartialInWholeType { member: MemberId } => {
        code: Error(751),
        premise: Premise::Types,
        message: "{member} is partial, so its type must be partial too",
    }

    /// `partial void IDisposable.Dispose();`
    ExplicitPartial { member: MemberId } => {
        code: Error(754),
        premise: Premise::Types,
        message: "{member} is partial, so it cannot implement an interface explicitly",
    }

    /// `partial int Count();`
    ResultNeedsAccessibility { member: MemberId } => {
        code: Error(8796),
        premise: Premise::Types,
        message: "the partial {member} returns a value, so it needs an accessibility modifier",
    }

    /// `partial void Count(out int count);`
    OutNeedsAccessibility { member: MemberId } => {
        code: Error(8797),
        premise: Premise::Types,
        message: "the partial {member} has an `out` parameter, so it needs an accessibility \
                  modifier",
    }

    /// `virtual partial void Changed();`
    ModifierNeedsAccessibility { member: MemberId } => {
        code: Error(8798),
        premise: Premise::Types,
        message: "with these modifiers, the partial {member} needs an accessibility modifier",
    }

    /// `private partial int Count();` with no other half.
    NoImplementingPart { member: MemberId, owner: Ty } => {
        code: Error(8795),
        premise: Premise::Types,
        message: "{member} has an accessibility, so a part of {owner} must implement it",
    }

    /// `public partial int Count { get; }` with no other half.
    NoImplementingProperty { member: MemberId, owner: Ty } => {
        code: Error(9248),
        premise: Premise::Types,
        message: "no part of {owner} implements the partial {member}",
    }

    /// `public partial Cart();` with no other half.
    NoImplementingMember { member: MemberId, owner: Ty } => {
        code: Error(9275),
        premise: Premise::Types,
        message: "no part of {owner} implements the partial {member}",
    }

    /// `partial void Changed() { }` with no other half.
    NoDefiningMethod { member: MemberId, owner: Ty } => {
        code: Error(759),
        premise: Premise::Types,
        message: "no part of {owner} declares the partial {member} without a body",
    }

    /// `public partial int Count => 0;` with no other half.
    NoDefiningProperty { member: MemberId, owner: Ty } => {
        code: Error(9249),
        premise: Premise::Types,
        message: "no part of {owner} declares the partial {member} without a body",
    }

    /// `public partial Cart() { }` with no other half.
    NoDefiningMember { member: MemberId, owner: Ty } => {
        code: Error(9276),
        premise: Premise::Types,
        message: "no part of {owner} declares the partial {member} without a body",
    }

    /// `partial void Changed(); partial void Changed();`
    SecondDefiningMethod { member: MemberId } => {
        code: Error(756),
        premise: Premise::Types,
        message: "the partial {member} is declared twice without a body",
    }

    /// The same for a property.
    SecondDefiningProperty { member: MemberId } => {
        code: Error(9250),
        premise: Premise::Types,
        message: "the partial {member} is declared twice without a body",
    }

    /// The same for a constructor or an event.
    SecondDefiningMember { member: MemberId } => {
        code: Error(9277),
        premise: Premise::Types,
        message: "the partial {member} is declared twice without a body",
    }

    /// `partial void Changed() { } partial void Changed() { }`
    SecondImplementingMethod { member: MemberId } => {
        code: Error(757),
        premise: Premise::Types,
        message: "the partial {member} is implemented twice",
    }

    /// The same for a property.
    SecondImplementingProperty { member: MemberId } => {
        code: Error(9251),
        premise: Premise::Types,
        message: "the partial {member} is implemented twice",
    }

    /// The same for a constructor or an event.
    SecondImplementingMember { member: MemberId } => {
        code: Error(9278),
        premise: Premise::Types,
        message: "the partial {member} is implemented twice",
    }
}

/// Reports the first modifier that a partial member may not have or lack, and says whether there
/// was one.
pub(super) fn report_modifiers(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
) -> bool {
    if !written.has(M::PARTIAL) {
        return false;
    }
    let (model, span, member) = (check.model, check.name_span, written.id);
    let signature = model.signature(member);
    // The compiler removes such a method, with its calls, if nothing implements it.
    let is_optional = written.member.kind == MemberKind::Method && !written.has(ACCESS);
    if written.member.is_explicit_implementation {
        check.report(span, ExplicitPartial { member });
    } else if written.has(M::ABSTRACT) {
        check.report(span, AbstractPartial { member });
    } else if is_optional && !model.is(signature.ty, Known::Void) {
        check.report(span, ResultNeedsAccessibility { member });
    } else if is_optional && written.has(DISPATCH | M::NEW | M::SEALED | M::EXTERN) {
        check.report(span, ModifierNeedsAccessibility { member });
    } else if is_optional && signature.parameters.iter().any(|it| it.ref_kind == RefKind::Out) {
        check.report(span, OutNeedsAccessibility { member });
    } else {
        return false;
    }
    true
}

fn other_half(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let written = WrittenMember::of(check, member);
    if !written.has(M::PARTIAL) {
        return;
    }
    let (model, span, owner) = (check.model, check.name_span, written.owner_type);
    let is_defining = written.is_partial_definition();
    let is_method = written.member.kind == MemberKind::Method;
    if !model.is_partial(written.member.owner) && (is_defining || is_method) {
        check.report(span, PartialInWholeType { member });
    }
    let halves = halves_like(model, &written);
    let other = halves.iter().find(|half| half.is_partial_definition() != is_defining);
    let first = halves.iter().find(|half| half.is_partial_definition() == is_defining);
    if first.is_some_and(|first| first.id != member) {
        return report_second(check, &written, span);
    }
    let is_property = Accessors::of(&written).is_some();
    match other {
        Some(defining) if !is_defining => super::partial_halves::compare(check, defining, &written),
        Some(_) => {}
        None if may_have_unknown_half(model, &written) => {}
        None if is_defining => {
            if is_method && !written.has(ACCESS) || may_be_generated(model, &written) {
                return;
            }
            match (is_method, is_property) {
                (true, _) => check.report(span, NoImplementingPart { member, owner }),
                (_, true) => check.report(span, NoImplementingProperty { member, owner }),
                _ => check.report(span, NoImplementingMember { member, owner }),
            }
        }
        None if is_method => check.report(span, NoDefiningMethod { member, owner }),
        None if is_property => check.report(span, NoDefiningProperty { member, owner }),
        None => check.report(span, NoDefiningMember { member, owner }),
    }
}

fn report_second(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>, span: Span) {
    let member = written.id;
    match (written.member.kind, written.is_partial_definition()) {
        (MemberKind::Method, true) => check.report(span, SecondDefiningMethod { member }),
        (MemberKind::Method, false) => check.report(span, SecondImplementingMethod { member }),
        (MemberKind::Property | MemberKind::Indexer, true) => {
            check.report(span, SecondDefiningProperty { member });
        }
        (MemberKind::Property | MemberKind::Indexer, false) => {
            check.report(span, SecondImplementingProperty { member });
        }
        (_, true) => check.report(span, SecondDefiningMember { member }),
        (_, false) => check.report(span, SecondImplementingMember { member }),
    }
}

/// The partial members of the same type and name, the member itself included.
fn partial_namesakes<'m>(
    model: &'m Model,
    written: &WrittenMember<'_>,
) -> impl Iterator<Item = WrittenMember<'m>> + use<'m> {
    let (name, kind) = (written.member.name, written.member.kind);
    let all = model.member_table(written.member.owner).all.iter().copied();
    let is_namesake = move |&id: &MemberId| {
        let other = model.member(id);
        other.kind == kind && (other.name == name || lookup_name(other) == "this[]")
    };
    all.filter(is_namesake)
        .filter_map(|id| WrittenMember::elsewhere(model, id))
        .filter(|other| other.has(M::PARTIAL))
}

/// Those of them that have its parameters.
fn halves_like<'m>(model: &'m Model, written: &WrittenMember<'_>) -> Vec<WrittenMember<'m>> {
    let ref_kinds = |id| model.signature(id).parameters.iter().map(|it| it.ref_kind);
    let is_alike = |other: &WrittenMember<'_>| {
        model.same_parameters(written.id, other.id) && ref_kinds(written.id).eq(ref_kinds(other.id))
    };
    partial_namesakes(model, written).filter(is_alike).collect()
}

/// The two halves may spell one missing type in two ways.
fn may_have_unknown_half(model: &Model, written: &WrittenMember<'_>) -> bool {
    partial_namesakes(model, written).any(|other| {
        other.id != written.id
            && (model.has_unknown_signature(other.id) || model.has_unknown_signature(written.id))
    })
}

/// An attribute on the member or on its type may have a generator implement it, as
/// `[GeneratedRegex]` and `[Mapper]` do.
fn may_be_generated(model: &Model, written: &WrittenMember<'_>) -> bool {
    let is_marked = |&part: &Place| has_attributes(&Header::of(model.node(part)));
    has_attributes(&written.header) || model.parts(written.member.owner).iter().any(is_marked)
}
