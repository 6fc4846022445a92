//! What a test run should take in for a symbol, and which tests it may miss.

use std::collections::BTreeMap;

use sharpsight_navigation::{AnalysisError, Entity, Location};
use sharpsight_project::{Project, ProjectId};
use sharpsight_vfs::path;
use sharpsight_workspace::Control;

use super::targets::{ScenarioTarget, TestTarget, TestTargets};
use super::trace::{Occasion, trace};
use super::whole_projects::dependants;

#[derive(Default)]
pub struct TestsToRun<'s> {
    pub targets: Vec<TestTarget<'s>>,
    /// The projects all of whose tests are to run, if they have any, each with the first reason
    /// that was found.
    pub whole: BTreeMap<ProjectId, String>,
    /// What may hide further tests, where no whole project makes up for that.
    pub blind_spots: Vec<BlindSpot<'s>>,
}

/// Something that a search for tests could not see past.
pub enum BlindSpot<'s> {
    /// The search stopped while members were left to follow.
    Unfollowed,
    /// These uses could not be bound, and may be uses of a member on the way.
    Unbound(Vec<Location<'s>>),
    /// A framework or reflection may call these members on the way.
    CalledUnseen(Vec<Entity<'s>>),
    /// The code of these projects is not searched.
    Unread(Vec<&'s Project>),
}

impl<'s> TestTargets<'s> {
    /// The projects that must run whole, since only their build gives scenarios their names.
    pub(super) fn projects_of_scenarios(&self) -> BTreeMap<ProjectId, String> {
        let mut projects = BTreeMap::new();
        for ScenarioTarget { scenario, binding, .. } in &self.scenarios {
            let reason = || format!("its scenarios run {}", binding.short_name());
            projects.entry(scenario.project).or_insert_with(reason);
        }
        projects
    }

    pub(super) fn blind_spots(&self) -> Vec<BlindSpot<'s>> {
        let mut spots = Vec::new();
        if self.unfollowed > 0 {
            spots.push(BlindSpot::Unfollowed);
        }
        if !self.blindness.sites.is_empty() {
            let places = self.blindness.sites.iter().map(|site| site.location);
            spots.push(BlindSpot::Unbound(places.collect()));
        }
        if !self.called_unseen.is_empty() {
            spots.push(BlindSpot::CalledUnseen(self.called_unseen.clone()));
        }
        spots
    }
}

/// Selects the tests that reach an entity, through at most `helper_depth` members if that is given.
///
/// The caller asked for a narrow run, so blind spots are reported. [`super::affected_tests`] widens
/// the run to cover them instead.
pub fn tests_reaching<'s>(
    entity: Entity<'s>,
    helper_depth: Option<usize>,
    control: &'s Control,
) -> Result<TestsToRun<'s>, AnalysisError> {
    let traced = trace(&[entity], Occasion::Asked, helper_depth.unwrap_or(usize::MAX), control)?;
    let mut tests = TestsToRun { whole: traced.projects_of_scenarios(), ..TestsToRun::default() };
    for spot in traced.blind_spots() {
        if matches!(spot, BlindSpot::Unfollowed) && traced.tests_beyond == 0 {
            let reason = "too much code reaches the symbol to trace";
            tests.whole.extend(dependants(entity).into_iter().map(|id| (id, reason.to_owned())));
        } else {
            tests.blind_spots.push(spot);
        }
    }
    let projects = &entity.snapshot.solution().projects;
    let unread: Vec<_> = projects.iter().filter(|it| may_hold_unread_tests(it)).collect();
    let is_test_code = entity.location().is_some_and(|at| at.in_test);
    if !unread.is_empty() && !is_test_code {
        tests.blind_spots.push(BlindSpot::Unread(unread));
    }
    tests.targets = traced.found;
    Ok(tests)
}

/// Whether a project is in a .NET language, and its code was not read.
pub fn may_hold_unread_tests(project: &Project) -> bool {
    project.compilations.is_empty()
        && ["csproj", "fsproj", "vbproj"].iter().any(|it| path::has_extension(&project.path, it))
}
