//! A node's neighbours, rolled up to types.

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
    /// One of the first kind.
    pub example: Edge,
}

impl Graph<'_> {
    /// Outgoing ones first, then tests last, then the most connected first. A type is not its own
    /// neighbour.
    pub fn neighbours(&self, node: NodeId) -> Vec<Neighbour> {
        let (mut found, mut seen) = (BTreeMap::new(), FxHashSet::default());
        let own = self.type_of(node);
        for near in self.with_members(node) {
            let outgoing = self.edges_from(near).map(|edge| (Direction::Out, edge.target, edge));
            for (direction, far, edge) in
                outgoing.chain(self.edges_to(near).map(|edge| (Direction::In, edge.source, edge)))
            {
                // The edge between the two types says as much.
                let is_implied = edge.kind.is_subtyping() && near != node;
                let far = self.type_of(far);
                if is_implied
                    || far == own && self.nodes[node].is_type
                    || !seen.insert((edge.source, edge.target, edge.kind))
                {
                    continue;
                }
                let new =
                    || Neighbour { node: far, direction, counts: BTreeMap::new(), example: *edge };
                let neighbour = found.entry((direction, far)).or_insert_with(new);
                *neighbour.counts.entry(edge.kind).or_default() += 1;
                if edge.kind < neighbour.example.kind {
                    neighbour.example = *edge;
                }
            }
        }
        let mut found: Vec<_> = found.into_values().collect();
        found.sort_by_cached_key(|found| {
            let (node, weight) = (&self.nodes[found.node], found.counts.values().sum::<usize>());
            (found.direction, node.in_test, std::cmp::Reverse(weight), node.id())
        });
        found
    }
}
