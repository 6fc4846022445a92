//! The entry of the walk, and the statements that loop or jump.

use sharpsight_semantic::{Bound, BoundId, Role};

use super::loops::Round;
use super::values::{Operand, Value};
use super::walker::{Loop, Walker};
use super::{Obstacle, Reason, StepKind};
use crate::growth::Growth;

/// Functions that are walked in place can make a walk exponential.
const MAX_VISITS: usize = 400_000;

impl Walker<'_> {
    /// Charges a statement or an expression, and gives what is known of its value.
    pub fn visit(&mut self, id: BoundId) -> Value {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            let what = "too much code".to_owned();
            self.estimate.obstacle = Some(Obstacle { reason: Reason::BudgetExceeded, what });
            return Value::default();
        }
        match self.code.shape(id) {
            Bound::While { condition, body } | Bound::Do { body, condition } => {
                let round = Round { condition: Some(condition), body, incrementors: None };
                self.conditional_loop(id, round);
            }
            Bound::For { initializers, condition, incrementors, body } => {
                self.visit(initializers);
                let round = Round { condition, body, incrementors: Some(incrementors) };
                self.conditional_loop(id, round);
            }
            Bound::ForEach { source, variable, body } => self.for_each(id, source, variable, body),
            Bound::If { .. } => self.conditional(id),
            Bound::Try { block, catches, finally } => {
                // What leaves the block may be caught, and the loops around it go on.
                let inner = if catches.is_empty() { self.function_floor } else { self.loops.len() };
                let outer = std::mem::replace(&mut self.function_floor, inner);
                self.visit(block);
                self.function_floor = outer;
                for &catch in catches {
                    self.in_branch(Some(catch), |walker| walker.visit(catch));
                }
                self.visit_if_any(finally);
            }
            Bound::Return { value: Some(value) } => {
                let value = self.visit_on_exit(value);
                self.result = Some(match self.result.take() {
                    Some(earlier) => value.either(earlier),
                    None => value,
                });
            }
            Bound::ThrowStatement { exception: Some(exception) } => {
                self.visit_on_exit(exception);
            }
            Bound::YieldReturn { value } => {
                let yielded = self.operand(value);
                self.lose(&yielded);
                if self.entered.is_empty() {
                    let earlier = self.yields.take().unwrap_or_default();
                    self.yields = Some(self.times(0).plus(&earlier));
                }
            }
            // A jump backwards makes a loop, of which nothing is known.
            Bound::Goto { label_at } if label_at < self.code.body[id].span.start => {
                self.give_up(id, Reason::UnprovenLoopBound, &self.code.label(id));
            }
            shape => {
                let value = self.evaluate(id, shape);
                return self.as_read(id, shape, value);
            }
        }
        Value::default()
    }

    pub fn visit_if_any(&mut self, id: Option<BoundId>) -> Value {
        match id {
            Some(id) => self.visit(id),
            None => Value::default(),
        }
    }

    /// The operand of a `return` or a `throw` runs once, whatever loops it leaves.
    fn visit_on_exit(&mut self, operand: BoundId) -> Value {
        let first_left = self.function_floor.max(self.floor).min(self.loops.len());
        let left = self.loops.split_off(first_left);
        let value = self.visit(operand);
        self.loops.extend(left);
        value
    }

    /// An `if`, with all its `else if`s.
    fn conditional(&mut self, id: BoundId) {
        let mut rest = Some(id);
        while let Some(part) = rest {
            let Bound::If { condition, then, otherwise } = self.code.shape(part) else {
                self.in_branch(Some(part), |walker| walker.visit(part));
                return;
            };
            self.visit(condition);
            self.in_branch(Some(then), |walker| walker.visit(then));
            rest = otherwise;
        }
    }

    fn conditional_loop(&mut self, id: BoundId, round: Round) {
        let rounds = self.rounds(id, round).unwrap_or_else(|| {
            let source = self.code.label(id);
            let header = source.split('{').next().unwrap_or_default().trim();
            self.give_up(id, Reason::UnprovenLoopBound, &format!("the loop `{header}`"));
            Loop::new(id, Growth::ONE, String::new())
        });
        self.repeating(rounds, |walker| {
            for part in round.parts() {
                walker.visit(part);
            }
        });
    }

    fn for_each(&mut self, id: BoundId, source: BoundId, variable: BoundId, body: BoundId) {
        let code = self.code;
        let collection = match code.shape(source) {
            Bound::Enumeration { get_enumerator, .. } => code.subject(get_enumerator),
            Bound::Unresolved { failure, .. } if failure.role == Role::Foreach => {
                code.subject(source)
            }
            _ => None,
        };
        let collection = collection.unwrap_or(source);
        let mut collection = self.operand(collection);
        let own_calls = self.own_enumerator(source, &mut collection);
        let Operand { node, value } = &collection;
        let label = code.description(*node);
        let operation = || format!("enumerating {label}");
        self.charge(*node, StepKind::KnownOperation, operation, &value.deferred);
        self.note_enumeration(id, &collection);

        let rounds = Loop::new(id, self.size(*node, value), label).over(Some(*node));
        self.repeating(rounds, |walker| {
            let declared: Vec<_> =
                code.subtree(variable).filter(|&part| code.is_declaration(part)).collect();
            for &part in &declared {
                // The parts of an element that is taken apart are sizes of their own.
                let element = match declared.len() {
                    1 => walker.element(&collection, code.ty(part)),
                    _ => Value::default(),
                };
                walker.declare(part, element);
            }
            for call in own_calls {
                walker.with_placeholder(Value::default(), |walker| walker.visit(call));
            }
            walker.visit(body);
        });
    }

    /// If a loop's `GetEnumerator` is in source, runs it and describes the collection by its result.
    /// Gives the calls that each round makes.
    fn own_enumerator(&mut self, source: BoundId, collection: &mut Operand) -> Vec<BoundId> {
        let Bound::Enumeration { get_enumerator, move_next, current, .. } = self.code.shape(source)
        else {
            return Vec::new();
        };
        if !self.code.calls_own_code(get_enumerator) {
            return Vec::new();
        }
        let enumerator = self.visit(get_enumerator);
        collection.value.size = enumerator.size.or(collection.value.size.take());
        collection.value.deferred = collection.value.deferred.plus(&enumerator.deferred);
        move_next.into_iter().chain(current).collect()
    }
}
