//! Follows the relation "may run" backwards from some members, nearest first, into the tests.
//!
//! The search always goes to its end. A limit on the depth only decides which tests are listed, so
//! the answer can say whether any lie beyond it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use sharpsight_frameworks::test_frameworks::{
    DataSources, Scenarios, by_attribute, has_explicit_attribute, is_stored_in_instance,
    may_start_programs,
};
use sharpsight_frameworks::{Context, EntryKind};
use sharpsight_navigation::{
    AnalysisError, Blindness, Entity, EntitySet, ErrorKind, Reference, ReferenceKind, distinct,
    find_references,
};
use sharpsight_workspace::Control;

use super::arrival::Arrival;
use super::doubts::blindness_on_the_way;
use super::harvest::{Harvest, Route};
use super::targets::{TestTarget, TestTargets};
use crate::graph::{Graph, How, MayRun, NodeId, Run, Stop};

/// Why the tests of some entities are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// They were named, so a test stands for itself alone.
    Asked,
    /// They were edited. That also bears on the callers of a test, and on all who create the holder
    /// of a stored value.
    Changed,
}

/// Finds the tests with at most `max_depth` members between them and one of `entities`.
pub(super) fn trace<'s>(
    entities: &[Entity<'s>],
    occasion: Occasion,
    max_depth: usize,
    control: &'s Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    require_code(entities)?;
    let Some(first) = entities.first() else { return Ok(TestTargets::default()) };
    let snapshot = first.snapshot;
    let mut harvest = Harvest::new(snapshot, max_depth, control);
    let mut starts = Vec::new();
    for &entity in entities {
        let is_test_code = harvest.add_selected(entity)?;
        if !is_test_code || occasion == Occasion::Changed {
            starts.push(entity);
        }
    }
    let mut targets = TestTargets::default();
    if !starts.is_empty() {
        let graph = Graph::of(snapshot, control)?;
        control.report("Finding tests");
        let relation = MayRun::of(&graph, control)?;
        let cx = Context::new(snapshot, control);
        targets = Trace::new(&relation, &cx, &mut harvest, occasion).run(&starts)?;
    }
    harvest.finish(&mut targets);
    mark_named(&mut targets.found, entities);
    Ok(targets)
}

/// The tests that name an entity themselves. It binds only the bodies that may do so.
pub fn direct_tests<'s>(
    entity: Entity<'s>,
    control: &Control,
) -> Result<Vec<TestTarget<'s>>, AnalysisError> {
    require_code(&[entity])?;
    let mut harvest = Harvest::new(entity.snapshot, 0, control);
    if !harvest.add_selected(entity)? && entity.lambda.is_none() {
        for site in find_references(entity, false, control)?.found.iter().filter(|it| may_run(it)) {
            if let Some(user) = site.enclosing {
                harvest.add_test(user, entity, Arrival::at_use(0, entity, site).route())?;
            }
        }
    }
    let mut targets = TestTargets::default();
    harvest.finish(&mut targets);
    mark_named(&mut targets.found, &[entity]);
    Ok(targets.found)
}

fn require_code(entities: &[Entity]) -> Result<(), AnalysisError> {
    let Some(other) = entities.iter().find(|it| !it.is_type() && it.member().is_none()) else {
        return Ok(());
    };
    let message = format!("{} is a {}, which no test runs", other.full_name(), other.kind());
    Err(AnalysisError::new(ErrorKind::WrongKind, message))
}

fn may_run(site: &Reference) -> bool {
    !matches!(site.kind, ReferenceKind::Doc | ReferenceKind::Using | ReferenceKind::NameOf)
}

struct Trace<'t, 's, 'c> {
    relation: &'t MayRun<'t, 's>,
    graph: &'t Graph<'s>,
    cx: &'t Context<'s>,
    harvest: &'t mut Harvest<'s, 'c>,
    occasion: Occasion,
    data_sources: DataSources<'s>,
    scenarios: Scenarios<'s>,
    arrivals: Vec<Arrival<'s>>,
    /// The distance, the doubt and the position of each arrival that is yet to be looked at.
    queue: BinaryHeap<Reverse<(usize, bool, usize)>>,
    /// Each stop that has been left, with whether the way to it was just possible.
    left: FxHashSet<(Stop, bool)>,
    /// The members on the way that are no tests, nearest first, each with its distance.
    helpers: Vec<(NodeId, usize)>,
    called_unseen: Vec<Entity<'s>>,
}

impl<'t, 's, 'c> Trace<'t, 's, 'c> {
    fn new(
        relation: &'t MayRun<'t, 's>,
        cx: &'t Context<'s>,
        harvest: &'t mut Harvest<'s, 'c>,
        occasion: Occasion,
    ) -> Self {
        Self {
            relation,
            graph: relation.graph,
            cx,
            harvest,
            occasion,
            data_sources: DataSources::new(cx.snapshot),
            scenarios: Scenarios::of(cx),
            arrivals: Vec::new(),
            queue: BinaryHeap::new(),
            left: FxHashSet::default(),
            helpers: Vec::new(),
            called_unseen: Vec::new(),
        }
    }

    /// Gives all of the answer but the tests, which are in the harvest.
    fn run(mut self, starts: &[Entity<'s>]) -> Result<TestTargets<'s>, AnalysisError> {
        let mut blindness = Vec::new();
        for &start in starts {
            blindness.push(self.start_at(start)?);
        }
        while let Some(Reverse((.., position))) = self.queue.pop() {
            self.cx.control.check()?;
            self.visit(self.arrivals[position])?;
        }
        let max_depth = self.harvest.max_depth;
        let reached = self.left.iter().filter(|(stop, _)| stop.is_code());
        let reached: FxHashSet<_> = reached.map(|(stop, _)| stop.node()).collect();
        // Where tests lie beyond the depth, the answer is not complete anyway.
        let is_cut = self.harvest.count_beyond() > 0;
        let near = self.helpers.iter().filter(|&&(_, distance)| !is_cut || distance <= max_depth);
        let near: Vec<_> = near.map(|&(node, _)| node).collect();
        let (blindness, unchecked) =
            blindness_on_the_way(self.graph, self.cx, blindness, &near, &reached, self.occasion)?;
        let next_level = self.helpers.iter().filter(|it| it.1.checked_sub(1) == Some(max_depth));
        Ok(TestTargets {
            unfollowed: if is_cut { next_level.count().max(1) } else { unchecked },
            called_unseen: distinct(self.called_unseen),
            blindness,
            ..TestTargets::default()
        })
    }

    fn push(&mut self, arrival: Arrival<'s>) {
        self.queue.push(Reverse((arrival.distance, arrival.is_possible, self.arrivals.len())));
        self.arrivals.push(arrival);
    }

    fn push_uses(&mut self, callee: Entity<'s>, uses: &[Reference<'s>], before: Option<&Arrival>) {
        for site in uses {
            let user = site.enclosing.and_then(|it| self.graph.node_of(self.cx.model, it.symbol));
            let Some(user) = user else { continue };
            let mut arrival = Arrival::at_use(user, callee, site);
            // Any object may be behind a call of `Dispose` or `ToString`.
            arrival.is_possible = site.via.is_some_and(|via| via.assembly().is_some());
            if let Some(before) = before {
                arrival.distance += before.distance;
                arrival.is_possible |= before.is_possible;
            }
            self.push(arrival);
        }
    }

    /// The graph has no compiled symbols, and no edge for a use that a type's name does not spell.
    /// So the first step is a search for references.
    fn start_at(&mut self, start: Entity<'s>) -> Result<Blindness<'s>, AnalysisError> {
        let node = self.graph.node_of(self.cx.model, start.symbol);
        if let Some(node) = node {
            let whole = start.is_type() && start.lambda.is_none();
            let parts = if whole { self.graph.with_members(node).collect() } else { vec![node] };
            for part in parts {
                let callee = self.graph.nodes[part].entity().unwrap_or(start);
                self.push(Arrival::at_start(Stop::Code(part), callee));
            }
            if self.occasion == Occasion::Changed && is_stored_in_instance(start) {
                self.push(Arrival::at_start(Stop::Instance(self.graph.type_of(node)), start));
            }
        }
        if start.lambda.is_some() {
            return Ok(Blindness::default());
        }
        let mut references = find_references(start, false, self.cx.control)?;
        references.found.retain(|site| {
            let is_through_compiled = site.via.is_some_and(|via| via.assembly().is_some());
            let is_fake = start.location().is_some_and(|at| at.in_test) && !site.location.in_test;
            may_run(site) && !is_fake && (site.location.in_test || !is_through_compiled)
        });
        // A handler's references include the calls by which a bus runs every handler.
        if start.is_type() || !node.is_some_and(|node| self.relation.has_sender(node)) {
            self.push_uses(start, &references.found, None);
        }
        Ok(references.blindness)
    }

    fn visit(&mut self, arrival: Arrival<'s>) -> Result<(), AnalysisError> {
        let Arrival { stop, is_possible, .. } = arrival;
        let Some(entity) = self.graph.nodes[stop.node()].entity() else { return Ok(()) };
        let is_new = !self.left.contains(&(stop, false)) && !self.left.contains(&(stop, true));
        let is_test = stop.is_code()
            && arrival.distance > 0
            && self.harvest.add_test(entity, arrival.callee, arrival.route())?;
        // After a declaration, another way may still come to the same member as code that runs.
        if self.left.contains(&(stop, false))
            || !arrival.is_declaration && !self.left.insert((stop, is_possible))
        {
            return Ok(());
        }
        let is_run_by_runner = is_test || self.add_as_set_up(entity, &arrival)?;
        if is_new && !is_run_by_runner && self.is_entrance(stop, entity)? {
            self.called_unseen.push(if stop.is_code() { entity } else { arrival.callee });
        }
        if stop.is_code() {
            if is_new && !is_test {
                self.helpers.push((stop.node(), arrival.distance));
            }
            self.push_uses(entity, &self.data_sources.naming(entity), Some(&arrival));
        }
        for run in self.relation.runs_to(stop) {
            if self.leads_on(&run, is_test)? {
                self.push(self.step(&arrival, entity, &run));
            }
        }
        Ok(())
    }

    /// Records the tests and scenarios around which a stop runs, and gives whether there are any.
    fn add_as_set_up(
        &mut self,
        entity: Entity<'s>,
        arrival: &Arrival<'s>,
    ) -> Result<bool, AnalysisError> {
        if !arrival.stop.is_code() || arrival.is_declaration {
            return Ok(false);
        }
        let route = arrival.route_of_set_up(entity);
        if let Some((positions, is_sure)) = self.scenarios.running(self.cx, entity) {
            for position in positions {
                let route = Route { through: Some(entity), is_possible: true, ..route };
                self.harvest.add_scenario(&self.scenarios.all[position], route);
            }
            if !is_sure {
                self.called_unseen.push(entity);
            }
            return Ok(true);
        }
        self.harvest.add_around(entity, route)
    }

    fn is_entrance(&mut self, stop: Stop, entity: Entity<'s>) -> Result<bool, AnalysisError> {
        let has_tests = self.cx.model.compilation_ids().any(|id| self.cx.is_test(id));
        if !has_tests && self.occasion == Occasion::Asked || !self.relation.is_entrance(stop) {
            return Ok(false);
        }
        if self.relation.entry_kind(stop.node()) == Some(EntryKind::Main) && stop.is_code() {
            return Ok(self.occasion == Occasion::Changed || self.can_be_started(entity));
        }
        if sharpsight_frameworks::test_frameworks::is_of_adapter(entity) {
            return Ok(false);
        }
        let is_made_by_runner = entity.is_type()
            && (self.harvest.is_fixture(entity)?
                || by_attribute(entity, self.cx.control)?.is_some()
                || self.scenarios.running(self.cx, entity).is_some());
        Ok(!is_made_by_runner)
    }

    /// Whether a test may run a program: one that it references, or any if it starts processes.
    fn can_be_started(&self, main: Entity) -> bool {
        let cx = self.cx;
        let Some(program) = main.compilation().filter(|&it| !cx.is_test(it)) else { return false };
        cx.model.compilation_ids().any(|id| cx.is_test(id) && cx.reaches(id, program))
            || may_start_programs(cx.snapshot)
    }

    /// Whether a run is a way by which a test could come to its target.
    fn leads_on(&mut self, run: &Run, is_to_test: bool) -> Result<bool, AnalysisError> {
        let [from, to] = [run.from, run.to].map(|stop| &self.graph.nodes[stop.node()]);
        Ok(match run.how {
            // A generator may write the code with which a runner calls each test.
            _ if is_to_test => {
                !run.how.is_possible() && !from.location().is_some_and(|at| at.is_generated)
            }
            // A fake runs in the tests that make it, and a handler in those that send its message.
            How::Dispatch(_) if to.in_test && !from.in_test => false,
            How::Bus(_) => !self.relation.has_sender(run.to.node()),
            How::Message { is_copy, .. } => !is_copy,
            // Nothing serializes a class of tests.
            How::Data => match from.entity().filter(|_| from.in_test) {
                Some(class) => !self.harvest.is_fixture(class)?,
                None => true,
            },
            _ => true,
        })
    }

    fn step(&self, arrival: &Arrival<'s>, entity: Entity<'s>, run: &Run) -> Arrival<'s> {
        let nodes = &self.graph.nodes;
        let (from, to) = (&nodes[run.from.node()], &nodes[run.to.node()]);
        // A runner surely creates what a fixture's header names, as in `IClassFixture<Database>`.
        let is_by_runner = run.how == How::Handed && from.in_test && to.in_test && from.is_type;
        // The making of an object is no further member between its initializer and its creator.
        let is_own_type = run.from == Stop::Code(run.to.node());
        Arrival {
            stop: run.from,
            distance: arrival.distance + usize::from(run.from.is_code() && !is_own_type),
            is_possible: arrival.is_possible || run.how.is_possible() && !is_by_runner,
            callee: if arrival.stop.is_code() && !entity.is_type() {
                entity
            } else {
                arrival.callee
            },
            named: Some(entity).filter(|it| it.is_type()),
            site: run.at.and_then(|at| self.graph.locate(at)),
            via: run.via.and_then(|via| nodes[via].entity()),
            is_declaration: false,
        }
    }
}

/// Marks the tests that the caller named, since only those run if they are `[Explicit]`. Naming an
/// explicit class names its tests, except for those that are explicit themselves.
fn mark_named(targets: &mut [TestTarget], starts: &[Entity]) {
    let counts = |entity: &Entity| !entity.is_type() || has_explicit_attribute(*entity);
    let named: EntitySet = starts.iter().copied().filter(counts).collect();
    for target in targets {
        let test = target.test;
        let is_in_named_class = test.is_within(&named) && !has_explicit_attribute(test);
        target.is_named = is_in_named_class || named.contains(test.model(), test.symbol);
    }
}
