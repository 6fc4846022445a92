//! Modifiers that a declaration may not have at all, and those of types that exclude each other.

use sharpsight_syntax::{Kind, Modifiers as M, Node, Shape, Span};

use super::Rule;
use super::written::{Report, WrittenMember, is_first_part, leading_words, modifier_span};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::modifiers::{ACCESS, DISPATCH, allowed_on_member, allowed_on_type};
use crate::declared::{Header, spelled_access};
use crate::{Access, MemberId, Name, Premise, TypeFlags, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Type(of_type), Rule::Member(of_member)];

problems! {
    /// `static interface IPriced { }`
    InvalidModifier { modifier: String } => {
        code: Error(106),
        premise: Premise::Types,
        message: "`{modifier}` is not valid here; remove it",
    }

    /// `public private int count;`
    SeveralAccessibilities {} => {
        code: Error(107),
        premise: Premise::Types,
        message: "these accessibility modifiers do not go together; keep one",
    }

    /// `static static int count;`
    RepeatedModifier { modifier: String } => {
        code: Error(1004),
        premise: Premise::Types,
        message: "`{modifier}` is written twice",
    }

    /// `partial public class Cart { }`
    MisplacedPartial {} => {
        code: Error(267),
        premise: Premise::Types,
        message: "`partial` goes last, on a class, struct, interface, method, property, event or \
                  instance constructor",
    }

    /// `public static virtual void Clear() { }`
    StaticDispatch { member: MemberId, modifier: String } => {
        code: Error(112),
        premise: Premise::Types,
        message: "{member} is static, so it cannot be `{modifier}`",
    }

    /// `abstract int count;`
    AbstractField { name: Name } => {
        code: Error(681),
        premise: Premise::Types,
        message: "the field {name} cannot be abstract; make it a property",
    }

    /// `static const int Limit = 1;`
    StaticConstant { name: Name } => {
        code: Error(504),
        premise: Premise::Types,
        message: "the constant {name} is static already; remove `static`",
    }

    /// `private class Cart { }` in a namespace.
    HiddenTopLevelType { name: Name } => {
        code: Error(1527),
        premise: Premise::Types,
        message: "{name} is not nested in a type, so it can only be public or internal",
    }

    /// `abstract sealed class Cart { }`
    ClosedAbstractClass { name: Name } => {
        code: Error(418),
        premise: Premise::Types,
        message: "{name} is abstract, so it cannot be sealed or static",
    }

    /// `static sealed class Prices { }`
    SealedStaticClass { name: Name } => {
        code: Error(441),
        premise: Premise::Types,
        message: "{name} is static, which makes it sealed; remove `sealed`",
    }

    /// `public file class Cart { }`
    FileTypeWithAccessibility { name: Name } => {
        code: Error(9052),
        premise: Premise::Types,
        message: "{name} is local to its file, so it takes no accessibility modifier",
    }

    /// `class Cart { file class Line { } }`
    NestedFileType { name: Name } => {
        code: Error(9054),
        premise: Premise::Types,
        message: "{name} is nested, so it cannot be `file`",
    }
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let def = check.model.type_def(id);
    let (node, span, name) = (check.syntax, check.name_span, def.name);
    let header = Header::of(node);
    let is_nested = def.enclosing.is_some();
    let invalid = header.modifiers - allowed_on_type(node, is_nested);
    report_invalid(check, span, invalid - M::PARTIAL);
    if invalid.contains(M::PARTIAL) {
        check.report(span, MisplacedPartial {});
    }
    check_spelling(check, node, span, header.modifiers - invalid);
    if header.modifiers.contains(M::FILE) {
        if is_nested {
            check.report(span, NestedFileType { name });
        } else if header.access().is_some() {
            check.report(span, FileTypeWithAccessibility { name });
        }
    }
    // Parts that disagree have an error of their own.
    let mut written =
        check.model.parts(id).iter().filter_map(|&it| Header::of(check.model.node(it)).access());
    let is_hidden = written.clone().next().is_some()
        && written.all(|it| !matches!(it, Access::Public | Access::Internal));
    if !is_nested && is_hidden && is_first_part(check, id) {
        check.report(span, HiddenTopLevelType { name });
    }
    if def.kind == TypeKind::Class && is_first_part(check, id) && invalid.is_empty() {
        let closed = TypeFlags::SEALED | TypeFlags::STATIC;
        if def.flags.contains(TypeFlags::ABSTRACT) && def.flags.intersects(closed) {
            check.report(span, ClosedAbstractClass { name });
        }
        if def.flags.contains(closed) {
            check.report(span, SealedStaticClass { name });
        }
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let written = WrittenMember::of(check, id);
    let (node, span, name) = (written.node, check.name_span, written.member.name);
    let modifiers = written.header.modifiers;
    for accessor in written.accessors() {
        of_accessor(check, &written, accessor);
    }
    // The variables of one declaration share its modifiers.
    let is_later_variable = match node.shape() {
        Shape::Field { declarators, .. } => {
            declarators.first().map(Node::id) != check.place.declarator
        }
        _ => false,
    };
    if modifiers.is_empty() || is_later_variable {
        return;
    }
    let mut invalid = modifiers - allowed_on_member(node, &written.header, written.owner.kind);
    check_spelling(check, node, span, modifiers - invalid);
    if invalid.contains(M::PARTIAL) {
        check.report(modifier_span(node, "partial"), MisplacedPartial {});
    }
    if matches!(node.shape(), Shape::Field { is_event: false, .. }) {
        if modifiers.contains(M::ABSTRACT) {
            check.report(span, AbstractField { name });
        }
        if written.modifiers.contains(M::CONST | M::STATIC) {
            check.report(span, StaticConstant { name });
        }
        invalid -= M::ABSTRACT;
    }
    report_invalid(check, span, invalid - M::PARTIAL);
    if written.has(M::STATIC) && !written.is_in(TypeKind::Interface) {
        for modifier in spellings((modifiers - invalid) & DISPATCH) {
            if node.kind() != Kind::Field || written.member.kind == crate::MemberKind::Event {
                check.report(span, StaticDispatch { member: id, modifier });
            }
        }
    }
}

/// The accessors of an event take no modifiers, which is a problem of events.
fn of_accessor(check: &mut DeclarationCheck<'_>, property: &WrittenMember<'_>, accessor: Node<'_>) {
    let header = Header::of(accessor);
    if header.modifiers.is_empty() || property.member.kind == crate::MemberKind::Event {
        return;
    }
    let mut allowed = M::empty();
    allowed.set(ACCESS, !property.member.is_explicit_implementation);
    allowed.set(M::READONLY, property.is_in(TypeKind::Struct));
    report_invalid(check, header.name_span, header.modifiers - allowed);
    check_spelling(check, accessor, header.name_span, header.modifiers & allowed);
}

pub(super) fn report_invalid(check: &mut impl Report, span: Span, invalid: M) {
    for modifier in spellings(invalid) {
        check.report(span, InvalidModifier { modifier });
    }
}

fn spellings(modifiers: M) -> impl Iterator<Item = String> {
    modifiers.iter_names().map(|(name, _)| name.to_lowercase())
}

/// Checks how the modifiers are put together. `valid` are those that the declaration may have.
pub(super) fn check_spelling(check: &mut impl Report, node: Node<'_>, name: Span, valid: M) {
    let access = valid & ACCESS;
    if !access.is_empty() && spelled_access(access).is_none() {
        check.report(name, SeveralAccessibilities {});
    }
    let mut seen = smallvec::SmallVec::<[(&str, Span); 6]>::new();
    for (word, span) in leading_words(node) {
        if word.starts_with(char::is_alphabetic) && seen.iter().any(|&(other, _)| other == word) {
            return check.report(span, RepeatedModifier { modifier: word.to_owned() });
        }
        // For the sake of old code, the compiler accepts `partial async void`.
        if let Some(&("partial", partial)) = seen.last()
            && valid.contains(M::PARTIAL)
            && !matches!(word, "class" | "struct" | "interface" | "record" | "event" | "async")
        {
            check.report(partial, MisplacedPartial {});
        }
        seen.push((word, span));
    }
}
