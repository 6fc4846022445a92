//! Renaming: the edits that a new name needs, the proof that they change nothing else, and what
//! they leave behind.
//!
//! [`plan_rename`] runs the steps in order. `subject` checks the request, `group` finds the symbols
//! that share the name, `sites` their uses, `in_text` the name in comments and strings, and `moves`
//! the files. `generated` adds the names that generators derive. `clashes` and `proof` find the
//! conflicts. `risks` has the names that the outside world goes by, and `elsewhere` repeats the plan
//! in other configurations and solutions. `leftovers` and `unread` say what the proof cannot cover.
//! `apply` writes the result.

mod apply;
mod clashes;
mod edits;
mod elsewhere;
mod generated;
mod group;
mod in_text;
mod leftovers;
mod moves;
mod proof;
mod risks;
mod sites;
mod subject;
mod unread;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use sharpsight_check::{Change, Changes, changes_between};
use sharpsight_frameworks::{Links, Site};
use sharpsight_navigation::{AnalysisError, Entity, ErrorKind};
use sharpsight_workspace::{Control, Snapshot};

pub use apply::{RenameRequest, apply_rename, preview_rename};
pub use edits::{NameEdit, OtherFile};
pub use leftovers::{Leftover, LeftoverCause};

use crate::change::Outcome;
use crate::{Conflict, Risk};
use edits::Edits;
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

/// A file that gets another name in the same folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

pub struct Rename<'s> {
    /// What is renamed: for a constructor, its type.
    pub subject: Entity<'s>,
    /// The overrides, implementations and overloads that are renamed with it.
    pub relatives: Vec<Entity<'s>>,
    /// These are in order of path and position.
    pub edits: Vec<NameEdit<'s>>,
    /// The edits of settings, and of what other solutions and configurations compile.
    pub other_files: BTreeMap<PathBuf, OtherFile>,
    pub moves: Vec<Move>,
    pub conflicts: Vec<Conflict>,
    pub risks: Vec<Risk>,
    pub leftovers: Vec<Leftover>,
    /// One sentence for each project or file that could hold a use, and was not read. Any of them
    /// forbids the write.
    pub gaps: Vec<String>,
    pub outcome: Outcome,
    /// The solution with the edits.
    after: Arc<Snapshot>,
}

/// A rename in one snapshot, with its proof.
struct Proved<'s> {
    group: Group<'s>,
    sites: sites::Sites<'s>,
    moves: Vec<Move>,
    conflicts: Vec<Conflict>,
    outside: risks::Outside,
    leftovers: Vec<Leftover>,
    after: Arc<Snapshot>,
}

fn plan_rename<'s>(
    entity: Entity<'s>,
    new_name: &str,
    options: RenameOptions,
    control: &'s Control,
) -> Result<Rename<'s>, AnalysisError> {
    let subject = subject::renamed_for(entity)?;
    generated::check_subject(subject)?;
    let new_name = subject::checked_name(subject, new_name)?;
    let mut proved = prove(subject, &new_name, options, control)?;
    elsewhere::follow(&mut proved, options, control)?;

    let Proved { group, sites, moves, mut conflicts, mut outside, mut leftovers, after } = proved;
    crate::proof::put_in_order(&mut conflicts);
    let outcome = proof::change_of(subject.snapshot, &sites, &moves)?.outcome()?;
    let keys = std::mem::take(&mut outside.edited_keys);
    let risks = outside.into_risks();
    // A string that is edited, or is a risk, is not also left behind.
    let edited = sites.edits.in_sources.values().filter(|edit| edit.is_in_string());
    let edited = edited.map(|edit| (edit.location.file, edit.location.line));
    let risky =
        risks.iter().flat_map(|risk| &risk.sites).map(|site| (site.file.as_str(), site.line));
    let told: BTreeSet<_> = edited.chain(risky).collect();
    leftovers
        .retain(|it| it.cause != LeftoverCause::STRING || !told.contains(&(&it.file, it.line)));
    let key = |site: Site| Leftover {
        cause: LeftoverCause::KEY,
        file: site.file,
        line: site.line,
        source: site.source,
    };
    leftovers.extend(keys.into_iter().take(1).map(key));
    leftovers.sort();
    leftovers.dedup();
    Ok(Rename {
        subject,
        relatives: group.relatives(),
        edits: sites.edits.in_sources.into_values().collect(),
        other_files: sites.edits.in_other_files,
        moves,
        conflicts,
        risks,
        leftovers,
        gaps: unread::find(&group),
        outcome,
        after,
    })
}

fn prove<'s>(
    subject: Entity<'s>,
    new_name: &str,
    options: RenameOptions,
    control: &'s Control,
) -> Result<Proved<'s>, AnalysisError> {
    let mut group = Group::of(subject, new_name.to_owned(), options.overloads)?;
    generated::check_group(&group)?;

    control.report("Finding the sites");
    let mut sites = sites::find(&group, control)?;
    if generated::add_derived_names(&mut group, &sites, control)? {
        sites = sites::find(&group, control)?;
    }
    let mut leftovers = in_text::replace_or_list(&group, options, &mut sites.edits, control)?;
    let moves = moves::find(&group, options);
    let links = Links::new(subject.snapshot, control);
    let mut outside = risks::assess(&links, &group, &moves, &mut sites.edits)?;

    control.report("Binding again");
    let mut conflicts = clashes::find(&group);
    let mut round = 1;
    let after = loop {
        let proof = proof::check(&group, &sites, &moves, control)?;
        if proof.projections.is_empty() || round == MAX_ROUNDS {
            conflicts.extend(proof.conflicts);
            break proof.after;
        }
        for at in proof.projections {
            sites.edits.add(subject.snapshot, at, &group.old, &group.new);
        }
        round += 1;
    };
    conflicts.extend(generated::conflicts(&group, &sites, control)?);
    leftovers::add_unproved(&group, &sites, &mut leftovers, &mut outside.mentions, control)?;
    Ok(Proved { group, sites, moves, conflicts, outside, leftovers, after })
}

impl<'s> Rename<'s> {
    /// What it does to the solution's errors. That takes a check of the whole solution.
    pub fn changes(&self, control: &Control) -> Result<Changes, AnalysisError> {
        changes_between(self.subject.snapshot, &self.after, Change::Rename, control)
    }

    /// Whether it may be written as it is.
    pub fn is_safe(&self) -> bool {
        self.conflicts.is_empty() && self.gaps.is_empty() && self.risks.is_empty()
    }

    pub fn edit_count(&self) -> usize {
        self.edits.len() + self.other_files.values().map(|file| file.edits.len()).sum::<usize>()
    }

    /// How many files it edits or moves.
    pub fn file_count(&self) -> usize {
        self.outcome.written().count()
    }
}

fn refusal(message: String) -> AnalysisError {
    AnalysisError::new(ErrorKind::CannotRename, message)
}
