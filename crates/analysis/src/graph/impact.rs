//! All that depends on a node, followed member by member and reported by type.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Edge, EdgeKind, Graph, Node, NodeId};

pub struct Impact {
    /// The nearest come first, and among equals tests come last.
    pub affected: Vec<Affected>,
    /// Every type and member that was reached.
    pub reached: Vec<NodeId>,
}

/// A type that depends on what was asked about.
pub struct Affected {
    pub node: NodeId,
    /// This is 1 for a direct dependent.
    pub distance: usize,
    /// The edge from the first part of it that was reached.
    pub through: Edge,
}

impl Graph<'_> {
    pub fn impact(&self, start: NodeId) -> Impact {
        let mut reached: Vec<_> = self.with_members(start).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut queue: VecDeque<_> = reached.iter().map(|&node| (node, 0)).collect();
        // A type is not affected by itself, though it may be by one of its members.
        let mut reported = FxHashSet::from_iter([start]);
        let mut affected = Vec::new();
        while let Some((node, distance)) = queue.pop_front() {
            for edge in self.dependents(node, distance) {
                if !seen.insert(edge.source) {
                    continue;
                }
                reached.push(edge.source);
                queue.push_back((edge.source, distance + 1));
                let class = self.type_of(edge.source);
                if reported.insert(class) {
                    affected.push(Affected { node: class, distance: distance + 1, through: *edge });
                }
            }
        }
        affected.sort_by_cached_key(|found| {
            let node = &self.nodes[found.node];
            (found.distance, node.in_test, node.id())
        });
        Impact { affected, reached }
    }

    /// The uses of a node, and those of its interfaces and bases that can reach it.
    fn dependents(&self, node: NodeId, distance: usize) -> Vec<&Edge> {
        let Node { is_type, in_test, .. } = self.nodes[node];
        let is_start = distance == 0;
        // An override must follow a change of its base's signature, but not one of what that base
        // calls.
        let is_affected = |edge: &&Edge| is_type || is_start || !edge.kind.is_subtyping();
        let mut edges: Vec<_> = self.edges_to(node).filter(is_affected).collect();
        for above in self.supertypes(node) {
            for edge in self.edges_to(above.target) {
                let can_reach = if in_test && !self.nodes[edge.source].in_test {
                    // No production code runs a test's implementation.
                    false
                } else if is_type {
                    is_start && edge.kind == EdgeKind::Injects
                } else {
                    !edge.kind.is_subtyping() && self.can_run(edge, node)
                };
                if can_reach {
                    edges.push(edge);
                }
            }
        }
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
