//! Which files of the last build's output still hold.
//!
//! A build's record has the checksum of each source, so it tells which files have changed, but not
//! how. A generated file is *outdated* if it mentions a type that one of those declares. After an
//! edit to `Car.cs`, that is the mapper that copies a `Car`, and not the one that copies an `Order`.
//! An outdated file is not compiled, so nothing ever rests on it. It only hints at the names that
//! the next build may declare and use.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_project::{BuildOutput, BuildRecord, Checksum, Solution};
use sharpsight_semantic::CompilationId;
use sharpsight_syntax::{Kind, Modifiers, Name, Node, ParseOptions, Shape, Tree};
use sharpsight_vfs::{Vfs, content_hash};

use crate::detect::{Detector, Surroundings};
use crate::{Generator, is_modelled};

/// A C# file that someone wrote, as it is today.
#[derive(Clone)]
pub struct WrittenFile {
    pub path: PathBuf,
    /// The hash of its bytes.
    pub hash: u64,
    pub outline: Arc<Tree>,
}

/// How the sources of a solution compare with those of its last builds. All is worked out on demand.
pub struct LastBuilds {
    solution: Arc<Solution>,
    disk: Vfs,
    /// The written files of each compilation.
    files: Vec<Vec<WrittenFile>>,
    detector: Arc<Detector>,
    /// Whether the bytes with some hash have some checksum. Snapshots share it.
    comparisons: Arc<Mutex<FxHashMap<(u64, Checksum), bool>>>,
    by_compilation: Vec<Lazy>,
}

#[derive(Default)]
struct Lazy {
    generators: OnceLock<Vec<Arc<Generator>>>,
    changes: OnceLock<Changes>,
    outputs: OnceLock<Outputs>,
}

/// What differs in one compilation since its own last build.
#[derive(Default)]
struct Changes {
    /// The files that are edited, new or gone.
    paths: FxHashSet<PathBuf>,
    /// The types that those declare. What they declared before is not known, so the names of the
    /// files are among these too.
    names: FxHashSet<Name>,
}

/// The last build's files, as positions in its record.
#[derive(Default)]
struct Outputs {
    current: Vec<usize>,
    outdated: Vec<(usize, Tree)>,
}

impl LastBuilds {
    /// `disk` must give the files that `files` were read from.
    pub fn new(
        solution: Arc<Solution>,
        disk: Vfs,
        files: Vec<Vec<WrittenFile>>,
        previous: Option<&Self>,
    ) -> Self {
        Self {
            by_compilation: files.iter().map(|_| Lazy::default()).collect(),
            solution,
            disk,
            files,
            detector: previous.map(|it| it.detector.clone()).unwrap_or_default(),
            comparisons: previous.map(|it| it.comparisons.clone()).unwrap_or_default(),
        }
    }

    pub(crate) fn record(&self, id: CompilationId) -> Option<&BuildRecord> {
        self.solution.compilations[id.0 as usize].build.as_ref()
    }

    pub(crate) fn generators(&self, id: CompilationId) -> &[Arc<Generator>] {
        self.by_compilation[id.0 as usize].generators.get_or_init(|| {
            let around =
                Surroundings { solution: &self.solution, disk: &self.disk, files: &self.files };
            self.detector.generators_of(&self.solution.compilations[id.0 as usize], &around)
        })
    }

    /// The generated files that are compiled with today's source.
    pub fn current_outputs(&self, id: CompilationId) -> impl Iterator<Item = &BuildOutput> {
        let all = self.record(id).map_or(&[][..], |record| &record.outputs);
        self.outputs(id).current.iter().map(|&position| &all[position])
    }

    /// The outlines of a generator's files that are no longer compiled.
    pub(crate) fn outdated_outputs<'a>(
        &'a self,
        id: CompilationId,
        generator: &'a Generator,
    ) -> impl Iterator<Item = &'a Tree> {
        let all = self.record(id).map_or(&[][..], |record| &record.outputs);
        let outdated = self.outputs(id).outdated.iter();
        outdated.filter(|(at, _)| generator.is_in(&all[*at].generator)).map(|(_, outline)| outline)
    }

    /// Whether something besides source may have changed, such as a generator itself.
    pub(crate) fn is_all_outdated(&self, id: CompilationId) -> bool {
        self.record(id)
            .is_none_or(|record| record.other_inputs_changed || record.sources.is_empty())
    }

    /// Whether any source of a compilation, or of a project that it references, has changed.
    pub(crate) fn has_changes(&self, id: CompilationId) -> bool {
        self.visible_changes(id).any(|changes| !changes.paths.is_empty())
    }

    pub(crate) fn has_changed(&self, id: CompilationId, path: &Path) -> bool {
        self.changes(id).paths.contains(path)
    }

    fn visible_changes(&self, id: CompilationId) -> impl Iterator<Item = &Changes> {
        visible_from(&self.solution, id).map(|id| self.changes(id))
    }

    fn changes(&self, id: CompilationId) -> &Changes {
        self.by_compilation[id.0 as usize].changes.get_or_init(|| {
            let mut changes = Changes::default();
            let Some(record) = self.record(id) else { return changes };
            let mut recorded: FxHashMap<&Path, &Checksum> =
                record.sources.iter().map(|source| (&*source.path, &source.checksum)).collect();
            for file in &self.files[id.0 as usize] {
                let checksum = recorded.remove(&*file.path);
                if !checksum.is_some_and(|checksum| self.has_checksum(file, checksum)) {
                    changes.paths.insert(file.path.clone());
                    changes.names.extend(types_in(&file.outline).map(|declared| declared.name));
                }
            }
            let is_csharp = |path: &&Path| sharpsight_vfs::path::has_extension(path, "cs");
            changes.paths.extend(recorded.into_keys().filter(is_csharp).map(Path::to_owned));
            let stems = changes.paths.iter().filter_map(|path| path.file_prefix()?.to_str());
            changes.names.extend(stems.map(Name::from));
            changes
        })
    }

    fn has_checksum(&self, file: &WrittenFile, checksum: &Checksum) -> bool {
        let key = (file.hash, checksum.clone());
        if let Some(&known) = self.comparisons.lock().get(&key) {
            return known;
        }
        // The file may have been written again since the snapshot read it.
        let bytes = self.disk.read(&file.path).ok();
        let Some(bytes) = bytes.filter(|bytes| content_hash(bytes) == file.hash) else {
            return false;
        };
        let matches = checksum.matches(&bytes);
        self.comparisons.lock().insert(key, matches);
        matches
    }

    fn outputs(&self, id: CompilationId) -> &Outputs {
        self.by_compilation[id.0 as usize].outputs.get_or_init(|| {
            let mut outputs = Outputs::default();
            let all = self.record(id).map_or(&[][..], |record| &record.outputs);
            let written_types = OnceLock::new();
            for (position, output) in all.iter().enumerate() {
                if is_modelled(&output.generator) {
                    continue;
                }
                match self.outline_if_outdated(id, output, &written_types) {
                    Some(outline) => outputs.outdated.push((position, outline)),
                    None => outputs.current.push(position),
                }
            }
            outputs
        })
    }

    fn outline_if_outdated(
        &self,
        id: CompilationId,
        output: &BuildOutput,
        written_types: &OnceLock<FxHashSet<Name>>,
    ) -> Option<Tree> {
        // A build step cannot see symbols, and nothing says what else it reads.
        if output.generator.is_empty() {
            return None;
        }
        let defines = self.solution.compilations[id.0 as usize].defines.clone();
        let options = ParseOptions { defines, ..ParseOptions::default() };
        let outline = || sharpsight_syntax::outline(output.text.as_str(), &options);
        if self.is_all_outdated(id) {
            return Some(outline());
        }
        if !self.has_changes(id) {
            return None;
        }
        let outline = outline();
        let mut changed_names = self.visible_changes(id).flat_map(|changes| &changes.names);
        if changed_names.any(|name| mentions(&outline, name)) {
            return Some(outline);
        }

        // A part of a type that neither the user nor the generator names has lost its source.
        let written_types = written_types.get_or_init(|| {
            let files = self.files[id.0 as usize].iter();
            files.flat_map(|file| types_in(&file.outline)).map(|declared| declared.name).collect()
        });
        let generator = self.generators(id).iter().find(|it| it.is_in(&output.generator));
        let is_orphan = |declared: DeclaredType| {
            declared.is_partial_at_top
                && !written_types.contains(&declared.name)
                && !generator.is_some_and(|generator| generator.owns_type(&declared.name))
        };
        let has_orphan = types_in(&outline).any(is_orphan);
        has_orphan.then_some(outline)
    }
}

/// A compilation, and the projects that it references.
pub(crate) fn visible_from(
    solution: &Solution,
    id: CompilationId,
) -> impl Iterator<Item = CompilationId> {
    let references = &solution.compilations[id.0 as usize].project_references;
    [id].into_iter().chain(references.iter().map(|to| CompilationId(to.compilation.0 as u32)))
}

/// Whether a file has an identifier.
pub(crate) fn mentions(outline: &Tree, name: &str) -> bool {
    let text = outline.text();
    let is_name_char = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |(at, _): (usize, &str)| {
        !text[..at].ends_with(is_name_char) && !text[at + name.len()..].starts_with(is_name_char)
    };
    outline.may_mention(name) && text.match_indices(name).any(is_whole)
}

struct DeclaredType {
    name: Name,
    /// Whether it is partial, and lies in no other type.
    is_partial_at_top: bool,
}

fn types_in(outline: &Tree) -> impl Iterator<Item = DeclaredType> {
    let is_nested = |node: Node| node.parent().is_some_and(|it| it.kind() == Kind::TypeDecl);
    outline.root().descendants().filter_map(move |node| match node.shape() {
        Shape::TypeDecl { name, modifiers, .. } => Some(DeclaredType {
            name: name.name(),
            is_partial_at_top: modifiers.contains(Modifiers::PARTIAL) && !is_nested(node),
        }),
        Shape::Delegate { name, .. } => {
            Some(DeclaredType { name: name.name(), is_partial_at_top: false })
        }
        _ => None,
    })
}
