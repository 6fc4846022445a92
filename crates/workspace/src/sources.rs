//! Reads and outlines a solution's files, in parallel and each as few times as its compilations
//! allow.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_project::{Compilation, Diagnostic, DiagnosticKind, MarkupKind, Solution};
use sharpsight_semantic::{CompilationId, FileId, Model};
use sharpsight_syntax::{LanguageVersion, LineIndex, ParseOptions, Tree};
use sharpsight_vfs::{Cause, CodePage, content_hash, path};

use crate::markup::{self, Derived, Origin};
use crate::snapshot::Reader;
use crate::{WorkspaceError, misread};

const MAX_FILES: usize = 200_000;

/// One version of one file.
#[derive(Clone)]
pub struct SourceFile {
    pub path: PathBuf,
    /// As answers print it.
    pub relative_path: String,
    pub text: Arc<str>,
    pub hash: u64,
    /// How it was read, unless it has a byte order mark.
    pub code_page: CodePage,
    /// See [`misread::escaped_quote`].
    pub(crate) escaped_quote: Option<u32>,
    /// Whether it stands for what a build would generate, and need not exist.
    pub is_synthetic: bool,
    /// Whether it is code that a build generates.
    pub is_generated: bool,
    /// Set if the text is C# that was derived from the markup file at this path.
    pub origin: Option<Origin>,
    /// The compilations that have it, in order.
    pub compilations: Vec<CompilationId>,
    /// The projects of those, if there are several.
    pub sharers: Vec<Sharer>,
    /// The file in each of those. Markup has none.
    pub ids: Vec<FileId>,
    /// By compilation; most are shared.
    pub(crate) outlines: Vec<Arc<Tree>>,
    /// For markup, which has no outline to keep them.
    lines: OnceLock<LineIndex>,
}

/// One of the projects that compile a linked or shared file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sharer {
    pub project: String,
    pub is_test: bool,
}

fn sharers(solution: &Solution, ids: &[CompilationId]) -> Vec<Sharer> {
    let mut compilations: Vec<_> =
        ids.iter().map(|id| &solution.compilations[id.0 as usize]).collect();
    compilations.sort_by_key(|compilation| compilation.project);
    compilations.dedup_by_key(|compilation| compilation.project);
    let sharer = |compilation: &Compilation| Sharer {
        project: solution.project(compilation.project).name.clone(),
        is_test: compilation.is_test_project,
    };
    if compilations.len() > 1 { compilations.into_iter().map(sharer).collect() } else { Vec::new() }
}

impl SourceFile {
    pub fn lines(&self) -> &LineIndex {
        match self.outlines.first() {
            Some(outline) => outline.line_index(),
            None => self.lines.get_or_init(|| LineIndex::new(self.text.clone())),
        }
    }
}

/// A file that a project lists and that could not be read.
pub struct UnreadFile {
    pub error: sharpsight_vfs::Error,
    pub compilations: Vec<CompilationId>,
}

/// Each list is in order of path.
#[derive(Default)]
pub(crate) struct Sources {
    pub files: Vec<SourceFile>,
    pub markup: Vec<SourceFile>,
    pub unread: Vec<UnreadFile>,
    /// What the markup declares, before it gets its bodies. Snapshots share it while markup and
    /// projects are unchanged.
    declared_by_markup: Arc<[SourceFile]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content<'a> {
    Code,
    Generated,
    Built(&'a str),
    Synthetic(&'a str),
    /// It is synthetic, and declares symbols, which no edit may touch.
    FromSdk(&'a str),
    Markup,
}

/// A file to read, and the compilations that want it.
struct Wanted<'a> {
    path: &'a Path,
    content: Content<'a>,
    code_page: CodePage,
    compilations: Vec<CompilationId>,
}

impl Sources {
    pub fn read(
        solution: &Solution,
        reader: &Reader,
        previous: Option<&Self>,
        has_same_projects: bool,
    ) -> Result<Self, WorkspaceError> {
        let wanted = wanted_files(solution);
        if wanted.len() > MAX_FILES {
            return Err(WorkspaceError::TooManyFiles { count: wanted.len(), limit: MAX_FILES });
        }
        let options: Vec<_> = solution.compilations.iter().map(parse_options).collect();
        let earlier =
            previous.iter().flat_map(|sources| sources.files.iter().chain(&sources.markup));
        let earlier = earlier.filter(|file| file.origin.is_none());
        let earlier: FxHashMap<_, _> =
            earlier.map(|file| ((file.path.as_os_str(), file.is_synthetic), file)).collect();
        let read = |wanted: &Wanted| {
            let is_synthetic =
                matches!(wanted.content, Content::Synthetic(_) | Content::FromSdk(_));
            let code_page = wanted.code_page;
            let earlier = earlier
                .get(&(wanted.path.as_os_str(), is_synthetic))
                .filter(|it| it.code_page == code_page);
            let (text, hash, escaped_quote) =
                match (wanted.content, earlier.filter(|_| reader.is_unchanged(wanted.path))) {
                    (
                        Content::Synthetic(text) | Content::FromSdk(text) | Content::Built(text),
                        _,
                    ) => (text.into(), content_hash(text.as_bytes()), None),
                    (_, Some(file)) => (file.text.clone(), file.hash, file.escaped_quote),
                    (_, None) => {
                        let read = reader.view.read_source_in(wanted.path, code_page)?;
                        (read.text.as_str().into(), read.hash, misread::escaped_quote(&read))
                    }
                };
            let known =
                earlier.filter(|file| file.hash == hash).map_or(&[][..], |file| &file.outlines);
            let options = wanted
                .compilations
                .iter()
                .filter(|_| wanted.content != Content::Markup)
                .map(|id| &options[id.0 as usize]);
            Ok(SourceFile {
                path: wanted.path.to_owned(),
                relative_path: match earlier.filter(|_| has_same_projects) {
                    Some(file) => file.relative_path.clone(),
                    None => path::relative(&solution.directory, wanted.path),
                },
                outlines: outlines(&text, options, known),
                text,
                hash,
                code_page,
                escaped_quote,
                is_synthetic,
                is_generated: matches!(
                    wanted.content,
                    Content::Generated | Content::Built(_) | Content::FromSdk(_)
                ),
                origin: None,
                sharers: sharers(solution, &wanted.compilations),
                compilations: wanted.compilations.clone(),
                ids: Vec::new(),
                lines: OnceLock::new(),
            })
        };
        let results: Vec<Result<_, sharpsight_vfs::Error>> = wanted.par_iter().map(read).collect();

        let mut sources = Self { files: Vec::with_capacity(wanted.len()), ..Self::default() };
        for (wanted, result) in wanted.into_iter().zip(results) {
            match result {
                Ok(file) if wanted.content == Content::Markup => sources.markup.push(file),
                Ok(file) => sources.files.push(file),
                Err(error) => {
                    sources.unread.push(UnreadFile { error, compilations: wanted.compilations })
                }
            }
        }
        sources.markup.sort_by(|a, b| a.relative_path.cmp(&b.relative_path));
        let has_same_markup = |previous: &&Self| {
            has_same_projects
                && previous
                    .markup
                    .iter()
                    .map(|it| (&it.relative_path, it.hash))
                    .eq(sources.markup.iter().map(|it| (&it.relative_path, it.hash)))
        };
        sources.declared_by_markup = match previous.filter(has_same_markup) {
            Some(previous) => previous.declared_by_markup.clone(),
            None => sources.derive_declarations(solution, &options).into(),
        };
        sources.files.extend_from_slice(&sources.declared_by_markup);
        sources.sort_and_number(solution.compilations.len());
        Ok(sources)
    }

    fn derive_declarations(
        &self,
        solution: &Solution,
        options: &[ParseOptions],
    ) -> Vec<SourceFile> {
        let file = |Derived { text, origin, compilations }| {
            let (hash, text) = (content_hash(text.as_bytes()), text.into());
            let options = compilations.iter().map(|id| &options[id.0 as usize]);
            SourceFile {
                path: self.markup[origin.file].path.clone(),
                relative_path: self.markup[origin.file].relative_path.clone(),
                outlines: outlines(&text, options, &[]),
                text,
                hash,
                code_page: CodePage::UTF8,
                escaped_quote: None,
                is_synthetic: false,
                is_generated: false,
                origin: Some(origin),
                sharers: sharers(solution, &compilations),
                compilations,
                ids: Vec::new(),
                lines: OnceLock::new(),
            }
        };
        markup::derive(solution, &self.markup, None, |_| true).into_par_iter().map(file).collect()
    }

    /// Gives the documents of markup their bodies, which depend on what the model declares. One
    /// whose declarations would come out otherwise, as when a brace is missing, stays as it is.
    /// `affected` tells the compilations that see other declarations than they did in `previous`.
    pub fn add_markup_uses(
        &mut self,
        solution: &Solution,
        model: &Model,
        previous: Option<&Self>,
        affected: &[bool],
    ) {
        let earlier =
            previous.iter().flat_map(|sources| &sources.files).filter(|file| file.origin.is_some());
        let has_same_markup = previous
            .is_some_and(|it| Arc::ptr_eq(&it.declared_by_markup, &self.declared_by_markup));
        let (mut in_order, mut outdated) = (earlier.clone(), Vec::new());
        for file in self.files.iter_mut().filter(|file| file.origin.is_some()) {
            let is_unaffected =
                has_same_markup && !file.compilations.iter().any(|id| affected[id.0 as usize]);
            match in_order.next().filter(|_| is_unaffected) {
                Some(earlier) => file.clone_from(earlier),
                None => outdated.push(file),
            }
        }
        if outdated.is_empty() {
            return;
        }
        let earlier: FxHashMap<_, _> =
            earlier.map(|file| (file.hash, &file.outlines[..])).collect();
        let wanted: FxHashSet<_> = outdated.iter().map(|file| file.compilations[0]).collect();
        let derived = markup::derive(solution, &self.markup, Some(model), |id| wanted.contains(id));
        let by_first = derived
            .iter()
            .flat_map(|it| it.compilations.iter().map(move |&id| ((it.origin.file, id), it)));
        let derived: FxHashMap<_, _> = by_first.collect();
        outdated.into_par_iter().for_each(|file| {
            let Some(full) = file
                .origin
                .as_ref()
                .and_then(|origin| derived.get(&(origin.file, file.compilations[0])))
            else {
                return;
            };
            let (hash, text) = (content_hash(full.text.as_bytes()), full.text.as_str().into());
            let options: Vec<_> = file
                .compilations
                .iter()
                .map(|id| parse_options(&solution.compilations[id.0 as usize]))
                .collect();
            let outlines =
                outlines(&text, options.iter(), earlier.get(&hash).copied().unwrap_or_default());
            if outlines
                .iter()
                .zip(&file.outlines)
                .all(|(new, old)| new.outline_fingerprint() == old.outline_fingerprint())
            {
                (file.text, file.hash, file.outlines, file.origin) =
                    (text, hash, outlines, Some(full.origin.clone()));
            }
        });
    }

    fn sort_and_number(&mut self, compilation_count: usize) {
        // Files are large, and this sort moves each once.
        self.files.sort_by_cached_key(|file| file.relative_path.clone());
        self.unread.sort_by(|a, b| a.error.path.cmp(&b.error.path));
        let mut counts = vec![0; compilation_count];
        for file in &mut self.files {
            for &compilation in &file.compilations {
                let count = &mut counts[compilation.0 as usize];
                file.ids.push(FileId { compilation, index: *count });
                *count += 1;
            }
        }
    }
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

fn wanted_files(solution: &Solution) -> Vec<Wanted<'_>> {
    let mut wanted = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, compilation) in (0..).zip(&solution.compilations) {
        let code = compilation.files.iter().map(|path| (path, Content::Code));
        let code =
            code.chain(compilation.generated_files.iter().map(|path| (path, Content::Generated)));
        let code = code.chain(
            compilation
                .built_sources
                .iter()
                .map(|source| (&source.path, Content::Built(&source.text))),
        );
        let code = code.chain(
            compilation
                .sdk_sources
                .iter()
                .map(|source| (&source.path, Content::FromSdk(&source.text))),
        );
        let usings = compilation
            .global_usings
            .iter()
            .map(|source| (&source.path, Content::Synthetic(&source.text)));
        // A .proto file declares C# but cannot use any.
        let markup =
            compilation.markup_files.iter().filter(|file| file.kind != MarkupKind::Protobuf);
        for (path, content) in
            code.chain(usings).chain(markup.map(|file| (&file.path, Content::Markup)))
        {
            let position = *positions.entry((path.as_os_str(), content)).or_insert_with(|| {
                wanted.push(Wanted {
                    path,
                    content,
                    code_page: CodePage::UTF8,
                    compilations: Vec::new(),
                });
                wanted.len() - 1
            });
            let file = &mut wanted[position];
            file.compilations.push(CompilationId(index));
            if compilation.code_page != CodePage::UTF8 && file.code_page == CodePage::UTF8 {
                // Which kinds of markup the code page applies to is the solution's to say.
                file.code_page = if content == Content::Markup {
                    solution.code_page_of(path)
                } else {
                    compilation.code_page
                };
            }
        }
    }
    wanted
}

pub(crate) fn parse_options(compilation: &Compilation) -> ParseOptions {
    let language_version =
        LanguageVersion::parse(&compilation.language_version.to_string()).unwrap_or_default();
    ParseOptions { defines: compilation.defines.clone(), language_version }
}

fn outlines<'a>(
    text: &Arc<str>,
    options: impl Iterator<Item = &'a ParseOptions>,
    known: &[Arc<Tree>],
) -> Vec<Arc<Tree>> {
    let mut outlines: Vec<Arc<Tree>> = Vec::new();
    for options in options {
        let shared = outlines.iter().chain(known).find(|tree| tree.is_valid_for(options)).cloned();
        outlines.push(
            shared.unwrap_or_else(|| Arc::new(sharpsight_syntax::outline(text.clone(), options))),
        );
    }
    outlines
}
