//! What may be written, passed by reference or pointed to, and for how long.

pub(in crate::check) mod assignments;
pub(in crate::check) mod captures;
mod declared;
pub(in crate::check) mod escapes;
mod lifetimes;
pub(in crate::check) mod pointers;
pub(in crate::check) mod primary_parameters;
pub(in crate::check) mod ref_structs;
mod reference_refusals;
pub(in crate::check) mod references;
pub(super) mod refusals;
mod setters;
mod static_functions;
pub(in crate::check) mod unsafe_contexts;
mod wording;
mod writability;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    assignments::RULES,
    captures::RULES,
    escapes::RULES,
    pointers::RULES,
    primary_parameters::RULES,
    ref_structs::RULES,
    references::RULES,
    static_functions::RULES,
    unsafe_contexts::RULES,
];
