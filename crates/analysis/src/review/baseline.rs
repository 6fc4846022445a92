//! The solution as it was at a git revision, which is what a review compares with.

use std::collections::BTreeSet;
use std::sync::Arc;

use sharpsight_vfs::{GitError, Revision, path};
use sharpsight_workspace::{Control, Edit, Snapshot, WorkspaceError};

/// How much of a file git itself looks at to call it binary.
const BINARY_PROBE_BYTES: usize = 8_000;

pub struct Baseline<'s> {
    /// How the working tree differs from the revision.
    pub revision: Revision,
    now: &'s Snapshot,
    /// This is `None` when no file that could matter differs.
    then: Option<Arc<Snapshot>>,
}

pub enum BaselineError {
    Git(GitError),
    /// The solution does not load as it was, or the call was cancelled.
    Workspace(WorkspaceError),
}

impl<'s> Baseline<'s> {
    /// Reads `base` from git, and lays its files over the working tree in memory.
    pub fn read(now: &'s Snapshot, base: &str, control: &Control) -> Result<Self, BaselineError> {
        control.report("Reading the revision");
        let disk = now.disk();
        let mut revision =
            Revision::read(&disk, &now.solution().directory, base).map_err(BaselineError::Git)?;
        let sources = now.files().iter().chain(now.markup());
        revision.follow_links(&disk, sources.map(|file| &*file.path));

        let edits = edits_back_to(now, &revision);
        let mut then = None;
        if !edits.is_empty() {
            then = Some(now.with_edits(&edits, control).map_err(BaselineError::Workspace)?);
        }
        Ok(Self { revision, now, then })
    }

    /// The solution at the revision.
    pub fn before(&self) -> &Snapshot {
        self.then.as_deref().unwrap_or(self.now)
    }

    /// The solution in the working tree.
    pub fn after(&self) -> &'s Snapshot {
        self.now
    }

    /// The names of the differing files that neither state compiles as C#.
    pub fn other_files(&self) -> Vec<String> {
        let sources = self.before().files().iter().chain(self.now.files());
        let code: BTreeSet<_> =
            sources.filter(|file| file.origin.is_none()).map(|file| &file.path).collect();
        let others = self.revision.files.keys().filter(|path| !code.contains(path));
        others.map(|path| self.now.relative(path)).collect()
    }
}

/// The edits that take a snapshot of the working tree back to a revision.
fn edits_back_to(snapshot: &Snapshot, revision: &Revision) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (file, old_bytes) in &revision.files {
        let is_source = path::has_extension(file, "cs");
        match old_bytes {
            Some(bytes) if !is_source && is_binary(bytes) => {}
            Some(bytes) => edits.push(Edit::bytes(file, bytes.clone())),
            // The solution's own file stays even if it is new, or nothing would load.
            None if *file == snapshot.solution().path => {
                if is_source {
                    edits.push(Edit::text(file, ""));
                }
            }
            None => edits.push(Edit::deletion(file)),
        }
    }
    edits
}

fn is_binary(bytes: &[u8]) -> bool {
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    !is_utf16 && bytes.iter().take(BINARY_PROBE_BYTES).any(|&byte| byte == 0)
}
