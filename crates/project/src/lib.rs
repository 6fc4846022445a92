//! Solutions, MSBuild evaluation, restore assets and framework packs: each project's compiler
//! inputs.
//!
//! [`discover`] finds what to load, and [`load`] turns it into a [`Solution`]. Every file is read
//! through the caller's [`Vfs`](sharpsight_vfs::Vfs), whose record then tells when to load again.
//! No target, task or process is ever run.

mod build_record;
mod context;
mod discovery;
mod dump;
mod framework;
mod generator_inputs;
mod json;
mod loader;
mod memo;
mod model;
mod msbuild;
mod nuget;
mod plan;
mod response_file;
mod sdk;
mod test_runner;
#[cfg(test)]
mod tests;
mod warning_options;
mod xml;

pub use build_record::*;
pub use discovery::{discover, has_project, is_project, is_searched, is_solution, is_too_wide};
pub use dump::{dump_framework, dump_projects};
pub use framework::is_framework_name;
pub use generator_inputs::{ProtoFile, ResxFile, ResxGenerator, ResxMembers, Visibility};
pub use loader::load;
pub use model::*;
pub use nuget::{asset_groups, nearest_framework, package_cache, versions_in};
pub use sdk::Toolchain;
pub use test_runner::{FilterSyntax, TestRunner};
pub use warning_options::{BuildWarnings, ConfigFile, WarningOptions};
pub use xml::nests_too_deeply as xml_nests_too_deeply;
