//! The warnings of nullable reference types.

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[];
