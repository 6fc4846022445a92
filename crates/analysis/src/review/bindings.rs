//! The uses that nobody edited, and that now bind to something else or to nothing.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{
    AnalysisError, Entity, Filter, Location, Scope, inputs_of, name_of, project_of,
};
use sharpsight_semantic::{FileId, Role, Symbol, Unresolved, Use};
use sharpsight_workspace::{Control, Snapshot};

use super::FilePair;
use super::declarations::{Change, ChangeKind};
use super::frames::may_change_global_usings;
use super::tokens::Survivors;

/// A use of something that was removed or changed, which no longer binds.
pub struct Straggler<'s> {
    pub location: Location<'s>,
    pub enclosing: Option<Entity<'s>>,
    pub was: Entity<'s>,
}

/// A use that binds to something else than it did.
pub struct Rebinding<'s> {
    pub location: Location<'s>,
    pub enclosing: Option<Entity<'s>>,
    pub was: Entity<'s>,
    pub now: Entity<'s>,
}

#[derive(Default)]
pub(super) struct Comparison<'s> {
    pub left_behind: Vec<Straggler<'s>>,
    pub rebound: Vec<Rebinding<'s>>,
}

/// What has become of a use.
enum Fate<'s> {
    LeftBehind,
    Rebound {
        now: Entity<'s>,
    },
    /// It binds to the new version of what it meant. The change has this position in the list.
    Follows {
        change: usize,
    },
}

struct Finding<'s> {
    fate: Fate<'s>,
    location: Location<'s>,
    enclosing: Option<Entity<'s>>,
    was: Entity<'s>,
}

/// A file in one compilation, in both snapshots.
struct Counterparts {
    before: FileId,
    after: FileId,
    is_edited: bool,
}

/// Also counts the `unedited_uses` of the changes.
pub(super) fn compare<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair<'s>],
    changes: &mut [Change<'s>],
    control: &Control,
) -> Result<Comparison<'s>, AnalysisError> {
    let mut by_old_id = FxHashMap::default();
    for (position, change) in changes.iter().enumerate() {
        if change.kind != ChangeKind::Body
            && let Some(id) = change.before.and_then(|before| before.id())
        {
            by_old_id.insert(id, position);
        }
    }
    let comparer = Comparer { before, after, changes, by_old_id, control };
    let findings: Vec<_> = files_at_stake(before, after, files, changes)
        .par_iter()
        .map(|file| comparer.findings_in(file))
        .collect::<Result<_, _>>()?;

    let mut found = Comparison::default();
    let mut followers = FxHashSet::default();
    for Finding { fate, location, enclosing, was } in findings.into_iter().flatten() {
        match fate {
            Fate::LeftBehind => found.left_behind.push(Straggler { location, enclosing, was }),
            Fate::Rebound { now } => {
                found.rebound.push(Rebinding { location, enclosing, was, now })
            }
            Fate::Follows { change } => {
                if followers.insert((change, location.key())) {
                    changes[change].unedited_uses += 1;
                }
            }
        }
    }
    // A file that several frameworks compile has given each site several times.
    found.left_behind.sort_by_key(|site| site.location.key());
    found.left_behind.dedup_by_key(|site| site.location.key());
    found.rebound.sort_by_key(|site| site.location.key());
    found.rebound.dedup_by_key(|site| site.location.key());
    Ok(found)
}

/// The files in which a use could have changed its meaning: those that were edited, and those that
/// can see a changed declaration and may name it.
fn files_at_stake(
    before: &Snapshot,
    after: &Snapshot,
    files: &[FilePair],
    changes: &[Change],
) -> Vec<Counterparts> {
    let all = counterparts(before, after, files);
    if files.iter().any(|pair| may_change_global_usings(before, after, pair)) {
        return all;
    }
    let declared = || changes.iter().filter(|change| change.kind != ChangeKind::Body);
    let entities: Vec<_> =
        declared().flat_map(|it| it.before.into_iter().chain(it.after)).collect();
    let filters: Vec<_> = entities.par_iter().map(|&entity| Filter::of(entity)).collect();
    let present = entities.iter().copied().filter(|entity| std::ptr::eq(entity.snapshot, after));
    let scope = Scope::seeing(after, present);
    // What was removed has no scope in the new snapshot, so the name of its project stands for it.
    let changed_projects: FxHashSet<_> = declared().map(|change| change.location.project).collect();
    let sees_changes = |id| {
        let solution = after.solution();
        let inputs = inputs_of(after, id);
        let referenced =
            inputs.project_references.iter().map(|to| solution.compilation(to.compilation));
        let mut projects = referenced.chain([inputs]).map(|it| solution.project(it.project));
        scope.contains(id)
            || projects.any(|project| changed_projects.contains(project.name.as_str()))
    };
    let is_at_stake = |file: &Counterparts| {
        let accepts = |filter: &Filter| filter.accepts_file(file.after, after.outline(file.after));
        file.is_edited || sees_changes(file.after.compilation) && filters.iter().any(accepts)
    };
    all.into_par_iter().filter(is_at_stake).collect()
}

/// Pairs up the files that both snapshots have, by project, framework and path.
fn counterparts(before: &Snapshot, after: &Snapshot, files: &[FilePair]) -> Vec<Counterparts> {
    fn key(snapshot: &Snapshot, file: FileId) -> [&str; 3] {
        [
            &project_of(snapshot, file.compilation).name,
            &inputs_of(snapshot, file.compilation).framework,
            &snapshot.source(file).relative_path,
        ]
    }

    let old_files = Scope::everything(before).files().into_iter();
    let old_files: FxHashMap<_, _> = old_files.map(|file| (key(before, file), file)).collect();
    let edited: FxHashSet<_> = files.iter().map(|pair| pair.path).collect();
    let mut pairs = Vec::new();
    for file in Scope::everything(after).files() {
        let source = after.source(file);
        if !source.is_generated
            && let Some(&old) = old_files.get(&key(after, file))
        {
            let is_edited = edited.contains(source.relative_path.as_str());
            pairs.push(Counterparts { before: old, after: file, is_edited });
        }
    }
    pairs
}

struct Comparer<'a, 's> {
    before: &'s Snapshot,
    after: &'s Snapshot,
    changes: &'a [Change<'s>],
    /// The positions in `changes` of those to declarations, by the id that the symbol had.
    by_old_id: FxHashMap<String, usize>,
    control: &'a Control,
}

impl<'s> Comparer<'_, 's> {
    /// The uses that a file spells, each with the member or type that it lies in.
    fn uses(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
    ) -> Result<Vec<(&'s Use, Option<Symbol>)>, AnalysisError> {
        let mut uses = Vec::new();
        for (index, body) in snapshot.bodies(file).iter().enumerate() {
            for used in &snapshot.facts(file, index, self.control)?.uses {
                if !matches!(used.role, Role::Var | Role::Implicit) {
                    uses.push((used, body.owner));
                }
            }
        }
        Ok(uses)
    }

    fn findings_in(&self, file: &Counterparts) -> Result<Vec<Finding<'s>>, AnalysisError> {
        let (before, after) = (self.before, self.after);
        let tree = after.outline(file.after);
        let mut survivors = None;
        if file.is_edited {
            survivors = Some(Survivors::new(before.outline(file.before), tree));
        }
        let mut old_targets = FxHashMap::<_, Vec<Symbol>>::default();
        for (used, _) in self.uses(before, file.before)? {
            if let Ok(target) = used.target {
                old_targets.entry((used.site.start, used.role)).or_default().push(target);
            }
        }

        let mut findings = Vec::new();
        for (used, owner) in self.uses(after, file.after)? {
            let offset = used.site.start;
            let old_offset = match &survivors {
                Some(survivors) => survivors.earlier_offset(offset),
                None => Some(offset),
            };
            let targets = old_offset.and_then(|old| old_targets.get(&(old, used.role)));
            // Several targets share a place where `nameof` names overloads.
            let Some(&[was]) = targets.map(Vec::as_slice) else { continue };
            let is_type_or_member = before.model().owner_of(was).is_some();
            if !is_type_or_member || !after.is_authored(file.after, offset) {
                continue;
            }
            let was = Entity::new(before, was);
            let is_line_edited = || {
                survivors.as_ref().is_some_and(|it| it.is_edited(tree.line_index().line(offset)))
            };
            let fate = match &used.target {
                Err(failure) => self.fate_of_unbound(was, failure),
                Ok(_) if used.role == Role::Doc || is_line_edited() => None,
                Ok(now) => self.fate_of_bound(was, Entity::new(after, *now)),
            };
            if let Some(fate) = fate {
                let location = Location::new(after, file.after, offset);
                let enclosing = owner.map(|owner| Entity::new(after, owner));
                findings.push(Finding { fate, location, enclosing, was });
            }
        }
        Ok(findings)
    }

    /// A use that no longer binds is left behind if what it meant has itself changed. One that only
    /// lost its receiver's type says nothing new.
    fn fate_of_unbound(&self, was: Entity, failure: &Unresolved) -> Option<Fate<'s>> {
        let then = self.before.model();
        let change = self.by_old_id.get(&then.doc_id(was.symbol)?).map(|&at| &self.changes[at]);
        if change.is_some_and(|change| !change.is_implied) {
            return Some(Fate::LeftBehind);
        }
        // A record's parameters declare members, whose changes show only as one of their type.
        if failure.is_own_fault() && was.is_synthesized() {
            let owner = then.doc_id(Symbol::Type(then.owner_of(was.symbol)?))?;
            if self.by_old_id.contains_key(&owner) {
                return Some(Fate::LeftBehind);
            }
        }
        None
    }

    fn fate_of_bound(&self, was: Entity, now: Entity<'s>) -> Option<Fate<'s>> {
        let old_id = was.model().doc_id(was.symbol)?;
        let new_id = now.model().doc_id(now.symbol)?;
        if old_id == new_id {
            return None;
        }
        if let Some(&position) = self.by_old_id.get(&old_id) {
            let change = &self.changes[position];
            if change.after.and_then(|after| after.id()) == Some(new_id) {
                return Some(Fate::Follows { change: position });
            }
            // It moved with its type, or its type's parameters changed.
            if change.kind == ChangeKind::Removed && (change.is_implied || was.is_type()) {
                return None;
            }
        }
        let has_same_name = name_of(was.model(), was.symbol) == name_of(now.model(), now.symbol);
        if has_same_name && !is_same_declaration(was, now) {
            Some(Fate::Rebound { now })
        } else {
            None
        }
    }
}

/// Whether two members of different snapshots are one declaration. Its id changes when a
/// parameter's type moves.
fn is_same_declaration(was: Entity, now: Entity) -> bool {
    let written = |entity: Entity| {
        let file = entity.location()?.file.to_owned();
        Some((file, entity.declaring_type()?.full_name(), entity.signature()))
    };
    written(was).is_some_and(|was| Some(was) == written(now))
}
