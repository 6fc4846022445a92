//! The names that stored data and clients go by, such as JSON keys and columns, which a change has
//! taken away.

use sharpsight_frameworks::{ExternalName, LinkKind, Links};
use sharpsight_navigation::{Entity, EntityKind, distinct, select, variables};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::Shape;
use sharpsight_workspace::{Control, Snapshot};

use super::application::{Finding, Topic};
use super::{Change, ChangeKind};

/// The outside names of the parts of a type or a method.
#[derive(Default)]
struct Names<'s> {
    known: Vec<(Entity<'s>, ExternalName)>,
    /// How many parts are stored under a name that is not known, since a call configures it.
    unknown: usize,
}

pub(super) fn lost<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    changes: &[Change<'s>],
    control: &'s Control,
) -> Vec<Finding<'s>> {
    let is_declaration = |it: &&Change| it.kind != ChangeKind::Body && !it.location.in_test;
    let holders = changes.iter().filter(is_declaration).filter_map(|it| holder_of(it.before?));
    let (then, now) = (Links::new(before, control), Links::new(after, control));
    let mut found = Vec::new();
    for old in distinct(holders) {
        let successor =
            changes.iter().find(|it| it.before.is_some_and(|it| it.symbol == old.symbol));
        let same_id = || select(after, &old.id()?, Some(old.location()?.project), control).ok();
        // What is gone whole has no successor to compare with, and is listed among the changes.
        let Some(new) = successor.and_then(|change| change.after).or_else(same_id) else {
            continue;
        };
        let old_names = Names::of(&then, old);
        if !old_names.known.is_empty() {
            found.extend(old_names.lost_in(&Names::of(&now, new), new));
        }
    }
    found
}

/// A type holds the names of its data, and a method those of its parameters.
fn holder_of(changed: Entity) -> Option<Entity> {
    match changed.kind() {
        EntityKind::Method => Some(changed),
        _ if changed.is_type() => Some(changed),
        _ => changed.declaring_type(),
    }
}

fn parts_of(holder: Entity) -> Vec<Entity> {
    if let Symbol::Type(id) = holder.symbol {
        let members = holder.model().members(id).map(|id| holder.related(Symbol::Member(id)));
        return members.filter(|it| it.kind() != EntityKind::Method).collect();
    }
    let Some(&place) = holder.places().first() else { return Vec::new() };
    let declaration = holder.snapshot.outline(place.file).node(place.node);
    let parameters = declaration.children().filter_map(|child| match child.shape() {
        Shape::Parameter { name, .. } => {
            variables::declared_at(holder.snapshot, place.file, name.span().start)
        }
        _ => None,
    });
    parameters.collect()
}

impl<'s> Names<'s> {
    fn of(links: &Links<'s>, holder: Entity<'s>) -> Self {
        let mut names = Self::default();
        for part in parts_of(holder) {
            for link in
                links.to(part).into_iter().filter(|it| it.is_sure && it.kind == LinkKind::Stores)
            {
                match link.name {
                    Some(name) if !names.has(&name) => names.known.push((part, name)),
                    Some(_) => {}
                    None => names.unknown += 1,
                }
            }
        }
        names
    }

    fn has(&self, name: &ExternalName) -> bool {
        self.known.iter().any(|(_, own)| own.is_same(name))
    }

    /// One name that went and one of its sort that came are taken for a renaming.
    fn lost_in(&self, now: &Self, holder: Entity<'s>) -> Vec<Finding<'s>> {
        let gone: Vec<_> = self.known.iter().filter(|(_, name)| !now.has(name)).collect();
        let mut found = Vec::new();
        for (part, name) in &gone {
            let is_of_sort = |other: &ExternalName| other.what == name.what;
            let came = now.known.iter().filter(|(_, it)| is_of_sort(it) && !self.has(it));
            let is_alone = gone.iter().filter(|(_, it)| is_of_sort(it)).count() == 1;
            let (change, text, at) = match came.collect::<Vec<_>>()[..] {
                [(new_part, new)] if is_alone => ("changed", &new.text, new_part.location()),
                _ if now.unknown > self.unknown => {
                    ("possibly changed", &name.text, holder.location())
                }
                _ => ("removed", &name.text, part.location()),
            };
            let Some(at) = at else { continue };
            found.push(Finding {
                was: (change == "changed").then(|| name.text.clone()),
                detail: Some(format!("of {}", holder.short_name())),
                ..Finding::new(Topic::WireNames, change, format!("{} {text}", name.what), at)
            });
        }
        found
    }
}
