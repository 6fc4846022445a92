//! The typed view of a bound node: which construct it is, and what its parts are called.
//!
//! `if (ready) Run();` has this shape, where each field is the id of another node:
//!
//! ```text
//! If { condition, then, otherwise: None }
//!   condition: Variable { symbol: ready }
//!   then:      ExpressionStatement { expression }
//!                expression: Call { call: Run(), receiver: this, arguments: [] }
//! ```
//!
//! What the language does without saying so has nodes too. An implicit conversion is a `Convert`
//! around its operand, a user-defined operator is a `Call`, and a `foreach` holds its calls of
//! `GetEnumerator` and `MoveNext`. Parentheses and `checked(...)` have no node: they only widen the
//! span of their operand.

use sharpsight_syntax::{BinaryOp, Span, UnaryOp};

use super::{BoundId, Call, Role, Unresolved};
use crate::{ConversionKind, MemberId, MemberRef, Name, NamespaceRef, Symbol};

/// What [`Body::shape`](super::Body::shape) gives. The type, span and constant value of a node are
/// on its [`BoundNode`](super::BoundNode).
#[derive(Clone, Copy, Debug)]
pub enum Bound<'b> {
    // The root, and the parts of a declaration.
    /// All that one [`BodySite`](crate::BodySite) holds: a constructor's initializer and its block,
    /// an initializer's value, top-level statements, or the parts of a header.
    Root {
        parts: &'b [BoundId],
    },
    /// `[Route("a", Order = 1)]`. Each of `named_values` is an `Assign`.
    Attribute {
        constructor: BoundId,
        named_values: &'b [BoundId],
    },
    /// What is written of a parameter besides its name. `ty` is a `Type`.
    Parameter {
        attributes: &'b [BoundId],
        ty: Option<BoundId>,
        default: Option<BoundId>,
    },
    /// `where T : A, B`. Each of `types` is a `Type`.
    ConstraintClause {
        types: &'b [BoundId],
    },
    /// A `using` directive. Its names are the node's mentions.
    UsingDirective,
    /// The dotted name in `namespace A.B`. Its parts are the node's mentions.
    NamespaceName,
    /// A `cref` or a `name` in a doc comment. What it refers to is in the node's mentions.
    DocReference,

    // Statements.
    /// Stands where nothing was bound: a statement that a search did not need, or an optional part
    /// that is missing. The fields of this view give the latter as `None`.
    Absent,
    /// `;`
    Empty,
    /// `{ ... }`. The initializers and incrementors of a `for` are blocks too, and those may hold
    /// bare expressions.
    Block {
        statements: &'b [BoundId],
    },
    /// `expression;`, or the `=> expression` of a function that returns nothing.
    ExpressionStatement {
        expression: BoundId,
    },
    /// `int a = 1, b;`. Each of `declarators` is a `Declare`.
    LocalDeclaration {
        declarators: &'b [BoundId],
    },
    /// `header` holds the attributes, types and `Parameter`s of its signature.
    LocalFunction {
        function: MemberId,
        header: &'b [BoundId],
        body: Option<BoundId>,
    },
    /// A chain of `else if` nests in `otherwise`, to any depth, so walk it by a loop.
    If {
        condition: BoundId,
        then: BoundId,
        otherwise: Option<BoundId>,
    },
    /// Each of `sections` is a `SwitchSection`.
    Switch {
        value: BoundId,
        sections: &'b [BoundId],
    },
    /// Each of `labels` is a `CaseLabel` or a `DefaultLabel`.
    SwitchSection {
        labels: &'b [BoundId],
        statements: &'b [BoundId],
    },
    /// `case pattern when guard:`
    CaseLabel {
        pattern: BoundId,
        guard: Option<BoundId>,
    },
    /// `default:`
    DefaultLabel,
    While {
        condition: BoundId,
        body: BoundId,
    },
    Do {
        body: BoundId,
        condition: BoundId,
    },
    /// `initializers` and `incrementors` are `Block`s.
    For {
        initializers: BoundId,
        condition: Option<BoundId>,
        incrementors: BoundId,
        body: BoundId,
    },
    /// `source` is an `Enumeration`; for an array or a string, it is the collection itself.
    /// `variable` is the `Assign` of one element, a `Placeholder`, to what the loop declares.
    ForEach {
        source: BoundId,
        variable: BoundId,
        body: BoundId,
    },
    /// The calls by which a `foreach` or a spread goes through a collection. The collection is the
    /// first operand of `get_enumerator`.
    Enumeration {
        get_enumerator: BoundId,
        move_next: Option<BoundId>,
        current: Option<BoundId>,
        dispose: Option<BoundId>,
    },
    Break,
    Continue,
    /// `goto name;`. `label_at` is the offset of the label's declaration.
    Goto {
        label_at: u32,
    },
    /// `goto case value;`
    GotoCase {
        value: BoundId,
    },
    /// `goto default;`
    GotoDefault,
    /// `name: statement`. `label_at` is the offset of the name.
    Labeled {
        label_at: u32,
        statement: BoundId,
    },
    /// `return value;`, or the `=> value` of a function or a lambda that returns something.
    Return {
        value: Option<BoundId>,
    },
    /// `throw exception;`, or the `throw;` of a `catch`.
    ThrowStatement {
        exception: Option<BoundId>,
    },
    YieldReturn {
        value: BoundId,
    },
    YieldBreak,
    /// Each of `catches` is a `Catch`.
    Try {
        block: BoundId,
        catches: &'b [BoundId],
        finally: Option<BoundId>,
    },
    /// `catch (T variable) when (filter) block`. `variable` is a `Declare`.
    Catch {
        variable: Option<BoundId>,
        filter: Option<BoundId>,
        block: BoundId,
    },
    /// `checked { ... }` or `unchecked { ... }`.
    CheckedStatement {
        block: BoundId,
    },
    Unsafe {
        block: BoundId,
    },
    Lock {
        monitor: BoundId,
        body: BoundId,
    },
    /// `using (resource) body`. `resource` is a `LocalDeclaration` or an expression, and
    /// `disposals` are the calls of `Dispose`.
    Using {
        resource: BoundId,
        body: BoundId,
        disposals: &'b [BoundId],
    },
    /// `using var file = Open();`, whose `disposals` run at the end of the enclosing block.
    UsingDeclaration {
        declaration: BoundId,
        disposals: &'b [BoundId],
    },
    Fixed {
        declaration: BoundId,
        body: BoundId,
    },

    // Names and members.
    /// A type, where an expression could stand or where a construct names one. In `A.B`, the
    /// `A` is a child of this node, as it is of a `Namespace`.
    Type,
    Namespace(NamespaceRef),
    /// A use of a local, a parameter or a range variable.
    Variable {
        symbol: Symbol,
        site: Span,
    },
    /// The declaration of a variable: a declarator, an `out var`, a pattern's variable or a
    /// lambda's parameter.
    Declare {
        symbol: Symbol,
        value: Option<BoundId>,
    },
    /// `_`
    Discard,
    /// `this`. Where it is only implied, its span is empty.
    This,
    Base,
    /// The `field` of a property's accessor.
    BackingField,
    /// A value that the construct around it supplies: the tested value in the rest of `a?.B`, an
    /// element of a `foreach`, the object that an initializer fills.
    Placeholder,
    /// A field, a property or an event. The receiver of a static one is a `Type`, if it is written.
    Member {
        member: &'b MemberRef,
        site: Span,
        role: Role,
        receiver: Option<BoundId>,
    },
    /// An element of a tuple, or a member of an anonymous type.
    Element {
        name: Name,
        site: Span,
        receiver: BoundId,
    },
    /// A method group that became a delegate or a function pointer.
    MethodReference {
        method: &'b MemberRef,
        site: Span,
        receiver: Option<BoundId>,
    },
    /// The operand of `nameof(Method)`, which chooses no overload. Each is one of its mentions.
    MethodGroup {
        receiver: Option<BoundId>,
    },

    // Calls.
    /// A use of a method, a constructor, an indexer or a user-defined operator, spelled or not.
    /// `arguments` are in source order, and `call.arguments` gives the parameter of each. The
    /// receiver of an extension method is its first argument. Only a constructor has an
    /// `initializer`.
    Call {
        call: &'b Call,
        receiver: Option<BoundId>,
        arguments: &'b [BoundId],
        initializer: Option<BoundId>,
    },
    /// A call of what has a signature and no method: a function pointer, or a delegate whose type
    /// the compiler made up.
    IndirectCall {
        callee: BoundId,
        arguments: &'b [BoundId],
    },
    /// `receiver[indices]` on an array, a pointer or an inline array.
    ArrayAccess {
        receiver: BoundId,
        indices: &'b [BoundId],
    },
    /// `list[^1]` or `text[1..]` on a type with no indexer for them. The compiler reads `count`, a
    /// `Length` or `Count`, and makes `call`, of the `int` indexer, `Slice` or `Substring`.
    CountedAccess {
        receiver: BoundId,
        position: BoundId,
        count: BoundId,
        call: BoundId,
    },
    /// `receiver?.rest`, where `rest` is built on a `Placeholder`.
    ConditionalAccess {
        receiver: BoundId,
        rest: BoundId,
    },
    /// The awaited value is the first operand of `get_awaiter`. The other two are missing where
    /// the awaiter's type is unknown or `dynamic`.
    Await {
        get_awaiter: BoundId,
        is_completed: Option<BoundId>,
        get_result: Option<BoundId>,
    },
    /// `header` holds the attributes, types and `Parameter`s that are written. Each of `parameters`
    /// is a `Declare` or a `Discard`; the lambdas that a query stands for have none. `body` is a
    /// `Block`, a `Return`, or the expression of a lambda that returns nothing.
    Lambda {
        header: &'b [BoundId],
        parameters: &'b [BoundId],
        body: BoundId,
    },
    /// A query expression. `translation` is the outermost of the calls that it stands for.
    Query {
        translation: BoundId,
    },
    /// A final `select x`, which makes no call.
    IdentitySelect {
        source: BoundId,
    },

    // Operators that the language defines.
    /// A number, a string, `true` or `null`. Its value is the node's constant.
    Literal,
    /// `default(T)`, or a bare `default` without `ty`.
    Default {
        ty: Option<BoundId>,
    },
    /// Each of `holes` is an `Interpolation`.
    InterpolatedString {
        holes: &'b [BoundId],
    },
    /// `{value,alignment}`
    Interpolation {
        value: BoundId,
        alignment: Option<BoundId>,
    },
    Convert {
        kind: ConversionKind,
        is_cast: bool,
        operand: BoundId,
    },
    Unary {
        op: UnaryOp,
        operand: BoundId,
    },
    /// A chain such as `a + b + c` nests in `left`, to any depth, so walk it by a loop.
    Binary {
        left: BoundId,
        op: BinaryOp,
        right: BoundId,
    },
    /// `==` or `!=` on tuples. `parts` are the operands that are no tuple literals, and then the
    /// comparison of each pair of elements.
    TupleEquality {
        parts: &'b [BoundId],
    },
    /// `condition ? then : otherwise`
    Conditional {
        condition: BoundId,
        then: BoundId,
        otherwise: BoundId,
    },
    /// Each of `arms` is a `SwitchArm`.
    SwitchExpression {
        value: BoundId,
        arms: &'b [BoundId],
    },
    /// `pattern when guard => value`
    SwitchArm {
        pattern: BoundId,
        guard: Option<BoundId>,
        value: BoundId,
    },
    /// `from..to`
    Range {
        from: Option<BoundId>,
        to: Option<BoundId>,
    },
    Is {
        value: BoundId,
        pattern: BoundId,
    },
    As {
        value: BoundId,
        ty: BoundId,
    },
    TypeOf {
        ty: BoundId,
    },
    SizeOf {
        ty: BoundId,
    },
    /// The operand is not evaluated.
    NameOf {
        operand: BoundId,
    },
    /// `throw exception` as an expression.
    Throw {
        exception: BoundId,
    },
    /// `ref variable`
    Ref {
        variable: BoundId,
    },
    /// `__makeref(variable)`
    MakeRef {
        variable: BoundId,
    },
    /// `__reftype(reference)`
    RefTypeOf {
        reference: BoundId,
    },
    /// `__refvalue(reference, ty)`
    RefValue {
        reference: BoundId,
        ty: BoundId,
    },

    // Assignment.
    /// `target = value`. In a deconstruction the target is a `Tuple`, and the value is a `Tuple`
    /// or a `Deconstructed`.
    Assign {
        target: BoundId,
        value: BoundId,
    },
    /// For `total += 1`, `value` is the whole operation: `Placeholder + 1`. So it is for a
    /// user-defined `++` or `--`. For `??=` and for an event, `value` is just the right operand.
    CompoundAssign {
        target: BoundId,
        value: BoundId,
    },
    /// The result of a compound assignment's operation, cast back to the target's type: in
    /// `someByte += 1`, from `int` to `byte`. `cast` is built on a `Placeholder` for `result`.
    CastBack {
        result: BoundId,
        cast: BoundId,
    },
    /// `total += 1` or `total++` through an instance operator, which changes its receiver.
    InPlaceAssign {
        call: BoundId,
    },
    /// A value that is taken apart. `source` is a tuple, or the call of `Deconstruct`. Each of
    /// `parts` is built on a `Placeholder`, and is converted for its target.
    Deconstructed {
        source: BoundId,
        parts: &'b [BoundId],
    },

    // Creation. `new Order()` is a `Call` of a constructor.
    /// `new Action(function)`
    DelegateCreation {
        function: BoundId,
    },
    /// `new T()`, where `T` is a type parameter.
    TypeParameterCreation {
        initializer: Option<BoundId>,
    },
    /// `new int[3]` or `new[] { 1 }`. The element type of the latter `is_inferred`.
    ArrayCreation {
        is_inferred: bool,
        sizes: &'b [BoundId],
        initializer: Option<BoundId>,
    },
    StackAlloc {
        sizes: &'b [BoundId],
        initializer: Option<BoundId>,
    },
    /// `new { A = 1, b.C }`, or the pair in which a query carries two range variables.
    AnonymousObject {
        values: &'b [BoundId],
    },
    /// `(a, b)`
    Tuple {
        elements: &'b [BoundId],
    },
    /// `original with { ... }`
    With {
        original: BoundId,
        initializer: BoundId,
    },
    /// `{ ... }`. An array's holds its values, or an `Initializer` for each row. An object's holds
    /// `Assign`s and `NestedInitializer`s, and a collection's holds calls of `Add`.
    Initializer {
        elements: &'b [BoundId],
    },
    /// `Lines = { a, b }` in an object initializer, which reads `member` and fills what it holds.
    NestedInitializer {
        member: BoundId,
        initializer: BoundId,
    },
    /// `[a, ..b]`. Each of `elements` is a value, a call of `Add` or a `Spread`. `creation` is the
    /// call of a constructor or of a builder; arrays, spans and interfaces have none.
    Collection {
        elements: &'b [BoundId],
        creation: Option<BoundId>,
    },
    /// `..items`. `source` is as in `ForEach`, and `element` is built on a `Placeholder`.
    Spread {
        source: BoundId,
        element: BoundId,
    },

    // Patterns. The type of a pattern's node is the one that it narrows its input to. A
    // `designation` is a `Declare`, a `Discard` or a `DesignationList`.
    /// `_`
    DiscardPattern,
    ConstantPattern {
        value: BoundId,
    },
    /// `> 3`
    RelationalPattern {
        op: BinaryOp,
        value: BoundId,
    },
    TypePattern {
        ty: BoundId,
    },
    /// `Order order`
    DeclarationPattern {
        ty: BoundId,
        designation: BoundId,
    },
    VarPattern {
        designation: BoundId,
    },
    /// The `(a, b)` of `var (a, b)`, as the two sides of a deconstructing `Assign`.
    DesignationList {
        targets: BoundId,
        value: BoundId,
    },
    NotPattern {
        pattern: BoundId,
    },
    /// `left and right` or `left or right`. A chain nests in `left`, to any depth.
    BinaryPattern {
        left: BoundId,
        is_and: bool,
        right: BoundId,
    },
    /// `Point(0, _) { Name: null } point`. `source` is present with the parentheses: it is the call
    /// of `Deconstruct`, or a `Placeholder` for a tuple. Each of `subpatterns` is a `Subpattern`,
    /// the positional ones first.
    RecursivePattern {
        ty: Option<BoundId>,
        source: Option<BoundId>,
        subpatterns: &'b [BoundId],
        designation: Option<BoundId>,
    },
    /// In `{ Address.City: pattern }`, `path` holds the two members. A positional one has no path.
    Subpattern {
        path: &'b [BoundId],
        pattern: BoundId,
    },
    /// `[first, ..] list`. `count` reads the length, and `element` reads one element.
    ListPattern {
        count: Option<BoundId>,
        element: BoundId,
        patterns: &'b [BoundId],
        designation: Option<BoundId>,
    },
    /// A bare `..` in a list pattern.
    Gap,
    /// `..pattern` in a list pattern. `slice` reads the elements that it matches.
    SlicePattern {
        slice: BoundId,
        pattern: BoundId,
    },

    /// What could not be bound. `operands` are the parts of it that could, in source order.
    Unresolved {
        failure: &'b Unresolved,
        operands: &'b [BoundId],
    },
    /// An expression that still waits for its target type. A finished body has none, but the body
    /// of a lambda has while the binder tries it.
    Pending,
}

impl Bound<'_> {
    /// Whether it is a lambda or a local function.
    pub fn is_function(self) -> bool {
        matches!(self, Bound::Lambda { .. } | Bound::LocalFunction { .. })
    }
}
