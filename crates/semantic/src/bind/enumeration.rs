//! The patterns behind `foreach`, `await` and `using`.

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::calls::CallSite;
use super::{Binder, Mistake};
use crate::{BoundId, BoundKind, Known, Role, Ty, TyKind, Unresolved};

impl<'t> Binder<'_, 't> {
    /// The enumeration, the variable or deconstruction, and the body.
    pub(super) fn for_each(&mut self, node: Node<'t>) -> BoundId {
        let Shape::ForEach { is_await, keyword_at, variable, in_at, collection, body } =
            node.shape()
        else {
            return self.plain(node, None, []);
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
        self.plain(node, None, [steps, variable, body])
    }

    pub(super) fn iteration_type(&mut self, ty: Ty) -> Option<Ty> {
        let collection = self.placeholder(Span::default(), ty);
        let (steps, element) =
            self.enumerate(collection, false, CallSite::implicit(Span::default()));
        (!self.node(steps).broken).then_some(element)
    }

    /// Gives the element type, and an array or string itself; for any other collection, a `ForEach`
    /// without a body, of the calls of `GetEnumerator`, `MoveNext`, `Current` and `Dispose`.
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
            let mut failure = Unresolved::new(name.into(), site.site, site.role, cause);
            if !m.is_unknown(ty) {
                failure.mistake = Some(Mistake::NotEnumerable { collection });
            }
            let failed = self.fail(failure, site.span, [collection]);
            return (failed, self.type_of(failed));
        };
        let enumerator = self.type_of(get);
        let (instance, step) =
            (self.placeholder(site.site, enumerator), CallSite::implicit(site.site));
        let move_next = self.try_instance_call(
            instance,
            if is_await { "MoveNextAsync" } else { "MoveNext" },
            &[],
            step,
        );
        let current = self.implicit_property(enumerator, "Current", site.site);
        let element = match current {
            _ if m.is_dynamic(ty) => ty,
            Some(current) => self.type_of(current),
            None => m.unknown(self.cx.missing_member_cause(enumerator)),
        };
        let children =
            [Some(get), move_next, current, self.dispose(enumerator, is_await, site.site)];
        (
            self.add(
                BoundKind::Syntax(Kind::ForEach),
                site.span,
                None,
                children.into_iter().flatten(),
            ),
            element,
        )
    }

    /// By the type's own method, then by its interface, then by an extension method.
    fn enumerator(
        &mut self,
        collection: BoundId,
        name: &str,
        is_await: bool,
        site: CallSite,
    ) -> Option<BoundId> {
        let (m, cx, ty) = (self.m, self.cx, self.type_of(collection));
        if m.is_unknown(ty) {
            return None;
        }
        let viewed_as = |b: &mut Self, view: Ty| {
            if view == ty { collection } else { b.cast(collection, view, b.span(collection)) }
        };
        let own = cx
            .inline_array_element(ty)
            .map_or(m.strip_nullable(ty), |element| cx.generic(Known::Span, element));
        let receiver = viewed_as(self, own);
        self.try_instance_call(receiver, name, &[], site)
            .or_else(|| {
                let generic = cx
                    .def(if is_await { Known::IAsyncEnumerable } else { Known::IEnumerableOf })
                    .and_then(|def| m.unique_construction(own, def));
                let plain = Some(cx.ty(Known::IEnumerable)).filter(|&plain| {
                    !is_await && (m.is_dynamic(own) || m.derives_from(own, plain))
                });
                let receiver = viewed_as(self, generic.or(plain)?);
                self.try_instance_call(receiver, name, &[], site)
            })
            .or_else(|| self.try_call(collection, name, &[], site))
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

    /// An `Await` of the calls of `GetAwaiter`, `IsCompleted` and `GetResult`.
    pub(super) fn awaited(&mut self, value: BoundId, site: CallSite) -> BoundId {
        let get = self.call_named(value, "GetAwaiter", &[], Default::default(), site);
        if self.cause_in(&[get]).is_some() {
            return self.add(BoundKind::Syntax(Kind::Await), site.span, self.node(get).ty, [get]);
        }
        let is_completed = self.implicit_property(self.type_of(get), "IsCompleted", site.site);
        let awaiter = self.placeholder(site.site, self.type_of(get));
        let result = self.call_named(
            awaiter,
            "GetResult",
            &[],
            Default::default(),
            CallSite::implicit(site.site),
        );
        self.add(
            BoundKind::Syntax(Kind::Await),
            site.span,
            self.node(result).ty,
            [get].into_iter().chain(is_completed).chain([result]),
        )
    }
}
