//! Answers about a snapshot, as plain data: symbols, references, hierarchy and callers.
//!
//! [`select`] turns what a caller writes into an [`Entity`]; each question is a function of one.
//! Nothing here knows a protocol or prints.

mod callees;
mod callers;
mod candidates;
mod context;
mod contract;
mod dead_code;
mod detail;
mod diagnostics;
mod documentation;
pub mod dump;
mod entity;
mod error;
mod excerpt;
mod expressions;
mod frameworks;
pub mod graph;
mod hierarchy;
mod implementations;
mod inherited_docs;
mod links;
mod location;
mod naming;
pub mod overview;
pub mod patch;
mod pattern;
mod references;
mod reflection;
pub mod rename;
pub mod review;
mod scope;
mod search;
mod select;
mod signature;
pub mod site;
pub mod testing;
mod text_search;
mod unresolved;
mod variables;
mod written;

pub use callees::{Callee, Callees, Reach, find_callees};
pub use callers::{Caller, Callers, find_callers};
pub use context::{Context, Dependency, member_context};
pub use contract::{Contract, Declared, Header};
pub use dead_code::{Candidate, DeadCodeQuery, Keeper, Liveness};
pub use detail::{Detail, Extent};
pub use diagnostics::{
    Diagnostic, Diagnostics, Doubt, Severity, find_checked_file, new_errors, quick_errors,
    quick_errors_in,
};
pub use documentation::DocSection;
pub use entity::Entity;
pub use error::{AnalysisError, ErrorKind};
pub use excerpt::{Lines, Passage};
pub use expressions::{ArgumentFacts, ExpressionFacts, Expressions};
pub use frameworks::{
    Capture, Consumer, EntryKind, EntryPoint, EntryPoints, Lifetime, Registration, Registrations,
    Request, Section, Unclassified, find_entrypoints, find_registrations,
};
pub use implementations::{Implementation, Implementations, Relation, find_implementations};
pub use links::{Link, Links, links_among};
pub use location::{Location, WHOLE_LINE_BYTES, cut_before};
pub use naming::KINDS;
pub use references::{Reference, ReferenceKind, References, find_references, used_extensions};
pub use reflection::reflection_scans;
pub use scope::Scope;
pub use search::{SymbolQuery, Symbols, find_symbols};
pub use select::{find_file, select, select_to_edit};
pub use text_search::{TextMatch, TextMatches, TextPattern, search_text};
pub use unresolved::{Blindness, Cause, Unresolved};
