//! Finds the text that a patch replaces: as it is written, or in C# with another layout.
//!
//! Line ends never matter. A match starts and ends between tokens, or between the words of a
//! string, a comment or a file that is not C#: `count = 10` is not in `discount = 100`.

use sharpsight_syntax::{Lexeme, Span, lexemes};
use sharpsight_workspace::write::Replacement;

use crate::code::layout::{self, first_indentation, indentation, lexeme_around, line_before};

pub(super) struct Matches {
    /// These are in order. They may overlap, as two `a a` do in `a a a`.
    pub spans: Vec<Span>,
    /// Whether they differ from the wanted text in layout.
    pub is_loose: bool,
    /// The places that hold the wanted text only as a part of a longer token.
    pub partial: Vec<Span>,
}

/// The exact matches; or failing those, in C#, the ones that differ in layout alone.
pub(super) fn find_matches(text: &str, wanted: &str, is_csharp: bool) -> Matches {
    let file = File { text, lexemes: if is_csharp { Some(lexemes(text)) } else { None } };
    let is_crlf_half = |text: &str, at: usize| text[at..].starts_with("\r\n");
    let exact = Thinned::of(text, is_crlf_half).find(&Thinned::of(wanted, is_crlf_half).text);
    let (spans, partial): (Vec<_>, Vec<_>) =
        exact.into_iter().partition(|&span| file.is_whole(span));
    if !spans.is_empty() || !is_csharp {
        return Matches { spans, is_loose: false, partial };
    }
    let is_space = |text: &str, at: usize| text[at..].starts_with(char::is_whitespace);
    let mut spans = Thinned::of(text, is_space).find(&Thinned::of(wanted, is_space).text);
    spans.retain(|&span| file.is_whole(span) && file.differs_only_in_layout(span, wanted));
    Matches { spans, is_loose: true, partial }
}

/// A text without some of its characters.
struct Thinned {
    text: String,
    /// Where each of its bytes was.
    offsets: Vec<u32>,
    /// The offsets of the line feeds whose carriage return was left out.
    halves: Vec<u32>,
}

impl Thinned {
    fn of(text: &str, is_left_out: impl Fn(&str, usize) -> bool) -> Self {
        let mut thinned = Self { text: String::new(), offsets: Vec::new(), halves: Vec::new() };
        for (at, character) in text.char_indices().filter(|&(at, _)| !is_left_out(text, at)) {
            thinned.text.push(character);
            thinned.offsets.extend((at..at + character.len_utf8()).map(|byte| byte as u32));
            if character == '\n' && text[..at].ends_with('\r') {
                thinned.halves.push(at as u32);
            }
        }
        thinned
    }

    /// Every occurrence, as a span of the original text.
    fn find(&self, needle: &str) -> Vec<Span> {
        let Some(first) = needle.chars().next() else { return Vec::new() };
        let mut spans = Vec::new();
        let mut from = 0;
        while let Some(found) = self.text[from..].find(needle) {
            let at = from + found;
            let mut start = self.offsets[at];
            // A match that starts with a line end takes in all of it.
            if self.halves.binary_search(&start).is_ok() {
                start -= 1;
            }
            spans.push(Span::new(start, self.offsets[at + needle.len() - 1] + 1));
            from = at + first.len_utf8();
        }
        spans
    }
}

struct File<'a> {
    text: &'a str,
    /// This is `None` if the file is not C#.
    lexemes: Option<Vec<Lexeme>>,
}

impl File<'_> {
    fn lexeme_around(&self, at: u32) -> Option<Lexeme> {
        lexeme_around(self.lexemes.as_ref()?, at)
    }

    fn is_whole(&self, span: Span) -> bool {
        !self.splits_token(span.start) && !self.splits_token(span.end)
    }

    fn splits_token(&self, at: u32) -> bool {
        if self.lexeme_around(at).is_some_and(|lexeme| !lexeme.is_quoted) {
            return true;
        }
        let (before, after) = self.text.split_at(at as usize);
        // In `"one\ntwo"` the `n` is no part of the word after it.
        let takes_escapes = |string: Lexeme| {
            let opening = self.text[string.span.range()].trim_start_matches('$');
            !opening.starts_with('@') && !opening.starts_with("\"\"\"")
        };
        let backslashes =
            before.chars().rev().skip(1).take_while(|&character| character == '\\').count();
        let ends_escape = backslashes % 2 == 1 && self.lexeme_around(at).is_some_and(takes_escapes);
        before.ends_with(is_word_character) && after.starts_with(is_word_character) && !ends_escape
    }

    /// Compares the white space of a span with that of `wanted`, which has the same other
    /// characters.
    fn differs_only_in_layout(&self, span: Span, wanted: &str) -> bool {
        let is_in_string = |at| self.lexeme_around(at).is_some();
        if wanted.starts_with(char::is_whitespace) && is_in_string(span.start)
            || wanted.ends_with(char::is_whitespace) && is_in_string(span.end)
        {
            return false;
        }
        let mut pairs = gaps(&self.text[span.range()]).zip(gaps(wanted.trim()));
        pairs.all(|((offset, theirs), (_, ours))| {
            self.may_stand_for(span.start + offset, theirs, ours)
        })
    }

    /// Whether the white space `written` means the same as `actual`, which the file has at an
    /// offset.
    fn may_stand_for(&self, at: u32, actual: &str, written: &str) -> bool {
        if actual.replace('\r', "") == written.replace('\r', "") {
            return true;
        }
        if self.lexeme_around(at).is_some() {
            return false;
        }
        // A line end closes a `//` comment and a directive.
        if !self.ends_lexeme(at) && actual.contains('\n') != written.contains('\n') {
            return false;
        }
        if actual.is_empty() == written.is_empty() {
            return true;
        }
        // One of them has nothing between two characters, so those must not join into one token.
        let before = self.text[..at as usize].chars().next_back().unwrap_or(' ');
        let after = self.text[at as usize + actual.len()..].chars().next().unwrap_or(' ');
        let joins = is_word_character(before) && is_word_character(after)
            || matches!((before, after), ('+', '+') | ('-', '-') | ('&', '&') | ('/', '/' | '*'));
        !joins
    }

    fn ends_lexeme(&self, at: u32) -> bool {
        let lexemes = self.lexemes.as_deref().unwrap_or_default();
        lexemes.binary_search_by_key(&at, |lexeme| lexeme.span.end).is_ok()
    }
}

/// The white space after each character of a trimmed text that is not white space itself, with its
/// offset.
fn gaps(text: &str) -> impl Iterator<Item = (u32, &str)> {
    text.char_indices().filter(|(_, character)| !character.is_whitespace()).map(
        |(at, character)| {
            let rest = &text[at + character.len_utf8()..];
            ((text.len() - rest.len()) as u32, &rest[..rest.len() - rest.trim_start().len()])
        },
    )
}

/// Scripts that are written without spaces have no words that a match could split.
fn is_word_character(character: char) -> bool {
    let has_no_spaces = matches!(
        character,
        '\u{e00}'..='\u{109f}' // Thai, Lao, Tibetan and Myanmar
            | '\u{1780}'..='\u{17ff}' // Khmer
            | '\u{2e80}'..='\u{d7ff}' // Chinese, Japanese and Korean
    );
    (character.is_alphanumeric() || character == '_') && !has_no_spaces
}

impl Matches {
    /// One for each match that does not overlap an earlier one. The new text takes the line ends of
    /// its place, and after a loose match its indentation too.
    pub fn replacements(&self, text: &str, old: &str, new: &str) -> Vec<Replacement> {
        let mut replacements: Vec<Replacement> = Vec::new();
        for &span in &self.spans {
            if replacements.last().is_some_and(|last| span.start < last.span.end) {
                continue;
            }
            let new = if self.is_loose { laid_out(text, span, old, new) } else { new.to_owned() };
            let line_end =
                if new.contains('\n') { layout::line_end_at(text, span.start) } else { "\n" };
            replacements.push(Replacement { span, text: layout::with_line_ends(&new, line_end) });
        }
        replacements
    }
}

/// Moves the new text by as much as the file's indentation differs from that of the old text.
fn laid_out(text: &str, span: Span, old: &str, new: &str) -> String {
    let here = indentation(line_before(text, span.start));
    // Only a first line that was given whole tells how the others are indented.
    let is_indented_as_here = first_indentation(old).is_empty()
        && old.trim().lines().skip(1).all(|line| line.starts_with(here));
    let from = if is_indented_as_here { here } else { first_indentation(old) };
    let mut new = layout::reindented(new, from, here);
    if layout::lets_code_follow(old.trim(), " ") {
        layout::keep_following_code(&mut new, text, span.end, here);
    }
    new
}
