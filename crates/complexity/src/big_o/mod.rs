//! Estimates the Big-O of bound bodies, with the steps and assumptions that each estimate rests on.
//!
//! A [`Program`] binds some bodies and all that they call. It summarizes callees before their
//! callers, so that no result depends on an order. One `Walker` summarizes one function:
//!
//! | Module | Its part of the walk |
//! |---|---|
//! | `walker` | The state, and the charging of work inside loops |
//! | `statements`, `expressions`, `patterns` | What each construct costs, and the size of its value |
//! | `values`, `variables` | Sizes, and how assignments change them |
//! | `aliases` | Values that have several names, or that go where they are not followed |
//! | `strings` | Which strings are long enough to count |
//! | `loops`, `measures`, `paths` | How often a loop runs |
//! | `calls`, `functions`, `summaries` | Calls of source members, lambdas and local functions |
//! | `unspelled` | The calls that source does not spell, such as those of initializers |
//! | `compiled`, `linq`, `library` | Calls of compiled members, and the table of their costs |
//! | `recursion`, `shrinking` | The recurrence of a function that calls itself |
//! | `leads`, `scales` | The costs that a developer can mend, and how large their data is likely to be |
//!
//! `code`, `keys`, `writes`, `moves` and `rebuilding` answer the questions that need no sizes.

mod aliases;
mod callees;
mod calls;
mod code;
mod compiled;
mod evidence;
mod expressions;
mod functions;
mod keys;
mod leads;
mod library;
mod linq;
mod loops;
mod measures;
mod moves;
mod paths;
mod patterns;
mod program;
mod rebuilding;
mod recursion;
mod scales;
mod shrinking;
mod statements;
mod strings;
mod summaries;
mod unspelled;
mod values;
mod variables;
mod walker;
mod writes;

pub use self::evidence::{Assumption, Estimate, Obstacle, Reason, Step, StepKind};
pub use self::keys::{root_of, size_name, spelled};
pub use self::leads::{Lead, LeadKind};
pub use self::program::Program;
