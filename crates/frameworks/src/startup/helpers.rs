//! Enters the source methods that configure something, with what their call gives them.

use sharpsight_navigation::{Entity, Family};
use sharpsight_semantic::{Bound, MemberFlags, MemberId, Parameter, Symbol, Ty, TypeParamId};

use super::carriers::carries_builder;
use super::evaluator::{Evaluator, Inputs, Variable};
use super::roots::Extension;
use super::value::{Invocation, Operand, Value};
use crate::context::Evidence;

impl<'s> Evaluator<'_, 's> {
    /// The source method that a call means. Nothing binds on a builder whose type is missing, so
    /// there the one helper in sight with that name counts.
    pub(super) fn helper_for(&self, call: &Invocation<'s>) -> Option<(MemberId, Evidence)> {
        let model = self.cx.model;
        if let Some(target) = &call.target {
            let is_source = model.is_source(model.member(target.id).owner);
            return if is_source { Some((target.id, Evidence::Bound)) } else { None };
        }
        if !self.is_builder(call.receiver.as_ref()?, call) && !call.lacks_reference {
            return None;
        }
        let named = self.startup_code.extensions.get(call.name)?;
        let mut fitting = named.iter().filter(|extension| self.fits(extension, call));
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Some((only.method, Evidence::Named)),
            _ => None,
        }
    }

    /// Whether a call that does not bind can see an extension method, and has as many arguments as
    /// that takes.
    fn fits(&self, extension: &Extension, call: &Invocation) -> bool {
        let model = self.cx.model;
        let parameters = &model.signature(extension.method).parameters[1..];
        let required = parameters.iter().filter(|it| !it.optional && !it.is_params).count();
        let takes_any_number = parameters.iter().any(|parameter| parameter.is_params);
        let type_params = model.member(extension.method).type_params.len();
        self.cx.reaches(call.file.compilation, extension.compilation)
            && call.arguments.len() >= required
            && (call.arguments.len() <= parameters.len() || takes_any_number)
            && (call.type_args.is_empty() || call.type_args.len() == type_params)
    }

    fn is_builder(&self, operand: &Operand, call: &Invocation) -> bool {
        matches!(operand.value, Value::Services | Value::Builder(_) | Value::Container)
            || operand.ty.is_some_and(|ty| self.cx.configured_by(ty, call.file).is_some())
    }

    /// Whether a call hands over anything that its callee could configure.
    fn hands_over_builder(&mut self, call: &Invocation) -> bool {
        let cx = self.cx;
        call.receiver.iter().chain(&call.arguments).any(|operand| {
            let carries = |ty: Ty| {
                *self.carriers.entry(ty).or_insert_with(|| carries_builder(cx, ty, call.file))
            };
            matches!(
                operand.value,
                Value::Services | Value::Builder(_) | Value::Container | Value::Component(_)
            ) || operand.ty.is_some_and(carries)
        })
    }

    pub(super) fn call_helper(&mut self, helper: MemberId, call: &Invocation<'s>) -> Value<'s> {
        let entity = self.cx.entity(Symbol::Member(helper));
        let Some(helper) = entity.member() else { return Value::Unknown };
        let is_given_builder = self.hands_over_builder(call);
        if !is_given_builder && !self.startup_code.members.contains(&helper) {
            return Value::Unknown;
        }
        let overridable = MemberFlags::ABSTRACT | MemberFlags::VIRTUAL | MemberFlags::OVERRIDE;
        let is_virtual_call = self.cx.model.member(helper).flags.intersects(overridable)
            && call.receiver.as_ref().is_none_or(|receiver| receiver.source != "base");
        let overrides = if is_virtual_call && is_given_builder {
            self.overrides_of(entity, call)
        } else {
            Vec::new()
        };
        if let Some(own) = self.override_of_instance(call, &overrides) {
            return self.enter(own, self.inputs_for(own, call));
        }
        let overrides = if instance_of(call).is_some() { Vec::new() } else { overrides };
        let value = self.enter(helper, self.inputs_for(helper, call));
        for &other in &overrides {
            self.enter(other, self.inputs_for(other, call));
        }
        if overrides.is_empty() { value } else { Value::Unknown }
    }

    /// Where the receiver's class is known, the one of some overrides that it runs.
    fn override_of_instance(&self, call: &Invocation, overrides: &[MemberId]) -> Option<MemberId> {
        let model = self.cx.model;
        let chain = self.cx.source_chain(model.definition(instance_of(call)?)?);
        let declared_by =
            |class| overrides.iter().copied().find(|&id| model.member(id).owner == class);
        chain.into_iter().find_map(declared_by)
    }

    /// What may run in a member's stead. An application never runs the overrides of a test.
    fn overrides_of(&self, member: Entity<'s>, call: &Invocation) -> Vec<MemberId> {
        let is_called_in_test = self.cx.location(call.file, call.at).in_test;
        let mut found = Vec::new();
        for (entity, _) in Family::of(member).below {
            if is_called_in_test || entity.location().is_some_and(|at| !at.in_test) {
                found.extend(entity.member());
            }
        }
        found
    }

    pub(super) fn inputs_for(&self, id: MemberId, call: &Invocation<'s>) -> Inputs<'s> {
        let model = self.cx.model;
        let member = model.member(id);
        let mut parameters = model.signature(id).parameters.iter();
        let extended = if model.is_in_extension_block(id) {
            Some(model.receiver(member.owner))
        } else if member.flags.contains(MemberFlags::EXTENSION) {
            parameters.next()
        } else {
            None
        };
        let mut values = Vec::new();
        if let (Some(parameter), Some(receiver)) = (extended, &call.receiver) {
            values.push((Variable::Parameter(parameter.name), receiver.value.clone()));
        }
        if let Some(class) = instance_of(call) {
            values.push((Variable::This, Value::Instance(class)));
        }
        for (position, parameter) in parameters.enumerate() {
            if let Some(value) = self.value_for(id, parameter, position, call) {
                values.push((Variable::Parameter(parameter.name), value));
            }
        }
        Inputs { types: self.types_for(id, call), values }
    }

    /// What a call gives to the type parameters of a member and of its class.
    fn types_for(&self, id: MemberId, call: &Invocation) -> Vec<(TypeParamId, Ty)> {
        let model = self.cx.model;
        let member = model.member(id);
        let mut types: Vec<_> =
            member.type_params.iter().copied().zip(call.type_args.iter().copied()).collect();
        if let Some(class) = call.class
            && let Some(definition) = model.definition(class)
            && model.home(Symbol::Type(definition)) == model.home(Symbol::Type(member.owner))
        {
            types.extend(self.cx.type_arguments(member.owner, class));
        }
        types
    }

    fn value_for(
        &self,
        member: MemberId,
        parameter: &Parameter,
        position: usize,
        call: &Invocation<'s>,
    ) -> Option<Value<'s>> {
        let given = call.arguments.iter().filter(|argument| argument.position == position);
        let mut values = given.map(|argument| argument.value.clone());
        if parameter.is_params {
            // An array may be passed in the place of its items.
            let items = values.flat_map(|value| match value {
                Value::List(items) => items,
                item => vec![item],
            });
            return Some(Value::List(items.collect()));
        }
        values.next().or_else(|| self.default_of(member, &parameter.name))
    }

    /// The default value of an optional parameter.
    fn default_of(&self, member: MemberId, parameter: &str) -> Option<Value<'s>> {
        let header = *self.cx.sites_of(Symbol::Member(member)).first()?;
        let body = self.cx.body(header);
        for part in body.children(body.root) {
            let Bound::Parameter { default, .. } = body.shape(part) else { continue };
            // The node does not hold its name, which is the last word before the `=`.
            let source = self.cx.text(header.place.file, body[part].span);
            let declared = source.split('=').next().unwrap_or_default();
            if declared.split_whitespace().last() != Some(parameter) {
                continue;
            }
            let Some(default) = default else { return Some(Value::Unknown) };
            let mut evaluator = Evaluator::new(self.cx);
            let frame = evaluator.open(header);
            return Some(evaluator.evaluate(frame, default));
        }
        None
    }
}

fn instance_of(call: &Invocation) -> Option<Ty> {
    match call.receiver.as_ref()?.value {
        Value::Instance(class) => Some(class),
        _ => None,
    }
}
