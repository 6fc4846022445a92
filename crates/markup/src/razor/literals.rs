//! The comments and literals of C# in Razor, inside which a bracket or a tag means nothing.

use crate::{end_of, first_from, line_end};

/// Strings nested deeper in interpolations are read as plain text.
const MAX_STRING_DEPTH: usize = 32;

pub fn razor_comment_end(bytes: &[u8], at: usize) -> usize {
    end_of(bytes, at + 2, b"*@").unwrap_or(bytes.len())
}

pub fn trivia_end(bytes: &[u8], at: usize) -> Option<usize> {
    match bytes[at..] {
        [b'/', b'/', ..] | [b'#', ..] => Some(line_end(bytes, at)),
        [b'/', b'*', ..] => Some(end_of(bytes, at + 2, b"*/").unwrap_or(bytes.len())),
        _ => bytes.get(at)?.is_ascii_whitespace().then_some(at + 1),
    }
}

/// The end of the string or character that starts at an offset. One that is not closed ends with
/// its line.
pub fn literal_end(bytes: &[u8], start: usize, depth: usize) -> Option<usize> {
    let prefix_len =
        bytes[start..].iter().take(2).take_while(|byte| matches!(byte, b'$' | b'@')).count();
    let (prefix, mut at) = (&bytes[start..start + prefix_len], start + prefix_len);
    let quote =
        *bytes.get(at).filter(|&&byte| byte == b'"' || (byte == b'\'' && prefix.is_empty()))?;
    let (is_verbatim, is_interpolated) =
        (prefix.contains(&b'@'), prefix.contains(&b'$') && depth < MAX_STRING_DEPTH);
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
            [b':' | b'}', ..] if nesting == 0 => {
                return first_from(bytes, at, |byte| matches!(byte, b'}' | b'"'));
            }
            [b'(' | b'[' | b'{', ..] => nesting += 1,
            [b')' | b']' | b'}', ..] => nesting = nesting.saturating_sub(1),
            _ => {}
        }
        at = literal_end(bytes, at, depth + 1).unwrap_or(at + 1);
    }
    at
}
