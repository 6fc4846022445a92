//! What is in scope at a fault, and what could be brought there.

use crate::model::Cx;
use crate::{Fault, Known, MemberId, Model, Name, Ty, TyKind};

/// The namespaces whose types and extensions a place can name.
#[derive(Default)]
pub struct InScope {
    pub namespaces: Vec<Name>,
    /// Those that a `using` names and nothing declares.
    pub unknown: Vec<Name>,
    /// The types of `using static`.
    pub statics: Vec<Ty>,
}

/// The framework's attributes that speak to tools and the runtime, and ask nothing of a generator.
const INERT_ATTRIBUTES: &str = "GeneratedCode CompilerGenerated SuppressMessage UnconditionalSuppressMessage Obsolete \
     Serializable CLSCompliant StructLayout EditorBrowsable ExcludeFromCodeCoverage \
     DebuggerDisplay DebuggerTypeProxy DebuggerNonUserCode DebuggerStepThrough";

impl Model {
    pub fn in_scope_of(&self, fault: &Fault) -> InScope {
        let (names, mut found) = (self.names_at(fault.place, fault.within), InScope::default());
        for (index, scope) in names.scopes() {
            let imports = names.imports(index);
            found.namespaces.extend(
                imports.namespaces.iter().map(|namespace| namespace.name).chain([scope.name]),
            );
            found.unknown.extend(&imports.unknown);
            found.statics.extend(&imports.statics);
        }
        found
    }

    /// The namespaces with a type of the name that the fault's place could use.
    pub fn namespaces_declaring(&self, fault: &Fault, name: Name) -> Vec<Name> {
        let names = self.names_at(fault.place, fault.within);
        let entries = self.index(names.cx.compilation.world).types_named(name).iter();
        let usable = entries.filter(|e| {
            names.cx.sees(e.unit, None) && names.is_usable(self.type_at(e.unit, e.row))
        });
        usable.map(|entry| entry.namespace).collect()
    }

    /// The namespaces with an extension of the fault's name for a type like the receiver's.
    pub fn namespaces_extending(&self, fault: &Fault, receiver: Ty) -> Vec<Name> {
        let cx = self.names_at(fault.place, fault.within).cx;
        let world = cx.compilation.world;
        let fits = |&id: &MemberId| {
            let class = self.nesting(self.member(id).owner).last().unwrap_or(self.member(id).owner);
            let extended = match self.is_in_extension_block(id) {
                true => Some(self.receiver(self.member(id).owner)),
                false => self.signature(id).parameters.first(),
            };
            cx.sees(self.type_def(class).unit, None)
                && cx.can_access_type(class)
                && cx.can_access_member(id, None)
                && extended.is_some_and(|parameter| cx.resembles(receiver, parameter.ty))
        };
        let namespaces = self.index(world).extended_namespaces();
        namespaces
            .filter(|&namespace| self.extensions_in(world, namespace, fault.name).iter().any(fits))
            .collect()
    }

    /// The names of the members that the fault's place could use on a type.
    pub fn member_names(&self, fault: &Fault, ty: Ty) -> Vec<Name> {
        let cx = self.names_at(fault.place, fault.within).cx;
        let members = cx
            .containers(ty)
            .into_iter()
            .filter_map(|ty| self.definition(ty))
            .flat_map(|id| self.members(id));
        members
            .filter(|&id| cx.can_access_member(id, None))
            .map(|id| self.member(id).name)
            .collect()
    }

    /// Whether a type has an attribute that may mark it for a generator.
    pub fn has_attributes(&self, id: crate::TypeId) -> bool {
        let may_mark = |attribute: sharpsight_syntax::Node| match attribute.shape() {
            sharpsight_syntax::Shape::Attribute { name, .. } => crate::declared::last_ident(name)
                .is_none_or(|name| {
                    !INERT_ATTRIBUTES
                        .split(' ')
                        .any(|it| it == name.text().trim_end_matches("Attribute"))
                }),
            _ => true,
        };
        let has = |&part| {
            crate::declared::each(crate::declared::Header::of(self.node(part)).attributes)
                .any(may_mark)
        };
        self.parts(id).iter().any(has)
    }
}

impl Cx<'_> {
    /// Whether a receiver converts to a parameter's type, if its type arguments can be chosen
    /// freely.
    fn resembles(self, receiver: Ty, extended: Ty) -> bool {
        let m = self.m;
        match (m.kind(receiver), m.kind(extended)) {
            _ if !m.has_type_parameters(extended) => self.converts(receiver, extended),
            (_, TyKind::Parameter(id)) => m.constraint_types(*id).iter().all(|&bound| {
                m.is_type_parameter(bound)
                    || m.is_interface(bound)
                        && m.has_type_parameters(bound)
                        && self.has(receiver, bound)
                    || self.converts(receiver, bound)
            }),
            (TyKind::Array { .. }, TyKind::Array { .. }) => true,
            (TyKind::Array { .. }, _) => {
                m.known(extended).is_some_and(|known| Known::ARRAY_INTERFACES.contains(&known))
            }
            _ => self.has(receiver, extended),
        }
    }

    fn has(self, ty: Ty, generic: Ty) -> bool {
        let def = self.m.definition(generic);
        def.is_some()
            && self.m.self_and_supertypes(ty).any(|supertype| self.m.definition(supertype) == def)
    }
}
