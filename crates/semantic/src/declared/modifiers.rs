//! Which modifiers a declaration may have. One that it may not have is an error and means nothing:
//! a `static interface` is an ordinary interface.

use sharpsight_syntax::{Kind, Modifiers as M, Node, OverloadedOp, Shape, TypeDeclKind};

use super::Header;
use crate::TypeKind;

pub(crate) const ACCESS: M = M::PUBLIC.union(M::PRIVATE).union(M::PROTECTED).union(M::INTERNAL);

/// The modifiers that make a call depend on the type of its receiver.
pub(crate) const DISPATCH: M = M::VIRTUAL.union(M::ABSTRACT).union(M::OVERRIDE);

pub(crate) fn allowed_on_type(node: Node<'_>, is_nested: bool) -> M {
    let of_kind = match node.shape() {
        Shape::TypeDecl { kind, .. } => match kind {
            TypeDeclKind::Class => M::PARTIAL | M::UNSAFE | M::ABSTRACT | M::SEALED | M::STATIC,
            TypeDeclKind::Record => M::PARTIAL | M::UNSAFE | M::ABSTRACT | M::SEALED,
            TypeDeclKind::Struct => M::PARTIAL | M::UNSAFE | M::READONLY | M::REF,
            TypeDeclKind::RecordStruct => M::PARTIAL | M::UNSAFE | M::READONLY,
            TypeDeclKind::Interface => M::PARTIAL | M::UNSAFE,
            TypeDeclKind::Enum => M::empty(),
        },
        Shape::Delegate { .. } => M::UNSAFE,
        _ => return M::empty(),
    };
    of_kind | ACCESS | M::FILE | only_if(is_nested, M::NEW)
}

/// `owner` is the kind of type that declares the member.
pub(crate) fn allowed_on_member(node: Node<'_>, header: &Header<'_>, owner: TypeKind) -> M {
    let in_interface = owner == TypeKind::Interface;
    let is_explicit = header.interface.is_some();
    let inheritable = match owner {
        _ if is_explicit => only_if(in_interface, M::ABSTRACT),
        TypeKind::Extension => M::empty(),
        TypeKind::Interface => M::NEW | M::SEALED | M::ABSTRACT | M::VIRTUAL,
        _ => M::NEW | M::SEALED | DISPATCH,
    };
    let function = M::UNSAFE | M::EXTERN | only_if(!is_explicit, ACCESS);
    let instance = function | inheritable | only_if(owner == TypeKind::Struct, M::READONLY);
    match node.shape() {
        Shape::Method { .. } => instance | M::STATIC | M::PARTIAL | M::ASYNC,
        Shape::Constructor { .. } if header.modifiers.contains(M::STATIC) => function | M::STATIC,
        Shape::Constructor { .. } => function | M::PARTIAL,
        Shape::Destructor { .. } => M::UNSAFE | M::EXTERN,
        Shape::Operator { .. } if is_assigning_operator(node) => instance,
        Shape::Operator { .. } | Shape::Conversion { .. } => {
            function | M::STATIC | only_if(in_interface, inheritable - M::NEW)
        }
        Shape::Property { params: Some(_), .. } => instance | M::PARTIAL,
        Shape::Property { is_event: true, .. } | Shape::Field { is_event: true, .. } => {
            instance | M::STATIC | M::PARTIAL
        }
        Shape::Property { .. } => {
            let is_set_on_creation = matches!(owner, TypeKind::Class | TypeKind::Struct)
                && !is_explicit
                && !header.modifiers.contains(M::STATIC);
            instance | M::STATIC | M::PARTIAL | only_if(is_set_on_creation, M::REQUIRED)
        }
        Shape::Field { modifiers, ty, .. } => ACCESS | M::NEW | allowed_on_field(modifiers, ty),
        _ => M::empty(),
    }
}

fn allowed_on_field(written: M, ty: Node<'_>) -> M {
    let required = only_if(!written.contains(M::STATIC), M::REQUIRED);
    if written.contains(M::FIXED) {
        M::FIXED | M::UNSAFE
    } else if ty.kind() == Kind::RefType {
        M::READONLY | M::UNSAFE | required
    } else if written.contains(M::CONST) {
        M::CONST | M::STATIC
    } else {
        M::STATIC | M::READONLY | M::VOLATILE | M::UNSAFE | required
    }
}

/// The written modifiers of a member that count. Outside an interface, a static member is never
/// virtual.
pub(crate) fn modifiers_in_effect(node: Node<'_>, header: &Header<'_>, owner: TypeKind) -> M {
    let allowed = header.modifiers & allowed_on_member(node, header, owner);
    allowed - only_if(allowed.contains(M::STATIC) && owner != TypeKind::Interface, DISPATCH)
}

/// Whether it declares an operator that changes its receiver, as `void operator +=(int count)` and
/// `void operator ++()` do.
pub(crate) fn is_assigning_operator(node: Node<'_>) -> bool {
    match node.shape() {
        Shape::Operator {
            op: OverloadedOp::Increment | OverloadedOp::Decrement, params, ..
        } => params.is_empty(),
        Shape::Operator { op, .. } => op >= OverloadedOp::AddAssign,
        _ => false,
    }
}

fn only_if(condition: bool, modifiers: M) -> M {
    if condition { modifiers } else { M::empty() }
}
