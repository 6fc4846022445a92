//! What may be written, passed by reference or pointed to, and for how long.

pub(in crate::check) mod assignments;
pub(in crate::check) mod captures;
mod declared;
pub(in crate::check) mod primary_parameters;
mod reference_refusals;
pub(in crate::check) mod references;
mod refusals;
mod setters;
mod wording;
mod writability;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] =
    &[assignments::RULES, captures::RULES, primary_parameters::RULES, references::RULES];
