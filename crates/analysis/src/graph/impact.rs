//! All that depends on a node, followed member by member and reported by type.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Edge, EdgeKind, Graph, NodeId};

pub struct Affected {
    /// A type.
    pub node: NodeId,
    /// 1 for a direct dependent.
    pub distance: usize,
    /// From the first part of it that was reached.
    pub through: Edge,
}

impl Graph<'_> {
    /// Nearest first, and tests last among equals. Also every type and member that was reached.
    pub fn impact(&self, start: NodeId) -> (Vec<Affected>, Vec<NodeId>) {
        let mut reached: Vec<_> = self.with_members(start).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut reported: FxHashSet<_> =
            Some(start).filter(|&start| self.nodes[start].is_type).into_iter().collect();
        let mut queue: VecDeque<_> = reached.iter().map(|&node| (node, 0)).collect();
        let mut found = Vec::new();
        while let Some((node, distance)) = queue.pop_front() {
            for edge in self.dependents(node, distance == 0) {
                if seen.insert(edge.source) {
                    reached.push(edge.source);
                    queue.push_back((edge.source, distance + 1));
                    let node = self.type_of(edge.source);
                    found.extend(reported.insert(node).then_some(Affected {
                        node,
                        distance: distance + 1,
                        through: *edge,
                    }));
                }
            }
        }
        found.sort_by_cached_key(|found| {
            (found.distance, self.nodes[found.node].in_test, self.nodes[found.node].id())
        });
        (found, reached)
    }

    /// The uses of a node, and those of its interfaces and bases that can reach it.
    fn dependents(&self, node: NodeId, is_start: bool) -> Vec<&Edge> {
        let is_type = self.nodes[node].is_type;
        // An override must follow a change of its base's signature, but not one of what that base
        // calls.
        let mut edges: Vec<_> = self
            .edges_to(node)
            .filter(|edge| is_type || is_start || !edge.kind.is_subtyping())
            .collect();
        // No production code runs a test's implementation.
        let can_reach = |edge: &&Edge| match is_type {
            _ if self.nodes[node].in_test && !self.nodes[edge.source].in_test => false,
            true => is_start && edge.kind == EdgeKind::Injects,
            false => !edge.kind.is_subtyping() && self.can_run(edge, node),
        };
        edges.extend(
            self.supertypes(node)
                .into_iter()
                .flat_map(|above| self.edges_to(above.target))
                .filter(can_reach),
        );
        edges.sort_by_key(|edge| edge.kind);
        edges
    }

    /// Whether it is an interface that no source implements, so that a proxy or reflection must.
    pub fn lacks_implementations(&self, node: NodeId) -> bool {
        let node = self.type_of(node);
        self.nodes[node].kind() == "Interface"
            && self.subtypes(node).iter().all(|edge| edge.kind != EdgeKind::Implements)
    }
}
