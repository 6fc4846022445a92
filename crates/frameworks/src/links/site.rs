//! [`Site`]: a piece of text in any file of the repository, compiled or not.

use std::path::{Path, PathBuf};

use sharpsight_navigation::{Location, WHOLE_LINE_BYTES, cut_before};
use sharpsight_semantic::FileId;
use sharpsight_syntax::{LineColumn, LineIndex, Span};
use sharpsight_workspace::{Snapshot, SourceFile};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// Relative to the solution's folder.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub path: PathBuf,
    /// The offset at which `text` starts.
    pub start: u32,
    pub text: String,
    /// What to show of it. In source that is its line. A line of settings may hold a secret, so
    /// there it is no more than the name.
    pub source: String,
}

impl Site {
    pub(crate) fn new(
        snapshot: &Snapshot,
        path: &Path,
        (text, lines): (&str, &LineIndex),
        span: Span,
    ) -> Self {
        let position = lines.line_column(span.start);
        let line = text[lines.line_span(position.line).unwrap_or_default().range()].trim();
        let text = &text[span.range()];
        // A long line is data or a bundled script, which tells the reader nothing.
        let shown = if line.len() <= WHOLE_LINE_BYTES { line } else { text };
        Self {
            file: snapshot.relative(path),
            line: position.line,
            column: position.column,
            path: path.to_owned(),
            start: span.start,
            text: text.to_owned(),
            source: shown[..cut_before(shown, WHOLE_LINE_BYTES)].to_owned(),
        }
    }

    pub fn in_source(snapshot: &Snapshot, source: &SourceFile, span: Span) -> Self {
        Self::new(snapshot, &source.path, (&source.text, source.lines()), span)
    }

    /// `span` is in a compiled document, which may be derived from markup.
    pub fn in_document(snapshot: &Snapshot, file: FileId, span: Span) -> Self {
        let (source, start) = snapshot.authored_at(file, span.start);
        let end = source.text.floor_char_boundary((start + span.len()) as usize);
        Self::in_source(snapshot, source, Span::new(start, end as u32))
    }

    /// The name that starts at a location.
    pub fn at(snapshot: &Snapshot, at: Location) -> Option<Self> {
        let mut sources = snapshot.markup().iter().chain(snapshot.files());
        let source = sources.find(|file| file.relative_path == at.file)?;
        let offset = source.lines().offset(LineColumn { line: at.line, column: at.column })?;
        Some(Self::in_source(snapshot, source, span_of(offset as usize, at.name())))
    }

    /// A file as a whole.
    pub(crate) fn of_file(snapshot: &Snapshot, path: &Path) -> Self {
        Self::new(snapshot, path, ("", &LineIndex::new("")), Span::default())
    }

    pub(crate) fn without_its_line(self) -> Self {
        Self { source: self.text.clone(), ..self }
    }

    pub fn span(&self) -> Span {
        span_of(self.start as usize, &self.text)
    }
}

/// The span of a text that stands at an offset.
pub(crate) fn span_of(offset: usize, text: &str) -> Span {
    Span::new(offset as u32, (offset + text.len()) as u32)
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
