//! Connects a [`Snapshot`] to [`Semantics`], which binds its code, and to [`Generators`].

use std::path::Path;

use sharpsight_generators::{Files, Generators};
use sharpsight_semantic::{Cancelled, FileId, Outlines, Semantics};
use sharpsight_syntax::Tree;

use crate::{Control, Snapshot, WorkspaceError};

impl Snapshot {
    /// Binds this snapshot's code for a request, and stops when the request is cancelled.
    pub fn semantics<'a>(&'a self, control: &'a Control) -> Semantics<'a> {
        self.uncancellable_semantics().cancelled_by(control.cancellation())
    }

    /// Serves the questions that are too small to need cancelling, such as those about attributes.
    pub fn uncancellable_semantics(&self) -> Semantics<'_> {
        Semantics::new(self.model(), self)
    }

    /// What generators may declare and use, beyond the code that is compiled.
    pub fn generators(&self) -> Generators<'_> {
        Generators::new(&self.generators, self.solution(), self.uncancellable_semantics(), self)
    }
}

impl Files for Snapshot {
    fn written_path(&self, file: FileId) -> Option<&Path> {
        let source = self.source(file);
        source.is_written_csharp().then_some(&source.path)
    }
}

impl Outlines for Snapshot {
    fn outline(&self, file: FileId) -> &Tree {
        Snapshot::outline(self, file)
    }
}

impl From<Cancelled> for WorkspaceError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
