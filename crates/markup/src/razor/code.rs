//! Finds the end of a block of C# in Razor, and the markup inside it.

use std::ops::Range;

use crate::{end_of, first_from, line_end};

/// Strings nested deeper in interpolations are read as plain text.
const MAX_STRING_DEPTH: usize = 32;
/// Each search for a missing end tag reads the rest of the file, so a block gets only so many.
const MAX_UNCLOSED_ELEMENTS: usize = 8;
const VOID_ELEMENTS: &str = "area base br col command embed hr img input keygen link meta param source track wbr";

/// A part of a block that is not C#.
pub struct Island {
    pub range: Range<usize>,
    /// Whether it is a template, `@<p>…</p>`, rather than a statement or a comment.
    pub is_expression: bool,
}

pub struct Block {
    /// The offset of the closing bracket, if there is one.
    pub close: Option<usize>,
    pub islands: Vec<Island>,
}

/// The block that the `{` or `(` at an offset opens.
pub fn block(bytes: &[u8], open: usize) -> Block {
    let closer = if bytes[open] == b'(' { b')' } else { b'}' };
    let (mut at, mut depth, mut previous) = (open + 1, 1_usize, bytes[open]);
    let (mut islands, mut unclosed) = (Vec::new(), 0);
    let mut element = |from: usize| {
        let end = (unclosed < MAX_UNCLOSED_ELEMENTS).then(|| element_end(bytes, from)).flatten();
        unclosed += usize::from(end.is_none());
        end
    };
    while at < bytes.len() {
        let starts_statement = matches!(previous, b'{' | b'}' | b';' | b':');
        let island = match bytes[at..] {
            [b'@', b'*', ..] => Some((razor_comment_end(bytes, at), false)),
            [b'@', b':', ..] => Some((line_end(bytes, at), false)),
            [b'@', b'<', ..] => Some((element(at + 1).unwrap_or_else(|| line_end(bytes, at)), true)),
            [b'<', b'!', b'-', b'-', ..] => Some((end_of(bytes, at, b"-->").unwrap_or(bytes.len()), false)),
            [b'<', next, ..] if starts_statement && next.is_ascii_alphabetic() => element(at).map(|end| (end, false)),
            _ => None,
        };
        if let Some((end, is_expression)) = island {
            islands.push(Island { range: at..end, is_expression });
            at = end;
        } else if let Some(end) = trivia_end(bytes, at) {
            at = end;
        } else {
            previous = bytes[at];
            depth = depth + usize::from(previous == bytes[open]) - usize::from(previous == closer);
            if depth == 0 {
                return Block { close: Some(at), islands };
            }
            at = literal_end(bytes, at, 0).unwrap_or(at + 1);
        }
    }
    Block { close: None, islands }
}

pub fn razor_comment_end(bytes: &[u8], at: usize) -> usize {
    end_of(bytes, at + 2, b"*@").unwrap_or(bytes.len())
}

fn trivia_end(bytes: &[u8], at: usize) -> Option<usize> {
    match bytes[at..] {
        [b'/', b'/', ..] | [b'#', ..] => Some(line_end(bytes, at)),
        [b'/', b'*', ..] => Some(end_of(bytes, at + 2, b"*/").unwrap_or(bytes.len())),
        _ => bytes[at].is_ascii_whitespace().then_some(at + 1),
    }
}

/// The end of the string or character that starts at an offset. One that is not closed ends with its line.
fn literal_end(bytes: &[u8], start: usize, depth: usize) -> Option<usize> {
    let prefix_len = bytes[start..].iter().take(2).take_while(|byte| matches!(byte, b'$' | b'@')).count();
    let (prefix, mut at) = (&bytes[start..start + prefix_len], start + prefix_len);
    let quote = *bytes.get(at).filter(|&&byte| byte == b'"' || (byte == b'\'' && prefix.is_empty()))?;
    let (is_verbatim, is_interpolated) = (prefix.contains(&b'@'), prefix.contains(&b'$') && depth < MAX_STRING_DEPTH);
    if !is_verbatim && bytes[at..].starts_with(b"\"\"\"") {
        return Some(raw_string_end(bytes, at));
    }
    at += 1;
    while at < bytes.len() {
        at = match bytes[at..] {
            [b'\\', ..] if !is_verbatim => at + 2,
            [b'\n' | b'\r', ..] if !is_verbatim => return Some(at),
            [b'"', b'"', ..] if is_verbatim => at + 2,
            [b'{', b'{', ..] if is_interpolated => at + 2,
            [b'{', ..] if is_interpolated => interpolation_end(bytes, at + 1, depth),
            [byte, ..] if byte == quote => return Some(at + 1),
            _ => at + 1,
        };
    }
    Some(bytes.len())
}

fn raw_string_end(bytes: &[u8], start: usize) -> usize {
    let quotes_end = |from| first_from(bytes, from, |byte| byte != b'"');
    let mut at = quotes_end(start);
    let count = at - start;
    while at < bytes.len() {
        let run = first_from(bytes, at, |byte| byte == b'"');
        at = quotes_end(run);
        if at - run >= count {
            break;
        }
    }
    at
}

fn interpolation_end(bytes: &[u8], mut at: usize, depth: usize) -> usize {
    let mut nesting = 0_usize;
    while at < bytes.len() {
        match bytes[at..] {
            [b':', b':', ..] => at += 1,
            // What follows is a format, not code.
            [b':' | b'}', ..] if nesting == 0 => return first_from(bytes, at, |byte| matches!(byte, b'}' | b'"')),
            [b'(' | b'[' | b'{', ..] => nesting += 1,
            [b')' | b']' | b'}', ..] => nesting = nesting.saturating_sub(1),
            _ => {}
        }
        at = literal_end(bytes, at, depth + 1).unwrap_or(at + 1);
    }
    at
}

/// The end of the element whose `<` is at an offset. Only tags of its own name count, since HTML need not balance.
fn element_end(bytes: &[u8], start: usize) -> Option<usize> {
    let name_at = |from: usize| {
        &bytes[from..first_from(bytes, from, |byte| byte.is_ascii_whitespace() || b"<>/".contains(&byte))]
    };
    let name = name_at(start + 1);
    let is_void = VOID_ELEMENTS.split(' ').any(|void| void.as_bytes() == name);
    let (mut at, mut depth) = (start, 0_usize);
    loop {
        match *bytes.get(at..)? {
            [] => return None,
            [b'@', b'*', ..] => at = razor_comment_end(bytes, at),
            [b'<', b'/', ..] if name_at(at + 2).eq_ignore_ascii_case(name) => {
                at = tag_end(bytes, at)?;
                depth = depth.checked_sub(1)?;
            }
            [b'<', ..] if name_at(at + 1).eq_ignore_ascii_case(name) => {
                at = tag_end(bytes, at)?;
                depth += usize::from(!is_void && bytes[at - 2] != b'/');
            }
            _ => at += 1,
        }
        if depth == 0 {
            return Some(at);
        }
    }
}

fn tag_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = match *bytes.get(at)? {
            b'>' => return Some(at + 1),
            quote @ (b'"' | b'\'') => end_of(bytes, at + 1, &[quote])?,
            _ => at + 1,
        };
    }
}
