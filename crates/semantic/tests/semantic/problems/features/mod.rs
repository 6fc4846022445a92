//! Constructs that the language version, the framework or an expression tree lacks.

mod expression_trees;
mod frameworks;
mod language;
mod newer_meanings;

use super::check;
