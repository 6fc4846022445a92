//! The library types that the language's rules name.

use crate::Name;

macro_rules! known_types {
    ($($variant:ident = $namespace:literal $name:literal $arity:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Known { $($variant,)* }

        impl Known {
            pub(crate) const COUNT: usize = [$(Known::$variant,)*].len();

            /// Namespace, name and arity.
            pub(crate) fn path(self) -> (&'static str, &'static str, u16) {
                match self { $(Known::$variant => ($namespace, $name, $arity),)* }
            }

            pub(crate) fn of(namespace: Name, name: Name, arity: u16) -> Option<Known> {
                match (name.as_str(), arity, namespace.as_str()) {
                    $(($name, $arity, $namespace) => Some(Known::$variant),)*
                    ("ValueTuple", 1..=8, "System") => Some(Known::ValueTuple),
                    _ => None,
                }
            }
        }
    };
}

known_types! {
    Object = "System" "Object" 0,
    Void = "System" "Void" 0,
    Bool = "System" "Boolean" 0,
    Char = "System" "Char" 0,
    SByte = "System" "SByte" 0,
    Byte = "System" "Byte" 0,
    Short = "System" "Int16" 0,
    UShort = "System" "UInt16" 0,
    Int = "System" "Int32" 0,
    UInt = "System" "UInt32" 0,
    Long = "System" "Int64" 0,
    ULong = "System" "UInt64" 0,
    NInt = "System" "IntPtr" 0,
    NUInt = "System" "UIntPtr" 0,
    Float = "System" "Single" 0,
    Double = "System" "Double" 0,
    Decimal = "System" "Decimal" 0,
    String = "System" "String" 0,
    DateTime = "System" "DateTime" 0,
    TypedReference = "System" "TypedReference" 0,
    ArgumentHandle = "System" "RuntimeArgumentHandle" 0,
    ValueType = "System" "ValueType" 0,
    Enum = "System" "Enum" 0,
    Array = "System" "Array" 0,
    Delegate = "System" "Delegate" 0,
    MulticastDelegate = "System" "MulticastDelegate" 0,
    Nullable = "System" "Nullable" 1,
    ValueTuple = "System" "ValueTuple" 2,
    Type = "System" "Type" 0,
    Attribute = "System" "Attribute" 0,
    Exception = "System" "Exception" 0,
    Index = "System" "Index" 0,
    Range = "System" "Range" 0,
    Span = "System" "Span" 1,
    ReadOnlySpan = "System" "ReadOnlySpan" 1,
    IDisposable = "System" "IDisposable" 0,
    IAsyncDisposable = "System" "IAsyncDisposable" 0,
    IEquatable = "System" "IEquatable" 1,
    IFormattable = "System" "IFormattable" 0,
    FormattableString = "System" "FormattableString" 0,
    IAsyncResult = "System" "IAsyncResult" 0,
    AsyncCallback = "System" "AsyncCallback" 0,
    StringBuilder = "System.Text" "StringBuilder" 0,
    IEnumerable = "System.Collections" "IEnumerable" 0,
    IEnumerator = "System.Collections" "IEnumerator" 0,
    IEnumerableOf = "System.Collections.Generic" "IEnumerable" 1,
    IEnumeratorOf = "System.Collections.Generic" "IEnumerator" 1,
    IAsyncEnumerable = "System.Collections.Generic" "IAsyncEnumerable" 1,
    IAsyncEnumerator = "System.Collections.Generic" "IAsyncEnumerator" 1,
    ICollectionOf = "System.Collections.Generic" "ICollection" 1,
    IListOf = "System.Collections.Generic" "IList" 1,
    IReadOnlyCollection = "System.Collections.Generic" "IReadOnlyCollection" 1,
    IReadOnlyList = "System.Collections.Generic" "IReadOnlyList" 1,
    Task = "System.Threading.Tasks" "Task" 0,
    TaskOf = "System.Threading.Tasks" "Task" 1,
    ValueTask = "System.Threading.Tasks" "ValueTask" 0,
    ValueTaskOf = "System.Threading.Tasks" "ValueTask" 1,
    Expression = "System.Linq.Expressions" "Expression" 0,
    LambdaExpression = "System.Linq.Expressions" "LambdaExpression" 0,
    ExpressionOf = "System.Linq.Expressions" "Expression" 1,
}

impl Known {
    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::SByte | Self::Short | Self::Int | Self::Long | Self::NInt)
    }

    pub fn is_unsigned_integer(self) -> bool {
        matches!(self, Self::Byte | Self::UShort | Self::UInt | Self::ULong | Self::NUInt)
    }

    /// `char` counts, as it does for conversions and operators.
    pub fn is_numeric(self) -> bool {
        self.is_signed_integer()
            || self.is_unsigned_integer()
            || matches!(self, Self::Char | Self::Float | Self::Double | Self::Decimal)
    }

    /// The generic interfaces that a one-dimensional array implements.
    pub(crate) const ARRAY_INTERFACES: [Known; 5] = [
        Self::IListOf,
        Self::ICollectionOf,
        Self::IEnumerableOf,
        Self::IReadOnlyList,
        Self::IReadOnlyCollection,
    ];

    /// The values of an integral type; for a native integer, those that fit on every platform.
    pub(crate) fn range(self) -> Option<std::ops::RangeInclusive<i128>> {
        let bits = match self {
            Self::SByte | Self::Byte => 8,
            Self::Short | Self::UShort | Self::Char => 16,
            Self::Int | Self::UInt | Self::NInt | Self::NUInt => 32,
            Self::Long | Self::ULong => 64,
            _ => return None,
        };
        Some(if self.is_signed_integer() {
            -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
        } else {
            0..=(1 << bits) - 1
        })
    }

    pub fn keyword(self) -> Option<&'static str> {
        Some(match self {
            Self::Object => "object",
            Self::Void => "void",
            Self::Bool => "bool",
            Self::Char => "char",
            Self::SByte => "sbyte",
            Self::Byte => "byte",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Float => "float",
            Self::Double => "double",
            Self::Decimal => "decimal",
            Self::String => "string",
            _ => return None,
        })
    }
}
