//! Values that do not convert, operators that do not apply, and constants out of range.

mod arrays;
mod casts;
mod comparisons;
mod constants;
mod conversions;
mod mismatches;
mod operators;
mod slips;
mod tuples;
mod untyped;

use super::check;
