//! How often a `while`, `do` or `for` can run: some measure that its tests limit must move on every
//! path through it.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{Bound, BoundId, Constant};
use sharpsight_syntax::{BinaryOp, UnaryOp};

use super::code::Code;
use super::keys::{is_variable, is_within, spelled};
use super::measures::{Measure, Test};
use super::moves::Move;
use super::paths::always_takes;
use super::walker::{Counter, Loop, Walker};
use crate::growth::{Factor, Growth};

/// The parts of a loop that run again and again.
#[derive(Clone, Copy)]
pub struct Round {
    pub condition: Option<BoundId>,
    pub body: BoundId,
    pub incrementors: Option<BoundId>,
}

impl Round {
    pub fn parts(self) -> impl Iterator<Item = BoundId> {
        [self.condition, Some(self.body), self.incrementors].into_iter().flatten()
    }
}

/// What must be so for a loop to go on.
#[derive(Default)]
struct Tests {
    /// Each of these: the `a` and `b` of `while (a && b)`.
    all: Vec<Test>,
    /// One of these: the `a` and `b` of `while (a || b)`.
    any: Vec<Test>,
}

impl Tests {
    fn of_round(code: Code, round: Round) -> Self {
        let mut tests = Self::default();
        if let Some(condition) = round.condition {
            tests = Self::of(code, condition, true);
        }
        // `if (done) break;` is a test too, as long as no `continue` can skip it.
        let statements = match code.shape(round.body) {
            Bound::Block { statements } => statements,
            _ => std::slice::from_ref(&round.body),
        };
        for &statement in statements {
            if code.contains(statement, |shape| matches!(shape, Bound::Continue)) {
                break;
            }
            if let Bound::If { condition, then, .. } = code.shape(statement)
                && code.leaves(then)
            {
                tests.all.extend(Self::of(code, condition, false).all);
            }
        }
        tests
    }

    /// What follows from a condition having the value `holds`.
    fn of(code: Code, condition: BoundId, holds: bool) -> Self {
        let node = code.bare(condition);
        match code.shape(node) {
            Bound::Unary { op: UnaryOp::Not, operand } => Self::of(code, operand, !holds),
            Bound::Binary {
                left,
                op: op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr),
                right,
            } => {
                // A true `&&` and a false `||` tell of both sides.
                if (op == BinaryOp::LogicalAnd) == holds {
                    let mut all = Self::of(code, left, holds).all;
                    all.extend(Self::of(code, right, holds).all);
                    Self { all, any: Vec::new() }
                } else {
                    let any = vec![Test { node: left, holds }, Test { node: right, holds }];
                    Self { all: Vec::new(), any }
                }
            }
            _ => Self { all: vec![Test { node, holds }], any: Vec::new() },
        }
    }
}

impl Walker<'_> {
    /// The tightest bound of the loop at `node`, if one can be shown.
    pub fn rounds(&mut self, node: BoundId, round: Round) -> Option<Loop> {
        let code = self.code;
        if let Some(condition) = round.condition
            && code.body[condition].constant == Some(Constant::Bool(false))
        {
            return Some(Loop::new(node, Growth::ONE, String::new()));
        }
        let inside = self.nodes_run_by(round.parts());
        let all_writes = self.writes.clone();
        let writes: Vec<_> = all_writes.iter().filter(|it| inside.contains(&it.node)).collect();

        let tests = Tests::of_round(code, round);
        let limits: Vec<_> =
            tests.all.into_iter().flat_map(|test| self.measures(test, &writes)).collect();
        let alternatives: Vec<_> =
            tests.any.into_iter().map(|test| self.measures(test, &writes)).collect();

        // A measure may bound the loop alone. Or else each round moves one of several, as when two
        // lists are merged.
        let mut groups: Vec<Vec<&Measure>> = limits.iter().map(|measure| vec![measure]).collect();
        groups.push(limits.iter().collect());
        if alternatives.iter().all(|measures| !measures.is_empty()) {
            groups.push(alternatives.iter().flatten().collect());
        }
        let bounds = groups.iter().filter_map(|group| self.bounded_by(node, round, group));
        bounds.min_by_key(|bound| (bound.shared_from.is_none(), bound.trips.overall()))
    }

    /// The nodes of some code. If that calls a local function or a delegate, they include those of
    /// the body's other functions.
    fn nodes_run_by(&self, parts: impl Iterator<Item = BoundId>) -> FxHashSet<BoundId> {
        let code = self.code;
        let mut nodes: FxHashSet<_> = parts.flat_map(|part| code.subtree(part)).collect();
        let calls_function = |&id: &BoundId| {
            let Bound::Call { call, .. } = code.shape(id) else { return false };
            let member = code.model.member(call.target.id);
            member.is_local_function() || member.name == "Invoke"
        };
        if nodes.iter().any(calls_function) {
            let is_other = |it: &&BoundId| **it != self.root && !self.entered.contains(it);
            let others = self.unit.functions.iter().filter(is_other);
            nodes.extend(others.flat_map(|&function| code.subtree(function)));
        }
        nodes
    }

    /// The bound of a loop, if each of its rounds moves one of some measures.
    fn bounded_by(&self, node: BoundId, round: Round, group: &[&Measure]) -> Option<Loop> {
        let first = group.first()?;
        let advances = || group.iter().flat_map(|measure| &measure.advances);
        let all: Vec<_> = advances().map(|advance| advance.node).collect();
        let fast: Vec<_> = advances().filter(|it| it.is_fast).map(|it| it.node).collect();
        let is_moved_by_test = group.iter().any(|measure| measure.advances.is_empty());

        let extent = group.iter().fold(Growth::ONE, |sum, measure| sum.plus(&measure.extent));
        let trips = if always_takes(self.code, round, &fast) {
            extent.log()
        } else if is_moved_by_test || always_takes(self.code, round, &all) {
            extent
        } else {
            return None;
        };
        let label = match first.extent.vars().first() {
            Some(var) => spelled(&var.path),
            None => spelled(&first.key),
        };
        let shared_from = if group.len() == 1 { self.sharing(first) } else { None };
        let counters = group
            .iter()
            .map(|measure| Counter { key: measure.key.clone(), limit: measure.extent.clone() })
            .collect();
        let is_stepwise = trips.overall() >= Factor::LINEAR && !self.goes_by_batches(round);
        let counted = |id| {
            self.code.subject_of_any(self.code.resolved(id, &self.writes), &["Count", "Length"])
        };
        let mut tested = round.condition.into_iter().flat_map(|it| self.code.subtree(it));
        let data = tested.find_map(counted).filter(|_| is_stepwise);
        Some(Loop { shared_from, counters, data, ..Loop::new(node, trips, label) })
    }

    /// Whether a loop counts in large steps, or up to a quotient, and so takes many elements at once.
    fn goes_by_batches(&self, round: Round) -> bool {
        let code = self.code;
        let nodes = |part: Option<BoundId>| part.into_iter().flat_map(move |it| code.subtree(it));
        let is_large_step = |id| {
            let Some((_, BinaryOp::Add, step)) = code.binary(id) else { return false };
            code.integer(step).is_none_or(|step| step > 2)
        };
        let is_quotient = |id| {
            let mut behind = code.subtree(code.resolved(id, &self.writes));
            behind.any(|part| code.divisor(part).is_some_and(|by| by > 2.0))
        };
        nodes(round.incrementors).any(is_large_step) || nodes(round.condition).any(is_quotient)
    }

    /// The level of the outermost loop in which a measure is never set back, so that all its rounds
    /// share one extent.
    fn sharing(&self, measure: &Measure) -> Option<usize> {
        let way = measure.way?;
        if measure.key.contains('[') {
            return None;
        }
        // Each element of a collection is taken out at most once, whenever it is put in.
        let keeps_way = |how: Move| how == way || way == Move::Shrunk && how == Move::Grown;
        let never_sets_back = |outer: &&Loop| {
            if outer.is_call {
                return false;
            }
            let nodes = self.nodes_run_by([outer.node].into_iter());
            let mut inside = self
                .writes
                .iter()
                .filter(|write| is_within(&measure.key, &write.key) && nodes.contains(&write.node));
            // A callee may set a field back.
            let is_exposed = !is_variable(&measure.key)
                && way != Move::Shrunk
                && nodes.iter().any(|&id| self.code.calls_own_code(id));
            !is_exposed && inside.all(|write| keeps_way(write.how))
        };
        match self.loops.iter().rev().take_while(never_sets_back).count() {
            0 => None,
            sharing => Some(self.loops.len() - sharing),
        }
    }
}
