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
