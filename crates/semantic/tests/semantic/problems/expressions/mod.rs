//! Expressions that have no meaning, or not the one that their place needs.

mod arguments;
mod calls;
mod creation;
mod functions;
mod initializers;
mod members;
mod names;
mod operands;
mod queries;
mod receivers;
mod uses;

use super::check;
