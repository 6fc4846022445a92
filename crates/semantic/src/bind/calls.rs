//! Calls as they are written (the standard's "Invocation expressions").
//!
//! [`Binder::invocation`] binds `cart.Add(item, 2)` in four steps:
//!
//! 1. It binds `cart.Add`. Member lookup, in [`access`](super::access), finds every accessible
//!    method of that name and makes a [`Group`] of them.
//! 2. [`Binder::arguments`] binds each argument by itself. One that needs a target type, such as a
//!    lambda, stays pending.
//! 3. [`Binder::choose`] tries the group's methods, and then extension methods. How one is chosen
//!    among several is told in [`overloads`](super::overloads).
//! 4. [`Binder::finish_call`] converts the arguments for the chosen method, and makes the node. If
//!    none was chosen, [`failed_calls`](super::failed_calls) makes one that says why.
//!
//! Constructors, indexers and [`pattern_calls`](super::pattern_calls) find their candidates in
//! their own ways, and share the last three steps.

use sharpsight_syntax::{List, Node, Shape, Span};
use smallvec::SmallVec;

use super::groups::{Group, Receiver};
use super::overloads::{Applicable, Argument, Arguments, Outcome, Request};
use super::{Binder, Mistake, Pending, nameless};
use crate::declared::{last_ident, ref_kind};
use crate::lookup::{Members, Wanted};
use crate::{
    ArgumentBinding, BoundId, BoundKind, Call, Cause, Children, Constant, Known, MemberKind,
    RefKind, Role, Symbol, Ty, Unresolved, Usage, Use,
};

/// How and where the source makes a call.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub role: Role,
    /// The offset at which the use is reported. It is where Roslyn places it: for `new Cart()`, at
    /// the `new`.
    pub anchor: u32,
    /// The text that stands for the member: in `new Cart()`, the `Cart`.
    pub name: Span,
    /// The whole call.
    pub span: Span,
}

impl CallSite {
    pub fn new(role: Role, anchor: u32, name: Span, span: Span) -> CallSite {
        CallSite { role, anchor, name, span }
    }

    /// A call that is reported where its name starts, as most are.
    pub fn at(role: Role, name: Span, span: Span) -> CallSite {
        CallSite::new(role, name.start, name, span)
    }

    /// A call that is not written, and that this text gives rise to.
    pub fn implicit(span: Span) -> CallSite {
        CallSite::at(Role::Implicit, span, span)
    }
}

impl<'t> Binder<'_, 't> {
    pub(super) fn arguments(&mut self, args: impl IntoIterator<Item = Node<'t>>) -> Arguments {
        args.into_iter().map(|arg| self.argument(arg)).collect()
    }

    fn argument(&mut self, node: Node<'t>) -> Argument {
        let Shape::Argument { name, ref_kind: keyword, expr } = node.shape() else {
            return Argument::of(self.value(node));
        };
        let mut value = self.value(expr);
        // `out _` takes its type from its parameter, as `out var x` does.
        if matches!(self.node(value).kind, BoundKind::Discard) && self.node(value).ty.is_none() {
            let span = expr.span();
            value = if ref_kind(keyword) == RefKind::Out {
                self.out_argument(span).value
            } else {
                let failure = Unresolved::new("_".into(), span, Role::Name, self.cx.not_found());
                self.fail(failure.because(Mistake::NoSuchName), span, [])
            };
        }
        let name = name.map(|name| (name.name(), name.span()));
        Argument { value, name, ref_kind: ref_kind(keyword) }
    }

    /// `T x`, `var x` or `var _` as an argument.
    pub(super) fn out_variable(&mut self, node: Node<'t>) -> BoundId {
        let Shape::Declaration { ty, designation } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let name = match designation.shape() {
            Shape::SingleDesignation { name } => Some(name),
            _ => None,
        };
        if let Some(var) = self.as_var(ty) {
            let variable = name.map(|name| self.locals.declare_variable(name, None));
            let pending = Pending::OutVariable { variable, var: Some(var) };
            return self.defer(pending, node.span(), None, []);
        }
        let (ty, mentions) = self.bind_type(ty);
        let bound = match name {
            Some(name) => self.declare_local(name, ty),
            None => self.add(BoundKind::Discard, node.span(), Some(ty), []),
        };
        self.with_mentions(bound, mentions)
    }

    pub(super) fn invocation(
        &mut self,
        node: Node<'t>,
        target: Node<'t>,
        args: List<'t>,
    ) -> BoundId {
        let span = node.span();
        // Lookup passes over what cannot be called, so `list.Count()` is not the property `Count`.
        let invoked = true;
        let callee = match target.shape() {
            Shape::Name { ident, .. }
                if ident.is("nameof")
                    && args.len() == 1
                    && !self.sees_method_called_nameof(span) =>
            {
                return self.name_of(node, args);
            }
            Shape::Literal { .. } if target.text() == "__arglist" => {
                return self.argument_list(span, target, args);
            }
            Shape::Name { ident, type_args } => {
                self.simple_name(ident, type_args, target.span(), invoked)
            }
            Shape::MemberAccess { target: left, name } => {
                self.member_access(left, name, target.span(), invoked)
            }
            _ => self.value(target),
        };
        let arguments = self.arguments(args);
        if let Some(Pending::Group(group)) = self.pending(callee).as_deref() {
            let site = CallSite::at(Role::Name, group.site, span);
            let bound = self.call_group(group, arguments, site);
            return self.with_mentions(bound, self.node(callee).mentions.clone());
        }
        let callee = self.require_value(callee);
        let callee = self.settle(callee);
        self.call_delegate(callee, arguments, span)
    }

    /// Binds the `__arglist(1, "two")` that ends a call of a method with variable arguments.
    fn argument_list(&mut self, span: Span, keyword: Node<'t>, args: List<'t>) -> BoundId {
        let mut parts = vec![self.value(keyword)];
        for argument in self.arguments(args) {
            parts.push(self.settle(argument.value));
        }
        self.add(BoundKind::IndirectCall, span, self.known(Known::ArgumentHandle), parts)
    }

    pub(super) fn is_argument_list(&self, argument: &Argument) -> bool {
        let node = self.node(argument.value);
        matches!(node.kind, BoundKind::IndirectCall)
            && matches!(self.node(node.children[0]).kind, BoundKind::Literal)
    }

    /// `nameof` is no keyword, so a method can have that name.
    fn sees_method_called_nameof(&self, at: Span) -> bool {
        self.look_up(Wanted { invoked: true, ..Wanted::named("nameof") }, at.start).is_ok()
    }

    /// Binds `nameof(operand)`. A method group in it chooses no overload, and refers to them all.
    fn name_of(&mut self, node: Node<'t>, args: List<'t>) -> BoundId {
        let Some(expr) = args.first().and_then(|arg| arg.children().last()) else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let hides_parameters = std::mem::take(&mut self.locals.hides_parameters);
        let mut operand = self.expression(expr);
        self.locals.hides_parameters = hides_parameters;
        if let Some(Pending::Group(group)) = self.pending(operand).as_deref() {
            let symbols = group.methods.iter().map(|method| self.m.symbol_of(method.id));
            let methods = symbols
                .map(|symbol| Use::new(group.site, Role::Name, Usage::NameOf, symbol))
                .collect();
            let receiver = group.receiver.node_as_type();
            operand = self.rebuilt(operand, BoundKind::MethodGroup, None, receiver);
            self.with_mentions(operand, methods);
        }
        let operand = self.settle(operand);
        let bound = self.add(BoundKind::NameOf, node.span(), self.known(Known::String), [operand]);
        let name = last_ident(expr).map_or("", |ident| ident.name().as_str());
        self.with_constant(bound, Some(Constant::String(name.into())))
    }

    pub(super) fn call_group(
        &mut self,
        group: &Group,
        arguments: Arguments,
        site: CallSite,
    ) -> BoundId {
        let outcome = self.choose(group, Request::new(&arguments));
        if let Outcome::Chosen(chosen) = outcome {
            return self.finish_call(*chosen, group.receiver, &arguments, site);
        }
        let failure = self.failure(group, self.lookup_of(group), &outcome, site.role, &arguments);
        self.undecided_call(failure, outcome.rivals(), group.receiver.node(), arguments, site.span)
    }

    /// Converts the arguments and makes the node. `arguments` are the written ones, without the
    /// receiver of an extension.
    pub(super) fn finish_call(
        &mut self,
        chosen: Applicable,
        receiver: Receiver,
        arguments: &[Argument],
        site: CallSite,
    ) -> BoundId {
        let is_expanded = chosen.is_expanded();
        let mut children = Children::new();
        // The receiver of an extension is its first argument.
        let mut first_argument = None;
        match self.receiver_for(receiver, chosen.target.id, site.span) {
            Some(receiver) if chosen.is_extension => first_argument = Some(Argument::of(receiver)),
            Some(receiver) => children.push(receiver),
            None => {}
        }
        let has_receiver = !children.is_empty();
        let is_late_bound = self.has_dynamic_argument(first_argument.as_slice())
            || self.has_dynamic_argument(arguments);
        let ty = self.type_of_call(&chosen, is_late_bound);

        let mut bindings = SmallVec::new();
        let mut mentions = Vec::new();
        for (argument, fit) in first_argument.iter().chain(arguments).zip(chosen.fits) {
            children.push(match self.node(argument.value).kind {
                // The receiver of a static extension member is a type, which is not converted.
                BoundKind::Type => argument.value,
                _ => self.apply(argument.value, fit.ty, fit.conversion),
            });
            bindings
                .push(ArgumentBinding { parameter: fit.parameter, ref_kind: argument.ref_kind });
            if let Some((name, site)) = argument.name {
                let parameter = Symbol::Parameter { name, owner: Some(chosen.target.id) };
                mentions.push(Use::new(site, Role::Name, Usage::Write, parameter));
            }
        }
        let call = Call {
            target: chosen.target,
            role: site.role,
            at: site.anchor,
            site: site.name,
            has_receiver,
            is_extension: chosen.is_extension,
            is_expanded,
            arguments: bindings,
        };
        self.add_implied_uses(&call, &mut mentions);
        let bound = self.add(BoundKind::Call(Box::new(call)), site.span, Some(ty), children);
        self.with_mentions(bound, mentions);
        // The values of an `__arglist(...)` have no parameters, so they follow the call.
        match arguments.last().filter(|last| self.is_argument_list(last)) {
            Some(list) => {
                let mut parts = self.node(list.value).children.clone();
                parts[0] = bound;
                self.add(BoundKind::IndirectCall, site.span, Some(ty), parts)
            }
            None => bound,
        }
    }

    /// A call with a `dynamic` argument is bound again at run time, so its result is `dynamic` too.
    /// That of a local function is not.
    fn type_of_call(&self, chosen: &Applicable, is_late_bound: bool) -> Ty {
        let member = self.m.member(chosen.target.id);
        if member.kind == MemberKind::Constructor {
            chosen.target.container
        } else if is_late_bound
            && !member.is_local_function()
            && !self.m.is(chosen.returns, Known::Void)
        {
            self.cx.dynamic()
        } else {
            chosen.returns
        }
    }

    /// Adds what a call uses unseen: the constructors of type arguments that are constrained by
    /// `new()`, and the members that build its `params` collection.
    fn add_implied_uses(&mut self, call: &Call, uses: &mut Vec<Use>) {
        uses.extend(self.type_argument_uses(&call.target, call.site));
        // A collection's own `Add` or constructor may take such a collection again, without end.
        if call.is_expanded && call.role != Role::Implicit {
            let last = self.m.signature(call.target.id).parameters.len().saturating_sub(1);
            let elements = call.arguments.iter().filter(|it| usize::from(it.parameter) >= last);
            uses.extend(self.params_uses(&call.target, elements.count(), call.site));
        }
    }

    /// Binds `callee(arguments)` where the callee is a value (the standard's "Delegate
    /// invocations").
    fn call_delegate(&mut self, callee: BoundId, arguments: Arguments, span: Span) -> BoundId {
        let ty = self.type_of(callee);
        let site = CallSite::at(Role::Implicit, self.span(callee), span);
        if let Some(invoke) = self.m.invoke_method(ty) {
            let methods = Members::from_elem(invoke, 1);
            let group = Group::new("Invoke".into(), site.name, methods, Receiver::Value(callee));
            return self.call_group(&group, arguments, site);
        }
        // A function pointer or a made-up delegate has a signature but no method.
        if let Some(signature) = self.m.invoke_signature(ty) {
            let mut children = vec![callee];
            for (position, argument) in arguments.iter().enumerate() {
                children.push(match signature.parameters.get(position) {
                    Some(parameter) if !parameter.is_params => {
                        self.convert(argument.value, parameter.ty)
                    }
                    _ => self.settle(argument.value),
                });
            }
            return self.add(BoundKind::IndirectCall, span, Some(signature.ty), children);
        }
        let ty = self.node(callee).ty;
        let failure = match self.cause_in(&[callee]) {
            Some(cause) => nameless(span, cause),
            None => nameless(span, Cause::NoMatchingOverload).because(Mistake::NotCallable { ty }),
        };
        self.failed_call(failure, Some(callee), &arguments, span)
    }
}
