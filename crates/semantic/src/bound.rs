//! The bound form: one typed tree for each body, shaped like the source, with everything implicit
//! made explicit.

mod layout;
mod shape;

pub use shape::Bound;
use sharpsight_syntax::{BinaryOp, Kind, Span, UnaryOp};
use smallvec::SmallVec;

use crate::{
    Cause, Constant, ConversionKind, MemberId, MemberRef, Name, NamespaceRef, RefKind, Symbol, Ty,
    Use,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoundId(pub(crate) u32);

pub type Children = SmallVec<[BoundId; 4]>;

/// It holds spans but no syntax, so it outlives the tree of the body.
#[derive(Debug)]
pub struct Body {
    /// Trial bindings of lambdas leave nodes here that the root does not reach.
    pub(crate) nodes: Vec<BoundNode>,
    pub root: BoundId,
    /// Where the body's text has syntax errors.
    pub syntax_errors: Vec<Span>,
}

impl std::ops::Index<BoundId> for Body {
    type Output = BoundNode;

    fn index(&self, id: BoundId) -> &BoundNode {
        &self.nodes[id.0 as usize]
    }
}

impl Body {
    /// Every node of the body, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = BoundId> {
        self.subtree(self.root)
    }

    /// A node and all below it, parents first. Chains can be of any length, so walk them with this
    /// or by a loop, and not by recursion.
    pub fn subtree(&self, top: BoundId) -> impl Iterator<Item = BoundId> {
        let mut stack = vec![top];
        std::iter::from_fn(move || {
            let id = stack.pop()?;
            stack.extend(self.children(id).rev());
            Some(id)
        })
    }

    /// The parts of a node in source order, for a walk that treats them all alike. To tell one part
    /// from another, use [`Body::shape`].
    pub fn children(&self, id: BoundId) -> impl DoubleEndedIterator<Item = BoundId> + Clone {
        self[id].children.iter().copied()
    }
}

#[derive(Clone, Debug)]
pub struct BoundNode {
    pub kind: BoundKind,
    /// Parentheses around an expression are part of it.
    pub span: Span,
    /// None for a statement. For a pattern, the type that it narrows to.
    pub ty: Option<Ty>,
    pub constant: Option<Constant>,
    /// In source order.
    pub children: Children,
    /// The names in its own syntax that are no nodes: types, namespaces, labels and the names of
    /// arguments.
    pub mentions: Vec<Use>,
    /// Whether it, or a node below it, has an error.
    pub broken: bool,
}

#[derive(Clone, Debug)]
pub enum BoundKind {
    /// A construct that means no more than its syntax says. Its children are those of the syntax,
    /// without types; where an optional one before the last is missing, `Absent` keeps its place.
    Syntax(Kind),
    Root,
    NamespaceName,
    MethodGroup,
    RelationalPattern(BinaryOp),
    BinaryPattern {
        is_and: bool,
    },
    Absent,
    /// A value that an implicit call gets from the construct around it, such as the collection of a
    /// `foreach`.
    Placeholder,
    /// A type where an expression could stand.
    Type,
    Namespace(NamespaceRef),
    /// A use of a local, a parameter or a range variable.
    Variable {
        symbol: Symbol,
        site: Span,
    },
    /// Declares a local or a parameter; the child, if any, initializes it.
    Declare(Symbol),
    Discard,
    /// A field, a property or an event; the child, if any, is the receiver.
    Member {
        member: MemberRef,
        site: Span,
        role: Role,
    },
    /// An element of a tuple or of an anonymous type; the child is the receiver.
    Element {
        name: Name,
        site: Span,
    },
    Call(Box<Call>),
    /// A method group that became a delegate or a function pointer; the child, if any, is the
    /// receiver.
    MethodReference {
        method: MemberRef,
        site: Span,
    },
    /// A conversion that the language defines. A user-defined one is a `Call`.
    Convert {
        kind: ConversionKind,
        is_cast: bool,
    },
    /// Operators that the language defines. User-defined ones are `Call`s.
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Target and value. For a compound assignment the value is the operation, on a `Placeholder`
    /// and the right operand; so it is for a user-defined `++` or `--`.
    Assign {
        compound: bool,
    },
    NameOf,
    /// The written attributes and types, the parameters' `Declare`s, then the body. An expression
    /// body is wrapped in a `Return` unless it is a statement.
    Lambda,
    /// The attributes and types of its signature, then the body.
    LocalFunction(MemberId),
    /// What could not be bound; the children are the operands that could.
    Unresolved(Box<Unresolved>),
    /// An expression whose meaning depends on the type that it is converted to. Never in a finished
    /// body.
    Pending(u32),
}

/// A use of a method, constructor, indexer or operator, spelled or not. Its children are the
/// receiver if `has_receiver`, one for each of `arguments`, and then an object's initializer. An
/// extension's receiver is its first argument.
#[derive(Clone, Debug)]
pub struct Call {
    pub target: MemberRef,
    pub role: Role,
    /// The position that `role` describes.
    pub at: u32,
    /// The text that stands for the member.
    pub site: Span,
    pub has_receiver: bool,
    /// Whether the first argument is written as a receiver. The receiver of an extension block's
    /// member comes before the member's own parameters.
    pub is_extension: bool,
    /// Whether arguments fill a `params` parameter one by one.
    pub is_expanded: bool,
    pub arguments: SmallVec<[ArgumentBinding; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArgumentBinding {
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

#[derive(Clone, Debug, PartialEq)]
pub struct Unresolved {
    /// What was looked for: a written name, `.ctor`, `this[]`, `GetEnumerator`, `op_Addition`.
    /// Empty if nothing was.
    pub name: Name,
    pub site: Span,
    pub role: Role,
    pub cause: Cause,

    /// When not empty, the only members that it can mean.
    pub candidates: Vec<MemberId>,
    /// Those written after the name in an expression.
    pub type_args: crate::TyList,
    /// What is wrong with the code, unless the reason lies elsewhere, as with an operand of unknown
    /// type.
    pub(crate) mistake: Option<crate::bind::Mistake>,
}

impl Unresolved {
    pub(crate) fn new(name: Name, site: Span, role: Role, cause: Cause) -> Self {
        let type_args = crate::TyList::new();
        Self { name, site, role, cause, candidates: Vec::new(), type_args, mistake: None }
    }

    pub(crate) fn because(self, mistake: crate::bind::Mistake) -> Self {
        Self { mistake: Some(mistake), ..self }
    }
}
