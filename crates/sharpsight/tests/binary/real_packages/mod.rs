//! Tests that restore real packages. Each is skipped, with a line that says so, where there is no
//! SDK or no feed.

mod build_records;
mod compiler_mode;
mod generators;
mod libraries;
mod projects;
mod runners;
