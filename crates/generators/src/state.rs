//! The generators of one snapshot, and how much of their output is known.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use sharpsight_project::Solution;
use sharpsight_semantic::{CompilationId, FileId, Model, Semantics, TypeId};

use crate::LastBuilds;
use crate::generator::{Generator, Knowledge};
use crate::marks::Marks;

/// What a snapshot keeps between questions.
pub struct State {
    last_builds: Arc<LastBuilds>,
    by_compilation: Vec<OnceLock<Vec<Running>>>,
    /// One generator for each input that a model could not read.
    gaps: Vec<(CompilationId, Arc<Generator>)>,
}

/// One generator in one compilation.
pub(crate) struct Running {
    pub generator: Arc<Generator>,
    pub compilation: CompilationId,
    marks: OnceLock<Marks>,
    output: OnceLock<Output>,
    /// See [`Generators::data_types`].
    pub data_types: OnceLock<FxHashSet<TypeId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Fresh,
    Stale,
    Absent,
}

impl State {
    /// Each gap names what a model could not read, such as `protoc (basket.proto:3: expected ';')`.
    pub fn new(
        solution: &Solution,
        last_builds: Arc<LastBuilds>,
        gaps: impl Iterator<Item = (CompilationId, String)>,
    ) -> Self {
        let unknown = |(id, name)| (id, Arc::new(Generator::new(name, Knowledge::Nothing)));
        Self {
            last_builds,
            by_compilation: solution.compilations.iter().map(|_| OnceLock::new()).collect(),
            gaps: gaps.map(unknown).collect(),
        }
    }
}

/// Answers what the generators of a snapshot may declare and use, beyond the code that is compiled.
#[derive(Clone, Copy)]
pub struct Generators<'s> {
    pub(crate) state: &'s State,
    pub(crate) solution: &'s Solution,
    pub(crate) semantics: Semantics<'s>,
    pub(crate) files: &'s dyn Files,
}

/// The files of a snapshot.
pub trait Files: Sync {
    /// Where a file is, unless a build or a model generated it.
    fn written_path(&self, file: FileId) -> Option<&Path>;
}

impl<'s> Generators<'s> {
    pub fn new(
        state: &'s State,
        solution: &'s Solution,
        semantics: Semantics<'s>,
        files: &'s dyn Files,
    ) -> Self {
        Self { state, solution, semantics, files }
    }

    pub(crate) fn model(self) -> &'s Model {
        self.semantics.model()
    }

    pub(crate) fn last_builds(self) -> &'s LastBuilds {
        &self.state.last_builds
    }

    pub(crate) fn running_in(self, id: CompilationId) -> &'s [Running] {
        self.state.by_compilation[id.0 as usize].get_or_init(|| {
            let gaps = self.state.gaps.iter().filter(|(of, _)| *of == id).map(|(_, gap)| gap);
            let running = |generator: &Arc<Generator>| Running {
                generator: generator.clone(),
                compilation: id,
                marks: OnceLock::new(),
                output: OnceLock::new(),
                data_types: OnceLock::new(),
            };
            gaps.chain(self.last_builds().generators(id)).map(running).collect()
        })
    }

    pub(crate) fn marks(self, running: &'s Running) -> &'s Marks {
        running.marks.get_or_init(|| Marks::find(self, running))
    }

    pub(crate) fn output(self, running: &'s Running) -> Output {
        *running.output.get_or_init(|| {
            let (id, generator, builds) =
                (running.compilation, &*running.generator, self.last_builds());
            if builds.record(id).is_none() || !generator.has_assemblies() {
                return Output::Absent;
            }
            let is_stale = builds.is_all_outdated(id)
                || builds.outdated_outputs(id, generator).next().is_some()
                || builds.has_changes(id) && self.reads_a_change(running);
            if is_stale { Output::Stale } else { Output::Fresh }
        })
    }

    fn reads_a_change(self, running: &'s Running) -> bool {
        let mut marked_files = self.marks(running).files.iter();
        self.reads_everything(running) || marked_files.any(|&file| self.has_changed(file))
    }

    /// Whether it is not known to go by attributes.
    pub(crate) fn reads_everything(self, running: &'s Running) -> bool {
        match running.generator.knowledge {
            Knowledge::Profile(profile) => profile.marks.is_empty(),
            Knowledge::Words(_) => self.marks(running).files.is_empty(),
            _ => true,
        }
    }

    /// Whether a written file differs from the last build's.
    pub(crate) fn has_changed(self, file: FileId) -> bool {
        let path = self.files.written_path(file);
        path.is_some_and(|path| self.last_builds().has_changed(file.compilation, path))
    }
}
