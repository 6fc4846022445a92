//! Where a new snapshot reads from, and which files it may take over from the one before.

use std::path::{Path, PathBuf};

use sharpsight_vfs::Vfs;

use crate::sources::Freshness;

pub(crate) struct Reader {
    pub view: Vfs,
    pub freshness: Freshness,
    /// The files that differ from those of the previous snapshot, sorted.
    changed: Vec<PathBuf>,
}

impl Reader {
    pub fn new(view: Vfs, mut changed: Vec<PathBuf>) -> Self {
        changed.sort();
        Self { view, freshness: Freshness::ByRecord, changed }
    }

    /// Whether what the previous snapshot read at a path, if anything, still holds.
    pub fn is_unchanged(&self, path: &Path) -> bool {
        self.changed.binary_search_by(|changed| changed.as_path().cmp(path)).is_err()
    }
}
