//! What a type or a member owes to its bases, interfaces and constraints.

mod abstract_members;
mod base_lists;
mod constraint_clauses;
mod constraint_sets;
mod explicit_implementations;
mod gaps;
mod hiding;
mod hierarchies;
mod inherited;
mod interface_mapping;
mod interfaces;
mod override_fit;
mod overrides;
pub(in crate::check) mod satisfaction;
mod type_arguments;
mod variance;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    base_lists::RULES,
    hierarchies::RULES,
    overrides::RULES,
    abstract_members::RULES,
    hiding::RULES,
    interfaces::RULES,
    explicit_implementations::RULES,
    constraint_clauses::RULES,
    constraint_sets::RULES,
    type_arguments::RULES,
    variance::RULES,
];
