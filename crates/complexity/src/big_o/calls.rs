//! Calls: of source members, with their sizes substituted, and of lambdas and local functions,
//! which are walked in place.

use sharpsight_semantic::{BoundId, BoundKind, MemberId, MemberKind, RefKind, Role};
use sharpsight_syntax::Kind;

use super::recursion::SelfCall;
use super::tree::spelled;
use super::values::Value;
use super::walk::{Loop, Walker};
use super::{Assumption, Callee, Summary, parameter_names};
use crate::growth::{Bound, Var};

const MAX_ENTERED: usize = 12;

/// A use of a member, with its operands evaluated.
pub struct Use {
    pub node: BoundId,
    pub member: MemberId,
    pub receiver: Option<(BoundId, Value)>,
    /// Each with the position of its parameter.
    pub arguments: Vec<(BoundId, Value, usize)>,
    pub is_write: bool,
}

impl Walker<'_> {
    /// Evaluates the target of an assignment, and gives what it held.
    pub fn written(&mut self, target: BoundId) -> Value {
        if matches!(self.code.kind(target), BoundKind::Member { .. } | BoundKind::Call(_)) {
            self.call(target, true)
        } else {
            self.visit(target)
        }
    }

    pub fn call(&mut self, node: BoundId, is_write: bool) -> Value {
        let (code, operands) = (self.code, self.code.children(node));
        let (member, has_receiver, bindings) = match code.kind(node) {
            BoundKind::Call(call) => (call.target.id, call.has_receiver, &call.arguments[..]),
            BoundKind::Member { member, .. } => (member.id, !operands.is_empty(), &[][..]),
            _ => return Value::default(),
        };
        let (receiver, rest) = operands.split_at(usize::from(has_receiver).min(operands.len()));
        let receiver = receiver
            .first()
            .filter(|_| !code.model.member(member).is_static())
            .map(|&it| (it, self.visit(it)));
        let arguments = rest
            .iter()
            .zip(bindings)
            .map(|(&it, binding)| (it, self.visit(it), usize::from(binding.parameter)))
            .collect();
        let used = Use { node, member, receiver, arguments, is_write };
        let value = self.dispatch(&used);
        for (&argument, _) in rest.iter().zip(bindings).filter(|(it, binding)| {
            matches!(binding.ref_kind, RefKind::Ref | RefKind::Out)
                && !matches!(code.kind(**it), BoundKind::Declare(_))
        }) {
            code.key(argument)
                .iter()
                .filter(|_| !self.is_quiet)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|key| self.forget(key));
        }
        rest.iter().skip(bindings.len()).for_each(|&initializer| drop(self.visit(initializer)));
        code.key(node).and_then(|key| self.values.get(&key).cloned()).unwrap_or(value)
    }

    /// What a field or a property holds, in terms of its receiver.
    pub fn held(&self, used: &Use) -> Value {
        let (code, member) = (self.code, self.code.model.member(used.member));
        let owner = match &used.receiver {
            _ if matches!(code.kind(used.node), BoundKind::Call(call) if call.role != Role::Index) => {
                None
            }
            Some((collection, value)) if member.kind == MemberKind::Indexer => {
                return self.element(*collection, value, code.body[used.node].ty);
            }
            Some((_, value)) => value.path.as_deref().map(str::to_owned),
            None if member.is_static() => {
                Some(format!("~{}", code.model.type_def(member.owner).name))
            }
            None => Some("this".to_owned()),
        };
        owner
            .map(|owner| {
                Value::at(format!("{owner}.{}", member.name), code.measure(code.body[used.node].ty))
            })
            .unwrap_or_default()
    }

    fn dispatch(&mut self, used: &Use) -> Value {
        let (model, member) = (self.code.model, self.code.model.member(used.member));
        let values =
            || used.arguments.iter().map(|(_, value, _)| value.clone()).collect::<Vec<_>>();
        if member.local_at().is_some() {
            return self.local_function(used);
        } else if member.name == "Invoke" && model.is_delegate(model.instance_type(member.owner)) {
            let function = used.receiver.as_ref().and_then(|(_, value)| value.function);
            self.estimate.assumptions.extend(function.is_none().then_some(Assumption::Callbacks));
            return function.map(|function| self.run(function, &values())).unwrap_or_default();
        } else if member.kind == MemberKind::Field {
            return self.held(used);
        }
        let is_base = used
            .receiver
            .as_ref()
            .is_some_and(|(it, _)| self.code.is(self.code.bare(*it), Kind::Base));
        match self.callees.of(used.member, used.is_write, is_base) {
            Callee::Compiled => return self.library_call(used),
            Callee::Trivial => {}
            Callee::Open => drop(self.estimate.assumptions.insert(Assumption::Callbacks)),
            Callee::Recursive => self.self_calls.extend(
                (!self.is_quiet).then(|| SelfCall::of(used, self.times(0), self.loops.last())),
            ),
            Callee::Missing => self.give_up(
                used.node,
                "sourceAnalysisUnknown",
                format!("`{}`, which has no body here", self.name(used)),
            ),
            Callee::Known(summary, is_sole) => {
                self.estimate.assumptions.extend(is_sole.then_some(Assumption::SoleImplementation));
                let result = self.apply(used, summary);
                let held = self.held(used);
                return if held.path.is_some() && result.size.is_none() {
                    Value { deferred: result.deferred, ..held }
                } else {
                    result
                };
            }
        }
        self.run_functions(used, &Bound::ONE, &Value::default());
        self.held(used)
    }

    pub fn name(&self, used: &Use) -> String {
        let member = self.code.model.member(used.member);
        let owner = self.code.model.type_def(member.owner).name;
        if member.kind == MemberKind::Constructor {
            format!("new {owner}")
        } else if member.local_at().is_some() {
            member.name.to_string()
        } else {
            format!("{owner}.{}", member.name)
        }
    }

    /// Runs each function among the arguments so many times, and gives the last one's result.
    pub fn run_functions(&mut self, used: &Use, times: &Bound, element: &Value) -> Value {
        let label = used
            .receiver
            .as_ref()
            .map(|it| it.0)
            .or(used.arguments.first().map(|it| it.0))
            .map(|it| self.code.label(it))
            .unwrap_or_default();
        let run = |function| {
            self.repeating(
                Loop { is_call: true, ..Loop::new(used.node, times.clone(), label.clone()) },
                |walker| walker.run(function, std::slice::from_ref(element)),
            )
        };
        used.arguments
            .iter()
            .filter_map(|(_, value, _)| value.function)
            .map(run)
            .collect::<Vec<_>>()
            .pop()
            .unwrap_or_default()
    }

    pub fn run(&mut self, function: BoundId, arguments: &[Value]) -> Value {
        let code = self.code;
        if self.entered.contains(&function) || self.entered.len() > MAX_ENTERED {
            self.give_up(
                function,
                "cycleBoundary",
                "a function that calls itself through a delegate".to_owned(),
            );
            return Value::default();
        }
        if let BoundKind::MethodReference { method, .. } = code.kind(function) {
            let receiver = code.children(function).first().map(|&it| (it, self.visit(it)));
            let arguments = arguments
                .iter()
                .zip(0..)
                .map(|(value, at)| (function, value.clone(), at))
                .collect();
            return Value {
                path: None,
                ..self.dispatch(&Use {
                    node: function,
                    member: method.id,
                    receiver,
                    arguments,
                    is_write: false,
                })
            };
        }
        let parameters = code
            .children(function)
            .iter()
            .filter(|&&it| matches!(code.kind(it), BoundKind::Declare(_)));
        parameters
            .zip(0..)
            .for_each(|(&it, at)| self.declare(it, arguments.get(at).cloned().unwrap_or_default()));
        self.enter(function)
    }

    fn enter(&mut self, function: BoundId) -> Value {
        let outer =
            (self.result.take(), std::mem::replace(&mut self.function_floor, self.loops.len()));
        self.entered.push(function);
        self.code.children(function).last().iter().for_each(|&&body| drop(self.visit(body)));
        self.entered.pop();
        self.function_floor = outer.1;
        std::mem::replace(&mut self.result, outer.0).unwrap_or_default()
    }

    fn local_function(&mut self, used: &Use) -> Value {
        let code = self.code;
        let Some(function) = code.below(code.body.root).find(
            |&it| matches!(code.kind(it), BoundKind::LocalFunction(id) if *id == used.member),
        ) else {
            return Value::default();
        };
        let names = parameter_names(code.model, used.member);
        if function == self.root {
            self.self_calls.extend(
                (!self.is_quiet).then(|| SelfCall::of(used, self.times(0), self.loops.last())),
            );
        } else if self.entered.contains(&function) || self.entered.len() > MAX_ENTERED {
            self.give_up(
                used.node,
                "cycleBoundary",
                "local functions that call each other".to_owned(),
            );
        } else if code.below(function).any(|it| {
            code.is(it, Kind::YieldReturn)
                || matches!(code.kind(it), BoundKind::Call(call) if call.target.id == used.member)
        }) {
            let mut inner = Walker::new(code, self.callees, function);
            (inner.values, inner.outer_functions) = (
                self.values.clone(),
                self.outer_functions.iter().copied().chain([self.root]).collect(),
            );
            inner.values.retain(|key, _| !names.contains(key));
            if inner.outer_functions.contains(&function) {
                self.give_up(
                    used.node,
                    "cycleBoundary",
                    "local functions that call each other".to_owned(),
                );
                return Value::default();
            }
            let captured = code
                .writes(function)
                .into_iter()
                .filter(|it| self.values.contains_key(&it.key) && it.key.contains('@'));
            captured.collect::<Vec<_>>().iter().for_each(|it| self.forget(&it.key));
            return self.apply(used, &inner.summarize(names));
        } else {
            for (argument, value, at) in used.arguments.iter().filter(|it| it.2 < names.len()) {
                let size =
                    code.measure(code.body[*argument].ty).map(|_| self.size(*argument, value));
                self.store(&names[*at], Value { size, ..value.clone() });
            }
            return self.enter(function);
        }
        Value::default()
    }

    /// The operand that a path of the callee starts at, and the rest of the path.
    fn operand<'u, 'p>(
        &self,
        used: &'u Use,
        parameters: &[String],
        path: &'p str,
    ) -> Option<(Option<(BoundId, &'u Value)>, &'p str)> {
        let (root, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        if root == "this" {
            return Some((used.receiver.as_ref().map(|(id, value)| (*id, value)), rest));
        }
        let position = parameters.iter().position(|name| name == root)?;
        let mut given =
            used.arguments.iter().filter(|it| it.2 == position).map(|(id, value, _)| (*id, value));
        Some((given.next().filter(|_| given.next().is_none()), rest))
    }

    fn translate(&self, used: &Use, parameters: &[String], var: &Var) -> Bound {
        let is_own = var.path.starts_with("this")
            && used.receiver.is_none()
            && self.code.model.member(used.member).kind != MemberKind::Constructor;
        match self.operand(used, parameters, &var.path) {
            None if var.path.starts_with('~')
                || self.code.model.member(used.member).local_at().is_some() =>
            {
                Bound::of(var.path.clone(), var.measure)
            }
            Some((None, _)) if is_own => self
                .values
                .get(&*var.path)
                .and_then(|it| it.size.clone())
                .unwrap_or_else(|| Bound::of(var.path.clone(), var.measure)),
            // An argument that is left out, or written one by one.
            Some((None, "")) => Bound::ONE,
            Some((Some((id, value)), ""))
                if !matches!(self.code.kind(id), BoundKind::MethodReference { .. })
                    || value.size.is_some() =>
            {
                let is_single = var.measure == ".Length"
                    && self
                        .code
                        .measure(self.code.body[self.code.bare(id)].ty)
                        .is_none_or(str::is_empty);
                if is_single { Bound::ONE } else { self.size(self.code.bare(id), value) }
            }
            Some((Some((id, value)), rest)) => {
                let known =
                    self.code.key(id).and_then(|key| self.values.get(&(key + rest))?.size.clone());
                let path = match rest.strip_prefix("[]").zip(value.items.as_ref()) {
                    Some((rest, items)) => format!("{items}{rest}"),
                    None => format!(
                        "{}{rest}",
                        value
                            .path
                            .as_deref()
                            .map_or_else(|| format!("~{}", self.code.label(id)), str::to_owned)
                    ),
                };
                known.unwrap_or_else(|| Bound::of(path, var.measure))
            }
            _ => Bound::of(format!("~{}", spelled(&var.path)), var.measure),
        }
    }

    fn apply(&mut self, used: &Use, summary: &Summary) -> Value {
        let Summary { estimate, result, growth } = summary;
        let translated = |walker: &Self, bound: &Bound| {
            bound
                .substitute(|var| walker.translate(used, &estimate.parameters, var))
                .map(Bound::bounded)
        };
        self.estimate.assumptions.extend(&estimate.assumptions);
        let (Some(cost), Some(deferred)) =
            (translated(self, &estimate.cost), translated(self, &result.deferred))
        else {
            self.give_up(
                used.node,
                "sourceAnalysisUnknown",
                format!("`{}`, which is exponential in a size that is not linear", self.name(used)),
            );
            return Value::default();
        };
        if let Some(obstacle) = &estimate.obstacle {
            let root = obstacle.what.rsplit(", for ").next().unwrap_or_default();
            self.give_up(
                used.node,
                "sourceAnalysisUnknown",
                format!("`{}`, for {root}", self.name(used)),
            );
            self.run_functions(used, &Bound::ONE, &Value::default());
            return Value::default();
        }
        let name = self.name(used);
        self.charge(used.node, "sourceCall", || name, &cost);
        // The callee runs a function at most once for each of its steps, and enumerates no more
        // than they allow.
        let rounds = cost.plus(&deferred);
        for (argument, value, _) in used.arguments.iter().filter(|it| !it.1.deferred.is_constant())
        {
            let size = self.size(*argument, value);
            let again = rounds.per(&size);
            self.charge(
                *argument,
                "knownOperation",
                || "enumerating a lazy argument".to_owned(),
                &value.deferred.times(&again),
            );
        }
        let (callbacks, _) =
            self.measured(|walker| walker.run_functions(used, &rounds, &Value::default()));
        self.charge(
            used.node,
            "sourceCall",
            || "its callbacks".to_owned(),
            &if deferred.is_constant() && callbacks != rounds {
                callbacks.clone()
            } else {
                Bound::ONE
            },
        );
        for (path, amount) in growth {
            let key = self.operand(used, &estimate.parameters, path).and_then(|(operand, rest)| {
                match operand {
                    Some((id, value)) => Some((
                        self.code.key(id)? + rest,
                        Some(value.clone()).filter(|_| rest.is_empty()),
                    )),
                    None => path.starts_with("this").then(|| (path.clone(), None)),
                }
            });
            if let Some(((key, value), amount)) = key
                .zip(translated(self, amount))
                .filter(|((key, _), _)| key.len() < 60 && self.growth.len() < 16)
            {
                let current = self
                    .values
                    .get(&key)
                    .cloned()
                    .or(value)
                    .unwrap_or_else(|| Value::at(key.clone(), Some(".Count")));
                self.grow(&key, current, &amount);
            }
        }
        let size = result.size.as_ref().and_then(|size| translated(self, size));
        Value {
            size,
            deferred: if deferred.is_constant() { deferred } else { deferred.plus(&callbacks) },
            ..Value::default()
        }
    }
}
