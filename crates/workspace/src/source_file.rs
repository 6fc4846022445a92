//! What a snapshot knows of one file that its projects list.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sharpsight_project::{Diagnostic, DiagnosticKind, Solution};
use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_syntax::{LineIndex, Tree};
use sharpsight_vfs::{Cause, CodePage, content_hash};

use crate::{Derivation, Origin};

/// One version of one file.
#[derive(Clone)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The path as answers print it.
    pub relative_path: String,
    pub text: Arc<str>,
    /// The hash of the file's bytes, or of its text if that was not read from a file.
    pub hash: u64,
    /// How it was read, unless it has a byte order mark.
    pub code_page: CodePage,
    /// See [`crate::misread::escaped_quote`].
    pub(crate) escaped_quote: Option<u32>,
    /// Whether it stands for what a build would generate, and need not exist.
    pub is_synthetic: bool,
    /// Whether it is code that a build generates.
    pub is_generated: bool,
    /// This is set if the text is C# that was derived from the markup file at `path`.
    pub origin: Option<Origin>,
    /// This is set if the text is a model of what a generator would declare.
    pub derivation: Option<Arc<Derivation>>,
    /// The compilations that have the file, in order.
    pub compilations: Vec<CompilationId>,
    /// The projects of those compilations, if there are several.
    pub sharers: Vec<Sharer>,
    /// The file's id in each of those compilations. Markup has none.
    pub ids: Vec<FileId>,
    /// The file's outline in each of those compilations, which mostly share one. Markup has none.
    pub(crate) outlines: Vec<Arc<Tree>>,
    /// The lines of markup. Those of C# are kept by its outline.
    pub(crate) markup_lines: OnceLock<LineIndex>,
}

impl SourceFile {
    /// A file that is in no compilation yet.
    pub(crate) fn of_text(path: &Path, relative_path: String, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            relative_path,
            text: text.into(),
            hash: content_hash(text.as_bytes()),
            code_page: CodePage::UTF8,
            escaped_quote: None,
            is_synthetic: false,
            is_generated: false,
            origin: None,
            derivation: None,
            compilations: Vec::new(),
            sharers: Vec::new(),
            ids: Vec::new(),
            outlines: Vec::new(),
            markup_lines: OnceLock::new(),
        }
    }

    /// Whether it is a C# file on disk that no build generates.
    pub fn is_written_csharp(&self) -> bool {
        !self.is_generated && !self.is_synthetic && self.origin.is_none()
    }

    /// Whether it is modelled from something written, unlike a polyfill, and so may use or clash
    /// with the user's symbols.
    pub fn stems_from_source(&self) -> bool {
        self.derivation.as_ref().is_some_and(|derivation| derivation.has_origins())
    }

    /// Whether it is modelled from another file, in part at least.
    pub fn stems_from(&self, other: &Self) -> bool {
        self.derivation.as_ref().is_some_and(|derivation| derivation.has_origin_in(other))
    }

    pub fn lines(&self) -> &LineIndex {
        match self.outlines.first() {
            Some(outline) => outline.line_index(),
            None => self.markup_lines.get_or_init(|| LineIndex::new(self.text.clone())),
        }
    }
}

/// One of the projects that compile a linked or shared file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sharer {
    pub project: String,
    pub is_test: bool,
}

/// The projects that some compilations belong to, or none if all belong to one.
pub(crate) fn sharers(solution: &Solution, ids: &[CompilationId]) -> Vec<Sharer> {
    let mut compilations: Vec<_> =
        ids.iter().map(|id| &solution.compilations[id.0 as usize]).collect();
    compilations.sort_by_key(|compilation| compilation.project);
    compilations.dedup_by_key(|compilation| compilation.project);
    if compilations.len() < 2 {
        return Vec::new();
    }
    let sharers = compilations.into_iter().map(|compilation| Sharer {
        project: solution.project(compilation.project).name.clone(),
        is_test: compilation.is_test_project,
    });
    sharers.collect()
}

/// A file that a project lists and that could not be read.
#[derive(Clone)]
pub struct UnreadFile {
    pub error: sharpsight_vfs::Error,
    pub compilations: Vec<CompilationId>,
}

impl UnreadFile {
    pub(crate) fn diagnostic(&self, solution: &Solution) -> Diagnostic {
        let code = match self.error.cause {
            Cause::NotFound => "source_not_found",
            Cause::OutsideRoot(_) => "source_outside_root",
            Cause::TooLarge { .. } => "source_too_large",
            Cause::Io(_) => "source_unreadable",
        };
        let project =
            self.compilations.first().map(|id| solution.compilations[id.0 as usize].project);
        Diagnostic { kind: DiagnosticKind::Warning, code, project, message: self.error.to_string() }
    }
}
