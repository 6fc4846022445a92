//! Puts new members into a type, and new types into a namespace.

use sharpsight_syntax::{Node, Shape, Span};

use super::layout::{indentation, line_before, starts_line, with_own_lines};
use super::{Document, Setting, extent};
use crate::EditError;
use crate::change::{Part, SourceChange, Text};

/// A place for whole lines among the members of a type, a namespace or a file.
pub(crate) struct Slot {
    /// The indentation of the members.
    pub margin: String,
    /// What the new text replaces, which is mostly nothing.
    part: Part,
    before: String,
    after: String,
}

fn members_of(holder: Node<'_>) -> Vec<Node<'_>> {
    match holder.shape() {
        Shape::TypeDecl { members, .. }
        | Shape::Namespace { members, .. }
        | Shape::CompilationUnit { members, .. } => members.iter().collect(),
        _ => Vec::new(),
    }
}

impl Slot {
    pub fn at_end(document: &Document, holder: Node) -> Result<Self, EditError> {
        let has_braces = matches!(
            holder.shape(),
            Shape::TypeDecl { .. } | Shape::Namespace { file_scoped: false, .. }
        );
        if !has_braces {
            let text = &document.original.text;
            let end = Span::new(text.trim_end().len() as u32, text.len() as u32);
            let before = if end.start == 0 { "" } else { "\n\n" }.to_owned();
            let part = document.original.part(end);
            return Ok(Self { margin: String::new(), part, before, after: "\n".to_owned() });
        }
        let whole = document.part_of(holder)?;
        let (text, style) = (&*whole.file.text, document.style());
        let outer = indentation(line_before(text, whole.span.start));
        let margin = Self::margin_in(document, holder, outer);
        let code = whole.text().trim_end_matches(';').trim_end();
        let Some(inside) = code.strip_suffix('}') else {
            // `record Line(int Count);` gets a body.
            let part = whole.with(Span::new(whole.span.start + code.len() as u32, whole.span.end));
            let (before, after) = (format!("{}\n", style.opening(outer)), format!("\n{outer}}}"));
            return Ok(Self { margin, part, before, after });
        };
        let brace = whole.span.start + inside.len() as u32;
        let last = whole.span.start + inside.trim_end().len() as u32;
        let is_empty = members_of(holder).is_empty() && inside.trim_end().ends_with('{');
        let after = format!("\n{outer}");
        if is_empty && !starts_line(text, brace) && !starts_line(text, last - 1) {
            let header_end = text[..last as usize - 1].trim_end().len() as u32;
            let before = format!("{}\n", style.opening(outer));
            return Ok(Self {
                margin,
                part: whole.with(Span::new(header_end, brace)),
                before,
                after,
            });
        }
        let before = if is_empty { "\n" } else { "\n\n" }.to_owned();
        Ok(Self { margin, part: whole.with(Span::new(last, brace)), before, after })
    }

    /// After the last member that `is_alike`, or else at the end.
    pub fn after_last(
        document: &Document,
        holder: Node,
        is_alike: impl Fn(Node) -> bool,
    ) -> Result<Self, EditError> {
        let conditions = |node: Node| Setting::at(document.text(), node.span().start).conditions;
        let mut members = members_of(holder).into_iter();
        match members.rfind(|&member| is_alike(member) && conditions(member) == conditions(holder))
        {
            Some(last) => Self::beside(document, holder, last, true),
            None => Self::at_end(document, holder),
        }
    }

    pub fn at_start(document: &Document, holder: Node) -> Result<Self, EditError> {
        let conditions = |node: Node| Setting::at(document.text(), node.span().start).conditions;
        match members_of(holder).first() {
            Some(&first) if conditions(first) == conditions(holder) => {
                Self::beside(document, holder, first, false)
            }
            _ => Self::at_end(document, holder),
        }
    }

    fn beside(
        document: &Document,
        holder: Node,
        member: Node,
        follows: bool,
    ) -> Result<Self, EditError> {
        let whole = extent::with_comments(document, member)?;
        let lines = with_own_lines(&whole.file.text, whole.span);
        if lines == whole.span {
            return Self::at_end(document, holder);
        }
        let margin = Self::margin_in(document, holder, "");
        let (at, before, after) =
            if follows { (lines.end, "\n", "\n") } else { (lines.start, "", "\n\n") };
        Ok(Self {
            margin,
            part: whole.with(Span::empty(at)),
            before: before.to_owned(),
            after: after.to_owned(),
        })
    }

    fn margin_in(document: &Document, holder: Node, outer: &str) -> String {
        let text = document.text();
        let mut starts = members_of(holder).into_iter().map(|member| member.span().start);
        match starts.find(|&start| starts_line(text, start)) {
            Some(start) => line_before(text, start).to_owned(),
            None => format!("{outer}{}", document.style().indent),
        }
    }

    pub fn setting(&self) -> Setting {
        Setting::at(&self.part.file.text, self.part.span.end)
    }

    /// `lines` start with their indentation, and have no last line end.
    pub fn fill(self, change: &mut SourceChange, lines: Text) {
        change.replace(self.part, Text::of(self.before).then(lines).then(self.after));
    }
}
