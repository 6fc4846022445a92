//! The model as one compilation sees it: which types exist, and which may be used.

use sharpsight_syntax::LanguageVersion;

use super::{Compilation, NamespaceRef, UnitId, UnitSource};
use crate::types::TUPLE_REST;
use crate::{
    Access, Cause, CompilationId, Known, MemberId, Model, Name, Spelling, Ty, TyList, TypeId,
};

#[derive(Clone, Copy)]
pub(crate) struct Cx<'m> {
    pub m: &'m Model,
    pub compilation: &'m Compilation,
    /// The innermost type around the code, which decides what is accessible.
    pub within: Option<TypeId>,
    /// A `cref` may name any type.
    pub ignores_access: bool,
}

impl Model {
    pub(crate) fn cx(&self, id: CompilationId) -> Cx<'_> {
        Cx { m: self, compilation: self.compilation(id), within: None, ignores_access: false }
    }

    /// A context for finding the core types of a unit's world.
    pub(crate) fn home_of(&self, unit: UnitId) -> Cx<'_> {
        self.cx(self.worlds[self.unit(unit).world as usize].representative)
    }

    /// One of the language's own types, as a compilation has it.
    pub fn known_type(&self, from: CompilationId, known: Known) -> Ty {
        self.cx(from).ty(known)
    }

    /// Whether code in the source type `within` may use a member of `owner` that has some
    /// accessibility.
    pub fn can_access(&self, within: TypeId, owner: TypeId, access: Access) -> bool {
        self.declaring_compilation(within).is_some_and(|compilation| {
            Cx { within: Some(within), ..self.cx(compilation) }.can_access(owner, access, None)
        })
    }

    /// The top-level type that a compilation can see under a name.
    pub fn find_type(
        &self,
        from: CompilationId,
        namespace: &str,
        name: &str,
        arity: u16,
    ) -> Option<TypeId> {
        self.cx(from).find_type(namespace, name, arity)
    }

    /// The namespace and simple name of each top-level type that a compilation gets from assemblies
    /// and `accept`s.
    pub fn referenced_types(
        &self,
        from: CompilationId,
        accept: impl Fn(Name, Name) -> bool,
    ) -> Vec<TypeId> {
        let cx = self.cx(from);
        let units = self.worlds[cx.compilation.world as usize].units.iter().copied();
        units
            .filter(|&unit| {
                cx.sees(unit, None) && matches!(self.unit(unit).source, UnitSource::Assembly { .. })
            })
            .flat_map(|unit| (0..).zip(self.rows(unit)).map(move |(row, entry)| (unit, row, entry)))
            .filter(|(_, _, entry)| {
                entry.enclosing.is_none() && accept(entry.namespace, entry.name)
            })
            .map(|(unit, row, _)| self.type_at(unit, row))
            .filter(|&id| cx.can_access_type(id))
            .collect()
    }
}

impl Cx<'_> {
    pub fn at_least(self, version: LanguageVersion) -> bool {
        self.compilation.input.language_version >= version
    }

    /// Why a name that no scope has is unresolved.
    pub fn not_found(self) -> Cause {
        if self.compilation.input.has_missing_references {
            Cause::MissingReference
        } else {
            Cause::NotFound
        }
    }

    pub fn sees(self, unit: UnitId, alias: Option<Name>) -> bool {
        match alias {
            None => self.compilation.visible.get(unit.0 as usize) == Some(&true),
            Some(alias) => self.compilation.aliased.contains(&(alias, unit)),
        }
    }

    pub fn inner_namespace(self, parent: NamespaceRef, name: Name) -> Option<NamespaceRef> {
        let (name, units) = self.m.index(self.compilation.world).child(parent.name, name)?;
        units
            .iter()
            .any(|&unit| self.sees(unit, parent.alias))
            .then_some(NamespaceRef { name, ..parent })
    }

    pub fn find_type(self, namespace: &str, name: &str, arity: u16) -> Option<TypeId> {
        let entries = self.m.index(self.compilation.world).types_named(name.into()).iter();
        entries
            .filter(|entry| {
                entry.namespace == namespace && entry.arity == arity && self.sees(entry.unit, None)
            })
            .map(|entry| (entry.unit, self.m.type_at(entry.unit, entry.row)))
            .filter(|&(_, id)| self.can_access_type(id))
            .min_by_key(|&(unit, _)| {
                (unit != self.compilation.unit, !self.m.unit(unit).source.is_framework())
            })
            .map(|(_, id)| id)
    }

    pub fn def(self, known: Known) -> Option<TypeId> {
        *self.compilation.known[known as usize].get_or_init(|| {
            let (namespace, name, arity) = known.path();
            Cx { within: None, ignores_access: false, ..self }.find_type(namespace, name, arity)
        })
    }

    pub fn ty(self, known: Known) -> Ty {
        match self.def(known) {
            Some(def) => self.m.instance_type(def),
            None => {
                self.m.unknown_named(known.path().1.into(), TyList::new(), Cause::MissingReference)
            }
        }
    }

    pub fn generic(self, known: Known, argument: Ty) -> Ty {
        self.def(known).map_or_else(|| self.ty(known), |def| self.m.named(def, [argument]))
    }

    /// `System.Func`, `System.Action` or `System.ValueTuple` with these arguments.
    pub fn system_generic(self, name: &str, args: TyList) -> Ty {
        match self.find_type("System", name, args.len() as u16) {
            Some(def) => self.m.named(def, args),
            None => self.m.unknown_named(name.into(), args, Cause::MissingReference),
        }
    }

    pub fn dynamic(self) -> Ty {
        self.m.intern(crate::TyKind::Dynamic { object: self.ty(Known::Object) })
    }

    pub fn native(self, known: Known) -> Ty {
        self.m.respelled(self.ty(known), Spelling::Native)
    }

    /// Whether every `IntPtr` is `nint`, as it is since .NET 7.
    pub fn has_numeric_int_ptr(self) -> bool {
        self.def(Known::NInt).is_some_and(|def| !self.m.members_named(def, "Abs".into()).is_empty())
    }

    /// The numeric type that `ty` is to the language.
    pub fn numeric(self, ty: Ty) -> Option<Known> {
        let known = self.m.known(ty).filter(|known| known.is_numeric())?;
        let is_native =
            || matches!(self.m.kind(ty), crate::TyKind::Named { alias: Spelling::Native, .. });
        (!matches!(known, Known::NInt | Known::NUInt) || is_native() || self.has_numeric_int_ptr())
            .then_some(known)
    }

    pub fn numeric_type(self, known: Known) -> Ty {
        if matches!(known, Known::NInt | Known::NUInt) {
            self.native(known)
        } else {
            self.ty(known)
        }
    }

    pub fn nullable(self, ty: Ty) -> Ty {
        self.generic(Known::Nullable, ty)
    }

    pub fn tuple(self, elements: &[Ty], names: &[Option<Name>]) -> Ty {
        let chunks = elements.chunks(TUPLE_REST).rev();
        let tuple = chunks.fold(None, |rest, chunk| {
            Some(self.system_generic("ValueTuple", chunk.iter().copied().chain(rest).collect()))
        });
        self.m.with_tuple_names(tuple.unwrap_or_else(|| self.m.unknown(Cause::SyntaxError)), names)
    }

    fn sees_internals_of(self, unit: UnitId) -> bool {
        let own = self.m.unit(self.compilation.unit).name;
        let friends = match &self.m.unit(unit).source {
            _ if unit == self.compilation.unit => return true,
            UnitSource::Compilation(id) => &self.m.outline(*id).friends,
            UnitSource::Assembly { assembly, .. } => assembly.internals_visible_to(),
        };
        friends.iter().any(|friend| friend.eq_ignore_ascii_case(&own))
    }

    pub fn can_access_type(self, id: TypeId) -> bool {
        let def = self.m.type_def(id);
        match def.enclosing {
            _ if self.ignores_access => true,
            None => match def.access {
                Access::Public => true,
                Access::Internal | Access::ProtectedInternal => self.sees_internals_of(def.unit),
                // A top-level type that is wrongly `private` or `protected` is so everywhere.
                _ => false,
            },
            Some(outer) => self.can_access(outer, def.access, None),
        }
    }

    /// `through` is the type of the instance by which a protected instance member is reached.
    pub fn can_access_member(self, id: MemberId, through: Option<Ty>) -> bool {
        let member = self.m.member(id);
        let def = self.m.type_def(member.owner);
        // A private member of an extension block is private to the class.
        let owner = def
            .enclosing
            .filter(|_| def.kind == crate::TypeKind::Extension)
            .unwrap_or(member.owner);
        self.can_access(owner, member.access, through.filter(|_| !member.is_static()))
    }

    pub fn can_access(self, owner: TypeId, access: Access, through: Option<Ty>) -> bool {
        let m = self.m;
        let around = || self.within.into_iter().flat_map(|inner| m.nesting(inner));
        let internal = || self.sees_internals_of(m.type_def(owner).unit);
        let protected = || {
            let is_through = |def| {
                through.is_none_or(|ty| {
                    m.self_and_supertypes(ty).any(|t| m.definition(t) == Some(def))
                })
            };
            around().any(|def| def == owner || (m.reaches(def, owner) && is_through(def)))
        };
        match access {
            Access::Public => true,
            Access::Internal => internal(),
            Access::Private => around().any(|def| def == owner),
            Access::Protected => protected(),
            Access::ProtectedInternal => internal() || protected(),
            Access::PrivateProtected => internal() && protected(),
        }
    }
}
