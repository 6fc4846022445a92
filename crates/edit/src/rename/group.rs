//! The symbols that must change their names together, known by where they are declared.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{
    Aliases, AnalysisError, At, Entity, EntitySet, Family, descendants, name_of,
};
use sharpsight_semantic::{FileId, MemberKind, Place, Symbol, TypeFlags, TypeId};
use sharpsight_syntax::{Kind, Node, Shape, identifier_at};
use sharpsight_workspace::Snapshot;

use super::refusal;
use crate::proof::{Spot, declaration, spot};

/// One symbol of a group. What a generator derives from the subject has names of its own.
pub(super) struct Member<'s> {
    pub entity: Entity<'s>,
    pub old: String,
    pub new: String,
    is_derived: bool,
}

pub(super) struct Group<'s> {
    pub snapshot: &'s Snapshot,
    /// The subject's name, and the name that it gets.
    pub old: String,
    pub new: String,
    /// The subject is the first of these.
    pub members: Vec<Member<'s>>,
    /// Every name that declares one of the members.
    pub declarations: Vec<At>,
    /// The aliases that have the old name.
    pub aliases: Aliases<'s>,
    /// The new names, by declaration and old name. The place alone is not enough, since a field and
    /// the property that is generated for it share one.
    renamed: FxHashMap<(Spot<'s>, String), String>,
}

impl<'s> Group<'s> {
    pub fn of(
        subject: Entity<'s>,
        new: String,
        with_overloads: bool,
    ) -> Result<Self, AnalysisError> {
        let old = subject.name().rsplit('.').next().unwrap_or_default().to_owned();
        let mut group = Self {
            snapshot: subject.snapshot,
            old: old.clone(),
            new: new.clone(),
            members: Vec::new(),
            declarations: Vec::new(),
            aliases: Aliases::named(subject.snapshot, &old),
            renamed: FxHashMap::default(),
        };
        for entity in family(positional_property(subject).unwrap_or(subject), with_overloads)? {
            group.add(entity, &old, &new);
        }
        for parameter in group.asked_for().flat_map(reusing_parameters).collect::<Vec<_>>() {
            group.add(parameter, &old, &new);
        }
        Ok(group)
    }

    fn add(&mut self, entity: Entity<'s>, old: &str, new: &str) {
        for at in declarations_of(entity) {
            if name_at(self.snapshot, at).is_some_and(|name| name == old) {
                self.declarations.push(at);
            }
            self.renamed.insert((spot(self.snapshot, at), old.to_owned()), new.to_owned());
        }
        self.members.push(Member {
            entity,
            old: old.to_owned(),
            new: new.to_owned(),
            is_derived: false,
        });
    }

    /// Adds a symbol whose name a model derives from the subject's.
    pub fn add_derived(&mut self, entity: Entity<'s>, old: &str, new: &str) {
        self.add(entity, old, new);
        if let Some(added) = self.members.last_mut() {
            added.is_derived = true;
        }
    }

    /// The subject and its family, without what is derived from them.
    pub fn asked_for(&self) -> impl Iterator<Item = Entity<'s>> {
        self.members.iter().filter(|member| !member.is_derived).map(|member| member.entity)
    }

    pub fn has(&self, entity: Entity<'s>) -> bool {
        let set = EntitySet::of(entity);
        self.members.iter().any(|member| set.contains(entity.model(), member.entity.symbol))
    }

    /// What is renamed with the subject, but for a build's output and the plumbing of models.
    pub fn relatives(&self) -> Vec<Entity<'s>> {
        let others = self.members.iter().skip(1).map(|member| member.entity);
        others.filter(|entity| !entity.is_plumbing() && !entity.is_only_generated()).collect()
    }

    pub fn subject(&self) -> Entity<'s> {
        self.members[0].entity
    }

    /// The new name of what is declared at a place under a name.
    pub fn new_name_at(&self, at: At, name: &str) -> Option<&str> {
        self.renamed.get(&(spot(self.snapshot, at), name.to_owned())).map(String::as_str)
    }

    /// The old and new name of a symbol that is used at a place, if it is renamed. A constructor
    /// has its type's.
    pub fn names_of(&self, symbol: Symbol, used_at: At) -> Option<Names<'_>> {
        let model = self.snapshot.model();
        let symbol = match symbol {
            Symbol::Namespace(_) if symbol == self.subject().symbol => {
                return Some(Names { old: &self.old, new: &self.new });
            }
            Symbol::Namespace(_) => return None,
            Symbol::Member(id) if model.member(id).kind == MemberKind::Constructor => {
                Symbol::Type(model.member(id).owner)
            }
            other => model.written_form(other),
        };
        let old = name_of(model, symbol).as_str();
        if !self.members.iter().any(|member| member.old == old) {
            return None;
        }
        let new = self.new_name_at(declaration(self.snapshot, symbol, used_at)?, old)?;
        Some(Names { old, new })
    }

    /// The words by which code spells the members today.
    pub fn old_words(&self) -> Vec<String> {
        words(self.members.iter().map(|member| member.old.as_str()))
    }

    /// The words by which code will spell them.
    pub fn new_words(&self) -> Vec<String> {
        words(self.members.iter().map(|member| member.new.as_str()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Names<'g> {
    pub old: &'g str,
    pub new: &'g str,
}

/// Some names in order, each once, with `Audit` beside `AuditAttribute`.
fn words<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let both_forms = names.flat_map(|name| [name, name.strip_suffix("Attribute").unwrap_or(name)]);
    both_forms.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

pub(super) fn name_at(snapshot: &Snapshot, (file, offset): At) -> Option<String> {
    let (_, name) = identifier_at(snapshot.outline(file).text(), offset)?;
    Some(name.into_owned())
}

/// In `record Point(int X)`, the parameter `X` and the property `X` are one name. So they are if
/// the record inherits the property, or declares it by hand. Given the parameter, this finds the
/// property.
fn positional_property(parameter: Entity) -> Option<Entity> {
    let declared @ (file, _) = parameter.declared_at?;
    let (model, name) = (parameter.model(), parameter.name());
    let has_it = |&(class, _): &_| {
        positional_parameter(parameter, class, name)
            .is_some_and(|it| it.declared_at == Some(declared))
    };
    let (record, _) = model.types_in(file).find(has_it)?;
    let classes =
        model.class_chain(model.instance_type(record)).filter_map(|ty| model.definition(ty));
    let mut members = classes.flat_map(|class| model.members_named(class, name.into()));
    let property = members
        .find(|&id| matches!(model.member(id).kind, MemberKind::Property | MemberKind::Field))?;
    Some(parameter.related(Symbol::Member(property)))
}

/// The parameter of a name that a record has after its own name.
fn positional_parameter<'s>(any: Entity<'s>, record: TypeId, name: &str) -> Option<Entity<'s>> {
    let model = any.model();
    let is_record = model.type_def(record).flags.contains(TypeFlags::RECORD);
    let symbol = Symbol::Parameter {
        name: name.into(),
        owner: Some(model.primary_constructor(record).filter(|_| is_record)?),
    };
    let declared_at = model.parts(record).iter().find_map(|part| {
        let mut children = any.snapshot.outline(part.file).node(part.node).children();
        children.find_map(|child| match child.shape() {
            Shape::Parameter { name: own, .. } if own.name() == name => {
                Some((part.file, own.span().start))
            }
            _ => None,
        })
    })?;
    Some(Entity { declared_at: Some(declared_at), ..any.related(symbol) })
}

/// The parameters of records that stand for a property which they do not declare, as `Name` does
/// in `record Dog(string Name) : Pet(Name)`. Left behind, each would declare a second property.
fn reusing_parameters(property: Entity) -> Vec<Entity> {
    let Some(owner @ Entity { symbol: Symbol::Type(id), .. }) = property.declaring_type() else {
        return Vec::new();
    };
    if !property.model().type_def(id).flags.contains(TypeFlags::RECORD) {
        return Vec::new();
    }
    let records = [id].into_iter().chain(descendants(owner));
    let parameters =
        records.filter_map(|record| positional_parameter(property, record, property.name()));
    let stands_for_it = |parameter: &Entity| {
        let own_place = property.location();
        parameter.location() != own_place
            && positional_property(*parameter).is_some_and(|it| it.location() == own_place)
    };
    parameters.filter(stands_for_it).collect()
}

/// The subject, and all that is tied to it by overriding or implementing, in either direction and
/// at any distance.
fn family(subject: Entity, with_overloads: bool) -> Result<Vec<Entity>, AnalysisError> {
    let mut found = vec![subject];
    let mut seen = EntitySet::of(subject);
    let mut next = 0;
    while let Some(&entity) = found.get(next)
        && let Some(id) = entity.member()
    {
        next += 1;
        if let Some(assembly) = entity.assembly() {
            return Err(refusal(format!(
                "{} must keep the name of {}, which is compiled, in {assembly}",
                subject.short_name(),
                entity.full_name()
            )));
        }
        let model = entity.model();
        let member = model.member(id);
        let family = Family::of(entity);
        if (member.is_override() || member.is_explicit_implementation) && family.above.is_empty() {
            return Err(refusal(format!(
                "{} overrides or implements a member that is not found, as of a missing package",
                entity.short_name()
            )));
        }
        let mut relatives = family.above;
        relatives.extend(family.below.into_iter().map(|(below, _)| below));
        if with_overloads {
            let overloads = model.members_named(member.owner, member.name).into_iter();
            relatives.extend(overloads.map(|id| entity.related(Symbol::Member(id))));
        }
        found.extend(relatives.into_iter().filter(|&relative| seen.insert(relative)));
    }
    Ok(found)
}

/// The names that declare an entity. A type's constructors and finalizer spell its name too.
fn declarations_of(entity: Entity) -> Vec<At> {
    let snapshot = entity.snapshot;
    if let Some(at) = entity.declared_at {
        return with_other_parts(snapshot, at, entity.name());
    }
    let mut found = Vec::new();
    for variant in entity.variants().into_iter().map(|symbol| entity.related(symbol)) {
        for place in variant.all_places() {
            found.push((place.file, variant.name_offset(place)));
            if !entity.is_type() {
                continue;
            }
            for child in snapshot.outline(place.file).node(place.node).children() {
                if let Shape::Constructor { name, .. } | Shape::Destructor { name, .. } =
                    child.shape()
                {
                    found.push((place.file, name.span().start));
                }
            }
        }
    }
    found
}

/// A variable's declaration, with those that repeat it. A parameter or type parameter is declared
/// again by each part of a partial type or member, and by each `#if` branch of its owner's header.
fn with_other_parts(snapshot: &Snapshot, (file, offset): At, name: &str) -> Vec<At> {
    let mut found = vec![(file, offset)];
    let node = snapshot.outline(file).node_at(offset);
    let is_in_header = matches!(node.kind(), Kind::Parameter | Kind::TypeParameter)
        && node.ancestors().all(|ancestor| ancestor.kind() != Kind::Lambda);
    if !is_in_header {
        return found;
    }
    let Some(owner) = node.parent() else { return found };
    for place in other_headers(snapshot, file, owner) {
        let mut children = snapshot.outline(place.file).node(place.node).children();
        let namesake = children.find_map(|child| match child.shape() {
            Shape::Parameter { name: own, .. } | Shape::TypeParameter { name: own, .. }
                if own.name() == name && child.kind() == node.kind() =>
            {
                Some((place.file, own.span().start))
            }
            _ => None,
        });
        found.extend(namesake);
    }
    found
}

/// The declarations that stand for the same type or member as `owner`, or share its body.
fn other_headers(snapshot: &Snapshot, file: FileId, owner: Node) -> Vec<Place> {
    let model = snapshot.model();
    let mut places = Vec::new();
    if let Some(own) = model.declarations(file).into_iter().find(|it| it.place.node == owner.id()) {
        let entity = Entity::new(snapshot, own.symbol);
        for variant in entity.variants() {
            places.extend(entity.related(variant).all_places());
        }
    }
    // `#if` may give one body headers with different parameters, which are then different members.
    // They all end where that body does.
    for &version in &snapshot.source(file).ids {
        for place in model.declarations(version).into_iter().map(|it| it.place) {
            if snapshot.outline(place.file).node(place.node).span().end == owner.span().end {
                places.push(place);
            }
        }
    }
    places
}
