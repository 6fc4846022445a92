//! Binds some bodies and all that they call, and summarizes each after its callees.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_frameworks::{Context, EffectCall, EffectKind, effects_in};
use sharpsight_semantic::{Body, BodyKind, BodySite, Bound, BoundId, MemberId, MemberKind, Symbol};
use sharpsight_syntax::Span;
use sharpsight_workspace::{Control, Snapshot, WorkspaceError};

use super::callees::{Callee, Callees, Direction, Dispatch};
use super::code::{Code, steps};
use super::summaries::Summary;
use super::walker::Walker;
use super::writes::Write;
use super::{Assumption, Estimate, Obstacle, Reason};
use crate::growth::Growth;

/// One body, with all that is known of it.
pub struct Unit {
    site: BodySite,
    body: Body,
    called: Called,
    pub writes: Arc<[Write]>,
    /// Its calls that go to a database or over HTTP.
    pub requests: Vec<EffectCall>,
    /// What lies in these is part of one query, and is no work of this body.
    pub expression_trees: Vec<Span>,
    /// The conditions under which it returns or throws.
    pub guards: Vec<BoundId>,
    /// Its lambdas and local functions, in the order of their starts.
    pub functions: Vec<BoundId>,
    /// Units that may reach one another, through any implementation, have the same number.
    tangle: usize,
    summary: OnceLock<Summary>,
}

/// The bodies that one may run.
#[derive(Default)]
struct Called {
    surely: Vec<BodySite>,
    /// Those of members with several implementations.
    candidates: Vec<BodySite>,
}

impl Unit {
    pub fn is_header(&self) -> bool {
        self.site.kind == BodyKind::Header
    }

    /// The constructor whose body it is.
    pub fn constructor(&self, code: Code) -> Option<MemberId> {
        let Some(Symbol::Member(id)) = self.site.owner else { return None };
        (code.model.member(id).kind == MemberKind::Constructor).then_some(id)
    }
}

/// The positions of some units that call each other. Most often it is a single unit.
type Cycle = Vec<usize>;

/// Some bodies, and all that they call.
pub struct Program<'s> {
    snapshot: &'s Snapshot,
    pub(super) callees: Callees<'s>,
    units: Vec<Unit>,
    /// The position of each site's unit.
    positions: FxHashMap<BodySite, usize>,
}

impl<'s> Program<'s> {
    pub fn new(
        snapshot: &'s Snapshot,
        roots: Vec<BodySite>,
        control: &Control,
    ) -> Result<Self, WorkspaceError> {
        let callees =
            if roots.is_empty() { Callees::empty(snapshot) } else { Callees::new(snapshot) };
        let mut program =
            Self { snapshot, callees, units: Vec::new(), positions: FxHashMap::default() };
        program.bind_reachable(roots, control)?;
        for (tangle, units) in kosaraju_scc(&program.graph(|_, _| true)).into_iter().enumerate() {
            for unit in units {
                program.units[unit.index()].tangle = tangle;
            }
        }
        for level in program.levels() {
            control.check()?;
            level.par_iter().for_each(|cycle| program.summarize(cycle));
        }
        Ok(program)
    }

    /// The estimate of a root, or of the lambda or local function in it that has a span.
    pub fn estimate(&self, site: &BodySite, nested: Option<Span>) -> Option<Estimate> {
        let unit = &self.units[*self.positions.get(site)?];
        let Summary { mut estimate, result, .. } = match nested {
            None => unit.summary.get()?.clone(),
            Some(span) => self.summarize_nested(unit, span)?,
        };
        if !result.deferred.is_constant() {
            estimate.assumptions.insert(Assumption::OneEnumeration);
        }
        estimate.cost = estimate.cost.plus(&result.deferred).bounded();
        let overall = estimate.cost.overall();
        if overall.rate > 0 || overall.factorial > 0 {
            estimate.assumptions.insert(Assumption::Exponent);
        }
        Some(estimate)
    }

    pub fn into_bodies(self) -> Vec<Body> {
        self.units.into_iter().map(|unit| unit.body).collect()
    }

    /// None while the body's own cycle is being summarized, so for a recursive call.
    pub(super) fn summary(&self, site: &BodySite) -> Option<&Summary> {
        self.units[self.positions[site]].summary.get()
    }

    /// None if the implementation may call back. To follow those would make a recursion of most of
    /// a solution.
    pub(super) fn summary_of_candidate(&self, caller: &Unit, site: &BodySite) -> Option<&Summary> {
        let callee = &self.units[self.positions[site]];
        callee.summary.get().filter(|_| callee.tangle != caller.tangle)
    }

    /// Binds the roots in parallel, then what those call, and so on.
    fn bind_reachable(
        &mut self,
        roots: Vec<BodySite>,
        control: &Control,
    ) -> Result<(), WorkspaceError> {
        let (cx, mut wave) = (Context::new(self.snapshot, control), roots);
        while !wave.is_empty() {
            wave.retain(|&site| {
                let next = self.positions.len();
                *self.positions.entry(site).or_insert(next) == next
            });
            let units: Vec<_> =
                wave.par_iter().map(|site| self.bind(site, &cx)).collect::<Result<_, _>>()?;
            wave = units
                .iter()
                .flat_map(|it| it.called.surely.iter().chain(&it.called.candidates))
                .copied()
                .collect();
            self.units.extend(units);
        }
        Ok(())
    }

    fn bind(&self, site: &BodySite, cx: &Context) -> Result<Unit, WorkspaceError> {
        let body = self.snapshot.semantics(cx.control).body(site)?.shrunk();
        cx.control.check()?;
        let code = self.code(site, &body);
        let (called, writes) = (self.called_by(site, code), code.writes(body.root).into());
        let is_function = |&id: &BoundId| {
            matches!(code.shape(id), Bound::Lambda { .. } | Bound::LocalFunction { .. })
        };
        let mut functions: Vec<_> = body.descendants().filter(is_function).collect();
        functions.sort_by_key(|&id| body[id].span.start);
        let mut requests = effects_in(cx, site.place.file, &body, |_| Vec::new());
        requests.retain(|it| matches!(it.kind, EffectKind::Database | EffectKind::Http));
        let guard = |id| match code.shape(id) {
            Bound::If { condition, then, .. } if code.leaves(then) => Some(condition),
            _ => None,
        };
        let guards = body.descendants().filter_map(guard).collect();
        let expression_trees = body.descendants().flat_map(|id| code.expression_trees_at(id));
        let expression_trees = expression_trees.map(|id| body[id].span).collect();
        let summary = OnceLock::new();
        Ok(Unit {
            site: *site,
            body,
            called,
            writes,
            requests,
            expression_trees,
            guards,
            functions,
            tangle: 0,
            summary,
        })
    }

    fn code<'a>(&'a self, site: &BodySite, body: &'a Body) -> Code<'a> {
        let text = self.snapshot.outline(site.place.file).text();
        Code { model: self.snapshot.model(), body, text }
    }

    fn called_by(&self, site: &BodySite, code: Code) -> Called {
        let mut called = Called::default();
        if let Some(Symbol::Member(id)) = site.owner {
            called.surely = self.callees.initializers_of(id);
        }
        let mut add =
            |member, direction, dispatch| match self.callees.of(member, direction, dispatch) {
                Callee::Code { site, .. } => called.surely.push(site),
                Callee::Trivial => called.surely.extend(self.callees.initializers_of(member)),
                Callee::Open(candidates) => called.candidates.extend(candidates),
                Callee::Compiled | Callee::Missing => {}
            };
        // An assignment comes before its targets, so each is known as one when it is reached.
        let mut accesses = FxHashMap::<BoundId, &[Direction]>::default();
        const BOTH: &[Direction] = &[Direction::Read, Direction::Write];
        for id in code.body.descendants() {
            for member in code.unspelled_callees(id) {
                add(member, Direction::Read, Dispatch::Virtual);
            }
            let (member, receiver) = match code.shape(id) {
                Bound::Assign { target, value } => {
                    let targets = code.assigned(target, value).into_iter();
                    accesses.extend(targets.map(|it| (it.target, &[Direction::Write][..])));
                    continue;
                }
                Bound::CompoundAssign { target, .. } => {
                    accesses.insert(target, BOTH);
                    continue;
                }
                Bound::Unary { op, operand } if steps(op) => {
                    accesses.insert(operand, BOTH);
                    continue;
                }
                Bound::Call { call, receiver, .. } => (&call.target, receiver),
                Bound::Member { member, receiver, .. }
                | Bound::MethodReference { method: member, receiver, .. } => (member, receiver),
                _ => continue,
            };
            for &direction in accesses.get(&id).copied().unwrap_or(&[Direction::Read]) {
                add(member.id, direction, dispatch_on(code, receiver));
            }
        }
        called
    }

    /// The calls among the units, with those of the candidates that a test accepts.
    fn graph(&self, follows: fn(&Unit, &Unit) -> bool) -> DiGraph<(), ()> {
        let mut graph = DiGraph::new();
        for _ in &self.units {
            graph.add_node(());
        }
        for (caller, unit) in self.units.iter().enumerate() {
            let candidates = unit.called.candidates.iter();
            let followed = candidates.filter(|it| follows(unit, &self.units[self.positions[it]]));
            for callee in unit.called.surely.iter().chain(followed) {
                graph.add_edge(NodeIndex::new(caller), NodeIndex::new(self.positions[callee]), ());
            }
        }
        graph
    }

    /// Sorts the cycles into levels, so that each calls only itself and those of earlier levels.
    fn levels(&self) -> Vec<Vec<Cycle>> {
        let graph = self.graph(|caller, candidate| caller.tangle != candidate.tangle);
        // For each unit, the first level at which its callers may be.
        let mut level_of_callers = vec![0; self.units.len()];
        let mut levels: Vec<Vec<Cycle>> = Vec::new();
        // Callees come before their callers here.
        for cycle in kosaraju_scc(&graph) {
            let callees = cycle.iter().flat_map(|&unit| graph.neighbors(unit));
            let level = callees.map(|callee| level_of_callers[callee.index()]).max().unwrap_or(0);
            for unit in &cycle {
                level_of_callers[unit.index()] = level + 1;
            }
            if levels.len() <= level {
                levels.resize(level + 1, Vec::new());
            }
            levels[level].push(cycle.into_iter().map(NodeIndex::index).collect());
        }
        levels
    }

    fn summarize(&self, cycle: &Cycle) {
        let mut summaries: Vec<_> =
            cycle.par_iter().map(|&position| self.summarize_unit(&self.units[position])).collect();
        if cycle.len() > 1 {
            unite(&mut summaries);
        }
        for (&position, summary) in cycle.iter().zip(summaries) {
            self.units[position].summary.get_or_init(|| summary);
        }
    }

    fn summarize_unit(&self, unit: &Unit) -> Summary {
        let code = self.code(&unit.site, &unit.body);
        let parameters = match unit.site.owner {
            Some(Symbol::Member(id)) => code.parameter_names(id),
            _ => Vec::new(),
        };
        Walker::new(code, self, unit, unit.body.root).summarize(parameters)
    }

    /// Summarizes the innermost lambda or local function around a span.
    fn summarize_nested(&self, unit: &Unit, span: Span) -> Option<Summary> {
        let code = self.code(&unit.site, &unit.body);
        let started = unit.functions.partition_point(|&id| unit.body[id].span.start <= span.start);
        let innermost =
            *unit.functions[..started].iter().rfind(|&&id| unit.body[id].span.covers(span))?;
        let parameters = match code.shape(innermost) {
            Bound::LocalFunction { function, .. } => code.parameter_names(function),
            Bound::Lambda { parameters, .. } => {
                parameters.iter().filter_map(|&parameter| code.key(parameter)).collect()
            }
            _ => return None,
        };
        Some(Walker::new(code, self, unit, innermost).summarize(parameters))
    }
}

pub fn dispatch_on(code: Code, receiver: Option<BoundId>) -> Dispatch {
    match receiver {
        Some(receiver) if code.is_base(receiver) => Dispatch::Base,
        _ => Dispatch::Virtual,
    }
}

/// Members that call each other were each solved as if it called itself. That holds only if they
/// all have the same parameters, and then each costs what they cost together.
fn unite(summaries: &mut [Summary]) {
    let parameters = &summaries[0].estimate.parameters;
    let is_solved = summaries.iter().all(|Summary { estimate, .. }| {
        estimate.obstacle.is_none() && estimate.parameters == *parameters
    });
    if !is_solved {
        let what = format!("recursion among {} members", summaries.len());
        let obstacle = Obstacle { reason: Reason::CycleBoundary, what };
        for summary in summaries {
            summary.estimate.obstacle.get_or_insert_with(|| obstacle.clone());
        }
        return;
    }
    let mut cost = Growth::ONE;
    let mut assumptions = BTreeSet::new();
    for Summary { estimate, result, .. } in &*summaries {
        cost = cost.plus(&estimate.cost).plus(&result.deferred);
        assumptions.extend(&estimate.assumptions);
    }
    let cost = cost.bounded();
    for summary in summaries {
        summary.estimate.cost = cost.clone();
        summary.estimate.assumptions = assumptions.clone();
    }
}
