//! Features that need a type, or a runtime, that the target framework lacks.
//!
//! A project may declare such a type itself, or have a package or a generator do it. So each
//! problem here has the premise that nothing unseen declares it.

use sharpsight_syntax::{AccessorKind, LanguageVersion, Modifiers, Shape, Span, UnaryOp};

use super::Rule;
use super::newer_declarations::default_implementation;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::model::Cx;
use crate::{
    Bound, Known, MemberId, MemberKind, Name, Premise, RefKind, TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] =
    &[Rule::Type(type_support), Rule::Member(member_support), Rule::Body(positions)];

const COMPILER_SERVICES: &str = "System.Runtime.CompilerServices";

problems! {
    /// `int Id { get; init; }` in .NET Standard.
    MissingType { name: Name, what: &'static str } => {
        code: Error(518),
        premise: Premise::NoPolyfill,
        message: "{what} needs the type {name}, which the framework lacks; declare it, or add a polyfill",
    }

    /// `required int Id;` in .NET Standard.
    MissingConstructor { name: Name, what: &'static str } => {
        code: Error(656),
        premise: Premise::NoPolyfill,
        message: "{what} needs a constructor of {name}, which the framework lacks; add a polyfill",
    }

    /// `interface IPriced { int Price() => 0; }` in .NET Standard 2.0.
    NoDefaultImplementations { name: Name } => {
        code: Error(8701),
        premise: Premise::NoPolyfill,
        message: "the target framework allows no implementation in an interface",
    }

    /// `interface IZero { static abstract int Zero(); }` before .NET 7.
    NoStaticAbstracts { name: Name } => {
        code: Error(8919),
        premise: Premise::NoPolyfill,
        message: "the target framework allows no static abstract or virtual member",
    }

    /// `ref struct Alias { ref int Target; }` before .NET 7.
    NoRefFields { name: Name } => {
        code: Error(9064),
        premise: Premise::NoPolyfill,
        message: "the target framework allows no `ref` field",
    }
}

/// Whether the framework is in sight and has no such type, nor has any other reference.
fn lacks(cx: Cx<'_>, namespace: &str, name: &str) -> bool {
    cx.def(Known::Object).is_some() && cx.find_type(namespace, name, 0).is_none()
}

/// A framework lists what its runtime can do as the constants of one class.
pub(in crate::check) fn runtime_lacks(cx: Cx<'_>, feature: &str) -> bool {
    match cx.find_type(COMPILER_SERVICES, "RuntimeFeature", 0) {
        Some(class) => cx.m.members_named(class, feature.into()).is_empty(),
        None => cx.def(Known::Object).is_some(),
    }
}

fn require_init(check: &mut DeclarationCheck<'_>, span: Span, what: &'static str) {
    let cx = check.model.cx(check.place.file.compilation);
    if lacks(cx, COMPILER_SERVICES, "IsExternalInit") {
        check.report(span, MissingType { name: "IsExternalInit".into(), what });
    }
}

fn type_support(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, def) = (check.model, check.model.type_def(id));
    let cx = model.cx(check.place.file.compilation);
    if def.flags.contains(TypeFlags::RECORD) {
        for name in each(Header::of(check.syntax).params).filter_map(|it| Header::of(it).ident) {
            let is_init =
                |&it: &MemberId| model.member(it).is_synthesized() && model.is_init_only(it);
            if model.members_named(id, name.name()).iter().any(is_init) {
                require_init(check, name.span(), "a positional record");
            }
        }
    }
    let mut members = each(Header::of(check.syntax).members);
    let is_required = |member: sharpsight_syntax::Node<'_>| {
        matches!(member.shape(), Shape::Field { .. } | Shape::Property { .. })
            && Header::of(member).modifiers.contains(Modifiers::REQUIRED)
    };
    if !members.any(is_required) {
        return;
    }
    for name in ["RequiredMemberAttribute", "CompilerFeatureRequiredAttribute"] {
        // The second belongs to each constructor, and is reported here only for the implied one.
        let is_written = |it| {
            model.member(it).kind == MemberKind::Constructor && !model.member(it).is_synthesized()
        };
        let is_here = name.starts_with("Required") || !model.members(id).any(is_written);
        if is_here && lacks(cx, COMPILER_SERVICES, name) {
            check.report(
                check.name_span,
                MissingConstructor { name: name.into(), what: "`required`" },
            );
        }
    }
}

fn member_support(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, member) = (check.model, check.model.member(id));
    let cx = model.cx(check.place.file.compilation);
    if member.is_synthesized() {
        return;
    }
    if member.kind == MemberKind::Field {
        if model.signature(id).ref_kind != RefKind::None && runtime_lacks(cx, "ByRefFields") {
            check.report(check.name_span, NoRefFields { name: "RuntimeFeature".into() });
        }
        return;
    }
    for accessor in check.syntax.children() {
        if let Shape::Accessor { kind: AccessorKind::Init, keyword_at, .. } = accessor.shape() {
            require_init(check, Span::new(keyword_at, keyword_at + "init".len() as u32), "`init`");
        }
    }
    if model.type_def(member.owner).kind != TypeKind::Interface {
        return;
    }
    let (name, modifiers) = ("RuntimeFeature".into(), Header::of(check.syntax).modifiers);
    if member.is_static() && modifiers.intersects(Modifiers::ABSTRACT | Modifiers::VIRTUAL) {
        if member.kind != MemberKind::Property && runtime_lacks(cx, "VirtualStaticsInInterfaces") {
            check.report(check.name_span, NoStaticAbstracts { name });
        }
    } else if let Some(span) = default_implementation(check.syntax)
        && runtime_lacks(cx, "DefaultImplementationsOfInterfaces")
    {
        check.report(span, NoDefaultImplementations { name });
    }
}

/// Checks `^1` and `1..`.
fn positions(check: &mut BodyCheck<'_>) {
    let (cx, body) = (check.names.cx, check.body);
    if cx.def(Known::Range).is_some() || !cx.at_least(LanguageVersion::CSharp8) {
        return;
    }
    for &id in check.nodes {
        let span = body[id].span;
        match body.shape(id) {
            Bound::Unary { op: UnaryOp::IndexFromEnd, .. } if lacks(cx, "System", "Index") => {
                check.report(span, MissingType { name: "Index".into(), what: "`^`" });
                check.report(span, MissingConstructor { name: "Index".into(), what: "`^`" });
            }
            Bound::Range { from, to } if lacks(cx, "System", "Range") => {
                check.report(span, MissingType { name: "Range".into(), what: "a range" });
                for end in from.into_iter().chain(to).filter(|_| lacks(cx, "System", "Index")) {
                    check.report(
                        body[end].span,
                        MissingType { name: "Index".into(), what: "a range" },
                    );
                }
            }
            _ => {}
        }
    }
}
