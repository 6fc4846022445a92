//! Statements, patterns, and what holds along the paths through a body.

mod assignment;
mod asynchrony;
mod functions;
mod iterators;
pub(in crate::check) mod jumps;
mod locals;
mod names;
mod reachability;
mod returns;
mod syntax;
mod unused;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    assignment::RULES,
    functions::RULES,
    jumps::RULES,
    locals::RULES,
    names::RULES,
    unused::RULES,
];
