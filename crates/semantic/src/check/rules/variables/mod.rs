//! What may be written, passed by reference or pointed to, and for how long.

pub(in crate::check) mod assignments;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[assignments::RULES];
