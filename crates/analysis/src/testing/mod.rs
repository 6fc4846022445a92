//! Tests: which methods are tests, which of them reach a member or a change, and the commands that
//! run those.

mod affected;
mod commands;
mod data_sources;
mod filters;
mod fixtures;
mod frameworks;
mod recognition;
mod selection;
mod targets;

pub use affected::{AffectedTests, affected_tests, dependants};
pub use commands::{TestCommand, test_commands};
pub use filters::category_filter;
pub use fixtures::frameworks_with_tests;
pub use frameworks::{Framework, TestRole};
pub use recognition::{Recognition, recognize};
pub use selection::{Reported, Selection, select_tests};
pub use targets::{
    ANY_DEPTH, FILTER_BYTES, TestRelation, TestTarget, TestTargets, find_test_targets, list_tests,
};
