//! The packages and projects that give a compilation its analyzers and generators.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::memmem;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_project::{Compilation, CompilationId, Package, Solution};
use sharpsight_vfs::{Stamp, Vfs, path};

use super::changes::is_later;
use super::pdb::LastBuild;
use super::{compiled_files, outputs};

/// Remembers what it learns of each, since many compilations share them.
pub(super) struct Analyzers<'a> {
    files: &'a Vfs,
    solution: &'a Solution,
    reads_files: Mutex<FxHashMap<PathBuf, bool>>,
    /// For each compilation that has a PDB, its stamp and whether the sources are still those.
    builds: Vec<OnceLock<Option<(Stamp, bool)>>>,
}

/// The compilation's packages that have analyzers, each with the folder that holds them.
pub(super) fn analyzer_packages<'a>(
    files: &'a Vfs,
    compilation: &'a Compilation,
) -> impl Iterator<Item = (&'a Package, PathBuf)> {
    compilation.packages.iter().filter_map(|package| {
        let folder = package.directory.as_ref()?.join("analyzers");
        // A package never changes, so this need not be watched.
        files.stamp(&folder).map(|_| (package, folder))
    })
}

impl<'a> Analyzers<'a> {
    pub fn new(files: &'a Vfs, solution: &'a Solution) -> Self {
        let builds = solution.compilations.iter().map(|_| OnceLock::new()).collect();
        Self { files, solution, reads_files: Mutex::default(), builds }
    }

    /// The compilations of the projects that run as its analyzers, and those that they reference.
    pub fn projects(&self, compilation: &Compilation) -> Vec<CompilationId> {
        let mut found = Vec::new();
        for file in &compilation.analyzer_projects {
            let is_it =
                |own: &Path| path::same_name(&path::to_slashes(own), &path::to_slashes(file));
            let project = self.solution.projects.iter().find(|project| is_it(&project.path));
            for &id in project.iter().flat_map(|project| &project.compilations) {
                let references = &self.solution.compilation(id).project_references;
                found.push(id);
                found.extend(references.iter().map(|reference| reference.compilation));
            }
        }
        found
    }

    /// Whether a generator's own sources may be others than in a build at that time. Its PDB tells,
    /// unless it was built again afterwards.
    pub fn has_changed_since(&self, id: CompilationId, built: Stamp) -> bool {
        let generator = self.solution.compilation(id);
        match self.builds[id.0].get_or_init(|| self.compare_with_build(generator)) {
            Some((stamp, is_same)) if !is_later(*stamp, built) => !is_same,
            _ => generator.files.iter().any(|file| {
                let stamp = self.files.read(file).ok().and_then(|_| self.files.stamp(file));
                stamp.is_none_or(|stamp| is_later(stamp, built))
            }),
        }
    }

    fn compare_with_build(&self, generator: &Compilation) -> Option<(Stamp, bool)> {
        let build = LastBuild::read(self.files, generator)?;
        let project = &self.solution.project(generator.project).path;
        let (mut unseen, mut is_same) = (compiled_files(generator), true);
        for source in build.sources(project, generator) {
            if unseen.remove(source.path.as_path()) {
                let today = self.files.read(&source.path);
                is_same &= today.is_ok_and(|bytes| source.checksum.matches(&bytes));
            } else if !source.path.starts_with(&generator.intermediate_directory) {
                is_same &= self.files.is_file(&source.path);
            }
        }
        Some((build.stamp, is_same && unseen.is_empty()))
    }

    /// Whether a generator of the compilation, other than the derived ones, may read additional
    /// files.
    pub fn any_reads_files(&self, compilation: &Compilation) -> bool {
        let projects = self.projects(compilation).into_iter();
        let own = projects.map(|id| self.solution.compilation(id).output_assembly.clone());
        let packages = analyzer_packages(self.files, compilation).map(|(_, folder)| folder);
        let named = compilation.analyzer_files.iter().cloned();
        own.chain(named).chain(packages).any(|place| {
            let known = self.reads_files.lock().get(&place).copied();
            let reads = known.unwrap_or_else(|| any_reads_files_at(&self.files.fresh(), &place));
            self.reads_files.lock().insert(place, reads);
            reads
        })
    }
}

/// `place` is an assembly or a folder of them. One that cannot be read may do anything.
fn any_reads_files_at(files: &Vfs, place: &Path) -> bool {
    let reads = |assembly: &Path| files.read(assembly).map_or(true, |it| asks_for_files(&it));
    if !files.is_dir(place) {
        return reads(place);
    }
    let mut assemblies = Vec::new();
    files.walk(
        place,
        |_| true,
        |folder, name| {
            let stem = name.strip_suffix(".dll").filter(|stem| !stem.ends_with(".resources"));
            if stem.is_some_and(|stem| !outputs::is_derived(stem)) {
                assemblies.push(folder.join(name));
            }
        },
    );
    assemblies.iter().any(|assembly| reads(assembly))
}

/// An assembly spells the name of each member that it calls. Plain analyzers have a property
/// `AdditionalFiles` too, but not on a `GeneratorExecutionContext`.
fn asks_for_files(assembly: &[u8]) -> bool {
    let names = |name: &str| memmem::find(assembly, name.as_bytes()).is_some();
    names("get_AdditionalTextsProvider")
        || names("get_AdditionalFiles") && names("GeneratorExecutionContext")
}
