//! Answers that take a whole solution or a whole change to give, as plain data: the dependency
//! graph, dead code, the tests that reach some code, reviews and a member's context.
//!
//! Nothing here knows a protocol or prints.

mod context;
mod dead_code;
pub mod dump;
pub mod graph;
mod links;
pub mod overview;
pub mod review;
pub mod testing;

pub use context::{Accessor, Context, Dependency, Relation, member_context};
pub use dead_code::{Candidate, DeadCodeQuery, Keeper, Liveness};
pub use links::{Link, Links, links_among};
