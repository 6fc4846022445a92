//! MSBuild's lexical rules: `%XX` escapes, lists, and the extent of an expression.
//!
//! Values are kept escaped, so that a `;` or `*` in a folder's name is not taken for syntax.

use std::borrow::Cow;
use std::fmt::Write;

const SPECIAL: [char; 9] = ['%', '*', '?', '@', '$', '(', ')', ';', '\''];

pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(SPECIAL) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if SPECIAL.contains(&c) {
            let _ = write!(escaped, "%{:02x}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits =
            part.get(..2).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let code = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        plain.push(code.map_or('%', char::from));
        plain.push_str(if code.is_some() { &part[2..] } else { part });
    }
    plain.into()
}

/// The trimmed, non-empty parts of a list with `;` between them.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    text.split(';').map(str::trim).filter(|part| !part.is_empty())
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The length of the property, item or member name at the start.
pub fn name_length(text: &str) -> usize {
    let end = text
        .find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'))
        .unwrap_or(text.len());
    if text[..end].ends_with('-') && text[end..].starts_with('>') { end - 1 } else { end }
}

/// The index of the `)` that closes the `(` with which `text` starts. Quoted text is passed over.
pub fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    text.bytes().position(|byte| {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None, b'\'' | b'"' | b'`') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The length of the `$(…)`, `@(…)` or `%(…)` at the start, if there is one.
pub fn expression_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['$', '@', '%']).filter(|rest| rest.starts_with('('))?;
    closing_parenthesis(rest).map(|end| end + 2)
}

/// The index of the first `wanted` byte that is outside every expression, and outside `quotes`.
pub fn find_outside(text: &str, wanted: u8, quotes: &[u8]) -> Option<usize> {
    let (bytes, mut at, mut quote) = (text.as_bytes(), 0, None);
    let mut is_balanced = true;
    while let Some(&byte) = bytes.get(at) {
        match quote {
            None if byte == wanted => return Some(at),
            None if quotes.contains(&byte) => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        // After one unclosed expression the rest is plain text, which keeps the search linear.
        let opens = is_balanced && matches!(bytes[at..], [b'$' | b'@' | b'%', b'(', ..]);
        let length = if opens { expression_length(&text[at..]) } else { Some(1) };
        is_balanced &= length.is_some();
        at += length.unwrap_or(1);
    }
    None
}

/// Splits at each `separator` that [`find_outside`] sees, and trims the parts.
pub fn split_outside<'a>(mut text: &'a str, separator: u8, quotes: &[u8]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    while let Some(at) = find_outside(text, separator, quotes) {
        parts.push(text[..at].trim());
        text = &text[at + 1..];
    }
    parts.push(text.trim());
    parts
}

/// The arguments of a call, without their quotes and not yet expanded.
pub fn split_arguments(text: &str) -> Vec<&str> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    split_outside(text, b',', b"'\"`").into_iter().map(unquote).collect()
}

pub fn unquote(text: &str) -> &str {
    ['\'', '"', '`']
        .iter()
        .find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text)
}
