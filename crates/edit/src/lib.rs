//! Changes to source code: [`rename`] and [`patch`].

pub mod patch;
pub mod rename;
