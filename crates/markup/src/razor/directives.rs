//! The directives of a Razor file that fill a line.

use super::Flavour;
use crate::{Piece, Position, first_from, line_end};
use sharpsight_syntax::is_name_char;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    AddTagHelper,
    Attribute,
    Implements,
    Inherits,
    Inject,
    Layout,
    Model,
    Namespace,
    Page,
    PreserveWhitespace,
    RemoveTagHelper,
    RenderMode,
    TagHelperPrefix,
    TypeParam,
    Using,
}

impl Keyword {
    fn of(word: &str, flavour: Flavour) -> Option<Self> {
        Some(match (word, flavour) {
            ("attribute", _) => Self::Attribute,
            ("implements", _) => Self::Implements,
            ("inherits", _) => Self::Inherits,
            ("inject", _) => Self::Inject,
            ("namespace", _) => Self::Namespace,
            ("page", _) => Self::Page,
            ("using", _) => Self::Using,
            ("layout", Flavour::Component) => Self::Layout,
            ("preservewhitespace", Flavour::Component) => Self::PreserveWhitespace,
            ("rendermode", Flavour::Component) => Self::RenderMode,
            ("typeparam", Flavour::Component) => Self::TypeParam,
            ("addTagHelper", Flavour::View) => Self::AddTagHelper,
            ("model", Flavour::View) => Self::Model,
            ("removeTagHelper", Flavour::View) => Self::RemoveTagHelper,
            ("tagHelperPrefix", Flavour::View) => Self::TagHelperPrefix,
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

/// The directive whose `@` is at an offset, if it is one, and where it ends.
pub fn directive(file: Piece<'_>, at: usize, flavour: Flavour) -> Option<(Directive<'_>, usize)> {
    let bytes = file.text.as_bytes();
    let (word, rest) = file.after(at + 1).split_name();
    let keyword = Keyword::of(word.text, flavour)?;
    if rest.text.starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let before = file.text[..at].trim_end_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with(['\n', '\r']) || before.ends_with("*@");
    if !starts_line && keyword != Keyword::Using {
        return None;
    }
    let after_word = rest.start.offset as usize;
    let mut end = line_end(bytes, after_word);
    if keyword == Keyword::Attribute {
        end = attribute_end(bytes, after_word, end);
    }
    let line = &file.text[after_word..end];
    let is_quoted = |at: &usize| line[..*at].matches('"').count() % 2 == 1;
    let comments = ["@*", "//", ";"]
        .into_iter()
        .filter_map(|mark| line.find(mark))
        .filter(|at| !is_quoted(at));
    let end = comments.min().map_or(end, |at| after_word + at);
    let operand = file.slice(after_word, end).trim();
    let is_valid = match keyword {
        Keyword::Page
        | Keyword::AddTagHelper
        | Keyword::RemoveTagHelper
        | Keyword::TagHelperPrefix => true,
        Keyword::Attribute => operand.text.starts_with('['),
        Keyword::RenderMode => !operand.text.is_empty(),
        // Not the statement of the same name.
        Keyword::Using => {
            operand.text.starts_with(is_name_char) && !operand.text.starts_with("var ")
        }
        _ => operand.text.starts_with(|c| is_name_char(c) || c == '('),
    };
    is_valid.then_some((Directive { keyword, start: file.after(at).start, operand }, end))
}

/// An attribute list goes on to the line on which its brackets balance, unless another directive
/// comes first.
fn attribute_end(bytes: &[u8], from: usize, first_line_end: usize) -> usize {
    let mut depth = 0_isize;
    for at in from..bytes.len() {
        match bytes[at..] {
            [b'[', ..] => depth += 1,
            [b']', ..] => depth -= 1,
            [b'\n' | b'\r', ..] if depth <= 0 => return at,
            [b'\n' | b'\r', ..]
                if bytes.get(first_from(bytes, at + 1, |byte| !b" \t".contains(&byte)))
                    == Some(&b'@') =>
            {
                return first_line_end;
            }
            _ => {}
        }
    }
    if depth <= 0 { bytes.len() } else { first_line_end }
}
