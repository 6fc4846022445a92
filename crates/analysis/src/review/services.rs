//! The registrations that are gone or changed, and the faults of injection that are new.

use sharpsight_frameworks::{Form, Registration, Registrations};

use super::application::{Finding, Topic};

const MAX_NAMED: usize = 3;

pub(super) fn compare<'s>(
    before: &Registrations<'s>,
    after: &Registrations<'s>,
) -> Vec<Finding<'s>> {
    let mut found = Vec::new();
    for old in before.found.iter().filter(|it| !it.location.in_test) {
        found.extend(change_of(old, before, after));
    }
    for old in before.unclassified.iter().filter(|it| !it.location.in_test) {
        let is_kept = |application: &&str| {
            after
                .unclassified
                .iter()
                .any(|it| it.call == old.call && it.applications.contains(application))
        };
        // A library's helper that nothing called may have gained a caller.
        let is_in_place = old.applications == [old.location.project]
            && after
                .unclassified
                .iter()
                .any(|it| it.call == old.call && it.location.file == old.location.file);
        if !is_in_place && !old.applications.iter().any(is_kept) {
            found.push(Finding::new(
                Topic::Registrations,
                "removed",
                old.call.clone(),
                old.location,
            ));
        }
    }
    for missing in &after.missing {
        let same =
            before.missing.iter().find(|it| it.service == missing.service && it.key == missing.key);
        let mut applications = missing.applications.clone();
        applications.retain(|name| {
            !before.unchecked.contains(name)
                && same.is_none_or(|it| !it.applications.contains(name))
        });
        if let (Some(first), false) = (missing.consumers.first(), applications.is_empty()) {
            let (needer, hosts) = (first.entity.short_name(), some_of(&applications));
            let subject = missing.service.clone();
            found.push(Finding {
                detail: Some(format!("needed by {needer} in {hosts}")),
                ..Finding::new(Topic::Registrations, "unregistered", subject, first.location)
            });
        }
    }
    for capture in
        after.captures.iter().filter(|it| before.captures.iter().all(|old| old.chain != it.chain))
    {
        let chain = capture.chain.join(" -> ");
        found.push(Finding::new(
            Topic::Registrations,
            "captures a scoped service",
            chain,
            capture.location,
        ));
    }
    found
}

/// What became of a registration in the applications that had it.
fn change_of<'s>(
    old: &Registration<'s>,
    before: &Registrations<'s>,
    after: &Registrations<'s>,
) -> Option<Finding<'s>> {
    let key = |it: &Registration| it.key.as_ref().map(|key| key.text.clone());
    let of_service = |it: &&Registration| it.service == old.service && key(it) == key(old);
    // One that no application reached may be reached by any now.
    let is_in = |it: &Registration, application: &str| {
        old.uncalled.is_some() || it.uncalled.is_none() && it.applications.contains(&application)
    };
    let candidates: Vec<_> =
        after.found.iter().filter(of_service).filter(|it| !it.location.in_test).collect();
    let mut losers = old.applications.clone();
    losers.retain(|application| {
        !candidates.iter().any(|it| is_in(it, application) && terms(it) == terms(old))
    });
    let application = *losers.first()?;

    let is_new = |new: &&&Registration| {
        let mut earlier = before.found.iter().filter(of_service);
        is_in(new, application)
            && !earlier.any(|it| is_in(it, application) && terms(it) == terms(new))
    };
    let successors: Vec<_> = candidates.iter().filter(is_new).collect();
    let same_class = successors.iter().find(|it| it.implementation == old.implementation);
    let subject = match key(old) {
        Some(key) => format!("{} key {key}", old.service),
        None => old.service.clone(),
    };
    let mut finding = match same_class.or(successors.first()) {
        Some(new) => Finding::new(Topic::Registrations, "changed", subject, new.location)
            .with_terms(terms(old), terms(new)),
        None if old.form == Form::Scan && has_scan_like(old, after) => return None,
        None => Finding {
            was: Some(terms(old)).filter(|terms| !terms.is_empty()),
            ..Finding::new(Topic::Registrations, "removed", subject, old.location)
        },
    };
    if losers != [old.location.project] {
        finding.detail = Some(format!("in {}", some_of(&losers)));
    }
    Some(finding)
}

/// A scan is named by its source, so an edit to that must not read as its removal.
fn has_scan_like(old: &Registration, after: &Registrations) -> bool {
    old.service_type.is_none()
        && after
            .found
            .iter()
            .any(|it| it.method == old.method && it.applications == old.applications)
}

/// `scoped Cart if ready`
fn terms(registration: &Registration) -> String {
    let class = registration.implementation.clone().filter(|it| *it != registration.service);
    let lifetime = registration.lifetime.map(|it| it.name().to_owned());
    let condition = registration.condition.as_ref().map(|it| format!("if {it}"));
    [lifetime, class, condition].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(MAX_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
