//! Calls in startup code: reads each, and enters the source helpers and lambdas that configure
//! something.

use sharpsight_navigation::Family;
use sharpsight_semantic::{
    Body, BodySite, BoundId, BoundKind, Call, Cause, MemberFlags, MemberId, Role, Symbol, Ty,
    TypeParamId, Unresolved,
};
use sharpsight_syntax::Kind;

use super::evaluator::Evaluator;
use super::value::{Effects, Invocation, Operand, Value};
use crate::context::Evidence;

/// Helpers that call one another twice can be entered exponentially often.
const MOST_FRAMES: usize = 200_000;

impl<'s> Evaluator<'_, 's> {
    pub(super) fn call(&mut self, frame: usize, id: BoundId) -> Value<'s> {
        let Some(call) = self.invocation(frame, id) else { return Value::Unknown };
        let values = || call.arguments.iter().map(|argument| argument.value.clone()).collect();
        let local = call.target.as_ref().and_then(|target| self.local_function(frame, target.id));
        let invoked = call
            .receiver
            .as_ref()
            .filter(|_| call.name == "Invoke")
            .map(|callee| callee.value.clone());
        if let Some(function @ (Value::Function(..) | Value::Method(_))) = local.or(invoked) {
            return self.apply(&function, values()).0;
        }
        match self.helper_for(&call) {
            Some((helper, evidence)) => {
                let outer = self.targets.evidence;
                self.targets.evidence = outer.max(Some(evidence));
                let value = self.call_helper(helper, &call);
                self.targets.evidence = outer;
                value
            }
            None => self.call_library(call),
        }
    }

    /// Evaluates a call's operands. What is unresolved and no call gives none.
    pub fn invocation(&mut self, frame: usize, id: BoundId) -> Option<Invocation<'s>> {
        let body = self.frames[frame].body.clone();
        let mut call = match &body[id].kind {
            BoundKind::Call(call) => self.bound_invocation(frame, &body, id, call),
            BoundKind::Unresolved(failure) => self.failed_invocation(frame, &body, id, failure)?,
            _ => return None,
        };
        call.type_args
            .iter_mut()
            .chain(&mut call.class)
            .for_each(|ty| *ty = self.type_in(frame, *ty));
        call.evidence = call.evidence.max(self.targets.evidence.unwrap_or(Evidence::Bound));
        Some(call)
    }

    fn bound_invocation(
        &mut self,
        frame: usize,
        body: &Body,
        id: BoundId,
        call: &Call,
    ) -> Invocation<'s> {
        let member = self.cx.model.member(call.target.id);
        let mut operands: Vec<_> =
            body[id].children.iter().map(|&child| self.operand(frame, child)).collect();
        let receiver = call.has_receiver.then(|| operands.remove(0));
        operands.truncate(call.arguments.len());
        operands
            .iter_mut()
            .zip(&call.arguments)
            .for_each(|(operand, to)| operand.position = to.parameter.into());
        operands.sort_by_key(|operand| operand.position);
        let extends = (call.is_extension || member.flags.contains(MemberFlags::EXTENSION))
            && !operands.is_empty();
        let receiver = if extends { Some(operands.remove(0)) } else { receiver };
        operands
            .iter_mut()
            .filter(|_| extends)
            .for_each(|operand| operand.position = operand.position.saturating_sub(1));
        Invocation {
            name: member.name.as_str(),
            target: Some(call.target.clone()),
            class: Some(call.target.container),
            type_args: call.target.type_args.to_vec(),
            receiver,
            arguments: operands,
            evidence: Evidence::Bound,
            lacks_reference: false,
            file: self.frames[frame].file,
            at: call.site.start,
            effects: Effects::default(),
        }
    }

    fn failed_invocation(
        &mut self,
        frame: usize,
        body: &Body,
        id: BoundId,
        failure: &Unresolved,
    ) -> Option<Invocation<'s>> {
        let (file, node) = (self.frames[frame].file, &body[id]);
        let before_name =
            |child: &BoundId, failure: &Unresolved| body[*child].span.end <= failure.site.start;
        // A name that was not found at all is a node of its own, and the first child of a nameless
        // call.
        let callee =
            node.children.first().filter(|_| failure.name.is_empty()).map(|&callee| &body[callee]);
        let (failure, receiver, arguments) = match callee
            .map(|callee| (&callee.kind, &callee.children))
        {
            Some((BoundKind::Unresolved(name), receiver)) => {
                (&**name, receiver.first(), &node.children[1..])
            }
            _ => {
                let receiver = node.children.first().filter(|child| before_name(child, failure));
                (failure, receiver, &node.children[usize::from(receiver.is_some())..])
            }
        };
        let class = match receiver.map(|&receiver| &body[receiver]) {
            Some(receiver) => receiver.ty.filter(|_| matches!(receiver.kind, BoundKind::Type)),
            None => node.ty.filter(|_| failure.role == Role::New),
        };
        let receiver = receiver.map(|&receiver| self.operand(frame, receiver));
        let written = arguments.iter().enumerate();
        let mut arguments: Vec<_> = written
            .map(|(position, &id)| Operand { position, ..self.operand(frame, id) })
            .collect();
        arguments.retain(|argument| !argument.source.starts_with('{'));
        let is_call = failure.role == Role::New || self.cx.text(file, node.span).ends_with(')');
        (is_call && !failure.name.is_empty()).then(|| Invocation {
            name: failure.name.as_str(),
            target: None,
            class,
            type_args: failure.type_args.to_vec(),
            receiver,
            arguments,
            evidence: Evidence::Named,
            lacks_reference: failure.cause == Cause::MissingReference,
            file,
            at: failure.site.start,
            effects: Effects::default(),
        })
    }

    /// The source method that a call means. Nothing binds on a builder whose type is missing, so
    /// there the one helper in sight with that name counts.
    fn helper_for(&self, call: &Invocation<'s>) -> Option<(MemberId, Evidence)> {
        let model = self.cx.model;
        if let Some(target) = &call.target {
            return model
                .is_source(model.member(target.id).owner)
                .then_some((target.id, Evidence::Bound));
        }
        call.receiver
            .as_ref()
            .filter(|receiver| self.is_builder(receiver, call) || call.lacks_reference)?;
        let mut fitting =
            self.targets.extensions.get(call.name)?.iter().filter(|&&(id, compilation)| {
                let parameters = &model.signature(id).parameters[1..];
                let needed = parameters
                    .iter()
                    .filter(|parameter| !parameter.optional && !parameter.is_params)
                    .count();
                let most = if parameters.iter().any(|parameter| parameter.is_params) {
                    usize::MAX
                } else {
                    parameters.len()
                };
                self.cx.reaches(call.file.compilation, compilation)
                    && (needed..=most).contains(&call.arguments.len())
                    && (call.type_args.is_empty()
                        || call.type_args.len() == model.member(id).type_params.len())
            });
        fitting.next().filter(|_| fitting.next().is_none()).map(|&(id, _)| (id, Evidence::Named))
    }

    fn is_builder(&self, operand: &Operand, call: &Invocation) -> bool {
        matches!(operand.value, Value::Services | Value::Builder(_))
            || operand.ty.is_some_and(|ty| self.cx.configured_by(ty, call.file).is_some())
    }

    fn call_helper(&mut self, helper: MemberId, call: &Invocation<'s>) -> Value<'s> {
        let model = self.cx.model;
        let entity = self.cx.entity(Symbol::Member(helper));
        let Some(helper) = entity.member() else { return Value::Unknown };
        let is_given_builder = call
            .receiver
            .iter()
            .chain(&call.arguments)
            .any(|operand| self.is_builder(operand, call));
        if !is_given_builder && !self.targets.members.contains(&helper) {
            return Value::Unknown;
        }
        let member = model.member(helper);
        let is_open = member
            .flags
            .intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL | MemberFlags::OVERRIDE);
        let mut bodies = vec![helper];
        if is_open
            && is_given_builder
            && call.receiver.as_ref().is_none_or(|receiver| receiver.source != "base")
        {
            let below = Family::of(entity).below.into_iter().map(|(entity, _)| entity);
            let in_test = self.cx.location(call.file, call.at).in_test;
            let runs_here = |entity: &sharpsight_navigation::Entity| {
                in_test || entity.location().is_some_and(|at| !at.in_test)
            };
            bodies.extend(below.filter(runs_here).filter_map(|entity| entity.member()));
        }
        let has_one_body = bodies.len() == 1;
        let results: Vec<_> = bodies.into_iter().map(|id| self.enter_with(id, call)).collect();
        results.into_iter().next().filter(|_| has_one_body).unwrap_or_default()
    }

    fn enter_with(&mut self, id: MemberId, call: &Invocation<'s>) -> Value<'s> {
        let (types, values) = self.parameters_for(id, call);
        self.enter(id, types, values)
    }

    /// What a call gives to the type parameters and parameters of a member.
    #[allow(clippy::type_complexity)]
    pub fn parameters_for(
        &self,
        id: MemberId,
        call: &Invocation<'s>,
    ) -> (Vec<(TypeParamId, Ty)>, Vec<(Symbol, Value<'s>)>) {
        let (model, member) = (self.cx.model, self.cx.model.member(id));
        let of_class =
            call.class.filter(|&class| self.cx.name_of(class) == model.type_def(member.owner).name);
        let class_types = model
            .type_def(member.owner)
            .type_params
            .iter()
            .zip(of_class.map_or(&[][..], |ty| model.type_args(ty)));
        let types = member
            .type_params
            .iter()
            .zip(&call.type_args)
            .chain(class_types)
            .map(|(&from, &to)| (from, to));
        let mut parameters = model.signature(id).parameters.iter();
        let extended = match model.is_in_extension_block(id) {
            true => Some(model.receiver(member.owner)),
            false => {
                member.flags.contains(MemberFlags::EXTENSION).then(|| parameters.next()).flatten()
            }
        };
        let receiver = extended
            .zip(call.receiver.as_ref())
            .map(|(parameter, operand)| (parameter, operand.value.clone()));
        let given = parameters.enumerate().filter_map(|(position, parameter)| {
            let mut operands =
                call.arguments.iter().filter(|argument| argument.position == position);
            let value = match parameter.is_params {
                true => Value::List(operands.map(|operand| operand.value.clone()).collect()),
                false => match operands.next() {
                    Some(operand) => operand.value.clone(),
                    None => self.default_of(id, parameter.name.as_str())?,
                },
            };
            Some((parameter, value))
        });
        let named = |(parameter, value): (&sharpsight_semantic::Parameter, _)| {
            (Symbol::Parameter { name: parameter.name, owner: None }, value)
        };
        (types.collect(), receiver.into_iter().chain(given).map(named).collect())
    }

    /// The default value of an optional parameter.
    fn default_of(&self, member: MemberId, parameter: &str) -> Option<Value<'s>> {
        let header = *self.cx.sites_of(Symbol::Member(member)).first()?;
        let (body, file) = (self.cx.body(header), header.place.file);
        let node = body[body.root].children.iter().map(|&id| &body[id]).find(|node| {
            let declared = self.cx.text(file, node.span).split('=').next().unwrap_or_default();
            matches!(node.kind, BoundKind::Syntax(Kind::Parameter))
                && declared.split_whitespace().last() == Some(parameter)
        })?;
        let mut evaluator = Evaluator::new(self.cx);
        let frame = evaluator.open(header, Vec::new());
        Some(evaluator.evaluate(frame, *node.children.last()?))
    }

    pub(super) fn enter(
        &mut self,
        id: MemberId,
        types: Vec<(TypeParamId, Ty)>,
        values: Vec<(Symbol, Value<'s>)>,
    ) -> Value<'s> {
        let Some(site) = self.cx.code_of(id).filter(|_| !self.active.contains(&id)) else {
            return Value::Unknown;
        };
        self.active.push(id);
        let value = self.run(site, types, values);
        self.active.pop();
        value
    }

    /// Walks a body, and then each of its functions that nothing called, since something else will.
    pub(super) fn run(
        &mut self,
        site: &BodySite,
        types: Vec<(TypeParamId, Ty)>,
        values: Vec<(Symbol, Value<'s>)>,
    ) -> Value<'s> {
        if self.frames.len() >= MOST_FRAMES || self.cx.control.check().is_err() {
            self.setup.cut_at.get_or_insert((site.place.file, site.span.start));
            return Value::Unknown;
        }
        self.targets.visited.insert(*site);
        let frame = self.open(site, types);
        values.into_iter().for_each(|(symbol, value)| drop(self.frames[frame].set(symbol, value)));
        let body = self.frames[frame].body.clone();
        let outer = std::mem::take(&mut self.returned);
        for &child in &body[body.root].children {
            let operand = self.operand(frame, child);
            self.returned.extend(
                Some(operand).filter(|_| site.kind == sharpsight_semantic::BodyKind::Initializer),
            );
        }
        let returned = std::mem::replace(&mut self.returned, outer);
        let mut next = 0;
        while let Some(&(function, is_walked)) = self.frames[frame].functions.get(next) {
            if !is_walked {
                self.apply(&Value::Function(frame, function), Vec::new());
            }
            next += 1;
        }
        one_value(&returned)
    }

    /// Says that a function is not startup code, as the handler of a route is not. Gives whether
    /// that is news.
    pub(super) fn claim(&mut self, frame: usize, function: BoundId) -> bool {
        let mut entries = self.frames[frame].functions.iter_mut().filter(|(id, _)| *id == function);
        entries.next_back().is_some_and(|(_, is_walked)| !std::mem::replace(is_walked, true))
    }

    /// Walks a function with some values for its parameters. Gives its value, and the types of what
    /// it returns.
    pub(super) fn apply(
        &mut self,
        function: &Value<'s>,
        values: Vec<Value<'s>>,
    ) -> (Value<'s>, Vec<Ty>) {
        let model = self.cx.model;
        let parameters_of = |id: MemberId| {
            model
                .signature(id)
                .parameters
                .iter()
                .map(move |found| Symbol::Parameter { name: found.name, owner: Some(id) })
        };
        let (frame, id) = match *function {
            Value::Function(frame, id) if !self.targets.running.contains(&(frame, id)) => {
                (frame, id)
            }
            Value::Method(id) => {
                let is_startup = self.targets.members.contains(&id) || !values.is_empty();
                let value = is_startup
                    .then(|| self.enter(id, Vec::new(), parameters_of(id).zip(values).collect()));
                return (value.unwrap_or_default(), vec![model.signature(id).ty]);
            }
            _ => return (Value::Unknown, Vec::new()),
        };
        self.claim(frame, id);
        let body = self.frames[frame].body.clone();
        let declared = |&child: &BoundId| {
            if let BoundKind::Declare(symbol) = body[child].kind { Some(symbol) } else { None }
        };
        let parameters: Vec<_> = match body[id].kind {
            BoundKind::LocalFunction(id) => parameters_of(id).collect(),
            _ => body[id].children.iter().filter_map(declared).collect(),
        };
        let values = values.into_iter().chain(std::iter::repeat(Value::Unknown));
        let hidden: Vec<_> = parameters
            .into_iter()
            .zip(values)
            .map(|(symbol, value)| (symbol, self.frames[frame].set(symbol, value)))
            .collect();
        let outer = std::mem::take(&mut self.returned);
        self.targets.running.push((frame, id));
        body[id].children.last().into_iter().for_each(|&code| drop(self.evaluate(frame, code)));
        self.targets.running.pop();
        let returned = std::mem::replace(&mut self.returned, outer);
        hidden.into_iter().for_each(|(symbol, old)| {
            drop(self.frames[frame].set(symbol, old.unwrap_or_default()))
        });
        let made = returned.iter().filter(|operand| !matches!(operand.value, Value::Null));
        (one_value(&returned), made.filter_map(|operand| operand.ty).collect())
    }
}

/// What all the returns agree on.
fn one_value<'s>(returned: &[Operand<'s>]) -> Value<'s> {
    match returned {
        [first, rest @ ..] if rest.iter().all(|other| other.value.is_same(&first.value)) => {
            first.value.clone()
        }
        _ => Value::Unknown,
    }
}
