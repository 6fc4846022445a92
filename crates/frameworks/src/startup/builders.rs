//! What a framework's calls do to an application or a group of routes. Endpoints and middleware
//! become steps.

use sharpsight_navigation::Entity;
use sharpsight_semantic::{Bound, FileId, MemberId, Symbol, Ty};

use super::evaluator::Evaluator;
use super::value::{Function, Invocation, Operand, Value, unknown_text};
use super::{Action, BuilderId, Handler};
use crate::attributes::{attributes_in, attributes_of, authorization};
use crate::tables::{self, Configures, Mapping, row};

impl<'s> Evaluator<'_, 's> {
    /// All that its type tells of a value that was not followed.
    pub(super) fn any_value_of(&mut self, ty: Ty, file: FileId, source: &str) -> Value<'s> {
        let prefix = match self.cx.configured_by(ty, file) {
            Some(Configures::Services) => return Value::Services,
            Some(Configures::Container) => return Value::Container,
            Some(Configures::Host) | None => return Value::Unknown,
            Some(Configures::Application) => String::new(),
            Some(Configures::Routes) => unknown_text(source),
        };
        Value::Builder(self.setup.add_builder(None, prefix))
    }

    pub(super) fn call_builder(&mut self, builder: BuilderId, call: Invocation<'s>) -> Value<'s> {
        let mut values = call.arguments.iter().map(|argument| &argument.value);
        let function = values.find(|value| value.is_function()).cloned().unwrap_or_default();
        match call.name {
            "MapGroup" => {
                let prefix = call.argument(0).map(Operand::text).unwrap_or_default();
                return self.group(builder, prefix);
            }
            _ if self.apply_convention(builder, &call) => {}
            "UseMvcWithDefaultRoute" => {
                self.record(Action::Middleware { pipeline: builder }, call.clone());
                self.map(builder, Mapping::Conventional(None), call, &function);
            }
            "UseEndpoints" | "UseMvc" => {
                self.record(Action::Middleware { pipeline: builder }, call);
                self.apply(&function, vec![Value::Builder(builder)]);
            }
            "MapWhen" | "UseWhen" => self.branch(builder, call, String::new()),
            "Map" if self.is_on_pipeline(&call) => {
                // A path that only a run would tell is the application's base, which no route
                // includes.
                let prefix = match call.argument(0) {
                    Some(Operand { value: Value::Text(path), .. }) => path.clone(),
                    _ => String::new(),
                };
                self.branch(builder, call, prefix);
            }
            name if name.starts_with("Use") || name == "Run" && function.is_function() => {
                // Inline middleware serves requests, and so is not walked.
                for argument in &call.arguments {
                    self.handler(&argument.value);
                }
                self.record(Action::Middleware { pipeline: builder }, call);
            }
            name if name.starts_with("Map") => {
                let mapping = row(tables::MAPPINGS, name).unwrap_or(Mapping::Library(None));
                return self.map(builder, mapping, call, &function);
            }
            "NewVersionedApi" => return self.group(builder, String::new()),
            _ if is_convention(&call) || self.setup.builder_mut(builder).is_endpoint => {}
            name => {
                self.note_unread(&call);
                // What a missing library gives back may be a group, under a prefix of its own.
                return match call.target {
                    Some(_) => Value::Unknown,
                    None => self.group(builder, unknown_text(name)),
                };
            }
        }
        Value::Builder(builder)
    }

    /// Adds an endpoint under a builder, and gives the endpoint's own.
    pub(super) fn map(
        &mut self,
        parent: BuilderId,
        mapping: Mapping,
        call: Invocation<'s>,
        function: &Value<'s>,
    ) -> Value<'s> {
        let handler = self.handler(function);
        let endpoint = self.setup.add_builder(Some(parent), String::new());
        self.setup.builder_mut(endpoint).is_endpoint = true;
        self.record(Action::Endpoint { builder: endpoint, mapping, handler }, call);
        Value::Builder(endpoint)
    }

    fn group(&mut self, parent: BuilderId, prefix: String) -> Value<'s> {
        Value::Builder(self.setup.add_builder(Some(parent), prefix))
    }

    /// `Map` branches a pipeline when its function takes one, and else adds an endpoint.
    fn is_on_pipeline(&self, call: &Invocation) -> bool {
        if let (Some(_), Some(class)) = (&call.target, call.class) {
            return self.cx.name_of(class) == "MapExtensions";
        }
        let receiver = call.receiver.as_ref().and_then(|receiver| receiver.ty);
        receiver.is_some_and(|ty| self.cx.name_of(ty) == "IApplicationBuilder")
    }

    /// Walks the call's last argument with a new branch of a pipeline.
    fn branch(&mut self, pipeline: BuilderId, call: Invocation<'s>, prefix: String) {
        let configure = call.arguments.last().map(|last| last.value.clone()).unwrap_or_default();
        let branch = self.setup.add_builder(Some(pipeline), prefix);
        self.setup.builder_mut(branch).is_branch = true;
        self.record(Action::Middleware { pipeline }, call);
        self.apply(&configure, vec![Value::Builder(branch)]);
    }

    /// Describes a function that serves requests, and keeps it from being walked.
    fn handler(&mut self, function: &Value<'s>) -> Option<Handler<'s>> {
        match *function {
            Value::Method(method) => {
                let attributes = attributes_of(self.cx, Symbol::Member(method));
                Some(Handler {
                    method: Some(self.cx.entity(Symbol::Member(method))),
                    lambda: None,
                    authorization: authorization::among(self.cx, &attributes),
                    parameters: self.parameter_types(method),
                })
            }
            Value::Function(function) => {
                self.settle(function);
                Some(self.nested_handler(function))
            }
            _ => None,
        }
    }

    fn nested_handler(&mut self, Function { frame, node }: Function) -> Handler<'s> {
        let (body, file) = (self.body(frame), self.frame(frame).file);
        let parameters = match body.shape(node) {
            Bound::LocalFunction { function, .. } => self.parameter_types(function),
            Bound::Lambda { parameters, .. } => {
                let is_named = |&&id: &&_| matches!(body.shape(id), Bound::Declare { .. });
                parameters.iter().filter(is_named).filter_map(|&id| body[id].ty).collect()
            }
            _ => Vec::new(),
        };
        let attributes = attributes_in(self, frame, &body, file, node);
        let authorization = authorization::among(self.cx, &attributes);
        let lambda = Entity::of_lambda(self.cx.snapshot, file, body[node].span);
        Handler { method: None, lambda, authorization, parameters }
    }

    fn parameter_types(&self, member: MemberId) -> Vec<Ty> {
        self.cx.model.signature(member).parameters.iter().map(|parameter| parameter.ty).collect()
    }
}

/// Whether a call only describes its builder and gives it back, as `WithTags("orders")` does.
fn is_convention(call: &Invocation) -> bool {
    let receiver = call.receiver.as_ref().and_then(|receiver| receiver.ty);
    let is_generic_over_builder = call.type_args.first().is_some_and(|&ty| Some(ty) == receiver);
    is_generic_over_builder
        || tables::CONVENTION_PREFIXES.iter().any(|start| call.name.starts_with(start))
}
