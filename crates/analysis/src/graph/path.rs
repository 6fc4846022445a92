//! The shortest path between two nodes: from type to type, or from member to member.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, EdgeKind, Graph, NodeId, Runs};

#[derive(Clone, Copy)]
pub struct Hop {
    /// Where it arrives.
    pub node: NodeId,
    pub edge: Edge,
    /// Whether it runs against its edge: to an implementation, an override or a handler.
    pub is_dispatch: bool,
}

impl Hop {
    pub fn relation(&self) -> &'static str {
        match (self.is_dispatch, self.edge.kind) {
            (false, kind) => kind.name(),
            (true, EdgeKind::Implements) => "IMPLEMENTED_BY",
            (true, EdgeKind::Handles) => "HANDLED_BY",
            (true, EdgeKind::Inherits) => "INHERITED_BY",
            (true, _) => "OVERRIDDEN_BY",
        }
    }
}

pub struct NoPath {
    /// How many types, or members, can be reached.
    pub reached: usize,
    /// The unresolved sites among them that could mean something that was not reached.
    pub doubts: usize,
}

struct Search<'g, 's> {
    graph: &'g Graph<'s>,
    is_by_type: bool,
    /// Mocks are on a path only if one of its ends is a test.
    allows_tests: bool,
    /// For each stop, the one before it and the hops between.
    arrivals: FxHashMap<NodeId, Option<(NodeId, Vec<Hop>)>>,
    queue: VecDeque<NodeId>,
    subtypes: FxHashMap<NodeId, Vec<&'g Edge>>,
}

impl Graph<'_> {
    /// Between two types any dependency is a hop; otherwise only what runs code is. A call counts
    /// as one hop, whichever implementation it runs.
    pub fn path(&self, from: NodeId, to: NodeId) -> Result<Vec<Hop>, NoPath> {
        let mut search = Search {
            graph: self,
            is_by_type: self.nodes[from].is_type && self.nodes[to].is_type,
            allows_tests: self.nodes[from].in_test || self.nodes[to].in_test,
            arrivals: FxHashMap::default(),
            queue: VecDeque::new(),
            subtypes: FxHashMap::default(),
        };
        let starts: Vec<_> =
            if search.is_by_type { vec![from] } else { self.with_members(from).collect() };
        search.arrivals.extend(starts.iter().map(|&start| (start, None)));
        search.queue.extend(&starts);
        for &start in &starts {
            self.subtypes(start)
                .into_iter()
                .for_each(|edge| search.arrive(start, &[search.hop(edge, true)]));
        }
        while let Some(stop) = search.queue.pop_front() {
            if stop == to || self.type_of(stop) == to {
                return Ok(search.hops_to(stop));
            }
            search.leave(stop);
        }
        Err(search.failure())
    }
}

impl<'g> Search<'g, '_> {
    fn stop_at(&self, node: NodeId) -> NodeId {
        if self.is_by_type { self.graph.type_of(node) } else { node }
    }

    fn hop(&self, edge: &Edge, is_dispatch: bool) -> Hop {
        Hop {
            node: self.stop_at(if is_dispatch { edge.source } else { edge.target }),
            edge: *edge,
            is_dispatch,
        }
    }

    fn arrive(&mut self, from: NodeId, hops: &[Hop]) {
        let Some(&Hop { node, .. }) = hops.last() else { return };
        if !self.arrivals.contains_key(&node)
            && (self.allows_tests || !self.graph.nodes[node].in_test)
        {
            let moving = hops.iter().filter(|hop| hop.node != from);
            self.arrivals.insert(node, Some((from, moving.copied().collect())));
            self.queue.push_back(node);
        }
    }

    fn leave(&mut self, stop: NodeId) {
        let graph = self.graph;
        let parts: Vec<_> =
            if self.is_by_type { graph.with_members(stop).collect() } else { vec![stop] };
        let runs_code = |edge: &Edge| {
            edge.kind == EdgeKind::Calls
                || edge.kind == EdgeKind::References
                    && edge.runs != Runs::Nothing
                    && !graph.nodes[edge.target].is_type
        };
        let mut edges: Vec<_> = parts.into_iter().flat_map(|part| graph.edges_from(part)).collect();
        edges.retain(|edge| {
            if self.is_by_type { edge.kind != EdgeKind::Handles } else { runs_code(edge) }
        });
        edges.sort_by_key(|edge| edge.kind);
        for edge in edges {
            let hop = self.hop(edge, false);
            self.arrive(stop, &[hop]);
            let (owner, target) = (graph.type_of(edge.target), &graph.nodes[edge.target]);
            if edge.kind == EdgeKind::Injects || runs_code(edge) && !target.is_type {
                let below = self
                    .subtypes
                    .entry(edge.target)
                    .or_insert_with(|| graph.subtypes(edge.target))
                    .clone();
                for below in below {
                    if !self.arrivals.contains_key(&self.stop_at(below.source))
                        && graph.can_run(edge, below.source)
                    {
                        self.arrive(stop, &[hop, self.hop(below, true)]);
                    }
                }
            }
            let creates = edge.kind == EdgeKind::Calls
                && (target.is_type || target.entity().is_some_and(|it| it.kind() == "constructor"));
            for handling in creates
                .then(|| graph.edges_to(owner))
                .into_iter()
                .flatten()
                .filter(|edge| edge.kind == EdgeKind::Handles)
            {
                self.arrive(stop, &[hop, self.hop(handling, true)]);
            }
        }
    }

    fn hops_to(&self, mut stop: NodeId) -> Vec<Hop> {
        let mut path = Vec::new();
        while let Some((before, hops)) = &self.arrivals[&stop] {
            path.extend(hops.iter().rev());
            stop = *before;
        }
        path.reverse();
        path
    }

    fn failure(&self) -> NoPath {
        let graph = self.graph;
        let is_reached = |node: NodeId| self.arrivals.contains_key(&self.stop_at(node));
        let others = (0..graph.nodes.len())
            .filter(|&node| !is_reached(node))
            .filter_map(|node| graph.nodes[node].entity());
        let names: FxHashSet<_> = others.flat_map(super::Doubt::keys_of).collect();
        let doubts = graph.doubts.iter().filter(|doubt| {
            is_reached(doubt.source) && names.contains(&(doubt.name, doubt.is_extension_only))
        });
        NoPath { reached: self.arrivals.values().flatten().count(), doubts: doubts.count() }
    }
}
