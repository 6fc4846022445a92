//! Lists the files that a solution's compilations want, each once however many share it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use sharpsight_project::{Compilation, Solution};
use sharpsight_semantic::CompilationId;
use sharpsight_vfs::CodePage;

/// What kind of file it is, with its text if that does not come from the disk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Content<'a> {
    Code,
    /// It stands for the file of global usings that a build would write.
    GlobalUsings(&'a str),
    /// It stands for a file that the SDK would write. It declares symbols, which no edit may touch.
    FromSdk(&'a str),
    Markup,
}

impl<'a> Content<'a> {
    /// The text, unless it has to be read from the disk.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::GlobalUsings(text) | Self::FromSdk(text) => Some(text),
            Self::Code | Self::Markup => None,
        }
    }

    pub fn is_synthetic(self) -> bool {
        matches!(self, Self::GlobalUsings(_) | Self::FromSdk(_))
    }

    pub fn is_generated(self) -> bool {
        matches!(self, Self::FromSdk(_))
    }
}

/// A file to read, and the compilations that want it.
pub(super) struct Wanted<'a> {
    pub path: &'a Path,
    pub content: Content<'a>,
    pub code_page: CodePage,
    pub compilations: Vec<CompilationId>,
}

pub(super) fn wanted_files(solution: &Solution) -> Vec<Wanted<'_>> {
    let mut wanted = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, compilation) in (0..).zip(&solution.compilations) {
        for (path, content) in files_of(compilation) {
            let position = *positions.entry((path.as_os_str(), content)).or_insert(wanted.len());
            if position == wanted.len() {
                let code_page = CodePage::UTF8;
                wanted.push(Wanted { path, content, code_page, compilations: Vec::new() });
            }
            let file = &mut wanted[position];
            file.compilations.push(CompilationId(index));

            // A file is read only once, so the first project that sets a code page decides.
            if compilation.code_page != CodePage::UTF8 && file.code_page == CodePage::UTF8 {
                file.code_page = match content {
                    // The solution knows to which kinds of markup a code page applies.
                    Content::Markup => solution.code_page_of(path),
                    _ => compilation.code_page,
                };
            }
        }
    }
    wanted
}

fn files_of(compilation: &Compilation) -> impl Iterator<Item = (&PathBuf, Content<'_>)> {
    let Compilation { files, sdk_sources, global_usings, markup_files, .. } = compilation;
    let code = files.iter().map(|path| (path, Content::Code));
    let from_sdk = sdk_sources.iter().map(|file| (&file.path, Content::FromSdk(&file.text)));
    let usings = global_usings.iter().map(|file| (&file.path, Content::GlobalUsings(&file.text)));
    let markup = markup_files.iter().map(|file| (&file.path, Content::Markup));
    code.chain(from_sdk).chain(usings).chain(markup)
}
