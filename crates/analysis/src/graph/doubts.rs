//! The names that could not be bound, and that may hide edges of the graph.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{At, Entity, EntityKind, name_of};
use sharpsight_semantic::Name;

use super::{Graph, NodeId};

/// A name that could not be bound, and may mean a node of that name.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    pub source: NodeId,
    pub sought: Sought,
    pub at: At,
}

/// What a failed lookup was looking for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sought {
    pub name: Name,
    /// Whether lookup ruled out all but extensions.
    pub is_extension_only: bool,
}

impl Sought {
    /// The lookups that could have meant an entity.
    pub fn for_entity(entity: Entity) -> impl Iterator<Item = Self> + use<> {
        let name = if entity.kind() == EntityKind::Indexer {
            "this[]".into()
        } else {
            name_of(entity.model(), entity.symbol)
        };
        let choices: &[bool] = if entity.is_extension() { &[false, true] } else { &[false] };
        choices.iter().map(move |&is_extension_only| Self { name, is_extension_only })
    }
}

impl Graph<'_> {
    /// How many unresolved sites could be uses of one of some nodes.
    pub fn doubts_about(&self, nodes: impl Iterator<Item = NodeId>) -> usize {
        self.doubts_that_may_mean(nodes).count()
    }

    /// How many unresolved sites could be uses of a type or its members, or of a member.
    pub fn doubts_about_all_of(&self, node: NodeId) -> usize {
        self.doubts_about(self.with_members(node))
    }

    pub(super) fn doubts_that_may_mean(
        &self,
        nodes: impl Iterator<Item = NodeId>,
    ) -> impl Iterator<Item = &Doubt> {
        let entities = nodes.filter_map(|node| self.nodes[node].entity());
        let sought: FxHashSet<_> = entities.flat_map(Sought::for_entity).collect();
        self.doubts.iter().filter(move |doubt| sought.contains(&doubt.sought))
    }
}
