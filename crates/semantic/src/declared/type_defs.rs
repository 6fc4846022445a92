//! Source types: their kinds, modifiers and base lists.

use std::borrow::Cow;
use std::sync::OnceLock;

use sharpsight_syntax::{Modifiers, Node, Shape, TypeDeclKind};

use super::modifiers::allowed_on_type;
use super::{Header, each, type_params_of};
use crate::lazy::{cyclic, racing};
use crate::model::UnitId;
use crate::{
    Bases, Cause, CompilationId, Known, Model, Name, Parameter, Place, TypeDef, TypeFlags, TypeId,
    TypeKind, Variance,
};

impl Model {
    pub(crate) fn node(&self, place: Place) -> Node<'_> {
        self.tree(place.file).node(place.node)
    }

    /// A source type's declarations; several if it is partial.
    pub fn parts(&self, id: TypeId) -> &[Place] {
        self.declaring_compilation(id)
            .map_or(&[], |home| &self.outline(home).types[self.type_def(id).row as usize].parts)
    }

    pub(crate) fn new_type_def(
        &self,
        unit: UnitId,
        row: u32,
        enclosing: Option<TypeId>,
        kind: TypeKind,
        flags: TypeFlags,
        own_params: impl Iterator<Item = (Name, Variance)>,
    ) -> TypeDef {
        let entry = &self.rows(unit)[row as usize];
        let outer = enclosing.map_or(&[][..], |outer| &self.type_def(outer).type_params);
        let type_params: Box<[_]> = outer
            .iter()
            .copied()
            .chain(self.add_type_params(unit, outer.len(), own_params))
            .collect();
        let arity = (type_params.len() - outer.len()) as u16;
        TypeDef {
            name: entry.name,
            namespace: entry.namespace,
            enclosing,
            kind,
            access: entry.access,
            flags,
            arity,
            type_params,
            known: Known::of(entry.namespace, entry.name, arity).filter(|_| enclosing.is_none()),
            unit,
            row,
            imported: None,
            instance: OnceLock::new(),
            lacks_partial: OnceLock::new(),
            bases: OnceLock::new(),
            members: OnceLock::new(),
            receiver: OnceLock::new(),
            deprecations: OnceLock::new(),
        }
    }

    pub(crate) fn declare_type(
        &self,
        unit: UnitId,
        compilation: CompilationId,
        row: u32,
        enclosing: Option<TypeId>,
    ) -> TypeDef {
        let parts = &self.outline(compilation).types[row as usize].parts;
        let first = parts.first().map(|&part| self.node(part));
        let (kind, mut flags) = match first.map(Node::shape) {
            Some(Shape::TypeDecl { kind, .. }) => match kind {
                TypeDeclKind::Class => (TypeKind::Class, TypeFlags::empty()),
                TypeDeclKind::Record => (TypeKind::Class, TypeFlags::RECORD),
                TypeDeclKind::Struct => (TypeKind::Struct, TypeFlags::SEALED),
                TypeDeclKind::RecordStruct => {
                    (TypeKind::Struct, TypeFlags::SEALED | TypeFlags::RECORD)
                }
                TypeDeclKind::Interface => (TypeKind::Interface, TypeFlags::ABSTRACT),
                TypeDeclKind::Enum => (TypeKind::Enum, TypeFlags::SEALED),
            },
            Some(Shape::Delegate { .. }) => (TypeKind::Delegate, TypeFlags::SEALED),
            Some(_) => (TypeKind::Extension, TypeFlags::empty()),
            None => (TypeKind::Class, TypeFlags::empty()),
        };
        let in_effect = |&part: &Place| {
            let node = self.node(part);
            Header::of(node).modifiers & allowed_on_type(node, enclosing.is_some())
        };
        let modifiers: Modifiers = parts.iter().map(in_effect).collect();
        let meanings = [
            (Modifiers::STATIC, TypeFlags::STATIC),
            (Modifiers::ABSTRACT, TypeFlags::ABSTRACT),
            (Modifiers::SEALED, TypeFlags::SEALED),
            (Modifiers::REF, TypeFlags::REF_STRUCT),
            (Modifiers::READONLY, TypeFlags::READONLY),
        ];
        flags.extend(
            meanings
                .into_iter()
                .filter(|(modifier, _)| modifiers.contains(*modifier))
                .map(|(_, flag)| flag),
        );
        let own = type_params_of(first.and_then(|node| Header::of(node).type_params));
        self.new_type_def(unit, row, enclosing, kind, flags, own)
    }

    /// The direct bases. While they are being bound, the type has none.
    pub fn bases(&self, id: TypeId) -> Cow<'_, Bases> {
        let def = self.type_def(id);
        cyclic(&def.bases, || match (&def.imported, self.away_from_home(id)) {
            (Some(info), _) => self.import_bases(id, info),
            (None, Some(home)) => {
                let bases = self.bases(home);
                let carry = |&ty| self.retarget(self.world_of(id), ty);
                Bases {
                    base: bases.base.as_ref().map(carry),
                    interfaces: bases.interfaces.iter().map(carry).collect(),
                    ..*bases
                }
            }
            (None, None) => self.bind_bases(id),
        })
    }

    fn bind_bases(&self, id: TypeId) -> Bases {
        let def = self.type_def(id);
        let cx = self.home_of(def.unit);
        let mut bases = Bases::default();
        for &part in self.parts(id) {
            let mut names = self.names_in_header(part, id);
            for (position, node) in each(Header::of(self.node(part)).bases).enumerate() {
                let ty = names.ty(if let Shape::PrimaryBase { ty, .. } = node.shape() {
                    ty
                } else {
                    node
                });
                let may_be_class = def.kind == TypeKind::Class && position == 0;
                match self.type_kind(ty) {
                    _ if def.kind == TypeKind::Enum => bases.enum_underlying = self.known(ty),
                    // The compiler ignores a sealed base class, and heeds one that is listed late.
                    Some(TypeKind::Class) if self.is_sealed(ty) => {}
                    Some(TypeKind::Class) if may_be_class => bases.base = Some(ty),
                    Some(TypeKind::Class) if def.kind == TypeKind::Class => {
                        bases.base = bases.base.or(Some(ty))
                    }
                    None if may_be_class && self.is_unknown(ty) => {
                        bases.base = bases.base.or(Some(ty))
                    }
                    Some(TypeKind::Interface) => bases.interfaces.push(ty),
                    _ if self.is_unknown(ty) => bases.interfaces.push(ty),
                    _ => {}
                }
            }
        }
        let implied = match def.kind {
            TypeKind::Class if def.known != Some(Known::Object) => Some(Known::Object),
            TypeKind::Struct => Some(Known::ValueType),
            TypeKind::Enum => Some(Known::Enum),
            TypeKind::Delegate => Some(Known::MulticastDelegate),
            _ => None,
        };
        bases.base = bases.base.or_else(|| implied.map(|known| cx.ty(known)));
        if def.flags.contains(TypeFlags::RECORD) {
            bases.interfaces.push(cx.generic(Known::IEquatable, self.instance_type(id)));
        }
        bases
    }

    fn is_sealed(&self, ty: crate::Ty) -> bool {
        self.definition(ty).is_some_and(|id| self.type_def(id).flags.contains(TypeFlags::SEALED))
    }

    pub(crate) fn enum_underlying(&self, ty: crate::Ty) -> Option<Known> {
        let def = self.definition(ty).filter(|_| self.is_enum(ty))?;
        Some(self.bases(def).enum_underlying.unwrap_or(Known::Int))
    }

    /// The parameter of an extension block.
    pub fn receiver(&self, block: TypeId) -> &Parameter {
        racing(&self.type_def(block).receiver, || {
            if let Some(home) = self.away_from_home(block) {
                return Parameter {
                    ty: self.retarget(self.world_of(block), self.receiver(home).ty),
                    ..*self.receiver(home)
                };
            }
            let declared = self.parts(block).first().map(|&part| (part, self.node(part).shape()));
            match declared {
                Some((part, Shape::Extension { receiver, .. })) => {
                    self.names_at(part, Some(block)).parameter(receiver)
                }
                _ => Parameter::new(Name::default(), self.unknown(Cause::SyntaxError)),
            }
        })
    }
}
