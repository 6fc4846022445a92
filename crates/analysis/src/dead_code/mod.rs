//! What nothing reaches: a walk over the graph from all that is used from outside it.

mod judge;
mod reflection;
mod tables;
mod words;

pub(crate) use judge::has_telling_attribute;

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_frameworks::{Context, Registration, find_registrations};
use sharpsight_navigation::{AnalysisError, At, Entity, Location};
use sharpsight_workspace::{Control, Snapshot};

use crate::graph::{AsideKind, Doubt, EdgeKind, Graph, NodeId};
use judge::{Judge, Spared};

/// What may be a candidate besides private and internal code.
#[derive(Default)]
pub struct DeadCodeQuery {
    pub public_types: bool,
    pub public_members: bool,
    pub tests: bool,
    /// What is asked about, which is not spared just for being public.
    pub subject: Option<NodeId>,
}

pub struct Candidate<'s> {
    pub entity: Entity<'s>,
    /// Why it may be needed after all; none for high confidence.
    pub doubt: Option<&'static str>,
    /// The dead code that uses it.
    pub kept_alive_by: Vec<Entity<'s>>,
}

/// One link of the chain that keeps something alive.
pub struct Keeper<'s> {
    pub entity: Entity<'s>,
    /// What the next link does to it, or for the last, why it is spared.
    pub reason: &'static str,
    pub site: Option<Location<'s>>,
}

#[derive(Clone, Copy)]
struct Life {
    by: Option<NodeId>,
    reason: &'static str,
    at: Option<At>,
}

pub struct Liveness<'g, 's> {
    judge: Judge<'g, 's>,
    lives: Vec<Option<Life>>,
    /// What is named only in a way that keeps nothing alive, or whose initializer has effects.
    cautions: FxHashMap<NodeId, &'static str>,
}

impl<'g, 's> Liveness<'g, 's> {
    pub fn of(
        graph: &'g Graph<'s>,
        snapshot: &'s Snapshot,
        query: &'g DeadCodeQuery,
        control: &'s Control,
    ) -> Result<Self, AnalysisError> {
        control.report("Finding what is reached");
        let is_attributed =
            |&node: &NodeId| graph.nodes[node].entity().is_some_and(judge::has_telling_attribute);
        let attributed: Vec<_> =
            (0..graph.nodes.len()).into_par_iter().filter(is_attributed).collect();
        let named =
            attributed.iter().flat_map(|&node| graph.edges_from(node)).map(|edge| edge.target);
        let models =
            named.chain(attributed.iter().copied()).filter(|&node| graph.nodes[node].is_type);
        let reflection = reflection::Reflection::of(graph, snapshot, models, control)?;
        let judge = Judge {
            graph,
            cx: Context::new(snapshot, control),
            query,
            words: words::Words::of(snapshot),
            reflection,
        };
        let spared: Vec<_> =
            (0..graph.nodes.len()).into_par_iter().map(|node| judge.spares(node)).collect();
        control.check()?;
        let caution = |aside: &crate::graph::Aside| match aside.kind {
            AsideKind::Doc => Some((aside.target, "a doc comment names it")).filter(|_| {
                aside.source.is_none_or(|from| graph.nesting(from).all(|it| it != aside.target))
            }),
            AsideKind::Using => Some((aside.target, "a using directive names it")),
            AsideKind::Effect => Some((aside.source?, "its initializer runs code")),
            AsideKind::Candidate => Some((aside.target, "a call that does not bind may mean it")),
            _ => None,
        };
        Ok(Self {
            lives: walk(graph, &spared),
            cautions: graph.asides.iter().filter_map(caution).collect(),
            judge,
        })
    }

    /// In order of position. A dead type stands for its members.
    pub fn candidates(&self) -> Vec<Candidate<'s>> {
        let graph = self.judge.graph;
        let is_outermost = |&node: &NodeId| {
            graph.nodes[node].owner.is_none_or(|owner| self.lives[owner].is_some())
        };
        let mut found: Vec<_> = (0..graph.nodes.len())
            .into_par_iter()
            .filter(is_outermost)
            .filter_map(|node| self.candidate(node))
            .collect();
        found.sort_by_cached_key(|candidate| candidate.entity.sort_key());
        found
    }

    /// The registrations all of whose consumers are dead. Each still keeps its own classes alive.
    pub fn idle_registrations(&self) -> Result<Vec<Registration<'s>>, AnalysisError> {
        let mut found = find_registrations(self.judge.cx.snapshot, self.judge.cx.control)?.found;
        found.retain(|registration| {
            let consumers = &registration.consumers;
            !consumers.is_empty() && consumers.iter().all(|user| !self.is_alive(user.entity))
        });
        Ok(found)
    }

    fn is_alive(&self, entity: Entity) -> bool {
        self.judge.graph.find(entity).map_or(true, |node| self.lives[node].is_some())
    }

    pub fn candidate(&self, node: NodeId) -> Option<Candidate<'s>> {
        let graph = self.judge.graph;
        let entity = graph.nodes[node].entity().filter(|_| self.lives[node].is_none())?;
        let mut parts = vec![node];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(&graph.children[part]);
            next += 1;
        }
        let is_outside = |&user: &NodeId| graph.nesting(user).all(|around| around != node);
        let users = parts
            .iter()
            .flat_map(|&part| graph.edges_to(part))
            .map(|edge| edge.source)
            .filter(is_outside);
        let kept_alive_by =
            sharpsight_navigation::distinct(users.filter_map(|user| graph.nodes[user].entity()));
        let has_base =
            !entity.is_type() && graph.edges_from(node).any(|edge| edge.kind.is_subtyping());
        let doubt = match () {
            () if !kept_alive_by.is_empty() => Some("only dead code uses it"),
            () if has_base => Some("it implements or overrides a member that nothing uses"),
            () => self.cautions.get(&node).copied().or_else(|| self.judge.doubt(node)),
        };
        Some(Candidate { entity, doubt, kept_alive_by })
    }

    /// From a node to what is used from outside; empty if it is dead.
    pub fn keepers(&self, node: NodeId) -> Vec<Keeper<'s>> {
        let graph = self.judge.graph;
        let keeper = |node: NodeId| {
            let life = self.lives[node]?;
            Some(Keeper {
                entity: graph.nodes[node].entity()?,
                reason: life.reason,
                site: life.at.and_then(|at| graph.locate(at)),
            })
        };
        std::iter::successors(Some(node), |&node| self.lives[node]?.by).filter_map(keeper).collect()
    }

    /// How many declarations each reason has spared that nothing uses.
    pub fn spared(&self) -> Vec<(&'static str, usize)> {
        let graph = self.judge.graph;
        let mut counts = std::collections::BTreeMap::new();
        for node in (0..graph.nodes.len()).filter(|&node| {
            graph.with_members(node).all(|part| graph.edges_to(part).next().is_none())
        }) {
            if let Some(Spared::Always(reason) | Spared::WithType(reason)) =
                self.judge.spares(node).filter(|_| self.lives[node].is_some())
            {
                *counts.entry(reason).or_default() += 1;
            }
        }
        counts.into_iter().collect()
    }
}

const BY_NAME: &str = "may be meant by an unresolved name in";

/// The type that must be alive before a name alone can mean this member. An extension is used
/// without its class.
fn gate(graph: &Graph, node: NodeId) -> Option<NodeId> {
    let entity = graph.nodes[node].entity()?;
    let (model, id) = (entity.model(), entity.member()?);
    let is_extension = model.member(id).flags.contains(sharpsight_semantic::MemberFlags::EXTENSION)
        || model.is_in_extension_block(id);
    graph.nodes[node].owner.filter(|_| !is_extension)
}

fn walk(graph: &Graph, spared: &[Option<Spared>]) -> Vec<Option<Life>> {
    let mut unseen = unseen_uses(graph);
    let mut lives = vec![None; graph.nodes.len()];
    let root = |(node, spared): (NodeId, &Option<Spared>)| match spared {
        Some(Spared::Always(reason)) => Some((node, Life { by: None, reason, at: None })),
        _ => None,
    };
    let mut queue: VecDeque<_> = spared.iter().enumerate().filter_map(root).collect();
    // Production code explains better than a test does why something is needed.
    queue.make_contiguous().sort_by_key(|&(node, _)| graph.nodes[node].in_test);
    queue.extend(unseen.remove(&None).unwrap_or_default());
    while let Some((node, life)) = queue.pop_front() {
        if lives[node].is_some() {
            continue;
        }
        if let Some(owner) = (life.reason == BY_NAME)
            .then(|| gate(graph, node))
            .flatten()
            .filter(|&owner| lives[owner].is_none())
        {
            unseen.entry(Some(owner)).or_default().push((node, life));
            continue;
        }
        lives[node] = Some(life);
        let by_it = |reason, at| Life { by: Some(node), reason, at };
        let is_alive = |node: NodeId| lives[node].is_some();
        let uses = graph
            .edges_from(node)
            .filter(|edge| edge.kind != EdgeKind::Handles && !is_alive(edge.target));
        queue.extend(uses.map(|edge| {
            (
                edge.target,
                by_it(if edge.kind.is_subtyping() { "extended by" } else { "used by" }, edge.at),
            )
        }));
        queue.extend(graph.nodes[node].owner.map(|owner| (owner, by_it("declares", None))));
        queue.extend(unseen.remove(&Some(node)).unwrap_or_default());
        if !graph.nodes[node].is_type {
            let below = graph
                .edges_to(node)
                .filter(|edge| edge.kind.is_subtyping() && is_alive(graph.type_of(edge.source)));
            queue.extend(below.map(|edge| (edge.source, by_it("implements or overrides", None))));
        }
        for &child in graph.children[node].iter().filter(|&&child| !graph.nodes[child].is_type) {
            if let Some(Spared::WithType(reason)) = spared[child] {
                queue.push_back((child, Life { by: None, reason, at: None }));
            }
            let base = graph
                .edges_from(child)
                .find(|edge| edge.kind.is_subtyping() && is_alive(edge.target));
            queue.extend(base.map(|edge| {
                (child, Life { by: Some(edge.target), reason: "implements or overrides", at: None })
            }));
        }
    }
    lives
}

/// What each node may use beyond its edges; under `None`, what the assemblies' attributes use.
fn unseen_uses(graph: &Graph) -> FxHashMap<Option<NodeId>, Vec<(NodeId, Life)>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    let mut add = |by, node, reason, at| {
        found.entry(by).or_default().push((node, Life { by, reason, at: Some(at) }))
    };
    for aside in &graph.asides {
        match aside.kind {
            AsideKind::AssemblyAttribute => {
                add(None, aside.target, "an assembly's attribute names it", aside.at)
            }
            AsideKind::Candidate => {
                add(aside.source, aside.target, "may be meant by an unresolved call in", aside.at)
            }
            AsideKind::Contract => {
                add(aside.source, aside.target, "implements a compiled interface for", aside.at)
            }
            AsideKind::Effect => add(
                aside.source.map(|field| graph.type_of(field)),
                aside.target,
                "called by an initializer of",
                aside.at,
            ),
            AsideKind::Doc | AsideKind::Using | AsideKind::Handle => {}
        }
    }
    let doubted: FxHashSet<_> =
        graph.doubts.iter().map(|doubt| (doubt.name, doubt.is_extension_only)).collect();
    let mut namesakes = FxHashMap::<_, Vec<_>>::default();
    for (node, entity) in
        graph.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.entity()?)))
    {
        for key in Doubt::keys_of(entity)
            .filter(|key| doubted.contains(key) && entity.kind() != "constructor")
        {
            namesakes.entry(key).or_default().push((node, entity.is_private()));
        }
    }
    let mut seen = FxHashSet::default();
    for doubt in graph
        .doubts
        .iter()
        .filter(|doubt| seen.insert((doubt.source, doubt.name, doubt.is_extension_only)))
    {
        for &(node, is_private) in
            namesakes.get(&(doubt.name, doubt.is_extension_only)).into_iter().flatten()
        {
            if !is_private || graph.nesting(node).last() == graph.nesting(doubt.source).last() {
                add(Some(doubt.source), node, BY_NAME, doubt.at);
            }
        }
    }
    found
}
