//! The classes that run tests: which tests each has, and which classes inherit one.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity, compilations_of, distinct, inputs_of};
use sharpsight_project::ProjectId;
use sharpsight_semantic::{MemberKind, Model, Symbol, TypeFlags, TypeId, TypeKind};
use sharpsight_workspace::{Control, Snapshot};

use super::recognition::{Recognition, by_attribute, marks};
use super::vocabulary::{Framework, TestRole};

/// A type and its base classes, as far as they are source.
pub fn lineage(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    let chain = model.class_chain(model.instance_type(id)).filter_map(|ty| model.definition(ty));
    chain.filter(|&id| model.is_source(id))
}

/// The interfaces of a class whose tests it runs, as it does under xUnit v3 alone.
fn tested_interfaces(snapshot: &Snapshot, id: TypeId) -> Vec<TypeId> {
    let model = snapshot.model();
    let supertypes = model
        .self_and_supertypes(model.instance_type(id))
        .skip(1)
        .filter_map(|ty| model.definition(ty));
    let has_marked_member = |id: TypeId| {
        let semantics = snapshot.uncancellable_semantics();
        model.members(id).any(|it| semantics.attributes(Symbol::Member(it)).next().is_some())
    };
    let has_xunit_v3 = || {
        let mut packages = model
            .declaring_compilation(id)
            .into_iter()
            .flat_map(|it| &inputs_of(snapshot, it).packages);
        packages.any(|package| package.name.to_ascii_lowercase().starts_with("xunit.v3"))
    };
    let interfaces = supertypes
        .filter(|&it| model.type_def(it).kind == TypeKind::Interface && model.is_source(it));
    interfaces.filter(|&it| has_marked_member(it) && has_xunit_v3()).collect()
}

/// The tests that a class declares or inherits, without those that it overrides.
pub(super) fn tests_of<'s>(
    class: Entity<'s>,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Recognition)>, AnalysisError> {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(Vec::new()) };
    let mut tests = Vec::new();
    let mut overridden = FxHashSet::default();
    let owners = lineage(model, id).chain(tested_interfaces(class.snapshot, id));
    let members = owners.flat_map(|owner| model.members(owner));
    for method in members.filter(|&id| model.member(id).kind == MemberKind::Method) {
        overridden.extend(model.overridden(method).map(|base| base.id));
        let test = class.related(Symbol::Member(method));
        if !overridden.contains(&method)
            && let Some(found) =
                by_attribute(test, control)?.filter(|found| found.role == TestRole::Test)
        {
            tests.push((test, found));
        }
    }
    Ok(tests)
}

/// The tests that a runner finds in a class. MSTest wants its attribute on the class, and TUnit one
/// for inheritance.
pub fn tests_run_by<'s>(
    class: Entity<'s>,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Recognition)>, AnalysisError> {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(Vec::new()) };
    let flags = model.type_def(id).flags;
    let is_abstract = flags.contains(TypeFlags::ABSTRACT) && !flags.contains(TypeFlags::STATIC);
    if is_abstract || model.type_def(id).kind == TypeKind::Interface {
        return Ok(Vec::new());
    }
    let mut tests = tests_of(class, control)?;
    let is_marked = !tests.is_empty() && by_attribute(class, control)?.is_some();
    let is_generic = !model.type_def(id).type_params.is_empty();
    // NUnit's attributes are inherited, with the type arguments that they give.
    let mut is_marked_in_lineage = false;
    if is_generic && !tests.is_empty() {
        for base in lineage(model, id) {
            let base = class.related(Symbol::Type(base));
            is_marked_in_lineage |= by_attribute(base, control)?.is_some();
        }
    }
    tests.retain(|(test, found)| match found.framework {
        Framework::XUnit => !is_generic,
        Framework::NUnit => is_marked_in_lineage || !is_generic,
        Framework::MSTest => is_marked && !is_generic,
        Framework::TUnit => {
            is_marked || test.member().is_some_and(|test| model.member(test).owner == id)
        }
    });
    Ok(tests)
}

/// The frameworks under which a test project has a class that runs a test.
pub fn frameworks_with_tests(
    snapshot: &Snapshot,
    project: ProjectId,
    control: &Control,
) -> Result<Vec<String>, AnalysisError> {
    let mut frameworks = Vec::new();
    let compilations = compilations_of(snapshot.solution().project(project));
    for id in compilations.filter(|&id| inputs_of(snapshot, id).is_test_project) {
        for class in snapshot.model().source_types(id, |name| !name.is_empty()) {
            let class = Entity::new(snapshot, Symbol::Type(class));
            if tests_run_by(class, control)?.iter().any(|&(test, _)| !is_explicit(test)) {
                frameworks.push(inputs_of(snapshot, id).framework.clone());
                break;
            }
        }
    }
    Ok(frameworks)
}

/// Whether NUnit or TUnit runs a test only for a filter that names it or its class.
pub fn is_explicit(test: Entity) -> bool {
    has_explicit_attribute(test) || test.declaring_type().is_some_and(has_explicit_attribute)
}

pub fn has_explicit_attribute(entity: Entity) -> bool {
    entity.snapshot.uncancellable_semantics().has_attribute(entity.symbol, "Explicit")
}

/// What stands for a class in the names of its tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Plain,
    /// `Sized(3)` or `Of<Int32>`, with arguments that only the runner knows.
    WithArguments,
    /// Any text, which `TestName` or a source of fixtures gives.
    Own,
}

/// How a framework names a class. Only NUnit has other ways than the plain one.
pub fn naming(
    class: Entity,
    framework: Framework,
    control: &Control,
) -> Result<Naming, AnalysisError> {
    if framework != Framework::NUnit {
        return Ok(Naming::Plain);
    }
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(Naming::Plain) };
    for owner in lineage(model, id) {
        let owner = class.related(Symbol::Type(owner));
        let fixtures = owner.attributes().filter(|attribute| attribute.name() == "TestFixture");
        let mut arguments = fixtures.flat_map(|fixture| fixture.arguments());
        if arguments.any(|argument| argument.name.is_some_and(|name| name == "TestName"))
            || marks(owner, control)?.iter().any(|mark| mark.attribute == "TestFixtureSource")
        {
            return Ok(Naming::Own);
        }
    }
    let takes_arguments = model.members(id).any(|member| {
        model.member(member).kind == MemberKind::Constructor
            && !model.signature(member).parameters.is_empty()
    });
    let is_generic = !model.type_def(id).type_params.is_empty();
    Ok(if takes_arguments || is_generic { Naming::WithArguments } else { Naming::Plain })
}

/// The classes of the test projects, by each of their base classes.
pub struct Classes<'s> {
    snapshot: &'s Snapshot,
    heirs: FxHashMap<Symbol, Vec<TypeId>>,
}

impl<'s> Classes<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let model = snapshot.model();
        let tested = model.compilation_ids().filter(|&id| inputs_of(snapshot, id).is_test_project);
        let classes: Vec<_> =
            tested.flat_map(|id| model.source_types(id, |name| !name.is_empty())).collect();
        let bases_of = |class| {
            let bases = lineage(model, class).skip(1).chain(tested_interfaces(snapshot, class));
            bases.map(move |base| (model.home(Symbol::Type(base)), class))
        };
        let pairs: Vec<_> = classes.into_par_iter().flat_map_iter(bases_of).collect();
        let mut heirs: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (base, class) in pairs {
            heirs.entry(base).or_default().push(class);
        }
        Self { snapshot, heirs }
    }

    /// A class, and those that derive from it.
    pub fn family(&self, class: Entity<'s>) -> Vec<Entity<'s>> {
        let heirs =
            class.variants().into_iter().filter_map(|variant| self.heirs.get(&variant)).flatten();
        let heirs = heirs.map(|&id| Entity::new(self.snapshot, Symbol::Type(id)));
        distinct(std::iter::once(class).chain(heirs))
    }
}

/// Every class of the compilation that declares an entity.
pub fn classes_beside(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let model = entity.model();
    let types = entity
        .compilation()
        .into_iter()
        .flat_map(|id| model.source_types(id, |name| !name.is_empty()));
    types
        .filter(|&id| model.type_def(id).kind == TypeKind::Class)
        .map(|id| entity.related(Symbol::Type(id)))
        .collect()
}
