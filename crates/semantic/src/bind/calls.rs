//! Invocations, and the calls that constructs make without spelling them.

use sharpsight_syntax::{List, Node, Shape, Span};

use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Chosen, Outcome, Request};
use super::{Binder, Mistake, Pending, nameless};
use crate::declared::{last_ident, ref_kind};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::{
    ArgumentBinding, BoundId, BoundKind, Call, Cause, Constant, Known, MemberKind, RefKind, Role,
    Symbol, Ty, Unresolved, Usage, Use,
};

/// How and where the source makes a call.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub role: Role,
    pub at: u32,
    pub site: Span,
    /// Of the whole call.
    pub span: Span,
}

impl CallSite {
    pub fn new(role: Role, at: u32, site: Span, span: Span) -> CallSite {
        CallSite { role, at, site, span }
    }

    pub fn at(role: Role, site: Span, span: Span) -> CallSite {
        CallSite::new(role, site.start, site, span)
    }

    pub fn implicit(site: Span) -> CallSite {
        CallSite::at(Role::Implicit, site, site)
    }
}

impl<'t> Binder<'_, 't> {
    pub(super) fn arguments(&mut self, args: impl IntoIterator<Item = Node<'t>>) -> Arguments {
        let mut argument = |arg: Node<'t>| match arg.shape() {
            Shape::Argument { name, ref_kind: written, expr } => {
                let mut value = self.value(expr);
                if matches!(self.node(value).kind, BoundKind::Discard)
                    && self.node(value).ty.is_none()
                {
                    value = self.defer(
                        Pending::OutVariable { variable: None, var: None },
                        expr.span(),
                        None,
                        [],
                    );
                }
                Argument {
                    value,
                    name: name.map(|name| (name.name(), name.span())),
                    ref_kind: ref_kind(written),
                }
            }
            _ => Argument::of(self.value(arg)),
        };
        args.into_iter().map(&mut argument).collect()
    }

    /// `T x`, `var x` or `var _` as an argument.
    pub(super) fn out_variable(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Declaration { ty, designation } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let name = if let Shape::SingleDesignation { name } = designation.shape() {
            Some(name)
        } else {
            None
        };
        if let Some(var) = self.as_var(ty) {
            let variable = name.map(|name| self.locals.declare_variable(name, None));
            return self.defer(
                Pending::OutVariable { variable, var: Some(var) },
                node.span(),
                None,
                [],
            );
        }
        let (ty, mentions) = self.bind_type(ty);
        let bound = match name {
            Some(name) => self.declare_local(name, ty),
            None => self.add(BoundKind::Discard, node.span(), Some(ty), []),
        };
        self.noting(bound, mentions)
    }

    pub(super) fn invocation(
        &mut self,
        node: Node<'t>,
        target: Node<'t>,
        args: List<'t>,
    ) -> BoundId {
        let span = node.span();
        let callee = match target.shape() {
            Shape::Name { ident, .. }
                if ident.is("nameof")
                    && args.len() == 1
                    && self
                        .look_up(Wanted { invoked: true, ..Wanted::named("nameof") }, span.start)
                        .is_err() =>
            {
                return self.name_of(node, args);
            }
            Shape::Name { ident, type_args } => {
                self.simple_name(ident, type_args, target.span(), true)
            }
            Shape::MemberAccess { target: left, name } => {
                self.member_access(left, name, target.span(), true)
            }
            _ => self.value(target),
        };
        let arguments = self.arguments(args);
        if let Some(Pending::Group(group)) = self.pending(callee).as_deref() {
            let bound =
                self.call_group(group, arguments, CallSite::at(Role::Name, group.site, span));
            return self.noting(bound, self.node(callee).mentions.clone());
        }
        let callee = self.require_value(callee);
        let callee = self.settle(callee);
        self.call_delegate(callee, arguments, span)
    }

    fn name_of(&mut self, node: Node<'t>, args: List<'t>) -> BoundId {
        let Some(expr) = args.first().and_then(|arg| arg.children().last()) else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut operand = self.expression(expr);
        if let Some(Pending::Group(group)) = self.pending(operand).as_deref() {
            let methods = group
                .methods
                .iter()
                .map(|method| {
                    Use::new(group.site, Role::Name, Usage::NameOf, self.m.symbol_of(method.id))
                })
                .collect();
            let receiver = if let Receiver::Either { ty, .. } = group.receiver {
                Some(ty)
            } else {
                group.receiver.node()
            };
            operand = self.rebuilt(operand, BoundKind::MethodGroup, None, receiver);
            self.noting(operand, methods);
        }
        let operand = self.settle(operand);
        let bound = self.add(BoundKind::NameOf, node.span(), self.known(Known::String), [operand]);
        self.with_constant(
            bound,
            Some(Constant::String(
                last_ident(expr).map_or("", |ident| ident.name().as_str()).into(),
            )),
        )
    }

    pub(super) fn call_group(
        &mut self,
        group: &Group,
        arguments: Arguments,
        site: CallSite,
    ) -> BoundId {
        match self.choose(group, Request::new(&arguments)) {
            Outcome::Chosen(chosen) => self.finish_call(*chosen, group.receiver, &arguments, site),
            outcome => {
                let lookup = self.lookup_of(group);
                let failure = self.failure(group, lookup, &outcome, site.role, &arguments);
                self.undecided_call(
                    failure,
                    outcome.rivals(),
                    group.receiver.node(),
                    arguments,
                    site.span,
                )
            }
        }
    }

    /// Whichever of the rivals is meant, the types on which they all agree are known: the result's,
    /// and those of lambdas and `out var`s.
    pub(super) fn undecided_call(
        &mut self,
        failure: Unresolved,
        rivals: &[Chosen],
        receiver: Option<BoundId>,
        mut arguments: Arguments,
        span: Span,
    ) -> BoundId {
        let m = self.m;
        let rivals = if failure.cause == Cause::Dynamic { &[] } else { rivals };
        let agreed = |of: &dyn Fn(&Chosen) -> Ty| {
            rivals
                .first()
                .map(of)
                .filter(|&first| rivals.iter().all(|rival| m.same_type(of(rival), first)))
        };
        for (position, argument) in arguments.iter_mut().enumerate() {
            if let Some(ty) = self.pending(argument.value).and_then(|_| {
                agreed(&|rival| rival.fits[position + usize::from(rival.is_extension)].ty)
            }) {
                argument.value = self.convert(argument.value, ty);
            }
        }
        let bound = self.failed_call(failure, receiver, &arguments, span);
        self.fresh(bound).ty = agreed(&|rival| rival.returns).or(self.node(bound).ty);
        bound
    }

    pub(super) fn failed_call(
        &mut self,
        failure: Unresolved,
        receiver: Option<BoundId>,
        arguments: &[Argument],
        span: Span,
    ) -> BoundId {
        let names = arguments.iter().filter_map(|argument| argument.name);
        let mentions = names
            .map(|(name, site)| {
                Use::unresolved(
                    Unresolved::new(name, site, Role::Name, failure.cause),
                    Usage::Write,
                )
            })
            .collect();
        let is_dynamic = failure.cause == Cause::Dynamic;
        let bound = self.fail(
            failure,
            span,
            receiver.into_iter().chain(arguments.iter().map(|argument| argument.value)),
        );
        self.noting(bound, mentions);
        self.fresh(bound).broken &= !is_dynamic;
        bound
    }

    /// Converts the arguments and makes the node. `arguments` are the written ones, without an
    /// extension's receiver.
    pub(super) fn finish_call(
        &mut self,
        chosen: Chosen,
        receiver: Receiver,
        arguments: &[Argument],
        site: CallSite,
    ) -> BoundId {
        let m = self.m;
        let receiver = self.receiver_for(receiver, chosen.target.id, site.span);
        let as_argument = receiver.filter(|_| chosen.is_extension).map(Argument::of);
        let mut children: crate::Children =
            receiver.filter(|_| !chosen.is_extension).into_iter().collect();
        let has_receiver = !children.is_empty();
        let (mut bindings, mut mentions) =
            (smallvec::SmallVec::<[ArgumentBinding; 4]>::new(), Vec::new());
        let mut is_late_bound = false;
        for (argument, fit) in as_argument.iter().chain(arguments).zip(chosen.fits) {
            is_late_bound |= self.node(argument.value).ty.is_some_and(|ty| m.is_dynamic(ty));
            let is_type = matches!(self.node(argument.value).kind, BoundKind::Type);
            children.push(if is_type {
                argument.value
            } else {
                self.apply(argument.value, fit.ty, fit.conversion)
            });
            bindings
                .push(ArgumentBinding { parameter: fit.parameter, ref_kind: argument.ref_kind });
            let symbol = |name| Symbol::Parameter { name, owner: Some(chosen.target.id) };
            mentions.extend(
                argument
                    .name
                    .map(|(name, site)| Use::new(site, Role::Name, Usage::Write, symbol(name))),
            );
        }
        mentions.extend(self.type_argument_uses(&chosen.target, site.site));
        // A collection's own `Add` or constructor is not followed into the collections that it
        // takes.
        if chosen.is_expanded && site.role != Role::Implicit {
            let last = m.signature(chosen.target.id).parameters.len().saturating_sub(1);
            let count = bindings.iter().filter(|it| usize::from(it.parameter) >= last).count();
            mentions.extend(self.params_uses(&chosen.target, count, site.site));
        }
        let member = m.member(chosen.target.id);
        let ty = match member.kind {
            MemberKind::Constructor => chosen.target.container,
            _ if is_late_bound
                && member.local_at().is_none()
                && !m.is(chosen.returns, Known::Void) =>
            {
                self.cx.dynamic()
            }
            _ => chosen.returns,
        };
        let call = Call {
            target: chosen.target,
            role: site.role,
            at: site.at,
            site: site.site,
            has_receiver,
            is_extension: chosen.is_extension,
            is_expanded: chosen.is_expanded,
            arguments: bindings,
        };
        let bound = self.add(BoundKind::Call(Box::new(call)), site.span, Some(ty), children);
        self.noting(bound, mentions)
    }

    fn call_delegate(&mut self, callee: BoundId, arguments: Arguments, span: Span) -> BoundId {
        let ty = self.type_of(callee);
        let site = CallSite::at(Role::Implicit, self.span(callee), span);
        if let Some(invoke) = self.m.invoke_method(ty) {
            return self.call_group(
                &Group::new(
                    "Invoke".into(),
                    site.site,
                    Members::from_elem(invoke, 1),
                    Receiver::Value(callee),
                ),
                arguments,
                site,
            );
        }
        // A function pointer or a made-up delegate has a signature but no method.
        if let Some(signature) = self.m.invoke_signature(ty) {
            let mut children = vec![callee];
            for (position, argument) in arguments.iter().enumerate() {
                children.push(match signature.parameters.get(position).filter(|p| !p.is_params) {
                    Some(parameter) => self.convert(argument.value, parameter.ty),
                    None => self.settle(argument.value),
                });
            }
            return self.add(BoundKind::IndirectCall, span, Some(signature.ty), children);
        }
        let failure = match self.cause_in(&[callee]) {
            Some(cause) => nameless(span, cause),
            None => nameless(span, Cause::NoMatchingOverload).because(Mistake::NotCallable { ty }),
        };
        self.failed_call(failure, Some(callee), &arguments, span)
    }

    /// The methods that `receiver.name(...)` would consider.
    fn pattern_group(&self, receiver: BoundId, name: &str, site: Span) -> Group {
        let ty = self.type_of(receiver);
        let wanted = Wanted { invoked: true, through: Some(ty), ..Wanted::named(name) };
        let methods = if let MemberLookup::Methods(methods) = self.cx.lookup_member(ty, wanted) {
            methods
        } else {
            Members::new()
        };
        let is_type = matches!(self.node(receiver).kind, BoundKind::Type);
        Group::new(
            wanted.name,
            site,
            methods,
            if is_type { Receiver::Type(receiver) } else { Receiver::Value(receiver) },
        )
    }

    /// `receiver.name(arguments)`, as a construct calls it.
    pub(super) fn call_named(
        &mut self,
        receiver: BoundId,
        name: &str,
        type_args: &[Ty],
        arguments: Arguments,
        site: CallSite,
    ) -> BoundId {
        if let Some(cause) = self.cause_in(&[receiver]) {
            return self.failed_call(
                Unresolved::new(name.into(), site.site, site.role, cause),
                Some(receiver),
                &arguments,
                site.span,
            );
        }
        let group =
            Group { type_args: type_args.into(), ..self.pattern_group(receiver, name, site.site) };
        self.call_group(&group, arguments, site)
    }

    /// Like `call_named`, for a method that need not exist.
    pub(super) fn try_call(
        &mut self,
        receiver: BoundId,
        name: &str,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let group = self.pattern_group(receiver, name, site.site);
        let chosen = self.choose(&group, Request::new(arguments)).chosen()?;
        Some(self.finish_call(chosen, group.receiver, arguments, site))
    }

    /// Like `try_call`, without extension methods.
    pub(super) fn try_instance_call(
        &mut self,
        receiver: BoundId,
        name: &str,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let group = self.pattern_group(receiver, name, site.site);
        let chosen = self
            .resolve(
                &group.methods,
                Request { instances: group.receiver.instances(), ..Request::new(arguments) },
            )
            .chosen()?;
        Some(self.finish_call(chosen, group.receiver, arguments, site))
    }

    /// The use that a call is, for a construct that has no place for the call among its children.
    pub(super) fn implied_use(&self, call: Option<BoundId>) -> Option<Use> {
        let BoundKind::Call(call) = &self.node(call?).kind else { return None };
        Some(Use::new(call.site, Role::Implicit, Usage::Call, Symbol::Member(call.target.id)))
    }

    pub(super) fn out_argument(&mut self, span: Span) -> Argument {
        Argument {
            ref_kind: RefKind::Out,
            ..Argument::of(self.defer(
                Pending::OutVariable { variable: None, var: None },
                span,
                None,
                [],
            ))
        }
    }
}
