//! Expressions that have no meaning, or not the one that their place needs.

mod arguments;
pub(in crate::check) mod calls;
mod creation;
mod elements;
mod failed_bases;
pub(in crate::check) mod functions;
mod hidden_types;
pub(in crate::check) mod initializers;
mod late_binding;
pub(in crate::check) mod members;
mod misplaced;
mod name_of;
pub(in crate::check) mod names;
mod near_misses;
mod queries;
mod receivers;
mod required;
mod type_arguments;
mod uses;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    calls::RULES,
    creation::RULES,
    elements::RULES,
    functions::RULES,
    hidden_types::RULES,
    initializers::RULES,
    late_binding::RULES,
    members::RULES,
    misplaced::RULES,
    name_of::RULES,
    names::RULES,
    queries::RULES,
    receivers::RULES,
    required::RULES,
    type_arguments::RULES,
    uses::RULES,
];
