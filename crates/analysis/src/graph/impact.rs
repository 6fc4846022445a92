//! All that depends on a node, followed member by member and reported by type.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use sharpsight_navigation::{AnalysisError, At};
use sharpsight_workspace::Control;

use super::{Edge, EdgeKind, Graph, How, MayRun, Node, NodeId, Stop};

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
    /// What the first part of it that was reached does: `CALLS`, `SENDS`.
    pub relation: &'static str,
    /// What it does that to.
    pub through: NodeId,
    pub at: Option<At>,
}

/// One step from something that is affected to something that depends on it.
struct Dependent {
    stop: Stop,
    relation: &'static str,
    through: NodeId,
    at: Option<At>,
}

impl MayRun<'_, '_> {
    pub fn impact(&self, start: NodeId, control: &Control) -> Result<Impact, AnalysisError> {
        let graph = self.graph;
        let mut reached: Vec<_> = graph.with_members(start).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().map(Stop::Code).collect();
        let mut queue: VecDeque<_> = reached.iter().map(|&node| (Stop::Code(node), 0)).collect();
        // A type is not affected by itself, though it may be by one of its members.
        let mut reported = FxHashSet::from_iter([start]);
        let mut affected = Vec::new();
        while let Some((stop, distance)) = queue.pop_front() {
            control.check()?;
            for Dependent { stop: next, relation, through, at } in self.dependents(stop, distance) {
                if !seen.insert(next) {
                    continue;
                }
                // What happens to a type as a whole is no step of its own.
                let is_within = at.is_none() && next.node() == graph.type_of(stop.node());
                if !next.is_code() || is_within && !stop.is_code() {
                    reached.extend(next.is_code().then_some(next.node()));
                    queue.push_front((next, distance));
                    continue;
                }
                let (node, distance) = (graph.type_of(next.node()), distance + 1);
                reached.push(next.node());
                queue.push_back((next, distance));
                if reported.insert(node) {
                    affected.push(Affected { node, distance, relation, through, at });
                }
            }
        }
        affected.sort_by_cached_key(|found| {
            let node = &graph.nodes[found.node];
            (found.distance, node.in_test, node.id())
        });
        Ok(Impact { affected, reached })
    }

    /// What names a stop's node, and then what may run it without naming it.
    fn dependents(&self, stop: Stop, distance: usize) -> Vec<Dependent> {
        let graph = self.graph;
        let mut found = Vec::new();
        if let Stop::Code(node) = stop {
            for edge in graph.edges_that_depend_on(node, distance == 0) {
                let (stop, relation) = (Stop::Code(edge.source), edge.kind.name());
                found.push(Dependent { stop, relation, through: edge.target, at: edge.at });
            }
        }
        for run in self.runs_to(stop) {
            // No production code runs a test's implementation, and to make an object or to
            // list a type's members is not to depend on each of those.
            let is_fake = graph.nodes[stop.node()].in_test && !graph.nodes[run.from.node()].in_test;
            let is_header = run.how == How::Handed && stop == Stop::Code(run.from.node());
            if !is_fake && !is_header && !matches!(run.how, How::Data | How::Reflection) {
                let (relation, through) = (run.how.name(), run.via.unwrap_or(stop.node()));
                found.push(Dependent { stop: run.from, relation, through, at: run.at });
            }
        }
        found
    }
}

impl Graph<'_> {
    /// The uses of a node, and for the type that was asked about, the injections of its supertypes.
    fn edges_that_depend_on(&self, node: NodeId, is_start: bool) -> Vec<&Edge> {
        let Node { is_type, in_test, .. } = self.nodes[node];
        // An override must follow a change of its base's signature, but not one of what that base
        // calls.
        let is_affected = |edge: &&Edge| is_type || is_start || !edge.kind.is_subtyping();
        let mut edges: Vec<_> = self.edges_to(node).filter(is_affected).collect();
        if is_type && is_start {
            let uses = self.supertypes(node).into_iter().flat_map(|it| self.edges_to(it.target));
            let injections = uses.filter(|edge| edge.kind == EdgeKind::Injects);
            edges.extend(injections.filter(|edge| !in_test || self.nodes[edge.source].in_test));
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
