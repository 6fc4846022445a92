//! Rewrites a file of an edition as proto3, since the parser knows only that and proto2.
//!
//! What editions add to the grammar has no bearing on C#, so it is blanked and every offset stays.
//! Their features are ordinary options, which the parser passes on.

use std::ops::Range;

/// Stands before the rewritten text, on a line of its own.
const PRELUDE: &str = "syntax = \"proto3\";\n";

/// `None` if the file names no edition.
pub fn as_proto3(text: &str) -> Option<String> {
    if &text[tokens(text).next()?] != "edition" {
        return None;
    }
    let spans: Vec<_> = tokens(text).collect();
    let words: Vec<_> = spans.iter().map(|span| &text[span.clone()]).collect();
    let mut bytes = text.as_bytes().to_owned();
    for (at, span) in spans.iter().enumerate() {
        let starts_statement = at == 0 || matches!(words[at - 1], ";" | "{" | "}");
        let blanked = match words[at..] {
            ["edition", "=", _, ";", ..] if at == 0 => 0..4,
            ["import", "option", _, ";", ..] if starts_statement => at..at + 4,
            ["export" | "local", "message" | "enum", _, "{", ..] if starts_statement => at..at + 1,
            ["reserved", name, ..] if starts_statement && name.starts_with(is_word_part) => {
                let is_listed = |word: &&&str| word.starts_with(is_word_part) || **word == ",";
                // A list of numbers is proto3 already.
                let is_name = !name.starts_with(|c: char| c.is_ascii_digit());
                at..at + words[at..].iter().take_while(|word| is_name && is_listed(word)).count()
            }
            ["default", "=", sign, ..] if at > 0 && matches!(words[at - 1], "[" | ",") => {
                // proto3 has no default values, but lets a field have an option of another name.
                bytes[span.start] = b'D';
                at + 2..at + 2 + usize::from(sign == "-")
            }
            _ => continue,
        };
        for span in &spans[blanked] {
            bytes[span.clone()].fill(b' ');
        }
    }
    Some(PRELUDE.to_owned() + &String::from_utf8_lossy(&bytes))
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The words, strings and other characters of a text, without its comments.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[end..].trim_start();
            let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
            let comment_end = match rest.get(..2) {
                Some("//") => Some("\n"),
                Some("/*") => Some("*/"),
                _ => None,
            };
            if let Some(closer) = comment_end {
                end = start + 2 + rest[2..].find(closer)? + closer.len();
                continue;
            }
            let length = match first {
                '"' | '\'' => string_length(rest, first)?,
                _ if is_word_part(first) => rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            end = start + length;
            return Some(start..end);
        }
    })
}

/// `None` if the string does not end on its line.
fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
        if c == quote && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}
