//! Answers about a snapshot, as plain data: symbols, references, hierarchy and callers.
//!
//! [`select`] turns what a caller writes into an [`Entity`]; each question is a function of one. Nothing here knows a
//! protocol or prints.

mod callees;
mod callers;
mod candidates;
mod contract;
mod detail;
mod documentation;
pub mod dump;
mod entity;
mod error;
mod excerpt;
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
mod text_search;
mod unresolved;
mod variables;

pub use callees::{Callee, Callees, Reach, find_callees};
pub use callers::{Caller, Callers, find_callers};
pub use contract::{Contract, Declared};
pub use detail::{Detail, Extent};
pub use documentation::DocSection;
pub use entity::Entity;
pub use error::{AnalysisError, ErrorKind};
pub use excerpt::Lines;
pub use expressions::{ArgumentFacts, ExpressionFacts, Expressions};
pub use implementations::{Implementation, Implementations, Relation, find_implementations};
pub use location::Location;
pub use naming::KINDS;
pub use references::{Reference, ReferenceKind, References, find_references};
pub use reflection::reflection_scans;
pub use scope::Scope;
pub use search::{SymbolQuery, Symbols, find_symbols};
pub use select::{find_file, select};
pub use text_search::{TextMatch, TextMatches, TextPattern, search_text};
pub use unresolved::{Blindness, Cause, Unresolved};
