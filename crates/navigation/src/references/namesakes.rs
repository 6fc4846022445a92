//! The uses of many members at once.
//!
//! A search reads all the code that spells a name. A thousand methods called `Handle` would read it
//! a thousand times, so those that are spelled alike share one pass.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{BodySite, FileId, Role, Use};
use sharpsight_workspace::{BodyFacts, Control};

use super::target::Target;
use super::{
    Finding, Reference, doubts_of_its_own, find_references, finding, in_text_never_bound,
    put_in_order,
};
use crate::candidates::Filter;
use crate::entity::{Entity, Key, name_of};
use crate::error::AnalysisError;
use crate::location::Location;
use crate::unresolved::Blindness;

/// What [`find_references`] gives for some entities.
pub struct ReferencesOfEach<'s> {
    /// A list for each entity, in their order.
    pub found: Vec<Vec<Reference<'s>>>,
    /// What any of the searches could not see.
    pub blindness: Blindness<'s>,
}

pub fn find_references_of_each<'s>(
    entities: &[Entity<'s>],
    direct_only: bool,
    control: &Control,
) -> Result<ReferencesOfEach<'s>, AnalysisError> {
    let filters: Vec<_> =
        entities.par_iter().map(|it| it.member().map(|_| Filter::of(*it))).collect();
    let (mut groups, mut by_spelling) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (position, filter) in filters.iter().enumerate() {
        let spelling = filter.as_ref().and_then(Filter::plain_spelling);
        let group =
            spelling.map_or(groups.len(), |it| *by_spelling.entry(it).or_insert(groups.len()));
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(position);
    }
    let search_group = |group: &Vec<usize>| {
        control.check()?;
        if let [only] = group[..] {
            let references = find_references(entities[only], direct_only, control)?;
            return Ok(ReferencesOfEach {
                found: vec![references.found],
                blindness: references.blindness,
            });
        }
        let targets: Vec<_> =
            group.par_iter().map(|&it| Target::new(entities[it], direct_only)).collect();
        search(&targets, control)
    };
    let searches: Vec<_> =
        groups.par_iter().map(search_group).collect::<Result<_, AnalysisError>>()?;
    let blindness = match entities.first() {
        Some(any) => Blindness::merged(any.snapshot, searches.iter().map(|it| &it.blindness)),
        None => Blindness::default(),
    };
    let mut found: Vec<_> = entities.iter().map(|_| Vec::new()).collect();
    for (group, search) in groups.iter().zip(searches) {
        for (&position, references) in group.iter().zip(search.found) {
            found[position] = references;
        }
    }
    Ok(ReferencesOfEach { found, blindness })
}

/// The targets are members with one filter.
fn search<'s>(
    targets: &[Target<'s>],
    control: &Control,
) -> Result<ReferencesOfEach<'s>, AnalysisError> {
    let (snapshot, mut filter) = (targets[0].entity.snapshot, Filter::of(targets[0].entity));
    filter.is_focused = true;
    let model = snapshot.model();
    let mut by_key = FxHashMap::<&Key, Vec<usize>>::default();
    let mut names = FxHashSet::default();
    for (position, target) in targets.iter().enumerate() {
        for set in [&target.itself, &target.above, &target.below] {
            names.extend(set.names());
            for key in set.keys() {
                by_key.entry(key).or_default().push(position);
            }
        }
    }
    let seeing: FxHashSet<_> = targets.iter().flat_map(|it| it.scope.compilations()).collect();
    let mut files = crate::Scope::everything(snapshot).files();
    files.retain(|file: &FileId| seeing.contains(&file.compilation));

    // The targets that a use may be of.
    let candidates = |used: &Use| -> Vec<usize> {
        let symbols = match &used.target {
            Ok(symbol) => vec![*symbol, model.written_form(*symbol)],
            Err(failure) if failure.role != Role::Name || names.contains(&failure.name) => {
                return (0..targets.len()).collect();
            }
            Err(failure) => failure.candidates.iter().map(|&id| model.symbol_of(id)).collect(),
        };
        let named = symbols.into_iter().filter(|&it| names.contains(&name_of(model, it)));
        let mut found: Vec<_> =
            named.filter_map(|it| by_key.get(&Key::of(model, it))).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    };
    let in_body = |site: &BodySite, facts: &BodyFacts| {
        let mut found = Vec::new();
        for used in &facts.uses {
            let mut causes = Vec::new();
            for position in candidates(used) {
                let target = Some(&targets[position])
                    .filter(|it| it.scope.contains(site.place.file.compilation));
                match target.and_then(|target| finding(target, site, facts, used)) {
                    Some(Finding::Doubt(doubt)) if causes.contains(&doubt.cause) => {}
                    Some(Finding::Doubt(doubt)) => {
                        causes.push(doubt.cause);
                        found.push((position, Finding::Doubt(doubt)));
                    }
                    reference => found.extend(reference.map(|it| (position, it))),
                }
            }
        }
        found
    };
    let mut found: Vec<_> = targets.iter().map(|_| Vec::new()).collect();
    let mut doubts = Vec::new();
    for (position, finding) in filter.scan(snapshot, &files, control, in_body)? {
        match finding {
            Finding::Reference(reference) => found[position].push(reference),
            Finding::Doubt(doubt) => doubts.push(doubt),
        }
    }
    found.par_iter_mut().for_each(put_in_order);

    let in_text = in_text_never_bound(snapshot, &filter, &files, control)?.into_iter();
    doubts.extend(in_text.filter(|doubt| {
        targets.iter().any(|it| {
            it.scope.contains(doubt.compilation) && it.is_accessible_from(doubt.enclosing)
        })
    }));
    let mut gaps = Vec::new();
    for target in targets {
        control.check()?;
        doubts.extend(doubts_of_its_own(target, &filter));
        gaps.extend(target.gaps());
    }
    gaps.sort();
    gaps.dedup();
    let places: FxHashSet<_> = found.iter().flatten().map(|it| it.location.key()).collect();
    let blindness =
        Blindness::new(snapshot, doubts, gaps, |at: &Location| places.contains(&at.key()));
    Ok(ReferencesOfEach { found, blindness })
}
