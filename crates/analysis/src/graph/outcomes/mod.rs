//! What a member can lead to, at any depth: its effects, and the exceptions that escape it.
//!
//! Both follow the runs of [`MayRun`] that the code itself shows, messages among them. `reach`
//! lays out that code, and `effects` and `throws` read it.

mod effects;
mod guards;
mod reach;
mod throws;

use std::collections::BTreeSet;

use sharpsight_navigation::{Blindness, Entity, Location};

#[cfg(doc)]
use super::MayRun;
pub use effects::find_effects;
pub use throws::find_throws;

/// A call that has an effect, or a `throw`.
pub struct Outcome<'s> {
    /// `database`, or the exception's class.
    pub kind: String,
    /// The library's method that has the effect or throws. A `throw` has none.
    pub call: Option<String>,
    pub location: Location<'s>,
    /// The shortest way to it. It starts after the member that was asked about, and ends with the
    /// one that holds the place.
    pub path: Vec<Entity<'s>>,
    /// Whether a package is missing, so that it was told by names.
    pub is_by_name: bool,
}

pub struct Outcomes<'s> {
    pub found: Vec<Outcome<'s>>,
    /// The uses on the way that could not be bound, and may mean code from source.
    pub blindness: Blindness<'s>,
    /// How many other calls on the way could not be bound, as those into missing packages.
    pub unbound_calls: usize,
    /// The packages' assemblies whose code is called on the way, and cannot be read.
    pub compiled: BTreeSet<&'static str>,
    /// The abstract members on the way that no source implements.
    pub unimplemented: Vec<Entity<'s>>,
    /// Whether code lies beyond the depth.
    pub is_cut: bool,
}
