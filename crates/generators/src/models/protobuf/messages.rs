//! The types that `protoc` declares: one for each message and enum, and those of the file itself.

use prost_types::{DescriptorProto, EnumDescriptorProto};
use rustc_hash::FxHashSet;

use super::fields::{Scope, is_map_entry};
use super::source::{Element, Options, list};
use super::{RUNTIME, Writer, names};
use crate::models::writing::escaped;

/// In these templates `$Self` is the message, and `$pb` the namespace of the runtime.
const MESSAGE_MEMBERS: &str = "\
private static readonly $pb.MessageParser<$Self> _parser;
private $pb.UnknownFieldSet _unknownFields;
public static $pb.MessageParser<$Self> Parser => throw null;
public static $pb.Reflection.MessageDescriptor Descriptor => throw null;
$pb.Reflection.MessageDescriptor $pb.IMessage.Descriptor => throw null;
public $Self() { OnConstruction(); }
public $Self($Self other) { }
partial void OnConstruction();
public $Self Clone() => throw null;
public override bool Equals(object other) => throw null;
public bool Equals($Self other) => throw null;
public override int GetHashCode() => throw null;
public override string ToString() => throw null;
public int CalculateSize() => throw null;
public void WriteTo($pb.CodedOutputStream output) { }
public void MergeFrom($Self other) { }
public void MergeFrom($pb.CodedInputStream input) { }";

const BUFFER_MEMBERS: &str = "\
void $pb.IBufferMessage.InternalWriteTo(ref $pb.WriteContext output) { }
void $pb.IBufferMessage.InternalMergeFrom(ref $pb.ParseContext input) { }";

const EXTENDABLE_MEMBERS: &str = "\
private $pb.ExtensionSet<$Self> _extensions;
public TValue GetExtension<TValue>($pb.Extension<$Self, TValue> extension) => throw null;
public void SetExtension<TValue>($pb.Extension<$Self, TValue> extension, TValue value) { }
public bool HasExtension<TValue>($pb.Extension<$Self, TValue> extension) => throw null;
public void ClearExtension<TValue>($pb.Extension<$Self, TValue> extension) { }
public void ClearExtension<TValue>($pb.RepeatedExtension<$Self, TValue> extension) { }
public $pb.Collections.RepeatedField<TValue> GetExtension<TValue>(
    $pb.RepeatedExtension<$Self, TValue> extension) => throw null;
public $pb.Collections.RepeatedField<TValue> GetOrInitializeExtension<TValue>(
    $pb.RepeatedExtension<$Self, TValue> extension) => throw null;";

impl Writer<'_> {
    pub(super) fn messages_of_file(&mut self) {
        let (file, access) = (&self.source.file, self.access);
        let prefix = names::file_prefix(&self.source.path);
        self.out.line(&format!("{access} static partial class {prefix}Reflection {{"));
        self.out.line(&format!(
            "public static {RUNTIME}.Reflection.FileDescriptor Descriptor => throw null;"
        ));
        self.out.line("}");

        let scope =
            Scope { element: &Element::FILE, name: file.package(), messages: &file.message_type };
        let header = format!("{access} static partial class {prefix}Extensions");
        self.extensions(&header, &file.extension, list::FILE_EXTENSIONS, scope);
        for (position, enumeration) in file.enum_type.iter().enumerate() {
            self.enumeration(enumeration, &Element::FILE.child(list::FILE_ENUMS, position));
        }
        for (position, message) in file.message_type.iter().enumerate() {
            self.message(message, &Element::FILE.child(list::FILE_MESSAGES, position), scope.name);
        }
    }

    fn message(&mut self, message: &DescriptorProto, element: &Element, enclosing: &str) {
        let (name, access) = (escaped(message.name()), self.access);
        let fill = |template: &str| template.replace("$pb", RUNTIME).replace("$Self", &name);
        let is_extendable = !message.extension_range.is_empty();
        let interface = if is_extendable { "IExtendableMessage" } else { "IMessage" };
        let mut bases = format!("{RUNTIME}.{interface}<{name}>");
        if self.has_buffers {
            bases += &format!(", {RUNTIME}.IBufferMessage");
        }

        let options = Options::of(message.options.as_ref().map(|it| &it.uninterpreted_option));
        self.introduce(element, options.is_deprecated());
        self.out.line(&format!("{access} sealed partial class {name} : {bases} {{"));
        self.out.line(&fill(MESSAGE_MEMBERS));
        if self.has_buffers {
            self.out.line(&fill(BUFFER_MEMBERS));
        }
        if is_extendable {
            self.out.line(&fill(EXTENDABLE_MEMBERS));
        }

        let full_name = names::qualified(enclosing, message.name());
        let scope = Scope { element, name: &full_name, messages: &message.nested_type };
        self.fields(message, scope);
        self.nested_types(message, scope);
        let header = "public static partial class Extensions";
        self.extensions(header, &message.extension, list::NESTED_EXTENSIONS, scope);
        self.out.line("}");
    }

    fn nested_types(&mut self, message: &DescriptorProto, scope: Scope<'_>) {
        if message.enum_type.is_empty() && message.nested_type.iter().all(is_map_entry) {
            return;
        }
        self.derive_from(scope.element);
        self.out.line("public static partial class Types {");
        for (position, enumeration) in message.enum_type.iter().enumerate() {
            self.enumeration(enumeration, &scope.element.child(list::NESTED_ENUMS, position));
        }
        for (position, nested) in message.nested_type.iter().enumerate() {
            if !is_map_entry(nested) {
                let element = scope.element.child(list::NESTED_MESSAGES, position);
                self.message(nested, &element, scope.name);
            }
        }
        self.out.line("}");
    }

    fn enumeration(&mut self, enumeration: &EnumDescriptorProto, element: &Element) {
        let options = Options::of(enumeration.options.as_ref().map(|it| &it.uninterpreted_option));
        self.introduce(element, options.is_deprecated());
        self.out.line(&format!("{} enum {} {{", self.access, escaped(enumeration.name())));
        let mut taken = FxHashSet::default();
        for (position, value) in enumeration.value.iter().enumerate() {
            let mut name = names::enum_value(value.name(), enumeration.name());
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            let options = Options::of(value.options.as_ref().map(|it| &it.uninterpreted_option));
            self.introduce(&element.child(list::ENUM_VALUES, position), options.is_deprecated());
            self.out.line(&format!("{name} = {},", value.number()));
        }
        self.out.line("}");
    }
}
