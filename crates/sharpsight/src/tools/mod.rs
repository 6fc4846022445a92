//! The tools. Each is one file: its declaration, a call into the analysis, and how the answer reads.

mod find_callers;
mod find_implementations;
mod find_references;
mod find_symbols;
mod get_symbol_detail;
mod parts;
mod project_overview;
mod reload_workspace;

use crate::registry::Tool;

/// In the order in which they are listed.
pub const ALL: [&Tool; 7] = [
    &project_overview::TOOL,
    &find_symbols::TOOL,
    &get_symbol_detail::TOOL,
    &find_references::TOOL,
    &find_implementations::TOOL,
    &find_callers::TOOL,
    &reload_workspace::TOOL,
];
