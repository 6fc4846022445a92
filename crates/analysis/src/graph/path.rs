//! The shortest path between two nodes: from type to type, or from member to member.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sharpsight_navigation::EntityKind;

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

/// A breadth-first search. Its *stops* are types if both ends are, and members otherwise.
struct Search<'g, 's> {
    graph: &'g Graph<'s>,
    is_by_type: bool,
    /// Mocks are on a path only if one of its ends is a test.
    allows_tests: bool,
    /// How each stop was first reached. The starts have `None`.
    arrivals: FxHashMap<NodeId, Option<Arrival>>,
    queue: VecDeque<NodeId>,
    /// A cache of [`Graph::subtypes`].
    subtypes: FxHashMap<NodeId, Vec<&'g Edge>>,
}

struct Arrival {
    from: NodeId,
    hops: Vec<Hop>,
}

impl Graph<'_> {
    /// Between two types any dependency is a hop; otherwise only what runs code is. A call counts
    /// as one step of the search, whichever implementation it runs.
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
            for edge in self.subtypes(start) {
                search.arrive(start, &[search.hop_against(edge)]);
            }
        }
        while let Some(stop) = search.queue.pop_front() {
            if stop == to || self.type_of(stop) == to {
                return Ok(search.hops_to(stop));
            }
            search.leave(stop);
        }
        Err(search.failure())
    }

    /// Whether an edge is a call, or a use of a property, field or event other than in `nameof`.
    fn runs_code(&self, edge: &Edge) -> bool {
        match edge.kind {
            EdgeKind::Calls => true,
            EdgeKind::References => edge.runs != Runs::Nothing && !self.nodes[edge.target].is_type,
            _ => false,
        }
    }

    /// Whether an edge is a `new`. A default constructor has its type's node.
    fn creates(&self, edge: &Edge) -> bool {
        let target = &self.nodes[edge.target];
        edge.kind == EdgeKind::Calls
            && (target.is_type
                || target.entity().is_some_and(|it| it.kind() == EntityKind::Constructor))
    }
}

impl<'g> Search<'g, '_> {
    fn stop_at(&self, node: NodeId) -> NodeId {
        if self.is_by_type { self.graph.type_of(node) } else { node }
    }

    fn hop_along(&self, edge: &Edge) -> Hop {
        Hop { node: self.stop_at(edge.target), edge: *edge, is_dispatch: false }
    }

    fn hop_against(&self, edge: &Edge) -> Hop {
        Hop { node: self.stop_at(edge.source), edge: *edge, is_dispatch: true }
    }

    /// Records that some hops lead from a stop to another, unless that has been reached before.
    fn arrive(&mut self, from: NodeId, hops: &[Hop]) {
        let Some(&Hop { node, .. }) = hops.last() else { return };
        let is_barred = self.graph.nodes[node].in_test && !self.allows_tests;
        if is_barred || self.arrivals.contains_key(&node) {
            return;
        }
        let hops = hops.iter().copied().filter(|hop| hop.node != from).collect();
        self.arrivals.insert(node, Some(Arrival { from, hops }));
        self.queue.push_back(node);
    }

    fn leave(&mut self, stop: NodeId) {
        let graph = self.graph;
        for edge in self.edges_from(stop) {
            let hop = self.hop_along(edge);
            self.arrive(stop, &[hop]);
            let runs_member = graph.runs_code(edge) && !graph.nodes[edge.target].is_type;
            if runs_member || edge.kind == EdgeKind::Injects {
                self.dispatch(stop, hop);
            }
            // Whoever creates a message is taken to send it.
            if graph.creates(edge) {
                let of_message = graph.edges_to(graph.type_of(edge.target));
                for handling in of_message.filter(|edge| edge.kind == EdgeKind::Handles) {
                    self.arrive(stop, &[hop, self.hop_against(handling)]);
                }
            }
        }
    }

    /// The edges by which the search may leave a stop, the most telling kinds first.
    fn edges_from(&self, stop: NodeId) -> Vec<&'g Edge> {
        let graph = self.graph;
        let mut edges: Vec<_> = if self.is_by_type {
            let all = graph.with_members(stop).flat_map(|part| graph.edges_from(part));
            all.filter(|edge| edge.kind != EdgeKind::Handles).collect()
        } else {
            graph.edges_from(stop).filter(|edge| graph.runs_code(edge)).collect()
        };
        edges.sort_by_key(|edge| edge.kind);
        edges
    }

    /// Goes on from a hop to the overrides and implementations that it can run.
    fn dispatch(&mut self, stop: NodeId, hop: Hop) {
        let graph = self.graph;
        let target = hop.edge.target;
        let subtypes = self.subtypes.entry(target).or_insert_with(|| graph.subtypes(target));
        for below in subtypes.clone() {
            let is_new = !self.arrivals.contains_key(&self.stop_at(below.source));
            if is_new && graph.can_run(&hop.edge, below.source) {
                self.arrive(stop, &[hop, self.hop_against(below)]);
            }
        }
    }

    fn hops_to(&self, mut stop: NodeId) -> Vec<Hop> {
        let mut path = Vec::new();
        while let Some(arrival) = &self.arrivals[&stop] {
            path.extend(arrival.hops.iter().rev());
            stop = arrival.from;
        }
        path.reverse();
        path
    }

    fn failure(&self) -> NoPath {
        let is_reached = |node: NodeId| self.arrivals.contains_key(&self.stop_at(node));
        let others = (0..self.graph.nodes.len()).filter(|&node| !is_reached(node));
        let doubts = self.graph.doubts_that_may_mean(others).filter(|it| is_reached(it.source));
        NoPath { reached: self.arrivals.values().flatten().count(), doubts: doubts.count() }
    }
}
