//! Answers about a snapshot, as plain data: symbols, references, hierarchy and callers.
//!
//! [`select`] turns what a caller writes into an [`Entity`]; each question is a function of one. Nothing here knows a
//! protocol or prints.

mod callers;
mod candidates;
mod detail;
mod documentation;
pub mod dump;
mod entity;
mod error;
mod expressions;
mod hierarchy;
mod implementations;
mod location;
mod naming;
pub mod overview;
mod pattern;
mod references;
mod reflection;
mod scope;
mod search;
mod select;
mod signature;
mod unresolved;
mod variables;

pub use callers::{Caller, Callers, find_callers};
pub use detail::{Detail, Extent};
pub use documentation::DocSection;
pub use entity::Entity;
pub use error::{AnalysisError, ErrorKind};
pub use expressions::{ArgumentFacts, ExpressionFacts, Expressions};
pub use implementations::{Implementation, Implementations, Relation, find_implementations};
pub use location::Location;
pub use naming::KINDS;
pub use references::{Reference, ReferenceKind, References, find_references};
pub use reflection::reflection_scans;
pub use scope::Scope;
pub use search::{SymbolQuery, Symbols, find_symbols};
pub use select::select;
pub use unresolved::{Blindness, Cause, Unresolved};
