//! Locals, parameters and type parameters, which are told apart by where they are declared.

use sharpsight_semantic::{FileId, Symbol};
use sharpsight_syntax::{Ident, Kind, Name, Node, Shape, Tree};
use sharpsight_workspace::Snapshot;

use crate::entity::{Entity, name_of};

pub fn is_variable(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Local { .. } | Symbol::Parameter { .. } | Symbol::TypeParameter(_))
}

/// Looks at the nodes around an offset, innermost first, in the full syntax of its body.
pub fn find_around<T>(outline: &Tree, offset: u32, look: impl Fn(Node) -> Option<T>) -> Option<T> {
    let search =
        |innermost: Node| [innermost].into_iter().chain(innermost.ancestors()).find_map(&look);
    let node = outline.node_at(offset);
    let in_body = (node.kind() == Kind::Deferred)
        .then(|| search(outline.parse_deferred(node).node_at(offset)));
    in_body.flatten().or_else(|| search(node))
}

/// The name of a parameter or type parameter that a node declares.
fn declared_by<'t>(node: Node<'t>, wanted: Name) -> Option<Ident<'t>> {
    node.children().find_map(|child| match child.shape() {
        Shape::Parameter { name, .. } | Shape::TypeParameter { name, .. } => {
            Some(name).filter(|name| name.name() == wanted)
        }
        _ => None,
    })
}

/// Where the variable that is used at an offset is declared.
pub fn declaration_of(
    snapshot: &Snapshot,
    symbol: Symbol,
    file: FileId,
    offset: u32,
) -> Option<(FileId, u32)> {
    let (model, name) = (snapshot.model(), name_of(snapshot.model(), symbol));
    let owner = match symbol {
        Symbol::Local { at, .. } => return Some((file, at)),
        Symbol::Parameter { owner, .. } => {
            owner.filter(|&id| model.member(id).local_at().is_none()).map(Symbol::Member)
        }
        Symbol::TypeParameter(id) => model.type_param(id).owner.symbol(),
        _ => return None,
    };
    let in_owner = owner
        .into_iter()
        .flat_map(|owner| Entity::new(snapshot, owner).places())
        .find_map(|place| {
            Some((
                place.file,
                declared_by(snapshot.outline(place.file).node(place.node), name)?.span().start,
            ))
        });
    let is_compiled = owner.is_some_and(|owner| Entity::new(snapshot, owner).assembly().is_some());
    let around = || {
        find_around(snapshot.outline(file), offset, |node| {
            Some((file, declared_by(node, name)?.span().start))
        })
    };
    in_owner.or_else(|| if is_compiled { None } else { around() })
}

/// The local or parameter whose declaration has its name at an offset.
pub fn declared_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Entity<'_>> {
    let (symbol, at) = find_around(snapshot.outline(file), offset, |node| {
        let (name, is_parameter) = match node.shape() {
            Shape::Parameter { name, .. } | Shape::TypeParameter { name, .. } => (name, true),
            Shape::Declarator { name, .. }
            | Shape::SingleDesignation { name }
            | Shape::LocalFunction { name, .. }
            | Shape::Labeled { label: name, .. }
            | Shape::Catch { name: Some(name), .. }
            | Shape::FromClause { name, .. }
            | Shape::LetClause { name, .. }
            | Shape::JoinClause { name, .. }
            | Shape::IntoClause { name } => (name, false),
            _ => return None,
        };
        let (span, name) = (name.span(), name.name());
        let symbol = if is_parameter {
            Symbol::Parameter { name, owner: None }
        } else {
            Symbol::Local { name, at: span.start }
        };
        span.contains(offset).then_some((symbol, span.start))
    })?;
    Some(Entity { snapshot, symbol, declared_at: Some((file, at)) })
}
