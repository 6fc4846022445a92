//! [`Selection`]: what a deletion takes, besides what was asked for.
//!
//! Implementations and unused helpers are *candidates*. All of them are assumed to go, and each that
//! something else still uses is given back, until none is. So helpers that use one another go too.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sharpsight_frameworks::{Links, Registration, find_registrations, has_telling_attribute};
use sharpsight_navigation::{
    Blindness, Entity, EntityKind, EntitySet, Family, Reference, ReferenceKind, descendants,
    direct_bases, direct_supertypes, distinct, find_references, find_references_of_each,
};
use sharpsight_semantic::{Known, Symbol};

use super::registrations::Call;
use super::{behaviour, why_not_deletable};
use crate::code::reading::Reader;
use crate::{Conflict, EditError};

/// The uses of a symbol. Those of a class include the calls of its extensions.
pub(super) struct Uses<'s> {
    pub found: Vec<Reference<'s>>,
    pub blindness: Blindness<'s>,
}

pub(super) struct Selection<'r, 's> {
    pub reader: &'r Reader<'s>,
    pub links: &'r Links<'s>,
    pub entities: Vec<Entity<'s>>,
    set: EntitySet,
    uses: RefCell<FxHashMap<Symbol, Rc<Uses<'s>>>>,
    registrations: OnceCell<Vec<Registration<'s>>>,
}

impl<'r, 's> Selection<'r, 's> {
    pub fn of(
        reader: &'r Reader<'s>,
        links: &'r Links<'s>,
        asked: &[Entity<'s>],
    ) -> Result<Self, EditError> {
        let (set, uses, registrations) = Default::default();
        let mut selection = Self { reader, links, entities: Vec::new(), set, uses, registrations };
        selection.take(asked.to_vec());
        let followers = asked.iter().flat_map(|&it| followers_of(it)).collect();
        selection.add_candidates(followers)?;
        // An override or an explicit implementation cannot stay without its base.
        let mut entities = selection.entities.clone();
        let below = asked.iter().flat_map(|&it| followers_of(it)).filter(|it| !selection.has(*it));
        entities.extend(below.filter(|&it| selection.is_left_without_base(it)));
        selection.take(entities);
        Ok(selection)
    }

    fn take(&mut self, entities: Vec<Entity<'s>>) {
        self.entities = distinct(entities);
        self.set = self.entities.iter().copied().collect();
    }

    /// Whether something goes, by itself or with a type around it.
    pub fn has(&self, entity: Entity) -> bool {
        self.set.contains(entity.model(), entity.symbol) || entity.is_within(&self.set)
    }

    /// Those that lie in no other.
    pub fn outermost(&self) -> Vec<Entity<'s>> {
        let is_inner = |it: &Entity| it.containing_type().is_some_and(|outer| self.has(outer));
        self.entities.iter().copied().filter(|it| !is_inner(it)).collect()
    }

    pub fn uses_of(&self, entity: Entity<'s>) -> Result<Rc<Uses<'s>>, EditError> {
        if let Some(known) = self.uses.borrow().get(&entity.symbol) {
            return Ok(known.clone());
        }
        self.reader.control.check().map_err(sharpsight_navigation::AnalysisError::from)?;
        let mut each = vec![find_references(entity, true, self.reader.control)?];
        for extension in
            members_of(entity).into_iter().filter(|it| it.is_extension() && !it.is_synthesized())
        {
            each.push(find_references(extension, true, self.reader.control)?);
        }
        let blindness = Blindness::merged(entity.snapshot, each.iter().map(|it| &it.blindness));
        let uses =
            Rc::new(Uses { found: each.into_iter().flat_map(|it| it.found).collect(), blindness });
        self.uses.borrow_mut().insert(entity.symbol, uses.clone());
        Ok(uses)
    }

    /// Finds the uses of many members in one pass. Such a search does not say which member a doubt
    /// is about, so its results are kept only if it has none.
    fn search_together(&self, entities: &[Entity<'s>]) -> Result<(), EditError> {
        let members: Vec<_> = entities.iter().copied().filter(|it| it.member().is_some()).collect();
        let each = find_references_of_each(&members, true, self.reader.control)?;
        if each.blindness.sites.is_empty() && each.blindness.gaps.is_empty() {
            for (member, found) in members.iter().zip(each.found) {
                let uses = Uses { found, blindness: Blindness::default() };
                self.uses.borrow_mut().insert(member.symbol, Rc::new(uses));
            }
        }
        Ok(())
    }

    /// The uses of something in the code that stays.
    pub fn outer_uses(&self, entity: Entity<'s>) -> Result<Vec<Reference<'s>>, EditError> {
        let uses = self.uses_of(entity)?;
        Ok(uses
            .found
            .iter()
            .copied()
            .filter(|it| !it.enclosing.is_some_and(|user| self.has(user)))
            .collect())
    }

    /// Those of them that the deletion cannot take along.
    fn lasting_uses(&self, entity: Entity<'s>) -> Result<Vec<Reference<'s>>, EditError> {
        let mut lasting = Vec::new();
        for reference in self.outer_uses(entity)? {
            let is_removable = matches!(reference.kind, ReferenceKind::Doc | ReferenceKind::Using)
                || entity.is_type() && Call::around(self, reference.location)?.is_some();
            if !is_removable {
                lasting.push(reference);
            }
        }
        Ok(lasting)
    }

    pub fn registrations(&self) -> Result<&[Registration<'s>], EditError> {
        if let Some(known) = self.registrations.get() {
            return Ok(known);
        }
        let found = find_registrations(self.reader.snapshot, self.reader.control)?.found;
        Ok(self.registrations.get_or_init(|| found))
    }

    pub fn uses_in_the_way(&self) -> Result<Vec<Conflict>, EditError> {
        let mut conflicts = Vec::new();
        for entity in self.outermost() {
            for reference in self.lasting_uses(entity)? {
                if let Some(message) = self.why_registered(entity, reference)? {
                    conflicts.push(Conflict::at(reference.location, message));
                    continue;
                }
                let user = reference.enclosing.map_or("this".to_owned(), |it| it.short_name());
                let verb =
                    if reference.kind == ReferenceKind::Base { "derives from" } else { "uses" };
                conflicts.push(Conflict::at(
                    reference.location,
                    format!("{user} {verb} {}", entity.short_name()),
                ));
            }
        }
        Ok(conflicts)
    }

    /// Where a use registers a class, who asks for its service.
    fn why_registered(&self, class: Entity, used: Reference) -> Result<Option<String>, EditError> {
        let at = used.location;
        let registrations = if class.is_type() { self.registrations()? } else { &[] };
        let here = registrations
            .iter()
            .filter(|it| (it.location.file, it.location.line) == (at.file, at.line));
        let mut asking =
            here.flat_map(|it| it.consumers.iter().map(move |consumer| (it, consumer.entity)));
        let found = asking.find(|&(it, consumer)| {
            it.implementation_type.is_some_and(|own| self.has(own)) && !self.has(consumer)
        });
        Ok(found.map(|(it, consumer)| {
            format!(
                "this registers {} as {}, which {} asks for",
                class.short_name(),
                it.service,
                consumer.short_name()
            )
        }))
    }

    /// Adds those of some candidates that nothing else uses, and gives whether there was one.
    fn add_candidates(&mut self, candidates: Vec<Entity<'s>>) -> Result<bool, EditError> {
        let settled = self.entities.clone();
        let mut left = distinct(candidates);
        left.retain(|&it| !self.has(it) && why_not_deletable(it).is_none());
        self.search_together(&left)?;
        loop {
            self.take([&settled[..], &left[..]].concat());
            let mut free = Vec::new();
            for &candidate in &left {
                if self.is_free(candidate)? {
                    free.push(candidate);
                }
            }
            if free.len() == left.len() {
                return Ok(!free.is_empty());
            }
            left = free;
        }
    }

    /// Whether a candidate can go, given that all the selection does.
    fn is_free(&self, candidate: Entity<'s>) -> Result<bool, EditError> {
        let model = candidate.model();
        let serves_another = match candidate.symbol {
            Symbol::Member(id) => {
                direct_bases(model, id)
                    .into_iter()
                    .any(|base| !self.has(candidate.related(Symbol::Member(base))))
                    || followers_of(candidate).into_iter().any(|it| !self.has(it))
            }
            _ => false,
        };
        if serves_another || !self.lasting_uses(candidate)?.is_empty() {
            return Ok(false);
        }
        let is_follower = candidate.member().is_some_and(|id| !direct_bases(model, id).is_empty());
        let is_outside = |user: Option<Entity>| !user.is_some_and(|it| self.has(it));
        let is_in_doubt =
            self.uses_of(candidate)?.blindness.sites.iter().any(|it| is_outside(it.enclosing));
        let is_linked = |it: Entity<'s>| self.links.to(it).iter().any(|link| link.is_sure);
        Ok(!is_in_doubt
            && !is_linked(candidate)
            && !members_of(candidate).into_iter().any(is_linked)
            && (is_follower || !has_telling_attribute(candidate))
            && behaviour::is_inert(self, candidate)?)
    }

    fn is_left_without_base(&self, follower: Entity) -> bool {
        let model = follower.model();
        follower.member().is_some_and(|id| {
            let member = model.member(id);
            let mut bases = direct_bases(model, id)
                .into_iter()
                .map(|base| follower.related(Symbol::Member(base)));
            let top =
                std::iter::successors(Some(id), |&it| model.overridden(it).map(|base| base.id))
                    .last();
            member.is_explicit_implementation && bases.all(|it| self.has(it))
                || member.is_override()
                    && top.is_some_and(|top| self.has(follower.related(Symbol::Member(top))))
        })
    }

    pub fn add_unused(&mut self) -> Result<(), EditError> {
        loop {
            let mut candidates = Vec::new();
            for entity in self.outermost() {
                candidates.extend(self.used_by(entity)?);
                if entity.is_type() {
                    let is_gone = |it: Option<Entity>| it.is_some_and(|it| self.has(it));
                    let taken = self
                        .registrations()?
                        .iter()
                        .filter(|it| is_gone(it.service_type) || is_gone(it.implementation_type));
                    candidates.extend(
                        taken.flat_map(|it| [it.service_type, it.implementation_type]).flatten(),
                    );
                }
            }
            let mut candidates = distinct(candidates);
            candidates.retain(|&it| !self.has(it) && may_be_unused(it));
            for candidate in candidates.clone() {
                candidates.extend(followers_of(candidate));
                // Two helpers may be used by nothing but each other.
                let users: EntitySet =
                    self.outer_uses(candidate)?.iter().filter_map(|it| it.enclosing).collect();
                let partners = self.used_by(candidate)?.into_iter();
                candidates.extend(
                    partners
                        .filter(|&it| may_be_unused(it) && users.contains(it.model(), it.symbol)),
                );
            }
            if !self.add_candidates(candidates)? {
                return Ok(());
            }
        }
    }

    /// The types and members of source that a declaration uses, with the classes of extensions.
    fn used_by(&self, user: Entity<'s>) -> Result<Vec<Entity<'s>>, EditError> {
        let (snapshot, itself) = (user.snapshot, EntitySet::of(user));
        let mut found = Vec::new();
        let holder = if user.is_type() { user } else { user.containing_type().unwrap_or(user) };
        for place in holder.variants().into_iter().flat_map(|it| user.related(it).places()) {
            for index in snapshot.bodies_in_part(place) {
                let site = &snapshot.bodies(place.file)[index];
                let owner = site.owner.map(|it| user.related(it));
                if !owner.is_some_and(|it| {
                    itself.contains(it.model(), it.symbol) || it.is_within(&itself)
                }) {
                    continue;
                }
                for used in &snapshot.facts(place.file, index, self.reader.control)?.uses {
                    if let Ok(symbol @ (Symbol::Type(_) | Symbol::Member(_))) = used.target
                        && used.usage != sharpsight_semantic::Usage::Doc
                    {
                        let entity = user.related(symbol);
                        found.push(entity);
                        found.extend(entity.containing_type().filter(|_| {
                            entity.is_extension() || entity.kind() == EntityKind::Constructor
                        }));
                    }
                }
            }
        }
        found.retain(|it| it.assembly().is_none());
        Ok(distinct(found))
    }
}

/// A type's members, with those of its extension blocks.
pub(super) fn members_of(entity: Entity) -> Vec<Entity> {
    let (model, Symbol::Type(id)) = (entity.model(), entity.symbol) else { return Vec::new() };
    let holders = model.extension_blocks(id).iter().copied().chain([id]);
    holders
        .flat_map(|it| model.members(it))
        .map(|it| entity.related(Symbol::Member(it)))
        .filter(|it| {
            !it.is_synthesized()
                || it.kind() == EntityKind::Property
                || it.kind() == EntityKind::Constructor
        })
        .collect()
}

/// What implements or overrides a member, and the classes that only implement an abstract type.
fn followers_of(entity: Entity) -> Vec<Entity> {
    let model = entity.model();
    if !entity.is_type() {
        let below = Family::of(entity).below.into_iter().map(|(member, _)| member);
        return below.filter(|it| it.assembly().is_none()).collect();
    }
    // A marker says nothing of what a class is for.
    let has_duties = members_of(entity).iter().any(Entity::is_abstract);
    let itself = EntitySet::of(entity);
    let is_only_for_it = |&id: &_| {
        direct_supertypes(model, id).into_iter().all(|ty| {
            model.is(ty, Known::Object)
                || model.definition(ty).is_some_and(|it| {
                    itself.contains(model, Symbol::Type(it))
                        || matches!(
                            model.type_def(it).name.as_str(),
                            "IDisposable" | "IAsyncDisposable" | "IEquatable" | "ValueType"
                        )
                })
        })
    };
    let found = if has_duties { descendants(entity) } else { Vec::new() };
    distinct(found.into_iter().filter(is_only_for_it).map(|id| entity.related(Symbol::Type(id))))
}

/// Whether having no use left is a reason to delete something. The members of an enum are one set of
/// values, and a constructor, an operator or a property of data is a part of what its type is.
fn may_be_unused(entity: Entity) -> bool {
    let is_of_data = entity.declaring_type().is_some_and(|it| it.is_a("enum"))
        || entity.has_generated_storage() && !entity.is_static() && !entity.is_private();
    let is_generated =
        entity.places().iter().any(|it| entity.snapshot.source(it.file).looks_generated());
    why_not_deletable(entity).is_none()
        && !is_of_data
        && !is_generated
        && !matches!(entity.kind(), EntityKind::Constructor | EntityKind::Operator)
}
