//! Reads the markup of a Razor file: its tags, and the transitions to code in its text.

use super::Flavour;
use super::parse::{Attribute, Event, Parser, Tag};
use crate::{Piece, end_of, first_from, is_listed};
use sharpsight_syntax::is_name_char;

const VOID_ELEMENTS: &str =
    "area base br col command embed hr img input keygen link meta param source track wbr";
/// An element that lies deeper counts as empty.
const MAX_NESTING: usize = 256;

/// A stretch of markup, in which tags balance.
#[derive(Default)]
struct Run<'a> {
    open: Vec<&'a str>,
    /// Inside a script, a style or a comment: what ends it.
    raw_until: Option<&'static [u8]>,
}

impl<'a> Parser<'a> {
    pub(super) fn whole_file(&mut self) -> Vec<Event<'a>> {
        let mut events = Vec::new();
        self.markup(&mut events, |_, _| false);
        events
    }

    /// The element at hand. False if the file ends first.
    pub(super) fn element(&mut self, events: &mut Vec<Event<'a>>) -> bool {
        let start = self.at;
        self.markup(events, |parser, run| {
            parser.at > start && run.open.is_empty() && run.raw_until.is_none()
        })
    }

    pub(super) fn line(&mut self, events: &mut Vec<Event<'a>>) -> bool {
        self.markup(events, |parser, _| matches!(parser.rest(), [] | [b'\n' | b'\r', ..]))
    }

    /// Up to the brace that closes one before the start, which is passed.
    pub(super) fn section(&mut self, events: &mut Vec<Event<'a>>) -> bool {
        let mut depth = 1_usize;
        let has_ended = self.markup(events, |parser, _| {
            let byte = parser.rest().first();
            depth = depth + usize::from(byte == Some(&b'{')) - usize::from(byte == Some(&b'}'));
            depth == 0
        });
        self.at += 1;
        has_ended
    }

    /// `is_end` is asked once before each tag, transition and byte of text.
    fn markup(
        &mut self,
        events: &mut Vec<Event<'a>>,
        mut is_end: impl FnMut(&Self, &Run) -> bool,
    ) -> bool {
        let mut run = Run::default();
        let has_ended = loop {
            if is_end(self, &run) {
                break true;
            }
            let rest = self.rest();
            let ends_raw = |end: &&[u8]| {
                rest.get(..end.len()).is_some_and(|text| text.eq_ignore_ascii_case(end))
            };
            run.raw_until = run.raw_until.filter(|end| !ends_raw(end));
            match rest {
                [] => break false,
                [b'@', ..] if !self.is_in_address() => self.transition(events),
                _ if run.raw_until.is_some() => self.at += 1,
                [b'-', b'-', b'>', ..] => self.at += 3,
                // A view runs the code in a comment, and a component does not.
                [b'<', b'!', b'-', b'-', ..] if self.flavour == Flavour::View => {
                    (self.at, run.raw_until) = (self.at + 2, Some(&b"-->"[..]));
                }
                [b'<', b'!', b'-', b'-', ..] => self.comment(),
                [b'<', b'/', ..] => self.end_tag(&mut run, events),
                [b'<', next, ..]
                    if next.is_ascii_alphabetic() || *next == b'!' || !next.is_ascii() =>
                {
                    self.start_tag(&mut run, events);
                }
                _ => self.at += 1,
            }
        };
        events.extend(run.open.iter().map(|_| Event::Close(None)));
        has_ended
    }

    fn comment(&mut self) {
        let pass = |parser: &mut Self, _: &mut _| {
            end_of(parser.bytes, parser.at, b"-->").map(|end| parser.at = end).is_some()
        };
        if self.attempt(self.at, pass).is_none() {
            self.at += 1;
        }
    }

    /// Whether the `@` at hand stands between two words, as in `me@example.com`.
    fn is_in_address(&self) -> bool {
        let (before, after) = (&self.file.text[..self.at], &self.file.text[self.at + 1..]);
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
    }

    fn name(&mut self, from: usize) -> Piece<'a> {
        self.at = first_from(self.bytes, from, |byte| {
            byte.is_ascii_whitespace() || b"<>/=\"'@".contains(&byte)
        });
        self.file.slice(from, self.at)
    }

    fn end_tag(&mut self, run: &mut Run<'a>, events: &mut Vec<Event<'a>>) {
        let name = self.name(self.at + 2);
        let close = self.after_space(self.at);
        if self.bytes.get(close) == Some(&b'>') {
            self.at = close + 1;
        }
        let exactly = run.open.iter().rposition(|&open| open == name.text);
        if let Some(found) = exactly
            .or_else(|| run.open.iter().rposition(|open| open.eq_ignore_ascii_case(name.text)))
        {
            events.extend(run.open.drain(found..).skip(1).map(|_| Event::Close(None)));
            events.push(Event::Close(Some(name)));
        }
    }

    fn start_tag(&mut self, run: &mut Run<'a>, events: &mut Vec<Event<'a>>) {
        let name = self.name(self.at + 1);
        let mut attributes = Vec::new();
        let closes_itself = loop {
            self.at = self.after_space(self.at);
            match self.rest() {
                [] | [b'<', ..] => break false,
                [b'>', ..] | [b'/', b'>', ..] => {
                    let closes_itself = self.rest()[0] == b'/';
                    self.at += 1 + usize::from(closes_itself);
                    break closes_itself;
                }
                [b'/' | b'=' | b'"' | b'\'', ..] => self.at += 1,
                _ => attributes.push(self.attribute()),
            }
        };
        // In a component, `<Input>` and `<Link>` are other components.
        let html_name = if self.flavour == Flavour::View {
            name.text.to_ascii_lowercase()
        } else {
            name.text.to_owned()
        };
        let is_void =
            is_listed(&html_name, VOID_ELEMENTS) || name.text.eq_ignore_ascii_case("!doctype");
        let is_empty = closes_itself || is_void || run.open.len() == MAX_NESTING;
        let has_content = !is_empty && !self.bytes[self.after_space(self.at)..].starts_with(b"</");
        events.push(Event::Open(Tag { name, attributes, has_content }));
        if is_empty {
            return events.push(Event::Close(None));
        }
        run.open.push(name.text);
        run.raw_until = (html_name == "script").then_some(b"</script");
    }

    fn attribute(&mut self) -> Attribute<'a> {
        let start = self.at;
        let is_directive = self.flavour == Flavour::Component && !self.word(start + 1).is_empty();
        let mut value = Vec::new();
        if self.rest()[0] == b'@' && !is_directive {
            self.transition(&mut value);
            return Attribute {
                name: self.file.slice(start, start),
                written: self.file.slice(start, self.at),
                value,
            };
        }
        self.name(start + usize::from(self.rest()[0] == b'@'));
        let (name, equals) = (self.file.slice(start, self.at), self.after_space(self.at));
        if self.bytes.get(equals) != Some(&b'=') {
            return Attribute { name, written: name.after(name.text.len()), value };
        }
        self.at = self.after_space(equals + 1);
        let quote = self.rest().first().copied().filter(|byte| b"\"'".contains(byte));
        self.at += usize::from(quote.is_some());
        let written = self.value(quote, &mut value);
        self.at += usize::from(quote.is_some() && !self.rest().is_empty());
        Attribute { name, written, value }
    }

    fn value(&mut self, quote: Option<u8>, events: &mut Vec<Event<'a>>) -> Piece<'a> {
        let (start, mut from) = (self.at, self.at);
        loop {
            let is_end = match (self.rest(), quote) {
                ([], _) | ([b'/', b'>', ..] | [b'>' | b'<', ..], None) => true,
                ([byte, ..], _) => quote.map_or(byte.is_ascii_whitespace(), |quote| *byte == quote),
            };
            // `@name` and `@(…)` are code; `@"` is the end of a value such as `title="@"`.
            let is_code = || match self.rest() {
                [b'@', b'(' | b'{' | b'*' | b'@', ..] => true,
                [b'@', ..] => {
                    self.file.text[self.at + 1..].starts_with(is_name_char) && !self.is_in_address()
                }
                _ => false,
            };
            if !is_end && !is_code() {
                self.at += 1;
                continue;
            }
            if from < self.at {
                events.push(Event::Text(self.file.slice(from, self.at)));
            }
            if is_end {
                return self.file.slice(start, self.at);
            }
            self.transition(events);
            from = self.at;
        }
    }
}
