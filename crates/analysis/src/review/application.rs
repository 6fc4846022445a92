//! What a change does to the running application, which no compiler reports.

use sharpsight_frameworks::{Context, Startup, may_configure};
use sharpsight_navigation::{AnalysisError, Entity, EntityKind, Location, Scope};
use sharpsight_workspace::{Control, Snapshot};

use super::{Baseline, Change, ChangeKind, Review, keys, names, routes, services, unused};
use crate::overview;

/// These are in the order in which a review gives them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Authorization,
    Routes,
    WireNames,
    ConfigurationKeys,
    Registrations,
    ProjectReferences,
    Unused,
}

pub struct Finding<'s> {
    pub topic: Topic,
    /// `added`, `removed`, `weakened` and the like.
    pub change: &'static str,
    /// A route, a service, a project or a symbol.
    pub subject: String,
    pub was: Option<String>,
    pub now: Option<String>,
    /// The handler of a route, or who needs a service.
    pub detail: Option<String>,
    /// For what is gone, this is in the old text.
    pub location: Option<Location<'s>>,
}

impl<'s> Finding<'s> {
    pub(super) fn new(
        topic: Topic,
        change: &'static str,
        subject: String,
        at: Location<'s>,
    ) -> Self {
        Self { topic, change, subject, was: None, now: None, detail: None, location: Some(at) }
    }

    pub(super) fn with_terms(self, was: String, now: String) -> Self {
        Self { was: Some(was), now: Some(now), ..self }
    }
}

/// The findings in order of topic and place. Startup code is followed only if an edit can bear on it.
pub fn application_changes<'s>(
    baseline: &'s Baseline,
    review: &Review<'s>,
    control: &'s Control,
) -> Result<Vec<Finding<'s>>, AnalysisError> {
    let (before, after) = (baseline.before(), baseline.after());
    let mut found = new_project_references(before, after);
    let bears_on_startup = bears_on_startup(baseline, review, control);
    if bears_on_startup {
        let (then, now) = (Startup::follow(before, control)?, Startup::follow(after, control)?);
        found.extend(routes::compare(&then.entry_points()?, &now.entry_points()?));
        found.extend(services::compare(&then.registrations()?, &now.registrations()?));
    }
    found.extend(names::lost(before, after, &review.changes, control));
    if bears_on_startup || keys::may_differ(baseline, &review.changes) {
        found.extend(keys::compare(before, after, control)?);
    }
    found.extend(unused::after_changes(after, &review.changes, control)?);
    found.sort_by_key(|finding| (finding.topic, finding.location.map(|at| at.key())));
    Ok(found)
}

fn bears_on_startup(baseline: &Baseline, review: &Review, control: &Control) -> bool {
    let configures =
        |entity: Entity| may_configure(&Context::new(entity.snapshot, control), entity);
    // No framework calls, makes or reads a private member that has no attribute.
    let is_hidden = |entity: Entity| {
        entity.is_private()
            && entity.kind() != EntityKind::Constructor
            && entity.attributes().next().is_none()
    };
    let bears = |change: &Change| {
        let mut versions = change.before.into_iter().chain(change.after);
        versions.any(|it| configures(it) || change.kind != ChangeKind::Body && !is_hidden(it))
    };
    let is_input = |file: &String| {
        let mut markup = baseline.after().markup().iter().chain(baseline.before().markup());
        ["proj", ".props", ".targets"].iter().any(|end| file.ends_with(end))
            || markup.any(|it| it.relative_path == *file)
    };
    review.changes.iter().filter(|change| !change.location.in_test).any(bears)
        || baseline.other_files().iter().any(is_input)
}

/// The references that a project which was there before has gained, unless it is a test project.
fn new_project_references<'s>(before: &Snapshot, after: &Snapshot) -> Vec<Finding<'s>> {
    let then = overview::projects(&Scope::everything(before));
    let mut found = Vec::new();
    for project in overview::projects(&Scope::everything(after)).iter().filter(|it| !it.is_test) {
        let Some(old) = then.iter().find(|old| old.path == project.path) else { continue };
        found.extend(project.references.difference(&old.references).map(|referenced| Finding {
            topic: Topic::ProjectReferences,
            change: "added",
            subject: format!("{} -> {referenced}", project.name),
            was: None,
            now: None,
            detail: None,
            location: None,
        }));
    }
    found
}
