//! The tools. Each is one file, which declares it, reads its arguments, calls a library crate, and
//! says how the answer reads. `find_references` is the one to read first, and to copy.
//!
//! The other modules hold what several tools share:
//!
//! | Module | Holds |
//! |---|---|
//! | `parts` | The pieces of answers: the symbol asked about, rows, places, what was not seen |
//! | `files`, `excerpts` | The files and lines that a call names |
//! | `diagnostics`, `sites` | How errors read, and how the binding of an expression does |
//! | `graphs`, `analyses`, `libraries` | The graph, analysis or package that a call means |
//! | `toolchain`, `jobs`, `compiler`, `build_messages` | Runs of `dotnet` |
//! | `writing`, `outputs` | Writes of source files and of reports |

pub mod analyses;
pub mod analyze_project;
mod analyze_symbol;
mod apply_patch;
mod build_messages;
mod change_signature;
pub mod compare_snapshots;
mod compiler;
mod configuration;
mod decompile;
mod delete_symbol;
pub mod diagnostics;
mod echo;
pub mod excerpts;
mod extract_interface;
mod extract_method;
pub mod files;
mod find_callees;
mod find_callers;
pub mod find_dead_code_candidates;
mod find_entrypoints;
mod find_implementations;
pub mod find_references;
mod find_registrations;
mod find_symbols;
mod fix_code;
mod get_diagnostics;
mod get_member_context;
mod get_source_text;
mod get_symbol_detail;
mod get_test_targets;
mod graph_get_dependencies;
mod graph_impact_analysis;
mod graph_path_find;
mod graphs;
mod hook;
mod inline_symbol;
pub mod inspect_context;
pub mod inspect_file;
pub mod inspect_package;
mod jobs;
mod libraries;
mod move_symbol;
mod outcomes;
pub mod outputs;
pub mod parts;
mod patch_batch;
mod project_overview;
mod project_scan;
mod query_member_evidence;
mod refactoring;
mod reload_workspace;
pub mod rename_symbol;
pub mod review_changes;
mod run_dotnet_build;
mod run_dotnet_test;
pub mod search_source;
mod sites;
mod toolchain;
mod writing;

use crate::registry::Tool;

/// The tools that others cover. To keep the list short they are left out of it, unless `--tools`
/// names them, and they can be called all the same.
pub const UNLISTED: &[&str] = &[
    "preview_rename",
    "analyze_symbol",
    "inspect_context",
    "query_member_evidence",
    "project_scan",
    "graph_get_dependencies",
];

/// Every tool, in the order in which they are listed.
pub const ALL: &[&Tool] = &[
    &project_overview::TOOL,
    &find_symbols::TOOL,
    &get_symbol_detail::TOOL,
    &get_source_text::TOOL,
    &inspect_file::TOOL,
    &inspect_context::TOOL,
    &search_source::TOOL,
    &find_references::TOOL,
    &find_implementations::TOOL,
    &find_callers::TOOL,
    &find_callees::TOOL,
    &analyze_symbol::TOOL,
    &get_member_context::TOOL,
    &find_entrypoints::TOOL,
    &find_registrations::TOOL,
    &get_test_targets::TOOL,
    &get_diagnostics::TOOL,
    &review_changes::TOOL,
    &graph_get_dependencies::TOOL,
    &graph_impact_analysis::TOOL,
    &graph_path_find::TOOL,
    &project_scan::TOOL,
    &find_dead_code_candidates::TOOL,
    &rename_symbol::PREVIEW,
    &rename_symbol::TOOL,
    &extract_method::TOOL,
    &inline_symbol::TOOL,
    &change_signature::TOOL,
    &extract_interface::TOOL,
    &apply_patch::TOOL,
    &move_symbol::TOOL,
    &delete_symbol::TOOL,
    &fix_code::TOOL,
    &run_dotnet_build::TOOL,
    &run_dotnet_test::TOOL,
    &inspect_package::TOOL,
    &decompile::TOOL,
    &analyze_project::TOOL,
    &query_member_evidence::TOOL,
    &compare_snapshots::TOOL,
    &reload_workspace::TOOL,
];

/// One of [`ALL`], `echo` or `hook`.
pub fn named(name: &str) -> Option<&'static Tool> {
    ALL.iter().copied().chain([&echo::TOOL, &hook::TOOL]).find(|tool| tool.name == name)
}
