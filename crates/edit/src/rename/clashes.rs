//! Declarations that may not share a name, though every use would still bind. The quick check knows
//! the others.

use sharpsight_navigation::{At, Entity, Location, occurrences, variables};
use sharpsight_semantic::{Symbol, TypeKind};
use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};
use sharpsight_workspace::Snapshot;

use super::Conflict;
use super::group::Group;

pub(super) fn find(group: &Group) -> Vec<Conflict> {
    let mut found = Vec::new();
    for member in &group.members {
        let (entity, new) = (member.entity, member.new.as_str());
        let rivals = match entity.declared_at {
            Some(at) => rival_variables(group.snapshot, at, new),
            None => rival_declarations(entity, new)
                .into_iter()
                .filter_map(|rival| rival.location())
                .collect(),
        };
        found.extend(
            rivals
                .into_iter()
                .map(|at| Conflict::at(at, format!("`{new}` is declared here already"))),
        );
    }
    found
}

/// A member may not be named like its type, nor like a type that is nested beside it.
fn rival_declarations<'s>(entity: Entity<'s>, new: &str) -> Vec<Entity<'s>> {
    let model = entity.model();
    let members = |id| model.members_named(id, new.into()).into_iter().map(Symbol::Member);
    let has_own_names = |id| model.type_def(id).kind != TypeKind::Enum;
    let owner = entity
        .containing_type()
        .and_then(|owner| if let Symbol::Type(id) = owner.symbol { Some(id) } else { None });
    let mut rivals: Vec<_> = owner
        .filter(|&id| model.type_def(id).name == new && has_own_names(id))
        .map(Symbol::Type)
        .into_iter()
        .collect();
    if let Symbol::Type(id) = entity.symbol {
        rivals.extend(
            members(id).filter(|_| has_own_names(id)).chain(owner.into_iter().flat_map(members)),
        );
    } else {
        rivals.extend(
            owner
                .into_iter()
                .flat_map(|id| model.nested_types(id))
                .filter(|&id| model.type_def(id).name == new)
                .map(Symbol::Type),
        );
    }
    rivals.into_iter().map(|symbol| entity.related(symbol)).collect()
}

/// The text in which a variable's name is taken, and the function that it belongs to.
fn reach(tree: &Tree, at: u32) -> Option<(Span, Span)> {
    let is_function = |kind| {
        matches!(
            kind,
            Kind::Lambda
                | Kind::LocalFunction
                | Kind::Method
                | Kind::Constructor
                | Kind::Property
                | Kind::Operator
                | Kind::Conversion
                | Kind::Delegate
                | Kind::TypeDecl
                | Kind::CompilationUnit
        )
    };
    // A local function's name belongs to the block around it.
    let is_own_name = |node: Node| matches!(node.shape(), Shape::LocalFunction { name, .. } if name.span().start == at);
    let scope = |node: Node| {
        let is_scope = matches!(
            node.kind(),
            Kind::Block
                | Kind::For
                | Kind::ForEach
                | Kind::While
                | Kind::Catch
                | Kind::Using
                | Kind::Fixed
                | Kind::Switch
                | Kind::SwitchArm
                | Kind::Query
        );
        ((is_scope || is_function(node.kind())) && !is_own_name(node)).then(|| node.span())
    };
    let function =
        |node: Node| (is_function(node.kind()) && !is_own_name(node)).then(|| node.span());
    variables::find_around(tree, at, scope).zip(variables::find_around(tree, at, function))
}

/// Two variables of one function clash if the scope of one holds the other's.
fn rival_variables<'s>(snapshot: &'s Snapshot, (file, at): At, new: &str) -> Vec<Location<'s>> {
    let tree = snapshot.outline(file);
    let Some((scope, function)) = reach(tree, at) else { return Vec::new() };
    let namesakes = occurrences(&tree.text()[function.range()], new)
        .map(|offset| function.start + offset as u32);
    let declared =
        namesakes.filter_map(|offset| variables::declared_at(snapshot, file, offset)?.declared_at);
    let clashes = |&(_, other): &At| {
        reach(tree, other).is_some_and(|(theirs, holder)| {
            holder == function && (theirs.covers(scope) || scope.covers(theirs))
        })
    };
    declared.filter(clashes).map(|(_, other)| Location::new(snapshot, file, other)).collect()
}
