//! Renaming: the edits that a new name needs, the proof that they change nothing else, and what
//! they leave behind.
//!
//! [`plan_rename`] runs the steps in order. `subject` checks the request, `group` finds the symbols
//! that share the name, `sites` their uses, `in_text` the name in comments and strings, and `moves`
//! the files. `generated` adds the names that generators derive. `clashes` and `proof` find the
//! conflicts. `leftovers`, `stored` and `unread` say what the proof cannot cover. `apply` writes
//! the result.

mod apply;
mod clashes;
mod generated;
mod group;
mod in_text;
mod leftovers;
mod moves;
mod proof;
mod sites;
mod stored;
mod subject;
mod unread;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use std::sync::Arc;

use sharpsight_check::{Change, Changes, changes_between};
use sharpsight_navigation::{AnalysisError, Entity, ErrorKind, Location};
use sharpsight_syntax::Span;
use sharpsight_vfs::{CodePage, content_hash};
use sharpsight_workspace::write::{FileEdit, Replacement};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

pub use apply::{RenameRequest, apply_rename, preview_rename};
pub use leftovers::{Leftover, LeftoverCause};

use group::Group;

/// A member of an anonymous type may lend its name to that of another, and so on. Each round of the
/// proof follows one such step.
const MAX_ROUNDS: usize = 8;

/// What is renamed besides the symbol and its uses.
#[derive(Clone, Copy, Default)]
pub struct RenameOptions {
    pub overloads: bool,
    pub comments: bool,
    pub strings: bool,
    pub file: bool,
}

/// One name that is replaced.
pub struct NameEdit<'s> {
    pub location: Location<'s>,
    source: &'s SourceFile,
    span: Span,
    pub text: String,
}

impl NameEdit<'_> {
    pub fn old_text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    fn replacement(&self) -> Replacement {
        Replacement { span: self.span, text: self.text.clone() }
    }
}

/// Why the rename would change what the code means.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflict {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Conflict {
    fn at(location: Location, message: String) -> Self {
        Self {
            file: location.file.to_owned(),
            line: location.line,
            column: location.column,
            message,
        }
    }
}

/// A file that gets another name in the same folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// The edits found so far, by path and offset.
#[derive(Default)]
struct Edits<'s>(BTreeMap<(&'s Path, u32), NameEdit<'s>>);

pub struct Rename<'s> {
    /// What is renamed: for a constructor, its type.
    pub subject: Entity<'s>,
    /// The overrides, implementations and overloads that are renamed with it.
    pub relatives: Vec<Entity<'s>>,
    /// These are in order of path and position.
    pub edits: Vec<NameEdit<'s>>,
    pub moves: Vec<Move>,
    pub conflicts: Vec<Conflict>,
    pub leftovers: Vec<Leftover>,
    /// One sentence for each project or file that could hold a use, and was not read. Any of them
    /// forbids the write.
    pub gaps: Vec<String>,
    /// The solution with the edits.
    after: Arc<Snapshot>,
}

fn plan_rename<'s>(
    entity: Entity<'s>,
    new_name: &str,
    options: RenameOptions,
    control: &Control,
) -> Result<Rename<'s>, AnalysisError> {
    let subject = subject::renamed_for(entity)?;
    generated::check_subject(subject)?;
    let new_name = subject::checked_name(subject, new_name)?;
    let mut group = Group::of(subject, new_name, options.overloads)?;
    generated::check_group(&group)?;

    control.report("Finding the sites");
    let mut found = sites::find(&group, control)?;
    if generated::add_derived_names(&mut group, &found, control)? {
        found = sites::find(&group, control)?;
    }
    let mut leftovers = in_text::replace_or_list(&group, options, &mut found.edits, control)?;
    let moves = moves::find(&group, options);

    control.report("Binding again");
    let mut conflicts = clashes::find(&group);
    let mut round = 1;
    let after = loop {
        let (outcome, after) = proof::check(&group, &found, &moves, control)?;
        if outcome.projections.is_empty() || round == MAX_ROUNDS {
            conflicts.extend(outcome.conflicts);
            break after;
        }
        for at in outcome.projections {
            found.edits.add(subject.snapshot, at, &group.old, &group.new);
        }
        round += 1;
    };
    conflicts.extend(generated::conflicts(&group, &found, control)?);
    conflicts.sort();
    conflicts.dedup_by(|a, b| (&a.file, a.line, a.column) == (&b.file, b.line, b.column));

    leftovers::add_unproved(&group, &found, &mut leftovers, control)?;
    Ok(Rename {
        subject,
        relatives: group.relatives(),
        edits: found.edits.0.into_values().collect(),
        moves,
        conflicts,
        leftovers,
        gaps: unread::find(&group),
        after,
    })
}

impl<'s> Rename<'s> {
    /// What it does to the solution's errors. That takes a check of the whole solution.
    pub fn changes(&self, control: &Control) -> Result<Changes, AnalysisError> {
        changes_between(self.subject.snapshot, &self.after, Change::Rename, control)
    }

    /// Whether it may be written.
    pub fn is_safe(&self) -> bool {
        self.conflicts.is_empty() && self.gaps.is_empty()
    }

    /// How many files it edits or moves.
    pub fn file_count(&self) -> usize {
        self.edits_by_file().count() + self.moves_without_edits().count()
    }

    fn edits_by_file(&self) -> impl Iterator<Item = &[NameEdit<'s>]> {
        self.edits.chunk_by(|a, b| a.source.path == b.source.path)
    }

    fn moves_without_edits(&self) -> impl Iterator<Item = &Move> {
        let is_edited = |path: &Path| self.edits.iter().any(|edit| edit.source.path == path);
        self.moves.iter().filter(move |moved| !is_edited(&moved.from))
    }

    /// The rename in the form that the writer takes.
    fn file_edits(&self) -> Vec<FileEdit> {
        let mut file_edits = Vec::new();
        for edits in self.edits_by_file() {
            let source = edits[0].source;
            let moved = self.moves.iter().find(|moved| moved.from == source.path);
            file_edits.push(FileEdit {
                path: source.path.clone(),
                hash: source.hash,
                code_page: source.code_page,
                replacements: edits.iter().map(NameEdit::replacement).collect(),
                moved_to: moved.map(|moved| moved.to.clone()),
            });
        }
        for moved in self.moves_without_edits() {
            let bytes = self.subject.snapshot.disk().read(&moved.from);
            file_edits.push(FileEdit {
                path: moved.from.clone(),
                hash: bytes.map_or(0, |bytes| content_hash(&bytes)),
                code_page: CodePage::UTF8,
                replacements: Vec::new(),
                moved_to: Some(moved.to.clone()),
            });
        }
        file_edits
    }
}

fn refusal(message: String) -> AnalysisError {
    AnalysisError::new(ErrorKind::CannotRename, message)
}
