//! The classes that run tests: which tests each has, and which classes inherit one.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{MemberKind, Model, Symbol, TypeFlags, TypeId, TypeKind};
use sharpsight_workspace::{Control, Snapshot};

use super::frameworks::{Framework, TestRole};
use super::recognition::{Recognition, by_attribute, marks};
use crate::entity::{Entity, distinct};
use crate::error::AnalysisError;
use crate::location::inputs_of;

/// A type and its base classes, as far as they are source.
pub(super) fn lineage(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    let chain = model.class_chain(model.instance_type(id)).filter_map(|ty| model.definition(ty));
    chain.filter(|&id| model.is_source(id))
}

/// The tests that a class declares or inherits, without those that it overrides.
pub(super) fn tests_of<'s>(
    class: Entity<'s>,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Recognition)>, AnalysisError> {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(Vec::new()) };
    let (mut tests, mut overridden) = (Vec::new(), FxHashSet::default());
    let members = lineage(model, id).flat_map(|owner| model.members(owner));
    for method in members.filter(|&id| model.member(id).kind == MemberKind::Method) {
        overridden.extend(model.overridden(method).map(|base| base.id));
        let test = class.related(Symbol::Member(method));
        if !overridden.contains(&method)
            && let Some(found) = by_attribute(test, control)?.filter(|found| found.role == TestRole::Test)
        {
            tests.push((test, found));
        }
    }
    Ok(tests)
}

/// The tests that a runner finds in a class. MSTest wants its attribute on the class, and TUnit one for inheritance.
pub(super) fn tests_run_by<'s>(
    class: Entity<'s>,
    control: &Control,
) -> Result<Vec<(Entity<'s>, Recognition)>, AnalysisError> {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(Vec::new()) };
    let flags = model.type_def(id).flags;
    if flags.contains(TypeFlags::ABSTRACT) && !flags.contains(TypeFlags::STATIC) {
        return Ok(Vec::new());
    }
    let mut tests = tests_of(class, control)?;
    let is_marked = !tests.is_empty() && by_attribute(class, control)?.is_some();
    let is_generic = !model.type_def(id).type_params.is_empty();
    tests.retain(|(test, found)| match found.framework {
        Framework::XUnit => !is_generic,
        Framework::NUnit => is_marked || !is_generic,
        Framework::MSTest => is_marked && !is_generic,
        Framework::TUnit => is_marked || test.member().is_some_and(|test| model.member(test).owner == id),
    });
    Ok(tests)
}

/// Whether NUnit puts arguments or type arguments in the names of the class's tests.
pub(super) fn is_parameterized(class: Entity, control: &Control) -> Result<bool, AnalysisError> {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return Ok(false) };
    let takes_arguments = model.members(id).any(|member| {
        model.member(member).kind == MemberKind::Constructor && !model.signature(member).parameters.is_empty()
    });
    if takes_arguments || !model.type_def(id).type_params.is_empty() {
        return Ok(true);
    }
    for place in class.places() {
        if marks(class.snapshot, place, control)?.iter().any(|mark| mark.attribute == "TestFixtureSource") {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The classes of the test projects, by each of their base classes.
pub(super) struct Classes<'s> {
    snapshot: &'s Snapshot,
    heirs: FxHashMap<Symbol, Vec<TypeId>>,
}

impl<'s> Classes<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let model = snapshot.model();
        let tested = model.compilation_ids().filter(|&id| inputs_of(snapshot, id).is_test_project);
        let classes: Vec<_> = tested.flat_map(|id| model.source_types(id, |name| !name.is_empty())).collect();
        let bases_of = |class| lineage(model, class).skip(1).map(move |base| (model.home(Symbol::Type(base)), class));
        let pairs: Vec<_> = classes.into_par_iter().flat_map_iter(bases_of).collect();
        let mut heirs: FxHashMap<_, Vec<_>> = FxHashMap::default();
        pairs.into_iter().for_each(|(base, class)| heirs.entry(base).or_default().push(class));
        Self { snapshot, heirs }
    }

    /// A class, and those that derive from it.
    pub fn family(&self, class: Entity<'s>) -> Vec<Entity<'s>> {
        let heirs = class.variants().into_iter().filter_map(|variant| self.heirs.get(&variant)).flatten();
        distinct([class].into_iter().chain(heirs.map(|&id| Entity::new(self.snapshot, Symbol::Type(id)))))
    }
}

/// Every class of the compilation that declares an entity.
pub(super) fn classes_beside(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let model = entity.model();
    let types = entity.compilation().into_iter().flat_map(|id| model.source_types(id, |name| !name.is_empty()));
    types.filter(|&id| model.type_def(id).kind == TypeKind::Class).map(|id| entity.related(Symbol::Type(id))).collect()
}
