//! Conditions, which fork the state in two, and the operators that combine them.

use super::{Domain, Flow};
use crate::{Body, Bound, BoundId, Constant};

/// The states after a condition.
#[derive(Clone)]
pub struct Fork<S> {
    pub when_true: S,
    pub when_false: S,
}

impl<S> Fork<S> {
    pub fn negated(self) -> Self {
        Fork { when_true: self.when_false, when_false: self.when_true }
    }

    /// The fork of the condition `original == outcome`.
    pub fn compared_with(self, outcome: bool) -> Self {
        if outcome { self } else { self.negated() }
    }

    /// The state in which the condition has this outcome.
    pub fn when(self, outcome: bool) -> S {
        self.compared_with(outcome).when_true
    }
}

/// What links two conditions or two patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

/// The `or b` of the pattern `a or b`.
pub struct Link {
    pub connective: Connective,
    pub right: BoundId,
}

/// Takes `a and b or c` apart into its first pattern and the links after it. Such a chain can be of
/// any length, so it must be walked by a loop.
pub fn pattern_chain(body: &Body, chain: BoundId) -> (BoundId, Vec<Link>) {
    let mut first = chain;
    let mut links = Vec::new();
    while let Bound::BinaryPattern { left, is_and, right } = body.shape(first) {
        let connective = if is_and { Connective::And } else { Connective::Or };
        links.push(Link { connective, right });
        first = left;
    }
    links.reverse();
    (first, links)
}

impl<D: Domain> Flow<'_, D> {
    /// Visits an expression whose outcome decides nothing.
    pub fn expression(&mut self, id: BoundId) {
        D::expression(self, id);
        self.unfork();
    }

    /// Visits an expression, and gives the states in which it is true and false.
    pub fn condition(&mut self, id: BoundId) -> Fork<D::State> {
        D::expression(self, id);
        self.fork_on_constant(id);
        self.take_fork()
    }

    /// Goes on where a condition is true, and gives the state where it is false. A condition that
    /// is left out, as in `for (;;)`, is true.
    pub fn assume(&mut self, condition: Option<BoundId>) -> D::State {
        let Some(condition) = condition else { return D::unreachable() };
        let fork = self.condition(condition);
        self.state = fork.when_true;
        fork.when_false
    }

    /// If the expression that was just visited is a constant, rules out its other outcome.
    pub fn fork_on_constant(&mut self, id: BoundId) {
        if let Some(Constant::Bool(outcome)) = self.node(id).constant {
            self.unfork();
            let fork = self.certain_fork(outcome);
            self.set_fork(fork);
        }
    }

    /// Takes the current state, and gives the fork of a condition whose outcome is known.
    pub fn certain_fork(&mut self, outcome: bool) -> Fork<D::State> {
        Fork { when_true: self.take_state(), when_false: D::unreachable() }.compared_with(outcome)
    }

    /// Takes the current state as a fork. If it is not forked, both outcomes have the same state.
    pub fn take_fork(&mut self) -> Fork<D::State> {
        let when_false = self.when_false.take().unwrap_or_else(|| self.state.clone());
        Fork { when_true: self.take_state(), when_false }
    }

    pub fn set_fork(&mut self, fork: Fork<D::State>) {
        self.state = fork.when_true;
        self.when_false = Some(fork.when_false);
    }

    /// Forgets the outcome of the latest condition.
    pub fn unfork(&mut self) {
        if let Some(when_false) = self.when_false.take() {
            self.join(when_false);
        }
    }

    /// Applies `learn` to the state in which the latest condition has this outcome.
    pub fn when(&mut self, outcome: bool, learn: impl FnOnce(&mut Self)) {
        let Fork { when_true: chosen, when_false: other } = self.take_fork().compared_with(outcome);
        self.state = chosen;
        learn(self);
        let fork = Fork { when_true: self.take_state(), when_false: other };
        self.set_fork(fork.compared_with(outcome));
    }

    /// Applies `learn` whatever the outcome of the latest condition.
    pub fn always(&mut self, learn: impl Fn(&mut Self)) {
        if self.when_false.is_some() {
            self.when(true, &learn);
            self.when(false, &learn);
        } else {
            learn(self);
        }
    }

    pub fn joined_forks(&self, first: Fork<D::State>, second: Fork<D::State>) -> Fork<D::State> {
        Fork {
            when_true: self.joined(first.when_true, second.when_true),
            when_false: self.joined(first.when_false, second.when_false),
        }
    }

    /// The fork of `left && right` or `left || right`, or of the same link between patterns.
    /// `right` starts in the state where `left` has not decided the outcome.
    pub fn short_circuit(
        &mut self,
        left: Fork<D::State>,
        connective: Connective,
        right: impl FnOnce(&mut Self) -> Fork<D::State>,
    ) -> Fork<D::State> {
        match connective {
            Connective::And => {
                self.state = left.when_true;
                let Fork { when_true, when_false } = right(self);
                Fork { when_true, when_false: self.joined(when_false, left.when_false) }
            }
            Connective::Or => {
                self.state = left.when_false;
                let Fork { when_true, when_false } = right(self);
                Fork { when_true: self.joined(when_true, left.when_true), when_false }
            }
        }
    }

    /// Visits `condition ? then : otherwise`, and leaves the state forked.
    pub fn conditional(&mut self, condition: BoundId, then: BoundId, otherwise: BoundId) {
        let when_false = self.assume(Some(condition));
        let after_then = self.condition(then);
        self.state = when_false;
        let after_otherwise = self.condition(otherwise);
        self.set_fork(self.joined_forks(after_then, after_otherwise));
    }
}
