//! [`WrittenList`]: a list of parameters or arguments, which can be written again with other items.
//!
//! The layout belongs to the places in the list, and a comment belongs to its item. So items that
//! stood on a line each still do, and `retries, // at most` moves as one.

use sharpsight_syntax::{Node, Span};

use crate::EditError;
use crate::change::{SourceChange, Text};
use crate::code::{Document, next_token};

/// One item of a new list.
pub(super) struct Item {
    pub text: Text,
    /// The position of the old item whose comments it keeps.
    pub old: Option<usize>,
}

/// What is written around an old item.
struct Surroundings {
    /// The white space before it and its comments.
    space: Span,
    /// The comments between that and the item.
    leading: Span,
    /// The comments between the item and its comma.
    attached: Span,
    /// The comments after its comma that end its line, with the space before them.
    trailing: Span,
}

pub(super) struct WrittenList<'d, 's> {
    document: &'d Document<'s>,
    /// From the opening bracket to the closing one.
    pub span: Span,
    items: Vec<Surroundings>,
    /// All between the last item's line comment, or else the item, and the closing bracket.
    closing: Span,
}

impl<'d, 's> WrittenList<'d, 's> {
    /// The list whose bracket is the first token from an offset on. `new Cart { }` has none.
    pub fn after(
        document: &'d Document<'s>,
        offset: u32,
        items: &[Node],
    ) -> Result<Option<Self>, EditError> {
        let text = document.text();
        let char_at = |at: u32| text[at as usize..].chars().next().unwrap_or_default();
        let mut open = next_token(text, offset);
        while char_at(open) == '>' {
            open = next_token(text, open + 1);
        }
        if !matches!(char_at(open), '(' | '[') {
            return Ok(None);
        }
        let unclear = || document.refusal(open, "this list has a syntax error or an `#if` in it");
        let (mut surroundings, mut done) = (Vec::new(), open + 1);
        for (position, item) in items.iter().map(|item| item.span()).enumerate() {
            let gap = text.get(done as usize..item.start as usize).ok_or_else(unclear)?;
            let first = item.start - gap.trim_start().len() as u32;
            let end = next_token(text, item.end);
            let is_last = position + 1 == items.len();
            if (char_at(end) == ',') == is_last {
                return Err(unclear());
            }
            let after = if is_last { item.end } else { end + 1 };
            let limit = items.get(position + 1).map_or(end, |next| next.span().start);
            let rest = text.get(after as usize..limit as usize).ok_or_else(unclear)?;
            let trailing = rest.split_once('\n').map_or("", |(line, _)| line.trim_end());
            let trailing = if trailing.matches("/*").count() > trailing.matches("*/").count() {
                ""
            } else {
                trailing
            };
            let before_end = &text[item.end as usize..end as usize];
            let attached = if before_end.contains('\n') { "" } else { before_end.trim_end() };
            if !is_last && attached.is_empty() && !before_end.trim().is_empty() {
                return Err(document.refusal(end, "a comment would lose its place in this list"));
            }
            let around = Surroundings {
                space: Span::new(done, first),
                leading: Span::new(first, item.start),
                attached: Span::new(item.end, item.end + attached.len() as u32),
                trailing: Span::new(after, after + trailing.len() as u32),
            };
            done = around.trailing.end.max(around.attached.end);
            surroundings.push(around);
        }
        let close = next_token(text, done);
        let closing = Span::new(done, close);
        let gaps = surroundings.iter().map(|it| it.leading).chain([closing]);
        let is_conditional = |line: &str| {
            ["#if", "#el", "#endif"].iter().any(|start| line.trim_start().starts_with(start))
        };
        let has_condition = gaps.flat_map(|gap| text[gap.range()].lines()).any(is_conditional);
        if has_condition || !matches!(char_at(close), ')' | ']') {
            return Err(unclear());
        }
        Ok(Some(Self { document, span: Span::new(open, close + 1), items: surroundings, closing }))
    }

    /// The white space before the item at a position of the new list.
    fn space_before(&self, position: usize) -> &str {
        let space = |around: &Surroundings| &self.document.text()[around.space.range()];
        match (self.items.get(position), self.items.last()) {
            (Some(own), _) if position == 0 || !space(own).is_empty() => space(own),
            _ if position == 0 => "",
            // A list whose last items share a line goes on in that line.
            (_, Some(last)) if space(last).contains('\n') => space(last),
            _ => " ",
        }
    }

    /// A line end, with the indentation of the items that start lines.
    fn line_break(&self) -> &str {
        let spaces = self.items.iter().map(|it| it.space).chain([self.closing]);
        let mut spaces = spaces.map(|span| &self.document.text()[span.range()]);
        spaces.find(|space| space.contains('\n') && space.trim().is_empty()).unwrap_or("\n")
    }

    pub fn replace(&self, change: &mut SourceChange, items: Vec<Item>) -> Result<(), EditError> {
        let whole = self.document.part(self.span)?;
        let copy = |span: Span| {
            let start = whole.span.start + span.start - self.span.start;
            whole.with(Span::new(start, start + span.len()))
        };
        let mut text = Text::of(copy(Span::new(self.span.start, self.span.start + 1)));
        let (count, mut ends_in_comment) = (items.len(), false);
        for (position, item) in items.into_iter().enumerate() {
            let around = item.old.map(|old| &self.items[old]);
            let space = self.space_before(position);
            let has_own_lines = around.is_some_and(|it| copy(it.leading).text().contains('\n'));
            let must_break = (ends_in_comment || has_own_lines) && !space.contains('\n');
            text.push(if must_break { self.line_break() } else { space });
            if let Some(around) = around {
                text = text.then(copy(around.leading)).then(item.text).then(copy(around.attached));
            } else {
                text.push(item.text);
            }
            text.push(if position + 1 < count { "," } else { "" });
            let trailing = around.map(|it| it.trailing).filter(|span| !span.is_empty());
            ends_in_comment = trailing.is_some();
            if let Some(trailing) = trailing {
                text.push(copy(trailing));
            }
        }
        let closing = copy(self.closing);
        if ends_in_comment && !closing.text().contains('\n') {
            text.push(self.line_break());
        } else if count > 0 || !closing.text().trim().is_empty() {
            text.push(closing);
        }
        text.push(copy(Span::new(self.span.end - 1, self.span.end)));
        change.replace(whole, text);
        Ok(())
    }
}
