//! The problems of a member whose annotations disagree with those of another. The compiler has a
//! code for each relation between the two, and for each place where they disagree.

use sharpsight_syntax::Span;

use crate::check::Premise;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::flow::nullable::Level;
use crate::{MemberId, Name};

/// What a member is to the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Override,
    Implementation,
    ExplicitImplementation,
    /// It is the implementing part of a partial member.
    Part,
}

#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    Result(Level),
    Parameter(Name, Level),
    /// The type of an event.
    Type,
}

problems! {
    /// `override string? Name()` for `string Name()`.
    OverrideResult { other: MemberId } => {
        code: Warning(8764),
        premise: Premise::Types,
        message: "the result allows a null that {other} does not",
    }

    /// `override List<string?> Names()` for `List<string> Names()`.
    OverrideInnerResult { other: MemberId } => {
        code: Warning(8609),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// `override bool Equals(object other)`
    OverrideParameter { parameter: Name, other: MemberId } => {
        code: Warning(8765),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// `override void Add(List<string> names)` for a `List<string?>`.
    OverrideInnerParameter { parameter: Name, other: MemberId } => {
        code: Warning(8610),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// `override event Action Changed` for an `Action?`.
    OverrideType { other: MemberId } => {
        code: Warning(8608),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// Like [`OverrideResult`], for a public member that implements one of an interface.
    ImplementationResult { other: MemberId } => {
        code: Warning(8766),
        premise: Premise::Types,
        message: "the result allows a null that {other} does not",
    }

    /// Like [`OverrideInnerResult`].
    ImplementationInnerResult { other: MemberId } => {
        code: Warning(8613),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// Like [`OverrideParameter`].
    ImplementationParameter { parameter: Name, other: MemberId } => {
        code: Warning(8767),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// Like [`OverrideInnerParameter`].
    ImplementationInnerParameter { parameter: Name, other: MemberId } => {
        code: Warning(8614),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// Like [`OverrideType`].
    ImplementationType { other: MemberId } => {
        code: Warning(8612),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// Like [`OverrideResult`], for an explicit implementation.
    ExplicitResult { other: MemberId } => {
        code: Warning(8768),
        premise: Premise::Types,
        message: "the result allows a null that {other} does not",
    }

    /// Like [`OverrideInnerResult`].
    ExplicitInnerResult { other: MemberId } => {
        code: Warning(8616),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// Like [`OverrideParameter`].
    ExplicitParameter { parameter: Name, other: MemberId } => {
        code: Warning(8769),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// Like [`OverrideInnerParameter`].
    ExplicitInnerParameter { parameter: Name, other: MemberId } => {
        code: Warning(8617),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }

    /// Like [`OverrideType`].
    ExplicitType { other: MemberId } => {
        code: Warning(8615),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// `partial string? Name() => null;` for `partial string Name();`.
    PartResult { other: MemberId } => {
        code: Warning(8819),
        premise: Premise::Types,
        message: "the type and that of {other} differ in what may be null",
    }

    /// `partial void Log(string text) { }` for a `string?`.
    PartParameter { parameter: Name, other: MemberId } => {
        code: Warning(8611),
        premise: Premise::Types,
        message: "the parameter {parameter} and that of {other} differ in what may be null",
    }
}

pub(super) fn report(
    check: &mut DeclarationCheck<'_>,
    span: Span,
    relation: Relation,
    other: MemberId,
    mismatch: Mismatch,
) {
    use Level::{Inner, Outer};
    use Relation::*;
    match mismatch {
        Mismatch::Result(level) => match (relation, level) {
            (Override, Outer) => check.report(span, OverrideResult { other }),
            (Override, Inner) => check.report(span, OverrideInnerResult { other }),
            (Implementation, Outer) => check.report(span, ImplementationResult { other }),
            (Implementation, Inner) => check.report(span, ImplementationInnerResult { other }),
            (ExplicitImplementation, Outer) => check.report(span, ExplicitResult { other }),
            (ExplicitImplementation, Inner) => check.report(span, ExplicitInnerResult { other }),
            (Part, _) => check.report(span, PartResult { other }),
        },
        Mismatch::Parameter(parameter, level) => match (relation, level) {
            (Override, Outer) => check.report(span, OverrideParameter { parameter, other }),
            (Override, Inner) => check.report(span, OverrideInnerParameter { parameter, other }),
            (Implementation, Outer) => {
                check.report(span, ImplementationParameter { parameter, other })
            }
            (Implementation, Inner) => {
                check.report(span, ImplementationInnerParameter { parameter, other })
            }
            (ExplicitImplementation, Outer) => {
                check.report(span, ExplicitParameter { parameter, other })
            }
            (ExplicitImplementation, Inner) => {
                check.report(span, ExplicitInnerParameter { parameter, other })
            }
            (Part, _) => check.report(span, PartParameter { parameter, other }),
        },
        Mismatch::Type => match relation {
            Override => check.report(span, OverrideType { other }),
            Implementation => check.report(span, ImplementationType { other }),
            ExplicitImplementation => check.report(span, ExplicitType { other }),
            Part => {}
        },
    }
}
