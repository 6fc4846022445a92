//! Interpolated strings, and the calls that they make on a handler.

use sharpsight_syntax::{BinaryOp, Kind, List, Node, Shape, Span};

use super::Binder;
use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use crate::{BoundId, BoundKind, Cause, Constant, Known, Role, Symbol, Ty, Unresolved, Usage, Use};

impl<'t> Binder<'_, 't> {
    /// Its children are the `Interpolation`s, each of a value and an alignment.
    pub(super) fn interpolated_string(&mut self, node: Node<'t>, parts: List<'t>) -> BoundId {
        let mut text = Some(String::new());
        let mut holes = Vec::new();
        for part in parts {
            let Shape::Interpolation { expr, alignment, format } = part.shape() else {
                text =
                    text.map(|so_far| so_far + &part.text().replace("{{", "{").replace("}}", "}"));
                continue;
            };
            let value = self.value(expr);
            let value = if self.operand(value) == super::Operand::New {
                // Of the handler's overloads, the one for a string takes it.
                self.convert(value, self.cx.ty(Known::String))
            } else if self.node(value).ty.is_none_or(|ty| self.m.is(ty, Known::Void)) {
                self.convert(value, self.cx.ty(Known::Object))
            } else {
                self.settle(value)
            };
            text = match (&self.node(value).constant, alignment.or(format)) {
                (Some(Constant::String(inserted)), None) => text.map(|so_far| so_far + inserted),
                _ => None,
            };
            let alignment =
                alignment.map(|alignment| self.value_as(alignment, self.cx.ty(Known::Int)));
            holes.push(self.add(
                BoundKind::Interpolation,
                part.span(),
                None,
                [value].into_iter().chain(alignment),
            ));
        }
        let bound =
            self.add(BoundKind::InterpolatedString, node.span(), self.known(Known::String), holes);
        self.interpolated.push((bound, parts));
        self.with_constant(bound, text.map(|text| Constant::String(text.into())))
    }

    /// An interpolated string, or a sum of nothing else.
    pub(super) fn is_interpolated(&self, mut id: BoundId) -> bool {
        while let (BoundKind::Binary(BinaryOp::Add), &[left, right]) =
            (&self.node(id).kind, self.node(id).children.as_slice())
        {
            if !self.is_interpolated(right) {
                return false;
            }
            id = left;
        }
        matches!(self.node(id).kind, BoundKind::InterpolatedString)
    }

    /// What converting an interpolated string, or a sum of them, to a handler calls.
    pub(super) fn handler_uses(&mut self, id: BoundId, handler: Ty) -> Vec<Use> {
        let mut uses = vec![self.handler_constructor(handler, self.span(id))];
        let mut stack = vec![id];
        while let Some(id) = stack.pop() {
            let mut children = self.node(id).children.clone().into_iter();
            let Ok(position) =
                self.interpolated.binary_search_by_key(&id.0, |(string, _)| string.0)
            else {
                stack.extend(children);
                continue;
            };
            for part in self.interpolated[position].1 {
                let hole = (part.kind() == Kind::Interpolation).then(|| children.next()).flatten();
                let call = self.append(handler, part, hole);
                uses.extend(self.implied_use(call));
            }
        }
        uses
    }

    /// Which of several it is depends on the other arguments of the call around, which is not
    /// worked out.
    fn handler_constructor(&self, handler: Ty, site: Span) -> Use {
        let constructors = self.cx.declared_in(handler, ".ctor".into());
        let candidates: Vec<_> = constructors
            .iter()
            .map(|found| found.id)
            .filter(|&id| self.m.signature(id).parameters.len() >= 2)
            .collect();
        match candidates[..] {
            [only] => Use::new(site, Role::Implicit, Usage::New, Symbol::Member(only)),
            _ => Use::unresolved(
                Unresolved {
                    candidates,
                    ..Unresolved::new(".ctor".into(), site, Role::Implicit, Cause::Ambiguous)
                },
                Usage::New,
            ),
        }
    }

    fn append(&mut self, handler: Ty, part: Node<'t>, hole: Option<BoundId>) -> Option<BoundId> {
        let site = CallSite::implicit(part.span());
        let (instance, text) = (
            self.placeholder(site.span, handler),
            self.placeholder(site.span, self.cx.ty(Known::String)),
        );
        let (Some(hole), Shape::Interpolation { format, .. }) = (hole, part.shape()) else {
            return self.try_instance_call(instance, "AppendLiteral", &[Argument::of(text)], site);
        };
        let named = |name: &str, value| Argument {
            name: Some((name.into(), site.span)),
            ..Argument::of(value)
        };
        let values = self.node(hole).children.clone();
        let mut arguments = Arguments::from_elem(Argument::of(values[0]), 1);
        arguments.extend(values.get(1).map(|&alignment| named("alignment", alignment)));
        arguments.extend(format.map(|_| named("format", text)));
        self.try_instance_call(instance, "AppendFormatted", &arguments, site)
    }
}
