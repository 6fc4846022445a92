//! Character and string literals: regular, verbatim, raw, UTF-8 and interpolated.
//!
//! An interpolated string is a run of tokens from `StringStart` to `StringEnd`. The main loop reads
//! its holes.

use super::{Lexer, is_blank};
use crate::text::{find_line_end, line_end_len};
use crate::token::{T, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Regular,
    Verbatim,
    Raw { quotes: usize, is_multiline: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Interpolated {
    form: Form,
    /// How many braces delimit a hole.
    braces: usize,
    first_token: u32,
}

/// What ended a stretch of a string's text.
enum Stop {
    Quotes(usize),
    Hole,
    Unterminated,
}

impl Lexer<'_> {
    pub(super) fn char_literal(&mut self) {
        let start = self.at;
        self.at += 1;
        let mut units = 0;
        while let Some(c) = self.text[self.at..].chars().next()
            && c != '\''
            && line_end_len(self.bytes, self.at) == 0
        {
            units += if c == '\\' {
                1 + usize::from(self.escape() > 0xFFFF)
            } else {
                self.at += c.len_utf8();
                c.len_utf16()
            };
        }
        let is_closed = self.peek(0) == b'\'';
        self.at += usize::from(is_closed);
        match units {
            _ if !is_closed => {
                self.error(start, 1010, "the character literal is not closed on its line")
            }
            0 => self.error(start, 1011, "the character literal is empty"),
            1 => {}
            _ => self.error(start, 1012, "the character literal holds more than one character"),
        }
        self.push(T::CharLiteral, Word::None, start);
    }

    fn escape(&mut self) -> u32 {
        let start = self.at;
        let escape = escape(&self.bytes[start..]);
        self.at += escape.map_or(1, |(_, len)| len);
        if escape.is_none() {
            self.error(start, 1009, "unknown escape sequence");
        }
        escape.map_or(0, |(code, _)| code)
    }

    pub(super) fn string(&mut self) {
        let start = self.at;
        self.at +=
            self.bytes[start..].iter().take_while(|byte| matches!(byte, b'$' | b'@')).count();
        if self.peek(0) != b'"' {
            return self.error(start, 1056, "a string must follow `$`");
        }
        let braces = self.bytes[start..self.at].iter().filter(|&&byte| byte == b'$').count();
        let form = self.opening_quotes(self.at - start > braces);
        if braces > 1 && !matches!(form, Form::Raw { .. }) {
            self.error(start, 8998, "several `$` need a raw string");
        }
        if braces > 0 {
            self.strings.push(Interpolated {
                form,
                braces,
                first_token: self.out.tokens.len() as u32,
            });
            self.push(T::StringStart, Word::None, start);
            return self.resume_string();
        }
        if let Stop::Quotes(count) = self.string_text(form, 0) {
            self.at += count;
            if matches!(form, Form::Raw { is_multiline: true, .. })
                && let Err(RawStringError { at, code, message }) =
                    raw_string_lines(&self.text[start..self.at])
            {
                self.error(start + at, code, message);
            }
        } else {
            self.unterminated(form, start);
        }
        let is_utf8 = matches!(self.bytes[self.at..], [b'u' | b'U', b'8', ..]);
        self.at += if is_utf8 { 2 } else { 0 };
        self.push(if is_utf8 { T::Utf8Literal } else { T::StringLiteral }, Word::None, start);
    }

    fn opening_quotes(&mut self, is_verbatim: bool) -> Form {
        let quotes = if is_verbatim { 1 } else { self.run_length(b'"') };
        if quotes < 3 {
            self.at += 1;
            return if is_verbatim { Form::Verbatim } else { Form::Regular };
        }
        self.at += quotes;
        let blanks =
            self.bytes[self.at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        Form::Raw { quotes, is_multiline: line_end_len(self.bytes, self.at + blanks) > 0 }
    }

    fn unterminated(&mut self, form: Form, start: usize) {
        match form {
            Form::Regular => self.error(start, 1010, "the string is not closed on its line"),
            Form::Verbatim => self.error(start, 1039, "the string is not closed"),
            Form::Raw { .. } => self.error(start, 8997, "the raw string is not closed"),
        }
    }

    /// Advances to the closing quotes, to a hole if `braces` is not zero, or to where the string
    /// breaks off.
    fn string_text(&mut self, form: Form, braces: usize) -> Stop {
        let is_multiline = matches!(form, Form::Verbatim | Form::Raw { is_multiline: true, .. });
        loop {
            let Some(&byte) = self.bytes.get(self.at) else { return Stop::Unterminated };
            match (byte, form) {
                (b'"', Form::Verbatim) if self.peek(1) == b'"' => self.at += 2,
                (b'"', Form::Raw { quotes, .. }) => {
                    let count = self.run_length(b'"');
                    if count > quotes {
                        self.error(self.at, 8998, "the raw string must start with more quotes");
                    }
                    if count >= quotes {
                        return Stop::Quotes(count);
                    }
                    self.at += count;
                }
                (b'"', _) => return Stop::Quotes(1),
                (b'\\', Form::Regular) => {
                    self.escape();
                }
                (b'{' | b'}', Form::Raw { .. }) if braces > 0 => {
                    let count = self.run_length(byte);
                    if count >= if byte == b'{' { 2 * braces } else { braces } {
                        self.error(
                            self.at,
                            if byte == b'{' { 9006 } else { 9007 },
                            "the raw string needs more `$`",
                        );
                    }
                    if byte == b'{' && count >= braces {
                        self.at += count - braces;
                        return Stop::Hole;
                    }
                    self.at += count;
                }
                (b'{' | b'}', _) if braces > 0 && self.peek(1) == byte => self.at += 2,
                (b'{', _) if braces > 0 => return Stop::Hole,
                (b'}', _) if braces > 0 => {
                    self.at += 1;
                    self.error(self.at - 1, 8086, "`}` must be doubled in an interpolated string");
                }
                (b'\r' | b'\n' | 0xC2 | 0xE2, _)
                    if !is_multiline && line_end_len(self.bytes, self.at) > 0 =>
                {
                    return Stop::Unterminated;
                }
                _ => self.at += 1,
            }
        }
    }

    /// Reads the innermost interpolated string up to its next hole or its end.
    fn resume_string(&mut self) {
        let Some(&Interpolated { form, braces, first_token }) = self.strings.last() else { return };
        let start = self.at;
        let stop = self.string_text(form, braces);
        if self.at > start {
            self.push(T::StringText, Word::None, start);
        }
        match stop {
            Stop::Hole => {
                self.open.push(self.out.tokens.len() as u32);
                self.take(T::HoleOpen, if matches!(form, Form::Raw { .. }) { braces } else { 1 });
            }
            Stop::Quotes(count) => self.end_string(count),
            Stop::Unterminated => {
                self.unterminated(form, self.out.tokens[first_token as usize].span.start as usize);
                self.end_string(0);
            }
        }
    }

    fn end_string(&mut self, quotes: usize) {
        self.take(T::StringEnd, quotes);
        if let Some(string) = self.strings.pop() {
            self.pair_with(string.first_token);
        }
    }

    #[inline]
    pub(super) fn is_directly_in_hole(&self) -> bool {
        !self.strings.is_empty() && self.innermost_open() == Some(T::HoleOpen)
    }

    /// At the `:` or `}` after a hole's expression, or at a `;` that shows the hole was never
    /// closed.
    pub(super) fn end_hole(&mut self) {
        let Some(&Interpolated { form, braces, .. }) = self.strings.last() else { return };
        if self.peek(0) == b';' {
            return self.abandon_string();
        }
        if self.peek(0) == b':' {
            let start = self.at;
            loop {
                match (self.peek(0), form) {
                    (b'\\', Form::Regular) => {
                        self.escape();
                    }
                    (b'"', Form::Verbatim) if self.peek(1) == b'"' => self.at += 2,
                    (b'{', _) => {
                        self.at += 1;
                        self.error(self.at - 1, 1056, "a format cannot hold `{`");
                    }
                    (b'}' | b'"' | 0, _) | (b'\n', Form::Regular) => break,
                    _ => self.at += 1,
                }
            }
            self.push(T::HoleFormat, Word::None, start);
        }
        let wanted = if matches!(form, Form::Raw { .. }) { braces } else { 1 };
        let found = self.run_length(b'}').min(wanted);
        if found < wanted {
            self.error(self.at, 8076, "the interpolation is not closed by `}`");
        }
        self.close_hole(found);
        self.resume_string();
    }

    fn close_hole(&mut self, braces: usize) {
        self.take(T::HoleClose, braces);
        while let Some(opener) = self.open.pop() {
            if self.out.tokens[opener as usize].kind == T::HoleOpen {
                return self.pair_with(opener);
            }
        }
    }

    pub(super) fn abandon_string(&mut self) {
        self.error(self.at, 8076, "the interpolation is not closed by `}`");
        self.close_hole(0);
        self.end_string(0);
    }
}

/// The code point and length of the escape sequence that `bytes` starts with.
fn escape(bytes: &[u8]) -> Option<(u32, usize)> {
    let hex = |least: usize, most: usize| {
        let digits = bytes[2..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(16));
        let (code, count) =
            digits.fold((0, 0), |(code, count), digit| (code << 4 | digit, count + 1));
        (count >= least && code <= 0x10FFFF).then_some((code, 2 + count))
    };
    let code = match *bytes.get(1)? {
        b'x' => return hex(1, 4),
        b'u' => return hex(4, 4),
        b'U' => return hex(8, 8),
        byte @ (b'\'' | b'"' | b'\\') => byte,
        b'0' => 0,
        b'a' => 7,
        b'b' => 8,
        b't' => 9,
        b'n' => 10,
        b'v' => 11,
        b'f' => 12,
        b'r' => 13,
        b'e' => 27,
        _ => return None,
    };
    Some((code.into(), 2))
}

/// The UTF-16 units of the text between a regular literal's quotes.
pub(crate) fn unescape(mut text: &str) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(c) = text.chars().next() {
        let escaped = if c == '\\' { escape(text.as_bytes()) } else { None };
        let (code, len) = escaped.unwrap_or((c.into(), c.len_utf8()));
        match char::from_u32(code) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
        text = &text[len..];
    }
    units
}

pub(crate) struct RawStringError {
    /// The offset in the literal of the line that is wrong.
    at: usize,
    code: u16,
    message: &'static str,
}

/// The value of a raw string, given with its quotes.
pub(crate) fn raw_string_lines(literal: &str) -> Result<String, RawStringError> {
    let text = literal.trim_matches('"');
    let error = |line: &str, code, message| {
        Err(RawStringError { at: line.as_ptr().addr() - literal.as_ptr().addr(), code, message })
    };
    let (bytes, mut lines, mut at) = (text.as_bytes(), Vec::new(), 0);
    let indent = loop {
        let end = find_line_end(bytes, at);
        if end == bytes.len() {
            break &text[at..];
        }
        let next = end + line_end_len(bytes, end);
        lines.push((&text[at..end], &text[end..next]));
        at = next;
    };
    if lines.is_empty() {
        return Ok(text.to_owned());
    }
    if !indent.chars().all(is_blank) {
        return error(indent, 9000, "the closing quotes must be on a line of their own");
    }
    if lines.len() == 1 {
        return error(indent, 9002, "a multi-line raw string needs a line of content");
    }
    let mut value = String::new();
    for (index, &(line, line_end)) in lines.iter().enumerate().skip(1) {
        value += match line.strip_prefix(indent) {
            Some(content) => content,
            None if indent.starts_with(line) => "",
            None => {
                let message = "a line does not start with the indentation of the closing quotes";
                return error(line, 8999, message);
            }
        };
        value += if index + 1 < lines.len() { line_end } else { "" };
    }
    Ok(value)
}
