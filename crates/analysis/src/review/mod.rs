//! What changed between two snapshots of a solution, and what that did to the code that did not
//! change.
//!
//! `baseline` loads the older snapshot from git. `declarations` finds the changed types and
//! members by their `digests`, and `frames` what changed around them. `api` finds the breaks of
//! public API by the rules in `compatibility`, and `bindings` the uses whose meaning has changed.
//! `application` finds what changed for the running application, with `routes`, `names`, `keys`,
//! `services` and
//! `unused`.

mod api;
mod application;
mod baseline;
mod bindings;
mod compatibility;
mod declarations;
mod digests;
mod frames;
mod keys;
mod names;
mod routes;
mod services;
mod tokens;
mod unused;

use std::collections::BTreeMap;

use sharpsight_check::{Changes, Diagnostic, changes_between};
use sharpsight_navigation::{AnalysisError, Entity, Scope};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

pub use self::api::ApiBreak;
pub use self::application::{Finding, Topic, application_changes};
pub use self::baseline::{Baseline, BaselineError};
pub use self::bindings::{Rebinding, Straggler};
pub use self::declarations::{Change, ChangeKind};
pub use self::frames::FileChange;

/// Each list is in order of place.
pub struct Review<'s> {
    pub changes: Vec<Change<'s>>,
    /// What changed in C# files outside their types.
    pub file_changes: Vec<FileChange<'s>>,
    /// The C# files that differ in layout and comments alone.
    pub reformatted: Vec<&'s str>,
    pub api_breaks: Vec<ApiBreak<'s>>,
    pub left_behind: Vec<Straggler<'s>>,
    pub rebound: Vec<Rebinding<'s>>,
    pub diagnostics: Changes,
    /// The projects and files that did not load, now or then.
    pub gaps: Vec<String>,
}

/// The versions of a C# file that is not the same in both snapshots.
struct FilePair<'s> {
    path: &'s str,
    before: Option<&'s SourceFile>,
    after: Option<&'s SourceFile>,
}

pub fn review<'s>(baseline: &'s Baseline, control: &Control) -> Result<Review<'s>, AnalysisError> {
    let (before, after) = (baseline.before(), baseline.after());
    control.report("Comparing declarations");
    let files = differing_files(before, after);
    let mut changes = declarations::compare(before, after, &files);
    let frames::Comparison { file_changes, reformatted } =
        frames::compare(before, after, &files, &changes);
    let api_breaks = api::breaks(before, after, &files);

    control.report("Comparing bindings");
    let bindings::Comparison { left_behind, rebound } =
        bindings::compare(before, after, &files, &mut changes, control)?;
    changes.retain(|change| !change.is_implied);

    let mut diagnostics = changes_between(before, after, sharpsight_check::Change::Edit, control)?;
    // A use that is known to be left behind says more than a possible error on its line.
    let doubtful = &mut diagnostics.errors.doubtful;
    doubtful.retain(|(_, error)| !left_behind.iter().any(|site| site.is_on_line_of(error)));
    Ok(Review {
        changes,
        file_changes,
        reformatted,
        api_breaks,
        left_behind,
        rebound,
        diagnostics,
        gaps: Scope::everything(after).gaps(),
    })
}

impl<'s> Review<'s> {
    /// What is there now and is new or changed.
    pub fn touched(&self) -> Vec<Entity<'s>> {
        self.changes.iter().filter_map(|change| change.after).collect()
    }
}

impl Straggler<'_> {
    pub fn is_on_line_of(&self, error: &Diagnostic) -> bool {
        self.location.file == error.file && self.location.line == error.line
    }
}

fn differing_files<'s>(before: &'s Snapshot, after: &'s Snapshot) -> Vec<FilePair<'s>> {
    let mut pairs = BTreeMap::new();
    for (key @ (path, _), file) in written_documents(before) {
        pairs.insert(key, FilePair { path, before: Some(file), after: None });
    }
    for (key @ (path, _), file) in written_documents(after) {
        pairs.entry(key).or_insert(FilePair { path, before: None, after: None }).after = Some(file);
    }
    let text = |file: Option<&'s SourceFile>| file.map(|file| &file.text);
    pairs.into_values().filter(|pair| text(pair.before) != text(pair.after)).collect()
}

/// The documents that someone wrote, each under its path and a number. The number tells apart the
/// documents that one markup file gives.
fn written_documents(snapshot: &Snapshot) -> Vec<((&str, usize), &SourceFile)> {
    let files: Vec<_> =
        snapshot.files().iter().filter(|file| !file.is_synthetic && !file.is_generated).collect();
    let mut documents = Vec::new();
    for same_path in files.chunk_by(|a, b| a.relative_path == b.relative_path) {
        for (number, &file) in same_path.iter().enumerate() {
            documents.push(((file.relative_path.as_str(), number), file));
        }
    }
    documents
}
