//! Collection expressions, and the collection types that they and `params` can build.

use sharpsight_syntax::{List, Node, Shape};

use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use super::{Binder, Pending, ValueMistake};
use crate::lookup::{MemberLookup, Wanted};
use crate::{Bound, BoundId, BoundKind, Children, Known, Ty, TypeId, TypeKind};

impl<'t> Binder<'_, 't> {
    /// Binds the elements of `[a, ..b]`, and leaves it pending.
    pub(super) fn collection(&mut self, node: Node<'t>, elements: List<'t>) -> BoundId {
        let mut parts = Children::new();
        for element in elements {
            let Shape::Spread { expr } = element.shape() else {
                parts.push(self.value(element));
                continue;
            };
            let span = element.span();
            let collection = self.settled(expr);
            let (source, ty) = self.enumerate(collection, false, CallSite::implicit(span));
            let item = self.placeholder(span, ty);
            parts.push(self.add(BoundKind::Spread, span, None, [source, item]));
        }
        self.defer(Pending::Collection, node.span(), None, parts)
    }

    /// The values that a pending collection holds. For a spread, that is one of its elements.
    pub(super) fn collection_values(&self, id: BoundId) -> Vec<BoundId> {
        let value_of = |part| match self.body.shape(part) {
            Bound::Spread { element, .. } => element,
            _ => part,
        };
        self.body.children(id).map(value_of).collect()
    }

    /// The element type, if a collection expression can make a `ty`.
    pub(super) fn collection_element(&mut self, ty: Ty) -> Option<Ty> {
        if let Some(element) = self.built_in_element(ty) {
            return Some(element);
        }
        let m = self.m;
        let has_builder = m.definition(ty).is_some_and(|def| m.collection_builder(def).is_some());
        if has_builder || self.is_constructible_collection(ty) {
            self.iteration_type(ty)
        } else {
            None
        }
    }

    /// The element type of what the compiler builds by itself: an array, a span, or an interface
    /// that arrays have.
    pub(super) fn built_in_element(&self, ty: Ty) -> Option<Ty> {
        let m = self.m;
        if m.is_unknown(ty) {
            return Some(ty);
        }
        m.vector_element(ty).or(m.span_element(ty)).or(m.array_interface_element(ty))
    }

    /// Whether it is enumerable and can be created without arguments, as a `List<T>` can.
    fn is_constructible_collection(&self, ty: Ty) -> bool {
        let m = self.m;
        if !self.is_collection_class(ty) {
            return false;
        }
        m.is_type_parameter(ty)
            || self.cx.declared_in(ty, ".ctor".into()).iter().any(|constructor| {
                let parameters = &m.signature(constructor.id).parameters;
                parameters.iter().all(|parameter| parameter.optional || parameter.is_params)
            })
    }

    /// Whether it is a class, a struct or a type parameter that implements `IEnumerable`.
    fn is_collection_class(&self, ty: Ty) -> bool {
        let m = self.m;
        m.supertypes(ty).interfaces.iter().any(|&it| m.is(it, Known::IEnumerable))
            && m.type_kind(ty) != Some(TypeKind::Interface)
    }

    /// Why no collection expression can make a `to`.
    pub(super) fn unfit_for_collection(&self, to: Ty) -> ValueMistake {
        let to = self.m.strip_nullable(to);
        if self.m.definition(to).is_some() && self.is_collection_class(to) {
            ValueMistake::NoCollectionConstructor { to }
        } else {
            ValueMistake::NotCollection { to }
        }
    }

    /// Says that a collection has no `Add` that takes one value, of whatever type.
    fn lack_of_add(&self, to: Ty) -> Option<ValueMistake> {
        if self.m.unknown_around(to).is_some() || !self.extension_scopes("Add".into()).is_empty() {
            return None;
        }
        let takes_one = |method: &crate::MemberRef| {
            let parameters = &self.m.signature(method.id).parameters;
            !parameters.is_empty() && parameters[1..].iter().all(|it| it.optional || it.is_params)
        };
        match self.cx.lookup_member(to, Wanted { through: Some(to), ..Wanted::named("Add") }) {
            MemberLookup::Nothing => Some(ValueMistake::NoAdd { to, has_other: false }),
            MemberLookup::Methods(methods) if !methods.iter().any(takes_one) => {
                Some(ValueMistake::NoAdd { to, has_other: true })
            }
            _ => None,
        }
    }

    /// Makes the final node of a collection expression, if it can be a `ty`.
    pub(super) fn finish_collection(&mut self, id: BoundId, ty: Ty) -> Option<BoundId> {
        let element = self.collection_element(ty)?;
        let site = CallSite::implicit(self.span(id));
        let builder = self.m.definition(ty).and_then(|def| self.m.collection_builder(def));
        let is_filled_by_add = self.built_in_element(ty).is_none() && builder.is_none();
        let mut has_failed_add = false;
        let mut store = |binder: &mut Self, value| {
            let added = if is_filled_by_add { binder.add_call(ty, value) } else { None };
            has_failed_add |= is_filled_by_add && added.is_none();
            added.unwrap_or_else(|| binder.convert(value, element))
        };

        let mut parts = self.node(id).children.clone();
        for part in &mut parts {
            *part = match self.body.shape(*part) {
                Bound::Spread { source, element } => {
                    let stored = store(self, element);
                    self.rebuilt(*part, BoundKind::Spread, None, [source, stored])
                }
                _ => store(self, *part),
            };
        }
        let creation = if let Some((class, method)) = builder {
            self.builder_call(class, &method, element, site)
        } else if is_filled_by_add && !self.m.is_type_parameter(ty) {
            Some(self.construct(ty, Arguments::new(), site, Some(ty)))
        } else {
            None
        };
        parts.extend(creation);
        let kind = BoundKind::Collection { has_creation: creation.is_some() };
        let bound = self.rebuilt(id, kind, Some(ty), parts);
        match has_failed_add.then(|| self.lack_of_add(ty)).flatten() {
            Some(mistake) => Some(self.mistaken(bound, mistake)),
            None => Some(bound),
        }
    }

    /// The call of the method that a `[CollectionBuilder]` names, on a span of the elements.
    pub(super) fn builder_call(
        &mut self,
        class: TypeId,
        method: &str,
        element: Ty,
        site: CallSite,
    ) -> Option<BoundId> {
        let class = self.add(BoundKind::Type, site.span, Some(self.m.instance_type(class)), []);
        let items = self.placeholder(site.span, self.cx.generic(Known::ReadOnlySpan, element));
        self.try_instance_call(class, method, &[Argument::of(items)], site)
    }

    /// The call `collection.Add(value)`, if there is such a method.
    fn add_call(&mut self, collection: Ty, value: BoundId) -> Option<BoundId> {
        let span = self.span(value);
        let collection = self.placeholder(span, collection);
        self.try_call(collection, "Add", &[Argument::of(value)], CallSite::implicit(span))
    }
}
