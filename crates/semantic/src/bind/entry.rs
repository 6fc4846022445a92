//! Where binding starts: sets up the scope of a site, and binds what is in it.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use sharpsight_syntax::{AccessorKind, Kind, Node, Shape, Span, Tree};

use super::{Binder, BodyKind, BodySite, Function, Purpose};
use crate::declared::Header;
use crate::names::Names;
use crate::{
    Body, BoundId, BoundKind, Constant, Known, MemberId, MemberKind, Model, Place, Scopes, Symbol,
    Ty, TypeId, TypeKind,
};

/// Real code makes about one node for five bytes; the rest of the allowance is for trying lambdas.
const NODES_PER_BYTE: usize = 20;
const NODES_FOR_FREE: usize = 400_000;

impl Model {
    /// Binds a site of a file, given the file's current tree. Once `cancel` is set, calls are left
    /// unresolved.
    pub(crate) fn bind(&self, tree: &Tree, site: &BodySite, cancel: Option<&AtomicBool>) -> Body {
        self.bind_around(tree, site, None, cancel)
    }

    /// With `focus`, which holds sorted offsets, statements that bear on none of them come out
    /// empty.
    pub(crate) fn bind_around(
        &self,
        tree: &Tree,
        site: &BodySite,
        focus: Option<&[u32]>,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        self.bind_for(Purpose::Meaning, tree, site, focus, cancel)
    }

    /// Like `bind`, but a call that fits no overload also says why.
    pub(crate) fn bind_to_check(
        &self,
        tree: &Tree,
        site: &BodySite,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        self.bind_for(Purpose::Check, tree, site, None, cancel)
    }

    fn bind_for(
        &self,
        purpose: Purpose,
        tree: &Tree,
        site: &BodySite,
        focus: Option<&[u32]>,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        self.bodies_bound.fetch_add(1, Ordering::Relaxed);
        let code = code_of(tree, site);
        let parsed =
            code.filter(|node| node.kind() == Kind::Deferred).map(|node| tree.parse_deferred(node));
        let code = parsed.as_ref().map(Tree::root).or(code);
        let (ty, member) = match site.owner {
            Some(Symbol::Member(id)) => (Some(self.member(id).owner), Some(id)),
            Some(Symbol::Type(id)) => (Some(id), None),
            _ => (None, None),
        };
        let mut binder =
            Binder::new(self.names_at(site.place, ty), member, &tree.text()[site.span.range()]);
        binder.cancel = cancel;
        binder.purpose = purpose;
        if let Some((body, focus)) = code.filter(|body| body.kind() == Kind::Block).zip(focus) {
            binder.needless = super::focus::needless_statements(body, focus);
        }
        let declaration = tree.node(site.place.node);
        binder.locals.scopes = scopes_of(declaration, site, code);
        let root = binder.site(declaration, site, code);
        let errors = tree.errors().iter().chain(parsed.iter().flat_map(Tree::errors));
        let syntax_errors = errors
            .map(|error| error.span)
            .filter(|span| site.span.covers(Span::empty(span.start)))
            .collect();
        Body { root, syntax_errors, ..binder.body }
    }

    /// The value of a constant expression in a type's declaration.
    pub(crate) fn constant_at(
        &self,
        place: Place,
        within: TypeId,
        value: Node<'_>,
        target: Option<Ty>,
    ) -> Option<Constant> {
        let mut binder = Binder::new(self.names_at(place, Some(within)), None, "");
        binder.in_enum_value = self.type_def(within).kind == TypeKind::Enum;
        let bound = binder.value(value);
        let bound = target.map_or(bound, |ty| binder.convert(bound, ty));
        binder.node(bound).constant.clone()
    }
}

/// The syntax errors of a site that its file's outline lacks.
pub(crate) fn errors_of_code(tree: &Tree, site: &BodySite) -> Vec<sharpsight_syntax::SyntaxError> {
    let deferred = code_of(tree, site).filter(|node| node.kind() == Kind::Deferred);
    deferred.map(|node| tree.parse_deferred(node).errors().to_vec()).unwrap_or_default()
}

/// The scopes of all that a site binds. The member's own parameters are not among them.
fn scopes_of(declaration: Node<'_>, site: &BodySite, code: Option<Node<'_>>) -> Scopes {
    let is_part = |child: &Node<'_>| match site.kind {
        BodyKind::Code { .. } => child.kind() == Kind::ConstructorInitializer,
        BodyKind::Header => {
            matches!(child.kind(), Kind::Attribute | Kind::Parameter | Kind::PrimaryBase)
        }
        BodyKind::TopLevel => child.kind() == Kind::GlobalStatement,
        BodyKind::Directives | BodyKind::Initializer | BodyKind::Doc { .. } => false,
    };
    Scopes::of(site.span, declaration.children().filter(is_part).chain(code))
}

/// The body or initializer of a site, which may still be deferred.
fn code_of<'t>(tree: &'t Tree, site: &BodySite) -> Option<Node<'t>> {
    match site.kind {
        BodyKind::Code { accessor } => {
            Header::of(tree.node(accessor.unwrap_or(site.place.node))).body
        }
        BodyKind::Initializer => {
            match tree.node(site.place.declarator.unwrap_or(site.place.node)).shape() {
                Shape::Declarator { value, size, .. } => value.or(size),
                Shape::EnumMember { value, .. } | Shape::Property { value, .. } => value,
                _ => None,
            }
        }
        _ => None,
    }
}

impl<'m, 't> Binder<'m, 't> {
    fn new(mut names: Names<'m>, member: Option<MemberId>, text: &str) -> Self {
        let (m, cx) = (names.cx.m, names.cx);
        names.mentions = Some(Vec::new());
        names.type_params.extend(member.iter().flat_map(|&id| &m.member(id).type_params));
        Binder {
            m,
            cx,
            names,
            member,
            has_this: false,
            in_enum_value: false,
            is_checked: cx.compilation.input.checked_arithmetic,
            body: Body {
                nodes: Vec::with_capacity(text.len() / 8),
                root: BoundId(0),
                syntax_errors: Vec::new(),
            },
            pending: Vec::new(),
            interpolated: Vec::new(),
            locals: Default::default(),
            in_header: false,
            function: Function::None,
            lambdas: Default::default(),
            conditional_receiver: None,
            switch_type: None,
            prebound: None,
            needless: Default::default(),
            depth: 0,
            node_limit: NODES_FOR_FREE + NODES_PER_BYTE * text.len(),
            text_hash: rustc_hash::FxBuildHasher.hash_one(text),
            cancel: None,
            purpose: Purpose::Meaning,
        }
    }

    fn site(&mut self, declaration: Node<'t>, site: &BodySite, code: Option<Node<'t>>) -> BoundId {
        if let Some(block) =
            self.cx.within.filter(|&id| self.m.type_def(id).kind == TypeKind::Extension)
        {
            let receiver = self.m.receiver(block);
            self.locals.declare_parameter(receiver.name, None, receiver.ty);
        }
        let children = match (site.kind, self.member) {
            (BodyKind::Directives, _) => self.directives(declaration),
            (BodyKind::Header, _) => self.header(declaration, site.place),
            (BodyKind::Doc { owner_at }, _) => self.doc_comment(declaration, owner_at),
            (BodyKind::TopLevel, _) => self.top_level(declaration),
            (BodyKind::Code { accessor }, Some(member)) => {
                self.code(member, declaration, accessor.map(|id| declaration.tree().node(id)), code)
            }
            (BodyKind::Initializer, Some(member)) => {
                code.map(|value| self.member_initializer(member, value)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        self.add(BoundKind::Root, site.span, None, children)
    }

    pub(super) fn declare_parameters(&mut self, member: MemberId) {
        let owner = Some(self.m.defining_part(member));
        for parameter in &self.m.signature(member).parameters {
            self.locals.declare_parameter(parameter.name, owner, parameter.ty);
        }
    }

    /// In initializers and base arguments a primary constructor's parameters come before the type's
    /// members.
    pub(super) fn declare_primary_parameters(&mut self) {
        if let Some(constructor) = self.cx.within.and_then(|ty| self.m.primary_constructor(ty)) {
            self.declare_parameters(constructor);
        }
    }

    fn code(
        &mut self,
        member: MemberId,
        declaration: Node<'t>,
        accessor: Option<Node<'t>>,
        body: Option<Node<'t>>,
    ) -> Vec<BoundId> {
        let (definition, signature) = (self.m.member(member), self.m.signature(member));
        self.declare_parameters(member);
        let mut returns = signature.ty;
        if accessor.is_some_and(|node| {
            !matches!(node.shape(), Shape::Accessor { kind: AccessorKind::Get, .. })
        }) {
            self.locals.declare_parameter("value".into(), Some(member), signature.ty);
            returns = self.cx.ty(Known::Void);
        }
        let mut children = Vec::new();
        if definition.kind == MemberKind::Constructor && !definition.is_static() {
            children.extend(self.constructor_initializer(declaration));
        }
        self.has_this = !definition.is_static() && !self.m.is_in_extension_block(member);
        children.extend(
            body.map(|body| self.function_body(body, returns, Header::of(declaration).modifiers)),
        );
        children
    }

    fn member_initializer(&mut self, member: MemberId, value: Node<'t>) -> BoundId {
        let m = self.m;
        if !m.member(member).is_static() {
            self.declare_primary_parameters();
        }
        let ty = m.signature(member).ty;
        self.in_enum_value = m.type_def(m.member(member).owner).kind == TypeKind::Enum;
        let target = m
            .enum_underlying(ty)
            .filter(|_| self.in_enum_value)
            .map_or(ty, |known| self.cx.ty(known));
        self.initial_value(value, target)
    }

    fn top_level(&mut self, unit: Node<'t>) -> Vec<BoundId> {
        let strings = self.m.array_of(self.cx.ty(Known::String), 1);
        self.locals.declare_parameter("args".into(), None, strings);
        self.function = Function::Returning(self.cx.ty(Known::Int));
        let statements: Vec<_> = unit
            .children()
            .filter(|child| child.kind() == Kind::GlobalStatement)
            .flat_map(Node::children)
            .collect();
        self.statement_list(statements.into_iter()).into_vec()
    }
}
