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

    /// Shares `previous`'s solution if this one is equal to it, as after a change to a file that is
    /// no input.
    pub fn sharing(self, previous: Option<&Self>) -> Self {
        match previous.filter(|previous| previous.solution == self.solution) {
            Some(previous) => Self { solution: previous.solution.clone(), ..self },
            None => self,
        }
    }
}
