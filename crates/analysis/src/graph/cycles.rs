//! The cycles among namespaces and among projects.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::rollup::Rollup;
use super::{Edge, Graph, Level, Tests};

/// Groups that can all reach one another.
pub struct Cycle {
    /// Their names, sorted.
    pub groups: Vec<String>,
    /// One shortest round among them: each group, and an edge from it to the next.
    pub round: Vec<(String, Edge)>,
}

impl Graph<'_> {
    /// The cycles outside the tests, the largest first.
    pub fn namespace_cycles(&self) -> Vec<Cycle> {
        let rollup = self.rolled_up(Level::Namespace, Tests::LeftOut);
        let linked = DiGraph::<(), (), usize>::from_edges(rollup.links.keys().copied());
        let mut cycles = Vec::new();
        for component in kosaraju_scc(&linked).into_iter().filter(|it| it.len() > 1) {
            let mut members: Vec<_> = component.into_iter().map(NodeIndex::index).collect();
            members.sort_unstable();
            cycles.push(Cycle {
                round: shortest_round(&rollup, members[0]),
                groups: members.into_iter().map(|at| rollup.groups[at].clone()).collect(),
            });
        }
        cycles.sort_by(|a, b| {
            b.groups.len().cmp(&a.groups.len()).then_with(|| a.groups.cmp(&b.groups))
        });
        cycles
    }

    /// One sentence for each ring of project references. The loader has cut them, as no compiler
    /// could follow one.
    pub fn project_cycles(&self) -> Vec<String> {
        let Some(snapshot) = self.snapshot else { return Vec::new() };
        let mut found = Vec::new();
        for cycle in snapshot.load_diagnostics().iter().filter(|it| it.code == "reference_cycle") {
            let project = cycle.project.map_or("", |id| &snapshot.solution().project(id).name);
            found.push(format!("in {project}, {}", snapshot.shorten_paths(&cycle.message)));
        }
        found.dedup();
        found
    }
}

/// Searches breadth first from a group until the search is back at it.
fn shortest_round(rollup: &Rollup, start: usize) -> Vec<(String, Edge)> {
    // For each group that was reached, this has the group before it and the edge between.
    let mut arrivals = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while !arrivals.contains_key(&start)
        && let Some(from) = queue.pop_front()
    {
        for (&(_, to), link) in rollup.links.range((from, 0)..=(from, usize::MAX)) {
            if let Entry::Vacant(arrival) = arrivals.entry(to) {
                arrival.insert((from, link.first));
                queue.push_back(to);
            }
        }
    }
    let mut round = Vec::new();
    let mut group = start;
    while let Some(&(from, edge)) = arrivals.get(&group) {
        round.push((rollup.groups[from].clone(), edge));
        if from == start {
            break;
        }
        group = from;
    }
    round.reverse();
    round
}
