//! The quick check, which finds errors and warnings without the compiler, and diagnostics as plain
//! data.
//!
//! `semantic` finds the faults of the code as it stands; its `check/rules` is where a diagnostic is
//! added. This crate knows the project around the code:
//!
//! - `severity` says what the project's settings make of a warning.
//! - `certainty` sets aside the faults that something unseen, such as a missing package, could
//!   explain.
//! - `checked` makes a [`Diagnostic`] of each fault that is left, with its `fixes`, and `quick`
//!   accounts for the others.
//! - `changes` compares two snapshots, in the files that are `affected` by what differs.

mod affected;
mod certainty;
mod changed_inputs;
mod changes;
mod checked;
mod diagnostic;
mod fixes;
mod not_run;
mod quick;
mod severity;
mod unbound;
mod unused;

pub use self::certainty::Doubt;
pub use self::changes::{Change, Changes, changes_at_stake, changes_between};
pub use self::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use self::not_run::not_run;
pub use self::quick::{find_checked_file, quick_check};
pub use self::severity::editor_setting;
