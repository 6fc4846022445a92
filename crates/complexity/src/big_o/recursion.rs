//! Solves the recurrence of a function that calls itself.

use std::cmp::Ordering;
use std::ops::Range;

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::keys::{self, size_name, spelled};
use super::moves::Move;
use super::shrinking::{SelfCall, Shrink, Shrinking};
use super::walker::Walker;
use super::{Assumption, Reason, StepKind};
use crate::growth::{Factor, Growth, SizeKind, Var};

/// The recursive calls of a function.
struct Calls {
    /// What each of them makes smaller.
    shrinkings: Vec<Vec<Shrinking>>,
    /// The most of them that one run of the function makes.
    width: usize,
}

impl Calls {
    /// Whether each call makes some parameter smaller in a wanted way.
    fn all_shrink(&self, is_wanted: impl Fn(Shrink) -> bool) -> bool {
        self.shrinkings.iter().all(|call| call.iter().any(|it| is_wanted(it.how)))
    }

    fn all_shrink_parameter(&self, name: &str) -> bool {
        self.shrinkings.iter().all(|call| call.iter().any(|it| it.parameter == name))
    }

    /// By how much each call on the costliest path shrinks, at the least. None if `amount_of` has
    /// no answer for some call.
    fn amounts(&self, amount_of: fn(Shrink) -> Option<f64>) -> Option<Vec<f64>> {
        let mut amounts = Vec::new();
        for call in &self.shrinkings {
            amounts.push(call.iter().filter_map(|it| amount_of(it.how)).reduce(f64::min)?);
        }
        amounts.sort_by(f64::total_cmp);
        amounts.resize(self.width, *amounts.first()?);
        Some(amounts)
    }
}

/// A parameter that some call moves, and how far it can move in all.
struct Moving {
    parameter: String,
    how: Shrink,
    extent: Growth,
}

/// The most recursive calls on the paths through a node.
#[derive(Clone, Copy)]
struct CallCounts {
    /// On those that leave the function.
    leaving: usize,
    /// On those that go on after the node.
    going_on: usize,
}

impl Walker<'_> {
    /// Replaces the cost of one run of the function by that of all the runs that it leads to.
    pub fn solve_recursion(&mut self) {
        let first_call = self.self_calls[0].node;
        let deferred = self.result.take().map(|result| result.deferred).unwrap_or_default();
        let counts = self.call_counts(self.root);
        let calls = Calls {
            shrinkings: self.self_calls.iter().map(|call| self.shrinkings(call)).collect(),
            width: counts.leaving.max(counts.going_on).max(1),
        };
        let work = self.at_any_depth(&calls, &self.estimate.cost.plus(&deferred));
        let total = if calls.all_shrink(|how| how == Shrink::Inward) {
            self.over_structure(&calls, &work)
        } else {
            self.over_sizes(&calls, &work)
        };
        let Some(total) = total else {
            let what = "recursion on no argument that is known to shrink";
            self.give_up(first_call, Reason::CycleBoundary, what);
            return;
        };
        for addition in &mut self.additions {
            addition.amount = addition.amount.times(&total);
        }
        let mut cause = match calls.width {
            1 => "recursive calls".to_owned(),
            width => format!("{width} recursive calls per call"),
        };
        if let Some(each) = self.estimate.cause.take() {
            cause += &format!(", each with {each}");
        }
        self.estimate.cost = Growth::ONE;
        self.charge(first_call, StepKind::SourceCall, || "recursion".to_owned(), &total);
        self.estimate.cause = Some(cause);
        let levels = total.overall().without_powers().max(Factor::LINEAR);
        self.estimate.own_growth = self.estimate.own_growth.times(levels).min(total.overall());
    }

    /// The work of a deeper call. An argument that grows on the way down, as in `F(n - 1, text + "x")`,
    /// and a collection that each call adds to, are larger there than in the first call.
    fn at_any_depth(&self, calls: &Calls, work: &Growth) -> Growth {
        let grows = |var: &Var| {
            let parameter = keys::root_of(&var.path);
            let position = self.estimate.parameters.iter().position(|it| it == parameter);
            let mut each = self.self_calls.iter().zip(&calls.shrinkings);
            self.additions.iter().any(|addition| addition.path == *var.path)
                || each.any(|(call, shrinkings)| {
                    // On the way through linked data, `depth + 1` has no limit.
                    let is_limited = |it: &Shrinking| {
                        !matches!(it.how, Shrink::Towards(_))
                            || !calls.all_shrink(|how| how == Shrink::Inward)
                    };
                    !shrinkings.iter().any(|it| it.parameter == parameter && is_limited(it))
                        && position.is_some_and(|it| self.may_pass_more(call, it, var))
                })
        };
        let deeper = work.substitute(|var| match grows(var) {
            true => Growth::described(&format!("the largest {} in any call", size_name(var))),
            false => var.growth(),
        });
        deeper.unwrap_or_else(|| work.clone())
    }

    /// The total cost of a walk over linked data, which does `work` at each node.
    fn over_structure(&mut self, calls: &Calls, work: &Growth) -> Option<Growth> {
        if calls.width > 1 && self.visits_a_part_twice() {
            return None;
        }
        let start = calls.shrinkings[0].iter().find(|it| it.how == Shrink::Inward)?;
        self.assume(Assumption::Acyclic);
        let nodes = format!("the nodes that {} leads to", spelled(&start.parameter));
        // A loop over a node's children visits each node once in all.
        let counts_children =
            |var: &Var| self.self_calls.iter().any(|call| call.times.vars().contains(var));
        Some(Growth::described(&nodes).times(&work.divided_by(counts_children)))
    }

    fn visits_a_part_twice(&self) -> bool {
        let repeats = |earlier: &SelfCall, call: &SelfCall| {
            earlier.passes_same_inputs(call)
                && (earlier.around.is_none() || earlier.around == call.around)
        };
        self.self_calls.iter().enumerate().any(|(position, call)| {
            self.self_calls[..position].iter().any(|earlier| repeats(earlier, call))
        })
    }

    /// The total cost of a recursion on numbers or on slices, which does `work` in each call.
    fn over_sizes(&mut self, calls: &Calls, work: &Growth) -> Option<Growth> {
        let moving = self.moving_parameters(calls)?;
        if !calls.all_shrink(|how| how != Shrink::Inward) {
            return None;
        }
        let (first, last) = (moving.first()?, moving.last()?);
        let all_extents = moving.iter().fold(Growth::ONE, |sum, it| sum.plus(&it.extent));
        // An index is no larger than its limit.
        let work =
            work.substitute(|var| match moving.iter().find(|it| it.parameter == *var.path) {
                Some(Moving { how: Shrink::Towards(_), extent, .. }) => extent.clone(),
                _ => var.growth(),
            })?;

        let is_stepped = calls.all_shrink(|how| matches!(how, Shrink::By(_) | Shrink::Towards(_)));
        if is_stepped && self.is_memoized(&moving) {
            self.assume(Assumption::Memoized);
            return Some(moving.iter().fold(work, |total, it| total.times(&it.extent)));
        }

        if let Some(call) = self.self_calls.iter().find(|call| call.around.is_some()) {
            // Only a loop that is one shorter at each level can be solved. It gives a factorial.
            let narrows = is_stepped
                && moving.len() == 1
                && calls.width == 1
                && call.times == last.extent
                && self.loop_depends_on(call.around?, &last.parameter);
            if !narrows {
                return None;
            }
            return Some(last.extent.apply(Factor::FACTORIAL)?.times(&work));
        }

        let divisors = calls.amounts(|how| match how {
            Shrink::Divided(by) => Some(by),
            Shrink::Halved => Some(2.0),
            _ => None,
        });
        if let Some(divisors) = divisors {
            let is_range = calls.all_shrink(|how| how == Shrink::Halved);
            if is_range && calls.width > 1 && !work.is_constant() {
                self.assume(Assumption::OwnRange);
            }
            let size = if is_range { &last.extent } else { &all_extents };
            return divide_and_conquer(&work, size, &divisors);
        }

        // At its worst, a quicksort takes one element off its range in each call.
        if calls.all_shrink(|how| matches!(how, Shrink::Split | Shrink::Halved))
            && calls.width <= 2
            && moving.len() == 2
        {
            self.assume(Assumption::OwnRange);
            let each = work.substitute(|var| {
                if *var.path == first.parameter { last.extent.clone() } else { var.growth() }
            })?;
            return Some(last.extent.times(&each));
        }

        let steps = calls.amounts(|how| match how {
            Shrink::By(by) | Shrink::Towards(by) => Some(by),
            Shrink::Divided(_) | Shrink::Halved => Some(1.0),
            _ => None,
        })?;
        let depth = match moving.iter().find(|it| calls.all_shrink_parameter(&it.parameter)) {
            Some(always_moved) => &always_moved.extent,
            None => &all_extents,
        };
        Some(depth.apply(calls_by_depth(&steps))?.times(&work))
    }

    /// In the order of the parameters. None if one has no known extent.
    fn moving_parameters(&mut self, calls: &Calls) -> Option<Vec<Moving>> {
        let all = calls.shrinkings.iter().flatten();
        let mut moved: Vec<_> = all.filter(|it| it.how != Shrink::Inward).cloned().collect();
        let parameters = &self.estimate.parameters;
        moved.sort_by_key(|it| parameters.iter().position(|name| *name == it.parameter));
        moved.dedup_by(|a, b| a.parameter == b.parameter);
        let mut moving = Vec::new();
        for Shrinking { parameter, how } in moved {
            let extent = self.range_of(&parameter, how)?;
            moving.push(Moving { parameter, how, extent });
        }
        Some(moving)
    }

    fn range_of(&mut self, name: &str, how: Shrink) -> Option<Growth> {
        let code = self.code;
        match how {
            Shrink::Towards(_) => self.limit_of(name),
            // A range is no longer than its upper end, the later parameter.
            Shrink::Halved | Shrink::Split => Some(Growth::of(name, SizeKind::Magnitude)),
            _ => {
                let mention = code.subtree(self.root).find(|&id| code.is_key(id, name))?;
                Some(self.size_of(mention))
            }
        }
    }

    /// The largest size that a parameter is compared with.
    fn limit_of(&mut self, name: &str) -> Option<Growth> {
        let code = self.code;
        let mut limit: Option<Growth> = None;
        for (left, op, right) in code.subtree(self.root).filter_map(|id| code.binary(id)) {
            let other = if !is_comparison(op) {
                continue;
            } else if code.is_key(left, name) {
                right
            } else if code.is_key(right, name) {
                left
            } else {
                continue;
            };
            limit = Some(limit.unwrap_or_default().plus(&self.size_of(other)));
        }
        limit
    }

    /// Whether a parameter has a say in how often a loop runs, or a call runs its function.
    pub fn loop_depends_on(&self, around: BoundId, name: &str) -> bool {
        let code = self.code;
        let header = match code.shape(around) {
            Bound::While { condition, .. } | Bound::Do { condition, .. } => vec![condition],
            Bound::For { initializers, condition, incrementors, .. } => {
                [initializers, incrementors].into_iter().chain(condition).collect()
            }
            Bound::ForEach { source, .. } => vec![source],
            _ => {
                // The last operand is the function.
                let mut operands = code.operands(around);
                operands.pop();
                operands
            }
        };
        header.into_iter().any(|part| code.mentions(part, name))
    }

    /// Whether the function returns early on a lookup by the moving parameters, in a table that it
    /// also fills: `if (known.TryGetValue(n, out var value)) return value;`
    fn is_memoized(&self, moving: &[Moving]) -> bool {
        let code = self.code;
        let filled =
            self.writes.iter().filter(|it| it.how == Move::Grown || it.key.ends_with("[]"));
        let tables: Vec<_> = filled.map(|write| write.key.trim_end_matches("[]")).collect();
        code.subtree(self.root).any(|id| {
            let Bound::If { condition, then, .. } = code.shape(id) else { return false };
            code.leaves(then)
                && moving.iter().all(|it| code.mentions(condition, &it.parameter))
                && tables.iter().any(|table| code.mentions(condition, table))
        })
    }

    fn call_counts(&self, id: BoundId) -> CallCounts {
        let code = self.code;
        let (in_turn, arms) = match code.choice(id) {
            Some(choice) => (vec![choice.subject], choice.arms),
            None => (code.body.children(id).collect(), Vec::new()),
        };
        let mut leaving = 0;
        let mut so_far = usize::from(self.self_calls.iter().any(|call| call.node == id));
        for part in in_turn {
            let counts = self.call_counts(part);
            leaving = leaving.max(so_far + counts.leaving);
            so_far += counts.going_on;
        }
        let mut going_on = so_far;
        for arm in arms {
            let counts = self.call_counts(arm);
            leaving = leaving.max(so_far + counts.leaving);
            going_on = going_on.max(so_far + counts.going_on);
        }
        // A `break` leaves only its loop or its `switch`.
        if code.leaves(id) && !code.contains(id, |shape| matches!(shape, Bound::Break)) {
            CallCounts { leaving: leaving.max(going_on), going_on: 0 }
        } else {
            CallCounts { leaving, going_on }
        }
    }
}

fn is_comparison(op: BinaryOp) -> bool {
    matches!(
        op,
        BinaryOp::Equal
            | BinaryOp::NotEqual
            | BinaryOp::Less
            | BinaryOp::LessOrEqual
            | BinaryOp::Greater
            | BinaryOp::GreaterOrEqual
    )
}

/// Where a falling function comes down to 1, by bisection.
fn solve(function: impl Fn(f64) -> f64, within: Range<f64>) -> f64 {
    let Range { start: mut low, end: mut high } = within;
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        if function(middle) > 1.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// How the number of calls grows with the depth, if each makes one call for each of `steps`. For
/// `F(n - 1) + F(n - 2)` it is `1.618^n`.
fn calls_by_depth(steps: &[f64]) -> Factor {
    if steps.len() == 1 {
        return Factor::LINEAR;
    }
    Factor::exponential(solve(|base| steps.iter().map(|step| base.powf(-step)).sum(), 1.0..64.0))
}

/// The master theorem, for each term of the work, where each call makes one for each of `divisors`.
fn divide_and_conquer(work: &Growth, size: &Growth, divisors: &[f64]) -> Option<Growth> {
    // The number of leaves grows as this power of the size.
    let degree = solve(|degree| divisors.iter().map(|by| by.powf(-degree)).sum(), 0.0..16.0);
    let critical = Factor::power(degree);
    let leaves = size.apply(if critical == Factor::ONE { Factor::LOG } else { critical })?;
    let mut total = leaves.clone();
    for term in work.terms() {
        let (in_size, in_others): (Vec<_>, Vec<_>) =
            term.iter().cloned().partition(|(var, _)| size.vars().contains(var));
        let own = Factor { logs: 0, ..Growth::sum([in_size]).overall() };
        let whole = Growth::sum([term.clone()]);
        total = total.plus(&match own.cmp(&critical) {
            Ordering::Less => leaves.times(&Growth::sum([in_others])),
            Ordering::Equal => whole.times(&size.log()),
            Ordering::Greater => whole,
        });
    }
    Some(total)
}
