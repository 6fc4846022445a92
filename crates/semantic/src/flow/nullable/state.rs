//! The lattice: what is known about each slot at one point of a body.

use smallvec::SmallVec;

use super::slots::Slot;

/// The variants are ordered by how little is known. As bits, joining is `|` and meeting is `&`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Null {
    #[default]
    Never = 0b00,
    /// It may be null. A value of an unconstrained type parameter may only be if the type argument
    /// is nullable.
    Maybe = 0b01,
    /// It may be the `default` of a type parameter, whatever the type argument.
    MaybeDefault = 0b11,
}

const BITS_PER_SLOT: usize = 2;
const SLOT_MASK: u64 = 0b11;
const SLOTS_PER_WORD: usize = u64::BITS as usize / BITS_PER_SLOT;

/// A [`Null`] for each slot, packed into words.
///
/// Slots are made as they are met, so an older state has fewer than there are now. It has learnt
/// nothing about the others, so they are as in `declared`, the state that most methods take.
#[derive(Clone, Default)]
pub(super) struct State {
    words: SmallVec<[u64; 2]>,
    len: usize,
    pub is_reachable: bool,
}

impl State {
    /// A state in which every slot is as declared.
    pub fn reachable() -> State {
        State { is_reachable: true, ..State::default() }
    }

    pub fn unreachable() -> State {
        State::default()
    }

    pub fn without_nulls(declared: &State) -> State {
        let words = SmallVec::from_elem(0, declared.words.len());
        State { words, len: declared.len, is_reachable: true }
    }

    /// Adds a slot.
    pub fn push(&mut self, null: Null) {
        self.len += 1;
        self.words.resize(self.len.div_ceil(SLOTS_PER_WORD), 0);
        self.write(self.len - 1, null);
    }

    fn read(&self, index: usize) -> Null {
        let shift = index % SLOTS_PER_WORD * BITS_PER_SLOT;
        match (self.words[index / SLOTS_PER_WORD] >> shift) & SLOT_MASK {
            0b00 => Null::Never,
            0b01 => Null::Maybe,
            _ => Null::MaybeDefault,
        }
    }

    fn write(&mut self, index: usize, null: Null) {
        let shift = index % SLOTS_PER_WORD * BITS_PER_SLOT;
        let word = &mut self.words[index / SLOTS_PER_WORD];
        *word &= !(SLOT_MASK << shift);
        *word |= (null as u64) << shift;
    }

    /// Adds the slots that were made after this state.
    fn catch_up(&mut self, declared: &State) {
        if self.len == declared.len {
            return;
        }
        let slots_in_last_word = self.len % SLOTS_PER_WORD;
        if slots_in_last_word != 0 {
            let last = self.len / SLOTS_PER_WORD;
            let unused_bits = u64::MAX << (slots_in_last_word * BITS_PER_SLOT);
            self.words[last] |= declared.words[last] & unused_bits;
        }
        self.words.extend_from_slice(&declared.words[self.words.len()..]);
        self.len = declared.len;
    }

    /// Nothing is null in code that cannot be reached.
    pub fn get(&self, slot: Slot, declared: &State) -> Null {
        if !self.is_reachable {
            Null::Never
        } else if slot.index() < self.len {
            self.read(slot.index())
        } else {
            declared.read(slot.index())
        }
    }

    pub fn set(&mut self, slot: Slot, null: Null, declared: &State) {
        if self.is_reachable {
            self.catch_up(declared);
            self.write(slot.index(), null);
        }
    }

    /// Makes the state hold for either of two paths, and returns whether that changed it.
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
        let mut has_grown = false;
        for (own, theirs) in self.words.iter_mut().zip(other.words) {
            has_grown |= theirs & !*own != 0;
            *own |= theirs;
        }
        has_grown
    }

    /// Adds what another state knows about the same path.
    pub fn meet(&mut self, mut other: State, declared: &State) {
        self.is_reachable &= other.is_reachable;
        self.catch_up(declared);
        other.catch_up(declared);
        for (own, theirs) in self.words.iter_mut().zip(other.words) {
            *own &= theirs;
        }
    }
}
