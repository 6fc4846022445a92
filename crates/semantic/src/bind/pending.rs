//! Expressions that wait for a target type, and how they get their final node.
//!
//! A pending node ends in one of three ways. `convert` gives it a target. `settle` gives it its own
//! type, where it has one and nothing asks for another. `recover` binds what can be bound in it,
//! where the construct around it has failed. All three end in `finish`.

use std::rc::Rc;

use sharpsight_syntax::{Node, Span, UnaryOp};

use super::branches::Branching;
use super::calls::CallSite;
use super::groups::Group;
use super::lambdas::Lambda;
use super::locals::{Frame, Slot};
use super::overloads::Arguments;
use super::{Binder, Mistake};
use crate::{BoundId, BoundKind, Cause, Children, Name, Parameter, Role, Signature, Ty};

pub(super) enum Pending<'t> {
    /// The node's children are the attributes and types that are written before its body.
    Lambda(Lambda<'t>),
    /// The name of a method, before its overload is chosen.
    Group(Group),
    /// `&Method`, with the pending node of the group.
    AddressOf(BoundId),
    /// A bare `default`.
    Default,
    /// `new(arguments) { initializer }`. The initializer can only be bound once the type is known,
    /// in the `frame` in which it is written.
    New { arguments: Arguments, initializer: Option<Node<'t>>, frame: Frame, keyword: Span },
    /// `[a, ..b]`. The node's children are its elements.
    Collection,
    /// `(a, b)`. The node's children are its elements.
    Tuple { names: Vec<Option<Name>> },
    /// A conditional or a switch expression. The node's children are final, but for the values of
    /// its branches.
    Branches(Branching),
    /// `out var x`, `out var _` or `out _`. `var` is the span of that keyword.
    OutVariable { variable: Option<Slot>, var: Option<Span> },
}

impl<'t> Binder<'_, 't> {
    /// Makes a pending node. `ty` is the type that it has by itself, if it has one.
    pub(super) fn defer(
        &mut self,
        pending: Pending<'t>,
        span: Span,
        ty: Option<Ty>,
        children: impl IntoIterator<Item = BoundId>,
    ) -> BoundId {
        let kind = BoundKind::Pending(self.pending.len() as u32);
        self.pending.push(Rc::new(pending));
        self.add(kind, span, ty, children)
    }

    /// What a node waits to become, if it is pending.
    pub(super) fn pending(&self, id: BoundId) -> Option<Rc<Pending<'t>>> {
        match self.node(id).kind {
            BoundKind::Pending(index) => Some(Rc::clone(&self.pending[index as usize])),
            _ => None,
        }
    }

    /// Gives a pending expression its own type, where no target asks for another.
    pub(super) fn settle(&mut self, id: BoundId) -> BoundId {
        let Some(pending) = self.pending(id) else { return id };
        if let Some(natural) = self.node(id).ty.or_else(|| self.function_type(id))
            && let Some(finished) = self.finish(id, &pending, natural)
        {
            return finished;
        }
        let mistake = self.lack_of_type(id);
        let recovered = self.recover(id, Cause::NoMatchingOverload);
        let untargeted = match &*pending {
            Pending::Group(group) => {
                Some(Mistake::UntargetedGroup { lookup: self.lookup_of(group) })
            }
            Pending::New { .. } => Some(Mistake::UntargetedNew),
            _ => None,
        };
        if untargeted.is_some()
            && let BoundKind::Unresolved(failure) = &mut self.fresh(recovered).kind
        {
            failure.mistake = untargeted;
        }
        mistake.map_or(recovered, |mistake| self.mistaken(recovered, mistake))
    }

    /// Binds all that can be bound in a value whose target is not known, for a `cause`.
    pub(super) fn recover(&mut self, id: BoundId, cause: Cause) -> BoundId {
        let Some(pending) = self.pending(id) else { return id };
        let unknown = self.m.unknown(cause);
        match &*pending {
            Pending::Lambda(lambda) => {
                let parameter = Parameter::new(Name::default(), unknown);
                let signature = Signature::new(unknown, vec![parameter; lambda.parameter_count()]);
                self.finish_lambda(id, lambda, &signature, unknown)
            }
            Pending::Group(group) => self.unconverted_group(id, group, cause),
            _ => {
                let ty = self.node(id).ty.unwrap_or(unknown);
                if let Some(finished) = self.finish(id, &pending, ty) {
                    return finished;
                }
                let failed = self.error(self.span(id), cause, self.node(id).children.clone());
                self.with_mentions(failed, self.node(id).mentions.clone())
            }
        }
    }

    /// Makes the final node of a pending expression, as a `to`. It gives `None` if the expression
    /// cannot be such a thing at all, as a lambda cannot be an `int`.
    pub(super) fn finish(&mut self, id: BoundId, pending: &Pending<'t>, to: Ty) -> Option<BoundId> {
        let m = self.m;
        let signature = || m.invoke_signature(m.delegate_within(to).unwrap_or(to));
        let finished = match pending {
            Pending::Default => {
                let bound = self.rebuilt(id, BoundKind::Default, Some(to), []);
                self.with_constant(bound, self.default_value(to))
            }
            Pending::Lambda(lambda) => self.finish_lambda(id, lambda, signature()?.as_ref(), to),
            Pending::Group(group) => {
                let chosen = self.method_for(group, signature()?.as_ref()).chosen()?;
                self.method_reference(id, group, &chosen, to)
            }
            &Pending::AddressOf(group) => {
                let method = self.finish(group, self.pending(group)?.as_ref(), to)?;
                self.rebuilt(id, BoundKind::Unary(UnaryOp::AddressOf), Some(to), [method])
            }
            Pending::New { arguments, initializer, frame, keyword } => {
                let site = CallSite::at(Role::New, *keyword, self.span(id));
                let created = m.strip_nullable(to);
                self.in_frame(*frame, |binder| {
                    binder.create(created, arguments.clone(), *initializer, site)
                })
            }
            Pending::Collection => self.finish_collection(id, m.strip_nullable(to))?,
            Pending::Tuple { names } => {
                let (elements, types) = self.elements_for_tuple(id, to)?;
                let converted: Children = std::iter::zip(elements, &types)
                    .map(|(element, &ty)| self.convert(element, ty))
                    .collect();
                self.rebuilt(id, BoundKind::Tuple, Some(self.cx.tuple(&types, names)), converted)
            }
            &Pending::Branches(branching) => self.finish_branches(id, branching, to),
            &Pending::OutVariable { variable, var } => {
                let kind = match variable {
                    Some(slot) => {
                        let variable = self.locals.variable_in(slot);
                        variable.ty = Some(to);
                        BoundKind::Declare(variable.symbol)
                    }
                    None => BoundKind::Discard,
                };
                let bound = self.rebuilt(id, kind, Some(to), []);
                self.with_mentions(bound, self.var_mention(var, to))
            }
        };
        Some(finished)
    }
}
