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
    /// The same for the records of builds, which can be read again without evaluating.
    pub records_view: Vfs,
}

impl Projects {
    pub fn load(files: &Vfs, path: &Path, options: &LoadOptions) -> Result<Self, WorkspaceError> {
        let view = files.fresh();
        let solution = sharpsight_project::load(&view, path, options)?;
        Ok(Self::with_records(files, solution, options, view))
    }

    /// The same evaluation, with the records of builds as `files` has them.
    pub fn with_records_from(&self, files: &Vfs) -> Self {
        let solution = Solution::clone(&self.solution);
        Self::with_records(files, solution, &self.options, self.view.clone()).sharing(Some(self))
    }

    fn with_records(files: &Vfs, mut solution: Solution, options: &LoadOptions, view: Vfs) -> Self {
        let records_view = files.fresh();
        crate::built::add_records(&records_view, options, &mut solution);
        Self { solution: Arc::new(solution), options: options.clone(), view, records_view }
    }

    /// These projects as `files` has them now, unless they must be evaluated again.
    pub fn refreshed(&self, files: &Vfs) -> Option<Self> {
        if !self.view.changes().is_empty() {
            None
        } else if self.records_view.changes().is_empty() {
            Some(self.clone())
        } else {
            Some(self.with_records_from(files))
        }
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
