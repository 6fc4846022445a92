//! What is known of test frameworks: which methods are tests, which classes run them, and what runs
//! around them.
//!
//! | Question | Module |
//! |---|---|
//! | What does each framework call things? | `vocabulary` |
//! | Is this a test, a fixture or a hook? | `recognition` |
//! | Which classes run a test? | `fixtures` |
//! | Around whose tests does a member run? | `set_up`, `data_sources` |
//! | Which scenarios run a step or a hook? | `scenarios`, `gherkin` |
//! | Which applications does a test host, and what does it request? | `hosting` |

mod data_sources;
mod fixtures;
mod gherkin;
mod hosting;
mod recognition;
mod scenarios;
mod set_up;
mod vocabulary;

pub use data_sources::DataSources;
pub use fixtures::{
    Classes, Naming, classes_beside, frameworks_with_tests, has_explicit_attribute, is_explicit,
    lineage, naming, tests_run_by,
};
pub use hosting::{hosts_in, may_start_programs, requests_in};
pub use recognition::{Recognition, by_attribute, is_lifecycle};
pub use scenarios::{Scenario, Scenarios, is_binding};
pub use set_up::{fixtures_around, is_stored_in_instance};
pub use vocabulary::{Framework, TestRole};

/// Whether it is an adapter for VSTest, or a member of one. That runs the tests, and no test runs it.
pub fn is_of_adapter(entity: sharpsight_navigation::Entity) -> bool {
    let model = entity.model();
    let owner = match entity.symbol {
        sharpsight_semantic::Symbol::Type(id) => id,
        sharpsight_semantic::Symbol::Member(id) => model.member(id).owner,
        _ => return false,
    };
    model.self_and_supertypes(model.instance_type(owner)).any(|ty| {
        let name = model.display(ty, sharpsight_semantic::Qualify::Types);
        name.ends_with("ITestDiscoverer") || name.ends_with("ITestExecutor")
    })
}
