//! What is in scope at a fault, and what could be brought there.

use crate::model::Cx;
use crate::{CompilationId, Fault, Known, MemberId, Model, Name, NameUse, Ty, TyKind, TypeId};

/// The namespaces whose types and extensions a place can name.
#[derive(Default)]
pub struct InScope {
    pub namespaces: Vec<Name>,
    /// Those that a `using` names and nothing declares.
    pub unknown: Vec<Name>,
    /// Those that come after an unknown one in a lookup, so that it may hide their types.
    pub behind_unknown: Vec<Name>,
    /// The types of `using static`.
    pub statics: Vec<Ty>,
}

impl Model {
    /// The types around a place that lies in `within`, innermost first.
    pub fn types_around(&self, within: Option<TypeId>) -> impl Iterator<Item = Ty> {
        let nesting = within.into_iter().flat_map(|inner| self.nesting(inner));
        nesting.map(|id| self.instance_type(id))
    }

    /// What is in scope where a fault lies, for suggesting what was meant.
    pub fn in_scope_of(&self, fault: &Fault) -> InScope {
        let names = self.names_at(fault.place, fault.within);
        let mut found = InScope::default();
        for (index, scope) in names.scopes() {
            let imports = names.imports(index);
            let known =
                imports.namespaces.iter().map(|namespace| namespace.name).chain([scope.name]);
            if !found.unknown.is_empty() {
                found.behind_unknown.extend(known.clone());
            }
            found.namespaces.extend(known);
            found.unknown.extend(&imports.unknown);
            found.statics.extend(&imports.statics);
        }
        found
    }

    /// The namespaces with a type of the fault's name that its place could use.
    pub fn namespaces_declaring(&self, fault: &Fault, name_use: NameUse) -> Vec<Name> {
        let names = self.names_at(fault.place, fault.within);
        let mut spellings = vec![fault.name];
        if name_use == NameUse::Attribute {
            spellings.push(Name::from(&format!("{}Attribute", fault.name)));
        }
        let index = self.index(names.cx.compilation.world);
        let entries = spellings.into_iter().flat_map(|name| index.types_named(name));
        entries
            .filter(|entry| names.cx.sees(entry.unit, None))
            .filter(|entry| names.is_usable(self.type_at(entry.unit, entry.row)))
            .map(|entry| entry.namespace)
            .collect()
    }

    /// Whether source declares a top-level type of a name in one of some namespaces.
    pub fn source_declares(
        &self,
        seen_from: CompilationId,
        name: Name,
        namespaces: &[Name],
    ) -> bool {
        let entries = self.index(self.compilation(seen_from).world).types_named(name).iter();
        entries
            .filter(|entry| namespaces.contains(&entry.namespace))
            .any(|entry| self.is_source(self.type_at(entry.unit, entry.row)))
    }

    /// The top-level types that have the fault's name, whatever their namespace, accessibility and
    /// number of type parameters.
    pub fn namesakes(&self, fault: &Fault, name_use: NameUse) -> Vec<TypeId> {
        let cx = self.cx(fault.place.file.compilation);
        let in_full = (name_use == NameUse::Attribute).then(|| format!("{}Attribute", fault.name));
        let spellings = in_full.as_deref().map(Name::from).into_iter().chain([fault.name]);
        let index = self.index(cx.compilation.world);
        spellings
            .flat_map(|name| index.types_named(name))
            .filter(|entry| cx.sees(entry.unit, None))
            .map(|entry| self.type_at(entry.unit, entry.row))
            .filter(|&id| self.is_source(id) || cx.can_access_type(id))
            .collect()
    }

    /// The namespaces with an extension of the fault's name for a type like the receiver's.
    pub fn namespaces_extending(&self, fault: &Fault, receiver: Ty) -> Vec<Name> {
        let cx = self.names_at(fault.place, fault.within).cx;
        let world = cx.compilation.world;
        let has_extension = |&namespace: &Name| {
            let extensions = self.extensions_in(world, namespace, fault.name);
            extensions.iter().any(|&extension| cx.could_extend(extension, receiver))
        };
        self.index(world).extended_namespaces().filter(has_extension).collect()
    }

    /// The names of the types and namespaces in some namespaces.
    pub fn names_in_namespaces(
        &self,
        fault: &Fault,
        is_wanted: impl Fn(Name) -> bool,
    ) -> impl Iterator<Item = Name> {
        let world = self.compilation(fault.place.file.compilation).world;
        let declared = self.index(world).declared_names();
        declared.filter(move |&(namespace, _)| is_wanted(namespace)).map(|(_, name)| name)
    }

    /// The names of the extensions in scope at a fault, for a type like the receiver's.
    pub fn extension_names(&self, fault: &Fault, receiver: Ty) -> Vec<Name> {
        let cx = self.names_at(fault.place, fault.within).cx;
        let mut names = Vec::new();
        for namespace in self.in_scope_of(fault).namespaces {
            let Some(all) = self.extensions_by_name(cx.compilation.world, namespace) else {
                continue;
            };
            for (&name, extensions) in all {
                if extensions.iter().any(|&extension| cx.could_extend(extension, receiver)) {
                    names.push(name);
                }
            }
        }
        names
    }

    /// The names of the members that the fault's place could use on a type.
    pub fn member_names(&self, fault: &Fault, ty: Ty) -> Vec<Name> {
        let cx = self.names_at(fault.place, fault.within).cx;
        let containers = cx.containers(ty).into_iter().filter_map(|ty| self.definition(ty));
        containers
            .flat_map(|container| self.members(container))
            .filter(|&id| cx.can_access_member(id, None))
            .map(|id| self.member(id).name)
            .collect()
    }
}

impl Cx<'_> {
    /// Whether an extension could be used here on the receiver, if its namespace were imported.
    pub(crate) fn could_extend(self, extension: MemberId, receiver: Ty) -> bool {
        let m = self.m;
        let owner = m.member(extension).owner;
        let class = m.nesting(owner).last().unwrap_or(owner);
        let extended = if m.is_in_extension_block(extension) {
            Some(m.receiver(owner))
        } else {
            m.signature(extension).parameters.first()
        };
        self.sees(m.type_def(class).unit, None)
            && self.can_access_type(class)
            && self.can_access_member(extension, None)
            && extended.is_some_and(|parameter| self.resembles(receiver, parameter.ty))
    }

    /// Whether a receiver converts to a parameter's type, if its type arguments can be chosen
    /// freely.
    fn resembles(self, receiver: Ty, extended: Ty) -> bool {
        let m = self.m;
        if !m.has_type_parameters(extended) {
            return m.same_type(receiver, extended)
                || self.is_subtype_of(receiver, extended)
                || m.span_element(extended).is_some() && self.converts(receiver, extended);
        }
        let may_meet = |&bound: &Ty| {
            let is_open_interface = m.is_interface(bound) && m.has_type_parameters(bound);
            m.is_type_parameter(bound)
                || is_open_interface && self.has_supertype_like(receiver, bound)
                || self.converts(receiver, bound)
        };
        match (m.kind(receiver), m.kind(extended)) {
            (_, TyKind::Parameter(id)) => m.constraint_types(*id).iter().all(may_meet),
            (TyKind::Array { .. }, TyKind::Array { .. }) => true,
            (TyKind::Array { .. }, _) => {
                m.known(extended).is_some_and(|known| Known::ARRAY_INTERFACES.contains(&known))
            }
            _ => self.has_supertype_like(receiver, extended),
        }
    }

    /// Whether `ty` is or derives from `generic`, with any type arguments.
    fn has_supertype_like(self, ty: Ty, generic: Ty) -> bool {
        let Some(def) = self.m.definition(generic) else { return false };
        self.m.self_and_supertypes(ty).any(|supertype| self.m.definition(supertype) == Some(def))
    }
}
