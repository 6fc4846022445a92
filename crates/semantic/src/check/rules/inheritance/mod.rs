//! What a type or a member owes to its bases, interfaces and constraints.

pub(in crate::check) mod interfaces;
pub(in crate::check) mod overrides;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[interfaces::RULES, overrides::RULES];
