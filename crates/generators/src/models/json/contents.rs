//! What serializing one type involves: which other types, and which of the user's members.

use sharpsight_semantic::{
    Cause, Known, MemberRef, Model, Name, Symbol, Ty, TyKind, TypeFlags, TypeId,
};

use super::attributes::{Converter, Mode, Settings};
use crate::models::marks::{is_type, seen_as};

/// The types that the serializer does not look into, besides the language's own. It has a converter
/// for each, or refuses it and all that derive from it at run time.
const OPAQUE: &[&str] = &[
    "System.DateOnly",
    "System.DateTimeOffset",
    "System.Guid",
    "System.Half",
    "System.Int128",
    "System.Runtime.Serialization.SerializationInfo",
    "System.Text.Json.JsonDocument",
    "System.Text.Json.JsonElement",
    "System.Text.Json.Nodes.JsonArray",
    "System.Text.Json.Nodes.JsonNode",
    "System.Text.Json.Nodes.JsonObject",
    "System.Text.Json.Nodes.JsonValue",
    "System.TimeOnly",
    "System.TimeSpan",
    "System.UInt128",
    "System.Uri",
    "System.Version",
];
const OPAQUE_BASES: &[&str] = &["System.Delegate", "System.Reflection.MemberInfo"];

/// The generic collections, in the order in which they are tried.
const COLLECTIONS: &[&str] = &[
    "System.Memory",
    "System.ReadOnlyMemory",
    "System.Collections.Generic.IAsyncEnumerable",
    "System.Collections.Generic.IDictionary",
    "System.Collections.Generic.IReadOnlyDictionary",
    "System.Collections.Generic.IEnumerable",
];

pub(super) enum Use {
    /// A call of the parameterless constructor.
    Create(Ty),
    Construct(MemberRef),
    Read(MemberRef),
    Write(MemberRef),
}

pub(super) struct Contents {
    pub is_supported: bool,
    pub types: Vec<Ty>,
    pub uses: Vec<Use>,
}

/// A context with the options that bear on one type.
#[derive(Clone, Copy)]
pub(super) struct Serializer<'a> {
    pub model: &'a Model,
    pub context: TypeId,
    pub mode: Mode,
    pub includes_fields: bool,
}

impl Serializer<'_> {
    pub fn contents(self, ty: Ty) -> Contents {
        let model = self.model;
        let definition = model.definition(ty);
        let settings = definition.map(|id| Settings::of(model, Symbol::Type(id)));
        let Settings { converter, derived_types, .. } = settings.unwrap_or_default();
        let mut contents = Contents { is_supported: true, types: derived_types, uses: Vec::new() };

        if let TyKind::Unknown { cause, .. } = model.kind(ty) {
            contents.is_supported = *cause == Cause::MissingReference;
        } else if model.is_ref_struct(ty) || model.has_type_parameters(ty) {
            contents.is_supported = false;
        } else if let Some(converter) = converter {
            match converter {
                Converter::Named(class) if self.can_create(class) => {
                    contents.uses.push(Use::Create(class));
                }
                _ => contents.is_supported = false,
            }
        } else if self.is_opaque(ty) {
            return contents;
        } else if model.is(ty, Known::Nullable) {
            contents.types.push(model.strip_nullable(ty));
        } else if let Some(held) = self.held_by_collection(ty) {
            contents.types.extend(held);
            if self.can_create(ty) {
                contents.uses.push(Use::Create(ty));
            }
        } else if let Some(id) = definition {
            self.add_object(ty, id, &mut contents);
        }
        contents
    }

    /// Whether the context can call a parameterless constructor of a class, as far as is known.
    fn can_create(self, ty: Ty) -> bool {
        let model = self.model;
        let Some(id) = model.definition(ty) else { return model.is_unknown(ty) };
        let is_usable = |&constructor: &_| {
            model.signature(constructor).parameters.is_empty()
                && model.can_access(self.context, id, model.member(constructor).access)
        };
        !model.type_def(id).flags.contains(TypeFlags::ABSTRACT)
            && model.members_named(id, Name::from(".ctor")).iter().any(is_usable)
    }

    fn is_opaque(self, ty: Ty) -> bool {
        let model = self.model;
        let is_of_bytes =
            matches!(model.kind(ty).components()[..], [item] if model.is(item, Known::Byte));
        if let TyKind::Array { rank, .. } = model.kind(ty) {
            return *rank > 1 || is_of_bytes;
        }
        let is_simple = |known: Known| known.keyword().is_some() || known.is_numeric();
        let is_memory = ["System.Memory", "System.ReadOnlyMemory"].map(|it| is_type(model, ty, it));
        model.known(ty).is_some_and(is_simple)
            || model.is(ty, Known::DateTime)
            || model.is_enum(ty)
            || (is_of_bytes && is_memory.contains(&true))
            || OPAQUE.iter().any(|name| is_type(model, ty, name))
            || OPAQUE_BASES.iter().any(|name| seen_as(model, ty, name).is_some())
    }

    /// The type of a collection's values, and then that of its keys if it has any.
    fn held_by_collection(self, ty: Ty) -> Option<Vec<Ty>> {
        let model = self.model;
        if let TyKind::Array { element, .. } = model.kind(ty) {
            return Some(vec![*element]);
        }
        if let Some(generic) = COLLECTIONS.iter().find_map(|name| seen_as(model, ty, name)) {
            return Some(model.kind(generic).components().into_iter().rev().collect());
        }
        seen_as(model, ty, "System.Collections.IEnumerable")?;
        let compilation = model.declaring_compilation(self.context)?;
        let mut held = vec![model.known_type(compilation, Known::Object)];
        if seen_as(model, ty, "System.Collections.IDictionary").is_some() {
            held.push(model.known_type(compilation, Known::String));
        }
        Some(held)
    }
}
