//! Walks the lambdas, local functions and method groups that startup code calls or passes on.

use std::mem;

use sharpsight_semantic::{Bound, MemberId, Ty};

use super::evaluator::{Evaluator, FrameId, Inputs, Variable};
use super::value::{Function, Value};

/// What a function gives back.
#[derive(Default)]
pub(super) struct Outcome<'s> {
    pub value: Value<'s>,
    /// The types of the expressions that it returns, other than `null`.
    pub types: Vec<Ty>,
}

impl<'s> Evaluator<'_, 's> {
    /// The value of a method group.
    pub(super) fn method_value(&self, frame: FrameId, method: MemberId) -> Value<'s> {
        self.local_function(frame, method).map_or(Value::Method(method), Value::Function)
    }

    pub(super) fn local_function(&self, frame: FrameId, wanted: MemberId) -> Option<Function> {
        let run = self.frame(frame);
        let found = run.functions.iter().find(|nested| match run.body.shape(nested.node) {
            Bound::LocalFunction { function, .. } => function == wanted,
            _ => false,
        })?;
        Some(Function { frame, node: found.node })
    }

    /// Keeps a function from being walked at the end of its frame, as the handler of a route must
    /// not be.
    pub(super) fn settle(&mut self, function: Function) {
        let nested = &mut self.frame_mut(function.frame).functions;
        if let Some(latest) = nested.iter_mut().rfind(|nested| nested.node == function.node) {
            latest.is_settled = true;
        }
    }

    /// Walks a value that is a function, with values for its first parameters.
    pub(super) fn apply(&mut self, function: &Value<'s>, values: Vec<Value<'s>>) -> Outcome<'s> {
        match *function {
            Value::Function(function) if !self.running.contains(&function) => {
                self.apply_nested(function, values)
            }
            Value::Method(method) => {
                let mut value = Value::Unknown;
                if self.startup_code.members.contains(&method) || !values.is_empty() {
                    let values = self.parameters_of(method).into_iter().zip(values).collect();
                    value = self.enter(method, Inputs { types: Vec::new(), values });
                }
                Outcome { value, types: vec![self.cx.model.signature(method).ty] }
            }
            _ => Outcome::default(),
        }
    }

    /// A lambda or a local function runs in the frame that holds it, whose variables it captures.
    fn apply_nested(&mut self, function: Function, values: Vec<Value<'s>>) -> Outcome<'s> {
        self.settle(function);
        let Function { frame, node } = function;
        let holder = self.body(frame);
        let (parameters, code) = match holder.shape(node) {
            Bound::LocalFunction { function, body, .. } => (self.parameters_of(function), body),
            Bound::Lambda { parameters, body, .. } => {
                let declared = parameters.iter().filter_map(|&it| match holder.shape(it) {
                    Bound::Declare { symbol, .. } => Some(symbol.into()),
                    _ => None,
                });
                (declared.collect(), Some(body))
            }
            _ => return Outcome::default(),
        };

        // A parameter hides an outer one of its name until the function ends.
        let mut values = values.into_iter();
        let mut hidden = Vec::new();
        for parameter in parameters {
            let value = values.next().unwrap_or_default();
            let outer = self.frame_mut(frame).variables.insert(parameter, value);
            hidden.push((parameter, outer.unwrap_or_default()));
        }
        let outer_returned = mem::take(&mut self.returned);
        self.running.push(function);
        if let Some(code) = code {
            self.evaluate(frame, code);
        }
        self.running.pop();
        let returned = mem::replace(&mut self.returned, outer_returned);
        self.frame_mut(frame).variables.extend(hidden);

        let made = returned.iter().filter(|operand| !matches!(operand.value, Value::Null));
        let types = made.filter_map(|operand| operand.ty).collect();
        Outcome { value: Value::common_to(&returned), types }
    }

    fn parameters_of(&self, member: MemberId) -> Vec<Variable> {
        let parameters = &self.cx.model.signature(member).parameters;
        parameters.iter().map(|parameter| Variable::Parameter(parameter.name)).collect()
    }
}
