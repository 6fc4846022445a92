//! Types as interned values. They belong to one [`crate::Model`] and die with it.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::types::Supertypes;
use crate::{Cause, Name, Nullability, RefKind, TypeId, TypeParamId};

/// A type with its nullable annotation. `==` tells annotations, tuple names and `dynamic` apart;
/// [`crate::Model::same_type`] is the language's identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(u32);

pub type TyList = SmallVec<[Ty; 4]>;

// The two low bits hold the annotation, and the others a position in the type table.
impl Ty {
    pub fn nullability(self) -> Nullability {
        match self.0 & 3 {
            0 => Nullability::Oblivious,
            1 => Nullability::NotAnnotated,
            _ => Nullability::Annotated,
        }
    }

    pub fn with_nullability(self, nullability: Nullability) -> Ty {
        Ty(self.0 & !3 | nullability as u32)
    }

    fn index(self) -> usize {
        (self.0 >> 2) as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    /// A class, struct, interface, enum or delegate. `args` includes the type arguments of the
    /// enclosing types, outermost first.
    Named {
        def: TypeId,
        args: TyList,
        alias: Spelling,
    },
    Array {
        element: Ty,
        rank: u8,
    },
    Pointer(Ty),
    FunctionPointer(Box<FunctionType>),
    /// The natural type of a lambda or method group that no `Func` or `Action` fits.
    AnonymousDelegate(Box<FunctionType>),
    Parameter(TypeParamId),
    Dynamic {
        object: Ty,
    },
    Anonymous(Box<[(Name, Ty)]>),
    /// A type that could not be found or worked out. `name` is empty if it has none.
    Unknown {
        name: Name,
        args: TyList,
        cause: Cause,
    },
}

/// What a named type carries that identity ignores.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Spelling {
    #[default]
    Plain,
    /// `nint` or `nuint`.
    Native,
    /// The name of each element of a tuple, including those that are nested in `Rest`.
    TupleNames(Box<[Option<Name>]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub parameters: Vec<(RefKind, Ty)>,
    pub returns: (RefKind, Ty),
    /// How many parameters at the end are optional.
    pub optional: usize,
    pub has_params: bool,
}

impl TyKind {
    /// The same kind of type with `map` applied to each type that it is made of.
    pub(crate) fn map(&self, mut map: impl FnMut(Ty) -> Ty) -> TyKind {
        let mut kind = self.clone();
        match &mut kind {
            TyKind::Named { args, .. } | TyKind::Unknown { args, .. } => {
                for argument in args {
                    *argument = map(*argument);
                }
            }
            TyKind::Array { element, .. }
            | TyKind::Pointer(element)
            | TyKind::Dynamic { object: element } => {
                *element = map(*element);
            }
            TyKind::FunctionPointer(function) | TyKind::AnonymousDelegate(function) => {
                for (_, ty) in function.parameters.iter_mut().chain([&mut function.returns]) {
                    *ty = map(*ty);
                }
            }
            TyKind::Anonymous(members) => {
                for (_, ty) in members {
                    *ty = map(*ty);
                }
            }
            TyKind::Parameter(_) => {}
        }
        kind
    }

    /// The types that it is made of: type arguments, an element type, or parameter and return
    /// types.
    pub fn components(&self) -> TyList {
        match self {
            TyKind::Named { args, .. } | TyKind::Unknown { args, .. } => args.clone(),
            TyKind::Array { element, .. } | TyKind::Pointer(element) => {
                [*element].into_iter().collect()
            }
            TyKind::FunctionPointer(function) | TyKind::AnonymousDelegate(function) => {
                function.parameters.iter().chain([&function.returns]).map(|(_, ty)| *ty).collect()
            }
            TyKind::Anonymous(members) => members.iter().map(|(_, ty)| *ty).collect(),
            TyKind::Parameter(_) | TyKind::Dynamic { .. } => TyList::new(),
        }
    }
}

pub(crate) struct TyEntry {
    pub kind: TyKind,
    /// The same type without annotations, tuple names and `dynamic`, if that is another type.
    erased: Option<Ty>,
    pub has_parameters: bool,
    /// The cause of the first unknown type in it.
    pub unknown: Option<Cause>,
    pub supertypes: OnceLock<Supertypes>,
}

const SHARDS: usize = 32;

/// Interns types. The map is split into shards so that threads seldom wait for one another.
#[derive(Default)]
pub(crate) struct TypeTable {
    entries: boxcar::Vec<TyEntry>,
    shards: [Mutex<FxHashMap<TyKind, Ty>>; SHARDS],
}

impl TypeTable {
    pub fn entry(&self, ty: Ty) -> &TyEntry {
        &self.entries[ty.index()]
    }

    /// The type without all that identity ignores, so that identical types have one id.
    pub fn erased(&self, ty: Ty) -> Ty {
        self.entry(ty).erased.unwrap_or(ty.with_nullability(Nullability::Oblivious))
    }

    pub fn intern(&self, kind: TyKind) -> Ty {
        let shard = &self.shards[(FxBuildHasher.hash_one(&kind) >> 32) as usize % SHARDS];
        let lock = || shard.lock();
        if let Some(&known) = lock().get(&kind) {
            return known;
        }
        // Erasing interns too, so no lock may be held meanwhile.
        let entry = self.describe(kind.clone());
        *lock().entry(kind).or_insert_with(|| Ty((self.entries.push(entry) as u32) << 2))
    }

    fn describe(&self, kind: TyKind) -> TyEntry {
        let mut plain = kind.map(|part| self.erased(part));
        if let TyKind::Named { alias, .. } = &mut plain {
            *alias = Spelling::Plain;
        }
        let erased = match kind {
            TyKind::Dynamic { object } => Some(self.erased(object)),
            _ => (plain != kind).then(|| self.intern(plain)),
        };
        let parts = kind.components();
        let has_parameters = matches!(kind, TyKind::Parameter(_))
            || parts.iter().any(|&p| self.entry(p).has_parameters);
        let unknown = match kind {
            TyKind::Unknown { cause, .. } => Some(cause),
            _ => parts.iter().find_map(|&part| self.entry(part).unknown),
        };
        TyEntry { kind, erased, has_parameters, unknown, supertypes: OnceLock::new() }
    }
}
