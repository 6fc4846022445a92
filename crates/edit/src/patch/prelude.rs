//! What stands above a declaration's header: doc comments, other comments, directives and
//! attributes.

use sharpsight_syntax::{Lexeme, Span, lexemes};

use crate::code::layout::line_after;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    Doc,
    Comment,
    Directive,
    /// One pair of brackets, in any branch of an `#if`.
    Attributes,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

pub(super) struct Prelude {
    pub items: Vec<Item>,
    /// The offset of the first token that is not in an attribute.
    pub header: u32,
}

impl Prelude {
    /// Reads `part` of a text, in which the declaration's first compiled token is at `first_token`.
    /// Gives `None` if an attribute is not closed.
    pub fn scan(text: &str, part: Span, first_token: u32) -> Option<Self> {
        let mut items = Vec::new();
        // The items so far end at `from`, and `depth` brackets are open.
        let mut from = part.start;
        let mut depth = 0;
        for Lexeme { span, .. } in lexemes(&text[part.range()]) {
            let span = Span::new(part.start + span.start, part.start + span.end);
            if depth == 0 {
                items.extend(trivia(text, Span::new(from, span.start)));
                from = span.start;
            }
            match &text[span.range()] {
                "[" => depth += 1,
                "]" if depth == 1 => {
                    let brackets = Span::new(from, span.end);
                    items.push(Item { kind: ItemKind::Attributes, span: brackets });
                    from = span.end;
                    depth = 0;
                }
                "]" if depth > 1 => depth -= 1,
                _ if depth > 0 => {}
                _ if span.start >= first_token => return Some(Self { items, header: span.start }),
                // This is another declaration, in a branch that is not compiled. What came before
                // is that one's.
                _ => {
                    items.clear();
                    from = span.end;
                }
            }
        }
        None
    }

    /// The comments that it starts with. If a doc comment is among them, they end with that.
    pub fn leading_comments(&self) -> &[Item] {
        let is_comment = |item: &&Item| matches!(item.kind, ItemKind::Doc | ItemKind::Comment);
        let comments = &self.items[..self.items.iter().take_while(is_comment).count()];
        match comments.iter().rposition(|item| item.kind == ItemKind::Doc) {
            Some(last_doc) => &comments[..=last_doc],
            None => comments,
        }
    }

    pub fn has(&self, kind: ItemKind) -> bool {
        self.items.iter().any(|item| item.kind == kind)
    }
}

/// The comments and directives between two tokens. A run of `///` lines is one item.
fn trivia(text: &str, gap: Span) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let mut rest = text[gap.range()].trim_start();
    while !rest.is_empty() {
        let start = gap.end - rest.len() as u32;
        let length = match rest.strip_prefix("/*") {
            Some(inside) => inside.find("*/").map_or(rest.len(), |end| end + "/**/".len()),
            None => line_after(rest, 0).trim_end().len(),
        };
        // `////`, `/***` and `/**/` only look like doc comments.
        let kind = match rest.as_bytes() {
            [b'/', b'/', b'/', b'/', ..] | [b'/', b'*', b'*', b'*' | b'/', ..] => ItemKind::Comment,
            [b'/', b'/', b'/', ..] | [b'/', b'*', b'*', ..] => ItemKind::Doc,
            [b'#', ..] => ItemKind::Directive,
            _ => ItemKind::Comment,
        };
        let span = Span::new(start, start + length as u32);
        match items.last_mut() {
            Some(last) if last.kind == ItemKind::Doc && kind == ItemKind::Doc => {
                last.span.end = span.end
            }
            _ => items.push(Item { kind, span }),
        }
        rest = rest[length..].trim_start();
    }
    items
}
