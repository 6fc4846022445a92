//! Which names in doubt a change may have cost.
//!
//! Before a build, `cart.Total` is in doubt whether or not there is a `[Notify] int total;`. So
//! when an edit removes that field, the doubt is not new, and yet it is now worth telling.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_generators::{has_stem, stem_of};
use sharpsight_navigation::{Entity, name_of};
use sharpsight_semantic::{Declaration, Fault, FileId, Model};
use sharpsight_workspace::Snapshot;

/// The stems of the declarations that a generator without a model reads, and that have changed.
#[derive(Default)]
pub(crate) struct ChangedInputs {
    stems: BTreeSet<String>,
}

impl ChangedInputs {
    pub fn gained(before: &Snapshot, after: &Snapshot) -> Self {
        Self::lost(after, before)
    }

    pub fn lost(before: &Snapshot, after: &Snapshot) -> Self {
        let mut changed = Self::default();
        // Snapshots share their model if no declaration differs.
        if std::ptr::eq(before.model(), after.model()) {
            return changed;
        }
        let successors: FxHashMap<_, _> =
            after.files().iter().map(|file| (&file.path, file)).collect();
        for file in before.files().iter().filter(|file| file.is_written_csharp()) {
            let successor = successors.get(&file.path);
            if successor.is_some_and(|successor| successor.hash == file.hash) {
                continue;
            }
            let mut remaining = FxHashSet::default();
            if let Some(successor) = successor {
                remaining.extend(headers(after, successor.ids[0]).map(|(_, header)| header));
            }
            for (declared, header) in headers(before, file.ids[0]) {
                if !remaining.contains(&header)
                    && before.generators().may_derive_from(declared.symbol).is_some()
                {
                    changed.stems.insert(stem_of(&name_of(before.model(), declared.symbol)));
                }
            }
        }
        changed
    }

    /// The files that may spell a derived name.
    pub fn files_at_stake<'s>(&'s self, after: &'s Snapshot) -> impl Iterator<Item = FileId> {
        let files = after.files().iter();
        let at_stake = files.filter(|file| self.stems.iter().any(|stem| file.text.contains(stem)));
        at_stake.flat_map(|file| &file.ids).copied()
    }

    /// Whether the name of a fault has one of the stems, or was looked for in such a type.
    pub fn may_give_rise_to(&self, model: &Model, fault: &Fault) -> bool {
        let types = fault.types.iter().filter_map(|&ty| model.definition(ty));
        let mut names = types.map(|id| model.type_def(id).name).chain([fault.name]);
        names.any(|name| self.has_stem_of(&name))
    }

    pub fn has_stem_of(&self, name: &str) -> bool {
        self.stems.iter().any(|stem| has_stem(name, stem))
    }
}

/// Each declaration of a file, with its attributes and its signature as text.
fn headers(snapshot: &Snapshot, file: FileId) -> impl Iterator<Item = (Declaration, String)> {
    snapshot.model().declarations(file).into_iter().map(move |declared| {
        let entity = Entity::new(snapshot, declared.symbol);
        let attributes: String = entity.attributes().map(|attribute| attribute.text()).collect();
        (declared, format!("[{attributes}] {} {}", entity.full_name(), entity.signature()))
    })
}
