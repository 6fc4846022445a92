//! Definitions: types, members and type parameters, from source or from assemblies.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sharpsight_metadata as metadata;
use sharpsight_syntax::NodeId;
use smallvec::SmallVec;

use crate::declared::Deprecations;
use crate::model::UnitId;
use crate::{
    Access, Constant, Constraints, Known, MemberFlags, MemberKind, Name, RefKind, Ty, TyList,
    TypeFlags, Variance,
};

/// A position in the list given to [`crate::Model::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CompilationId(pub u32);

/// A file as one compilation sees it: `index` is a position in [`crate::CompilationInput::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId {
    pub compilation: CompilationId,
    pub index: u32,
}

// These ids are handed out on demand, so their order means nothing and they have none.

/// The definition of a type; see [`Model::type_def`](crate::Model::type_def). A use of one, with
/// its type arguments, is a [`Ty`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(crate) u32);

/// The definition of a member; see [`Model::member`](crate::Model::member). A use of one is a
/// [`MemberRef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeParamId(pub(crate) u32);

/// What a name can refer to. Types and members are definitions, without type arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A namespace, by its dotted name.
    Namespace(Name),
    Type(TypeId),
    Member(MemberId),
    TypeParameter(TypeParamId),
    /// A parameter of a member or of a local function. `owner` is absent for the receiver of an
    /// extension block, and for the `args` of top-level statements.
    Parameter {
        name: Name,
        owner: Option<MemberId>,
    },
    /// A local variable or function, a label or a range variable, declared at an offset in the same
    /// file.
    Local {
        name: Name,
        at: u32,
    },
    /// A parameter of a lambda or an anonymous method, declared at an offset in the same file.
    LambdaParameter {
        name: Name,
        at: u32,
    },
    /// An element of a tuple, or a member of an anonymous type.
    Element(Name),
    /// A type without a definition: an array, a pointer, `dynamic`, an anonymous or an unknown
    /// type.
    Structural(Ty),
}

/// Why a name is unresolved or a type is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cause {
    /// It may come from a package, project or assembly that is missing.
    MissingReference,
    /// Nothing has that name: a mistake, or generated code that has not been built.
    NotFound,
    NoMatchingOverload,
    Ambiguous,
    Inaccessible,
    Dynamic,
    SyntaxError,
    Circular,
    /// Binding gave up at its limit of work, or was cancelled.
    TooComplex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
    /// A C# 14 `extension` block, nested in its static class.
    Extension,
}

/// A type as it is declared. Its bases and members are worked out on demand, through the model.
pub struct TypeDef {
    /// The simple name, without type parameters. An extension block's is empty.
    pub name: Name,
    pub namespace: Name,
    pub enclosing: Option<TypeId>,
    pub kind: TypeKind,
    pub access: Access,
    /// A record struct has the flag `RECORD` only in source, since assemblies do not mark one.
    pub flags: TypeFlags,
    /// All type parameters in scope, with those of the enclosing types first: `Outer<T>.Inner<U>`
    /// has `T` and `U`.
    pub type_params: Box<[TypeParamId]>,
    /// How many of `type_params` are its own.
    pub arity: u16,
    /// Which of the language's own types it is, if any.
    pub known: Option<Known>,
    pub(crate) unit: UnitId,
    /// Its position among the types of its unit. A compiled extension block has no row, and this is
    /// then its position among its class's blocks.
    pub(crate) row: u32,
    pub(crate) imported: Option<Box<metadata::TypeInfo>>,
    pub(crate) instance: OnceLock<Ty>,
    /// Whether one of its declarations lacks `partial`.
    pub(crate) lacks_partial: OnceLock<bool>,
    pub(crate) bases: OnceLock<Bases>,
    pub(crate) members: OnceLock<MemberTable>,
    pub(crate) receiver: OnceLock<Parameter>,
    pub(crate) deprecations: OnceLock<Option<Box<Deprecations>>>,
}

impl TypeDef {
    pub fn own_type_params(&self) -> &[TypeParamId] {
        &self.type_params[self.type_params.len() - usize::from(self.arity)..]
    }
}

/// What a type's declaration lists, in terms of its type parameters.
#[derive(Clone, Debug, Default)]
pub struct Bases {
    pub base: Option<Ty>,
    pub interfaces: Vec<Ty>,
    pub enum_underlying: Option<Known>,
}

#[derive(Default)]
pub(crate) struct MemberTable {
    pub all: Vec<MemberId>,
    /// The members that lookup can find. That leaves out explicit interface implementations and the
    /// implementing halves of partial members.
    pub by_name: FxHashMap<Name, SmallVec<[MemberId; 2]>>,
    pub extension_blocks: Vec<TypeId>,
}

/// A member as it is declared. Its signature is bound on demand, through the model.
pub struct Member {
    /// The name as metadata has it (`.ctor`, `op_Addition`, `Item`), but without the interface of
    /// an explicit implementation.
    pub name: Name,
    pub kind: MemberKind,
    pub owner: TypeId,
    pub access: Access,
    pub flags: MemberFlags,
    pub type_params: Box<[TypeParamId]>,
    pub is_explicit_implementation: bool,
    /// Its position in the owner's table.
    pub(crate) row: u32,
    pub(crate) origin: Origin,
    /// It is boxed, since the signatures of most members are never asked for.
    pub(crate) signature: OnceLock<Box<Signature>>,
    pub(crate) constant: OnceLock<Option<Constant>>,
    /// It is boxed, since few members override anything.
    pub(crate) overridden: OnceLock<Option<Box<MemberRef>>>,
    pub(crate) deprecations: OnceLock<Option<Box<Deprecations>>>,
    /// Whether it is the half of a partial member that has the body.
    pub(crate) is_implementing_part: OnceLock<bool>,
}

impl Member {
    pub fn is_static(&self) -> bool {
        self.flags.contains(MemberFlags::STATIC)
    }

    pub fn is_override(&self) -> bool {
        self.flags.contains(MemberFlags::OVERRIDE)
    }

    /// Whether the compiler made it up, as it does a default constructor or a record's `Equals`.
    pub fn is_synthesized(&self) -> bool {
        matches!(self.origin, Origin::Synthesized(..))
    }

    /// The offset of its name, if it is a local function.
    pub fn local_at(&self) -> Option<u32> {
        match self.origin {
            Origin::LocalFunction { at } => Some(at),
            _ => None,
        }
    }

    pub fn is_local_function(&self) -> bool {
        self.local_at().is_some()
    }
}

/// A declaration in an outline. It holds no text position, so that an edit to a body moves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub node: NodeId,
    /// A field's or event's `Declarator`, or the `Parameter` of a record's positional property.
    pub declarator: Option<NodeId>,
    /// The namespace declaration around it, as a position among the file's scopes.
    pub(crate) scope: u32,
}

/// Where a member comes from, which says how its signature is worked out.
pub(crate) enum Origin {
    Imported(std::sync::Arc<metadata::MemberInfo>),
    Source(Place),
    Synthesized(Synthesized, Option<Place>),
    LocalFunction { at: u32 },
}

/// A member that the compiler declares, for a class, a record, a delegate or an extension block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Synthesized {
    DefaultConstructor,
    PrimaryConstructor,
    CopyConstructor,
    PositionalProperty(usize),
    Deconstruct,
    EqualityOperator,
    EqualsSelf,
    EqualsBase,
    EqualsObject,
    GetHashCode,
    ToString,
    PrintMembers,
    EqualityContract,
    Invoke,
    BeginInvoke,
    EndInvoke,
    /// The static method behind a member of an extension block.
    Implementation {
        of: MemberId,
        is_setter: bool,
    },
}

/// The types in the declaration of a member. A field, a property and an event have no parameters.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The member's type or return type.
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub parameters: Vec<Parameter>,
    /// The interface that an explicit implementation names.
    pub interface: Option<Ty>,
}

impl Signature {
    pub(crate) fn new(ty: Ty, parameters: Vec<Parameter>) -> Self {
        Self { ty, ref_kind: RefKind::None, parameters, interface: None }
    }

    pub(crate) fn map(&self, map: impl Fn(Ty) -> Ty) -> Self {
        let parameters =
            self.parameters.iter().map(|p| Parameter { ty: map(p.ty), ..*p }).collect();
        Self {
            ty: map(self.ty),
            ref_kind: self.ref_kind,
            parameters,
            interface: self.interface.map(&map),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub optional: bool,
    pub is_params: bool,
}

impl Parameter {
    pub(crate) fn new(name: Name, ty: Ty) -> Self {
        Self { name, ty, ref_kind: RefKind::None, optional: false, is_params: false }
    }
}

/// A member as one use sees it. For `names.ConvertAll<int>(...)` the container is `List<string>`
/// and the type arguments are `int`. They are empty until they are written or inferred.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef {
    pub id: MemberId,
    pub container: Ty,
    pub type_args: TyList,
}

impl MemberRef {
    pub fn new(id: MemberId, container: Ty) -> Self {
        Self { id, container, type_args: TyList::new() }
    }
}

pub struct TypeParam {
    pub name: Name,
    pub variance: Variance,
    pub owner: TypeParamOwner,
    /// The position among the owner's type parameters. For a type, those of enclosing types come
    /// first: in `Outer<T>.Inner<U>`, `U` has ordinal 1.
    pub ordinal: u16,
    pub(crate) unit: UnitId,
    pub(crate) ty: OnceLock<Ty>,
    pub(crate) keywords: OnceLock<Constraints>,
    pub(crate) constraint_types: OnceLock<Vec<Ty>>,
}

/// The type or method that declares a type parameter. It is filled in once the owner has its id,
/// which is before anyone else can see the type parameter.
#[derive(Default)]
pub struct TypeParamOwner(pub(crate) OnceLock<Symbol>);

impl TypeParamOwner {
    /// The type or the method. A type parameter that a `cref` declares, as the `T` of `List{T}`,
    /// has neither.
    pub fn symbol(&self) -> Option<Symbol> {
        self.0.get().copied()
    }
}
