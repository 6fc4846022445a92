//! What a declaration may look like by itself: its modifiers, its names and its parts.

pub(in crate::check) mod duplicates;
pub(in crate::check) mod partial_members;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[duplicates::RULES, partial_members::RULES];
