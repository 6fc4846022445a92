//! Where control enters the solution: `Main`, routes, middleware, hosted services, and handlers of
//! messages.

mod called;
mod classes;
mod controllers;
mod dialects;
mod endpoints;
mod fast_endpoints;
mod functions;
mod mains;
mod mounts;
mod pages;
mod request;
mod segments;
mod select;
mod settings;
mod template;
mod unseen;

use std::collections::BTreeMap;

use rayon::prelude::*;
use sharpsight_navigation::{
    AnalysisError, Entity, Location, Scope, distinct, project_of, source_types,
};
use sharpsight_semantic::{CompilationId, Symbol};
use sharpsight_workspace::{Control, Snapshot};

use self::classes::Class;
use self::mounts::Mount;
pub use self::request::Request;
pub use self::select::select;
pub use self::settings::Policy;
use self::settings::Settings;
pub use self::unseen::Unseen;
use super::attributes::authorization::{self, Demand, Exposure};
use super::context::{Context, Evidence};
use super::startup::{Setup, is_partly_unknown};
use super::tables::{Dialect, mvc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    Main,
    /// An endpoint of a minimal API.
    Endpoint,
    /// An endpoint that a library serves, such as a health check.
    Library,
    Action,
    Page,
    Component,
    Hub,
    HubMethod,
    Grpc,
    Function,
    Message,
    Job,
    HostedService,
    Middleware,
}

impl EntryKind {
    /// Whether a request fills the handler's parameters by their names, in whatever order.
    pub fn binds_by_name(self) -> bool {
        matches!(self, Self::Endpoint | Self::Action | Self::Page | Self::Function)
    }

    /// Whether the framework passes its own value for a parameter of the type with a dotted name.
    pub fn supplies(self, ty: &str) -> bool {
        self.binds_by_name() && ty == "System.Threading.CancellationToken"
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Endpoint => "endpoint",
            Self::Library => "library",
            Self::Action => "action",
            Self::Page => "page",
            Self::Component => "component",
            Self::Hub => "hub",
            Self::HubMethod => "hub-method",
            Self::Grpc => "grpc",
            Self::Function => "function",
            Self::Message => "message",
            Self::Job => "job",
            Self::HostedService => "hosted-service",
            Self::Middleware => "middleware",
        }
    }
}

/// The lists of an answer, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Routes,
    Mains,
    Middleware,
    HostedServices,
    Handlers,
}

#[derive(Clone)]
pub struct EntryPoint<'s> {
    pub kind: EntryKind,
    pub location: Location<'s>,
    /// This is empty if it takes any verb.
    pub verbs: Vec<String>,
    /// Its route, with every prefix. What only a run would tell stands in it as its source, between
    /// `«` and `»`.
    pub template: Option<String>,
    /// Shorter templates that reach it through default values.
    shortcuts: Vec<String>,
    /// None for a lambda, which is at `location`, and for what a library serves.
    pub handler: Option<Entity<'s>>,
    /// The lambda or local function that serves it, where no member does.
    pub lambda: Option<Entity<'s>>,
    /// Of the routes that match a request, that with the lowest order wins, whatever its template.
    pub order: i32,
    /// The call that adds it, the message that it takes or what triggers it.
    pub detail: Option<String>,
    /// All that a caller must meet, or else `anonymous` alone.
    pub authorization: Vec<Demand>,
    /// The API versions that it serves, where it has any.
    pub versions: Vec<String>,
    pub condition: Option<String>,
    /// The project whose startup code adds it.
    pub application: Option<&'s str>,
    /// Whether no startup code was found that leads to it.
    pub is_unreached: bool,
    /// All the applications that serve it, where that is known.
    pub hosts: Vec<&'s str>,
    /// The compilation whose settings apply to it, and the framework whose filters do.
    root: Option<CompilationId>,
    dialect: Option<Dialect>,
    /// For middleware, how many branches of the pipeline it lies in.
    pub depth: usize,
    /// For a hosted service, whether a registration names it.
    pub is_registered: bool,
    /// Whether a package is missing, so that it was told by its name and the file's usings.
    pub is_by_name: bool,
}

impl<'s> EntryPoint<'s> {
    fn new(kind: EntryKind, location: Location<'s>, evidence: Evidence) -> Self {
        Self {
            kind,
            location,
            verbs: Vec::new(),
            template: None,
            shortcuts: Vec::new(),
            handler: None,
            lambda: None,
            order: 0,
            detail: None,
            authorization: Vec::new(),
            condition: None,
            application: None,
            versions: Vec::new(),
            is_unreached: false,
            hosts: Vec::new(),
            root: None,
            dialect: None,
            depth: 0,
            is_registered: false,
            is_by_name: evidence == Evidence::Named,
        }
    }

    /// An entry point at the declaration of its handler. None for a handler outside the source.
    fn handled_by(kind: EntryKind, handler: Entity<'s>, evidence: Evidence) -> Option<Self> {
        Some(Self { handler: Some(handler), ..Self::new(kind, handler.location()?, evidence) })
    }

    /// This entry point at a full template, which comes first, and at the shortcuts after it. None
    /// if there is no template.
    fn routed(&self, templates: Vec<String>) -> Option<Self> {
        let mut templates = templates.into_iter();
        let template = Some(templates.next()?);
        Some(Self { template, shortcuts: templates.collect(), ..self.clone() })
    }

    /// This entry point under the prefix and the authorization of a mount.
    fn mounted(mut self, mount: &Mount) -> Self {
        for template in self.template.iter_mut().chain(&mut self.shortcuts) {
            *template = mount.under(template);
        }
        self.inherit_authorization(&mount.authorization);
        self.root = mount.root;
        self.is_unreached = mount.is_stand_in;
        self
    }

    fn inherit_authorization(&mut self, outer: &[Demand]) {
        self.authorization =
            authorization::combined(outer.iter().chain(&self.authorization).cloned());
    }

    pub fn section(&self) -> Section {
        match self.kind {
            EntryKind::Main => Section::Mains,
            EntryKind::Middleware => Section::Middleware,
            EntryKind::HostedService => Section::HostedServices,
            EntryKind::Library => Section::Routes,
            _ if self.template.is_some() => Section::Routes,
            _ => Section::Handlers,
        }
    }

    /// The project that serves it.
    pub fn served_by(&self) -> &'s str {
        self.application.or(self.hosts.first().copied()).unwrap_or(self.location.project)
    }

    /// Its demands on one line. It is empty if there are none.
    pub fn demands(&self) -> String {
        let has_conditions = self.authorization.iter().any(|it| !it.conditions.is_empty());
        let demands: Vec<_> = self.authorization.iter().map(ToString::to_string).collect();
        demands.join(if has_conditions { "; " } else { " " })
    }

    /// Whether anyone may call it. None for what no client calls over HTTP.
    pub fn exposure(&self) -> Option<Exposure> {
        let is_served = self.section() == Section::Routes || self.kind == EntryKind::Grpc;
        is_served.then(|| Exposure::of(&self.authorization))
    }

    /// `GET|HEAD /orders/{id}`, with `*` for any verb.
    pub fn route(&self) -> Option<String> {
        let verbs = if self.verbs.is_empty() { "*".to_owned() } else { self.verbs.join("|") };
        Some(format!("{verbs} {}", self.template.as_ref()?))
    }

    /// Whether part of its template is known only at run time.
    pub fn is_partly_unknown(&self) -> bool {
        self.template.as_deref().is_some_and(is_partly_unknown)
    }

    /// Each framework of a project, and each call of a helper, may give the same entry point again.
    /// Those that differ in this are not the same.
    fn identity(&self) -> impl Ord + use<'s> {
        let handler = self.handler.and_then(|handler| handler.id());
        (
            self.section(),
            self.application,
            self.location.key(),
            self.template.clone(),
            self.verbs.clone(),
            handler,
            self.detail.clone(),
            self.authorization.clone(),
            self.versions.clone(),
        )
    }
}

pub struct EntryPoints<'s> {
    /// These are in order of section and position. Middleware is in the order in which it runs.
    pub found: Vec<EntryPoint<'s>>,
    /// The classes that can change routes at run time.
    pub conventions: Vec<Entity<'s>>,
    /// The calls and assignments that can change routes or their authorization, and were not read.
    pub not_applied: Vec<Unseen<'s>>,
    /// The classes and calls that serve routes by the rules of a framework which is not known.
    pub unread: Vec<Unseen<'s>>,
    /// The libraries' calls that may serve paths which no route lists.
    pub other_servers: Vec<Unseen<'s>>,
    pub policies: Vec<Policy<'s>>,
    pub gaps: Vec<String>,
}

pub fn find_entrypoints<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<EntryPoints<'s>, AnalysisError> {
    let cx = &Context::new(snapshot, control);
    entry_points_in(cx, &Setup::follow(cx)?)
}

pub(crate) fn entry_points_in<'s>(
    cx: &Context<'s>,
    setup: &Setup<'s>,
) -> Result<EntryPoints<'s>, AnalysisError> {
    let (snapshot, control) = (cx.snapshot, cx.control);
    let types = source_types(&Scope::everything(snapshot));
    let classes: Vec<_> = types.into_par_iter().filter_map(|id| Class::of(cx, id)).collect();
    control.check()?;

    let mounts = Mount::all_in(cx, setup);
    let settings = Settings::of(cx, setup);
    let declared_by = |class: &Class| {
        let mut found = controllers::actions(cx, class, &mounts);
        found.extend(pages::routes(cx, class, &mounts, &settings));
        found.extend(fast_endpoints::routes(cx, class, &settings));
        found.extend(functions::by_attributes(cx, class));
        found.extend(called::by_supertypes(cx, class));
        found
    };
    let mut found: Vec<_> = classes.par_iter().flat_map_iter(declared_by).collect();
    found.extend(mains::find(cx));
    found.extend(endpoints::mapped(cx, setup));
    called::mark_hosted_services(cx, setup, &mut found);
    control.check()?;

    for entry in &mut found {
        settings.apply_to(entry);
    }
    let mut found = merged(cx, found);
    found.sort_by_cached_key(|entry| {
        // The sort is stable, so each application's middleware stays in the order in which it runs.
        if entry.kind == EntryKind::Middleware {
            (entry.section(), entry.application, None)
        } else {
            (entry.section(), None, Some((entry.location.key(), entry.identity())))
        }
    });
    let conventions = classes.iter().filter(|class| changes_routes(cx, class));
    let conventions = distinct(conventions.map(|class| cx.entity(Symbol::Type(class.id))));
    Ok(EntryPoints {
        unread: unseen::unread(cx, &classes, &found),
        other_servers: unseen::other_servers(cx, setup),
        not_applied: settings.not_applied(),
        policies: settings.policies(),
        found,
        conventions,
        gaps: setup.gaps(cx),
    })
}

/// Makes one of the entry points that are the same, with the hosts of all.
fn merged<'s>(cx: &Context<'s>, mut all: Vec<EntryPoint<'s>>) -> Vec<EntryPoint<'s>> {
    // A test that calls an application's helper is not another application.
    all.retain(|entry| entry.location.in_test || !entry.root.is_some_and(|it| cx.is_test(it)));
    let mut positions = BTreeMap::new();
    let mut kept: Vec<EntryPoint> = Vec::new();
    for entry in all {
        let host = entry.root.map(|root| project_of(cx.snapshot, root).name.as_str());
        let position = *positions.entry(entry.identity()).or_insert(kept.len());
        if position == kept.len() {
            kept.push(entry);
        }
        let hosts = &mut kept[position].hosts;
        hosts.extend(host.filter(|host| !hosts.contains(host)));
    }
    kept
}

/// An attribute that derives from `[Route]` or `[HttpGet]` does not count, since it is read.
fn changes_routes(cx: &Context, class: &Class) -> bool {
    mvc::CONVENTIONS.iter().any(|dotted| class.derives_from(cx, dotted))
        && !class.derives_from(cx, mvc::ROUTE)
        && !class.derives_from(cx, mvc::ANY_VERB)
}
