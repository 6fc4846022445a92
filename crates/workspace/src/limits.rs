//! The bounds that a user may put on how much source one solution has.

use rustc_hash::FxHashSet;
use sharpsight_project::Solution;
use sharpsight_vfs::Vfs;

use crate::WorkspaceError;

#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub max_files: Option<usize>,
    /// For all the files together, as they are on disk.
    pub max_bytes: Option<u64>,
}

impl Limits {
    /// Refuses a solution before any of its C# files is read.
    pub(crate) fn check(self, files: &Vfs, solution: &Solution) -> Result<(), WorkspaceError> {
        if self.max_files.is_none() && self.max_bytes.is_none() {
            return Ok(());
        }
        let paths: FxHashSet<_> =
            solution.compilations.iter().flat_map(|compilation| &compilation.files).collect();
        if let Some(limit) = self.max_files.filter(|&limit| paths.len() > limit) {
            return Err(WorkspaceError::TooManyFiles { count: paths.len(), limit });
        }
        let Some(limit) = self.max_bytes else { return Ok(()) };
        let view = files.fresh();
        let bytes = paths.iter().filter_map(|path| view.stamp(path)).map(|stamp| stamp.size).sum();
        if bytes > limit { Err(WorkspaceError::TooManyBytes { bytes, limit }) } else { Ok(()) }
    }
}
