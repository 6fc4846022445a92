//! Values that do not convert, operators that do not apply, and constants out of range.

pub(in crate::check) mod arrays;
pub(in crate::check) mod casts;
pub(in crate::check) mod comparisons;
pub(in crate::check) mod constants;
pub(in crate::check) mod conversions;
pub(in crate::check) mod mismatches;
pub(in crate::check) mod operators;
pub(in crate::check) mod slips;
pub(in crate::check) mod tuples;
pub(in crate::check) mod untyped;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    arrays::RULES,
    casts::RULES,
    comparisons::RULES,
    constants::RULES,
    conversions::RULES,
    operators::RULES,
    slips::RULES,
    tuples::RULES,
    untyped::RULES,
];
