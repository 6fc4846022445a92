//! The shortest path between two nodes: from type to type, or from member to member.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sharpsight_navigation::At;

use super::{Edge, EdgeKind, Graph, How, MayRun, NodeId, Run, Stop};

#[derive(Clone, Copy)]
pub struct Hop {
    /// Where it arrives.
    pub node: NodeId,
    /// `CALLS`, `IMPLEMENTED_BY`
    pub relation: &'static str,
    pub at: Option<At>,
}

impl Hop {
    fn along(edge: &Edge) -> Self {
        Self { node: edge.target, relation: edge.kind.name(), at: edge.at }
    }

    /// The hop to an implementation, an override or a derived type.
    fn against(edge: &Edge) -> Self {
        let relation = match edge.kind {
            EdgeKind::Implements => "IMPLEMENTED_BY",
            EdgeKind::Inherits => "INHERITED_BY",
            _ => "OVERRIDDEN_BY",
        };
        Self { node: edge.source, relation, at: edge.at }
    }
}

pub struct NoPath {
    /// How many types, or members, can be reached.
    pub reached: usize,
    /// The unresolved sites among them that could mean something that was not reached.
    pub doubts: usize,
}

/// A breadth-first search. Its stops are types if both ends are, and members otherwise.
struct Search<'r, 's> {
    relation: &'r MayRun<'r, 's>,
    graph: &'r Graph<'s>,
    is_by_type: bool,
    /// Mocks are on a path only if one of its ends is a test.
    allows_tests: bool,
    /// Whether to follow what a container, a serializer or reflection may do.
    allows_frameworks: bool,
    /// How each stop was first reached. The starts have `None`.
    arrivals: FxHashMap<Stop, Option<Arrival>>,
    queue: VecDeque<Stop>,
}

struct Arrival {
    from: Stop,
    hops: Vec<Hop>,
}

impl MayRun<'_, '_> {
    /// Between two types any dependency is a hop; otherwise only what may run code is. A call counts
    /// as one step of the search, whichever implementation it runs. A path through what a framework
    /// may call is given only where there is no other.
    pub fn path(&self, from: NodeId, to: NodeId) -> Result<Vec<Hop>, NoPath> {
        self.search(from, to, false).or_else(|failure| self.search(from, to, true).or(Err(failure)))
    }

    fn search(
        &self,
        from: NodeId,
        to: NodeId,
        allows_frameworks: bool,
    ) -> Result<Vec<Hop>, NoPath> {
        let graph = self.graph;
        let mut search = Search {
            relation: self,
            graph,
            is_by_type: graph.nodes[from].is_type && graph.nodes[to].is_type,
            allows_tests: graph.nodes[from].in_test || graph.nodes[to].in_test,
            allows_frameworks,
            arrivals: FxHashMap::default(),
            queue: VecDeque::new(),
        };
        let starts: Vec<_> =
            if search.is_by_type { vec![from] } else { graph.with_members(from).collect() };
        search.arrivals.extend(starts.iter().map(|&start| (Stop::Code(start), None)));
        search.queue.extend(starts.iter().copied().map(Stop::Code));
        for &start in &starts {
            for edge in graph.subtypes(start) {
                search.arrive(Stop::Code(start), Stop::Code(edge.source), vec![Hop::against(edge)]);
            }
        }
        while let Some(stop) = search.queue.pop_front() {
            let node = stop.node();
            if stop.is_code() && (node == to || graph.type_of(node) == to) {
                return Ok(search.hops_to(stop));
            }
            if search.is_by_type {
                search.leave_type(node);
            } else {
                search.leave(stop);
            }
        }
        Err(search.failure())
    }
}

impl Search<'_, '_> {
    fn level(&self, node: NodeId) -> NodeId {
        if self.is_by_type { self.graph.type_of(node) } else { node }
    }

    /// Records that some hops lead from a stop to another, unless that has been reached before.
    fn arrive(&mut self, from: Stop, to: Stop, mut hops: Vec<Hop>) {
        let to = if self.is_by_type { Stop::Code(self.level(to.node())) } else { to };
        let is_barred = self.graph.nodes[to.node()].in_test && !self.allows_tests;
        if is_barred || self.arrivals.contains_key(&to) {
            return;
        }
        for hop in &mut hops {
            hop.node = self.level(hop.node);
        }
        hops.retain(|hop| Stop::Code(hop.node) != from);
        self.arrivals.insert(to, Some(Arrival { from, hops }));
        self.queue.push_back(to);
    }

    fn leave(&mut self, stop: Stop) {
        for run in self.relation.runs_from(stop) {
            let is_shown_by_code = matches!(run.how, How::Message { .. } | How::Request);
            let is_allowed = self.allows_frameworks || is_shown_by_code || !run.how.is_possible();
            if is_allowed && !self.arrivals.contains_key(&run.to) {
                self.arrive(stop, run.to, self.hops_of(&run));
            }
        }
    }

    fn leave_type(&mut self, class: NodeId) {
        let (graph, from) = (self.graph, Stop::Code(class));
        let all = graph.with_members(class).flat_map(|part| graph.edges_from(part));
        let mut edges: Vec<_> = all.filter(|edge| edge.kind != EdgeKind::Handles).collect();
        edges.sort_by_key(|edge| edge.kind);
        for edge in edges {
            self.arrive(from, Stop::Code(edge.target), vec![Hop::along(edge)]);
            if edge.kind == EdgeKind::Injects {
                for below in graph.subtypes(edge.target) {
                    let hops = vec![Hop::along(edge), Hop::against(below)];
                    self.arrive(from, Stop::Code(below.source), hops);
                }
            }
        }
        for part in graph.with_members(class) {
            for run in self.relation.runs_from(Stop::Code(part)) {
                if run.to.is_code() && (self.allows_frameworks || run.how != How::Reflection) {
                    self.arrive(from, run.to, self.hops_of(&run));
                }
            }
        }
    }

    fn hops_of(&self, run: &Run) -> Vec<Hop> {
        let graph = self.graph;
        let node = run.to.node();
        let first = Hop { node: run.via.unwrap_or(node), relation: run.how.name(), at: run.at };
        match run.how {
            How::Dispatch(_) | How::Bus(_) => {
                let below = graph.subtypes(first.node).into_iter().find(|it| it.source == node);
                [first].into_iter().chain(below.map(Hop::against)).collect()
            }
            How::Message { .. } => {
                let makes_it =
                    |it: &&Edge| graph.creates(it) && graph.type_of(it.target) == first.node;
                let creation = graph.edges_from(run.from.node()).find(makes_it);
                let handling = Hop { node, relation: "HANDLED_BY", at: graph.declared_at(node) };
                vec![creation.map_or(first, Hop::along), handling]
            }
            _ if run.to.is_code() => {
                vec![Hop { node, at: run.at.or_else(|| graph.declared_at(node)), ..first }]
            }
            _ if run.at.is_some() => vec![Hop { node, relation: "REFERENCES", ..first }],
            _ => Vec::new(),
        }
    }

    fn hops_to(&self, mut stop: Stop) -> Vec<Hop> {
        let mut path: Vec<Hop> = Vec::new();
        while let Some(arrival) = &self.arrivals[&stop] {
            path.extend(arrival.hops.iter().rev());
            stop = arrival.from;
        }
        path.reverse();
        path.dedup_by_key(|hop| hop.node);
        path
    }

    fn failure(&self) -> NoPath {
        let is_reached = |node: NodeId| self.arrivals.contains_key(&Stop::Code(self.level(node)));
        let others = (0..self.graph.nodes.len()).filter(|&node| !is_reached(node));
        let doubts = self.graph.doubts_that_may_mean(others).filter(|it| is_reached(it.source));
        let reached = self.arrivals.iter().filter(|(stop, how)| stop.is_code() && how.is_some());
        NoPath { reached: reached.count(), doubts: doubts.count() }
    }
}
