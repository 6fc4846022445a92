//! Flow analysis: what is true at each point of a body, over all the paths that lead there.
//!
//! There is one [`engine`], which knows where control can go. An analysis is a
//! [`Domain`](engine::Domain) of it, which says what a *state* is and what an expression does to
//! one. The engine carries a state through the body in the order of execution. It *forks* the state
//! at a condition, and *joins* states where paths meet. This is how [`nullable`] sees a loop:
//!
//! ```text
//!                                 first pass            second pass
//! string? name = "a";             name is not null      name is not null
//! while (More()) {                name is not null      joined: name may be null
//!     if (name == null) break;    forks
//!     name = Next();              name may be null      name may be null
//! }                               the loop's start      nothing new, so this
//!                                 learns something      pass is the last
//! ```
//!
//! A jump takes the state to its target, and leaves an unreachable state behind. If the walk has
//! already passed that target and the state adds something there, the whole body is walked again.
//! So only what the last pass finds is true.
//!
//! [`reachability`] is the smallest domain, and the one to read first: its state says only whether
//! any path leads here. [`assignment`] follows which variables have a value.
//!
//! For every domain, the engine asks [`exhaustiveness`] whether a value can
//! get past all the cases of a `switch`.

mod assignment;
mod engine;
pub(crate) mod exhaustiveness;
pub(crate) mod nullable;
mod reachability;

pub(crate) use assignment::{
    Need, Owner, Unassigned, logical_operator, region, unassigned_variables,
};
pub use assignment::{Outer, Region};
pub use nullable::{NullFlow, NullState};
pub(crate) use reachability::{Reach, end_of_function, paths_through};
