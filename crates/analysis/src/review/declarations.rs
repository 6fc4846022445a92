//! Which types and members were added, removed or changed.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sharpsight_navigation::{Entity, Location, name_of, project_of};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::Snapshot;

use super::FilePair;
use super::digests::{Digested, Key, declared_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChangeKind {
    Added,
    Removed,
    /// Its attributes, modifiers, types, parameters or bases; perhaps its body too.
    Signature,
    Body,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Signature => "signature",
            Self::Body => "body",
        }
    }
}

pub struct Change<'s> {
    pub kind: ChangeKind,
    /// The symbol as it is now, or as it was if it is removed.
    pub entity: Entity<'s>,
    pub location: Location<'s>,
    pub before: Option<Entity<'s>>,
    pub after: Option<Entity<'s>>,
    /// For a new parameter list, this counts the uses on unedited lines that still bind to it.
    pub unedited_uses: usize,
    /// Whether it came or went with its type.
    pub(super) is_implied: bool,
}

impl<'s> Change<'s> {
    fn between(kind: ChangeKind, then: &Digested<'s>, now: &Digested<'s>) -> Self {
        Self {
            kind,
            entity: now.entity,
            location: now.location,
            before: Some(then.entity),
            after: Some(now.entity),
            unedited_uses: 0,
            is_implied: false,
        }
    }

    fn added(now: &Digested<'s>) -> Self {
        Self { before: None, ..Self::between(ChangeKind::Added, now, now) }
    }

    fn removed(then: &Digested<'s>) -> Self {
        Self { after: None, ..Self::between(ChangeKind::Removed, then, then) }
    }
}

/// The overloads of one name that only one of the snapshots has.
#[derive(Default)]
struct Unmatched<'s> {
    gone: Vec<Digested<'s>>,
    new: Vec<Digested<'s>>,
}

/// Gives the changes in order of place.
pub(super) fn compare<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair<'s>],
) -> Vec<Change<'s>> {
    let mut old = declared_in(before, files.iter().filter_map(|pair| pair.before));
    let new = declared_in(after, files.iter().filter_map(|pair| pair.after));
    let mut changes = Vec::new();
    let mut unmatched = BTreeMap::<Key, Unmatched>::new();
    for (key, now) in new {
        match old.remove(&key) {
            Some(then) if then.headers != now.headers => {
                changes.push(Change::between(ChangeKind::Signature, &then, &now));
            }
            Some(then) if then.bodies != now.bodies => {
                changes.push(Change::between(ChangeKind::Body, &then, &now));
            }
            Some(_) => {}
            None => unmatched.entry(without_signature(&key)).or_default().new.push(now),
        }
    }
    for (key, then) in old {
        unmatched.entry(without_signature(&key)).or_default().gone.push(then);
    }
    for Unmatched { gone, new } in unmatched.values() {
        // One overload gone and one new is a change of parameters.
        if let ([then], [now]) = (&gone[..], &new[..]) {
            changes.push(Change::between(ChangeKind::Signature, then, now));
        } else {
            changes.extend(gone.iter().map(Change::removed));
            changes.extend(new.iter().map(Change::added));
        }
    }
    // A part of a partial type comes and goes without the type.
    changes.retain(|change| match change.kind {
        ChangeKind::Added => !is_type_in(before, change),
        ChangeKind::Removed => !is_type_in(after, change),
        ChangeKind::Signature | ChangeKind::Body => true,
    });
    mark_implied(&mut changes);
    changes.sort_by_key(|change| change.location.key());
    // A file that several projects compile has given each of its changes several times.
    changes.dedup_by(|a, b| a.location.key() == b.location.key() && a.entity.id() == b.entity.id());
    changes
}

/// The key that all overloads share: `M:Shop.Cart.Add` for ```M:Shop.Cart.Add``1(``0)```.
fn without_signature<'s>(key: &Key<'s>) -> Key<'s> {
    let name = key.id.split(['(', '~']).next().unwrap_or_default();
    Key { project: key.project, id: name.split("``").next().unwrap_or_default().to_owned() }
}

/// Whether the change is of a type that the same project has in the other snapshot.
fn is_type_in(other: &Snapshot, change: &Change) -> bool {
    let entity = change.entity;
    if !entity.is_type() {
        return false;
    }
    let model = other.model();
    let name = name_of(entity.model(), entity.symbol);
    let compilations =
        model.compilation_ids().filter(|&id| project_of(other, id).name == change.location.project);
    let mut namesakes = compilations.flat_map(|id| model.source_types(id, |own| own == name));
    namesakes.any(|id| model.doc_id(Symbol::Type(id)) == entity.id())
}

fn mark_implied(changes: &mut [Change]) {
    let mut whole_types = FxHashSet::default();
    for change in changes.iter().filter(|change| change.entity.is_type()) {
        if matches!(change.kind, ChangeKind::Added | ChangeKind::Removed) {
            whole_types.insert((change.kind, change.entity.symbol));
        }
    }
    for change in changes {
        let (model, symbol) = (change.entity.model(), change.entity.symbol);
        let Some(owner) = model.owner_of(symbol) else { continue };
        let mut around = model.nesting(owner).map(Symbol::Type).filter(|&outer| outer != symbol);
        change.is_implied = around.any(|outer| whole_types.contains(&(change.kind, outer)));
    }
}
