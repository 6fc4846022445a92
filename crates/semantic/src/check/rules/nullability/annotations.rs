//! A `?` or a `!` where it means nothing or is not allowed.

use sharpsight_syntax::{
    ConstraintKind, Kind, LanguageVersion, Node, Shape, Span, UnaryOp, has_generated_header,
};

use crate::check::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::Rule;
use crate::names::Names;
use crate::{BodyKind, Nullability, Symbol, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(marks)];

problems! {
    /// `string? name`, where nullable annotations are off.
    AnnotationsOff {} => {
        code: Warning(8632),
        premise: Premise::Types,
        message: "`?` on a reference type needs `#nullable enable`, or <Nullable> in the project",
    }

    /// The same, in a generated file, for which the project's setting does not count.
    AnnotationsOffInGenerated {} => {
        code: Warning(8669),
        premise: Premise::Types,
        message: "`?` on a reference type needs `#nullable enable` in a generated file",
    }

    /// `T?` in C# 8, where `T` may be a class or a struct.
    NullableOpenParameter { ty: Ty } => {
        code: Error(8627),
        premise: Premise::Types,
        message: "{ty}? needs a `class` or `struct` constraint before C# 9",
    }

    /// `new object?()`
    NullableCreated { ty: Ty } => {
        code: Error(8628),
        premise: Premise::Types,
        message: "`new` makes no null; write {ty} without `?`",
    }

    /// `typeof(string?)`
    NullableInTypeOf { ty: Ty } => {
        code: Error(8639),
        premise: Premise::Types,
        message: "`typeof` takes no nullable reference type; write {ty} without `?`",
    }

    /// `value is string?`
    NullableAfterIs { ty: Ty } => {
        code: Error(8650),
        premise: Premise::Types,
        message: "`is` takes no nullable reference type; write {ty} without `?`",
    }

    /// `value as string?`
    NullableAfterAs { ty: Ty } => {
        code: Error(8651),
        premise: Premise::Types,
        message: "`as` takes no nullable reference type; write {ty} without `?`",
    }

    /// `name!!`
    SuppressedTwice {} => {
        code: Error(8715),
        premise: Premise::Types,
        message: "one `!` is enough",
    }
}

/// Looks up types as the body does, with the type parameters of its member.
pub(super) fn names_of<'a>(check: &BodyCheck<'a>) -> Names<'a> {
    match check.site.owner {
        Some(Symbol::Member(id)) => check.model.names_in_signature(id, check.site.place),
        _ => check.names.quiet(),
    }
}

fn marks(check: &mut BodyCheck<'_>) {
    let text = &check.text[check.site.span.range()];
    if !check.names.cx.at_least(LanguageVersion::CSharp8)
        || !(text.contains('?') || text.contains("!!"))
    {
        return;
    }
    for node in parts_of(check).into_iter().flat_map(Node::descendants) {
        match node.shape() {
            Shape::NullableType { element } if !has_annotations(check, node) => {
                if annotated(check, element).is_some() {
                    report_annotations_off(check, node);
                }
            }
            Shape::NullableType { element } => open_parameter(check, node, element),
            Shape::Constraint { kind: ConstraintKind::NullableClass }
                if !has_annotations(check, node) =>
            {
                report_annotations_off(check, node);
            }
            Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } => {
                if let Shape::Unary { op: UnaryOp::SuppressNullable, operand, .. } = operand.shape()
                {
                    check.report(operand.span(), SuppressedTwice {});
                }
            }
            _ => run_time_type(check, node),
        }
    }
}

/// The syntax that a site binds.
fn parts_of<'a>(check: &BodyCheck<'a>) -> Vec<Node<'a>> {
    let declaration = check.tree.node(check.site.place.node);
    let is_own = |child: &Node<'_>| match (check.site.kind, child.kind()) {
        (BodyKind::Code { .. }, kind) => kind == Kind::ConstructorInitializer,
        (BodyKind::TopLevel, kind) => kind == Kind::GlobalStatement,
        (BodyKind::Header, Kind::ConstructorInitializer | Kind::Declarator | Kind::Accessor) => {
            false
        }
        (BodyKind::Header, _) => {
            let is_value = matches!(declaration.shape(), Shape::Property { value: Some(value), .. } if value.id() == child.id());
            check.site.span.covers(child.span()) && !is_value
        }
        _ => false,
    };
    declaration.children().filter(is_own).chain(check.code).collect()
}

fn has_annotations(check: &BodyCheck<'_>, node: Node<'_>) -> bool {
    let by_project = check.model.input(check.site.place.file.compilation).nullable_annotations;
    check.tree.nullable_context(node.span().end - 1).annotations.unwrap_or(by_project)
}

/// The `T` of a `T?`, if the `?` is an annotation and makes no `Nullable<T>`.
fn annotated(check: &BodyCheck<'_>, element: Node<'_>) -> Option<Ty> {
    let model = check.model;
    let mut names = names_of(check);
    let ty = names.ty(element);
    let is_annotation = !model.is_value_type(ty) && !model.is_unknown(ty) && !model.is_pointer(ty);
    // A local function may have a type parameter of the same name.
    let is_in_local_function = || element.ancestors().any(|it| it.kind() == Kind::LocalFunction);
    let is_sure = !model.is_type_parameter(ty)
        || !(is_in_local_function()
            || names.assumed_struct.iter().any(|&(_, is_struct)| is_struct));
    (is_annotation && is_sure).then(|| ty.with_nullability(Nullability::Oblivious))
}

fn report_annotations_off(check: &mut BodyCheck<'_>, node: Node<'_>) {
    let mark = Span::new(node.span().end - 1, node.span().end);
    if has_generated_header(check.text) {
        check.report(mark, AnnotationsOffInGenerated {});
    } else {
        check.report(mark, AnnotationsOff {});
    }
}

fn open_parameter(check: &mut BodyCheck<'_>, node: Node<'_>, element: Node<'_>) {
    let model = check.model;
    if !check.names.cx.at_least(LanguageVersion::CSharp9)
        && let Some(ty) = annotated(check, element)
        && model.is_type_parameter(ty)
        && !model.is_reference_type(ty)
        && check.is_whole(ty)
    {
        check.report(node.span(), NullableOpenParameter { ty });
    }
}

/// An annotation does not exist at run time, so what works with a type there cannot have one.
fn run_time_type(check: &mut BodyCheck<'_>, node: Node<'_>) {
    let written = match node.shape() {
        Shape::ObjectCreation { ty: Some(ty), .. }
        | Shape::TypeOf { ty }
        | Shape::As { ty, .. } => ty,
        Shape::Is { pattern, .. } => match pattern.shape() {
            Shape::TypePattern { ty } => ty,
            _ => pattern,
        },
        _ => return,
    };
    let Shape::NullableType { element } = written.shape() else { return };
    let Some(ty) = annotated(check, element) else { return };
    match node.kind() {
        Kind::ObjectCreation => check.report(node.span(), NullableCreated { ty }),
        Kind::TypeOf if check.model.is_reference_type(ty) => {
            check.report(node.span(), NullableInTypeOf { ty });
        }
        Kind::As => check.report(written.span(), NullableAfterAs { ty }),
        Kind::Is => check.report(written.span(), NullableAfterIs { ty }),
        _ => {}
    }
}
