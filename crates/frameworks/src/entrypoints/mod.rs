//! Where control enters the solution: `Main`, routes, middleware, hosted services, and handlers of
//! messages.

mod called;
mod controllers;
mod endpoints;
mod pages;
mod template;

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, Entity, Location, Scope, source_types};
use sharpsight_semantic::{FileId, Symbol, TypeId, TypeKind};
use sharpsight_workspace::{Control, Snapshot};

pub use called::message_handlers;
pub use template::Request;

use super::context::{Ancestor, Context, Evidence};
use super::startup::{Setup, UNKNOWN_MARKS};
use super::tables::mvc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    Main,
    /// Of a minimal API.
    Endpoint,
    /// One that a library serves, such as a health check.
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
    /// None for any.
    pub verbs: Vec<String>,
    /// With every prefix. What only a run would tell stands in it as its source, between `«` and
    /// `»`.
    pub template: Option<String>,
    /// Shorter templates that reach it through default values.
    shortcuts: Vec<String>,
    /// None for a lambda, which is at `location`, and for what a library serves.
    pub handler: Option<Entity<'s>>,
    /// The call that adds it, the message that it takes or what triggers it.
    pub detail: Option<String>,
    /// All that a caller must meet; or `anonymous` alone.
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
            detail: None,
            authorization: Vec::new(),
            condition: None,
            application: None,
            depth: 0,
            is_registered: false,
            is_by_name: evidence == Evidence::Named,
        }
    }

    /// At the declaration of its handler.
    fn handled_by(kind: EntryKind, handler: Entity<'s>, evidence: Evidence) -> Option<Self> {
        Some(Self { handler: Some(handler), ..Self::new(kind, handler.location()?, evidence) })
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

    /// Whether part of its template is known only at run time.
    pub fn is_partly_unknown(&self) -> bool {
        self.template.as_ref().is_some_and(|template| template.contains(UNKNOWN_MARKS.0))
    }

    /// What tells two apart that the frameworks of one project, or two calls of a helper, both
    /// give.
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
    /// By section and position; an application's middleware in the order in which it runs.
    pub found: Vec<EntryPoint<'s>>,
    /// The classes that can change routes at run time.
    pub conventions: Vec<Entity<'s>>,
    pub gaps: Vec<String>,
}

/// A class of the source.
struct Class {
    id: TypeId,
    file: FileId,
    ancestry: Vec<Ancestor>,
}

pub fn find_entrypoints<'s>(
    snapshot: &'s Snapshot,
    control: &'s Control,
) -> Result<EntryPoints<'s>, AnalysisError> {
    let cx = &Context::new(snapshot, control);
    let setup = Setup::follow(cx)?;
    let class = |id: TypeId| {
        let file = cx.entity(Symbol::Type(id)).places().first()?.file;
        let is_class = cx.model.type_def(id).kind == TypeKind::Class;
        is_class.then(|| Class {
            id,
            file,
            ancestry: cx.ancestry(cx.model.instance_type(id), file),
        })
    };
    let classes: Vec<_> =
        source_types(&Scope::everything(snapshot)).into_par_iter().filter_map(class).collect();
    control.check()?;

    let mounts = endpoints::mounts(&setup);
    let declared = |class: &Class| {
        let mut found = controllers::actions(cx, class, &mounts);
        found.extend(pages::routes(cx, class, &mounts));
        found.extend(called::by_frameworks(cx, class));
        found
    };
    let mut found: Vec<_> = classes.par_iter().flat_map_iter(declared).collect();
    found.extend(called::mains(cx));
    found.extend(endpoints::mapped(cx, &setup));
    called::mark_hosted_services(cx, &setup, &mut found);
    control.check()?;
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|entry| seen.insert(entry.identity()));
    found.sort_by_cached_key(|entry| {
        let position = (entry.kind != EntryKind::Middleware).then(|| entry.identity());
        (
            entry.section(),
            entry.application.filter(|_| position.is_none()),
            position.is_some().then(|| entry.location.key()),
            position,
        )
    });

    let changes_routes = |class: &&Class| {
        let is_route = cx
            .among(&class.ancestry, mvc::ROUTE)
            .or(cx.among(&class.ancestry, mvc::ANY_VERB))
            .is_some();
        !is_route
            && mvc::CONVENTIONS.iter().any(|dotted| cx.among(&class.ancestry, dotted).is_some())
    };
    let conventions =
        classes.iter().filter(changes_routes).map(|class| cx.entity(Symbol::Type(class.id)));
    Ok(EntryPoints {
        found,
        conventions: sharpsight_navigation::distinct(conventions),
        gaps: setup.gaps(cx),
    })
}
