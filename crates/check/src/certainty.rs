//! Whether a fault is certain, or something that the model lacks could explain it.

use std::sync::OnceLock;

use sharpsight_navigation::{Generators, inputs_of};
use sharpsight_project::{DiagnosticKind, MarkupKind};
use sharpsight_semantic::{
    CompilationId, Fault, FileId, MemberAccess, Model, Name, NameUse, Premise, Ty, TypeId, TypeKind,
};
use sharpsight_workspace::Snapshot;

/// What could explain a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    MissingPackage,
    BorrowedFramework,
    Generated,
    NotLoaded,
    SyntaxError,
}

impl Doubt {
    /// A stable name, and how it reads.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::MissingPackage => {
                ("missing-package", "a missing package may declare the name; run dotnet restore")
            }
            Self::BorrowedFramework => {
                ("borrowed-framework", "the target framework's own API is not installed")
            }
            Self::Generated => ("not-built", "a source generator or markup may declare the name"),
            Self::NotLoaded => {
                ("not-loaded", "the project did not load in full; see project_overview")
            }
            Self::SyntaxError => {
                ("syntax-error", "a file that does not parse may declare the name")
            }
        }
    }
}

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

/// The first parts of the namespaces whose libraries extend neither `object` nor every `T`.
const PLATFORM_ROOTS: [&str; 2] = ["System", "Microsoft"];

/// The supertypes in `System` for which the platform's packages have no extensions.
const PLAIN_SUPERTYPES: [&str; 7] = [
    "Object",
    "ValueType",
    "IEquatable",
    "IComparable",
    "ICloneable",
    "IDisposable",
    "IAsyncDisposable",
];

/// What the model of one compilation lacks.
struct Lacks<'s> {
    references: Vec<&'s str>,
    /// Anything at all may be absent from it, or from a project that it references.
    is_partly_loaded: bool,
    /// Its files, and those of the projects that it references, whose declarations have syntax
    /// errors.
    garbled: Vec<FileId>,
    /// Itself and the projects that it references.
    visible: Vec<CompilationId>,
}

pub(super) struct Judge<'s> {
    snapshot: &'s Snapshot,
    model: &'s Model,
    lacks: Vec<OnceLock<Lacks<'s>>>,
    generators: Generators<'s>,
}

impl<'s> Judge<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let lacks = snapshot.solution().compilations.iter().map(|_| OnceLock::new()).collect();
        Self { snapshot, model: snapshot.model(), lacks, generators: Generators::new(snapshot) }
    }

    fn lacks(&self, id: CompilationId) -> &Lacks<'s> {
        let snapshot = self.snapshot;
        self.lacks[id.0 as usize].get_or_init(|| {
            let referenced = inputs_of(snapshot, id).project_references.iter();
            let visible: Vec<_> =
                referenced.map(|to| CompilationId(to.compilation.0 as u32)).chain([id]).collect();
            let is_partly_loaded = |&id: &CompilationId| {
                let warnings = snapshot
                    .diagnostics()
                    .iter()
                    .filter(|found| found.kind == DiagnosticKind::Warning);
                let project = inputs_of(snapshot, id).project;
                warnings
                    .filter(|w| w.project.is_none_or(|of| of == project))
                    .any(|w| PARTLY_LOADED.contains(&w.code))
                    || snapshot.unread_files().iter().any(|file| file.compilations.contains(&id))
            };
            let files = visible.iter().flat_map(|&id| snapshot.files_of(id));
            Lacks {
                references: snapshot.missing_references(id).collect(),
                is_partly_loaded: visible.iter().any(is_partly_loaded),
                garbled: files
                    .filter(|&file| !snapshot.outline(file).errors().is_empty())
                    .collect(),
                visible,
            }
        })
    }

    pub fn doubt_about(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        let around = || model.types_around(fault.within).find_map(|ty| self.hidden_part(ty));
        let by_premise = match fault.premise {
            Premise::Syntax => return None,
            Premise::Types | Premise::NothingInherited { .. } => self.other_framework(fault),
            Premise::NoValue => around().or_else(|| self.other_value(fault)),
            Premise::NoType(name_use) => self.other_type(fault, name_use).or_else(around),
            Premise::NotInNamespace => self.other_declaration(fault),
            Premise::NoOverloadForLambda { receiver } => self
                .hidden_part(receiver)
                .or_else(|| self.other_member(fault, receiver, MemberAccess::Call)),
            Premise::NoMember { receiver, access }
            | Premise::NoAccessibleMember { receiver, access } => (self.hidden_part(receiver))
                .or_else(|| self.other_member(fault, receiver, access))
                .or_else(|| (access == MemberAccess::Static).then(around)?),
        };
        by_premise
            .or_else(|| fault.types.iter().find_map(|&ty| self.hidden_part(ty)))
            .or_else(|| self.garbled_mention(fault))
    }

    fn garbled_mention(&self, fault: &Fault) -> Option<Doubt> {
        let names =
            || fault.members.iter().map(|&id| self.model.member(id).name).chain([fault.name]);
        let mentions =
            |&file: &FileId| names().any(|name| self.snapshot.outline(file).may_mention(&name));
        self.lacks(fault.place.file.compilation)
            .garbled
            .iter()
            .any(mentions)
            .then_some(Doubt::SyntaxError)
    }

    /// Why a type, a type in it or one of its supertypes may have a part that is not in sight.
    fn hidden_part(&self, ty: Ty) -> Option<Doubt> {
        let model = self.model;
        let mut supertypes = model.self_and_supertypes(ty).filter_map(|ty| model.definition(ty));
        let own = supertypes.find_map(|id| self.hidden_part_of(id));
        own.or_else(|| model.type_args(ty).iter().find_map(|&argument| self.hidden_part(argument)))
    }

    fn hidden_part_of(&self, id: TypeId) -> Option<Doubt> {
        let (model, snapshot) = (self.model, self.snapshot);
        let home = model.declaring_compilation(id)?;
        let files = || model.parts(id).iter().map(|part| part.file);
        // Top-level statements alone declare a partial `Program`.
        let is_partial = model.is_partial(id) || model.parts(id).is_empty();
        if files().any(|file| {
            snapshot.source(file).is_generated || snapshot.source(file).origin.is_some()
        }) {
            Some(Doubt::Generated)
        } else if files().any(|file| !snapshot.outline(file).errors().is_empty()) {
            Some(Doubt::SyntaxError)
        } else if !is_partial {
            None
        } else if model.has_attributes(id)
            || self.generators.run_in(home)
            || self.has_code_behind(home)
        {
            Some(Doubt::Generated)
        } else {
            self.lacks(home).is_partly_loaded.then_some(Doubt::NotLoaded)
        }
    }

    /// Whether it has markup whose half of a class may not have been derived.
    fn has_code_behind(&self, id: CompilationId) -> bool {
        let mut markup = inputs_of(self.snapshot, id).markup_files.iter();
        markup.any(|file| matches!(file.kind, MarkupKind::Xaml | MarkupKind::WebForms))
    }

    fn may_generate(&self, fault: &Fault) -> bool {
        self.lacks(fault.place.file.compilation)
            .visible
            .iter()
            .any(|&id| self.generators.run_in(id))
    }

    /// Why the assemblies in sight may not be those that a build would use.
    fn other_assemblies(&self, fault: &Fault) -> Option<Doubt> {
        let id = fault.place.file.compilation;
        let reasons = [
            (!self.lacks(id).references.is_empty(), Doubt::MissingPackage),
            (inputs_of(self.snapshot, id).borrowed_framework.is_some(), Doubt::BorrowedFramework),
            (self.lacks(id).is_partly_loaded, Doubt::NotLoaded),
        ];
        reasons.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt))
    }

    /// Compiled types other than the primitives differ between frameworks in their interfaces and
    /// operators.
    fn other_framework(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        inputs_of(self.snapshot, fault.place.file.compilation).borrowed_framework.as_ref()?;
        let is_compiled = |&ty: &Ty| {
            model.definition(ty).is_some_and(|id| !model.is_source(id))
                && model.known(ty).and_then(|known| known.keyword()).is_none()
        };
        let owners = fault.members.iter().map(|&id| model.member(id).owner);
        let bases = match fault.premise {
            Premise::NothingInherited { by } => model.class_chain(by).collect(),
            _ => Vec::new(),
        };
        let differs = fault.types.iter().copied().chain(bases).any(|ty| is_compiled(&ty))
            || owners.into_iter().any(|id| !model.is_source(id));
        differs.then_some(Doubt::BorrowedFramework)
    }

    /// A simple name that is no type's comes from a base class or a `using static`, which a build
    /// can add.
    fn other_value(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        let inputs = inputs_of(self.snapshot, fault.place.file.compilation);
        let around = fault.within.into_iter().flat_map(|inner| model.nesting(inner));
        let bases = around.flat_map(|id| model.class_chain(model.instance_type(id)));
        let mut sources = bases
            .filter(|&base| model.known(base).is_none())
            .chain(model.in_scope_of(fault).statics);
        let is_compiled = |ty| model.definition(ty).is_some_and(|id| !model.is_source(id));
        let hidden =
            model.in_scope_of(fault).statics.into_iter().find_map(|ty| self.hidden_part(ty));
        let is_borrowed = inputs.borrowed_framework.is_some() && sources.any(is_compiled);
        (hidden.or(is_borrowed.then_some(Doubt::BorrowedFramework))).or_else(|| {
            self.lacks(fault.place.file.compilation).is_partly_loaded.then_some(Doubt::NotLoaded)
        })
    }

    fn other_declaration(&self, fault: &Fault) -> Option<Doubt> {
        self.other_assemblies(fault)
            .or_else(|| self.may_generate(fault).then_some(Doubt::Generated))
    }

    fn other_type(&self, fault: &Fault, name_use: NameUse) -> Option<Doubt> {
        let as_value = || (name_use == NameUse::TypeOrValue).then(|| self.other_value(fault))?;
        let Some(doubt) = self.other_declaration(fault) else { return as_value() };
        if doubt == Doubt::NotLoaded {
            return Some(doubt);
        }
        let is_closed = || self.foreign_namespaces(fault).is_empty();
        // No library names its types or namespaces so.
        let is_variable = name_use == NameUse::TypeOrValue
            && (fault.name.starts_with('_')
                || fault.name.starts_with(char::is_lowercase) && !self.may_be_root(fault))
            && (fault.name.starts_with('_')
                || self.foreign_namespaces(fault).iter().all(|name| is_platform(name)));
        let lacks_using = || {
            !self.generators.declares_freely(fault.place.file.compilation)
                && doubt != Doubt::BorrowedFramework
                && !self.model.namespaces_declaring(fault, name_use).is_empty()
                && is_closed()
        };
        if is_variable || lacks_using() { as_value() } else { Some(doubt) }
    }

    /// Whether the name may be a missing package's namespace, as `log4net` is.
    fn may_be_root(&self, fault: &Fault) -> bool {
        let mut missing = self.lacks(fault.place.file.compilation).references.iter();
        missing.any(|package| package.to_lowercase().starts_with(&fault.name.to_lowercase()))
    }

    fn other_member(&self, fault: &Fault, receiver: Ty, access: MemberAccess) -> Option<Doubt> {
        let model = self.model;
        let is_source = |ty| model.definition(ty).is_some_and(|id| model.is_source(id));
        let is_own = is_source(receiver)
            || model.is_type_parameter(receiver)
                && model.self_and_supertypes(receiver).any(is_source);
        let has_plain_supertypes = || {
            let mut supertypes =
                model.self_and_supertypes(receiver).filter_map(|ty| model.definition(ty));
            supertypes.all(|id| {
                model.is_source(id) || PLAIN_SUPERTYPES.contains(&model.type_def(id).name.as_str())
            })
        };
        let is_declared = matches!(fault.premise, Premise::NoAccessibleMember { .. })
            || fault.members.iter().any(|&id| {
                let owner = model.member(id).owner;
                model.is_source(owner)
                    && model
                        .self_and_supertypes(receiver)
                        .any(|ty| model.definition(ty) == Some(owner))
            });
        // Packages overload the methods of the platform's interfaces, as System.Reactive does
        // `IObservable.Subscribe`.
        let mut compiled = model
            .self_and_supertypes(receiver)
            .filter_map(|ty| model.definition(ty))
            .filter(|&id| !model.is_source(id));
        let name = fault.members.first().map_or(fault.name, |&id| model.member(id).name);
        let is_inherited = compiled.any(|id| {
            model.type_def(id).kind == TypeKind::Interface
                && !model.members_named(id, name).is_empty()
        });
        let may_be_extension = access == MemberAccess::Call
            && (!is_declared
                || is_inherited && matches!(fault.premise, Premise::NoOverloadForLambda { .. }));
        let assemblies = self.other_assemblies(fault).filter(|&doubt| match doubt {
            _ if !is_own => true,
            _ if access == MemberAccess::Constructor => false,
            Doubt::BorrowedFramework => !is_declared && !has_plain_supertypes(),
            Doubt::NotLoaded => may_be_extension,
            _ => {
                may_be_extension
                    && !(has_plain_supertypes()
                        && self.foreign_namespaces(fault).iter().all(|name| is_platform(name)))
            }
        });
        // Generators extend the framework's types, and those that are marked for them.
        let is_marked = |id| model.type_def(id).kind == TypeKind::Enum || model.has_attributes(id);
        let is_extended = (may_be_extension
            || !is_own && access != MemberAccess::Constructor && !fault.members.is_empty())
            && (!is_own || model.definition(receiver).is_some_and(is_marked));
        assemblies.or_else(|| (is_extended && self.may_generate(fault)).then_some(Doubt::Generated))
    }

    /// The namespaces in scope that nothing declares, or that a missing package's name points to.
    fn foreign_namespaces(&self, fault: &Fault) -> Vec<Name> {
        let (scope, missing) =
            (self.model.in_scope_of(fault), &self.lacks(fault.place.file.compilation).references);
        let is_shared = |namespace: &Name| {
            let depth = if is_platform(namespace) { 2 } else { 1 };
            let start =
                |name: &str| name.split('.').take(depth).map(str::to_lowercase).collect::<Vec<_>>();
            missing.iter().any(|package| start(package) == start(namespace))
        };
        scope.namespaces.into_iter().filter(is_shared).chain(scope.unknown).collect()
    }
}

fn is_platform(namespace: &str) -> bool {
    namespace.split('.').next().is_some_and(|root| PLATFORM_ROOTS.contains(&root))
}
