//! Expressions that have no meaning, or not the one that their place needs.

pub(in crate::check) mod calls;
pub(in crate::check) mod conversions;
pub(in crate::check) mod creation;
pub(in crate::check) mod members;
pub(in crate::check) mod names;
pub(in crate::check) mod operators;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    calls::RULES,
    conversions::RULES,
    creation::RULES,
    members::RULES,
    names::RULES,
    operators::RULES,
];
