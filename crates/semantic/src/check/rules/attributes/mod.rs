//! Attributes and doc comments, and the uses of symbols that an attribute warns of.

pub(in crate::check) mod obsolete;
mod obsolete_context;
pub(in crate::check) mod obsolete_overrides;
pub(in crate::check) mod written;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[obsolete::RULES];
