//! What a file declares, in a form that two snapshots can compare: as it is written, and as it binds.
//!
//! `Cart Get();` is another member once a `using` gives `Cart` another meaning.

use sharpsight_navigation::Entity;
use sharpsight_semantic::{FileId, MemberId, Model, Qualify, Symbol, Ty, TypeId, TypeParamId};
use sharpsight_syntax::{Kind, Node, Shape, Tree};
use sharpsight_workspace::Snapshot;

/// It is equal for two declarations that no other code can tell apart.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Description {
    /// Its own type, or the one that it is in.
    owner: String,
    /// The fields of `int a, b;` share their text.
    name: &'static str,
    /// Without bodies or members.
    text: String,
    /// The types that it names, and its value.
    meaning: Vec<String>,
}

pub(super) fn members(snapshot: &Snapshot, file: FileId) -> Vec<(MemberId, Description)> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    let mut members = Vec::new();
    for declaration in model.declarations(file) {
        let Symbol::Member(id) = declaration.symbol else { continue };
        let member = model.member(id);
        let mut meaning = meaning_of(
            Entity::new(snapshot, declaration.symbol),
            &member.type_params,
            types_in_signature(model, id),
        );
        meaning.extend(model.constant(id).map(|value| format!("{value:?}")));
        let text = text_without_bodies(tree.node(declaration.place.node));
        members.push((
            id,
            Description {
                owner: spelled(model, model.instance_type(member.owner)),
                name: member.name.as_str(),
                text,
                meaning,
            },
        ));
    }
    members
}

pub(super) fn types(snapshot: &Snapshot, file: FileId) -> Vec<(TypeId, Description)> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    let mut types = Vec::new();
    for (id, place) in model.types_in(file) {
        let (def, bases, node) = (model.type_def(id), model.bases(id), tree.node(place.node));
        let mut named: Vec<_> = bases.base.iter().chain(&bases.interfaces).copied().collect();
        // A head also declares members: a primary constructor, a record's properties, a delegate's `Invoke`.
        let implied = model.members(id).filter(|&it| model.member(it).is_synthesized());
        named.extend(implied.flat_map(|it| types_in_signature(model, it)));
        named.extend((node.kind() == Kind::Extension).then(|| model.receiver(id).ty));
        let meaning = meaning_of(Entity::new(snapshot, Symbol::Type(id)), &def.type_params, named);
        let text = if holds_members(node) { head_of(node) } else { node.text() }.to_owned();
        types.push((
            id,
            Description {
                owner: spelled(model, model.instance_type(id)),
                name: def.name.as_str(),
                text,
                meaning,
            },
        ));
    }
    types
}

/// What bears on other files and has no name: global `using`s, the assembly's attributes, and that
/// the file has top-level statements.
pub(super) fn globals(tree: &Tree) -> Vec<&str> {
    let mut found: Vec<_> = tree
        .root()
        .children()
        .filter_map(|node| match node.shape() {
            Shape::UsingDirective { is_global: true, .. } | Shape::Attribute { .. } => {
                Some(node.text())
            }
            _ => (node.kind() == Kind::GlobalStatement).then_some(""),
        })
        .collect();
    found.dedup();
    found
}

/// The full names of the namespaces that a file declares.
pub(super) fn namespaces(tree: &Tree) -> Vec<String> {
    let name_of = |node: Node| match node.shape() {
        Shape::Namespace { name, .. } => Some(name.text().to_owned()),
        _ => None,
    };
    let all = tree
        .root()
        .descendants_where(|it| matches!(it.kind(), Kind::CompilationUnit | Kind::Namespace));
    let full_name = |node: Node| {
        Some(
            node.ancestors()
                .filter(|it| *it != node)
                .filter_map(name_of)
                .fold(name_of(node)?, |inner, outer| format!("{outer}.{inner}")),
        )
    };
    all.filter_map(full_name).collect()
}

fn types_in_signature(model: &Model, id: MemberId) -> Vec<Ty> {
    let signature = model.signature(id);
    signature
        .parameters
        .iter()
        .map(|it| it.ty)
        .chain([signature.ty])
        .chain(signature.interface)
        .collect()
}

fn meaning_of(entity: Entity, type_parameters: &[TypeParamId], named: Vec<Ty>) -> Vec<String> {
    let model = entity.model();
    let constraints = type_parameters.iter().flat_map(|&it| model.constraint_types(it)).copied();
    let attributes = entity.attributes().chain(entity.parameter_attributes()).map(|it| it.class());
    named.into_iter().chain(constraints).chain(attributes).map(|ty| spelled(model, ty)).collect()
}

/// A name that does not bind reads like one in the global namespace, so each such gets a mark.
fn spelled(model: &Model, ty: Ty) -> String {
    let (mut text, mut open) = (model.display(ty, Qualify::Namespaces), vec![ty]);
    while let Some(part) = open.pop() {
        text.push(if model.is_unknown(part) { '?' } else { '.' });
        open.extend(model.kind(part).components());
    }
    text
}

fn text_without_bodies(member: Node<'_>) -> String {
    let file_text = member.tree().text();
    let mut text = String::new();
    let mut from = member.span().start as usize;
    for body in member.descendants().filter(|inner| inner.kind() == Kind::Deferred) {
        text += &file_text[from..from.max(body.span().start as usize)];
        from = body.span().end as usize;
    }
    text + &file_text[from..from.max(member.span().end as usize)]
}

/// The text of a type before its opening brace: `public class Cart : IPriced `.
fn head_of(ty: Node<'_>) -> &str {
    let offset_of = |position: u32| (position - ty.span().start) as usize;
    // The brace lies between the last part of the head and the first member. An attribute or a
    // default value in the head can hold braces too.
    let mut parts_end = 0;
    let mut members_start = ty.text().len();
    for child in ty.children() {
        if is_member(child) || holds_members(child) {
            members_start = offset_of(child.span().start);
            break;
        }
        parts_end = offset_of(child.span().end);
    }
    let brace = ty.text()[parts_end..members_start].find('{');
    &ty.text()[..brace.map_or(members_start, |brace| parts_end + brace)]
}

fn holds_members(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::CompilationUnit | Kind::Namespace | Kind::TypeDecl | Kind::Extension
    )
}

fn is_member(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::Field
            | Kind::Method
            | Kind::Constructor
            | Kind::Destructor
            | Kind::Operator
            | Kind::Conversion
            | Kind::Property
            | Kind::EnumMember
            | Kind::Delegate
    )
}
