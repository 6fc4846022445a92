//! Expressions that have no meaning, or not the one that their place needs.

pub(in crate::check) mod calls;
pub(in crate::check) mod creation;
pub(in crate::check) mod members;
pub(in crate::check) mod names;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] =
    &[calls::RULES, creation::RULES, members::RULES, names::RULES];
