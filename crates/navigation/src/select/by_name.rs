//! Finds the symbols that a documentation id or a spelling names.
//!
//! Each search has two steps. Cheap tests on names gather some symbols, and
//! [`Selector::score`] then spells each of those in full and compares it with what was written.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{Access, MemberId, MemberKind, Model, Name, Qualify, Symbol, TypeId};
use sharpsight_workspace::Snapshot;

use super::best;
use super::spelling::{Looseness, Spelling};
use crate::entity::{Entity, EntityKind, distinct, name_of};
use crate::nearest::nearest;
use crate::scope::Scope;

const MAX_NEAR_MISSES: usize = 10;

/// A name or a documentation id, as a caller wrote it.
pub(super) struct Selector {
    /// For a documentation id, this has only the names in it.
    spelling: Spelling,
    id: Option<String>,
}

/// How well a selector names an entity. Smaller is better, and earlier fields weigh more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    looseness: Looseness,
    /// Whether the selector is only an ending of the name, as `Cart` is of `Shop.Cart`.
    is_ending: bool,
    /// Whether the entity is a constructor, or matched by [its other name](Selector::other_name).
    /// So `Shop.Cart` is the type before it is anything else.
    is_indirect: bool,
}

impl Selector {
    pub fn parse(written: &str) -> Option<Self> {
        match written.as_bytes() {
            [b'N' | b'T' | b'M' | b'P' | b'F' | b'E', b':', b':', ..] => None,
            [b'N' | b'T' | b'M' | b'P' | b'F' | b'E', b':', _, ..] => Self::parse_id(written),
            _ => Some(Self::spelled(Spelling::parse(written)?)),
        }
    }

    /// Reads an id such as `M:Shop.Cart.Add(System.Int32)`.
    fn parse_id(written: &str) -> Option<Self> {
        let dotted = written["M:".len()..].split(['(', '~']).next()?;
        let (path, name) = dotted.split_at(dotted.rfind('.').map_or(0, |dot| dot + 1));
        // An explicit implementation's name has its interface: `System#IDisposable#Dispose`.
        let name = match name.rsplit_once('#') {
            Some((interface, own)) if !interface.is_empty() => own,
            _ => name,
        };
        // The `@` keeps a namespace that is named like a keyword from being read as one.
        let spelling = Spelling::parse(&format!("@{path}{name}"))?;
        Some(Self { id: Some(written.replace(' ', "")), ..Self::spelled(spelling) })
    }

    fn spelled(mut spelling: Spelling) -> Self {
        if let [.., owner, member] = &mut spelling.segments[..]
            && member.name == "#ctor"
        {
            member.name.clone_from(&owner.name);
        }
        Self { spelling, id: None }
    }

    /// The last name: `Add` for `Shop.Cart.Add(int)`.
    pub fn name(&self) -> &str {
        self.spelling.name()
    }

    /// The name before the last: `Cart` for `Shop.Cart.Add(int)`.
    fn qualifier(&self) -> Option<&str> {
        self.spelling.segments.iter().rev().nth(1).map(|segment| segment.name.as_str())
    }

    /// The best matches from the first of these to have any: the source's types and members, its
    /// namespaces, compiled types and members, and inherited members.
    pub fn matches<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let model = snapshot.model();
        let mut found = self.in_source(snapshot, |symbols| self.best_of(snapshot, symbols));
        if found.is_empty() {
            found = self.best_of(snapshot, self.namespaces(model));
        }
        if found.is_empty() {
            found = self.best_of(snapshot, self.compiled(model));
        }
        if found.is_empty() {
            found = self.inherited(snapshot);
        }
        found
    }

    /// Every type and member in source that it may name. Nothing is preferred for its arity or for
    /// having the whole name, and nothing is inherited: `Parse` names both `Parse` and `Parse<T>`.
    pub fn declarations<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        self.in_source(snapshot, |symbols| {
            self.best_by(snapshot, symbols, |score| score.looseness.loose_parameters)
        })
    }

    /// What `choose` keeps of the source's types and members that have the last name.
    fn in_source<'s>(
        &self,
        snapshot: &'s Snapshot,
        choose: impl Fn(Vec<Symbol>) -> Vec<Entity<'s>>,
    ) -> Vec<Entity<'s>> {
        let found = choose(self.declared(snapshot));
        // The qualifier need not be the member's type: in `Cart.IDisposable.Dispose` it is not.
        if found.is_empty() && self.qualifier().is_some() {
            return choose(self.members_anywhere(snapshot));
        }
        found
    }

    fn best_of<'s>(&self, snapshot: &'s Snapshot, symbols: Vec<Symbol>) -> Vec<Entity<'s>> {
        self.best_by(snapshot, symbols, |score| score)
    }

    /// The symbols that it names, and whose scores are least by some measure.
    fn best_by<'s, M: Ord + Copy>(
        &self,
        snapshot: &'s Snapshot,
        symbols: Vec<Symbol>,
        measure: impl Fn(Score) -> M,
    ) -> Vec<Entity<'s>> {
        let entities = symbols.into_iter().map(|symbol| Entity::new(snapshot, symbol));
        let scored = entities.filter_map(|entity| Some((measure(self.score(&entity)?), entity)));
        distinct(best(scored.collect()))
    }

    /// How well it names an entity, if it does.
    fn score(&self, entity: &Entity) -> Option<Score> {
        if self.id.is_some() {
            let is_its = entity.id() == self.id || entity.id_with_result() == self.id;
            return is_its.then_some(Score::default());
        }
        let is_constructor = is_instance_constructor(entity);
        // `Cart` alone is the type.
        if is_constructor && self.spelling.parameters.is_none() && self.qualifier().is_none() {
            return None;
        }
        let segments = entity.segments(Qualify::Namespaces);
        let full =
            Spelling::parse(&(segments.join(".") + &entity.parameters(Qualify::Namespaces)))?;
        let score_as = |name: &Spelling, is_indirect| {
            Some(Score {
                looseness: self.spelling.looseness(name)?,
                is_ending: name.segments.len() > self.spelling.segments.len(),
                is_indirect,
            })
        };
        let other = self.other_name(entity, &full, segments.len() - 1);
        let by_other_name = other.and_then(|other| score_as(&other, true));
        by_other_name.into_iter().chain(score_as(&full, is_constructor)).min()
    }

    /// A shorter name that also selects a member: `Cart(int)` for the constructor `Cart.Cart(int)`,
    /// and `Cart.Dispose` for `Cart.IDisposable.Dispose`. The first `type_segments` of its `full`
    /// spelling are those of its type.
    fn other_name(
        &self,
        entity: &Entity,
        full: &Spelling,
        type_segments: usize,
    ) -> Option<Spelling> {
        let member = entity.model().member(entity.member()?);
        let last = full.segments.len() - 1;
        let left_out = if is_instance_constructor(entity) && self.spelling.parameters.is_some() {
            last..last + 1
        } else if member.is_explicit_implementation && type_segments < last {
            type_segments..last
        } else {
            return None;
        };
        let mut other = full.clone();
        other.segments.drain(left_out);
        Some(other)
    }

    /// Whether a member could have the last name, judged without binding anything.
    fn may_name(&self, model: &Model, id: MemberId) -> bool {
        let (member, name) = (model.member(id), self.name());
        if member.name == name {
            return true;
        }
        match member.kind {
            MemberKind::Constructor => {
                name == "#cctor" || model.type_def(member.owner).name == name
            }
            MemberKind::Indexer => name == "this",
            MemberKind::Operator | MemberKind::Conversion => name.contains("operator "),
            _ => false,
        }
    }

    /// The members of a type and of its extension blocks that could have the last name.
    fn members_of(&self, model: &Model, owner: TypeId) -> Vec<Symbol> {
        // The static method behind a member of an extension block has the same name and place.
        let is_behind_extension = |id: MemberId| {
            let member = model.member(id);
            member.is_synthesized() && !model.extension_blocks(member.owner).is_empty()
        };
        let owners = [owner].into_iter().chain(model.extension_blocks(owner).iter().copied());
        owners
            .flat_map(|owner| model.members(owner))
            .filter(|&id| self.may_name(model, id) && !is_behind_extension(id))
            .map(Symbol::Member)
            .collect()
    }

    /// The source's types with the last name, and its members that could have it. A qualifier
    /// narrows the members to those of the types that it names.
    fn declared(&self, snapshot: &Snapshot) -> Vec<Symbol> {
        let model = snapshot.model();
        let mut found: Vec<_> = source_types(model, self.name()).map(Symbol::Type).collect();
        match self.qualifier() {
            Some(qualifier) => {
                // `Shop.Cart(int)` is a constructor of the last name, not a member of the one
                // before.
                let owners = source_types(model, qualifier).chain(source_types(model, self.name()));
                found.extend(owners.flat_map(|owner| self.members_of(model, owner)));
            }
            None => found.extend(self.members_anywhere(snapshot)),
        }
        found
    }

    /// The members that could have the last name, in any type of the source.
    fn members_anywhere(&self, snapshot: &Snapshot) -> Vec<Symbol> {
        let model = snapshot.model();
        let word = if self.name().contains("operator ") { "operator" } else { self.name() };
        // A record's positional properties and a primary constructor are written, in their way.
        // The `Equals` of every record would only crowd the answer.
        let is_written = |symbol: &Symbol| {
            let Symbol::Member(id) = *symbol else { return true };
            let member = model.member(id);
            !member.is_synthesized()
                || matches!(member.kind, MemberKind::Property | MemberKind::Constructor)
        };
        let files = Scope::everything(snapshot).files().into_par_iter();
        files
            .filter(|&file| snapshot.outline(file).may_mention(word))
            .flat_map_iter(|file| model.types_in(file))
            .flat_map_iter(|(owner, _)| self.members_of(model, owner))
            .filter(is_written)
            .collect()
    }

    fn namespaces(&self, model: &Model) -> Vec<Symbol> {
        let all: FxHashSet<_> =
            model.compilation_ids().flat_map(|id| model.source_namespaces(id)).collect();
        all.into_iter().filter(|name| name.ends_with(self.name())).map(Symbol::Namespace).collect()
    }

    /// The compiled types that have one of the written names, and their members that could have
    /// the last.
    fn compiled(&self, model: &Model) -> Vec<Symbol> {
        let mut found = Vec::new();
        for id in self.compiled_types(model) {
            found.push(Symbol::Type(id));
            found.extend(self.members_of(model, id));
        }
        found
    }

    /// The public types of assemblies that have one of the written names, and the types nested in
    /// those that have one too.
    fn compiled_types(&self, model: &Model) -> Vec<TypeId> {
        let is_written =
            |name: Name| self.spelling.segments.iter().any(|segment| name == segment.name.as_str());
        let compilations: Vec<_> = model.compilation_ids().collect();
        let mut types: Vec<_> = compilations
            .into_par_iter()
            .flat_map_iter(|id| model.referenced_types(id, |_, name| is_written(name)))
            .collect();
        let mut seen = FxHashSet::default();
        types.retain(|&id| seen.insert(id));
        let mut next = 0;
        while let Some(&outer) = types.get(next) {
            next += 1;
            let nested = model.nested_types(outer);
            types.extend(nested.filter(|&id| is_written(model.type_def(id).name)));
        }
        types
    }

    /// What `Derived.Member` means where a base declares the member.
    fn inherited<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        if self.id.is_some() || self.qualifier().is_none() {
            return Vec::new();
        }
        let (path, name) = self.spelling.segments.split_at(self.spelling.segments.len() - 1);
        let container =
            Self::spelled(Spelling { segments: path.to_vec(), parameters: None, ..self.spelling });
        let member = Self::spelled(Spelling {
            segments: name.to_vec(),
            parameters: self.spelling.parameters.clone(),
            is_rooted: false,
        });
        let types = container.matches(snapshot);
        distinct(types.into_iter().flat_map(|derived| member.in_nearest_base(derived)))
    }

    /// The members that it names in the first of a type's supertypes to have any.
    fn in_nearest_base<'s>(&self, derived: Entity<'s>) -> Vec<Entity<'s>> {
        let model = derived.model();
        let Symbol::Type(id) = derived.symbol else { return Vec::new() };
        for ty in model.self_and_supertypes(model.instance_type(id)) {
            let Some(base) = model.definition(ty) else { continue };
            let mut members = self.members_of(model, base);
            members.retain(|&symbol| {
                matches!(symbol, Symbol::Member(id) if model.member(id).access != Access::Private)
            });
            let found = self.best_of(derived.snapshot, members);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// What a caller may have meant: other overloads, or else like-named members of the written
    /// type, or else like names anywhere.
    pub fn near_misses<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let model = snapshot.model();
        let mut owners = Vec::new();
        if let Some(qualifier) = self.qualifier() {
            owners.extend(source_types(model, qualifier));
            let compiled = self.compiled_types(model).into_iter();
            owners.extend(compiled.filter(|&id| model.type_def(id).name == qualifier));
        }

        let overloads = owners.iter().flat_map(|&owner| self.members_of(model, owner));
        let mut found = distinct(overloads.map(|symbol| Entity::new(snapshot, symbol)));
        if found.is_empty() {
            let members = owners.iter().flat_map(|&owner| model.members(owner));
            found = self.named_alike(snapshot, members.map(Symbol::Member).collect());
        }
        if found.is_empty() {
            let files = Scope::everything(snapshot).files().into_par_iter();
            let declarations = files.flat_map_iter(|file| model.declarations(file));
            found = self.named_alike(snapshot, declarations.map(|it| it.symbol).collect());
        }
        found.truncate(MAX_NEAR_MISSES);
        found
    }

    /// Those of the symbols whose names are nearest to the last name, best first.
    fn named_alike<'s>(&self, snapshot: &'s Snapshot, symbols: Vec<Symbol>) -> Vec<Entity<'s>> {
        let name = |symbol: Symbol| name_of(snapshot.model(), symbol).as_str();
        let names: FxHashSet<_> = symbols.iter().copied().map(name).collect();
        let mut found = Vec::new();
        for near in nearest(self.name(), names.into_iter()) {
            let named = symbols.iter().filter(|&&symbol| name(symbol) == near);
            found.extend(distinct(named.map(|&symbol| Entity::new(snapshot, symbol))));
        }
        found
    }
}

fn is_instance_constructor(entity: &Entity) -> bool {
    entity.kind() == EntityKind::Constructor && !entity.is_static()
}

/// The source's types of a simple name, in every compilation.
fn source_types<'m>(model: &'m Model, name: &'m str) -> impl Iterator<Item = TypeId> + 'm {
    let name = Name::from(name);
    model
        .compilation_ids()
        .flat_map(move |id| model.source_types(id, move |declared| declared == name))
}
