//! What overload resolution is asked: the arguments of a call, and how the call is written.

use sharpsight_syntax::Span;
use smallvec::SmallVec;

use crate::{BoundId, Name, RefKind, Ty};

#[derive(Clone, Copy)]
pub(in crate::bind) struct Argument {
    /// It is not converted yet, and may be pending, as a lambda is.
    pub value: BoundId,
    /// The `count` of `count: 1`, and where it is written.
    pub name: Option<(Name, Span)>,
    pub ref_kind: RefKind,
}

impl Argument {
    /// A positional argument that is passed by value.
    pub fn of(value: BoundId) -> Argument {
        Argument { value, name: None, ref_kind: RefKind::None }
    }
}

pub(in crate::bind) type Arguments = SmallVec<[Argument; 4]>;

/// Which members the receiver of a call lets it mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::bind) enum Admits {
    /// `Cart.Add(1)`, or `Add(1)` in a static member.
    StaticOnly,
    /// `cart.Add(1)`
    InstanceOnly,
    /// `Add(1)` in an instance member, which may mean a static member too.
    Either,
}

impl Admits {
    pub fn member(self, is_static: bool) -> bool {
        match self {
            Admits::StaticOnly => is_static,
            Admits::InstanceOnly => !is_static,
            Admits::Either => true,
        }
    }
}

/// What a method must return to become a delegate.
#[derive(Clone, Copy)]
pub(in crate::bind) struct Returns {
    pub ref_kind: RefKind,
    pub ty: Ty,
}

#[derive(Clone, Copy)]
pub(in crate::bind) struct Request<'a> {
    pub arguments: &'a [Argument],
    /// Those that are written. If there are none, a generic candidate's are inferred.
    pub type_args: &'a [Ty],
    pub admits: Admits,
    /// Whether the first argument is the receiver of an extension.
    pub is_extension: bool,
    /// Whether a method group is being converted to a delegate, whose parameters are then the
    /// arguments. No parameter of a candidate is optional or `params` for that.
    pub is_conversion: bool,
    pub returns: Option<Returns>,
}

impl<'a> Request<'a> {
    /// An ordinary call, of a static or an instance member.
    pub fn new(arguments: &'a [Argument]) -> Self {
        Request {
            arguments,
            type_args: &[],
            admits: Admits::Either,
            is_extension: false,
            is_conversion: false,
            returns: None,
        }
    }

    /// The same call as the static one that an extension would make of it. `arguments` start with
    /// the receiver.
    pub fn as_extension(self, arguments: &'a [Argument]) -> Self {
        Request { arguments, is_extension: true, admits: Admits::Either, ..self }
    }

    /// The arguments, after the receiver of an extension.
    pub fn arguments_after(&self, receiver: BoundId) -> Arguments {
        std::iter::once(Argument::of(receiver)).chain(self.arguments.iter().copied()).collect()
    }
}
