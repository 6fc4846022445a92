//! Attributes and doc comments, and the uses of symbols that an attribute warns of.

mod applied;
mod arguments;
mod crefs;
mod doc_comments;
mod doc_parameters;
mod layouts;
mod method_attributes;
pub(in crate::check) mod obsolete;
mod obsolete_context;
pub(in crate::check) mod obsolete_overrides;
mod parameter_attributes;
mod targets;
mod usage;
pub(in crate::check) mod written;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] =
    &[obsolete::RULES, applied::RULES, layouts::RULES, doc_comments::RULES, crefs::RULES];
