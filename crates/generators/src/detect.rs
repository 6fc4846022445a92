//! Finds the generators of a compilation that have no model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_project::{Compilation, Package, Solution};
use sharpsight_vfs::{Vfs, path};

use crate::generator::{Generator, Knowledge};
use crate::vocabulary::Vocabulary;
use crate::{WrittenFile, catalog, is_modelled};

/// A generator's assembly refers to one of these, and to `ADD_SOURCE`. Each is a name in its
/// metadata, where a zero ends it.
const INTERFACES: [&str; 2] = ["IIncrementalGenerator\0", "ISourceGenerator\0"];
const ADD_SOURCE: &str = "AddSource\0";
/// How a package's targets add a source file.
const COMPILE_ITEMS: [&str; 2] = ["<Compile ", "ItemName=\"Compile\""];

/// Remembers what each package holds. A version of a package never changes, so snapshots share it.
#[derive(Default)]
pub struct Detector {
    by_package: Mutex<FxHashMap<PathBuf, Vec<Arc<Generator>>>>,
}

/// What detection reads.
pub(crate) struct Surroundings<'a> {
    pub solution: &'a Solution,
    pub disk: &'a Vfs,
    /// The written files of each compilation.
    pub files: &'a [Vec<WrittenFile>],
}

impl Detector {
    pub(crate) fn generators_of(
        &self,
        compilation: &Compilation,
        around: &Surroundings<'_>,
    ) -> Vec<Arc<Generator>> {
        let mut found: Vec<Arc<Generator>> = Vec::new();
        let mut may_miss_one = false;
        for package in &compilation.packages {
            if let Some(profile) = catalog::profile_of(&package.name) {
                if found.iter().all(|known| known.name != profile.name) {
                    found.push(Arc::new(Generator::new(profile.name, Knowledge::Profile(profile))));
                }
            } else if catalog::is_settled_package(&package.name) {
                continue;
            } else if let Some(folder) = &package.directory {
                found.extend(self.of_package(package, folder, around.disk));
            } else {
                may_miss_one |= !catalog::is_plain_package(&package.name);
            }
        }
        let projects = compilation.analyzer_projects.iter();
        found.extend(projects.filter_map(|project| of_project(project, around)).map(Arc::new));
        let files = compilation.analyzer_files.iter();
        found.extend(files.filter_map(|file| of_file(file, around.disk)).map(Arc::new));
        found.extend(build_steps(compilation).map(Arc::new));
        let interop = &catalog::INTEROP;
        found.push(Arc::new(Generator::new(interop.name, Knowledge::Profile(interop))));
        add_recorded(around.solution, compilation, &mut found);
        if may_miss_one {
            found.push(Arc::new(Generator::new("a missing package", Knowledge::MissingPackages)));
        }
        let of_attributes = "the generator of an undeclared attribute";
        found.push(Arc::new(Generator::new(of_attributes, Knowledge::UndeclaredAttributes)));
        found
    }

    fn of_package(&self, package: &Package, folder: &Path, disk: &Vfs) -> Vec<Arc<Generator>> {
        if let Some(known) = self.by_package.lock().get(folder) {
            return known.clone();
        }
        let analyzers = files_below(disk, &folder.join("analyzers"), "dll");
        let mut found = Vec::from_iter(of_assemblies(&package.name, &analyzers, disk));
        if adds_sources(folder, disk) {
            found.push(Generator::new(&package.name, Knowledge::BuildStep));
        }
        let found: Vec<_> = found.into_iter().map(Arc::new).collect();
        self.by_package.lock().insert(folder.to_owned(), found.clone());
        found
    }
}

fn files_below(disk: &Vfs, folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    disk.walk(folder, |_| true, |inside, name| files.push(inside.join(name)));
    files.retain(|file| path::has_extension(file, extension));
    files
}

fn file_stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn has_text(bytes: &[u8], text: &str) -> bool {
    memmem::find(bytes, text.as_bytes()).is_some()
}

/// The generator among some analyzers, if there is one.
fn of_assemblies(name: &str, files: &[PathBuf], disk: &Vfs) -> Option<Generator> {
    let mut assemblies: Vec<String> = Vec::new();
    let mut contents = Vec::new();
    // A package may have one assembly for each version of the compiler, and any of them will do.
    for file in files {
        let assembly = file_stem(file);
        let is_beside_the_point = assembly.ends_with(".resources") || assembly.contains("CodeFix");
        if is_beside_the_point || is_modelled(&assembly) || assemblies.contains(&assembly) {
            continue;
        }
        let Ok(bytes) = disk.read(file) else {
            return Some(Generator::new(name, Knowledge::Nothing));
        };
        assemblies.push(assembly);
        contents.push(bytes);
    }
    let has = |text: &str| contents.iter().any(|bytes| has_text(bytes, text));
    if !has(ADD_SOURCE) || !INTERFACES.into_iter().any(has) {
        return None;
    }
    let mut words = Vocabulary::default();
    for bytes in &contents {
        words.add_assembly(bytes);
    }
    Some(Generator { assemblies, ..Generator::new(name, Knowledge::Words(words)) })
}

/// An `Analyzer` item. One that does not exist yet may be built later.
fn of_file(file: &Path, disk: &Vfs) -> Option<Generator> {
    let name = file_stem(file);
    if !disk.is_file(file) && catalog::is_plain_package(&name) {
        return None;
    }
    of_assemblies(&name, &[file.to_owned()], disk)
}

fn adds_sources(package: &Path, disk: &Vfs) -> bool {
    let folders = ["build", "buildTransitive"].map(|folder| package.join(folder));
    let mut targets = folders.iter().flat_map(|folder| files_below(disk, folder, "targets"));
    targets.any(|file| {
        let bytes = disk.read(&file).unwrap_or_default();
        COMPILE_ITEMS.iter().any(|item| has_text(&bytes, item))
    })
}

/// A project that is referenced as an analyzer. Most of those are only analyzers.
fn of_project(path: &Path, around: &Surroundings<'_>) -> Option<Generator> {
    let project = around.solution.projects.iter().find(|project| project.path == path);
    let Some(&id) = project.and_then(|project| project.compilations.first()) else {
        return Some(Generator::new(file_stem(path), Knowledge::Nothing));
    };
    let compilation = around.solution.compilation(id);
    let libraries = compilation.project_references.iter().map(|to| to.compilation);
    let files: Vec<_> = libraries.chain([id]).flat_map(|id| &around.files[id.0]).collect();
    let names = INTERFACES.iter().chain([&ADD_SOURCE]).map(|name| name.trim_end_matches('\0'));
    if !files.iter().any(|file| names.clone().any(|name| file.outline.text().contains(name))) {
        return None;
    }
    let mut words = Vocabulary::default();
    for file in files {
        words.add_source(file.outline.text());
    }
    Some(Generator {
        assemblies: vec![compilation.assembly_name.clone()],
        is_solutions_own: true,
        ..Generator::new(file_stem(path), Knowledge::Words(words))
    })
}

/// Adds the generators that only the last build shows, such as those that an SDK brings.
fn add_recorded(solution: &Solution, compilation: &Compilation, found: &mut Vec<Arc<Generator>>) {
    let Some(record) = &compilation.build else { return };
    for assembly in record.outputs.iter().map(|output| &output.generator) {
        let is_known = is_modelled(assembly) || found.iter().any(|known| known.is_in(assembly));
        // One that the project file would have shown has been taken out of it.
        let is_removed =
            catalog::PROFILES.iter().any(|it| catalog::matches_any(it.assemblies, assembly))
                || solution.compilations.iter().any(|other| other.assembly_name == *assembly);
        if !assembly.is_empty() && !is_known && !is_removed {
            let unknown = Generator::new(assembly, Knowledge::Nothing);
            found.push(Arc::new(Generator { assemblies: vec![assembly.clone()], ..unknown }));
        }
    }
}

/// The signs of code that comes from neither a package nor an analyzer.
fn build_steps(compilation: &Compilation) -> impl Iterator<Item = Generator> {
    let mut names = Vec::new();
    if let Some(file) = compilation.missing_files.first() {
        names.push(format!("the build step that writes {}.cs", file_stem(file)));
    }
    names.extend(compilation.sdks.iter().filter(|sdk| !catalog::is_settled_sdk(sdk)).cloned());
    if compilation.framework.contains("-android") {
        names.push("the Android SDK".to_owned());
    }
    names.into_iter().map(|name| Generator::new(name, Knowledge::BuildStep))
}
