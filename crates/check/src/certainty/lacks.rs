//! What the model of a compilation lacks, beside what a build would have.

use rustc_hash::FxHashSet;
use sharpsight_navigation::inputs_of;
use sharpsight_project::DiagnosticKind;
use sharpsight_semantic::{CompilationId, Fault, FileId, Name};
use sharpsight_workspace::Snapshot;

use super::{Doubt, Judge};

/// Warnings of the loader after which a compilation may lack files or references.
const PARTLY_LOADED: [&str; 11] = [
    "sdk_not_found",
    "import_not_found",
    "target_not_run",
    "unsupported_expression",
    "unsupported_condition",
    "unknown_directive",
    "no_project",
    "no_target_framework",
    "unknown_framework",
    "limit_exceeded",
    "outside_root",
];

/// Parts of the names of packages that declare extensions in `System` and its like.
const EXTENDERS: [&str; 7] = [
    "polyfill",
    "polyshim",
    "abp",
    "system.reactive",
    "system.interactive",
    "system.linq.",
    "z.ext",
];

/// Parts of the names of packages that no code is written against.
const TOOLS: [&str; 14] = [
    "analyzer",
    "coverlet",
    "illink",
    "microsoft.net.test.sdk",
    "minver",
    "nativeassets",
    "netstandard.library",
    "polysharp",
    "referenceassemblies",
    "reportgenerator",
    "sourcelink",
    "testadapter",
    "testlogger",
    "xunit.runner",
];

pub(super) struct Lacks<'s> {
    /// The names of the packages, projects and assemblies that are missing.
    pub missing_references: Vec<&'s str>,
    /// The missing packages that it or a project which it references asks for, in any role.
    pub missing_direct_packages: Vec<&'s str>,
    /// The namespaces in which it, or a project that it references, declares a type.
    pub source_namespaces: FxHashSet<Name>,
    /// Whether the API of its target framework is not installed, so that another stands in for it.
    pub has_borrowed_framework: bool,
    /// Whether anything at all may be absent from it, or from a project that it references.
    pub is_partly_loaded: bool,
    /// Its files, and those of the projects that it references, whose declarations have syntax
    /// errors.
    pub unparsed_files: Vec<FileId>,
}

impl<'s> Lacks<'s> {
    fn of(snapshot: &'s Snapshot, id: CompilationId) -> Self {
        let inputs = inputs_of(snapshot, id);
        let references = inputs.project_references.iter();
        let visible: Vec<_> =
            references.map(|to| CompilationId(to.compilation.0 as u32)).chain([id]).collect();
        let files = visible.iter().flat_map(|&id| snapshot.files_of(id));
        let packages = visible.iter().flat_map(|&id| &inputs_of(snapshot, id).packages);
        let missing = packages.filter(|package| package.is_direct && package.is_missing());
        Lacks {
            missing_direct_packages: missing.map(|package| package.name.as_str()).collect(),
            missing_references: snapshot
                .missing_references(id)
                .filter(|name| !is_tool(name))
                .collect(),
            source_namespaces: visible
                .iter()
                .flat_map(|&id| snapshot.model().source_namespaces(id))
                .collect(),
            has_borrowed_framework: inputs.borrowed_framework.is_some(),
            is_partly_loaded: visible.iter().any(|&id| is_partly_loaded(snapshot, id)),
            unparsed_files: files.filter(|&it| !snapshot.outline(it).errors().is_empty()).collect(),
        }
    }

    /// Why, apart from missing packages, the assemblies in sight may not be those of a build.
    pub fn other_assemblies(&self) -> Option<Doubt> {
        if self.has_borrowed_framework {
            Some(Doubt::BorrowedFramework)
        } else {
            self.is_partly_loaded.then_some(Doubt::NotLoaded)
        }
    }

    /// Whether a missing package is one that adds to the platform's own namespaces and types.
    pub fn misses_an_extender(&self) -> bool {
        let mut names = self
            .missing_references
            .iter()
            .chain(&self.missing_direct_packages)
            .map(|it| it.to_lowercase());
        names.any(|name| EXTENDERS.iter().any(|part| name.contains(part)))
    }
}

/// The libraries for testing analyzers have `Analyzer` in their names too.
fn is_tool(package: &str) -> bool {
    let package = package.to_lowercase();
    TOOLS.iter().any(|part| package.contains(part)) && !package.contains("testing")
}

fn is_partly_loaded(snapshot: &Snapshot, id: CompilationId) -> bool {
    let project = inputs_of(snapshot, id).project;
    let has_warning = snapshot.load_diagnostics().iter().any(|found| {
        found.kind == DiagnosticKind::Warning
            && found.project.is_none_or(|of| of == project)
            && PARTLY_LOADED.contains(&found.code)
    });
    has_warning || snapshot.unread_files().iter().any(|file| file.compilations.contains(&id))
}

impl<'s> Judge<'s> {
    pub(super) fn lacks(&self, id: CompilationId) -> &Lacks<'s> {
        self.lacks[id.0 as usize].get_or_init(|| Lacks::of(self.snapshot, id))
    }

    pub(super) fn lacks_at(&self, fault: &Fault) -> &Lacks<'s> {
        self.lacks(fault.place.file.compilation)
    }

    /// The namespaces in scope at a fault into which a missing package may declare things. Those
    /// are the ones that nothing declares, and the ones that such a package's name points to.
    pub(super) fn foreign_namespaces(&self, fault: &Fault) -> Vec<Name> {
        let scope = self.model.in_scope_of(fault);
        let is_of_missing = |namespace: &Name| self.is_of_missing_package(fault, namespace);
        scope.namespaces.into_iter().filter(is_of_missing).chain(scope.unknown).collect()
    }

    pub(super) fn is_of_missing_package(&self, fault: &Fault, namespace: &str) -> bool {
        self.lacks_at(fault).missing_references.iter().any(|package| points_to(package, namespace))
    }

    /// Whether the only missing packages that can add to the fault's scope are the platform's.
    pub(super) fn misses_only_platform_namespaces(&self, fault: &Fault) -> bool {
        self.foreign_namespaces(fault).iter().all(|namespace| is_platform(namespace))
    }
}

/// The package `Serilog.Sinks.File` points to every namespace that starts with `Serilog`. The
/// platform has too many packages for that, so two parts must agree, as in `System.Reactive`.
fn points_to(package: &str, namespace: &str) -> bool {
    let depth = if is_platform(namespace) { 2 } else { 1 };
    let start = |name: &str| name.split('.').take(depth).map(str::to_lowercase).collect::<Vec<_>>();
    start(package) == start(namespace)
}

/// The platform's libraries keep to conventions. They extend neither `object` nor every `T`, and
/// the names of their types start with a capital.
pub(super) fn is_platform(namespace: &str) -> bool {
    matches!(namespace.split('.').next(), Some("System" | "Microsoft"))
}
