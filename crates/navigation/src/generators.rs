//! Whether a build would add C# to a compilation that is not derived here.

use std::path::Path;
use std::sync::OnceLock;

use memchr::memmem;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_project::{AssemblyReference, MarkupKind, Package};
use sharpsight_semantic::CompilationId;
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use crate::location::inputs_of;

/// The starts of the names of packages that generate nothing, or only complete partial types that
/// have an attribute and partial members.
const HARMLESS: [&str; 14] = [
    "system.",
    "microsoft.extensions.",
    "microsoft.entityframeworkcore",
    "microsoft.sourcelink.",
    "microsoft.net.test.sdk",
    "microsoft.netframework.referenceassemblies",
    "microsoft.net.illink.tasks",
    "microsoft.codeanalysis.",
    "netstandard.library",
    "coverlet.",
    "minver",
    "xunit",
    "nunit",
    "mstest.",
];

/// What a source generator's assembly refers to.
const GENERATOR_MARKS: [&str; 2] = ["IIncrementalGenerator", "ISourceGenerator"];
/// How a package's build files add a source file.
const COMPILE_MARKS: [&str; 2] = ["<Compile ", "ItemName=\"Compile\""];

pub struct Generators<'s> {
    snapshot: &'s Snapshot,
    by_compilation: Vec<OnceLock<bool>>,
    by_package: Mutex<FxHashMap<&'s Path, bool>>,
}

impl<'s> Generators<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let by_compilation =
            snapshot.solution().compilations.iter().map(|_| OnceLock::new()).collect();
        Self { snapshot, by_compilation, by_package: Mutex::default() }
    }

    pub fn run_in(&self, id: CompilationId) -> bool {
        *self.by_compilation[id.0 as usize].get_or_init(|| {
            let inputs = inputs_of(self.snapshot, id);
            inputs.has_analyzer_projects
                || self.declares_freely(id)
                || inputs.packages.iter().any(|package| self.may_generate(package))
        })
    }

    /// Whether an assembly is that of a package which has a generator, and so may hold the
    /// attributes that it reads.
    pub fn may_read_attributes_of(&self, id: CompilationId, assembly: &str) -> bool {
        let family = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
        let inputs = inputs_of(self.snapshot, id);
        let file_name = format!("{assembly}.dll");
        let file = inputs.assembly_references.iter().find_map(|reference| match reference {
            AssemblyReference::File { path, .. } if path.ends_with(&file_name) => Some(path),
            _ => None,
        });
        let holds_it = |package: &&Package| {
            file.zip(package.directory.as_ref())
                .is_some_and(|(file, folder)| file.starts_with(folder))
        };
        // The attributes and the generator are often two packages, such as `Acme.Abstractions` and
        // `Acme.Generator`.
        let Some(home) = inputs.packages.iter().find(holds_it) else { return false };
        inputs.packages.iter().any(|package| {
            family(&package.name) == family(&home.name) && self.may_generate(package)
        })
    }

    /// Whether a build adds types whose names and namespaces the user chose.
    pub fn declares_freely(&self, id: CompilationId) -> bool {
        let inputs = inputs_of(self.snapshot, id);
        !inputs.missing_files.is_empty()
            || inputs.markup_files.iter().any(|file| file.kind == MarkupKind::Protobuf)
    }

    fn may_generate(&self, package: &'s Package) -> bool {
        let name = package.name.to_lowercase();
        if HARMLESS.iter().any(|start| name.starts_with(start)) {
            return false;
        }
        let Some(folder) = &package.directory else { return !name.contains("analyzer") };
        let mut known = self.by_package.lock();
        *known.entry(folder).or_insert_with(|| self.holds_generator(folder))
    }

    fn holds_generator(&self, package: &Path) -> bool {
        let view = self.snapshot.disk();
        let mut files = Vec::new();
        for folder in ["analyzers", "build", "buildTransitive"] {
            view.walk(
                &package.join(folder),
                |_| true,
                |inside, name| files.push((folder, inside.join(name))),
            );
        }
        files.into_iter().any(|(folder, file)| {
            let marks = match folder {
                "analyzers" if path::has_extension(&file, "dll") => GENERATOR_MARKS,
                _ if path::has_extension(&file, "targets") => COMPILE_MARKS,
                _ => return false,
            };
            view.read(&file).map_or(true, |bytes| {
                marks.iter().any(|mark| memmem::find(&bytes, mark.as_bytes()).is_some())
            })
        })
    }
}
