//! A sound filter for searches: which names and which nameless constructs a piece of text may use.

use crate::doc::{attribute_values, value_tokens};
use crate::identifier;
use crate::text::Span;
use crate::token::{T, Token, Word};
use crate::tree::Tree;

bitflags::bitflags! {
    /// Uses that spell no name. Judged from tokens: a set bit means "may", a clear bit means "does
    /// not".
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
        /// Each operator's bit also stands for its compound assignment; `AMPERSAND` and `BAR` for
        /// `&&` and `||`.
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

/// Never zero.
#[inline]
pub(crate) const fn hash_name(mut name: &[u8]) -> u32 {
    const fn mix(hash: u64, word: u64) -> u64 {
        (hash.rotate_left(26) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
    let mut hash = mix(0, name.len() as u64);
    // The last word overlaps those before it, so no loop over single bytes is needed.
    let last = if let Some(last) = name.last_chunk() {
        u64::from_le_bytes(*last)
    } else if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        u32::from_le_bytes(*first) as u64 | (u32::from_le_bytes(*last) as u64) << 32
    } else if let [first, ..] = name {
        *first as u64 | (name[name.len() / 2] as u64) << 8 | (name[name.len() - 1] as u64) << 16
    } else {
        0
    };
    while let Some((word, rest @ [_, ..])) = name.split_first_chunk() {
        hash = mix(hash, u64::from_le_bytes(*word));
        name = rest;
    }
    (mix(hash, last) >> 32) as u32 | 1
}

/// A Bloom filter of names: two bits of one word each.
#[derive(Clone, Debug)]
pub(crate) struct NameSet(Box<[u64]>);

impl Default for NameSet {
    fn default() -> NameSet {
        NameSet::for_text_of(0)
    }
}

impl NameSet {
    /// Real code has a new name every 50 bytes or so; a bit a byte lets very few absent names pass.
    pub(crate) fn for_text_of(bytes: u32) -> NameSet {
        NameSet(vec![0; (bytes as usize / 64).max(8).next_power_of_two()].into())
    }

    #[inline]
    fn place(&self, hash: u32) -> (usize, u64) {
        ((hash >> 13) as usize & (self.0.len() - 1), 1 << (hash >> 1 & 63) | 1 << (hash >> 7 & 63))
    }

    #[inline]
    pub(crate) fn insert(&mut self, hash: u32) {
        let (word, bits) = self.place(hash);
        self.0[word] |= bits;
    }

    pub(crate) fn insert_from_doc_comment(&mut self, comment: &str) {
        for (_, value) in attribute_values(comment) {
            let value = &comment[value];
            let words = value
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty());
            let is_plain = value.is_ascii()
                && !value.contains(['&', '\\', '"'])
                && !words.clone().any(|word| word.as_bytes()[0].is_ascii_digit());
            if is_plain {
                for word in words {
                    self.insert(hash_name(word.as_bytes()));
                }
            } else {
                for token in value_tokens(value, 0)
                    .iter()
                    .filter(|token| token.kind == T::Ident || token.kind.is_keyword())
                {
                    let written = &value[token.span.range()];
                    self.insert(hash_name(identifier::value(written).as_bytes()));
                }
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Mentions {
    names: NameSet,
    features: Features,
}

impl Mentions {
    pub(crate) fn new(names: NameSet, tokens: &[Token]) -> Mentions {
        let features = (0..tokens.len() - 1)
            .fold(Features::empty(), |all, index| all | features_at(tokens, index));
        Mentions { names, features }
    }

    /// Whether an identifier or keyword of this name may occur in active code, or in a doc
    /// comment's attributes.
    pub fn may_mention(&self, name: &str) -> bool {
        let (word, bits) = self.names.place(hash_name(name.as_bytes()));
        self.names.0[word] & bits == bits
    }

    pub fn features(&self) -> Features {
        self.features
    }
}

#[inline]
fn features_at(tokens: &[Token], index: usize) -> Features {
    use Features as F;
    let kind = |index: usize| tokens.get(index).map_or(T::Eof, |token| token.kind);
    let when = |condition: bool, features: F| if condition { features } else { F::empty() };
    let (token, next) = (tokens[index], tokens[index + 1]);
    match token.kind {
        T::Ident => match token.word {
            Word::Await => F::AWAIT,
            Word::From => F::QUERY,
            Word::With => when(next.kind == T::LBrace, F::WITH),
            // Positional patterns stand only after `is`, or in a `switch`; `var (a, b)` also
            // elsewhere.
            Word::Var => when(next.kind == T::LParen, F::DECONSTRUCTION),
            _ => F::empty(),
        },
        T::Is | T::Switch => F::DECONSTRUCTION,
        T::RParen => when(matches!(next.kind, T::Eq | T::In), F::DECONSTRUCTION),
        T::New => {
            F::NEW
                | when(next.kind == T::LParen, F::TARGET_TYPED_NEW)
                | when(has_initializer(tokens, index), F::COLLECTION_INITIALIZER)
        }
        T::LBracket => {
            let before = tokens[index.saturating_sub(1)];
            if before.kind == T::Ident && before.word == Word::None
                || before.kind.predefined_type().is_some()
            {
                when(next.kind != T::RBracket, F::INDEX)
            } else {
                F::INDEX | F::COLLECTION_EXPRESSION
            }
        }
        T::Foreach => F::FOREACH,
        T::Using => F::USING,
        T::Fixed => F::FIXED,
        T::Lock => F::LOCK,
        T::DotDot => F::RANGE,
        T::StringStart => F::INTERPOLATED_STRING,
        T::Plus | T::PlusEq => F::PLUS,
        T::Minus | T::MinusEq => F::MINUS,
        T::Star | T::StarEq => F::STAR,
        T::Slash | T::SlashEq => F::SLASH,
        T::Percent | T::PercentEq => F::PERCENT,
        T::Amp | T::AmpEq | T::AmpAmp => F::AMPERSAND,
        T::Bar | T::BarEq | T::BarBar => F::BAR,
        T::Caret | T::CaretEq => F::CARET,
        T::Bang => F::BANG,
        T::Tilde => F::TILDE,
        T::PlusPlus => F::INCREMENT,
        T::MinusMinus => F::DECREMENT,
        T::Shl | T::ShlEq => F::SHIFT_LEFT,
        T::EqEq => F::EQUAL,
        T::BangEq => F::NOT_EQUAL,
        T::Less => F::LESS,
        T::LessEq => F::LESS_OR_EQUAL,
        T::Greater => {
            F::GREATER | when(matches!(kind(index + 1), T::Greater | T::GreaterEq), F::SHIFT_RIGHT)
        }
        T::GreaterEq => F::GREATER_OR_EQUAL,
        _ => F::empty(),
    }
}

/// Whether a `{` comes after this `new` before its statement ends, or before another `new` takes
/// over the question.
fn has_initializer(tokens: &[Token], new: usize) -> bool {
    let mut index = new + 1;
    loop {
        let token = tokens[index];
        match token.kind {
            T::LBrace => return true,
            T::LParen | T::LBracket if token.partner == 0 => return true,
            T::LParen | T::LBracket => index = token.partner as usize + 1,
            T::Semicolon | T::New => return false,
            kind if kind.is_closer() => return false,
            _ => index += 1,
        }
    }
}

impl Tree {
    /// Of the whole file, deferred bodies included.
    pub fn mentions(&self) -> &Mentions {
        &self.source.mentions
    }

    /// Of one node's span, which is scanned again.
    pub fn mentions_in(&self, span: Span) -> Mentions {
        let lexed = self.lex_again(span);
        Mentions::new(lexed.names, &lexed.tokens)
    }

    /// See [`Mentions::may_mention`].
    pub fn may_mention(&self, name: &str) -> bool {
        self.mentions().may_mention(name)
    }

    pub fn features(&self) -> Features {
        self.mentions().features()
    }
}
