mod calls;
mod conversions;
mod creation;
mod members;
mod names;
mod operators;

use super::check;
