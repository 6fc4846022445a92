//! Modifiers of a member that exclude each other, or that do not suit the type around it. The
//! compiler reports only the first such problem of a member, so their order matters.

use sharpsight_syntax::{Kind, Modifiers as M, Span};

use super::Rule;
use super::modifiers::report_invalid;
use super::written::{WrittenMember, is_first_part, is_protected};
use super::{partial_members, signatures};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::modifiers::DISPATCH;
use crate::{
    Access, MemberId, MemberKind, Name, Premise, Ty, TypeDef, TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member), Rule::Type(protected_type)];

problems! {
    /// `virtual void Clear() { }`
    PrivateVirtual { member: MemberId } => {
        code: Error(621),
        premise: Premise::Written,
        message: "{member} is private, so it cannot be virtual, abstract or an override; give it \
                  an accessibility",
    }

    /// `public virtual override string ToString()`
    NewOverride { member: MemberId } => {
        code: Error(113),
        premise: Premise::Written,
        message: "{member} is an override, so it cannot also be `new` or `virtual`",
    }

    /// `public sealed void Clear() { }`
    SealedWithoutOverride { member: MemberId } => {
        code: Error(238),
        premise: Premise::Written,
        message: "{member} overrides nothing, so it cannot be `sealed`",
    }

    /// `public abstract extern void Clear();`
    AbstractExtern { member: MemberId } => {
        code: Error(180),
        premise: Premise::Written,
        message: "{member} cannot be both `abstract` and `extern`",
    }

    /// `public abstract sealed override string ToString();`
    AbstractSealed { member: MemberId } => {
        code: Error(502),
        premise: Premise::Written,
        message: "{member} cannot be both `abstract` and `sealed`",
    }

    /// `public abstract virtual void Clear();`
    AbstractVirtual { member: MemberId } => {
        code: Error(503),
        premise: Premise::Written,
        message: "{member} is abstract, which makes it virtual; remove `virtual`",
    }

    /// `static readonly int Count() => 0;` in a struct.
    StaticReadOnly { member: MemberId } => {
        code: Error(8657),
        premise: Premise::Written,
        message: "{member} is static, so it cannot be `readonly`",
    }

    /// `readonly event Action Changed;` in a struct.
    ReadOnlyFieldLikeEvent { member: MemberId } => {
        code: Error(8662),
        premise: Premise::Written,
        message: "{member} has no accessors, so it cannot be `readonly`",
    }

    /// `class Cart { public abstract void Clear(); }`
    AbstractInConcrete { member: MemberId, owner: Ty } => {
        code: Error(513),
        premise: Premise::Written,
        message: "{member} is abstract, so {owner} must be abstract too",
    }

    /// `sealed class Cart { public virtual void Clear() { } }`
    VirtualInSealed { member: MemberId, name: Name } => {
        code: Error(549),
        premise: Premise::Written,
        message: "{name} is sealed, so {member} cannot be `virtual`",
    }

    /// `public abstract async Task Save();`
    AsyncWithoutBody { member: MemberId } => {
        code: Error(1994),
        premise: Premise::Written,
        message: "{member} has no body, so it cannot be `async`",
    }

    /// `struct Price { protected int cents; }`
    ProtectedInStruct { name: Name } => {
        code: Error(666),
        premise: Premise::Written,
        message: "nothing derives from the struct {name}, so its members cannot be protected",
    }

    /// `sealed class Cart { protected int count; }`
    ProtectedInSealed { name: Name } => {
        code: Warning(628),
        premise: Premise::Written,
        message: "nothing derives from the sealed {name}, so `protected` has no use; write \
                  `private`",
    }

    /// `static class Prices { protected static int count; }`
    ProtectedInStatic { member: MemberId } => {
        code: Error(1057),
        premise: Premise::Written,
        message: "{member} is in a static class, so it cannot be protected",
    }

    /// `static class Prices { int count; }`
    InstanceInStatic { member: MemberId } => {
        code: Error(708),
        premise: Premise::Written,
        message: "{member} is in a static class; add `static` to it",
    }

    /// `static class Prices { Prices() { } }`
    ConstructorInStatic { name: Name } => {
        code: Error(710),
        premise: Premise::Written,
        message: "{name} is static, so it cannot have an instance constructor",
    }

    /// `static class Prices { int this[int at] => 0; }`
    IndexerInStatic { name: Name } => {
        code: Error(720),
        premise: Premise::Written,
        message: "{name} is static, so it cannot have an indexer",
    }

    /// `readonly volatile int count;`
    VolatileReadOnly { member: MemberId } => {
        code: Error(678),
        premise: Premise::Written,
        message: "{member} cannot be both `volatile` and `readonly`",
    }

    /// `readonly struct Price { int cents; }`
    WritableInReadOnlyStruct { member: MemberId } => {
        code: Error(8340),
        premise: Premise::Written,
        message: "{member} is in a readonly struct; add `readonly` to it",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let written = WrittenMember::of(check, id);
    let span = check.name_span;
    match (written.member.kind, written.node.kind()) {
        (_, Kind::EnumMember | Kind::Destructor) => return,
        (MemberKind::Field, _) => of_field(check, &written),
        (MemberKind::Operator | MemberKind::Conversion, _) => {
            if !written.owner_is(TypeFlags::STATIC) && !report_contradiction(check, &written) {
                report_needless_dispatch(check, &written, span);
            }
        }
        _ => of_function(check, &written),
    }
    if written.owner_is(TypeFlags::STATIC) && is_protected(written.member.access) {
        check.report(span, ProtectedInStatic { member: id });
    }
}

fn of_field(check: &mut DeclarationCheck<'_>, field: &WrittenMember<'_>) {
    let (span, member) = (check.name_span, field.id);
    if is_protected(field.member.access) && report_protected(check, field.owner, span) {
        return;
    }
    if field.modifiers.contains(M::VOLATILE | M::READONLY) {
        check.report(span, VolatileReadOnly { member });
    } else if !field.is_static() && field.owner_is(TypeFlags::STATIC) {
        check.report(span, InstanceInStatic { member });
    } else if !field.is_static() && !field.has(M::READONLY) && field.owner_is(TypeFlags::READONLY) {
        check.report(span, WritableInReadOnlyStruct { member });
    }
}

/// A method, a constructor, a property, an indexer or an event.
fn of_function(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (span, member, kind) = (check.name_span, written.id, written.member.kind);
    if partial_members::report_modifiers(check, written) || report_contradiction(check, written) {
        return;
    }
    // For a property, it is each accessor that is abstract or virtual.
    let has_own_dispatch = matches!(kind, MemberKind::Method | MemberKind::Event);
    if has_own_dispatch && report_needless_dispatch(check, written, span) {
        return;
    }
    if written.has(M::ASYNC) && written.header.body.is_none() {
        return check.report(span, AsyncWithoutBody { member });
    }
    let adds_protected = is_protected(written.member.access) && !written.has(M::OVERRIDE);
    if adds_protected && report_protected(check, written.owner, span) {
        return;
    }
    if written.owner_is(TypeFlags::STATIC) && !written.is_static() {
        let name = written.owner.name;
        match kind {
            MemberKind::Constructor => check.report(span, ConstructorInStatic { name }),
            MemberKind::Indexer => check.report(span, IndexerInStatic { name }),
            _ => check.report(span, InstanceInStatic { member }),
        }
    }
}

/// Reports the first two modifiers that exclude each other, and says whether there were any.
fn report_contradiction(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) -> bool {
    let (span, member) = (check.name_span, written.id);
    let has_all = |modifiers| written.modifiers.contains(modifiers);
    let in_struct = written.is_in(TypeKind::Struct);
    let is_private =
        written.member.access == Access::Private && !written.member.is_explicit_implementation;
    if is_private && written.has(DISPATCH) {
        check.report(span, PrivateVirtual { member });
    } else if written.has(M::OVERRIDE) && written.has(M::NEW | M::VIRTUAL) {
        check.report(span, NewOverride { member });
    } else if written.has(M::SEALED) && !written.has(M::OVERRIDE) {
        check.report(span, SealedWithoutOverride { member });
    } else if written.has(M::SEALED) && in_struct && written.member.kind == MemberKind::Method {
        report_invalid(check, span, M::SEALED);
    } else if signatures::report_static_result(check, written) {
        return true;
    } else if has_all(M::ABSTRACT | M::EXTERN) {
        check.report(span, AbstractExtern { member });
    } else if has_all(M::ABSTRACT | M::SEALED) {
        check.report(span, AbstractSealed { member });
    } else if has_all(M::ABSTRACT | M::VIRTUAL) {
        check.report(span, AbstractVirtual { member });
    } else if in_struct && written.has(M::ABSTRACT | M::VIRTUAL) {
        report_invalid(check, span, written.modifiers & (M::ABSTRACT | M::VIRTUAL));
    } else if has_all(M::STATIC | M::READONLY) {
        check.report(span, StaticReadOnly { member });
    } else if written.has(M::READONLY) && written.node.kind() == Kind::Field {
        check.report(span, ReadOnlyFieldLikeEvent { member });
    } else {
        return false;
    }
    true
}

/// Reports an abstract or virtual member of a class that leaves no room to override it, and says
/// whether it is one.
pub(super) fn report_needless_dispatch(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    span: Span,
) -> bool {
    let member = written.id;
    if !written.is_in(TypeKind::Class) {
        return false;
    }
    if written.has(M::ABSTRACT) && !written.owner_is(TypeFlags::ABSTRACT) {
        check.report(span, AbstractInConcrete { member, owner: written.owner_type });
    } else if written.has(M::VIRTUAL) && written.owner_is(TypeFlags::SEALED) {
        check.report(span, VirtualInSealed { member, name: written.owner.name });
    } else {
        return false;
    }
    true
}

/// Reports something protected if its owner is sealed, and says whether it is.
pub(super) fn report_protected(
    check: &mut DeclarationCheck<'_>,
    owner: &TypeDef,
    span: Span,
) -> bool {
    let is_sealed = owner.flags.contains(TypeFlags::SEALED);
    if owner.kind == TypeKind::Struct {
        check.report(span, ProtectedInStruct { name: owner.name });
    } else if is_sealed {
        check.report(span, ProtectedInSealed { name: owner.name });
    }
    is_sealed
}

fn protected_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let def = check.model.type_def(id);
    if let Some(outer) = def.enclosing
        && is_protected(def.access)
        && is_first_part(check, id)
    {
        report_protected(check, check.model.type_def(outer), check.name_span);
    }
}
