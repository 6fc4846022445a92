//! Statements, patterns, and what holds along the paths through a body.

mod assignment;
mod asynchrony;
mod coverage;
pub(super) mod declarations;
mod deconstruction;
mod enumeration;
mod exceptions;
mod forms;
mod functions;
mod iterators;
pub(in crate::check) mod jumps;
mod locals;
mod names;
mod patterns;
mod reachability;
mod resources;
mod returns;
mod unused;

use super::Rule;

pub(super) const FAMILIES: &[&[Rule]] = &[
    assignment::RULES,
    coverage::RULES,
    declarations::RULES,
    deconstruction::RULES,
    enumeration::RULES,
    exceptions::RULES,
    forms::RULES,
    functions::RULES,
    jumps::RULES,
    locals::RULES,
    names::RULES,
    resources::RULES,
    unused::RULES,
];
