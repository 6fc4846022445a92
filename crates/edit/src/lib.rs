//! Changes to source code: [`rename`], [`patch`] and the refactorings of [`refactor`].
//!
//! Each makes a [`change::SourceChange`] from a snapshot. That is checked on a second snapshot which
//! has the new text in memory. Only then is it written, through the caller's [`Session`].

pub mod change;
mod code;
mod error;
pub mod patch;
mod proof;
pub mod refactor;
pub mod rename;
mod session;

pub use error::{EditError, Risk};
pub use proof::Conflict;
pub use session::Session;
