//! The tests that reach some members, or all the tests of some projects.

use rustc_hash::FxHashSet;
use sharpsight_frameworks::test_frameworks::{
    Recognition, Scenario, TestRole, by_attribute, is_explicit, is_lifecycle, lineage,
};
use sharpsight_navigation::{
    AnalysisError, Blindness, Entity, Location, Scope, distinct, inputs_of,
};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::Control;

use super::harvest::{Harvest, Route};
use super::trace::{Occasion, trace};

/// How a test comes to be a target, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestRelation {
    /// It, or its fixture, is what was asked about.
    Selected,
    Direct,
    Helper,
    /// Through what runs around it: a hook, a constructor, an initializer or a shared fixture.
    Setup,
}

impl TestRelation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Selected => "selected",
            Self::Direct => "direct",
            Self::Helper => "helper",
            Self::Setup => "setup",
        }
    }
}

pub struct TestTarget<'s> {
    pub test: Entity<'s>,
    pub recognition: Recognition,
    pub relation: TestRelation,
    /// How many members lie between the test and what was asked about.
    pub depth: usize,
    /// Whether the way rests on what a framework may do, as a message or a callback does.
    pub is_possible: bool,
    /// The use that the test, or its set-up, makes.
    pub site: Option<Location<'s>>,
    /// The interface or base member that the site binds to, or the message that it sends.
    pub via: Option<Entity<'s>>,
    /// The helper that the test uses, or the set-up.
    pub through: Option<Entity<'s>>,
    /// The classes in which it runs. None does if its class is abstract and nothing inherits it.
    pub fixtures: Vec<Entity<'s>>,
    /// Whether it was asked for by its own name, or by that of a class that is itself explicit.
    pub(super) is_named: bool,
}

impl TestTarget<'_> {
    /// Whether it is an explicit test that nobody asked for, which no command may run.
    pub fn is_held_back(&self) -> bool {
        !self.is_named && is_explicit(self.test)
    }
}

/// A scenario of a feature file, which the build makes a test of.
pub struct ScenarioTarget<'s> {
    pub scenario: Scenario<'s>,
    /// The step definition or the hook that it runs.
    pub binding: Entity<'s>,
    pub depth: usize,
}

#[derive(Default)]
pub struct TestTargets<'s> {
    /// These are in order of position.
    pub found: Vec<TestTarget<'s>>,
    pub scenarios: Vec<ScenarioTarget<'s>>,
    /// How many more tests and scenarios there are beyond the depth.
    pub tests_beyond: usize,
    /// How many members lie just beyond the depth, if tests lie behind them. Otherwise, how many
    /// were too many to look up the unbound uses of.
    pub unfollowed: usize,
    /// The members on the way that something other than the solution's code may call, so that any
    /// test may reach them.
    pub called_unseen: Vec<Entity<'s>>,
    pub blindness: Blindness<'s>,
}

/// Finds the tests that reach one of `entities` through at most `helper_depth` other members. A
/// type stands for its members too.
pub fn find_test_targets<'s>(
    entities: &[Entity<'s>],
    helper_depth: usize,
    control: &'s Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    trace(entities, Occasion::Asked, helper_depth, control)
}

/// Finds every test of some projects.
pub fn list_tests<'s>(
    scope: &Scope<'s>,
    control: &Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    let snapshot = scope.snapshot;
    let model = snapshot.model();
    let test_projects = model
        .compilation_ids()
        .filter(|&id| scope.contains(id) && inputs_of(snapshot, id).is_test_project);
    let types = test_projects.flat_map(|id| model.source_types(id, |name| !name.is_empty()));
    let classes = distinct(types.map(|id| Entity::new(snapshot, Symbol::Type(id))));
    let mut harvest = Harvest::new(snapshot, 0, control);
    harvest.add_fixtures(&classes, Route::SELECTED)?;
    let blindness = Blindness::new(snapshot, Vec::new(), scope.gaps(), |_| false);
    let mut targets = TestTargets { blindness, ..TestTargets::default() };
    harvest.finish(&mut targets);
    Ok(targets)
}

/// The set-up and tear-down that runs around some tests.
pub fn hooks_of<'s>(
    targets: &[TestTarget<'s>],
    control: &Control,
) -> Result<Vec<Entity<'s>>, AnalysisError> {
    let mut seen = FxHashSet::default();
    let mut hooks = Vec::new();
    for &fixture in targets.iter().flat_map(|target| &target.fixtures) {
        if !seen.insert(fixture.symbol) {
            continue;
        }
        let model = fixture.model();
        let Some(class) = model.owner_of(fixture.symbol) else { continue };
        for id in lineage(model, class).flat_map(|class| model.members(class)) {
            let member = fixture.related(Symbol::Member(id));
            let is_marked =
                by_attribute(member, control)?.is_some_and(|found| found.role == TestRole::Hook);
            let is_written_lifecycle =
                is_lifecycle(model, id) && !model.member(id).is_synthesized();
            if is_marked || is_written_lifecycle {
                hooks.push(member);
            }
        }
    }
    Ok(distinct(hooks))
}
