//! What a function costs and does in terms of its own inputs, and what that comes to at a call.

use sharpsight_semantic::{Bound, MemberKind, RefKind, Ty};

use super::calls::MemberUse;
use super::keys;
use super::leads::Habits;
use super::strings::is_long;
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
    /// See [`super::strings`].
    pub long_strings: Vec<Var>,
    /// What it has put where it is not followed, such as in a tuple, by type.
    pub lost: Vec<(Ty, Value)>,
    pub habits: Habits,
}

/// How much a function adds to a collection or a number that outlives it.
#[derive(Clone)]
pub struct Addition {
    pub path: String,
    pub amount: Growth,
    /// Its size before that, if that is known.
    pub before: Option<Growth>,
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
        self.apply_with(used, summary, &summary.estimate.parameters)
    }

    /// The same, for code that has the parameters of another member, as an initializer has.
    pub fn apply_with(
        &mut self,
        used: &MemberUse,
        summary: &Summary,
        parameters: &[String],
    ) -> Value {
        let Summary { estimate, result, additions, .. } = summary;
        self.estimate.assumptions.extend(&estimate.assumptions);
        self.inherit_habits(used, summary);
        let cost = self.translated_work(used, summary, parameters, &estimate.cost);
        let deferred = self.translated_work(used, summary, parameters, &result.deferred);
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
        let enumerations = self.charge_lazy_arguments(used, &steps);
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
        for argument in used.argument_operands() {
            self.forget_elements(&argument.value);
        }
        for (ty, lost) in &summary.lost {
            let size = lost.size.as_ref().and_then(|it| self.translated(used, parameters, it));
            let deferred = self.translated(used, parameters, &lost.deferred);
            if self.may_hand_out(used) {
                self.lose_of_type(*ty, size.unwrap_or_default(), deferred.unwrap_or_default());
            }
        }
        // A sequence that comes back may be made of the lazy arguments.
        if self.code.type_name(used.node).ends_with("Enumerable") {
            deferred = deferred.plus(&enumerations);
        }
        let size = result.size.as_ref().and_then(|size| self.translated(used, parameters, size));
        let places = result.path.iter().filter_map(|path| self.place_at(used, parameters, path));
        let is_shared = self.code.ty(used.node).is_some_and(|it| self.code.can_change_in_place(it));
        let places = places.filter(|_| is_shared).collect();
        Value { size, deferred, places, ..Value::default() }
    }

    /// Whether a call may give its caller a value other than by returning it whole.
    fn may_hand_out(&self, used: &MemberUse) -> bool {
        let model = self.code.model;
        let signature = model.signature(used.member);
        model.member(used.member).kind == MemberKind::Constructor
            || !model.type_args(signature.ty).is_empty()
            || signature.parameters.iter().any(|it| it.ref_kind == RefKind::Out)
    }

    /// The caller's key for a place that a callee reaches through one of its inputs.
    pub fn place_at(&self, used: &MemberUse, parameters: &[String], path: &str) -> Option<String> {
        let (variable, rest) = path.split_at(keys::root_of(path).len());
        let key = match given(used, parameters, variable) {
            Given::Operand(Operand { node, value }) => {
                self.code.key(*node).or_else(|| value.places.first().cloned())? + rest
            }
            Given::Implied if variable == "this" => path.to_owned(),
            // A static field, or a parameter of the primary constructor of the caller's own class.
            Given::NoInput
                if !path.starts_with('~') && !keys::is_local(path) && self.is_on_this(used) =>
            {
                path.to_owned()
            }
            _ => return None,
        };
        (key.len() < MAX_ADDITION_KEY_BYTES).then_some(key)
    }

    fn is_on_this(&self, used: &MemberUse) -> bool {
        used.receiver.as_ref().is_none_or(|receiver| self.code.is_key(receiver.node, "this"))
    }

    /// Charges the enumerations of the lazy arguments, and gives what they cost in all.
    fn charge_lazy_arguments(&mut self, used: &MemberUse, steps: &Growth) -> Growth {
        let mut total = Growth::ONE;
        for argument @ Operand { node, value } in used.argument_operands() {
            if value.deferred.is_constant() {
                continue;
            }
            let size = self.size(*node, value);
            // A sequence of constant length may be enumerated at each step.
            let enumerations = if size.is_constant() { steps.clone() } else { steps.per(&size) };
            let operation = || "enumerating a lazy argument".to_owned();
            let cost = value.deferred.times(&enumerations);
            self.charge(*node, StepKind::KnownOperation, operation, &cost);
            if steps.vars().iter().any(|var| size.vars().contains(var)) {
                self.note_enumeration(used.node, argument);
            }
            total = total.plus(&cost);
        }
        total
    }

    /// Grows the caller's collection by what the callee adds to it.
    fn apply_addition(&mut self, used: &MemberUse, parameters: &[String], addition: &Addition) {
        let Addition { path, amount, before } = addition;
        let Some(key) = self.place_at(used, parameters, path) else { return };
        if !keys::is_local(&key) && self.additions.len() >= MAX_ADDITIONS {
            return;
        }
        let passed = match given(used, parameters, path) {
            Given::Operand(operand) => Some(&operand.value),
            _ => None,
        };
        let Some(amount) = self.translated(used, parameters, amount) else { return };
        let current = match self.values.get(&key).or(passed) {
            Some(value) => value.clone(),
            None => Value::with_size(
                before.as_ref().and_then(|it| self.translated(used, parameters, it)),
            ),
        };
        let sizes = before.iter().flat_map(Growth::vars);
        if keys::is_local(&key)
            && !keys::is_variable(&key)
            && sizes.into_iter().any(|it| it.kind == SizeKind::Count)
        {
            self.grow_lost_collections(&amount);
        }
        self.grow(&key, current, &amount);
    }

    /// The same as [`Self::translated`] for work, in which a string may turn out to be short.
    fn translated_work(
        &mut self,
        used: &MemberUse,
        summary: &Summary,
        parameters: &[String],
        work: &Growth,
    ) -> Option<Growth> {
        let translated = work.substitute(|var| {
            let size = self.translate(used, parameters, var);
            if var.kind != SizeKind::Text {
                size
            } else if is_long(var, &summary.long_strings) {
                self.note_long_strings(&size);
                size
            } else if var.is_parameter() {
                size
            } else {
                self.without_short_strings(&size)
            }
        });
        Some(translated?.bounded())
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
            Given::NoInput if member.is_local_function() => var.growth(),
            Given::NoInput if !var.path.starts_with('~') && self.is_on_this(used) => {
                let stored = self.values.get(&*var.path).and_then(|value| value.size.clone());
                stored.unwrap_or_else(|| var.growth())
            }
            _ => {
                let path = keys::from_callee(&var.path, &self.name(used), self.is_in_loop());
                Growth::of(path, var.kind)
            }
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
            _ => self.own_path(&code.label(*node)) + rest,
        };
        Growth::of(path, kind)
    }
}
