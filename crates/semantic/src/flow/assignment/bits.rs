//! A set of small numbers, which is the state of the analysis.

use std::ops::Range;

use smallvec::SmallVec;

const WORD: usize = u64::BITS as usize;

/// The words that are left out at the end are zero.
#[derive(Clone, Default)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    pub fn of(range: Range<usize>) -> Bits {
        let mut bits = Bits::default();
        bits.insert(range);
        bits
    }

    pub fn contains(&self, bit: usize) -> bool {
        self.0.get(bit / WORD).is_some_and(|word| word & (1 << (bit % WORD)) != 0)
    }

    pub fn contains_any(&self, mut range: Range<usize>) -> bool {
        range.any(|bit| self.contains(bit))
    }

    pub fn insert(&mut self, range: Range<usize>) {
        self.grow_to(range.end.div_ceil(WORD));
        for bit in range {
            self.0[bit / WORD] |= 1 << (bit % WORD);
        }
    }

    pub fn remove(&mut self, range: Range<usize>) {
        for bit in range {
            if let Some(word) = self.0.get_mut(bit / WORD) {
                *word &= !(1 << (bit % WORD));
            }
        }
    }

    /// Returns whether that added anything.
    pub fn unite(&mut self, other: &Bits) -> bool {
        self.grow_to(other.0.len());
        let mut has_grown = false;
        for (word, added) in self.0.iter_mut().zip(&other.0) {
            has_grown |= added & !*word != 0;
            *word |= added;
        }
        has_grown
    }

    pub fn intersect(&mut self, other: &Bits) {
        self.0.truncate(other.0.len());
        for (word, kept) in self.0.iter_mut().zip(&other.0) {
            *word &= kept;
        }
    }

    fn grow_to(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }
}
