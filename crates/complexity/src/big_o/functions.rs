//! Runs lambdas, method groups and local functions, by walking them at the place of their call.

use std::mem;

use sharpsight_semantic::{Bound, BoundId};

use super::Reason;
use super::callees::Direction;
use super::calls::{Argument, MemberUse};
use super::keys;
use super::values::{Operand, Value};
use super::walker::{Loop, Walker};
use crate::growth::Growth;

/// Functions that call one another more deeply than this count as a cycle.
const MAX_ENTERED: usize = 12;
const MUTUAL_RECURSION: &str = "local functions that call each other";

impl Walker<'_> {
    /// Runs each function among a call's arguments so many times, with `element` as its first
    /// argument. Gives the last one's result.
    pub fn run_functions(&mut self, used: &MemberUse, times: &Growth, element: &Value) -> Value {
        self.run_functions_with(used, times, std::slice::from_ref(element))
    }

    /// The same, with any number of arguments.
    pub fn run_functions_with(
        &mut self,
        used: &MemberUse,
        times: &Growth,
        arguments: &[Value],
    ) -> Value {
        let model = self.code.model;
        // How often a source member runs a function is only estimated, from all its steps.
        let is_for_each = !model.is_source(model.member(used.member).owner);
        let mut result = Value::default();
        for function in used.argument_operands().filter(|operand| operand.value.is_function()) {
            let subject = used.operands().next().unwrap_or(function).node;
            let rounds = Loop::of_call(used.node, times.clone(), self.code.label(subject));
            let rounds = rounds.over(is_for_each.then_some(subject));
            result = self.repeating(rounds, |walker| walker.run_any(&function.value, arguments));
        }
        result
    }

    /// Runs each function that a value may be.
    pub fn run_any(&mut self, value: &Value, arguments: &[Value]) -> Value {
        let results = value.functions.iter().map(|&function| self.run(function, arguments));
        results.reduce(Value::either).unwrap_or_default()
    }

    /// `function` is a `Lambda` or a `MethodReference`.
    fn run(&mut self, function: BoundId, arguments: &[Value]) -> Value {
        let code = self.code;
        if !self.can_enter(function) {
            let what = "a function that calls itself through a delegate";
            self.give_up(function, Reason::CycleBoundary, what);
            return Value::default();
        }
        match code.shape(function) {
            Bound::MethodReference { method, receiver, .. } => {
                let argument = |(parameter, value): (usize, &Value)| Argument {
                    operand: Operand { node: function, value: value.clone() },
                    parameter,
                };
                let used = MemberUse {
                    node: function,
                    member: method.id,
                    receiver: receiver.map(|receiver| self.operand(receiver)),
                    arguments: arguments.iter().enumerate().map(argument).collect(),
                    direction: Direction::Read,
                };
                Value { path: None, ..self.dispatch(&used) }
            }
            Bound::Lambda { parameters, body, .. } => {
                let named = parameters.iter().filter(|&&parameter| code.is_declaration(parameter));
                for (position, &parameter) in named.enumerate() {
                    self.declare(parameter, arguments.get(position).cloned().unwrap_or_default());
                }
                self.enter(function, Some(body))
            }
            _ => Value::default(),
        }
    }

    fn can_enter(&self, function: BoundId) -> bool {
        !self.entered.contains(&function) && self.entered.len() <= MAX_ENTERED
    }

    /// Walks a function's body in place, and gives what it returns.
    fn enter(&mut self, function: BoundId, body: Option<BoundId>) -> Value {
        let outer_result = self.result.take();
        let outer_floor = mem::replace(&mut self.function_floor, self.loops.len());
        self.entered.push(function);
        self.visit_if_any(body);
        self.entered.pop();
        self.function_floor = outer_floor;
        mem::replace(&mut self.result, outer_result).unwrap_or_default()
    }

    pub fn local_function(&mut self, used: &MemberUse) -> Value {
        let code = self.code;
        let declaration = code.body.descendants().find_map(|id| match code.shape(id) {
            Bound::LocalFunction { function, body, .. } if function == used.member => {
                Some((id, body))
            }
            _ => None,
        });
        let Some((function, body)) = declaration else { return Value::default() };
        if function == self.root {
            self.note_self_call(used);
            return Value::default();
        }
        if !self.can_enter(function) {
            self.give_up(used.node, Reason::CycleBoundary, MUTUAL_RECURSION);
            return Value::default();
        }
        let is_iterator_or_recursive = code.contains(function, |shape| match shape {
            Bound::YieldReturn { .. } => true,
            Bound::Call { call, .. } => call.target.id == used.member,
            _ => false,
        });
        if is_iterator_or_recursive {
            return self.summarized_local_function(used, function);
        }
        let parameters = code.parameter_names(used.member);
        for Argument { operand: Operand { node, value }, parameter } in &used.arguments {
            let Some(name) = parameters.get(*parameter) else { continue };
            let has_size = code.size_kind(*node).is_some();
            let size = if has_size { Some(self.size(*node, value)) } else { None };
            self.depths.insert(name.clone(), self.loops.len());
            self.store(name, Value { size, ..value.clone() });
        }
        self.enter(function, body)
    }

    /// A local function that cannot be walked in place gets a walker of its own, which knows the
    /// variables that it captures.
    fn summarized_local_function(&mut self, used: &MemberUse, function: BoundId) -> Value {
        if self.outer_functions.contains(&function) {
            self.give_up(used.node, Reason::CycleBoundary, MUTUAL_RECURSION);
            return Value::default();
        }
        let parameters = self.code.parameter_names(used.member);
        let mut inner = Walker::new(self.code, self.program, self.unit, function);
        inner.values = self.values.clone();
        inner.values.retain(|key, _| !parameters.contains(key));
        inner.outer_functions = self.outer_functions.clone();
        inner.outer_functions.push(self.root);
        // What it does to the locals of this function is not followed.
        for write in self.code.writes(function) {
            if keys::is_local(&write.key) && self.values.contains_key(&write.key) {
                self.forget(&write.key);
            }
        }
        self.apply(used, &inner.summarize(parameters))
    }
}
