//! What a diagnostic takes for granted.

use crate::{Name, Ty};

/// What must be so for a problem to be real. Where a missing package, a source generator or a file
/// that does not parse could make it false, the problem is only a doubt.
///
/// Beside its premise, every problem takes the types in its fields to be complete: to have no
/// other base, interface or member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// It is a syntax error, which nothing unseen can explain.
    Syntax,
    /// Nothing. It follows from what is written, as a member that is declared twice does, and no
    /// further part of a type would undo it.
    Written,
    /// Nothing but the types and members in its fields. This is the usual premise, and also that of
    /// a problem which has no such fields.
    Types,
    /// The project's settings, such as its language version, are those that were read. A missing
    /// package or import could set others.
    Settings,
    /// The base classes of a type have no other members.
    NothingInherited { by: Ty },
    /// The types around, and those of `using static`, have no other member of the name.
    NoValue,
    /// No other type or namespace of the name is in scope, nor any such member.
    NoType(NameUse),
    /// The namespace before the dot has nothing else.
    NotInNamespace { namespace: Name },
    /// No package, generator or markup supplies a `Main`.
    NoEntryPoint,
    /// No package supplies a type that the compiler needs, such as `IsExternalInit`.
    NoPolyfill,
    /// The type has no other member of the name, not even by extension.
    NoMember { receiver: Ty, access: MemberAccess },
    /// Like `NoMember`, where the type is known to have the member, out of reach.
    NoAccessibleMember { receiver: Ty, access: MemberAccess },
    /// Like `NoMember` for a call, where a lambda is passed for an interface. Packages add just
    /// such overloads, as System.Reactive does for `IObservable.Subscribe`.
    NoOverloadForLambda { receiver: Ty },
}

impl Premise {
    /// The premise for a method group that is not called. No further overload would help there,
    /// but only a field or a property of its name.
    pub(crate) fn without_call(self) -> Self {
        match self {
            Self::NoMember { receiver, access: MemberAccess::Call } => {
                Self::NoMember { receiver, access: MemberAccess::Value }
            }
            other => other,
        }
    }
}

/// What a simple name could mean where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameUse {
    /// `Cart cart;`
    Type,
    /// `[Audited]`, which may be `AuditedAttribute`.
    Attribute,
    /// `Cart.Count`
    TypeOrValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberAccess {
    /// `Cart.Empty` or `Cart.Create()`
    Static,
    /// `new Cart()`
    Constructor,
    /// `cart.Total`
    Value,
    /// `cart.Add(1)`
    Call,
}
