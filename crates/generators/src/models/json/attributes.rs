//! Reads the attributes of System.Text.Json, on source and compiled symbols alike.

use sharpsight_semantic::{Attribute, Model, Semantics, Symbol, Ty, TypeId};

use crate::models::marks::{self, is_attribute, seen_as, type_mark};

const NAMESPACE: &str = "System.Text.Json.Serialization";

/// The value of `JsonIgnoreCondition.Always`.
const IGNORE_ALWAYS: i128 = 1;
/// The value of `JsonSourceGenerationMode.Serialization`.
const SERIALIZATION_MODE: i128 = 2;

/// What a `GenerationMode` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    ReadAndWrite,
    WriteOnly,
}

/// What the attributes on a type or a member say.
#[derive(Default)]
pub(super) struct Settings {
    pub is_ignored: bool,
    pub is_included: bool,
    pub is_chosen_constructor: bool,
    pub converter: Option<Converter>,
    pub derived_types: Vec<Ty>,
}

#[derive(Clone, Copy)]
pub(super) enum Converter {
    Named(Ty),
    /// The attribute is of a class that makes the converter at run time.
    Computed,
}

impl Settings {
    pub fn of(model: &Model, symbol: Symbol) -> Self {
        let mut settings = Self::default();
        for attribute in Semantics::as_built(model).attributes(symbol) {
            let names = ["Ignore", "Include", "Constructor", "Converter", "DerivedType"];
            let is_it =
                |name: &&str| is_attribute(model, attribute, &format!("{NAMESPACE}.Json{name}"));
            if let Some(name) = names.into_iter().find(is_it) {
                let ty = attribute.arguments().find_map(|argument| argument.type_of());
                settings.note(name, ty, enum_option(attribute, "Condition"));
            } else if makes_converter(model, attribute) {
                settings.converter = Some(Converter::Computed);
            }
        }
        for attribute in model.compiled_attributes(symbol) {
            let class = attribute.class.strip_prefix(NAMESPACE).unwrap_or_default();
            let name = class.trim_start_matches(".Json").trim_end_matches("Attribute");
            let condition = attribute.named.iter().find(|(name, _)| *name == "Condition");
            let condition = condition.and_then(|(_, value)| value.integer());
            settings.note(name, attribute.types.first().copied(), condition);
        }
        settings
    }

    fn note(&mut self, name: &str, ty: Option<Ty>, condition: Option<i128>) {
        match name {
            "Ignore" => self.is_ignored = condition.is_none_or(|value| value == IGNORE_ALWAYS),
            "Include" => self.is_included = true,
            "Constructor" => self.is_chosen_constructor = true,
            "Converter" => self.converter = ty.map(Converter::Named),
            "DerivedType" => self.derived_types.extend(ty),
            _ => {}
        }
    }
}

fn makes_converter(model: &Model, attribute: Attribute<'_>) -> bool {
    seen_as(model, attribute.class(), &format!("{NAMESPACE}.JsonConverterAttribute")).is_some()
}

fn enum_option(attribute: Attribute<'_>, name: &str) -> Option<i128> {
    marks::option(attribute, name)?.constant()?.integer()
}

pub(super) fn mode(attribute: Attribute<'_>) -> Option<Mode> {
    let value = enum_option(attribute, "GenerationMode")?;
    Some(if value == SERIALIZATION_MODE { Mode::WriteOnly } else { Mode::ReadAndWrite })
}

pub(super) fn options_of(model: &Model, context: TypeId) -> Option<Attribute<'_>> {
    type_mark(model, context, "System.Text.Json.Serialization.JsonSourceGenerationOptions")
}

pub(super) fn listed_converters(options: Attribute<'_>) -> Vec<Ty> {
    let listed = marks::option(options, "Converters").map(|argument| argument.elements());
    listed.into_iter().flatten().filter_map(|element| element.type_of()).collect()
}
