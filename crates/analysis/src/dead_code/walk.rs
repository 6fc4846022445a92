//! Spreads life through the graph, from what is spared to all that it uses.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{At, EntityKind};

use super::sparing::Spared;
use crate::graph::{AsideKind, EdgeKind, Graph, NodeId, Sought};

const BY_NAME: &str = "may be meant by an unresolved name in";
const BY_BASE: &str = "implements or overrides";

/// Why a node is alive.
#[derive(Clone, Copy)]
pub(super) struct Life {
    /// The node that keeps it alive. One that is spared has none.
    pub by: Option<NodeId>,
    /// This reads between the two names: `Cart.Add` *used by* `Checkout.Run`.
    pub reason: &'static str,
    pub at: Option<At>,
}

impl Life {
    fn spared(reason: &'static str) -> Self {
        Self { by: None, reason, at: None }
    }

    fn through(node: NodeId, reason: &'static str) -> Self {
        Self { by: Some(node), reason, at: None }
    }
}

/// Nodes that come alive once another does, by that other. Those under `None` wait for nothing.
type Waiting = FxHashMap<Option<NodeId>, Vec<(NodeId, Life)>>;

struct Walk<'a, 's> {
    graph: &'a Graph<'s>,
    spared: &'a [Option<Spared>],
    lives: Vec<Option<Life>>,
    /// The walk is breadth first, so that each node gets its shortest explanation.
    queue: VecDeque<(NodeId, Life)>,
    waiting: Waiting,
}

/// For each node, why it is alive, if it is.
pub(super) fn lives(graph: &Graph, spared: &[Option<Spared>]) -> Vec<Option<Life>> {
    let mut roots = Vec::new();
    for (node, spared) in spared.iter().enumerate() {
        if let Some(Spared::Always(reason)) = spared {
            roots.push((node, Life::spared(reason)));
        }
    }
    // Production code explains better than a test does why something is needed.
    roots.sort_by_key(|&(node, _)| graph.nodes[node].in_test);

    let mut waiting = Waiting::default();
    add_asides(graph, &mut waiting);
    add_namesakes(graph, &mut waiting);
    let lives = vec![None; graph.nodes.len()];
    let mut walk = Walk { graph, spared, lives, queue: roots.into(), waiting };
    walk.release(None);
    while let Some((node, life)) = walk.queue.pop_front() {
        walk.visit(node, life);
    }
    walk.lives
}

impl Walk<'_, '_> {
    fn is_alive(&self, node: NodeId) -> bool {
        self.lives[node].is_some()
    }

    fn release(&mut self, awaited: Option<NodeId>) {
        self.queue.extend(self.waiting.remove(&awaited).unwrap_or_default());
    }

    fn visit(&mut self, node: NodeId, life: Life) {
        if self.is_alive(node) {
            return;
        }
        // An unresolved `x.Save()` can mean `Cart.Save` only if there can be a `Cart`.
        if life.reason == BY_NAME
            && let Some(class) = self.class_needed_for(node)
            && !self.is_alive(class)
        {
            self.waiting.entry(Some(class)).or_default().push((node, life));
            return;
        }
        self.lives[node] = Some(life);

        let graph = self.graph;
        for edge in graph.edges_from(node) {
            if edge.kind != EdgeKind::Handles && !self.is_alive(edge.target) {
                let reason = if edge.kind.is_subtyping() { "extended by" } else { "used by" };
                self.queue.push_back((edge.target, Life { by: Some(node), reason, at: edge.at }));
            }
        }
        if let Some(owner) = graph.nodes[node].owner {
            self.queue.push_back((owner, Life::through(node, "declares")));
        }
        self.release(Some(node));
        // An override lives once both its base member and its own type do, whichever is later.
        if graph.nodes[node].is_type {
            self.visit_members(node);
        } else {
            self.visit_overrides(node);
        }
    }

    /// The type that must be alive before a name alone can mean a member. An extension is used
    /// without its class.
    fn class_needed_for(&self, node: NodeId) -> Option<NodeId> {
        let node = &self.graph.nodes[node];
        let entity = node.entity()?;
        if entity.member().is_none() || entity.is_extension() { None } else { node.owner }
    }

    fn visit_members(&mut self, class: NodeId) {
        let graph = self.graph;
        for member in graph.members(class) {
            if let Some(Spared::WithType(reason)) = self.spared[member] {
                self.queue.push_back((member, Life::spared(reason)));
            }
            let mut bases = graph.edges_from(member).filter(|edge| edge.kind.is_subtyping());
            if let Some(base) = bases.find(|edge| self.is_alive(edge.target)) {
                self.queue.push_back((member, Life::through(base.target, BY_BASE)));
            }
        }
    }

    fn visit_overrides(&mut self, member: NodeId) {
        let graph = self.graph;
        for edge in graph.edges_to(member) {
            if edge.kind.is_subtyping() && self.is_alive(graph.type_of(edge.source)) {
                self.queue.push_back((edge.source, Life::through(member, BY_BASE)));
            }
        }
    }
}

/// Adds what nodes keep alive without an edge.
fn add_asides(graph: &Graph, waiting: &mut Waiting) {
    for aside in &graph.asides {
        let (by, reason) = match aside.kind {
            AsideKind::AssemblyAttribute => (None, "an assembly's attribute names it"),
            AsideKind::Candidate => (aside.source, "may be meant by an unresolved call in"),
            AsideKind::Contract => (aside.source, "implements a compiled interface for"),
            AsideKind::Effect => {
                (aside.source.map(|field| graph.type_of(field)), "called by an initializer of")
            }
            AsideKind::Doc | AsideKind::Using | AsideKind::Handle => continue,
        };
        waiting
            .entry(by)
            .or_default()
            .push((aside.target, Life { by, reason, at: Some(aside.at) }));
    }
}

/// Adds what the unresolved names in each node could mean.
fn add_namesakes(graph: &Graph, waiting: &mut Waiting) {
    struct Namesake {
        node: NodeId,
        is_private: bool,
    }

    let mut namesakes: FxHashMap<Sought, Vec<Namesake>> =
        graph.doubts.iter().map(|doubt| (doubt.sought, Vec::new())).collect();
    for (node, declared) in graph.nodes.iter().enumerate() {
        let Some(entity) = declared.entity() else { continue };
        for sought in Sought::for_entity(entity) {
            if let Some(found) = namesakes.get_mut(&sought)
                && entity.kind() != EntityKind::Constructor
            {
                found.push(Namesake { node, is_private: entity.is_private() });
            }
        }
    }
    let outermost_type = |node| graph.nesting(node).last();
    let mut seen = FxHashSet::default();
    for doubt in graph.doubts.iter().filter(|doubt| seen.insert((doubt.source, doubt.sought))) {
        let life = Life { by: Some(doubt.source), reason: BY_NAME, at: Some(doubt.at) };
        for &Namesake { node, is_private } in &namesakes[&doubt.sought] {
            if !is_private || outermost_type(node) == outermost_type(doubt.source) {
                waiting.entry(life.by).or_default().push((node, life));
            }
        }
    }
}
