//! One generation of symbols, over all compilations of a solution.

mod context;
mod imported;
mod index;
mod linking;
mod retarget;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub(crate) use context::Cx;
pub(crate) use imported::Importer;
pub(crate) use index::IndexEntry;
pub use index::NamespaceRef;
pub(crate) use linking::{Unit, UnitId, UnitSource, World};
use rustc_hash::FxHashMap;
use sharpsight_metadata::Assembly;
use sharpsight_syntax::{LanguageVersion, Tree};

use crate::declared::Outline;
use crate::names::Imports;
use crate::types::TypeTable;
use crate::{
    CompilationId, FileId, Known, Member, MemberId, Name, Symbol, Ty, TyKind, TypeDef, TypeId,
    TypeParam, TypeParamId, TypeParamOwner, Variance,
};

/// What the compiler would be given for one project and one target framework.
#[derive(Clone, Default)]
pub struct CompilationInput {
    pub assembly_name: String,
    pub language_version: LanguageVersion,
    /// Whether `<Nullable>` turns annotations on.
    pub nullable_annotations: bool,
    /// Whether `<Nullable>` turns warnings on.
    pub nullable_warnings: bool,
    pub checked_arithmetic: bool,
    pub allows_unsafe: bool,
    /// Whether it is built to run, and so needs an entry point.
    pub is_program: bool,
    /// Whether `StartupObject` says which `Main` that is.
    pub names_its_main: bool,
    /// Whether a documentation file is asked for. Only then does the compiler warn of doc comments.
    pub checks_doc_comments: bool,
    /// Its files, as outlines or full trees. They include generated ones, such as that of the
    /// global usings.
    pub files: Vec<Arc<Tree>>,
    /// The projects and assemblies that it references, directly or not.
    pub references: Vec<Reference>,
    /// The assemblies that the project file lets see its internals. The model itself finds those
    /// that an attribute in the source names.
    pub internals_visible_to: Vec<String>,
    /// Whether a package, project or assembly that it needs is absent.
    pub has_missing_references: bool,
}

#[derive(Clone)]
pub struct Reference {
    pub target: ReferenceTarget,
    /// The names of its `extern alias`es. With none, it is visible under `global` alone.
    pub aliases: Vec<String>,
}

#[derive(Clone)]
pub enum ReferenceTarget {
    Compilation(CompilationId),
    /// Give every compilation the same `Arc` for the same file, so that they share its symbols.
    Assembly {
        assembly: Arc<Assembly>,
        is_framework: bool,
    },
}

pub(crate) struct Compilation {
    pub input: CompilationInput,
    pub world: u32,
    pub unit: UnitId,
    /// For each unit, whether it is this compilation or a reference under the `global` alias.
    pub visible: Vec<bool>,
    pub aliased: Vec<(Name, UnitId)>,
    pub outline: OnceLock<Outline>,
    pub global_imports: OnceLock<Imports>,
    known: [OnceLock<Option<TypeId>>; Known::COUNT],
}

/// Symbols and types, computed on demand and safe to share between threads.
///
/// It stays valid while every file's outline keeps its fingerprint: functions that need positions
/// or bodies take the file's current tree.
///
/// Its public methods answer questions about declarations and types, and take ids:
///
/// - A definition: [`type_def`](Self::type_def), [`member`](Self::member),
///   [`signature`](Self::signature), [`members`](Self::members), [`bases`](Self::bases).
/// - Where it is declared: [`declarations`](Self::declarations), [`parts`](Self::parts),
///   [`place`](Self::place), [`home`](Self::home).
/// - A type in use: [`kind`](Self::kind), [`definition`](Self::definition),
///   [`same_type`](Self::same_type), [`supertypes`](Self::supertypes).
/// - Dispatch: [`overridden`](Self::overridden), [`implemented`](Self::implemented).
///
/// What needs binding, such as a body or an attribute, comes from [`Semantics`](crate::Semantics).
pub struct Model {
    pub(crate) compilations: Vec<Compilation>,
    pub(crate) worlds: Vec<World>,
    pub(crate) units: Vec<Unit>,
    pub(crate) types: TypeTable,
    type_defs: boxcar::Vec<TypeDef>,
    members: boxcar::Vec<Member>,
    type_params: boxcar::Vec<TypeParam>,
    /// By file, offset and a hash of the body's text, so that binding a body again allocates
    /// nothing.
    pub(crate) local_functions: Mutex<FxHashMap<(FileId, u32, u64), MemberId>>,
    pub(crate) cref_type_params: Mutex<FxHashMap<(UnitId, Name), TypeParamId>>,
    pub(crate) bodies_bound: AtomicUsize,
}

impl Model {
    /// Links the compilations, and reads none of their files yet. A [`CompilationId`] is a position
    /// in `inputs`.
    pub fn new(inputs: Vec<CompilationInput>) -> Model {
        let linking::Linked { compilations, worlds, units } = linking::link(inputs);
        Model {
            compilations,
            worlds,
            units,
            types: TypeTable::default(),
            type_defs: boxcar::Vec::new(),
            members: boxcar::Vec::new(),
            type_params: boxcar::Vec::new(),
            local_functions: Mutex::default(),
            cref_type_params: Mutex::default(),
            bodies_bound: AtomicUsize::new(0),
        }
    }

    /// How many times a body has been bound against this model, whole or in part.
    pub fn bodies_bound(&self) -> usize {
        self.bodies_bound.load(Ordering::Relaxed)
    }

    /// Every compilation, in the order of the inputs.
    pub fn compilation_ids(&self) -> impl Iterator<Item = CompilationId> + use<> {
        (0..self.compilations.len() as u32).map(CompilationId)
    }

    /// What a compilation was given.
    pub fn input(&self, id: CompilationId) -> &CompilationInput {
        &self.compilation(id).input
    }

    /// Indexes a compilation's declarations, which otherwise happens on first use. For warming up
    /// in parallel. `earlier` lends its index, and must have had the same declarations in this
    /// compilation.
    pub fn prepare(&self, id: CompilationId, earlier: Option<&Model>) {
        match earlier {
            Some(earlier) => {
                self.compilation(id).outline.get_or_init(|| earlier.outline(id).clone())
            }
            None => self.outline(id),
        };
    }

    pub(crate) fn compilation(&self, id: CompilationId) -> &Compilation {
        &self.compilations[id.0 as usize]
    }

    pub(crate) fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.0 as usize]
    }

    /// The tree that the model was built from, whose positions may be out of date.
    pub(crate) fn tree(&self, file: FileId) -> &Tree {
        &self.input(file.compilation).files[file.index as usize]
    }

    /// The simple names of the assemblies that `InternalsVisibleTo` names.
    pub fn friend_assemblies(&self, id: CompilationId) -> &[Name] {
        &self.outline(id).friends
    }

    /// The type itself, or the type that declares the member.
    pub fn owner_of(&self, symbol: Symbol) -> Option<TypeId> {
        match symbol {
            Symbol::Type(id) => Some(id),
            Symbol::Member(id) => Some(self.member(id).owner),
            _ => None,
        }
    }

    /// The definition of a type.
    pub fn type_def(&self, id: TypeId) -> &TypeDef {
        &self.type_defs[id.0 as usize]
    }

    /// The definition of a member.
    pub fn member(&self, id: MemberId) -> &Member {
        &self.members[id.0 as usize]
    }

    /// The definition of a type parameter.
    pub fn type_param(&self, id: TypeParamId) -> &TypeParam {
        &self.type_params[id.0 as usize]
    }

    pub(crate) fn add_type_def(&self, def: TypeDef) -> TypeId {
        let id = TypeId(self.type_defs.push(def) as u32);
        self.adopt(self.type_def(id).own_type_params(), Symbol::Type(id));
        id
    }

    pub(crate) fn add_member(&self, member: Member) -> MemberId {
        let id = MemberId(self.members.push(member) as u32);
        self.adopt(&self.member(id).type_params, Symbol::Member(id));
        id
    }

    fn adopt(&self, type_params: &[TypeParamId], owner: Symbol) {
        for &id in type_params {
            self.type_param(id).owner.0.get_or_init(|| owner);
        }
    }

    /// New type parameters, numbered from `first`.
    pub(crate) fn add_type_params(
        &self,
        unit: UnitId,
        first: usize,
        declared: impl IntoIterator<Item = (Name, Variance)>,
    ) -> impl Iterator<Item = TypeParamId> {
        declared.into_iter().zip(first..).map(move |((name, variance), ordinal)| {
            TypeParamId(self.type_params.push(TypeParam {
                name,
                variance,
                owner: TypeParamOwner::default(),
                ordinal: ordinal as u16,
                unit,
                ty: OnceLock::new(),
                keywords: OnceLock::new(),
                constraint_types: OnceLock::new(),
            }) as u32)
        })
    }

    /// A type parameter as a type.
    pub(crate) fn param_type(&self, id: TypeParamId) -> Ty {
        *self.type_param(id).ty.get_or_init(|| self.intern(TyKind::Parameter(id)))
    }

    /// The type as its own members see it: constructed with its type parameters.
    pub fn instance_type(&self, id: TypeId) -> Ty {
        let def = self.type_def(id);
        *def.instance
            .get_or_init(|| self.named(id, def.type_params.iter().map(|&p| self.param_type(p))))
    }

    /// The type, then the types around it.
    pub fn nesting(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&inner| self.type_def(inner).enclosing)
    }

    /// Whether a compilation declares a type, and not an assembly.
    pub fn is_source(&self, id: TypeId) -> bool {
        self.declaring_compilation(id).is_some()
    }

    /// The compilation that declares a type. A type from an assembly has none.
    pub fn declaring_compilation(&self, id: TypeId) -> Option<CompilationId> {
        match self.unit(self.type_def(id).unit).source {
            UnitSource::Compilation(compilation) => Some(compilation),
            UnitSource::Assembly { .. } => None,
        }
    }

    /// The assembly that declares a type. A source type has none.
    pub fn declaring_assembly(&self, id: TypeId) -> Option<&Arc<Assembly>> {
        match &self.unit(self.type_def(id).unit).source {
            UnitSource::Assembly { assembly, .. } => Some(assembly),
            UnitSource::Compilation(_) => None,
        }
    }
}
