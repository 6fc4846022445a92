//! How an entity relates to generated code.

use sharpsight_generators::Generator;
use sharpsight_semantic::{MemberKind, Place, Symbol};

use super::Entity;

impl<'s> Entity<'s> {
    /// Whether only a model of a generator declares it.
    pub fn is_modelled(&self) -> bool {
        let places = self.places();
        !places.is_empty() && places.iter().all(|&place| self.is_in_model(place))
    }

    /// Whether it is modelled, and no written text gives rise to it, as for a polyfill.
    pub fn stems_from_nothing(&self) -> bool {
        let stems_from_source =
            |place: &Place| self.snapshot.source(place.file).stems_from_source();
        self.is_modelled() && !self.places().iter().any(stems_from_source)
    }

    /// Whether it is a private part of a model, such as a hook that nobody implements. Those are
    /// many, and seldom meant.
    pub fn is_plumbing(&self) -> bool {
        self.is_private() && self.is_modelled()
    }

    /// Whether nothing written stands for it, and so it is shown in a generated file.
    pub fn is_only_generated(&self) -> bool {
        self.location().is_some_and(|location| location.is_generated)
    }

    pub(crate) fn is_in_model(&self, place: Place) -> bool {
        self.snapshot.source(place.file).derivation.is_some()
    }

    /// The member from which a generator derives this one: the field behind an observable property
    /// and its hooks, or the method behind a command.
    pub fn generated_from(&self) -> Option<Self> {
        let (model, id) = (self.model(), self.member()?);
        let place = model.place(id)?;
        let source = self.snapshot.derived_from(place.file, self.name_offset(place))?;
        let is_there = |&other: &_| {
            model.place(other).is_some_and(|it| {
                (it.file, it.node, it.declarator) == (source.file, source.node, source.declarator)
            })
        };
        let source = model.members(model.member(id).owner).find(is_there)?;
        Some(self.related(Symbol::Member(source)))
    }

    /// The property through which a field or a method is used: its observable property, or its
    /// command.
    pub fn generated_for(&self) -> Option<Self> {
        let (model, id) = (self.model(), self.member()?);
        let member = model.member(id);
        if !matches!(member.kind, MemberKind::Field | MemberKind::Method)
            || !model.parts(member.owner).iter().any(|&part| self.is_in_model(part))
        {
            return None;
        }
        let properties =
            model.members(member.owner).filter(|&it| model.member(it).kind == MemberKind::Property);
        let mut properties = properties.map(|it| self.related(Symbol::Member(it)));
        properties.find(|it| it.generated_from().is_some_and(|source| source.symbol == self.symbol))
    }

    /// A generator whose stale or absent output may use it.
    pub fn generator_that_may_use(&self) -> Option<&'s Generator> {
        let generators = self.snapshot.generators();
        // What a model derives from is used as the model says.
        if self.is_modelled() || self.generated_for().is_some() {
            return None;
        }
        self.variants().into_iter().find_map(|symbol| generators.may_use(symbol))
    }
}
