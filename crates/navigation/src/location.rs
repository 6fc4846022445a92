//! Places in files, as answers give them.

use sharpsight_project::{self as project, Project};
use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_syntax::is_name_char;
use sharpsight_workspace::{Sharer, Snapshot, SourceFile};

/// An offset in a file.
pub type At = (FileId, u32);

/// A source line of up to this length is given whole.
pub const WHOLE_LINE_BYTES: usize = 240;
/// How much of a longer one is given, around the place in question.
const EXCERPT_BYTES: usize = 160;
/// A word that is longer is data, and may be cut anywhere.
const LONGEST_WORD_BYTES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location<'s> {
    /// Relative to the solution's folder.
    pub file: &'s str,
    pub line: u32,
    pub column: u32,
    pub project: &'s str,
    pub in_test: bool,
    pub is_generated: bool,
    /// All the projects that compile the file, if there are several.
    pub sharers: &'s [Sharer],
    line_text: &'s str,
    /// In bytes.
    offset_in_line: usize,
}

impl<'s> Location<'s> {
    pub fn new(snapshot: &'s Snapshot, file: FileId, offset: u32) -> Self {
        let (source, offset) = snapshot.authored_at(file, offset);
        Self::in_file(snapshot, file.compilation, source, offset)
    }

    pub fn in_file(
        snapshot: &'s Snapshot,
        compilation: CompilationId,
        source: &'s SourceFile,
        offset: u32,
    ) -> Self {
        let lines = source.lines();
        let position = lines.line_column(offset);
        let line = lines.line_span(position.line).unwrap_or_default();
        Self {
            file: &source.relative_path,
            line: position.line,
            column: position.column,
            project: &project_of(snapshot, compilation).name,
            in_test: inputs_of(snapshot, compilation).is_test_project,
            is_generated: source.is_generated,
            sharers: &source.sharers,
            line_text: &source.text[line.range()],
            offset_in_line: offset.saturating_sub(line.start) as usize,
        }
    }

    /// What tells two sites apart. A linked file's site is the same in each of its projects.
    pub fn key(&self) -> (&'s str, u32, u32) {
        (self.file, self.line, self.column)
    }

    /// Whether the line, which was never parsed, looks like a base list, or like the declaration of
    /// a member that can implement or override.
    pub(crate) fn may_declare_a_subtype(&self, is_type: bool) -> bool {
        let before = self.line_text[..self.offset_in_line].trim_start();
        let has_word = |words: &[&str]| before.split_whitespace().any(|word| words.contains(&word));
        if is_type {
            has_word(&["class", "struct", "record", "interface", "@inherits", "@implements"])
                || before.is_empty()
                || before.starts_with([':', ','])
        } else {
            let is_explicit = before.ends_with('.')
                && before.split_whitespace().count() > 1
                && !has_word(&["return", "await"]);
            (has_word(&["public", "override"]) || is_explicit) && !before.contains(['=', '{'])
        }
    }

    /// The name that starts here, which may be empty.
    pub fn name(&self) -> &'s str {
        let rest = self.line_text.get(self.offset_in_line..).unwrap_or_default();
        &rest[..rest.find(|c| c != '@' && !is_name_char(c)).unwrap_or(rest.len())]
    }

    /// The column after the name that starts here; after one character if no name does.
    pub fn end_column(&self) -> u32 {
        self.column + self.name().encode_utf16().count().max(1) as u32
    }

    /// The source line without its indentation. A very long one is cut around the place, between
    /// words.
    pub fn snippet(&self) -> String {
        let text = self.line_text.trim_start();
        let offset = self.offset_in_line.saturating_sub(self.line_text.len() - text.len());
        let text = text.trim_end();
        if text.len() <= WHOLE_LINE_BYTES {
            return text.to_owned();
        }
        let start = cut_before(
            text,
            offset.saturating_sub(EXCERPT_BYTES / 3).min(text.len() - EXCERPT_BYTES),
        );
        let end = cut_before(text, (start + EXCERPT_BYTES).max(offset + LONGEST_WORD_BYTES));
        let mark = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len()))
    }
}

/// The last offset up to `limit` at which a text can be cut without splitting a name or a number.
pub fn cut_before(text: &str, limit: usize) -> usize {
    let at = text.floor_char_boundary(limit);
    if !text[at..].starts_with(is_name_char) {
        return at;
    }
    let word_start = text[..at].trim_end_matches(is_name_char).len();
    if at - word_start < LONGEST_WORD_BYTES && word_start > 0 { word_start } else { at }
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub fn inputs_of(snapshot: &Snapshot, compilation: CompilationId) -> &project::Compilation {
    &snapshot.solution().compilations[compilation.0 as usize]
}

pub fn project_of(snapshot: &Snapshot, compilation: CompilationId) -> &Project {
    snapshot.solution().project(inputs_of(snapshot, compilation).project)
}

pub fn compilations_of(project: &Project) -> impl Iterator<Item = CompilationId> {
    project.compilations.iter().map(|id| CompilationId(id.0 as u32))
}
