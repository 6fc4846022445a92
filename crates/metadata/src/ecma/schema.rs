//! The layout of the metadata tables (ECMA-335 II.22 and II.24.2.6, and the portable PDB format),
//! and names for the columns that are read.

/// In the order of their numbers, without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Table {
    Module, TypeRef, TypeDef, FieldPtr, Field, MethodPtr, MethodDef, ParamPtr, Param, InterfaceImpl,
    MemberRef, Constant, CustomAttribute, FieldMarshal, DeclSecurity, ClassLayout, FieldLayout,
    StandAloneSig, EventMap, EventPtr, Event, PropertyMap, PropertyPtr, Property, MethodSemantics,
    MethodImpl, ModuleRef, TypeSpec, ImplMap, FieldRva, EncLog, EncMap, Assembly, AssemblyProcessor,
    AssemblyOs, AssemblyRef, AssemblyRefProcessor, AssemblyRefOs, File, ExportedType,
    ManifestResource, NestedClass, GenericParam, MethodSpec, GenericParamConstraint, Unused45,
    Unused46, Unused47, Document, MethodDebugInformation, LocalScope, LocalVariable, LocalConstant,
    ImportScope, StateMachineMethod, CustomDebugInformation,
}

/// The tables that a coded index chooses among, by tag. `Module` fills the unused tags of an
/// attribute's type.
pub(super) type Choices = &'static [Table];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Short,
    Long,
    Text,
    Guid,
    Blob,
    Index(Table),
    Coded(Choices),
}

use Kind::*;
use Table::*;

pub(super) const TYPE_DEF_OR_REF: Choices = &[TypeDef, TypeRef, TypeSpec];
const HAS_CONSTANT: Choices = &[Field, Param, Property];
#[rustfmt::skip]
const HAS_ATTRIBUTE: Choices = &[
    MethodDef, Field, TypeRef, TypeDef, Param, InterfaceImpl, MemberRef, Module, DeclSecurity,
    Property, Event, StandAloneSig, ModuleRef, TypeSpec, Assembly, AssemblyRef, File, ExportedType,
    ManifestResource, GenericParam, GenericParamConstraint, MethodSpec,
];
#[rustfmt::skip]
const HAS_DEBUG_INFORMATION: Choices = &[
    MethodDef, Field, TypeRef, TypeDef, Param, InterfaceImpl, MemberRef, Module, DeclSecurity,
    Property, Event, StandAloneSig, ModuleRef, TypeSpec, Assembly, AssemblyRef, File, ExportedType,
    ManifestResource, GenericParam, GenericParamConstraint, MethodSpec, Document, LocalScope,
    LocalVariable, LocalConstant, ImportScope,
];
const MEMBER_REF_PARENT: Choices = &[TypeDef, TypeRef, ModuleRef, MethodDef, TypeSpec];
const METHOD_DEF_OR_REF: Choices = &[MethodDef, MemberRef];
const IMPLEMENTATION: Choices = &[File, AssemblyRef, ExportedType];
const ATTRIBUTE_TYPE: Choices = &[Module, Module, MethodDef, MemberRef, Module];

pub(super) const MAX_COLUMNS: usize = 9;

pub(super) const SCHEMA: [(Table, &[Kind]); 56] = [
    (Module, &[Short, Text, Guid, Guid, Guid]),
    (TypeRef, &[Coded(&[Module, ModuleRef, AssemblyRef, TypeRef]), Text, Text]),
    (TypeDef, &[Long, Text, Text, Coded(TYPE_DEF_OR_REF), Index(Field), Index(MethodDef)]),
    (FieldPtr, &[Index(Field)]),
    (Field, &[Short, Text, Blob]),
    (MethodPtr, &[Index(MethodDef)]),
    (MethodDef, &[Long, Short, Short, Text, Blob, Index(Param)]),
    (ParamPtr, &[Index(Param)]),
    (Param, &[Short, Short, Text]),
    (InterfaceImpl, &[Index(TypeDef), Coded(TYPE_DEF_OR_REF)]),
    (MemberRef, &[Coded(MEMBER_REF_PARENT), Text, Blob]),
    (Constant, &[Short, Coded(HAS_CONSTANT), Blob]),
    (CustomAttribute, &[Coded(HAS_ATTRIBUTE), Coded(ATTRIBUTE_TYPE), Blob]),
    (FieldMarshal, &[Coded(&[Field, Param]), Blob]),
    (DeclSecurity, &[Short, Coded(&[TypeDef, MethodDef, Assembly]), Blob]),
    (ClassLayout, &[Short, Long, Index(TypeDef)]),
    (FieldLayout, &[Long, Index(Field)]),
    (StandAloneSig, &[Blob]),
    (EventMap, &[Index(TypeDef), Index(Event)]),
    (EventPtr, &[Index(Event)]),
    (Event, &[Short, Text, Coded(TYPE_DEF_OR_REF)]),
    (PropertyMap, &[Index(TypeDef), Index(Property)]),
    (PropertyPtr, &[Index(Property)]),
    (Property, &[Short, Text, Blob]),
    (MethodSemantics, &[Short, Index(MethodDef), Coded(&[Event, Property])]),
    (MethodImpl, &[Index(TypeDef), Coded(METHOD_DEF_OR_REF), Coded(METHOD_DEF_OR_REF)]),
    (ModuleRef, &[Text]),
    (TypeSpec, &[Blob]),
    (ImplMap, &[Short, Coded(&[Field, MethodDef]), Text, Index(ModuleRef)]),
    (FieldRva, &[Long, Index(Field)]),
    (EncLog, &[Long, Long]),
    (EncMap, &[Long]),
    (Assembly, &[Long, Short, Short, Short, Short, Long, Blob, Text, Text]),
    (AssemblyProcessor, &[Long]),
    (AssemblyOs, &[Long, Long, Long]),
    (AssemblyRef, &[Short, Short, Short, Short, Long, Blob, Text, Text, Blob]),
    (AssemblyRefProcessor, &[Long, Index(AssemblyRef)]),
    (AssemblyRefOs, &[Long, Long, Long, Index(AssemblyRef)]),
    (File, &[Long, Text, Blob]),
    (ExportedType, &[Long, Long, Text, Text, Coded(IMPLEMENTATION)]),
    (ManifestResource, &[Long, Long, Text, Coded(IMPLEMENTATION)]),
    (NestedClass, &[Index(TypeDef), Index(TypeDef)]),
    (GenericParam, &[Short, Short, Coded(&[TypeDef, MethodDef]), Text]),
    (MethodSpec, &[Coded(METHOD_DEF_OR_REF), Blob]),
    (GenericParamConstraint, &[Index(GenericParam), Coded(TYPE_DEF_OR_REF)]),
    (Unused45, &[]),
    (Unused46, &[]),
    (Unused47, &[]),
    (Document, &[Blob, Guid, Blob, Guid]),
    (MethodDebugInformation, &[Index(Document), Blob]),
    (
        LocalScope,
        &[
            Index(MethodDef),
            Index(ImportScope),
            Index(LocalVariable),
            Index(LocalConstant),
            Long,
            Long,
        ],
    ),
    (LocalVariable, &[Short, Short, Text]),
    (LocalConstant, &[Text, Blob]),
    (ImportScope, &[Index(ImportScope), Blob]),
    (StateMachineMethod, &[Index(MethodDef), Index(MethodDef)]),
    (CustomDebugInformation, &[Coded(HAS_DEBUG_INFORMATION), Guid, Blob]),
];

#[derive(Clone, Copy)]
pub(super) struct Column(pub Table, pub usize);

impl Column {
    pub fn kind(self) -> Kind {
        SCHEMA[self.0 as usize].1[self.1]
    }
}

pub(super) mod column {
    use super::Column;
    use super::Table::*;

    pub const MODULE_ID: Column = Column(Module, 2);
    pub const TYPE_REF_SCOPE: Column = Column(TypeRef, 0);
    pub const TYPE_REF_NAME: Column = Column(TypeRef, 1);
    pub const TYPE_REF_NAMESPACE: Column = Column(TypeRef, 2);
    pub const TYPE_FLAGS: Column = Column(TypeDef, 0);
    pub const TYPE_NAME: Column = Column(TypeDef, 1);
    pub const TYPE_NAMESPACE: Column = Column(TypeDef, 2);
    pub const TYPE_BASE: Column = Column(TypeDef, 3);
    pub const TYPE_FIELDS: Column = Column(TypeDef, 4);
    pub const TYPE_METHODS: Column = Column(TypeDef, 5);
    pub const FIELD_FLAGS: Column = Column(Field, 0);
    pub const FIELD_NAME: Column = Column(Field, 1);
    pub const FIELD_SIGNATURE: Column = Column(Field, 2);
    pub const METHOD_ADDRESS: Column = Column(MethodDef, 0);
    pub const METHOD_IMPL_FLAGS: Column = Column(MethodDef, 1);
    pub const METHOD_FLAGS: Column = Column(MethodDef, 2);
    pub const METHOD_NAME: Column = Column(MethodDef, 3);
    pub const METHOD_SIGNATURE: Column = Column(MethodDef, 4);
    pub const METHOD_PARAMS: Column = Column(MethodDef, 5);
    pub const PARAM_FLAGS: Column = Column(Param, 0);
    pub const PARAM_SEQUENCE: Column = Column(Param, 1);
    pub const PARAM_NAME: Column = Column(Param, 2);
    pub const INTERFACE_OWNER: Column = Column(InterfaceImpl, 0);
    pub const INTERFACE_TYPE: Column = Column(InterfaceImpl, 1);
    pub const MEMBER_REF_PARENT: Column = Column(MemberRef, 0);
    pub const MEMBER_REF_NAME: Column = Column(MemberRef, 1);
    pub const MEMBER_REF_SIGNATURE: Column = Column(MemberRef, 2);
    pub const CONSTANT_TYPE: Column = Column(Constant, 0);
    pub const CONSTANT_OWNER: Column = Column(Constant, 1);
    pub const CONSTANT_VALUE: Column = Column(Constant, 2);
    pub const ATTRIBUTE_OWNER: Column = Column(CustomAttribute, 0);
    pub const ATTRIBUTE_CONSTRUCTOR: Column = Column(CustomAttribute, 1);
    pub const ATTRIBUTE_VALUE: Column = Column(CustomAttribute, 2);
    pub const EVENT_MAP_OWNER: Column = Column(EventMap, 0);
    pub const EVENT_MAP_EVENTS: Column = Column(EventMap, 1);
    pub const EVENT_NAME: Column = Column(Event, 1);
    pub const EVENT_TYPE: Column = Column(Event, 2);
    pub const PROPERTY_MAP_OWNER: Column = Column(PropertyMap, 0);
    pub const PROPERTY_MAP_PROPERTIES: Column = Column(PropertyMap, 1);
    pub const PROPERTY_NAME: Column = Column(Property, 1);
    pub const PROPERTY_SIGNATURE: Column = Column(Property, 2);
    pub const ACCESSOR_ROLE: Column = Column(MethodSemantics, 0);
    pub const ACCESSOR_METHOD: Column = Column(MethodSemantics, 1);
    pub const ACCESSOR_OWNER: Column = Column(MethodSemantics, 2);
    pub const METHOD_IMPL_OWNER: Column = Column(MethodImpl, 0);
    pub const METHOD_IMPL_BODY: Column = Column(MethodImpl, 1);
    pub const METHOD_IMPL_DECLARATION: Column = Column(MethodImpl, 2);
    pub const TYPE_SPEC_SIGNATURE: Column = Column(TypeSpec, 0);
    pub const ASSEMBLY_VERSION: [Column; 4] =
        [Column(Assembly, 1), Column(Assembly, 2), Column(Assembly, 3), Column(Assembly, 4)];
    pub const ASSEMBLY_NAME: Column = Column(Assembly, 7);
    pub const ASSEMBLY_REF_NAME: Column = Column(AssemblyRef, 6);
    pub const EXPORTED_NAME: Column = Column(ExportedType, 2);
    pub const EXPORTED_NAMESPACE: Column = Column(ExportedType, 3);
    pub const EXPORTED_HOME: Column = Column(ExportedType, 4);
    pub const NESTED_INNER: Column = Column(NestedClass, 0);
    pub const NESTED_OUTER: Column = Column(NestedClass, 1);
    pub const GENERIC_FLAGS: Column = Column(GenericParam, 1);
    pub const GENERIC_OWNER: Column = Column(GenericParam, 2);
    pub const GENERIC_NAME: Column = Column(GenericParam, 3);
    pub const CONSTRAINT_OWNER: Column = Column(GenericParamConstraint, 0);
    pub const CONSTRAINT_TYPE: Column = Column(GenericParamConstraint, 1);
    pub const STAND_ALONE_SIGNATURE: Column = Column(StandAloneSig, 0);
    pub const METHOD_SPEC_METHOD: Column = Column(MethodSpec, 0);
    pub const METHOD_SPEC_ARGUMENTS: Column = Column(MethodSpec, 1);
    pub const DOCUMENT_NAME: Column = Column(Document, 0);
    pub const DOCUMENT_HASH: Column = Column(Document, 2);
    pub const METHOD_DOCUMENT: Column = Column(MethodDebugInformation, 0);
    pub const METHOD_POINTS: Column = Column(MethodDebugInformation, 1);
    pub const DEBUG_OWNER: Column = Column(CustomDebugInformation, 0);
    pub const DEBUG_KIND: Column = Column(CustomDebugInformation, 1);
    pub const DEBUG_VALUE: Column = Column(CustomDebugInformation, 2);
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_is_in_table_order() {
        assert!(
            super::SCHEMA.iter().enumerate().all(|(number, (table, _))| *table as usize == number)
        );
    }
}
