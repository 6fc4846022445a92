//! Conversions between types (the standard's "Conversions"). Those that depend on the form of an
//! expression, such as a lambda's, are the binder's.

mod explicit;
mod implicit;
mod user_defined;

pub(crate) use self::user_defined::Written;
use crate::model::Cx;
use crate::{Constant, Known, MemberRef, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConversionKind {
    Identity,
    Numeric,
    /// A constant becomes a narrower integral type, as in `byte small = 1;`.
    Constant,
    Enumeration,
    Nullable,
    NullLiteral,
    DefaultLiteral,
    Reference,
    Boxing,
    Unboxing,
    Dynamic,
    Tuple,
    Span,
    InlineArray,
    Pointer,
    UserDefined,
    InterpolatedString,
    InterpolatedStringHandler,
    /// A lambda or a method group becomes a delegate, an expression tree or a function pointer.
    Function,
    /// A lambda or a method group converts through its natural type, as to `object` or `Delegate`.
    FunctionType,
    Collection,
    /// A `switch` or `?:` without a type of its own converts each of its branches.
    Branches,
    /// A `new()`, `throw`, `stackalloc` or `out var` takes the type of its target.
    TargetTyped,
    /// One of the types is unknown, so it may or may not exist.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Conversion {
    pub kind: ConversionKind,
    /// The operator of a user-defined conversion.
    pub method: Option<Box<MemberRef>>,
    /// Whether a lambda in the expression has an error in its body with these parameter types.
    pub has_errors: bool,
}

impl Conversion {
    /// Takes in the conversion of a part, such as an element of a tuple. An error or a doubt in the
    /// part is one in the whole.
    pub fn absorb(&mut self, part: &Conversion) {
        self.has_errors |= part.has_errors;
        if part.kind == ConversionKind::Unknown {
            self.kind = ConversionKind::Unknown;
        }
    }
}

impl From<ConversionKind> for Conversion {
    fn from(kind: ConversionKind) -> Self {
        Conversion { kind, method: None, has_errors: false }
    }
}

/// What standard conversions need to know about an expression.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Type(Ty),
    Integer(Ty, i128),
    Null,
}

impl Source {
    pub fn of(ty: Ty, constant: Option<&Constant>) -> Source {
        match constant {
            Some(Constant::Integer(value)) => Source::Integer(ty, *value),
            // Roslyn lets a zero of any numeric type become an enum.
            Some(Constant::Real(value)) if *value == 0.0 => Source::Integer(ty, 0),
            Some(Constant::Decimal(value)) if value.is_zero() => Source::Integer(ty, 0),
            _ => Source::Type(ty),
        }
    }

    pub fn ty(self) -> Option<Ty> {
        match self {
            Source::Type(ty) | Source::Integer(ty, _) => Some(ty),
            Source::Null => None,
        }
    }
}

impl Cx<'_> {
    /// The implicit conversion from a value to a type. Where unknown types leave it open whether
    /// there is one, its kind is [`ConversionKind::Unknown`].
    pub fn implicit(self, from: Source, to: Ty) -> Option<Conversion> {
        let m = self.m;
        if let Some(kind) = self.standard_implicit(from, to) {
            return Some(kind.into());
        }
        let ty = from.ty();
        // A constant zero converts to any enum.
        if let Source::Integer(ty, 0) = from
            && self.numeric(ty).is_some_and(|known| known != Known::Char)
            && m.is_enum(m.strip_nullable(to))
        {
            return Some(ConversionKind::Enumeration.into());
        }
        if ty.is_some_and(|ty| m.is_dynamic(ty)) {
            return Some(ConversionKind::Dynamic.into());
        }
        if let Some(kind) = ty.and_then(|ty| self.lifted_tuple(ty, to, &|a, b| self.converts(a, b)))
        {
            return Some(kind.into());
        }
        if let Some(conversion) = self.user_defined(from, to, Written::Implicitly) {
            return Some(conversion);
        }
        if m.is_unknown(to) || ty.is_some_and(|ty| self.may_convert(ty, to)) {
            return Some(ConversionKind::Unknown.into());
        }
        None
    }

    /// Whether an implicit conversion is known to exist.
    pub fn converts(self, from: Ty, to: Ty) -> bool {
        self.implicit(Source::Type(from), to)
            .is_some_and(|conversion| conversion.kind != ConversionKind::Unknown)
    }

    /// Whether only the unknown types in `from` or `to` may stand in the way of a conversion.
    fn may_convert(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        if m.is_unknown(from) || m.is_unknown(to) {
            return true;
        }
        if m.unknown_within(from).or(m.unknown_within(to)).is_none() {
            return false;
        }
        let to = m.strip_nullable(to);
        let alike = |from: Ty| {
            let pairs = m.kind(from).components().into_iter().zip(m.kind(to).components());
            let same_shape = m.definition(from) == m.definition(to)
                && m.vector_element(from).is_some() == m.vector_element(to).is_some();
            same_shape && pairs.into_iter().all(|(a, b)| self.may_vary(a, b))
        };
        if m.self_and_supertypes(from).any(alike) {
            return true;
        }
        match (m.vector_element(from), m.array_interface_element(to).or(m.span_element(to))) {
            (Some(element), Some(wanted)) => self.may_vary(element, wanted),
            _ => false,
        }
    }

    /// Whether the type argument `from` could turn out to be `to`, or to convert to it. A missing
    /// type is none of the known ones, though it may derive from one.
    fn may_vary(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        let is_final = |ty| {
            m.definition(ty)
                .is_some_and(|def| m.type_def(def).flags.contains(crate::TypeFlags::SEALED))
                && !m.is_delegate(ty)
        };
        m.may_be_same(from, to)
            || (!is_final(to) && (self.converts(from, to) || self.may_convert(from, to)))
    }

    /// A conversion between tuples, either of which may be nullable, whose elements all convert.
    fn lifted_tuple(
        self,
        from: Ty,
        to: Ty,
        converts: &dyn Fn(Ty, Ty) -> bool,
    ) -> Option<ConversionKind> {
        let m = self.m;
        let is_lifted = m.nullable_underlying(to).is_some();
        let sources = m.tuple_elements(if is_lifted { m.strip_nullable(from) } else { from })?;
        let targets = m.tuple_elements(m.strip_nullable(to))?;
        let fits = sources.len() == targets.len()
            && sources.iter().zip(&targets).all(|(&a, &b)| converts(a, b));
        fits.then_some(if is_lifted { ConversionKind::Nullable } else { ConversionKind::Tuple })
    }
}
