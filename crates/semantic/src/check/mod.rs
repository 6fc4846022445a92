//! The compiler's diagnostics in a body or a declaration, as far as the model shows them.
//!
//! - A [`Problem`](problem::Problem) is one diagnostic: its code, its premise and its message.
//! - A rule is a function that finds problems. It lies beside them, in the file of its family under
//!   [`rules`], whose header shows how to add one.
//! - A [`Fault`] is a problem at a place. [`Model::check_body`](crate::Model::check_body) and
//!   [`Model::declaration_faults`](crate::Model::declaration_faults) run the rules to find them.
//!
//! A fault holds if the model is all there is. Its [`Premise`] says what else, such as a missing
//! package or a source generator, would undo it; whoever knows the project decides. What follows
//! from an unknown type is no fault.

mod bodies;
mod declarations;
mod premise;
mod problem;
mod remedies;
mod rough_codes;
mod rules;
mod shaped;
mod storage;
mod subjects;
mod unknowns;
mod unreported;

pub use bodies::Findings;
pub use premise::{MemberAccess, NameUse, Premise};
pub use problem::{Code, Fault, Remedy, Severity};
pub use remedies::InScope;
pub use rules::unused::Storage;
pub use storage::Touch;
pub use subjects::listed;
