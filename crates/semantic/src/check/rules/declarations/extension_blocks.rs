//! The `extension` blocks of C# 14, and their members.

use sharpsight_syntax::{AccessorKind, Kind, Modifiers as M, Node, Shape};

use super::Rule;
use super::accessors::Accessors;
use super::extensions::{UnextendableType, suits_its_passing};
use super::modifiers::report_invalid;
use super::storage::names_field;
use super::type_parameters::has_name;
use super::written::{WrittenMember, is_protected};
use crate::check::declarations::{DeclarationCheck, FileCheck};
use crate::check::problem::problems;
use crate::declared::modifiers::is_assigning_operator;
use crate::declared::{Header, each};
use crate::{
    MemberId, MemberKind, Model, Name, Parameter, Premise, RefKind, Ty, TyKind, TypeFlags, TypeId,
    TypeKind, TypeParamId,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member), Rule::File(of_blocks)];

problems! {
    /// `extension(Cart cart) { int count; }`
    NotAllowedInBlock {} => {
        code: Error(9282),
        premise: Premise::Types,
        message: "an extension block holds only methods, operators and properties that have no \
                  field",
    }

    /// `class Carts { extension(Cart cart) { } }`
    MisplacedBlock { owner: Ty } => {
        code: Error(9283),
        premise: Premise::Types,
        message: "an extension block must be in a static class that is neither nested nor \
                  generic, and {owner} is none",
    }

    /// `extension(int count = 1) { }`
    ReceiverWithDefault {} => {
        code: Error(9284),
        premise: Premise::Types,
        message: "the receiver of an extension block cannot have a default value",
    }

    /// `extension<T>(T T) { }`
    ReceiverNamedAsTypeParameter { name: Name } => {
        code: Error(9287),
        premise: Premise::Types,
        message: "the receiver {name} has the name of a type parameter",
    }

    /// `extension<T>(T item) { void Put(int T) { } }`
    ParameterNamedAsBlockTypeParameter { name: Name } => {
        code: Error(9288),
        premise: Premise::Types,
        message: "{name} has the name of a type parameter of the extension block",
    }

    /// `extension(Cart cart) { void Merge(Cart cart) { } }`
    ParameterNamedAsReceiver { name: Name } => {
        code: Error(9290),
        premise: Premise::Types,
        message: "{name} has the name of the extension block's receiver",
    }

    /// `extension(int value) { int Half { set { } } }`
    ValueNamedAsReceiver {} => {
        code: Error(9291),
        premise: Premise::Types,
        message: "the setter's parameter value has the name of the extension block's receiver",
    }

    /// `extension(Cart Item) { void Put<Item>() { } }`
    TypeParameterNamedAsReceiver { name: Name } => {
        code: Error(9292),
        premise: Premise::Types,
        message: "the type parameter {name} has the name of the extension block's receiver",
    }

    /// `extension<T>(Cart cart) { int Count => 0; }`
    UninferableTypeParameter { member: MemberId, name: Name } => {
        code: Error(9295),
        premise: Premise::Types,
        message: "{member} cannot infer {name}, which neither the receiver nor a parameter has",
    }

    /// `extension(ref Cart cart) { }`
    RefReceiverOfClass { ty: Ty } => {
        code: Error(9300),
        premise: Premise::Types,
        message: "the receiver is `ref`, so {ty} must be a value type",
    }

    /// `extension(in Cart cart) { }`
    InReceiverOfClass { ty: Ty } => {
        code: Error(9301),
        premise: Premise::Types,
        message: "the receiver is `in`, so {ty} must be a value type and no type parameter",
    }

    /// `extension(Cart cart) { protected void Add() { } }`
    ProtectedInBlock { member: MemberId } => {
        code: Error(9302),
        premise: Premise::Types,
        message: "{member} is in an extension block, so it cannot be protected",
    }

    /// `extension(Cart) { void Add() { } }`
    InstanceWithoutReceiver { name: Name } => {
        code: Error(9303),
        premise: Premise::Types,
        message: "{name} is not static, so the receiver of its extension block needs a name",
    }

    /// `extension(Cart cart) { int Count { init { } } }`
    InitInBlock { name: Name } => {
        code: Error(9304),
        premise: Premise::Types,
        message: "{name} is in an extension block, so it cannot have an `init`",
    }

    /// `extension(ref int) { }`
    UnnamedReceiverWithModifier {} => {
        code: Error(9305),
        premise: Premise::Types,
        message: "a receiver without a name takes no modifiers",
    }

    /// `extension(Math) { public static int operator +(int a, int b) => 0; }`
    OperatorForStaticClass { ty: Ty } => {
        code: Error(9321),
        premise: Premise::Types,
        message: "{ty} is static, so it cannot be extended with operators",
    }

    /// `extension(Price price) { public void operator +=(int cents) { } }`
    AssignmentToCopy { member: MemberId, ty: Ty } => {
        code: Error(9322),
        premise: Premise::Types,
        message: "{member} would change a copy of {ty}; make the receiver `ref`",
    }

    /// `extension<T>(T item) { public void operator +=(int count) { } }`
    AssignmentToEitherKind { member: MemberId, ty: Ty } => {
        code: Error(9323),
        premise: Premise::Types,
        message: "{member} changes its receiver, so {ty} must be known to be a class or a struct",
    }

    /// `extension(Cart cart) { void Cart() { } }`
    NamedAsExtendedType { name: Name } => {
        code: Error(9326),
        premise: Premise::Types,
        message: "a member that extends {name} cannot have that name too",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    if check.model.is_in_extension_block(id) {
        of_block_member(check, &WrittenMember::of(check, id));
    }
}

fn of_block_member(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (model, span, member) = (check.model, check.name_span, written.id);
    let (receiver, name) = (model.receiver(written.member.owner), written.member.name);
    let accessors = Accessors::of(written);
    let is_allowed = match written.member.kind {
        MemberKind::Method => written.node.kind() == Kind::Method,
        MemberKind::Operator => true,
        MemberKind::Property => accessors.as_ref().is_some_and(|all| {
            !all.has_automatic() && !all.iter().any(|it| it.body.is_some_and(names_field))
        }),
        _ => false,
    };
    if !is_allowed || written.member.is_explicit_implementation {
        return check.report(span, NotAllowedInBlock {});
    }
    if is_protected(written.member.access) {
        check.report(span, ProtectedInBlock { member });
    }
    if !written.is_static() && receiver.name.is_empty() {
        check.report(span, InstanceWithoutReceiver { name });
    }
    check_against_receiver(check, written, receiver);
    if let Some(setter) = accessors.and_then(|accessors| accessors.setter) {
        if setter.kind == AccessorKind::Init {
            check.report(setter.span, InitInBlock { name });
        }
        if receiver.name == "value" {
            check.report(setter.span, ValueNamedAsReceiver {});
        }
    }
    for parameter in each(written.header.params).map(Header::of) {
        let (span, name) = (parameter.name_span, parameter.name());
        if name == receiver.name {
            check.report(span, ParameterNamedAsReceiver { name });
        } else if has_name(model, &written.owner.type_params, name) {
            check.report(span, ParameterNamedAsBlockTypeParameter { name });
        }
    }
    for parameter in each(written.header.type_params).map(Header::of) {
        if parameter.name() == receiver.name {
            check.report(parameter.name_span, TypeParameterNamedAsReceiver { name: receiver.name });
        }
    }
    // Only the call of a method can spell type arguments.
    if written.member.kind != MemberKind::Method {
        let types = || model.signature(member).parameters.iter().chain([receiver]).map(|it| it.ty);
        for &parameter in written.owner.own_type_params() {
            if !types().any(|ty| has_type_parameter(model, ty, parameter)) {
                let name = model.type_param(parameter).name;
                check.report(span, UninferableTypeParameter { member, name });
            }
        }
    }
}

fn check_against_receiver(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    receiver: &Parameter,
) {
    let (model, span, member, ty) = (check.model, check.name_span, written.id, receiver.ty);
    let name = written.member.name;
    if model.definition(ty).is_some_and(|id| model.type_def(id).name == name) {
        check.report(span, NamedAsExtendedType { name });
    }
    if written.member.kind == MemberKind::Operator && model.is_static_class(ty) {
        check.report(span, OperatorForStaticClass { ty });
    } else if is_assigning_operator(written.node) && model.unknown_around(ty).is_none() {
        if model.is_value_type(ty) && receiver.ref_kind != RefKind::Ref {
            check.report(span, AssignmentToCopy { member, ty });
        } else if model.is_type_parameter(ty)
            && !model.is_value_type(ty)
            && !model.is_reference_type(ty)
        {
            check.report(span, AssignmentToEitherKind { member, ty });
        }
    }
}

fn has_type_parameter(model: &Model, ty: Ty, parameter: TypeParamId) -> bool {
    let kind = model.kind(ty);
    *kind == TyKind::Parameter(parameter)
        || kind.components().into_iter().any(|part| has_type_parameter(model, part, parameter))
}

fn of_blocks(check: &mut FileCheck<'_>) {
    let model = check.model;
    for (id, place) in model.types_in(check.place.file) {
        let def = model.type_def(id);
        let node = check.tree.node(place.node);
        if def.kind == TypeKind::Extension {
            of_block(check, id, node);
        } else if def.enclosing.is_some_and(|it| model.type_def(it).kind == TypeKind::Extension) {
            check.report(Header::of(node).name_span, NotAllowedInBlock {});
        }
    }
}

fn of_block(check: &mut FileCheck<'_>, id: TypeId, node: Node<'_>) {
    let (model, header) = (check.model, Header::of(node));
    let Shape::Extension { receiver: syntax, .. } = node.shape() else { return };
    let Shape::Parameter { ty: Some(written), name: ident, default, modifiers, .. } =
        syntax.shape()
    else {
        return;
    };
    let (def, receiver) = (model.type_def(id), model.receiver(id));
    report_invalid(check, header.name_span, header.modifiers);
    if let Some(class) = def.enclosing {
        let outer = model.type_def(class);
        if !outer.flags.contains(TypeFlags::STATIC) || outer.arity > 0 || outer.enclosing.is_some()
        {
            check.report(header.name_span, MisplacedBlock { owner: model.instance_type(class) });
        }
    }
    if default.is_some() {
        check.report(syntax.span(), ReceiverWithDefault {});
    }
    if has_name(model, def.own_type_params(), receiver.name) {
        check.report(ident.span(), ReceiverNamedAsTypeParameter { name: receiver.name });
    }
    let (span, ty) = (written.span(), receiver.ty);
    let has_modifier = receiver.ref_kind != RefKind::None || modifiers.contains(M::SCOPED);
    if model.is_dynamic(ty) || model.is_pointer(ty) {
        check.report(span, UnextendableType { ty });
    } else if !suits_its_passing(model, receiver) {
        if receiver.ref_kind == RefKind::Ref {
            check.report(span, RefReceiverOfClass { ty });
        } else {
            check.report(span, InReceiverOfClass { ty });
        }
    } else if ident.is_missing() && has_modifier {
        check.report(span, UnnamedReceiverWithModifier {});
    }
}
