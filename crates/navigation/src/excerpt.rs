//! Runs of a file's lines: those asked for by number, and those that declare a symbol.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use sharpsight_semantic::{BodyKind, FileId};
use sharpsight_syntax::{Kind, LineIndex, Node, Shape, Span, Tree};
use sharpsight_workspace::{Snapshot, SourceFile};

use crate::callees::code_of;
use crate::entity::Entity;
use crate::variables;

/// A text whose lines are numbered as the compiler numbers them.
pub struct Lines {
    text: Arc<str>,
    index: LineIndex,
}

impl Lines {
    pub fn new(text: Arc<str>) -> Self {
        Self { index: LineIndex::new(text.clone()), text }
    }

    pub fn count(&self) -> u32 {
        line_count(&self.text, &self.index)
    }

    /// The SHA-256 of the text as UTF-8, whatever its file's encoding, in hexadecimal.
    pub fn checksum(&self) -> String {
        format!("{:x}", Sha256::digest(self.text.as_bytes()))
    }

    /// Without its line end; empty if there is no such line.
    pub fn get(&self, line: u32) -> &str {
        &self.text[self.index.line_span(line).unwrap_or_default().range()]
    }
}

/// A last line end starts no line.
pub(crate) fn line_count(text: &str, index: &LineIndex) -> u32 {
    let last = index.line_span(index.line_count()).unwrap_or_default();
    index.line_count() - u32::from(last.start as usize == text.len())
}

/// The files of a list that have a path. A markup file may have several documents.
fn at_path<'s>(files: &'s [SourceFile], path: &str) -> &'s [SourceFile] {
    let from = &files[files.partition_point(|file| file.relative_path.as_str() < path)..];
    &from[..from.partition_point(|file| file.relative_path == path)]
}

/// The file at a path as someone wrote it, never the C# that is derived from it.
pub(crate) fn written_file<'s>(snapshot: &'s Snapshot, path: &str) -> Option<&'s SourceFile> {
    at_path(snapshot.markup(), path).first().or(at_path(snapshot.files(), path).first())
}

/// Where a compilation has what is written at an offset; if possible, one whose `#if`s keep it.
pub(crate) fn compiled_at(
    snapshot: &Snapshot,
    written: &SourceFile,
    offset: u32,
) -> Option<(FileId, u32)> {
    let places = at_path(snapshot.files(), &written.relative_path).iter().flat_map(|document| {
        let offset =
            document.origin.as_ref().map_or(Some(offset), |origin| origin.generated_offset(offset));
        document.ids.iter().filter_map(move |&id| Some((id, offset?)))
    });
    places.min_by_key(|&(id, at)| {
        snapshot.outline(id).inactive_spans().iter().any(|span| span.contains(at))
    })
}

type Run<'s> = (&'s SourceFile, RangeInclusive<u32>);

/// One declaration, to be read: without its indentation and its blank lines.
pub struct Passage<'s> {
    pub file: &'s str,
    pub lines: Vec<(u32, &'s str)>,
    /// The lines that are past the limit.
    pub rest: Option<RangeInclusive<u32>>,
}

impl<'s> Entity<'s> {
    /// None for a member that the compiler declares, whose place is its type's.
    pub fn passages(&self, with_doc_comment: bool, max_lines: usize) -> Vec<Passage<'s>> {
        let passage = |(file, range): Run<'s>| {
            let numbered = range.clone().filter_map(|line| {
                Some((line, file.text[file.lines().line_span(line)?.range()].trim_end()))
            });
            let lines = numbered
                .skip_while(|(_, text)| !with_doc_comment && text.trim_start().starts_with("///"));
            let mut lines: Vec<_> = lines.filter(|(_, text)| !text.is_empty()).collect();
            let rest = lines.get(max_lines).map(|&(line, _)| line..=*range.end());
            lines.truncate(max_lines);
            let indent = lines
                .first()
                .map_or("", |&(_, text)| &text[..text.len() - text.trim_start().len()]);
            for (_, text) in &mut lines {
                *text = text.strip_prefix(indent).unwrap_or(text);
            }
            Passage { file: &file.relative_path, lines, rest }
        };
        if self.is_synthesized() {
            Vec::new()
        } else {
            self.source_lines().into_iter().map(passage).collect()
        }
    }

    /// The lines of each of its declarations; none for a namespace or what is compiled.
    pub fn source_lines(&self) -> Vec<Run<'s>> {
        if let Some((file, span)) = self.lambda {
            return vec![self.run_of(file, span)];
        }
        if let Some((file, offset)) = self.declared_at {
            return vec![self.run_of(file, variable_span(self.snapshot.outline(file), offset))];
        }
        let is_outermost = self.is_type() && self.containing_type().is_none();
        let declared = self.extents().into_iter().filter_map(|at| {
            let file = written_file(self.snapshot, at.file)?;
            // All of a markup file declares its class.
            let is_whole = is_outermost && file.ids.is_empty();
            Some((
                file,
                if is_whole {
                    1..=line_count(&file.text, file.lines())
                } else {
                    at.start_line..=at.end_line
                },
            ))
        });
        self.top_level_statements().into_iter().chain(declared).collect()
    }

    fn top_level_statements(&self) -> Option<Run<'s>> {
        let (_, body) =
            code_of(*self).into_iter().find(|(_, body)| body.kind == BodyKind::TopLevel)?;
        let members = self.snapshot.outline(body.place.file).root().children();
        let spans: Vec<_> =
            members.filter(|node| node.kind() == Kind::GlobalStatement).map(Node::span).collect();
        Some(self.run_of(body.place.file, Span::new(spans.first()?.start, spans.last()?.end)))
    }

    fn run_of(&self, file: FileId, span: Span) -> Run<'s> {
        let (source, start) = self.snapshot.authored_at(file, span.start);
        let (_, end) = self.snapshot.authored_at(file, span.end - u32::from(!span.is_empty()));
        (source, source.lines().line(start)..=source.lines().line(end))
    }
}

/// All of the local function or declarator whose name is at an offset; for another variable, that
/// place alone.
fn variable_span(outline: &Tree, offset: u32) -> Span {
    let whole = variables::find_around(outline, offset, |node| match node.shape() {
        Shape::LocalFunction { name, .. } | Shape::Declarator { name, .. }
            if name.span().start == offset =>
        {
            Some(node.span())
        }
        _ => None,
    });
    whole.unwrap_or(Span::empty(offset))
}
