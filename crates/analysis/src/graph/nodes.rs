//! One node for each type and member, however many frameworks and projects compile it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{Entity, inputs_of, name_of, project_of};
use sharpsight_project::ProjectId;
use sharpsight_semantic::{
    CompilationId, MemberId, MemberKind, Model, Name, Symbol, TypeId, TypeKind,
};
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
    let mut derived = Vec::new();
    for (&compilation, declared) in compilations.iter().zip(declared) {
        let in_test = inputs_of(snapshot, compilation).is_test_project;
        for Declared { symbol, owner, mut keys } in declared {
            let owner = owner.and_then(|owner| graph.by_symbol.get(&Symbol::Type(owner)).copied());
            let mut known = keys.iter().find_map(|key| by_key.get(key).copied());
            // What a generator makes of a field or a method counts as that member.
            let entity = Entity::new(snapshot, symbol);
            if let Some(source) = entity.generated_from().filter(|_| entity.is_modelled()) {
                derived.push((symbol, source.symbol));
                continue;
            }
            // An `extension(Cart cart) { … }` block is no node. Its members count as its class's.
            if let Symbol::Type(id) = symbol
                && model.type_def(id).kind == TypeKind::Extension
            {
                known = owner;
                keys.clear();
            }
            let node = known.unwrap_or_else(|| {
                let subject = Subject::Live(Entity::new(snapshot, symbol));
                let is_type = matches!(symbol, Symbol::Type(_));
                graph.nodes.push(Node { subject, owner, is_type, in_test });
                graph.nodes.len() - 1
            });
            // A file that both a test project and another compile is no test code.
            graph.nodes[node].in_test &= in_test;
            by_key.extend(keys.into_iter().map(|key| (key, node)));
            graph.by_symbol.insert(symbol, node);
        }
    }
    for (symbol, source) in derived {
        if let Some(&node) = graph.by_symbol.get(&source) {
            graph.by_symbol.insert(symbol, node);
        }
    }
}

/// Each type comes after the one around it, and is followed by its members.
fn declared_in(snapshot: &Snapshot, compilation: CompilationId) -> Vec<Declared<'_>> {
    let model = snapshot.model();
    let declare = |symbol, owner| Declared {
        symbol,
        owner,
        keys: keys_of(Entity::new(snapshot, symbol), compilation),
    };
    let with_members = |id: TypeId| {
        let mut declared = vec![declare(Symbol::Type(id), model.type_def(id).enclosing)];
        for member in model.members(id).filter(|&member| is_written(model, member)) {
            declared.push(declare(Symbol::Member(member), Some(id)));
        }
        declared
    };
    let mut types: Vec<_> = model.source_types(compilation, |_| true).collect();
    types.retain(|&id| !Entity::new(snapshot, Symbol::Type(id)).stems_from_nothing());
    types.sort_by_cached_key(|&id| model.nesting(id).count());
    types.into_par_iter().flat_map_iter(with_members).collect()
}

/// A symbol that only one compilation can have needs no keys.
fn keys_of(entity: Entity<'_>, compilation: CompilationId) -> Vec<Key<'_>> {
    let snapshot = entity.snapshot;
    let mut keys = Vec::new();
    for place in entity.places() {
        let file = snapshot.source(place.file);
        if file.ids.len() > 1 {
            let name = name_of(entity.model(), entity.symbol);
            keys.push(Key::Place(&file.relative_path, entity.name_offset(place), name));
        }
    }
    if project_of(snapshot, compilation).compilations.len() > 1
        && let Some(id) = entity.id()
    {
        keys.push(Key::Id(inputs_of(snapshot, compilation).project, id));
    }
    keys
}

/// Whether the source spells a member. The `X` of `record Point(int X)` counts.
fn is_written(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    if !member.is_synthesized() {
        return true;
    }
    member.kind == MemberKind::Property
        && model.place(id).is_some_and(|place| place.declarator.is_some())
}
