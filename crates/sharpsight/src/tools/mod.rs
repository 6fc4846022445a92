//! The tools. Each is one file: its declaration, a call into the analysis, and how the answer reads.

mod echo;
mod files;
mod find_callees;
mod find_callers;
mod find_implementations;
mod find_references;
mod find_symbols;
mod get_source_text;
mod get_symbol_detail;
mod inspect_file;
mod parts;
mod project_overview;
mod reload_workspace;
mod search_source;

use crate::registry::Tool;

/// In the order in which they are listed.
pub const ALL: &[&Tool] = &[
    &project_overview::TOOL,
    &find_symbols::TOOL,
    &get_symbol_detail::TOOL,
    &get_source_text::TOOL,
    &inspect_file::TOOL,
    &search_source::TOOL,
    &find_references::TOOL,
    &find_implementations::TOOL,
    &find_callers::TOOL,
    &find_callees::TOOL,
    &reload_workspace::TOOL,
];

/// One of [`ALL`], or `echo`.
pub fn named(name: &str) -> Option<&'static Tool> {
    ALL.iter().copied().chain([&echo::TOOL]).find(|tool| tool.name == name)
}
