//! Values: the arguments of custom attributes (ECMA-335 II.23.3) and rows of the `Constant` table.

use ustr::Ustr;

use super::cursor::Cursor;
use super::schema::column;
use super::signature::{Header, element, primitive};
use super::tables::{Tables, Token, intern};
use super::types::unmangle;
use crate::{AttributeValue, Constant, Primitive, TypeReference};

/// The type of an argument. An enum is read as `int`: its definition may be in another assembly,
/// and the enums of all the attributes that are decoded have that size.
#[derive(Clone, Copy)]
struct ArgumentType {
    item: Item,
    is_array: bool,
}

#[derive(Clone, Copy)]
enum Item {
    Primitive(Primitive),
    Type,
}

const ENUM: Item = Item::Primitive(Primitive::Int32);
const NULL_STRING: u8 = 0xFF;

pub(super) fn positional(
    mut signature: Cursor<'_>,
    blob: &mut Cursor<'_>,
) -> Option<Vec<AttributeValue>> {
    let header = Header::read(&mut signature)?;
    if !signature.eat(element::VOID) || blob.u16()? != 1 {
        return None;
    }
    (0..header.parameter_count)
        .map(|_| value(parameter_type(&mut signature)?, blob, false))
        .collect()
}

/// What follows the positional arguments.
pub(super) fn named(blob: &mut Cursor<'_>) -> Option<Vec<(Ustr, AttributeValue)>> {
    let count = blob.u16()?;
    let mut argument = || {
        let _field_or_property = blob.u8()?;
        let ty = tagged_type(blob)?;
        Some((intern(blob.counted()?), value(ty, blob, false)?))
    };
    (0..count).map(|_| argument()).collect()
}

fn parameter_type(signature: &mut Cursor<'_>) -> Option<ArgumentType> {
    let is_array = signature.eat(element::VECTOR);
    let item = match signature.u8()? {
        element::VALUE_TYPE => signature.compressed().map(|_| ENUM)?,
        element::CLASS => signature.compressed().map(|_| Item::Type)?,
        code => Item::Primitive(primitive(code)?),
    };
    Some(ArgumentType { item, is_array })
}

fn tagged_type(blob: &mut Cursor<'_>) -> Option<ArgumentType> {
    let is_array = blob.eat(element::VECTOR);
    let item = match blob.u8()? {
        0x50 => Item::Type,
        0x51 => Item::Primitive(Primitive::Object),
        0x55 => blob.counted().map(|_| ENUM)?,
        code => Item::Primitive(primitive(code)?),
    };
    Some(ArgumentType { item, is_array })
}

/// Objects within objects are refused, which bounds the recursion.
fn value(ty: ArgumentType, blob: &mut Cursor<'_>, is_boxed: bool) -> Option<AttributeValue> {
    let null = AttributeValue::Constant(Constant::Null);
    if ty.is_array {
        let item = ArgumentType { is_array: false, ..ty };
        return match blob.u32()? {
            u32::MAX => Some(null),
            count => (0..count)
                .map(|_| value(item, blob, is_boxed))
                .collect::<Option<_>>()
                .map(AttributeValue::Array),
        };
    }
    Some(match ty.item {
        Item::Type | Item::Primitive(Primitive::String) if blob.eat(NULL_STRING) => null,
        Item::Type => {
            AttributeValue::Type(type_from_name(&String::from_utf8_lossy(blob.counted()?)))
        }
        Item::Primitive(Primitive::String) => AttributeValue::Constant(Constant::String(
            String::from_utf8_lossy(blob.counted()?).into_owned(),
        )),
        Item::Primitive(Primitive::Object) if !is_boxed => value(tagged_type(blob)?, blob, true)?,
        Item::Primitive(primitive) => AttributeValue::Constant(scalar(primitive, blob)?),
    })
}

fn scalar(primitive: Primitive, blob: &mut Cursor<'_>) -> Option<Constant> {
    Some(match primitive {
        Primitive::Boolean => Constant::Bool(blob.u8()? != 0),
        Primitive::Char => Constant::Char(blob.u16()?),
        Primitive::SByte => Constant::Integer(blob.u8()?.cast_signed().into()),
        Primitive::Byte => Constant::Integer(blob.u8()?.into()),
        Primitive::Int16 => Constant::Integer(blob.u16()?.cast_signed().into()),
        Primitive::UInt16 => Constant::Integer(blob.u16()?.into()),
        Primitive::Int32 => Constant::Integer(blob.u32()?.cast_signed().into()),
        Primitive::UInt32 => Constant::Integer(blob.u32()?.into()),
        Primitive::Int64 => Constant::Integer(blob.u64()?.cast_signed().into()),
        Primitive::UInt64 => Constant::Integer(blob.u64()?.into()),
        Primitive::Single => Constant::Float(f32::from_bits(blob.u32()?).into()),
        Primitive::Double => Constant::Float(f64::from_bits(blob.u64()?)),
        _ => return None,
    })
}

/// The value of a constant field, or a parameter's default.
pub(super) fn constant(tables: &Tables, owner: Token) -> Option<Constant> {
    let row = tables.owned_by(column::CONSTANT_OWNER, owner).next()?;
    let mut blob = tables.blob(column::CONSTANT_VALUE, row);
    match tables.cell(column::CONSTANT_TYPE, row) as u8 {
        element::CLASS => Some(Constant::Null),
        code => match primitive(code)? {
            Primitive::String => {
                let units: Vec<u16> = std::iter::from_fn(|| blob.u16()).collect();
                Some(Constant::String(String::from_utf16_lossy(&units)))
            }
            primitive => scalar(primitive, &mut blob),
        },
    }
}

/// The definition in a reflection name like ``A.Outer+Inner`1[[...]], Assembly, Version=...``.
fn type_from_name(text: &str) -> TypeReference {
    let definition = text.split(['[', ',']).next().unwrap_or_default();
    let after_arguments = text.rsplit(']').next().unwrap_or_default();
    let assembly = after_arguments.split(',').nth(1).map(|name| Ustr::from(name.trim()));
    let (namespace, path) = definition.rsplit_once('.').unwrap_or(("", definition));
    let path = path.split('+').map(|name| unmangle(name.as_bytes())).collect();
    TypeReference { assembly, namespace: namespace.into(), path }
}

#[cfg(test)]
mod tests {
    use super::type_from_name;

    #[test]
    fn a_reflection_name_gives_its_definition_and_assembly() {
        let reference = type_from_name(
            "A.B.Outer+Inner`1[[System.Int32, Core, Version=1.0]], Lib, Version=2.0",
        );
        assert_eq!(reference.assembly.unwrap(), "Lib");
        assert_eq!(reference.namespace, "A.B");
        let path: Vec<_> =
            reference.path.iter().map(|part| (part.name.as_str(), part.arity)).collect();
        assert_eq!(path, [("Outer", 0), ("Inner", 1)]);
        assert_eq!(type_from_name("Plain").assembly, None);
    }
}
