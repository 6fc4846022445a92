//! Calls into libraries. Those on a service collection become steps.

use std::sync::Arc;

use super::Action;
use super::evaluator::Evaluator;
use super::value::{Invocation, LibraryCall, Value};
use crate::tables::{self, Dialect, Mapping, Registers, row};

impl<'s> Evaluator<'_, 's> {
    pub(super) fn call_library(&mut self, mut call: Invocation<'s>) -> Value<'s> {
        self.library_calls.push(LibraryCall { name: call.name, types: call.named_types() });

        let receiver = call.receiver.as_ref().map(|receiver| &receiver.value);
        if let Some(&Value::Builder(builder)) = receiver {
            return self.call_builder(builder, call);
        }
        let receiver = receiver.cloned().unwrap_or_default();
        let is_on_services = matches!(receiver, Value::Services);
        if let Some(dialect) = classic_dialect(&call) {
            let routes = self.setup.add_builder(None, String::new());
            return self.map(routes, Mapping::Classic(dialect), call, &Value::Unknown);
        }
        self.call_options(&call);

        // A library runs the functions that it is given, sooner or later.
        let first_inner = self.library_calls.len();
        for argument in &call.arguments {
            call.effects.returned.extend(self.apply(&argument.value, Vec::new()).types);
        }
        call.effects.calls = self.library_calls[first_inner..].to_vec();
        if self.makes_descriptor(&call) {
            return Value::Descriptor(Arc::new(call));
        }

        match receiver {
            Value::Container => return self.call_container(call),
            Value::Component(step) => return self.call_component(step, call),
            _ => {}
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
            if self.hands_class_to_library(&call) {
                self.record(Action::Service(None), call);
            }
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
            None if matches!(registers, Registers::Behavior(_)) => true,
            None => call.lacks_reference && self.cx.imports(call.file, namespace),
        };
        if tables::SERVICE_NAMESPACES.iter().any(is_in) { Some(registers) } else { None }
    }

    /// Whether a library's own builder is given a class of the source, which it will then make:
    /// `bus.AddConsumer<Paid>()`, `AddHealthChecks().AddCheck<Disk>()`.
    fn hands_class_to_library(&self, call: &Invocation) -> bool {
        let model = self.cx.model;
        let Some(receiver) = &call.receiver else { return false };
        let name = receiver.ty.map_or("", |ty| self.cx.name_of(ty));
        let is_builder = call.target.is_none()
            || ["Builder", "Configurator", "Configuration"].iter().any(|end| name.ends_with(end));
        let is_source = |ty| model.definition(ty).is_some_and(|id| model.is_source(id));
        is_builder
            && call.name.strip_prefix("Add").is_some_and(|rest| !rest.is_empty())
            && !matches!(call.name, "AddOrUpdate" | "AddUserSecrets")
            && call.named_types().into_iter().any(is_source)
    }

    /// `new ServiceDescriptor(..)` or `ServiceDescriptor.Scoped(..)`
    fn makes_descriptor(&self, call: &Invocation) -> bool {
        let is_descriptor = |class| self.cx.is(class, tables::DESCRIPTOR, call.file).is_some();
        let receiver = call.receiver.as_ref().map(|receiver| receiver.source);
        call.class.is_some_and(is_descriptor)
            || call.lacks_reference && receiver == Some(tables::simple_name(tables::DESCRIPTOR))
    }
}

/// The framework of a call that adds a conventional route to something other than a builder.
fn classic_dialect(call: &Invocation) -> Option<Dialect> {
    match call.name {
        _ if call.arguments.len() < 2 => None,
        "MapHttpRoute" => Some(Dialect::WebApi),
        "MapRoute" => Some(Dialect::Mvc5),
        _ => None,
    }
}
