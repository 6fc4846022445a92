//! Jumps: how a state gets from a `break`, `continue`, `goto`, `return` or call to its target.

use super::{Domain, Exit, Flow};
use crate::{BoundId, MemberId};

/// A point that can be reached from code that the walk has yet to see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// The start of a loop's next round, or of a switch section.
    Statement(BoundId),
    /// The label that is declared at this offset.
    Label(u32),
    LocalFunction(MemberId),
}

/// All that has arrived at one target, in this pass and in earlier ones.
pub(super) struct Junction<S> {
    state: S,
    /// Whether this pass has already gone on from here.
    pub is_passed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break,
    Continue,
    /// A `goto` that must first run a `finally` block. Any other is sent to its target at once.
    Goto(Target),
}

/// A jump that waits for the walk to reach the end of the statement that it leaves.
pub(super) struct PendingJump<S> {
    jump: Jump,
    pub state: S,
}

impl<D: Domain> Flow<'_, D> {
    /// Adds a state to those in which a target is reached.
    pub(super) fn send_to(&mut self, target: Target, state: D::State) {
        let junction = self
            .junctions
            .entry(target)
            .or_insert_with(|| Junction { state: D::unreachable(), is_passed: false });
        let has_grown = self.domain.join(&mut junction.state, state);
        if has_grown && junction.is_passed {
            self.is_settled = false;
        }
    }

    /// Goes on from a target, with the current state and all those that were sent there.
    pub(super) fn arrive_at(&mut self, target: Target) {
        let state = self.take_state();
        let junction = self
            .junctions
            .entry(target)
            .or_insert_with(|| Junction { state: D::unreachable(), is_passed: false });
        self.domain.join(&mut junction.state, state);
        junction.is_passed = true;
        self.state = junction.state.clone();
    }

    pub(super) fn goto(&mut self, target: Target) {
        let state = self.take_state();
        self.send_or_hold(target, state);
    }

    fn send_or_hold(&mut self, target: Target, state: D::State) {
        if self.has_finally_before(target) {
            self.frame.jumps.push(PendingJump { jump: Jump::Goto(target), state });
        } else {
            self.send_to(target, state);
        }
    }

    /// Whether a `goto` from the current point leaves code that a `finally` guards.
    fn has_finally_before(&self, target: Target) -> bool {
        let Some(guarded) = self.frame.guarded else { return false };
        let offset = match target {
            Target::Label(offset) => offset,
            Target::Statement(section) => self.node(section).span.start,
            Target::LocalFunction(_) => return false,
        };
        !(guarded.start..guarded.end).contains(&offset)
    }

    /// Lets the `goto`s from the position `first` on travel further, once a `finally` has run.
    pub(super) fn resume_gotos(&mut self, first: usize) {
        for pending in self.frame.jumps.split_off(first) {
            match pending.jump {
                Jump::Goto(target) => self.send_or_hold(target, pending.state),
                Jump::Break | Jump::Continue => self.frame.jumps.push(pending),
            }
        }
    }

    pub(super) fn start_jump(&mut self, jump: Jump) {
        let state = self.take_state();
        self.frame.jumps.push(PendingJump { jump, state });
    }

    /// Lets the jumps of one kind arrive at the current point. Those before the position `first`
    /// were made outside the statement that is ending, and keep waiting.
    pub(super) fn land(&mut self, jump: Jump, first: usize) {
        for pending in self.frame.jumps.split_off(first) {
            if pending.jump == jump {
                self.join(pending.state);
            } else {
                self.frame.jumps.push(pending);
            }
        }
    }

    /// Leaves the function by a `return` or a `yield break`.
    pub(super) fn exit_by(&mut self, statement: BoundId) {
        let state = self.take_state();
        self.frame.exits.push(Exit { statement: Some(statement), state });
    }

    /// Notes that a local function is called, or is made a delegate, in the current state.
    pub fn use_local_function(&mut self, function: MemberId) {
        self.send_to(Target::LocalFunction(function), self.state.clone());
    }

    /// Goes on from all the states in which a local function is used.
    pub fn arrive_from_uses(&mut self, function: MemberId) {
        self.arrive_at(Target::LocalFunction(function));
    }
}
