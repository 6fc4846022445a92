//! Drives the real binary, as a command line and as an MCP server on stdio.

mod answers;
mod build_inputs;
mod command_line;
mod conformance;
mod failures;
mod freshness;
mod harness;
mod loading;
mod markup;
mod paging;
mod protocol;
mod reading;
mod solutions;
mod unspelled;
