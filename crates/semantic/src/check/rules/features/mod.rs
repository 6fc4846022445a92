//! Constructs that the language version, the framework or an expression tree lacks.

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[];
