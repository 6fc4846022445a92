//! [`Outcome`]: the files as a change leaves them, and where each piece of them came from.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, ErrorKind};
use sharpsight_syntax::{Span, lexemes};
use sharpsight_vfs::CodePage;
use sharpsight_workspace::write::{self, FileEdit, Replacement};
use sharpsight_workspace::{Control, Edit, Snapshot};
use similar::DiffOp;
use similar::udiff::UnifiedDiffHunk;

use super::text::{Piece, Text};
use super::{Fate, Original, Part, SourceChange};
use crate::code::layout::{lexeme_around, line_end_at, lines_of, with_line_ends};

/// After this long, a diff settles for hunks that are larger than they need be.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_SEARCHED_REPLACEMENTS: usize = 300;

pub struct NewFile {
    /// A file that is created has none.
    pub original: Option<Arc<Original>>,
    /// Where it is afterwards, or was if it is deleted.
    pub path: PathBuf,
    pub fate: Fate,
    pub text: String,
    pub replacements: Vec<Replacement>,
    /// These are in order.
    origins: Vec<Origin>,
}

/// A stretch of new text that is old text, or stands for it.
#[derive(Clone)]
struct Origin {
    at: u32,
    from: Part,
}

pub struct Outcome {
    pub files: Vec<NewFile>,
    /// The position in `files` of each path afterwards.
    by_path: FxHashMap<PathBuf, usize>,
    /// For each changed file, the spans of it that live on, anywhere. They are in order and apart.
    survivors: FxHashMap<PathBuf, Vec<Span>>,
    /// For each old file, the offsets at which a piece of the result starts.
    copy_starts: FxHashMap<PathBuf, FxHashSet<u32>>,
}

/// Text under construction.
#[derive(Default)]
struct Rendered {
    text: String,
    origins: Vec<Origin>,
}

impl Rendered {
    fn push_from(&mut self, text: &str, from: Part) {
        if !text.is_empty() {
            self.origins.push(Origin { at: self.text.len() as u32, from });
            self.text.push_str(text);
        }
    }

    /// Adds a span of another text, with its origins.
    fn append(&mut self, other: &Self, span: Span) {
        let shift = |at: u32| at - span.start + self.text.len() as u32;
        let first = other.origins.partition_point(|it| it.at + it.from.span.len() <= span.start);
        for Origin { at, from } in other.origins[first..].iter().take_while(|it| it.at < span.end) {
            let (start, end) = (span.start.max(*at), span.end.min(at + from.span.len()));
            let old = Span::new(from.span.start + start - at, from.span.start + end - at);
            self.origins.push(Origin { at: shift(start), from: from.with(old) });
        }
        self.text.push_str(&other.text[span.range()]);
    }
}

struct Renderer<'c> {
    change: &'c SourceChange,
    /// The replacements whose texts are being rendered. A copy inside one does not take it again.
    open: Vec<(&'c Path, usize)>,
    /// For each file, the start and the index of its replacements, in order.
    starts: FxHashMap<&'c Path, Vec<(u32, usize)>>,
    line_end: &'static str,
}

impl<'c> Renderer<'c> {
    fn new(change: &'c SourceChange) -> Self {
        let mut starts = FxHashMap::default();
        for (path, file) in &change.files {
            let offsets = file.replacements.iter().map(|(span, _)| span.start);
            let mut sorted: Vec<_> = offsets.zip(0..).collect();
            sorted.sort_unstable();
            starts.insert(path.as_path(), sorted);
        }
        Self { change, open: Vec::new(), starts, line_end: "\n" }
    }

    /// The indexes of the replacements that start in a part of a changed file, or at its end.
    fn starting_in(&self, part: &Part) -> impl Iterator<Item = usize> {
        let (starts, span) = (&self.starts[part.file.path.as_path()], part.span);
        let first = starts.partition_point(|&(start, _)| start < span.start);
        starts[first..].iter().take_while(move |it| it.0 <= span.end).map(|&(_, index)| index)
    }

    fn text(&mut self, text: &Text, into: &mut Rendered) -> Result<(), AnalysisError> {
        for piece in &text.0 {
            match piece {
                Piece::New(new) => into.text += &with_line_ends(new, self.line_end),
                Piece::Verbatim(new) => into.text += new,
                Piece::StandIn(name, old) => {
                    // Only its start has a counterpart, since the two differ in length.
                    into.push_from(name, old.with(Span::new(old.span.start, old.span.start + 1)));
                }
                Piece::Copy(part) => drop(self.copy(part, false, into)?),
                Piece::Displaced(part) => {
                    let depth = self.open.len();
                    if let Some((path, file)) = self.change.files.get_key_value(&part.file.path) {
                        let own =
                            self.starting_in(part).find(|&it| file.replacements[it].0 == part.span);
                        self.open.extend(own.map(|index| (path.as_path(), index)));
                    }
                    self.copy(part, false, into)?;
                    self.open.truncate(depth);
                }
                Piece::Indented { text, from, to } => {
                    let mut inner = Rendered::default();
                    self.text(text, &mut inner)?;
                    reindent(&inner, from, to, into);
                }
            }
        }
        Ok(())
    }

    /// Renders a part with the replacements in it, and gives the outermost of those. An insertion
    /// at its edge counts only for a whole file.
    fn copy(
        &mut self,
        part: &Part,
        is_whole: bool,
        into: &mut Rendered,
    ) -> Result<Vec<Replacement>, AnalysisError> {
        let (mut done, mut made) = (part.span.start, Vec::new());
        let keep = |from: u32, to: u32, into: &mut Rendered| {
            let kept = part.with(Span::new(from, to));
            into.push_from(&part.file.text[kept.span.range()], kept);
        };
        if let Some((path, file)) = self.change.files.get_key_value(&part.file.path) {
            let is_inside = |span: Span| match span.is_empty() && !is_whole {
                true => part.span.start < span.start && span.end < part.span.end,
                false => part.span.covers(span),
            };
            let gaps = if is_whole { file.closed_gaps() } else { Vec::new() };
            let near = self.starting_in(part).map(|index| (index, &file.replacements[index]));
            let mut inside: Vec<_> = near.chain((file.replacements.len()..).zip(&gaps)).collect();
            inside.retain(|&(index, (span, _))| {
                is_inside(*span) && !self.open.contains(&(path, index))
            });
            inside.sort_by_key(|(_, (span, _))| {
                (span.start, !span.is_empty(), std::cmp::Reverse(span.end))
            });
            for (index, (span, text)) in inside {
                if span.start < done {
                    if span.end > done {
                        return Err(crossing(part, *span));
                    }
                    continue;
                }
                keep(done, span.start, into);
                let start = into.text.len();
                if is_whole {
                    self.line_end = line_end_at(&part.file.text, span.start);
                }
                self.open.push((path, index));
                self.text(text, into)?;
                self.open.pop();
                made.push(Replacement { span: *span, text: into.text[start..].to_owned() });
                done = span.end;
            }
        }
        keep(done, part.span.end, into);
        Ok(made)
    }
}

/// Sorts spans, and makes one of those that overlap.
fn unite(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
}

fn crossing(part: &Part, span: Span) -> AnalysisError {
    let line = part.file.text[..span.start as usize].matches('\n').count() + 1;
    let name = part.file.path.file_name().unwrap_or_default().display();
    AnalysisError::new(ErrorKind::CannotReplace, format!("two edits overlap at {name}:{line}"))
}

fn reindent(code: &Rendered, from: &str, to: &str, into: &mut Rendered) {
    let lexemes = lexemes(&code.text);
    for (start, line) in lines_of(&code.text) {
        let is_in_string = lexeme_around(&lexemes, start).is_some_and(|it| it.is_quoted);
        let moves = start > 0 && !line.trim().is_empty() && !line.starts_with('#') && !is_in_string;
        let skipped = if moves && line.starts_with(from) {
            into.text += to;
            from.len()
        } else {
            0
        };
        into.append(code, Span::new(start + skipped as u32, start + line.len() as u32));
    }
}

impl SourceChange {
    pub fn outcome(&self) -> Result<Outcome, AnalysisError> {
        let mut renderer = Renderer::new(self);
        let mut files = Vec::new();
        for (path, file) in &self.files {
            let (mut rendered, mut replacements) = (Rendered::default(), Vec::new());
            if file.fate != Fate::Deleted {
                let whole = file.original.part(Span::new(0, file.original.text.len() as u32));
                replacements = renderer.copy(&whole, true, &mut rendered)?;
            }
            let path = if let Fate::MovesTo(target) = &file.fate { target } else { path };
            let Rendered { text, origins } = rendered;
            let (original, fate) = (Some(file.original.clone()), file.fate.clone());
            files.push(NewFile { original, path: path.clone(), fate, text, replacements, origins });
        }
        for (path, text) in &self.created {
            renderer.line_end = text
                .first_copy()
                .map_or("\n", |part| line_end_at(&part.file.text, part.span.start));
            let mut rendered = Rendered::default();
            renderer.text(text, &mut rendered)?;
            let (Rendered { text, origins }, replacements) = (rendered, Vec::new());
            files.push(NewFile {
                original: None,
                path: path.clone(),
                fate: Fate::Stays,
                text,
                replacements,
                origins,
            });
        }
        let mut survivors: FxHashMap<_, Vec<_>> =
            self.files.keys().map(|path| (path.clone(), Vec::new())).collect();
        let mut copy_starts = FxHashMap::<_, FxHashSet<_>>::default();
        for Origin { from, .. } in files.iter().flat_map(|file| &file.origins) {
            copy_starts.entry(from.file.path.clone()).or_default().insert(from.span.start);
            if let Some(spans) = survivors.get_mut(&from.file.path) {
                spans.push(from.span);
            }
        }
        survivors.values_mut().for_each(unite);
        let present = files.iter().enumerate().filter(|(_, file)| file.fate != Fate::Deleted);
        let by_path = present.map(|(position, file)| (file.path.clone(), position)).collect();
        Ok(Outcome { files, by_path, survivors, copy_starts })
    }
}

impl Outcome {
    /// Where the text at a place of the result stood before. New text has no such place.
    pub fn origin_of<'a>(&'a self, path: &'a Path, offset: u32) -> Option<(&'a Path, u32)> {
        let Some(&position) = self.by_path.get(path) else { return Some((path, offset)) };
        let origins = &self.files[position].origins;
        let Origin { at, from } =
            origins[..origins.partition_point(|it| it.at <= offset)].last()?;
        (offset - at < from.span.len())
            .then(|| (from.file.path.as_path(), from.span.start + offset - at))
    }

    /// Whether the old text at a place has other text before it in the result than it had.
    pub fn starts_copy(&self, path: &Path, offset: u32) -> bool {
        self.copy_starts.get(path).is_some_and(|starts| starts.contains(&offset))
    }

    /// Whether the old text at a place is anywhere in the result.
    pub fn survives(&self, path: &Path, offset: u32) -> bool {
        self.survivors.get(path).is_none_or(|spans| {
            let next = spans.partition_point(|span| span.end <= offset);
            spans.get(next).is_some_and(|span| span.contains(offset))
        })
    }

    /// The old files that it changes or copies from.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let copied =
            self.files.iter().flat_map(|file| &file.origins).map(|it| it.from.file.path.as_path());
        self.survivors.keys().map(PathBuf::as_path).chain(copied)
    }

    /// The files that are written, moved or deleted.
    pub fn written(&self) -> impl Iterator<Item = &NewFile> {
        self.files.iter().filter(|file| match (&file.fate, &file.original) {
            (Fate::Stays, Some(original)) => *original.text != file.text,
            (fate, _) => *fate != Fate::Generated,
        })
    }

    /// The solution as it would be afterwards. With `keeps_outputs`, generators are expected to
    /// follow the change, so the last build's output stays compiled.
    pub fn snapshot(
        &self,
        before: &Snapshot,
        keeps_outputs: bool,
        control: &Control,
    ) -> Result<Arc<Snapshot>, AnalysisError> {
        let mut edits = Vec::new();
        for file in self.written() {
            if let (Some(original), Fate::MovesTo(_) | Fate::Deleted) = (&file.original, &file.fate)
            {
                edits.push(Edit::deletion(&original.path));
            }
            if file.fate != Fate::Deleted {
                edits.push(Edit::text(&file.path, &file.text));
            }
        }
        if !keeps_outputs {
            return Ok(before.with_edits(&edits, control)?);
        }
        let outputs = self.files.iter().filter(|file| file.fate == Fate::Generated);
        let outputs = outputs.map(|file| (file.path.clone(), file.text.clone())).collect();
        Ok(before.with_edits_and_outputs(&edits, outputs, control)?)
    }

    /// The change in the form that the writer takes.
    pub(crate) fn file_edits(&self, snapshot: &Snapshot) -> Vec<FileEdit> {
        let has_code_page =
            snapshot.solution().compilations.iter().any(|it| it.code_page != CodePage::UTF8);
        let edit = |file: &NewFile| {
            let Some(original) = &file.original else {
                // A byte order mark keeps a project's code page from being applied to the file.
                let mark = if has_code_page && !file.text.is_ascii() { "\u{feff}" } else { "" };
                return FileEdit::creation(&file.path, format!("{mark}{}", file.text));
            };
            let operation = match &file.fate {
                Fate::MovesTo(target) => write::Operation::MoveTo(target.clone()),
                Fate::Deleted => write::Operation::Delete,
                Fate::Stays | Fate::Generated => write::Operation::Keep,
            };
            let (path, replacements) = (original.path.clone(), file.replacements.clone());
            FileEdit {
                path,
                hash: original.hash,
                code_page: original.code_page,
                replacements,
                operation,
            }
        };
        self.written().map(edit).collect()
    }
}

impl NewFile {
    /// The changed lines as hunks of a unified diff, with one line of context.
    pub fn hunks(&self) -> Vec<String> {
        let old = self.original.as_ref().map_or("", |original| &original.text);
        // A search for the shortest diff is quadratic in the changed lines. With very many, the
        // replacements say where they are.
        let is_large = self.replacements.len() > MAX_SEARCHED_REPLACEMENTS;
        let timeout = if is_large { Duration::ZERO } else { DIFF_TIMEOUT };
        let diff =
            similar::TextDiff::configure().timeout(timeout).diff_lines(old, self.text.as_str());
        let steps = match is_large {
            true => self.steps_by_replacements(diff.old_slices(), diff.new_slices()),
            false => diff.ops().to_vec(),
        };
        let groups = similar::group_diff_ops(steps, 1).into_iter().filter(|it| !it.is_empty());
        let hunks = groups.map(|group| UnifiedDiffHunk::new(group, &diff, false));
        hunks.map(|hunk| hunk.to_string().replace('\r', "").trim_end().to_owned()).collect()
    }

    /// A diff in which just the lines that a replacement touches have changed.
    fn steps_by_replacements(&self, old: &[&str], new: &[&str]) -> Vec<DiffOp> {
        let starts_of = |lines: &[&str]| -> Vec<usize> {
            lines
                .iter()
                .scan(0, |next, line| Some(std::mem::replace(next, *next + line.len())))
                .collect()
        };
        let (old_starts, new_starts) = (starts_of(old), starts_of(new));
        let lines_at = |starts: &[usize], start: usize, end: usize| {
            starts.partition_point(|&it| it <= start).saturating_sub(1)
                ..starts.partition_point(|&it| it <= end)
        };
        let (mut changed, mut growth) = (Vec::<(Range<usize>, Range<usize>)>::new(), 0);
        for Replacement { span, text } in &self.replacements {
            let start = (span.start as usize).saturating_add_signed(growth);
            growth += text.len() as isize - span.len() as isize;
            let before = lines_at(&old_starts, span.start as usize, span.end as usize);
            let after = lines_at(&new_starts, start, start + text.len());
            match changed.last_mut().filter(|(last, _)| before.start <= last.end) {
                Some(last) => (last.0.end, last.1.end) = (before.end, after.end),
                None => changed.push((before, after)),
            }
        }
        let (mut steps, mut old_index, mut new_index) = (Vec::new(), 0, 0);
        for (before, after) in changed {
            steps.push(DiffOp::Equal { old_index, new_index, len: before.start - old_index });
            steps.push(DiffOp::Replace {
                old_index: before.start,
                old_len: before.len(),
                new_index: after.start,
                new_len: after.len(),
            });
            (old_index, new_index) = (before.end, after.end);
        }
        steps.push(DiffOp::Equal { old_index, new_index, len: old.len() - old_index });
        steps
    }
}
