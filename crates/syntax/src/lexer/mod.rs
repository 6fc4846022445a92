//! Turns text into tokens in one pass, pairing brackets and noting names on the way.

mod numbers;
mod preprocessor;
mod strings;

use crate::directives::{Directives, NullableContext, has_generated_header};
use crate::identifier;
use crate::mentions::{NameSet, hash_name};
use crate::text::{Span, find_line_end, line_end_len};
use crate::token::{T, Token, Word, classify};
use crate::tree::SyntaxError;
use preprocessor::Preprocessor;
use strings::Interpolated;

pub(crate) use numbers::number_value;
pub(crate) use strings::{raw_string_lines, unescape};

/// How `#` lines are treated.
#[derive(Clone, Copy)]
pub(crate) enum Conditions<'s> {
    /// Evaluate them under these symbols.
    Evaluate(&'s [String]),
    /// Pass over them, and over the spans that an earlier pass found inactive.
    Replay(&'s [Span]),
}

#[derive(Default)]
pub(crate) struct Lexed {
    /// Ends with `Eof`.
    pub(crate) tokens: Vec<Token>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) directives: Directives,
    pub(crate) names: NameSet,
    /// Each with the start of the next token.
    pub(crate) doc_comments: Vec<(Span, u32)>,
    pub(crate) has_unpaired_brace: bool,
}

struct Lexer<'s> {
    /// The file up to the end of the part being read.
    text: &'s str,
    bytes: &'s [u8],
    at: usize,
    out: Lexed,
    /// Indices of the brackets and holes that are open.
    open: Vec<u32>,
    /// The interpolated strings in whose holes we are.
    strings: Vec<Interpolated>,
    preprocessor: Preprocessor<'s>,
}

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}' || c == '\u{1A}'
}

pub(crate) fn lex(text: &str, part: Span, conditions: Conditions<'_>) -> Lexed {
    let text = &text[..part.end as usize];
    let mut out = Lexed {
        tokens: Vec::with_capacity(part.len() as usize / 6 + 4),
        names: NameSet::for_text_of(part.len()),
        ..Lexed::default()
    };
    // A generated file is outside the project's nullable context until it says otherwise.
    if matches!(conditions, Conditions::Evaluate(_)) && has_generated_header(text) {
        let disabled = NullableContext { annotations: Some(false), warnings: Some(false) };
        out.directives.nullable.push((0, disabled));
    }
    let (at, preprocessor) = (part.start as usize, Preprocessor::new(conditions));
    let mut lexer = Lexer {
        text,
        bytes: text.as_bytes(),
        at,
        out,
        open: Vec::new(),
        strings: Vec::new(),
        preprocessor,
    };
    lexer.run();
    lexer.out
}

impl Lexer<'_> {
    fn run(&mut self) {
        loop {
            self.skip_ascii_blanks();
            let Some(&byte) = self.bytes.get(self.at) else { break };
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.name(),
                b'0'..=b'9' => self.number(),
                b'.' if self.peek(1).is_ascii_digit() => self.number(),
                b'(' => self.opener(T::LParen),
                b'[' => self.opener(T::LBracket),
                b'{' => self.opener(T::LBrace),
                b')' => self.closer(T::LParen, T::RParen),
                b']' => self.closer(T::LBracket, T::RBracket),
                b'}' => self.closing_brace(),
                b':' | b';' if self.is_directly_in_hole() => self.end_hole(),
                b'/' if self.peek(1) == b'/' => self.line_comment(),
                b'/' if self.peek(1) == b'*' => self.block_comment(),
                b'"' | b'$' => self.string(),
                b'@' if matches!(self.peek(1), b'"' | b'$') => self.string(),
                b'\'' => self.char_literal(),
                b'#' => self.directive(),
                b'<' | b'=' | b'>' | b'|' if self.is_at_conflict_marker() => self.conflict_marker(),
                _ => match punctuation(&self.bytes[self.at..]) {
                    Some((kind, len)) => self.take(kind, len),
                    None => self.unusual(),
                },
            }
        }
        while !self.strings.is_empty() {
            self.abandon_string();
        }
        self.finish_directives();
        self.take(T::Eof, 0);
        let tokens = &self.out.tokens;
        self.out.has_unpaired_brace |=
            self.open.iter().any(|&index| tokens[index as usize].kind == T::LBrace);
        for (_, next_token) in &mut self.out.doc_comments {
            *next_token = tokens[*next_token as usize].span.start;
        }
    }

    #[inline]
    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    /// Whether a line starts with seven equal marks, as git writes around a merge conflict.
    fn is_at_conflict_marker(&self) -> bool {
        self.peek(6) == self.peek(0)
            && self.run_length(self.peek(0)) == 7
            && matches!(self.bytes[..self.at].last(), None | Some(b'\n' | b'\r'))
    }

    /// The first side of a conflict is read as code, and the other is passed over.
    fn conflict_marker(&mut self) {
        let (start, mark) = (self.at, self.peek(0));
        self.at = crate::text::find_line_end(self.bytes, start);
        self.error(start, 8300, "a merge conflict is not resolved here");
        if matches!(mark, b'=' | b'|') {
            let next =
                ["\n=======", "\n>>>>>>>"].iter().filter_map(|it| self.text[self.at..].find(it));
            self.at += next.min().unwrap_or(0);
        }
    }

    fn run_length(&self, byte: u8) -> usize {
        self.bytes[self.at..].iter().take_while(|&&other| other == byte).count()
    }

    #[inline]
    fn skip_ascii_blanks(&mut self) {
        loop {
            match self.peek(0) {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => {
                    self.at += 1;
                    // Indentation, eight bytes at a time.
                    while let Some(&chunk) = self.bytes[self.at..].first_chunk() {
                        let spaces = (u64::from_le_bytes(chunk) ^ u64::from_le_bytes([b' '; 8]))
                            .trailing_zeros()
                            / 8;
                        self.at += spaces as usize;
                        if spaces < 8 {
                            break;
                        }
                    }
                }
                _ => return,
            }
        }
    }

    /// Adds a token from `start` to the current offset.
    #[inline]
    fn push(&mut self, kind: T, word: Word, start: usize) {
        self.out.tokens.push(Token {
            kind,
            word,
            span: Span::new(start as u32, self.at as u32),
            partner: 0,
        });
    }

    #[inline]
    fn take(&mut self, kind: T, len: usize) {
        self.at += len;
        self.push(kind, Word::None, self.at - len);
    }

    #[cold]
    fn error(&mut self, start: usize, code: u16, message: &str) {
        let span = Span::new(start as u32, self.at as u32);
        SyntaxError::record(&mut self.out.errors, span, code, message);
    }

    #[inline]
    fn opener(&mut self, kind: T) {
        self.open.push(self.out.tokens.len() as u32);
        self.take(kind, 1);
    }

    #[inline]
    fn innermost_open(&self) -> Option<T> {
        self.open.last().map(|&index| self.out.tokens[index as usize].kind)
    }

    /// Makes the last token the counterpart of an earlier one.
    #[inline]
    fn pair_with(&mut self, opener: u32) {
        let closer = self.out.tokens.len() - 1;
        self.out.tokens[opener as usize].partner = closer as u32;
        self.out.tokens[closer].partner = opener;
    }

    #[inline]
    fn closer(&mut self, opener: T, kind: T) {
        self.take(kind, 1);
        if self.innermost_open() == Some(opener)
            && let Some(opener) = self.open.pop()
        {
            self.pair_with(opener);
        }
    }

    /// Braces outrank the other brackets, so that a missing `)` costs no more than its block.
    fn closing_brace(&mut self) {
        while matches!(self.innermost_open(), Some(T::LParen | T::LBracket)) {
            self.open.pop();
        }
        if self.is_directly_in_hole() {
            return self.end_hole();
        }
        self.out.has_unpaired_brace |= self.open.is_empty();
        self.closer(T::LBrace, T::RBrace);
    }

    #[inline]
    fn name(&mut self) {
        let rest = &self.bytes[self.at..];
        let len = rest.iter().position(|&byte| !IS_NAME_BYTE[byte as usize]).unwrap_or(rest.len());
        if matches!(self.peek(len), b'\\' | 0x80..) {
            return self.unusual();
        }
        self.plain_name(len);
    }

    #[inline]
    fn plain_name(&mut self, len: usize) {
        let name = &self.bytes[self.at..self.at + len];
        let hash = hash_name(name);
        self.out.names.insert(hash);
        let (kind, word) = classify(name, hash);
        self.at += len;
        self.push(kind, word, self.at - len);
    }

    /// Names with `@`, escapes or letters beyond ASCII; blanks beyond ASCII; stray characters.
    #[cold]
    fn unusual(&mut self) {
        let start = self.at;
        let letters = start + usize::from(self.peek(0) == b'@');
        let mut end = letters;
        while let Some((c, len)) = identifier::first_char(&self.text[end..])
            && if end == letters { identifier::is_start(c) } else { identifier::is_part(c) }
        {
            end += len;
        }
        if end == letters {
            let c = self.text[start..].chars().next().unwrap_or_default();
            self.at += c.len_utf8();
            if !is_blank(c) {
                self.error(start, 1056, &format!("unexpected character {c:?}"));
            }
        } else if self.bytes[start..end].iter().all(|&byte| IS_NAME_BYTE[byte as usize]) {
            self.plain_name(end - start);
        } else {
            self.out.names.insert(hash_name(identifier::value(&self.text[start..end]).as_bytes()));
            self.take(T::Ident, end - start);
        }
    }

    fn line_comment(&mut self) {
        let (start, is_doc) = (self.at, self.peek(2) == b'/' && self.peek(3) != b'/');
        self.at = find_line_end(self.bytes, start);
        if !is_doc {
            return;
        }
        loop {
            let line = self.at + line_end_len(self.bytes, self.at);
            let indent =
                self.bytes[line..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let rest = &self.bytes[line + indent..];
            if !rest.starts_with(b"///") || rest.starts_with(b"////") {
                return self.doc_comment(start);
            }
            self.at = find_line_end(self.bytes, line + indent);
        }
    }

    fn block_comment(&mut self) {
        let (start, is_doc) =
            (self.at, self.peek(2) == b'*' && !matches!(self.peek(3), b'*' | b'/'));
        let Some(len) = memchr::memmem::find(&self.bytes[start + 2..], b"*/") else {
            self.at = self.bytes.len();
            return self.error(start, 1035, "the comment is not closed by `*/`");
        };
        self.at = start + len + 4;
        if is_doc {
            self.doc_comment(start);
        }
    }

    fn doc_comment(&mut self, start: usize) {
        let span = Span::new(start as u32, self.at as u32);
        self.out.doc_comments.push((span, self.out.tokens.len() as u32));
        self.out.names.insert_from_doc_comment(&self.text[span.range()]);
    }
}

#[inline]
fn punctuation(bytes: &[u8]) -> Option<(T, usize)> {
    Some(match bytes {
        [b';', ..] => (T::Semicolon, 1),
        [b',', ..] => (T::Comma, 1),
        [b'.', b'.', ..] => (T::DotDot, 2),
        [b'.', ..] => (T::Dot, 1),
        [b':', b':', ..] => (T::ColonColon, 2),
        [b':', ..] => (T::Colon, 1),
        [b'?', b'?', b'=', ..] => (T::CoalesceEq, 3),
        [b'?', b'?', ..] => (T::Coalesce, 2),
        [b'?', ..] => (T::Question, 1),
        [b'=', b'>', ..] => (T::FatArrow, 2),
        [b'=', b'=', ..] => (T::EqEq, 2),
        [b'=', ..] => (T::Eq, 1),
        [b'!', b'=', ..] => (T::BangEq, 2),
        [b'!', ..] => (T::Bang, 1),
        [b'<', b'<', b'=', ..] => (T::ShlEq, 3),
        [b'<', b'<', ..] => (T::Shl, 2),
        [b'<', b'=', ..] => (T::LessEq, 2),
        [b'<', ..] => (T::Less, 1),
        [b'>', b'=', ..] => (T::GreaterEq, 2),
        [b'>', ..] => (T::Greater, 1),
        [b'+', b'+', ..] => (T::PlusPlus, 2),
        [b'+', b'=', ..] => (T::PlusEq, 2),
        [b'+', ..] => (T::Plus, 1),
        [b'-', b'-', ..] => (T::MinusMinus, 2),
        [b'-', b'=', ..] => (T::MinusEq, 2),
        [b'-', b'>', ..] => (T::Arrow, 2),
        [b'-', ..] => (T::Minus, 1),
        [b'*', b'=', ..] => (T::StarEq, 2),
        [b'*', ..] => (T::Star, 1),
        [b'/', b'=', ..] => (T::SlashEq, 2),
        [b'/', ..] => (T::Slash, 1),
        [b'%', b'=', ..] => (T::PercentEq, 2),
        [b'%', ..] => (T::Percent, 1),
        [b'&', b'&', ..] => (T::AmpAmp, 2),
        [b'&', b'=', ..] => (T::AmpEq, 2),
        [b'&', ..] => (T::Amp, 1),
        [b'|', b'|', ..] => (T::BarBar, 2),
        [b'|', b'=', ..] => (T::BarEq, 2),
        [b'|', ..] => (T::Bar, 1),
        [b'^', b'=', ..] => (T::CaretEq, 2),
        [b'^', ..] => (T::Caret, 1),
        [b'~', ..] => (T::Tilde, 1),
        _ => return None,
    })
}
