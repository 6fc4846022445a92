//! The problems of an expression that may not be written, for each use that is made of it.

use crate::check::problem::problems;
use crate::{MemberId, Name, Premise, Ty};

problems! {
    /// `Count() = 1;`
    NotAssignable {} => {
        code: Error(131),
        premise: Premise::Types,
        message: "only a variable, a property or an indexer can be assigned to",
    }

    /// `Limit = 1;`, for `const int Limit`.
    ConstantAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(131),
        premise: Premise::Types,
        message: "{member} is a constant",
    }

    /// `count = 1;` outside a constructor, for `readonly int count`.
    ReadOnlyFieldAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(191),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `Reset(ref count)`
    ReadOnlyFieldPassed { member: MemberId, receiver: Option<Ty> } => {
        code: Error(192),
        premise: Premise::Types,
        message: "{member} is read-only, and cannot be passed by `ref` or `out`",
    }

    /// `Shared = 1;` outside the static constructor, for `static readonly int Shared`.
    StaticReadOnlyFieldAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(198),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `Reset(ref Shared)`
    StaticReadOnlyFieldPassed { member: MemberId, receiver: Option<Ty> } => {
        code: Error(199),
        premise: Premise::Types,
        message: "{member} is read-only, and cannot be passed by `ref` or `out`",
    }

    /// `text.Length = 1;`
    NoSetter { member: MemberId, receiver: Option<Ty> } => {
        code: Error(200),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `new { Count = 1 }.Count = 2;`
    AnonymousMemberAssigned { name: Name } => {
        code: Error(200),
        premise: Premise::Types,
        message: "{name} is read-only; make a copy by `with`",
    }

    /// `Reset(ref Total)`, for a property.
    PropertyPassed { member: Option<MemberId> } => {
        code: Error(206),
        premise: Premise::Types,
        message: "{member} is no variable; pass a local, and assign that afterwards",
    }

    /// `cart.Total = 1;`, for `int Total { get; private set; }`.
    InaccessibleSetter { member: MemberId, receiver: Option<Ty> } => {
        code: Error(272),
        premise: Premise::Types,
        message: "the setter of {member} is not accessible here",
    }

    /// `((Point)item).X = 1;`
    UnboxedChanged {} => {
        code: Error(445),
        premise: Premise::Types,
        message: "unboxing gives a copy, which cannot be changed",
    }

    /// `Count()++;`
    NotSteppable {} => {
        code: Error(1059),
        premise: Premise::Types,
        message: "only a variable, a property or an indexer can be stepped",
    }

    /// `Reset(ref 1)`
    NotPassable {} => {
        code: Error(1510),
        premise: Premise::Types,
        message: "only a variable that can be written is passed by `ref` or `out`",
    }

    /// `other.Total = 1;`, where `other` has the type of the base that protects the setter.
    ForeignSetter { member: MemberId, receiver: Option<Ty> } => {
        code: Error(1540),
        premise: Premise::Types,
        message: "the setter of {member} is protected, and cannot be used through {receiver} here",
    }

    /// `this = other;` in a class, or `X = 1;` in a `readonly` method.
    ThisAssigned {} => {
        code: Error(1604),
        premise: Premise::Types,
        message: "`this` is read-only here",
    }

    /// `Reset(ref this)` in a class.
    ThisPassed {} => {
        code: Error(1605),
        premise: Premise::Types,
        message: "`this` is read-only here, and cannot be passed by `ref` or `out`",
    }

    /// `points[0].X = 1;`, for a `List<Point>`.
    CopyChanged { member: Option<MemberId> } => {
        code: Error(1612),
        premise: Premise::Types,
        message: "{member} gives a copy of the struct; change a local, and assign that back",
    }

    /// `origin.X = 1;`, for `readonly Point origin`.
    ReadOnlyPartAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(1648),
        premise: Premise::Types,
        message: "{member} is read-only, and so are its members",
    }

    /// `Reset(ref origin.X)`
    ReadOnlyPartPassed { member: MemberId, receiver: Option<Ty> } => {
        code: Error(1649),
        premise: Premise::Types,
        message: "{member} is read-only, and so are its members",
    }

    /// `Origin.X = 1;`, for `static readonly Point Origin`.
    StaticReadOnlyPartAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(1650),
        premise: Premise::Types,
        message: "{member} is read-only, and so are its members",
    }

    /// `Reset(ref Origin.X)`
    StaticReadOnlyPartPassed { member: MemberId, receiver: Option<Ty> } => {
        code: Error(1651),
        premise: Premise::Types,
        message: "{member} is read-only, and so are its members",
    }

    /// `foreach (var point in points) point.X = 1;`
    KeptPartAssigned { name: Name, what: &'static str } => {
        code: Error(1654),
        premise: Premise::Types,
        message: "{name} is {what}, so its members are read-only",
    }

    /// `foreach (var point in points) Reset(ref point.X);`
    KeptPartPassed { name: Name, what: &'static str } => {
        code: Error(1655),
        premise: Premise::Types,
        message: "{name} is {what}, so its members are read-only",
    }

    /// `foreach (var count in counts) count = 1;`
    KeptAssigned { name: Name, what: &'static str } => {
        code: Error(1656),
        premise: Premise::Types,
        message: "{name} is {what}, and cannot be assigned to",
    }

    /// `foreach (var count in counts) Reset(ref count);`
    KeptPassed { name: Name, what: &'static str } => {
        code: Error(1657),
        premise: Premise::Types,
        message: "{name} is {what}, and cannot be passed by `ref` or `out`",
    }

    /// `from count in counts select Reset(ref count)`
    RangeVariablePassed { name: Name } => {
        code: Error(1939),
        premise: Premise::Types,
        message: "{name} is a range variable, and cannot be passed by `ref` or `out`",
    }

    /// `from count in counts select count = 1`
    RangeVariableAssigned { name: Name } => {
        code: Error(1947),
        premise: Premise::Types,
        message: "{name} is a range variable, and cannot be assigned to",
    }

    /// `order.Id = 1;`, for `int Id { get; init; }`.
    InitOnlyAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(8852),
        premise: Premise::Types,
        message: "{member} is init-only; set it in an initializer, or make a copy by `with`",
    }
}
