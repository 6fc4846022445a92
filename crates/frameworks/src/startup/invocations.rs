//! Reads a call, whether or not it binds, and hands it to what knows its effect.

use sharpsight_semantic::{Bound, BoundId, Call, Cause, MemberFlags, Role};

use super::evaluator::{Evaluator, FrameId};
use super::value::{Effects, Invocation, Operand, Value};
use crate::calls::FailedCall;
use crate::context::Evidence;

impl<'s> Evaluator<'_, 's> {
    /// Evaluates a `Call` or an `Unresolved`.
    pub(super) fn call(&mut self, frame: FrameId, id: BoundId) -> Value<'s> {
        let Some(call) = self.invocation(frame, id) else { return Value::Unknown };
        if let Some(function) = self.function_called_by(frame, &call) {
            let values = call.arguments.into_iter().map(|argument| argument.value).collect();
            return self.apply(&function, values).value;
        }
        if let Some(value) = self.reflect(&call) {
            return value;
        }
        if let Some(demand) = self.demand_made_by(&call, self.source(frame, id)) {
            return Value::Demand(demand);
        }
        let Some((helper, evidence)) = self.helper_for(&call) else {
            return self.call_library(call);
        };
        let outer = self.evidence;
        self.evidence = outer.max(evidence);
        let outer_call = self.generic_call;
        if !call.type_args.is_empty() {
            self.generic_call.get_or_insert((call.file, call.at));
        }
        let value = self.call_helper(helper, &call);
        self.generic_call = outer_call;
        self.evidence = outer;
        value
    }

    /// The local function that a call names, or what the delegate holds that it invokes.
    fn function_called_by(&self, frame: FrameId, call: &Invocation<'s>) -> Option<Value<'s>> {
        if let Some(target) = &call.target
            && let Some(function) = self.local_function(frame, target.id)
        {
            return Some(Value::Function(function));
        }
        match &call.receiver {
            Some(Operand { value, .. }) if call.name == "Invoke" && value.is_function() => {
                Some(value.clone())
            }
            _ => None,
        }
    }

    /// Evaluates a call's operands. A node that is no call gives none.
    pub fn invocation(&mut self, frame: FrameId, id: BoundId) -> Option<Invocation<'s>> {
        let mut invocation = match self.body(frame).shape(id) {
            Bound::Call { call, receiver, arguments, initializer } => {
                let invocation = self.bound_invocation(frame, call, receiver, arguments);
                if let Some(initializer) = initializer {
                    self.evaluate(frame, initializer);
                }
                invocation
            }
            _ => self.failed_invocation(frame, id)?,
        };
        for ty in invocation.type_args.iter_mut().chain(&mut invocation.class) {
            *ty = self.type_in(frame, *ty);
        }
        Some(invocation)
    }

    fn bound_invocation(
        &mut self,
        frame: FrameId,
        call: &Call,
        receiver: Option<BoundId>,
        written: &[BoundId],
    ) -> Invocation<'s> {
        let member = self.cx.model.member(call.target.id);
        let mut receiver = receiver.map(|receiver| self.operand(frame, receiver));
        let mut arguments = Vec::new();
        for (&argument, binding) in written.iter().zip(&call.arguments) {
            let position = binding.parameter.into();
            arguments.push(Operand { position, ..self.operand(frame, argument) });
        }
        arguments.sort_by_key(|argument| argument.position);
        let is_extension = call.is_extension || member.flags.contains(MemberFlags::EXTENSION);
        if is_extension && !arguments.is_empty() {
            receiver = Some(arguments.remove(0));
            for argument in &mut arguments {
                argument.position = argument.position.saturating_sub(1);
            }
        }
        Invocation {
            name: member.name.as_str(),
            target: Some(call.target.clone()),
            class: Some(call.target.container),
            type_args: call.target.type_args.to_vec(),
            receiver,
            arguments,
            evidence: self.evidence,
            lacks_reference: false,
            file: self.frame(frame).file,
            at: call.site.start,
            effects: Effects::default(),
            chained: Vec::new(),
        }
    }

    /// The operands are evaluated even if the node turns out to be no call.
    fn failed_invocation(&mut self, frame: FrameId, id: BoundId) -> Option<Invocation<'s>> {
        let body = self.body(frame);
        let FailedCall { failure, receiver, arguments: written } = FailedCall::at(&body, id)?;
        let is_creation = failure.role == Role::New;
        let class = match receiver {
            Some(receiver) if matches!(body.shape(receiver), Bound::Type) => body[receiver].ty,
            None if is_creation => body[id].ty,
            _ => None,
        };
        let receiver = receiver.map(|receiver| self.operand(frame, receiver));
        let mut arguments = Vec::new();
        for (position, &argument) in written.iter().enumerate() {
            let argument = Operand { position, ..self.operand(frame, argument) };
            let is_initializer = argument.source.starts_with('{');
            if !is_initializer {
                arguments.push(argument);
            }
        }
        let is_call = is_creation || self.source(frame, id).ends_with(')');
        if !is_call || failure.name.is_empty() {
            return None;
        }
        Some(Invocation {
            name: failure.name.as_str(),
            target: None,
            class,
            type_args: failure.type_args.to_vec(),
            receiver,
            arguments,
            evidence: Evidence::Named,
            lacks_reference: failure.cause == Cause::MissingReference,
            file: self.frame(frame).file,
            at: failure.site.start,
            effects: Effects::default(),
            chained: Vec::new(),
        })
    }
}
