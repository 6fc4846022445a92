//! Finds the end of some C# in Razor, and the markup inside it.

use super::literals::{literal_end, razor_comment_end, trivia_end};
use super::parse::{Event, Parser};
use crate::{first_from, line_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// The brace that closes one before the start. It is passed, and left out.
    Block,
    /// The bracket that closes the one at the start.
    Group,
    /// With its `else`, `catch` and so on.
    Statement,
}

/// Follows tokens far enough to know where a statement, and so markup, can start.
struct Statements<'a> {
    is_at_start: bool,
    first_word: &'a str,
    last_word: &'a str,
    /// For each open bracket, whether statements can stand in it.
    brackets: Vec<bool>,
}

impl<'a> Statements<'a> {
    fn pass(&mut self, byte: u8, word: &'a str) {
        if self.is_at_start {
            self.first_word = word;
        }
        match byte {
            b'(' | b'[' => self.brackets.push(false),
            b'{' => self.brackets.push(!matches!(self.last_word, "switch" | "is" | "new" | "with")),
            b')' | b']' | b'}' => {
                self.brackets.pop();
            }
            _ => {}
        }
        let ends_one = matches!(byte, b'{' | b'}' | b';')
            || byte == b':' && matches!(self.first_word, "case" | "default");
        self.is_at_start = ends_one && self.brackets.last() != Some(&false);
        self.last_word = word;
    }
}

impl<'a> Parser<'a> {
    /// False if the file ends first.
    pub(super) fn code(&mut self, until: Until, events: &mut Vec<Event<'a>>) -> bool {
        let (mut from, mut keyword) = (self.at, self.word(self.at));
        let mut statements =
            Statements { is_at_start: true, first_word: "", last_word: "", brackets: Vec::new() };
        while let Some(&byte) = self.rest().first() {
            let start = self.at;
            if let Some(island) = self.island(statements.is_at_start && until != Until::Group) {
                events.push(Event::Code(self.file.slice(from, start)));
                events.extend(island);
                from = self.at;
                continue;
            }
            if let Some(end) = trivia_end(self.bytes, start) {
                self.at = end;
                continue;
            }
            let word = self.word(start);
            let token_end = start + if word.is_empty() { 1 } else { word.len() };
            self.at = literal_end(self.bytes, start, 0).unwrap_or(token_end).min(self.bytes.len());
            let closes_block = byte == b'}' && statements.brackets.is_empty();
            statements.pass(byte, word);
            let end = match until {
                Until::Block if closes_block => start,
                _ if !statements.brackets.is_empty() => continue,
                Until::Group => self.at,
                Until::Statement if matches!(byte, b'}' | b';') && !self.goes_on(&mut keyword) => {
                    self.at
                }
                _ => continue,
            };
            events.push(Event::Code(self.file.slice(from, end)));
            return true;
        }
        events.push(Event::Code(self.file.after(from)));
        false
    }

    /// Whether another clause follows in the statement that a keyword began.
    fn goes_on(&self, keyword: &mut &'a str) -> bool {
        let mut at = self.at;
        loop {
            at = match self.bytes[at..] {
                [b'@', b'*', ..] => razor_comment_end(self.bytes, at),
                _ if let Some(end) = trivia_end(self.bytes, at) => end,
                _ => break,
            };
        }
        match (*keyword, self.word(at)) {
            ("if", "else") | ("try", "catch" | "finally") => true,
            ("do", "while") => {
                *keyword = "while";
                true
            }
            _ => false,
        }
    }

    /// Reads the markup, comment or transition at hand, if there is one.
    fn island(&mut self, starts_statement: bool) -> Option<Vec<Event<'a>>> {
        let start = self.at;
        let mut events = Vec::new();
        match self.rest() {
            [b'@', b'*', ..] => self.at = razor_comment_end(self.bytes, start),
            [b'@', b'<', ..] => {
                let element = self.attempt(start + 1, Self::element);
                if element.is_none() {
                    self.at = line_end(self.bytes, start);
                }
                events.push(Event::Template(element.unwrap_or_default()));
            }
            [b'@', b':', ..] => return self.attempt(start + 2, Self::line),
            [b'@', b'"' | b'$', ..] => return None,
            [b'@', ..] if starts_statement => self.transition(&mut events),
            [b'<', next, ..]
                if starts_statement && (next.is_ascii_alphabetic() || b"/!".contains(next)) =>
            {
                let element = self.attempt(start, Self::element);
                if element.is_none() {
                    // Most likely a tag whose end tag is still to be written.
                    self.at = first_from(self.bytes, start + 1, |byte| b"\r\n}".contains(&byte));
                }
                events.extend(element.into_iter().flatten());
            }
            _ => return None,
        }
        Some(events)
    }
}
