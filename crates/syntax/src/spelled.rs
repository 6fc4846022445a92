//! Finds names in a text by their spelling alone, with no lexer.

use memchr::memmem;

/// Whether a character can be part of an identifier. Beyond ASCII, all but spaces are taken to be.
pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

/// The offsets at which `word` stands as a whole word.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Most texts are short and lack the word, which `contains` finds out without building a
    // searcher.
    let matches = if !word.is_empty() && text.contains(word) {
        Some(memmem::find_iter(text.as_bytes(), word))
    } else {
        None
    };
    matches.into_iter().flatten().filter(move |&at| {
        !text[..at].ends_with(is_name_char) && !text[at + word.len()..].starts_with(is_name_char)
    })
}
