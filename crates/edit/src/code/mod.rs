//! What every refactoring needs to read code and to write it as its file would.

pub(crate) mod bound;
pub(crate) mod declarations;
pub(crate) mod directives;
mod document;
pub(crate) mod evaluation;
pub(crate) mod extent;
pub(crate) mod layout;
mod members;
mod names;
mod needs;
mod precedence;
pub(crate) mod reading;
mod spelling;
mod style;
pub(crate) mod tags;
mod tokens;
pub(crate) mod uses;
pub(crate) mod usings;

pub(crate) use directives::Setting;
pub(crate) use document::Document;
pub(crate) use members::Slot;
pub(crate) use names::{checked_identifier, escaped};
pub(crate) use precedence::{is_looser_than_unary, needs_parentheses};
pub(crate) use spelling::Speller;
pub(crate) use style::Style;
pub(crate) use tokens::next_token;
