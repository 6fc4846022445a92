//! Adds to the sources the C# files that stand for what the common generators declare.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::prelude::*;
use sharpsight_generators::models::{self, Declarations, Draft, ModelOutput, Origin};
use sharpsight_semantic::{CompilationId, CompilationInput, FileId, Model};
use sharpsight_syntax::ParseOptions;
use sharpsight_vfs::path;

use super::Sources;
use crate::SourceFile;
use crate::assemblies::Assemblies;
use crate::derivation::{Derivation, Slot};
use crate::generation;
use crate::reader::Reader;

/// What one stage of the models gave. Snapshots share it while its inputs are unchanged.
#[derive(Default)]
pub(crate) struct Stage {
    files: Vec<SourceFile>,
    pub gaps: Vec<Gap>,
}

/// An input that a model could not read.
pub(crate) struct Gap {
    pub compilation: CompilationId,
    pub generator: &'static str,
    pub cause: String,
}

/// The first stage, with the files that it read.
#[derive(Default)]
pub(crate) struct FromFiles {
    pub stage: Stage,
    pub inputs: Vec<SourceFile>,
    /// The paths that it asked for, whether or not they exist.
    wanted: Vec<std::path::PathBuf>,
}

/// The second stage, with what it saw.
#[derive(Default)]
pub(crate) struct FromSymbols {
    pub stage: Stage,
    inputs: Vec<CompilationInput>,
    paths: Vec<String>,
}

impl Sources {
    /// Runs the models of files such as `.proto` and `.resx`.
    pub(super) fn add_models_of_files(&mut self, reader: &Reader, previous: Option<&Self>) {
        let reusable = previous.filter(|previous| {
            Arc::ptr_eq(&previous.solution, &self.solution)
                && previous.from_files.wanted.iter().all(|path| reader.is_unchanged(path))
        });
        self.from_files = match reusable {
            Some(previous) => previous.from_files.clone(),
            None => Arc::new(self.run_models_of_files(reader)),
        };
        self.files.extend_from_slice(&self.from_files.stage.files);
    }

    fn run_models_of_files(&self, reader: &Reader) -> FromFiles {
        let read_files = Mutex::new(BTreeMap::new());
        let read = |path: &Path| {
            let file = reader.view.read_source(path).ok().map(|read| SourceFile {
                hash: read.hash,
                ..SourceFile::of_text(path, self.relative(path), &read.text)
            });
            let text = file.as_ref().map(|file| file.text.clone());
            read_files.lock().insert(path.to_owned(), file);
            text
        };
        let stage = self.stage(models::from_files(&self.solution, &read));
        let (wanted, inputs): (Vec<_>, Vec<_>) = read_files.into_inner().into_iter().unzip();
        FromFiles { stage, inputs: inputs.into_iter().flatten().collect(), wanted }
    }

    /// Runs the models that read symbols, over the files that are there so far. `earlier` is the
    /// previous snapshot's model. The result is the draft that was made for them, if any asked.
    pub(super) fn add_models_of_symbols(
        &mut self,
        assemblies: &Assemblies,
        previous: Option<&Self>,
        earlier: Option<&Model>,
    ) -> Option<Model> {
        let outlines = self.outlines_by_compilation();
        let inputs = generation::inputs(&self.solution, outlines.clone(), assemblies);
        let paths = self.files.iter().map(|file| &file.relative_path);
        let reusable = previous.filter(|previous| {
            Arc::ptr_eq(&previous.solution, &self.solution)
                && paths.clone().eq(&previous.from_symbols.paths)
                && generation::all_declare_the_same(&previous.from_symbols.inputs, &inputs)
        });

        let draft_model = OnceLock::new();
        self.from_symbols = match reusable {
            Some(previous) => previous.from_symbols.clone(),
            None => {
                let draft = Draft {
                    solution: &self.solution,
                    outlines: &outlines,
                    model: &draft_model,
                    make_model: &|| generation::draft(&inputs, earlier),
                };
                let stage = self.stage(models::from_symbols(&draft));
                Arc::new(FromSymbols { stage, inputs, paths: paths.cloned().collect() })
            }
        };
        self.files.extend_from_slice(&self.from_symbols.stage.files);
        draft_model.into_inner()
    }

    fn stage(&self, outputs: Vec<ModelOutput>) -> Stage {
        let (mut texts, mut gaps) = (Vec::new(), Vec::new());
        for ModelOutput { compilation, generator, modelled } in outputs {
            let files = modelled.files.into_iter().enumerate();
            texts.extend(
                files.map(|(position, file)| (Slot { compilation, generator, position }, file)),
            );
            gaps.extend(modelled.gaps.into_iter().map(|cause| Gap {
                compilation,
                generator,
                cause,
            }));
        }
        let files = texts.into_par_iter().map(|(slot, file)| self.modelled_file(slot, file));
        Stage { files: files.collect(), gaps }
    }

    fn modelled_file(
        &self,
        slot: Slot,
        Declarations { name, text, origins }: Declarations,
    ) -> SourceFile {
        let Slot { compilation, generator, .. } = slot;
        let folder = &self.solution.compilations[compilation.0 as usize].intermediate_directory;
        let path = folder.join(generator).join(name);
        // Models write the newest C#, whatever the project's version is.
        let outline = sharpsight_syntax::outline(text.as_str(), &ParseOptions::default());
        let path_of = |origin: &Origin| match origin {
            Origin::Declaration(place) => self.relative_path_of(place.file),
            Origin::Attribute { file, .. } => self.relative_path_of(*file),
            Origin::Text { path, .. } => self.relative(path),
        };
        SourceFile {
            is_synthetic: true,
            is_generated: true,
            derivation: Some(Arc::new(Derivation::new(slot, origins, path_of))),
            compilations: vec![compilation],
            outlines: vec![Arc::new(outline)],
            ..SourceFile::of_text(&path, self.relative(&path), &text)
        }
    }

    fn relative_path_of(&self, id: FileId) -> String {
        let position = self.positions[id.compilation.0 as usize][id.index as usize];
        self.files[position].relative_path.clone()
    }

    pub(super) fn relative(&self, file: &Path) -> String {
        path::relative(&self.solution.directory, file)
    }
}
