//! Collects the tests that a search comes to, each with its closest route and the classes that run
//! it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use rustc_hash::FxHashMap;
use sharpsight_frameworks::test_frameworks::{
    Classes, Recognition, Scenario, TestRole, by_attribute, classes_beside, fixtures_around,
    lineage, tests_run_by,
};
use sharpsight_navigation::{AnalysisError, Entity, EntitySet, Location, distinct, name_of};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::{Control, Snapshot};

use super::targets::{ScenarioTarget, TestRelation, TestTarget, TestTargets};

/// How some tests were reached. The fields are those of [`TestTarget`].
#[derive(Clone, Copy)]
pub(super) struct Route<'s> {
    pub relation: TestRelation,
    pub depth: usize,
    pub is_possible: bool,
    pub site: Option<Location<'s>>,
    pub via: Option<Entity<'s>>,
    pub through: Option<Entity<'s>>,
}

impl Route<'_> {
    pub const SELECTED: Self = Self {
        relation: TestRelation::Selected,
        depth: 0,
        is_possible: false,
        site: None,
        via: None,
        through: None,
    };
}

type Tests<'s> = Vec<(Entity<'s>, Recognition)>;

/// A file, a line and a column.
type Position<'s> = (&'s str, u32, u32);

pub(super) struct Harvest<'s, 'c> {
    /// The tests that lie deeper are only counted.
    pub max_depth: usize,
    classes: Classes<'s>,
    control: &'c Control,
    found: BTreeMap<Position<'s>, TestTarget<'s>>,
    /// The tests beyond the depth, each with a class that runs it.
    beyond: BTreeMap<Position<'s>, Vec<Entity<'s>>>,
    /// By file and line. These may be beyond the depth.
    scenarios: BTreeMap<(String, u32), ScenarioTarget<'s>>,
    /// A cache of the tests that each class runs.
    run_by: FxHashMap<Symbol, Tests<'s>>,
}

impl<'s, 'c> Harvest<'s, 'c> {
    pub fn new(snapshot: &'s Snapshot, max_depth: usize, control: &'c Control) -> Self {
        Self {
            max_depth,
            classes: Classes::new(snapshot),
            control,
            found: BTreeMap::new(),
            beyond: BTreeMap::new(),
            scenarios: BTreeMap::new(),
            run_by: FxHashMap::default(),
        }
    }

    /// Puts the tests into an answer.
    pub fn finish(self, targets: &mut TestTargets<'s>) {
        targets.tests_beyond = self.count_beyond();
        let found = self.found.into_values();
        targets.found =
            found.map(|it| TestTarget { fixtures: distinct(it.fixtures), ..it }).collect();
        let scenarios = self.scenarios.into_values();
        targets.scenarios = scenarios.filter(|it| it.depth <= self.max_depth).collect();
    }

    /// How many tests are reached only beyond the depth, at least in one of their classes.
    pub fn count_beyond(&self) -> usize {
        let is_missed = |(position, fixtures): &(&Position, &Vec<Entity>)| {
            let Some(listed) = self.found.get(*position) else { return true };
            let listed: BTreeSet<_> = listed.fixtures.iter().map(Entity::full_name).collect();
            fixtures.iter().any(|class| !listed.contains(&class.full_name()))
        };
        self.beyond.iter().filter(is_missed).count()
            + self.scenarios.values().filter(|it| it.depth > self.max_depth).count()
    }

    /// Records the tests that an entity is or holds, and gives whether it is just such test code.
    pub fn add_selected(&mut self, entity: Entity<'s>) -> Result<bool, AnalysisError> {
        let (model, Symbol::Type(id)) = (entity.model(), entity.symbol) else {
            return self.add_test(entity, entity, Route::SELECTED);
        };
        let is_nested = |other: &Entity| {
            model
                .owner_of(other.symbol)
                .is_some_and(|inner| model.nesting(inner).skip(1).any(|outer| outer == id))
        };
        let mut classes = self.classes.family(entity);
        classes.extend(classes_beside(entity).into_iter().filter(is_nested));
        let has_tests = self.add_fixtures(&classes, Route::SELECTED)?;
        Ok(has_tests && entity.location().is_some_and(|at| at.in_test))
    }

    /// Records the tests around which an entity runs, and gives whether there are any.
    pub fn add_around(
        &mut self,
        entity: Entity<'s>,
        route: Route<'s>,
    ) -> Result<bool, AnalysisError> {
        let fixtures = fixtures_around(entity, &self.classes, self.control)?;
        self.add_fixtures(&fixtures, route)
    }

    pub fn add_scenario(&mut self, scenario: &Scenario<'s>, route: Route<'s>) {
        let Some(binding) = route.through else { return };
        let target = ScenarioTarget { scenario: scenario.clone(), binding, depth: route.depth };
        self.scenarios.entry((scenario.file.clone(), scenario.line)).or_insert(target);
    }

    /// Whether a class, or one that derives from it, runs tests.
    pub fn is_fixture(&mut self, class: Entity<'s>) -> Result<bool, AnalysisError> {
        for heir in self.classes.family(class) {
            if !self.tests_run_by(heir)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn tests_run_by(&mut self, class: Entity<'s>) -> Result<&Tests<'s>, AnalysisError> {
        if !self.run_by.contains_key(&class.symbol) {
            self.run_by.insert(class.symbol, tests_run_by(class, self.control)?);
        }
        Ok(&self.run_by[&class.symbol])
    }

    /// Records an entity that runs `callee`, if it is a test, and gives whether it is.
    pub fn add_test(
        &mut self,
        test: Entity<'s>,
        callee: Entity<'s>,
        route: Route<'s>,
    ) -> Result<bool, AnalysisError> {
        let found = by_attribute(test, self.control)?;
        let Some(recognition) = found.filter(|found| found.role == TestRole::Test) else {
            return Ok(false);
        };
        // A base fixture's test reaches an override only in the classes that have that override.
        let is_dispatch = route.via.is_some_and(|via| !via.is_type());
        let holder = owner(callee).filter(|&holder| is_dispatch && derives_from(holder, test));
        let name = name_of(test.model(), test.symbol);
        let position = test.location().map(|at| at.key());
        let is_it = |(other, _): &(Entity, Recognition)| {
            name_of(test.model(), other.symbol) == name
                && other.location().map(|at| at.key()) == position
        };
        let mut fixtures = Vec::new();
        if let Some(top) = holder.or(owner(test)) {
            for class in self.classes.family(top) {
                if self.tests_run_by(class)?.iter().any(is_it) {
                    fixtures.push(class);
                }
            }
        }
        self.record(test, recognition, fixtures, route);
        Ok(true)
    }

    /// Records all the tests of some classes, and gives whether there are any.
    pub fn add_fixtures(
        &mut self,
        classes: &[Entity<'s>],
        route: Route<'s>,
    ) -> Result<bool, AnalysisError> {
        let mut has_tests = false;
        for &class in classes {
            // Under another framework, `#if` may give the class other tests.
            for variant in class.variants() {
                for (test, recognition) in self.tests_run_by(class.related(variant))?.clone() {
                    has_tests = true;
                    self.record(test, recognition, vec![class], route);
                }
            }
        }
        Ok(has_tests)
    }

    /// A test that is reached several times keeps its surest and closest route, and the fixtures of all.
    fn record(
        &mut self,
        test: Entity<'s>,
        recognition: Recognition,
        fixtures: Vec<Entity<'s>>,
        route: Route<'s>,
    ) {
        let Some(at) = test.location() else { return };
        let Route { relation, depth, is_possible, site, via, through } = route;
        if depth > self.max_depth {
            let known = self.beyond.entry(at.key()).or_default();
            add_new(known, fixtures);
            return;
        }
        let mut other = TestTarget {
            test,
            recognition,
            relation,
            depth,
            is_possible,
            site,
            via,
            through,
            fixtures,
            is_named: false,
        };
        let Some(kept) = self.found.get_mut(&at.key()) else {
            self.found.insert(at.key(), other);
            return;
        };
        if (is_possible, depth, relation) < (kept.is_possible, kept.depth, kept.relation) {
            mem::swap(kept, &mut other);
        }
        add_new(&mut kept.fixtures, other.fixtures);
    }
}

fn add_new<'s>(known: &mut Vec<Entity<'s>>, classes: Vec<Entity<'s>>) {
    for class in classes {
        if known.iter().all(|other| other.symbol != class.symbol) {
            known.push(class);
        }
    }
}

/// The type itself, or the type that declares the member.
fn owner(entity: Entity<'_>) -> Option<Entity<'_>> {
    Some(entity.related(Symbol::Type(entity.model().owner_of(entity.symbol)?)))
}

/// Whether a class derives from the one that declares a member.
fn derives_from(class: Entity, member: Entity) -> bool {
    let model = class.model();
    let base: EntitySet = owner(member).into_iter().collect();
    model
        .owner_of(class.symbol)
        .is_some_and(|id| lineage(model, id).any(|id| base.contains(model, Symbol::Type(id))))
}
