//! Types in signature blobs (ECMA-335 II.23.2), with the attributes applied by which C# says what
//! the runtime has no word for. Each of those attributes lists one value a position, in a pre-order
//! walk of the type.

use ustr::Ustr;

use super::Module;
use super::attributes::Marks;
use super::cursor::Cursor;
use super::schema::{TYPE_DEF_OR_REF, Table, column};
use super::tables::{Token, intern};
use super::types::full_name;
use crate::{FunctionPointerSig, NamedSig, Nullability, Primitive, RefKind, TypeSig};

/// The element types that are not primitives.
pub(super) mod element {
    pub const VOID: u8 = 0x01;
    pub const POINTER: u8 = 0x0F;
    pub const BY_REF: u8 = 0x10;
    pub const VALUE_TYPE: u8 = 0x11;
    pub const CLASS: u8 = 0x12;
    pub const TYPE_PARAMETER: u8 = 0x13;
    pub const ARRAY: u8 = 0x14;
    pub const GENERIC_INSTANCE: u8 = 0x15;
    pub const FUNCTION_POINTER: u8 = 0x1B;
    pub const VECTOR: u8 = 0x1D;
    pub const METHOD_TYPE_PARAMETER: u8 = 0x1E;
    pub const REQUIRED_MODIFIER: u8 = 0x1F;
    pub const OPTIONAL_MODIFIER: u8 = 0x20;
}

pub(super) const PRIMITIVES: [(u8, Primitive); 17] = [
    (0x02, Primitive::Boolean),
    (0x03, Primitive::Char),
    (0x04, Primitive::SByte),
    (0x05, Primitive::Byte),
    (0x06, Primitive::Int16),
    (0x07, Primitive::UInt16),
    (0x08, Primitive::Int32),
    (0x09, Primitive::UInt32),
    (0x0A, Primitive::Int64),
    (0x0B, Primitive::UInt64),
    (0x0C, Primitive::Single),
    (0x0D, Primitive::Double),
    (0x0E, Primitive::String),
    (0x16, Primitive::TypedReference),
    (0x18, Primitive::IntPtr),
    (0x19, Primitive::UIntPtr),
    (0x1C, Primitive::Object),
];

pub(super) fn primitive(code: u8) -> Option<Primitive> {
    PRIMITIVES.iter().find(|(known, _)| *known == code).map(|(_, primitive)| *primitive)
}

const MAX_DEPTH: usize = 100;

/// The start of a method's or property's signature.
pub(super) struct Header {
    pub convention: u8,
    pub parameter_count: usize,
}

impl Header {
    pub const VARARG: u8 = 5;

    pub fn read(blob: &mut Cursor<'_>) -> Option<Self> {
        const GENERIC: u8 = 0x10;
        let first = blob.u8()?;
        if first & GENERIC != 0 {
            blob.compressed()?;
        }
        let parameter_count = blob.compressed()? as usize;
        (parameter_count < blob.remaining())
            .then_some(Self { convention: first & 0x0F, parameter_count })
    }
}

/// The custom modifiers that mean something in C#.
#[derive(Default)]
pub(super) struct Modifiers {
    pub is_in: bool,
    pub is_out: bool,
    pub requires_location: bool,
    pub is_init: bool,
    pub is_volatile: bool,
    conventions: Vec<Ustr>,
}

/// The type of a field, a parameter or a result.
pub(super) struct Slot {
    pub ty: TypeSig,
    pub by_ref: bool,
    pub modifiers: Modifiers,
}

impl Slot {
    fn unsupported() -> Self {
        Self { ty: TypeSig::Unsupported, by_ref: false, modifiers: Modifiers::default() }
    }

    pub fn result_ref_kind(&self, marked_read_only: bool) -> RefKind {
        if !self.by_ref {
            RefKind::None
        } else if marked_read_only || self.modifiers.is_in {
            RefKind::RefReadonly
        } else {
            RefKind::Ref
        }
    }
}

/// Decodes one type under the attributes of the entity that has it.
pub(super) struct Decoder<'a> {
    module: &'a Module,
    marks: &'a Marks,
    context: Nullability,
    nullable_position: usize,
    dynamic_position: usize,
    native_position: usize,
    depth: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(module: &'a Module, marks: &'a Marks, context: Nullability) -> Self {
        Self {
            module,
            marks,
            context,
            nullable_position: 0,
            dynamic_position: 0,
            native_position: 0,
            depth: 0,
        }
    }

    /// A base type, interface, constraint or event type.
    pub fn token(mut self, token: Option<Token>) -> TypeSig {
        match token {
            Some(Token(Table::TypeSpec, row)) => {
                let mut blob = self.module.tables.blob(column::TYPE_SPEC_SIGNATURE, row);
                self.slot(&mut blob).ty
            }
            _ => token
                .and_then(|token| self.named(token, false, 0, &mut Cursor::new(&[])))
                .unwrap_or(TypeSig::Unsupported),
        }
    }

    pub fn field(self, mut blob: Cursor<'_>) -> Slot {
        const FIELD: u8 = 0x06;
        if blob.eat(FIELD) { self.slot(&mut blob) } else { Slot::unsupported() }
    }

    /// After a failure nothing more can be read from `blob`, since the position of the next type is
    /// unknown.
    pub fn slot(mut self, blob: &mut Cursor<'_>) -> Slot {
        let Some(mut slot) = self.try_slot(blob) else {
            *blob = Cursor::new(&[]);
            return Slot::unsupported();
        };
        if !self.marks.tuple_names.is_empty() {
            name_tuples(&mut slot.ty, &mut self.marks.tuple_names.as_slice());
        }
        slot
    }

    fn try_slot(&mut self, blob: &mut Cursor<'_>) -> Option<Slot> {
        let mut modifiers = Modifiers::default();
        self.modifiers(blob, &mut modifiers)?;
        let by_ref = blob.eat(element::BY_REF);
        self.dynamic_position += usize::from(by_ref);
        Some(Slot { ty: self.ty(blob)?, by_ref, modifiers })
    }

    fn modifiers(&mut self, blob: &mut Cursor<'_>, found: &mut Modifiers) -> Option<()> {
        while blob.eat(element::REQUIRED_MODIFIER) || blob.eat(element::OPTIONAL_MODIFIER) {
            self.dynamic_position += 1;
            match full_name(&self.module.tables, Token::decode(TYPE_DEF_OR_REF, blob.compressed()?))
                .1
            {
                b"InAttribute" => found.is_in = true,
                b"OutAttribute" => found.is_out = true,
                b"RequiresLocationAttribute" => found.requires_location = true,
                b"IsExternalInit" => found.is_init = true,
                b"IsVolatile" => found.is_volatile = true,
                name => found.conventions.extend(name.strip_prefix(b"CallConv").map(intern)),
            }
        }
        Some(())
    }

    fn ty(&mut self, blob: &mut Cursor<'_>) -> Option<TypeSig> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.modifiers(blob, &mut Modifiers::default())?;
        self.depth += 1;
        let ty = self.unmodified_type(blob);
        self.depth -= 1;
        ty
    }

    fn unmodified_type(&mut self, blob: &mut Cursor<'_>) -> Option<TypeSig> {
        let is_dynamic = self.marks.dynamic.get(self.dynamic_position) == Some(&true);
        self.dynamic_position += 1;
        let token = |blob: &mut Cursor<'_>| Token::decode(TYPE_DEF_OR_REF, blob.compressed()?);
        let index = |blob: &mut Cursor<'_>| u16::try_from(blob.compressed()?).ok();
        Some(match blob.u8()? {
            element::VOID => TypeSig::Void,
            code @ (element::CLASS | element::VALUE_TYPE) => {
                self.named(token(blob)?, code == element::VALUE_TYPE, 0, blob)?
            }
            element::GENERIC_INSTANCE => {
                let is_value_type = blob.u8()? == element::VALUE_TYPE;
                self.named(token(blob)?, is_value_type, blob.compressed()?, blob)?
            }
            element::TYPE_PARAMETER => {
                TypeSig::TypeParameter { index: index(blob)?, nullability: self.nullability() }
            }
            element::METHOD_TYPE_PARAMETER => TypeSig::MethodTypeParameter {
                index: index(blob)?,
                nullability: self.nullability(),
            },
            code @ (element::VECTOR | element::ARRAY) => {
                let nullability = self.nullability();
                let element = Box::new(self.ty(blob)?);
                let rank = if code == element::VECTOR { 1 } else { array_rank(blob)? };
                TypeSig::Array { element, rank, nullability }
            }
            element::POINTER => {
                self.nullability();
                TypeSig::Pointer(Box::new(self.ty(blob)?))
            }
            element::FUNCTION_POINTER => {
                self.nullability();
                TypeSig::FunctionPointer(Box::new(self.function_pointer(blob)?))
            }
            code => match primitive(code)? {
                Primitive::Object if is_dynamic => TypeSig::Dynamic(self.nullability()),
                class @ (Primitive::Object | Primitive::String) => {
                    TypeSig::Primitive(class, self.nullability())
                }
                Primitive::IntPtr if self.is_native() => TypeSig::NativeInt,
                Primitive::UIntPtr if self.is_native() => TypeSig::NativeUInt,
                value => TypeSig::Primitive(value, Nullability::Oblivious),
            },
        })
    }

    fn named(
        &mut self,
        token: Token,
        is_value_type: bool,
        arg_count: u32,
        blob: &mut Cursor<'_>,
    ) -> Option<TypeSig> {
        let reference = self.module.reference(token)?;
        // A generic struct other than `Nullable<T>` takes a position, though it is never annotated.
        let has_position = !is_value_type || arg_count > 0 && !reference.is("System", "Nullable");
        let annotation = if has_position { self.nullability() } else { Nullability::default() };
        let nullability = if is_value_type { Nullability::default() } else { annotation };
        let args = (0..arg_count).map(|_| self.ty(blob)).collect::<Option<_>>()?;
        Some(TypeSig::Named(Box::new(NamedSig {
            reference,
            args,
            tuple_names: Vec::new(),
            nullability,
        })))
    }

    fn function_pointer(&mut self, blob: &mut Cursor<'_>) -> Option<FunctionPointerSig> {
        let header = Header::read(blob)?;
        let result = self.try_slot(blob)?;
        let mut parameter = || {
            let Slot { ty, by_ref, modifiers } = self.try_slot(blob)?;
            let ref_kind = if !by_ref {
                RefKind::None
            } else if modifiers.is_in {
                RefKind::In
            } else if modifiers.is_out {
                RefKind::Out
            } else if modifiers.requires_location {
                RefKind::RefReadonly
            } else {
                RefKind::Ref
            };
            Some((ref_kind, ty))
        };
        let parameters = (0..header.parameter_count).map(|_| parameter()).collect::<Option<_>>()?;
        let return_ref_kind = result.result_ref_kind(false);
        let conventions = match header.convention {
            code @ 1..=4 => {
                vec![["Cdecl", "Stdcall", "Thiscall", "Fastcall"][usize::from(code) - 1].into()]
            }
            _ => result.modifiers.conventions,
        };
        let unmanaged = !matches!(header.convention, 0 | Header::VARARG);
        Some(FunctionPointerSig {
            unmanaged,
            conventions,
            return_type: result.ty,
            return_ref_kind,
            parameters,
        })
    }

    fn nullability(&mut self) -> Nullability {
        self.nullable_position += 1;
        match self.marks.nullable.as_slice() {
            [] => self.context,
            [everywhere] => *everywhere,
            each => each.get(self.nullable_position - 1).copied().unwrap_or_default(),
        }
    }

    fn is_native(&mut self) -> bool {
        self.native_position += 1;
        self.marks.native.get(self.native_position - 1) == Some(&true)
    }
}

/// Reads an array's shape, of which C# keeps only the rank.
fn array_rank(blob: &mut Cursor<'_>) -> Option<u8> {
    let rank = u8::try_from(blob.compressed()?).ok().filter(|rank| *rank > 0)?;
    for _sizes_then_lower_bounds in 0..2 {
        for _ in 0..blob.compressed()? {
            blob.compressed()?;
        }
    }
    Some(rank)
}

fn name_tuples(ty: &mut TypeSig, names: &mut &[Option<Ustr>]) {
    match ty {
        TypeSig::Named(named) => {
            if let Some(own) = tuple_length(named).and_then(|length| names.split_off(..length))
                && own.iter().any(Option::is_some)
            {
                named.tuple_names = own.to_vec();
            }
            for arg in &mut named.args {
                name_tuples(arg, names);
            }
        }
        TypeSig::Array { element, .. } | TypeSig::Pointer(element) => name_tuples(element, names),
        TypeSig::FunctionPointer(function) => {
            name_tuples(&mut function.return_type, names);
            for (_, parameter) in &mut function.parameters {
                name_tuples(parameter, names);
            }
        }
        _ => {}
    }
}

fn tuple_length(named: &NamedSig) -> Option<usize> {
    match named.args.as_slice() {
        _ if !named.reference.is("System", "ValueTuple") => None,
        [_, _, _, _, _, _, _, TypeSig::Named(rest)] => Some(7 + tuple_length(rest)?),
        elements => Some(elements.len()).filter(|length| *length < 8),
    }
}
