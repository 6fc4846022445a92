//! Finding one's way in a snapshot, as plain data: symbols, references, hierarchy and callers.
//!
//! [`select`] turns what a caller writes into an [`Entity`]; each question is a function of one.
//! Nothing here knows a protocol or prints.

mod callees;
mod callers;
mod candidates;
mod contract;
mod detail;
mod documentation;
mod entity;
mod error;
mod excerpt;
mod facts;
mod generators;
mod hierarchy;
mod implementations;
mod inherited_docs;
mod location;
mod naming;
mod pattern;
mod references;
mod scope;
mod search;
mod select;
mod signature;
pub mod site;
mod text_search;
mod unresolved;
pub mod variables;
mod written;

pub use callees::{Callee, Callees, Reach, code_of, find_callees, inactive_in, require_code};
pub use callers::{Caller, Callers, find_callers};
pub use candidates::{Filter, occurrences, unspelled_uses};
pub use contract::{Contract, Declared, Header};
pub use detail::{Detail, Extent};
pub use documentation::DocSection;
pub use entity::{Entity, EntitySet, distinct, name_of, owner_of};
pub use error::{AnalysisError, ErrorKind, nearest};
pub use excerpt::{Lines, Passage};
pub use generators::Generators;
pub use hierarchy::{Family, descendants, direct_bases, direct_supertypes, source_types};
pub use implementations::{Implementation, Implementations, Relation, find_implementations};
pub use location::{
    At, Location, WHOLE_LINE_BYTES, compilations_of, cut_before, inputs_of, project_of,
};
pub use naming::KINDS;
pub use references::unlinked::unlinked_users;
pub use references::{Reference, ReferenceKind, References, find_references, used_extensions};
pub use scope::{Scope, is_in_other_dotnet_language};
pub use search::{SymbolQuery, Symbols, find_symbols};
pub use select::spelling::{Segment, Spelling, is_name_char, type_tokens};
pub use select::{Spot, find_file, select, select_to_edit, spot_of};
pub use text_search::{TextMatch, TextMatches, TextPattern, search_text};
pub use unresolved::{Blindness, Cause, Unresolved};
pub use written::Written;
