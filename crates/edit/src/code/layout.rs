//! Lines, indentation and line ends, which new text takes from the file that it goes into.

use sharpsight_syntax::{Lexeme, Span, lexemes};

pub(crate) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The indentation of the first line that is not blank.
pub(crate) fn first_indentation(text: &str) -> &str {
    indentation(text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default())
}

/// How deep the first line of a new declaration is meant to be. A caller often leaves out that
/// line's own indentation, so another line tells where one can.
pub(crate) fn own_indentation(new: &str) -> &str {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines: Vec<_> = new.lines().filter(is_code).collect();
    let is_prelude =
        |line: &str| line.starts_with("//") || line.starts_with('[') && line.ends_with(']');
    let witness = match lines[..] {
        [_, .., last] if last.trim() == "}" => last,
        // The line after a comment or an attribute is as deep as that.
        [first, second, ..] if is_prelude(first.trim()) => second,
        [first, ..] => first,
        [] => "",
    };
    indentation(witness)
}

/// The part of a line that comes before an offset.
pub(crate) fn line_before(text: &str, at: u32) -> &str {
    text[..at as usize].rsplit(['\n', '\r']).next().unwrap_or_default()
}

/// The part of a line from an offset on, without its line end.
pub(crate) fn line_after(text: &str, at: u32) -> &str {
    text[at as usize..].split(['\n', '\r']).next().unwrap_or_default()
}

pub(crate) fn starts_line(text: &str, at: u32) -> bool {
    line_before(text, at).trim().is_empty()
}

/// The end of the line that holds an offset, or for the last line that of the one before. A file
/// may mix them.
pub(crate) fn line_end_at(text: &str, at: u32) -> &'static str {
    let (before, after) = text.split_at(at as usize);
    let next = memchr::memchr(b'\n', after.as_bytes()).map(|found| before.len() + found);
    match next.or_else(|| memchr::memrchr(b'\n', before.as_bytes())) {
        Some(found) if text[..found].ends_with('\r') => "\r\n",
        None if text.contains('\r') => "\r",
        _ => "\n",
    }
}

pub(crate) fn with_line_ends(text: &str, line_end: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', line_end)
}

/// A span with the whole of its lines, if it has them to itself.
pub(crate) fn with_own_lines(text: &str, span: Span) -> Span {
    let rest = line_after(text, span.end);
    if !starts_line(text, span.start) || !rest.trim().is_empty() {
        return span;
    }
    let end = span.end as usize + rest.len();
    let line_end = if text[end..].starts_with("\r\n") { 2 } else { usize::from(end < text.len()) };
    Span::new(span.start - line_before(text, span.start).len() as u32, (end + line_end) as u32)
}

/// The lexeme that has characters on both sides of an offset.
pub(crate) fn lexeme_around(lexemes: &[Lexeme], at: u32) -> Option<Lexeme> {
    let next = lexemes.get(lexemes.partition_point(|lexeme| lexeme.span.end <= at))?;
    if next.span.start < at { Some(*next) } else { None }
}

/// Each line of a text, with its line end and the offset of its start.
pub(crate) fn lines_of(text: &str) -> impl Iterator<Item = (u32, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len() as u32;
        Some((start, line))
    })
}

/// Trims some C#, and moves its later lines from one indentation to another. A line that starts
/// inside a string stays as it is, since its white space is the string's value.
pub(crate) fn reindented(code: &str, from: &str, to: &str) -> String {
    let code = code.trim();
    let lexemes = lexemes(code);
    let mut result = String::new();
    for (start, line) in lines_of(code) {
        let is_margin_directive = line.starts_with('#');
        let moves = start > 0
            && !line.trim().is_empty()
            && !is_margin_directive
            && lexeme_around(&lexemes, start).is_none();
        match line.strip_prefix(from) {
            Some(rest) if moves => result.extend([to, rest]),
            _ => result.push_str(line),
        }
    }
    result
}

/// Whether a name that is put after some C# and a separator would be a token, and no part of a
/// comment or a string.
pub(crate) fn lets_code_follow(code: &str, separator: &str) -> bool {
    let probe = format!("{code}{separator}x");
    let name = Span::new(probe.len() as u32 - 1, probe.len() as u32);
    lexemes(&probe).last().is_some_and(|last| last.span == name && !last.is_quoted)
}

/// Ends the line after new C# whose last `//` comment or directive would otherwise take in the code
/// at `at`.
pub(crate) fn keep_following_code(new: &mut String, text: &str, at: u32, indentation: &str) {
    let rest = line_after(text, at).trim();
    if !rest.is_empty() && !rest.starts_with("//") && !lets_code_follow(new, " ") {
        new.extend(["\n", indentation]);
    }
}

/// An offset, or the end of the `//` comment that follows it on its line.
pub(crate) fn after_line_comment(text: &str, at: u32) -> u32 {
    let rest = line_after(text, at);
    if rest.trim_start().starts_with("//") { at + rest.len() as u32 } else { at }
}
