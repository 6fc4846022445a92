//! What the analysis finds wrong. `check::rules::nullability` gives each hazard its code and words.

use sharpsight_syntax::Span;

use super::Walker;
use super::constraints::UnmetConstraint;
use crate::{BoundId, MemberId, Name, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hazard {
    // What may be null is used.
    Dereferenced,
    /// It is a `Nullable<T>`, and its value is taken.
    Unwrapped,
    Unboxed,
    Thrown,
    /// It is a member that a nested initializer fills.
    Filled,

    /// What may be null goes where the type `to` allows none.
    Null {
        to: Ty,
        is_literal: bool,
        destination: Destination,
    },
    /// The same, where only `[DisallowNull]` or `[NotNull]` can forbid it, as for an `int?`.
    Disallowed,
    /// The annotations inside two types differ, as in `List<string?>` and `List<string>`.
    Mismatch {
        from: Ty,
        to: Ty,
        destination: Destination,
    },
    /// An `out` parameter gives a `from`, whose inner annotations do not suit the variable.
    OutputMismatch {
        from: Ty,
        to: Ty,
    },
    /// A method or a lambda may return a null that its delegate may not.
    DelegateResult {
        delegate: Ty,
    },
    /// A method or a lambda does not take all that its delegate does.
    DelegateParameter {
        parameter: Name,
        delegate: Ty,
    },
    Constraint(UnmetConstraint),

    // A function ends without what it owes. An `outcome` is the result for which it is owed.
    Unset {
        member: MemberId,
        has_field_keyword: bool,
    },
    NullParameter {
        parameter: Name,
        outcome: Option<bool>,
    },
    NullMember {
        member: Name,
        outcome: Option<bool>,
    },
    /// `[NotNullIfNotNull(input)]` is broken, for a parameter or else for the result.
    NullDespiteInput {
        parameter: Option<Name>,
        input: Name,
    },
    Returns,
}

/// Where a value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    /// A local, a parameter that is passed by value, or the result of a cast.
    Local,
    /// A field, a property, an element, or a variable behind a reference.
    Storage,
    Result,
    Parameter(Name),
}

impl Walker<'_, '_> {
    /// Nothing goes wrong in code that cannot be reached.
    pub(super) fn warn_at(&mut self, span: Span, hazard: Hazard) {
        if self.state.is_reachable || self.when_false.as_ref().is_some_and(|it| it.is_reachable) {
            self.domain.hazards.push((span, hazard));
        }
    }

    pub(super) fn warn(&mut self, id: BoundId, hazard: Hazard) {
        self.warn_at(self.node(id).span, hazard);
    }
}
