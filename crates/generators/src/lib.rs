//! The C# that a build generates, without running any generator.
//!
//! Each generator of a compilation is in one of four states:
//!
//! | State | Means | Its code is |
//! |---|---|---|
//! | Modelled | It is one of the common ones in [`models`] | derived from today's source |
//! | Fresh | A build recorded its output, and nothing that it reads has changed | that output |
//! | Stale | Something that it reads has changed since | the files that the change leaves alone |
//! | Absent | There is no record | unknown |
//!
//! The first two leave nothing in doubt. For the others, [`Generators`] says what they may declare
//! and what they may use. It goes by the `catalog` for those that it knows, and by what any
//! generator can do for the rest.

mod catalog;
mod declaring;
mod detect;
mod generator;
mod last_build;
mod marks;
pub mod models;
mod naming;
mod outdated;
mod reach_of_words;
mod state;
mod stems;
mod using;
mod vocabulary;

pub use declaring::{Claim, Container};
pub use detect::Detector;
pub use generator::Generator;
pub use last_build::{LastBuilds, WrittenFile};
pub use models::is_modelled;
pub use naming::{NameBinding, names_in_string};
pub use state::{Files, Generators, State};
pub use stems::{has_stem, stem_of};
