//! A node's neighbours, rolled up to types.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Edge, EdgeKind, Graph, NodeId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// The node depends on the neighbour.
    Out,
    In,
}

pub struct Neighbour {
    pub node: NodeId,
    pub direction: Direction,
    /// How many pairs of members or types each kind of edge joins.
    pub counts: BTreeMap<EdgeKind, usize>,
    /// One edge of the first of those kinds.
    pub example: Edge,
}

impl Graph<'_> {
    /// Outgoing ones come first, then tests last, then the most connected first. A type is not its
    /// own neighbour.
    pub fn neighbours(&self, node: NodeId) -> Vec<Neighbour> {
        let mut found = BTreeMap::new();
        let mut seen = FxHashSet::default();
        for near in self.with_members(node) {
            let outgoing = self.edges_from(near).map(|edge| (Direction::Out, edge.target, edge));
            let incoming = self.edges_to(near).map(|edge| (Direction::In, edge.source, edge));
            for (direction, far, edge) in outgoing.chain(incoming) {
                let far = self.type_of(far);
                // That members override others follows from the edge between their types.
                let is_implied = edge.kind.is_subtyping() && near != node;
                let is_inside = far == node && self.nodes[node].is_type;
                if is_implied || is_inside || !seen.insert((edge.source, edge.target, edge.kind)) {
                    continue;
                }
                let neighbour = found.entry((direction, far)).or_insert_with(|| Neighbour {
                    node: far,
                    direction,
                    counts: BTreeMap::new(),
                    example: *edge,
                });
                *neighbour.counts.entry(edge.kind).or_default() += 1;
                if edge.kind < neighbour.example.kind {
                    neighbour.example = *edge;
                }
            }
        }
        let mut found: Vec<_> = found.into_values().collect();
        found.sort_by_cached_key(|neighbour| {
            let node = &self.nodes[neighbour.node];
            let weight: usize = neighbour.counts.values().sum();
            (neighbour.direction, node.in_test, Reverse(weight), node.id())
        });
        found
    }
}
