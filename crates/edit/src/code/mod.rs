//! What every refactoring needs to read code and to write it as its file would.

mod document;
pub(crate) mod layout;
mod precedence;
mod spelling;
mod style;
pub(crate) mod usings;

pub(crate) use document::Document;
pub(crate) use precedence::needs_parentheses;
pub(crate) use spelling::Speller;
pub(crate) use style::Style;
