//! The names outside bodies: usings, attributes, base lists, signatures, constraints and default
//! values.

mod attributes;

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::calls::CallSite;
use super::{Binder, name_site, used_as};
use crate::declared::{Header, each, keywords_of};
use crate::{BoundId, BoundKind, Known, MemberId, Place, Role, Ty, TypeFlags, TypeKind, Usage};

impl<'t> Binder<'_, 't> {
    pub(super) fn directives(&mut self, declaration: Node<'t>) -> Vec<BoundId> {
        let (usings, mut children) = match declaration.shape() {
            Shape::CompilationUnit { usings, attributes, .. } => {
                (usings, self.attributes(Some(attributes)))
            }
            Shape::Namespace { name, usings, .. } => (usings, vec![self.namespace_name(name)]),
            _ => return Vec::new(),
        };
        let mut names = self.names.in_usings_of(self.names.file, self.names.scope);
        for directive in usings {
            if let Shape::UsingDirective { target, .. } = directive.shape() {
                names.mentions = Some(Vec::new());
                names.namespace_or_type(target);
                let mut mentions = names.mentions.take().unwrap_or_default();
                for mention in &mut mentions {
                    mention.usage = Usage::Using;
                }
                let bound = self.add(BoundKind::UsingDirective, directive.span(), None, []);
                children.push(self.with_mentions(bound, mentions));
            }
        }
        children
    }

    /// Each part of a declaration's dotted name has a scope of its own.
    fn namespace_name(&mut self, name: Node<'t>) -> BoundId {
        let parts = std::iter::successors(Some(name), |part| {
            part.children().next().filter(|_| part.kind() == Kind::MemberAccess)
        });
        let mention = |(part, (_, scope)): (Node<'_>, (u32, &crate::declared::NamespaceScope))| {
            crate::Use::new(
                name_site(part),
                Role::Name,
                Usage::Declaration,
                crate::Symbol::Namespace(scope.name),
            )
        };
        let mentions = parts.zip(self.names.scopes()).map(mention).collect();
        let bound = self.add(BoundKind::NamespaceName, name.span(), None, []);
        self.with_mentions(bound, mentions)
    }

    pub(super) fn header(&mut self, declaration: Node<'t>, place: Place) -> Vec<BoundId> {
        let header = Header::of(declaration);
        match self.member {
            Some(member) => {
                self.names.assumed_struct = self.m.names_in_signature(member, place).assumed_struct;
                self.declare_parameters(member);
            }
            None if declaration.kind() == Kind::Delegate => {
                if let Some(invoke) = self.own_type().and_then(|ty| self.m.invoke_method(ty)) {
                    self.declare_parameters(invoke.id);
                }
            }
            None if header.params.is_some() => self.declare_primary_parameters(),
            None => {}
        }
        self.locals.hides_parameters = true;
        let mut children = self.signature_parts(&header);
        match declaration.shape() {
            Shape::Property { accessors, .. } => children
                .extend(accessors.iter().flat_map(|a| self.attributes(Header::of(a).attributes))),
            Shape::Extension { receiver, .. } => children.push(self.parameter_parts(receiver)),
            Shape::TypeDecl { name, bases, .. } => {
                // The arguments of a base class do see those of a primary constructor.
                self.locals.hides_parameters = false;
                children
                    .extend(bases.iter().map(|base| self.base_type(base, header.params.is_some())));
                children.extend(self.unwritten_base_call(place, name.span()));
            }
            _ => {}
        }
        children
    }

    /// Attributes, types, default values and constraints, of a member or of a local function.
    pub(super) fn signature_parts(&mut self, header: &Header<'t>) -> Vec<BoundId> {
        let mut children = self.attributes(header.attributes);
        children.extend(header.ty.into_iter().chain(header.interface).map(|ty| self.type_node(ty)));
        children.extend(
            each(header.type_params)
                .flat_map(|parameter| self.attributes(Header::of(parameter).attributes)),
        );
        children.extend(each(header.params).map(|parameter| self.parameter_parts(parameter)));
        self.names.set_in_header(header.members.is_some());
        for clause in each(header.constraints) {
            let Shape::ConstraintClause { name, constraints } = clause.shape() else { continue };
            if let Ok(crate::names::Found::Whole(meaning)) = self.names.lookup(name.name(), 0) {
                self.names.mention(name.span(), Role::Name, self.names.symbol_of(meaning));
            }
            let mentions = self.take_mentions();
            let types: Vec<_> = constraints
                .iter()
                .filter(|&c| keywords_of(c).is_none())
                .map(|ty| self.type_node(ty))
                .collect();
            let bound = self.add(BoundKind::ConstraintClause, clause.span(), None, types);
            children.push(self.with_mentions(bound, mentions));
        }
        self.names.set_in_header(false);
        children
    }

    pub(super) fn parameter_parts(&mut self, parameter: Node<'t>) -> BoundId {
        let mut children = self.attributes(Header::of(parameter).attributes);
        if let Shape::Parameter { ty: Some(ty), default, .. } = parameter.shape() {
            let ty = self.type_node(ty);
            children.push(ty);
            children.extend(default.map(|value| self.value_as(value, self.type_of(ty))));
        }
        self.add(BoundKind::Parameter, parameter.span(), None, children)
    }

    pub(super) fn type_node(&mut self, node: Node<'t>) -> BoundId {
        let (ty, mentions) = self.bind_type(node);
        let bound = self.add(BoundKind::Type, node.span(), Some(ty), []);
        self.with_mentions(bound, mentions)
    }

    /// Only a base class takes arguments, and only from a primary constructor.
    fn base_type(&mut self, base: Node<'t>, has_parameters: bool) -> BoundId {
        let (node, args) = if let Shape::PrimaryBase { ty, args } = base.shape() {
            (ty, Some(args))
        } else {
            (base, None)
        };
        self.names.set_in_header(true);
        let (ty, mentions) = self.bind_type(node);
        self.names.set_in_header(false);
        let bound = match args.filter(|_| has_parameters && !self.m.is_interface(ty)) {
            Some(args) => {
                let arguments = self.arguments(args);
                self.construct(
                    ty,
                    arguments,
                    CallSite::new(Role::New, base.span().start, name_site(node), base.span()),
                    self.own_type(),
                )
            }
            None => self.add(BoundKind::Type, node.span(), Some(ty), []),
        };
        self.with_mentions(bound, used_as(mentions, node, Usage::Base))
    }

    /// The call of the base's constructor that a default constructor makes, or a primary one
    /// without base arguments.
    fn unwritten_base_call(&mut self, part: Place, name: Span) -> Option<BoundId> {
        let (m, def) = (self.m, self.cx.within?);
        let base = m.bases(def).base.filter(|&base| {
            m.type_def(def).kind == TypeKind::Class
                && !m.is_unknown(base)
                && !m.is(base, Known::Object)
                && m.definition(base)
                    .is_none_or(|it| !m.type_def(it).flags.contains(TypeFlags::STATIC))
        })?;
        let is_unwritten = |&id: &MemberId| {
            m.member(id).is_synthesized()
                && (m.signature(id).parameters.is_empty() || m.primary_constructor(def) == Some(id))
        };
        let has_arguments = |&part: &Place| {
            each(Header::of(m.node(part)).bases).any(|base| base.kind() == Kind::PrimaryBase)
        };
        let calls = m.parts(def).first() == Some(&part)
            && m.members_named(def, ".ctor".into()).iter().any(is_unwritten)
            && !m.parts(def).iter().any(has_arguments);
        calls.then(|| {
            self.construct(base, Default::default(), CallSite::implicit(name), self.own_type())
        })
    }

    pub(super) fn own_type(&self) -> Option<Ty> {
        self.cx.within.map(|id| self.m.instance_type(id))
    }

    /// `: this(...)`, `: base(...)`, or the call of the base's constructor that a class makes
    /// without saying so.
    pub(super) fn constructor_initializer(&mut self, constructor: Node<'t>) -> Option<BoundId> {
        let Shape::Constructor { name, initializer, .. } = constructor.shape() else { return None };
        let (own, def) = (self.own_type()?, self.cx.within?);
        let base = self.m.bases(def).base?;
        if let Some((node, Shape::ConstructorInitializer { is_base, keyword_at, args })) =
            initializer.map(|node| (node, node.shape()))
        {
            let arguments = self.arguments(args);
            let site = CallSite::new(
                Role::New,
                keyword_at,
                Span::new(keyword_at, keyword_at + 4),
                node.span(),
            );
            return Some(self.construct(
                if is_base { base } else { own },
                arguments,
                site,
                Some(own),
            ));
        }
        // A record's copy constructor never calls the constructor that has no parameters.
        let copies = |id| match &self.m.signature(id).parameters[..] {
            [only] => self.m.same_type(only.ty, own),
            _ => false,
        };
        let is_record = self.m.type_def(def).flags.contains(TypeFlags::RECORD);
        let is_plain_class = !self.m.is_value_type(own)
            && !(is_record && (self.m.is(base, Known::Object) || self.member.is_some_and(copies)))
            && !self.m.is_unknown(base);
        is_plain_class.then(|| {
            self.construct(base, Default::default(), CallSite::implicit(name.span()), Some(own))
        })
    }
}
