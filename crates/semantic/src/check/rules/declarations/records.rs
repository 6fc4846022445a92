//! What a record may declare in place of the members that the compiler would make for it.

use sharpsight_syntax::{Kind, Modifiers as M, Node, Shape, occurrences};

use super::Rule;
use super::constructors::is_copy_constructor;
use super::duplicates::{DuplicateName, DuplicateSignature};
use super::reserved_names::NamedAsOwner;
use super::type_parameters::has_name;
use super::written::{WrittenMember, token_after};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{
    Access, Known, MemberFlags, MemberId, MemberKind, Model, Name, Origin, Parameter, Premise,
    Synthesized, Ty, TypeFlags, TypeId,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member), Rule::Type(of_header)];

problems! {
    /// `record Order { void Clone() { } }`
    NamedClone {} => {
        code: Error(8859),
        premise: Premise::Types,
        message: "a record cannot have a member named Clone",
    }

    /// `record Order(int Id) { public string Id { get; } }`
    UnsuitablePositionalMember { member: MemberId, ty: Ty } => {
        code: Error(8866),
        premise: Premise::Types,
        message: "{member} stands for a positional parameter, so it must be a readable instance \
                  property or field of type {ty}",
    }

    /// `protected Gift(Gift other) : this(1) { }`
    CopyWithoutBaseCopy { member: MemberId } => {
        code: Error(8868),
        premise: Premise::Types,
        message: "the copy constructor {member} must call that of its base record, and no other",
    }

    /// `record Order { public string ToString() => ""; }`
    NotOverrideOfObject { member: MemberId } => {
        code: Error(8869),
        premise: Premise::Types,
        message: "{member} must override the method of object",
    }

    /// `record Order { public sealed override int GetHashCode() => 0; }`
    SealedHashCode { member: MemberId } => {
        code: Error(8870),
        premise: Premise::Types,
        message: "{member} cannot be sealed, since its record is not",
    }

    /// A `virtual` `PrintMembers` in a derived record.
    NotOverrideOfBase { member: MemberId } => {
        code: Error(8871),
        premise: Premise::Types,
        message: "{member} must override the method of its base record",
    }

    /// `record Order { public bool Equals(Order other) => true; }`
    NotOverridable { member: MemberId } => {
        code: Error(8872),
        premise: Premise::Types,
        message: "{member} must be virtual, since its record is not sealed",
    }

    /// `record Order { bool Equals(Order other) => true; }`
    RecordMemberNotPublic { member: MemberId } => {
        code: Error(8873),
        premise: Premise::Types,
        message: "{member} must be public",
    }

    /// `record Order { public virtual int Equals(Order other) => 0; }`
    RecordMemberResult { member: MemberId, ty: Ty } => {
        code: Error(8874),
        premise: Premise::Types,
        message: "{member} must return {ty}",
    }

    /// A private `PrintMembers` in a record that is not sealed.
    RecordMemberNotProtected { member: MemberId } => {
        code: Error(8875),
        premise: Premise::Types,
        message: "{member} must be protected",
    }

    /// A `virtual` `EqualityContract` in a derived record.
    ContractNotOverride { member: MemberId } => {
        code: Error(8876),
        premise: Premise::Types,
        message: "{member} must override the property of its base record",
    }

    /// `record Order { public static bool Equals(Order other) => true; }`
    RecordMemberStatic { member: MemberId } => {
        code: Error(8877),
        premise: Premise::Types,
        message: "{member} cannot be static",
    }

    /// `record Order { private Order(Order other) { } }`
    HiddenCopyConstructor { member: MemberId } => {
        code: Error(8878),
        premise: Premise::Types,
        message: "the copy constructor {member} must be public or protected, since its record is \
                  not sealed",
    }

    /// A protected `PrintMembers` in a sealed record.
    RecordMemberNotPrivate { member: MemberId } => {
        code: Error(8879),
        premise: Premise::Types,
        message: "{member} must be private",
    }

    /// `protected virtual Type EqualityContract { set { } }`
    ContractWithoutGetter { member: MemberId } => {
        code: Error(8906),
        premise: Premise::Types,
        message: "{member} needs a `get`",
    }

    /// `record Order(int Id) { public int Id { get; } }`
    UnreadParameter { name: Name } => {
        code: Warning(8907),
        premise: Premise::Types,
        message: "nothing reads the parameter {name}; use it to initialize the member of that \
                  name",
    }

    /// `unsafe record Order { int* count; }`
    UnsuitableFieldType { ty: Ty } => {
        code: Error(8908),
        premise: Premise::Types,
        message: "a record cannot have a field of type {ty}",
    }

    /// `record Order(Order Parent);`
    PrimaryIsCopy { name: Name } => {
        code: Error(8910),
        premise: Premise::Types,
        message: "the parameter list of {name} has the signature of its copy constructor",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    if !model.type_def(model.member(member).owner).flags.contains(TypeFlags::RECORD) {
        return;
    }
    let written = WrittenMember::of(check, member);
    if written.member.is_explicit_implementation {
        return;
    }
    if written.member.name == "Clone" {
        check.report(span, NamedClone {});
    }
    let ty = model.signature(member).ty;
    if written.member.kind == MemberKind::Field && !written.is_static() && model.is_pointer(ty) {
        check.report(written.header.ty.map_or(span, Node::span), UnsuitableFieldType { ty });
    }
    let name = written.member.name;
    let primary = model.primary_constructor(written.member.owner);
    let mut positional = primary.iter().flat_map(|&it| &model.signature(it).parameters);
    if written.member.kind == MemberKind::Method && positional.any(|it| it.name == name) {
        check
            .report(span, DuplicateName { name, owner: written.owner_type, members: vec![member] });
    }
    if is_copy_constructor(model, member) {
        return of_copy_constructor(check, &written);
    }
    let table = model.member_table(written.member.owner);
    for &made in table.by_name.get(&written.member.name).into_iter().flatten() {
        if let Origin::Synthesized(what, _) = model.member(made).origin
            && model.same_parameters(member, made)
        {
            in_place_of(check, &written, what, made);
        }
    }
}

/// Whether a record derives from another. It is `None` if its base class is unknown.
fn has_base_record(model: &Model, id: TypeId) -> Option<bool> {
    let base = model.bases(id).base?;
    let is_root = matches!(model.known(base), Some(Known::Object | Known::ValueType));
    let is_record = model.type_def(model.definition(base)?).flags.contains(TypeFlags::RECORD);
    (is_root || is_record).then_some(is_record)
}

fn of_copy_constructor(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (span, member) = (check.name_span, written.id);
    let is_open = matches!(written.member.access, Access::Public | Access::Protected);
    if !is_open && !written.owner_is(TypeFlags::SEALED) {
        check.report(span, HiddenCopyConstructor { member });
    }
    let Shape::Constructor { initializer, body: Some(_), .. } = written.node.shape() else {
        return;
    };
    match initializer.map(Node::shape) {
        Some(Shape::ConstructorInitializer { is_base: false, keyword_at, .. }) => {
            let keyword = token_after(written.node.tree(), keyword_at);
            check.report(keyword, CopyWithoutBaseCopy { member });
        }
        None if has_base_record(check.model, written.member.owner) == Some(true) => {
            check.report(span, CopyWithoutBaseCopy { member });
        }
        _ => {}
    }
}

/// Checks a member that has the signature of `made`, which the compiler would have declared.
fn in_place_of(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    what: Synthesized,
    made: MemberId,
) {
    let (model, span, member) = (check.model, check.name_span, written.id);
    let Some(is_derived) = has_base_record(model, written.member.owner) else { return };
    let (is_sealed, access) = (written.owner_is(TypeFlags::SEALED), written.member.access);
    match what {
        Synthesized::EqualsBase if !is_derived => return,
        Synthesized::EqualityOperator | Synthesized::EqualsObject | Synthesized::EqualsBase => {
            let owner = written.owner_type;
            return check.report(span, DuplicateSignature { member, earlier: made, owner });
        }
        Synthesized::ToString | Synthesized::GetHashCode => {
            if !written.has(M::OVERRIDE) {
                check.report(span, NotOverrideOfObject { member });
            } else if what == Synthesized::GetHashCode && written.has(M::SEALED) && !is_sealed {
                check.report(span, SealedHashCode { member });
            }
            return;
        }
        Synthesized::EqualsSelf | Synthesized::Deconstruct => {
            if access != Access::Public {
                check.report(span, RecordMemberNotPublic { member });
            }
        }
        Synthesized::PrintMembers | Synthesized::EqualityContract => {
            if is_sealed && !is_derived && access != Access::Private {
                check.report(span, RecordMemberNotPrivate { member });
            } else if (!is_sealed || is_derived) && access != Access::Protected {
                check.report(span, RecordMemberNotProtected { member });
            }
            let is_contract = what == Synthesized::EqualityContract;
            match (is_derived && !written.has(M::OVERRIDE), is_contract) {
                (true, true) => return check.report(span, ContractNotOverride { member }),
                (true, false) => return check.report(span, NotOverrideOfBase { member }),
                (_, true) if model.getter(member).is_none() => {
                    check.report(span, ContractWithoutGetter { member });
                }
                _ => {}
            }
        }
        _ => return,
    }
    let (own, ty) = (model.signature(member).ty, model.signature(made).ty);
    if !model.same_type(own, ty) && !model.is_unknown(own) && !model.is_unknown(ty) {
        check.report(span, RecordMemberResult { member, ty });
    }
    let is_overridable =
        written.has(M::VIRTUAL | M::ABSTRACT | M::OVERRIDE) && !written.has(M::SEALED);
    if !is_overridable && !is_sealed && what != Synthesized::Deconstruct {
        check.report(span, NotOverridable { member });
    } else if written.is_static() {
        check.report(span, RecordMemberStatic { member });
    }
}

fn of_header(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, header) = (check.model, Header::of(check.syntax));
    let def = model.type_def(id);
    if !def.flags.contains(TypeFlags::RECORD) || model.is_declared_twice(id) {
        return;
    }
    let primary = model.primary_constructor(id);
    let Some(primary) = primary.filter(|&it| model.place(it) == Some(check.place)) else { return };
    if is_copy_constructor(model, primary) {
        check.report(check.name_span, PrimaryIsCopy { name: def.name });
    }
    let parameters = &model.signature(primary).parameters;
    for (position, (node, parameter)) in each(header.params).zip(parameters).enumerate() {
        let name = parameter.name;
        if parameters[..position].iter().any(|earlier| earlier.name == name) {
            let (owner, members) = (model.instance_type(id), Vec::new());
            check.report(Header::of(node).name_span, DuplicateName { name, owner, members });
        } else {
            check_positional(check, id, node, parameter);
        }
    }
}

fn check_positional(
    check: &mut DeclarationCheck<'_>,
    id: TypeId,
    node: Node<'_>,
    parameter: &Parameter,
) {
    let (model, span, name) = (check.model, Header::of(node).name_span, parameter.name);
    let owner = model.instance_type(id);
    if name == "Clone" {
        check.report(span, NamedClone {});
    }
    let own = model.members_named(id, name);
    if own.iter().any(|&member| model.member(member).is_synthesized()) {
        let def = model.type_def(id);
        if name == def.name {
            check.report(span, NamedAsOwner { name });
        }
        if model.nested_named(id, name, 0).is_some() || has_name(model, def.own_type_params(), name)
        {
            check.report(span, DuplicateName { name, owner, members: Vec::new() });
        }
        return;
    }
    let in_class = |class: Ty| {
        let named = model.members_named(model.definition(class)?, name).into_iter();
        let mut visible =
            named.filter(|&it| class == owner || model.member(it).access != Access::Private);
        Some(crate::MemberRef::new(visible.next()?, class))
    };
    let Some(found) = model.class_chain(owner).find_map(in_class) else { return };
    let member = model.member(found.id);
    if !matches!(member.kind, MemberKind::Field | MemberKind::Property) {
        return;
    }
    let is_readable = member.kind == MemberKind::Field
        || model.getter(found.id).is_some()
        || member.is_override();
    let ty = model.type_of(&found);
    let is_known = model.unknown_within(ty).or(model.unknown_within(parameter.ty)).is_none();
    if member.flags.contains(MemberFlags::STATIC)
        || !is_readable
        || is_known && !model.same_type(ty, parameter.ty)
    {
        check.report(span, UnsuitablePositionalMember { member: found.id, ty: parameter.ty });
    }
    if !model.is_partial(id) && !is_mentioned_in_initializers(check.syntax, name) {
        check.report(span, UnreadParameter { name });
    }
}

/// The parameters of a record are in scope only in its initializers and its base's arguments.
fn is_mentioned_in_initializers(record: Node<'_>, name: Name) -> bool {
    let is_container = |node: Node<'_>| node == record || node.kind() == Kind::Field;
    record.descendants_where(is_container).any(|node| {
        let code = match node.shape() {
            Shape::Declarator { value, .. } | Shape::Property { value, .. } => value,
            Shape::PrimaryBase { .. } => Some(node),
            _ => None,
        };
        code.is_some_and(|code| occurrences(code.text(), &name).next().is_some())
    })
}
