//! Creation of objects, arrays and anonymous objects, with their initializers.

use sharpsight_syntax::{InitializerKind, Kind, List, Node, Shape, Span};

use super::calls::CallSite;
use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Misfit, Outcome, Reason, Request};
use super::{Binder, Lookup, Mistake, Pending, Purpose, name_site, used_as};
use crate::lookup::Members;
use crate::{
    BoundId, BoundKind, Cause, Known, MemberAccess, MemberId, MemberRef, Name, Role, Symbol, Ty,
    TyKind, Unresolved, Usage, Use,
};

impl<'t> Binder<'_, 't> {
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
        self.noting(bound, used_as(mentions, written, Usage::New))
    }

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
                self.add(BoundKind::Syntax(Kind::ObjectCreation), site.span, Some(ty), [function])
            }
            [] if m.is_type_parameter(ty) => {
                self.add(BoundKind::Syntax(Kind::ObjectCreation), site.span, Some(ty), [])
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
        let group = Group::new(name, site.site, accessible, Receiver::None);
        let lookup = Lookup::Member { receiver: ty, access: MemberAccess::Constructor };
        let mut failure = match m.unknown_cause(ty) {
            Some(cause) => Unresolved::new(name, site.site, site.role, cause),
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

    /// An `Initializer` of assignments, or of calls of `Add`.
    pub(super) fn object_initializer(&mut self, node: Node<'t>, ty: Ty) -> BoundId {
        let Shape::Initializer { kind, elements } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut element = |element: Node<'t>| match element.shape() {
            Shape::Assignment { left, right, .. } if kind != InitializerKind::Collection => {
                self.member_initializer_of(ty, left, right, element.span())
            }
            _ if kind != InitializerKind::Collection => self.settled(element),
            shape => {
                let values = if let Shape::Initializer { elements, .. } = shape {
                    elements.iter().collect()
                } else {
                    vec![element]
                };
                let arguments =
                    values.into_iter().map(|value| Argument::of(self.value(value))).collect();
                let collection = self.placeholder(Span::empty(element.span().start), ty);
                self.call_named(
                    collection,
                    "Add",
                    &[],
                    arguments,
                    CallSite::at(Role::Add, element.span(), element.span()),
                )
            }
        };
        let children: Vec<_> = elements.iter().map(&mut element).collect();
        self.plain(node, Some(ty), children)
    }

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
                BoundKind::Syntax(Kind::Assignment),
                span,
                Some(member_type),
                [target, nested],
            );
        }
        let value = self.value_as(right, member_type);
        self.add(BoundKind::Assign { compound: false }, span, Some(member_type), [target, value])
    }

    pub(super) fn array_initializer(&mut self, node: Node<'t>, array: Ty) -> BoundId {
        let element = if let TyKind::Array { element, .. } = *self.m.kind(array) {
            element
        } else {
            self.m.unknown(self.m.unknown_cause(array).unwrap_or(Cause::NoMatchingOverload))
        };
        let mut values = self.initializer_values(node).into_iter();
        self.filled(node, array, element, &mut values)
    }

    /// The values of an array initializer, through all its dimensions.
    fn initializer_values(&mut self, node: Node<'t>) -> Vec<BoundId> {
        node.children()
            .flat_map(|child| {
                if child.kind() == Kind::Initializer {
                    self.initializer_values(child)
                } else {
                    vec![self.value(child)]
                }
            })
            .collect()
    }

    fn filled(
        &mut self,
        node: Node<'t>,
        array: Ty,
        element: Ty,
        values: &mut impl Iterator<Item = BoundId>,
    ) -> BoundId {
        let mut fill = |child: Node<'t>| match child.kind() {
            Kind::Initializer => Some(self.filled(child, array, element, values)),
            _ => values.next().map(|value| self.convert(value, element)),
        };
        let children: Vec<_> = node.children().filter_map(&mut fill).collect();
        self.plain(node, Some(array), children)
    }

    /// The sizes, then the initializer.
    pub(super) fn array_creation(
        &mut self,
        node: Node<'t>,
        written: Node<'t>,
        initializer: Option<Node<'t>>,
    ) -> BoundId {
        let (ty, mentions) = self.bind_type(written);
        let sizes = written
            .children()
            .filter(|child| child.kind() == Kind::ArrayRank)
            .flat_map(Node::children);
        let mut children: Vec<_> = sizes.map(|size| self.value(size)).collect();
        children.iter_mut().for_each(|size| *size = self.array_index(*size));
        children.extend(initializer.map(|initializer| self.array_initializer(initializer, ty)));
        let bound = self.plain(node, Some(ty), children);
        self.noting(bound, mentions)
    }

    pub(super) fn implicit_array(
        &mut self,
        node: Node<'t>,
        rank: u8,
        initializer: Node<'t>,
    ) -> BoundId {
        let values = self.initializer_values(initializer);
        let element =
            self.best_type_of(&values).unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload));
        let ty = self.m.array_of(element, rank);
        let filled = self.filled(initializer, ty, element, &mut values.into_iter());
        self.plain(node, Some(ty), [filled])
    }

    pub(super) fn stack_alloc(
        &mut self,
        node: Node<'t>,
        written: Option<Node<'t>>,
        initializer: Option<Node<'t>>,
    ) -> BoundId {
        let bound = match (written, initializer) {
            (Some(written), _) => self.array_creation(node, written, initializer),
            (None, Some(initializer)) => self.implicit_array(node, 1, initializer),
            (None, None) => return self.error(node.span(), Cause::SyntaxError, []),
        };
        let array = self.type_of(bound);
        self.fresh(bound).ty = Some(
            self.m
                .vector_element(array)
                .map_or(array, |element| self.cx.generic(Known::Span, element)),
        );
        bound
    }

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
                _ => (Self::lent_name(member).unwrap_or_default(), self.settled(member)),
            };
            fields.push((name, self.type_of(value)));
            values.push(value);
        }
        let bound = self.plain(node, Some(self.m.intern(TyKind::Anonymous(fields.into()))), values);
        self.noting(bound, mentions)
    }
}
