//! `left.Name` (the standard's "Member access").
//!
//! The left side is a namespace, a type or a value. In a type or a value, the name is looked for
//! among tuple elements, then members, then extensions. Methods become a [`Group`], since only the
//! call or conversion around them can choose an overload.

use sharpsight_syntax::{Ident, List, Node, Shape, Span};

use super::groups::{Group, Receiver};
use super::{Binder, Mistake, Pending};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::names::{Found, Meaning};
use crate::types::TUPLE_REST;
use crate::types::elements::element_position;
use crate::{
    BoundId, BoundKind, Cause, Known, MemberAccess, MemberId, MemberRef, Name, Role, Ty, TyKind,
    Unresolved,
};

impl<'t> Binder<'_, 't> {
    /// Binds `target.name`. If it is `invoked`, members that cannot be called are passed over.
    pub(super) fn member_access(
        &mut self,
        target: Node<'t>,
        name: Node<'t>,
        span: Span,
        invoked: bool,
    ) -> BoundId {
        let mut left = self.expression(target);
        if let Shape::Name { ident, .. } = target.shape()
            && let Some(cause) = self.doubt_about(left, ident, name)
        {
            let failure = Unresolved::new(ident.name(), ident.span(), Role::Name, cause);
            left = self.fail(failure, target.span(), []);
        }
        let same_named_type = self.same_named_type(target, left);
        self.member_of(left, same_named_type, name, span, invoked)
    }

    /// Why the `Color` of `Color.Red` may mean something else than what it found: a missing type of
    /// that name, or a member of an unknown base.
    fn doubt_about(&self, left: BoundId, ident: Ident<'t>, member: Node<'t>) -> Option<Cause> {
        let ty = self.node(left).ty?;
        match self.node(left).kind {
            // The property `Color` has the unknown type `Color`, whose static member may be meant.
            BoundKind::Variable { .. } | BoundKind::Member { .. } => match *self.m.kind(ty) {
                TyKind::Unknown { name, cause, .. } if name == ident.name() => Some(cause),
                _ => None,
            },
            // The type `Color` has no `Red`, so an unknown base may have a property `Color` that
            // does.
            BoundKind::Type => {
                let cause = self.m.supertypes(self.own_type()?).unknown?;
                self.surely_lacks(ty, member).then_some(cause)
            }
            _ => None,
        }
    }

    /// Whether `Type.member` can mean nothing, not even a static extension.
    fn surely_lacks(&self, ty: Ty, member: Node<'t>) -> bool {
        let m = self.m;
        let Shape::Name { ident, type_args } = member.shape() else { return false };
        let wanted = Wanted { arity: type_args.len(), ..Wanted::named(ident.name()) };
        let is_static_extension =
            |&id: &MemberId| m.is_in_extension_block(id) && m.member(id).is_static();
        matches!(self.cx.lookup_member(ty, wanted), MemberLookup::Nothing)
            && m.supertypes(ty).unknown.is_none()
            && !self.extension_scopes(wanted.name).iter().flatten().any(is_static_extension)
    }

    /// In `Color.Red`, a value that is named like its type also stands for the type (the standard's
    /// "Identical simple names and type names"). This gives the node of that type.
    fn same_named_type(&mut self, target: Node<'t>, left: BoundId) -> Option<BoundId> {
        let Shape::Name { ident, type_args } = target.shape() else { return None };
        if !matches!(self.node(left).kind, BoundKind::Variable { .. } | BoundKind::Member { .. }) {
            return None;
        }
        let ty = self.node(left).ty?;
        let name = match self.m.kind(ty) {
            TyKind::Named { def, .. } => self.m.type_def(*def).name,
            TyKind::Parameter(id) => self.m.type_param(*id).name,
            _ => return None,
        };
        // Another name can still be an alias of the type, but a lower-case one is not worth a
        // lookup.
        if name != ident.name() && !ident.text().starts_with(char::is_uppercase) {
            return None;
        }
        let found = self.names.lookup(ident.name(), 0).ok()?;
        let meaning = self.names.apply(found, ident, type_args);
        let node = self.meaning_node(meaning, target.span());
        matches!(meaning, Meaning::Type(named) if self.m.same_type(named, ty)).then_some(node)
    }

    /// Binds `name` after a left side that is already bound.
    pub(super) fn member_of(
        &mut self,
        left: BoundId,
        same_named_type: Option<BoundId>,
        name: Node<'t>,
        span: Span,
        invoked: bool,
    ) -> BoundId {
        let Shape::Name { ident, type_args } = name.shape() else {
            return self.error(span, Cause::SyntaxError, [left]);
        };
        if ident.is_missing() {
            return self.error(span, Cause::SyntaxError, [left]);
        }
        if let Some(mistake) = self.why_memberless(left) {
            let cause = Cause::NoMatchingOverload;
            let failure = Unresolved::new(ident.name(), ident.span(), Role::Name, cause);
            return self.unresolved_name(failure.because(mistake), type_args, span, Some(left));
        }
        let receiver = match self.node(left).kind {
            BoundKind::Namespace(namespace) => {
                let (name, site) = (ident.name(), ident.span());
                if let Some(found) = self.names.in_namespace(namespace, name, type_args.len()) {
                    return self.qualified(Some(left), found, ident, type_args, span);
                }
                let failure = Unresolved::new(name, site, Role::Name, self.cx.not_found())
                    .because(Mistake::NotInNamespace { namespace });
                return self.unresolved_name(failure, type_args, span, Some(left));
            }
            BoundKind::Type => Receiver::Type(left),
            _ => match (self.settle(left), same_named_type) {
                (value, Some(ty)) => Receiver::Either { value, ty },
                (value, None) => Receiver::Value(value),
            },
        };
        self.member_through(receiver, ident, type_args, span, invoked)
    }

    /// The mistake of putting a dot after something that is no value at all.
    fn why_memberless(&self, left: BoundId) -> Option<Mistake> {
        match self.pending(left).as_deref() {
            Some(Pending::Group(group)) => {
                let lookup = self.lookup_of(group);
                Some(Mistake::MemberOfMethod { method: group.name, site: group.site, lookup })
            }
            Some(Pending::Lambda(_)) => Some(Mistake::MemberOfNoValue),
            _ => {
                let is_void = self.node(left).ty.is_some_and(|ty| self.m.is(ty, Known::Void));
                (is_void || self.is_null(left)).then_some(Mistake::MemberOfNoValue)
            }
        }
    }

    fn member_through(
        &mut self,
        receiver: Receiver,
        ident: Ident<'t>,
        type_args: List<'t>,
        span: Span,
        invoked: bool,
    ) -> BoundId {
        let (name, site) = (ident.name(), ident.span());
        let left = receiver.node().expect("a member access has a left side");
        let ty = self.type_of(left);
        if let Some(cause) = self.cause_in(&[left]) {
            let failure = Unresolved::new(name, site, Role::Name, cause);
            return self.unresolved_name(failure, type_args, span, Some(left));
        }
        if let Some(element) = self.element_named(ty, name)
            && (!invoked || self.cx.is_invocable(element))
        {
            return self.add(BoundKind::Element { name, site }, span, Some(element), [left]);
        }
        // A protected member is accessible only through an instance of the type that uses it. That
        // does not limit `Type.Member` or `base.Member`.
        let is_through_instance = !matches!(receiver, Receiver::Type(_)) && !self.is_base(left);
        let through = is_through_instance.then_some(ty);
        let wanted = Wanted { name, arity: type_args.len(), invoked, through };
        let access = match receiver {
            Receiver::Type(_) => MemberAccess::Static,
            _ if invoked => MemberAccess::Call,
            _ => MemberAccess::Value,
        };
        let failure = match self.cx.lookup_member(ty, wanted) {
            MemberLookup::Nothing => {
                let mistake = match through {
                    Some(_) => Mistake::NoMemberOrExtension { receiver: ty, access },
                    None => Mistake::NoSuchMember { receiver: ty, access },
                };
                Unresolved::new(name, site, Role::Name, self.cx.missing_member_cause(ty))
                    .because(mistake)
            }
            MemberLookup::Failed(Cause::Inaccessible, candidates) => Unresolved {
                candidates,
                mistake: Some(Mistake::InaccessibleMember { receiver: ty, access }),
                ..Unresolved::new(name, site, Role::Name, Cause::Inaccessible)
            },
            lookup => return self.found_member(lookup, receiver, ident, type_args, span),
        };

        // The type has no such member that can be used here, which leaves extensions.
        if let Some(property) = self.extension_property(receiver, wanted, site, span) {
            return property;
        }
        // A call names the extension that comes nearest, even if that extends another type.
        let may_be_extension = if invoked || self.m.unknown_around(ty).is_some() {
            !self.extension_scopes(name).is_empty()
        } else {
            self.has_extension_for(receiver, name)
        };
        if !may_be_extension {
            return self.unresolved_name(failure, type_args, span, Some(left));
        }
        self.group(Group::new(name, site, Members::new(), receiver), type_args, span)
    }

    /// The type of a tuple's element by its own name or as `ItemN`, or of an anonymous type's
    /// member.
    pub(super) fn element_named(&self, ty: Ty, name: Name) -> Option<Ty> {
        let m = self.m;
        if let TyKind::Anonymous(members) = m.kind(ty) {
            return members.iter().find(|(other, _)| *other == name).map(|&(_, ty)| ty);
        }
        if !m.is(ty, Known::ValueTuple) {
            return None;
        }
        let position = element_position(m, ty, name)?;
        // `Item1` to `Item7` are real fields, which member lookup finds.
        if position < TUPLE_REST && !m.tuple_names(ty).contains(&Some(name)) {
            return None;
        }
        m.tuple_elements(ty)?.get(position).copied()
    }

    /// The node of a type or a namespace that was found in `left`.
    fn qualified(
        &mut self,
        left: Option<BoundId>,
        found: Found,
        ident: Ident<'t>,
        type_args: List<'t>,
        span: Span,
    ) -> BoundId {
        let meaning = self.names.apply(found, ident, type_args);
        let bound = self.meaning_node(meaning, span);
        self.fresh(bound).children.extend(left);
        bound
    }

    /// The node for what member lookup found.
    pub(super) fn found_member(
        &mut self,
        lookup: MemberLookup,
        receiver: Receiver,
        ident: Ident<'t>,
        type_args: List<'t>,
        span: Span,
    ) -> BoundId {
        let (name, site) = (ident.name(), ident.span());
        let (cause, candidates) = match lookup {
            MemberLookup::Methods(methods) => {
                return self.group(Group::new(name, site, methods, receiver), type_args, span);
            }
            MemberLookup::Value(member) => {
                let receiver = self.receiver_for(receiver, member.id, span);
                return self.member_node(member, receiver, site, Role::Name, span);
            }
            MemberLookup::Type { def, outer } => {
                let found = Found::Definition { def, outer: Some(outer) };
                return self.qualified(receiver.node_as_type(), found, ident, type_args, span);
            }
            MemberLookup::Failed(cause, candidates) => (cause, candidates),
            MemberLookup::Nothing => (self.cx.not_found(), Vec::new()),
        };
        let failure = Unresolved { candidates, ..Unresolved::new(name, site, Role::Name, cause) }
            .because(Mistake::AmbiguousMember);
        self.unresolved_name(failure, type_args, span, receiver.node())
    }

    /// The node of a field, a property or an event.
    pub(super) fn member_node(
        &mut self,
        member: MemberRef,
        receiver: Option<BoundId>,
        site: Span,
        role: Role,
        span: Span,
    ) -> BoundId {
        let m = self.m;
        let mut ty = m.type_of(&member);
        let constant = m.constant(member.id);
        // In `enum Level { Low, High = Low + 1 }`, `Low` is an `int`.
        if self.in_enum_value
            && m.member(member.id).flags.contains(crate::MemberFlags::CONST)
            && let Some(underlying) = m.enum_underlying(ty)
        {
            ty = self.cx.ty(underlying);
        }
        let bound = self.add(BoundKind::Member { member, site, role }, span, Some(ty), receiver);
        self.with_constant(bound, constant)
    }

    /// A member that an initializer, an attribute or a pattern names, on an implied instance of
    /// `ty`.
    pub(super) fn initialized_member(&mut self, ty: Ty, ident: Ident<'t>) -> BoundId {
        let (name, site) = (ident.name(), ident.span());
        let instance = self.placeholder(Span::empty(site.start), ty);
        if let Some(element) = self.element_named(ty, name) {
            return self.add(BoundKind::Element { name, site }, site, Some(element), [instance]);
        }
        let wanted = Wanted { through: Some(ty), ..Wanted::named(name) };
        let (receiver, access) = (ty, MemberAccess::Value);
        let (mistake, candidates) = match self.cx.lookup_member(ty, wanted) {
            MemberLookup::Value(member) => {
                return self.member_node(member, Some(instance), site, Role::Name, site);
            }
            MemberLookup::Failed(Cause::Inaccessible, candidates) => {
                (Mistake::InaccessibleMember { receiver, access }, candidates)
            }
            MemberLookup::Failed(_, candidates) => (Mistake::AmbiguousMember, candidates),
            MemberLookup::Nothing => (Mistake::NoSuchMember { receiver, access }, Vec::new()),
            _ => (Mistake::NotFieldOrProperty { receiver }, Vec::new()),
        };
        if let Some(cause) = self.cause_in(&[instance]) {
            return self.fail(Unresolved::new(name, site, Role::Name, cause), site, []);
        }
        if let Some(property) =
            self.extension_property(Receiver::Value(instance), wanted, site, site)
        {
            return property;
        }
        let failure = Unresolved::new(name, site, Role::Name, self.cx.missing_member_cause(ty));
        self.fail(Unresolved { candidates, ..failure }.because(mistake), site, [])
    }

    /// A property that a construct reads without naming it, such as `Current` or `Length`.
    pub(super) fn implicit_property(&mut self, ty: Ty, name: &str, site: Span) -> Option<BoundId> {
        let wanted = Wanted { through: Some(ty), ..Wanted::named(name) };
        let MemberLookup::Value(member) = self.cx.lookup_member(ty, wanted) else {
            return None;
        };
        let instance = self.placeholder(site, ty);
        Some(self.member_node(member, Some(instance), site, Role::Implicit, site))
    }
}
