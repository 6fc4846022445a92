//! The grammar table: every kind of node with its fields, in source order.
//!
//! Nodes start where Roslyn's do. Types are expressions' equals: `A.B<C>` is the same
//! `MemberAccess` in both roles. Fields named `at` or `..._at` are file offsets of tokens.
//!
//! Left operands, targets of accesses and calls, and `else` branches form chains of any length:
//! walk those by loops. All other nesting is at most [`crate::MAX_NESTING`] deep.

use crate::field::grammar;
use crate::operators::{BinaryOp, OverloadedOp, UnaryOp};
use crate::tree::{Ident, List, Node};
use crate::words::{
    AccessorKind, ConstraintKind, DeferredKind, GotoKind, InitializerKind, LambdaKind, LiteralKind,
    Modifiers, PredefinedType, RefKind, TypeDeclKind, Variance,
};

grammar! {
    /// Stands where a required node is absent.
    Missing {}
    /// A body or initializer that an outline skipped; see [`crate::Tree::parse_deferred`].
    Deferred { kind: DeferredKind, is_async: bool, in_property: bool }

    // Files and namespaces

    /// `usings` also holds extern aliases. Top-level statements are `GlobalStatement`s among the
    /// members.
    CompilationUnit { usings: List<'t>, attributes: List<'t>, members: List<'t> }
    ExternAlias { name: Ident<'t> }
    UsingDirective { is_global: bool, is_static: bool, alias: Option<Ident<'t>>, target: Node<'t> }
    Namespace { name: Node<'t>, file_scoped: bool, usings: List<'t>, members: List<'t> }
    GlobalStatement { statement: Node<'t> }
    /// Attribute lists are flattened; `target` is the list's `return`, `assembly` and so on.
    /// `args` are `Argument`s, and `NamedValue`s for `Name = value`.
    Attribute { target: Option<Ident<'t>>, name: Node<'t>, args: List<'t> }

    // Declarations

    /// `bases` are types, or a `PrimaryBase`. An enum's members are `EnumMember`s.
    TypeDecl {
        attributes: List<'t>, modifiers: Modifiers, kind: TypeDeclKind, name: Ident<'t>,
        type_params: List<'t>, params: Option<List<'t>>, bases: List<'t>, constraints: List<'t>,
        members: List<'t>,
    }
    /// `Base(args)` in a base list.
    PrimaryBase { ty: Node<'t>, args: List<'t> }
    EnumMember { attributes: List<'t>, name: Ident<'t>, value: Option<Node<'t>> }
    Delegate {
        attributes: List<'t>, modifiers: Modifiers, return_type: Node<'t>, name: Ident<'t>,
        type_params: List<'t>, params: List<'t>, constraints: List<'t>,
    }
    /// `extension<T>(Receiver r) { members }`. The receiver is a `Parameter`, whose name may be
    /// missing.
    Extension {
        attributes: List<'t>, modifiers: Modifiers, keyword_at: u32, type_params: List<'t>,
        receiver: Node<'t>, constraints: List<'t>, members: List<'t>,
    }
    /// Fields, constants and field-like events.
    Field {
        attributes: List<'t>, modifiers: Modifiers, is_event: bool, ty: Node<'t>,
        declarators: List<'t>,
    }
    /// `name = value`, or `name[size]` of a fixed buffer.
    Declarator { name: Ident<'t>, size: Option<Node<'t>>, value: Option<Node<'t>> }
    /// A `body` here and elsewhere is a `Block`, an `Arrow` or `Deferred`.
    Method {
        attributes: List<'t>, modifiers: Modifiers, return_type: Node<'t>,
        interface: Option<Node<'t>>, name: Ident<'t>, type_params: List<'t>, params: List<'t>,
        constraints: List<'t>, body: Option<Node<'t>>,
    }
    Constructor {
        attributes: List<'t>, modifiers: Modifiers, name: Ident<'t>, params: List<'t>,
        initializer: Option<Node<'t>>, body: Option<Node<'t>>,
    }
    /// `: this(args)` or `: base(args)`; never deferred.
    ConstructorInitializer { is_base: bool, keyword_at: u32, args: List<'t> }
    Destructor {
        attributes: List<'t>, modifiers: Modifiers, name: Ident<'t>, body: Option<Node<'t>>,
    }
    Operator {
        attributes: List<'t>, modifiers: Modifiers, return_type: Node<'t>,
        interface: Option<Node<'t>>, is_checked: bool, op: OverloadedOp, op_at: u32,
        params: List<'t>, body: Option<Node<'t>>,
    }
    /// The symbol's location is the start of `ty`.
    Conversion {
        attributes: List<'t>, modifiers: Modifiers, is_implicit: bool, interface: Option<Node<'t>>,
        is_checked: bool, ty: Node<'t>, params: List<'t>, body: Option<Node<'t>>,
    }
    /// Properties, events with accessors, and indexers: those have `params`, and `name` is the
    /// `this` token. `body` is the `=> value` of a getter-only one; `value` is the initializer.
    Property {
        attributes: List<'t>, modifiers: Modifiers, is_event: bool, ty: Node<'t>,
        interface: Option<Node<'t>>, name: Ident<'t>, params: Option<List<'t>>, accessors: List<'t>,
        body: Option<Node<'t>>, value: Option<Node<'t>>,
    }
    Accessor {
        attributes: List<'t>, modifiers: Modifiers, kind: AccessorKind, keyword_at: u32,
        body: Option<Node<'t>>,
    }
    /// A member of which only attributes, modifiers or a type have been typed.
    IncompleteMember { attributes: List<'t>, modifiers: Modifiers, ty: Option<Node<'t>> }
    /// `modifiers` holds `this`, `params` and `scoped`. `ty` is absent in implicitly typed lambdas
    /// and for `__arglist`. `name` is missing in function pointers and `cref`s.
    Parameter {
        attributes: List<'t>, modifiers: Modifiers, ref_kind: RefKind, ty: Option<Node<'t>>,
        name: Ident<'t>, default: Option<Node<'t>>,
    }
    TypeParameter { attributes: List<'t>, variance: Variance, name: Ident<'t> }
    /// `where name : constraints`; each is a type (`unmanaged` and `notnull` are `Name`s) or a
    /// `Constraint`.
    ConstraintClause { name: Ident<'t>, constraints: List<'t> }
    Constraint { kind: ConstraintKind }
    /// `=> expr` as the body of a member or local function.
    Arrow { expr: Node<'t> }

    // Names and types

    /// `x` or `x<A, B>`.
    Name { ident: Ident<'t>, type_args: List<'t> }
    /// `alias::name`.
    AliasQualified { alias: Ident<'t>, name: Node<'t> }
    /// `target.name`, as a qualified name or an access. `name` is always a `Name`, whose `ident`
    /// may be missing.
    MemberAccess { target: Node<'t>, name: Node<'t> }
    Predefined { ty: PredefinedType }
    /// The gap in `List<>`.
    OmittedType {}
    /// `ranks` are `ArrayRank`s, outermost first: `int[][,]` is a vector of matrices.
    ArrayType { element: Node<'t>, ranks: List<'t> }
    ArrayRank { rank: u32, sizes: List<'t> }
    NullableType { element: Node<'t> }
    PointerType { element: Node<'t> }
    /// `params` are `Parameter`s; the last is the return.
    FunctionPointerType { is_unmanaged: bool, conventions: List<'t>, params: List<'t> }
    CallingConvention { name: Ident<'t> }
    TupleType { elements: List<'t> }
    TupleTypeElement { ty: Node<'t>, name: Option<Ident<'t>> }
    /// `ref T` or `ref readonly T`, as the type of a return, local or field.
    RefType { is_readonly: bool, ty: Node<'t> }

    // Statements

    Block { statements: List<'t> }
    Empty {}
    ExpressionStatement { expr: Node<'t> }
    /// Also the declaration in `for`, `using` and `fixed`. `modifiers` holds `const`, `scoped`,
    /// `using`, `await`.
    LocalDeclaration { modifiers: Modifiers, ty: Node<'t>, declarators: List<'t> }
    /// The fields of `Method`; `interface` is always absent.
    LocalFunction {
        attributes: List<'t>, modifiers: Modifiers, return_type: Node<'t>,
        interface: Option<Node<'t>>, name: Ident<'t>, type_params: List<'t>, params: List<'t>,
        constraints: List<'t>, body: Option<Node<'t>>,
    }
    If { condition: Node<'t>, then: Node<'t>, otherwise: Option<Node<'t>> }
    Switch { expr: Node<'t>, sections: List<'t> }
    SwitchSection { labels: List<'t>, statements: List<'t> }
    /// `case pattern when guard:`, or `default:` without a pattern. `case 1:` holds a
    /// `ConstantPattern`.
    SwitchLabel { pattern: Option<Node<'t>>, guard: Option<Node<'t>> }
    While { condition: Node<'t>, body: Node<'t> }
    Do { body: Node<'t>, condition: Node<'t> }
    /// `initializers` is one `LocalDeclaration`, or expressions.
    For {
        initializers: List<'t>, condition: Option<Node<'t>>, incrementors: List<'t>, body: Node<'t>,
    }
    /// `variable` is a `Declaration` (`T x`, `var (a, b)`) or a `Tuple` of them.
    ForEach {
        is_await: bool, keyword_at: u32, variable: Node<'t>, in_at: u32, collection: Node<'t>,
        body: Node<'t>,
    }
    Break {}
    Continue {}
    /// `target` is the label's `Name` or the case's value.
    Goto { kind: GotoKind, target: Option<Node<'t>> }
    Labeled { label: Ident<'t>, statement: Node<'t> }
    Return { expr: Option<Node<'t>> }
    ThrowStatement { expr: Option<Node<'t>> }
    YieldReturn { expr: Node<'t> }
    YieldBreak {}
    /// `finally` is a `Block`.
    Try { block: Node<'t>, catches: List<'t>, finally: Option<Node<'t>> }
    Catch {
        ty: Option<Node<'t>>, name: Option<Ident<'t>>, filter: Option<Node<'t>>, block: Node<'t>,
    }
    CheckedStatement { is_checked: bool, block: Node<'t> }
    Unsafe { block: Node<'t> }
    Lock { expr: Node<'t>, body: Node<'t> }
    /// `resource` is a `LocalDeclaration` or an expression.
    Using { is_await: bool, resource: Node<'t>, body: Node<'t> }
    Fixed { declaration: Node<'t>, body: Node<'t> }

    // Expressions

    /// See [`crate::literal_value`].
    Literal { kind: LiteralKind }
    /// `parts` are `InterpolatedText`s and `Interpolation`s.
    InterpolatedString { parts: List<'t> }
    InterpolatedText {}
    /// `{expr,alignment:format}`; `format` is an `InterpolatedText`.
    Interpolation { expr: Node<'t>, alignment: Option<Node<'t>>, format: Option<Node<'t>> }
    This {}
    Base {}
    /// The `field` keyword of C# 14.
    FieldKeyword {}
    Parenthesized { expr: Node<'t> }
    /// `elements` are `Argument`s.
    Tuple { elements: List<'t> }
    /// `T x`, `var _` or `var (a, b)` as an expression.
    Declaration { ty: Node<'t>, designation: Node<'t> }
    /// `target->name`.
    PointerAccess { target: Node<'t>, name: Node<'t> }
    /// `target?.rest`: `access` is the whole rest (C# 14's assignment too), built on a
    /// `ConditionalReceiver`.
    ConditionalAccess { target: Node<'t>, access: Node<'t> }
    /// The non-null value of the nearest enclosing `ConditionalAccess`'s target; has no width.
    ConditionalReceiver {}
    /// `nameof(x)` is one too.
    Invocation { target: Node<'t>, args: List<'t> }
    ElementAccess { target: Node<'t>, bracket_at: u32, args: List<'t> }
    /// `[args]` on the left of `=` in an object initializer.
    ImplicitElementAccess { args: List<'t> }
    Argument { name: Option<Ident<'t>>, ref_kind: RefKind, expr: Node<'t> }
    /// Prefix and postfix operators.
    Unary { op: UnaryOp, op_at: u32, operand: Node<'t> }
    Binary { left: Node<'t>, op: BinaryOp, op_at: u32, right: Node<'t> }
    /// `op` is present in compound assignments.
    Assignment { left: Node<'t>, op: Option<BinaryOp>, op_at: u32, right: Node<'t> }
    Conditional { condition: Node<'t>, then: Node<'t>, otherwise: Node<'t> }
    Range { from: Option<Node<'t>>, op_at: u32, to: Option<Node<'t>> }
    Cast { ty: Node<'t>, expr: Node<'t> }
    As { expr: Node<'t>, ty: Node<'t> }
    /// `x is T` holds a `TypePattern`.
    Is { expr: Node<'t>, pattern: Node<'t> }
    Await { expr: Node<'t> }
    Throw { expr: Node<'t> }
    Ref { expr: Node<'t> }
    Checked { is_checked: bool, expr: Node<'t> }
    TypeOf { ty: Node<'t> }
    SizeOf { ty: Node<'t> }
    /// `default(T)`; the bare `default` is a `Literal`.
    Default { ty: Node<'t> }
    MakeRef { expr: Node<'t> }
    RefTypeOf { expr: Node<'t> }
    RefValue { expr: Node<'t>, ty: Node<'t> }
    /// `ty` is absent in `new()`.
    ObjectCreation { ty: Option<Node<'t>>, args: List<'t>, initializer: Option<Node<'t>> }
    /// `ty` is an `ArrayType`, whose first rank may have sizes.
    ArrayCreation { ty: Node<'t>, initializer: Option<Node<'t>> }
    ImplicitArrayCreation { rank: u32, initializer: Node<'t> }
    /// `ty` is an `ArrayType`, absent in `stackalloc[] { 1 }`.
    StackAlloc { ty: Option<Node<'t>>, initializer: Option<Node<'t>> }
    /// `members` are `NamedValue`s, or expressions that lend their name.
    AnonymousObject { members: List<'t> }
    NamedValue { name: Ident<'t>, value: Node<'t> }
    /// `{ elements }`. Those of an object or `with` initializer are `Assignment`s.
    Initializer { kind: InitializerKind, elements: List<'t> }
    /// `[a, ..b]`: expressions and `Spread`s.
    Collection { elements: List<'t> }
    Spread { expr: Node<'t> }
    /// `body` is a `Block` or an expression. `params` is absent only in `delegate { }`.
    Lambda {
        attributes: List<'t>, modifiers: Modifiers, kind: LambdaKind, return_type: Option<Node<'t>>,
        params: Option<List<'t>>, body: Node<'t>,
    }
    SwitchExpression { expr: Node<'t>, arms: List<'t> }
    SwitchArm { pattern: Node<'t>, guard: Option<Node<'t>>, expr: Node<'t> }
    With { expr: Node<'t>, initializer: Node<'t> }

    // Queries

    /// All clauses in one list, from the first `FromClause` on, continuations included.
    Query { clauses: List<'t> }
    FromClause { ty: Option<Node<'t>>, name: Ident<'t>, source: Node<'t> }
    LetClause { name: Ident<'t>, value: Node<'t> }
    WhereClause { condition: Node<'t> }
    JoinClause {
        ty: Option<Node<'t>>, name: Ident<'t>, source: Node<'t>, left: Node<'t>, right: Node<'t>,
        into: Option<Ident<'t>>,
    }
    OrderByClause { orderings: List<'t> }
    Ordering { key: Node<'t>, descending: bool }
    SelectClause { expr: Node<'t> }
    GroupClause { element: Node<'t>, key: Node<'t> }
    /// `into name` after a `select` or `group`.
    IntoClause { name: Ident<'t> }

    // Patterns

    DiscardPattern {}
    /// A name here may turn out to be a type.
    ConstantPattern { expr: Node<'t> }
    /// Directly after `is`, a name here may turn out to be a constant.
    TypePattern { ty: Node<'t> }
    DeclarationPattern { ty: Node<'t>, designation: Node<'t> }
    VarPattern { designation: Node<'t> }
    /// `T (positional) { properties } designation`; both lists hold `Subpattern`s.
    RecursivePattern {
        ty: Option<Node<'t>>, positional: Option<List<'t>>, properties: Option<List<'t>>,
        designation: Option<Node<'t>>,
    }
    /// `member` is a `Name`, or a `MemberAccess` as in `{ A.B: 1 }`.
    Subpattern { member: Option<Node<'t>>, pattern: Node<'t> }
    ParenthesizedPattern { pattern: Node<'t> }
    RelationalPattern { op: BinaryOp, expr: Node<'t> }
    NotPattern { pattern: Node<'t> }
    /// `and` or `or`. Like `Binary`, a chain of any length on its left.
    BinaryPattern { left: Node<'t>, is_and: bool, right: Node<'t> }
    ListPattern { patterns: List<'t>, designation: Option<Node<'t>> }
    SlicePattern { pattern: Option<Node<'t>> }
    SingleDesignation { name: Ident<'t> }
    DiscardDesignation {}
    ParenthesizedDesignation { designations: List<'t> }

    // Doc comments

    /// `container.member(params)`. `member` is a `Name`, `Predefined`, `AliasQualified` or one of
    /// the `Cref` kinds below. Type arguments outside `params` declare type parameters. `params`
    /// are `Parameter`s.
    Cref { container: Option<Node<'t>>, member: Node<'t>, params: Option<List<'t>> }
    CrefIndexer {}
    CrefOperator { is_checked: bool, op: OverloadedOp }
    CrefConversion { is_implicit: bool, is_checked: bool, ty: Node<'t> }
    /// `extension{T}(Receiver).member`, where `member` is a `Cref`.
    CrefExtension { type_args: List<'t>, params: List<'t>, member: Node<'t> }
}
