//! What nothing reaches: a walk over the graph from all that is used from outside it.
//!
//! `sparing` says what is alive without any use, such as `Main` or a controller. `walk` follows the
//! graph from there. What it does not reach is a candidate, and `doubting` says why deleting one
//! may still do harm. Both judge by what `words` and `reflection` have gathered, and by the
//! frameworks' links.

mod doubting;
mod judge;
mod reflection;
mod sparing;
mod walk;
mod words;

pub(crate) use sharpsight_frameworks::has_telling_attribute;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_frameworks::{Registration, find_registrations};
use sharpsight_navigation::{AnalysisError, Entity, Location, distinct};
use sharpsight_workspace::{Control, Snapshot};

use crate::graph::{AsideKind, Graph, NodeId};
use judge::Judge;
use sparing::Spared;
use walk::Life;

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
    /// Why it may be needed after all. Without a doubt, the confidence is high.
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

pub struct Liveness<'g, 's> {
    judge: Judge<'g, 's>,
    /// For each node, why it is alive, if it is.
    lives: Vec<Option<Life>>,
    /// The doubts about what is named only in a way that keeps nothing alive, and about fields
    /// whose initializers have effects.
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
        let judge = Judge::new(graph, snapshot, query, control)?;
        let spares = |node| control.check().map(|()| judge.spares(node));
        let spared: Vec<_> =
            (0..graph.nodes.len()).into_par_iter().map(spares).collect::<Result<_, _>>()?;
        control.check()?;
        Ok(Self { judge, lives: walk::lives(graph, &spared), cautions: cautions(graph) })
    }

    /// The candidates in order of position. A dead type stands for its members.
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

    /// Gives `None` for a node that is alive.
    pub fn candidate(&self, node: NodeId) -> Option<Candidate<'s>> {
        if self.lives[node].is_some() {
            return None;
        }
        let graph = self.judge.graph;
        let entity = graph.nodes[node].entity()?;
        let kept_alive_by = self.users_from_outside(node);
        let doubt = if !kept_alive_by.is_empty() {
            Some("only dead code uses it")
        } else if !entity.is_type() && graph.edges_from(node).any(|it| it.kind.is_subtyping()) {
            Some("it implements or overrides a member that nothing uses")
        } else {
            self.cautions.get(&node).copied().or_else(|| self.judge.doubt(node))
        };
        Some(Candidate { entity, doubt, kept_alive_by })
    }

    /// What uses a node or anything in it, and is not in it itself.
    fn users_from_outside(&self, node: NodeId) -> Vec<Entity<'s>> {
        let graph = self.judge.graph;
        let mut parts = vec![node];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(&graph.children[part]);
            next += 1;
        }
        let users = parts.iter().flat_map(|&part| graph.edges_to(part)).map(|edge| edge.source);
        let outside = users.filter(|&user| graph.nesting(user).all(|around| around != node));
        distinct(outside.filter_map(|user| graph.nodes[user].entity()))
    }

    /// The chain from a node to what is used from outside. It is empty if the node is dead.
    pub fn keepers(&self, node: NodeId) -> Vec<Keeper<'s>> {
        let graph = self.judge.graph;
        let mut chain = Vec::new();
        let mut next = Some(node);
        while let Some(node) = next
            && let Some(life) = self.lives[node]
        {
            if let Some(entity) = graph.nodes[node].entity() {
                let site = life.at.and_then(|at| graph.locate(at));
                chain.push(Keeper { entity, reason: life.reason, site });
            }
            next = life.by;
        }
        chain
    }

    /// How many declarations each reason has spared that nothing uses.
    pub fn spared(&self) -> BTreeMap<&'static str, usize> {
        let graph = self.judge.graph;
        let mut counts = BTreeMap::new();
        for node in 0..graph.nodes.len() {
            let is_used = graph.with_members(node).any(|it| graph.edges_to(it).next().is_some());
            if !is_used
                && self.lives[node].is_some()
                && let Some(Spared::Always(why) | Spared::WithType(why)) = self.judge.spares(node)
            {
                *counts.entry(why).or_default() += 1;
            }
        }
        counts
    }

    /// The registrations all of whose consumers are dead. Each still keeps its own classes alive.
    pub fn idle_registrations(&self) -> Result<Vec<Registration<'s>>, AnalysisError> {
        let is_dead =
            |entity| self.judge.graph.find(entity).is_ok_and(|node| self.lives[node].is_none());
        let mut found = find_registrations(self.judge.snapshot, self.judge.control)?.found;
        found.retain(|registration| {
            let consumers = &registration.consumers;
            !consumers.is_empty() && consumers.iter().all(|consumer| is_dead(consumer.entity))
        });
        Ok(found)
    }
}

fn cautions(graph: &Graph) -> FxHashMap<NodeId, &'static str> {
    let mut cautions = FxHashMap::default();
    for aside in &graph.asides {
        let is_inside_target = |source| graph.nesting(source).any(|around| around == aside.target);
        let (node, caution) = match (aside.kind, aside.source) {
            (AsideKind::Doc, source) if !source.is_some_and(is_inside_target) => {
                (aside.target, "a doc comment names it")
            }
            (AsideKind::Using, _) => (aside.target, "a using directive names it"),
            (AsideKind::Effect, Some(field)) => (field, "its initializer runs code"),
            (AsideKind::Candidate, _) => (aside.target, "a call that does not bind may mean it"),
            _ => continue,
        };
        cautions.insert(node, caution);
    }
    cautions
}
