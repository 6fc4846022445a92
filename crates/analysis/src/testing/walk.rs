//! Decides what one use of a member leads to: tests that run it, or helpers to follow further.

use std::collections::BTreeMap;
use std::mem;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{
    AnalysisError, Entity, EntityKind, EntitySet, Location, Reference, ReferenceKind, distinct,
    name_of,
};
use sharpsight_semantic::{Access, MemberKind, Symbol, TypeId};
use sharpsight_workspace::{Control, Snapshot};

use super::fixtures::{Classes, classes_beside, lineage, tests_of, tests_run_by};
use super::frameworks::{ASSEMBLY_HOOKS, Framework, TestRole};
use super::recognition::{Recognition, by_attribute, is_lifecycle};
use super::targets::{TestRelation, TestTarget};
use super::unseen::has_compiled_base;

/// Why the tests of some entities are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// They were named, so a test stands for itself alone.
    Asked,
    /// They were edited. That also bears on the callers of a test, and on all who create the holder
    /// of a stored value.
    Changed,
}

/// How far the search has come.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// How many members lie between the uses of this level and what was asked about.
    pub depth: usize,
    pub is_last: bool,
}

/// Something whose uses are to be searched.
pub(super) struct Step<'s> {
    pub callee: Entity<'s>,
    /// Whether to leave out the uses of what it overrides or implements.
    pub direct_only: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Helper,
    /// A member of a type that the search started at. The uses of that type are followed too.
    MemberOfStart,
    /// A test that has been found, and that another may call.
    Test,
}

impl<'s> Step<'s> {
    fn of_helper(callee: Entity<'s>) -> Self {
        Self { callee, direct_only: false, role: Role::Helper }
    }

    fn of_test(callee: Entity<'s>) -> Self {
        Self { callee, direct_only: false, role: Role::Test }
    }
}

/// How some tests were reached. The fields are those of [`TestTarget`].
#[derive(Clone, Copy)]
pub(super) struct Route<'s> {
    relation: TestRelation,
    depth: usize,
    site: Option<Location<'s>>,
    via: Option<Entity<'s>>,
    through: Option<Entity<'s>>,
}

impl Route<'_> {
    pub const SELECTED: Self =
        Self { relation: TestRelation::Selected, depth: 0, site: None, via: None, through: None };
}

type Tests<'s> = Vec<(Entity<'s>, Recognition)>;

pub(super) struct Walk<'s, 'c> {
    classes: Classes<'s>,
    control: &'c Control,
    /// The tests found so far, by file, line and column.
    found: BTreeMap<(&'s str, u32, u32), TestTarget<'s>>,
    /// A cache of the tests that each class runs.
    run_by: FxHashMap<Symbol, Tests<'s>>,
    /// The entities that have had a step.
    seen: EntitySet,
}

impl<'s, 'c> Walk<'s, 'c> {
    pub fn new(snapshot: &'s Snapshot, starts: &[Entity<'s>], control: &'c Control) -> Self {
        Self {
            classes: Classes::new(snapshot),
            control,
            found: BTreeMap::new(),
            run_by: FxHashMap::default(),
            seen: starts.iter().copied().collect(),
        }
    }

    pub fn into_targets(self) -> Vec<TestTarget<'s>> {
        let targets = self.found.into_values();
        targets.map(|target| TestTarget { fixtures: distinct(target.fixtures), ..target }).collect()
    }

    /// Records the tests that an entity is or holds, and gives the first steps of its search.
    pub fn start_at(
        &mut self,
        entity: Entity<'s>,
        occasion: Occasion,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        if let Some(recognition) = self.as_test(entity)? {
            self.add_test(entity, recognition, None, Route::SELECTED)?;
            return Ok(match occasion {
                Occasion::Asked => Vec::new(),
                Occasion::Changed => vec![Step::of_test(entity)],
            });
        }
        match entity.symbol {
            Symbol::Type(id) => self.start_at_type(entity, id),
            _ => self.start_at_member(entity, occasion),
        }
    }

    fn start_at_member(
        &mut self,
        member: Entity<'s>,
        occasion: Occasion,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        let fixtures = self.fixtures_around(member)?;
        let route =
            Route { relation: TestRelation::Setup, through: Some(member), ..Route::SELECTED };
        let is_set_up = self.add_fixtures(&fixtures, route)?;
        let mut steps = Vec::from_iter(shared_object(member).map(Step::of_helper));
        steps.push(Step::of_helper(member));
        if occasion == Occasion::Changed && is_stored_in_instance(member) && !is_set_up {
            steps.extend(self.new_steps(constructors(member)));
        }
        Ok(steps)
    }

    fn start_at_type(
        &mut self,
        class: Entity<'s>,
        id: TypeId,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        let model = class.model();
        let is_nested = |other: &Entity| {
            model
                .owner_of(other.symbol)
                .is_some_and(|inner| model.nesting(inner).skip(1).any(|outer| outer == id))
        };
        let mut classes = self.classes.family(class);
        classes.extend(classes_beside(class).into_iter().filter(is_nested));
        let has_tests = self.add_fixtures(&classes, Route::SELECTED)?;
        if has_tests && is_test_code(class) {
            return Ok(Vec::new());
        }
        let mut steps = vec![Step::of_helper(class)];
        for member in model.members(id) {
            let callee = class.related(Symbol::Member(member));
            let member = model.member(member);
            if member.access != Access::Private
                && !member.is_synthesized()
                && self.seen.insert(callee)
            {
                let direct_only = has_compiled_base(callee);
                steps.push(Step { callee, direct_only, role: Role::MemberOfStart });
            }
        }
        Ok(steps)
    }

    /// Records the tests that a use of `callee` belongs to, and gives the steps that it leads to.
    pub fn follow(
        &mut self,
        callee: Entity<'s>,
        site: &Reference<'s>,
        level: Level,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        let Some(user) = site.enclosing else { return Ok(Vec::new()) };
        let (relation, through) = match level.depth {
            0 => (TestRelation::Direct, None),
            _ => (TestRelation::Helper, Some(callee)),
        };
        let route = Route {
            relation,
            depth: level.depth,
            site: Some(site.location),
            via: site.via,
            through,
        };

        if let Some(recognition) = self.as_test(user)? {
            // A base fixture's test reaches an override only in the classes that have that
            // override.
            let holder = site.via.and(owner(callee)).filter(|&holder| derives_from(holder, user));
            self.add_test(user, recognition, holder, route)?;
            let is_new = self.seen.insert(user);
            return Ok(if is_new { vec![Step::of_test(user)] } else { Vec::new() });
        }
        if self.add_as_set_up(user, site, route, level)? {
            return Ok(Vec::new());
        }

        let mut helpers = Vec::from_iter(shared_object(user));
        if !user.is_type() {
            helpers.push(user);
        }
        // Creating an object runs its initializers, and the call of a base constructor that a
        // header such as `class Cart() : Basket(1)` stands for.
        let is_code = !callee.is_type() && site.kind != ReferenceKind::Attribute;
        if is_code && (user.is_type() || is_stored_in_instance(user)) {
            helpers.extend(constructors(user));
        }
        Ok(self.new_steps(helpers))
    }

    /// Records the tests around which `user` runs, and gives whether there are any.
    fn add_as_set_up(
        &mut self,
        user: Entity<'s>,
        site: &Reference<'s>,
        mut route: Route<'s>,
        level: Level,
    ) -> Result<bool, AnalysisError> {
        // A type that a fixture's header names, as in `IClassFixture<Database>`, is itself the
        // set-up, so no member lies between.
        if !user.is_type() {
            // The type of a field or property is only declared there, which runs nothing.
            let is_declaration =
                site.kind == ReferenceKind::Type && user.kind() != EntityKind::Method;
            if is_declaration || level.is_last {
                return Ok(false);
            }
            route.depth += 1;
        }
        route.relation = TestRelation::Setup;
        route.through = route.through.or(Some(user));
        let fixtures = self.fixtures_around(user)?;
        self.add_fixtures(&fixtures, route)
    }

    /// Makes steps for those of some helpers that have had none.
    fn new_steps(&mut self, helpers: Vec<Entity<'s>>) -> Vec<Step<'s>> {
        let new = helpers.into_iter().filter(|&helper| self.seen.insert(helper));
        new.map(Step::of_helper).collect()
    }

    fn as_test(&self, entity: Entity<'s>) -> Result<Option<Recognition>, AnalysisError> {
        Ok(by_attribute(entity, self.control)?.filter(|found| found.role == TestRole::Test))
    }

    /// The classes around whose tests a member runs without being called. A type stands for its
    /// header.
    fn fixtures_around(&self, entity: Entity<'s>) -> Result<Vec<Entity<'s>>, AnalysisError> {
        let Some(class) = owner(entity) else { return Ok(Vec::new()) };
        let hook = match by_attribute(entity, self.control)? {
            Some(found) if found.role == TestRole::Hook => found,
            _ if runs_unasked(entity) => return Ok(self.classes.family(class)),
            _ => return Ok(Vec::new()),
        };
        let family = self.classes.family(class);
        // A hook in a class that has no tests and no heirs must be meant for other classes.
        let stands_alone =
            family.len() == 1 && !class.is_abstract() && tests_of(class, self.control)?.is_empty();
        if !stands_alone && !ASSEMBLY_HOOKS.contains(&hook.attribute.as_str()) {
            return Ok(family);
        }
        let mut classes = classes_beside(entity);
        // NUnit's set-up fixtures cover only their own namespace.
        if hook.framework == Framework::NUnit {
            classes.retain(|&other| is_in_namespace(other, namespace_of(class)));
        }
        Ok(classes)
    }

    fn tests_run_by(&mut self, class: Entity<'s>) -> Result<&Tests<'s>, AnalysisError> {
        if !self.run_by.contains_key(&class.symbol) {
            self.run_by.insert(class.symbol, tests_run_by(class, self.control)?);
        }
        Ok(&self.run_by[&class.symbol])
    }

    /// Records a test with the classes that run it: all of them, or those from `holder` down.
    fn add_test(
        &mut self,
        test: Entity<'s>,
        recognition: Recognition,
        holder: Option<Entity<'s>>,
        route: Route<'s>,
    ) -> Result<(), AnalysisError> {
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
        Ok(())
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

    /// A test that is reached several times keeps its closest route, and the fixtures of all.
    fn record(
        &mut self,
        test: Entity<'s>,
        recognition: Recognition,
        fixtures: Vec<Entity<'s>>,
        route: Route<'s>,
    ) {
        let Some(at) = test.location() else { return };
        let Route { relation, depth, site, via, through } = route;
        let mut other = TestTarget {
            test,
            recognition,
            relation,
            depth,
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
        if (depth, relation) < (kept.depth, kept.relation) {
            mem::swap(kept, &mut other);
        }
        kept.fixtures.extend(other.fixtures);
    }
}

/// The class of test code that a framework creates or enumerates for those who name it, as with
/// `IClassFixture<T>` and `[ClassData]`, if doing so runs `entity`.
fn shared_object(entity: Entity<'_>) -> Option<Entity<'_>> {
    let is_enumerator =
        entity.member().is_some_and(|id| entity.model().member(id).name == "GetEnumerator");
    if is_test_code(entity) && (is_enumerator || runs_unasked(entity)) {
        owner(entity)
    } else {
        None
    }
}

fn is_test_code(entity: Entity) -> bool {
    entity.location().is_some_and(|at| at.in_test)
}

/// The type itself, or the type that declares the member.
fn owner(entity: Entity<'_>) -> Option<Entity<'_>> {
    Some(entity.related(Symbol::Type(entity.model().owner_of(entity.symbol)?)))
}

fn namespace_of(class: Entity<'_>) -> &str {
    let model = class.model();
    model.owner_of(class.symbol).map_or("", |id| model.type_def(id).namespace.as_str())
}

/// Whether a class is in a namespace, or in one nested in it.
fn is_in_namespace(class: Entity, namespace: &str) -> bool {
    let rest = namespace_of(class).strip_prefix(namespace);
    namespace.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether a class derives from the one that declares a member.
fn derives_from(class: Entity, member: Entity) -> bool {
    let model = class.model();
    let base: EntitySet = owner(member).into_iter().collect();
    model
        .owner_of(class.symbol)
        .is_some_and(|id| lineage(model, id).any(|id| base.contains(model, Symbol::Type(id))))
}

/// Whether creating and disposing of its class runs it.
fn runs_unasked(entity: Entity) -> bool {
    entity.member().is_none_or(|id| is_lifecycle(entity.model(), id))
        || is_stored_in_instance(entity)
}

/// Whether it is a field or an automatic property, and not static.
fn is_stored_in_instance(entity: Entity) -> bool {
    let Some(id) = entity.member() else { return false };
    let model = entity.model();
    let member = model.member(id);
    matches!(member.kind, MemberKind::Field | MemberKind::Property)
        && model.has_storage(id)
        && !member.is_static()
}

/// The instance constructors, written or not, of a type or of the type that declares a member.
fn constructors(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let model = entity.model();
    let Some(class) = model.owner_of(entity.symbol) else { return Vec::new() };
    let is_constructor =
        |&id: &_| model.member(id).kind == MemberKind::Constructor && !model.member(id).is_static();
    let found = model.members(class).filter(is_constructor);
    found.map(|id| entity.related(Symbol::Member(id))).collect()
}
