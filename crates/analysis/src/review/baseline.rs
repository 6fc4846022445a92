//! The solution as it was at a git revision, which is what a review compares with.

use std::collections::BTreeSet;
use std::sync::Arc;

use sharpsight_vfs::{GitError, Revision};
use sharpsight_workspace::{Control, Snapshot, WorkspaceError};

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
        let mut revision = Revision::read(&now.disk(), &now.solution().directory, base)
            .map_err(BaselineError::Git)?;
        let then = now.back_at(&mut revision, control).map_err(BaselineError::Workspace)?;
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
