//! Where control enters the solution: `Main`, routes, middleware, hosted services, and handlers of
//! messages.

mod called;
mod classes;
mod controllers;
mod endpoints;
mod functions;
mod mains;
mod mounts;
mod pages;
mod request;
mod segments;
mod select;
mod template;

use std::collections::BTreeSet;

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, Entity, Location, Scope, distinct, source_types};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::{Control, Snapshot};

pub use self::called::message_handlers;
use self::classes::Class;
use self::mounts::Mount;
pub use self::request::Request;
pub use self::select::select;
use super::attributes::authorization;
use super::context::{Context, Evidence};
use super::startup::{Setup, is_partly_unknown};
use super::tables::mvc;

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
    pub authorization: Vec<String>,
    pub condition: Option<String>,
    /// The project whose startup code adds it.
    pub application: Option<&'s str>,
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
        self
    }

    fn inherit_authorization(&mut self, outer: &[String]) {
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
        self.application.unwrap_or(self.location.project)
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
        )
    }
}

pub struct EntryPoints<'s> {
    /// These are in order of section and position. Middleware is in the order in which it runs.
    pub found: Vec<EntryPoint<'s>>,
    /// The classes that can change routes at run time.
    pub conventions: Vec<Entity<'s>>,
    pub gaps: Vec<String>,
}

pub fn find_entrypoints<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<EntryPoints<'s>, AnalysisError> {
    let cx = &Context::new(snapshot, control);
    let setup = Setup::follow(cx)?;
    let types = source_types(&Scope::everything(snapshot));
    let classes: Vec<_> = types.into_par_iter().filter_map(|id| Class::of(cx, id)).collect();
    control.check()?;

    let mounts = Mount::all_in(&setup);
    let declared_by = |class: &Class| {
        let mut found = controllers::actions(cx, class, &mounts);
        found.extend(pages::routes(cx, class, &mounts));
        found.extend(functions::by_attributes(cx, class));
        found.extend(called::by_supertypes(cx, class));
        found
    };
    let mut found: Vec<_> = classes.par_iter().flat_map_iter(declared_by).collect();
    found.extend(mains::find(cx));
    found.extend(endpoints::mapped(cx, &setup));
    called::mark_hosted_services(cx, &setup, &mut found);
    control.check()?;

    let mut seen = BTreeSet::new();
    found.retain(|entry| seen.insert(entry.identity()));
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
    Ok(EntryPoints { found, conventions, gaps: setup.gaps(cx) })
}

/// An attribute that derives from `[Route]` or `[HttpGet]` does not count, since it is read.
fn changes_routes(cx: &Context, class: &Class) -> bool {
    mvc::CONVENTIONS.iter().any(|dotted| class.derives_from(cx, dotted))
        && !class.derives_from(cx, mvc::ROUTE)
        && !class.derives_from(cx, mvc::ANY_VERB)
}
