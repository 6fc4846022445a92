//! Element access: arrays, pointers, indexers, and the indices and ranges of countable types.

use sharpsight_syntax::Span;

use super::calls::CallSite;
use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Outcome, Request};
use super::{Binder, Lookup, Mistake};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::{BoundId, BoundKind, Known, MemberAccess, Name, Role, Ty, TyKind, Unresolved};

impl Binder<'_, '_> {
    pub(super) fn element_access(
        &mut self,
        receiver: BoundId,
        arguments: Arguments,
        bracket_at: u32,
        span: Span,
    ) -> BoundId {
        self.element_of(
            receiver,
            arguments,
            CallSite::at(Role::Index, Span::new(bracket_at, bracket_at + 1), span),
        )
    }

    pub(super) fn element_of(
        &mut self,
        receiver: BoundId,
        arguments: Arguments,
        site: CallSite,
    ) -> BoundId {
        let (m, ty) = (self.m, self.type_of(receiver));
        let name = Name::from("this[]");
        // Where `System.Range` is missing, a range would otherwise pass for an index of any type.
        let range = arguments
            .iter()
            .find(|argument| matches!(self.node(argument.value).kind, BoundKind::Range));
        if let Some(cause) =
            self.cause_in(&[receiver]).or_else(|| m.unknown_cause(self.type_of(range?.value)))
        {
            return self.failed_call(
                Unresolved::new(name, site.name, site.role, cause),
                Some(receiver),
                &arguments,
                site.span,
            );
        }
        match *m.kind(ty) {
            TyKind::Array { element, .. } | TyKind::Pointer(element) => {
                return self.built_in_element_access(receiver, &arguments, element, ty, site.span);
            }
            _ => {}
        }
        if let Some(element) = self.cx.inline_array_element(ty) {
            return self.built_in_element_access(
                receiver,
                &arguments,
                element,
                self.cx.generic(Known::Span, element),
                site.span,
            );
        }
        let indexers = self.indexers(receiver);
        match self.resolve(&indexers, Request::new(&arguments)) {
            Outcome::Chosen(chosen) => {
                self.finish_call(*chosen, Receiver::Value(receiver), &arguments, site)
            }
            outcome => {
                // An argument of unknown type may suit an indexer, and need be no `Index`.
                if !matches!(outcome, Outcome::Undecided(..))
                    && let Some(counted) = self.counted_access(receiver, &arguments, site)
                {
                    return counted;
                }
                let group = Group::new(name, site.name, indexers, Receiver::None);
                let lookup = Lookup::Member { receiver: ty, access: MemberAccess::Call };
                let mut failure = self.failure(&group, lookup, &outcome, site.role, &arguments);
                if group.methods.is_empty() && failure.is_own_fault() {
                    failure.mistake = Some(Mistake::NoIndexer { receiver: ty });
                }
                self.undecided_call(
                    failure,
                    outcome.rivals(),
                    Some(receiver),
                    arguments.clone(),
                    site.span,
                )
            }
        }
    }

    fn indexers(&self, receiver: BoundId) -> Members {
        let ty = self.type_of(receiver);
        let through = (!self.is_base(receiver)).then_some(ty);
        if let MemberLookup::Methods(indexers) =
            self.cx.lookup_member(ty, Wanted { through, ..Wanted::named("this[]") })
        {
            indexers
        } else {
            Members::new()
        }
    }

    /// `slice` is what a range gives.
    fn built_in_element_access(
        &mut self,
        receiver: BoundId,
        arguments: &[Argument],
        element: Ty,
        slice: Ty,
        span: Span,
    ) -> BoundId {
        let indices: Vec<_> =
            arguments.iter().map(|argument| self.array_index(argument.value)).collect();
        let ty = match indices[..] {
            [only] if self.m.is(self.type_of(only), Known::Range) => slice,
            _ => element,
        };
        self.add(BoundKind::ArrayAccess, span, Some(ty), [receiver].into_iter().chain(indices))
    }

    pub(super) fn array_index(&mut self, value: BoundId) -> BoundId {
        let types =
            [Known::Int, Known::UInt, Known::Long, Known::ULong, Known::Index, Known::Range]
                .map(|known| self.cx.ty(known));
        match types.into_iter().find_map(|ty| Some((ty, self.conversion(value, ty)?))) {
            Some((ty, conversion)) => self.apply(value, ty, conversion),
            None => self.convert(value, types[0]),
        }
    }

    /// The `Length` or `Count` that makes a type countable.
    pub(super) fn count_of(&mut self, ty: Ty, site: Span) -> Option<BoundId> {
        ["Length", "Count"].into_iter().find_map(|name| {
            self.implicit_property(ty, name, site)
                .filter(|&count| self.m.is(self.type_of(count), Known::Int))
        })
    }

    /// An `Index` through the indexer that takes an `int`, or a `Range` through `Slice` or
    /// `Substring`: the receiver, the index or range, the count and the call.
    fn counted_access(
        &mut self,
        receiver: BoundId,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let ([argument], ty) = (arguments, self.type_of(receiver)) else { return None };
        let wanted = [Known::Index, Known::Range]
            .into_iter()
            .find(|&known| self.conversion(argument.value, self.cx.ty(known)).is_some())?;
        let count = self.count_of(ty, site.name)?;
        let (instance, offset) = (
            self.placeholder(site.name, ty),
            Argument::of(self.placeholder(site.name, self.cx.ty(Known::Int))),
        );
        let call = if wanted == Known::Index {
            let chosen =
                self.resolve(&self.indexers(receiver), Request::new(&[offset])).chosen()?;
            self.finish_call(chosen, Receiver::Value(instance), &[offset], site)
        } else {
            let name = if self.m.is(ty, Known::String) { "Substring" } else { "Slice" };
            self.try_instance_call(
                instance,
                name,
                &[offset, offset],
                CallSite { role: Role::Implicit, ..site },
            )?
        };
        let position = self.convert(argument.value, self.cx.ty(wanted));
        Some(self.add(
            BoundKind::CountedAccess,
            site.span,
            self.node(call).ty,
            [receiver, position, count, call],
        ))
    }
}
