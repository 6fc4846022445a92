//! Which files of the last build's output still hold.
//!
//! A build's record has the checksum of each source, so it tells which files have changed, but not
//! how. `outdated` judges what those changes touch. An outdated file is not compiled, and only
//! hints at the names that the next build may declare and use.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_project::{BuildOutput, BuildRecord, Checksum, Solution};
use sharpsight_semantic::CompilationId;
use sharpsight_syntax::{Name, ParseOptions, Tree};
use sharpsight_vfs::{Vfs, content_hash};

use crate::Generator;
use crate::detect::{Detector, Surroundings};
use crate::outdated::{Edits, Touched, is_constant, type_names};

/// A C# file that someone wrote, as it is today.
#[derive(Clone)]
pub struct WrittenFile {
    pub path: PathBuf,
    /// The hash of its bytes.
    pub hash: u64,
    pub outline: Arc<Tree>,
}

/// How the sources of a solution compare with those of its last builds. All is worked out on
/// demand.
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
    /// The files that are edited, new or gone since its own last build.
    changed: OnceLock<FxHashSet<PathBuf>>,
    outputs: OnceLock<Outputs>,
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

    fn all_outputs(&self, id: CompilationId) -> &[BuildOutput] {
        self.record(id).map_or(&[], |record| &record.outputs)
    }

    /// The generated files that are compiled with today's source.
    pub fn current_outputs(&self, id: CompilationId) -> impl Iterator<Item = &BuildOutput> {
        let all = self.all_outputs(id);
        self.outputs(id).current.iter().map(|&position| &all[position])
    }

    /// The outlines of a generator's files that are no longer compiled.
    pub(crate) fn outdated_outputs<'a>(
        &'a self,
        id: CompilationId,
        generator: &'a Generator,
    ) -> impl Iterator<Item = &'a Tree> {
        let (all, outdated) = (self.all_outputs(id), self.outputs(id).outdated.iter());
        outdated.filter(|(at, _)| generator.is_in(&all[*at].generator)).map(|(_, outline)| outline)
    }

    /// How much of a generator's output is outdated.
    pub(crate) fn touched(&self, id: CompilationId, generator: &Generator) -> Touched {
        let Some(record) = self.record(id) else { return Touched::Everything };
        if self.has_other_changes(id, generator) {
            return Touched::Everything;
        }
        if visible_from(&self.solution, id).all(|seen| self.changed(seen).is_empty()) {
            return Touched::Nothing;
        }
        let own = record.outputs.iter().filter(|output| generator.is_in(&output.generator));
        let outlines: Vec<_> = own.map(|output| self.outline(id, output)).collect();
        self.edits(id).touch(generator, &Vec::from_iter(&outlines))
    }

    /// Whether something besides source may have changed, such as the generator itself.
    fn has_other_changes(&self, id: CompilationId, generator: &Generator) -> bool {
        self.record(id).is_none_or(|record| {
            // Only the record shows an opaque generator, so an edit to the project may remove it.
            let may_be_removed = generator.is_opaque() && record.is_project_edited;
            record.other_inputs_changed || record.sources.is_empty() || may_be_removed
        })
    }

    pub(crate) fn has_changed(&self, id: CompilationId, path: &Path) -> bool {
        self.changed(id).contains(path)
    }

    fn edits(&self, id: CompilationId) -> Edits<'_> {
        let mut edits = Edits::default();
        for seen in visible_from(&self.solution, id) {
            let (changed, mut found) = (self.changed(seen), 0);
            for file in &self.files[seen.0 as usize] {
                edits.all.push(&file.outline);
                if changed.contains(&file.path) {
                    found += 1;
                    edits.changed.push(&file.outline);
                    edits.names.extend(type_names(&file.outline));
                }
            }
            edits.has_removed_file |= found < changed.len();
            let stems = changed.iter().filter_map(|path| path.file_prefix()?.to_str());
            edits.names.extend(stems.map(Name::from));
        }
        edits
    }

    fn changed(&self, id: CompilationId) -> &FxHashSet<PathBuf> {
        self.by_compilation[id.0 as usize].changed.get_or_init(|| {
            let mut changed = FxHashSet::default();
            let Some(record) = self.record(id) else { return changed };
            let mut recorded: FxHashMap<&Path, &Checksum> =
                record.sources.iter().map(|source| (&*source.path, &source.checksum)).collect();
            for file in &self.files[id.0 as usize] {
                let checksum = recorded.remove(&*file.path);
                if !checksum.is_some_and(|checksum| self.has_checksum(file, checksum)) {
                    changed.insert(file.path.clone());
                }
            }
            let is_csharp = |path: &&Path| sharpsight_vfs::path::has_extension(path, "cs");
            changed.extend(recorded.into_keys().filter(is_csharp).map(Path::to_owned));
            changed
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
            let mut by_assembly = FxHashMap::default();
            let edits = OnceLock::new();
            for (position, output) in self.all_outputs(id).iter().enumerate() {
                // A build step cannot see symbols, and nothing says what else it reads.
                if output.generator.is_empty() {
                    outputs.current.push(position);
                    continue;
                }
                // The output of a generator that the project no longer has is of no use at all.
                let mut generators = self.generators(id).iter();
                let Some(generator) = generators.find(|it| it.is_in(&output.generator)) else {
                    continue;
                };
                let judge = || self.touched(id, generator);
                let touched = *by_assembly.entry(&output.generator).or_insert_with(judge);
                if touched == Touched::Nothing {
                    outputs.current.push(position);
                    continue;
                }
                let outline = self.outline(id, output);
                let is_outdated = match touched {
                    Touched::Everything => {
                        self.has_other_changes(id, generator) || !is_constant(generator, &outline)
                    }
                    _ => edits.get_or_init(|| self.edits(id)).outdate(generator, &outline),
                };
                if is_outdated {
                    outputs.outdated.push((position, outline));
                } else {
                    outputs.current.push(position);
                }
            }
            outputs
        })
    }

    fn outline(&self, id: CompilationId, output: &BuildOutput) -> Tree {
        let defines = self.solution.compilations[id.0 as usize].defines.clone();
        let options = ParseOptions { defines, ..ParseOptions::default() };
        sharpsight_syntax::outline(output.text.as_str(), &options)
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
