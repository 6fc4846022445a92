//! What a declaration may look like by itself: its modifiers, its names and its parts.

mod accessors;
mod bodies;
mod combinations;
mod constructors;
mod conversion_operators;
mod cycles;
mod directives;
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

use super::check;
