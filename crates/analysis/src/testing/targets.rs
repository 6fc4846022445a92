//! The tests that reach some members, found by following references upwards.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{
    AnalysisError, Blindness, Entity, EntitySet, ErrorKind, Location, Reference, ReferenceKind,
    Scope, distinct, find_references, inputs_of, name_of, owner_of,
};
use sharpsight_semantic::{Access, MemberKind, Symbol};
use sharpsight_workspace::{Control, Snapshot};

use super::commands::{TestCommand, test_commands};
use super::data_sources::DataSources;
use super::fixtures::{
    Classes, classes_beside, has_explicit_attribute, is_explicit, lineage, tests_of, tests_run_by,
};
use super::frameworks::{ASSEMBLY_HOOKS, CONVENTIONAL_METHODS, Framework, TestRole};
use super::recognition::{
    Recognition, attributes_at, attributes_within, by_attribute, is_lifecycle,
};
use crate::dead_code::has_telling_attribute;

/// What the filters of [`TestTargets::commands`] may take together, so that they fit in an answer.
pub const FILTER_BYTES: usize = 3_000;

/// A depth at which the search goes on until it has followed [`MAX_FOLLOWED`] members.
pub const ANY_DEPTH: usize = usize::MAX;
const MAX_FOLLOWED: usize = 1_000;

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
        ["selected", "direct", "helper", "setup"][self as usize]
    }
}

pub struct TestTarget<'s> {
    pub test: Entity<'s>,
    pub recognition: Recognition,
    pub relation: TestRelation,
    /// How many members lie between.
    pub depth: usize,
    /// The use that the test, or its set-up, makes.
    pub site: Option<Location<'s>>,
    /// The interface or base member that the site binds to.
    pub via: Option<Entity<'s>>,
    /// The helper that the test uses, or the set-up.
    pub through: Option<Entity<'s>>,
    /// The classes in which it runs. None does if it is abstract and nothing inherits it.
    pub fixtures: Vec<Entity<'s>>,
    /// Whether it was asked for by its own name, or by that of a class that is itself explicit.
    pub(super) is_named: bool,
}

#[derive(Default)]
pub struct TestTargets<'s> {
    /// By position.
    pub found: Vec<TestTarget<'s>>,
    pub commands: Vec<TestCommand>,
    /// How many members reach the targets from beyond the depth, and may lead to more tests.
    pub unfollowed: usize,
    /// The members on the way that something other than the solution's code may call, so that any
    /// test may reach them.
    pub called_unseen: Vec<Entity<'s>>,
    pub blindness: Blindness<'s>,
}

impl<'s> TestTarget<'s> {
    /// Whether it is an explicit test that nobody asked for, which no command may run.
    pub fn is_held_back(&self) -> bool {
        !self.is_named && is_explicit(self.test)
    }

    /// What runs around the tests of its fixtures.
    pub fn hooks(&self, control: &Control) -> Result<Vec<Entity<'s>>, AnalysisError> {
        let model = self.test.model();
        let classes = self.fixtures.iter().filter_map(|fixture| owner_of(model, fixture.symbol));
        let mut hooks = Vec::new();
        for id in
            classes.flat_map(|class| lineage(model, class)).flat_map(|class| model.members(class))
        {
            let member = self.test.related(Symbol::Member(id));
            let is_marked =
                by_attribute(member, control)?.is_some_and(|found| found.role == TestRole::Hook);
            hooks.extend(
                (is_marked || is_lifecycle(model, id) && !model.member(id).is_synthesized())
                    .then_some(member),
            );
        }
        Ok(distinct(hooks))
    }
}

/// `helper_depth` is how many members may lie between a test and one of `entities`, which must not
/// be empty. A type stands for its members too.
pub fn find_test_targets<'s>(
    entities: &[Entity<'s>],
    helper_depth: usize,
    control: &Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    trace(entities, Occasion::Asked, helper_depth, control)
}

/// Why the tests of some entities are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// They were named, so a test stands for itself alone.
    Asked,
    /// They were edited. That also bears on the callers of a test, and on all who create the holder
    /// of a stored value.
    Changed,
}

pub(super) fn trace<'s>(
    entities: &[Entity<'s>],
    occasion: Occasion,
    helper_depth: usize,
    control: &Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    if let Some(other) =
        entities.iter().find(|entity| !entity.is_type() && entity.member().is_none())
    {
        let message = format!("{} is a {}, which no test runs", other.full_name(), other.kind());
        return Err(AnalysisError::new(ErrorKind::WrongKind, message));
    }
    let Some(snapshot) = entities.first().map(|entity| entity.snapshot) else {
        return Ok(TestTargets::default());
    };
    let mut walk = Walk::new(snapshot, entities, control);
    let mut level = Vec::new();
    for &entity in entities {
        level.extend(walk.start_at(entity, occasion)?);
    }
    let data_sources = DataSources::new(snapshot);
    let (mut sites, mut gaps, mut called_unseen, mut followed) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    for depth in 0..=helper_depth {
        followed += count_helpers(&level);
        if level.is_empty() || helper_depth == ANY_DEPTH && depth > 0 && followed > MAX_FOLLOWED {
            break;
        }
        control.report(&format!("Finding tests at depth {depth}"));
        let searches: Result<Vec<_>, _> = level
            .par_iter()
            .map(|step| find_references(step.callee, step.direct_only, control))
            .collect();
        let is_last = depth == helper_depth;
        for (step, references) in std::mem::take(&mut level).into_iter().zip(searches?) {
            if step.role != Role::Test {
                sites.extend(
                    references
                        .blindness
                        .sites
                        .into_iter()
                        .filter(|site| site.location.in_test || !is_last),
                );
            }
            gaps.extend(references.blindness.gaps);
            // Uses of `Dispose` or `ToString` on anything would tie every test to every helper that
            // has one.
            let is_lead = |site: &&Reference| {
                depth == 0 || site.via.is_none_or(|via| via.assembly().is_none())
            };
            // TUnit generates the code with which its runner calls each test.
            let is_runner =
                |site: &&Reference| step.role == Role::Test && site.location.is_generated;
            let named_in_strings = data_sources.naming(step.callee);
            let uses = references
                .found
                .iter()
                .chain(&named_in_strings)
                .filter(is_lead)
                .filter(|site| runs(site));
            let uses: Vec<_> = uses.filter(|site| !is_runner(site)).collect();
            let is_unseen = match step.role {
                Role::Helper => {
                    may_be_called_unseen(step.callee)
                        || uses.is_empty() && may_be_an_entrance(step.callee)
                }
                Role::MemberOfStart => may_be_called_unseen(step.callee),
                Role::Test => false,
            };
            if is_unseen {
                called_unseen.push(step.callee);
            }
            for site in uses {
                level.extend(walk.follow(step.callee, site, depth, is_last)?);
            }
        }
    }
    gaps.sort();
    gaps.dedup();
    let mut found = walk.into_targets();
    let named = entities
        .iter()
        .copied()
        .filter(|&entity| !entity.is_type() || has_explicit_attribute(entity));
    let named: EntitySet = named.collect();
    for target in &mut found {
        let is_in_named_class =
            target.test.is_within(&named) && !has_explicit_attribute(target.test);
        target.is_named = is_in_named_class || named.contains(snapshot.model(), target.test.symbol);
    }
    let is_in_a_target = |site: &sharpsight_navigation::Unresolved| {
        let at = site.enclosing.and_then(|member| member.location()).map(|at| at.key());
        found.binary_search_by_key(&at, |target| target.test.location().map(|at| at.key())).is_ok()
    };
    sites.retain(|site| !is_in_a_target(site));
    Ok(TestTargets {
        commands: test_commands(&found, FILTER_BYTES, control)?,
        found,
        unfollowed: count_helpers(&level),
        called_unseen,
        blindness: Blindness::new(snapshot, sites, gaps, |_| false),
    })
}

/// Every test of some projects, without commands.
pub fn list_tests<'s>(
    scope: &Scope<'s>,
    control: &Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    let (snapshot, model) = (scope.snapshot, scope.snapshot.model());
    let tested = model
        .compilation_ids()
        .filter(|&id| scope.contains(id) && inputs_of(snapshot, id).is_test_project);
    let types = tested.flat_map(|id| model.source_types(id, |name| !name.is_empty()));
    let classes = distinct(types.map(|id| Entity::new(snapshot, Symbol::Type(id))));
    let mut walk = Walk::new(snapshot, &[], control);
    walk.add_fixtures(&classes, Route::SELECTED)?;
    let blindness = Blindness::new(snapshot, Vec::new(), scope.gaps(), |_| false);
    Ok(TestTargets { found: walk.into_targets(), blindness, ..TestTargets::default() })
}

/// Whether it overrides or implements a member of a compiled type, or has an attribute, as a
/// route's handler does.
pub(super) fn may_be_called_unseen(entity: Entity) -> bool {
    let (model, Some(id)) = (entity.model(), entity.member()) else { return false };
    let bases = sharpsight_navigation::direct_bases(model, id);
    bases.iter().any(|&base| !model.is_source(model.member(base).owner))
        || has_telling_attribute(entity)
}

/// Whether something that nothing uses is of a kind that a host, a container or a serializer finds
/// by convention.
fn may_be_an_entrance(entity: Entity) -> bool {
    let model = entity.model();
    let Some(owner) = owner_of(model, entity.symbol) else { return false };
    let is_framework_type = |ty| {
        let def = model.definition(ty);
        def.is_none_or(|def| !model.is_source(def) && model.type_def(def).namespace != "System")
    };
    let is_marked = model
        .parts(owner)
        .iter()
        .any(|&place| attributes_at(entity.snapshot, place).next().is_some());
    let is_plain_method = entity.kind() == "method"
        && !CONVENTIONAL_METHODS.contains(&name_of(model, entity.symbol).as_str());
    !is_plain_method
        || is_marked
        || model.self_and_supertypes(model.instance_type(owner)).any(is_framework_type)
}

/// A `nameof` counts only in an attribute of a test project, where it names a source of test cases.
fn runs(site: &Reference) -> bool {
    match site.kind {
        ReferenceKind::Doc | ReferenceKind::Using => false,
        ReferenceKind::NameOf => {
            site.location.in_test
                && site.enclosing.is_some_and(|user| is_in_attribute(user, site.location))
        }
        _ => true,
    }
}

fn is_in_attribute(user: Entity, site: Location) -> bool {
    user.places().into_iter().any(|place| {
        let key = |offset| Location::new(user.snapshot, place.file, offset).key();
        attributes_within(user.snapshot, place)
            .any(|it| (key(it.span().start)..key(it.span().end)).contains(&site.key()))
    })
}

/// Something whose uses are to be searched.
struct Step<'s> {
    callee: Entity<'s>,
    direct_only: bool,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Helper,
    /// A member of a type that the search started at. The uses of that type are followed too.
    MemberOfStart,
    /// A test that has been found, and that another may call.
    Test,
}

impl<'s> Step<'s> {
    fn of(callee: Entity<'s>) -> Self {
        Self { callee, direct_only: false, role: Role::Helper }
    }

    fn of_test(callee: Entity<'s>) -> Self {
        Self { role: Role::Test, ..Self::of(callee) }
    }
}

fn count_helpers(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.role != Role::Test).count()
}

/// What the tests of one finding have in common.
#[derive(Clone, Copy)]
struct Route<'s> {
    relation: TestRelation,
    depth: usize,
    site: Option<Location<'s>>,
    via: Option<Entity<'s>>,
    through: Option<Entity<'s>>,
}

impl Route<'_> {
    const SELECTED: Self =
        Self { relation: TestRelation::Selected, depth: 0, site: None, via: None, through: None };
}

type Tests<'s> = Vec<(Entity<'s>, Recognition)>;

struct Walk<'s, 'c> {
    classes: Classes<'s>,
    control: &'c Control,
    found: BTreeMap<(&'s str, u32, u32), TestTarget<'s>>,
    run_by: FxHashMap<Symbol, Tests<'s>>,
    seen: EntitySet,
}

impl<'s, 'c> Walk<'s, 'c> {
    fn new(snapshot: &'s Snapshot, starts: &[Entity<'s>], control: &'c Control) -> Self {
        let (classes, seen) = (Classes::new(snapshot), starts.iter().copied().collect());
        Self { classes, control, found: BTreeMap::new(), run_by: FxHashMap::default(), seen }
    }

    fn into_targets(self) -> Vec<TestTarget<'s>> {
        self.found
            .into_values()
            .map(|it| TestTarget { fixtures: distinct(it.fixtures), ..it })
            .collect()
    }

    fn start_at(
        &mut self,
        entity: Entity<'s>,
        occasion: Occasion,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        let route = Route::SELECTED;
        if let Some(test) = self.as_test(entity)? {
            self.add_test(entity, test, None, route)?;
            return Ok(Vec::from_iter(
                (occasion == Occasion::Changed).then(|| Step::of_test(entity)),
            ));
        }
        let Symbol::Type(id) = entity.symbol else {
            let fixtures = self.fixtures_around(entity)?;
            let route = Route { relation: TestRelation::Setup, through: Some(entity), ..route };
            let is_set_up = self.add_fixtures(&fixtures, route)?;
            let mut steps: Vec<_> =
                self.shared_object(entity).into_iter().chain([entity]).map(Step::of).collect();
            if occasion == Occasion::Changed && is_stored_in_instance(entity) && !is_set_up {
                steps.extend(self.new_steps(constructors(entity)));
            }
            return Ok(steps);
        };
        let model = entity.model();
        let mut classes = self.classes.family(entity);
        classes.extend(classes_beside(entity).into_iter().filter(|class| {
            owner_of(model, class.symbol)
                .is_some_and(|inner| model.nesting(inner).skip(1).any(|outer| outer == id))
        }));
        if self.add_fixtures(&classes, route)? && entity.location().is_some_and(|at| at.in_test) {
            return Ok(Vec::new());
        }
        let is_visible = |&id: &_| {
            model.member(id).access != Access::Private && !model.member(id).is_synthesized()
        };
        let members =
            model.members(id).filter(is_visible).map(|id| entity.related(Symbol::Member(id)));
        let mut steps = vec![Step::of(entity)];
        for callee in members.filter(|&member| self.seen.insert(member)) {
            let bases = callee
                .member()
                .map(|id| sharpsight_navigation::direct_bases(model, id))
                .unwrap_or_default();
            let direct_only = bases.iter().any(|&base| !model.is_source(model.member(base).owner));
            steps.push(Step { callee, direct_only, role: Role::MemberOfStart });
        }
        Ok(steps)
    }

    /// Records the tests that a use belongs to, or gives the helpers that it does.
    fn follow(
        &mut self,
        callee: Entity<'s>,
        site: &Reference<'s>,
        depth: usize,
        is_last: bool,
    ) -> Result<Vec<Step<'s>>, AnalysisError> {
        let Some(user) = site.enclosing else { return Ok(Vec::new()) };
        let relation = if depth == 0 { TestRelation::Direct } else { TestRelation::Helper };
        let through = (depth > 0).then_some(callee);
        let route = Route { relation, depth, site: Some(site.location), via: site.via, through };
        if let Some(test) = self.as_test(user)? {
            // A base fixture's test reaches an override only in the classes that have that
            // override.
            let holder = site.via.and(owner(callee)).filter(|&holder| derives_from(holder, user));
            self.add_test(user, test, holder, route)?;
            return Ok(Vec::from_iter(self.seen.insert(user).then(|| Step::of_test(user))));
        }
        // A type in a signature runs nothing, but one in a fixture's header names a shared fixture
        // or a data source.
        let is_mention = site.kind == ReferenceKind::Type && !user.is_type();
        let is_declaration = is_mention && user.kind() != "method";
        let fixtures = if is_declaration { Vec::new() } else { self.fixtures_around(user)? };
        if !is_last || user.is_type() {
            let depth = depth + usize::from(!user.is_type());
            let route = Route {
                relation: TestRelation::Setup,
                depth,
                through: through.or(Some(user)),
                ..route
            };
            if self.add_fixtures(&fixtures, route)? {
                return Ok(Vec::new());
            }
        }
        let mut helpers = Vec::from_iter(self.shared_object(user));
        if !user.is_type() {
            helpers.push(user);
        }
        // Creating an object runs its initializers, and the call of a base constructor that its
        // header stands for.
        let is_code = !callee.is_type() && site.kind != ReferenceKind::Attribute;
        if is_code && (user.is_type() || is_stored_in_instance(user)) {
            helpers.extend(constructors(user));
        }
        Ok(self.new_steps(helpers))
    }

    /// Steps for those of some helpers that have had none.
    fn new_steps(&mut self, helpers: Vec<Entity<'s>>) -> Vec<Step<'s>> {
        helpers.into_iter().filter(|&helper| self.seen.insert(helper)).map(Step::of).collect()
    }

    fn as_test(&self, entity: Entity<'s>) -> Result<Option<Recognition>, AnalysisError> {
        Ok(by_attribute(entity, self.control)?.filter(|found| found.role == TestRole::Test))
    }

    /// The classes around whose tests a member runs without being called. A type stands for its
    /// header.
    fn fixtures_around(&self, entity: Entity<'s>) -> Result<Vec<Entity<'s>>, AnalysisError> {
        let Some(class) = owner(entity) else { return Ok(Vec::new()) };
        let Some(hook) =
            by_attribute(entity, self.control)?.filter(|found| found.role == TestRole::Hook)
        else {
            return Ok(if runs_unasked(entity) { self.classes.family(class) } else { Vec::new() });
        };
        let stands_alone = !class.is_abstract() && tests_of(class, self.control)?.is_empty();
        let family = self.classes.family(class);
        if !(ASSEMBLY_HOOKS.contains(&hook.attribute.as_str()) || stands_alone && family.len() == 1)
        {
            return Ok(family);
        }
        // NUnit's set-up fixtures cover their namespace.
        let model = entity.model();
        let namespace = |of: Entity| {
            owner_of(model, of.symbol).map_or("", |id| model.type_def(id).namespace.as_str())
        };
        let covered = if hook.framework == Framework::NUnit { namespace(class) } else { "" };
        let is_covered = |other: &Entity| {
            let rest = namespace(*other).strip_prefix(covered);
            covered.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        Ok(classes_beside(entity).into_iter().filter(is_covered).collect())
    }

    /// The class of test code that a framework creates or enumerates for those who name it, as with
    /// `IClassFixture<T>` and `[ClassData]`.
    fn shared_object(&self, entity: Entity<'s>) -> Option<Entity<'s>> {
        let is_enumerator =
            entity.member().is_some_and(|id| entity.model().member(id).name == "GetEnumerator");
        owner(entity).filter(|_| {
            entity.location().is_some_and(|at| at.in_test)
                && (is_enumerator || runs_unasked(entity))
        })
    }

    fn tests_run_by(&mut self, class: Entity<'s>) -> Result<&Tests<'s>, AnalysisError> {
        if !self.run_by.contains_key(&class.symbol) {
            self.run_by.insert(class.symbol, tests_run_by(class, self.control)?);
        }
        Ok(&self.run_by[&class.symbol])
    }

    /// Adds a test with the classes that run it: all of them, or those from `holder` down.
    fn add_test(
        &mut self,
        test: Entity<'s>,
        recognition: Recognition,
        holder: Option<Entity<'s>>,
        route: Route<'s>,
    ) -> Result<(), AnalysisError> {
        let at = test.location().map(|at| at.key());
        let mut fixtures = Vec::new();
        for class in
            holder.or(owner(test)).map(|class| self.classes.family(class)).unwrap_or_default()
        {
            let name = name_of(test.model(), test.symbol);
            let is_it = |(other, _): &(Entity, _)| {
                name_of(test.model(), other.symbol) == name
                    && other.location().map(|at| at.key()) == at
            };
            fixtures.extend(self.tests_run_by(class)?.iter().any(is_it).then_some(class));
        }
        self.record(test, recognition, fixtures, route);
        Ok(())
    }

    /// Adds all the tests of some classes, and gives whether there were any.
    fn add_fixtures(
        &mut self,
        classes: &[Entity<'s>],
        route: Route<'s>,
    ) -> Result<bool, AnalysisError> {
        let mut has_tests = false;
        for &class in classes {
            // Under another framework, `#if` may give the class other tests.
            for variant in class.variants().into_iter().map(|symbol| class.related(symbol)) {
                for (test, recognition) in self.tests_run_by(variant)?.clone() {
                    has_tests = true;
                    self.record(test, recognition, vec![class], route);
                }
            }
        }
        Ok(has_tests)
    }

    /// A test keeps its closest route, and the fixtures of all.
    fn record(
        &mut self,
        test: Entity<'s>,
        recognition: Recognition,
        fixtures: Vec<Entity<'s>>,
        route: Route<'s>,
    ) {
        let Some(at) = test.location() else { return };
        let Route { relation, depth, site, via, through } = route;
        let new = TestTarget {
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
        let merged = match self.found.remove(&at.key()) {
            Some(old) => {
                let (mut closer, other) = if (depth, relation) < (old.depth, old.relation) {
                    (new, old)
                } else {
                    (old, new)
                };
                closer.fixtures.extend(other.fixtures);
                closer
            }
            None => new,
        };
        self.found.insert(at.key(), merged);
    }
}

/// The type itself, or the type that declares the member.
fn owner(entity: Entity<'_>) -> Option<Entity<'_>> {
    Some(entity.related(Symbol::Type(owner_of(entity.model(), entity.symbol)?)))
}

/// Whether a class derives from the one that declares a member.
fn derives_from(class: Entity, member: Entity) -> bool {
    let (model, base) = (class.model(), owner(member).into_iter().collect::<EntitySet>());
    owner_of(model, class.symbol)
        .is_some_and(|id| lineage(model, id).any(|id| base.contains(model, Symbol::Type(id))))
}

/// Whether creating and disposing of its class runs it.
fn runs_unasked(entity: Entity) -> bool {
    entity.member().is_none_or(|id| is_lifecycle(entity.model(), id))
        || is_stored_in_instance(entity)
}

/// Whether it is a field or an automatic property, and not static.
fn is_stored_in_instance(entity: Entity) -> bool {
    let (model, Some(id)) = (entity.model(), entity.member()) else { return false };
    let member = model.member(id);
    matches!(member.kind, MemberKind::Field | MemberKind::Property)
        && model.has_storage(id)
        && !member.is_static()
}

/// The instance constructors, written or not, of a type or of the type that declares a member.
fn constructors(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let model = entity.model();
    let members = owner_of(model, entity.symbol).into_iter().flat_map(|id| model.members(id));
    let is_constructor =
        |&id: &_| model.member(id).kind == MemberKind::Constructor && !model.member(id).is_static();
    members.filter(is_constructor).map(|id| entity.related(Symbol::Member(id))).collect()
}
