//! Drives the real binary, as a command line and as an MCP server on stdio.

mod answers;
mod build_inputs;
mod command_line;
mod conformance;
mod context;
mod dead_code;
mod diagnostics;
mod editing;
mod failures;
mod freshness;
mod harness;
mod loading;
mod markup;
mod paging;
mod presets;
mod protocol;
mod reading;
mod review;
mod solutions;
mod system;
mod test_targets;
mod unspelled;
mod with_sdk;
