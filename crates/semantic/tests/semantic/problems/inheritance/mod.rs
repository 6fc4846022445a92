//! What a type or a member owes to its bases, interfaces and constraints.

mod abstract_members;
mod base_lists;
mod constraint_clauses;
mod constraint_sets;
mod explicit_implementations;
mod hiding;
mod hierarchies;
mod interfaces;
mod overrides;
mod type_arguments;
mod variance;

use super::check;
