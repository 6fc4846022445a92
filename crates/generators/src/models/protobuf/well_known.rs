//! The types of the `.proto` files that come with `protoc`, which may not be on this machine.

/// A file under `google/protobuf/`. Names are separated by spaces.
pub struct WellKnownFile {
    name: &'static str,
    pub messages: &'static str,
    pub enums: &'static str,
}

const fn file(name: &'static str, messages: &'static str, enums: &'static str) -> WellKnownFile {
    WellKnownFile { name, messages, enums }
}

static FILES: [WellKnownFile; 11] = [
    file("any", "Any", ""),
    file("api", "Api Method Mixin", ""),
    file(
        "descriptor",
        "DescriptorProto DescriptorProto.ExtensionRange DescriptorProto.ReservedRange \
         EnumDescriptorProto EnumDescriptorProto.EnumReservedRange EnumOptions \
         EnumValueDescriptorProto EnumValueOptions ExtensionRangeOptions FeatureSet \
         FeatureSetDefaults FieldDescriptorProto FieldOptions FileDescriptorProto \
         FileDescriptorSet FileOptions GeneratedCodeInfo GeneratedCodeInfo.Annotation \
         MessageOptions MethodDescriptorProto MethodOptions OneofDescriptorProto OneofOptions \
         ServiceDescriptorProto ServiceOptions SourceCodeInfo SourceCodeInfo.Location \
         UninterpretedOption UninterpretedOption.NamePart",
        "Edition FieldDescriptorProto.Label FieldDescriptorProto.Type FieldOptions.CType \
         FieldOptions.JSType FileOptions.OptimizeMode MethodOptions.IdempotencyLevel \
         SymbolVisibility",
    ),
    file("duration", "Duration", ""),
    file("empty", "Empty", ""),
    file("field_mask", "FieldMask", ""),
    file("source_context", "SourceContext", ""),
    file("struct", "ListValue Struct Value", "NullValue"),
    file("timestamp", "Timestamp", ""),
    file("type", "Enum EnumValue Field Option Type", "Field.Cardinality Field.Kind Syntax"),
    file(
        "wrappers",
        "BoolValue BytesValue DoubleValue FloatValue Int32Value Int64Value StringValue \
         UInt32Value UInt64Value",
        "",
    ),
];

impl WellKnownFile {
    /// The file of an import such as `google/protobuf/empty.proto`.
    pub fn imported_as(import: &str) -> Option<&'static Self> {
        let name = import.strip_prefix("google/protobuf/")?.strip_suffix(".proto")?;
        FILES.iter().find(|file| file.name == name)
    }

    pub fn namespace(&self) -> &'static str {
        match self.name {
            "descriptor" => "Google.Protobuf.Reflection",
            _ => "Google.Protobuf.WellKnownTypes",
        }
    }
}

/// The type that a field has in place of a wrapper, such as `google.protobuf.Int32Value`.
pub fn unwrapped(full_name: &str) -> Option<&'static str> {
    Some(match full_name.strip_prefix("google.protobuf.")? {
        "BoolValue" => "bool?",
        "BytesValue" => "global::Google.Protobuf.ByteString",
        "DoubleValue" => "double?",
        "FloatValue" => "float?",
        "Int32Value" => "int?",
        "Int64Value" => "long?",
        "StringValue" => "string",
        "UInt32Value" => "uint?",
        "UInt64Value" => "ulong?",
        _ => return None,
    })
}
