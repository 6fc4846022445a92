//! The problems of constructs that an expression tree cannot hold.

use crate::check::problem::problems;
use crate::{MemberId, Premise, Ty};

problems! {
    /// `() => OnSaved()`, for a partial method that is not implemented.
    UnimplementedPartial { method: MemberId } => {
        code: Error(765),
        premise: Premise::Types,
        message: "an expression tree cannot call {method}, which has no body",
    }

    /// `() => base.Count()`
    BaseAccess {} => {
        code: Error(831),
        premise: Premise::Types,
        message: "an expression tree cannot use `base`",
    }

    /// `() => count++`
    Assignment {} => {
        code: Error(832),
        premise: Premise::Types,
        message: "an expression tree cannot assign",
    }

    /// `() => { return 1; }`
    BlockBody {} => {
        code: Error(834),
        premise: Premise::Types,
        message: "an expression tree cannot have a body in braces",
    }

    /// `() => new[,] { { 1 } }`
    MatrixInitializer {} => {
        code: Error(838),
        premise: Premise::Types,
        message: "an expression tree cannot fill an array of several dimensions",
    }

    /// `() => null ?? name`
    CoalescedNull {} => {
        code: Error(845),
        premise: Premise::Types,
        message: "an expression tree cannot have `null` before `??`",
    }

    /// `() => Find(id: 1)`
    NamedArgument { method: MemberId } => {
        code: Error(853),
        premise: Premise::Types,
        message: "before C# 14, an expression tree cannot name the arguments of {method}",
    }

    /// `() => Find()`, for `Find(int id = 0)`.
    OmittedArgument { method: MemberId } => {
        code: Error(854),
        premise: Premise::Types,
        message: "before C# 14, an expression tree must pass every argument of {method}",
    }

    /// `() => *address`
    PointerOperation {} => {
        code: Error(1944),
        premise: Premise::Types,
        message: "an expression tree cannot use a pointer",
    }

    /// `() => delegate { }`
    AnonymousMethod {} => {
        code: Error(1945),
        premise: Premise::Types,
        message: "an expression tree cannot hold an anonymous method",
    }

    /// `() => item.Count`, for `dynamic item`.
    DynamicOperation {} => {
        code: Error(1963),
        premise: Premise::Types,
        message: "an expression tree cannot use a `dynamic` value",
    }

    /// `async () => 1`
    AsyncLambda {} => {
        code: Error(1989),
        premise: Premise::Types,
        message: "an expression tree cannot be `async`",
    }

    /// `() => count >>> 1`
    UnsignedShift {} => {
        code: Error(7053),
        premise: Premise::Types,
        message: "an expression tree cannot use `>>>`",
    }

    /// `() => name?.Length`
    NullPropagation {} => {
        code: Error(8072),
        premise: Premise::Types,
        message: "an expression tree cannot use `?.`; compare with null",
    }

    /// `() => new Map { [1] = 2 }`
    IndexInitializer {} => {
        code: Error(8074),
        premise: Premise::Types,
        message: "an expression tree cannot initialize by index",
    }

    /// `() => new Pile { 1 }`, where `Add` is an extension method.
    ExtensionAdd { method: MemberId } => {
        code: Error(8075),
        premise: Premise::Types,
        message: "an expression tree cannot add by the extension {method}",
    }

    /// `() => Count()`, for a local function.
    LocalFunctionUse { function: MemberId } => {
        code: Error(8110),
        premise: Premise::Types,
        message: "an expression tree cannot use the local function {function}",
    }

    /// `() => name is null`
    PatternTest {} => {
        code: Error(8122),
        premise: Premise::Types,
        message: "an expression tree cannot match a pattern; use `==`, or `is` with just a type",
    }

    /// `() => (1, 2)`
    TupleLiteral {} => {
        code: Error(8143),
        premise: Premise::Types,
        message: "an expression tree cannot write a tuple; use `new {{ ... }}`",
    }

    /// `() => ((long, long))pair`
    TupleConversion {} => {
        code: Error(8144),
        premise: Premise::Types,
        message: "an expression tree cannot convert a tuple",
    }

    /// `() => First()`, for `ref int First()`.
    ReferenceResult { member: MemberId } => {
        code: Error(8153),
        premise: Premise::Types,
        message: "an expression tree cannot use {member}, which returns a reference",
    }

    /// `() => name ?? throw error`
    ThrowExpression {} => {
        code: Error(8188),
        premise: Premise::Types,
        message: "an expression tree cannot throw",
    }

    /// `() => TryFind(out var found)`
    OutVariable {} => {
        code: Error(8198),
        premise: Premise::Types,
        message: "an expression tree cannot declare a variable",
    }

    /// `() => TryFind(out _)`
    OutDiscard {} => {
        code: Error(8207),
        premise: Premise::Types,
        message: "an expression tree cannot discard",
    }

    /// `() => first == second`, for two tuples.
    TupleComparison {} => {
        code: Error(8382),
        premise: Premise::Types,
        message: "an expression tree cannot compare tuples",
    }

    /// `() => size switch { _ => 1 }`
    SwitchExpression {} => {
        code: Error(8514),
        premise: Premise::Types,
        message: "an expression tree cannot `switch`; use `?:`",
    }

    /// `() => name.AsSpan().Length`
    RefStructValue { ty: Ty } => {
        code: Error(8640),
        premise: Premise::Types,
        message: "an expression tree cannot hold {ty}, which is a ref struct",
    }

    /// `() => name ??= other`
    CoalescingAssignment {} => {
        code: Error(8642),
        premise: Premise::Types,
        message: "an expression tree cannot assign",
    }

    /// `() => name[^1]`
    PositionAccess {} => {
        code: Error(8790),
        premise: Premise::Types,
        message: "an expression tree cannot index by an Index or a Range",
    }

    /// `() => ^1`
    IndexFromEnd {} => {
        code: Error(8791),
        premise: Premise::Types,
        message: "an expression tree cannot use `^`",
    }

    /// `() => 1..`
    RangeExpression {} => {
        code: Error(8792),
        premise: Premise::Types,
        message: "an expression tree cannot use `..`",
    }

    /// `() => order with { }`
    WithExpression {} => {
        code: Error(8849),
        premise: Premise::Types,
        message: "an expression tree cannot use `with`",
    }

    /// `[Pure] () => 1`
    AttributedLambda {} => {
        code: Error(8972),
        premise: Premise::Types,
        message: "an expression tree cannot have attributes",
    }

    /// `() => [1]`
    CollectionExpression {} => {
        code: Error(9175),
        premise: Premise::Types,
        message: "an expression tree cannot hold a collection expression; write `new[] {{ ... }}`",
    }

    /// `() => Sum(1, 2)`, for `Sum(params List<int> counts)`.
    ParamsCollection { method: MemberId } => {
        code: Error(9226),
        premise: Premise::Types,
        message: "an expression tree can spread arguments only into an array, which {method} does not take",
    }

    /// `() => name.IsBlank`, for a property of an extension block.
    ExtensionProperty { property: MemberId } => {
        code: Error(9296),
        premise: Premise::Types,
        message: "an expression tree cannot use the extension {property}",
    }

    /// `() => Move(y: 1, x: 2)`
    ReorderedArgument { method: MemberId } => {
        code: Error(9307),
        premise: Premise::Types,
        message: "an expression tree must pass the arguments of {method} in their order",
    }
}
