//! What an analysis must tell the engine.

use super::{Flow, Fork};
use crate::BoundId;

/// One analysis. The value holds what it gathers about the whole body, and a `State` holds what it
/// knows at one point.
///
/// The engine may walk a body several times, so each method may see a node again.
pub trait Domain: Sized {
    type State: Clone;
    /// What the domain keeps of a value while patterns test it.
    type Subject;
    /// What a stretch of code may have done by the time that an exception interrupts it. A domain
    /// whose facts stay true once they are learnt needs none.
    type Effects;

    /// The state of code that no path leads to. Joining it with another state gives that state.
    fn unreachable() -> Self::State;

    /// Makes `into` hold for either of two paths, and returns whether that changed it.
    fn join(&self, into: &mut Self::State, other: Self::State) -> bool;

    /// Applies an expression or a `LocalDeclaration` to the current state. A condition may leave
    /// the state forked. [`Flow`] has methods for the operators that branch, and
    /// [`Flow::function`] for the body of a lambda.
    fn expression(flow: &mut Flow<'_, Self>, id: BoundId);

    /// Visits the value that `patterns` are about to test, and leaves the state unforked.
    fn subject(flow: &mut Flow<'_, Self>, value: BoundId, patterns: &[BoundId]) -> Self::Subject;

    /// Takes the current state, and gives those in which the pattern matches and does not.
    fn pattern(
        flow: &mut Flow<'_, Self>,
        pattern: BoundId,
        subject: &Self::Subject,
    ) -> Fork<Self::State>;

    /// Visits a `LocalFunction`, after the other statements of its block. The current state must
    /// stay as it is, since a declaration does not run.
    fn local_function(flow: &mut Flow<'_, Self>, id: BoundId);

    /// Runs `walk` over one part of a `try` statement, and gives its effects.
    fn record_effects(
        flow: &mut Flow<'_, Self>,
        walk: impl FnOnce(&mut Flow<'_, Self>),
    ) -> Self::Effects;

    /// Turns the state before some code into one that holds wherever that code is interrupted.
    fn widen_for_exception(&self, state: &mut Self::State, effects: &Self::Effects);

    /// Turns a state that leaves a `try` into the one after its `finally` block, which had these
    /// `effects` and ended in the state `end`.
    fn run_finally(&self, exit: &mut Self::State, end: &Self::State, effects: &Self::Effects);

    /// Visits what a `foreach` goes through. Each round then starts with the expression `variable`.
    fn collection(flow: &mut Flow<'_, Self>, source: BoundId, _variable: BoundId) {
        flow.expression(source);
    }

    /// Visits the operand of a `lock`.
    fn monitor(flow: &mut Flow<'_, Self>, monitor: BoundId) {
        flow.expression(monitor);
    }

    /// Marks the state of a path that may not exist: the one past the cases of a `switch`, where it
    /// could not be decided whether they match every value. By default the path counts in full.
    fn mark_undecided(&self, _state: &mut Self::State) {}

    /// Sees the state in which a statement or a switch section starts.
    fn enter(_flow: &mut Flow<'_, Self>, _statement: BoundId) {}

    /// Sees the state at the end point of a statement or a switch section.
    fn leave(_flow: &mut Flow<'_, Self>, _statement: BoundId) {}
}
