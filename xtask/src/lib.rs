//! Development tasks: Roslyn as the judge of our answers, and the generator of the embedded API.

pub mod api_snapshot;
pub mod files;
pub mod sdk;
