//! What may not stand in a base list (the standard's "Base classes" and "Base interfaces").

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Rule;
use super::gaps::Gaps;
use super::overrides::NothingToOverride;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Known, Model, Place, Premise, Ty, TyKind, TypeFlags, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Type(bad_bases)];

problems! {
    /// `class Cart : string { }`
    SealedBase { base: Ty } => {
        code: Error(509),
        premise: Premise::Types,
        message: "{base} is sealed, so nothing can derive from it",
    }

    /// `struct Point : Shape { }`, where `Shape` is a class.
    NoInterfaceInList { listed: Ty } => {
        code: Error(527),
        premise: Premise::Types,
        message: "{listed} is no interface, and only an interface can be listed here",
    }

    /// `class Cart : IDisposable, IDisposable`
    RepeatedInterface { listed: Ty } => {
        code: Error(528),
        premise: Premise::Types,
        message: "{listed} is listed already",
    }

    /// `class Color : Enum { }`
    SpecialBase { base: Ty } => {
        code: Error(644),
        premise: Premise::Types,
        message: "only the compiler derives types from {base}",
    }

    /// `class Box<T> : T { }`
    TypeParameterAsBase { base: Ty } => {
        code: Error(689),
        premise: Premise::Types,
        message: "{base} is a type parameter, so nothing can derive from it",
    }

    /// `class Log : Console { }`
    StaticBase { base: Ty } => {
        code: Error(709),
        premise: Premise::Types,
        message: "{base} is static, so nothing can derive from it",
    }

    /// `static class Tools : Box { }`
    StaticClassWithBase { base: Ty } => {
        code: Error(713),
        premise: Premise::Types,
        message: "a static class cannot derive from {base}",
    }

    /// `static class Tools : IDisposable { }`
    StaticClassWithInterface { listed: Ty } => {
        code: Error(714),
        premise: Premise::Types,
        message: "a static class cannot implement {listed}",
    }

    /// `class Cart : int[] { }`
    StructuralBase { base: Ty } => {
        code: Error(1521),
        premise: Premise::Types,
        message: "{base} is no type to derive from",
    }

    /// `class Cart : Box, Crate { }`
    SecondBaseClass { base: Ty, second: Ty } => {
        code: Error(1721),
        premise: Premise::Types,
        message: "a class has one base class, not both {base} and {second}",
    }

    /// `class Cart : IDisposable, Box { }`
    BaseClassNotFirst { base: Ty } => {
        code: Error(1722),
        premise: Premise::Types,
        message: "the base class {base} must come before the interfaces",
    }

    /// `class Cart : dynamic { }`
    DynamicBase {} => {
        code: Error(1965),
        premise: Premise::Types,
        message: "nothing can derive from dynamic",
    }

    /// `class Cart : IComparable<dynamic>`
    DynamicInterface { listed: Ty } => {
        code: Error(1966),
        premise: Premise::Types,
        message: "{listed} has dynamic in it, and so cannot be listed; write object",
    }

    /// `class Cart : Box(1) { }`
    UnexpectedBaseArguments {} => {
        code: Error(8861),
        premise: Premise::Types,
        message: "only a type with a parameter list can pass arguments, and only to its base class",
    }

    /// `record Order : Box;`, where `Box` is a class.
    RecordFromClass { base: Ty } => {
        code: Error(8864),
        premise: Premise::Types,
        message: "a record can only derive from a record, and {base} is none",
    }

    /// `class Box : Order { }`, where `Order` is a record.
    ClassFromRecord { base: Ty } => {
        code: Error(8865),
        premise: Premise::Types,
        message: "only a record can derive from the record {base}",
    }

    /// `record Order : Box;`, where `Box` has no constructor that takes a `Box`.
    NoCopyConstructor { base: Ty } => {
        code: Error(8867),
        premise: Premise::Types,
        message: "{base} has no copy constructor for the record to call",
    }
}

/// The types in the base list of one part of a type, whose declaration is `syntax`.
pub(super) fn written_bases<'a>(
    model: &'a Model,
    id: TypeId,
    part: Place,
    syntax: Node<'a>,
) -> impl Iterator<Item = (Node<'a>, Ty)> {
    each(Header::of(syntax).bases).map(move |base| {
        let node = if let Shape::PrimaryBase { ty, .. } = base.shape() { ty } else { base };
        (node, model.names_in_header(part, id).ty(node))
    })
}

fn bad_bases(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, def) = (check.model, check.model.type_def(id));
    if def.kind == TypeKind::Enum || model.is_declared_twice(id) {
        return;
    }
    let written: Vec<_> = written_bases(model, id, check.place, check.syntax).collect();
    let header = Header::of(check.syntax);
    if let Some(first) = each(header.bases).next().filter(|it| it.kind() == Kind::PrimaryBase)
        && (header.params.is_none() || model.is_interface(written[0].1))
    {
        let start = first.tree().skip_trivia(written[0].0.span().end);
        check.report(Span::new(start, first.span().end), UnexpectedBaseArguments {});
    }
    let mut base_class = None;
    for (position, &(node, listed)) in written.iter().enumerate() {
        let span = node.span();
        if model.is_unknown(listed) {
            continue;
        }
        if matches!(model.kind(listed), TyKind::Array { .. }) || model.is_pointer(listed) {
            check.report(span, StructuralBase { base: listed });
        }
        if model.is_interface(listed) {
            let is_repeated = written[..position].iter().any(|&(_, earlier)| earlier == listed);
            bad_interface(check, id, span, listed, is_repeated);
        } else if model.is_type_parameter(listed) {
            check.report(span, TypeParameterAsBase { base: listed });
        } else if model.is_dynamic(listed) {
            check.report(span, DynamicBase {});
        } else if def.kind != TypeKind::Class || model.definition(listed).is_none() {
            check.report(span, NoInterfaceInList { listed });
        } else if position == 0 {
            base_class = Some(listed);
            bad_base_class(check, id, span, listed);
        } else if model.type_kind(listed) != Some(TypeKind::Class) {
            check.report(span, NoInterfaceInList { listed });
        } else if let Some(base) = base_class {
            check.report(span, SecondBaseClass { base, second: listed });
        } else if !model.is_unknown(written[0].1) {
            base_class = Some(listed);
            check.report(span, BaseClassNotFirst { base: listed });
        }
    }
}

fn bad_base_class(check: &mut DeclarationCheck<'_>, id: TypeId, span: Span, base: Ty) {
    let model = check.model;
    let Some(base_def) = model.definition(base) else { return };
    let (own, inherited) = (model.type_def(id).flags, model.type_def(base_def).flags);
    let is_special = matches!(
        model.known(base),
        Some(
            Known::Enum
                | Known::ValueType
                | Known::Array
                | Known::Delegate
                | Known::MulticastDelegate
        )
    );
    // The core library itself declares `Enum : ValueType`.
    if is_special && model.type_def(id).namespace != "System" {
        return check.report(span, SpecialBase { base });
    }
    if inherited.contains(TypeFlags::STATIC) {
        check.report(check.name_span, StaticBase { base });
    } else if inherited.contains(TypeFlags::SEALED) {
        return check.report(span, SealedBase { base });
    }
    if model.is(base, Known::Object) {
        return;
    }
    if own.contains(TypeFlags::STATIC) {
        check.report(span, StaticClassWithBase { base });
    }
    match (own.contains(TypeFlags::RECORD), inherited.contains(TypeFlags::RECORD)) {
        (true, false) => {
            check.report(span, RecordFromClass { base });
            unmet_record_needs(check, id, base);
        }
        (false, true) => check.report(span, ClassFromRecord { base }),
        _ => {}
    }
}

/// The members that the compiler declares for a record build on those of its base.
fn unmet_record_needs(check: &mut DeclarationCheck<'_>, id: TypeId, base: Ty) {
    let (model, owner) = (check.model, check.model.instance_type(id));
    let named = |def, name: &str| model.members_named(def, name.into());
    let copies = |constructor| match &model.signature(constructor).parameters[..] {
        [only] => model.definition(only.ty) == model.definition(base),
        _ => false,
    };
    if !model.definition(base).is_some_and(|def| named(def, ".ctor").into_iter().any(copies)) {
        check.report(check.name_span, NoCopyConstructor { base });
    }
    for name in ["EqualityContract", "PrintMembers"] {
        let mut classes = model.class_chain(base).filter_map(|class| model.definition(class));
        if let [member] = named(id, name)[..]
            && model.member(member).is_synthesized()
            && classes.all(|class| named(class, name).is_empty())
            && model.has_known_base_classes(id)
        {
            check.report(check.name_span, NothingToOverride { gaps: Gaps::None, member, owner });
        }
    }
}

fn bad_interface(
    check: &mut DeclarationCheck<'_>,
    id: TypeId,
    span: Span,
    listed: Ty,
    is_repeated: bool,
) {
    let model = check.model;
    if is_repeated && model.unknown_within(listed).is_none() {
        check.report(span, RepeatedInterface { listed });
    }
    let def = model.type_def(id);
    if def.flags.contains(TypeFlags::STATIC) && def.kind == TypeKind::Class {
        check.report(span, StaticClassWithInterface { listed });
    }
    if has_dynamic(model, listed) {
        check.report(span, DynamicInterface { listed });
    }
}

pub(super) fn has_dynamic(model: &Model, ty: Ty) -> bool {
    model.is_dynamic(ty) || model.kind(ty).components().into_iter().any(|it| has_dynamic(model, it))
}
