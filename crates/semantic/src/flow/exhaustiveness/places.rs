//! The parts of a value that patterns test. Two patterns that read the same part get one [`Place`].

use rustc_hash::FxHashMap;

use crate::MemberId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(usize);

impl Place {
    /// The whole value.
    pub const INPUT: Place = Place(0);
}

/// How one place is read from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// A field or a property. For the compiler, an override is another place than its original.
    Member(MemberId),
    /// An element of a tuple, of an `ITuple` or of an anonymous type.
    Element(usize),
    /// How many elements an `ITuple` has.
    Arity,
    /// An `out` parameter of `Deconstruct`.
    Output { method: MemberId, position: usize },
    /// The `Length` or `Count` of a list, which is never negative.
    Length,
    /// `list[index]`
    FromStart(i128),
    /// `list[^distance]`
    FromEnd(i128),
    /// `list[before..^after]`
    Slice { before: i128, after: i128 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin {
    pub parent: Place,
    pub step: Step,
}

#[derive(Default)]
pub struct Places {
    /// The input has no origin, so that of `Place(1)` comes first.
    origins: Vec<Origin>,
    by_origin: FxHashMap<Origin, Place>,
    /// The most items that a pattern reads at the start of a list, and at the end.
    longest_prefix: i128,
    longest_suffix: i128,
}

impl Places {
    pub fn origin(&self, place: Place) -> Option<Origin> {
        Some(self.origins[place.0.checked_sub(1)?])
    }

    pub fn child(&mut self, parent: Place, step: Step) -> Place {
        let origin = Origin { parent, step };
        *self.by_origin.entry(origin).or_insert_with(|| {
            self.origins.push(origin);
            Place(self.origins.len())
        })
    }

    /// The list that a place is cut from, with how many items are left out at each end. Any place
    /// but a slice is the whole of itself.
    pub fn cut_of(&self, place: Place) -> Cut {
        match self.origin(place) {
            Some(Origin { parent, step: Step::Slice { before, after } }) => {
                Cut { list: parent, before, after }
            }
            _ => Cut { list: place, before: 0, after: 0 },
        }
    }

    pub fn item_from_start(&mut self, cut: Cut, index: i128) -> Place {
        self.longest_prefix = self.longest_prefix.max(cut.before + index + 1);
        self.child(cut.list, Step::FromStart(cut.before + index))
    }

    pub fn item_from_end(&mut self, cut: Cut, distance: i128) -> Place {
        self.longest_suffix = self.longest_suffix.max(cut.after + distance);
        self.child(cut.list, Step::FromEnd(cut.after + distance))
    }

    /// From this length on, no item is read from both ends of a list.
    pub fn length_without_overlap(&self) -> i128 {
        self.longest_prefix + self.longest_suffix
    }

    /// The same place, with the items of `list` counted from its start. At length 1, `list[^1].A`
    /// becomes `list[0].A`.
    pub fn counted_from_start(&mut self, place: Place, list: Place, length: i128) -> Place {
        let Some(Origin { parent, step }) = self.origin(place) else { return place };
        match step {
            Step::FromEnd(distance) if parent == list => {
                self.child(list, Step::FromStart(length - distance))
            }
            _ => {
                let parent = self.counted_from_start(parent, list, length);
                self.child(parent, step)
            }
        }
    }
}

/// `list[before..^after]`. In `[1, .. [2]]`, the `2` tests the outer list's second item.
#[derive(Clone, Copy)]
pub struct Cut {
    pub list: Place,
    pub before: i128,
    pub after: i128,
}
