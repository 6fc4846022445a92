//! Makes a snapshot, and takes over from the previous one all that still holds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sharpsight_project::{Diagnostic, LoadOptions, Solution};
use sharpsight_semantic::Model;
use sharpsight_vfs::Vfs;

use super::{CompiledFile, Snapshot};
use crate::assemblies::Assemblies;
use crate::document::Document;
use crate::generation::Generation;
use crate::projects::Projects;
use crate::reader::Reader;
use crate::sources::{Freshness, Generated, Sources};
use crate::{Control, Edit, SourceFile, WorkspaceError, edit, misread};

impl Snapshot {
    /// The solution as the disk has it now. That is `previous` itself if nothing has changed.
    pub(crate) fn current(
        files: &Vfs,
        projects: Projects,
        previous: Option<&Arc<Self>>,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let Some(previous) = previous else {
            return Self::build(projects, Reader::new(files.fresh(), Vec::new()), None, control);
        };
        let changes = previous.view.changes();
        if changes.is_empty() && Arc::ptr_eq(&projects.solution, &previous.projects.solution) {
            *previous.last_listed.lock() = projects.view;
            return Ok(previous.clone());
        }
        let view = previous.view.without(&changes);
        let changed = changes.into_iter().map(|change| change.path).collect();
        let snapshot = Self::build(projects, Reader::new(view, changed), Some(previous), control)?;
        snapshot.follow(previous);
        Ok(snapshot)
    }

    /// This snapshot as it would be after some edits, which the disk never sees.
    pub fn with_edits(
        &self,
        edits: &[Edit],
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        self.edited(edits, Freshness::ByDeclarations, control)
    }

    /// The same, for edits that generators are expected to follow, as they follow the new name of a
    /// partial type. So the last build's output stays compiled, with the new texts in `outputs`.
    pub fn with_edits_and_outputs(
        &self,
        edits: &[Edit],
        outputs: FxHashMap<PathBuf, String>,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        self.edited(edits, Freshness::Kept(outputs), control)
    }

    fn edited(
        &self,
        edits: &[Edit],
        freshness: Freshness,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let view = self.view.with_overlay(edit::overlay(edits, self.solution()));
        let projects = if edits.iter().any(|edit| self.may_change_projects(edit)) {
            self.evaluate_again(&view, &self.projects.options)?
        } else if edits.iter().any(|edit| self.projects.records_view.has_read(&edit.path)) {
            self.projects.with_records_from(&view)
        } else {
            self.projects.clone()
        };
        let changed = edits.iter().map(|edit| edit.path.clone()).collect();
        let mut reader = Reader::new(view, changed);
        reader.freshness = freshness;
        Self::build(projects, reader, Some(self), control)
    }

    /// The same files, with the projects evaluated under other options, such as another
    /// configuration.
    pub fn with_options(
        &self,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let projects = self.evaluate_again(&self.view, options)?;
        Self::build(projects, Reader::new(self.view.fresh(), Vec::new()), Some(self), control)
    }

    /// Another solution, project or file-based app, read through the same files as this one.
    pub fn beside(
        &self,
        solution: &Path,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let projects = Projects::load(&self.view, solution, options)?;
        Self::build(projects, Reader::new(self.view.fresh(), Vec::new()), None, control)
    }

    /// Evaluation lists the sources, but it seldom reads one. It does read a file-based app, for
    /// lines such as `#:package Humanizer@2.14.1`, and a project may call `File.ReadAllText`.
    fn may_change_projects(&self, edit: &Edit) -> bool {
        match self.written_source(&edit.path) {
            Some(source) => edit.is_deletion() || self.projects.view.has_read(&source.path),
            None => true,
        }
    }

    /// The C# or markup file at a path, unless it is generated or synthetic and so may not exist.
    pub fn written_source(&self, path: &Path) -> Option<&SourceFile> {
        let relative = self.relative(path);
        [self.markup(), self.files()].into_iter().find_map(|files| {
            let position = files.binary_search_by(|file| file.relative_path.cmp(&relative)).ok()?;
            let file = &files[position];
            (!file.is_generated && !file.is_synthetic).then_some(file)
        })
    }

    fn evaluate_again(
        &self,
        files: &Vfs,
        options: &LoadOptions,
    ) -> Result<Projects, WorkspaceError> {
        let projects = Projects::load(files, &self.solution().path, options)?;
        Ok(projects.sharing(Some(&self.projects)))
    }

    /// The same files with a new model, in which nothing is bound yet. It takes little memory.
    pub(super) fn unbound_copy(&self) -> Arc<Self> {
        let inputs = self.model.compilation_ids().map(|id| self.model.input(id).clone());
        Arc::new(Self {
            last_listed: self.projects.view.clone().into(),
            projects: self.projects.clone(),
            view: self.view.clone(),
            sources: self.sources.clone(),
            assemblies: self.assemblies.clone(),
            compiled_files: compiled_files(self.solution(), &self.sources, None),
            diagnostics: self.diagnostics.clone(),
            model: Arc::new(Model::new(inputs.collect())),
            generators: self.generators.without_symbols(),
            version: OnceLock::new(),
            last_check: Default::default(),
            last_parsed: Default::default(),
        })
    }

    fn build(
        projects: Projects,
        reader: Reader,
        previous: Option<&Self>,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let solution = &projects.solution;
        let previous_sources = previous.map(|previous| &previous.sources);
        let previous_assemblies = previous.map(|previous| &previous.assemblies);
        let previous_model = previous.map(|previous| &previous.model);

        control.report("Reading sources");
        let (sources, assemblies) = rayon::join(
            || Sources::read(solution, &reader, previous_sources),
            || Assemblies::read(solution, &reader, previous_assemblies),
        );
        let mut sources = sources?;
        let diagnostics = load_diagnostics(solution, &sources, &assemblies);

        control.report("Declaring symbols");
        let earlier = previous_model.map(Arc::as_ref);
        let Generated { draft, mut state } =
            sources.add_generated(&reader, &assemblies, previous_sources, earlier);
        let generation =
            Generation::of(solution, &sources, &assemblies, previous_model, draft.as_ref());
        sources.add_markup_bodies(&generation, previous_sources);

        // What binding found is made of a model's ids, so it cannot outlive that model.
        let model = generation.model;
        let with_same_model = previous.filter(|previous| Arc::ptr_eq(&previous.model, &model));
        let compiled_files = compiled_files(solution, &sources, with_same_model);
        if let Some(previous) = with_same_model {
            state.learn_from(&previous.generators);
        }
        Ok(Arc::new(Self {
            last_listed: projects.view.clone().into(),
            projects,
            view: reader.view,
            sources,
            assemblies,
            compiled_files,
            diagnostics,
            model,
            generators: state,
            version: OnceLock::new(),
            last_check: Default::default(),
            last_parsed: Default::default(),
        }))
    }
}

fn load_diagnostics(
    solution: &Solution,
    sources: &Sources,
    assemblies: &Assemblies,
) -> Vec<Diagnostic> {
    let mut diagnostics = solution.diagnostics.clone();
    diagnostics.retain(|diagnostic| !crate::built::is_settled_by_record(solution, diagnostic));
    diagnostics.extend(sources.unread.iter().map(|file| file.diagnostic(solution)));
    diagnostics.extend(assemblies.failures(solution));
    diagnostics.extend(sources.files.iter().filter_map(|file| misread::diagnostic(file, solution)));
    diagnostics.sort();
    diagnostics
}

/// The files of each compilation. One whose outline is the same as in `with_same_model` shares its
/// document with that snapshot, and so all that has been bound in it.
fn compiled_files(
    solution: &Solution,
    sources: &Sources,
    with_same_model: Option<&Snapshot>,
) -> Vec<Vec<CompiledFile>> {
    let mut by_compilation = vec![Vec::new(); solution.compilations.len()];
    for (id, source, outline) in sources.compiled() {
        let document = match with_same_model.map(|previous| previous.document(id)) {
            Some(earlier) if Arc::ptr_eq(&earlier.outline, outline) => earlier.clone(),
            _ => Arc::new(Document::new(outline.clone())),
        };
        by_compilation[id.compilation.0 as usize].push(CompiledFile { source, document });
    }
    by_compilation
}
