//! An override that does not fit the member that it overrides.

use sharpsight_syntax::Span;

use super::gaps::Gaps;
use super::inherited::{Accessor, OVERRIDABLE, renames_tuple_elements, signatures};
use super::overrides::NothingToOverride;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::attributes::obsolete_overrides::mismatched_obsolescence;
use crate::check::rules::attributes::written::written_accessors;
use crate::model::Cx;
use crate::{Access, MemberFlags, MemberId, MemberKind, MemberRef, Premise, Qualify, Ty};

problems! {
    /// `override void Run()`, for `sealed override void Run()`.
    OverridesSealed { member: MemberId, base: MemberId, owner: Ty } => {
        code: Error(239),
        premise: Premise::Types,
        message: "{base} is sealed",
    }

    /// `override void Run()`, for a plain `void Run()`.
    OverridesNonVirtual { member: MemberId, base: MemberId, owner: Ty } => {
        code: Error(506),
        premise: Premise::Types,
        message: "{base} is not virtual, abstract or an override",
    }

    /// `protected override string ToString()`
    OverrideAccess { member: MemberId, base: MemberId, owner: Ty, wanted: &'static str } => {
        code: Error(507),
        premise: Premise::Types,
        message: "an override keeps the accessibility that it has in {base}; write `{wanted}`",
    }

    /// `override int ToString()`
    OverrideReturnType { gaps: Gaps, member: MemberId, base: MemberId, owner: Ty, wanted: String } => {
        code: Error(508),
        premise: gaps.premise(Premise::Types),
        message: "{member} must have the type of {base}, {wanted}",
    }

    /// `override int Count { get; set; }`, for a property with only a setter.
    NoGetterToOverride { base: MemberId, owner: Ty } => {
        code: Error(545),
        premise: Premise::Types,
        message: "{base} has no getter to override",
    }

    /// `override int Count { get; set; }`, for `virtual int Count { get; }`.
    NoSetterToOverride { base: MemberId, owner: Ty } => {
        code: Error(546),
        premise: Premise::Types,
        message: "{base} has no setter to override",
    }

    /// `override long Count`, for `virtual int Count`.
    OverridePropertyType { gaps: Gaps, member: MemberId, base: MemberId, owner: Ty, wanted: String } => {
        code: Error(1715),
        premise: gaps.premise(Premise::Types),
        message: "{member} must have the type of {base}, {wanted}",
    }

    /// `override (int a, int b) Pair()`, for `(int x, int y) Pair()`.
    OverrideTupleNames { member: MemberId, base: MemberId } => {
        code: Error(8139),
        premise: Premise::Types,
        message: "{member} must name the elements of its tuples as {base} does",
    }

    /// `override int First()`, for `virtual ref int First()`.
    OverrideRefReturn { member: MemberId, base: MemberId } => {
        code: Error(8148),
        premise: Premise::Types,
        message: "{member} must return as {base} does, by value or by the same sort of reference",
    }

    /// `override Cart Copy()`, for `virtual Box Copy()`, on .NET Standard.
    CovariantReturnUnsupported { member: MemberId, base: MemberId, wanted: String } => {
        code: Error(8830),
        premise: Premise::Types,
        message: "in this framework, {member} must have the very type of {base}, {wanted}",
    }

    /// `override Cart Parent { get; }`, for `virtual Box Parent { get; }`, on .NET Standard.
    CovariantPropertyUnsupported { member: MemberId, base: MemberId, wanted: String } => {
        code: Error(8831),
        premise: Premise::Types,
        message: "in this framework, {member} must have the very type of {base}, {wanted}",
    }

    /// `override int Count { get; set; }`, for `virtual int Count { get; init; }`.
    OverrideInitOnly { member: MemberId, base: MemberId, wanted: &'static str } => {
        code: Error(8853),
        premise: Premise::Types,
        message: "{member} must have `{wanted}`, as {base} has",
    }

    /// `override int Id { get; set; }`, for `virtual required int Id { get; set; }`.
    OverrideNotRequired { member: MemberId, base: MemberId } => {
        code: Error(9030),
        premise: Premise::Types,
        message: "{member} must be `required`, as {base} is",
    }
}

/// Reports the first thing that is wrong with an override, as the compiler does.
pub(super) fn compare(
    check: &mut DeclarationCheck<'_>,
    cx: Cx<'_>,
    own: &MemberRef,
    overridden: &MemberRef,
) {
    let (model, span) = (check.model, check.name_span);
    let (member, base, owner) = (own.id, overridden.id, own.container);
    let (declared, inherited) = (model.member(member), model.member(base));
    let [own_signature, base_signature] = signatures(model, own, overridden);
    let is_required = |flags: MemberFlags| flags.contains(MemberFlags::REQUIRED);
    if !inherited.flags.intersects(OVERRIDABLE) {
        check.report(span, OverridesNonVirtual { member, base, owner });
    } else if inherited.flags.contains(MemberFlags::SEALED) {
        check.report(span, OverridesSealed { member, base, owner });
    } else if let Some(wanted) = other_access(cx, declared.access, base, inherited.access) {
        check.report(span, OverrideAccess { member, base, owner, wanted });
    } else if renames_tuple_elements(model, &own_signature, &base_signature) {
        check.report(span, OverrideTupleNames { member, base });
    } else if is_required(inherited.flags) && !is_required(declared.flags) {
        check.report(span, OverrideNotRequired { member, base });
    } else {
        mismatched_obsolescence(check, member);
        if own_signature.ref_kind != base_signature.ref_kind {
            check.report(span, OverrideRefReturn { member, base });
        } else if compare_types(check, cx, own, base, [own_signature.ty, base_signature.ty]) {
            for (kind, span) in written_accessors(check.syntax) {
                if let Some(accessor) = Accessor::of(kind) {
                    compare_accessor(check, cx, own, base, accessor, span);
                }
            }
        }
    }
}

/// The modifiers that an override must have, if its accessibility is wrong. Outside its assembly,
/// a `protected internal` member is just `protected`.
fn other_access(
    cx: Cx<'_>,
    own: Access,
    base: MemberId,
    inherited: Access,
) -> Option<&'static str> {
    let sees_internals = cx.can_access(cx.m.member(base).owner, Access::Internal, None);
    let wanted = match inherited {
        Access::ProtectedInternal if !sees_internals => Access::Protected,
        other => other,
    };
    let is_foreign = cx.m.type_def(cx.m.member(base).owner).unit != cx.compilation.unit;
    let is_tolerated =
        is_foreign && wanted == Access::ProtectedInternal && own == Access::Protected;
    (own != wanted && !is_tolerated).then_some(match wanted {
        Access::Private => "private",
        Access::PrivateProtected => "private protected",
        Access::Internal => "internal",
        Access::Protected => "protected",
        Access::ProtectedInternal => "protected internal",
        Access::Public => "public",
    })
}

/// Reports a type that is neither that of the base nor, where that is allowed, derived from it.
/// Gives whether the type is sound.
fn compare_types(
    check: &mut DeclarationCheck<'_>,
    cx: Cx<'_>,
    own: &MemberRef,
    base: MemberId,
    [ty, inherited]: [Ty; 2],
) -> bool {
    let (model, span, member, owner) = (check.model, check.name_span, own.id, own.container);
    let mut gaps = Gaps::None;
    gaps.add_type(model, inherited);
    if model.same_type(ty, inherited) || model.unknown_around(ty).is_some() || gaps == Gaps::Open {
        return true;
    }
    let kind = model.member(member).kind;
    let may_be_derived = kind != MemberKind::Event
        && Accessor::Setter.in_member(model, member).is_none()
        && cx.is_same_or_reference(ty, inherited);
    let wanted = model.display(inherited, Qualify::Types);
    match (may_be_derived, kind == MemberKind::Method) {
        (true, _) if supports_covariant_returns(cx) => return true,
        (true, true) => check.report(span, CovariantReturnUnsupported { member, base, wanted }),
        (true, false) => check.report(span, CovariantPropertyUnsupported { member, base, wanted }),
        (false, true) => {
            check.report(span, OverrideReturnType { gaps, member, base, owner, wanted });
        }
        (false, false) => {
            check.report(span, OverridePropertyType { gaps, member, base, owner, wanted });
        }
    }
    false
}

fn supports_covariant_returns(cx: Cx<'_>) -> bool {
    let features = cx.find_type("System.Runtime.CompilerServices", "RuntimeFeature", 0);
    features
        .is_some_and(|def| !cx.m.members_named(def, "CovariantReturnsOfClasses".into()).is_empty())
}

fn compare_accessor(
    check: &mut DeclarationCheck<'_>,
    cx: Cx<'_>,
    own: &MemberRef,
    base: MemberId,
    accessor: Accessor,
    span: Span,
) {
    let (model, member, owner) = (check.model, own.id, own.container);
    let Some(access) = accessor.in_member(model, member) else { return };
    let found = accessor.declaration(model, base);
    let is_in_project = |id| model.type_def(model.member(id).owner).unit == cx.compilation.unit;
    match found {
        Some((base, inherited)) if cx.can_access(model.member(base).owner, inherited, None) => {
            if let Some(wanted) = other_access(cx, access, base, inherited) {
                check.report(span, OverrideAccess { member, base, owner, wanted });
            } else if accessor.keyword(model, member) != accessor.keyword(model, base) {
                let wanted = accessor.keyword(model, base);
                check.report(check.name_span, OverrideInitOnly { member, base, wanted });
            }
        }
        Some((base, _)) if is_in_project(base) => {
            check.report(span, NothingToOverride { gaps: Gaps::None, member, owner });
        }
        _ if model
            .overriding_chain(base)
            .last()
            .is_some_and(|it| model.member(it).is_override()) => {}
        _ if accessor == Accessor::Getter => check.report(span, NoGetterToOverride { base, owner }),
        _ => check.report(span, NoSetterToOverride { base, owner }),
    }
}
