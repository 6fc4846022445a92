//! [`Reach`]: the files that changed declarations can bear on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{Entity, Filter, descendants, inputs_of};
use sharpsight_semantic::{
    CompilationId, FileId, MemberFlags, MemberId, MemberKind, Symbol, TypeId, TypeKind,
};
use sharpsight_workspace::Snapshot;

use super::declared::{self, Description};

#[derive(Default)]
pub(super) struct Reach<'s> {
    /// Those in which declarations changed.
    compilations: BTreeSet<CompilationId>,
    /// Whether any file that sees those may bind otherwise, as after a type's bases have changed.
    is_wide: bool,
    /// It accepts the files that spell a type or a namespace which has come or gone.
    names: Filter,
    /// For each changed member, a test of whether a file may use it.
    members: Vec<Filter>,
    /// The files of the members' types and their subtypes, which may have to implement or override
    /// them.
    subtype_files: BTreeSet<&'s str>,
}

/// The declarations that the other version lacks. One can be there twice, so they are counted off.
fn unmatched<Id>(own: Vec<(Id, Description)>, other: Option<Vec<(Id, Description)>>) -> Vec<Id> {
    let mut counts = FxHashMap::<_, usize>::default();
    for (_, description) in other.into_iter().flatten() {
        *counts.entry(description).or_default() += 1;
    }
    let is_unmatched = |(_, description): &(Id, Description)| match counts.get_mut(description) {
        Some(count) if *count > 0 => {
            *count -= 1;
            false
        }
        _ => true,
    };
    own.into_iter().filter(is_unmatched).map(|(id, _)| id).collect()
}

impl<'s> Reach<'s> {
    /// Adds what a file declares in one snapshot, and not in the other. That may lack the file.
    pub fn add_file(
        &mut self,
        (own, file): (&'s Snapshot, FileId),
        (other, counterpart): (&Snapshot, Option<FileId>),
    ) {
        self.compilations.insert(file.compilation);
        let (model, tree) = (own.model(), own.outline(file));
        let other_tree = counterpart.map(|it| other.outline(it));
        if !tree.errors().is_empty()
            || declared::globals(tree) != other_tree.map(declared::globals).unwrap_or_default()
        {
            self.is_wide = true;
            return;
        }
        let kept = other_tree.map(declared::namespaces).unwrap_or_default();
        for namespace in declared::namespaces(tree).iter().filter(|it| !kept.contains(it)) {
            self.add_namespace(namespace, other, file.compilation);
        }
        let types =
            unmatched(declared::types(own, file), counterpart.map(|it| declared::types(other, it)));
        for &id in &types {
            self.add_type(own, id, other, file.compilation);
        }
        for id in unmatched(
            declared::members(own, file),
            counterpart.map(|it| declared::members(other, it)),
        ) {
            // The members of a type that comes or goes are reached only through that type, but for these.
            let member = model.member(id);
            if !types.contains(&member.owner)
                || member.flags.contains(MemberFlags::EXTENSION)
                || member.name == "Main"
            {
                self.add_member(own, id);
            }
        }
    }

    /// Adds the parts of a name that start a namespace which the other snapshot lacks.
    fn add_namespace(&mut self, name: &str, other: &Snapshot, compilation: CompilationId) {
        let parts: Vec<_> = name.split('.').map(|it| it.trim().trim_start_matches('@')).collect();
        let shared =
            |existing: &str| existing.split('.').zip(&parts).take_while(|(a, b)| a == *b).count();
        let known = other.model().source_namespaces(compilation).map(|it| shared(&it)).max();
        self.names.words.extend(parts[known.unwrap_or(0)..].iter().map(|&it| it.to_owned()));
    }

    fn add_type(
        &mut self,
        own: &Snapshot,
        id: TypeId,
        other: &Snapshot,
        compilation: CompilationId,
    ) {
        let def = own.model().type_def(id);
        // Code can hold a value of a type without ever spelling it. So a type that both have, in two
        // forms, can bear on any file. So can an extension block, which has no name, and a type that
        // the compiler knows by name.
        let name = Entity::new(own, Symbol::Type(id)).id();
        let mut others = other.model().source_types(compilation, |name| name == def.name);
        let is_in_both = others.any(|it| Entity::new(other, Symbol::Type(it)).id() == name)
            || def.enclosing.is_none()
                && other
                    .model()
                    .find_type(compilation, &def.namespace, &def.name, def.arity)
                    .is_some();
        self.is_wide |= is_in_both || def.name.is_empty() || def.namespace.starts_with("System");
        let short = def.name.strip_suffix("Attribute").filter(|it| !it.is_empty());
        self.names.words.extend([def.name.as_str()].into_iter().chain(short).map(str::to_owned));
    }

    fn add_member(&mut self, snapshot: &'s Snapshot, id: MemberId) {
        let declared = snapshot.model().member(id);
        let member = Entity::new(snapshot, Symbol::Member(id));
        let owner = member.related(Symbol::Type(declared.owner));
        let subtypes = descendants(owner).into_iter().map(|id| owner.related(Symbol::Type(id)));
        for place in subtypes.chain([owner]).flat_map(|ty| ty.places()) {
            self.subtype_files.insert(&snapshot.source(place.file).relative_path);
        }
        // Every creation must set a required member, and one that does not never names it.
        self.is_wide |= declared.flags.contains(MemberFlags::REQUIRED);
        // Other constants are worked out from a constant, and a struct is assigned field by field.
        let is_of_struct = snapshot.model().type_def(declared.owner).kind == TypeKind::Struct;
        self.is_wide |= declared.flags.contains(MemberFlags::CONST)
            || is_of_struct && declared.kind != MemberKind::Method
            || declared.name == "Main";
        self.members.push(Filter::of(member));
    }

    /// Whether a compilation has changed declarations, or references one that has.
    pub fn is_seen_from(&self, snapshot: &Snapshot, id: CompilationId) -> bool {
        let references = inputs_of(snapshot, id).project_references.iter();
        let referenced = references.map(|to| CompilationId(to.compilation.0 as u32));
        referenced.chain([id]).any(|visible| self.compilations.contains(&visible))
    }

    /// Whether the declarations of an unchanged file may bind otherwise, for a name that it spells.
    pub fn may_rebind(&self, snapshot: &Snapshot, file: FileId) -> bool {
        !self.is_wide && self.names.accepts_file(file, snapshot.outline(file))
    }

    /// Adds an unchanged file that [may rebind](Self::may_rebind).
    pub fn add_rebound(&mut self, one: (&'s Snapshot, FileId), other: (&'s Snapshot, FileId)) {
        self.is_wide |= declared::globals(one.0.outline(one.1)).iter().any(|it| !it.is_empty());
        self.add_file(one, (other.0, Some(other.1)));
        self.add_file(other, (one.0, Some(one.1)));
    }

    pub fn may_touch(&self, snapshot: &Snapshot, file: FileId, bounds: Option<&Filter>) -> bool {
        let accepts = |filter: &Filter| filter.accepts_file(file, snapshot.outline(file));
        self.is_wide && bounds.is_none_or(accepts)
            || self.subtype_files.contains(snapshot.source(file).relative_path.as_str())
            || self.members.iter().chain([&self.names]).any(accepts)
    }
}
