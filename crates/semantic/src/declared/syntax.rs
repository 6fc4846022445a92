//! One view of all the declarations that have a name or a signature.

use sharpsight_syntax::{self as syntax, Ident, List, Modifiers, Node, Shape, Span};

use super::modifiers::ACCESS;
use crate::{Access, Name, RefKind, Variance};

#[derive(Clone, Copy, Default)]
pub(crate) struct Header<'t> {
    pub attributes: Option<List<'t>>,
    pub modifiers: Modifiers,
    pub ty: Option<Node<'t>>,
    pub interface: Option<Node<'t>>,
    pub ident: Option<Ident<'t>>,
    /// Where the compiler locates the symbol.
    pub name_span: Span,
    pub type_params: Option<List<'t>>,
    pub params: Option<List<'t>>,
    pub bases: Option<List<'t>>,
    pub constraints: Option<List<'t>>,
    pub members: Option<List<'t>>,
    pub body: Option<Node<'t>>,
}

pub(crate) fn each<'t>(list: Option<List<'t>>) -> impl Iterator<Item = Node<'t>> {
    list.into_iter().flatten()
}

impl<'t> Header<'t> {
    pub fn of(node: Node<'t>) -> Header<'t> {
        let marked = |attributes, modifiers, name_span| Header {
            attributes: Some(attributes),
            modifiers,
            name_span,
            ..Header::default()
        };
        let named = |attributes, modifiers, name: Ident<'t>| Header {
            ident: Some(name),
            ..marked(attributes, modifiers, name.span())
        };
        match node.shape() {
            Shape::TypeDecl {
                attributes,
                modifiers,
                name,
                type_params,
                params,
                bases,
                constraints,
                members,
                ..
            } => Header {
                type_params: Some(type_params),
                params,
                bases: Some(bases),
                constraints: Some(constraints),
                members: Some(members),
                ..named(attributes, modifiers, name)
            },
            Shape::Delegate {
                attributes,
                modifiers,
                return_type,
                name,
                type_params,
                params,
                constraints,
            } => Header {
                ty: Some(return_type),
                type_params: Some(type_params),
                params: Some(params),
                constraints: Some(constraints),
                ..named(attributes, modifiers, name)
            },
            Shape::Extension {
                attributes,
                modifiers,
                keyword_at,
                type_params,
                constraints,
                members,
                ..
            } => Header {
                type_params: Some(type_params),
                constraints: Some(constraints),
                members: Some(members),
                ..marked(
                    attributes,
                    modifiers,
                    Span::new(keyword_at, keyword_at + "extension".len() as u32),
                )
            },
            Shape::Method {
                attributes,
                modifiers,
                return_type,
                interface,
                name,
                type_params,
                params,
                constraints,
                body,
            }
            | Shape::LocalFunction {
                attributes,
                modifiers,
                return_type,
                interface,
                name,
                type_params,
                params,
                constraints,
                body,
            } => Header {
                ty: Some(return_type),
                interface,
                type_params: Some(type_params),
                params: Some(params),
                constraints: Some(constraints),
                body,
                ..named(attributes, modifiers, name)
            },
            Shape::Constructor { attributes, modifiers, name, params, body, .. } => {
                Header { params: Some(params), body, ..named(attributes, modifiers, name) }
            }
            Shape::Destructor { attributes, modifiers, name, body } => {
                Header { body, ..named(attributes, modifiers, name) }
            }
            Shape::Operator {
                attributes,
                modifiers,
                return_type,
                interface,
                op_at,
                params,
                body,
                ..
            } => Header {
                ty: Some(return_type),
                interface,
                params: Some(params),
                body,
                ..marked(attributes, modifiers, Span::new(op_at, op_at + 1))
            },
            Shape::Conversion { attributes, modifiers, interface, ty, params, body, .. } => {
                Header {
                    ty: Some(ty),
                    interface,
                    params: Some(params),
                    body,
                    ..marked(attributes, modifiers, ty.span())
                }
            }
            Shape::Property {
                attributes, modifiers, ty, interface, name, params, body, ..
            } => Header {
                ty: Some(ty),
                interface,
                params,
                body,
                ..named(attributes, modifiers, name)
            },
            Shape::Field { attributes, modifiers, ty, .. } => {
                Header { ty: Some(ty), ..marked(attributes, modifiers, node.span()) }
            }
            Shape::IncompleteMember { attributes, modifiers, ty } => {
                Header { ty, ..marked(attributes, modifiers, node.span()) }
            }
            Shape::EnumMember { attributes, name, .. }
            | Shape::TypeParameter { attributes, name, .. } => {
                named(attributes, Modifiers::empty(), name)
            }
            Shape::Parameter { attributes, modifiers, ty, name, .. } => {
                Header { ty, ..named(attributes, modifiers, name) }
            }
            Shape::Accessor { attributes, modifiers, keyword_at, body, .. } => {
                Header { body, ..marked(attributes, modifiers, Span::empty(keyword_at)) }
            }
            Shape::Declarator { name, .. } => {
                Header { ident: Some(name), name_span: name.span(), ..Header::default() }
            }
            _ => Header::default(),
        }
    }

    pub fn name(&self) -> Name {
        self.ident.map(Ident::name).unwrap_or_default()
    }

    /// The accessibility that the modifiers spell. Two that do not go together are an error, and
    /// count as `public` so that no other error follows.
    pub fn access(&self) -> Option<Access> {
        let written = self.modifiers & ACCESS;
        (!written.is_empty()).then(|| spelled_access(written).unwrap_or(Access::Public))
    }
}

/// The accessibility that exactly these modifiers stand for.
pub(crate) fn spelled_access(written: Modifiers) -> Option<Access> {
    Some(match written {
        Modifiers::PUBLIC => Access::Public,
        Modifiers::PROTECTED => Access::Protected,
        Modifiers::INTERNAL => Access::Internal,
        Modifiers::PRIVATE => Access::Private,
        _ if written == Modifiers::PROTECTED | Modifiers::INTERNAL => Access::ProtectedInternal,
        _ if written == Modifiers::PROTECTED | Modifiers::PRIVATE => Access::PrivateProtected,
        _ => return None,
    })
}

pub(crate) fn type_params_of(list: Option<List<'_>>) -> impl Iterator<Item = (Name, Variance)> {
    each(list).map(|node| {
        let variance = match node.shape() {
            Shape::TypeParameter { variance: syntax::Variance::In, .. } => Variance::In,
            Shape::TypeParameter { variance: syntax::Variance::Out, .. } => Variance::Out,
            _ => Variance::Invariant,
        };
        (Header::of(node).name(), variance)
    })
}

pub(crate) fn ref_kind(written: syntax::RefKind) -> RefKind {
    match written {
        syntax::RefKind::None => RefKind::None,
        syntax::RefKind::Ref => RefKind::Ref,
        syntax::RefKind::Out => RefKind::Out,
        syntax::RefKind::In => RefKind::In,
        syntax::RefKind::RefReadonly => RefKind::RefReadonly,
    }
}

/// Splits `ref T` and `ref readonly T`.
pub(crate) fn unwrap_ref(node: Node<'_>) -> (RefKind, Node<'_>) {
    match node.shape() {
        Shape::RefType { is_readonly: true, ty } => (RefKind::RefReadonly, ty),
        Shape::RefType { ty, .. } => (RefKind::Ref, ty),
        _ => (RefKind::None, node),
    }
}

/// The last identifier of a possibly qualified name.
pub(crate) fn last_ident(node: Node<'_>) -> Option<Ident<'_>> {
    match node.shape() {
        Shape::Name { ident, .. } => Some(ident),
        Shape::MemberAccess { name, .. } | Shape::AliasQualified { name, .. } => last_ident(name),
        _ => None,
    }
}
