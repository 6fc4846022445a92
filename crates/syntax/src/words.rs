//! The small vocabularies that nodes' fields draw on.

use crate::field::{Field, Slots, field_enums};

field_enums! {
    RefKind { None, Ref, Out, In, RefReadonly }
    TypeDeclKind { Class, Struct, Interface, Enum, Record, RecordStruct }
    AccessorKind { Get, Set, Init, Add, Remove, Unknown }
    Variance { None, In, Out }
    ConstraintKind { Class, NullableClass, Struct, New, Default, AllowsRefStruct }
    GotoKind { Label, Case, Default }
    LambdaKind { Simple, Parenthesized, AnonymousMethod }
    PredefinedType {
        Bool, Byte, SByte, Short, UShort, Int, UInt, Long, ULong, Float, Double, Decimal, Char,
        String, Object, Void,
    }
    LiteralKind { Null, True, False, Default, Number, Char, String, Utf8String, ArgList }
    InitializerKind {
        /// Also the empty `new T { }`.
        Object,
        Collection,
        Array,
        /// `{ key, value }` inside a collection initializer.
        ComplexElement,
        With,
    }
    /// What the root of a deferred node's tree will be.
    DeferredKind { Block, Arrow, Initializer }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u32 {
        const PUBLIC = 1;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const INTERNAL = 1 << 3;
        const FILE = 1 << 4;
        const STATIC = 1 << 5;
        const ABSTRACT = 1 << 6;
        const VIRTUAL = 1 << 7;
        const OVERRIDE = 1 << 8;
        const SEALED = 1 << 9;
        const NEW = 1 << 10;
        const READONLY = 1 << 11;
        const CONST = 1 << 12;
        const VOLATILE = 1 << 13;
        const EXTERN = 1 << 14;
        const UNSAFE = 1 << 15;
        const ASYNC = 1 << 16;
        const PARTIAL = 1 << 17;
        const REQUIRED = 1 << 18;
        const FIXED = 1 << 19;
        /// Of a `ref struct`.
        const REF = 1 << 20;
        const THIS = 1 << 21;
        const PARAMS = 1 << 22;
        const SCOPED = 1 << 23;
        const USING = 1 << 24;
        const AWAIT = 1 << 25;
    }
}

impl<'t> Field<'t> for Modifiers {
    type Raw = Modifiers;

    fn write(raw: Modifiers, slots: &mut Vec<u32>) {
        slots.push(raw.bits());
    }

    fn read(slots: &mut Slots<'t>) -> Modifiers {
        Modifiers::from_bits_retain(slots.take())
    }
}
