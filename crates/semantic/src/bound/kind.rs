//! What the binder stores to say which construct a node is.

use sharpsight_syntax::{BinaryOp, Span, UnaryOp};

use super::{Call, Role, Unresolved};
use crate::{ConversionKind, MemberId, MemberRef, Name, NamespaceRef, Symbol};

/// Each variant stands for the variant of [`Bound`](super::Bound) with the same name, which
/// describes it. It holds what is known of the construct besides its children, and `layout.rs` has
/// the order of those.
#[derive(Clone, Debug)]
pub(crate) enum BoundKind {
    // The root, and the parts of a declaration.
    Root,
    Attribute,
    Parameter,
    ConstraintClause,
    UsingDirective,
    NamespaceName,
    DocReference,

    // Statements.
    Absent,
    Empty,
    Block,
    ExpressionStatement,
    LocalDeclaration,
    LocalFunction(MemberId),
    If,
    Switch,
    SwitchSection,
    CaseLabel,
    DefaultLabel,
    While,
    Do,
    For,
    ForEach,
    Enumeration,
    Break,
    Continue,
    Goto {
        label_at: u32,
    },
    GotoCase,
    GotoDefault,
    Labeled,
    Return,
    ThrowStatement,
    YieldReturn,
    YieldBreak,
    Try,
    Catch,
    CheckedStatement,
    Unsafe,
    Lock,
    Using,
    UsingDeclaration,
    Fixed,

    // Names and members.
    Type,
    Namespace(NamespaceRef),
    Variable {
        symbol: Symbol,
        site: Span,
    },
    Declare(Symbol),
    Discard,
    This,
    Base,
    BackingField,
    Placeholder,
    Member {
        member: MemberRef,
        site: Span,
        role: Role,
    },
    Element {
        name: Name,
        site: Span,
    },
    MethodReference {
        method: MemberRef,
        site: Span,
    },
    MethodGroup,

    // Calls.
    Call(Box<Call>),
    IndirectCall,
    ArrayAccess,
    CountedAccess,
    ConditionalAccess,
    Await,
    Lambda,
    Query,
    IdentitySelect,

    // Operators that the language defines.
    Literal,
    Default,
    InterpolatedString,
    Interpolation,
    Convert {
        kind: ConversionKind,
        is_cast: bool,
    },
    Unary(UnaryOp),
    Binary(BinaryOp),
    TupleEquality,
    Conditional,
    SwitchExpression,
    SwitchArm,
    Range,
    Is,
    As,
    TypeOf,
    SizeOf,
    NameOf,
    Throw,
    Ref,
    MakeRef,
    RefTypeOf,
    RefValue,

    // Assignment.
    Assign,
    CompoundAssign,
    CastBack,
    InPlaceAssign,
    Deconstructed,

    // Creation.
    DelegateCreation,
    TypeParameterCreation,
    ArrayCreation {
        is_inferred: bool,
    },
    StackAlloc,
    AnonymousObject,
    Tuple,
    With,
    Initializer,
    NestedInitializer,
    Collection {
        has_creation: bool,
    },
    Spread,

    // Patterns.
    DiscardPattern,
    ConstantPattern,
    RelationalPattern(BinaryOp),
    TypePattern,
    DeclarationPattern,
    VarPattern,
    DesignationList,
    NotPattern,
    BinaryPattern {
        is_and: bool,
    },
    RecursivePattern,
    Subpattern,
    ListPattern,
    Gap,
    SlicePattern,

    Unresolved(Box<Unresolved>),
    /// The number is a position in the binder's list of pending expressions.
    Pending(u32),
}
