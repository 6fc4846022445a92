//! The compiler's errors in a body or a declaration, as far as the model shows them.
//!
//! A fault holds if the model is all there is. Its [`Premise`] says what else, such as a missing
//! package or a source generator, would undo it; whoever knows the project decides. What follows
//! from an unknown type is no fault.

mod bodies;
mod declarations;
mod members;
mod remedies;

pub use remedies::InScope;
use sharpsight_syntax::Span;

use crate::{MemberId, Name, Place, Ty, TyList, TypeId};

#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Span,
    /// The compiler's number: 103 for CS0103.
    pub code: u16,
    pub premise: Premise,
    /// What was looked for, or the parameter at fault; for a syntax error, its message.
    pub name: Name,
    /// The types that it speaks of, whose bases and members it takes to be complete.
    pub types: TyList,
    pub members: Vec<MemberId>,
    /// The declaration that it lies in.
    pub place: Place,
    pub within: Option<TypeId>,
}

/// What a fault takes for granted, beside its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// The text alone decides.
    Syntax,
    /// No more than the types.
    Types,
    /// The types around, and those of `using static`, have no other member of the name.
    NoValue,
    /// No other type or namespace of the name is in scope, nor any such member.
    NoType { is_attribute: bool },
    /// The namespace has nothing else.
    NotIn(Name),
    /// The type has no other member of the name, not even by extension.
    NoMember { receiver: Ty, access: MemberAccess },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberAccess {
    /// Through the type's name.
    Static,
    Constructor,
    Value,
    Call,
}

impl Fault {
    fn new(span: Span, code: u16, place: Place, within: Option<TypeId>) -> Self {
        let (name, types, members) = Default::default();
        Self { span, code, premise: Premise::Types, name, types, members, place, within }
    }

    fn given(self, premise: Premise) -> Self {
        Self { premise, ..self }
    }

    fn named(self, name: Name) -> Self {
        Self { name, ..self }
    }

    fn of_types(self, types: impl IntoIterator<Item = Ty>) -> Self {
        Self { types: types.into_iter().collect(), ..self }
    }

    fn of_members(self, members: impl IntoIterator<Item = MemberId>) -> Self {
        Self { members: members.into_iter().collect(), ..self }
    }
}
