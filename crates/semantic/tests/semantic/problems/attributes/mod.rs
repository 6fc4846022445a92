//! Attributes and doc comments, and the uses of symbols that an attribute warns of.

mod arguments;
mod crefs;
mod doc_comments;
mod doc_parameters;
mod layouts;
mod method_attributes;
mod obsolete;
mod parameter_attributes;
mod targets;
mod usage;

use super::check;
