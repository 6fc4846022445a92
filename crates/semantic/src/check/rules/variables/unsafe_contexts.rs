//! Where unsafe code may stand (the standard's "Unsafe contexts").

use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span, UnaryOp};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_at;
use crate::declared::Header;
use crate::{BodyKind, Bound, BoundId, ConversionKind, Model, Premise, Role, Ty, TyKind};

pub(super) const RULES: &[Rule] = &[
    Rule::Type(|check, _| unsafe_declaration(check)),
    Rule::Member(|check, _| unsafe_declaration(check)),
    Rule::Body(unsafe_code),
];

problems! {
    /// `void Run(int* address) { }`
    PointerInSafeCode {} => {
        code: Error(214),
        premise: Premise::Types,
        message: "a pointer needs an `unsafe` block or member around it",
    }

    /// `unsafe { }`
    UnsafeForbidden {} => {
        code: Error(227),
        premise: Premise::Settings,
        message: "the project allows no unsafe code; set AllowUnsafeBlocks",
    }

    /// `sizeof(Guid)`
    SizeInSafeCode { ty: Ty } => {
        code: Error(233),
        premise: Premise::Types,
        message: "the size of {ty} is no constant, so `sizeof` needs `unsafe`; use Unsafe.SizeOf",
    }
}

fn is_marked(node: Node<'_>) -> bool {
    node.kind() == Kind::Unsafe || Header::of(node).modifiers.contains(Modifiers::UNSAFE)
}

fn lies_in_unsafe(node: Node<'_>) -> bool {
    is_marked(node) || node.ancestors().any(is_marked)
}

/// Whether an `unsafe` block or declaration lies around a node.
pub(super) fn is_unsafe_at(check: &BodyCheck<'_>, id: BoundId) -> bool {
    lies_in_unsafe(check.tree.node(check.site.place.node))
        || lies_in_unsafe(syntax_at(check, check.body[id].span.start))
}

fn unsafe_declaration(check: &mut DeclarationCheck<'_>) {
    let modifiers = Header::of(check.syntax).modifiers;
    let allows_unsafe = check.model.input(check.place.file.compilation).allows_unsafe;
    // The parameters of a record are declarations too, at the place of their type.
    let is_own = check.place.declarator.is_none() || check.syntax.kind() == Kind::Field;
    if modifiers.contains(Modifiers::UNSAFE) && !allows_unsafe && is_own {
        check.report(check.name_span, UnsafeForbidden {});
    }
    if modifiers.contains(Modifiers::FIXED) && !lies_in_unsafe(check.syntax) {
        check.report(check.name_span, PointerInSafeCode {});
    }
}

fn has_pointer(model: &Model, ty: Ty) -> bool {
    match *model.kind(ty) {
        TyKind::Array { element, .. } => has_pointer(model, element),
        _ => model.is_pointer(ty),
    }
}

fn unsafe_code(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let allows_unsafe = model.input(check.site.place.file.compilation).allows_unsafe;
    let is_pointer = |id: BoundId| body[id].ty.is_some_and(|ty| has_pointer(model, ty));
    if check.site.kind == BodyKind::Directives {
        return;
    }
    for &id in check.nodes {
        let span = body[id].span;
        let needs_unsafe = match body.shape(id) {
            Bound::Unsafe { .. } if !allows_unsafe => {
                check.report(span, UnsafeForbidden {});
                continue;
            }
            Bound::LocalFunction { function, .. } if !allows_unsafe => {
                let name = model.member(function).local_at().map(|at| syntax_at(check, at));
                if let Some(declaration) = name.filter(|&it| is_marked(it)) {
                    check.report(Header::of(declaration).name_span, UnsafeForbidden {});
                }
                continue;
            }
            Bound::SizeOf { ty } if body[id].constant.is_none() => {
                let ty = body[ty].ty.filter(|&ty| !model.is_unknown(ty));
                if let Some(ty) = ty.filter(|_| !is_unsafe_at(check, id)) {
                    check.report(span, SizeInSafeCode { ty });
                }
                continue;
            }
            Bound::LocalDeclaration { declarators: &[first, ..] } if is_pointer(first) => {
                written_type(check, span)
            }
            Bound::Fixed { .. } => Some(span),
            Bound::Call { call, arguments, .. } if call.role != Role::Implicit => {
                (is_pointer(id) || arguments.iter().any(|&it| is_pointer(it))).then_some(span)
            }
            Bound::Type if is_pointer(id) => {
                let parent = check.ancestors(id).next().map(|parent| body.shape(parent));
                (!matches!(parent, Some(Bound::TypeOf { .. }))).then_some(span)
            }
            Bound::Member { .. }
            | Bound::Variable { .. }
            | Bound::Unary { op: UnaryOp::AddressOf, .. }
            | Bound::Convert { is_cast: true, .. }
            | Bound::Convert { kind: ConversionKind::TargetTyped, .. } => {
                is_pointer(id).then_some(span)
            }
            _ => None,
        };
        if let Some(span) = needs_unsafe.filter(|_| !is_unsafe_at(check, id)) {
            check.report(span, PointerInSafeCode {});
        }
    }
}

/// The type of the local declaration with a span, unless it is `var`.
fn written_type(check: &BodyCheck<'_>, declaration: Span) -> Option<Span> {
    let first = syntax_at(check, declaration.start);
    std::iter::once(first).chain(first.ancestors()).find_map(|outer| match outer.shape() {
        Shape::LocalDeclaration { ty, .. } => Some((ty.text() != "var").then(|| ty.span())),
        _ => None,
    })?
}
