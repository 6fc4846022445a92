//! Attributes and doc comments, and the uses of symbols that an attribute warns of.

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[];
