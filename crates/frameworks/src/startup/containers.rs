//! Autofac: its `Register…` calls become steps, and the calls chained to one are added to it.

use super::Action;
use super::evaluator::Evaluator;
use super::value::{Invocation, Value};
use crate::tables::{self, Registers};

impl<'s> Evaluator<'_, 's> {
    pub(super) fn call_container(&mut self, call: Invocation<'s>) -> Value<'s> {
        if call.name == "RegisterModule" && self.load_module(&call) {
            return Value::Container;
        }
        if tables::COMPONENT_REGISTRATIONS.contains(&call.name) {
            self.record(Action::Service(Some(Registers::Component)), call);
            return Value::Component(self.setup.steps.len() - 1);
        }
        if call.name.starts_with("Register") || call.name.starts_with("Add") {
            self.record(Action::Service(None), call);
        }
        Value::Unknown
    }

    pub(super) fn call_component(&mut self, step: usize, call: Invocation<'s>) -> Value<'s> {
        self.setup.steps[step].call.chained.push(call);
        Value::Component(step)
    }

    /// Walks the `Load` of a module, if that is in the source.
    fn load_module(&mut self, call: &Invocation<'s>) -> bool {
        let model = self.cx.model;
        let module = call.type_args.first().copied().or_else(|| call.argument(0)?.ty);
        let Some(class) = module.and_then(|ty| model.definition(ty)) else { return false };
        let mut chain = self.cx.source_chain(class).into_iter();
        let load =
            chain.find_map(|owner| model.members_named(owner, "Load".into()).first().copied());
        if let Some(load) = load {
            self.apply(&Value::Method(load), vec![Value::Container]);
        }
        load.is_some()
    }
}
