//! Creation of objects and anonymous objects, with their initializers.

use sharpsight_syntax::{InitializerKind, Kind, List, Node, Shape, Span};
use smallvec::{SmallVec, smallvec};

use super::calls::CallSite;
use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Misfit, Outcome, Reason, Request};
use super::tuples::lent_name;
use super::{Binder, Lookup, Mistake, Pending, Purpose, name_site, nameless, used_as};
use crate::lookup::Members;
use crate::{
    BoundId, BoundKind, Cause, Children, Known, MemberAccess, MemberId, MemberRef, Name, Role,
    Symbol, Ty, TyKind, Unresolved, Usage, Use,
};

impl<'t> Binder<'_, 't> {
    /// Binds `new T(arguments) { initializer }`. Without the `T`, it stays pending.
    pub(super) fn object_creation(
        &mut self,
        node: Node<'t>,
        ty: Option<Node<'t>>,
        args: List<'t>,
        initializer: Option<Node<'t>>,
    ) -> BoundId {
        let span = node.span();
        let Some(written) = ty else {
            let arguments = self.arguments(args);
            let keyword = Span::new(span.start, span.start + "new".len() as u32);
            return self.defer(
                Pending::New { arguments, initializer, frame: self.locals.current, keyword },
                span,
                None,
                [],
            );
        };
        let (ty, mentions) = self.bind_type(written);
        let arguments = self.arguments(args);
        let bound = self.create(
            ty,
            arguments,
            initializer,
            CallSite::new(Role::New, span.start, name_site(written), span),
        );
        self.with_mentions(bound, used_as(mentions, written, Usage::New))
    }

    /// Binds the creation of a `ty`, once that is known.
    pub(super) fn create(
        &mut self,
        ty: Ty,
        arguments: Arguments,
        initializer: Option<Node<'t>>,
        site: CallSite,
    ) -> BoundId {
        let m = self.m;
        let bound = match arguments[..] {
            [only] if m.is_delegate(ty) => {
                let function = if self.pending(only.value).is_some() {
                    self.convert(only.value, ty)
                } else {
                    only.value
                };
                self.add(BoundKind::DelegateCreation, site.span, Some(ty), [function])
            }
            [] if m.is_type_parameter(ty) => {
                self.add(BoundKind::TypeParameterCreation, site.span, Some(ty), [])
            }
            _ => self.construct(ty, arguments, site, Some(ty)),
        };
        if let Some(initializer) =
            initializer.map(|initializer| self.object_initializer(initializer, ty))
        {
            let broken = self.node(initializer).broken;
            self.fresh(bound).children.push(initializer);
            self.fresh(bound).broken |= broken;
        }
        bound
    }

    /// Calls a constructor. `through` is the type whose instance is being made, for access to a
    /// protected one.
    pub(super) fn construct(
        &mut self,
        ty: Ty,
        arguments: Arguments,
        site: CallSite,
        through: Option<Ty>,
    ) -> BoundId {
        let m = self.m;
        let name = Name::from(".ctor");
        let all = m.definition(ty).map(|def| m.members_named(def, name)).unwrap_or_default();
        let accessible: Members = all
            .iter()
            .filter(|&&id| self.cx.can_access_member(id, through))
            .map(|&id| MemberRef::new(id, ty))
            .collect();

        let outcome = match self.resolve(&accessible, Request::new(&arguments)) {
            Outcome::Chosen(chosen) => {
                return self.finish_call(*chosen, Receiver::None, &arguments, site);
            }
            outcome => outcome,
        };
        let group = Group::new(name, site.name, accessible, Receiver::None);
        let lookup = Lookup::Member { receiver: ty, access: MemberAccess::Constructor };
        let mut failure = match m.unknown_cause(ty) {
            Some(cause) => Unresolved::new(name, site.name, site.role, cause),
            None => self.failure(&group, lookup, &outcome, site.role, &arguments),
        };
        failure.mistake = Some(match failure.mistake.take() {
            Some(ambiguous @ Mistake::AmbiguousCall { .. }) => ambiguous,
            Some(Mistake::NoApplicableMember { misfit, is_sure, .. }) => {
                let hidden = self.inaccessible_constructor(ty, &all, &group, &arguments);
                Mistake::NoConstructor { created: ty, misfit: hidden.or(misfit), is_sure }
            }
            _ => Mistake::NoConstructor { created: ty, misfit: None, is_sure: false },
        });
        if failure.candidates.is_empty() {
            failure.candidates = all.to_vec();
        }
        let bound = self.undecided_call(failure, outcome.rivals(), None, arguments, site.span);
        self.fresh(bound).ty = Some(ty);
        bound
    }

    /// The constructor that would apply, if it were among the `accessible` ones.
    fn inaccessible_constructor(
        &mut self,
        ty: Ty,
        all: &[MemberId],
        accessible: &Group,
        arguments: &[Argument],
    ) -> Option<Box<Misfit>> {
        if self.purpose != Purpose::Check || accessible.methods.len() == all.len() {
            return None;
        }
        let all: Members = all.iter().map(|&id| MemberRef::new(id, ty)).collect();
        let chosen = self.resolve(&all, Request::new(arguments)).chosen()?;
        Some(Box::new(Misfit { candidate: chosen.target.id, reason: Reason::Inaccessible }))
    }

    /// Binds the `{ ... }` after a creation or a `with`, for an object of type `ty`.
    pub(super) fn object_initializer(&mut self, node: Node<'t>, ty: Ty) -> BoundId {
        let Shape::Initializer { kind, elements } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        if kind == InitializerKind::Collection && self.is_surely_no_collection(ty) {
            let values: Vec<_> = elements.iter().flat_map(values_of_element).collect();
            let values: Children = values.into_iter().map(|value| self.value(value)).collect();
            let failure = nameless(node.span(), Cause::NoMatchingOverload)
                .because(Mistake::NotACollection { created: ty });
            let error = self.fail(failure, node.span(), values);
            return self.add(BoundKind::Initializer, node.span(), Some(ty), [error]);
        }
        let mut parts = Children::new();
        for element in elements {
            parts.push(match element.shape() {
                _ if kind == InitializerKind::Collection => self.added_element(ty, element),
                Shape::Assignment { left, right, .. } => {
                    self.member_initializer_of(ty, left, right, element.span())
                }
                _ => self.settled(element),
            });
        }
        self.add(BoundKind::Initializer, node.span(), Some(ty), parts)
    }

    fn is_surely_no_collection(&self, ty: Ty) -> bool {
        let m = self.m;
        matches!(m.kind(ty), TyKind::Named { .. } | TyKind::Parameter(_))
            && m.unknown_around(ty).is_none()
            && !m.self_and_supertypes(ty).any(|supertype| m.is(supertype, Known::IEnumerable))
    }

    /// Binds an element of a collection initializer, `value` or `{ key, value }`, as a call of
    /// `Add`.
    fn added_element(&mut self, collection: Ty, element: Node<'t>) -> BoundId {
        let values = values_of_element(element).into_iter();
        let arguments = values.map(|value| Argument::of(self.value(value))).collect();
        let span = element.span();
        let collection = self.placeholder(Span::empty(span.start), collection);
        self.call_named(collection, "Add", &[], arguments, CallSite::at(Role::Add, span, span))
    }

    /// Binds `Member = value` or `[index] = value`, in the initializer of a `ty`.
    fn member_initializer_of(
        &mut self,
        ty: Ty,
        left: Node<'t>,
        right: Node<'t>,
        span: Span,
    ) -> BoundId {
        let target = match left.shape() {
            Shape::Name { ident, .. } => self.initialized_member(ty, ident),
            Shape::ImplicitElementAccess { args } => {
                let (instance, arguments) =
                    (self.placeholder(Span::empty(span.start), ty), self.arguments(args));
                self.element_access(instance, arguments, left.span().start, left.span())
            }
            _ => self.settled(left),
        };
        let member_type = self.type_of(target);
        // A nested initializer reads the member and fills what it holds.
        if right.kind() == Kind::Initializer {
            let nested = self.object_initializer(right, member_type);
            return self.add(
                BoundKind::NestedInitializer,
                span,
                Some(member_type),
                [target, nested],
            );
        }
        let value = self.value_as(right, member_type);
        self.add(BoundKind::Assign, span, Some(member_type), [target, value])
    }

    /// Binds `original with { ... }`.
    pub(super) fn with_expression(
        &mut self,
        span: Span,
        original: Node<'t>,
        initializer: Node<'t>,
    ) -> BoundId {
        let original = self.settled(original);
        let ty = self.type_of(original);
        let changes = self.object_initializer(initializer, ty);
        let bound = self.add(BoundKind::With, span, self.node(original).ty, [original, changes]);
        self.with_mentions(bound, self.copy_uses(ty, initializer.span()))
    }

    /// Binds `new { Count = 1, order.Id }`.
    pub(super) fn anonymous_object(&mut self, node: Node<'t>, members: List<'t>) -> BoundId {
        let (mut values, mut fields, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
        for member in members {
            let (name, value) = match member.shape() {
                Shape::NamedValue { name, value } => {
                    mentions.push(Use::new(
                        name.span(),
                        Role::Name,
                        Usage::Write,
                        Symbol::Element(name.name()),
                    ));
                    (name.name(), self.settled(value))
                }
                _ => (lent_name(member).unwrap_or_default(), self.settled(member)),
            };
            fields.push((name, self.type_of(value)));
            values.push(value);
        }
        let ty = self.m.intern(TyKind::Anonymous(fields.into()));
        let bound = self.add(BoundKind::AnonymousObject, node.span(), Some(ty), values);
        self.with_mentions(bound, mentions)
    }
}

/// The arguments of `Add` in an element of a collection initializer.
fn values_of_element(element: Node<'_>) -> SmallVec<[Node<'_>; 2]> {
    match element.shape() {
        Shape::Initializer { elements, .. } => elements.iter().collect(),
        _ => smallvec![element],
    }
}
