//! Reads and outlines a solution's files, in parallel and each as few times as its compilations
//! allow.

mod built;
mod derived;
mod modelled;
mod wanted;

use std::ffi::OsStr;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_generators::{LastBuilds, State};
use sharpsight_project::{Compilation, Solution};
use sharpsight_semantic::{CompilationId, FileId, Model};
use sharpsight_syntax::{LanguageVersion, ParseOptions, Tree};
use sharpsight_vfs::content_hash;

pub(crate) use self::built::Freshness;
use self::modelled::{FromFiles, FromSymbols};
use self::wanted::{Content, Wanted, wanted_files};
use crate::assemblies::Assemblies;
use crate::reader::Reader;
use crate::source_file::sharers;
use crate::{SourceFile, UnreadFile, WorkspaceError, misread};

const MAX_FILES: usize = 200_000;

/// The files of one snapshot. Each list is in order of path.
#[derive(Clone)]
pub(crate) struct Sources {
    pub files: Vec<SourceFile>,
    pub markup: Vec<SourceFile>,
    pub unread: Vec<UnreadFile>,
    /// The C# that the markup declares, before it gets its bodies. Snapshots share it while markup
    /// and projects are unchanged.
    declared_by_markup: Arc<[SourceFile]>,
    pub from_files: Arc<FromFiles>,
    pub from_symbols: Arc<FromSymbols>,
    /// It is set once the generated files have been added.
    last_builds: Option<Arc<LastBuilds>>,
    /// For each [`FileId`], by compilation and index, its position in `files`.
    positions: Vec<Vec<usize>>,
    solution: Arc<Solution>,
    /// The options of each compilation.
    parse_options: Vec<ParseOptions>,
}

/// What is left from adding the generated files.
pub(crate) struct Generated {
    /// The model that was made of the files before that, if a generator's model needed one.
    pub draft: Option<Model>,
    pub state: State,
}

impl Sources {
    pub fn read(
        solution: &Arc<Solution>,
        reader: &Reader,
        previous: Option<&Self>,
    ) -> Result<Self, WorkspaceError> {
        let wanted = wanted_files(solution);
        if wanted.len() > MAX_FILES {
            return Err(WorkspaceError::TooManyFiles { count: wanted.len(), limit: MAX_FILES });
        }
        let mut sources = Self {
            files: Vec::with_capacity(wanted.len()),
            markup: Vec::new(),
            unread: Vec::new(),
            declared_by_markup: Arc::default(),
            from_files: Arc::default(),
            from_symbols: Arc::default(),
            last_builds: None,
            positions: Vec::new(),
            solution: solution.clone(),
            parse_options: solution.compilations.iter().map(parse_options).collect(),
        };

        let earlier = Earlier::new(previous, solution);
        let results: Vec<_> =
            wanted.par_iter().map(|wanted| sources.read_file(wanted, reader, &earlier)).collect();
        for (Wanted { content, compilations, .. }, result) in wanted.into_iter().zip(results) {
            match result {
                Ok(file) if content == Content::Markup => sources.markup.push(file),
                Ok(file) => sources.files.push(file),
                Err(error) => sources.unread.push(UnreadFile { error, compilations }),
            }
        }

        sources.markup.sort_by(|a, b| a.relative_path.cmp(&b.relative_path));
        sources.unread.sort_by(|a, b| a.error.path.cmp(&b.error.path));
        sources.add_markup_declarations(previous);
        sources.add_models_of_files(reader, previous);
        sources.assign_ids();
        Ok(sources)
    }

    /// Adds what source generators declare, from their models and from the last builds. `earlier`
    /// is the previous snapshot's model.
    pub fn add_generated(
        &mut self,
        reader: &Reader,
        assemblies: &Assemblies,
        previous: Option<&Self>,
        earlier: Option<&Model>,
    ) -> Generated {
        let count = self.files.len();
        let draft = self.add_models_of_symbols(assemblies, previous, earlier);
        let has_same_declarations = previous
            .is_some_and(|previous| Arc::ptr_eq(&previous.from_symbols, &self.from_symbols));
        let last_builds = self.last_builds(reader, previous, has_same_declarations);
        let built = self.built_files(&last_builds, reader, previous);
        self.files.extend(built);
        self.last_builds = Some(last_builds.clone());
        if self.files.len() > count {
            self.assign_ids();
        }

        let gaps = self.from_files.stage.gaps.iter().chain(&self.from_symbols.stage.gaps);
        let gaps = gaps.map(|gap| (gap.compilation, format!("{} ({})", gap.generator, gap.cause)));
        Generated { draft, state: State::new(&self.solution, last_builds, gaps) }
    }

    /// The outlines of each compilation's files, in order of their ids.
    pub fn outlines_by_compilation(&self) -> Vec<Vec<Arc<Tree>>> {
        let mut by_compilation = vec![Vec::new(); self.solution.compilations.len()];
        for (id, _, outline) in self.compiled() {
            by_compilation[id.compilation.0 as usize].push(outline.clone());
        }
        by_compilation
    }

    /// Each file of each compilation, in order of their ids, with its position among all files.
    pub fn compiled(&self) -> impl Iterator<Item = (FileId, usize, &Arc<Tree>)> {
        (0..).zip(&self.positions).flat_map(move |(compilation, positions)| {
            positions.iter().filter_map(move |&position| {
                let file = &self.files[position];
                let mut versions = file.ids.iter().zip(&file.outlines);
                let (&id, outline) = versions.find(|(id, _)| id.compilation.0 == compilation)?;
                Some((id, position, outline))
            })
        })
    }

    fn read_file<'a>(
        &self,
        wanted: &Wanted<'a>,
        reader: &Reader,
        earlier_files: &Earlier<'a>,
    ) -> Result<SourceFile, sharpsight_vfs::Error> {
        let earlier = earlier_files.version_of(wanted);
        let (text, hash, escaped_quote) = if let Some(text) = wanted.content.text() {
            (text.into(), content_hash(text.as_bytes()), None)
        } else if let Some(earlier) = earlier
            && reader.is_unchanged(wanted.path)
        {
            (earlier.text.clone(), earlier.hash, earlier.escaped_quote)
        } else {
            let read = reader.view.read_source_in(wanted.path, wanted.code_page)?;
            (read.text.as_str().into(), read.hash, misread::escaped_quote(&read))
        };

        let known_outlines: &[_] = match earlier {
            Some(earlier) if earlier.hash == hash => &earlier.outlines,
            _ => &[],
        };
        let outlines = match wanted.content {
            Content::Markup => Vec::new(),
            _ => outlines(&text, &wanted.compilations, &self.parse_options, known_outlines),
        };
        let relative_path = match earlier {
            Some(earlier) if earlier_files.has_same_solution => earlier.relative_path.clone(),
            _ => self.relative(wanted.path),
        };
        Ok(SourceFile {
            path: wanted.path.to_owned(),
            relative_path,
            text,
            hash,
            code_page: wanted.code_page,
            escaped_quote,
            is_synthetic: wanted.content.is_synthetic(),
            is_generated: wanted.content.is_generated(),
            origin: None,
            derivation: None,
            compilations: wanted.compilations.clone(),
            sharers: sharers(&self.solution, &wanted.compilations),
            ids: Vec::new(),
            outlines,
            markup_lines: OnceLock::new(),
        })
    }

    /// Numbers the files of each compilation from zero, in MSBuild's order: by path, whatever the
    /// case. That decides at which part of a partial type an error is reported.
    fn assign_ids(&mut self) {
        // A `SourceFile` is large, and this sort moves each only once.
        self.files.par_sort_by_cached_key(|file| file.relative_path.clone());
        self.positions = vec![Vec::new(); self.solution.compilations.len()];
        let mut order: Vec<usize> = (0..self.files.len()).collect();
        order.par_sort_by_cached_key(|&position| {
            self.files[position].relative_path.to_ascii_uppercase()
        });
        for position in order {
            let file = &mut self.files[position];
            file.ids.clear();
            for &compilation in &file.compilations {
                let positions = &mut self.positions[compilation.0 as usize];
                file.ids.push(FileId { compilation, index: positions.len() as u32 });
                positions.push(position);
            }
        }
    }
}

/// The files of the previous snapshot, without those from markup and from a build's output.
struct Earlier<'a> {
    /// The key is the path and whether the file is synthetic, since the disk may have a real file
    /// at the path of a synthetic one.
    files: FxHashMap<(&'a OsStr, bool), &'a SourceFile>,
    has_same_solution: bool,
}

impl<'a> Earlier<'a> {
    fn new(previous: Option<&'a Sources>, solution: &Arc<Solution>) -> Self {
        let Some(previous) = previous else {
            return Self { files: FxHashMap::default(), has_same_solution: false };
        };
        let files = previous.files.iter().chain(&previous.markup);
        let files =
            files.filter(|file| file.origin.is_none() && (file.is_synthetic || !file.is_generated));
        Self {
            files: files.map(|file| ((file.path.as_os_str(), file.is_synthetic), file)).collect(),
            has_same_solution: Arc::ptr_eq(&previous.solution, solution),
        }
    }

    /// The earlier version of a file, if it was decoded in the same way.
    fn version_of(&self, wanted: &Wanted<'a>) -> Option<&'a SourceFile> {
        let file = *self.files.get(&(wanted.path.as_os_str(), wanted.content.is_synthetic()))?;
        (file.code_page == wanted.code_page).then_some(file)
    }
}

pub(crate) fn parse_options(compilation: &Compilation) -> ParseOptions {
    let language_version =
        LanguageVersion::parse(&compilation.language_version.to_string()).unwrap_or_default();
    ParseOptions { defines: compilation.defines.clone(), language_version }
}

/// The outline of a text in each of some compilations; `known` are earlier outlines of that text.
///
/// The text is parsed again only where the options matter to it. A file with no `#if` is parsed
/// once, however many frameworks its project targets.
fn outlines(
    text: &Arc<str>,
    compilations: &[CompilationId],
    options_by_compilation: &[ParseOptions],
    known: &[Arc<Tree>],
) -> Vec<Arc<Tree>> {
    let mut outlines: Vec<Arc<Tree>> = Vec::new();
    for compilation in compilations {
        let options = &options_by_compilation[compilation.0 as usize];
        let outline = match outlines.iter().chain(known).find(|tree| tree.is_valid_for(options)) {
            Some(shared) => shared.clone(),
            None => Arc::new(sharpsight_syntax::outline(text.clone(), options)),
        };
        outlines.push(outline);
    }
    outlines
}
