//! The C# documents that stand for a solution's Razor and XAML files.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_markup::{Document, File, Position, Presentation, Project, SpanMap, Types};
use sharpsight_project::{Compilation, Solution};
use sharpsight_semantic::{CompilationId, Model};
use sharpsight_vfs::path;

use crate::SourceFile;
use crate::markup_types::ModelTypes;

/// What a generated document was derived from. Files are known by their positions in
/// [`crate::Snapshot::markup`].
#[derive(Clone, PartialEq)]
pub struct Origin {
    /// Its own markup file. Some of its text may come from others, which that one imports.
    pub file: usize,
    pub map: SpanMap,
}

impl Origin {
    /// Whether a word at an offset of its own markup file may name a symbol, though nothing binds
    /// it.
    pub fn is_in_doubt(&self, offset: u32) -> bool {
        self.map.is_in_doubt(Position { file: self.file, offset })
    }

    /// Where the document has the text at an offset of its own markup file.
    pub fn generated_offset(&self, offset: u32) -> Option<u32> {
        self.map.to_generated(Position { file: self.file, offset })
    }
}

pub(crate) struct Derived {
    pub text: String,
    pub origin: Origin,
    pub compilations: Vec<CompilationId>,
}

/// One document for all the compilations in which a file comes out the same. Without a model it has
/// only declarations.
pub(crate) fn derive(
    solution: &Solution,
    markup: &[SourceFile],
    model: Option<&Model>,
    is_wanted: impl Fn(&CompilationId) -> bool,
) -> Vec<Derived> {
    let mut members = vec![Vec::new(); solution.compilations.len()];
    for (position, file) in markup.iter().enumerate() {
        for id in file.compilations.iter().filter(|id| is_wanted(id)) {
            members[id.0 as usize].push(position);
        }
    }
    let of_compilation = |(index, (compilation, members)): (usize, (_, &Vec<_>))| {
        let types = model.map(|model| ModelTypes::new(model, CompilationId(index as u32)));
        documents(solution, compilation, markup, members, types.as_ref().map(|types| types as _))
    };
    let documents: Vec<_> =
        solution.compilations.par_iter().zip(&members).enumerate().map(of_compilation).collect();

    let mut by_file: FxHashMap<usize, Vec<Derived>> = FxHashMap::default();
    for (index, documents) in (0..).zip(documents) {
        for (text, origin) in documents {
            let versions = by_file.entry(origin.file).or_default();
            match versions.iter_mut().find(|known| known.text == text && known.origin == origin) {
                Some(known) => known.compilations.push(CompilationId(index)),
                None => versions.push(Derived {
                    text,
                    origin,
                    compilations: vec![CompilationId(index)],
                }),
            }
        }
    }
    by_file.into_values().flatten().collect()
}

fn documents(
    solution: &Solution,
    compilation: &Compilation,
    markup: &[SourceFile],
    members: &[usize],
    types: Option<&dyn Types>,
) -> Vec<(String, Origin)> {
    let folder = &solution.project(compilation.project).folder;
    let paths: Vec<_> =
        members.iter().map(|&position| path::relative(folder, &markup[position].path)).collect();
    let files = members.iter().zip(&paths).map(|(&position, path)| {
        // A file from outside the project counts as if it lay in the project's folder.
        let path =
            if path.starts_with("../") { path.rsplit('/').next().unwrap_or(path) } else { path };
        File { path, text: &markup[position].text }
    });
    let project =
        Project::new(&compilation.root_namespace, presentation(compilation), files.collect());
    // Without an SDK, views are compiled only when the site runs.
    let is_compiled =
        |&index: &usize| !compilation.sdks.is_empty() || !paths[index].ends_with(".cshtml");
    let document = |index: usize| {
        let Document { text, map } = project.document(index, types)?;
        Some((text, Origin { file: members[index], map: map.renumbered(|file| members[file]) }))
    };
    (0..members.len()).into_par_iter().filter(is_compiled).filter_map(document).collect()
}

fn presentation(compilation: &Compilation) -> Presentation {
    let has = |name: &str| {
        compilation.packages.iter().any(|package| package.name.eq_ignore_ascii_case(name))
    };
    if has("Microsoft.NETCore.UniversalWindowsPlatform") {
        Presentation::Uwp
    } else if has("Microsoft.WindowsAppSDK") || has("Uno.WinUI") {
        Presentation::WinUi
    } else {
        Presentation::Wpf
    }
}
