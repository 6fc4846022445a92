//! [`Reach`]: the files that changed declarations can bear on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, Entity, Filter, descendants, inputs_of};
use sharpsight_semantic::{
    CompilationId, FileId, MemberFlags, MemberId, MemberKind, Symbol, TypeId, TypeKind,
};
use sharpsight_syntax::occurrences;
use sharpsight_workspace::{Control, Snapshot};

use super::declared::{self, Declared, Description};

#[derive(Default)]
pub(super) struct Reach<'s> {
    /// Those in which declarations changed.
    compilations: BTreeSet<CompilationId>,
    /// Whether any file that sees those may bind otherwise, as after a type's bases have changed.
    is_wide: bool,
    /// It accepts the files that spell a type or a namespace which has come or gone.
    names: Filter,
    /// It accepts the files that spell a changed member, which may hide what a constant was made of.
    member_names: Filter,
    /// For each changed member, a test of whether a file may use it.
    members: Vec<Filter>,
    /// The files of the members' types and their subtypes, which may have to implement or override
    /// them.
    subtype_files: BTreeSet<&'s str>,
}

/// A file in one of the two snapshots.
pub(super) type Version<'s> = (&'s Snapshot, FileId);

/// The declarations that the other version lacks. One can be there twice, so they are counted off.
fn unmatched<Id: Copy>(own: &[(Id, Description)], other: &[(Id, Description)]) -> Vec<Id> {
    let mut counts = FxHashMap::<_, usize>::default();
    for (_, description) in other {
        *counts.entry(description).or_default() += 1;
    }
    let mut lacking = Vec::new();
    for (id, description) in own {
        match counts.get_mut(description) {
            Some(count) if *count > 0 => *count -= 1,
            _ => lacking.push(*id),
        }
    }
    lacking
}

impl<'s> Reach<'s> {
    /// Adds what a file declares in one snapshot, and not in the other. That may lack the file.
    pub fn add_lacking(
        &mut self,
        (own, file): Version<'s>,
        (other, counterpart): (&Snapshot, Option<FileId>),
        control: &Control,
    ) -> Result<(), AnalysisError> {
        self.compilations.insert(file.compilation);
        let (model, tree) = (own.model(), own.outline(file));
        let other_tree = counterpart.map(|it| other.outline(it));
        self.is_wide |= !tree.errors().is_empty()
            || declared::globals(tree) != other_tree.map(declared::globals).unwrap_or_default()
            || declared::has_top_level_statements(tree)
                != other_tree.is_some_and(declared::has_top_level_statements);
        if !tree.errors().is_empty() {
            return Ok(());
        }
        let kept = other_tree.map(declared::namespaces).unwrap_or_default();
        for namespace in declared::namespaces(tree).iter().filter(|it| !kept.contains(it)) {
            self.add_namespace(namespace, other, file.compilation);
        }
        let here = Declared::of(own, file, control)?;
        let there = counterpart.map(|it| Declared::of(other, it, control));
        let there = there.transpose()?.unwrap_or_default();
        let types = unmatched(&here.types, &there.types);
        for &id in &types {
            self.add_type(own, id, other, file.compilation);
        }
        for id in unmatched(&here.members, &there.members) {
            // The members of a type that comes or goes are reached only through that type, but for these.
            let member = model.member(id);
            if !types.contains(&member.owner)
                || member.flags.contains(MemberFlags::EXTENSION)
                || member.name == "Main"
            {
                self.add_member(own, id);
            }
        }
        Ok(())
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
        let is_of_system = def.namespace.split('.').next() == Some("System");
        self.is_wide |= is_in_both || def.name.is_empty() || is_of_system;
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
        let owner_kind = snapshot.model().type_def(declared.owner).kind;
        self.is_wide |= declared.flags.contains(MemberFlags::CONST)
            || owner_kind == TypeKind::Struct && declared.kind != MemberKind::Method
            || declared.name == "Main";
        // A static member can decide whether its interface may be a type argument.
        self.is_wide |= owner_kind == TypeKind::Interface && declared.is_static();
        self.member_names.words.push(declared.name.to_string());
        self.members.push(Filter::of(member));
    }

    /// The compilations with changed declarations, and all that build on them. A constant reaches
    /// even one from which its project is hidden.
    pub fn dependents(&self, snapshot: &Snapshot) -> BTreeSet<CompilationId> {
        let mut found = self.compilations.clone();
        loop {
            let known = found.len();
            for id in snapshot.model().compilation_ids() {
                let mut references = inputs_of(snapshot, id).project_references.iter();
                if references.any(|to| found.contains(&CompilationId(to.compilation.0 as u32))) {
                    found.insert(id);
                }
            }
            if found.len() == known {
                return found;
            }
        }
    }

    /// Whether the declarations of an unchanged file may bind otherwise, for a name that it spells.
    pub fn may_rebind(&self, snapshot: &Snapshot, file: FileId) -> bool {
        let tree = snapshot.outline(file);
        let may_have_constants =
            || ["const", "enum"].iter().any(|word| occurrences(tree.text(), word).next().is_some());
        !self.is_wide
            && (self.names.accepts_file(file, tree)
                || self.member_names.accepts_file(file, tree) && may_have_constants())
    }

    /// Adds an unchanged file that [may rebind](Self::may_rebind).
    pub fn add_rebound(
        &mut self,
        before: Version<'s>,
        after: Version<'s>,
        control: &Control,
    ) -> Result<(), AnalysisError> {
        // What a global `using` means is not compared, so it is taken to have changed.
        self.is_wide |= !declared::globals(before.0.outline(before.1)).is_empty();
        self.add_lacking(before, (after.0, Some(after.1)), control)?;
        self.add_lacking(after, (before.0, Some(before.1)), control)
    }

    pub fn may_touch(&self, snapshot: &Snapshot, file: FileId, bounds: Option<&Filter>) -> bool {
        let accepts = |filter: &Filter| filter.accepts_file(file, snapshot.outline(file));
        self.is_wide && bounds.is_none_or(accepts)
            || self.subtype_files.contains(snapshot.source(file).relative_path.as_str())
            || self.members.iter().chain([&self.names]).any(accepts)
    }
}
