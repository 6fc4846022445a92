//! Constructs that the language version, the framework or an expression tree lacks.

pub(in crate::check) mod expression_trees;
mod tree_limits;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[expression_trees::RULES];
