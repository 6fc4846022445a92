//! The walk that every analysis shares: it follows control through a body until the states settle.

mod conditions;
mod domain;
mod exceptions;
mod jumps;
mod statements;
mod switches;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use sharpsight_syntax::Span;

pub use self::conditions::{Connective, Fork, pattern_chain};
pub use self::domain::Domain;
use self::jumps::{Junction, PendingJump, Target};
use super::exhaustiveness::Coverage;
use crate::model::Cx;
use crate::{Body, Bound, BoundId, BoundNode, Model};

/// Each pass carries a fact one step further around a loop. Real code settles in two or three.
const MAX_PASSES: usize = 64;

/// One walk over a body, for the analysis `D`.
pub struct Flow<'a, D: Domain> {
    pub m: &'a Model,
    pub cx: Cx<'a>,
    pub body: &'a Body,
    pub domain: D,
    /// What holds at the current point. While the state is forked, it is what holds if the latest
    /// condition is true.
    pub state: D::State,
    /// What holds if the latest condition is false. It is present only while the state is forked.
    pub when_false: Option<D::State>,
    /// Whether this pass can be the last. It is cleared when something that the pass has relied on
    /// changes, by the engine or by the domain.
    pub is_settled: bool,
    junctions: FxHashMap<Target, Junction<D::State>>,
    /// How much the cases of each `switch` statement cover, by the value that it tests.
    coverages: FxHashMap<BoundId, Coverage>,
    frame: Frame<'a, D::State>,
}

/// What belongs to the innermost function, since no jump leaves a lambda or a local function.
struct Frame<'a, S> {
    /// The jumps that have been made and have not yet arrived.
    jumps: Vec<PendingJump<S>>,
    exits: Vec<Exit<S>>,
    /// The sections of the innermost `switch` statement.
    sections: &'a [BoundId],
    /// How many loops are around the current point.
    loops: usize,
    /// The code that the innermost `finally` guards: its `try` block and its `catch` clauses.
    guarded: Option<Span>,
}

impl<S> Frame<'_, S> {
    fn new() -> Self {
        Frame { jumps: Vec::new(), exits: Vec::new(), sections: &[], loops: 0, guarded: None }
    }
}

/// A way in which a function returns to its caller.
pub struct Exit<S> {
    /// The `return` or `yield break`. The end of the function's body has none.
    pub statement: Option<BoundId>,
    /// The state once every `finally` block on the way out has run.
    pub state: S,
}

impl<'a, D: Domain> Flow<'a, D> {
    pub fn new(cx: Cx<'a>, body: &'a Body, domain: D, start: D::State) -> Self {
        Flow {
            m: cx.m,
            cx,
            body,
            domain,
            state: start,
            when_false: None,
            is_settled: true,
            junctions: FxHashMap::default(),
            coverages: FxHashMap::default(),
            frame: Frame::new(),
        }
    }

    /// Runs `pass` from the current state, again and again until the states settle. Gives the exits
    /// of the last pass, or nothing if there were too many passes.
    pub fn solve(&mut self, mut pass: impl FnMut(&mut Self)) -> Option<Vec<Exit<D::State>>> {
        for _ in 0..MAX_PASSES {
            self.is_settled = true;
            for junction in self.junctions.values_mut() {
                junction.is_passed = false;
            }
            let exits = self.function(self.state.clone(), &mut pass);
            if self.is_settled {
                return Some(exits);
            }
        }
        None
    }

    /// Runs `walk` over the body of a function, from a state of its own, and gives its exits in
    /// source order. The current state stays as it is.
    pub fn function(
        &mut self,
        start: D::State,
        walk: impl FnOnce(&mut Self),
    ) -> Vec<Exit<D::State>> {
        let outer_state = std::mem::replace(&mut self.state, start);
        let outer_frame = std::mem::replace(&mut self.frame, Frame::new());
        walk(self);
        let end = std::mem::replace(&mut self.state, outer_state);
        let mut exits = std::mem::replace(&mut self.frame, outer_frame).exits;
        exits.push(Exit { statement: None, state: end });
        exits
    }

    pub fn node(&self, id: BoundId) -> &'a BoundNode {
        &self.body[id]
    }

    pub fn shape(&self, id: BoundId) -> Bound<'a> {
        self.body.shape(id)
    }

    /// Takes the current state away and leaves an unreachable one, as a jump does.
    pub fn take_state(&mut self) -> D::State {
        std::mem::replace(&mut self.state, D::unreachable())
    }

    /// Control goes no further, as after a `throw`.
    pub fn stop(&mut self) {
        self.state = D::unreachable();
        self.when_false = None;
    }

    /// Lets another path lead to the current point.
    pub fn join(&mut self, other: D::State) {
        self.domain.join(&mut self.state, other);
    }

    pub fn joined(&self, mut first: D::State, second: D::State) -> D::State {
        self.domain.join(&mut first, second);
        first
    }
}
