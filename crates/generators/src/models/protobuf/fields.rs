//! The members that `protoc` declares for fields, oneofs and extensions.

use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto};

use super::source::{Element, Options, Syntax, list};
use super::types::TypeKind;
use super::{RUNTIME, Writer, names, well_known};

/// The message or the file in which a field is written.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub element: &'a Element,
    /// The full name of the message, or the package of the file.
    pub name: &'a str,
    /// The messages that are declared directly in it.
    pub messages: &'a [DescriptorProto],
}

/// Whether the parser made up the message, to hold the key and the value of a map.
pub fn is_map_entry(message: &DescriptorProto) -> bool {
    message.options.as_ref().is_some_and(|options| options.map_entry())
}

fn options_of(field: &FieldDescriptorProto) -> Options<'_> {
    Options::of(field.options.as_ref().map(|it| &it.uninterpreted_option))
}

/// The position of the oneof that a field is written in. The parser also makes up a oneof for each
/// `optional` field of proto3.
fn oneof_of(field: &FieldDescriptorProto) -> Option<usize> {
    field.oneof_index.filter(|_| !field.proto3_optional()).map(|index| index as usize)
}

/// One value of a field.
struct Value {
    /// Its C# type.
    ty: String,
    kind: ValueKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueKind {
    /// A number, a string, bytes or an enum.
    Scalar,
    Message,
    /// A group of proto2, or a message that an edition encodes like one.
    Group,
}

impl Value {
    /// The name that the field's members are named after. A group's field is its message's name in
    /// small letters, and C# takes the message's own: `ShelfPlace` for the field `shelfplace`.
    fn field_name<'a>(&self, field: &'a FieldDescriptorProto, scope: Scope<'_>) -> &'a str {
        let message = names::simple(field.type_name());
        let is_named_like_group = self.kind == ValueKind::Group
            && field.name() == message.to_ascii_lowercase()
            && scope.messages.iter().any(|sibling| sibling.name() == message);
        if is_named_like_group { message } else { field.name() }
    }
}

/// A member of the enum that says which field of a oneof is set.
struct Case {
    oneof: usize,
    element: Element,
    name: String,
    number: i32,
}

impl Writer<'_> {
    pub(super) fn fields(&mut self, message: &DescriptorProto, scope: Scope<'_>) {
        let mut cases = Vec::new();
        for (position, field) in message.field.iter().enumerate() {
            let element = scope.element.child(list::FIELDS, position);
            let property = self.field(field, &element, scope);
            if let Some(oneof) = oneof_of(field) {
                let name = if property == "None" { property + "_" } else { property };
                cases.push(Case { oneof, element, name, number: field.number() });
            }
        }
        for (position, oneof) in message.oneof_decl.iter().enumerate() {
            let own: Vec<_> = cases.iter().filter(|case| case.oneof == position).collect();
            if !own.is_empty() {
                self.oneof(oneof.name(), &scope.element.child(list::ONEOFS, position), &own);
            }
        }
    }

    /// Writes the members of a field, and gives the name of its property.
    fn field(&mut self, field: &FieldDescriptorProto, element: &Element, scope: Scope) -> String {
        let value = self.value(field, element, scope);
        let name = value.field_name(field, scope);
        let property = names::property(name, names::simple(scope.name));
        let storage = names::camel_case(name) + "_";

        self.introduce(element, options_of(field).is_deprecated());
        if field.label() == Label::Repeated {
            let collection = self.collection(field, &value, element, scope);
            self.out.line(&format!("public {collection} {property} => throw null;"));
            self.out.line(&format!("private readonly {collection} {storage};"));
        } else {
            let ty = &value.ty;
            self.out.line(&format!("public {ty} {property} {{ get => throw null; set {{ }} }}"));
            if oneof_of(field).is_none() {
                self.out.line(&format!("private {ty} {storage};"));
            }
            if self.has_presence_members(field, value.kind) {
                self.out.line(&format!("public bool Has{property} => throw null;"));
                self.out.line(&format!("public void Clear{property}() {{ }}"));
            }
        }
        self.out.line(&format!("public const int {property}FieldNumber = {};", field.number()));
        property
    }

    /// Whether a single field has `Has…` and `Clear…`. A message has null instead.
    fn has_presence_members(&self, field: &FieldDescriptorProto, kind: ValueKind) -> bool {
        match (kind, self.source.syntax) {
            (ValueKind::Message, _) => false,
            (ValueKind::Group, _) | (ValueKind::Scalar, Syntax::Proto2) => true,
            (ValueKind::Scalar, Syntax::Proto3) => field.oneof_index.is_some(),
            (ValueKind::Scalar, Syntax::Edition) => {
                field.oneof_index.is_some()
                    || self.feature(field, "field_presence") != Some("IMPLICIT")
            }
        }
    }

    fn feature<'a>(&'a self, field: &'a FieldDescriptorProto, name: &str) -> Option<&'a str> {
        options_of(field).feature(name).or_else(|| self.source.options().feature(name))
    }

    /// The type of the property of a repeated field or a map.
    fn collection(
        &mut self,
        field: &FieldDescriptorProto,
        value: &Value,
        element: &Element,
        scope: Scope<'_>,
    ) -> String {
        let namespace = &self.namespaces.collections;
        let mut entries = scope.messages.iter().filter(|message| is_map_entry(message));
        match entries.find(|entry| entry.name() == field.type_name()).map(|it| &it.field[..]) {
            Some([key, value]) => {
                let [key, value] =
                    [key, value].map(|part| self.undelimited_value(part, element, scope).ty);
                format!("{namespace}.MapField<{key}, {value}>")
            }
            _ => format!("{namespace}.RepeatedField<{}>", value.ty),
        }
    }

    fn value(&mut self, field: &FieldDescriptorProto, element: &Element, scope: Scope) -> Value {
        let value = self.undelimited_value(field, element, scope);
        let is_group = field.r#type == Some(Type::Group.into())
            || value.kind == ValueKind::Message
                && self.feature(field, "message_encoding") == Some("DELIMITED");
        if !is_group {
            return value;
        }
        let ty = self.resolve(field.type_name(), scope.name, element).csharp;
        Value { ty, kind: ValueKind::Group }
    }

    /// The value as it is where no message is a group, which is always so in a map.
    fn undelimited_value(
        &mut self,
        field: &FieldDescriptorProto,
        element: &Element,
        scope: Scope<'_>,
    ) -> Value {
        if let Some(ty) = scalar_type(field) {
            return Value { ty: ty.to_owned(), kind: ValueKind::Scalar };
        }
        let named = self.resolve(field.type_name(), scope.name, element);
        let kind = match named.kind {
            TypeKind::Enum => ValueKind::Scalar,
            TypeKind::Message => ValueKind::Message,
        };
        let ty = well_known::unwrapped(&named.full_name).map_or(named.csharp, str::to_owned);
        Value { ty, kind }
    }

    fn oneof(&mut self, name: &str, element: &Element, cases: &[&Case]) {
        let (property, storage) = (names::pascal_case(name), names::camel_case(name));
        self.introduce(element, false);
        self.out.line(&format!("public {property}OneofCase {property}Case => throw null;"));
        self.out.line(&format!("public void Clear{property}() {{ }}"));
        self.out.line(&format!("private object {storage}_;"));
        self.out.line(&format!("private {property}OneofCase {storage}Case_;"));
        self.out.line(&format!("public enum {property}OneofCase {{"));
        self.out.line("None = 0,");
        for case in cases {
            self.derive_from(&case.element);
            self.out.line(&format!("{} = {},", case.name, case.number));
        }
        self.out.line("}");
    }

    /// Writes a class with the fields of a scope's `extend` blocks, if it has any. They are its
    /// elements in `list`.
    pub(super) fn extensions(
        &mut self,
        header: &str,
        fields: &[FieldDescriptorProto],
        list: i32,
        scope: Scope<'_>,
    ) {
        if fields.is_empty() {
            return;
        }
        self.derive_from(scope.element);
        self.out.line(&format!("{header} {{"));
        for (position, field) in fields.iter().enumerate() {
            let element = scope.element.child(list, position);
            let extended = self.resolve(field.extendee(), scope.name, &element);
            let value = self.value(field, &element, scope);
            let name =
                names::property(value.field_name(field, scope), names::simple(&extended.full_name));
            let kind = match field.label() {
                Label::Repeated => "RepeatedExtension",
                Label::Optional | Label::Required => "Extension",
            };
            let ty = format!("{RUNTIME}.{kind}<{}, {}>", extended.csharp, value.ty);
            self.introduce(&element, options_of(field).is_deprecated());
            self.out.line(&format!("public static readonly {ty} {name};"));
        }
        self.out.line("}");
    }
}

/// `None` for a field whose type is a message or an enum.
fn scalar_type(field: &FieldDescriptorProto) -> Option<&'static str> {
    Some(match Type::try_from(field.r#type?).ok()? {
        Type::Bool => "bool",
        Type::Bytes => "global::Google.Protobuf.ByteString",
        Type::Double => "double",
        Type::Float => "float",
        Type::Int32 | Type::Sint32 | Type::Sfixed32 => "int",
        Type::Int64 | Type::Sint64 | Type::Sfixed64 => "long",
        Type::String => "string",
        Type::Uint32 | Type::Fixed32 => "uint",
        Type::Uint64 | Type::Fixed64 => "ulong",
        Type::Enum | Type::Group | Type::Message => return None,
    })
}
