//! Symbols from compiled assemblies.

use std::sync::{Arc, OnceLock};

use sharpsight_metadata::{
    self as metadata, ParameterFlags, Primitive, TypeInfo, TypeReference, TypeSig,
};

use super::{UnitId, UnitSource};
use crate::{
    Access, Bases, Cause, FunctionType, Known, Member, MemberFlags, MemberKind, MemberTable, Model,
    Name, Origin, Parameter, Signature, Ty, TyKind, TypeDef, TypeFlags, TypeId, TypeKind,
    TypeParamId,
};

/// What the indices in a signature stand for.
#[derive(Clone, Copy)]
pub(crate) struct Importer<'m> {
    model: &'m Model,
    unit: UnitId,
    type_params: &'m [TypeParamId],
    method_params: &'m [TypeParamId],
}

impl Model {
    pub(crate) fn importer<'m>(
        &'m self,
        owner: TypeId,
        method_params: &'m [TypeParamId],
    ) -> Importer<'m> {
        let def = self.type_def(owner);
        Importer { model: self, unit: def.unit, type_params: &def.type_params, method_params }
    }

    pub(super) fn import_type(
        &self,
        unit: UnitId,
        row: u32,
        enclosing: Option<TypeId>,
        info: TypeInfo,
    ) -> TypeDef {
        let kind = match info.kind {
            metadata::TypeKind::Class => TypeKind::Class,
            metadata::TypeKind::Struct => TypeKind::Struct,
            metadata::TypeKind::Interface => TypeKind::Interface,
            metadata::TypeKind::Enum => TypeKind::Enum,
            metadata::TypeKind::Delegate => TypeKind::Delegate,
        };
        let own = info.type_parameters.iter().map(|p| (p.name, p.variance));
        let def = self.new_type_def(unit, row, enclosing, kind, info.flags, own);
        TypeDef { imported: Some(Box::new(info)), ..def }
    }

    pub(crate) fn import_bases(&self, id: TypeId, info: &TypeInfo) -> Bases {
        let importer = self.importer(id, &[]);
        Bases {
            base: info.base.as_ref().map(|base| importer.ty(base)),
            interfaces: info.interfaces.iter().map(|interface| importer.ty(interface)).collect(),
            enum_underlying: info.enum_underlying.map(known_primitive),
        }
    }

    pub(crate) fn import_members(&self, id: TypeId, assembly: &metadata::Assembly) -> MemberTable {
        let def = self.type_def(id);
        let mut table = MemberTable::default();
        let blocks = if self.rows(def.unit)[def.row as usize].has_extensions {
            assembly.extension_blocks(def.row)
        } else {
            Vec::new()
        };
        for mut info in assembly.shared_members(def.row) {
            // The method behind a block's member is no second extension method.
            let implements = |block: &metadata::ExtensionBlock| {
                block.members.iter().any(|member| {
                    member.name == info.name && is_implementation(&info, block, member)
                })
            };
            if blocks.iter().any(implements) {
                Arc::make_mut(&mut info).flags -= MemberFlags::EXTENSION;
            }
            self.import_member(id, &mut table, info);
        }
        table.extension_blocks =
            (0..).zip(blocks).map(|(row, block)| self.import_block(id, row, block)).collect();
        self.add_default_constructor(id, &mut table);
        table
    }

    fn import_block(&self, class: TypeId, row: u32, block: metadata::ExtensionBlock) -> TypeId {
        let outer = self.type_def(class);
        let own = block.type_parameters.iter().map(|p| (p.name, p.variance));
        let id = self.add_type_def(TypeDef {
            name: Name::default(),
            access: Access::Public,
            row,
            known: None,
            imported: Some(Box::new(TypeInfo {
                type_parameters: block.type_parameters.clone(),
                ..TypeInfo::default()
            })),
            ..self.new_type_def(
                outer.unit,
                outer.row,
                Some(class),
                TypeKind::Extension,
                TypeFlags::empty(),
                own,
            )
        });
        let mut table = MemberTable::default();
        for info in block.members {
            self.import_member(id, &mut table, Arc::new(info));
        }
        self.type_def(id).members.get_or_init(|| table);
        self.type_def(id)
            .receiver
            .get_or_init(|| self.importer(id, &[]).parameter(&block.receiver));
        id
    }

    fn import_member(
        &self,
        owner: TypeId,
        table: &mut MemberTable,
        info: Arc<metadata::MemberInfo>,
    ) {
        let explicit_name = info
            .name
            .rsplit_once('.')
            .map(|(_, name)| name)
            .filter(|_| info.kind != MemberKind::Constructor);
        let own = info.type_parameters.iter().map(|p| (p.name, p.variance));
        let member = Member {
            name: explicit_name.map_or(info.name, Name::from),
            kind: info.kind,
            owner,
            access: info.access,
            flags: info.flags,
            type_params: self.add_type_params(self.type_def(owner).unit, 0, own).collect(),
            is_explicit_implementation: explicit_name.is_some(),
            row: 0,
            origin: Origin::Imported(info),
            signature: OnceLock::new(),
            constant: OnceLock::new(),
            overridden: OnceLock::new(),
            is_implementing_part: OnceLock::new(),
            deprecations: OnceLock::new(),
        };
        self.enter(table, member, true);
    }

    /// The top-level type of a name in a unit, wherever it has been forwarded.
    pub(crate) fn resolve_top_level(
        &self,
        world: u32,
        from: Option<UnitId>,
        namespace: Name,
        name: Name,
        arity: u16,
    ) -> Option<TypeId> {
        let entries = || {
            self.index(world)
                .types_named(name)
                .iter()
                .filter(|e| e.namespace == namespace && e.arity == arity)
        };
        let mut current = from;
        // The bound stops at forwarders that go in a circle.
        for _ in 0..16 {
            let Some(unit) = current else { break };
            if let Some(entry) = entries().find(|entry| entry.unit == unit) {
                return Some(self.type_at(unit, entry.row));
            }
            let UnitSource::Assembly { assembly, .. } = &self.unit(unit).source else { break };
            current = assembly
                .forwarded_to(namespace, name, arity)
                .and_then(|to| self.worlds[world as usize].by_name.get(&to).copied());
        }
        // Facades such as `netstandard` and `mscorlib` forward to the framework, and need not be
        // present.
        let is_public = |entry: &&super::IndexEntry| {
            self.rows(entry.unit)[entry.row as usize].access == Access::Public
        };
        let entry = entries()
            .filter(is_public)
            .find(|entry| self.unit(entry.unit).source.is_framework())?;
        Some(self.type_at(entry.unit, entry.row))
    }
}

/// Whether `method` has the parameters of the static method that implements a block's `member`.
fn is_implementation(
    method: &metadata::MemberInfo,
    block: &metadata::ExtensionBlock,
    member: &metadata::MemberInfo,
) -> bool {
    let declared = std::iter::once(&block.receiver).chain(&member.parameters);
    let same = |(a, b): (&metadata::Parameter, &metadata::Parameter)| match (&a.ty, &b.ty) {
        (TypeSig::Named(a), TypeSig::Named(b)) => a.reference == b.reference,
        (TypeSig::Primitive(a, _), TypeSig::Primitive(b, _)) => a == b,
        (TypeSig::MethodTypeParameter { .. }, TypeSig::TypeParameter { .. }) => true,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    method.parameters.len() == member.parameters.len() + 1
        && method.type_parameters.len()
            == block.type_parameters.len() + member.type_parameters.len()
        && method.parameters.iter().zip(declared).all(same)
}

fn known_primitive(primitive: Primitive) -> Known {
    match primitive {
        Primitive::Boolean => Known::Bool,
        Primitive::Char => Known::Char,
        Primitive::SByte => Known::SByte,
        Primitive::Byte => Known::Byte,
        Primitive::Int16 => Known::Short,
        Primitive::UInt16 => Known::UShort,
        Primitive::Int32 => Known::Int,
        Primitive::UInt32 => Known::UInt,
        Primitive::Int64 => Known::Long,
        Primitive::UInt64 => Known::ULong,
        Primitive::Single => Known::Float,
        Primitive::Double => Known::Double,
        Primitive::IntPtr => Known::NInt,
        Primitive::UIntPtr => Known::NUInt,
        Primitive::String => Known::String,
        Primitive::Object => Known::Object,
        Primitive::TypedReference => Known::TypedReference,
    }
}

impl Importer<'_> {
    pub fn signature(self, info: &metadata::MemberInfo) -> Signature {
        Signature {
            ty: self.ty(&info.ty),
            ref_kind: info.ref_kind,
            parameters: info.parameters.iter().map(|parameter| self.parameter(parameter)).collect(),
            interface: info
                .explicit_implementations
                .first()
                .map(|explicit| self.ty(&explicit.interface)),
        }
    }

    fn parameter(self, parameter: &metadata::Parameter) -> Parameter {
        Parameter {
            name: parameter.name,
            ty: self.ty(&parameter.ty),
            ref_kind: parameter.ref_kind,
            optional: parameter.flags.contains(ParameterFlags::OPTIONAL),
            is_params: parameter.flags.contains(ParameterFlags::PARAMS),
        }
    }

    pub fn definition(self, reference: &TypeReference) -> Option<TypeId> {
        let m = self.model;
        let world = m.unit(self.unit).world;
        let from = reference
            .assembly
            .map_or(Some(self.unit), |name| m.worlds[world as usize].by_name.get(&name).copied());
        let (top, nested) = reference.path.split_first()?;
        let top = m.resolve_top_level(world, from, reference.namespace, top.name, top.arity)?;
        nested
            .iter()
            .try_fold(top, |outer, inner| m.nested_named(outer, inner.name, inner.arity.into()))
    }

    pub fn ty(self, sig: &TypeSig) -> Ty {
        let (m, cx) = (self.model, self.model.home_of(self.unit));
        let parameter = |list: &[TypeParamId], index: u16| {
            list.get(usize::from(index))
                .map_or_else(|| m.unknown(Cause::MissingReference), |&id| m.param_type(id))
        };
        match sig {
            TypeSig::Void => cx.ty(Known::Void),
            TypeSig::Primitive(primitive, nullability) => {
                cx.ty(known_primitive(*primitive)).with_nullability(*nullability)
            }
            TypeSig::Dynamic(nullability) => cx.dynamic().with_nullability(*nullability),
            TypeSig::NativeInt => cx.native(Known::NInt),
            TypeSig::NativeUInt => cx.native(Known::NUInt),
            TypeSig::Named(named) => {
                let args = named.args.iter().map(|arg| self.ty(arg));
                match self
                    .definition(&named.reference)
                    .filter(|&def| m.type_def(def).type_params.len() == named.args.len())
                {
                    Some(def) => m
                        .with_tuple_names(m.named(def, args), &named.tuple_names)
                        .with_nullability(named.nullability),
                    None => {
                        let path = named.reference.path.iter().map(|part| part.name.as_str());
                        let parts: Vec<&str> = [named.reference.namespace.as_str()]
                            .into_iter()
                            .filter(|n| !n.is_empty())
                            .chain(path)
                            .collect();
                        m.unknown_named(
                            Name::from(&parts.join(".")),
                            args.collect(),
                            Cause::MissingReference,
                        )
                    }
                }
            }
            TypeSig::TypeParameter { index, nullability } => {
                parameter(self.type_params, *index).with_nullability(*nullability)
            }
            TypeSig::MethodTypeParameter { index, nullability } => {
                parameter(self.method_params, *index).with_nullability(*nullability)
            }
            TypeSig::Array { element, rank, nullability } => {
                m.array_of(self.ty(element), *rank).with_nullability(*nullability)
            }
            TypeSig::Pointer(element) => m.intern(TyKind::Pointer(self.ty(element))),
            TypeSig::FunctionPointer(function) => {
                m.intern(TyKind::FunctionPointer(Box::new(FunctionType {
                    parameters: function
                        .parameters
                        .iter()
                        .map(|(ref_kind, ty)| (*ref_kind, self.ty(ty)))
                        .collect(),
                    returns: (function.return_ref_kind, self.ty(&function.return_type)),
                    optional: 0,
                    has_params: false,
                })))
            }
            TypeSig::Unsupported => m.unknown(Cause::MissingReference),
        }
    }
}
