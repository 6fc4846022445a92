//! Fields, the properties for which the compiler makes one, and `required` members.

use sharpsight_syntax::{AccessorKind, Kind, LanguageVersion, Modifiers as M, Node};

use super::Rule;
use super::accessors::{Accessor, Accessors};
use super::constructors::is_copy_constructor;
use super::written::{WrittenMember, modifier_span};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::has_attribute;
use crate::{
    Access, Known, MemberId, MemberKind, Model, Premise, RefKind, Ty, TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member)];

problems! {
    /// `interface IPriced { int price; }`
    FieldInInterface { member: MemberId } => {
        code: Error(525),
        premise: Premise::Types,
        message: "an interface holds no instance data, so {member} cannot be or have a field",
    }

    /// `const DateTime Start = default;`
    NotConstantType { ty: Ty } => {
        code: Error(283),
        premise: Premise::Types,
        message: "a constant cannot be of type {ty}; write `static readonly`",
    }

    /// `volatile long count;`
    NotVolatileType { member: MemberId, ty: Ty } => {
        code: Error(677),
        premise: Premise::Types,
        message: "{member} cannot be volatile, since {ty} is not read and written in one step",
    }

    /// `int Count { get => 0; } = 1;`
    InitializerWithoutField { member: MemberId } => {
        code: Error(8050),
        premise: Premise::Types,
        message: "{member} has no field behind it, so it cannot have an initializer",
    }

    /// `interface IPriced { int Price { get; } = 1; }`
    InitializerInInterface { member: MemberId } => {
        code: Error(8053),
        premise: Premise::Types,
        message: "{member} is an instance property of an interface, so it cannot have an \
                  initializer",
    }

    /// `int Count { set; }`
    AutomaticWithoutGetter { member: MemberId } => {
        code: Error(8051),
        premise: Premise::Types,
        message: "{member} has an automatic setter, so it needs a `get`",
    }

    /// `ref int Count { get; }`
    AutomaticRef { member: MemberId } => {
        code: Error(8145),
        premise: Premise::Types,
        message: "{member} has a field behind it, so it cannot return by reference",
    }

    /// `public override int Count { get; }`, where the base also has a `set`.
    IncompleteAutomaticOverride { member: MemberId } => {
        code: Error(8080),
        premise: Premise::Types,
        message: "{member} has a field of its own, so it must override both accessors",
    }

    /// `readonly struct Price { int Cents { get; set; } }`
    SetterInReadOnlyStruct { member: MemberId } => {
        code: Error(8341),
        premise: Premise::Types,
        message: "{member} is in a readonly struct, so it cannot have an automatic `set`; write \
                  `init`",
    }

    /// `readonly int Cents { get; set; }`
    ReadOnlyWithAutomaticSetter { member: MemberId } => {
        code: Error(8659),
        premise: Premise::Types,
        message: "{member} has an automatic `set`, so it cannot be `readonly`",
    }

    /// `int Count { get; set { } }`
    AccessorIgnoresField { member: MemberId } => {
        code: Warning(9266),
        premise: Premise::Types,
        message: "this accessor of {member} does not use `field`, although the other does",
    }

    /// `public class Cart { required int count; }`
    RequiredHidden { member: MemberId, owner: Ty } => {
        code: Error(9032),
        premise: Premise::Types,
        message: "{member} is required, so it and its setter must be as accessible as {owner}",
    }

    /// `public required int Count { get; }`
    RequiredNotSettable { member: MemberId } => {
        code: Error(9034),
        premise: Premise::Types,
        message: "{member} is required, so it must be settable",
    }

    /// `public required ref int Count => ref count;`
    RequiredRef { member: MemberId } => {
        code: Error(9043),
        premise: Premise::Types,
        message: "{member} returns by reference, so it cannot be required",
    }

    /// `[Obsolete] public required int Count { get; set; }`
    RequiredObsolete { member: MemberId, owner: Ty } => {
        code: Warning(9042),
        premise: Premise::Types,
        message: "{member} is obsolete, yet whoever creates {owner} must set it",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let written = WrittenMember::of(check, id);
    match Accessors::of(&written) {
        Some(accessors) => of_property(check, &written, &accessors),
        None if written.member.kind == MemberKind::Field => of_field(check, &written),
        None => {}
    }
    if written.has(M::REQUIRED) {
        of_required(check, &written);
    }
}

fn of_field(check: &mut DeclarationCheck<'_>, field: &WrittenMember<'_>) {
    let (model, member) = (check.model, field.id);
    if field.is_in(TypeKind::Interface) && !field.is_static() {
        check.report(check.name_span, FieldInInterface { member });
    }
    if !field.has(M::CONST | M::VOLATILE) {
        return;
    }
    let ty = model.signature(member).ty;
    if field.has(M::CONST) && !may_be_constant(model, ty) {
        check.report(modifier_span(field.node, "const"), NotConstantType { ty });
    } else if field.has(M::VOLATILE) && !may_be_volatile(model, ty) {
        check.report(check.name_span, NotVolatileType { member, ty });
    }
}

pub(super) fn may_be_constant(model: &Model, ty: Ty) -> bool {
    let is_simple = |known: Known| known.is_numeric() || matches!(known, Known::Bool | Known::Void);
    model.is_unknown(ty)
        || model.is_reference_type(ty)
        || model.is_enum(ty)
        || model.known(ty).is_some_and(is_simple)
}

fn may_be_volatile(model: &Model, ty: Ty) -> bool {
    use Known::*;
    match model.enum_underlying(ty).or(model.known(ty)) {
        Some(Long | ULong | Double | Decimal) => false,
        Some(known) if known.is_numeric() || known == Bool => true,
        _ => {
            model.unknown_around(ty).is_some()
                || model.is_reference_type(ty)
                || model.is_pointer(ty)
        }
    }
}

fn of_property(
    check: &mut DeclarationCheck<'_>,
    property: &WrittenMember<'_>,
    accessors: &Accessors<'_>,
) {
    let (model, span, member) = (check.model, check.name_span, property.id);
    let uses_field =
        |it: Accessor<'_>| accessors.is_automatic(it) || it.body.is_some_and(names_field);
    let has_field = accessors.iter().any(uses_field);
    let in_interface = property.is_in(TypeKind::Interface) && !property.is_static();
    if property.member.kind == MemberKind::Property && property.initializer(model).is_some() {
        if in_interface {
            return check.report(span, InitializerInInterface { member });
        }
        // The other half of a partial property may have the field.
        if !has_field && !property.is_partial_definition() {
            check.report(span, InitializerWithoutField { member });
        }
    }
    if !has_field || property.is_in(TypeKind::Extension) {
        return;
    }
    if in_interface {
        check.report(span, FieldInInterface { member });
    }
    if model.signature(member).ref_kind != RefKind::None {
        check.report(span, AutomaticRef { member });
    }
    if let Some(setter) = accessors.setter.filter(|&it| accessors.is_automatic(it)) {
        if accessors.getter.is_none() {
            check.report(setter.span, AutomaticWithoutGetter { member });
        }
        if setter.kind == AccessorKind::Set && !property.is_static() {
            if property.owner_is(TypeFlags::READONLY) {
                check.report(span, SetterInReadOnlyStruct { member });
            } else if property.has(M::READONLY) {
                check.report(span, ReadOnlyWithAutomaticSetter { member });
            }
        }
    }
    let lacks_inherited = |base| {
        accessors.setter.is_none() && model.setter(base).is_some()
            || accessors.getter.is_none() && model.getter(base).is_some()
    };
    if model.overriding_chain(member).skip(1).any(lacks_inherited) {
        check.report(span, IncompleteAutomaticOverride { member });
    }
    if property.node.tree().language_version() >= LanguageVersion::CSharp14
        && let Some(idle) = accessors.iter().find(|&it| !uses_field(it))
    {
        check.report(idle.span, AccessorIgnoresField { member });
    }
}

/// Whether the body of an accessor has the keyword `field`. Few are parsed to find out.
pub(super) fn names_field(body: Node<'_>) -> bool {
    let has_keyword = |code: Node<'_>| code.descendants().any(|it| it.kind() == Kind::FieldKeyword);
    match body.kind() {
        _ if !body.text().contains("field") => false,
        Kind::Deferred => has_keyword(body.tree().parse_deferred(body).root()),
        _ => has_keyword(body),
    }
}

fn of_required(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (model, span, member) = (check.model, check.name_span, written.id);
    let is_field = written.member.kind == MemberKind::Field;
    let setter = if is_field { Some(written.member.access) } else { model.setter(member) };
    if is_field && written.has(M::READONLY) || setter.is_none() {
        check.report(span, RequiredNotSettable { member });
    }
    if !is_field && model.signature(member).ref_kind != RefKind::None {
        check.report(span, RequiredRef { member });
    }
    if has_attribute(written.header.attributes, "Obsolete")
        && is_set_by_current_code(model, written.member.owner)
    {
        check.report(span, RequiredObsolete { member, owner: written.owner_type });
    }
    // Whoever can create the type must be able to set the member.
    let is_internal = |access| access <= Access::Internal;
    let mut nesting = model.nesting(written.member.owner);
    let is_hidden = match setter.unwrap_or(written.member.access) {
        Access::Public => false,
        Access::Internal | Access::ProtectedInternal => {
            !nesting.any(|id| is_internal(model.type_def(id).access))
        }
        _ => true,
    };
    if is_hidden {
        check.report(span, RequiredHidden { member, owner: written.owner_type });
    }
}

/// Whether a type that is not obsolete has such a constructor, which leaves its required members to
/// the caller.
fn is_set_by_current_code(model: &Model, id: TypeId) -> bool {
    let leaves_them = |constructor| match WrittenMember::elsewhere(model, constructor) {
        Some(written) => !["Obsolete", "SetsRequiredMembers"]
            .iter()
            .any(|name| has_attribute(written.header.attributes, name)),
        None => !is_copy_constructor(model, constructor),
    };
    !model.nesting(id).any(|outer| model.type_has_attribute(outer, "Obsolete"))
        && model.members_named(id, ".ctor".into()).into_iter().any(leaves_them)
}
