//! Reads a Razor file into its directives, its blocks of members, and the events of its body.
//!
//! This module follows the `@`s; `html` reads the markup between them, and `code` the C# behind
//! them.

use super::Flavour;
use super::code::Until;
use super::directives::{Directive, directive};
use super::literals::razor_comment_end;
use crate::{Piece, first_from};
use sharpsight_syntax::is_name_char;

/// How deep code and markup may alternate.
const MAX_DEPTH: usize = 64;
/// Each search for a missing end reads the rest of the file, so a file gets only so many.
const MAX_FAILURES: usize = 8;

pub enum Event<'a> {
    /// C# as it stands. Its brackets need not balance.
    Code(Piece<'a>),
    /// `@name` or `@(…)`.
    Expression(Vec<Event<'a>>),
    /// `@<p>…</p>`, where an expression stands.
    Template(Vec<Event<'a>>),
    /// `@section Name { … }`
    Section(Vec<Event<'a>>),
    /// A part of an attribute's value. Other text is dropped.
    Text(Piece<'a>),
    Open(Tag<'a>),
    /// Follows each `Open` in the same list, with the name in the end tag if there is one.
    Close(Option<Piece<'a>>),
}

pub struct Tag<'a> {
    pub name: Piece<'a>,
    pub attributes: Vec<Attribute<'a>>,
    pub has_content: bool,
}

pub struct Attribute<'a> {
    /// Empty for code that stands where a name would.
    pub name: Piece<'a>,
    /// Without its quotes.
    pub written: Piece<'a>,
    pub value: Vec<Event<'a>>,
}

#[derive(Default)]
pub struct Parsed<'a> {
    pub directives: Vec<Directive<'a>>,
    /// The contents of `@code` and `@functions`.
    pub blocks: Vec<Vec<Event<'a>>>,
    pub body: Vec<Event<'a>>,
    /// Where a construct never ended, so that code may have been taken for text.
    pub doubts: Vec<Piece<'a>>,
}

pub(super) struct Parser<'a> {
    pub file: Piece<'a>,
    pub bytes: &'a [u8],
    pub at: usize,
    pub flavour: Flavour,
    parsed: Parsed<'a>,
    depth: usize,
    failures: usize,
}

pub fn parse(file: Piece<'_>, flavour: Flavour) -> Parsed<'_> {
    let bytes = file.text.as_bytes();
    let mut parser =
        Parser { file, bytes, at: 0, flavour, parsed: Parsed::default(), depth: 0, failures: 0 };
    parser.parsed.body = parser.whole_file();
    parser.parsed
}

impl<'a> Parser<'a> {
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn after_space(&self, from: usize) -> usize {
        first_from(self.bytes, from, |byte| !byte.is_ascii_whitespace())
    }

    /// Empty unless a name starts at the offset.
    pub fn word(&self, at: usize) -> &'a str {
        let word = self
            .file
            .text
            .get(at..)
            .map_or("", |rest| rest.split(|c| !is_name_char(c)).next().unwrap_or(rest));
        if word.starts_with(char::is_numeric) { "" } else { word }
    }

    /// Reads a construct from an offset. If it never ends, nothing is read, and the rest of the
    /// file is in doubt.
    pub fn attempt(
        &mut self,
        from: usize,
        read: impl FnOnce(&mut Self, &mut Vec<Event<'a>>) -> bool,
    ) -> Option<Vec<Event<'a>>> {
        let (start, directives, blocks) =
            (self.at, self.parsed.directives.len(), self.parsed.blocks.len());
        let mut events = Vec::new();
        (self.at, self.depth) = (from, self.depth + 1);
        let has_ended =
            self.depth <= MAX_DEPTH && self.failures < MAX_FAILURES && read(self, &mut events);
        self.depth -= 1;
        if !has_ended {
            (self.at, self.failures) = (start, self.failures + 1);
            self.parsed.directives.truncate(directives);
            self.parsed.blocks.truncate(blocks);
            if self.parsed.doubts.last().is_none_or(|known| known.start.offset as usize > start) {
                self.parsed.doubts.push(self.file.after(start));
            }
        }
        has_ended.then_some(events)
    }

    /// Reads what the `@` at hand starts, or else passes it.
    pub fn transition(&mut self, events: &mut Vec<Event<'a>>) {
        let start = self.at;
        let word = self.word(start + 1);
        match self.rest() {
            [_, b'@', ..] => self.at += 2,
            [_, b'*', ..] => self.at = razor_comment_end(self.bytes, start),
            [_, b'{', ..] => events.extend(self.block(start + 1).into_iter().flatten()),
            [_, b'(', ..] => {
                events.extend(self.attempt(start + 1, Self::group).map(Event::Expression))
            }
            _ if word.is_empty() => {}
            _ => self.keyword_or_expression(word, events),
        }
        self.at = self.at.max(start + 1);
    }

    /// The content of the braces that open at an offset.
    fn block(&mut self, open: usize) -> Option<Vec<Event<'a>>> {
        self.attempt(open + 1, |parser, events| parser.code(Until::Block, events))
    }

    fn keyword_or_expression(&mut self, word: &str, events: &mut Vec<Event<'a>>) {
        let start = self.at;
        let next = self.after_space(start + 1 + word.len());
        let after_name = self.after_space(next + self.word(next).len());
        let opens = |at: usize| self.bytes.get(at) == Some(&b'{');
        if let Some((directive, end)) = directive(self.file, start, self.flavour) {
            self.parsed.directives.push(directive);
            self.at = end;
        } else if self.depth == 0 && matches!(word, "code" | "functions") && opens(next) {
            // One that is still being written runs to the end of the file, and declares what it has
            // so far.
            let mut members = Vec::new();
            (self.at, self.depth) = (next + 1, 1);
            self.code(Until::Block, &mut members);
            self.depth = 0;
            self.parsed.blocks.push(members);
        } else if self.flavour == Flavour::View
            && word == "section"
            && after_name > next
            && opens(after_name)
        {
            events.extend(self.attempt(after_name + 1, Self::section).map(Event::Section));
        } else if matches!(
            word,
            "if" | "for" | "foreach" | "while" | "do" | "switch" | "try" | "lock" | "using"
        ) {
            let statement =
                self.attempt(start + 1, |parser, events| parser.code(Until::Statement, events));
            events.extend(statement.into_iter().flatten());
        } else {
            events
                .extend(self.attempt(start + 1, Self::implicit_expression).map(Event::Expression));
        }
    }

    /// The brackets at hand, and what they hold.
    fn group(&mut self, events: &mut Vec<Event<'a>>) -> bool {
        self.code(Until::Group, events)
    }

    /// A name with its calls, indexes and members, and no space between them.
    fn implicit_expression(&mut self, events: &mut Vec<Event<'a>>) -> bool {
        let mut from = self.at;
        let operand = self.after_space(self.at + "await".len());
        if self.word(self.at) == "await" && !self.word(operand).is_empty() {
            self.at = operand;
        }
        self.at += self.word(self.at).len();
        loop {
            let marks = match self.rest() {
                [b'!', b'?', ..] => 2,
                [b'!' | b'?', ..] => 1,
                _ => 0,
            };
            let (next, member) = (self.at + marks, self.word(self.at + marks + 1));
            match self.bytes.get(next) {
                Some(b'.') if !member.is_empty() => self.at = next + 1 + member.len(),
                Some(&bracket @ (b'(' | b'['))
                    if bracket == b'[' || self.bytes[next - 1] != b'?' =>
                {
                    events.push(Event::Code(self.file.slice(from, next)));
                    self.at = next;
                    if !self.group(events) {
                        return false;
                    }
                    from = self.at;
                }
                _ => break,
            }
        }
        events.push(Event::Code(self.file.slice(from, self.at)));
        true
    }
}
