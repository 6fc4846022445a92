//! Dependency injection: what is registered, who asks for it, and which singletons hold on to a
//! scoped service.

mod captures;
mod consumers;
mod decode;
mod demands;
mod identity;

use sharpsight_navigation::{AnalysisError, Entity, Location, project_of};
use sharpsight_semantic::{CompilationId, Qualify, Symbol, Ty};
use sharpsight_workspace::{Control, Snapshot};

pub use self::captures::Capture;
pub use self::consumers::{Consumer, Injection};
use self::decode::Decoded;
use self::demands::Demands;
pub use self::identity::Key;
use self::identity::{Service, same_key, same_type_if_any};
use super::context::{Context, Evidence};
use super::startup::{Action, Invocation, Setup, Step, is_partly_unknown};
use super::tables::Lifetime;

#[derive(Clone)]
pub struct Registration<'s> {
    pub location: Location<'s>,
    /// The call that makes it: `TryAddScoped`.
    pub method: &'static str,
    /// The service as C# spells it. What only a run would tell is its source, between `«` and `»`.
    pub service: String,
    pub service_type: Option<Entity<'s>>,
    /// None where a factory or an instance does not tell one class.
    pub implementation: Option<String>,
    pub implementation_type: Option<Entity<'s>>,
    /// None for options, a decorator, and where a scan does not say.
    pub lifetime: Option<Lifetime>,
    pub form: Form,
    pub key: Option<Key>,
    pub condition: Option<String>,
    /// The projects whose startup code reaches it.
    pub applications: Vec<&'s str>,
    pub consumers: Vec<Consumer<'s>>,
    /// Whether a package is missing, so that it was told by its name and the file's usings.
    pub is_by_name: bool,
    provided: Option<Service>,
    service_ty: Option<Ty>,
    implementation_ty: Option<Ty>,
    /// What its factory asks the provider for.
    resolved: Vec<Ty>,
    /// The compilations whose startup code reaches it.
    roots: Vec<CompilationId>,
}

/// How a service is registered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// The container calls a class's constructor.
    #[default]
    Type,
    Factory,
    Instance,
    OpenGeneric,
    HostedService,
    Options,
    HttpClient,
    DbContext,
    Decorator,
    /// A library looks for classes in an assembly.
    Scan,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Factory => "factory",
            Self::Instance => "instance",
            Self::OpenGeneric => "open generic",
            Self::HostedService => "hosted service",
            Self::Options => "options",
            Self::HttpClient => "HTTP client",
            Self::DbContext => "DbContext",
            Self::Decorator => "decorator",
            Self::Scan => "scan",
        }
    }
}

/// A call on a service collection that registers what only its library knows.
pub struct Unclassified<'s> {
    pub location: Location<'s>,
    /// `AddRazorComponents`, `AddIdentity<User, Role>`
    pub call: String,
}

pub struct Registrations<'s> {
    /// These are in order of position.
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
    let mut found = Vec::new();
    let mut unclassified = Vec::new();
    for step in &setup.steps {
        let decoded = match step.action {
            Action::Service(Some(registers)) => decode::registrations(cx, &step.call, registers),
            Action::Service(None) => Vec::new(),
            _ => continue,
        };
        if decoded.is_empty() {
            unclassified.push(Unclassified::of(cx, &step.call));
        }
        found.extend(decoded.into_iter().map(|decoded| Registration::new(cx, step, decoded)));
    }
    unclassified.sort_by_cached_key(|found| (found.location.key(), found.call.clone()));
    unclassified.dedup_by_key(|found| (found.location.key(), found.call.clone()));
    let mut found = merged(cx, found);

    control.report("Finding consumers");
    let demands = Demands::of(cx, &setup);
    control.check()?;
    for registration in &mut found {
        registration.settle_applications(cx);
        registration.consumers = demands.met_by(cx, registration);
    }
    let captures = captures::among(cx, &found, &demands);
    Ok(Registrations { found, unclassified, captures, gaps: setup.gaps(cx) })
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

impl<'s> Registration<'s> {
    /// Whether it registers types that only a run would tell.
    pub fn is_open_ended(&self) -> bool {
        self.form == Form::Scan || is_partly_unknown(&self.service)
    }

    fn new(cx: &Context<'s>, step: &Step<'s>, decoded: Decoded) -> Self {
        let entity = |ty: Ty| Some(cx.entity(Symbol::Type(cx.model.definition(ty)?)));
        let provided = decoded.service.map(|ty| match decoded.wrapper {
            Some(family) => Service::wrapped(family, ty),
            None if decoded.form == Form::OpenGeneric => Service::open(cx, ty),
            None => Service::of(cx, ty),
        });
        Self {
            location: cx.location(step.call.file, step.call.at),
            method: step.call.name,
            service: decoded.service_name,
            service_type: decoded.service.and_then(entity),
            implementation: decoded.implementation.map(|ty| spelled(cx, ty)),
            implementation_type: decoded.implementation.and_then(entity),
            lifetime: decoded.lifetime,
            form: decoded.form,
            key: decoded.key,
            condition: step.condition.clone(),
            applications: Vec::new(),
            consumers: Vec::new(),
            is_by_name: step.call.evidence == Evidence::Named,
            provided,
            service_ty: decoded.service,
            implementation_ty: decoded.implementation,
            resolved: decoded.resolved,
            roots: Vec::from_iter(step.root),
        }
    }

    fn has_types_of(&self, cx: &Context, other: &Self) -> bool {
        self.roots.iter().any(|&root| {
            same_type_if_any(cx, root, self.service_ty, other.service_ty)
                && same_type_if_any(cx, root, self.implementation_ty, other.implementation_ty)
                && same_key(cx, root, self.key.as_ref(), other.key.as_ref())
        })
    }

    fn settle_applications(&mut self, cx: &Context<'s>) {
        // A test that calls an application's helper is not another application.
        if self.roots.iter().any(|&root| !cx.is_test(root)) {
            self.roots.retain(|&root| !cx.is_test(root));
        }
        self.roots.sort();
        self.roots.dedup();
        let project_name = |&root: &CompilationId| project_of(cx.snapshot, root).name.as_str();
        self.applications = self.roots.iter().map(project_name).collect();
        self.applications.dedup();
    }
}

impl<'s> Unclassified<'s> {
    fn of(cx: &Context<'s>, invocation: &Invocation) -> Self {
        let mut call = invocation.name.to_owned();
        if !invocation.type_args.is_empty() {
            let types: Vec<_> = invocation.type_args.iter().map(|&ty| spelled(cx, ty)).collect();
            call += &format!("<{}>", types.join(", "));
        }
        Self { location: cx.location(invocation.file, invocation.at), call }
    }
}

/// How an answer names a service. A container knows nothing of nullable annotations.
fn spelled(cx: &Context, ty: Ty) -> String {
    cx.model.display(ty, Qualify::Types).trim_end_matches('?').to_owned()
}

/// The class that a step registers as a hosted service.
pub(super) fn hosted_service(cx: &Context, step: &Step) -> Option<Ty> {
    let Action::Service(Some(registers)) = step.action else { return None };
    let decoded = decode::registrations(cx, &step.call, registers);
    decoded.into_iter().find(|found| found.service_name == decode::HOSTED_SERVICE)?.implementation
}
