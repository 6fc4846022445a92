//! Tests: which methods are tests, which of them reach a member, and the commands that run those.

mod commands;
mod filters;
mod fixtures;
mod frameworks;
mod recognition;
mod targets;

pub use commands::{TestCommand, test_commands};
pub use frameworks::{Framework, TestRole};
pub use recognition::{Recognition, recognize};
pub use targets::{FILTER_BYTES, TestRelation, TestTarget, TestTargets, find_test_targets, list_tests};
