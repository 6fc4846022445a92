//! Where it is no fault to use something obsolete: in code that is obsolete itself. The same holds
//! for what is experimental, but neither of the two excuses the other.

use sharpsight_syntax::{AccessorKind, Kind, Node, Shape};

use super::written::syntax_around;
use crate::check::bodies::BodyCheck;
use crate::declared::{Deprecation, DeprecationKind, Header, each};
use crate::{BodyKind, FileId, Model, Place, Symbol};

/// Whether the code at an offset lies in something that has an attribute of this kind.
pub(super) fn is_excused(check: &BodyCheck<'_>, offset: u32, kind: DeprecationKind) -> bool {
    let model = check.model;
    let is_alike = |found: Option<&Deprecation>| found.is_some_and(|found| found.kind == kind);
    let around: Vec<_> = syntax_around(check, offset).collect();
    // The attributes of a member lie outside it, so `[Obsolete] [Old] void Run()` is a fault.
    // What the arguments name is excused, as in `[Obsolete(nameof(Old))]`.
    let is_in_own_attribute = check.site.kind == BodyKind::Header
        && around.iter().any(|it| it.kind() == Kind::Attribute)
        && around.iter().all(|it| it.kind() != Kind::Argument);
    let mut types = check.names.cx.within.into_iter().flat_map(|inner| model.nesting(inner));
    types.any(|id| is_alike(model.deprecation(Symbol::Type(id))))
        || !is_in_own_attribute && member_deprecations(check, &around).into_iter().any(is_alike)
        || around.windows(2).any(|pair| is_in_marked_function(check, pair[0], pair[1], kind))
        || kind == DeprecationKind::Experimental && is_in_experimental_assembly(check)
}

/// Those of the member that the body belongs to, and of its accessor.
fn member_deprecations<'a>(
    check: &BodyCheck<'a>,
    around: &[Node<'_>],
) -> [Option<&'a Deprecation>; 2] {
    let model = check.model;
    let is_in_constructor = || {
        let is_part = |node: &Node<'_>| matches!(node.kind(), Kind::Parameter | Kind::PrimaryBase);
        // The call of the base's constructor that is not written stands for the whole declaration.
        around.len() == 1 || around.get(1).is_some_and(is_part)
    };
    let member = match check.site.owner {
        Some(Symbol::Member(id)) => Some(id),
        Some(Symbol::Type(id)) if is_in_constructor() => model.primary_constructor(id),
        _ => None,
    };
    let Some(all) = member.and_then(|id| model.deprecations(Symbol::Member(id))) else {
        return [None, None];
    };
    let of_accessor = match check.site.kind {
        BodyKind::Code { accessor: Some(id) } => match check.tree.node(id).shape() {
            Shape::Accessor { kind: AccessorKind::Get, .. } => all.getter.as_ref(),
            _ => all.setter.as_ref(),
        },
        _ => None,
    };
    [all.own.as_ref(), of_accessor]
}

/// Whether `part` is the body of a local function or a lambda with such an attribute.
fn is_in_marked_function(
    check: &BodyCheck<'_>,
    function: Node<'_>,
    part: Node<'_>,
    kind: DeprecationKind,
) -> bool {
    let (attributes, body) = match function.shape() {
        Shape::LocalFunction { attributes, body, .. } => (attributes, body),
        Shape::Lambda { attributes, body, .. } => (attributes, Some(body)),
        _ => return false,
    };
    let (place, within) = (check.site.place, check.names.cx.within);
    body == Some(part)
        && attributes.iter().any(|attribute| match attribute.shape() {
            Shape::Attribute { name, .. } => {
                check.model.deprecation_kind(name, place, within) == Some(kind)
            }
            _ => false,
        })
}

/// Whether any file of the project has `[assembly: Experimental(...)]`, or the module's.
fn is_in_experimental_assembly(check: &BodyCheck<'_>) -> bool {
    let (model, compilation) = (check.model, check.site.place.file.compilation);
    (0..).zip(&model.input(compilation).files).any(|(index, tree)| {
        let file = FileId { compilation, index };
        let place = Place { file, node: tree.root().id(), declarator: None, scope: 0 };
        let Shape::CompilationUnit { attributes, .. } = tree.root().shape() else { return false };
        attributes.iter().any(|attribute| is_experimental(model, attribute, place))
    })
}

fn is_experimental(model: &Model, attribute: Node<'_>, place: Place) -> bool {
    let Shape::Attribute { name, .. } = attribute.shape() else { return false };
    model.deprecation_kind(name, place, None) == Some(DeprecationKind::Experimental)
}

/// What the attributes of the local function whose name is at an offset say.
pub(super) fn local_deprecation(check: &BodyCheck<'_>, name_at: u32) -> Option<Deprecation> {
    let function = syntax_around(check, name_at).last()?;
    let attributes = each(Header::of(function).attributes);
    check.model.deprecation_among(attributes, check.site.place, check.names.cx.within?)
}
