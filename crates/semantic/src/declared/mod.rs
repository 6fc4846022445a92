//! Symbols from source: what the outlines declare, and the signatures that they spell.

mod attributes;
mod constraints;
mod declarations;
mod deprecations;
mod descent;
mod members;
pub(crate) mod modifiers;
mod outline;
mod signatures;
mod syntax;
mod synthesized;
mod type_defs;

pub use attributes::CompiledAttribute;
pub(crate) use attributes::has_attribute;
pub(crate) use constraints::{clause_for, keywords_of};
pub use declarations::Declaration;
pub(crate) use deprecations::{Deprecation, DeprecationKind, Deprecations};
pub(crate) use members::{has_body, is_implementing_part, lookup_name};
pub(crate) use outline::{NamespaceScope, Outline};
pub(crate) use syntax::{
    Header, each, last_ident, ref_kind, spelled_access, type_params_of, unwrap_ref,
};
