//! [`Snapshot`]: one solution at one moment, with its files, assemblies and symbols.

mod build;
mod disk;
mod last_check;
mod version;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use sharpsight_markup::Provenance;
use sharpsight_project::{Diagnostic, LoadOptions, Solution};
use sharpsight_semantic::{BodySite, CompilationId, Fault, FileId, Findings, Model, Place};
use sharpsight_syntax::{Kind, Span, Tree};
use sharpsight_vfs::Vfs;

pub use self::last_check::LastCheck;
use crate::assemblies::Assemblies;
use crate::document::Document;
use crate::projects::Projects;
use crate::sources::Sources;
use crate::{BodyFacts, Control, SourceFile, UnreadFile, WorkspaceError, generation};

/// A solution as it was at one moment: its projects, the text of its files, and its symbols.
///
/// A file is known in two ways. A [`SourceFile`] is its text, which is read once. A [`FileId`] is
/// that file in one compilation: in a project that targets `net8.0` and `net9.0`, `Cart.cs` has
/// two, since `#if` and the references may give it two meanings.
pub struct Snapshot {
    pub(crate) projects: Projects,
    /// The view through which the sources and assemblies were read. It tells when they change.
    pub(crate) view: Vfs,
    sources: Sources,
    assemblies: Assemblies,
    /// Indexed by the compilation of a [`FileId`], and then by its index.
    compiled_files: Vec<Vec<CompiledFile>>,
    diagnostics: Vec<Diagnostic>,
    model: Arc<Model>,
    pub(crate) generators: sharpsight_generators::State,
    version: OnceLock<String>,
    last_check: Mutex<LastCheck>,
    /// The view of the latest evaluation. A new file such as `notes.txt` leads to another
    /// evaluation, but to no other snapshot.
    last_listed: Mutex<Vfs>,
    /// An edit of many members asks for the whole tree of their file once for each.
    last_parsed: Mutex<Option<(FileId, Arc<Tree>)>>,
}

/// What a [`FileId`] stands for.
#[derive(Clone)]
struct CompiledFile {
    /// The position of its text in [`Snapshot::files`].
    source: usize,
    document: Arc<Document>,
}

impl Snapshot {
    pub fn solution(&self) -> &Solution {
        &self.projects.solution
    }

    /// The symbols. Compilations are numbered as in the solution.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The C# files, those derived from markup included, in order of their relative paths.
    pub fn files(&self) -> &[SourceFile] {
        &self.sources.files
    }

    /// The Razor, XAML and Web Forms files, in order of their relative paths.
    pub fn markup(&self) -> &[SourceFile] {
        &self.sources.markup
    }

    /// The files that models of generators have read, such as `.proto` files.
    pub fn generator_inputs(&self) -> &[SourceFile] {
        &self.sources.from_files.inputs
    }

    /// One sentence for each input that a generator's model could not read.
    pub fn unmodelled_inputs(&self) -> impl Iterator<Item = (CompilationId, String)> {
        let gaps = self.sources.from_files.stage.gaps.iter();
        gaps.chain(&self.sources.from_symbols.stage.gaps).map(|gap| {
            (
                gap.compilation,
                format!("not read, so a build may fail in {}: {}", gap.generator, gap.cause),
            )
        })
    }

    /// The files that a project lists and that could not be read.
    pub fn unread_files(&self) -> &[UnreadFile] {
        &self.sources.unread
    }

    pub fn files_of(&self, compilation: CompilationId) -> impl Iterator<Item = FileId> + use<> {
        let count = self.compiled_files[compilation.0 as usize].len() as u32;
        (0..count).map(move |index| FileId { compilation, index })
    }

    pub fn source(&self, file: FileId) -> &SourceFile {
        &self.sources.files[self.compiled_file(file).source]
    }

    /// The file and offset at which someone wrote what a file has at an offset. For C# that was
    /// derived from `Cart.razor`, that is a place in `Cart.razor`. For a modelled declaration, it
    /// is what the generator derives it from.
    pub fn authored_at(&self, file: FileId, offset: u32) -> (&SourceFile, u32) {
        let source = self.source(file);
        let Some(origin) = &source.origin else {
            return self.derived_at(file, offset).unwrap_or((source, offset));
        };
        let position = origin.map.to_markup(offset);
        (&self.markup()[position.file], position.offset)
    }

    /// Whether someone wrote the text at an offset. That is false only for a modelled file, and for
    /// what C# that was derived from markup adds to the markup's own text.
    pub fn is_authored(&self, file: FileId, offset: u32) -> bool {
        let source = self.source(file);
        source.derivation.is_none()
            && source.origin.as_ref().is_none_or(|origin| origin.map.is_written(offset))
    }

    /// Whether the text at an offset is only scaffolding, such as the class and method that derived
    /// C# puts around a page's code. Between this and `is_authored` lies what the author asked for
    /// without spelling it, such as a use of the property that an attribute of a tag sets. In a
    /// modelled file that is the bodies, and all else is scaffolding.
    pub fn is_scaffolding(&self, file: FileId, offset: u32) -> bool {
        if self.source(file).derivation.is_some() {
            return self.outline(file).node_at(offset).kind() != Kind::Deferred;
        }
        let Some(origin) = &self.source(file).origin else { return false };
        origin.map.provenance(offset) == Provenance::Scaffolding
    }

    fn compiled_file(&self, file: FileId) -> &CompiledFile {
        &self.compiled_files[file.compilation.0 as usize][file.index as usize]
    }

    fn document(&self, file: FileId) -> &Arc<Document> {
        &self.compiled_file(file).document
    }

    /// The file's current outline. The model may hold an older one, from before an edit to a body
    /// or a comment. Their node ids agree, but positions and comments must be read from this one.
    pub fn outline(&self, file: FileId) -> &Tree {
        &self.document(file).outline
    }

    /// All that there is to bind in a file.
    pub fn bodies(&self, file: FileId) -> &[BodySite] {
        self.document(file).sites(&self.model, file)
    }

    /// The positions in [`Self::bodies`] of all that spell one of some names, and maybe of others.
    pub fn bodies_that_may_spell<'a>(
        &self,
        file: FileId,
        names: impl Iterator<Item = &'a str>,
    ) -> Vec<usize> {
        self.document(file).sites_that_may_spell(&self.model, file, names)
    }

    /// The positions in [`Self::bodies`] of those whose declaration starts within a span.
    pub fn bodies_declared_in(&self, file: FileId, span: Span) -> Vec<usize> {
        self.document(file).sites_declared_in(&self.model, file, span)
    }

    /// The positions in [`Self::bodies`] of all that one declaration of a type holds.
    pub fn bodies_in_part(&self, part: Place) -> Vec<usize> {
        self.bodies_declared_in(part.file, self.outline(part.file).node(part.node).span())
    }

    /// A file's tree with all its bodies parsed. Its node ids are not those of the outline.
    pub fn whole_tree(&self, file: FileId) -> Arc<Tree> {
        if let Some((_, tree)) = self.last_parsed.lock().as_ref().filter(|it| it.0 == file) {
            return tree.clone();
        }
        let outline = self.outline(file);
        let tree = Arc::new(sharpsight_syntax::parse(outline.text().clone(), &outline.options()));
        *self.last_parsed.lock() = Some((file, tree.clone()));
        tree
    }

    /// What binding finds in the body at a position of [`Self::bodies`]. The body is bound now,
    /// unless this snapshot or one that shares the file has bound it.
    pub fn facts(
        &self,
        file: FileId,
        body: usize,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        self.facts_around(file, body, None, control)
    }

    /// Like [`Self::facts`], for a search that cares only about the sorted offsets in `focus`. The
    /// facts of the statements that hold none of them may be missing.
    pub fn facts_around(
        &self,
        file: FileId,
        body: usize,
        focus: Option<&[u32]>,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        self.document(file).facts(self.semantics(control), file, body, focus, control)
    }

    /// What checking finds in each of [`Self::bodies`], in the same order.
    pub fn findings(
        &self,
        file: FileId,
        control: &Control,
    ) -> Result<impl Iterator<Item = &Findings> + Clone + use<'_>, WorkspaceError> {
        self.document(file).findings(&self.model, file, control)
    }

    /// The faults of a file's declarations, beside the syntax errors of its outline.
    pub fn declaration_faults(&self, file: FileId) -> &[Fault] {
        self.document(file).declaration_faults(&self.model, file)
    }

    /// The packages, projects and assemblies that a compilation needs and lacks.
    pub fn missing_references(&self, compilation: CompilationId) -> impl Iterator<Item = &str> {
        let compilation = &self.solution().compilations[compilation.0 as usize];
        generation::missing_references(compilation, &self.assemblies)
    }

    /// All that did not load, in projects, sources and assemblies. Failures come first.
    pub fn load_diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What the projects were evaluated with, and the record of the files that this took.
    pub fn evaluation(&self) -> (&LoadOptions, &Vfs) {
        (&self.projects.options, &self.projects.view)
    }

    /// Whether two snapshots have read the same assemblies, with the same bytes.
    pub fn has_same_assemblies(&self, other: &Self) -> bool {
        self.assemblies.equals(&other.assemblies)
    }

    pub(crate) fn source_bytes(&self) -> usize {
        self.files().iter().map(|file| file.text.len()).sum()
    }
}
