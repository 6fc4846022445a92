//! What every refactoring needs to read code and to write it as its file would.

pub(crate) mod bound;
mod document;
pub(crate) mod evaluation;
pub(crate) mod layout;
mod names;
mod precedence;
mod spelling;
mod style;
pub(crate) mod usings;

pub(crate) use document::Document;
pub(crate) use names::{checked_identifier, escaped};
pub(crate) use precedence::{is_looser_than_unary, needs_parentheses};
pub(crate) use spelling::Speller;
pub(crate) use style::Style;
