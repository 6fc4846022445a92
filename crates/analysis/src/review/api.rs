//! Finds the changes to libraries that can break code outside the solution.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sharpsight_navigation::{Entity, Location, inputs_of, project_of};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{CompilationId, MemberId, Model, Qualify, Symbol, TypeId, TypeKind};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::FilePair;
use super::compatibility::{Versions, is_exported};

pub struct ApiBreak<'s> {
    /// The symbol as it is now, or as it was if it is gone.
    pub entity: Entity<'s>,
    pub location: Option<Location<'s>>,
    pub reason: String,
}

impl<'s> ApiBreak<'s> {
    fn new(snapshot: &'s Snapshot, symbol: Symbol, reason: impl Into<String>) -> Self {
        let entity = Entity::new(snapshot, symbol);
        Self { entity, location: entity.location(), reason: reason.into() }
    }
}

/// A type, with the compilation that declares it.
#[derive(Clone, Copy)]
struct Declared {
    compilation: CompilationId,
    id: TypeId,
}

pub(super) fn breaks<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair],
) -> Vec<ApiBreak<'s>> {
    let model = before.model();
    let mut comparer = Comparer { before, after, found: Vec::new() };
    for old in exported_types_at_stake(before, after, files) {
        // What is nested in a type that is gone or hidden is not reported again.
        if let Some(outer) = model.type_def(old.id).enclosing {
            let outer = counterpart(before, Declared { id: outer, ..old }, after);
            if !outer.is_some_and(|outer| is_exported(after.model(), outer.id)) {
                continue;
            }
        }
        match counterpart(before, old, after) {
            Some(new) => comparer.compare(old.id, new.id),
            // An extension block has no name, so its members are reported.
            None if model.type_def(old.id).kind == TypeKind::Extension => {
                for member in model.members(old.id) {
                    comparer.add_removed(Symbol::Member(member));
                }
            }
            None => comparer.add_removed(Symbol::Type(old.id)),
        }
    }
    let key =
        |it: &ApiBreak<'s>| (it.location.map(|at| at.key()), it.entity.id(), it.reason.clone());
    let mut found = comparer.found;
    found.sort_by_cached_key(key);
    found.dedup_by_key(|it| key(it));
    found
}

/// The old versions of the exported types that have a part in one of the files, then or now.
fn exported_types_at_stake(
    before: &Snapshot,
    after: &Snapshot,
    files: &[FilePair],
) -> Vec<Declared> {
    let mut types = Vec::new();
    for file in files.iter().filter_map(|pair| pair.before) {
        types.extend(library_types_in(before, file));
    }
    // A new file may add a part to an old type.
    for file in files.iter().filter_map(|pair| pair.after) {
        let new = library_types_in(after, file).into_iter();
        types.extend(new.filter_map(|new| counterpart(after, new, before)));
    }
    let mut seen = FxHashSet::default();
    types.retain(|old| seen.insert(old.id) && is_exported(before.model(), old.id));
    types
}

fn library_types_in(snapshot: &Snapshot, file: &SourceFile) -> Vec<Declared> {
    let mut types = Vec::new();
    for &version in &file.ids {
        let compilation = version.compilation;
        let inputs = inputs_of(snapshot, compilation);
        if inputs.output_kind == OutputKind::Library && !inputs.is_test_project {
            let ids = snapshot.model().types_in(version);
            types.extend(ids.map(|(id, _)| Declared { compilation, id }));
        }
    }
    types
}

/// The same type of the same project in another snapshot, for the same framework if the project
/// still has it.
fn counterpart(own: &Snapshot, declared: Declared, other: &Snapshot) -> Option<Declared> {
    let project = &project_of(own, declared.compilation).name;
    let framework = &inputs_of(own, declared.compilation).framework;
    let name = own.model().type_def(declared.id).name;
    let doc_id = own.model().doc_id(Symbol::Type(declared.id));

    let model = other.model();
    let of_project = model.compilation_ids().filter(|&id| project_of(other, id).name == *project);
    let compilation = of_project.min_by_key(|&id| inputs_of(other, id).framework != *framework)?;
    let mut namesakes = model.source_types(compilation, |own| own == name);
    let id = namesakes.find(|&id| model.doc_id(Symbol::Type(id)) == doc_id)?;
    Some(Declared { compilation, id })
}

/// A member's documentation id without its type's name.
fn local_id(model: &Model, id: MemberId) -> String {
    let whole = model.doc_id(Symbol::Member(id)).unwrap_or_default();
    let owner = model.doc_id(Symbol::Type(model.member(id).owner)).unwrap_or_default();
    whole.get(owner.len()..).unwrap_or(&whole).to_owned()
}

fn members_by_local_id(model: &Model, id: TypeId) -> BTreeMap<String, MemberId> {
    model.members(id).map(|member| (local_id(model, member), member)).collect()
}

struct Comparer<'s> {
    before: &'s Snapshot,
    after: &'s Snapshot,
    found: Vec<ApiBreak<'s>>,
}

impl Comparer<'_> {
    fn add_removed(&mut self, old: Symbol) {
        self.found.push(ApiBreak::new(self.before, old, "removed"));
    }

    fn add(&mut self, new: Symbol, reasons: Vec<String>) {
        self.found.extend(reasons.into_iter().map(|reason| ApiBreak::new(self.after, new, reason)));
    }

    /// Compares two versions of an exported type, and pairs up their members.
    fn compare(&mut self, old_type: TypeId, new_type: TypeId) {
        let (then, now) = (self.before.model(), self.after.model());
        let versions = Versions::new(self.before, old_type, self.after, new_type);
        self.add(Symbol::Type(new_type), versions.of_type());
        if !is_exported(now, new_type) {
            return;
        }
        let old = members_by_local_id(then, old_type);
        let new = members_by_local_id(now, new_type);
        let added: Vec<_> =
            new.iter().filter(|(key, _)| !old.contains_key(*key)).map(|(_, &id)| id).collect();
        let mut names_of_gone = FxHashSet::default();
        for (key, &id) in &old {
            let kept = new.get(key);
            if kept.is_none() {
                names_of_gone.insert(then.member(id).name);
            }
            if !versions.could_be_used(id) {
                continue;
            }
            match kept {
                Some(&kept) => self.add(Symbol::Member(kept), versions.of_member(id, kept)),
                None if self.is_inherited(id, key, new_type) => {}
                None => self.add_gone(&versions, id, &added),
            }
        }
        // A member that replaces a namesake has been reported with that.
        for id in added.into_iter().filter(|&id| !names_of_gone.contains(&now.member(id).name)) {
            self.add(Symbol::Member(id), versions.of_new_member(id));
        }
    }

    /// Whether the new type still has a member that it no longer declares, from a base class.
    fn is_inherited(&self, old: MemberId, key: &str, new_type: TypeId) -> bool {
        let member = self.before.model().member(old);
        let now = self.after.model();
        let bases = now.class_chain(now.instance_type(new_type)).skip(1);
        let bases = bases.filter_map(|ty| now.definition(ty));
        let mut namesakes = bases.flat_map(|base| now.members_named(base, member.name));
        member.is_override()
            || member.name != ".ctor" && namesakes.any(|it| local_id(now, it) == key)
    }

    /// A member that is gone has changed its parameters if exactly one namesake is new.
    fn add_gone(&mut self, versions: &Versions, old: MemberId, added: &[MemberId]) {
        let name = self.before.model().member(old).name;
        let mut successors = added.to_vec();
        successors.retain(|&id| self.after.model().member(id).name == name);
        let [successor] = successors[..] else { return self.add_removed(Symbol::Member(old)) };
        let parameters = Entity::new(self.before, Symbol::Member(old)).parameters(Qualify::Types);
        let mut reason = format!("parameters were {parameters}");
        if versions.only_gained_defaults(old, successor) {
            reason += "; breaks compiled callers only";
        }
        self.add(Symbol::Member(successor), vec![reason]);
    }
}
