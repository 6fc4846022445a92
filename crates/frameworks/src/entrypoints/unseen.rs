//! What may serve a request, or change who can, beyond the routes that are listed.

use std::fmt;

use sharpsight_navigation::{Location, project_of};
use sharpsight_semantic::{CompilationId, Symbol};

use super::classes::{Class, served_methods};
use super::controllers::dialect_of;
use super::{EntryKind, EntryPoint, Request, fast_endpoints, template};
use crate::context::Context;
use crate::startup::{Action, Setting, SettingKind, Setup, Step, Value};
use crate::tables::{self, Dialect, Mapping};

/// The bases of classes whose routes are not read.
const UNREAD_BASES: &[&str] = &["Carter.CarterModule", "Nancy.NancyModule", "ServiceStack.Service"];
/// These serve pages about an API, and no part of it.
const DOCUMENTATION_CALLS: &[&str] = &["MapScalarApiReference", "MapSwagger"];
/// The controllers of these namespaces are parts of a user interface.
const VIEW_NAMESPACES: &[&str] = &["AppKit", "UIKit", "UnityEngine"];

pub struct Unseen<'s> {
    /// A call or a class.
    pub what: String,
    pub location: Location<'s>,
    pub application: &'s str,
    /// It serves only paths that start with this.
    prefix: String,
}

impl<'s> Unseen<'s> {
    fn new(
        what: &str,
        location: Location<'s>,
        cx: &Context<'s>,
        root: Option<CompilationId>,
    ) -> Self {
        let application = root.map_or(location.project, |it| &project_of(cx.snapshot, it).name);
        Self { what: what.to_owned(), location, application, prefix: String::new() }
    }

    pub(super) fn of_setting(cx: &Context<'s>, setting: &Setting, what: &str) -> Self {
        Self::new(what, cx.location(setting.file, setting.at), cx, setting.root)
    }

    pub fn may_serve(&self, request: &Request) -> bool {
        let serves_files = tables::FILE_CALLS.contains(&self.what.as_str());
        request.is_under(&self.prefix) && (!serves_files || request.may_be_for_file())
    }
}

/// Whether a library's call maps routes that are not known, which may be the solution's own.
fn maps_unknown_routes(entry: &EntryPoint) -> bool {
    let call = entry.detail.as_deref().unwrap_or_default();
    entry.kind == EntryKind::Library && entry.template.is_none() && !is_known(call)
}

fn is_known(call: &str) -> bool {
    tables::FILE_CALLS.contains(&call) || DOCUMENTATION_CALLS.contains(&call)
}

impl fmt::Display for Unseen<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}:{}", self.what, self.location.file, self.location.line)
    }
}

pub(super) fn other_servers<'s>(cx: &Context<'s>, setup: &Setup<'s>) -> Vec<Unseen<'s>> {
    let mut found: Vec<_> = setup.steps.iter().filter_map(|it| server(cx, setup, it)).collect();
    for setting in &setup.settings {
        if let SettingKind::Unread(what) = &setting.kind {
            found.push(Unseen::of_setting(cx, setting, what));
        }
    }
    found
}

fn server<'s>(cx: &Context<'s>, setup: &Setup<'s>, step: &Step<'s>) -> Option<Unseen<'s>> {
    let call = &step.call;
    let builder = match step.action {
        Action::Middleware { pipeline } => pipeline,
        Action::Endpoint { builder, mapping: Mapping::Library(_), .. } => builder,
        _ => return None,
    };
    // A mapping without a template is among those that are not read.
    let is_unread = matches!(step.action, Action::Endpoint { mapping: Mapping::Library(None), .. })
        && call.arguments.is_empty()
        && !is_known(call.name);
    if is_unread || tables::EXACT_CALLS.contains(&call.name) {
        return None;
    }
    let own = match call.argument(0).map(|argument| &argument.value) {
        Some(Value::Text(path)) if path.starts_with('/') || call.name.starts_with("Map") => path,
        _ if call.name == "MapBlazorHub" => "_blazor",
        _ if call.name == "MapScalarApiReference" && call.arguments.is_empty() => "scalar",
        _ if call.name.starts_with("UseSwagger") && call.arguments.is_empty() => "swagger",
        _ => "",
    };
    let prefix = template::join(setup.prefixes(builder).chain([own]));
    Some(Unseen {
        prefix,
        ..Unseen::new(call.name, cx.location(call.file, call.at), cx, step.root)
    })
}

/// The classes that look as if they serve requests and have no route that is listed, and the calls
/// that map routes by rules of their own.
pub(super) fn unread<'s>(
    cx: &Context<'s>,
    classes: &[Class],
    found: &[EntryPoint<'s>],
) -> Vec<Unseen<'s>> {
    let mut unread = Vec::new();
    for class in classes.iter().filter(|class| !class.is_abstract(cx)) {
        let is_unread = UNREAD_BASES.iter().any(|dotted| class.derives_from(cx, dotted))
            || may_have_routes(cx, class) && !has_route(cx, class, found);
        let entity = cx.entity(Symbol::Type(class.id));
        if is_unread && let Some(location) = entity.location() {
            unread.push(Unseen::new(&entity.short_name(), location, cx, None));
        }
    }
    for entry in found.iter().filter(|entry| maps_unknown_routes(entry)) {
        let call = entry.detail.as_deref().unwrap_or_default();
        unread.push(Unseen::new(call, entry.location, cx, entry.root));
    }
    unread
}

/// A controller of ASP.NET Core that has no route is known to serve nothing. Of others, the routes
/// may be made in a way that is not read.
fn may_have_routes(cx: &Context, class: &Class) -> bool {
    let model = cx.model;
    let is_foreign_controller = |&(base, file): &(_, _)| {
        let name = cx.name_of(base);
        let is_source = model.definition(base).is_some_and(|id| model.is_source(id));
        (name.ends_with("Controller") || name.ends_with("ControllerBase"))
            && !is_source
            && !name.starts_with('I')
            && !VIEW_NAMESPACES.iter().any(|namespace| cx.imports(file, namespace))
    };
    fast_endpoints::evidence(cx, class).is_some()
        || class.ancestry.iter().any(is_foreign_controller)
            && !matches!(dialect_of(cx, class), Some((Dialect::Core, _)))
            && !served_methods(cx, class.id).is_empty()
}

fn has_route(cx: &Context, class: &Class, found: &[EntryPoint]) -> bool {
    let chain = cx.source_chain(class.id);
    let owners = found.iter().filter_map(|entry| cx.model.owner_of(entry.handler?.symbol));
    owners.into_iter().any(|owner| chain.contains(&owner))
}
