//! Statements, patterns, and what holds along the paths through a body.

pub(in crate::check) mod jumps;
pub(in crate::check) mod locals;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[jumps::RULES, locals::RULES];
