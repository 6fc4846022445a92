//! Functions that return without what their attributes promise.

use sharpsight_syntax::Span;

use crate::Name;
use crate::check::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::flow::nullable::Hazard;

problems! {
    /// `[NotNullWhen(true)] out string? name` is null at a `return true;`.
    NullOnOutcome { parameter: Name, outcome: String } => {
        code: Warning(8762),
        premise: Premise::Types,
        message: "{parameter} may be null here, but must not be when the result is {outcome}",
    }

    /// `void Require([NotNull] string? name) { }`
    NullOnExit { parameter: Name } => {
        code: Warning(8777),
        premise: Premise::Types,
        message: "{parameter} may be null here, though it is marked [NotNull]",
    }

    /// `[MemberNotNull(nameof(name))] void Load() { }`
    MemberNullOnExit { member: Name } => {
        code: Warning(8774),
        premise: Premise::Types,
        message: "{member} may be null here, though [MemberNotNull] names it",
    }

    /// `[MemberNotNullWhen(true, nameof(name))] bool IsLoaded => true;`
    MemberNullOnOutcome { member: Name, outcome: String } => {
        code: Warning(8775),
        premise: Premise::Types,
        message: "{member} may be null here, but must not be when the result is {outcome}",
    }

    /// An `out` parameter with `[NotNullIfNotNull]` is null where its input is not.
    OutputNullDespiteInput { parameter: Name, input: Name } => {
        code: Warning(8824),
        premise: Premise::Types,
        message: "{parameter} may be null here, though {input} is not",
    }

    /// The same, for the result.
    ResultNullDespiteInput { input: Name } => {
        code: Warning(8825),
        premise: Premise::Types,
        message: "the result may be null here, though {input} is not",
    }

    /// `[DoesNotReturn] void Fail() { }`
    ReturnsAfterAll {} => {
        code: Warning(8763),
        premise: Premise::Types,
        message: "the method can return here, though it is marked [DoesNotReturn]",
    }
}

pub(super) fn report(check: &mut BodyCheck<'_>, span: Span, hazard: Hazard) {
    match hazard {
        Hazard::NullParameter { parameter, outcome: Some(outcome) } => {
            check.report(span, NullOnOutcome { parameter, outcome: outcome.to_string() });
        }
        Hazard::NullParameter { parameter, .. } => check.report(span, NullOnExit { parameter }),
        Hazard::NullMember { member, outcome: Some(outcome) } => {
            check.report(span, MemberNullOnOutcome { member, outcome: outcome.to_string() });
        }
        Hazard::NullMember { member, .. } => check.report(span, MemberNullOnExit { member }),
        Hazard::NullDespiteInput { parameter: Some(parameter), input } => {
            check.report(span, OutputNullDespiteInput { parameter, input });
        }
        Hazard::NullDespiteInput { input, .. } => {
            check.report(span, ResultNullDespiteInput { input })
        }
        Hazard::Returns => check.report(span, ReturnsAfterAll {}),
        _ => {}
    }
}
