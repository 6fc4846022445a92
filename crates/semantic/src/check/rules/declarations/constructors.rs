//! Constructors and finalizers.

use sharpsight_syntax::{Kind, Modifiers as M, Node, Shape, Span};

use super::Rule;
use super::combinations::ConstructorInStatic;
use super::partial_types::has_parts_of_one_kind;
use super::written::{WrittenMember, is_first_part, token_after, token_at};
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{
    Access, Body, BodyKind, BodySite, Bound, Known, MemberId, MemberKind, Model, Name, Premise,
    Symbol, Ty, TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] =
    &[Rule::Member(of_member), Rule::Type(of_type), Rule::Body(endless_chain)];

problems! {
    /// `class Cart { Clear() { } }`
    NoReturnType { name: Name, type_name: Name } => {
        code: Error(1520),
        premise: Premise::Types,
        message: "{name} needs a return type, or the name {type_name} if it is a constructor",
    }

    /// `static Cart(int size) { }`
    StaticWithParameters { name: Name } => {
        code: Error(132),
        premise: Premise::Types,
        message: "the static constructor of {name} cannot have parameters",
    }

    /// `static Cart() : base() { }`
    StaticWithInitializer { name: Name } => {
        code: Error(514),
        premise: Premise::Types,
        message: "the static constructor of {name} cannot call `this` or `base`",
    }

    /// `public static Cart() { }`
    StaticWithAccessibility { name: Name } => {
        code: Error(515),
        premise: Premise::Types,
        message: "the static constructor of {name} takes no accessibility modifier",
    }

    /// `Cart() : this() { }`
    CallsItself { member: MemberId } => {
        code: Error(516),
        premise: Premise::Types,
        message: "{member} calls itself",
    }

    /// `Cart() : this(1) { } Cart(int size) : this() { }`
    CallsItselfIndirectly { member: MemberId } => {
        code: Error(768),
        premise: Premise::Types,
        message: "{member} calls itself through another constructor",
    }

    /// `Price(int cents) : base() { }`
    StructCallsBase { name: Name } => {
        code: Error(522),
        premise: Premise::Types,
        message: "{name} is a struct, so its constructors cannot call `base`",
    }

    /// `interface IPriced { IPriced() { } }`
    ConstructorInInterface { name: Name } => {
        code: Error(526),
        premise: Premise::Types,
        message: "{name} is an interface, so it cannot have an instance constructor",
    }

    /// `extern Cart(int size) : this();`
    ExternWithInitializer { member: MemberId } => {
        code: Error(8091),
        premise: Premise::Types,
        message: "{member} is extern, so it cannot call `this` or `base`",
    }

    /// `class Cart(int size) { Cart() { } }`
    SkipsPrimaryConstructor { member: MemberId, name: Name } => {
        code: Error(8862),
        premise: Premise::Types,
        message: "{name} has a primary constructor, so {member} must call `: this(...)`",
    }

    /// `record struct Price(int Cents) { Price(long all) : this() { } }`
    SkipsPrimaryByDefault { member: MemberId, name: Name } => {
        code: Error(8982),
        premise: Premise::Types,
        message: "{member} must call the primary constructor of {name} or a declared one, and \
                  `this()` is neither",
    }

    /// `struct Price { Price() { } }`
    HiddenStructConstructor { member: MemberId } => {
        code: Error(8958),
        premise: Premise::Types,
        message: "{member} is a struct's constructor without parameters, so it must be public",
    }

    /// `struct Price { int cents = 1; }`
    InitializersWithoutConstructor { owner: Ty } => {
        code: Error(8983),
        premise: Premise::Types,
        message: "the struct {owner} has initializers, so it must declare a constructor",
    }

    /// `partial Cart(int size) : this();`
    DefinitionWithInitializer { member: MemberId } => {
        code: Error(9280),
        premise: Premise::Types,
        message: "only the implementing half of {member} may call `this` or `base`",
    }

    /// `partial class Cart(int a); partial class Cart(int b);`
    SecondParameterList { name: Name } => {
        code: Error(8863),
        premise: Premise::Types,
        message: "another part of {name} already has a parameter list",
    }

    /// `interface IPriced(int price);`
    ParametersOnInterface { name: Name } => {
        code: Error(9122),
        premise: Premise::Types,
        message: "{name} is an interface, so it cannot have a parameter list",
    }

    /// `class Cart { ~Basket() { } }`
    MisnamedFinalizer { name: Name } => {
        code: Error(574),
        premise: Premise::Types,
        message: "the finalizer must be named ~{name}",
    }

    /// `struct Price { ~Price() { } }`
    FinalizerOutsideClass { name: Name } => {
        code: Error(575),
        premise: Premise::Types,
        message: "{name} is no class, so it cannot have a finalizer",
    }

    /// `static class Prices { ~Prices() { } }`
    FinalizerInStatic { name: Name } => {
        code: Error(711),
        premise: Premise::Types,
        message: "{name} is static, so it cannot have a finalizer",
    }

    /// `void Finalize() { }`
    MethodNamedFinalize { member: MemberId } => {
        code: Warning(465),
        premise: Premise::Types,
        message: "{member} can be taken for a finalizer; rename it, or declare a finalizer",
    }

    /// `protected override void Finalize() { }`
    OverridesFinalize { name: Name } => {
        code: Error(249),
        premise: Premise::Types,
        message: "Finalize cannot be overridden; declare the finalizer ~{name}()",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    match check.syntax.kind() {
        Kind::Constructor => of_constructor(check, &WrittenMember::of(check, id)),
        Kind::Destructor => of_finalizer(check, &WrittenMember::of(check, id)),
        Kind::Method if check.model.member(id).name == "Finalize" => of_finalize(check, id),
        _ => {}
    }
}

/// The `this` or `base` that a constructor calls.
struct Initializer {
    is_base: bool,
    has_arguments: bool,
    keyword: Span,
    span: Span,
}

fn initializer_of(constructor: Node<'_>) -> Option<Initializer> {
    let Shape::Constructor { initializer: Some(node), .. } = constructor.shape() else {
        return None;
    };
    let Shape::ConstructorInitializer { is_base, keyword_at, args } = node.shape() else {
        return None;
    };
    let keyword = token_at(node.tree(), keyword_at).1;
    Some(Initializer { is_base, has_arguments: !args.is_empty(), keyword, span: node.span() })
}

fn of_constructor(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (span, member, name) = (check.name_span, written.id, written.owner.name);
    let is_misnamed = written.header.name() != name;
    if is_misnamed {
        check.report(span, NoReturnType { name: written.header.name(), type_name: name });
    }
    let initializer = initializer_of(written.node);
    let has_parameters = each(written.header.params).next().is_some();
    if written.is_static() {
        if let Some(initializer) = initializer {
            check.report(initializer.keyword, StaticWithInitializer { name });
        }
        if !is_misnamed && written.header.access().is_some() {
            check.report(span, StaticWithAccessibility { name });
        } else if !is_misnamed && has_parameters {
            check.report(span, StaticWithParameters { name });
        }
        return;
    }
    if written.is_in(TypeKind::Interface) {
        return check.report(span, ConstructorInInterface { name });
    }
    let in_struct = written.is_in(TypeKind::Struct);
    if in_struct && !has_parameters && written.member.access != Access::Public {
        check.report(span, HiddenStructConstructor { member });
    }
    match &initializer {
        Some(_) if written.has(M::EXTERN) => check.report(span, ExternWithInitializer { member }),
        Some(it) if in_struct && it.is_base => check.report(span, StructCallsBase { name }),
        Some(it) if written.is_partial_definition() => {
            check.report(it.span, DefinitionWithInitializer { member });
        }
        _ if written.header.body.is_some() => beside_primary(check, written, initializer),
        _ => {}
    }
}

/// Every way to make an object must run its primary constructor, but for copying a record.
fn beside_primary(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    initializer: Option<Initializer>,
) {
    let (model, member, name) = (check.model, written.id, written.owner.name);
    let owner = written.member.owner;
    if model.primary_constructor(owner).is_none() || is_copy_constructor(model, member) {
        return;
    }
    let declares_parameterless = || {
        model.members_named(owner, ".ctor".into()).into_iter().any(|other| {
            model.place(other).is_some() && model.signature(other).parameters.is_empty()
        })
    };
    match initializer {
        None => check.report(check.name_span, SkipsPrimaryConstructor { member, name }),
        Some(it) if it.is_base => {
            check.report(it.keyword, SkipsPrimaryConstructor { member, name })
        }
        Some(it) => {
            if written.is_in(TypeKind::Struct) && !it.has_arguments && !declares_parameterless() {
                check.report(it.keyword, SkipsPrimaryByDefault { member, name });
            }
        }
    }
}

pub(super) fn is_copy_constructor(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let owner = model.type_def(member.owner);
    owner.kind == TypeKind::Class
        && owner.flags.contains(TypeFlags::RECORD)
        && member.kind == MemberKind::Constructor
        && matches!(model.signature(id).parameters[..], [only]
            if model.same_type(only.ty, model.instance_type(member.owner)))
}

fn of_finalizer(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>) {
    let (span, name) = (check.name_span, written.owner.name);
    if written.header.name() != name {
        check.report(span, MisnamedFinalizer { name });
    }
    if written.owner_is(TypeFlags::STATIC) {
        check.report(span, FinalizerInStatic { name });
    } else if !written.is_in(TypeKind::Class) {
        check.report(span, FinalizerOutsideClass { name });
    }
}

fn of_finalize(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let model = check.model;
    let (member, signature) = (model.member(id), model.signature(id));
    if !signature.parameters.is_empty()
        || !member.type_params.is_empty()
        || member.is_explicit_implementation
        || !model.is(signature.ty, Known::Void)
    {
        return;
    }
    check.report(check.name_span, MethodNamedFinalize { member: id });
    let declares_own = |base: Ty| {
        let named = model.definition(base).map(|def| model.members_named(def, member.name));
        !model.is(base, Known::Object)
            && named.into_iter().flatten().any(|other| !model.member(other).is_override())
    };
    let mut bases = model.class_chain(model.instance_type(member.owner)).skip(1);
    if member.is_override()
        && model.has_known_base_classes(member.owner)
        && !bases.any(declares_own)
    {
        check
            .report(check.name_span, OverridesFinalize { name: model.type_def(member.owner).name });
    }
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, span) = (check.model, check.name_span);
    let def = model.type_def(id);
    let name = def.name;
    if let Shape::TypeDecl { params: Some(_), type_params, .. } = check.syntax.shape() {
        let tree = check.syntax.tree();
        let name_end = type_params.last().map_or(span, |it| token_after(tree, it.span().end)).end;
        let list = token_after(tree, name_end);
        let first = model.parts(id).iter().find(|&&it| Header::of(model.node(it)).params.is_some());
        if def.kind == TypeKind::Interface {
            check.report(list, ParametersOnInterface { name });
        } else if first != Some(&check.place) && has_parts_of_one_kind(model, id) {
            check.report(list, SecondParameterList { name });
        } else if def.flags.contains(TypeFlags::STATIC) {
            check.report(span, ConstructorInStatic { name });
        }
    }
    if def.kind == TypeKind::Struct && is_first_part(check, id) {
        let constructors = model.members_named(id, ".ctor".into());
        let is_initialized = |member| {
            WrittenMember::elsewhere(model, member)
                .is_some_and(|it| !it.is_static() && it.initializer(model).is_some())
        };
        let is_declared = |&constructor: &MemberId| model.place(constructor).is_some();
        if !constructors.iter().any(is_declared) && model.members(id).any(is_initialized) {
            check.report(span, InitializersWithoutConstructor { owner: model.instance_type(id) });
        }
    }
}

/// A cycle of several constructors is reported once, at the last of them.
fn endless_chain(check: &mut BodyCheck<'_>) {
    let (model, site) = (check.model, check.site);
    let (BodyKind::Code { .. }, Some(Symbol::Member(member))) = (site.kind, site.owner) else {
        return;
    };
    let initializer = initializer_of(check.tree.node(site.place.node));
    let Some(initializer) = initializer.filter(|it| !it.is_base) else { return };
    let first = check.body.children(check.body.root).next();
    if first.is_some_and(|call| check.may_be_other_overload(call)) {
        return;
    }
    let mut next = constructor_called(check.body);
    if next == Some(member) {
        return check.report(initializer.keyword, CallsItself { member });
    }
    let mut passed = Vec::new();
    while let Some(current) = next
        && model.member(current).row < model.member(member).row
        && !passed.contains(&current)
    {
        passed.push(current);
        next = chained_from(model, current);
    }
    if next == Some(member) {
        check.report(initializer.span, CallsItselfIndirectly { member });
    }
}

fn constructor_called(body: &Body) -> Option<MemberId> {
    match body.shape(body.children(body.root).next()?) {
        Bound::Call { call, .. } => Some(call.target.id),
        _ => None,
    }
}

/// The constructor that another calls by `: this(...)`. Its block is not bound.
fn chained_from(model: &Model, constructor: MemberId) -> Option<MemberId> {
    let place = model.place(constructor)?;
    let node = model.node(place);
    initializer_of(node).filter(|it| !it.is_base)?;
    let kind = BodyKind::Code { accessor: None };
    let site =
        BodySite { kind, owner: Some(Symbol::Member(constructor)), span: node.span(), place };
    constructor_called(&model.bind_around(node.tree(), &site, Some(&[]), None))
}
