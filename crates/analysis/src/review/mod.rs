//! What changed between two snapshots of a solution, and what that did to the code that did not
//! change.

mod api;
mod bindings;
mod declarations;
mod tokens;

use std::collections::BTreeMap;

use sharpsight_check::{Diagnostics, new_errors};
use sharpsight_navigation::{AnalysisError, Entity, Scope};
use sharpsight_vfs::{Revision, path};
use sharpsight_workspace::{Control, Edit, Snapshot, SourceFile};

pub use self::api::ApiBreak;
pub use self::bindings::{Rebinding, Straggler};
pub use self::declarations::{Change, ChangeKind, FileChange};

/// How much of a file git itself looks at to call it binary.
const BINARY_PROBE_BYTES: usize = 8_000;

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
    pub errors: Diagnostics,
    /// The projects and files that did not load, now or then.
    pub gaps: Vec<String>,
}

/// The versions of a C# file that is not the same in both snapshots.
struct FilePair<'s> {
    path: &'s str,
    before: Option<&'s SourceFile>,
    after: Option<&'s SourceFile>,
}

/// The edits that take a snapshot of the working tree back to a revision.
pub fn edits_back_to(snapshot: &Snapshot, revision: &Revision) -> Vec<Edit> {
    let edit = |(path, bytes): (&std::path::PathBuf, &Option<Vec<u8>>)| {
        let is_source = path::has_extension(path, "cs");
        match bytes {
            Some(bytes) if !is_source && is_binary(bytes) => None,
            Some(bytes) => Some(Edit::bytes(path, bytes.clone())),
            // Without it there would be nothing to compare with.
            None if *path == snapshot.solution().path => is_source.then(|| Edit::text(path, "")),
            None => Some(Edit::deletion(path)),
        }
    };
    revision.files.iter().filter_map(edit).collect()
}

fn is_binary(bytes: &[u8]) -> bool {
    !matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
        && bytes.iter().take(BINARY_PROBE_BYTES).any(|&byte| byte == 0)
}

pub fn review<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    control: &Control,
) -> Result<Review<'s>, AnalysisError> {
    control.report("Comparing declarations");
    let files = differing_files(before, after);
    let declarations::Comparison { mut changes, file_changes, reformatted } =
        declarations::compare(before, after, &files);
    let api_breaks = api::breaks(before, after, &files);
    control.report("Comparing bindings");
    let (left_behind, rebound) = bindings::compare(before, after, &files, &mut changes, control)?;
    changes.retain(|change| !change.is_implied);

    let mut errors = new_errors(before, after, control)?;
    errors.doubtful.retain(|(_, doubt)| {
        left_behind
            .iter()
            .all(|site| (site.location.file, site.location.line) != (&doubt.file, doubt.line))
    });
    Ok(Review {
        changes,
        file_changes,
        reformatted,
        api_breaks,
        left_behind,
        rebound,
        errors,
        gaps: Scope::everything(after).gaps(),
    })
}

impl<'s> Review<'s> {
    /// What is there now and is new or changed.
    pub fn touched(&self) -> Vec<Entity<'s>> {
        self.changes.iter().filter_map(|change| change.after).collect()
    }
}

fn differing_files<'s>(before: &'s Snapshot, after: &'s Snapshot) -> Vec<FilePair<'s>> {
    let written = |snapshot: &'s Snapshot| {
        snapshot.files().iter().filter(|file| !file.is_synthetic && !file.is_generated)
    };
    // Markup may give several documents.
    let numbered = |snapshot| {
        let files: Vec<_> = written(snapshot).collect();
        let runs = files.chunk_by(|a, b| a.relative_path == b.relative_path);
        runs.flat_map(|run| run.iter().copied().enumerate()).collect::<Vec<_>>()
    };
    let mut pairs = BTreeMap::<_, [Option<&SourceFile>; 2]>::new();
    for (side, snapshot) in [before, after].into_iter().enumerate() {
        for (number, file) in numbered(snapshot) {
            pairs.entry((file.relative_path.as_str(), number)).or_default()[side] = Some(file);
        }
    }
    let pairs =
        pairs.into_iter().map(|((path, _), [before, after])| FilePair { path, before, after });
    pairs
        .filter(|pair| pair.before.map(|file| &file.text) != pair.after.map(|file| &file.text))
        .collect()
}
