//! Calls into libraries. Those on a service collection become steps.

use std::sync::Arc;

use super::Action;
use super::evaluator::Evaluator;
use super::value::{Invocation, LibraryCall, Value};
use crate::tables::{self, Registers, row};

impl<'s> Evaluator<'_, 's> {
    pub(super) fn call_library(&mut self, mut call: Invocation<'s>) -> Value<'s> {
        let mut types = call.type_args.clone();
        types.extend(call.arguments.iter().filter_map(|argument| argument.value.as_type()));
        self.library_calls.push(LibraryCall { name: call.name, types });

        let receiver = call.receiver.as_ref().map(|receiver| &receiver.value);
        if let Some(&Value::Builder(builder)) = receiver {
            return self.call_builder(builder, call);
        }
        let is_on_services = matches!(receiver, Some(Value::Services));

        // A library runs the functions that it is given, sooner or later.
        let first_inner = self.library_calls.len();
        for argument in &call.arguments {
            call.effects.returned.extend(self.apply(&argument.value, Vec::new()).types);
        }
        call.effects.calls = self.library_calls[first_inner..].to_vec();
        if self.makes_descriptor(&call) {
            return Value::Descriptor(Arc::new(call));
        }

        let registers = if is_on_services {
            row(tables::DISTINCT_REGISTRATIONS, call.name)
                .or(row(tables::COMMON_REGISTRATIONS, call.name))
        } else {
            self.registers_on_unknown_receiver(&call)
        };
        let changes_services = is_on_services
            && tables::UNCLASSIFIED_PREFIXES.iter().any(|start| call.name.starts_with(start));
        if registers.is_none() && !changes_services {
            return Value::Unknown;
        }
        // Most such calls give the collection back. The type of one that is bound says for itself.
        let value = if call.target.is_none() { Value::Services } else { Value::Unknown };
        self.record(Action::Service(registers), call);
        value
    }

    /// A distinct name counts on any receiver, if it is of the namespaces that register services,
    /// or would be but for a missing package.
    fn registers_on_unknown_receiver(&self, call: &Invocation) -> Option<Registers> {
        let model = self.cx.model;
        let registers = row(tables::DISTINCT_REGISTRATIONS, call.name)?;
        let is_in = |namespace: &&str| match &call.target {
            Some(target) => {
                model.type_def(model.member(target.id).owner).namespace.starts_with(namespace)
            }
            None => call.lacks_reference && self.cx.imports(call.file, namespace),
        };
        if tables::SERVICE_NAMESPACES.iter().any(is_in) { Some(registers) } else { None }
    }

    /// `new ServiceDescriptor(..)` or `ServiceDescriptor.Scoped(..)`
    fn makes_descriptor(&self, call: &Invocation) -> bool {
        let is_descriptor = |class| self.cx.is(class, tables::DESCRIPTOR, call.file).is_some();
        let receiver = call.receiver.as_ref().map(|receiver| receiver.source);
        call.class.is_some_and(is_descriptor)
            || call.lacks_reference && receiver == Some(tables::simple_name(tables::DESCRIPTOR))
    }
}
