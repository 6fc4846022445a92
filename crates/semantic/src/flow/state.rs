//! The lattice: what is known about each slot at one point of a body.

use smallvec::SmallVec;

use super::Walker;
use super::slots::Slot;

/// Ordered by how little is known. As bits, joining is `|` and meeting is `&`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Null {
    #[default]
    Never = 0b00,
    /// For an unconstrained type parameter: only if its type argument is nullable.
    Maybe = 0b01,
    /// It may be the `default` of a type parameter, whatever the type argument.
    MaybeDefault = 0b11,
}

const PER_WORD: usize = 32;

/// Slots are made as they are met, so a state may be shorter than the table; those past its end are
/// as declared.
#[derive(Clone, Default)]
pub(super) struct State {
    words: SmallVec<[u64; 2]>,
    len: usize,
    pub is_reachable: bool,
}

impl State {
    pub fn reachable() -> State {
        State { is_reachable: true, ..State::default() }
    }

    pub fn unreachable() -> State {
        State::default()
    }

    pub fn without_nulls(declared: &State) -> State {
        State {
            words: SmallVec::from_elem(0, declared.words.len()),
            len: declared.len,
            is_reachable: true,
        }
    }

    pub fn push(&mut self, null: Null) {
        self.len += 1;
        self.words.resize(self.len.div_ceil(PER_WORD), 0);
        self.write(self.len - 1, null);
    }

    fn write(&mut self, index: usize, null: Null) {
        let (word, shift) = (&mut self.words[index / PER_WORD], index % PER_WORD * 2);
        *word = *word & !(0b11 << shift) | (null as u64) << shift;
    }

    fn catch_up(&mut self, declared: &State) {
        if self.len == declared.len {
            return;
        }
        let (whole, rest) = (self.len / PER_WORD, self.len % PER_WORD);
        if rest != 0 {
            self.words[whole] |= declared.words[whole] & u64::MAX << (rest * 2);
        }
        self.words.extend_from_slice(&declared.words[self.words.len()..]);
        self.len = declared.len;
    }

    /// Nothing is null in code that cannot be reached.
    pub fn get(&self, slot: Slot, declared: &State) -> Null {
        let index = slot.index();
        let word = if index < self.len { self } else { declared }.words[index / PER_WORD];
        match word >> (index % PER_WORD * 2) & 0b11 {
            _ if !self.is_reachable => Null::Never,
            0b00 => Null::Never,
            0b01 => Null::Maybe,
            _ => Null::MaybeDefault,
        }
    }

    pub fn set(&mut self, slot: Slot, null: Null, declared: &State) {
        if self.is_reachable {
            self.catch_up(declared);
            self.write(slot.index(), null);
        }
    }

    /// Makes it hold for either of two paths, and says whether that changed it.
    pub fn join(&mut self, mut other: State, declared: &State) -> bool {
        if !other.is_reachable {
            return false;
        }
        if !self.is_reachable {
            *self = other;
            return true;
        }
        self.catch_up(declared);
        other.catch_up(declared);
        let mut grew = false;
        for (own, theirs) in self.words.iter_mut().zip(other.words) {
            grew |= theirs & !*own != 0;
            *own |= theirs;
        }
        grew
    }

    /// Adds what another state knows about the same path.
    pub fn meet(&mut self, mut other: State, declared: &State) {
        self.is_reachable &= other.is_reachable;
        self.catch_up(declared);
        other.catch_up(declared);
        self.words.iter_mut().zip(other.words).for_each(|(own, theirs)| *own &= theirs);
    }
}

/// The states after a condition.
#[derive(Clone, Default)]
pub(super) struct Fork {
    pub when_true: State,
    pub when_false: State,
}

impl Fork {
    pub fn negated_if(self, negate: bool) -> Fork {
        if negate { Fork { when_true: self.when_false, when_false: self.when_true } } else { self }
    }
}

impl Walker<'_> {
    /// Leaves an unreachable state behind, as a jump does.
    pub(super) fn take_state(&mut self) -> State {
        std::mem::take(&mut self.state)
    }

    pub(super) fn join(&mut self, other: State) {
        self.state.join(other, &self.slots.declared);
    }

    pub(super) fn joined(&self, mut first: State, second: State) -> State {
        first.join(second, &self.slots.declared);
        first
    }

    pub(super) fn joined_forks(&self, first: Fork, second: Fork) -> Fork {
        Fork {
            when_true: self.joined(first.when_true, second.when_true),
            when_false: self.joined(first.when_false, second.when_false),
        }
    }

    pub(super) fn take_fork(&mut self) -> Fork {
        let when_false = self.when_false.take().unwrap_or_else(|| self.state.clone());
        Fork { when_true: self.take_state(), when_false }
    }

    pub(super) fn set_fork(&mut self, fork: Fork) {
        (self.state, self.when_false) = (fork.when_true, Some(fork.when_false));
    }

    /// Forgets the outcome of the latest condition.
    pub(super) fn merge(&mut self) {
        if let Some(when_false) = self.when_false.take() {
            self.join(when_false);
        }
    }

    /// Applies `learn` to the state in which the latest condition has this outcome.
    pub(super) fn when(&mut self, outcome: bool, learn: impl FnOnce(&mut Self)) {
        let Fork { when_true: chosen, when_false: other } = self.take_fork().negated_if(!outcome);
        self.state = chosen;
        learn(self);
        let fork = Fork { when_true: self.take_state(), when_false: other };
        self.set_fork(fork.negated_if(!outcome));
    }

    /// Applies `learn` whatever the outcome.
    pub(super) fn always(&mut self, learn: impl Fn(&mut Self)) {
        if self.when_false.is_some() {
            self.when(true, &learn);
            self.when(false, &learn);
        } else {
            learn(self);
        }
    }
}
