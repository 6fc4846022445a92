//! The quick check, which finds errors without the compiler, and diagnostics as plain data.
//!
//! `semantic` finds the faults of the code as it stands; its `check/rules` is where a diagnostic is
//! added. This crate knows the project around the code:
//!
//! - `certainty` sets aside the faults that something unseen, such as a missing package, could
//!   explain.
//! - `quick` checks files, and makes a [`Diagnostic`] of each fault that is left, with its `fixes`.
//! - `changes` compares two snapshots, in the files that are `affected` by what differs.

mod affected;
mod certainty;
mod changes;
mod diagnostic;
mod fixes;
mod lost_names;
mod quick;

pub use self::certainty::Doubt;
pub use self::changes::new_errors;
pub use self::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use self::quick::{find_checked_file, quick_errors_in};
