//! The entry of the walk, and the statements that loop or jump.

use sharpsight_semantic::{Bound, BoundId, Role};

use super::loops::Round;
use super::values::Value;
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
                self.visit(value);
                if self.entered.is_empty() {
                    let earlier = self.yields.take().unwrap_or_default();
                    self.yields = Some(self.times(0).plus(&earlier));
                }
            }
            // A jump backwards makes a loop, of which nothing is known.
            Bound::Goto { label_at } if label_at < self.code.body[id].span.start => {
                self.give_up(id, Reason::UnprovenLoopBound, &self.code.label(id));
            }
            shape => return self.evaluate(id, shape),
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
        let value = self.visit(collection);
        let label = code.description(collection);
        let operation = || format!("enumerating {label}");
        self.charge(collection, StepKind::KnownOperation, operation, &value.deferred);
        let trips = self.size(collection, &value);
        self.repeating(Loop::new(id, trips, label), |walker| {
            // Each variable of the loop is a size of its own.
            for declared in code.subtree(variable).filter(|&part| code.is_declaration(part)) {
                walker.declare(declared, Value::default());
            }
            walker.visit(body);
        });
    }
}
