//! What a function costs and does in terms of its own inputs, and what that comes to at a call.

use sharpsight_semantic::{Bound, MemberKind};

use super::calls::MemberUse;
use super::keys::{self, spelled};
use super::values::{Operand, Value};
use super::walker::Walker;
use super::{Estimate, Reason, StepKind};
use crate::growth::{Growth, SizeKind, Var};

/// These two keep what a function adds to its inputs from piling up along a chain of calls.
const MAX_ADDITIONS: usize = 16;
const MAX_ADDITION_KEY_BYTES: usize = 60;

#[derive(Clone)]
pub struct Summary {
    pub estimate: Estimate,
    pub result: Value,
    pub additions: Vec<Addition>,
}

/// How much a function adds to a collection or a number that outlives it.
#[derive(Clone)]
pub struct Addition {
    pub path: String,
    pub amount: Growth,
}

/// What a callee's parameter, or its `this`, is at a call.
enum Given<'u> {
    Operand(&'u Operand),
    /// No one expression: the receiver is implied, or the argument is left out or written element
    /// by element.
    Implied,
    /// The callee has no such parameter. It is a captured variable, or a size that is no input.
    NoInput,
}

/// `variable` is the name of a parameter, or `this`.
fn given<'u>(used: &'u MemberUse, parameters: &[String], variable: &str) -> Given<'u> {
    if variable == "this" {
        return used.receiver.as_ref().map_or(Given::Implied, Given::Operand);
    }
    let Some(position) = parameters.iter().position(|name| name == variable) else {
        return Given::NoInput;
    };
    let mut arguments = used.arguments.iter().filter(|argument| argument.parameter == position);
    match (arguments.next(), arguments.next()) {
        (Some(only), None) => Given::Operand(&only.operand),
        _ => Given::Implied,
    }
}

impl Walker<'_> {
    /// Charges a call by its callee's summary, and gives its value.
    pub fn apply(&mut self, used: &MemberUse, summary: &Summary) -> Value {
        let Summary { estimate, result, additions } = summary;
        let parameters = &estimate.parameters;
        self.estimate.assumptions.extend(&estimate.assumptions);
        let cost = self.translated(used, parameters, &estimate.cost);
        let deferred = self.translated(used, parameters, &result.deferred);
        let name = self.name(used);
        let (Some(cost), Some(mut deferred)) = (cost, deferred) else {
            let what = format!("`{name}`, which is exponential in a size that is not linear");
            self.give_up(used.node, Reason::SourceAnalysisUnknown, &what);
            return Value::default();
        };
        if let Some(obstacle) = &estimate.obstacle {
            // Of a chain of calls, only the nearest callee and the first obstacle are named.
            let first = obstacle.what.rsplit(", for ").next().unwrap_or_default();
            let what = format!("`{name}`, for {first}");
            self.give_up(used.node, Reason::SourceAnalysisUnknown, &what);
            self.run_functions(used, &Growth::ONE, &Value::default());
            return Value::default();
        }
        self.charge(used.node, StepKind::SourceCall, || name, &cost);

        // The callee runs a function at most once for each of its steps, and enumerates no more
        // than they allow.
        let steps = cost.plus(&deferred);
        self.charge_lazy_arguments(used, &steps);
        let (callbacks, _) =
            self.measured(|walker| walker.run_functions(used, &steps, &Value::default()));
        if !deferred.is_constant() {
            deferred = deferred.plus(&callbacks);
        } else if callbacks != steps {
            self.charge(used.node, StepKind::SourceCall, || "its callbacks".to_owned(), &callbacks);
        }

        for addition in additions {
            self.apply_addition(used, parameters, addition);
        }
        let size = result.size.as_ref().and_then(|size| self.translated(used, parameters, size));
        Value { size, deferred, ..Value::default() }
    }

    fn charge_lazy_arguments(&mut self, used: &MemberUse, steps: &Growth) {
        for Operand { node, value } in used.argument_operands() {
            if value.deferred.is_constant() {
                continue;
            }
            let enumerations = steps.per(&self.size(*node, value));
            let operation = || "enumerating a lazy argument".to_owned();
            let cost = value.deferred.times(&enumerations);
            self.charge(*node, StepKind::KnownOperation, operation, &cost);
        }
    }

    /// Grows the caller's collection by what the callee adds to it.
    fn apply_addition(&mut self, used: &MemberUse, parameters: &[String], addition: &Addition) {
        let Addition { path, amount } = addition;
        let (variable, rest) = path.split_at(keys::root_of(path).len());
        let (key, passed) = match given(used, parameters, variable) {
            Given::Operand(Operand { node, value }) => {
                let Some(key) = self.code.key(*node) else { return };
                (key + rest, if rest.is_empty() { Some(value) } else { None })
            }
            Given::Implied if path.starts_with("this") => (path.clone(), None),
            _ => return,
        };
        if key.len() >= MAX_ADDITION_KEY_BYTES || self.additions.len() >= MAX_ADDITIONS {
            return;
        }
        let Some(amount) = self.translated(used, parameters, amount) else { return };
        let current = match self.values.get(&key).or(passed) {
            Some(value) => value.clone(),
            None => Value::at(key.clone(), Some(SizeKind::Count)),
        };
        self.grow(&key, current, &amount);
    }

    /// A growth in the callee's sizes, as one in the caller's.
    fn translated(&self, used: &MemberUse, parameters: &[String], of: &Growth) -> Option<Growth> {
        Some(of.substitute(|var| self.translate(used, parameters, var))?.bounded())
    }

    fn translate(&self, used: &MemberUse, parameters: &[String], var: &Var) -> Growth {
        let member = self.code.model.member(used.member);
        let (variable, rest) = var.path.split_at(keys::root_of(&var.path).len());
        let is_on_own_object = var.path.starts_with("this")
            && used.receiver.is_none()
            && member.kind != MemberKind::Constructor;
        match given(used, parameters, variable) {
            Given::Operand(operand) => self.size_within(operand, rest, var.kind),
            Given::Implied if is_on_own_object => {
                let stored = self.values.get(&*var.path).and_then(|value| value.size.clone());
                stored.unwrap_or_else(|| var.growth())
            }
            Given::Implied if rest.is_empty() => Growth::ONE,
            Given::NoInput if var.path.starts_with('~') || member.is_local_function() => {
                var.growth()
            }
            _ => Growth::of(format!("~{}", spelled(&var.path)), var.kind),
        }
    }

    /// The size of an operand, or of what is reached from it by a path such as `.Lines` or `[]`.
    fn size_within(&self, operand: &Operand, rest: &str, kind: SizeKind) -> Growth {
        let code = self.code;
        let Operand { node, value } = operand;
        // A method group stands in as the node of the arguments that its method is given.
        let is_method_group = matches!(code.shape(*node), Bound::MethodReference { .. });
        if rest.is_empty() && (!is_method_group || value.size.is_some()) {
            let bare = code.bare(*node);
            // One value is passed to a `params` array.
            let is_single = kind == SizeKind::Length && !code.has_elements(bare);
            return if is_single { Growth::ONE } else { self.size(bare, value) };
        }
        if let Some(key) = code.key(*node)
            && let Some(Value { size: Some(size), .. }) = self.values.get(&(key + rest))
        {
            return size.clone();
        }
        let path = match (rest.strip_prefix("[]"), &value.items, &value.path) {
            (Some(within_element), Some(items), _) => format!("{items}{within_element}"),
            (_, _, Some(path)) => format!("{path}{rest}"),
            _ => format!("~{}{rest}", code.label(*node)),
        };
        Growth::of(path, kind)
    }
}
