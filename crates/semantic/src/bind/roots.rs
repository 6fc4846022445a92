//! The root of each kind of site: which parameters are in scope there, and what is bound.

use sharpsight_syntax::{AccessorKind, Kind, Node, Shape};

use super::{Binder, BodyKind, BodySite, Function};
use crate::declared::Header;
use crate::{BoundId, BoundKind, Known, MemberId, MemberKind, TypeKind};

impl<'t> Binder<'_, 't> {
    /// Binds all of a site. `code` is its parsed body or initializer, if it has one.
    pub(super) fn root(
        &mut self,
        declaration: Node<'t>,
        site: &BodySite,
        code: Option<Node<'t>>,
    ) -> BoundId {
        self.declare_extension_receiver();
        let parts = match (site.kind, self.member, code) {
            (BodyKind::Directives, ..) => self.directives(declaration),
            (BodyKind::Header, ..) => self.header(declaration, site.place),
            (BodyKind::Doc { owner_at }, ..) => self.doc_comment(declaration, owner_at),
            (BodyKind::TopLevel, ..) => self.top_level(declaration),
            (BodyKind::Code { accessor }, Some(member), body) => {
                let accessor = accessor.map(|id| declaration.tree().node(id));
                self.member_code(member, declaration, accessor, body)
            }
            (BodyKind::Initializer, Some(member), Some(value)) => {
                vec![self.member_initializer(member, value)]
            }
            (BodyKind::Code { .. } | BodyKind::Initializer, ..) => Vec::new(),
        };
        self.add(BoundKind::Root, site.span, None, parts)
    }

    pub(super) fn declare_parameters(&mut self, member: MemberId) {
        // Both parts of a partial method share the parameters of the defining one.
        let owner = Some(self.m.defining_part(member));
        for parameter in &self.m.signature(member).parameters {
            self.locals.declare_parameter(parameter.name, owner, parameter.ty);
        }
    }

    /// In an initializer and in the arguments of a base class, a parameter of the primary
    /// constructor hides a member of the same name. Elsewhere the member comes first.
    pub(super) fn declare_primary_parameters(&mut self) {
        if let Some(constructor) = self.cx.within.and_then(|ty| self.m.primary_constructor(ty)) {
            self.declare_parameters(constructor);
        }
    }

    /// The `text` of `extension(string text) { ... }` is in scope in the whole block.
    fn declare_extension_receiver(&mut self) {
        if let Some(block) = self.cx.within
            && self.m.type_def(block).kind == TypeKind::Extension
        {
            let receiver = self.m.receiver(block);
            self.locals.declare_parameter(receiver.name, None, receiver.ty);
        }
    }

    /// Binds the body of a member or of one of its accessors. A constructor's call of `base` or
    /// `this` comes first.
    fn member_code(
        &mut self,
        member: MemberId,
        declaration: Node<'t>,
        accessor: Option<Node<'t>>,
        body: Option<Node<'t>>,
    ) -> Vec<BoundId> {
        let definition = self.m.member(member);
        let mut returns = self.m.signature(member).ty;
        self.declare_parameters(member);
        if accessor.is_some_and(takes_value) {
            self.locals.declare_parameter("value".into(), Some(member), returns);
            returns = self.cx.ty(Known::Void);
        }
        let mut parts = Vec::new();
        if definition.kind == MemberKind::Constructor && !definition.is_static() {
            parts.extend(self.constructor_initializer(declaration));
        }
        // The arguments of that call cannot use `this`, so it is only allowed from here on.
        self.has_this = !definition.is_static() && !self.m.is_in_extension_block(member);
        if let Some(body) = body {
            parts.push(self.function_body(body, returns, Header::of(declaration).modifiers));
        }
        parts
    }

    /// Binds the value of a field, a property, a constant or an enum's member.
    fn member_initializer(&mut self, member: MemberId, value: Node<'t>) -> BoundId {
        let m = self.m;
        if !m.member(member).is_static() {
            self.declare_primary_parameters();
        }
        self.in_enum_value = m.type_def(m.member(member).owner).kind == TypeKind::Enum;
        let declared = m.signature(member).ty;
        let target = match m.enum_underlying(declared) {
            Some(underlying) if self.in_enum_value => self.cx.ty(underlying),
            // The brackets of a fixed-size buffer hold its length.
            _ if m.is_fixed_buffer(member) => self.cx.ty(Known::Int),
            _ => declared,
        };
        self.initial_value(value, target)
    }

    /// Binds the top-level statements of a file, as the body of `int Main(string[] args)`.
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

/// Whether an accessor has the parameter `value`, as all but `get` do.
fn takes_value(accessor: Node<'_>) -> bool {
    !matches!(accessor.shape(), Shape::Accessor { kind: AccessorKind::Get, .. })
}
