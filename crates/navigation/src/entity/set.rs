//! Tells whether two symbols are the same entity, and keeps sets of entities.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{Model, Name, Symbol};

use super::{Entity, canonical, name_of};

/// The keys of two symbols are equal exactly if they are the same declaration in the same
/// compilation, or the same compiled API.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Source(Symbol),
    /// The documentation id, since each framework has its own assembly for `System.String`.
    Compiled(String),
}

impl Key {
    pub fn of(model: &Model, symbol: Symbol) -> Self {
        if model.owner_of(symbol).is_some_and(|owner| !model.is_source(owner)) {
            Self::Compiled(model.doc_id(symbol).unwrap_or_default())
        } else {
            Self::Source(canonical(model, symbol))
        }
    }
}

/// Some entities, each with all its [variants](Entity::variants), to test symbols against.
#[derive(Default)]
pub struct EntitySet {
    /// Most symbols are turned away by their name, which saves working out their key.
    names: FxHashSet<Name>,
    keys: FxHashSet<Key>,
}

impl EntitySet {
    pub fn of(entity: Entity) -> Self {
        Self::from_iter([entity])
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.names.iter().copied()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter()
    }

    /// Adds an entity, and returns whether it was new.
    pub fn insert(&mut self, entity: Entity) -> bool {
        let model = entity.model();
        if self.contains(model, entity.symbol) {
            return false;
        }
        self.names.insert(name_of(model, entity.symbol));
        self.keys.extend(entity.variants().into_iter().map(|variant| Key::of(model, variant)));
        true
    }

    /// Whether a symbol, from any compilation, stands for one of the entities.
    pub fn contains(&self, model: &Model, symbol: Symbol) -> bool {
        self.names.contains(&name_of(model, symbol)) && self.keys.contains(&Key::of(model, symbol))
    }
}

impl<'s> FromIterator<Entity<'s>> for EntitySet {
    fn from_iter<I: IntoIterator<Item = Entity<'s>>>(entities: I) -> Self {
        let mut set = Self::default();
        for entity in entities {
            set.insert(entity);
        }
        set
    }
}

/// Lists each entity once, in an order that is the same in every run.
pub fn distinct<'s>(entities: impl IntoIterator<Item = Entity<'s>>) -> Vec<Entity<'s>> {
    let mut entities: Vec<_> = entities.into_iter().collect();
    entities
        .sort_by_cached_key(|entity| (entity.sort_key(), entity.compilation(), entity.assembly()));
    let mut seen = EntitySet::default();
    entities.retain(|&entity| seen.insert(entity));
    entities
}
