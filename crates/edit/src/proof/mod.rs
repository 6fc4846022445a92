//! The proof of a change: the result is bound, and each name that survives must mean what it meant.
//!
//! Binding cannot show the order of evaluation or side effects. A refactoring checks those itself.

mod meanings;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use sharpsight_check::Diagnostic;
use sharpsight_navigation::{Filter, Location};
use sharpsight_syntax::LineColumn;
use sharpsight_workspace::{Control, Snapshot};

use crate::change::Outcome;

pub(crate) use meanings::{Difference, Spot, compare, declaration, spot};

/// Why a change would alter what the code means or does.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflict {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Conflict {
    pub fn at(location: Location, message: impl Into<String>) -> Self {
        let Location { file, line, column, .. } = location;
        Self { file: file.to_owned(), line, column, message: message.into() }
    }
}

/// Where a change could alter meanings, and which alterations it intends.
#[derive(Default)]
pub struct Intent {
    /// It accepts the bodies of unchanged files in which a meaning could change: those that spell a
    /// name which the change declares, moves or takes away.
    pub filter: Filter,
    /// Whether the filter is enough for the changed files too, as it is where only names change.
    pub changes_only_names: bool,
    /// Whether the unchanged files that the filter rejects cannot get an error either. That holds
    /// where no type changes its assembly or its accessibility, or gains a member.
    pub bounds_errors: bool,
    /// The old uses that may come to mean something else, by path and offset.
    pub rebound: BTreeSet<(PathBuf, u32)>,
    /// A namespace that gets another name, with that name.
    pub renamed_namespace: Option<(String, String)>,
    /// Whether members may come to override or implement others than now.
    pub changes_bases: bool,
    /// Whether names may come to bind, and calls to choose other members for that.
    pub binds_more: bool,
}

/// Whether an error is in code that has moved within its project, and had the same fault there.
pub(crate) fn came_along(
    (before, after): (&Snapshot, &Snapshot),
    outcome: &Outcome,
    error: &Diagnostic,
    control: &Control,
) -> bool {
    let old_place = || {
        let now = after
            .files()
            .iter()
            .find(|it| it.relative_path == error.file && it.is_written_csharp())?;
        let offset = now.lines().offset(LineColumn { line: error.line, column: error.column })?;
        let (path, offset) =
            outcome.origin_of(&now.path, offset).filter(|&(path, _)| path != now.path)?;
        let then = before
            .files()
            .iter()
            .find(|it| it.path == path && it.compilations == now.compilations)?;
        Some((then, offset))
    };
    let Some((then, offset)) = old_place() else { return false };
    then.ids.iter().any(|&file| {
        let of_bodies =
            before.findings(file, control).into_iter().flatten().flat_map(|body| &body.faults);
        of_bodies
            .chain(before.declaration_faults(file))
            .any(|it| it.span.start == offset && it.id() == error.code)
    })
}

/// Adds the errors that a change brings, on the lines that have no conflict yet, and sorts them all.
pub(crate) fn add_errors(conflicts: &mut Vec<Conflict>, mut errors: Vec<Diagnostic>) {
    let lines: FxHashSet<_> = conflicts.iter().map(|it| (it.file.as_str(), it.line)).collect();
    errors.retain(|error| !lines.contains(&(error.file.as_str(), error.line)));
    conflicts.extend(errors.into_iter().map(|error| Conflict {
        message: format!("{} {}", error.code, error.message),
        file: error.file,
        line: error.line,
        column: error.column,
    }));
    put_in_order(conflicts);
}

/// Sorts conflicts by place, and keeps the most telling one at each.
pub(crate) fn put_in_order(conflicts: &mut Vec<Conflict>) {
    let is_vague = |it: &Conflict| it.message == meanings::MARKUP_CHANGES;
    conflicts
        .sort_by_key(|it| (it.file.clone(), it.line, it.column, is_vague(it), it.message.clone()));
    conflicts.dedup_by(|a, b| (&a.file, a.line, a.column) == (&b.file, b.line, b.column));
}
