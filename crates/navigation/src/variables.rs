//! Locals, parameters and type parameters, which are told apart by where they are declared.

use sharpsight_semantic::{FileId, LocalKind, Scopes, Symbol};
use sharpsight_syntax::{Ident, Kind, Name, Node, Shape, Tree};
use sharpsight_workspace::Snapshot;

use crate::entity::{Entity, name_of};

pub fn is_variable(symbol: Symbol) -> bool {
    matches!(
        symbol,
        Symbol::Local { .. }
            | Symbol::LambdaParameter { .. }
            | Symbol::Parameter { .. }
            | Symbol::TypeParameter(_)
    )
}

/// Looks at the nodes around an offset, innermost first, in the full syntax of its body.
pub fn find_around<T>(outline: &Tree, offset: u32, look: impl Fn(Node) -> Option<T>) -> Option<T> {
    let search =
        |innermost: Node| [innermost].into_iter().chain(innermost.ancestors()).find_map(&look);
    let node = outline.node_at(offset);
    if node.kind() == Kind::Deferred
        && let Some(found) = search(outline.body_of(node).node_at(offset))
    {
        return Some(found);
    }
    search(node)
}

/// Where the variable that is used at an offset is declared.
pub fn declaration_of(
    snapshot: &Snapshot,
    symbol: Symbol,
    file: FileId,
    offset: u32,
) -> Option<(FileId, u32)> {
    let model = snapshot.model();
    let name = name_of(model, symbol);
    let owner = match symbol {
        Symbol::Local { at, .. } | Symbol::LambdaParameter { at, .. } => return Some((file, at)),
        Symbol::Parameter { owner: Some(owner), .. } => match model.member(owner).local_at() {
            Some(function_at) => return declared_around(snapshot, name, file, function_at),
            None => Some(Symbol::Member(owner)),
        },
        Symbol::Parameter { owner: None, .. } => None,
        Symbol::TypeParameter(id) => model.type_param(id).owner.symbol(),
        _ => return None,
    };
    if let Some(owner) = owner.map(|owner| Entity::new(snapshot, owner)) {
        for place in owner.places() {
            let declaration = snapshot.outline(place.file).node(place.node);
            if let Some(parameter) = parameter_named(declaration, name) {
                return Some((place.file, parameter.span().start));
            }
        }
        if owner.assembly().is_some() {
            return None;
        }
    }
    // The symbol does not say who declares it. That is so for the receiver of an extension block,
    // and for a type parameter of a local function.
    declared_around(snapshot, name, file, offset)
}

/// The local, parameter or type parameter whose declaration has its name at an offset.
pub fn declared_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Entity<'_>> {
    let scopes = Scopes::around(snapshot.outline(file), offset);
    let local = scopes.declared_at(offset)?;
    let (name, at) = (local.name, local.declared.start);
    let symbol = match local.kind {
        LocalKind::LambdaParameter => Symbol::LambdaParameter { name, at },
        LocalKind::Parameter | LocalKind::TypeParameter => Symbol::Parameter { name, owner: None },
        LocalKind::Variable | LocalKind::RangeVariable | LocalKind::Function | LocalKind::Label => {
            Symbol::Local { name, at }
        }
    };
    Some(Entity { snapshot, symbol, declared_at: Some((file, at)), lambda: None })
}

/// The parameter or type parameter of a name that the nearest declaration around an offset has.
fn declared_around(
    snapshot: &Snapshot,
    name: Name,
    file: FileId,
    offset: u32,
) -> Option<(FileId, u32)> {
    find_around(snapshot.outline(file), offset, |node| {
        Some((file, parameter_named(node, name)?.span().start))
    })
}

/// The name of a parameter or type parameter that a node declares.
fn parameter_named<'t>(declaration: Node<'t>, wanted: Name) -> Option<Ident<'t>> {
    // The children of a type include its members, which may be thousands.
    let children: Vec<_> = match declaration.shape() {
        Shape::TypeDecl { type_params, params, .. } => {
            type_params.iter().chain(params.iter().flat_map(|list| list.iter())).collect()
        }
        _ => declaration.children().collect(),
    };
    children.into_iter().find_map(|child| match child.shape() {
        Shape::Parameter { name, .. } | Shape::TypeParameter { name, .. }
            if name.name() == wanted =>
        {
            Some(name)
        }
        _ => None,
    })
}
