//! Walks a function, charging each operation as often as the loops around it run.
//!
//! Sizes are not tracked in order: each variable has one, the largest that it ever has, and the
//! walk is repeated until these stay as they are.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{BoundId, BoundKind, Symbol};
use sharpsight_syntax::Kind;

use super::recursion::SelfCall;
use super::tree::{Code, spelled};
use super::values::Value;
use super::writes::Write;
use super::{Callees, Estimate, Obstacle, Step, Summary};
use crate::growth::{Bound, Factor};

/// After these, a size that still grows is given a variable of its own.
const EXACT_PASSES: usize = 3;
const MAX_PASSES: usize = 8;
const MAX_VISITS: usize = 400_000;

#[derive(Clone)]
pub struct Loop {
    pub node: BoundId,
    pub trips: Bound,
    /// Set if `trips` is the total over all rounds of the loops from that level on.
    pub shared_from: Option<usize>,
    pub label: String,
    /// The variables that its condition limits.
    pub counters: Vec<(String, Bound)>,
    /// Whether it is a call that runs a function many times.
    pub is_call: bool,
}

impl Loop {
    pub fn new(node: BoundId, trips: Bound, label: String) -> Self {
        Self { node, trips, shared_from: None, label, counters: Vec::new(), is_call: false }
    }
}

pub struct Walker<'a> {
    pub code: Code<'a>,
    pub callees: &'a Callees<'a>,
    pub root: BoundId,
    pub writes: Rc<[Write]>,
    pub values: FxHashMap<String, Value>,
    /// How many loops are around each local's declaration.
    pub depths: FxHashMap<String, usize>,
    pub changed: FxHashSet<String>,
    pub loops: Vec<Loop>,
    pub loop_test: Option<BoundId>,
    /// The first loop that a charge counts, and the first of the innermost function.
    floor: usize,
    pub function_floor: usize,
    pub estimate: Estimate,
    worst: Factor,
    pub result: Option<Value>,
    yields: Option<Bound>,
    pub growth: Vec<(String, Bound)>,
    pub self_calls: Vec<SelfCall>,
    /// The functions whose bodies are being walked in place.
    pub entered: Vec<BoundId>,
    /// The functions that walkers further out have as their roots.
    pub outer_functions: Vec<BoundId>,
    /// What a placeholder stands for: the target of a `?.` or of a compound assignment.
    pub receivers: Vec<Value>,
    /// Set while an expression is evaluated only for its size.
    pub is_quiet: bool,
    visits: usize,
}

impl<'a> Walker<'a> {
    pub fn new(code: Code<'a>, callees: &'a Callees<'a>, root: BoundId) -> Self {
        let (values, depths, changed, loops, loop_test, floor, function_floor, estimate, worst) =
            Default::default();
        let (
            result,
            yields,
            growth,
            self_calls,
            entered,
            outer_functions,
            receivers,
            is_quiet,
            visits,
        ) = Default::default();
        let writes = code.writes(code.body.root).into();
        Self {
            code,
            callees,
            root,
            writes,
            values,
            depths,
            changed,
            loops,
            loop_test,
            floor,
            function_floor,
            estimate,
            worst,
            result,
            yields,
            growth,
            self_calls,
            entered,
            outer_functions,
            receivers,
            is_quiet,
            visits,
        }
    }

    pub fn summarize(mut self, parameters: Vec<String>) -> Summary {
        for pass in 1..=MAX_PASSES {
            (self.estimate, self.worst, self.result, self.yields, self.growth, self.self_calls) =
                Default::default();
            self.code
                .children(self.root)
                .iter()
                .filter(|&&it| !matches!(self.code.kind(it), BoundKind::Declare(_)))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|&part| drop(self.visit(part)));
            let changed = std::mem::take(&mut self.changed);
            if changed.is_empty() {
                break;
            } else if pass == MAX_PASSES {
                self.give_up(
                    self.root,
                    "unresolvedInputDimension",
                    "sizes that depend on each other".to_owned(),
                );
            }
            changed.iter().filter(|_| pass >= EXACT_PASSES).for_each(|key| self.forget(key));
        }
        self.estimate.parameters = parameters;
        if !self.code.body.syntax_errors.is_empty() {
            self.give_up(self.root, "unsupportedOperation", "a syntax error".to_owned());
        }
        if !self.self_calls.is_empty() {
            self.solve_recursion();
        }
        let mut result = self.result.unwrap_or_default();
        if let Some(count) = self.yields {
            result = Value {
                size: self.self_calls.is_empty().then_some(count),
                deferred: std::mem::take(&mut self.estimate.cost),
                ..Value::default()
            };
        }
        Summary {
            estimate: self.estimate,
            result: Value { function: None, ..result },
            growth: self.growth,
        }
    }

    /// How often the current place runs for one run of the loop at that level.
    pub fn times(&self, level: usize) -> Bound {
        let mut counts = vec![Bound::ONE];
        for inner in self.loops.iter().skip(level) {
            let last = &counts[counts.len() - 1];
            counts.push(inner.shared_from.map_or_else(
                || last.times(&inner.trips),
                |from| counts[from.saturating_sub(level)].times(&inner.trips).plus(last),
            ));
        }
        counts.pop().unwrap_or_default()
    }

    pub fn charge(
        &mut self,
        id: BoundId,
        kind: &'static str,
        operation: impl FnOnce() -> String,
        cost: &Bound,
    ) {
        if cost.is_constant() || self.is_quiet {
            return;
        }
        let operation = operation();
        self.spend(cost, format!("`{operation}`"));
        self.note(id, kind, operation, Ok(cost.clone()));
    }

    /// Charges work whose steps have been noted already.
    pub fn spend(&mut self, cost: &Bound, what: String) {
        if !self.is_quiet {
            self.estimate.cost =
                self.estimate.cost.plus(&self.times(self.floor).times(cost)).bounded();
            self.blame(self.times(0).times(cost).overall(), what);
        }
    }

    fn blame(&mut self, overall: Factor, what: String) {
        if overall > self.worst {
            let around = self
                .loops
                .iter()
                .rev()
                .filter(|it| !it.trips.is_constant())
                .map(|it| format!("a loop over `{}`", it.label));
            let parts: Vec<_> =
                Some(what).filter(|it| !it.is_empty()).into_iter().chain(around).collect();
            (self.worst, self.estimate.cause) = (overall, Some(parts.join(" inside ")));
        }
    }

    fn note(
        &mut self,
        id: BoundId,
        kind: &'static str,
        operation: String,
        cost: Result<Bound, &'static str>,
    ) {
        self.estimate.steps.push(Step {
            kind,
            operation,
            span: self.code.body[id].span,
            depth: self.loops.len(),
            cost,
        });
    }

    pub fn give_up(&mut self, id: BoundId, reason: &'static str, what: String) {
        if !self.is_quiet {
            let kind = if reason == "unprovenLoopBound" {
                "loop"
            } else if reason == "sourceAnalysisUnknown" {
                "sourceCall"
            } else {
                "analysis"
            };
            self.note(id, kind, what.clone(), Err(reason));
            self.estimate.obstacle.get_or_insert(Obstacle { reason, what });
        }
    }

    /// What some work costs each time, which is not charged.
    pub fn measured<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Bound, T) {
        let outer = (
            std::mem::take(&mut self.estimate.cost),
            std::mem::replace(&mut self.floor, self.loops.len()),
        );
        let result = work(self);
        self.floor = outer.1;
        (std::mem::replace(&mut self.estimate.cost, outer.0), result)
    }

    pub fn repeating<T>(&mut self, rounds: Loop, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_counted = !self.is_quiet && !rounds.trips.is_constant();
        if is_counted && !rounds.is_call {
            self.note(
                rounds.node,
                "loop",
                format!("loop over {}", rounds.label),
                Ok(rounds.trips.clone()),
            );
        }
        self.loops.push(rounds);
        if is_counted {
            self.estimate.cost = self.estimate.cost.plus(&self.times(self.floor)).bounded();
            self.blame(self.times(0).overall(), String::new());
        }
        let result = work(self);
        self.loops.pop();
        result
    }

    pub fn visit(&mut self, id: BoundId) -> Value {
        let code = self.code;
        self.visits += 1;
        if self.visits > MAX_VISITS {
            self.estimate.obstacle =
                Some(Obstacle { reason: "budgetExceeded", what: "too much code".to_owned() });
            return Value::default();
        }
        let BoundKind::Syntax(kind) = code.kind(id) else { return self.evaluate(id) };
        match (kind, code.children(id)) {
            (Kind::While, &[test, body]) | (Kind::Do, &[body, test]) => self.conditional_loop(id, test, &[body]),
            (Kind::For, &[start, test, step, body]) => {
                self.visit(start);
                self.conditional_loop(id, test, &[body, step]);
            }
            (Kind::ForEach, &[steps, variable, body]) => self.for_each(id, steps, variable, body),
            (Kind::Return | Kind::ThrowStatement, operand) => {
                // It runs once, whatever loops it leaves.
                let left = self.loops.split_off(self.function_floor.max(self.floor).min(self.loops.len()));
                let value = operand.first().map(|&it| self.visit(it)).filter(|_| *kind == Kind::Return);
                self.loops.extend(left);
                self.result = value.into_iter().chain(self.result.take()).reduce(Value::either);
            }
            (Kind::YieldReturn, &[value]) => {
                self.visit(value);
                if self.entered.is_empty() {
                    self.yields = Some(self.times(0).plus(&self.yields.clone().unwrap_or_default()));
                }
            }
            (Kind::Goto, _)
                if code.body[id]
                    .mentions
                    .iter()
                    .any(|it| matches!(it.target, Ok(Symbol::Local { at, .. }) if at < code.body[id].span.start)) =>
            {
                self.give_up(id, "unprovenLoopBound", code.label(id))
            }
            _ => return self.evaluate(id),
        }
        Value::default()
    }

    fn conditional_loop(&mut self, id: BoundId, test: BoundId, parts: &[BoundId]) {
        self.loop_test = Some(self.code.bare(test));
        let rounds = self.rounds(id, test, parts).unwrap_or_else(|| {
            self.give_up(
                id,
                "unprovenLoopBound",
                format!(
                    "the loop `{}`",
                    self.code.label(id).split(['{', '\n']).next().unwrap_or_default().trim()
                ),
            );
            Loop::new(id, Bound::ONE, String::new())
        });
        self.repeating(rounds, |walker| {
            [test].iter().chain(parts).for_each(|&part| drop(walker.visit(part)))
        });
    }

    fn for_each(&mut self, id: BoundId, steps: BoundId, variable: BoundId, body: BoundId) {
        let code = self.code;
        let is_enumerator = |it: BoundId| {
            code.is(it, Kind::ForEach)
                || matches!(code.kind(it), BoundKind::Unresolved(failed) if failed.role == sharpsight_semantic::Role::Foreach)
        };
        let first = |it: BoundId| code.children(it).first().copied().unwrap_or(it);
        let collection = if code.is(steps, Kind::ForEach) {
            first(first(steps))
        } else if is_enumerator(steps) {
            first(steps)
        } else {
            steps
        };
        let value = self.visit(collection);
        let label =
            code.key(collection).map_or_else(|| code.label(collection), |key| spelled(&key));
        self.charge(
            collection,
            "knownOperation",
            || format!("enumerating {label}"),
            &value.deferred,
        );
        let (trips, element) = (
            self.size(collection, &value),
            self.element(collection, &value, code.body[variable].ty),
        );
        self.repeating(Loop::new(id, trips, label), |walker| {
            for declared in
                code.below(variable).filter(|&it| matches!(code.kind(it), BoundKind::Declare(_)))
            {
                walker.declare(
                    declared,
                    if declared == variable { element.clone() } else { Value::default() },
                );
            }
            walker.visit(body);
        });
    }
}
