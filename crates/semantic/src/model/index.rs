//! A world's namespaces and top-level types by simple name, and its extension members by namespace.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sharpsight_metadata::TypeEntry;
use smallvec::SmallVec;

use super::{UnitId, UnitSource};
use crate::lazy::racing;
use crate::{MemberFlags, MemberId, Model, Name, TypeId};

/// A namespace, as seen through the `global` alias or an `extern alias`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NamespaceRef {
    /// The dotted name, which is empty for the global namespace.
    pub name: Name,
    pub alias: Option<Name>,
}

impl NamespaceRef {
    pub(crate) fn global(name: Name) -> Self {
        Self { name, alias: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct IndexEntry {
    pub namespace: Name,
    pub arity: u16,
    pub unit: UnitId,
    pub row: u32,
}

#[derive(Default)]
struct Extensions {
    classes: Vec<(UnitId, u32)>,
    members: OnceLock<FxHashMap<Name, Vec<MemberId>>>,
}

#[derive(Default)]
pub(crate) struct Index {
    types: FxHashMap<Name, SmallVec<[IndexEntry; 1]>>,
    /// From a namespace and a simple name to the inner namespace's dotted name.
    children: FxHashMap<(Name, Name), Name>,
    /// For each namespace, the units that declare it and the namespace around it.
    namespaces: FxHashMap<Name, (Vec<UnitId>, Name)>,
    extensions: FxHashMap<Name, Extensions>,
}

impl Index {
    pub fn types_named(&self, name: Name) -> &[IndexEntry] {
        self.types.get(&name).map_or(&[], |entries| entries)
    }

    /// The inner namespace, and the units that declare it.
    pub fn child(&self, parent: Name, name: Name) -> Option<(Name, &[UnitId])> {
        let child = *self.children.get(&(parent, name))?;
        Some((child, &self.namespaces[&child].0))
    }

    /// Each type and namespace, as the namespace that it lies in and its simple name.
    pub fn declared_names(&self) -> impl Iterator<Item = (Name, Name)> {
        let types = self.types.iter();
        let types = types.flat_map(|(&name, all)| all.iter().map(move |it| (it.namespace, name)));
        types.chain(self.children.keys().copied())
    }

    /// The namespaces that have extension members, in no particular order.
    pub fn extended_namespaces(&self) -> impl Iterator<Item = Name> {
        self.extensions.keys().copied()
    }

    fn add_namespace(&mut self, unit: UnitId, mut namespace: Name) {
        while !namespace.is_empty() {
            let (units, parent) = self.namespaces.entry(namespace).or_insert_with(|| {
                let (parent, name) =
                    namespace.as_str().rsplit_once('.').unwrap_or(("", namespace.as_str()));
                self.children.insert((parent.into(), name.into()), namespace);
                (Vec::new(), parent.into())
            });
            if units.last() == Some(&unit) {
                return;
            }
            units.push(unit);
            namespace = *parent;
        }
    }
}

impl Model {
    pub(crate) fn index(&self, world: u32) -> &Index {
        let world = &self.worlds[world as usize];
        world.index.get_or_init(|| {
            let mut index = Index::default();
            index.types.reserve(world.units.iter().map(|&unit| self.rows(unit).len()).sum());
            for &unit in &world.units {
                self.index_unit(&mut index, unit);
            }
            index
        })
    }

    fn index_unit(&self, index: &mut Index, unit: UnitId) {
        if let UnitSource::Compilation(id) = self.unit(unit).source {
            for namespace in self.outline(id).namespaces() {
                index.add_namespace(unit, namespace);
            }
        }
        let mut previous = Name::default();
        for (row, entry) in
            (0..).zip(self.rows(unit)).filter(|(_, entry)| entry.enclosing.is_none())
        {
            let TypeEntry { namespace, name, arity, .. } = *entry;
            if std::mem::replace(&mut previous, namespace) != namespace {
                index.add_namespace(unit, namespace);
            }
            index.types.entry(name).or_default().push(IndexEntry { namespace, arity, unit, row });
            if entry.has_extensions {
                index.extensions.entry(namespace).or_default().classes.push((unit, row));
            }
        }
    }

    pub(crate) fn rows(&self, unit: UnitId) -> &[TypeEntry] {
        match &self.unit(unit).source {
            UnitSource::Compilation(id) => &self.outline(*id).rows,
            UnitSource::Assembly { assembly, .. } => assembly.types(),
        }
    }

    fn nested_rows(&self, unit: UnitId, row: u32) -> &[u32] {
        match &self.unit(unit).source {
            UnitSource::Compilation(id) => &self.outline(*id).types[row as usize].nested,
            UnitSource::Assembly { assembly, .. } => assembly.nested(row),
        }
    }

    pub(crate) fn type_at(&self, unit: UnitId, row: u32) -> TypeId {
        let cells = self
            .unit(unit)
            .types
            .get_or_init(|| self.rows(unit).iter().map(|_| OnceLock::new()).collect());
        *cells[row as usize].get_or_init(|| {
            let entry = &self.rows(unit)[row as usize];
            let enclosing = entry.enclosing.map(|outer| self.type_at(unit, outer));
            self.add_type_def(match &self.unit(unit).source {
                UnitSource::Compilation(id) => self.declare_type(unit, *id, row, enclosing),
                UnitSource::Assembly { assembly, .. } => {
                    self.import_type(unit, row, enclosing, assembly.type_info(row))
                }
            })
        })
    }

    /// The types declared directly in a type; a source type's extension blocks too.
    pub fn nested_types(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        let unit = self.type_def(id).unit;
        self.nested_rows_of(id).iter().map(move |&row| self.type_at(unit, row))
    }

    pub(crate) fn nested_named(&self, id: TypeId, name: Name, arity: usize) -> Option<TypeId> {
        let unit = self.type_def(id).unit;
        let matches = |&&row: &&u32| {
            let entry = &self.rows(unit)[row as usize];
            entry.name == name && usize::from(entry.arity) == arity
        };
        self.nested_rows_of(id).iter().find(matches).map(|&row| self.type_at(unit, row))
    }

    fn nested_rows_of(&self, id: TypeId) -> &[u32] {
        let def = self.type_def(id);
        if def.kind == crate::TypeKind::Extension {
            &[]
        } else {
            self.nested_rows(def.unit, def.row)
        }
    }

    /// The extension members with a name in a namespace, whoever can see them.
    pub(crate) fn extensions_in(&self, world: u32, namespace: Name, name: Name) -> &[MemberId] {
        let members = self.extensions_by_name(world, namespace).and_then(|all| all.get(&name));
        members.map_or(&[], |members| members)
    }

    pub(crate) fn extensions_by_name(
        &self,
        world: u32,
        namespace: Name,
    ) -> Option<&FxHashMap<Name, Vec<MemberId>>> {
        let extensions = self.index(world).extensions.get(&namespace)?;
        let by_name = racing(&extensions.members, || {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for &(unit, row) in &extensions.classes {
                for member in self.extension_members(self.type_at(unit, row)) {
                    by_name.entry(self.member(member).name).or_default().push(member);
                }
            }
            by_name
        });
        Some(by_name)
    }

    /// A class's classic extension methods and the members of its extension blocks.
    pub(crate) fn extension_members(&self, class: TypeId) -> impl Iterator<Item = MemberId> {
        let table = self.member_table(class);
        let classic = table.all.iter().filter(move |&&id| {
            self.member(id).flags.contains(MemberFlags::EXTENSION)
                && self.members_named(class, self.member(id).name).contains(&id)
        });
        classic
            .chain(table.extension_blocks.iter().flat_map(|&block| &self.member_table(block).all))
            .copied()
    }
}
