//! Generated text, and the way between it and the markup.

use std::ops::Range;

use crate::Piece;

pub struct Document {
    pub text: String,
    pub map: SpanMap,
}

/// A byte offset in one of a project's markup files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: usize,
    pub offset: u32,
}

/// What stands in the markup for some text of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    /// The same bytes, as C#.
    Code,
    /// The same bytes, as a name in the markup's own syntax: a tag, a parameter, a step of a
    /// binding's path.
    Name,
    /// A declaration or a use that the markup means without spelling it.
    Implied,
    /// Nothing.
    Scaffolding,
}

/// How markup derives its own spelling from a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `title` for `Title`.
    AnyCase,
    /// `mail-to` for `MailTo`.
    Kebab,
    /// `mail-to` for `MailToTagHelper`.
    KebabWithout(&'static str),
    /// `Translate` for `TranslateExtension`.
    Without(&'static str),
    /// `Row` for `SetRow`.
    After(&'static str),
}

impl Spelling {
    pub fn of(self, name: &str) -> String {
        let without =
            |suffix| name.strip_suffix(suffix).filter(|rest| !rest.is_empty()).unwrap_or(name);
        match self {
            Self::AnyCase => name.to_owned(),
            Self::Kebab => kebab(name),
            Self::KebabWithout(suffix) => kebab(without(suffix)),
            Self::After(prefix) => name.strip_prefix(prefix).unwrap_or(name).to_owned(),
            Self::Without(suffix) => without(suffix).to_owned(),
        }
    }
}

/// A capital starts a word after a small letter, and before one: `HTMLSafe2Url` is
/// `html-safe2-url`.
fn kebab(name: &str) -> String {
    let letters: Vec<_> = name.chars().collect();
    let mut text = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| letters[at]);
        let is_before_small = letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = |before: char| {
            before.is_ascii_lowercase() || before.is_ascii_alphanumeric() && is_before_small
        };
        text.extend(
            (letter.is_ascii_uppercase() && before.is_some_and(starts_word)).then_some('-'),
        );
        text.extend(letter.to_lowercase());
    }
    text
}

/// Gives every offset of a document a position in markup: in the document's own file, or in one
/// that it imports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpanMap {
    /// In order and without gaps, from offset 0.
    segments: Vec<Segment>,
    /// The parts of the document's own file in which a word may name a symbol, though nothing binds
    /// it.
    doubts: Vec<Range<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Segment {
    start: u32,
    len: u32,
    origin: Position,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Code,
    Name,
    /// A second copy of code, for markup that both reads and writes it.
    Echo,
    Respelled {
        spelling: Spelling,
        written_len: u32,
    },
    Implied,
    Scaffolding,
}

impl Kind {
    fn provenance(self) -> Provenance {
        match self {
            Self::Code => Provenance::Code,
            Self::Name => Provenance::Name,
            Self::Echo | Self::Respelled { .. } | Self::Implied => Provenance::Implied,
            Self::Scaffolding => Provenance::Scaffolding,
        }
    }

    fn is_copy(self) -> bool {
        matches!(self, Self::Code | Self::Name | Self::Echo)
    }
}

impl SpanMap {
    fn segment(&self, offset: u32) -> &Segment {
        &self.segments[self.segments.partition_point(|segment| segment.start <= offset) - 1]
    }

    /// Text that the markup does not spell is placed at the construct that gave rise to it.
    pub fn to_markup(&self, offset: u32) -> Position {
        let Segment { start, len, origin, kind } = *self.segment(offset);
        let into = if kind.is_copy() { (offset - start).min(len) } else { 0 };
        Position { offset: origin.offset + into, ..origin }
    }

    pub fn provenance(&self, offset: u32) -> Provenance {
        self.segment(offset).kind.provenance()
    }

    /// Whether the text at an offset was written in the markup.
    pub fn is_written(&self, offset: u32) -> bool {
        self.provenance(offset) <= Provenance::Name
    }

    /// If the markup has its own spelling of the name at an offset: which, and the length of its
    /// text.
    pub fn respelling(&self, offset: u32) -> Option<(Spelling, u32)> {
        match self.segment(offset).kind {
            Kind::Respelled { spelling, written_len } => Some((spelling, written_len)),
            _ => None,
        }
    }

    /// Where the document has the markup's text at a position, or else the name that is implied
    /// there.
    pub fn to_generated(&self, position: Position) -> Option<u32> {
        let in_file = self.segments.iter().filter(|segment| segment.origin.file == position.file);
        let matching = in_file.filter_map(|segment| {
            let into = position.offset.checked_sub(segment.origin.offset)?;
            let into = match segment.kind {
                Kind::Code | Kind::Name if into < segment.len => into,
                Kind::Respelled { written_len, .. } if into < written_len => 0,
                Kind::Implied if into == 0 => 0,
                _ => return None,
            };
            Some((segment.kind.provenance(), segment.start + into))
        });
        matching.min().map(|(_, offset)| offset)
    }

    /// Whether a word at a position of the document's own file may name a symbol, though nothing
    /// binds it.
    pub fn is_in_doubt(&self, position: Position) -> bool {
        self.doubts.iter().any(|range| range.contains(&position.offset))
            && self.to_generated(position).is_none_or(|offset| !self.is_written(offset))
    }

    /// The same map, with its files known by other numbers.
    pub fn renumbered(mut self, number: impl Fn(usize) -> usize) -> Self {
        for segment in &mut self.segments {
            segment.origin.file = number(segment.origin.file);
        }
        self
    }
}

/// Writes a document and its map together.
pub(crate) struct Writer {
    text: String,
    map: SpanMap,
    /// Where the next text that is not a copy is placed.
    anchor: Position,
    /// Whether the code that is being copied is copied elsewhere too.
    pub is_echoing: bool,
    variables: usize,
}

impl Writer {
    pub fn new(anchor: Position) -> Self {
        let map = SpanMap { segments: Vec::new(), doubts: Vec::new() };
        let mut writer = Self { text: String::new(), map, anchor, is_echoing: false, variables: 0 };
        writer.write("// <auto-generated/>\n");
        writer
    }

    pub fn at(&mut self, anchor: Position) -> &mut Self {
        self.anchor = anchor;
        self
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.push(text, Kind::Scaffolding)
    }

    pub fn implied_name(&mut self, name: &str) -> &mut Self {
        self.push(name, Kind::Implied)
    }

    pub fn copy(&mut self, code: Piece) -> &mut Self {
        let kind = if self.is_echoing { Kind::Echo } else { Kind::Code };
        self.at(code.start).push(code.text, kind).at(code.end())
    }

    pub fn name(&mut self, name: Piece) -> &mut Self {
        if KEYWORDS.split_whitespace().any(|keyword| keyword == name.text) {
            return self.respelled(name, &format!("@{}", name.text), Spelling::AnyCase);
        }
        self.at(name.start).push(name.text, Kind::Name).at(name.end())
    }

    /// A name for which the markup may have a spelling of its own.
    pub fn respelled(&mut self, written: Piece, name: &str, spelling: Spelling) -> &mut Self {
        if written.text == name && spelling == Spelling::AnyCase {
            return self.name(written);
        }
        self.at(written.start)
            .push(name, Kind::Respelled { spelling, written_len: written.text.len() as u32 })
    }

    pub fn doubt(&mut self, part: Piece) {
        self.map.doubts.push(part.start.offset..part.end().offset);
    }

    /// A name that the document has not used yet.
    pub fn variable(&mut self) -> String {
        self.variables += 1;
        format!("__v{}", self.variables)
    }

    fn push(&mut self, text: &str, kind: Kind) -> &mut Self {
        let (start, len, origin) = (self.text.len() as u32, text.len() as u32, self.anchor);
        match self.map.segments.last_mut() {
            _ if text.is_empty() => {}
            Some(last)
                if kind == Kind::Scaffolding && (last.kind, last.origin) == (kind, origin) =>
            {
                last.len += len
            }
            _ => self.map.segments.push(Segment { start, len, origin, kind }),
        }
        self.text.push_str(text);
        self
    }

    pub fn finish(self) -> Document {
        Document { text: self.text, map: self.map }
    }
}

const KEYWORDS: &str = "\
    abstract as base bool break byte case catch char checked class const continue decimal default \
    delegate do double else enum event explicit extern false finally fixed float for foreach goto \
    if implicit in int interface internal is lock long namespace new null object operator out \
    override params private protected public readonly ref return sbyte sealed short sizeof \
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe \
    ushort using virtual void volatile while";
