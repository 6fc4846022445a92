//! The graph rolled up to types, namespaces or projects, and the cycles in it.

use std::collections::{BTreeMap, VecDeque};

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use sharpsight_project::Diagnostic;
use sharpsight_semantic::Symbol;

use super::{Edge, Graph, NodeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Type,
    Namespace,
    Project,
}

/// Groups that can all reach one another.
pub struct Cycle {
    /// Sorted.
    pub groups: Vec<String>,
    /// One shortest round among them: each group, and an edge from it to the next.
    pub round: Vec<(String, Edge)>,
}

/// The groups, sorted; and for each pair of their positions, how many edges join them, and the
/// first.
pub(super) struct Rollup {
    pub groups: Vec<String>,
    pub links: BTreeMap<(usize, usize), (usize, Edge)>,
}

impl Graph<'_> {
    fn group_of(&self, node: NodeId, level: Level) -> Option<String> {
        let entity = self.nodes[node].entity()?;
        Some(match (level, entity.symbol) {
            (Level::Project, _) => entity.location()?.project.to_owned(),
            (Level::Namespace, Symbol::Type(id)) => {
                match entity.model().type_def(id).namespace.as_str() {
                    "" => "(global)".to_owned(),
                    namespace => namespace.to_owned(),
                }
            }
            _ => entity.full_name(),
        })
    }

    pub(super) fn rolled_up(&self, level: Level, includes_tests: bool) -> Rollup {
        let types = (0..self.nodes.len()).filter(|&node| {
            self.nodes[node].is_type && (includes_tests || !self.nodes[node].in_test)
        });
        let named: Vec<_> =
            types.filter_map(|node| Some((node, self.group_of(node, level)?))).collect();
        let mut groups: Vec<_> = named.iter().map(|(_, group)| group.clone()).collect();
        groups.sort();
        groups.dedup();
        let positions: FxHashMap<_, _> = named
            .iter()
            .map(|(node, name)| (*node, groups.partition_point(|group| group < name)))
            .collect();
        let mut links = BTreeMap::new();
        for edge in &self.edges {
            let group = |node| positions.get(&self.type_of(node)).copied();
            if let Some(pair) =
                group(edge.source).zip(group(edge.target)).filter(|(from, to)| from != to)
            {
                links.entry(pair).or_insert((0, *edge)).0 += 1;
            }
        }
        Rollup { groups, links }
    }

    /// Among code that is not tests; the largest first.
    pub fn namespace_cycles(&self) -> Vec<Cycle> {
        let rollup = self.rolled_up(Level::Namespace, false);
        let mut linked = DiGraph::<(), (), usize>::default();
        rollup.groups.iter().for_each(|_| _ = linked.add_node(()));
        rollup.links.keys().for_each(|&(from, to)| {
            _ = linked.add_edge(NodeIndex::new(from), NodeIndex::new(to), ())
        });
        let components = petgraph::algo::kosaraju_scc(&linked)
            .into_iter()
            .filter(|component| component.len() > 1);
        let cycle = |component: Vec<NodeIndex<usize>>| {
            let mut members: Vec<_> = component.into_iter().map(NodeIndex::index).collect();
            members.sort_unstable();
            Cycle {
                round: rollup.round_from(members[0]),
                groups: members.into_iter().map(|at| rollup.groups[at].clone()).collect(),
            }
        };
        let mut cycles: Vec<_> = components.map(cycle).collect();
        cycles.sort_by(|a, b| {
            b.groups.len().cmp(&a.groups.len()).then_with(|| a.groups.cmp(&b.groups))
        });
        cycles
    }

    /// One sentence for each ring of project references. The loader has cut them, as no compiler
    /// could follow one.
    pub fn project_cycles(&self) -> Vec<String> {
        let Some(snapshot) = self.snapshot else { return Vec::new() };
        let is_cycle = |diagnostic: &&Diagnostic| diagnostic.code == "reference_cycle";
        let describe = |cycle: &Diagnostic| {
            let project = cycle.project.map_or("", |id| &snapshot.solution().project(id).name);
            format!("in {project}, {}", snapshot.shorten_paths(&cycle.message))
        };
        let mut found: Vec<_> =
            snapshot.diagnostics().iter().filter(is_cycle).map(describe).collect();
        found.dedup();
        found
    }
}

impl Rollup {
    fn round_from(&self, start: usize) -> Vec<(String, Edge)> {
        let (mut before, mut queue) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(from) = queue.pop_front().filter(|_| !before.contains_key(&start)) {
            for (&(_, to), &(_, edge)) in self.links.range((from, 0)..=(from, usize::MAX)) {
                before.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    (from, edge)
                });
            }
        }
        let steps = std::iter::successors(before.get(&start), |(from, _)| {
            before.get(from).filter(|_| *from != start)
        });
        let mut round: Vec<_> =
            steps.map(|&(from, edge)| (self.groups[from].clone(), edge)).collect();
        round.reverse();
        round
    }
}
