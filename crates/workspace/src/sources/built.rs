//! Adds to the sources those files of the last build's output that still hold.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_generators::{LastBuilds, WrittenFile};
use sharpsight_semantic::CompilationId;

use super::{Sources, outlines};
use crate::SourceFile;
use crate::reader::Reader;

/// How a new snapshot decides which output holds.
pub(crate) enum Freshness {
    /// It compares its files with the build's record.
    ByRecord,
    /// The same, unless no declaration differs from the previous snapshot's. Generators read
    /// declarations, so that snapshot's judgment then stands.
    ByDeclarations,
    /// The previous snapshot's judgment stands, and these generated files get another text.
    Kept(FxHashMap<PathBuf, String>),
}

impl Sources {
    /// Compares the written files with those of the last builds, unless the reader's
    /// [`Freshness`] lets the previous snapshot's comparison stand.
    pub(super) fn last_builds(
        &self,
        reader: &Reader,
        previous: Option<&Self>,
        has_same_declarations: bool,
    ) -> Arc<LastBuilds> {
        let previous = previous.and_then(|previous| previous.last_builds.as_ref());
        let is_kept = match reader.freshness {
            Freshness::ByRecord => false,
            Freshness::ByDeclarations => has_same_declarations,
            Freshness::Kept(_) => true,
        };
        if is_kept && let Some(previous) = previous {
            return previous.clone();
        }
        // The read makes a running server notice when an analyzer is built again.
        for compilation in &self.solution.compilations {
            for file in compilation.loose_analyzer_files() {
                let _ = reader.view.read(file);
            }
        }
        let mut written = vec![Vec::new(); self.solution.compilations.len()];
        for file in self.files.iter().filter(|file| file.is_written_csharp()) {
            for (id, outline) in file.compilations.iter().zip(&file.outlines) {
                let (path, outline) = (file.path.clone(), outline.clone());
                written[id.0 as usize].push(WrittenFile { path, hash: file.hash, outline });
            }
        }
        let (solution, disk) = (self.solution.clone(), reader.view.fresh());
        Arc::new(LastBuilds::new(solution, disk, written, previous.map(Arc::as_ref)))
    }

    pub(super) fn built_files(
        &self,
        last_builds: &LastBuilds,
        reader: &Reader,
        previous: Option<&Self>,
    ) -> Vec<SourceFile> {
        let earlier = previous.iter().flat_map(|previous| &previous.files);
        let earlier = earlier.filter(|file| file.is_generated && !file.is_synthetic);
        let known_outlines: FxHashMap<_, _> =
            earlier.map(|file| (file.hash, &file.outlines[..])).collect();
        let of_compilation = |index| {
            let id = CompilationId(index);
            let mut files = Vec::new();
            for output in last_builds.current_outputs(id) {
                let text = match &reader.freshness {
                    Freshness::Kept(texts) => texts.get(&output.path).unwrap_or(&output.text),
                    _ => &output.text,
                };
                let file = SourceFile::of_text(&output.path, self.relative(&output.path), text);
                let known = known_outlines.get(&file.hash).copied().unwrap_or_default();
                files.push(SourceFile {
                    is_generated: true,
                    outlines: outlines(&file.text, &[id], &self.parse_options, known),
                    compilations: vec![id],
                    ..file
                });
            }
            files
        };
        let count = self.solution.compilations.len() as u32;
        (0..count).into_par_iter().flat_map_iter(of_compilation).collect()
    }
}
