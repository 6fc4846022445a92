//! Replaces or deletes one declaration, and keeps all that the new text does not give.
//!
//! ```text
//!     /// <summary>All salaries.</summary>     stays, unless the new text has a doc comment
//!     // Audited.                              stays, once, even if the new text repeats it
//!     [Authorize]                              stays, unless the new text has attributes
//!     public int Salaries() => 1;              is replaced
//! ```

use std::collections::BTreeSet;

use sharpsight_navigation::{AnalysisError, ErrorKind, Written};
use sharpsight_syntax::{Kind, Node, Shape, Span, lexemes};
use sharpsight_workspace::write::{Replacement, replaced};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::draft::Draft;
use super::extent;
use super::prelude::{Item, ItemKind, Prelude};
use super::target::{DeclarationRequest, Target};
use crate::change::gaps;
use crate::code::directives::unpaired_directives;
use crate::code::layout::{self, indentation, line_after, line_before, starts_line};

pub(super) struct DeclarationPatch<'s> {
    /// The file as someone wrote it.
    pub source: &'s SourceFile,
    /// These are in order.
    pub replacements: Vec<Replacement>,
    /// The attributes that the old text had anywhere, and the new text has not.
    pub dropped_attributes: Vec<String>,
}

pub(super) fn replace_declaration<'s>(
    snapshot: &'s Snapshot,
    request: DeclarationRequest,
    control: &Control,
) -> Result<DeclarationPatch<'s>, AnalysisError> {
    let target = Target::find(snapshot, request, control)?;
    let declaration = target.declaration();
    let refused = |why: &str| {
        AnalysisError::new(ErrorKind::CannotReplace, format!("`{}` {why}", declaration.name()))
    };
    if declaration.node.children().filter(|child| child.kind() == Kind::Declarator).count() > 1 {
        return Err(refused("shares its declaration with others"));
    }
    if snapshot.source(target.file).is_generated {
        return Err(refused(
            "is generated, and the next build would undo the edit: change what it is generated \
             from",
        ));
    }
    let end = extent::end_of(&declaration)
        .ok_or_else(|| refused("has no certain end, since the file does not parse"))?;
    let top = top_of(&declaration);
    if !snapshot.is_authored(target.file, top) || !snapshot.is_authored(target.file, end - 1) {
        return Err(refused("is declared by markup"));
    }
    let (source, start) = snapshot.authored_at(target.file, declaration.node.span().start);
    let in_source = |at| {
        let (_, offset) = snapshot.authored_at(target.file, at);
        offset
    };
    let old = Old {
        declaration,
        text: &source.text,
        top: in_source(top),
        start,
        end: in_source(end - 1) + 1,
    };
    let (mut replacements, dropped_attributes) =
        old.replace_with(request.new_text).map_err(refused)?;
    let line_end = layout::line_end_at(&source.text, start);
    for replacement in &mut replacements {
        replacement.text = layout::with_line_ends(&replacement.text, line_end);
    }
    Ok(DeclarationPatch { source, replacements, dropped_attributes })
}

/// Where a declaration starts: at its doc comment, or at an attribute of its own that `#if` keeps
/// from the parser.
fn top_of(declaration: &Written) -> u32 {
    let (tree, start) = (declaration.node.tree(), declaration.node.span().start);
    let mut top = declaration.top();
    let mut depth = 0;
    for lexeme in lexemes(&tree.text()[..start as usize]).into_iter().rev() {
        if !tree.inactive_spans().iter().any(|inactive| inactive.covers(lexeme.span)) {
            break;
        }
        match &tree.text()[lexeme.span.range()] {
            "]" => depth += 1,
            "[" if depth > 0 => {
                depth -= 1;
                top = top.min(lexeme.span.start);
            }
            _ if depth == 0 => break,
            _ => {}
        }
    }
    top
}

/// Why a declaration is not replaced, as the end of a sentence about it.
type Refusal = &'static str;

const UNCLOSED_ATTRIBUTE: Refusal =
    "has an attribute that is not closed, in its old text or in the new";
const UNCLEAR_HEIR: Refusal = "has attributes or a doc comment, and it is not clear which new \
                               declaration they go to: give them in `newString`";

/// The declaration as it stands. The offsets are those of `text`, which for Razor is not the text
/// that was parsed.
#[derive(Clone, Copy)]
struct Old<'a> {
    declaration: Written<'a>,
    text: &'a str,
    /// The start of its prelude.
    top: u32,
    /// Its first compiled token.
    start: u32,
    end: u32,
}

impl Old<'_> {
    /// Gives the replacements, and the attributes that they drop.
    fn replace_with(mut self, given: &str) -> Result<(Vec<Replacement>, Vec<String>), Refusal> {
        let here = indentation(line_before(self.text, self.start));
        let mut new = layout::reindented(given, layout::own_indentation(given), here);
        if !layout::lets_code_follow(&new, "\n}\n") {
            return Err(
                "would be followed by a comment or a string that `newString` does not close",
            );
        }
        self.take_in_repeated_lines_above(&new);
        self.take_in_comma(&mut new);
        self.take_in_repeated_comment_after(&new);
        layout::keep_following_code(&mut new, self.text, self.end, here);

        let prelude = Prelude::scan(self.text, Span::new(self.top, self.end), self.start)
            .ok_or(UNCLOSED_ATTRIBUTE)?;
        let draft = Draft::parse(&new, &self.declaration);
        let is_deletion = lexemes(&new).is_empty();
        let mut replacements = if is_deletion {
            self.delete(&prelude, &new)
        } else {
            self.merge(&prelude, &new, &draft)?
        };
        replacements.retain(|it| !it.span.is_empty() || !it.text.is_empty());
        let keeps_directives_at_margin = layout::first_indentation(given).is_empty();
        for replacement in replacements.iter_mut().filter(|it| it.text.starts_with('#')) {
            self.put_at_line_start(replacement, keeps_directives_at_margin);
        }
        let result = replaced(self.text, &replacements);
        if unpaired_directives(&result) != unpaired_directives(self.text) {
            return Err(
                "lies partly inside an #if or a #region, and the edit would leave that unpaired",
            );
        }
        let dropped =
            if is_deletion { Vec::new() } else { self.dropped_attributes(&replacements, &draft) };
        Ok((replacements, dropped))
    }

    /// A caller who read some lines above the declaration may send them back.
    fn take_in_repeated_lines_above(&mut self, new: &str) {
        if !starts_line(self.text, self.top) {
            return;
        }
        let first_token = lexemes(new).first().map_or(new.len(), |first| first.span.start as usize);
        let given: Vec<_> =
            new[..first_token].lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let above = layout::lines_of(&self.text[..self.top as usize])
            .filter(|(_, line)| !line.trim().is_empty());
        let above: Vec<_> = above.collect();
        for count in (1..=given.len().min(above.len())).rev() {
            let lines = &above[above.len() - count..];
            if lines.iter().map(|(_, line)| line.trim()).eq(given[..count].iter().copied()) {
                let (line_start, line) = lines[0];
                self.top = line_start + indentation(line).len() as u32;
                return;
            }
        }
    }

    /// The comma after a member of an enum goes with it, so the new text needs exactly one.
    fn take_in_comma(&mut self, new: &mut String) {
        if self.declaration.node.kind() != Kind::EnumMember {
            return;
        }
        let Some(rest) = self.text[self.end as usize..].trim_start().strip_prefix(',') else {
            return;
        };
        self.end = (self.text.len() - rest.len()) as u32;
        if let Some(last) = lexemes(new).last()
            && &new[last.span.range()] != ","
        {
            new.insert(last.span.end as usize, ',');
        }
    }

    /// A caller may also send back the comment that ends the declaration's last line.
    fn take_in_repeated_comment_after(&mut self, new: &str) {
        let rest = line_after(self.text, self.end).trim_end();
        if lexemes(rest).is_empty() && !rest.is_empty() && new.ends_with(rest.trim_start()) {
            self.end += rest.len() as u32;
        }
    }

    /// Its attributes and doc comment go with it, since they would otherwise pass to the next
    /// member. `comment` takes its place, and is usually empty.
    fn delete(&self, prelude: &Prelude, comment: &str) -> Vec<Replacement> {
        let is_its_own = |item: &&Item| matches!(item.kind, ItemKind::Doc | ItemKind::Attributes);
        let spans = prelude.items.iter().filter(is_its_own).map(|item| item.span);
        if comment.is_empty() {
            let spans: Vec<_> = spans.chain([Span::new(prelude.header, self.end)]).collect();
            let gaps = gaps::closed_within_directives(self.text, &spans);
            return gaps.into_iter().map(|gap| replacement(gap, "")).collect();
        }
        let mut replacements = self.removals(spans);
        replacements.push(replacement(Span::new(prelude.header, self.end), comment));
        replacements
    }

    /// Lays the new text over the old, in this order: the new text's earlier declarations, the doc
    /// comment, what is kept of the old prelude, and the rest of the new text.
    fn merge(&self, old: &Prelude, new: &str, draft: &Draft) -> Result<Vec<Replacement>, Refusal> {
        let successors = draft.successors_of(&self.declaration);
        let Some(successor) = successors.first() else {
            return Err(if self.declaration.is_type() {
                "is a type, and `newString` declares none"
            } else {
                "is a member, and `newString` declares none that parses: give its whole declaration"
            });
        };
        let first_token = draft.offset_in_text(successor.node.span().start);
        let own_start = start_after_earlier_code(new, first_token);
        let (earlier_code, own_text) = new.split_at(own_start as usize);
        let old_prelude = &self.text[self.top as usize..old.header as usize];
        // Nothing needs keeping if there was no prelude, or if the new text repeats it.
        if single_spaced(own_text).starts_with(&single_spaced(old_prelude)) {
            return Ok(vec![replacement(Span::new(self.top, self.end), new)]);
        }

        let given = Prelude::scan(new, Span::new(own_start, new.len() as u32), first_token)
            .ok_or(UNCLOSED_ATTRIBUTE)?;
        let is_given = |item: &Item| match item.kind {
            ItemKind::Doc | ItemKind::Attributes => given.has(item.kind),
            ItemKind::Comment | ItemKind::Directive => {
                let text = &self.text[item.span.range()];
                given.items.iter().any(|theirs| &new[theirs.span.range()] == text)
            }
        };
        let (superseded, kept): (Vec<Item>, Vec<Item>) =
            old.items.iter().partition(|item| is_given(item));
        let kept_attribute = kept.iter().find(|item| item.kind == ItemKind::Attributes);
        let keeps_doc = kept.iter().any(|item| item.kind == ItemKind::Doc);

        // What is kept lands on the first successor, which must be the right one beyond doubt.
        let has_rivals = successors.len() > 1;
        let is_conditional = unpaired_directives(&new[..given.header as usize]).contains(&"if");
        let attributes_may_stray = kept_attribute.is_some() && (has_rivals || is_conditional);
        let doc_may_stray = keeps_doc && has_rivals && !successor.is_namesake_of(&self.declaration);
        let starts_inside_if = !unpaired_directives(old_prelude).is_empty();
        if attributes_may_stray || doc_may_stray || (starts_inside_if && !earlier_code.is_empty()) {
            return Err(UNCLEAR_HEIR);
        }

        // The new text's leading comments go above what is kept: to the top if they are the doc
        // comment.
        let comments = given.leading_comments();
        let comments_at = if comments.iter().any(|item| item.kind == ItemKind::Doc) {
            self.top
        } else {
            kept_attribute.map_or(old.header, |attribute| attribute.span.start)
        };
        let rest_start =
            given.items.get(comments.len()).map_or(given.header, |next| next.span.start) as usize;

        let mut replacements = vec![
            replacement(Span::empty(self.top), earlier_code),
            replacement(Span::empty(comments_at), &new[own_start as usize..rest_start]),
        ];
        replacements.extend(superseded.iter().map(|item| self.removal_up_to_next(item.span)));
        replacements.push(replacement(Span::new(old.header, self.end), &new[rest_start..]));
        replacements.sort_by_key(|it| it.span);
        Ok(replacements)
    }

    /// Removes an item of the prelude with the white space after it, so that the next one moves
    /// into its place.
    fn removal_up_to_next(&self, span: Span) -> Replacement {
        let rest = self.text[span.end as usize..].trim_start();
        replacement(Span::new(span.start, (self.text.len() - rest.len()) as u32), "")
    }

    /// Removes some spans, and the lines that they leave empty.
    fn removals(&self, spans: impl Iterator<Item = Span>) -> Vec<Replacement> {
        let mut joined: Vec<Span> = Vec::new();
        for span in spans {
            if let Some(last) = joined.last_mut()
                && self.text[last.end as usize..span.start as usize].trim().is_empty()
            {
                last.end = span.end;
            } else {
                joined.push(span);
            }
        }
        let removal = |span| replacement(layout::with_own_lines(self.text, span), "");
        joined.into_iter().map(removal).collect()
    }

    /// A directive must be first on its line.
    fn put_at_line_start(&self, replacement: &mut Replacement, at_margin: bool) {
        if !starts_line(self.text, replacement.span.start) {
            replacement.text.insert(0, '\n');
        } else if at_margin && replacement.span.start == self.top && !replacement.span.is_empty() {
            replacement.span.start -= line_before(self.text, self.top).len() as u32;
        }
    }

    fn dropped_attributes(&self, replacements: &[Replacement], draft: &Draft) -> Vec<String> {
        let node = self.declaration.node;
        // In the parsed text, the declaration starts elsewhere than in Razor's markup.
        let is_replaced = |at: u32| {
            replacements.iter().any(|it| it.span.contains(at - node.span().start + self.start))
        };
        let mut given: Vec<_> = attribute_names(draft.root()).map(|(name, _)| name).collect();
        let mut dropped = BTreeSet::new();
        for (name, _) in attribute_names(node).filter(|&(_, span)| is_replaced(span.start)) {
            if let Some(position) = given.iter().position(|&other| other == name) {
                given.swap_remove(position);
            } else {
                dropped.insert(name.to_owned());
            }
        }
        dropped.into_iter().collect()
    }
}

fn replacement(span: Span, text: &str) -> Replacement {
    Replacement { span, text: text.to_owned() }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Where the prelude starts of the declaration whose first token is given. A comment on the last
/// line of the code before it belongs to that code.
fn start_after_earlier_code(new: &str, first_token: u32) -> u32 {
    let before = &new[..first_token as usize];
    let Some(end) = lexemes(before).last().map(|last| last.span.end as usize) else { return 0 };
    let own = before[end..].split_once('\n').map_or("", |(_, later)| later.trim_start());
    first_token - own.len() as u32
}

/// Each attribute in a node, by its short name.
fn attribute_names(node: Node<'_>) -> impl Iterator<Item = (&str, Span)> {
    node.descendants().filter_map(|inner| match inner.shape() {
        Shape::Attribute { name, .. } => {
            Some((name.text().rsplit('.').next()?.trim_end_matches("Attribute"), inner.span()))
        }
        _ => None,
    })
}
