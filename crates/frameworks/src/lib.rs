//! What frameworks make of the code: where requests and messages enter, and what is injected where.
//!
//! `tables` holds what is known of each framework. `startup` follows the code that configures an
//! application, and the two questions read its steps beside the declarations.

mod application;
mod attributes;
mod calls;
mod configuration;
mod context;
mod effects;
mod entrypoints;
mod known;
mod links;
mod member_scans;
pub mod messages;
mod mocks;
mod reflection;
mod registrations;
mod startup;
mod tables;
pub mod test_frameworks;
mod throw_helpers;

pub use application::Startup;
pub use attributes::authorization::{Demand, DemandKind, Exposure};
pub use configuration::{KeyUse, KeyUseKind, configuration_keys, uses_of_key};
pub use context::Context;
pub use effects::{EffectCall, EffectKind, effects_in};
pub use entrypoints::{EntryKind, EntryPoint, EntryPoints, Request, Section, find_entrypoints};
pub use entrypoints::{Policy, Unseen, select};
pub use links::{
    ExternalName, Link, LinkKind, Links, Mention, MentionKind, OtherSide, Site,
    has_telling_attribute, stores_all_fields,
};
pub use member_scans::reflective_uses;
pub use messages::message_handlers;
pub use mocks::matcher_beside;
pub use reflection::{reflection_scans, scan_sites};
pub use registrations::{
    Capture, Consumer, Form, Injection, Key, Missing, Registration, Registrations, Unclassified,
    find_registrations,
};
pub use startup::may_configure;
pub use tables::Lifetime;
pub use throw_helpers::thrown_by_helper;
