//! One node for each type and member, however many frameworks and projects compile it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{Entity, inputs_of, name_of, project_of};
use sharpsight_project::ProjectId;
use sharpsight_semantic::{CompilationId, MemberKind, Name, Symbol, TypeId, TypeKind};
use sharpsight_workspace::Snapshot;

use super::{Graph, Node, NodeId, Subject};

/// Two symbols with a key in common are one node.
#[derive(PartialEq, Eq, Hash)]
enum Key<'s> {
    /// A declaration that several compilations share.
    Place(&'s str, u32, Name),
    /// The same thing, declared in another `#if` branch.
    Id(ProjectId, String),
}

struct Declared<'s> {
    symbol: Symbol,
    owner: Option<TypeId>,
    keys: Vec<Key<'s>>,
}

pub(super) fn add<'s>(graph: &mut Graph<'s>, snapshot: &'s Snapshot) {
    let model = snapshot.model();
    let compilations: Vec<_> = model.compilation_ids().collect();
    let declared: Vec<_> = compilations.par_iter().map(|&id| declared_in(snapshot, id)).collect();
    let mut by_key: FxHashMap<Key, NodeId> = FxHashMap::default();
    for (&compilation, declared) in compilations.iter().zip(declared) {
        let in_test = inputs_of(snapshot, compilation).is_test_project;
        for Declared { symbol, owner, keys } in declared {
            let owner = owner.and_then(|owner| graph.by_symbol.get(&Symbol::Type(owner)).copied());
            let is_block = matches!(symbol, Symbol::Type(id) if model.type_def(id).kind == TypeKind::Extension);
            let known =
                if is_block { owner } else { keys.iter().find_map(|key| by_key.get(key).copied()) };
            let node = known.unwrap_or_else(|| {
                let subject = Subject::Live(Entity::new(snapshot, symbol));
                graph.nodes.push(Node {
                    subject,
                    owner,
                    is_type: matches!(symbol, Symbol::Type(_)),
                    in_test,
                });
                graph.nodes.len() - 1
            });
            graph.nodes[node].in_test &= in_test;
            by_key.extend(keys.into_iter().filter(|_| !is_block).map(|key| (key, node)));
            graph.by_symbol.insert(symbol, node);
        }
    }
}

/// Each type after the one around it, and followed by its members.
fn declared_in(snapshot: &Snapshot, compilation: CompilationId) -> Vec<Declared<'_>> {
    let model = snapshot.model();
    let project = inputs_of(snapshot, compilation).project;
    let has_other_frameworks = project_of(snapshot, compilation).compilations.len() > 1;
    let declare = |symbol, owner| {
        let entity = Entity::new(snapshot, symbol);
        let shared =
            entity.places().into_iter().filter(|place| snapshot.source(place.file).ids.len() > 1);
        let at = |place: sharpsight_semantic::Place| {
            Key::Place(
                &snapshot.source(place.file).relative_path,
                entity.name_offset(place),
                name_of(model, symbol),
            )
        };
        let id = has_other_frameworks.then(|| entity.id()).flatten().map(|id| Key::Id(project, id));
        Declared { symbol, owner, keys: shared.map(at).chain(id).collect() }
    };
    let mut types: Vec<_> = model.source_types(compilation, |_| true).collect();
    types.sort_by_cached_key(|&id| model.nesting(id).count());
    let in_type = |id: TypeId| {
        let is_written = move |&member: &_| {
            let found = model.member(member);
            let is_positional = found.kind == MemberKind::Property
                && model.place(member).is_some_and(|at| at.declarator.is_some());
            !found.is_synthesized() || is_positional && model.generated_from(member).is_none()
        };
        let members = model
            .members(id)
            .filter(is_written)
            .map(|member| declare(Symbol::Member(member), Some(id)));
        [declare(Symbol::Type(id), model.type_def(id).enclosing)]
            .into_iter()
            .chain(members)
            .collect::<Vec<_>>()
    };
    types.into_par_iter().flat_map_iter(in_type).collect()
}
