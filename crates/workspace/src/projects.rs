//! A solution's evaluated projects, with the record of what evaluation read.

use std::path::Path;
use std::sync::Arc;

use sharpsight_project::{LoadOptions, Solution};
use sharpsight_vfs::Vfs;

use crate::WorkspaceError;

#[derive(Clone)]
pub(crate) struct Projects {
    pub solution: Arc<Solution>,
    pub options: LoadOptions,
    /// The view through which evaluation read. It tells when to evaluate again.
    pub view: Vfs,
}

impl Projects {
    pub fn load(files: &Vfs, path: &Path, options: &LoadOptions) -> Result<Self, WorkspaceError> {
        let view = files.fresh();
        let mut solution = sharpsight_project::load(&view, path, options)?;
        crate::built::add_sources(&view, &mut solution);
        Ok(Self { solution: Arc::new(solution), options: options.clone(), view })
    }

    pub fn is_current(&self) -> bool {
        self.view.changes().is_empty()
    }

    /// Takes over the solution of `previous` if it is equal to this one, as it is after
    /// `notes.txt` is added to a project's folder. Snapshots compare solutions by address.
    pub fn sharing(mut self, previous: Option<&Self>) -> Self {
        if let Some(previous) = previous
            && previous.solution == self.solution
        {
            self.solution = previous.solution.clone();
        }
        self
    }
}
