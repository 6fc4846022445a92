//! Keeps the solutions that were used last, and brings one up to date when it is asked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use sharpsight_project::{LoadOptions, Solution};
use sharpsight_vfs::Vfs;

use crate::projects::Projects;
use crate::{Control, Limits, Snapshot, WorkspaceError};

/// The least recently used solutions are dropped past either bound. The one in use never is.
const MAX_SOLUTIONS: usize = 4;
const MAX_SOURCE_BYTES: usize = 256 << 20;

pub(super) struct Cache {
    files: Vfs,
    pub limits: Limits,
    /// The most recently used comes first.
    slots: Mutex<Vec<Arc<Slot>>>,
}

/// One solution under one set of options.
struct Slot {
    path: PathBuf,
    options: LoadOptions,
    /// This lock is held while loading, so that a second call waits instead of loading too.
    loaded: Mutex<Loaded>,
    /// The size of the snapshot. It is outside the lock, so that eviction never waits for a load.
    source_bytes: AtomicUsize,
}

#[derive(Default)]
struct Loaded {
    projects: Option<Projects>,
    snapshot: Option<Arc<Snapshot>>,
}

impl Cache {
    pub fn new(files: Vfs, limits: Limits) -> Self {
        Self { files, limits, slots: Mutex::default() }
    }

    /// A solution's evaluated projects as they are now. No source is read.
    pub fn solution(
        &self,
        path: &Path,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Solution>, WorkspaceError> {
        let slot = self.slot(path, options);
        let projects = self.current_projects(&slot, &mut slot.loaded.lock(), control)?;
        Ok(projects.solution)
    }

    /// A solution's snapshot as it is now.
    pub fn snapshot(
        &self,
        path: &Path,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Snapshot>, WorkspaceError> {
        let slot = self.slot(path, options);
        let mut loaded = slot.loaded.lock();
        control.check()?;
        let projects = self.current_projects(&slot, &mut loaded, control)?;
        self.limits.check(&self.files, &projects.solution)?;
        let snapshot = Snapshot::current(&self.files, projects, loaded.snapshot.as_ref(), control)?;
        slot.source_bytes.store(snapshot.source_bytes(), Ordering::Relaxed);
        // Freeing a generation of symbols takes long enough to be left to a worker.
        let replaced = loaded.snapshot.replace(snapshot.clone());
        rayon::spawn(move || drop(replaced));
        drop(loaded);
        self.evict();
        // A call that ran out of time fails only now, so that the next one finds the snapshot.
        control.check()?;
        Ok(snapshot)
    }

    fn current_projects(
        &self,
        slot: &Arc<Slot>,
        loaded: &mut Loaded,
        control: &Control,
    ) -> Result<Projects, WorkspaceError> {
        if let Some(projects) = loaded.projects.as_ref().and_then(|it| it.refreshed(&self.files)) {
            loaded.projects = Some(projects.clone());
            return Ok(projects);
        }
        control.report("Evaluating projects");
        match Projects::load(&self.files, &slot.path, &slot.options) {
            Ok(projects) => {
                let projects = projects.sharing(loaded.projects.as_ref());
                loaded.projects = Some(projects.clone());
                Ok(projects)
            }
            Err(error) => {
                // A mistyped path must not push a real solution out.
                if loaded.snapshot.is_none() {
                    self.slots.lock().retain(|other| !Arc::ptr_eq(other, slot));
                }
                Err(error)
            }
        }
    }

    /// Finds or adds the slot of a solution, and makes it the most recently used.
    fn slot(&self, path: &Path, options: &LoadOptions) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        let known = slots.iter().position(|slot| slot.path == path && slot.options == *options);
        let slot = match known {
            Some(position) => slots.remove(position),
            None => Arc::new(Slot {
                path: path.to_owned(),
                options: options.clone(),
                loaded: Mutex::default(),
                source_bytes: AtomicUsize::new(0),
            }),
        };
        slots.insert(0, slot.clone());
        slot
    }

    fn evict(&self) {
        let mut slots = self.slots.lock();
        let (mut kept, mut bytes) = (0, 0);
        for slot in slots.iter().take(MAX_SOLUTIONS) {
            bytes += slot.source_bytes.load(Ordering::Relaxed);
            if bytes > MAX_SOURCE_BYTES {
                break;
            }
            kept += 1;
        }
        slots.truncate(kept.max(1));
    }
}
