//! The types between which a conversion may be declared (the standard's "Conversion operators").

use sharpsight_syntax::Modifiers as M;

use super::Rule;
use super::operators::is_self_type;
use super::written::WrittenMember;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{MemberId, MemberKind, Premise, Ty, TypeFlags, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_conversion)];

problems! {
    /// `public static implicit operator IDisposable(Cart cart)`
    ConvertsInterface { member: MemberId } => {
        code: Error(552),
        premise: Premise::Types,
        message: "{member} converts to or from an interface, which cannot be declared",
    }

    /// `public static implicit operator object(Cart cart)`
    ConvertsBase { member: MemberId, ty: Ty } => {
        code: Error(553),
        premise: Premise::Types,
        message: "{member} converts to or from the base class {ty}, which cannot be declared",
    }

    /// `public static implicit operator GiftCart(Cart cart)`
    ConvertsDerived { member: MemberId, ty: Ty } => {
        code: Error(554),
        premise: Premise::Types,
        message: "{member} converts to or from the derived class {ty}, which cannot be declared",
    }

    /// `public static implicit operator Cart(Cart cart)`
    ConvertsToItself { member: MemberId } => {
        code: Error(555),
        premise: Premise::Types,
        message: "{member} converts a type to itself",
    }

    /// `public static implicit operator int(string text)`
    ForeignConversion { member: MemberId, owner: Ty } => {
        code: Error(556),
        premise: Premise::Types,
        message: "{member} must convert to or from {owner}",
    }

    /// `static abstract implicit operator int(string text);`
    ForeignAbstractConversion { member: MemberId, owner: Ty } => {
        code: Error(8931),
        premise: Premise::Types,
        message: "{member} must convert to or from a type parameter constrained to {owner}",
    }

    /// `public static implicit operator dynamic(Cart cart)`
    ConvertsDynamic { member: MemberId } => {
        code: Error(1964),
        premise: Premise::Types,
        message: "{member} converts to or from dynamic, which cannot be declared",
    }
}

fn of_conversion(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    if model.member(member).kind != MemberKind::Conversion || model.has_unknown_signature(member) {
        return;
    }
    let (written, signature) = (WrittenMember::of(check, member), model.signature(member));
    let [source] = signature.parameters[..] else { return };
    if written.member.is_explicit_implementation
        || written.owner_is(TypeFlags::STATIC)
        || written.is_in(TypeKind::Extension)
    {
        return;
    }
    let (from, to) = (model.strip_nullable(source.ty), model.strip_nullable(signature.ty));
    let owner = written.owner_type;
    let is_own = |ty| model.same_type(ty, owner) || is_self_type(model, &written, ty);
    let other = if is_own(from) { to } else { from };
    let derives = |derived: Ty, base| {
        !model.is_type_parameter(derived)
            && model.class_chain(derived).any(|class| model.same_type(class, base))
    };
    if model.is_interface(from) || model.is_interface(to) {
        check.report(span, ConvertsInterface { member });
    } else if !is_own(from) && !is_own(to) {
        if written.has(M::ABSTRACT | M::VIRTUAL) {
            check.report(span, ForeignAbstractConversion { member, owner });
        } else {
            check.report(span, ForeignConversion { member, owner });
        }
    } else if model.same_type(from, to) {
        check.report(span, ConvertsToItself { member });
    } else if model.is_dynamic(other) {
        check.report(span, ConvertsDynamic { member });
    } else if derives(owner, other) {
        check.report(span, ConvertsBase { member, ty: other });
    } else if derives(other, owner) {
        check.report(span, ConvertsDerived { member, ty: other });
    }
}
