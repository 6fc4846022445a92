//! The code whose last use a change has taken away.

use std::collections::BTreeMap;

use sharpsight_navigation::{
    AnalysisError, Entity, EntitySet, ReferenceKind, code_of, find_references, select,
};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::{Control, Snapshot};

use super::Change;
use super::application::{Finding, Topic};
use crate::dead_code::{DeadCodeQuery, Liveness};
use crate::graph::Graph;

/// With more symbols that lost a use, one search for each would cost more than the whole graph.
const MAX_SEARCHES: usize = 40;

/// The whole graph is built only once a search has found something without a use.
pub(super) fn after_changes<'s>(
    after: &'s Snapshot,
    changes: &[Change<'s>],
    control: &'s Control,
) -> Result<Vec<Finding<'s>>, AnalysisError> {
    let mut suspects = less_used(after, changes, control)?;
    if suspects.len() <= MAX_SEARCHES {
        let mut unreferenced = Vec::new();
        for suspect in suspects {
            if !is_referenced(suspect, control)? {
                unreferenced.push(suspect);
            }
        }
        suspects = unreferenced;
    }
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let graph = Graph::of(after, control)?;
    let query =
        DeadCodeQuery { public_types: true, public_members: true, ..DeadCodeQuery::default() };
    let mut rest = Liveness::of(&graph, after, &query, control)?.candidates();

    // What only the suspects used has died with them.
    let model = after.model();
    let suspects: EntitySet = suspects.into_iter().collect();
    let mut dead = EntitySet::default();
    let mut found = Vec::new();
    while let Some(position) = rest.iter().position(|candidate| {
        let has_died = |user: &Entity| dead.contains(model, user.symbol) || user.is_within(&dead);
        // What implements an abstract member does not use it.
        let is_slot = candidate.entity.is_abstract() && !candidate.entity.is_type();
        suspects.contains(model, candidate.entity.symbol)
            || !is_slot && candidate.kept_alive_by.iter().any(has_died)
    }) {
        let candidate = rest.swap_remove(position);
        dead.insert(candidate.entity);
        let Some(location) = candidate.entity.location() else { continue };
        found.push(Finding {
            detail: candidate.doubt.map(str::to_owned),
            ..Finding::new(Topic::Unused, "unused", candidate.entity.selector(), location)
        });
    }
    Ok(found)
}

/// What the changed code used before and uses no more, as far as it still exists.
fn less_used<'s>(
    after: &'s Snapshot,
    changes: &[Change<'s>],
    control: &Control,
) -> Result<Vec<Entity<'s>>, AnalysisError> {
    let changes = || changes.iter().filter(|change| !change.location.in_test);
    let mut lost = used_by(changes().filter_map(|change| change.before), control)?;
    if !lost.is_empty() {
        let kept = used_by(changes().filter_map(|change| change.after), control)?;
        lost.retain(|id, _| !kept.contains_key(id));
    }
    let now = |(id, project): (&String, &&str)| select(after, id, Some(project), control).ok();
    Ok(lost.iter().filter_map(now).collect())
}

/// The ids of the source's types and members that some declarations use, each with its project.
fn used_by<'s>(
    users: impl Iterator<Item = Entity<'s>>,
    control: &Control,
) -> Result<BTreeMap<String, &'s str>, AnalysisError> {
    let mut used = BTreeMap::new();
    for user in users {
        let mut sites = code_of(user);
        for place in user.places() {
            let declaration = user.snapshot.outline(place.file).node(place.node).span();
            let all = user.snapshot.bodies(place.file).iter().enumerate();
            sites.extend(all.filter(|(_, site)| declaration.covers(site.span)));
        }
        for (index, site) in sites {
            for found in &user.snapshot.facts(site.place.file, index, control)?.uses {
                let Ok(symbol @ (Symbol::Type(_) | Symbol::Member(_))) = found.target else {
                    continue;
                };
                let target = user.related(symbol);
                // A class may be named only by way of its members.
                for entity in [target].into_iter().chain(target.declaring_type()) {
                    if let (Some(at), Some(id)) = (entity.location(), entity.id()) {
                        used.insert(id, at.project);
                    }
                }
            }
        }
    }
    Ok(used)
}

fn is_referenced(entity: Entity, control: &Control) -> Result<bool, AnalysisError> {
    let references = find_references(entity, false, control)?;
    let itself = EntitySet::of(entity);
    Ok(references.found.iter().any(|found| {
        let is_recursive = found.enclosing.is_some_and(|it| itself.contains(it.model(), it.symbol));
        found.kind != ReferenceKind::Doc && !found.is_inside_itself && !is_recursive
    }))
}
