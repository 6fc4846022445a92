//! The uses that nobody edited, and that now bind to something else or to nothing.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{
    AnalysisError, Entity, Filter, Location, Scope, inputs_of, name_of, owner_of, project_of,
};
use sharpsight_semantic::{FileId, Role, Symbol, Use};
use sharpsight_workspace::{Control, Snapshot};

use super::FilePair;
use super::declarations::{Change, ChangeKind, Frame};
use super::tokens::Survivors;

/// A use of something that was removed or changed, which no longer binds.
pub struct Straggler<'s> {
    pub location: Location<'s>,
    pub enclosing: Option<Entity<'s>>,
    pub was: Entity<'s>,
}

pub struct Rebinding<'s> {
    pub location: Location<'s>,
    pub enclosing: Option<Entity<'s>>,
    pub was: Entity<'s>,
    pub now: Entity<'s>,
}

enum Finding<'s> {
    LeftBehind(Straggler<'s>),
    Rebound(Rebinding<'s>),
    /// It follows the change at this position.
    Follows(usize, Location<'s>),
}

/// A file in one compilation, in both snapshots.
struct Counterparts<'a> {
    before: FileId,
    after: FileId,
    /// Unless the text is the same.
    edited: Option<&'a FilePair<'a>>,
}

pub(super) fn compare<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair<'s>],
    changes: &mut [Change<'s>],
    control: &Control,
) -> Result<(Vec<Straggler<'s>>, Vec<Rebinding<'s>>), AnalysisError> {
    let declared =
        || changes.iter().enumerate().filter(|(_, change)| change.kind != ChangeKind::Body);
    let by_old_id = declared()
        .filter_map(|(position, change)| Some((change.before?.id()?, position)))
        .collect();
    let comparer = Comparer { before, after, changes, by_old_id, control };

    let entities: Vec<_> =
        declared().flat_map(|(_, change)| change.before.into_iter().chain(change.after)).collect();
    let filters: Vec<_> = entities.par_iter().map(|&entity| Filter::of(entity)).collect();
    let scope = Scope::seeing(
        after,
        entities.iter().copied().filter(|entity| std::ptr::eq(entity.snapshot, after)),
    );
    let removed_from: FxHashSet<_> =
        declared().map(|(_, change)| change.location.project).collect();
    let has_global_using = |pair: &FilePair| {
        let frames = [(before, pair.before), (after, pair.after)]
            .map(|(snapshot, file)| Some(Frame::of(snapshot, file?).directives));
        pair.before.into_iter().chain(pair.after).any(|file| file.text.contains("global using"))
            && frames[0] != frames[1]
    };
    let is_wide = files.iter().any(has_global_using);
    let may_differ = |file: &Counterparts| {
        let id = file.after.compilation;
        let referenced = inputs_of(after, id)
            .project_references
            .iter()
            .map(|to| after.solution().compilation(to.compilation));
        let mut projects = referenced
            .map(|it| after.solution().project(it.project))
            .chain([project_of(after, id)]);
        let sees = scope.contains(id)
            || projects.any(|project| removed_from.contains(project.name.as_str()));
        let accepts = |filter: &Filter| filter.accepts_file(file.after, after.outline(file.after));
        file.edited.is_some() || is_wide || sees && filters.iter().any(accepts)
    };
    let pairs = counterparts(before, after, files);
    let findings =
        pairs.par_iter().filter(|file| may_differ(file)).map(|file| comparer.findings_in(file));
    let findings: Vec<_> = findings.collect::<Result<_, AnalysisError>>()?;

    let (mut left_behind, mut rebound, mut followers) =
        (Vec::new(), Vec::new(), FxHashSet::default());
    for finding in findings.into_iter().flatten() {
        match finding {
            Finding::LeftBehind(site) => left_behind.push(site),
            Finding::Rebound(site) => rebound.push(site),
            Finding::Follows(change, at) => {
                changes[change].unedited_uses += usize::from(followers.insert((change, at.key())))
            }
        }
    }
    left_behind.sort_by_key(|site| site.location.key());
    left_behind.dedup_by_key(|site| site.location.key());
    rebound.sort_by_key(|site| site.location.key());
    rebound.dedup_by_key(|site| site.location.key());
    Ok((left_behind, rebound))
}

fn counterparts<'a>(
    before: &Snapshot,
    after: &Snapshot,
    files: &'a [FilePair<'a>],
) -> Vec<Counterparts<'a>> {
    let key = |snapshot: &Snapshot, file: FileId| {
        let (inputs, source) = (inputs_of(snapshot, file.compilation), snapshot.source(file));
        (
            snapshot.solution().project(inputs.project).name.clone(),
            inputs.framework.clone(),
            source.relative_path.clone(),
        )
    };
    let all = |snapshot| Scope::everything(snapshot).files();
    let earlier: FxHashMap<_, _> =
        all(before).into_iter().map(|file| (key(before, file), file)).collect();
    let edited: FxHashMap<_, _> = files.iter().map(|pair| (pair.path, pair)).collect();
    let pair = |file: FileId| {
        let edited = edited.get(after.source(file).relative_path.as_str()).copied();
        Some(Counterparts { before: *earlier.get(&key(after, file))?, after: file, edited })
    };
    all(after)
        .into_iter()
        .filter(|&file| !after.source(file).is_generated)
        .filter_map(pair)
        .collect()
}

struct Comparer<'a, 's> {
    before: &'s Snapshot,
    after: &'s Snapshot,
    changes: &'a [Change<'s>],
    /// The positions of the changes to declarations.
    by_old_id: FxHashMap<String, usize>,
    control: &'a Control,
}

impl<'s> Comparer<'_, 's> {
    /// With the member or type that each lies in.
    fn uses(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
    ) -> Result<Vec<(&'s Use, Option<Symbol>)>, AnalysisError> {
        let mut uses = Vec::new();
        for (index, site) in snapshot.bodies(file).iter().enumerate() {
            let all = snapshot.facts(file, index, self.control)?.uses.iter();
            uses.extend(
                all.filter(|found| !matches!(found.role, Role::Var | Role::Implicit))
                    .map(|found| (found, site.owner)),
            );
        }
        Ok(uses)
    }

    fn findings_in(&self, file: &Counterparts) -> Result<Vec<Finding<'s>>, AnalysisError> {
        let (before, after) = (self.before, self.after);
        let survivors = file
            .edited
            .map(|_| Survivors::new(before.outline(file.before), after.outline(file.after)));
        let mut earlier = FxHashMap::<_, Vec<Symbol>>::default();
        for (found, _) in self.uses(before, file.before)? {
            earlier
                .entry((found.site.start, found.role))
                .or_default()
                .extend(found.target.as_ref().ok());
        }
        let finding = |(found, owner): (&Use, Option<Symbol>)| {
            let offset = found.site.start;
            let then = survivors
                .as_ref()
                .map_or(Some(offset), |survivors| survivors.earlier_offset(offset))?;
            // Several share a place where `nameof` names overloads.
            let &[was] = &earlier.get(&(then, found.role))?[..] else { return None };
            owner_of(before.model(), was).filter(|_| after.is_written(file.after, offset))?;
            let line = || after.outline(file.after).line_index().line(offset);
            let is_edited = survivors.as_ref().is_some_and(|survivors| survivors.is_edited(line()));
            let place = || {
                (
                    Location::new(after, file.after, offset),
                    owner.map(|owner| Entity::new(after, owner)),
                )
            };
            self.judge(was, found, is_edited, place)
        };
        Ok(self.uses(after, file.after)?.into_iter().filter_map(finding).collect())
    }

    fn judge(
        &self,
        was: Symbol,
        found: &Use,
        is_edited: bool,
        place: impl Fn() -> (Location<'s>, Option<Entity<'s>>),
    ) -> Option<Finding<'s>> {
        let (then, now) = (self.before.model(), self.after.model());
        let (was, old_id) = (Entity::new(self.before, was), then.doc_id(was)?);
        let change =
            self.by_old_id.get(&old_id).map(|&position| (position, &self.changes[position]));
        let Ok(&symbol) = found.target.as_ref() else {
            // What only lost its receiver's type says nothing new. A record's parameters declare
            // members unseen.
            let is_own_fault = found.target.as_ref().is_err_and(|failure| failure.is_own_fault());
            let owner = || {
                self.by_old_id
                    .contains_key(&then.doc_id(Symbol::Type(owner_of(then, was.symbol)?))?)
                    .then_some(())
            };
            let is_changed = change.is_some_and(|(_, change)| !change.is_implied)
                || is_own_fault
                    && was.member().is_some_and(|id| then.member(id).is_synthesized())
                    && owner().is_some();
            let (location, enclosing) = is_changed.then(&place)?;
            return Some(Finding::LeftBehind(Straggler { location, enclosing, was }));
        };
        let new_id = now
            .doc_id(symbol)
            .filter(|id| *id != old_id && !is_edited && found.role != Role::Doc)?;
        let (location, enclosing) = place();
        match change {
            Some((position, change))
                if change.after.and_then(|it| it.id()).as_ref() == Some(&new_id) =>
            {
                Some(Finding::Follows(position, location))
            }
            // It moved with its type, or its type's parameters changed.
            Some((_, change))
                if change.kind == ChangeKind::Removed && (change.is_implied || was.is_type()) =>
            {
                None
            }
            _ if name_of(then, was.symbol) != name_of(now, symbol) => None,
            _ if is_same_declaration(was, Entity::new(self.after, symbol)) => None,
            _ => Some(Finding::Rebound(Rebinding {
                location,
                enclosing,
                was,
                now: Entity::new(self.after, symbol),
            })),
        }
    }
}

/// Whether two members of different snapshots are one declaration. Its id changes when a
/// parameter's type moves.
fn is_same_declaration(was: Entity, now: Entity) -> bool {
    let written = |entity: Entity| {
        Some((
            entity.location()?.file.to_owned(),
            entity.declaring_type()?.full_name(),
            entity.signature(),
        ))
    };
    written(was).is_some() && written(was) == written(now)
}
