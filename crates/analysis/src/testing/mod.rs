//! Tests: which of them reach a member or a change, and the commands that run those. What a test
//! is, `sharpsight_frameworks::test_frameworks` says.
//!
//! | Question | Modules |
//! |---|---|
//! | Which tests reach a member? | `targets`, `trace`, `arrival`, `harvest`, `doubts` |
//! | What should a run take in? | `runs`, `affected`, `whole_projects` |
//! | How is a runner told that? | `selection`, `filters`, `commands` |
//! | Where did a test fail? | `frames` |

mod affected;
mod arrival;
mod commands;
mod doubts;
mod filters;
mod frames;
mod harvest;
mod runs;
mod selection;
mod targets;
mod trace;
mod whole_projects;

pub use affected::{MAX_TRACED_CHANGES, affected_tests, tests_near_changes};
pub use commands::{FILTER_BYTES, TestCommand, add_scenario_commands, test_commands};
pub use filters::category_filter;
pub use frames::source_of_frame;
pub use runs::{BlindSpot, TestsToRun, may_hold_unread_tests, tests_reaching};
pub use selection::{Reported, Selection, select_tests};
pub use targets::{
    ScenarioTarget, TestRelation, TestTarget, TestTargets, find_test_targets, hooks_of, list_tests,
};
pub use trace::direct_tests;
