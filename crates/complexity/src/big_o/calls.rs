//! Evaluates the operands of a use of a member, and hands it to what knows its cost.

use sharpsight_semantic::{BodySite, Bound, BoundId, MemberId, MemberKind, RefKind, Role};

use super::callees::{Callee, Direction};
use super::keys::spelled;
use super::library::{self, has};
use super::program::dispatch_on;
use super::shrinking::SelfCall;
use super::summaries::Summary;
use super::values::{Operand, Value};
use super::walker::Walker;
use super::{Assumption, Reason};
use crate::growth::{Growth, SHARED};

/// A use of a method, a constructor, a property or a field, with its operands evaluated.
pub struct MemberUse {
    pub node: BoundId,
    pub member: MemberId,
    pub receiver: Option<Operand>,
    pub arguments: Vec<Argument>,
    pub direction: Direction,
}

#[derive(Clone)]
pub struct Argument {
    pub operand: Operand,
    /// The position of its parameter.
    pub parameter: usize,
}

impl MemberUse {
    pub fn argument_operands(&self) -> impl Iterator<Item = &Operand> {
        self.arguments.iter().map(|argument| &argument.operand)
    }

    /// The receiver, and then the arguments.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.receiver.iter().chain(self.argument_operands())
    }
}

impl Walker<'_> {
    /// Evaluates the target of an assignment, and gives what it held.
    pub fn written(&mut self, target: BoundId) -> Value {
        match self.code.shape(target) {
            Bound::Member { .. } | Bound::Call { .. } => self.call(target, Direction::Write),
            _ => self.visit(target),
        }
    }

    /// `node` is a `Call` or a `Member`.
    pub fn call(&mut self, node: BoundId, direction: Direction) -> Value {
        let code = self.code;
        let (member, receiver, given, initializer) = match code.shape(node) {
            Bound::Call { call, receiver, arguments, initializer } => {
                let given: Vec<_> = arguments.iter().zip(&call.arguments).collect();
                (call.target.id, receiver, given, initializer)
            }
            Bound::Member { member, receiver, .. } => (member.id, receiver, Vec::new(), None),
            _ => return Value::default(),
        };
        let receiver = match receiver {
            Some(receiver) if !code.model.member(member).is_static() => {
                Some(self.operand(receiver))
            }
            _ => None,
        };
        let mut arguments = Vec::new();
        for &(&argument, binding) in &given {
            let operand = match binding.ref_kind {
                RefKind::Out if code.is_declaration(argument) => {
                    Operand { node: argument, value: Value::default() }
                }
                _ => self.operand(argument),
            };
            arguments.push(Argument { operand, parameter: binding.parameter.into() });
        }
        let used = MemberUse { node, member, receiver, arguments, direction };
        let mut value = self.dispatch(&used);
        if let Bound::Call { call, .. } = code.shape(node) {
            self.note_request_at(node, call.site.start);
        }
        for (&argument, binding) in given {
            if matches!(binding.ref_kind, RefKind::Ref | RefKind::Out) {
                self.set_by_callee(&used, argument);
            }
        }
        if code.model.member(member).kind == MemberKind::Constructor {
            for argument in used.argument_operands() {
                self.lose(argument);
            }
        }
        if let Some(initializer) = initializer {
            self.visit(initializer);
            value.starts_empty = false;
        }
        // What this function stored in the member says more than its declaration does.
        let stored = code.key(node).and_then(|key| self.values.get(&key));
        stored.cloned().unwrap_or(value)
    }

    /// Gives an `out` or `ref` argument its new value. That of `TryGetValue` or `TryPop` is an
    /// element, and any other callee may have put anything there.
    fn set_by_callee(&mut self, used: &MemberUse, argument: BoundId) {
        let code = self.code;
        let member = code.model.member(used.member);
        let gives_element = !code.model.is_source(member.owner)
            && has("TryGetValue TryPop TryDequeue TryPeek TryTake TryRemove Remove", &member.name);
        let value = match &used.receiver {
            Some(collection) if gives_element => self.element(collection, code.ty(argument)),
            _ => Value::default(),
        };
        match code.key(argument) {
            Some(_) if code.is_declaration(argument) => self.declare(argument, value),
            Some(key) if !self.is_quiet => {
                self.forget(&key);
                self.store(&key, value);
            }
            _ => {}
        }
    }

    /// Charges a use of a member, and gives its value.
    pub fn dispatch(&mut self, used: &MemberUse) -> Value {
        let (model, program) = (self.code.model, self.program);
        let member = model.member(used.member);
        if member.is_local_function() {
            return self.local_function(used);
        }
        if member.name == "Invoke" && model.is_delegate(model.instance_type(member.owner)) {
            return self.invoke_delegate(used);
        }
        if member.kind == MemberKind::Field {
            return self.held(used);
        }
        let dispatch = dispatch_on(self.code, used.receiver.as_ref().map(|it| it.node));
        match program.callees.of(used.member, used.direction, dispatch) {
            Callee::Compiled => return self.compiled_call(used),
            Callee::Trivial => self.run_initializers(used),
            Callee::Open(candidates) => self.open_call(used, &candidates),
            Callee::Missing => {
                let what = format!("`{}`, which has no body here", self.name(used));
                self.give_up(used.node, Reason::SourceAnalysisUnknown, &what);
            }
            Callee::Code { site, is_sole_implementation } => match program.summary(&site) {
                Some(summary) => {
                    if is_sole_implementation {
                        self.assume(Assumption::SoleImplementation);
                    }
                    return self.summarized_call(used, summary);
                }
                None => self.note_self_call(used),
            },
        }
        self.run_functions(used, &Growth::ONE, &Value::default());
        self.held(used)
    }

    /// A member with several implementations costs as much as those of them that have a bound.
    fn open_call(&mut self, used: &MemberUse, candidates: &[BodySite]) {
        self.unseen_call(used);
        // The caller runs the functions among the arguments, once for all the implementations.
        let mut arguments = used.arguments.clone();
        for argument in &mut arguments {
            argument.operand.value.functions.clear();
        }
        let used = MemberUse { receiver: used.receiver.clone(), arguments, ..*used };
        for site in candidates {
            match self.program.summary_of_candidate(self.unit, site) {
                Some(summary) if summary.estimate.obstacle.is_none() => {
                    self.apply(&used, summary);
                }
                Some(summary) => self.inherit_habits(&used, summary),
                None => {}
            }
        }
    }

    fn unseen_call(&mut self, used: &MemberUse) {
        self.assume(Assumption::Callbacks);
        self.let_arguments_be_filled(used);
    }

    /// Code that is not seen may fill a collection that it is given.
    pub fn let_arguments_be_filled(&mut self, used: &MemberUse) {
        for Operand { node, value } in used.argument_operands() {
            if has(library::FILLABLE, self.code.type_name(*node)) {
                self.forget_elements(value);
                for key in value.places.iter().flat_map(|it| self.names_of(it)).collect::<Vec<_>>()
                {
                    let added = Growth::described(&format!("what is put in {}", spelled(&key)));
                    self.grow_in_all(&key, value.clone(), &added);
                }
            }
        }
    }

    fn invoke_delegate(&mut self, used: &MemberUse) -> Value {
        let Some(delegate) = used.receiver.as_ref().filter(|it| it.value.is_function()) else {
            self.unseen_call(used);
            return Value::default();
        };
        let values: Vec<_> = used.argument_operands().map(|it| it.value.clone()).collect();
        self.run_any(&delegate.value, &values)
    }

    /// A property whose getter tells no size counts as an input, as a field does.
    fn summarized_call(&mut self, used: &MemberUse, summary: &Summary) -> Value {
        let result = self.apply(used, summary);
        let held = self.held(used);
        if held.path.is_some() && result.size.is_none() {
            Value { deferred: result.deferred, ..held }
        } else {
            result
        }
    }

    pub fn note_self_call(&mut self, used: &MemberUse) {
        if !self.is_quiet {
            self.self_calls.push(SelfCall::of(used, self.times(0), self.loops.last()));
        }
    }

    /// What a field, a property or an indexer holds, in terms of its receiver.
    pub fn held(&self, used: &MemberUse) -> Value {
        let code = self.code;
        let member = code.model.member(used.member);
        if matches!(code.shape(used.node), Bound::Call { call, .. } if call.role != Role::Index) {
            return Value::default();
        }
        if member.is_static() && member.name == "Empty" && !code.model.is_source(member.owner) {
            return Value::SMALL;
        }
        let owner = match &used.receiver {
            Some(collection) if member.kind == MemberKind::Indexer => {
                return self.element(collection, code.ty(used.node));
            }
            Some(receiver) => match &receiver.value.path {
                Some(path) => path.to_string(),
                None => return Value::default(),
            },
            None if member.is_static() => {
                format!("{SHARED}{}", code.model.type_def(member.owner).name)
            }
            None => "this".to_owned(),
        };
        Value::at(format!("{owner}.{}", member.name), code.size_kind(used.node))
    }

    /// How a step names the member: `List.Sort`, `new List`.
    pub fn name(&self, used: &MemberUse) -> String {
        let member = self.code.model.member(used.member);
        let owner = self.code.model.type_def(member.owner).name;
        if member.kind == MemberKind::Constructor {
            format!("new {owner}")
        } else if member.is_local_function() {
            member.name.to_string()
        } else {
            format!("{owner}.{}", member.name)
        }
    }
}
