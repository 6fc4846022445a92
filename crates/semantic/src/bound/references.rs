//! What a bound node says of the symbol that it refers to, or failed to find.

use sharpsight_syntax::Span;
use smallvec::SmallVec;

use crate::bind::Mistake;
use crate::{Cause, MemberId, MemberRef, Name, RefKind, TyList};

/// A use of a method, a constructor, an indexer or an operator, spelled or not. Its operands are in
/// [`Bound::Call`](super::Bound::Call).
#[derive(Clone, Debug)]
pub struct Call {
    pub target: MemberRef,
    pub role: Role,
    /// The position that `role` describes: for `new Cart()`, that of the keyword.
    pub at: u32,
    /// The text that stands for the member: for `new Cart()`, the `Cart`.
    pub site: Span,
    pub has_receiver: bool,
    /// Whether the first argument is written as a receiver. The receiver of an extension block's
    /// member comes before the member's own parameters.
    pub is_extension: bool,
    /// Whether arguments fill a `params` parameter one by one.
    pub is_expanded: bool,
    /// There is one for each argument, in source order.
    pub arguments: SmallVec<[ArgumentBinding; 4]>,
}

/// Where an argument goes, and how it is passed.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentBinding {
    /// A position among the target's parameters.
    pub parameter: u16,
    pub ref_kind: RefKind,
}

/// How the source refers to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Name,
    /// `var`, for the type that it stands for.
    Var,
    /// A name in a doc comment.
    Doc,
    /// A constructor, by a creation, an attribute, a constructor's initializer or a primary base
    /// call.
    New,
    Index,
    Operator,
    Convert,
    Deconstruct,
    /// `GetEnumerator`.
    Foreach,
    /// `GetAwaiter`.
    Await,
    /// An element of a collection initializer.
    Add,
    Query,
    /// Any other member that a construct calls: `MoveNext`, `Current`, `Dispose`, `GetResult`,
    /// `Length`, `Slice`, `Invoke`, `operator true`, a base constructor, a collection expression's
    /// `Add` or builder.
    Implicit,
}

/// A name, a call or an operator that could not be bound.
#[derive(Clone, Debug, PartialEq)]
pub struct Unresolved {
    /// What was looked for: a written name, `.ctor`, `this[]`, `GetEnumerator` or `op_Addition`. It
    /// is empty if nothing was.
    pub name: Name,
    pub site: Span,
    pub role: Role,
    pub cause: Cause,
    /// If there are any, these are the only members that it can mean.
    pub candidates: Vec<MemberId>,
    /// The type arguments that are written after the name in an expression.
    pub type_args: TyList,
    /// What is wrong with the code, unless the reason lies elsewhere, as with an operand of unknown
    /// type.
    pub(crate) mistake: Option<Mistake>,
}

impl Unresolved {
    pub(crate) fn new(name: Name, site: Span, role: Role, cause: Cause) -> Self {
        let type_args = TyList::new();
        Self { name, site, role, cause, candidates: Vec::new(), type_args, mistake: None }
    }

    pub(crate) fn because(self, mistake: Mistake) -> Self {
        Self { mistake: Some(mistake), ..self }
    }
}
