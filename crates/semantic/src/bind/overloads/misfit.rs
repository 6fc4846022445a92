//! What can be wrong with a call to which no candidate applies. [`blame`](super::blame) works it
//! out, and the rules word it.

use sharpsight_syntax::Span;

use crate::bind::{GroupFlaw, LambdaFlaw};
use crate::{BoundId, MemberId, MemberRef, Name, RefKind, Ty, TyList};

/// The candidate that comes nearest, and why it does not apply.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Misfit {
    pub candidate: MemberId,
    pub reason: Reason,
}

/// Why one candidate does not apply. `given` holds the types of all the arguments, and the written
/// type arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reason {
    /// It would apply if it were accessible.
    Inaccessible,
    /// These lambdas have errors in their bodies, each as the type beside it. Those errors are all
    /// that is said of the call.
    LambdaBodies(Vec<(BoundId, Ty)>),
    /// It would apply if there were an instance to call it on.
    NeedsInstance {
        given: TyList,
    },
    /// It would apply if it were called on its type.
    IsStatic {
        given: TyList,
    },
    /// It does not return what the delegate does, to which its group is converted.
    OtherResult {
        returns: Ty,
    },
    /// `method` has the type arguments that were written or inferred.
    UnmetConstraints {
        method: MemberRef,
        given: TyList,
    },
    BadArguments(Vec<BadArgument>),
    NotInferred {
        given: TyList,
    },
    /// It is a generic extension method, and the receiver has nothing in common with what it
    /// extends: `5.First()`.
    OtherReceiver,
    MissingArgument {
        parameter: Name,
    },
    BadName(BadName),
    ArgumentCount,
    TypeArgumentCount,
}

/// An argument that cannot be passed to its parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BadArgument {
    pub flaw: Flaw,
    pub value: BoundId,
    pub parameter: Name,
    pub to: Ty,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flaw {
    NoConversion,
    /// It is the receiver of an extension of some other type.
    Receiver,
    LacksKeyword(RefKind),
    NeedlessKeyword(RefKind),
    Lambda(LambdaFlaw),
    Group(GroupFlaw),
    /// It is a collection expression, whose conversion says what is wrong.
    Collection,
}

/// The name of an argument that cannot be used as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BadName {
    pub flaw: NameFlaw,
    pub name: Name,
    pub site: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NameFlaw {
    /// `Add(count: 1, count: 2)`
    Repeated,
    /// `Add(1, count: 2)`
    AlreadyGiven,
    NoSuchParameter,
    /// `Put(second: 2, 1)`
    OutOfPlace,
}

impl Reason {
    /// How far the candidate is from applying. The compiler reports the first of the nearest.
    pub(super) fn distance(&self) -> u8 {
        match self {
            Reason::Inaccessible | Reason::LambdaBodies(_) => 0,
            Reason::NeedsInstance { .. } | Reason::IsStatic { .. } => 1,
            Reason::OtherResult { .. } => 2,
            Reason::UnmetConstraints { .. } => 3,
            Reason::BadArguments(_) => 4,
            Reason::NotInferred { .. } => 5,
            Reason::OtherReceiver => 6,
            Reason::BadName(BadName { flaw: NameFlaw::Repeated, .. }) => 7,
            Reason::MissingArgument { .. } => 8,
            Reason::BadName(BadName { flaw: NameFlaw::AlreadyGiven, .. }) => 9,
            Reason::BadName(BadName { flaw: NameFlaw::NoSuchParameter, .. }) => 10,
            Reason::ArgumentCount => 11,
            Reason::BadName(BadName { flaw: NameFlaw::OutOfPlace, .. }) => 12,
            Reason::TypeArgumentCount => 13,
        }
    }

    /// The arguments that show their errors once they are converted, each with its type.
    pub(in crate::bind) fn telling_conversions(&self) -> Vec<(BoundId, Ty)> {
        match self {
            Reason::LambdaBodies(lambdas) => lambdas.clone(),
            Reason::BadArguments(arguments) => arguments
                .iter()
                .filter(|argument| argument.flaw == Flaw::Collection)
                .map(|argument| (argument.value, argument.to))
                .collect(),
            _ => Vec::new(),
        }
    }
}
