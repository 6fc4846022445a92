//! Replaces or deletes one declaration, and keeps all that the new text does not give.
//!
//! ```text
//!     /// <summary>All salaries.</summary>     stays, unless the new text has a doc comment
//!     [Authorize]                              stays, unless the new text has attributes
//!     public int Salaries() => 1;              is replaced
//! ```

use std::collections::BTreeSet;

use sharpsight_syntax::{Kind, Lexeme, Node, Shape, Span, lexemes};
use sharpsight_workspace::write::Replacement;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::draft::Draft;
use super::extent;
use super::layout::{self, first_indentation, indentation, lexeme_around, line_before, lines_of};
use super::target::{Request, Target};
use crate::error::{AnalysisError, ErrorKind};
use crate::written::Written;

pub struct DeclarationPatch<'s> {
    /// The file as someone wrote it.
    pub source: &'s SourceFile,
    /// In order.
    pub replacements: Vec<Replacement>,
    /// The attributes that the old text had anywhere, and the new text has not.
    pub dropped_attributes: Vec<String>,
}

pub fn replace_declaration<'s>(
    snapshot: &'s Snapshot,
    request: Request,
    control: &Control,
) -> Result<DeclarationPatch<'s>, AnalysisError> {
    let target = Target::find(snapshot, request, control)?;
    let declaration = target.declaration();
    let refused = |why: &str| AnalysisError::new(ErrorKind::CannotReplace, format!("`{}` {why}", declaration.name()));
    if declaration.node.children().filter(|child| child.kind() == Kind::Declarator).count() > 1 {
        return Err(refused("shares its declaration with others"));
    }
    let end =
        extent::end_of(&declaration).ok_or_else(|| refused("has no certain end, since the file does not parse"))?;
    let is_written = |at| snapshot.is_written(target.file, at);
    if !is_written(declaration.top()) || !is_written(end - 1) {
        return Err(refused("is declared by markup"));
    }
    let (source, start) = snapshot.written_at(target.file, declaration.node.span().start);
    let in_source = |at| snapshot.written_at(target.file, at).1;
    let span = Span::new(start, in_source(end - 1) + 1);
    let old = Old {
        declaration,
        text: &source.text,
        span,
        doc: target
            .tree
            .doc_comment(declaration.node)
            .map(|doc| Span::new(in_source(doc.span.start), in_source(doc.span.end - 1) + 1)),
        name_at: in_source(declaration.name.start),
        follows_bracket: follows_bracket(&declaration),
    };
    let (mut replacements, dropped_attributes) = old.replace_with(request.new_text).map_err(refused)?;
    replacements.retain(|it| !it.span.is_empty() || !it.text.is_empty());
    for replacement in &mut replacements {
        replacement.text = layout::with_line_ends(&replacement.text, layout::line_end_at(&source.text, span.start));
    }
    Ok(DeclarationPatch { source, replacements, dropped_attributes })
}

/// Why a declaration is not replaced, as the end of a sentence about it.
type Refusal = &'static str;

const CUTS_DIRECTIVE: Refusal = "lies partly inside an #if or a #region, and the edit would leave that unpaired";

/// The declaration as it stands. The offsets are those of `text`, which for Razor is not the text that was parsed.
struct Old<'a> {
    declaration: Written<'a>,
    text: &'a str,
    /// With its attributes, and without its doc comment.
    span: Span,
    doc: Option<Span>,
    name_at: u32,
    /// Whether an attribute of its own comes before `span`, in a branch of an `#if` that is not compiled.
    follows_bracket: bool,
}

/// The new text, cut around the declaration that takes the old one's place.
struct Parts<'a> {
    /// The declarations before that one, which go above all that is kept.
    earlier: &'a str,
    comments: &'a str,
    has_doc_comment: bool,
    /// From its first token on.
    code: &'a str,
}

impl Old<'_> {
    /// Gives the replacements, and the attributes that they drop.
    fn replace_with(&self, new: &str) -> Result<(Vec<Replacement>, Vec<String>), Refusal> {
        let here = indentation(line_before(self.text, self.span.start));
        let mut new = layout::reindented(new, own_indentation(new), here);
        if !layout::lets_code_follow(&new, "\n}\n") {
            return Err("would be followed by a comment or a string that `newString` does not close");
        }
        if lexemes(&new).is_empty() {
            return Ok((self.delete(new, here)?, Vec::new()));
        }
        if self.comma_after().is_some() && lexemes(&new).last().is_some_and(|last| &new[last.span.range()] == ",") {
            new.remove(lexemes(&new).last().map_or(0, |comma| comma.span.start as usize));
        }
        layout::keep_following_code(&mut new, self.text, self.span.end, here);

        let draft = Draft::parse(&new, self.declaration.node.kind(), &self.declaration.node.tree().options());
        let parts = self.cut(&new, &draft)?;
        let kept = if parts.code.starts_with('[') { Span::empty(self.span.start) } else { self.attributes()? };
        let replaced = Span::new(kept.end, self.span.end);
        let top = self.doc.map_or(self.span.start, |doc| doc.start);
        let is_tangled =
            self.follows_bracket || !unpaired_directives(&self.text[top as usize..kept.end as usize]).is_empty();
        if unpaired_directives(&self.text[replaced.range()]) != unpaired_directives(&new)
            || is_tangled && !parts.earlier.is_empty()
        {
            return Err(CUTS_DIRECTIVE);
        }

        let replacement = |span, text: &str| Replacement { span, text: text.to_owned() };
        let comments = match self.doc.filter(|_| parts.has_doc_comment) {
            Some(doc) => self.in_place_of_doc(doc, parts.comments),
            None => replacement(Span::empty(self.span.start), parts.comments),
        };
        let replacements =
            vec![replacement(Span::empty(top), parts.earlier), comments, replacement(replaced, parts.code)];
        Ok((replacements, self.dropped_attributes(kept, &draft)))
    }

    fn in_place_of_doc(&self, doc: Span, comments: &str) -> Replacement {
        // A `/** */` comment may have the declaration after it on its line, and a `///` comment must not.
        let ends_line = layout::line_after(self.text, doc.end).trim().is_empty();
        Replacement { span: doc, text: if ends_line { comments.trim_end() } else { comments }.to_owned() }
    }

    /// `comment` is what takes its place, and is usually empty.
    fn delete(&self, mut comment: String, here: &str) -> Result<Vec<Replacement>, Refusal> {
        let mut span = Span::new(self.span.start, self.comma_after().unwrap_or(self.span.end));
        // An attribute that was left behind would pass to the next member.
        if self.follows_bracket || unpaired_directives(&self.text[span.range()]) != unpaired_directives(&comment) {
            return Err(CUTS_DIRECTIVE);
        }
        let deletion = |span| Replacement { span: layout::with_own_lines(self.text, span), text: String::new() };
        let mut replacements = Vec::new();
        match self.doc {
            Some(doc) if self.text[doc.end as usize..span.start as usize].trim().is_empty() => span.start = doc.start,
            Some(doc) => replacements.push(deletion(doc)),
            None => {}
        }
        layout::keep_following_code(&mut comment, self.text, span.end, here);
        replacements.push(if comment.is_empty() { deletion(span) } else { Replacement { span, text: comment } });
        Ok(replacements)
    }

    /// The end of the comma after a member of an enum.
    fn comma_after(&self) -> Option<u32> {
        let rest = &self.text[self.span.end as usize..];
        let after = rest.trim_start().strip_prefix(',').filter(|_| self.declaration.node.kind() == Kind::EnumMember)?;
        Some((self.text.len() - after.len()) as u32)
    }

    /// Its attribute lists, with all that lies between them and its first other token.
    fn attributes(&self) -> Result<Span, Refusal> {
        let text = &self.text[self.span.range()];
        let mut depth = 0;
        for Lexeme { span, .. } in lexemes(text) {
            match &text[span.range()] {
                "[" => depth += 1,
                "]" if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                _ if self.span.start + span.start > self.name_at => break,
                _ => return Ok(Span::new(self.span.start, self.span.start + span.start)),
            }
        }
        Err("has an attribute that is not closed")
    }

    fn cut<'n>(&self, new: &'n str, draft: &Draft) -> Result<Parts<'n>, Refusal> {
        let declarations = draft.declarations();
        let index = self.successor_among(&declarations)?;
        let successor = declarations[index];
        let start = match index {
            // The parser does not see an attribute in a branch that is not compiled.
            0 => lexemes(new).first().map_or(0, |first| first.span.start as usize),
            _ => draft.offset_in_text(successor.node.span().start),
        };
        let comments_start = match index.checked_sub(1) {
            Some(previous) => {
                // A comment on the last line of the previous declaration is that one's.
                let end = draft.offset_in_text(declarations[previous].node.span().end).min(start);
                new[end..start].find('\n').map_or(start, |at| start - new[end + at..start].trim_start().len())
            }
            None => 0,
        };
        Ok(Parts {
            earlier: &new[..comments_start],
            comments: &new[comments_start..start],
            has_doc_comment: draft.offset_in_text(successor.top()) < start,
            code: &new[start..],
        })
    }

    /// The position of the new declaration that takes over the old one's attributes and doc comment.
    fn successor_among(&self, declarations: &[Written]) -> Result<usize, Refusal> {
        let old = &self.declaration;
        let positions = |test: &dyn Fn(&Written) -> bool| -> Vec<usize> {
            (0..declarations.len()).filter(|&index| test(&declarations[index])).collect()
        };
        let alike = positions(&|new| new.is_type() == old.is_type());
        let namesakes = positions(&|new| new.is_namesake_of(old));
        let same = positions(&|new| new.is_namesake_of(old) && new.parameter_types() == old.parameter_types());
        let candidates = [same, namesakes, alike].into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        let has_attributes = self.text[self.span.range()].starts_with('[') || self.follows_bracket;
        match candidates[..] {
            [] if old.is_type() => Err("is a type, and `newString` declares none"),
            [] => Err("is a member, and `newString` declares none: give its whole declaration"),
            [_, _, ..]
                if has_attributes
                    && !candidates.iter().all(|&index| declarations[index].node.text().starts_with('[')) =>
            {
                Err("has attributes, and it is not clear which of the new declarations they belong to")
            }
            [first, ..] => Ok(first),
        }
    }

    fn dropped_attributes(&self, kept: Span, draft: &Draft) -> Vec<String> {
        let node = self.declaration.node;
        // In the parsed text, the declaration starts elsewhere than in Razor's markup.
        let replaced = Span::new(node.span().start + kept.len(), node.span().start + self.span.len());
        let mut given: Vec<_> = attribute_names(draft.root()).map(|(name, _)| name).collect();
        let mut dropped = BTreeSet::new();
        for (name, _) in attribute_names(node).filter(|&(_, span)| replaced.covers(span)) {
            match given.iter().position(|&other| other == name) {
                Some(position) => drop(given.swap_remove(position)),
                None => drop(dropped.insert(name.to_owned())),
            }
        }
        dropped.into_iter().collect()
    }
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

fn follows_bracket(declaration: &Written) -> bool {
    let (tree, start) = (declaration.node.tree(), declaration.node.span().start);
    let all = lexemes(tree.text());
    let previous = all[..all.partition_point(|lexeme| lexeme.span.start < start)].last();
    previous.is_some_and(|previous| {
        &tree.text()[previous.span.range()] == "]"
            && tree.inactive_spans().iter().any(|span| span.covers(previous.span))
    })
}

/// How deep the first line of a new text is meant to be. A caller often leaves out that line's own indentation.
fn own_indentation(new: &str) -> &str {
    let code = new.trim();
    let closing = code.lines().last().filter(|line| line.trim() == "}");
    // The line after a comment or an attribute is as deep as that.
    let first = code.lines().next().unwrap_or_default().trim_end();
    let is_prelude = first.starts_with("//") || first.starts_with('[') && first.ends_with(']');
    let second = code.lines().nth(1).filter(|line| is_prelude && !line.starts_with('#'));
    closing.or(second).map_or(first_indentation(new), indentation)
}

/// The directives of some C# whose counterparts lie outside it, such as `["else", "endif"]`.
fn unpaired_directives(code: &str) -> Vec<&str> {
    let lexemes = lexemes(code);
    let mut open: Vec<&str> = Vec::new();
    for (_, line) in lines_of(code).filter(|&(start, _)| lexeme_around(&lexemes, start).is_none()) {
        let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
        let word = directive.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        match (open.last().copied(), word) {
            (Some("if"), "endif") | (Some("region"), "endregion") => drop(open.pop()),
            (Some("if"), "else" | "elif") => {}
            (_, "if" | "elif" | "else" | "endif" | "region" | "endregion") => open.push(word),
            _ => {}
        }
    }
    open
}
