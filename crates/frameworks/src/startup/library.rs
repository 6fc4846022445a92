//! What the calls into frameworks do to builders: groups, endpoints, middleware and registrations
//! become steps.

use std::sync::Arc;

use sharpsight_semantic::{BoundKind, FileId, Symbol, Ty};

use super::evaluator::Evaluator;
use super::value::{Invocation, Operand, Value, one_line};
use super::{Action, Handler, RouteScope, Step};
use crate::attributes::{attributes_in, authorization};
use crate::context::Evidence;
use crate::tables;
use crate::tables::{Configures, Mapping, row};

impl<'s> Evaluator<'_, 's> {
    /// All that its type tells of a value that was not followed.
    pub(super) fn any_value_of(&mut self, ty: Ty, file: FileId, source: &'s str) -> Value<'s> {
        match self.cx.configured_by(ty, file) {
            Some(Configures::Services) => Value::Services,
            Some(Configures::Application) => self.scope(None, String::new()),
            Some(Configures::Routes) => {
                self.scope(None, Operand { source, ..Operand::default() }.text())
            }
            Some(Configures::Host) | None => Value::Unknown,
        }
    }

    fn scope(&mut self, parent: Option<usize>, prefix: String) -> Value<'s> {
        self.setup.scopes.push(RouteScope { parent, prefix, ..RouteScope::default() });
        Value::Builder(self.setup.scopes.len() - 1)
    }

    fn record(&mut self, action: Action<'s>, call: Invocation<'s>) {
        let (root, condition) = (self.targets.root, self.conditions.last().cloned());
        self.setup.steps.push(Step { action, call, root, condition });
    }

    pub(super) fn call_library(&mut self, mut call: Invocation<'s>) -> Value<'s> {
        let receiver =
            call.receiver.as_ref().map(|receiver| receiver.value.clone()).unwrap_or_default();
        let named = call
            .arguments
            .iter()
            .filter_map(|found| if let Value::Type(ty) = found.value { Some(ty) } else { None });
        self.library_calls.push((call.name, call.type_args.iter().copied().chain(named).collect()));
        if let Value::Builder(scope) = receiver {
            return self.call_builder(scope, call);
        }
        let first_inner = self.library_calls.len();
        for argument in &call.arguments {
            call.effects.returned.extend(self.apply(&argument.value, Vec::new()).1);
        }
        call.effects.calls = self.library_calls[first_inner..].to_vec();
        if self.makes_descriptor(&call) {
            return Value::Descriptor(Arc::new(call));
        }
        let on_services = matches!(receiver, Value::Services);
        let distinct = row(&tables::DISTINCT_REGISTRATIONS, call.name)
            .filter(|_| on_services || self.is_of_services(&call));
        let registers =
            distinct.or(row(&tables::COMMON_REGISTRATIONS, call.name).filter(|_| on_services));
        let is_unclassified = on_services
            && tables::UNCLASSIFIED_PREFIXES.iter().any(|start| call.name.starts_with(start));
        // Most such calls give the collection back; the type of one that is bound says for itself.
        let chains = call.target.is_none() && (registers.is_some() || is_unclassified);
        if registers.is_some() || is_unclassified {
            self.record(Action::Service(registers), call);
        }
        if chains { Value::Services } else { Value::Unknown }
    }

    /// Whether a call is of the namespaces that register services, or would be but for a missing
    /// package.
    fn is_of_services(&self, call: &Invocation) -> bool {
        let mut namespaces = tables::SERVICE_NAMESPACES.iter();
        match &call.target {
            Some(target) => {
                let owner = self.cx.model.type_def(self.cx.model.member(target.id).owner);
                namespaces.any(|namespace| owner.namespace.starts_with(namespace))
            }
            None => {
                call.lacks_reference
                    && namespaces.any(|namespace| self.cx.imports(call.file, namespace))
            }
        }
    }

    fn makes_descriptor(&self, call: &Invocation) -> bool {
        let is_named = call
            .receiver
            .as_ref()
            .is_some_and(|class| class.source == tables::simple_name(tables::DESCRIPTOR));
        call.class.is_some_and(|class| self.cx.is(class, tables::DESCRIPTOR, call.file).is_some())
            || is_named && call.lacks_reference
    }

    fn call_builder(&mut self, scope: usize, call: Invocation<'s>) -> Value<'s> {
        let path = call.argument(0).map(Operand::text).unwrap_or_default();
        let function = call
            .arguments
            .iter()
            .find(|found| matches!(found.value, Value::Function(..) | Value::Method(_)));
        let function = function.map(|function| function.value.clone()).unwrap_or_default();
        let has_handler = !matches!(function, Value::Unknown);
        match call.name {
            "MapGroup" => self.scope(Some(scope), path),
            "RequireAuthorization" | "AllowAnonymous" => {
                let policies: Vec<_> = call.arguments.iter().flat_map(policy_names).collect();
                let demand = if call.name == "AllowAnonymous" {
                    authorization::ANONYMOUS.to_owned()
                } else {
                    authorization::of(&policies)
                };
                self.setup.scopes[scope].authorization.push(demand);
                Value::Builder(scope)
            }
            "UseEndpoints" => {
                self.record(Action::Middleware(scope), call);
                self.apply(&function, vec![Value::Builder(scope)]);
                Value::Builder(scope)
            }
            "MapWhen" | "UseWhen" => self.branch(scope, call, String::new()),
            "Map" if self.is_on_pipeline(&call) => {
                // A path that only a run would tell is the application's base, which no route
                // includes.
                let is_text =
                    matches!(call.argument(0).map(|path| &path.value), Some(Value::Text(_)));
                self.branch(scope, call, if is_text { path } else { String::new() })
            }
            name if name.starts_with("Use") || name == "Run" && has_handler => {
                call.arguments.iter().for_each(|argument| drop(self.handler(&argument.value)));
                self.record(Action::Middleware(scope), call);
                Value::Builder(scope)
            }
            name if name.starts_with("Map") && name != "MapToApiVersion" => {
                let mapping = row(&tables::MAPPINGS, name).unwrap_or(Mapping::Library(None));
                let handler = self.handler(&function);
                let endpoint = self.scope(Some(scope), String::new());
                self.record(Action::Endpoint(self.setup.scopes.len() - 1, mapping, handler), call);
                endpoint
            }
            name => {
                let is_generic_over_builder = call
                    .type_args
                    .first()
                    .is_some_and(|&ty| Some(ty) == call.receiver.as_ref().and_then(|r| r.ty));
                let is_convention = is_generic_over_builder
                    || tables::CONVENTION_PREFIXES.iter().any(|start| name.starts_with(start));
                match (is_convention, &call.target) {
                    (true, _) if name == "NewVersionedApi" => {
                        self.scope(Some(scope), String::new())
                    }
                    (true, _) => Value::Builder(scope),
                    (false, Some(_)) => Value::Unknown,
                    (false, None) => self
                        .scope(Some(scope), Operand { source: name, ..Operand::default() }.text()),
                }
            }
        }
    }

    /// `Map` branches a pipeline when its function takes one, and else adds an endpoint.
    fn is_on_pipeline(&self, call: &Invocation) -> bool {
        match call.class.filter(|_| call.evidence == Evidence::Bound || call.target.is_some()) {
            Some(class) => self.cx.name_of(class) == "MapExtensions",
            None => call
                .receiver
                .as_ref()
                .and_then(|found| found.ty)
                .is_some_and(|ty| self.cx.name_of(ty) == "IApplicationBuilder"),
        }
    }

    fn branch(&mut self, scope: usize, call: Invocation<'s>, prefix: String) -> Value<'s> {
        let configure =
            call.arguments.last().map(|function| function.value.clone()).unwrap_or_default();
        let branch = self.scope(Some(scope), prefix);
        self.setup.scopes.last_mut().into_iter().for_each(|scope| scope.is_branch = true);
        self.record(Action::Middleware(scope), call);
        self.apply(&configure, vec![branch]);
        Value::Builder(scope)
    }

    /// A function that serves requests, and so is not walked.
    fn handler(&mut self, function: &Value<'s>) -> Option<Handler<'s>> {
        let model = self.cx.model;
        let (frame, id) = match *function {
            Value::Method(id) => {
                let attributes = crate::attributes::attributes_of(self.cx, Symbol::Member(id));
                let parameters =
                    model.signature(id).parameters.iter().map(|parameter| parameter.ty).collect();
                let method = Some(self.cx.entity(Symbol::Member(id)));
                return Some(Handler {
                    method,
                    authorization: authorization::among(self.cx, &attributes),
                    parameters,
                });
            }
            Value::Function(frame, id) => (frame, id),
            _ => return None,
        };
        self.claim(frame, id);
        let (body, file) = (self.frames[frame].body.clone(), self.frames[frame].file);
        let parameters = match body[id].kind {
            BoundKind::LocalFunction(id) => {
                model.signature(id).parameters.iter().map(|parameter| parameter.ty).collect()
            }
            _ => {
                let children = body[id].children.iter().map(|&child| &body[child]);
                children
                    .filter(|node| matches!(node.kind, BoundKind::Declare(_)))
                    .filter_map(|node| node.ty)
                    .collect()
            }
        };
        let attributes = attributes_in(self, frame, &body, file, id);
        Some(Handler {
            method: None,
            authorization: authorization::among(self.cx, &attributes),
            parameters,
        })
    }
}

fn policy_names(argument: &Operand) -> Vec<String> {
    let names = argument.value.texts();
    if names.is_empty() { vec![one_line(argument.source)] } else { names }
}
