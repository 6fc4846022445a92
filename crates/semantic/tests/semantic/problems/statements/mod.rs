//! Statements, patterns, and what holds along the paths through a body.

mod assignment;
mod asynchrony;
mod coverage;
mod declarations;
mod deconstruction;
mod enumeration;
mod exceptions;
mod forms;
mod iterators;
mod jumps;
mod locals;
mod names;
mod patterns;
mod reachability;
mod resources;
mod returns;
mod unused;

use super::check;
