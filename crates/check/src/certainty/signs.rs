//! Whether code shows any sign of using a missing package.
//!
//! A package's contents are unknown, so it could declare any name. But a file that uses one nearly
//! always shows that: it imports the package's namespace, or has several names that nothing in sight
//! resembles. In a file without such a sign, `List` for `List<Order>` is a mistake, and no
//! package's type.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_semantic::{CompilationId, Fault, FileId, Name, NameUse, Place, Premise, TypeId};
use sharpsight_syntax::Shape;

use super::Judge;
use super::lacks::is_platform;

/// What has been worked out so far.
#[derive(Default)]
pub(super) struct Signs {
    /// For each type in a file, and for the code outside them, whether it imports a missing package.
    imports: Mutex<FxHashMap<(FileId, Option<TypeId>), bool>>,
    /// For each declaration, the words that could be its variables, with their counts.
    pub variables: Mutex<FxHashMap<Place, Arc<FxHashMap<Name, usize>>>>,
    /// For each file, up to two of the unbound names that nothing in sight resembles.
    strange_names: Mutex<FxHashMap<FileId, Vec<Name>>>,
    /// For each name, and whether it is a member's: up to two of a compilation's files that leave it unbound.
    unbound_in: Mutex<FxHashMap<(CompilationId, Name, bool), Vec<FileId>>>,
}

impl Judge<'_> {
    /// Whether the fault's file shows a use of a missing package, apart from the fault's own name.
    pub(super) fn file_uses_packages(&self, fault: &Fault) -> bool {
        self.imports_a_package(fault)
            || self.strange_names(fault.place.file).iter().any(|&name| name != fault.name)
    }

    /// Whether no other file of the compilation leaves the fault's name unbound. What a package
    /// declares is mostly used in several.
    pub(super) fn is_unbound_only_here(&self, fault: &Fault) -> bool {
        let (snapshot, name, own) = (self.snapshot, fault.name, fault.place.file);
        let key = (own.compilation, name, is_of_member(fault));
        let known = self.signs.unbound_in.lock().get(&key).cloned();
        let files = known.unwrap_or_else(|| {
            let leaves_it_unbound = |&file: &FileId| {
                snapshot.outline(file).may_mention(&name)
                    && self.faults_in(file).any(|it| it.name == name && is_of_member(it) == key.2)
            };
            let files = snapshot.files_of(own.compilation).filter(leaves_it_unbound);
            let files: Vec<_> = files.take(2).collect();
            self.signs.unbound_in.lock().insert(key, files.clone());
            files
        });
        files.iter().all(|&file| file == own)
    }

    /// Whether a directive of the file itself, and not a global one, names an unknown namespace or
    /// one of a missing package that is not the platform's.
    pub(super) fn imports_a_package(&self, fault: &Fault) -> bool {
        let key = (fault.place.file, fault.within);
        if let Some(&known) = self.signs.imports.lock().get(&key) {
            return known;
        }
        let scope = self.model.in_scope_of(fault);
        let is_foreign = |namespace: &&Name| {
            !is_platform(namespace)
                && self.is_of_missing_package(fault, namespace)
                && !self.is_solutions_namespace(fault, **namespace)
        };
        let foreign: Vec<_> =
            scope.namespaces.iter().filter(is_foreign).chain(&scope.unknown).collect();
        let imports = self.snapshot.outline(fault.place.file).usings().any(|node| {
            let Shape::UsingDirective { is_global: false, target, .. } = node.shape() else {
                return false;
            };
            // Inside a namespace, a directive may leave out the start of the name.
            let written = target.text().trim_start_matches("global::");
            let mut starts = foreign.iter().filter_map(|it| it.strip_suffix(written));
            starts.any(|start| start.is_empty() || start.ends_with('.'))
        });
        self.signs.imports.lock().insert(key, imports);
        imports
    }

    /// Whether a `using` that is in force, global or not, names a namespace that nothing declares.
    pub(super) fn has_unknown_import(&self, fault: &Fault) -> bool {
        !self.model.in_scope_of(fault).unknown.is_empty()
    }

    /// Whether the fault's file leaves a second name unbound that a namespace has.
    pub(super) fn lacks_another_type_of(&self, fault: &Fault, namespace: Name) -> bool {
        let file = fault.place.file;
        self.faults_in(file).any(|other| {
            other.name != fault.name
                && matches!(other.premise, Premise::NoType(_))
                && self.model.source_declares(file.compilation, other.name, &[namespace])
        })
    }

    /// Whether source declares something in a namespace.
    pub(super) fn is_solutions_namespace(&self, fault: &Fault, namespace: Name) -> bool {
        self.lacks_at(fault).source_namespaces.contains(&namespace)
    }

    fn strange_names(&self, file: FileId) -> Vec<Name> {
        if let Some(known) = self.signs.strange_names.lock().get(&file) {
            return known.clone();
        }
        let mut names = Vec::new();
        for fault in self.faults_in(file) {
            let name_use = match fault.premise {
                Premise::NoType(name_use) => name_use,
                Premise::NotInNamespace { .. } => NameUse::Type,
                _ => continue,
            };
            if names.len() < 2
                && fault.name.starts_with(char::is_uppercase)
                && !names.contains(&fault.name)
                && self.model.namesakes(fault, name_use).is_empty()
            {
                names.push(fault.name);
            }
        }
        self.signs.strange_names.lock().insert(file, names.clone());
        names
    }

    /// There are none once the check is cancelled, and its caller then drops all verdicts.
    fn faults_in(&self, file: FileId) -> impl Iterator<Item = &Fault> {
        let bodies = self.snapshot.findings(file, self.control).into_iter().flatten();
        bodies.flat_map(|body| &body.faults)
    }
}

fn is_of_member(fault: &Fault) -> bool {
    matches!(fault.premise, Premise::NoMember { .. })
}
