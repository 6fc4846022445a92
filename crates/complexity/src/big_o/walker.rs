//! The state of the walk over one function, which charges each operation as often as the loops
//! around it run.
//!
//! Sizes are not tracked in order: each variable has one, the largest that it ever has, and the
//! walk is repeated until these stay as they are.

use std::mem;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{Bound, BoundId, Ty};

use super::aliases::lost_key;
use super::callees::Direction;
use super::calls::MemberUse;
use super::code::Code;
use super::leads::{Branches, Habits};
use super::program::Unit;
use super::scales::Scales;
use super::shrinking::SelfCall;
use super::summaries::{Addition, Summary};
use super::values::Value;
use super::writes::Write;
use super::{Assumption, Estimate, Obstacle, Program, Reason, Step, StepKind};
use crate::growth::{Factor, Growth, Var};

/// After these passes, a size that still grows is given a variable of its own.
const EXACT_PASSES: usize = 5;
const MAX_PASSES: usize = 10;

/// A loop, or a call that runs a function many times.
#[derive(Clone)]
pub struct Loop {
    pub node: BoundId,
    pub trips: Growth,
    /// Set if `trips` is the total over all rounds of the loops from that level on. An index that
    /// an outer loop never sets back passes each position once, however the rounds are spread.
    pub shared_from: Option<usize>,
    /// What it goes through, in words.
    pub label: String,
    pub counters: Vec<Counter>,
    pub is_call: bool,
    /// The collection whose elements it goes through. A loop that waits or tries again has none.
    pub data: Option<BoundId>,
    /// How many branches are around it.
    pub branches: usize,
}

/// A variable that a loop's condition limits.
#[derive(Clone)]
pub struct Counter {
    pub key: String,
    pub limit: Growth,
}

impl Loop {
    pub fn new(node: BoundId, trips: Growth, label: String) -> Self {
        Self {
            node,
            trips,
            shared_from: None,
            label,
            counters: Vec::new(),
            is_call: false,
            data: None,
            branches: 0,
        }
    }

    pub fn over(self, data: Option<BoundId>) -> Self {
        Self { data, ..self }
    }

    pub fn of_call(node: BoundId, trips: Growth, label: String) -> Self {
        Self { is_call: true, ..Self::new(node, trips, label) }
    }
}

pub struct Walker<'a> {
    pub code: Code<'a>,
    pub program: &'a Program<'a>,
    pub unit: &'a Unit,
    /// The body's root, or the lambda or local function that is summarized.
    pub root: BoundId,
    /// Those of the whole body.
    pub writes: Arc<[Write]>,
    /// The functions that walkers further out have as their roots.
    pub outer_functions: Vec<BoundId>,

    // What lasts from one pass to the next.
    /// What each place holds, by its key.
    pub values: FxHashMap<String, Value>,
    /// How many loops are around each local's declaration.
    pub depths: FxHashMap<String, usize>,
    /// The keys whose values this pass has changed.
    pub changed: FxHashSet<String>,
    /// Whether this pass has found a long string, an alias or a loss, which an earlier place may need.
    pub has_learned: bool,
    pub long_strings: Vec<Var>,
    /// The key of a place, and that of one which it was given its value from.
    pub aliases: Vec<(String, String)>,
    pub lost_types: Vec<Ty>,
    /// The collections that something holds unseen, by their keys.
    pub held: Vec<(String, Value)>,
    pub scales: Scales,
    pub visits: usize,

    // Where the walk is.
    /// The loops around the current place, outermost first. A position in it is a *level*.
    pub loops: Vec<Loop>,
    /// The level of the first loop that a charge counts.
    pub floor: usize,
    /// The level of the first loop in the innermost function.
    pub function_floor: usize,
    /// The functions whose bodies are being walked in place.
    pub entered: Vec<BoundId>,
    /// What placeholders stand for, innermost last: the target of a `?.` or of a `+=`.
    pub placeholders: Vec<Value>,
    /// Set while an expression is evaluated only for its size.
    pub is_quiet: bool,
    pub branches: Branches,

    // What each pass finds anew.
    pub estimate: Estimate,
    /// The growth of the operation that `estimate.cause` names.
    worst: Factor,
    /// What the innermost function has returned so far.
    pub result: Option<Value>,
    /// How many values the function yields, if it is an iterator.
    pub yields: Option<Growth>,
    pub additions: Vec<Addition>,
    pub self_calls: Vec<SelfCall>,
    pub habits: Habits,
}

impl<'a> Walker<'a> {
    /// `root` is in the body of `unit`.
    pub fn new(code: Code<'a>, program: &'a Program<'a>, unit: &'a Unit, root: BoundId) -> Self {
        Self {
            code,
            program,
            unit,
            root,
            writes: unit.writes.clone(),
            outer_functions: Vec::new(),
            values: FxHashMap::default(),
            depths: FxHashMap::default(),
            changed: FxHashSet::default(),
            has_learned: false,
            long_strings: Vec::new(),
            aliases: Vec::new(),
            lost_types: Vec::new(),
            held: Vec::new(),
            scales: Scales::default(),
            visits: 0,
            loops: Vec::new(),
            floor: 0,
            function_floor: 0,
            entered: Vec::new(),
            placeholders: Vec::new(),
            is_quiet: false,
            branches: Branches::default(),
            estimate: Estimate::default(),
            worst: Factor::ONE,
            result: None,
            yields: None,
            additions: Vec::new(),
            self_calls: Vec::new(),
            habits: Habits::default(),
        }
    }

    /// `parameters` are the keys of the function's parameters.
    pub fn summarize(mut self, parameters: Vec<String>) -> Summary {
        self.walk_until_settled();
        self.estimate.parameters = parameters;
        if !self.code.body.syntax_errors.is_empty() {
            self.give_up(self.root, Reason::UnsupportedOperation, "a syntax error");
        }
        let is_recursive = !self.self_calls.is_empty();
        if is_recursive {
            self.solve_recursion();
        }
        let result = match self.yields {
            // An iterator does all its work while it is enumerated.
            Some(count) => Value {
                size: if is_recursive { None } else { Some(count) },
                deferred: mem::take(&mut self.estimate.cost),
                ..Value::default()
            },
            // A function is a node of this body, and means nothing to a caller.
            None => Value { functions: Vec::new(), ..self.result.unwrap_or_default() },
        };
        let lost = |&ty: &Ty| Some((ty, self.values.get(&lost_key(ty))?.clone()));
        let lost = self.lost_types.iter().filter_map(lost).collect();
        let Self { estimate, additions, long_strings, habits, .. } = self;
        Summary { estimate, result, additions, long_strings, lost, habits }
    }

    fn walk_until_settled(&mut self) {
        for pass in 1..=MAX_PASSES {
            self.walk_once();
            let changed = mem::take(&mut self.changed);
            let has_learned = mem::take(&mut self.has_learned);
            if changed.is_empty() && !has_learned {
                return;
            }
            if pass == MAX_PASSES {
                let what = "sizes that depend on each other";
                self.give_up(self.root, Reason::UnresolvedInputDimension, what);
            }
            if pass >= EXACT_PASSES {
                for key in &changed {
                    self.forget(key);
                }
            }
        }
    }

    fn walk_once(&mut self) {
        self.estimate = Estimate::default();
        self.worst = Factor::ONE;
        self.result = None;
        self.yields = None;
        self.additions.clear();
        self.self_calls.clear();
        self.habits = Habits::default();
        let code = self.code;
        if let Some(member) = self.unit.constructor(code).filter(|_| self.root == code.body.root) {
            let (node, arguments, direction) = (self.root, Vec::new(), Direction::Read);
            self.run_initializers(&MemberUse {
                node,
                member,
                receiver: None,
                arguments,
                direction,
            });
        }
        for part in code.body.children(self.root) {
            // Of a type's header, only the call of the base class runs. The parameters of a lambda
            // stay undeclared, which makes them inputs.
            let runs = match self.unit.is_header() {
                true => matches!(code.shape(part), Bound::Call { .. }),
                false => !code.is_declaration(part),
            };
            if runs {
                self.visit(part);
            }
        }
    }

    pub fn is_in_loop(&self) -> bool {
        self.loops.iter().any(|around| !around.trips.is_constant())
    }

    pub fn assume(&mut self, assumption: Assumption) {
        self.estimate.assumptions.insert(assumption);
    }

    /// How often the current place runs, for one run of the loop at a level.
    pub fn times(&self, level: usize) -> Growth {
        // How often each loop from that level on is started.
        let mut starts = Vec::new();
        let mut runs = Growth::ONE;
        for inner in self.loops.iter().skip(level) {
            starts.push(runs);
            let own_starts = &starts[starts.len() - 1];
            runs = match inner.shared_from {
                None => own_starts.times(&inner.trips),
                Some(outer) => {
                    starts[outer.saturating_sub(level)].times(&inner.trips).plus(own_starts)
                }
            };
        }
        runs
    }

    /// Charges an operation, and notes it as a step. Its name is made only if that is needed.
    pub fn charge(
        &mut self,
        id: BoundId,
        kind: StepKind,
        operation: impl FnOnce() -> String,
        cost: &Growth,
    ) {
        if cost.is_constant() || self.is_quiet {
            return;
        }
        let operation = operation();
        self.spend(cost, &operation);
        // A call outside any loop only passes on what its callee costs.
        let most = match kind {
            StepKind::SourceCall if self.is_in_loop() => Factor::LINEAR,
            StepKind::SourceCall => Factor::ONE,
            _ => Factor::LINEAR.times(Factor::LOG),
        };
        self.note_own_growth(cost.overall().min(most));
        self.note(id, kind, operation, Ok(cost.clone()));
    }

    /// Charges work whose steps have been noted already.
    pub fn spend(&mut self, cost: &Growth, operation: &str) {
        if !self.is_quiet {
            self.add_cost(&self.times(self.floor).times(cost));
            self.blame(self.times(0).times(cost).overall(), Some(operation));
        }
    }

    fn note_own_growth(&mut self, work: Factor) {
        let loops = self.loops.iter().filter(|around| around.shared_from.is_none());
        let rounds = loops.map(|around| around.trips.overall().min(Factor::LINEAR));
        self.estimate.own_growth = self.estimate.own_growth.max(rounds.fold(work, Factor::times));
    }

    fn add_cost(&mut self, cost: &Growth) {
        self.estimate.cost = self.estimate.cost.plus(cost).bounded();
    }

    /// Makes the current place the estimate's cause, if it costs more than any before it.
    fn blame(&mut self, overall: Factor, operation: Option<&str>) {
        if overall <= self.worst {
            return;
        }
        let mut parts = Vec::from_iter(operation.map(|operation| format!("`{operation}`")));
        for around in self.loops.iter().rev() {
            if !around.trips.is_constant() {
                parts.push(format!("a loop over `{}`", around.label));
            }
        }
        self.worst = overall;
        self.estimate.cause = Some(parts.join(" inside "));
    }

    fn note(
        &mut self,
        id: BoundId,
        kind: StepKind,
        operation: String,
        cost: Result<Growth, Reason>,
    ) {
        let span = self.code.body[id].span;
        self.estimate.steps.push(Step { kind, operation, span, depth: self.loops.len(), cost });
    }

    /// Notes that a node cannot be costed. The walk goes on, to cost the rest.
    pub fn give_up(&mut self, id: BoundId, reason: Reason, what: &str) {
        if self.is_quiet {
            return;
        }
        let kind = match reason {
            Reason::UnprovenLoopBound => StepKind::Loop,
            Reason::SourceAnalysisUnknown => StepKind::SourceCall,
            _ => StepKind::Analysis,
        };
        self.note(id, kind, what.to_owned(), Err(reason));
        self.estimate.obstacle.get_or_insert_with(|| Obstacle { reason, what: what.to_owned() });
    }

    /// Gives what some work costs each time that it runs, without charging that.
    pub fn measured<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Growth, T) {
        let outer_cost = mem::take(&mut self.estimate.cost);
        let outer_floor = mem::replace(&mut self.floor, self.loops.len());
        let result = work(self);
        self.floor = outer_floor;
        (mem::replace(&mut self.estimate.cost, outer_cost), result)
    }

    /// Charges the rounds of a loop, and does some work inside it.
    pub fn repeating<T>(&mut self, rounds: Loop, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_counted = !self.is_quiet && !rounds.trips.is_constant();
        if is_counted && !rounds.is_call {
            let operation = format!("loop over {}", rounds.label);
            self.note(rounds.node, StepKind::Loop, operation, Ok(rounds.trips.clone()));
        }
        self.note_long_strings(&rounds.trips);
        self.loops.push(Loop { branches: self.branches.depth, ..rounds });
        if is_counted {
            self.note_own_growth(Factor::ONE);
            self.add_cost(&self.times(self.floor));
            self.blame(self.times(0).overall(), None);
        }
        let result = work(self);
        self.loops.pop();
        result
    }
}
