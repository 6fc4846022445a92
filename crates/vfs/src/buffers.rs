//! [`Buffers`]: the disk, with an editor's unsaved texts in the place of their files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

use crate::overlay::Layered;
use crate::{Disk, Entry, Overlay, Source, Stamp};

/// To a view, a change of a buffer is like a change of its file. So all that keeps a snapshot true
/// to the disk keeps it true to the buffers.
pub struct Buffers(RwLock<Layered>);

impl Default for Buffers {
    fn default() -> Self {
        Self(RwLock::new(Layered { overlay: Overlay::default(), base: Some(Arc::new(Disk)) }))
    }
}

impl Buffers {
    pub fn set(&self, path: &Path, text: &str) {
        // A byte order mark wins over a project's code page.
        self.0.write().overlay.write(path, format!("\u{feff}{text}"));
    }

    /// The file is read from the disk again.
    pub fn remove(&self, path: &Path) {
        self.0.write().overlay.forget(path);
    }
}

impl Source for Buffers {
    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let layers = self.0.read();
        let stamp = layers.stamp(path)?;
        // A file that was never saved changes its folder's entries, and so must change the stamp.
        let entries = layers.overlay.hash_of_names_below(path);
        Some(Stamp { identity: stamp.identity ^ entries, ..stamp })
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<(Vec<u8>, Stamp)> {
        self.0.read().read(path, limit)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<Entry>> {
        self.0.read().list(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.0.read().real_path(path)
    }
}
