//! The generators of one snapshot, and how much of their output is known.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use sharpsight_project::Solution;
use sharpsight_semantic::{CompilationId, FileId, Model, Semantics};

use crate::LastBuilds;
use crate::generator::{Generator, Knowledge};
use crate::marks::Marks;
use crate::outdated::Touched;
use crate::using::DataTypes;

/// What a snapshot keeps between questions.
pub struct State {
    last_builds: Arc<LastBuilds>,
    by_compilation: Vec<OnceLock<Vec<Attached>>>,
    /// One generator for each input that a model could not read.
    gaps: Vec<(CompilationId, Arc<Generator>)>,
    /// What an earlier snapshot with the same declarations has attached.
    inherited: Vec<(CompilationId, Arc<Generator>, Arc<Inputs>)>,
}

/// One generator in one compilation.
pub(crate) struct Attached {
    pub generator: Arc<Generator>,
    pub compilation: CompilationId,
    pub inputs: Arc<Inputs>,
    touched: OnceLock<Touched>,
}

/// What a generator is given to work on. It rests on declarations alone.
#[derive(Default)]
pub(crate) struct Inputs {
    marks: OnceLock<Marks>,
    /// See [`Generators::data_types`].
    pub data_types: OnceLock<DataTypes>,
}

impl State {
    /// Each gap names what a model could not read, such as `protoc (basket.proto:3: expected ';')`.
    pub fn new(
        solution: &Solution,
        last_builds: Arc<LastBuilds>,
        gaps: impl Iterator<Item = (CompilationId, String)>,
    ) -> Self {
        let unknown = |(id, name)| (id, Arc::new(Generator::new(name, Knowledge::BuildStep)));
        Self {
            last_builds,
            by_compilation: solution.compilations.iter().map(|_| OnceLock::new()).collect(),
            gaps: gaps.map(unknown).collect(),
            inherited: Vec::new(),
        }
    }

    /// The state for another model of the same files.
    pub fn without_symbols(&self) -> Self {
        Self {
            last_builds: self.last_builds.clone(),
            by_compilation: self.by_compilation.iter().map(|_| OnceLock::new()).collect(),
            gaps: self.gaps.clone(),
            inherited: Vec::new(),
        }
    }

    /// Takes over what is known of the generators' inputs from a snapshot with the same model.
    pub fn learn_from(&mut self, earlier: &Self) {
        for attached in earlier.by_compilation.iter().filter_map(OnceLock::get).flatten() {
            let Attached { compilation, generator, inputs, .. } = attached;
            self.inherited.push((*compilation, generator.clone(), inputs.clone()));
        }
    }

    fn inputs_of(&self, id: CompilationId, generator: &Arc<Generator>) -> Arc<Inputs> {
        let mut inherited = self.inherited.iter();
        let same = inherited.find(|(of, earlier, _)| *of == id && Arc::ptr_eq(earlier, generator));
        same.map(|(_, _, inputs)| inputs.clone()).unwrap_or_default()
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

    pub(crate) fn attached_to(self, id: CompilationId) -> &'s [Attached] {
        self.state.by_compilation[id.0 as usize].get_or_init(|| {
            let gaps = self.state.gaps.iter().filter(|(of, _)| *of == id).map(|(_, gap)| gap);
            let attached = |generator: &Arc<Generator>| Attached {
                generator: generator.clone(),
                compilation: id,
                inputs: self.state.inputs_of(id, generator),
                touched: OnceLock::new(),
            };
            gaps.chain(self.last_builds().generators(id)).map(attached).collect()
        })
    }

    pub(crate) fn marks(self, attached: &'s Attached) -> &'s Marks {
        attached.inputs.marks.get_or_init(|| Marks::find(self, attached))
    }

    /// How much of a generator's output is outdated. One that has none is wholly so.
    pub(crate) fn touched(self, attached: &'s Attached) -> Touched {
        *attached.touched.get_or_init(|| {
            if !attached.generator.can_be_recorded() {
                return Touched::Everything;
            }
            self.last_builds().touched(attached.compilation, &attached.generator)
        })
    }

    pub(crate) fn is_fresh(self, attached: &'s Attached) -> bool {
        self.touched(attached) == Touched::Nothing
    }

    /// Whether a written file differs from the last build's.
    pub(crate) fn has_changed(self, file: FileId) -> bool {
        let path = self.files.written_path(file);
        path.is_some_and(|path| self.last_builds().has_changed(file.compilation, path))
    }
}
