//! The way back from an entity to a selector: the text by which a caller can ask about it.

use sharpsight_semantic::{MemberId, Model, Qualify, Symbol, TypeId};
use sharpsight_workspace::Snapshot;

use super::by_name::Selector;
use crate::entity::Entity;

/// Working out a shortest selector costs several searches, so only the candidates that are shown
/// get one.
const SHORTENED_CANDIDATES: usize = 20;

/// How a selector is matched: forgivingly for a question, or strictly for an edit.
pub(super) type Matching = for<'s> fn(&Selector, &'s Snapshot) -> Vec<Entity<'s>>;

impl Entity<'_> {
    /// Its parameter list, as a selector spells it.
    pub fn parameter_types(&self) -> String {
        self.parameters(Qualify::Types)
    }

    /// `Cart.Add`, with what it takes to tell it from its namesakes: outer names, and its
    /// parameters. This searches nothing, so it is cheap enough for every row of an answer.
    pub fn selector(&self) -> String {
        let model = self.model();
        let Some(owner) = model.owner_of(self.symbol) else { return self.short_name() };
        let segments = self.segments(Qualify::Types);
        let own_segments = usize::from(self.member().is_some());
        let type_path = &segments[..segments.len() - own_segments];

        let count = self.longest_shared_ending(owner, type_path) + 1 + own_segments;
        let name = segments[segments.len().saturating_sub(count)..].join(".");
        match self.member() {
            Some(id) if namesakes_in(model, owner, id) > 1 => name + &self.parameter_types(),
            _ => name,
        }
    }

    /// How many names at the end of its type's `path` are also those of a type that it could be
    /// confused with. Between `Shop.Orders.Cart` and `Admin.Orders.Cart` that is two.
    fn longest_shared_ending(&self, owner: TypeId, path: &[String]) -> usize {
        let model = self.model();
        let name = model.type_def(owner).name;
        if name.is_empty() {
            return 0;
        }
        let mut longest = 0;
        for compilation in model.compilation_ids() {
            for rival in model.source_types(compilation, |other| other == name) {
                let lacks_member = |id| namesakes_in(model, rival, id) == 0;
                if rival == owner || self.member().is_some_and(lacks_member) {
                    continue;
                }
                let other = self.related(Symbol::Type(rival)).segments(Qualify::Types);
                // The same path is the same type in another framework.
                if other != path {
                    let pairs = other.iter().rev().zip(path.iter().rev());
                    longest = longest.max(pairs.take_while(|(a, b)| a == b).count());
                }
            }
        }
        longest
    }
}

/// How many members of a type would be written like `like` if their parameters were left out.
fn namesakes_in(model: &Model, ty: TypeId, like: MemberId) -> usize {
    let own = model.member(like);
    let is_namesake = |&id: &MemberId| {
        let other = model.member(id);
        other.name == own.name
            && other.type_params.len() == own.type_params.len()
            && other.is_explicit_implementation == own.is_explicit_implementation
            && model.defining_part(id) == id
    };
    // Only these are found by their own names, which is much quicker in a large type.
    use sharpsight_semantic::MemberKind::{Event, Field, Method, Property};
    if matches!(own.kind, Event | Field | Method | Property) && !own.is_explicit_implementation {
        return model.members_named(ty, own.name).into_iter().filter(is_namesake).count();
    }
    model.members(ty).filter(is_namesake).count()
}

/// The candidates of an error, as selectors for a question.
pub(super) fn selectors(entities: &[Entity]) -> Vec<String> {
    selectors_under(Selector::matches, entities)
}

/// A selector for each entity. Types come before members, and other code before tests.
pub(super) fn selectors_under(matching: Matching, entities: &[Entity]) -> Vec<String> {
    let mut entities = entities.to_vec();
    entities.sort_by_cached_key(|entity| {
        (!entity.is_type(), entity.location().is_some_and(|at| at.in_test))
    });
    let (shown, others) = entities.split_at(entities.len().min(SHORTENED_CANDIDATES));
    let shortened = shown.iter().map(|entity| shortest_selector(matching, entity));
    shortened.chain(others.iter().map(Entity::full_name)).collect()
}

/// The shortest spelling that selects this entity alone; a member's always names its type. If no
/// name does, it is the entity's id, or else its place.
fn shortest_selector(matching: Matching, entity: &Entity) -> String {
    let segments = entity.segments(Qualify::Types);
    let parameter_lists =
        [String::new(), entity.parameters(Qualify::Types), entity.parameters(Qualify::Namespaces)];
    let fewest = if entity.member().is_some() { 2 } else { 1 };
    let mut spellings = Vec::new();
    for count in fewest..=segments.len() {
        let ending = segments[segments.len() - count..].join(".");
        spellings.extend(parameter_lists.iter().map(|list| format!("{ending}{list}")));
    }
    spellings.sort_by_key(String::len);
    spellings.dedup();
    spellings.extend(entity.id());

    if let Some(found) = spellings.into_iter().find(|it| selects_only(matching, it, entity)) {
        return found;
    }
    entity.location().map_or_else(|| entity.full_name(), |at| at.to_string())
}

fn selects_only(matching: Matching, written: &str, entity: &Entity) -> bool {
    let Some(selector) = Selector::parse(written) else { return false };
    let [only] = matching(&selector, entity.snapshot)[..] else { return false };
    only.variants().contains(&entity.symbol)
        || (only.assembly().is_some() && only.id() == entity.id())
}
