//! What an assembly declares, as C# sees it. All of it is owned, plain data.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use ustr::Ustr;

/// A position in [`crate::Assembly::types`].
pub type TypeIndex = u32;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
    pub build: u16,
    pub revision: u16,
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}.{}.{}", self.major, self.minor, self.build, self.revision)
    }
}

/// Declared accessibility, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    Private,
    PrivateProtected,
    Internal,
    Protected,
    ProtectedInternal,
    Public,
}

/// What name lookup needs to know about a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeEntry {
    /// Dotted; empty for the global namespace. A nested type has its outermost type's.
    pub namespace: Ustr,
    /// Without the backtick and arity.
    pub name: Ustr,
    /// The type's own type parameters, not those of the types around it.
    pub arity: u16,
    /// Always a lower index than this type's.
    pub enclosing: Option<TypeIndex>,
    pub access: Access,
    /// A top-level class with extension methods or extension blocks.
    pub has_extensions: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TypeKind {
    #[default]
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct TypeFlags: u8 {
        /// Excludes `ABSTRACT` and `SEALED`.
        const STATIC = 1;
        /// Also set on interfaces.
        const ABSTRACT = 1 << 1;
        /// Also set on structs, enums and delegates.
        const SEALED = 1 << 2;
        const REF_STRUCT = 1 << 3;
        const READONLY = 1 << 4;
        /// A record class. Nothing in metadata marks a record struct.
        const RECORD = 1 << 5;
        const COM_IMPORT = 1 << 6;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeInfo {
    pub kind: TypeKind,
    pub flags: TypeFlags,
    /// `None` for interfaces and `System.Object`.
    pub base: Option<TypeSig>,
    pub interfaces: Vec<TypeSig>,
    /// The type's own, not those of the types around it.
    pub type_parameters: Vec<TypeParameter>,
    pub enum_underlying: Option<Primitive>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variance {
    #[default]
    Invariant,
    Out,
    In,
}

bitflags! {
    /// The constraints that are keywords.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Constraints: u8 {
        const CLASS = 1;
        const STRUCT = 1 << 1;
        /// Written `new()`; not set where `struct` only implies it.
        const NEW = 1 << 2;
        /// Comes with `STRUCT`.
        const UNMANAGED = 1 << 3;
        const NOT_NULL = 1 << 4;
        const ALLOWS_REF_STRUCT = 1 << 5;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeParameter {
    pub name: Ustr,
    pub variance: Variance,
    pub constraints: Constraints,
    pub constraint_types: Vec<TypeSig>,
    /// `Annotated` for `class?`, and for an unconstrained parameter in a nullable context.
    pub nullability: Nullability,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MemberKind {
    Field,
    Method,
    /// Named `.ctor`.
    Constructor,
    /// Named as in metadata: `op_Addition`, `op_CheckedAddition`, `op_AdditionAssignment`.
    Operator,
    /// Named `op_Implicit`, `op_Explicit` or `op_CheckedExplicit`.
    Conversion,
    Property,
    /// Named as in metadata and documentation ids, usually `Item`.
    Indexer,
    Event,
}

bitflags! {
    /// Modifiers as C# would spell them: `ABSTRACT` and `OVERRIDE` members are not also `VIRTUAL`,
    /// and a plain method that implements an interface has none.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct MemberFlags: u16 {
        const STATIC = 1;
        const VIRTUAL = 1 << 1;
        const ABSTRACT = 1 << 2;
        const OVERRIDE = 1 << 3;
        const SEALED = 1 << 4;
        const READONLY = 1 << 5;
        /// Comes with `STATIC`.
        const CONST = 1 << 6;
        const REQUIRED = 1 << 7;
        /// A static method whose first parameter has `this`.
        const EXTENSION = 1 << 8;
        /// Ends in `__arglist`.
        const VARARG = 1 << 9;
        /// A property whose setter is `init`.
        const INIT_ONLY = 1 << 10;
        const VOLATILE = 1 << 11;
    }
}

/// Any member but a nested type. Accessors are part of their property or event, not members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberInfo {
    pub kind: MemberKind,
    /// The metadata name; an explicit implementation's is dotted, like
    /// `System.IDisposable.Dispose`.
    pub name: Ustr,
    pub access: Access,
    pub flags: MemberFlags,
    /// The member's type or return type; `Void` for a constructor.
    pub ty: TypeSig,
    /// `None`, `Ref` or `RefReadonly`.
    pub ref_kind: RefKind,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub constant: Option<Constant>,
    pub getter: Option<Access>,
    /// Of the `set` or `init` accessor.
    pub setter: Option<Access>,
    pub explicit_implementations: Vec<ExplicitImplementation>,
    /// A property's include the null-analysis attributes of its accessors.
    pub attributes: Vec<Attribute>,
    /// Those written `[return: ...]`.
    pub return_attributes: Vec<Attribute>,
}

/// The member of `interface` with this name and the implementing member's kind and signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExplicitImplementation {
    pub interface: TypeSig,
    pub name: Ustr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RefKind {
    #[default]
    None,
    Ref,
    Out,
    In,
    RefReadonly,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct ParameterFlags: u8 {
        const OPTIONAL = 1;
        /// `params`, of an array or of another collection.
        const PARAMS = 1 << 1;
        const SCOPED = 1 << 2;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Empty when there is none, as in a function pointer.
    pub name: Ustr,
    pub ty: TypeSig,
    pub ref_kind: RefKind,
    pub flags: ParameterFlags,
    /// `Null` also stands for `default` of a struct. An optional parameter may have none.
    pub default: Option<Constant>,
    pub attributes: Vec<Attribute>,
}

/// A C# 14 `extension` block. Its type parameters are [`TypeSig::TypeParameter`]s in the receiver
/// and members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtensionBlock {
    pub type_parameters: Vec<TypeParameter>,
    pub receiver: Parameter,
    /// As written in the block: without the receiver, and `STATIC` only when declared so.
    pub members: Vec<MemberInfo>,
}

/// A value whose exact type is that of the field or parameter that has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Null,
    Bool(bool),
    Char(u16),
    /// Of any integral or enum type.
    Integer(i128),
    Float(f64),
    /// `mantissa` / 10<sup>`scale`</sup>.
    Decimal {
        mantissa: i128,
        scale: u8,
    },
    String(String),
}

impl Constant {
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

/// One of the attributes that matter to a compiler or a reader, and are not already a flag or an
/// annotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// The type's full name, like `System.ObsoleteAttribute`.
    pub name: Ustr,
    pub arguments: Vec<AttributeValue>,
    pub named_arguments: Vec<(Ustr, AttributeValue)>,
}

impl Attribute {
    /// The first argument, if it is a string.
    pub fn text(&self) -> Option<&str> {
        if let AttributeValue::Constant(constant) = self.arguments.first()? {
            constant.as_str()
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AttributeValue {
    Constant(Constant),
    /// The definition that a `typeof` names. With no assembly, it is in this one or else in the
    /// core library.
    Type(TypeReference),
    Array(Vec<AttributeValue>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Nullability {
    /// From code without nullable annotations. Also every value type's.
    #[default]
    Oblivious,
    NotAnnotated,
    Annotated,
}

/// The types that signatures name by a code. Each variant is spelled as its type in `System`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Char,
    SByte,
    Byte,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Single,
    Double,
    IntPtr,
    UIntPtr,
    String,
    Object,
    TypedReference,
}

impl Primitive {
    /// The type's name in the namespace `System`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "Boolean",
            Self::Char => "Char",
            Self::SByte => "SByte",
            Self::Byte => "Byte",
            Self::Int16 => "Int16",
            Self::UInt16 => "UInt16",
            Self::Int32 => "Int32",
            Self::UInt32 => "UInt32",
            Self::Int64 => "Int64",
            Self::UInt64 => "UInt64",
            Self::Single => "Single",
            Self::Double => "Double",
            Self::IntPtr => "IntPtr",
            Self::UIntPtr => "UIntPtr",
            Self::String => "String",
            Self::Object => "Object",
            Self::TypedReference => "TypedReference",
        }
    }
}

/// A type in a signature, with nullable annotations, `dynamic`, `nint` and tuple names applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TypeSig {
    Void,
    Primitive(Primitive, Nullability),
    Dynamic(Nullability),
    /// Marked `nint`. Frameworks since .NET 7 do not mark it: there every `IntPtr` is `nint`.
    NativeInt,
    NativeUInt,
    Named(Box<NamedSig>),
    /// `index` counts the type parameters of the enclosing types too, outermost first.
    TypeParameter {
        index: u16,
        nullability: Nullability,
    },
    MethodTypeParameter {
        index: u16,
        nullability: Nullability,
    },
    Array {
        element: Box<TypeSig>,
        rank: u8,
        nullability: Nullability,
    },
    Pointer(Box<TypeSig>),
    FunctionPointer(Box<FunctionPointerSig>),
    /// Corrupt, or nothing that C# can express.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedSig {
    pub reference: TypeReference,
    /// For every type of the path, outermost first.
    pub args: Vec<TypeSig>,
    /// Empty, or one for each element of a tuple, those in its `Rest` included.
    pub tuple_names: Vec<Option<Ustr>>,
    pub nullability: Nullability,
}

/// A type definition, by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeReference {
    /// `None` for the assembly that holds the reference. The named one may forward the type.
    pub assembly: Option<Ustr>,
    pub namespace: Ustr,
    /// The top-level type, then each nested one. Never empty.
    pub path: SmallVec<[TypeName; 1]>,
}

impl TypeReference {
    /// Whether this is the top-level type of that name, with any arity.
    pub fn is(&self, namespace: &str, name: &str) -> bool {
        matches!(self.path.as_slice(), [only] if only.name == name) && self.namespace == namespace
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeName {
    pub name: Ustr,
    pub arity: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionPointerSig {
    pub unmanaged: bool,
    /// The names in `unmanaged[...]`, like `Cdecl`.
    pub conventions: Vec<Ustr>,
    pub return_type: TypeSig,
    pub return_ref_kind: RefKind,
    pub parameters: Vec<(RefKind, TypeSig)>,
}
