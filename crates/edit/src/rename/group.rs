//! The symbols that must change their names together, known by where they are declared.

use std::path::Path;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, At, Entity, EntitySet, Family, variables};
use sharpsight_semantic::{MemberKind, Symbol};
use sharpsight_syntax::{Kind, Node, Shape};
use sharpsight_workspace::Snapshot;

use super::refusal;

/// A place in a file as someone wrote it, which every compilation of the file agrees on.
pub(super) type Spot<'s> = (&'s Path, u32);

pub(super) fn spot(snapshot: &Snapshot, (file, offset): At) -> Spot<'_> {
    let (source, offset) = snapshot.written_at(file, offset);
    (&source.path, offset)
}

/// Where the symbol that is used at a place is declared first; none for what is compiled.
pub(super) fn declaration(snapshot: &Snapshot, symbol: Symbol, (file, offset): At) -> Option<At> {
    if variables::is_variable(symbol) {
        return variables::declaration_of(snapshot, symbol, file, offset);
    }
    let entity = Entity::new(snapshot, snapshot.model().written_form(symbol));
    entity.places().first().map(|&place| (place.file, entity.name_offset(place)))
}

pub(super) struct Member<'s> {
    pub entity: Entity<'s>,
    pub old: String,
    pub new: String,
}

pub(super) struct Group<'s> {
    pub snapshot: &'s Snapshot,
    /// The subject's names.
    pub old: String,
    pub new: String,
    /// The subject first.
    pub members: Vec<Member<'s>>,
    /// Every name that declares one of them.
    pub declarations: Vec<At>,
    /// A field and the property that is generated for it share a place, so a name goes with it.
    renamed: FxHashMap<(Spot<'s>, String), String>,
}

impl<'s> Group<'s> {
    pub fn of(
        subject: Entity<'s>,
        new: String,
        with_overloads: bool,
    ) -> Result<Self, AnalysisError> {
        let (snapshot, model) = (subject.snapshot, subject.model());
        let old = subject.name().rsplit('.').next().unwrap_or_default().to_owned();
        let member = |entity| Member { entity, old: old.clone(), new: new.clone() };
        let mut members: Vec<_> =
            family(positional_property(subject).unwrap_or(subject), with_overloads)?
                .into_iter()
                .map(member)
                .collect();
        let mut declarations: Vec<_> =
            members.iter().flat_map(|member| declarations_of(member.entity)).collect();
        declarations
            .retain(|&(file, at)| name_at(snapshot, (file, at)).is_some_and(|name| name == old));
        if let Some(id) = subject.member() {
            let owner = model.member(id).owner;
            for (old, new) in model
                .generated_names(id, &old)
                .into_iter()
                .zip(model.generated_names(id, &new))
                .filter(|(old, new)| old != new)
            {
                let hooks = ["Changing", "Changed"]
                    .map(|event| (format!("On{old}{event}"), format!("On{new}{event}")));
                for (old, new) in hooks.into_iter().chain([(old, new)]) {
                    for entity in model
                        .members(owner)
                        .filter(|&id| model.member(id).name == old.as_str())
                        .map(|id| subject.related(Symbol::Member(id)))
                    {
                        declarations.extend(
                            declarations_of(entity).into_iter().filter(|&at| {
                                name_at(snapshot, at).is_some_and(|name| name == old)
                            }),
                        );
                        members.push(Member { entity, old: old.clone(), new: new.clone() });
                    }
                }
            }
        }
        let key = |member: &Member<'s>| {
            let (old, new) = (member.old.clone(), member.new.clone());
            declarations_of(member.entity)
                .into_iter()
                .map(move |at| ((spot(snapshot, at), old.clone()), new.clone()))
        };
        Ok(Self {
            snapshot,
            renamed: members.iter().flat_map(key).collect(),
            old,
            new,
            members,
            declarations,
        })
    }

    /// The new name of what is declared at a place under a name.
    pub fn new_name_at(&self, at: At, name: &str) -> Option<&str> {
        self.renamed.get(&(spot(self.snapshot, at), name.to_owned())).map(String::as_str)
    }

    /// The old and new name of a symbol that is used at a place, if it is renamed. A constructor
    /// has its type's.
    pub fn names_of(&self, symbol: Symbol, used_at: At) -> Option<(&str, &str)> {
        let model = self.snapshot.model();
        let symbol = match symbol {
            Symbol::Namespace(_) => {
                return (symbol == self.members[0].entity.symbol).then_some((&self.old, &self.new));
            }
            Symbol::Member(id) if model.member(id).kind == MemberKind::Constructor => {
                Symbol::Type(model.member(id).owner)
            }
            other => model.written_form(other),
        };
        let name = sharpsight_navigation::name_of(model, symbol).as_str();
        self.members.iter().any(|member| member.old == name).then_some(())?;
        Some((name, self.new_name_at(declaration(self.snapshot, symbol, used_at)?, name)?))
    }

    pub fn words(&self, pick: impl for<'m> Fn(&'m Member) -> &'m String) -> Vec<String> {
        let names = self.members.iter().map(pick);
        let mut words: Vec<_> = names
            .flat_map(|name| [name.as_str(), name.strip_suffix("Attribute").unwrap_or(name)])
            .map(str::to_owned)
            .collect();
        words.sort();
        words.dedup();
        words
    }
}

pub(super) fn name_at(snapshot: &Snapshot, (file, offset): At) -> Option<String> {
    Some(sharpsight_syntax::identifier_at(snapshot.outline(file).text(), offset)?.1.into_owned())
}

/// A record's parameter and its property are one name.
fn positional_property(parameter: Entity) -> Option<Entity> {
    let (file, at) = parameter.declared_at?;
    let model = parameter.model();
    let named =
        model.types_in(file).flat_map(|(id, _)| model.members_named(id, parameter.name().into()));
    let properties = named
        .filter(|&id| model.member(id).kind == MemberKind::Property)
        .map(|id| parameter.related(Symbol::Member(id)));
    properties.into_iter().find(|property| {
        property
            .places()
            .iter()
            .any(|&place| (place.file, property.name_offset(place)) == (file, at))
    })
}

/// All that overrides or implements it, or is so related to one of those.
fn family(subject: Entity, with_overloads: bool) -> Result<Vec<Entity>, AnalysisError> {
    let (mut found, mut seen, mut next) = (vec![subject], EntitySet::of(subject), 0);
    while let Some(&entity) = found.get(next).filter(|entity| entity.member().is_some()) {
        next += 1;
        if let Some(assembly) = entity.assembly() {
            return Err(refusal(format!(
                "{} must keep the name of {}, which is compiled, in {assembly}",
                subject.short_name(),
                entity.full_name()
            )));
        }
        let model = entity.model();
        let Some(member) = entity.member().map(|id| model.member(id)) else { continue };
        let family = Family::of(entity);
        if (member.is_override() || member.is_explicit_implementation) && family.above.is_empty() {
            return Err(refusal(format!(
                "{} overrides or implements a member that is not found, as of a missing package",
                entity.short_name()
            )));
        }
        let overloads =
            model.members_named(member.owner, member.name).into_iter().filter(|_| with_overloads);
        let relatives =
            family.above.into_iter().chain(family.below.into_iter().map(|(below, _)| below));
        found.extend(
            relatives
                .chain(overloads.map(|id| entity.related(Symbol::Member(id))))
                .filter(|&it| seen.insert(it)),
        );
    }
    Ok(found)
}

fn declarations_of(entity: Entity) -> Vec<At> {
    let snapshot = entity.snapshot;
    if let Some(at) = entity.declared_at {
        return with_other_parts(snapshot, at, entity.name());
    }
    let mut found = Vec::new();
    for variant in entity.variants().into_iter().map(|symbol| entity.related(symbol)) {
        for place in variant.all_places() {
            found.push((place.file, variant.name_offset(place)));
            let children = snapshot
                .outline(place.file)
                .node(place.node)
                .children()
                .filter(|_| entity.is_type());
            found.extend(children.filter_map(|child| match child.shape() {
                Shape::Constructor { name, .. } | Shape::Destructor { name, .. } => {
                    Some((place.file, name.span().start))
                }
                _ => None,
            }));
        }
    }
    found
}

/// A parameter or type parameter is declared again by each part of a partial type or member, and by
/// each `#if` branch of its owner's header.
fn with_other_parts(snapshot: &Snapshot, (file, at): At, name: &str) -> Vec<At> {
    let node = snapshot.outline(file).node_at(at);
    let is_in_header = matches!(node.kind(), Kind::Parameter | Kind::TypeParameter)
        && node.ancestors().all(|it| it.kind() != Kind::Lambda);
    let holds = |it: &sharpsight_semantic::Declaration| {
        node.parent().is_some_and(|parent| parent.id() == it.place.node)
    };
    let owner = is_in_header
        .then(|| snapshot.model().declarations(file).into_iter().find(holds))
        .flatten()
        .map(|it| Entity::new(snapshot, it.symbol));
    // Headers with different parameters are different members, which share the text of one body.
    let span = node.parent().map(Node::span).filter(|_| is_in_header);
    let sharers = snapshot
        .source(file)
        .ids
        .iter()
        .flat_map(|&id| snapshot.model().declarations(id))
        .map(|it| it.place);
    let sharers: Vec<_> = sharers
        .filter(|it| {
            span.is_some_and(|span| snapshot.outline(it.file).node(it.node).span().end == span.end)
        })
        .collect();
    let places = owner.into_iter().flat_map(|owner| {
        owner.variants().into_iter().flat_map(move |it| owner.related(it).all_places())
    });
    let namesake = |child: Node| match child.shape() {
        Shape::Parameter { name: own, .. } | Shape::TypeParameter { name: own, .. }
            if own.name() == name && child.kind() == node.kind() =>
        {
            Some(own.span().start)
        }
        _ => None,
    };
    let others = places.chain(sharers).filter_map(|place| {
        Some((
            place.file,
            snapshot.outline(place.file).node(place.node).children().find_map(namesake)?,
        ))
    });
    [(file, at)].into_iter().chain(others).collect()
}
