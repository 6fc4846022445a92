//! The problems of writing through a read-only reference, or of returning what is read-only.

use crate::check::problem::problems;
use crate::{MemberId, Name, Premise};

problems! {
    /// `Show(in Total)`, for a property.
    NoAddress {} => {
        code: Error(8156),
        premise: Premise::Types,
        message: "the value is no variable, and so cannot be passed or returned by reference",
    }

    /// `ref int Count() => ref count;`, for `readonly int count`.
    ReadOnlyFieldReturned { member: MemberId } => {
        code: Error(8160),
        premise: Premise::Types,
        message: "{member} is read-only; return it by `ref readonly`",
    }

    /// The same, for a static field.
    StaticReadOnlyFieldReturned { member: MemberId } => {
        code: Error(8161),
        premise: Premise::Types,
        message: "{member} is read-only; return it by `ref readonly`",
    }

    /// `ref int X() => ref origin.X;`, for `readonly Point origin`.
    ReadOnlyPartReturned { member: MemberId } => {
        code: Error(8162),
        premise: Premise::Types,
        message: "{member} is read-only; return its member by `ref readonly`",
    }

    /// The same, for a static field.
    StaticReadOnlyPartReturned { member: MemberId } => {
        code: Error(8163),
        premise: Premise::Types,
        message: "{member} is read-only; return its member by `ref readonly`",
    }

    /// `Reset(ref count)`, for `in int count`.
    ReferencePassed { name: Name } => {
        code: Error(8329),
        premise: Premise::Types,
        message: "{name} is a read-only reference, and cannot be passed by `ref` or `out`",
    }

    /// `Reset(ref point.X)`, for `in Point point`.
    ReferencePartPassed { name: Name } => {
        code: Error(8330),
        premise: Premise::Types,
        message: "{name} is a read-only reference, and so are its members",
    }

    /// `count = 1;`, for `in int count`.
    ReferenceAssigned { name: Name } => {
        code: Error(8331),
        premise: Premise::Types,
        message: "{name} is a read-only reference",
    }

    /// `point.X = 1;`, for `in Point point`.
    ReferencePartAssigned { name: Name } => {
        code: Error(8332),
        premise: Premise::Types,
        message: "{name} is a read-only reference, and so are its members",
    }

    /// `ref int Same(in int count) => ref count;`
    ReferenceReturned { name: Name } => {
        code: Error(8333),
        premise: Premise::Types,
        message: "{name} is a read-only reference; return it by `ref readonly`",
    }

    /// `ref int X(in Point point) => ref point.X;`
    ReferencePartReturned { name: Name } => {
        code: Error(8334),
        premise: Premise::Types,
        message: "{name} is a read-only reference; return its member by `ref readonly`",
    }

    /// `readonly struct Size(int width) { void Reset() => width = 0; }`
    PrimaryAssigned { name: Name } => {
        code: Error(9114),
        premise: Premise::Types,
        message: "{name} is read-only, since the struct is",
    }

    /// The same, where the parameter is returned by `ref`.
    PrimaryReturned { name: Name } => {
        code: Error(9115),
        premise: Premise::Types,
        message: "{name} is read-only, since the struct is",
    }

    /// The same, where the parameter is passed by `ref`.
    PrimaryPassed { name: Name } => {
        code: Error(9116),
        premise: Premise::Types,
        message: "{name} is read-only, since the struct is",
    }

    /// The same, where a member of the parameter is assigned to.
    PrimaryPartAssigned { name: Name } => {
        code: Error(9117),
        premise: Premise::Types,
        message: "{name} and its members are read-only, since the struct is",
    }

    /// The same, where a member of the parameter is returned by `ref`.
    PrimaryPartReturned { name: Name } => {
        code: Error(9118),
        premise: Premise::Types,
        message: "{name} and its members are read-only, since the struct is",
    }

    /// The same, where a member of the parameter is passed by `ref`.
    PrimaryPartPassed { name: Name } => {
        code: Error(9119),
        premise: Premise::Types,
        message: "{name} and its members are read-only, since the struct is",
    }
}
