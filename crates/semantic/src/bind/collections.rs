//! Collection expressions, and the collection types that they and `params` can build.

use sharpsight_syntax::{Kind, List, Node, Shape};

use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use super::{Binder, Pending};
use crate::{BoundId, BoundKind, Known, MemberRef, Ty, TypeKind};

impl<'t> Binder<'_, 't> {
    /// A `Spread` holds what it enumerates, then a placeholder for each element.
    pub(super) fn collection(&mut self, node: Node<'t>, elements: List<'t>) -> BoundId {
        let mut element = |element: Node<'t>| match element.shape() {
            Shape::Spread { expr } => {
                let source = self.settled(expr);
                let (steps, ty) = self.enumerate(source, false, CallSite::implicit(element.span()));
                let item = self.placeholder(element.span(), ty);
                self.plain(element, None, [steps, item])
            }
            _ => self.value(element),
        };
        let children: Vec<_> = elements.iter().map(&mut element).collect();
        self.defer(Pending::Collection, node.span(), None, children)
    }

    pub(super) fn collection_values(&self, id: BoundId) -> Vec<BoundId> {
        self.node(id)
            .children
            .iter()
            .map(|&child| {
                if self.is_kind(child, Kind::Spread) { self.node(child).children[1] } else { child }
            })
            .collect()
    }

    fn built_in_element(&self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        m.vector_element(ty)
            .or(m.span_element(ty))
            .or(m.array_interface_element(ty))
            .or(m.is_unknown(ty).then_some(ty))
    }

    /// The element type, if a collection expression can make a `ty`.
    pub(super) fn collection_element(&mut self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        self.built_in_element(ty).or_else(|| {
            let has_builder =
                m.definition(ty).is_some_and(|def| m.collection_builder(def).is_some());
            let is_enumerable = m
                .supertypes(ty)
                .interfaces
                .iter()
                .any(|&interface| m.is(interface, Known::IEnumerable));
            let has_constructor = |b: &Self| {
                let takes_nothing = |c: &MemberRef| {
                    m.signature(c.id).parameters.iter().all(|p| p.optional || p.is_params)
                };
                m.is_type_parameter(ty)
                    || b.cx.declared_in(ty, ".ctor".into()).iter().any(takes_nothing)
            };
            let is_constructible = is_enumerable
                && m.type_kind(ty) != Some(TypeKind::Interface)
                && has_constructor(self);
            (has_builder || is_constructible).then(|| self.iteration_type(ty))?
        })
    }

    /// The elements, converted or as calls of `Add`, then the call that makes the collection if
    /// there is one.
    pub(super) fn finish_collection(&mut self, id: BoundId, ty: Ty) -> Option<BoundId> {
        let element = self.collection_element(ty)?;
        let site = CallSite::implicit(self.span(id));
        let builder = self.m.definition(ty).and_then(|def| self.m.collection_builder(def));
        let is_added = self.built_in_element(ty).is_none() && builder.is_none();
        let mut children = Vec::new();
        for (child, value) in
            self.node(id).children.clone().into_iter().zip(self.collection_values(id))
        {
            let collection = self.placeholder(self.span(value), ty);
            let added = is_added.then(|| {
                self.try_call(
                    collection,
                    "Add",
                    &[Argument::of(value)],
                    CallSite::implicit(self.span(value)),
                )
            });
            let value = added.flatten().unwrap_or_else(|| self.convert(value, element));
            children.push(match self.is_kind(child, Kind::Spread) {
                true => self.rebuilt(
                    child,
                    BoundKind::Syntax(Kind::Spread),
                    None,
                    [self.node(child).children[0], value],
                ),
                false => value,
            });
        }
        if let Some((class, name)) = builder {
            let class = self.add(BoundKind::Type, site.span, Some(self.m.instance_type(class)), []);
            let items = self.placeholder(site.span, self.cx.generic(Known::ReadOnlySpan, element));
            children.extend(self.try_instance_call(class, &name, &[Argument::of(items)], site));
        } else if is_added && !self.m.is_type_parameter(ty) {
            children.push(self.construct(ty, Arguments::new(), site, Some(ty)));
        }
        Some(self.rebuilt(id, BoundKind::Syntax(Kind::Collection), Some(ty), children))
    }
}
