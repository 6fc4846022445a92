//! The patterns behind `foreach`, `await` and `using`.

use sharpsight_syntax::{Node, Shape, Span};

use super::calls::CallSite;
use super::{Binder, Mistake};
use crate::lookup::{MemberLookup, Wanted};
use crate::model::Cx;
use crate::{BoundId, BoundKind, Cause, Known, Role, Ty, TyKind, Unresolved};

impl<'t> Binder<'_, 't> {
    /// Binds `foreach (variable in collection) body` (the standard's "The foreach statement").
    pub(super) fn for_each(&mut self, node: Node<'t>) -> BoundId {
        let Shape::ForEach { is_await, keyword_at, variable, in_at, collection, body } =
            node.shape()
        else {
            return self.add_statement(BoundKind::Empty, node, []);
        };
        let collection = self.settled(collection);
        let keyword = Span::new(keyword_at, keyword_at + "foreach".len() as u32);
        let (steps, element) = self.enumerate(
            collection,
            is_await,
            CallSite::at(Role::Foreach, keyword, self.span(collection)),
        );
        let item = self.placeholder(variable.span(), element);
        let variable = self.iteration_variable(variable, item, Span::new(in_at, in_at + 2));
        let body = self.embedded(body);
        self.add_statement(BoundKind::ForEach, node, [steps, variable, body])
    }

    /// The type of the elements that a `foreach` over a `ty` would have.
    pub(super) fn iteration_type(&mut self, ty: Ty) -> Option<Ty> {
        let collection = self.placeholder(Span::default(), ty);
        let (steps, element) =
            self.enumerate(collection, false, CallSite::implicit(Span::default()));
        (!self.node(steps).broken).then_some(element)
    }

    /// Works out how to go through a collection. The result is an `Enumeration`, or for an array or
    /// a string the collection itself. With it comes the type of the elements.
    pub(super) fn enumerate(
        &mut self,
        collection: BoundId,
        is_await: bool,
        site: CallSite,
    ) -> (BoundId, Ty) {
        let (m, ty) = (self.m, self.type_of(collection));
        match *m.kind(ty) {
            TyKind::Array { element, .. } if !is_await => return (collection, element),
            _ if m.is(ty, Known::String) && !is_await => {
                return (collection, self.cx.ty(Known::Char));
            }
            _ => {}
        }
        let name = if is_await { "GetAsyncEnumerator" } else { "GetEnumerator" };
        let Some(get) = self.enumerator(collection, name, is_await, site) else {
            let cause = self.cx.missing_member_cause(ty);
            let mut failure = Unresolved::new(name.into(), site.name, site.role, cause);
            // The rules for `foreach` tell the other cases apart by themselves.
            let lacks_only_method = !is_await
                && !m.is_unknown(ty)
                && !self.is_function(collection)
                && !self.cx.has_method(ty, "GetAsyncEnumerator")
                && site.role == Role::Foreach;
            if lacks_only_method {
                failure.mistake = Some(Mistake::NotEnumerable { collection });
            }
            let failed = self.fail(failure, site.span, [collection]);
            return (failed, self.type_of(failed));
        };
        let enumerator = self.type_of(get);
        let (instance, step) =
            (self.placeholder(site.name, enumerator), CallSite::implicit(site.name));
        let move_next = self.try_instance_call(
            instance,
            if is_await { "MoveNextAsync" } else { "MoveNext" },
            &[],
            step,
        );
        let current = self.implicit_property(enumerator, "Current", site.name);
        let element = match current {
            _ if m.is_dynamic(ty) => ty,
            Some(current) => self.type_of(current),
            None => m.unknown(self.cx.missing_member_cause(enumerator)),
        };
        let children =
            [Some(get), move_next, current, self.dispose(enumerator, is_await, site.name)];
        (self.add(BoundKind::Enumeration, site.span, None, children.into_iter().flatten()), element)
    }

    /// The call that gets an enumerator: of the type's own method, else of its interface's, else of
    /// an extension method.
    fn enumerator(
        &mut self,
        collection: BoundId,
        name: &str,
        is_await: bool,
        site: CallSite,
    ) -> Option<BoundId> {
        let (m, ty) = (self.m, self.type_of(collection));
        if m.is_unknown(ty) {
            return None;
        }
        let call_as = |binder: &mut Self, view: Ty| {
            let receiver = if view == ty {
                collection
            } else {
                binder.cast(collection, view, binder.span(collection))
            };
            binder.try_instance_call(receiver, name, &[], site)
        };
        // An inline array is enumerated as a span.
        let own = match self.cx.inline_array_element(ty) {
            Some(element) => self.cx.generic(Known::Span, element),
            None => m.strip_nullable(ty),
        };
        if let Some(call) = call_as(self, own) {
            return Some(call);
        }
        if let Some(interface) = self.enumerable_interface(own, is_await)
            && let Some(call) = call_as(self, interface)
        {
            return Some(call);
        }
        self.try_call(collection, name, &[], site)
    }

    /// The one `IEnumerable<T>` or `IAsyncEnumerable<T>` of a type, or else plain `IEnumerable`.
    fn enumerable_interface(&self, ty: Ty, is_await: bool) -> Option<Ty> {
        let m = self.m;
        let generic = if is_await { Known::IAsyncEnumerable } else { Known::IEnumerableOf };
        if let Some(unique) = self.cx.def(generic).and_then(|def| m.unique_construction(ty, def)) {
            return Some(unique);
        }
        let plain = self.cx.ty(Known::IEnumerable);
        (!is_await && (m.is_dynamic(ty) || m.derives_from(ty, plain))).then_some(plain)
    }

    /// The call that disposes of a `ty`: the type's own method where that is what runs, else the
    /// interface's.
    pub(super) fn dispose(&mut self, ty: Ty, is_await: bool, site: Span) -> Option<BoundId> {
        let (m, ty) = (self.m, self.m.strip_nullable(ty));
        let (name, interface) = if is_await {
            ("DisposeAsync", Known::IAsyncDisposable)
        } else {
            ("Dispose", Known::IDisposable)
        };
        let interface = self.cx.ty(interface);
        let is_disposable = m.same_type(ty, interface) || m.derives_from(ty, interface);
        let views =
            [(is_await || m.is_ref_struct(ty)).then_some(ty), is_disposable.then_some(interface)];
        let call = views.into_iter().flatten().find_map(|view| {
            let instance = self.placeholder(site, view);
            self.try_instance_call(instance, name, &[], CallSite::implicit(site))
        })?;
        if let BoundKind::Call(bound) = &mut self.fresh(call).kind
            && !m.is_interface(ty)
            && m.is_interface(bound.target.container)
            && let Some(implementation) = m.implementation(ty, &bound.target)
        {
            bound.target = implementation;
        }
        Some(call)
    }

    /// Whether it is a method group or a lambda that has been given its own delegate type.
    fn is_function(&self, value: BoundId) -> bool {
        matches!(self.node(value).kind, BoundKind::MethodReference { .. } | BoundKind::Lambda)
    }

    /// Binds `await value`, which uses `GetAwaiter`, `IsCompleted` and `GetResult`.
    pub(super) fn awaited(&mut self, value: BoundId, site: CallSite) -> BoundId {
        if self.is_function(value)
            || self.node(value).ty.is_none_or(|ty| self.m.is(ty, Known::Void))
        {
            let nothing = self.error(site.span, Cause::NoMatchingOverload, [value]);
            return self.add(BoundKind::Await, site.span, self.node(nothing).ty, [nothing]);
        }
        let get = self.call_named(value, "GetAwaiter", &[], Default::default(), site);
        if self.cause_in(&[get]).is_some() {
            return self.add(BoundKind::Await, site.span, self.node(get).ty, [get]);
        }
        let is_completed = self.implicit_property(self.type_of(get), "IsCompleted", site.name);
        let awaiter = self.placeholder(site.name, self.type_of(get));
        let result = self.call_named(
            awaiter,
            "GetResult",
            &[],
            Default::default(),
            CallSite::implicit(site.name),
        );
        self.add(
            BoundKind::Await,
            site.span,
            self.node(result).ty,
            [get].into_iter().chain(is_completed).chain([result]),
        )
    }
}

impl Cx<'_> {
    /// Whether a type has, or inherits, a method of a name.
    pub(crate) fn has_method(self, ty: Ty, name: &str) -> bool {
        matches!(self.lookup_member(ty, Wanted::named(name)), MemberLookup::Methods(_))
    }
}
