//! The warnings of nullable reference types, and the errors of a misplaced `?` or `!`.

mod annotations;
mod constraints;
mod constructors;
mod inheritance;
mod promises;
mod values;

use super::check;
