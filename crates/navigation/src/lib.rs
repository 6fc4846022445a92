//! Finding one's way in a snapshot: symbols, references, hierarchy and callers, as plain data.
//!
//! A question starts with [`select`], which turns what a caller writes into an [`Entity`]: a symbol
//! as a user thinks of it, one thing however many frameworks compile it. Each question is then a
//! function of an entity, and gives [`Location`]s and other entities.
//!
//! | Question                         | Start at                              |
//! |----------------------------------|---------------------------------------|
//! | Which symbols have this name?    | [`find_symbols`]                      |
//! | Where is it used?                | [`find_references`]                   |
//! | Who calls it? What does it call? | [`find_callers`], [`find_callees`]    |
//! | What implements or overrides it? | [`find_implementations`], [`Family`]  |
//! | How is it declared?              | [`Entity::detail`], [`Contract`]      |
//! | What does the code here mean?    | [`site::examine`]                     |
//!
//! Two rules hold throughout. A search binds only the bodies that its [`Filter`] cannot rule out.
//! And nothing is guessed: a place that could be a result but is not bound is reported as a
//! [`Blindness`] beside the results.
//!
//! Nothing here knows a protocol or prints.

mod aliases;
mod callees;
mod callers;
mod candidates;
mod contract;
mod detail;
mod documentation;
mod entity;
mod error;
mod excerpt;
mod hierarchy;
mod implementations;
mod inherited_docs;
mod location;
mod naming;
mod nearest;
mod pattern;
mod references;
mod scope;
mod search;
mod select;
mod signature;
pub mod site;
mod text_search;
pub mod typing;
mod unresolved;
pub mod variables;
mod written;

pub use aliases::Aliases;
pub use callees::{Callee, Callees, Reach, code_of, find_callees, inactive_in, require_code};
pub use callers::{Caller, Callers, find_callers};
pub use candidates::{Filter, unspelled_uses};
pub use contract::{Contract, Declared, Header};
pub use detail::{Detail, Extent};
pub use documentation::DocSection;
pub use entity::{Entity, EntityKind, EntitySet, KINDS, Share, distinct, name_of};
pub use error::{AnalysisError, ErrorKind};
pub use excerpt::{Lines, Passage};
pub use hierarchy::{Family, descendants, direct_bases, direct_supertypes, source_types};
pub use implementations::{Implementation, Implementations, Relation, find_implementations};
pub use location::{
    At, Location, WHOLE_LINE_BYTES, compilations_of, cut_before, inputs_of, project_of,
};
pub use nearest::{most_alike, nearest};
pub use references::unlinked::unlinked_users;
pub use references::{
    Reference, ReferenceKind, References, ReferencesOfEach, find_references,
    find_references_of_each, used_extensions,
};
pub use scope::{Scope, is_in_other_dotnet_language};
pub use search::{SymbolQuery, Symbols, find_symbols};
pub use select::spelling::{Segment, Spelling, type_tokens};
pub use select::{Spot, find_file, select, select_to_edit, spot_of};
pub use text_search::{TextMatch, TextMatches, TextPattern, search_text};
pub use unresolved::{Blindness, Cause, Unresolved};
pub use written::Written;
