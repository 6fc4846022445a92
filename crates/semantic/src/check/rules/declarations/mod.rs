//! What a declaration may look like by itself: its modifiers, its names and its parts.

mod accessors;
mod bodies;
mod combinations;
mod constructors;
mod conversion_operators;
mod cycles;
pub(in crate::check) mod directives;
mod duplicates;
mod entry_points;
mod enums;
mod events;
mod exposure;
mod extension_blocks;
mod extensions;
mod field_keyword;
mod modifiers;
mod operators;
mod pairs;
mod parameter_lists;
mod parameters;
mod partial_halves;
mod partial_members;
mod partial_types;
mod records;
mod reserved_names;
mod signatures;
mod spelling;
mod storage;
mod type_parameters;
mod written;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    accessors::RULES,
    bodies::RULES,
    combinations::RULES,
    constructors::RULES,
    conversion_operators::RULES,
    cycles::RULES,
    directives::RULES,
    duplicates::RULES,
    entry_points::RULES,
    enums::RULES,
    events::RULES,
    exposure::RULES,
    extension_blocks::RULES,
    extensions::RULES,
    field_keyword::RULES,
    modifiers::RULES,
    operators::RULES,
    pairs::RULES,
    parameters::RULES,
    partial_members::RULES,
    partial_types::RULES,
    records::RULES,
    reserved_names::RULES,
    signatures::RULES,
    spelling::RULES,
    storage::RULES,
    type_parameters::RULES,
];
