//! The graph rolled up to types, namespaces or projects.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sharpsight_semantic::Symbol;

use super::{Edge, Graph, NodeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Type,
    Namespace,
    Project,
}

/// Whether the types of test projects count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tests {
    Included,
    LeftOut,
}

pub(super) struct Rollup {
    /// The names of the groups, sorted.
    pub groups: Vec<String>,
    /// The links, by the positions of the groups that they lead from and to.
    pub links: BTreeMap<(usize, usize), Link>,
}

/// All the edges from one group to another.
pub(super) struct Link {
    pub count: usize,
    pub first: Edge,
}

impl Graph<'_> {
    pub(super) fn rolled_up(&self, level: Level, tests: Tests) -> Rollup {
        let mut types_by_group: BTreeMap<String, Vec<NodeId>> = BTreeMap::new();
        for (id, node) in self.nodes.iter().enumerate() {
            if node.is_type
                && (tests == Tests::Included || !node.in_test)
                && let Some(group) = self.group_of(id, level)
            {
                types_by_group.entry(group).or_default().push(id);
            }
        }
        let mut positions = FxHashMap::default();
        for (position, types) in types_by_group.values().enumerate() {
            positions.extend(types.iter().map(|&node| (node, position)));
        }
        let mut links = BTreeMap::new();
        for edge in &self.edges {
            if let Some(&from) = positions.get(&self.type_of(edge.source))
                && let Some(&to) = positions.get(&self.type_of(edge.target))
                && from != to
            {
                links.entry((from, to)).or_insert(Link { count: 0, first: *edge }).count += 1;
            }
        }
        Rollup { groups: types_by_group.into_keys().collect(), links }
    }

    fn group_of(&self, node: NodeId, level: Level) -> Option<String> {
        let entity = self.nodes[node].entity()?;
        Some(match (level, entity.symbol) {
            (Level::Project, _) => entity.location()?.project.to_owned(),
            (Level::Namespace, Symbol::Type(id)) => {
                match entity.model().type_def(id).namespace.as_str() {
                    "" => "(global)".to_owned(),
                    namespace => namespace.to_owned(),
                }
            }
            _ => entity.full_name(),
        })
    }
}
