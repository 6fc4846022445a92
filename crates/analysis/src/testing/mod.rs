//! Tests: which methods are tests, which of them reach a member or a change, and the commands that
//! run those.
//!
//! | Question | Modules |
//! |---|---|
//! | What is a test, and which classes run it? | `frameworks`, `recognition`, `fixtures` |
//! | Which tests reach a member? | `targets`, `trace`, `walk`, `data_sources`, `unseen` |
//! | What should a run take in? | `runs`, `affected`, `whole_projects` |
//! | How is a runner told that? | `selection`, `filters`, `commands` |
//! | Where did a test fail? | `frames` |

mod affected;
mod commands;
mod data_sources;
mod filters;
mod fixtures;
mod frames;
mod frameworks;
mod recognition;
mod runs;
mod selection;
mod targets;
mod trace;
mod unseen;
mod walk;
mod whole_projects;

pub use affected::{MAX_TRACED_CHANGES, affected_tests, tests_near_changes};
pub use commands::{FILTER_BYTES, TestCommand, test_commands};
pub use filters::category_filter;
pub use fixtures::frameworks_with_tests;
pub use frames::source_of_frame;
pub use frameworks::{Framework, TestRole};
pub use recognition::{Recognition, recognize};
pub use runs::{BlindSpot, TestsToRun, may_hold_unread_tests, tests_reaching};
pub use selection::{Reported, Selection, select_tests};
pub use targets::{TestRelation, TestTarget, TestTargets, find_test_targets, hooks_of, list_tests};
