//! Sorts an entity's custom attributes into those that encode C# syntax, those worth keeping, and
//! the rest.

use smallvec::SmallVec;
use ustr::Ustr;

use super::attribute_values;
use super::schema::{Table, column};
use super::signature::PRIMITIVES;
use super::tables::{Tables, Token};
use super::types::{declaring_type, full_name};
use crate::{Attribute, AttributeValue, Constant, Nullability, Primitive};

const COMPILER_SERVICES: &[u8] = b"System.Runtime.CompilerServices";

/// The attributes of one entity.
#[derive(Default)]
pub(super) struct Marks {
    pub nullable: SmallVec<[Nullability; 8]>,
    pub nullable_context: Option<Nullability>,
    pub dynamic: Vec<bool>,
    pub native: Vec<bool>,
    pub tuple_names: Vec<Option<Ustr>>,
    pub decimal: Option<Constant>,
    pub fixed_buffer_of: Option<Primitive>,
    pub is_read_only: bool,
    pub is_by_ref_like: bool,
    pub is_unmanaged: bool,
    pub is_extension: bool,
    pub is_params: bool,
    pub is_required: bool,
    pub is_scoped: bool,
    pub requires_location: bool,
    pub kept: Vec<Attribute>,
}

impl Marks {
    pub fn of(tables: &Tables, owner: Token) -> Self {
        let mut marks = Self::default();
        let mut needs_new_compiler = false;
        for raw in attributes_of(tables, owner) {
            match (raw.namespace, raw.name) {
                (b"System", b"ParamArrayAttribute") => marks.is_params = true,
                (COMPILER_SERVICES, b"CompilerFeatureRequiredAttribute") => {
                    needs_new_compiler = true
                }
                (namespace, name) if is_kept(namespace, name) => marks.kept.push(raw.decode()),
                (COMPILER_SERVICES, _) => marks.note(&raw),
                _ => {}
            }
        }
        if needs_new_compiler || marks.is_by_ref_like {
            marks.kept.retain(|attribute| !is_for_old_compilers(attribute));
        }
        marks
    }

    fn note(&mut self, raw: &RawAttribute<'_>) {
        match raw.name {
            b"NullableAttribute" => {
                self.nullable = raw.constants().iter().map(nullability).collect()
            }
            b"NullableContextAttribute" => {
                self.nullable_context = raw.constants().first().map(nullability)
            }
            b"DynamicAttribute" => self.dynamic = raw.switches(),
            b"NativeIntegerAttribute" => self.native = raw.switches(),
            b"TupleElementNamesAttribute" => {
                self.tuple_names =
                    raw.constants().iter().map(|name| name.as_str().map(Ustr::from)).collect();
            }
            b"DecimalConstantAttribute" => self.decimal = decimal(&raw.constants()),
            b"FixedBufferAttribute" => {
                if let [AttributeValue::Type(item), _] = raw.decode().arguments.as_slice() {
                    let mut primitives = PRIMITIVES.iter().map(|(_, primitive)| *primitive);
                    self.fixed_buffer_of =
                        primitives.find(|primitive| item.is("System", primitive.name()));
                }
            }
            b"IsReadOnlyAttribute" => self.is_read_only = true,
            b"IsByRefLikeAttribute" => self.is_by_ref_like = true,
            b"IsUnmanagedAttribute" => self.is_unmanaged = true,
            b"ExtensionAttribute" => self.is_extension = true,
            b"ParamCollectionAttribute" => self.is_params = true,
            b"RequiredMemberAttribute" => self.is_required = true,
            b"ScopedRefAttribute" => self.is_scoped = true,
            b"RequiresLocationAttribute" => self.requires_location = true,
            _ => {}
        }
    }
}

fn is_kept(namespace: &[u8], name: &[u8]) -> bool {
    let Some(name) = name.strip_suffix(b"Attribute") else { return false };
    match namespace {
        b"System" => matches!(name, b"Obsolete" | b"Flags" | b"AttributeUsage"),
        b"System.Diagnostics" => name == b"Conditional",
        b"System.Reflection" => name == b"DefaultMember",
        b"System.Runtime.InteropServices" => name == b"CoClass",
        // These decide which properties a generated serializer context has.
        b"System.Text.Json.Serialization" => matches!(
            name,
            b"JsonConstructor"
                | b"JsonConverter"
                | b"JsonDerivedType"
                | b"JsonIgnore"
                | b"JsonInclude"
        ),
        COMPILER_SERVICES => {
            name.starts_with(b"Caller")
                || name.starts_with(b"InterpolatedStringHandler")
                || matches!(
                    name,
                    b"OverloadResolutionPriority"
                        | b"CollectionBuilder"
                        | b"InlineArray"
                        | b"AsyncMethodBuilder"
                        | b"EnumeratorCancellation"
                        | b"ExtensionMarker"
                )
        }
        b"System.Diagnostics.CodeAnalysis" => {
            let families: [&[u8]; 4] =
                [b"NotNull", b"MaybeNull", b"MemberNotNull", b"DoesNotReturn"];
            families.iter().any(|family| name.starts_with(family))
                || matches!(
                    name,
                    b"AllowNull"
                        | b"DisallowNull"
                        | b"SetsRequiredMembers"
                        | b"UnscopedRef"
                        | b"Experimental"
                )
        }
        _ => false,
    }
}

/// The compiler marks ref structs and constructors of types with required members obsolete, to stop
/// compilers that do not know those features.
fn is_for_old_compilers(attribute: &Attribute) -> bool {
    attribute.name == "System.ObsoleteAttribute"
        && attribute.text().is_some_and(|message| {
            message.ends_with("not supported in this version of your compiler.")
        })
}

fn nullability(flag: &Constant) -> Nullability {
    match flag {
        Constant::Integer(1) => Nullability::NotAnnotated,
        Constant::Integer(2) => Nullability::Annotated,
        _ => Nullability::Oblivious,
    }
}

fn decimal(parts: &[Constant]) -> Option<Constant> {
    use Constant::Integer;
    let [Integer(scale), Integer(sign), Integer(high), Integer(middle), Integer(low)] = *parts
    else {
        return None;
    };
    // One of the attribute's constructors takes the three words signed.
    let magnitude = [high, middle, low].iter().fold(0, |sum, word| sum << 32 | word & 0xFFFF_FFFF);
    Some(Constant::Decimal {
        mantissa: if sign == 0 { magnitude } else { -magnitude },
        scale: scale.try_into().ok()?,
    })
}

/// An attribute whose arguments have not been read.
struct RawAttribute<'a> {
    tables: &'a Tables,
    row: u32,
    constructor: Token,
    namespace: &'a [u8],
    name: &'a [u8],
}

impl RawAttribute<'_> {
    fn is(&self, namespace: &str, name: &str) -> bool {
        self.name == name.as_bytes() && self.namespace == namespace.as_bytes()
    }

    /// The positional arguments, and a cursor at the named ones. Unreadable arguments count as
    /// none.
    fn arguments(&self) -> Option<(Vec<AttributeValue>, super::cursor::Cursor<'_>)> {
        let signature = match self.constructor {
            Token(Table::MethodDef, row) => self.tables.blob(column::METHOD_SIGNATURE, row),
            Token(_, row) => self.tables.blob(column::MEMBER_REF_SIGNATURE, row),
        };
        let mut blob = self.tables.blob(column::ATTRIBUTE_VALUE, self.row);
        Some((attribute_values::positional(signature, &mut blob)?, blob))
    }

    fn decode(&self) -> Attribute {
        let name = super::tables::intern(&[self.namespace, b".", self.name].concat());
        let (arguments, named) = self.arguments().unzip();
        let named_arguments =
            named.and_then(|mut blob| attribute_values::named(&mut blob)).unwrap_or_default();
        Attribute { name, arguments: arguments.unwrap_or_default(), named_arguments }
    }

    /// The positional arguments, with the items of an array in its place.
    fn constants(&self) -> Vec<Constant> {
        let mut values = self.arguments().map(|(values, _)| values).unwrap_or_default();
        if let [AttributeValue::Array(items)] = values.as_mut_slice() {
            values = std::mem::take(items);
        }
        let constant = |value| {
            if let AttributeValue::Constant(constant) = value { Some(constant) } else { None }
        };
        values.into_iter().filter_map(constant).collect()
    }

    /// A flag for each position in a type; no arguments mean the whole type.
    fn switches(&self) -> Vec<bool> {
        match self.constants().as_slice() {
            [] => vec![true],
            flags => flags.iter().map(|flag| *flag == Constant::Bool(true)).collect(),
        }
    }
}

fn attributes_of(tables: &Tables, owner: Token) -> impl Iterator<Item = RawAttribute<'_>> {
    tables.owned_by(column::ATTRIBUTE_OWNER, owner).filter_map(move |row| {
        let constructor = tables.token(column::ATTRIBUTE_CONSTRUCTOR, row)?;
        let (namespace, name) = full_name(tables, declaring_type(tables, constructor));
        Some(RawAttribute { tables, row, constructor, namespace, name })
    })
}

pub(super) fn has_attribute(tables: &Tables, owner: Token, namespace: &str, name: &str) -> bool {
    attributes_of(tables, owner).any(|raw| raw.is(namespace, name))
}

/// The simple names in the assembly's `InternalsVisibleTo` attributes.
pub(super) fn friends(tables: &Tables) -> Vec<Ustr> {
    attributes_of(tables, Token(Table::Assembly, 1))
        .filter(|raw| raw.is("System.Runtime.CompilerServices", "InternalsVisibleToAttribute"))
        .filter_map(|raw| Some(raw.constants().first()?.as_str()?.split(',').next()?.trim().into()))
        .collect()
}
