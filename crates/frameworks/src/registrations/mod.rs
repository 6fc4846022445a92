//! Dependency injection: what is registered, who asks for it, and which singletons hold on to a
//! scoped service.

mod captures;
mod consumers;
mod decode;
mod identity;

use sharpsight_navigation::{AnalysisError, Entity, Location, inputs_of, project_of};
use sharpsight_semantic::{CompilationId, Qualify, Symbol, Ty};
use sharpsight_workspace::{Control, Snapshot};

pub use captures::Capture;
pub use consumers::Consumer;
pub use identity::Key;
use identity::{Service, same_key, same_type_if_any};

use super::context::{Context, Evidence};
use super::startup::{Action, Setup, Step};
use super::tables::Lifetime;

#[derive(Clone)]
pub struct Registration<'s> {
    pub location: Location<'s>,
    /// The call that makes it: `TryAddScoped`.
    pub method: &'static str,
    /// As C# spells it; what only a run would tell is its source, between `«` and `»`.
    pub service: String,
    pub service_type: Option<Entity<'s>>,
    /// None where a factory or an instance does not tell one class.
    pub implementation: Option<String>,
    pub implementation_type: Option<Entity<'s>>,
    /// None for options, a decorator, and where a scan does not say.
    pub lifetime: Option<Lifetime>,
    /// `type`, `factory`, `instance`, `open generic`, `hosted service`, `options`, `HTTP client`,
    /// `DbContext`, `decorator` or `scan`.
    pub form: &'static str,
    pub key: Option<Key>,
    pub condition: Option<String>,
    /// The projects whose startup code reaches it.
    pub applications: Vec<&'s str>,
    pub consumers: Vec<Consumer<'s>>,
    /// Whether a package is missing, so that it was told by its name and the file's usings.
    pub is_by_name: bool,
    provided: Option<Service>,
    types: (Option<Ty>, Option<Ty>),
    /// What its factory asks the provider for.
    resolved: Vec<Ty>,
    roots: Vec<CompilationId>,
}

impl Registration<'_> {
    /// Whether it registers types that only a run would tell.
    pub fn is_open_ended(&self) -> bool {
        self.form == "scan" || self.service.contains(super::startup::UNKNOWN_MARKS.0)
    }

    fn has_types_of(&self, cx: &Context, other: &Self) -> bool {
        self.roots.iter().any(|&root| {
            same_type_if_any(cx, root, self.types.0, other.types.0)
                && same_type_if_any(cx, root, self.types.1, other.types.1)
                && same_key(cx, root, self.key.as_ref(), other.key.as_ref())
        })
    }
}

/// A call on a service collection that registers what only its library knows.
pub struct Unclassified<'s> {
    pub location: Location<'s>,
    /// `AddRazorComponents`, `AddIdentity<User, Role>`
    pub call: String,
}

pub struct Registrations<'s> {
    /// In order of position.
    pub found: Vec<Registration<'s>>,
    pub unclassified: Vec<Unclassified<'s>>,
    pub captures: Vec<Capture<'s>>,
    pub gaps: Vec<String>,
}

pub fn find_registrations<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<Registrations<'s>, AnalysisError> {
    let cx = &Context::new(snapshot, control);
    let setup = Setup::follow(cx)?;
    let (mut found, mut unclassified) = (Vec::new(), Vec::new());
    for step in &setup.steps {
        let Action::Service(registers) = step.action else { continue };
        let decoded = registers
            .map(|registers| decode::registrations(cx, &step.call, registers))
            .unwrap_or_default();
        let location = cx.location(step.call.file, step.call.at);
        if decoded.is_empty() {
            let types: Vec<_> = step.call.type_args.iter().map(|&ty| spelled(cx, ty)).collect();
            let types =
                if types.is_empty() { String::new() } else { format!("<{}>", types.join(", ")) };
            unclassified
                .push(Unclassified { location, call: format!("{}{types}", step.call.name) });
        }
        found.extend(decoded.into_iter().map(|decoded| registration(cx, step, location, decoded)));
    }
    let mut found = merged(cx, found);
    for registration in &mut found {
        // A test that calls an application's helper is not another application.
        let is_test = |&root: &CompilationId| inputs_of(snapshot, root).is_test_project;
        if !registration.roots.iter().all(is_test) {
            registration.roots.retain(|root| !is_test(root));
        }
        registration.roots.sort();
        registration.roots.dedup();
        registration.applications = registration
            .roots
            .iter()
            .map(|&root| project_of(snapshot, root).name.as_str())
            .collect();
        registration.applications.dedup();
    }
    unclassified.sort_by_cached_key(|found| (found.location.key(), found.call.clone()));
    unclassified.dedup_by_key(|found| (found.location.key(), found.call.clone()));

    control.report("Finding consumers");
    let demands = consumers::Demands::of(cx, &setup);
    control.check()?;
    found
        .iter_mut()
        .for_each(|registration| registration.consumers = demands.met_by(cx, registration));
    Ok(Registrations {
        captures: captures::among(cx, &found, &demands),
        found,
        unclassified,
        gaps: setup.gaps(cx),
    })
}

/// Sorts registrations by position, and makes one of those that the same call makes alike: in
/// several applications, for several frameworks, or on several calls of its helper.
fn merged<'s>(cx: &Context, mut all: Vec<Registration<'s>>) -> Vec<Registration<'s>> {
    let wording = |it: &Registration<'s>| {
        let key = it.key.as_ref().map(|key| key.text.clone());
        (it.location.key(), it.service.clone(), it.implementation.clone(), key, it.lifetime)
    };
    all.sort_by_cached_key(wording);
    let mut merged: Vec<Registration> = Vec::new();
    for next in all {
        // A generic helper may register two types of one name, which are worded alike.
        let mut alike = merged.iter_mut().rev().take_while(|kept| wording(kept) == wording(&next));
        let Some(kept) = alike.find(|kept| kept.has_types_of(cx, &next)) else {
            merged.push(next);
            continue;
        };
        kept.roots.extend(next.roots);
        if kept.condition != next.condition {
            kept.condition = None;
        }
    }
    merged
}

fn registration<'s>(
    cx: &Context<'s>,
    step: &Step<'s>,
    location: Location<'s>,
    decoded: decode::Decoded,
) -> Registration<'s> {
    let entity = |ty: Option<Ty>| Some(cx.entity(Symbol::Type(cx.model.definition(ty?)?)));
    let provided = decoded.service.map(|ty| match decoded.wrapper {
        Some(family) => Service::wrapped(family, ty),
        None if decoded.form == "open generic" => Service::open(cx, ty),
        None => Service::of(cx, ty),
    });
    Registration {
        provided,
        location,
        method: step.call.name,
        service: decoded.service_name,
        service_type: entity(decoded.service),
        implementation: decoded.implementation.map(|ty| spelled(cx, ty)),
        implementation_type: entity(decoded.implementation),
        lifetime: decoded.lifetime,
        form: decoded.form,
        key: decoded.key,
        condition: step.condition.clone(),
        applications: Vec::new(),
        consumers: Vec::new(),
        is_by_name: step.call.evidence == Evidence::Named,
        types: (decoded.service, decoded.implementation),
        resolved: decoded.resolved,
        roots: step.root.into_iter().collect(),
    }
}

/// A container knows nothing of nullable annotations.
fn spelled(cx: &Context, ty: Ty) -> String {
    cx.model.display(ty, Qualify::Types).trim_end_matches('?').to_owned()
}

/// The class that a step registers as a hosted service.
pub(super) fn hosted_service(cx: &Context, step: &Step) -> Option<Ty> {
    let Action::Service(Some(registers)) = step.action else { return None };
    let decoded = decode::registrations(cx, &step.call, registers);
    decoded.into_iter().find(|found| found.service_name == decode::HOSTED_SERVICE)?.implementation
}
