//! What frameworks make of the code: where requests and messages enter, and what is injected where.
//!
//! `tables` holds what is known of each framework. `startup` follows the code that configures an
//! application, and the two questions read its steps beside the declarations.

mod attributes;
mod context;
mod entrypoints;
mod registrations;
mod startup;
mod tables;

pub(crate) use context::Context;
pub(crate) use entrypoints::message_handlers;
pub use entrypoints::{EntryKind, EntryPoint, EntryPoints, Request, Section, find_entrypoints};
pub use registrations::{
    Capture, Consumer, Registration, Registrations, Unclassified, find_registrations,
};
pub use tables::Lifetime;
