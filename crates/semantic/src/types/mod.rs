//! Types: how they are built and taken apart.

pub(crate) mod elements;
mod known;
mod substitution;
mod supertypes;
mod table;

pub use known::Known;
pub(crate) use substitution::Substitution;
pub use supertypes::Supertypes;
pub(crate) use table::TypeTable;
pub use table::{FunctionType, Spelling, Ty, TyKind, TyList};

use sharpsight_metadata::{Constraints, TypeFlags};

use crate::{Cause, Model, Name, Nullability, TypeId, TypeKind};

/// How many elements a `ValueTuple` holds before the rest move into its last type argument.
pub(crate) const TUPLE_REST: usize = 7;

impl Model {
    /// Which sort of type it is, with the types that it is made of.
    pub fn kind(&self, ty: Ty) -> &TyKind {
        &self.types.entry(ty).kind
    }

    pub(crate) fn intern(&self, kind: TyKind) -> Ty {
        self.types.intern(kind)
    }

    pub(crate) fn named(&self, def: TypeId, args: impl IntoIterator<Item = Ty>) -> Ty {
        self.intern(TyKind::Named { def, args: args.into_iter().collect(), alias: Spelling::Plain })
    }

    pub(crate) fn array_of(&self, element: Ty, rank: u8) -> Ty {
        self.intern(TyKind::Array { element, rank })
    }

    pub(crate) fn unknown(&self, cause: Cause) -> Ty {
        self.unknown_named(Name::default(), TyList::new(), cause)
    }

    pub(crate) fn unknown_named(&self, name: Name, args: TyList, cause: Cause) -> Ty {
        self.intern(TyKind::Unknown { name, args, cause })
    }

    /// Whether an identity conversion exists.
    pub fn same_type(&self, a: Ty, b: Ty) -> bool {
        a == b || self.types.erased(a) == self.types.erased(b)
    }

    /// The type without all that identity ignores: annotations, tuple names and `dynamic`.
    pub fn erased(&self, ty: Ty) -> Ty {
        self.types.erased(ty)
    }

    /// Whether two types could turn out to be the same once the unknown types in them are known.
    /// `List<Missing>` may be `List<Some.Missing>`, but is no `List<int>`.
    pub(crate) fn may_be_same(&self, a: Ty, b: Ty) -> bool {
        let unknown_name = |ty| match self.kind(ty) {
            TyKind::Unknown { name, .. } => name.as_str().rsplit('.').next(),
            _ => None,
        };
        // An unknown type without a name may be any type.
        if self.same_type(a, b) || unknown_name(a) == Some("") || unknown_name(b) == Some("") {
            return true;
        }
        let (first, second) = (self.kind(a).components(), self.kind(b).components());
        unknown_name(a) == unknown_name(b)
            && self.definition(a) == self.definition(b)
            && first.len() == second.len()
            && (self.unknown_within(a).is_some() || self.unknown_within(b).is_some())
            && first.into_iter().zip(second).all(|(x, y)| self.may_be_same(x, y))
    }

    /// The declared type that it is a use of: `List<T>` for `List<int>`. An array, a type parameter
    /// and the like have none.
    pub fn definition(&self, ty: Ty) -> Option<TypeId> {
        match self.kind(ty) {
            TyKind::Named { def, .. } => Some(*def),
            _ => None,
        }
    }

    /// A named type's arguments, those of its enclosing types first.
    pub fn type_args(&self, ty: Ty) -> &[Ty] {
        match self.kind(ty) {
            TyKind::Named { args, .. } => args,
            _ => &[],
        }
    }

    /// Which of the language's own types it is, whatever its type arguments.
    pub fn known(&self, ty: Ty) -> Option<Known> {
        self.type_def(self.definition(ty)?).known
    }

    /// Whether it is one of the language's own types, whatever its type arguments.
    pub fn is(&self, ty: Ty, known: Known) -> bool {
        self.known(ty) == Some(known)
    }

    /// The type argument of `ty`, if it is the one-argument generic type `known`.
    pub(crate) fn argument_of(&self, ty: Ty, known: Known) -> Option<Ty> {
        self.is(ty, known).then(|| self.type_args(ty)[0])
    }

    pub(crate) fn type_kind(&self, ty: Ty) -> Option<TypeKind> {
        Some(self.type_def(self.definition(ty)?).kind)
    }

    /// Whether it is an interface. An unknown type is not taken for one.
    pub fn is_interface(&self, ty: Ty) -> bool {
        self.type_kind(ty) == Some(TypeKind::Interface)
    }

    /// Whether it is an enum. A nullable enum is none.
    pub fn is_enum(&self, ty: Ty) -> bool {
        self.type_kind(ty) == Some(TypeKind::Enum)
    }

    /// Whether it is a delegate, either a declared one or one that the compiler made up for a
    /// lambda.
    pub fn is_delegate(&self, ty: Ty) -> bool {
        self.type_kind(ty) == Some(TypeKind::Delegate)
            || matches!(self.kind(ty), TyKind::AnonymousDelegate(_))
    }

    pub(crate) fn is_dynamic(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Dynamic { .. })
    }

    /// Whether it is a type parameter itself, and not merely a type that has one in it.
    pub fn is_type_parameter(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Parameter(_))
    }

    pub(crate) fn is_pointer(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Pointer(_) | TyKind::FunctionPointer(_))
    }

    /// Why `ty` itself is unknown.
    pub(crate) fn unknown_cause(&self, ty: Ty) -> Option<Cause> {
        match self.kind(ty) {
            TyKind::Unknown { cause, .. } => Some(*cause),
            _ => None,
        }
    }

    /// Whether the type itself could not be found or worked out. `List<Missing>` is not unknown;
    /// see [`Model::unknown_within`].
    pub fn is_unknown(&self, ty: Ty) -> bool {
        self.unknown_cause(ty).is_some()
    }

    /// Why `ty`, or a type in it, is unknown.
    pub fn unknown_within(&self, ty: Ty) -> Option<Cause> {
        self.types.entry(ty).unknown
    }

    /// Whether it is a type parameter, or has one in it.
    pub fn has_type_parameters(&self, ty: Ty) -> bool {
        self.types.entry(ty).has_parameters
    }

    pub(crate) fn is_reference_type(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Named { def, .. } => {
                !matches!(self.type_def(*def).kind, TypeKind::Struct | TypeKind::Enum)
            }
            TyKind::Parameter(id) => {
                let is_class = |base: Ty| {
                    self.is_reference_type(base)
                        && !matches!(
                            self.known(base),
                            Some(Known::Object | Known::ValueType | Known::Enum)
                        )
                };
                self.keyword_constraints(*id).contains(Constraints::CLASS)
                    || self.supertypes(ty).base.is_some_and(is_class)
            }
            TyKind::Pointer(_) | TyKind::FunctionPointer(_) | TyKind::Unknown { .. } => false,
            _ => true,
        }
    }

    /// Whether it is a struct, an enum, or a type parameter with a `struct` constraint.
    pub fn is_value_type(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Named { def, .. } => {
                matches!(self.type_def(*def).kind, TypeKind::Struct | TypeKind::Enum)
            }
            TyKind::Parameter(id) => self.keyword_constraints(*id).contains(Constraints::STRUCT),
            _ => false,
        }
    }

    /// Whether `T?` exists as a `Nullable<T>`.
    pub(crate) fn is_liftable(&self, ty: Ty) -> bool {
        self.is_value_type(ty)
            && !matches!(self.known(ty), Some(Known::Nullable | Known::Void))
            && !self.is_ref_struct(ty)
    }

    /// Whether it is a `ref struct`, or a type parameter that allows one.
    pub fn is_ref_struct(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Named { def, .. } => self.type_def(*def).flags.contains(TypeFlags::REF_STRUCT),
            TyKind::Parameter(id) => {
                self.keyword_constraints(*id).contains(Constraints::ALLOWS_REF_STRUCT)
            }
            _ => false,
        }
    }

    pub(crate) fn nullable_underlying(&self, ty: Ty) -> Option<Ty> {
        self.argument_of(ty, Known::Nullable)
    }

    /// The `T` of a `Nullable<T>`, or else the type itself.
    pub fn strip_nullable(&self, ty: Ty) -> Ty {
        self.nullable_underlying(ty).unwrap_or(ty)
    }

    /// The element type of a one-dimensional array.
    pub(crate) fn vector_element(&self, ty: Ty) -> Option<Ty> {
        match self.kind(ty) {
            TyKind::Array { element, rank: 1 } => Some(*element),
            _ => None,
        }
    }

    /// The element type of a `Span<T>` or `ReadOnlySpan<T>`.
    pub(crate) fn span_element(&self, ty: Ty) -> Option<Ty> {
        self.argument_of(ty, Known::Span).or_else(|| self.argument_of(ty, Known::ReadOnlySpan))
    }

    /// The element type of one of the generic interfaces that arrays implement.
    pub(crate) fn array_interface_element(&self, ty: Ty) -> Option<Ty> {
        Known::ARRAY_INTERFACES.contains(&self.known(ty)?).then(|| self.type_args(ty)[0])
    }

    pub(crate) fn tuple_elements(&self, ty: Ty) -> Option<TyList> {
        let mut elements = TyList::new();
        let mut part = ty;
        while self.is(part, Known::ValueTuple) {
            let args = self.type_args(part);
            elements.extend(args.iter().take(TUPLE_REST).copied());
            match args.get(TUPLE_REST) {
                Some(&rest) => part = rest,
                None => return Some(elements),
            }
        }
        None
    }

    /// The name of each element of a tuple. The list is empty if no element has one.
    pub(crate) fn tuple_names(&self, ty: Ty) -> &[Option<Name>] {
        match self.kind(ty) {
            TyKind::Named { alias: Spelling::TupleNames(names), .. } => names,
            _ => &[],
        }
    }

    pub(crate) fn with_tuple_names(&self, ty: Ty, names: &[Option<Name>]) -> Ty {
        let named = names.iter().any(Option::is_some);
        self.respelled(ty, if named { Spelling::TupleNames(names.into()) } else { Spelling::Plain })
    }

    pub(crate) fn respelled(&self, ty: Ty, spelling: Spelling) -> Ty {
        match self.kind(ty) {
            TyKind::Named { def, args, alias } if *alias != spelling => {
                self.intern(TyKind::Named { def: *def, args: args.clone(), alias: spelling })
            }
            _ => ty,
        }
    }

    /// Merges two types that differ only in what identity ignores. The result is `dynamic` wherever
    /// either is, and has the tuple names that they share: `(int a, object b)` and `(int a, dynamic
    /// c)` give `(int a, dynamic)`.
    pub(crate) fn merge_identical(&self, a: Ty, b: Ty) -> Ty {
        if a == b || self.is_dynamic(a) {
            return a;
        }
        if self.is_dynamic(b) {
            return b;
        }
        let mut others = self.kind(b).components().into_iter();
        let mut merged = self.intern(self.kind(a).map(|part| match others.next() {
            Some(other) => self.merge_identical(part, other),
            None => part,
        }));
        if self.is(a, Known::ValueTuple) {
            let pairs = self.tuple_names(a).iter().zip(self.tuple_names(b));
            let shared: Vec<_> = pairs.map(|(&x, &y)| if x == y { x } else { None }).collect();
            merged = self.with_tuple_names(merged, &shared);
        }
        match b.nullability() {
            Nullability::Annotated => merged.with_nullability(Nullability::Annotated),
            _ => merged.with_nullability(a.nullability()),
        }
    }

    /// The delegate type of `ty`, which is one or an `Expression<T>` of one.
    pub(crate) fn delegate_within(&self, ty: Ty) -> Option<Ty> {
        Some(self.argument_of(ty, Known::ExpressionOf).unwrap_or(ty))
            .filter(|&inner| self.is_delegate(inner))
    }
}
