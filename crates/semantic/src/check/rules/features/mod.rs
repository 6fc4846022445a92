//! Constructs that the language version, the framework or an expression tree lacks.

pub(in crate::check) mod expression_trees;
pub(in crate::check) mod frameworks;
pub(in crate::check) mod language;
mod newer_code;
mod newer_declarations;
pub(in crate::check) mod newer_meanings;
mod tree_limits;
mod versions;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] =
    &[expression_trees::RULES, frameworks::RULES, language::RULES, newer_meanings::RULES];
