//! [`Snapshot`]: one solution at one moment, with its files, assemblies and symbols.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sharpsight_markup::Provenance;
use sharpsight_metadata::Assembly;
use sharpsight_project::{Diagnostic, LoadOptions, ProjectId, Solution};
use sharpsight_semantic::{BodySite, CompilationId, FileId, Model};
use sharpsight_syntax::Tree;
use sharpsight_vfs::{CodePage, Overlay, Vfs, path};

use crate::assemblies::Assemblies;
use crate::document::{BodyFacts, Document};
use crate::projects::Projects;
use crate::sources::{SourceFile, Sources, UnreadFile};
use crate::{Control, Fence, WorkspaceError, generation, locate, misread};

/// A change that exists only in a snapshot.
pub struct Edit {
    path: PathBuf,
    content: Content,
}

enum Content {
    /// It reads back as this text, whatever the project's code page.
    Text(String),
    Bytes(Vec<u8>),
    Deleted,
}

impl Edit {
    pub fn text(path: &Path, text: &str) -> Self {
        Self { path: path.to_owned(), content: Content::Text(text.to_owned()) }
    }

    pub fn bytes(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), content: Content::Bytes(bytes) }
    }

    pub fn deletion(path: &Path) -> Self {
        Self { path: path.to_owned(), content: Content::Deleted }
    }
}

/// Where a new snapshot reads from, and what it may not take from the one before.
pub(crate) struct Reader {
    pub view: Vfs,
    /// Sorted.
    changed: Vec<PathBuf>,
}

impl Reader {
    pub fn is_unchanged(&self, path: &Path) -> bool {
        self.changed.binary_search_by(|changed| changed.as_path().cmp(path)).is_err()
    }
}

pub struct Snapshot {
    projects: Projects,
    /// The record of the sources and assemblies that were read.
    view: Vfs,
    sources: Sources,
    assemblies: Assemblies,
    /// By [`FileId`], each with its position among the sources.
    documents: Vec<Vec<(usize, Arc<Document>)>>,
    diagnostics: Vec<Diagnostic>,
    model: Arc<Model>,
    version: OnceLock<String>,
}

impl Snapshot {
    /// `previous` itself if nothing has changed, or else its successor.
    pub(crate) fn current(
        files: &Vfs,
        projects: Projects,
        previous: Option<&Arc<Self>>,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let Some(previous) = previous else {
            return Self::build(
                projects,
                Reader { view: files.fresh(), changed: Vec::new() },
                None,
                control,
            );
        };
        let changes = previous.view.changes();
        if changes.is_empty() && Arc::ptr_eq(&projects.solution, &previous.projects.solution) {
            return Ok(previous.clone());
        }
        let reader = Reader {
            view: previous.view.without(&changes),
            changed: changes.into_iter().map(|change| change.path).collect(),
        };
        Self::build(projects, reader, Some(previous), control)
    }

    /// This snapshot as it would be after some edits, which the disk never sees.
    pub fn with_edits(
        &self,
        edits: &[Edit],
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let mut overlay = Overlay::default();
        let has_code_page =
            self.solution().compilations.iter().any(|it| it.code_page != CodePage::UTF8);
        for edit in edits {
            match &edit.content {
                Content::Text(text) if has_code_page => {
                    overlay.write(&edit.path, format!("\u{feff}{text}"))
                }
                Content::Text(text) => overlay.write(&edit.path, text),
                Content::Bytes(bytes) => overlay.write(&edit.path, bytes),
                Content::Deleted => overlay.delete(&edit.path),
            }
        }
        let view = self.view.with_overlay(overlay);
        let projects = Projects::load(&view, &self.solution().path, &self.projects.options)?
            .sharing(Some(&self.projects));
        let mut changed: Vec<_> = edits.iter().map(|edit| edit.path.clone()).collect();
        changed.sort();
        Self::build(projects, Reader { view, changed }, Some(self), control)
    }

    /// The same files, with the projects evaluated under other options, such as another
    /// configuration.
    pub fn under(
        &self,
        options: &LoadOptions,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let projects = Projects::load(&self.view, &self.solution().path, options)?
            .sharing(Some(&self.projects));
        Self::build(
            projects,
            Reader { view: self.view.fresh(), changed: Vec::new() },
            Some(self),
            control,
        )
    }

    /// Each file that is embedded, given to generators or copied to an output, with the projects
    /// that name it.
    pub fn data_files(&self) -> Result<BTreeMap<PathBuf, Vec<ProjectId>>, WorkspaceError> {
        let options = LoadOptions { lists_data_files: true, ..self.projects.options.clone() };
        let listed = sharpsight_project::load(&self.view.fresh(), &self.solution().path, &options)?;
        let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for compilation in listed.compilations {
            let path = &listed.projects[compilation.project.0].path;
            let id = self
                .solution()
                .projects
                .iter()
                .position(|project| project.path == *path)
                .map(ProjectId);
            for file in compilation.data_files {
                users.entry(file).or_default().extend(id);
            }
        }
        Ok(users)
    }

    fn build(
        projects: Projects,
        reader: Reader,
        previous: Option<&Self>,
        control: &Control,
    ) -> Result<Arc<Self>, WorkspaceError> {
        let solution = &*projects.solution;
        let has_same_projects =
            previous.is_some_and(|it| Arc::ptr_eq(&it.projects.solution, &projects.solution));
        control.report("Reading sources");
        let (sources, assemblies) = rayon::join(
            || {
                Sources::read(
                    solution,
                    &reader,
                    previous.map(|previous| &previous.sources),
                    has_same_projects,
                )
            },
            || Assemblies::read(solution, &reader, previous.map(|previous| &previous.assemblies)),
        );
        let mut sources = sources?;
        let mut diagnostics = solution.diagnostics.clone();
        diagnostics.extend(
            sources
                .unread
                .iter()
                .map(|file| file.diagnostic(solution))
                .chain(assemblies.failures(solution)),
        );
        diagnostics
            .extend(sources.files.iter().filter_map(|file| misread::diagnostic(file, solution)));
        diagnostics.sort();

        control.report("Declaring symbols");
        let mut outlines = vec![Vec::new(); solution.compilations.len()];
        for (id, outline) in
            sources.files.iter().flat_map(|file| file.ids.iter().zip(&file.outlines))
        {
            outlines[id.compilation.0 as usize].push(outline.clone());
        }
        let (model, affected) = generation::current(
            solution,
            &outlines,
            &assemblies,
            previous.map(|previous| &previous.model),
        );
        let same_generation = previous.filter(|previous| Arc::ptr_eq(&previous.model, &model));
        sources.add_markup_uses(
            solution,
            &model,
            previous.map(|previous| &previous.sources),
            &affected,
        );
        let mut documents = vec![Vec::new(); outlines.len()];
        for (position, file) in sources.files.iter().enumerate() {
            for (&id, outline) in file.ids.iter().zip(&file.outlines) {
                let kept = same_generation
                    .map(|previous| previous.document(id))
                    .filter(|kept| Arc::ptr_eq(&kept.outline, outline));
                let document =
                    kept.cloned().unwrap_or_else(|| Arc::new(Document::new(outline.clone())));
                documents[id.compilation.0 as usize].push((position, document));
            }
        }
        let (view, version) = (reader.view, OnceLock::new());
        Ok(Arc::new(Self {
            projects,
            view,
            sources,
            assemblies,
            documents,
            diagnostics,
            model,
            version,
        }))
    }

    pub fn solution(&self) -> &Solution {
        &self.projects.solution
    }

    /// The symbols. Compilations are numbered as in the solution.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// In order of their relative paths.
    pub fn files(&self) -> &[SourceFile] {
        &self.sources.files
    }

    /// Razor, XAML and Web Forms files, in order of their relative paths.
    pub fn markup(&self) -> &[SourceFile] {
        &self.sources.markup
    }

    pub fn files_of(&self, compilation: CompilationId) -> impl Iterator<Item = FileId> + use<> {
        (0..self.documents[compilation.0 as usize].len() as u32)
            .map(move |index| FileId { compilation, index })
    }

    pub fn source(&self, file: FileId) -> &SourceFile {
        &self.sources.files[self.documents[file.compilation.0 as usize][file.index as usize].0]
    }

    /// The file and offset at which someone wrote what a document has at an offset: for a document
    /// that was derived from markup, a place in the markup.
    pub fn written_at(&self, file: FileId, offset: u32) -> (&SourceFile, u32) {
        let source = self.source(file);
        let position = source.origin.as_ref().map(|origin| origin.map.to_markup(offset));
        position
            .map_or((source, offset), |position| (&self.markup()[position.file], position.offset))
    }

    /// False for what a document that was derived from markup adds to the markup's own text.
    pub fn is_written(&self, file: FileId, offset: u32) -> bool {
        self.source(file).origin.as_ref().is_none_or(|origin| origin.map.is_written(offset))
    }

    /// Whether the markup means what a document has at an offset, though it may spell it otherwise
    /// or not at all.
    pub fn is_meant(&self, file: FileId, offset: u32) -> bool {
        self.source(file)
            .origin
            .as_ref()
            .is_none_or(|origin| origin.map.provenance(offset) != Provenance::Scaffolding)
    }

    fn document(&self, file: FileId) -> &Arc<Document> {
        &self.documents[file.compilation.0 as usize][file.index as usize].1
    }

    /// The current outline. Its node ids agree with those of the model's, whose text may be older.
    pub fn outline(&self, file: FileId) -> &Tree {
        &self.document(file).outline
    }

    /// All that there is to bind in a file.
    pub fn bodies(&self, file: FileId) -> &[BodySite] {
        self.document(file).sites(&self.model, file)
    }

    /// Binds one of a file's [`Self::bodies`], by its position, unless this or an earlier snapshot
    /// has.
    pub fn facts(
        &self,
        file: FileId,
        body: usize,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        self.facts_around(file, body, None, control)
    }

    /// With `focus`, which holds sorted offsets, the facts may be only those of the statements that
    /// hold one.
    pub fn facts_around(
        &self,
        file: FileId,
        body: usize,
        focus: Option<&[u32]>,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        self.document(file).facts(&self.model, file, body, focus, control)
    }

    /// The faults of a file's bodies and declarations, beside the syntax errors of its outline.
    pub fn faults(
        &self,
        file: FileId,
        control: &Control,
    ) -> Result<&[sharpsight_semantic::Fault], WorkspaceError> {
        self.document(file).faults(&self.model, file, control)
    }

    /// The packages, projects and assemblies that a compilation needs and lacks.
    pub fn missing_references(&self, compilation: CompilationId) -> impl Iterator<Item = &str> {
        generation::missing_references(
            &self.solution().compilations[compilation.0 as usize],
            &self.assemblies,
        )
    }

    /// The XML that documents a compiled symbol, from the file beside its assembly or from a
    /// reference pack.
    pub fn compiled_documentation(&self, assembly: &Arc<Assembly>, id: &str) -> Option<String> {
        let files = self.view.fresh();
        match self.assemblies.documentation(&files, assembly) {
            Some(beside) => beside.get(id).map(str::to_owned),
            None => self.assemblies.pack_docs.get(
                &files,
                self.solution().packs_folder.as_ref()?,
                assembly,
                id,
            ),
        }
    }

    /// A file that is no input of the compiler, such as a host's settings, as it is now.
    pub fn read_beside(&self, path: &Path) -> Option<String> {
        self.fence().check(path).ok()?;
        Some(self.view.fresh().read_text(path).ok()?.text)
    }

    /// What may be read as source, or written.
    pub fn fence(&self) -> Fence<'_> {
        Fence { files: &self.view, options: &self.projects.options, solution: self.solution() }
    }

    /// All that did not load, in projects, sources and assemblies; failures first.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files as they are now, for reading what is no input of the snapshot.
    pub fn disk(&self) -> Vfs {
        self.view.fresh()
    }

    pub fn unread_files(&self) -> &[UnreadFile] {
        &self.sources.unread
    }

    /// What the projects were evaluated with, and the record of the files that this took.
    pub fn evaluation(&self) -> (&LoadOptions, &Vfs) {
        (&self.projects.options, &self.projects.view)
    }

    /// A path as answers print it.
    pub fn relative(&self, path: &Path) -> String {
        path::relative(&self.solution().directory, path)
    }

    /// What a path in a call may mean, best first.
    pub fn readings(&self, written: &str) -> Vec<PathBuf> {
        locate::readings(&self.view, &self.solution().directory, written)
    }

    /// A message with the solution's folder taken off its paths.
    pub fn shorten_paths(&self, message: &str) -> String {
        let folder = &self.solution().directory;
        let prefix = format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR);
        if folder.parent().is_some() { message.replace(&prefix, "") } else { message.to_owned() }
    }

    /// Derives from content alone, so that it holds across processes.
    pub fn version(&self) -> &str {
        self.version.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            for file in self.files().iter().chain(self.markup()) {
                (&file.relative_path, file.hash, file.code_page.name(), &file.compilations)
                    .hash(&mut hasher);
            }
            for project in &self.solution().projects {
                (self.relative(&project.path), &project.name, &project.compilations)
                    .hash(&mut hasher);
            }
            for c in &self.solution().compilations {
                (
                    &c.assembly_name,
                    &c.framework,
                    &c.defines,
                    c.language_version,
                    c.nullable,
                    c.output_kind,
                )
                    .hash(&mut hasher);
                (&c.internals_visible_to, &c.missing_references, c.is_test_project)
                    .hash(&mut hasher);
                c.project_references
                    .iter()
                    .for_each(|to| (to.compilation, &to.aliases).hash(&mut hasher));
                c.packages.iter().for_each(|package| {
                    (&package.name, &package.version, package.is_missing()).hash(&mut hasher)
                });
                self.assemblies.hashes(c).for_each(|hash| hash.hash(&mut hasher));
            }
            self.diagnostics
                .iter()
                .for_each(|diagnostic| (diagnostic.code, diagnostic.project).hash(&mut hasher));
            format!("{:012x}", hasher.finish() >> 16)
        })
    }

    pub(crate) fn source_bytes(&self) -> usize {
        self.files().iter().map(|file| file.text.len()).sum()
    }
}
