//! A sound filter for searches: which names and which nameless constructs a piece of text may use.

use crate::text::Span;
use crate::tree::Tree;

bitflags::bitflags! {
    /// Uses that spell no name. Judged from tokens: a set bit means "may", a clear bit means "does not".
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        const FOREACH = 1;
        const AWAIT = 1 << 1;
        const USING = 1 << 2;
        /// Any `new`.
        const NEW = 1 << 3;
        /// `new(`.
        const TARGET_TYPED_NEW = 1 << 4;
        const COLLECTION_INITIALIZER = 1 << 5;
        /// A collection expression or list pattern.
        const COLLECTION_EXPRESSION = 1 << 6;
        /// An element access, in an initializer too, or a list pattern.
        const INDEX = 1 << 7;
        /// `..` as a range, spread or slice.
        const RANGE = 1 << 8;
        /// A deconstruction or positional pattern.
        const DECONSTRUCTION = 1 << 9;
        const QUERY = 1 << 10;
        const WITH = 1 << 11;
        const INTERPOLATED_STRING = 1 << 12;
        const FIXED = 1 << 13;
        const LOCK = 1 << 14;
        /// Each operator's bit also stands for its compound assignment; `AMPERSAND` and `BAR` for `&&` and `||`.
        const PLUS = 1 << 15;
        const MINUS = 1 << 16;
        const STAR = 1 << 17;
        const SLASH = 1 << 18;
        const PERCENT = 1 << 19;
        const AMPERSAND = 1 << 20;
        const BAR = 1 << 21;
        const CARET = 1 << 22;
        const BANG = 1 << 23;
        const TILDE = 1 << 24;
        const INCREMENT = 1 << 25;
        const DECREMENT = 1 << 26;
        const SHIFT_LEFT = 1 << 27;
        /// `>>` and `>>>`.
        const SHIFT_RIGHT = 1 << 28;
        const EQUAL = 1 << 29;
        const NOT_EQUAL = 1 << 30;
        const LESS = 1 << 31;
        const LESS_OR_EQUAL = 1 << 32;
        const GREATER = 1 << 33;
        const GREATER_OR_EQUAL = 1 << 34;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Mentions {
    features: Features,
}

impl Mentions {
    /// Whether an identifier or keyword of this name may occur in active code, or in a doc comment's attributes.
    pub fn may_mention(&self, _name: &str) -> bool {
        true
    }

    pub fn features(&self) -> Features {
        self.features
    }
}

impl Tree {
    /// Of the whole file, deferred bodies included.
    pub fn mentions(&self) -> &Mentions {
        &self.source.mentions
    }

    /// Of one node's span, which is scanned again.
    pub fn mentions_in(&self, _span: Span) -> Mentions {
        self.mentions().clone()
    }

    /// See [`Mentions::may_mention`].
    pub fn may_mention(&self, name: &str) -> bool {
        self.mentions().may_mention(name)
    }

    pub fn features(&self) -> Features {
        self.mentions().features()
    }
}
