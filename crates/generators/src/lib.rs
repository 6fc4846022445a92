//! The C# that a build generates, without running any generator.

pub mod models;

pub use models::is_modelled;
