//! The tests that the changes since a revision can affect. Where that is in doubt, it takes whole
//! projects.

use std::path::Path;

use sharpsight_frameworks::test_frameworks::{TestRole, by_attribute};
use sharpsight_navigation::{AnalysisError, Entity, EntityKind, Location, Scope};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot};

use super::runs::{BlindSpot, TestsToRun};
use super::targets::{TestTargets, find_test_targets};
use super::trace::{Occasion, trace};
use super::whole_projects::WholeProjects;
use crate::dead_code::has_telling_attribute;
use crate::review::{Baseline, Change, Review};

/// For more changes than this, finding the tests takes longer than running them all.
pub const MAX_TRACED_CHANGES: usize = 200;

/// The tests within `helper_depth` members of what is new or changed, or `None` if the changes are
/// too many to trace.
pub fn tests_near_changes<'s>(
    review: &Review<'s>,
    helper_depth: usize,
    control: &'s Control,
) -> Result<Option<TestTargets<'s>>, AnalysisError> {
    let touched = review.touched();
    if touched.len() > MAX_TRACED_CHANGES {
        return Ok(None);
    }
    Ok(Some(find_test_targets(&touched, helper_depth, control)?))
}

/// Selects every test whose outcome may differ from that at the baseline.
pub fn affected_tests<'s>(
    baseline: &Baseline<'s>,
    review: &Review<'s>,
    control: &'s Control,
) -> Result<TestsToRun<'s>, AnalysisError> {
    let mut whole = WholeProjects::new(baseline.after());
    add_for_other_files(&mut whole, baseline, review)?;
    add_for_untraceable_changes(&mut whole, baseline, review);
    let starts = starts_of_trace(&mut whole, review, control)?;

    let mut traced = TestTargets::default();
    if starts.len() > MAX_TRACED_CHANGES {
        traced.unfollowed = starts.len();
    } else {
        let entities: Vec<_> = starts.iter().map(|start| start.entity).collect();
        traced = trace(&entities, Occasion::Changed, usize::MAX, control)?;
    }
    for (project, reason) in traced.projects_of_scenarios() {
        whole.add_just(&[baseline.after().solution().project(project)], &reason);
    }
    for spot in traced.blind_spots() {
        cover(&mut whole, &spot, &starts);
    }
    if !starts.is_empty() || !whole.is_empty() {
        let projects = &baseline.after().solution().projects;
        let unread = projects.iter().filter(|project| project.compilations.is_empty());
        cover(&mut whole, &BlindSpot::Unread(unread.collect()), &starts);
    }

    let mut targets = traced.found;
    // To edit an explicit test is not to ask for it.
    for target in &mut targets {
        target.is_named = false;
    }
    Ok(TestsToRun { targets, whole: whole.into_reasons(), blind_spots: Vec::new() })
}

/// Something that has changed or now means something else, and the place where it does.
struct Start<'s> {
    entity: Entity<'s>,
    location: Location<'s>,
}

/// Adds the projects that may read a changed file which the review has not compared as C#.
fn add_for_other_files(
    whole: &mut WholeProjects,
    baseline: &Baseline,
    review: &Review,
) -> Result<(), AnalysisError> {
    let snapshot = baseline.after();
    let files = baseline.revision.files.iter();
    let others: Vec<_> = files.filter(|(file, _)| !is_compared(snapshot, review, file)).collect();
    if others.is_empty() {
        return Ok(());
    }
    let data_files = snapshot.data_files()?;
    for (file, old_bytes) in others {
        let reason = format!("{} changed", snapshot.relative(file));
        let naming_it = data_files.get(file).into_iter().flatten().copied();
        for id in naming_it.chain(whole.readers_of(file, old_bytes.as_deref())) {
            whole.add(id, &reason);
        }
    }
    Ok(())
}

fn is_compared(snapshot: &Snapshot, review: &Review, file: &Path) -> bool {
    let name = snapshot.relative(file);
    path::has_extension(file, "cs")
        && (review.reformatted.contains(&name.as_str())
            || review.changes.iter().any(|change| change.location.file == name)
            || review.file_changes.iter().any(|change| change.location.file == name))
}

/// Adds the projects for the changes whose effects no references show.
fn add_for_untraceable_changes(whole: &mut WholeProjects, baseline: &Baseline, review: &Review) {
    let snapshot = baseline.after();
    if let Some(error) = review.diagnostics.errors.found.first() {
        whole.add_all(&format!("the changes bring an error at {}:{}", error.file, error.line));
    }
    for submodule in &baseline.revision.submodules {
        whole.add_all(&format!("the submodule {} changed", snapshot.relative(submodule)));
    }
    if !review.changes.is_empty()
        && let Some(failure) = Scope::everything(snapshot).load_failures().first()
    {
        whole.add_all(failure);
    }
    for change in &review.file_changes {
        let reason = format!("{} changed in {}", change.what, change.location.file);
        whole.add_holders_of(change.location, &reason);
    }
}

/// Gives the changes that can be traced to tests, and adds whole projects for the others.
fn starts_of_trace<'s>(
    whole: &mut WholeProjects,
    review: &Review<'s>,
    control: &Control,
) -> Result<Vec<Start<'s>>, AnalysisError> {
    let mut starts = Vec::new();
    for change in &review.changes {
        let location = change.location;
        let Some(entity) = change.after else {
            if !is_harmless_removal(change, control)? {
                let reason = format!("{} was removed", change.entity.short_name());
                whole.add_holders_of(location, &reason);
            }
            continue;
        };
        if change.before.is_none() && !entity.is_type() && entity.is_abstract() {
            let reason = format!("{} is new, and must be implemented", entity.short_name());
            whole.add_holders_of(location, &reason);
        } else {
            starts.push(Start { entity, location });
        }
    }
    let rebound = review.rebound.iter().map(|site| (site.enclosing, site.location));
    let left_behind = review.left_behind.iter().map(|site| (site.enclosing, site.location));
    for (enclosing, location) in rebound.chain(left_behind) {
        if let Some(entity) = enclosing {
            starts.push(Start { entity, location });
        }
    }
    Ok(starts)
}

/// The callers of a private method have changed with it, and a test has none.
fn is_harmless_removal(change: &Change, control: &Control) -> Result<bool, AnalysisError> {
    let removed = change.entity;
    if let Some(found) = by_attribute(removed, control)? {
        return Ok(found.role == TestRole::Test);
    }
    Ok(removed.kind() == EntityKind::Method
        && removed.is_private()
        && !has_telling_attribute(removed))
}

/// Adds the projects that hold any tests behind a blind spot.
fn cover(whole: &mut WholeProjects, spot: &BlindSpot, starts: &[Start]) {
    match spot {
        BlindSpot::Unfollowed => {
            for start in starts {
                whole.add_holders_of(start.location, "the changes reach too much code to trace");
            }
        }
        BlindSpot::Unbound(places) => {
            for &at in places {
                let reason = format!("a use at {}:{} could not be bound", at.file, at.line);
                whole.add_holders_of(at, &reason);
            }
        }
        BlindSpot::CalledUnseen(members) => {
            for member in members {
                let Some(at) = member.location() else { continue };
                let reason = format!("a framework or reflection may call {}", member.short_name());
                whole.add_holders_of(at, &reason);
            }
        }
        BlindSpot::Unread(projects) => whole.add_just(projects, "its code is not searched"),
    }
}
