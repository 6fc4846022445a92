//! Reads the directives and the blocks of members of a Razor file.

use super::code;
use crate::{Piece, Position, end_of, first_from, is_name_char, line_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Attribute,
    Implements,
    Inherits,
    Inject,
    Layout,
    Model,
    Namespace,
    Page,
    TypeParam,
    Using,
}

impl Keyword {
    fn of(word: &str) -> Option<Self> {
        Some(match word {
            "attribute" => Self::Attribute,
            "implements" => Self::Implements,
            "inherits" => Self::Inherits,
            "inject" => Self::Inject,
            "layout" => Self::Layout,
            "model" => Self::Model,
            "namespace" => Self::Namespace,
            "page" => Self::Page,
            "typeparam" => Self::TypeParam,
            "using" => Self::Using,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Directive<'a> {
    pub keyword: Keyword,
    pub start: Position,
    /// The rest of its line, without comments or a final semicolon.
    pub operand: Piece<'a>,
}

/// A part of a `@code` or `@functions` block.
pub enum Member<'a> {
    Code(Piece<'a>),
    /// Markup that stands where an expression does.
    Template,
}

#[derive(Default)]
pub struct Parsed<'a> {
    pub directives: Vec<Directive<'a>>,
    pub blocks: Vec<Vec<Member<'a>>>,
}

pub fn parse(file: Piece<'_>) -> Parsed<'_> {
    let bytes = file.text.as_bytes();
    let mut parsed = Parsed::default();
    // After one construct that never ends, others of its kind are read as text: the search is not repeated.
    let (mut skips_code, mut skips_comments) = (true, true);
    let (mut at, mut starts_line) = (0, true);
    while at < bytes.len() {
        let next = match bytes[at..] {
            [b'@', b'@', ..] => Some(at + 2),
            [b'@', b'*', ..] => {
                at = code::razor_comment_end(bytes, at);
                continue;
            }
            [b'@', b'{' | b'(', ..] if skips_code => {
                let close = code::block(bytes, at + 1).close;
                skips_code = close.is_some();
                close.map(|close| close + 1)
            }
            [b'<', b'!', b'-', b'-', ..] if skips_comments => {
                let end = end_of(bytes, at, b"-->");
                skips_comments = end.is_some();
                end
            }
            [b'@', ..] if starts_line => parsed.read_directive(file, at),
            _ => None,
        };
        starts_line = matches!(bytes[at], b'\n' | b'\r') || (starts_line && matches!(bytes[at], b' ' | b'\t'));
        at = next.unwrap_or(at + 1);
    }
    parsed
}

impl<'a> Parsed<'a> {
    /// Gives where the directive whose `@` is at an offset ends, if it is one.
    fn read_directive(&mut self, file: Piece<'a>, at: usize) -> Option<usize> {
        let bytes = file.text.as_bytes();
        let (word, rest) = file.after(at + 1).split_name();
        let after_word = rest.start.offset as usize;
        if matches!(word.text, "code" | "functions") {
            let open = first_from(bytes, after_word, |byte| !byte.is_ascii_whitespace());
            return (bytes.get(open) == Some(&b'{')).then(|| self.read_members(file, open));
        }
        let keyword = Keyword::of(word.text).filter(|_| rest.text.chars().next().is_none_or(char::is_whitespace))?;
        let mut end = line_end(bytes, after_word);
        if keyword == Keyword::Attribute {
            end = attribute_end(bytes, after_word, end);
        }
        let line = &file.text[after_word..end];
        let is_quoted = |at: &usize| line[..*at].matches('"').count() % 2 == 1;
        let comments = ["@*", "//", ";"].into_iter().filter_map(|mark| line.find(mark)).filter(|at| !is_quoted(at));
        let end = comments.min().map_or(end, |at| after_word + at);
        let operand = file.slice(after_word, end).trim();
        let is_valid = match keyword {
            Keyword::Page => true,
            Keyword::Attribute => operand.text.starts_with('['),
            // Not the statement of the same name.
            Keyword::Using => operand.text.starts_with(is_name_char) && !operand.text.starts_with("var "),
            _ => operand.text.starts_with(|c| is_name_char(c) || c == '('),
        };
        self.directives.extend(is_valid.then_some(Directive { keyword, start: file.after(at).start, operand }));
        is_valid.then_some(end)
    }

    fn read_members(&mut self, file: Piece<'a>, open: usize) -> usize {
        let block = code::block(file.text.as_bytes(), open);
        let end = block.close.unwrap_or(file.text.len());
        let (mut members, mut from) = (Vec::new(), open + 1);
        for island in block.islands {
            members.push(Member::Code(file.slice(from, island.range.start)));
            members.extend(island.is_expression.then_some(Member::Template));
            from = island.range.end;
        }
        members.push(Member::Code(file.slice(from, end)));
        self.blocks.push(members);
        end
    }
}

/// An attribute list goes on to the line on which its brackets balance, unless another directive comes first.
fn attribute_end(bytes: &[u8], from: usize, first_line_end: usize) -> usize {
    let mut depth = 0_isize;
    for at in from..bytes.len() {
        match bytes[at..] {
            [b'[', ..] => depth += 1,
            [b']', ..] => depth -= 1,
            [b'\n' | b'\r', ..] if depth <= 0 => return at,
            [b'\n' | b'\r', ..]
                if bytes.get(first_from(bytes, at + 1, |byte| !b" \t".contains(&byte))) == Some(&b'@') =>
            {
                return first_line_end;
            }
            _ => {}
        }
    }
    if depth <= 0 { bytes.len() } else { first_line_end }
}
