//! [`View`]: a snapshot in the protocol's terms, for one request.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use gen_lsp_types::{self as lsp, Position, Range, Uri};
use sharpsight_navigation::{
    AnalysisError, Entity, ErrorKind, Location, inputs_of, project_of, select,
};
use sharpsight_syntax::{LineColumn, Span, is_name_char};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::compiled;
use crate::error::Result;
use crate::lines::Lines;
use crate::server::Context;

pub(crate) struct View<'a> {
    pub context: &'a Context,
    pub snapshot: &'a Arc<Snapshot>,
    /// The file that the request is about, if the solution has it.
    pub source: Option<&'a SourceFile>,
    pub control: &'a Control,
    lines: RefCell<HashMap<&'a Path, Rc<Lines<'a>>>>,
}

impl<'a> View<'a> {
    pub fn new(
        context: &'a Context,
        snapshot: &'a Arc<Snapshot>,
        file: Option<&Path>,
        control: &'a Control,
    ) -> Self {
        let source = file.and_then(|file| source_at(snapshot, file));
        Self { context, snapshot, source, control, lines: RefCell::default() }
    }

    pub fn lines(&self, source: &'a SourceFile) -> Rc<Lines<'a>> {
        let mut known = self.lines.borrow_mut();
        known
            .entry(&source.path)
            .or_insert_with(|| {
                Rc::new(Lines::new(&source.text, self.context.documents.counting(&source.path)))
            })
            .clone()
    }

    /// The path of a file as answers name it.
    pub fn path(&self, relative: &str) -> PathBuf {
        path::join(&self.snapshot.solution().directory, relative)
    }

    pub fn uri(&self, file: &Path) -> Uri {
        self.context.documents.uri_of(file)
    }

    /// The request's file, and the offset of a position in it.
    pub fn offset(&self, position: Position) -> Option<(&'a SourceFile, u32)> {
        self.source.map(|source| (source, self.lines(source).offset(position)))
    }

    /// The name at a position, or just before it.
    pub fn name_at(&self, position: Position) -> Option<Range> {
        let (source, offset) = self.offset(position)?;
        let (before, after) = source.text.split_at(offset as usize);
        let is_part = |letter| letter == '@' || is_name_char(letter);
        let start = before.trim_end_matches(is_part).len();
        let end = source.text.len() - after.trim_start_matches(is_part).len();
        (start < end).then(|| self.lines(source).range(Span::new(start as u32, end as u32)))
    }

    /// A position as a selector: `src/Cart.cs:42:9`.
    pub fn place(&self, position: Position) -> Option<String> {
        let (source, offset) = self.offset(position)?;
        let LineColumn { line, column } = source.lines().line_column(offset);
        Some(format!("{}:{line}:{column}", source.relative_path))
    }

    pub fn entity_at(&self, position: Position) -> Result<Option<Entity<'a>>> {
        let Some(place) = self.place(position) else { return Ok(None) };
        found(self.select(&place))
    }

    /// Where the frameworks of the request's file disagree, its first one decides.
    pub fn select(&self, selector: &str) -> std::result::Result<Entity<'a>, AnalysisError> {
        let selected = select(self.snapshot, selector, None, self.control);
        match (&selected, self.source.and_then(|it| it.compilations.first())) {
            (Err(AnalysisError { kind: ErrorKind::AmbiguousSymbol, .. }), Some(&id)) => {
                let (project, inputs) =
                    (project_of(self.snapshot, id), inputs_of(self.snapshot, id));
                let project = format!("{}({})", project.name, inputs.framework);
                select(self.snapshot, selector, Some(&project), self.control)
            }
            _ => selected,
        }
    }

    /// A line and a column as answers count them. Line 0 stands for a whole file.
    pub fn position(&self, file: &Path, line: u32, column: u32) -> Position {
        let exact = source_at(self.snapshot, file).and_then(|source| {
            Some(self.lines(source).position(source.lines().offset(LineColumn { line, column })?))
        });
        exact.unwrap_or(Position::new(line.saturating_sub(1), column.saturating_sub(1)))
    }

    /// The name at a location.
    pub fn location(&self, at: Location) -> lsp::Location {
        let file = self.path(at.file);
        let [start, end] = [at.column, at.end_column()].map(|it| self.position(&file, at.line, it));
        lsp::Location::new(self.uri(&file), Range::new(start, end))
    }

    /// Where an entity is declared. A compiled one gets a file with its type's declarations.
    pub fn declarations(&self, entity: Entity) -> Vec<lsp::Location> {
        match entity.locations() {
            none if none.is_empty() => Vec::from_iter(compiled::declaration(self.context, entity)),
            locations => locations.into_iter().map(|it| self.location(it)).collect(),
        }
    }
}

/// That a place has no symbol is an answer, and no error.
pub(crate) fn found<T>(selected: std::result::Result<T, AnalysisError>) -> Result<Option<T>> {
    match selected {
        Err(error @ AnalysisError { kind: ErrorKind::Workspace(_), .. }) => Err(error.into()),
        selected => Ok(selected.ok()),
    }
}

fn source_at<'s>(snapshot: &'s Snapshot, file: &Path) -> Option<&'s SourceFile> {
    let mut others = snapshot.generator_inputs().iter().chain(snapshot.files());
    snapshot.written_source(file).or_else(|| others.find(|it| it.path == file))
}
