//! The tokens of any text, for edits that must know where white space is layout and where it is a
//! value.

use crate::lexer::{Conditions, lex};
use crate::text::Span;
use crate::token::T;

/// A token, or a whole interpolated string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub span: Span,
    /// Whether it is a string or a character, in which white space counts.
    pub is_quoted: bool,
}

/// The lexemes of every branch of every `#if`, in order. Between them lie white space, comments and
/// directives.
pub fn lexemes(text: &str) -> Vec<Lexeme> {
    let tokens = lex(text, Span::new(0, text.len() as u32), Conditions::Replay(&[])).tokens;
    let mut found = Vec::with_capacity(tokens.len());
    let mut index = 0;
    while let Some(first) = tokens.get(index) {
        if first.kind == T::StringStart {
            index = index.max(first.partner as usize);
        }
        let span = Span::new(first.span.start, tokens[index].span.end);
        if !span.is_empty() {
            found.push(Lexeme {
                span,
                is_quoted: (T::CharLiteral..=T::HoleClose).contains(&first.kind),
            });
        }
        index += 1;
    }
    found
}
