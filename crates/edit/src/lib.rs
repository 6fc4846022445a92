//! Changes to source code: [`rename`] and [`patch`].
//!
//! Each is worked out from a snapshot, and checked on a second snapshot that has the new text in
//! memory. Only then is it written, through the caller's [`Session`].

mod error;
pub mod patch;
pub mod rename;
mod session;

pub use error::EditError;
pub use session::Session;
