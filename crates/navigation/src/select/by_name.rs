//! Finds the symbols that a documentation id or a spelling names.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{Access, MemberId, MemberKind, Model, Name, Qualify, Symbol, TypeId};
use sharpsight_workspace::Snapshot;

use super::best;
use super::spelling::{Looseness, Spelling};
use crate::entity::{Entity, distinct, name_of};
use crate::error::nearest;
use crate::scope::Scope;

const MAX_NEAR_MISSES: usize = 10;

pub(super) struct Selector {
    /// For a documentation id, only the names in it.
    spelling: Spelling,
    id: Option<String>,
}

impl Selector {
    pub fn parse(written: &str) -> Option<Self> {
        let [b'N' | b'T' | b'M' | b'P' | b'F' | b'E', b':', first, ..] = written.as_bytes() else {
            return Some(Self::spelled(Spelling::parse(written)?));
        };
        if *first == b':' {
            return None;
        }
        let path = written[2..].split(['(', '~']).next()?;
        // An explicit implementation's interface is part of its name, with `#` for each dot.
        let (path, name) =
            path.rsplit_once('.').map_or((None, path), |(path, name)| (Some(path), name));
        let name = name
            .rsplit_once('#')
            .filter(|(interface, _)| !interface.is_empty())
            .map_or(name, |(_, name)| name);
        let spelling = Spelling::parse(&format!(
            "@{}",
            path.into_iter().chain([name]).collect::<Vec<_>>().join(".")
        ))?;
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

    pub fn name(&self) -> &str {
        self.spelling.name()
    }

    /// The name of the type that is written before the last name.
    fn qualifier(&self) -> Option<&str> {
        self.spelling.segments.iter().rev().nth(1).map(|segment| segment.name.as_str())
    }

    /// The best matches of the first place to have any. Source comes before assemblies.
    pub fn matches<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let searches: [&dyn Fn() -> Vec<Entity<'s>>; 5] = [
            &|| self.best_of(snapshot, self.declared(snapshot)),
            &|| {
                self.best_of(
                    snapshot,
                    self.qualifier().map(|_| self.members_anywhere(snapshot)).unwrap_or_default(),
                )
            },
            &|| self.best_of(snapshot, self.namespaces(snapshot.model())),
            &|| self.best_of(snapshot, self.compiled(snapshot.model())),
            &|| self.inherited(snapshot),
        ];
        searches.iter().map(|search| search()).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Every type and member in source that it may name. Nothing is preferred for its arity or for
    /// having the whole name, and nothing is inherited: `Parse` names both `Parse` and `Parse<T>`.
    pub fn declarations<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let fitting = |candidates: Vec<Symbol>| {
            let entities = candidates.into_iter().map(|symbol| Entity::new(snapshot, symbol));
            let scored = entities
                .filter_map(|entity| Some((self.score(&entity)?.0.loose_parameters, entity)));
            distinct(best(scored.collect()))
        };
        let found = fitting(self.declared(snapshot));
        if found.is_empty() && self.qualifier().is_some() {
            fitting(self.members_anywhere(snapshot))
        } else {
            found
        }
    }

    fn best_of<'s>(&self, snapshot: &'s Snapshot, candidates: Vec<Symbol>) -> Vec<Entity<'s>> {
        let scored = candidates
            .into_iter()
            .map(|symbol| Entity::new(snapshot, symbol))
            .filter_map(|entity| Some((self.score(&entity)?, entity)));
        distinct(best(scored.collect()))
    }

    /// Smaller is better: a closer match, then a whole name over an ending, then a symbol's own
    /// name over its other one.
    fn score(&self, entity: &Entity) -> Option<(Looseness, bool, bool)> {
        if self.id.is_some() {
            return (entity.id() == self.id).then(Default::default);
        }
        let segments = entity.segments(Qualify::Namespaces);
        let full =
            Spelling::parse(&(segments.join(".") + &entity.parameters(Qualify::Namespaces)))?;
        let member = entity.member().map(|id| entity.model().member(id));
        let is_constructor = member
            .is_some_and(|member| member.kind == MemberKind::Constructor && !member.is_static());
        let mut other = full.clone();
        let has_other_name = match member {
            // `Cart(int)` creates; `Cart` alone is the type.
            _ if is_constructor && self.spelling.parameters.is_some() => {
                other.segments.pop().is_some()
            }
            _ if is_constructor && self.spelling.segments.len() == 1 => return None,
            // `Cart.Dispose` may be `Cart.IDisposable.Dispose`.
            Some(member) if member.is_explicit_implementation => {
                other.segments.drain(segments.len() - 1..full.segments.len() - 1).count() > 0
            }
            _ => false,
        };
        let score = |name: &Spelling, is_other: bool| {
            Some((
                self.spelling.looseness(name)?,
                name.segments.len() > self.spelling.segments.len(),
                is_other || is_constructor,
            ))
        };
        score(&other, true).filter(|_| has_other_name).into_iter().chain(score(&full, false)).min()
    }

    /// Whether a member could have the last name, judged without binding anything.
    fn may_name(&self, model: &Model, id: MemberId) -> bool {
        let (member, name) = (model.member(id), self.spelling.name());
        member.name == name
            || match member.kind {
                MemberKind::Constructor => {
                    name == "#cctor" || model.type_def(member.owner).name == name
                }
                MemberKind::Indexer => name == "this",
                MemberKind::Operator | MemberKind::Conversion => name.contains("operator "),
                _ => false,
            }
    }

    fn members_of(&self, model: &Model, owner: TypeId) -> Vec<Symbol> {
        let owners = [owner].into_iter().chain(model.extension_blocks(owner).iter().copied());
        let members =
            owners.flat_map(|owner| model.members(owner)).filter(|&id| self.may_name(model, id));
        // The static method behind a member of an extension block has the same name and place.
        let is_shadow = |&id: &MemberId| {
            model.member(id).is_synthesized()
                && !model.extension_blocks(model.member(id).owner).is_empty()
        };
        members.filter(|id| !is_shadow(id)).map(Symbol::Member).collect()
    }

    fn declared(&self, snapshot: &Snapshot) -> Vec<Symbol> {
        let model = snapshot.model();
        let mut found: Vec<_> =
            source_types(model, self.spelling.name()).map(Symbol::Type).collect();
        match self.qualifier() {
            Some(qualifier) => {
                // `Shop.Cart(int)` is a constructor of the last name, not a member of the one
                // before.
                let owners =
                    source_types(model, qualifier).chain(source_types(model, self.spelling.name()));
                found.extend(owners.flat_map(|owner| self.members_of(model, owner)));
            }
            None => found.extend(self.members_anywhere(snapshot)),
        }
        found
    }

    fn members_anywhere(&self, snapshot: &Snapshot) -> Vec<Symbol> {
        let (model, name) = (snapshot.model(), self.spelling.name());
        let word = if name.contains("operator ") { "operator" } else { name };
        let files = Scope::everything(snapshot)
            .files()
            .into_par_iter()
            .filter(|&file| snapshot.outline(file).may_mention(word));
        let is_written = |symbol: &Symbol| match *symbol {
            Symbol::Member(id) => {
                !model.member(id).is_synthesized()
                    || matches!(
                        model.member(id).kind,
                        MemberKind::Property | MemberKind::Constructor
                    )
            }
            _ => true,
        };
        files
            .flat_map_iter(|file| {
                model.types_in(file).flat_map(|(owner, _)| self.members_of(model, owner))
            })
            .filter(is_written)
            .collect()
    }

    fn namespaces(&self, model: &Model) -> Vec<Symbol> {
        let all: FxHashSet<_> =
            model.compilation_ids().flat_map(|id| model.source_namespaces(id)).collect();
        all.into_iter()
            .filter(|name| name.ends_with(self.spelling.name()))
            .map(Symbol::Namespace)
            .collect()
    }

    /// The public types of assemblies that have one of the written names, and the types nested in
    /// those.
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
            types.extend(
                model.nested_types(outer).filter(|&id| is_written(model.type_def(id).name)),
            );
            next += 1;
        }
        types
    }

    fn compiled(&self, model: &Model) -> Vec<Symbol> {
        let with_members =
            |id: TypeId| [Symbol::Type(id)].into_iter().chain(self.members_of(model, id));
        self.compiled_types(model).into_iter().flat_map(with_members).collect()
    }

    /// `Derived.Member`, where a base declares the member.
    fn inherited<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let model = snapshot.model();
        let (Some(_), None) = (self.qualifier(), &self.id) else { return Vec::new() };
        let (path, name) = self.spelling.segments.split_at(self.spelling.segments.len() - 1);
        let container =
            Self::spelled(Spelling { segments: path.to_vec(), parameters: None, ..self.spelling });
        let member = Self::spelled(Spelling {
            segments: name.to_vec(),
            is_rooted: false,
            ..self.spelling.clone()
        });
        let is_inherited = |symbol: &Symbol| matches!(*symbol, Symbol::Member(id) if model.member(id).access != Access::Private);
        let nearest_of = |derived: Entity<'s>| {
            let Symbol::Type(id) = derived.symbol else { return None };
            let bases = model
                .self_and_supertypes(model.instance_type(id))
                .filter_map(|ty| model.definition(ty));
            let candidates = bases.map(|base| {
                member.members_of(model, base).into_iter().filter(is_inherited).collect()
            });
            candidates
                .map(|symbols| member.best_of(snapshot, symbols))
                .find(|found| !found.is_empty())
        };
        distinct(container.matches(snapshot).into_iter().filter_map(nearest_of).flatten())
    }

    /// What a caller may have meant: other overloads, like-named members of the written type, or
    /// like names anywhere.
    pub fn near_misses<'s>(&self, snapshot: &'s Snapshot) -> Vec<Entity<'s>> {
        let (model, name) = (snapshot.model(), self.spelling.name());
        let owners: Vec<_> = match self.qualifier() {
            Some(qualifier) => {
                let compiled = self
                    .compiled_types(model)
                    .into_iter()
                    .filter(|&id| model.type_def(id).name == qualifier);
                source_types(model, qualifier).chain(compiled).collect()
            }
            None => Vec::new(),
        };
        let overloads = || owners.iter().flat_map(|&owner| self.members_of(model, owner)).collect();
        let alike = |symbols: Vec<Symbol>| {
            let names: FxHashSet<_> =
                symbols.iter().map(|&symbol| name_of(model, symbol).as_str()).collect();
            let names = nearest(name, names.into_iter());
            let named = |near: &str| {
                distinct(
                    symbols
                        .iter()
                        .filter(|&&symbol| name_of(model, symbol) == near)
                        .map(|&symbol| Entity::new(snapshot, symbol)),
                )
            };
            names.into_iter().flat_map(named).collect()
        };
        let everything = || {
            let files = Scope::everything(snapshot).files().into_par_iter();
            files
                .flat_map_iter(|file| model.declarations(file))
                .map(|declaration| declaration.symbol)
                .collect()
        };
        let searches: [&dyn Fn() -> Vec<Entity<'s>>; 3] = [
            &|| distinct(Vec::into_iter(overloads()).map(|symbol| Entity::new(snapshot, symbol))),
            &|| {
                alike(
                    owners
                        .iter()
                        .flat_map(|&owner| model.members(owner))
                        .map(Symbol::Member)
                        .collect(),
                )
            },
            &|| alike(everything()),
        ];
        let mut found = searches
            .iter()
            .map(|search| search())
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        found.truncate(MAX_NEAR_MISSES);
        found
    }
}

fn source_types<'m>(model: &'m Model, name: &'m str) -> impl Iterator<Item = TypeId> + 'm {
    let name = Name::from(name);
    model
        .compilation_ids()
        .flat_map(move |id| model.source_types(id, move |declared| declared == name))
}
