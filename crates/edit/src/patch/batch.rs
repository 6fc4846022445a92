//! [`Batch`]: many edits for one write. Each sees the files as those before it leave them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_navigation::{AnalysisError, ErrorKind, select_to_edit};
use sharpsight_syntax::{Kind, Span};
use sharpsight_workspace::write::replaced;
use sharpsight_workspace::{Control, Edit, Snapshot};

use super::{Patch, Patches};
use crate::EditError;
use crate::change::{Fate, Original, SourceChange, Text};
use crate::code::Document;
use crate::code::layout::{
    indentation, line_before, line_end_at, own_indentation, reindented, starts_line, with_line_ends,
};

/// A file as the edits so far leave it.
struct Draft {
    /// It has none if the batch creates it.
    original: Option<Arc<Original>>,
    text: Arc<str>,
}

pub struct Batch<'s> {
    before: &'s Snapshot,
    /// By the paths that the files have now.
    drafts: BTreeMap<PathBuf, Draft>,
    deleted: Vec<Arc<Original>>,
    patches: Vec<Patch>,
}

fn refusal(kind: ErrorKind, message: String) -> EditError {
    AnalysisError::new(kind, message).into()
}

impl<'s> Batch<'s> {
    pub fn new(before: &'s Snapshot) -> Self {
        Self { before, drafts: BTreeMap::new(), deleted: Vec::new(), patches: Vec::new() }
    }

    /// The paths that the disk has, and that the batch has left.
    fn vacated(&self) -> impl Iterator<Item = &Path> {
        let originals =
            self.drafts.values().filter_map(|draft| draft.original.as_ref()).chain(&self.deleted);
        originals.map(|it| it.path.as_path()).filter(|&path| !self.drafts.contains_key(path))
    }

    /// Whether there is a file at a path by now.
    pub fn has(&self, path: &Path) -> bool {
        self.drafts.contains_key(path)
            || self.before.disk().is_file(path) && self.vacated().all(|it| it != path)
    }

    fn draft(&mut self, path: &Path) -> Result<&mut Draft, EditError> {
        let absent = || {
            refusal(
                ErrorKind::FileNotFound,
                format!("there is no file {}, or it is no text", self.before.relative(path)),
            )
        };
        if !self.drafts.contains_key(path) {
            let original =
                Original::read(self.before, path).filter(|_| self.has(path)).ok_or_else(absent)?;
            self.drafts.insert(
                path.to_owned(),
                Draft { text: original.text.clone(), original: Some(original) },
            );
        }
        self.drafts.get_mut(path).ok_or_else(absent)
    }

    /// A file as it is by now, for a patch of its text.
    pub fn current(&mut self, path: &Path) -> Result<Arc<Original>, EditError> {
        let text = self.draft(path)?.text.clone();
        Ok(Arc::new(Original {
            path: path.to_owned(),
            text,
            hash: 0,
            code_page: self.before.solution().code_page_of(path),
        }))
    }

    /// The solution as it is by now, for a patch of a declaration.
    pub fn snapshot(&self, control: &Control) -> Result<Arc<Snapshot>, EditError> {
        let texts = self.drafts.iter().map(|(path, draft)| Edit::text(path, &draft.text));
        Ok(self.before.with_edits(
            &self.vacated().map(Edit::deletion).chain(texts).collect::<Vec<_>>(),
            control,
        )?)
    }

    pub fn apply(&mut self, patch: Patch) -> Result<(), EditError> {
        self.draft(&patch.file.path)?.text = replaced(&patch.file.text, &patch.replacements).into();
        self.patches.push(patch);
        Ok(())
    }

    /// Creates a file, or replaces all of one and keeps its line ends.
    pub fn write(&mut self, path: &Path, content: &str) -> Result<(), EditError> {
        if self.has(path) {
            let draft = self.draft(path)?;
            draft.text = with_line_ends(content, line_end_at(&draft.text, 0)).into();
            return Ok(());
        }
        let original = self.deleted.extract_if(.., |it| it.path == path).next();
        self.drafts.insert(path.to_owned(), Draft { original, text: content.into() });
        Ok(())
    }

    pub fn delete(&mut self, path: &Path) -> Result<(), EditError> {
        self.draft(path)?;
        self.deleted.extend(self.drafts.remove(path).and_then(|draft| draft.original));
        Ok(())
    }

    pub fn move_file(&mut self, from: &Path, to: &Path) -> Result<(), EditError> {
        self.draft(from)?;
        if self.has(to)
            && !sharpsight_vfs::path::same_name(&from.to_string_lossy(), &to.to_string_lossy())
        {
            return Err(refusal(
                ErrorKind::CannotReplace,
                format!("{} exists already", self.before.relative(to)),
            ));
        }
        let moved = self.drafts.remove(from);
        self.drafts.extend(moved.map(|draft| (to.to_owned(), draft)));
        Ok(())
    }

    /// Adds a member at the end of a type, or after another member.
    pub fn add_member(
        &mut self,
        symbol: &str,
        project: Option<&str>,
        member: &str,
        control: &Control,
    ) -> Result<(), EditError> {
        let snapshot = self.snapshot(control)?;
        let entity = select_to_edit(&snapshot, symbol, project, control)?;
        let no_source = || {
            refusal(
                ErrorKind::WrongKind,
                format!("{} is no type or member of the source", entity.short_name()),
            )
        };
        let &place = entity.places().first().ok_or_else(no_source)?;
        let document = Document::new(&snapshot, place.file);
        let node = snapshot.outline(place.file).node(place.node);
        let (anchor, text) = insertion(&document, node, member);
        let part = document.part(anchor)?;
        let text = with_line_ends(&text, line_end_at(&part.file.text, part.span.start));
        let mut new = part.file.text.to_string();
        new.replace_range(part.span.range(), &text);
        // The comma after an enum's last member comes before any comment on that.
        let last =
            node.children().rfind(|it| it.kind() == Kind::EnumMember).map(|it| it.span().end);
        if let Some(end) =
            last.filter(|&end| !document.text()[end as usize..].trim_start().starts_with(','))
        {
            new.insert(document.part(Span::empty(end))?.span.start as usize, ',');
        }
        self.draft(&part.file.path)?.text = new.into();
        Ok(())
    }

    pub fn finish(self) -> Patches {
        let mut change = SourceChange::default();
        for original in &self.deleted {
            change.set_fate(original, Fate::Deleted);
        }
        for (path, Draft { original, text }) in self.drafts {
            let Some(original) = original else {
                change.create(&path, Text::verbatim(text.to_string()));
                continue;
            };
            for (span, new) in differences(&original.text, &text) {
                change.replace(original.part(span), Text::verbatim(new.to_owned()));
            }
            if original.path != path {
                change.set_fate(&original, Fate::MovesTo(path));
            }
        }
        Patches { patches: self.patches, change }
    }
}

/// The span that a new member replaces in or after a declaration, and its text there.
fn insertion(
    document: &Document,
    declaration: sharpsight_syntax::Node,
    member: &str,
) -> (Span, String) {
    let (text, span) = (document.text(), declaration.span());
    let margin = indentation(line_before(text, span.start));
    let at_margin = |margin: &str| reindented(member, own_indentation(member), margin);
    let is_enum = |node: sharpsight_syntax::Node| {
        matches!(
            node.shape(),
            sharpsight_syntax::Shape::TypeDecl { kind: sharpsight_syntax::TypeDeclKind::Enum, .. }
        )
    };
    if declaration.kind() != Kind::TypeDecl {
        let end = crate::code::layout::after_line_comment(text, span.end);
        let separator = if declaration.kind() == Kind::EnumMember { ",\n" } else { "\n\n" };
        let end = if declaration.kind() == Kind::EnumMember { span.end } else { end };
        return (
            Span::new(end, end),
            format!("{separator}{margin}{}", at_margin(margin).trim_end_matches(',')),
        );
    }
    let style = document.style();
    let inner = format!("{margin}{}", style.indent);
    let written = text[span.range()].trim_end_matches(';').trim_end();
    let Some(inside) = written.strip_suffix('}') else {
        // `record Point(int X);` has no braces yet.
        let semicolon = Span::new(span.start + written.len() as u32, span.end);
        return (
            semicolon,
            format!("{}\n{inner}{}\n{margin}}}", style.opening(margin), at_margin(&inner)),
        );
    };
    let gap =
        Span::new(span.start + inside.trim_end().len() as u32, span.start + inside.len() as u32);
    let last = inside.trim_end();
    let separator = if last.ends_with('{') || is_enum(declaration) { "\n" } else { "\n\n" };
    let closing = if starts_line(text, gap.end) { line_before(text, gap.end) } else { margin };
    (gap, format!("{separator}{inner}{}\n{closing}", at_margin(&inner)))
}

/// The least parts of `old` that must be replaced to give `new`. All other bytes then stay as they
/// are, even those that could not be decoded.
fn differences<'n>(old: &str, new: &'n str) -> Vec<(Span, &'n str)> {
    let starts = |text: &str| -> Vec<usize> {
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        std::iter::once(0).chain(ends).collect()
    };
    let (old_starts, new_starts) = (starts(old), starts(new));
    let (old_lines, new_lines): (Vec<_>, Vec<_>) =
        (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let mut found = Vec::new();
    for step in similar::capture_diff_slices(similar::Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, from, to) = step.as_tag_tuple();
        if tag == similar::DiffTag::Equal {
            continue;
        }
        let (was, is) = (
            &old[old_starts[from.start]..old_starts[from.end]],
            &new[new_starts[to.start]..new_starts[to.end]],
        );
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
        };
        let head = shared(&mut was.chars().zip(is.chars()));
        let tail = shared(&mut was[head..].chars().rev().zip(is[head..].chars().rev()));
        let start = old_starts[from.start];
        found.push((
            Span::new((start + head) as u32, (start + was.len() - tail) as u32),
            &is[head..is.len() - tail],
        ));
    }
    found
}
