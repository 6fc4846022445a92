//! Where binding starts: parses the code of a site, and runs a [`Binder`] over it.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxBuildHasher;
use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};

use super::focus::needless_statements;
use super::{Binder, BodyKind, BodySite, Function, Purpose};
use crate::declared::Header;
use crate::names::Names;
use crate::{
    Body, BoundId, Constant, MemberId, Model, Place, Scopes, Symbol, Ty, TypeId, TypeKind,
};

// Trials of nested lambdas can multiply, so a site may make only so many nodes: a base allowance,
// and more for each byte of its text. That is about a hundred times what ordinary code makes.
const BASE_NODE_LIMIT: usize = 400_000;
const MAX_NODES_PER_BYTE: usize = 20;

impl Model {
    /// Binds a site of a file, given the file's current outline. Once `cancel` is set, calls are
    /// left unresolved.
    pub(crate) fn bind(&self, tree: &Tree, site: &BodySite, cancel: Option<&AtomicBool>) -> Body {
        self.bind_around(tree, site, None, cancel)
    }

    /// Like `bind`, for a search that only asks about some offsets. `focus` holds them in order,
    /// and a statement that bears on none of them comes out as `Absent`.
    pub(crate) fn bind_around(
        &self,
        tree: &Tree,
        site: &BodySite,
        focus: Option<&[u32]>,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        // An outline skips bodies, so this is where the code is parsed.
        let parsed = parse_code(tree, site);
        self.bind_for(Purpose::Meaning, tree, site, parsed.as_ref(), focus, cancel)
    }

    /// Like `bind`, but a call that fits no overload also says why. `parsed` is what
    /// [`parse_code`] gave, which the rules read too.
    pub(crate) fn bind_to_check(
        &self,
        tree: &Tree,
        site: &BodySite,
        parsed: Option<&Tree>,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        self.bind_for(Purpose::Check, tree, site, parsed, None, cancel)
    }

    fn bind_for(
        &self,
        purpose: Purpose,
        tree: &Tree,
        site: &BodySite,
        parsed: Option<&Tree>,
        focus: Option<&[u32]>,
        cancel: Option<&AtomicBool>,
    ) -> Body {
        self.bodies_bound.fetch_add(1, Ordering::Relaxed);
        let code = code_in(tree, site, parsed);
        let declaration = tree.node(site.place.node);
        let within = self.type_around(site);
        let member = match site.owner {
            Some(Symbol::Member(id)) => Some(id),
            _ => None,
        };

        let text = &tree.text()[site.span.range()];
        let mut binder = Binder::new(self.names_at(site.place, within), member, text);
        binder.cancel = cancel;
        binder.purpose = purpose;
        binder.locals.scopes = scopes_of(declaration, site, code);
        if let (Some(block), Some(focus)) = (code, focus)
            && block.kind() == Kind::Block
        {
            binder.needless = needless_statements(block, focus);
        }
        let root = binder.root(declaration, site, code);

        let all_errors = tree.errors().iter().chain(parsed.into_iter().flat_map(Tree::errors));
        let syntax_errors = all_errors
            .map(|error| error.span)
            .filter(|span| site.span.covers(Span::empty(span.start)))
            .collect();
        Body { root, syntax_errors, ..binder.body }
    }

    /// The value of a constant expression in the declaration of a type, such as the `2 * Limit` of
    /// `const long Twice = 2 * Limit;`. It is converted to `target`, if one is given.
    pub(crate) fn constant_at(
        &self,
        place: Place,
        within: TypeId,
        value: Node<'_>,
        target: Option<Ty>,
    ) -> Option<Constant> {
        let mut binder = Binder::new(self.names_at(place, Some(within)), None, "");
        binder.in_enum_value = self.type_def(within).kind == TypeKind::Enum;
        let bound = match target {
            Some(ty) => binder.value_as(value, ty),
            None => binder.value(value),
        };
        binder.node(bound).constant.clone()
    }
}

/// The body or initializer of a site, given what [`parse_code`] made of it.
pub(crate) fn code_in<'t>(
    tree: &'t Tree,
    site: &BodySite,
    parsed: Option<&'t Tree>,
) -> Option<Node<'t>> {
    match parsed {
        Some(parsed) => Some(parsed.root()),
        None => code_of(tree, site),
    }
}

/// Parses the body or initializer of a site, if the outline has skipped it.
pub(crate) fn parse_code(tree: &Tree, site: &BodySite) -> Option<Tree> {
    let code = code_of(tree, site)?;
    (code.kind() == Kind::Deferred).then(|| tree.parse_deferred(code))
}

/// The body or initializer of a site, as the outline has it.
fn code_of<'t>(tree: &'t Tree, site: &BodySite) -> Option<Node<'t>> {
    let Place { node, declarator, .. } = site.place;
    match site.kind {
        BodyKind::Code { accessor } => Header::of(tree.node(accessor.unwrap_or(node))).body,
        BodyKind::Initializer => match tree.node(declarator.unwrap_or(node)).shape() {
            Shape::Declarator { value, size, .. } => value.or(size),
            Shape::EnumMember { value, .. } | Shape::Property { value, .. } => value,
            _ => None,
        },
        BodyKind::Directives | BodyKind::Header | BodyKind::TopLevel | BodyKind::Doc { .. } => None,
    }
}

/// The scopes of all that a site binds. The member's own parameters are not among them.
fn scopes_of(declaration: Node<'_>, site: &BodySite, code: Option<Node<'_>>) -> Scopes {
    // Besides its code, these are the parts of the declaration that a site binds expressions in.
    let kinds: &[Kind] = match site.kind {
        BodyKind::Code { .. } => &[Kind::ConstructorInitializer],
        BodyKind::Header => &[Kind::Attribute, Kind::Parameter, Kind::PrimaryBase],
        BodyKind::TopLevel => &[Kind::GlobalStatement],
        BodyKind::Initializer => return Scopes::of(site.span, code),
        BodyKind::Directives | BodyKind::Doc { .. } => return Scopes::default(),
    };
    let parts = declaration.children().filter(|child| kinds.contains(&child.kind()));
    Scopes::of(site.span, parts.chain(code))
}

impl<'m> Binder<'m, '_> {
    /// `text` is that of the site. Its length sets how much work the site is allowed.
    fn new(mut names: Names<'m>, member: Option<MemberId>, text: &str) -> Self {
        let cx = names.cx;
        names.mentions = Some(Vec::new());
        if let Some(member) = member {
            names.type_params.extend(&cx.m.member(member).type_params);
        }
        let nodes = Vec::with_capacity(text.len() / 8);
        Binder {
            m: cx.m,
            cx,
            names,
            member,
            purpose: Purpose::Meaning,
            needless: Default::default(),
            text_hash: FxBuildHasher.hash_one(text),
            body: Body { nodes, root: BoundId(0), syntax_errors: Vec::new() },
            pending: Vec::new(),
            interpolated: Vec::new(),
            locals: Default::default(),
            lambdas: Default::default(),
            function: Function::None,
            has_this: false,
            is_checked: cx.compilation.input.checked_arithmetic,
            in_enum_value: false,
            conditional_receiver: None,
            switch_type: None,
            depth: 0,
            prebound: None,
            node_limit: BASE_NODE_LIMIT + MAX_NODES_PER_BYTE * text.len(),
            cancel: None,
        }
    }
}
