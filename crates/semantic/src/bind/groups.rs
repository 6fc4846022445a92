//! Method groups: all the methods that a name can mean, until one of them is chosen.
//!
//! `cart.Add` is a group, and stays a pending node. It gets its meaning when it is called, in
//! [`calls`](super::calls), or converted, in [`group_conversions`](super::group_conversions). Both
//! ask [`Binder::choose`].

use sharpsight_syntax::{List, Span};

use super::overloads::{Admits, Outcome, Request};
use super::{Binder, Lookup, Pending};
use crate::lookup::Members;
use crate::{
    BoundId, BoundKind, Cause, MemberAccess, MemberFlags, MemberId, Name, Role, TyList, Unresolved,
};

/// What stands before the dot.
#[derive(Clone, Copy)]
pub(super) enum Receiver {
    /// Nothing does, and there is no `this`: `Add` in a static member.
    None,
    /// Nothing does, so it may be `this`: `Add` in an instance member.
    This,
    /// `cart.Add`
    Value(BoundId),
    /// `Cart.Create`
    Type(BoundId),
    /// `Color.Parse`, where a property `Color` has the type `Color`. The member that is chosen
    /// decides which of the two is meant.
    Either { value: BoundId, ty: BoundId },
}

impl Receiver {
    /// The node before the dot. Of a name that can be either, it is the value.
    pub fn node(self) -> Option<BoundId> {
        match self {
            Receiver::None | Receiver::This => None,
            Receiver::Value(id) | Receiver::Type(id) | Receiver::Either { value: id, .. } => {
                Some(id)
            }
        }
    }

    /// The node before the dot. Of a name that can be either, it is the type.
    pub fn node_as_type(self) -> Option<BoundId> {
        match self {
            Receiver::Either { ty, .. } => Some(ty),
            _ => self.node(),
        }
    }

    pub fn admits(self) -> Admits {
        match self {
            Receiver::None | Receiver::Type(_) => Admits::StaticOnly,
            Receiver::Value(_) => Admits::InstanceOnly,
            Receiver::This | Receiver::Either { .. } => Admits::Either,
        }
    }
}

pub(super) struct Group {
    pub name: Name,
    /// Where the name is written.
    pub site: Span,
    /// What member lookup found, which may be nothing. Extension methods are not among them.
    pub methods: Members,
    pub receiver: Receiver,
    /// Those that are written after the name.
    pub type_args: TyList,
}

impl Group {
    pub fn new(name: Name, site: Span, methods: Members, receiver: Receiver) -> Group {
        Group { name, site, methods, receiver, type_args: TyList::new() }
    }

    /// Says that the group's name is unresolved.
    pub fn failure(&self, role: Role, cause: Cause) -> Unresolved {
        Unresolved::new(self.name, self.site, role, cause)
    }
}

impl<'t> Binder<'_, 't> {
    /// Makes the pending node of a group.
    pub(super) fn group(&mut self, group: Group, type_args: List<'t>, span: Span) -> BoundId {
        let (type_args, mentions) = self.type_arguments(type_args);
        let receiver = group.receiver.node();
        let bound = self.defer(Pending::Group(Group { type_args, ..group }), span, None, receiver);
        self.with_mentions(bound, mentions)
    }

    /// The node that is the receiver once the member is known.
    pub(super) fn receiver_for(
        &mut self,
        receiver: Receiver,
        member: MemberId,
        span: Span,
    ) -> Option<BoundId> {
        let member = self.m.member(member);
        // An extension method is static, and yet it takes the value.
        let takes_type = member.is_static() && !member.flags.contains(MemberFlags::EXTENSION);
        match receiver {
            Receiver::This if !member.is_static() => {
                Some(self.add(BoundKind::This, Span::empty(span.start), self.own_type(), []))
            }
            Receiver::Either { ty, .. } if takes_type => Some(ty),
            _ => receiver.node(),
        }
    }

    /// Chooses the method that a group means. Its own methods are tried first, and then extension
    /// methods scope by scope; the first of these sets in which something surely applies decides.
    /// If there is none, the least doubtful outcome stands.
    pub(super) fn choose(&mut self, group: &Group, request: Request<'_>) -> Outcome {
        let request =
            Request { type_args: &group.type_args, admits: group.receiver.admits(), ..request };
        let mut outcome = self.resolve(&group.methods, request);
        if outcome.is_final() || group.receiver.node().is_none() {
            return outcome;
        }
        for scope in self.extension_scopes(group.name) {
            let next = self.resolve_extension_methods(&scope, group.receiver, request);
            if next.is_final() {
                return next;
            }
            outcome = outcome.or(next);
        }
        outcome
    }

    pub(super) fn lookup_of(&self, group: &Group) -> Lookup {
        let Some(left) = group.receiver.node() else { return Lookup::SimpleName };
        let access = match group.receiver {
            Receiver::Type(_) => MemberAccess::Static,
            _ => MemberAccess::Call,
        };
        Lookup::Member { receiver: self.type_of(left), access }
    }
}
