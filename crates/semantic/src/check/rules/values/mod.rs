//! Values that do not convert, operators that do not apply, and constants out of range.

pub(in crate::check) mod conversions;
pub(in crate::check) mod operators;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[conversions::RULES, operators::RULES];
