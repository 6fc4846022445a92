//! Evaluates the operands of a use of a member, and hands it to what knows its cost.

use sharpsight_semantic::{Bound, BoundId, MemberId, MemberKind, RefKind, Role};

use super::callees::{Callee, Direction};
use super::program::dispatch_on;
use super::shrinking::SelfCall;
use super::summaries::Summary;
use super::values::{Operand, Value};
use super::walker::Walker;
use super::{Assumption, Reason};
use crate::growth::Growth;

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
            let operand = self.operand(argument);
            arguments.push(Argument { operand, parameter: binding.parameter.into() });
        }
        let value = self.dispatch(&MemberUse { node, member, receiver, arguments, direction });
        for (&argument, binding) in given {
            // The callee may have put anything there.
            if matches!(binding.ref_kind, RefKind::Ref | RefKind::Out)
                && !self.is_quiet
                && !code.is_declaration(argument)
                && let Some(key) = code.key(argument)
            {
                self.forget(&key);
            }
        }
        self.visit_if_any(initializer);
        // What this function stored in the member says more than its declaration does.
        let stored = code.key(node).and_then(|key| self.values.get(&key));
        stored.cloned().unwrap_or(value)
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
            Callee::Trivial => {}
            Callee::Open => self.assume(Assumption::Callbacks),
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

    fn invoke_delegate(&mut self, used: &MemberUse) -> Value {
        let Some(function) = used.receiver.as_ref().and_then(|it| it.value.function) else {
            self.assume(Assumption::Callbacks);
            return Value::default();
        };
        let values: Vec<_> = used.argument_operands().map(|it| it.value.clone()).collect();
        self.run(function, &values)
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
        let owner = match &used.receiver {
            Some(collection) if member.kind == MemberKind::Indexer => {
                return self.element(collection, code.ty(used.node));
            }
            Some(receiver) => match &receiver.value.path {
                Some(path) => path.to_string(),
                None => return Value::default(),
            },
            None if member.is_static() => format!("~{}", code.model.type_def(member.owner).name),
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
