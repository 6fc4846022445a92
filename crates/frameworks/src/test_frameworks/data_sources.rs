//! The members that give tests their cases, where an attribute names one with a string:
//! `[TestCaseSource("Rows")]`.

use rustc_hash::FxHashMap;
use sharpsight_navigation::{
    Entity, EntitySet, Location, Reference, ReferenceKind, inputs_of, name_of,
};
use sharpsight_semantic::{Place, Symbol};
use sharpsight_syntax::Kind;
use sharpsight_workspace::Snapshot;

use super::fixtures::lineage;

/// How the names of such attributes end, in all four frameworks.
const ENDINGS: [&str; 3] = ["Source", "MemberData", "DynamicData"];

/// A string in such an attribute.
struct Mention<'s> {
    /// The test or class that has the attribute.
    user: Entity<'s>,
    location: Location<'s>,
    /// All of the attribute, which may name the member's type.
    attribute: &'s str,
}

pub struct DataSources<'s> {
    /// The mentions, by the name in the string.
    by_name: FxHashMap<&'s str, Vec<Mention<'s>>>,
}

impl<'s> DataSources<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let model = snapshot.model();
        let mut sources = Self { by_name: FxHashMap::default() };
        let tested = model.compilation_ids().filter(|&id| inputs_of(snapshot, id).is_test_project);
        for class in tested.flat_map(|id| model.source_types(id, |name| !name.is_empty())) {
            for &place in model.parts(class) {
                sources.add(snapshot, Symbol::Type(class), place);
            }
            for member in model.members(class) {
                if let Some(place) = model.place(member) {
                    sources.add(snapshot, Symbol::Member(member), place);
                }
            }
        }
        sources
    }

    fn add(&mut self, snapshot: &'s Snapshot, user: Symbol, place: Place) {
        let semantics = snapshot.uncancellable_semantics();
        let of_parameters = semantics.parameter_attributes_at(user, place);
        for attribute in semantics.attributes_at(user, place).chain(of_parameters) {
            if !ENDINGS.iter().any(|ending| attribute.name().ends_with(ending)) {
                continue;
            }
            let values = attribute.arguments().map(|argument| argument.value);
            for literal in values.filter(|value| value.kind() == Kind::Literal) {
                let named = literal.text().trim_matches(['@', '"']);
                self.by_name.entry(named).or_default().push(Mention {
                    user: Entity::new(snapshot, user),
                    location: Location::new(snapshot, place.file, literal.span().start),
                    attribute: attribute.text(),
                });
            }
        }
    }

    /// The strings that name a member, as the `nameof`s that they stand for.
    pub fn naming(&self, member: Entity) -> Vec<Reference<'s>> {
        let model = member.model();
        let Some(owner) = member.member().map(|id| model.member(id).owner) else {
            return Vec::new();
        };
        let owner_name = model.type_def(owner).name;
        let is_related = |class, base| {
            let base = EntitySet::of(member.related(Symbol::Type(base)));
            lineage(model, class).any(|id| base.contains(model, Symbol::Type(id)))
        };
        let means_it = |mention: &&Mention| {
            let class = model.owner_of(mention.user.symbol);
            mention.attribute.contains(owner_name.as_str())
                || class.is_some_and(|class| is_related(class, owner) || is_related(owner, class))
        };
        let mentions =
            self.by_name.get(name_of(model, member.symbol).as_str()).into_iter().flatten();
        let reference = |mention: &Mention<'s>| Reference {
            location: mention.location,
            kind: ReferenceKind::NameOf,
            is_implicit: false,
            via: None,
            enclosing: Some(mention.user),
            is_inside_itself: false,
        };
        mentions.filter(means_it).map(reference).collect()
    }
}
