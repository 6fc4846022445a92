//! Dependency injection: what is registered, who asks for it, what is asked for in vain, and which
//! singletons hold on to a scoped service.

mod captures;
mod components;
mod consumers;
mod decode;
mod demands;
mod identity;
mod missing;

use sharpsight_navigation::{AnalysisError, Entity, Location, inputs_of, project_of};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{CompilationId, Qualify, Symbol, Ty};
use sharpsight_workspace::{Control, Snapshot};

pub use self::captures::Capture;
pub use self::consumers::{Consumer, Injection};
use self::decode::Decoded;
use self::demands::Demands;
pub use self::identity::Key;
use self::identity::{Service, same_key, same_type_if_any};
pub use self::missing::Missing;
use super::context::{Context, Evidence};
use super::startup::{Action, Setup, Step, is_partly_unknown};
use super::tables::{self, Lifetime};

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
    /// The extension method that leads to it, where nothing calls that and nothing else leads there.
    pub uncalled: Option<Entity<'s>>,
    /// The calls of a generic helper that chose its types.
    pub called_at: Vec<Location<'s>>,
    /// Whether its class is given arguments that are no services.
    has_own_arguments: bool,
    /// Whether its call is given a `Type`.
    takes_type: bool,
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
    /// The projects whose startup code reaches it.
    pub applications: Vec<&'s str>,
}

pub struct Registrations<'s> {
    /// These are in order of position.
    pub found: Vec<Registration<'s>>,
    pub unclassified: Vec<Unclassified<'s>>,
    pub captures: Vec<Capture<'s>>,
    /// What an application surely needs, and does not register.
    pub missing: Vec<Missing<'s>>,
    /// The applications in which that cannot be told, since they may register any type.
    pub unchecked: Vec<&'s str>,
    /// Each consumer that no registration meets, with the service that it asks for.
    pub unmet: Vec<(String, Consumer<'s>)>,
    pub gaps: Vec<String>,
}

pub fn find_registrations<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<Registrations<'s>, AnalysisError> {
    let cx = &Context::new(snapshot, control);
    registrations_in(cx, &Setup::follow(cx)?)
}

/// The registrations without their consumers, and the calls that are none.
pub(crate) fn declared<'s>(
    cx: &Context<'s>,
    setup: &Setup<'s>,
) -> (Vec<Registration<'s>>, Vec<Unclassified<'s>>) {
    let mut found = Vec::new();
    let mut unclassified = Vec::new();
    for step in &setup.steps {
        let decoded = match step.action {
            Action::Service(Some(registers)) => decode::registrations(cx, &step.call, registers),
            Action::Service(None) => Vec::new(),
            _ => continue,
        };
        if decoded.is_empty() {
            unclassified.push(Unclassified::of(cx, step));
        }
        found.extend(decoded.into_iter().map(|decoded| Registration::new(cx, step, decoded)));
    }
    unclassified.sort_by_cached_key(|found| (found.location.key(), found.call.clone()));
    unclassified.dedup_by(|next, kept| {
        let is_same = (next.location.key(), &next.call) == (kept.location.key(), &kept.call);
        if is_same {
            kept.applications.append(&mut next.applications);
        }
        is_same
    });
    let mut found = merged(cx, found);
    for registration in &mut found {
        registration.settle_applications(cx);
    }
    (found, unclassified)
}

pub(crate) fn registrations_in<'s>(
    cx: &Context<'s>,
    setup: &Setup<'s>,
) -> Result<Registrations<'s>, AnalysisError> {
    let (mut found, unclassified) = declared(cx, setup);
    cx.control.report("Finding consumers");
    let demands = Demands::of(cx, setup);
    cx.control.check()?;
    for registration in &mut found {
        registration.consumers = demands.met_by(cx, registration);
    }
    let containers = captures::Containers::of(cx, &found, &demands);
    let captures = containers.all_captures(&found);
    let (missing, unchecked) = missing::among(cx, setup, &found, &containers);
    let unmet = demands.unmet(cx, &found);
    let mut gaps = setup.gaps(cx);
    let mut others: Vec<_> =
        cx.model.compilation_ids().filter_map(|id| other_container(cx, id)).collect();
    others.sort_unstable();
    others.dedup();
    gaps.extend(others.iter().map(|name| format!("registrations with {name} are not read")));
    Ok(Registrations { found, unclassified, captures, missing, unchecked, unmet, gaps })
}

/// The container that a compilation uses, if its registrations are not read.
fn other_container(cx: &Context, compilation: CompilationId) -> Option<&'static str> {
    let packages = &inputs_of(cx.snapshot, compilation).packages;
    let is_used = |container: &&str| {
        let rests = packages.iter().filter_map(|package| package.name.strip_prefix(container));
        rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    tables::OTHER_CONTAINERS.iter().copied().find(is_used).filter(|_| !cx.is_test(compilation))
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
        // What only a test or an uncalled helper repeats changes nothing for an application.
        let is_idle = next.uncalled.is_some() || next.roots.iter().all(|&root| cx.is_test(root));
        if is_idle && kept.uncalled.is_none() && kept.roots.iter().any(|&root| !cx.is_test(root)) {
            continue;
        }
        if !is_idle && kept.uncalled.take().is_some() {
            kept.roots.clear();
        }
        kept.roots.extend(next.roots);
        kept.called_at.extend(next.called_at);
        if kept.condition != next.condition {
            kept.condition = None;
        }
    }
    merged
}

impl<'s> Registration<'s> {
    /// Whether it registers types that only a run would tell.
    pub fn is_open_ended(&self) -> bool {
        self.form == Form::Scan
            || is_partly_unknown(&self.service)
            || self.implementation.as_deref().is_some_and(is_partly_unknown)
    }

    /// The uncalled helper that leads to it, if that is in an application. A library's is for others
    /// to call.
    pub fn forgotten_helper(&self) -> Option<Entity<'s>> {
        let helper = self.uncalled?;
        let inputs = inputs_of(helper.snapshot, helper.compilation()?);
        (inputs.output_kind != OutputKind::Library).then_some(helper)
    }

    pub fn is_hosted_service(&self) -> bool {
        self.service == decode::HOSTED_SERVICE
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
            implementation: decoded
                .implementation
                .map(|ty| spelled(cx, ty))
                .or(decoded.unknown_class),
            implementation_type: decoded.implementation.and_then(entity),
            lifetime: decoded.lifetime,
            form: decoded.form,
            key: decoded.key,
            condition: step.condition.clone(),
            applications: Vec::new(),
            consumers: Vec::new(),
            is_by_name: step.call.evidence == Evidence::Named,
            uncalled: step.uncalled.map(|id| cx.entity(Symbol::Member(id))),
            called_at: Vec::from_iter(step.generic_call.map(|(file, at)| cx.location(file, at))),
            has_own_arguments: decoded.has_own_arguments,
            takes_type: (step.call.arguments.iter())
                .any(|argument| argument.ty.is_some_and(|ty| cx.name_of(ty) == "Type")),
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
        self.called_at.sort();
        self.called_at.dedup_by_key(|at| at.key());
        self.roots.sort();
        self.roots.dedup();
        let project_name = |&root: &CompilationId| project_of(cx.snapshot, root).name.as_str();
        self.applications = self.roots.iter().map(project_name).collect();
        self.applications.dedup();
    }
}

impl<'s> Unclassified<'s> {
    fn of(cx: &Context<'s>, step: &Step) -> Self {
        let invocation = &step.call;
        let mut call = invocation.name.to_owned();
        if !invocation.type_args.is_empty() {
            let types: Vec<_> = invocation.type_args.iter().map(|&ty| spelled(cx, ty)).collect();
            call += &format!("<{}>", types.join(", "));
        }
        let application = step.root.map(|root| project_of(cx.snapshot, root).name.as_str());
        let location = cx.location(invocation.file, invocation.at);
        Self { location, call, applications: Vec::from_iter(application) }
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
