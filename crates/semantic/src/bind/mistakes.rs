//! What the binder found wrong where it could not bind something.
//!
//! A mistake stays on its `Unresolved` node, so one that is met in a discarded trial of a lambda is
//! never reported. It holds only what the binder knew anyway. The rules in `check/rules` turn it
//! into a diagnostic, and do the costly part, such as looking for a type of another arity.
//!
//! A node that fails only because an operand is unknown or did not parse has no mistake of its own.

use sharpsight_syntax::Span;

use super::{GroupFlaw, LambdaFlaw, Misfit, ValueMistake};
use crate::{BoundId, MemberAccess, Name, NamespaceRef, Ty};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mistake {
    /// A simple name in an expression means nothing.
    NoSuchName,
    /// A simple name in a type means nothing.
    NoSuchType,
    /// Two imported namespaces have a type of the name.
    AmbiguousName,
    /// A simple name means only members that are out of reach, such as a base's private ones.
    InaccessibleName,
    NotInNamespace {
        namespace: NamespaceRef,
    },
    NoNestedType {
        outer: Ty,
    },
    /// `System field;`
    NamespaceAsType,
    /// The `Old` of `Old::Cart` is no alias.
    NoSuchAlias,
    NoSuchLabel,
    /// `int count = Cart;`. There is no type if the name is a namespace's, or may be that of a
    /// member of an unknown base.
    TypeAsValue {
        ty: Option<Ty>,
    },

    /// A member is missing where no extension method could stand in for it: `Cart.Missing`,
    /// `base.Missing` or `new Cart { Missing = 1 }`.
    NoSuchMember {
        receiver: Ty,
        access: MemberAccess,
    },
    /// `cart.Missing`
    NoMemberOrExtension {
        receiver: Ty,
        access: MemberAccess,
    },
    InaccessibleMember {
        receiver: Ty,
        access: MemberAccess,
    },
    /// Several of the node's candidates have the name, and none hides the others.
    AmbiguousMember,
    /// `cart.Clear.Name`, where `method` is `Clear`, which is written at `site`.
    MemberOfMethod {
        method: Name,
        site: Span,
        lookup: Lookup,
    },
    /// A dot follows `null`, a lambda, or a call that returns nothing.
    MemberOfNoValue,
    /// An initializer or a pattern names a method or a nested type.
    NotFieldOrProperty {
        receiver: Ty,
    },
    /// `new Cart { 1 }`, where `Cart` is no `IEnumerable`.
    NotACollection {
        created: Ty,
    },
    NoIndexer {
        receiver: Ty,
    },
    NotEnumerable {
        collection: BoundId,
    },

    /// Several of the node's candidates apply, and none is best.
    AmbiguousCall {
        lookup: Lookup,
    },
    /// The receiver has no method of the name that can be called on it, and no extension applies.
    /// `misfit` says why not, if the body was bound to be checked and the reason is certain.
    NoMethodForReceiver {
        receiver: Ty,
        access: MemberAccess,
        misfit: Option<Box<Misfit>>,
    },
    /// No candidate applies. That is not sure where the type of an operand is unknown, although a
    /// `misfit` that is found then still holds.
    NoApplicableMember {
        lookup: Lookup,
        misfit: Option<Box<Misfit>>,
        is_sure: bool,
    },
    /// No constructor was chosen. It is sure if none applies to arguments whose types are known.
    NoConstructor {
        created: Ty,
        misfit: Option<Box<Misfit>>,
        is_sure: bool,
    },
    /// A value that is no delegate is called.
    NotCallable {
        ty: Option<Ty>,
    },

    NoImplicitConversion {
        value: BoundId,
        to: Ty,
    },
    NoExplicitConversion {
        value: BoundId,
        to: Ty,
    },
    /// A method group has no type of its own, and nothing gives it one.
    UntargetedGroup {
        lookup: Lookup,
    },
    /// Nothing gives `new()` a type.
    UntargetedNew,
    UnfitLambda {
        flaw: LambdaFlaw,
        to: Ty,
    },
    UnfitGroup {
        flaw: Box<GroupFlaw>,
        to: Ty,
    },
    /// A value has no type, or no operator applies to the node's operands.
    Value(Box<ValueMistake>),
}

impl Mistake {
    /// Why the nearest candidate of a call does not apply, if that is known.
    pub fn misfit(&self) -> Option<&Misfit> {
        match self {
            Mistake::NoMethodForReceiver { misfit, .. }
            | Mistake::NoApplicableMember { misfit, .. }
            | Mistake::NoConstructor { misfit, .. } => misfit.as_deref(),
            _ => None,
        }
    }
}

/// Where the candidates of a call were looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lookup {
    /// `Add(1)`
    SimpleName,
    /// `cart.Add(1)`, `Cart.Create()`, `cart[1]` or `new Cart()`
    Member { receiver: Ty, access: MemberAccess },
}
