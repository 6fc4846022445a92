//! The routes of Razor pages and components.

use sharpsight_navigation::{Location, project_of};
use sharpsight_semantic::{MemberId, Symbol, TypeId};
use sharpsight_vfs::path;

use super::classes::{Class, inherited_authorization, served_methods};
use super::mounts::{Mount, Served};
use super::settings::Settings;
use super::{EntryKind, EntryPoint, template};
use crate::attributes::attributes_of;
use crate::context::{Context, Evidence};
use crate::startup::{PageScope, SettingKind};
use crate::tables::{self, Dialect, mvc};

pub(super) fn routes<'s>(
    cx: &Context<'s>,
    class: &Class,
    mounts: &[Mount],
    settings: &Settings,
) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    let serving = |served| Mount::serving(cx, mounts, class.file.compilation, served);
    for route in component_routes(cx, class) {
        found.extend(serving(Served::Components).iter().map(|it| route.clone().mounted(it)));
    }
    let Some((path, routes)) = page_routes(cx, class) else { return found };
    for mount in serving(Served::Pages) {
        for route in &routes {
            let all = with_conventions(route.clone(), &path, &mount, settings);
            found.extend(all.into_iter().map(|route| route.mounted(&mount)));
        }
    }
    found
}

/// A page's route under what the application's conventions demand, and the routes that they add.
fn with_conventions<'s>(
    mut route: EntryPoint<'s>,
    path: &PagePath,
    mount: &Mount,
    settings: &Settings,
) -> Vec<EntryPoint<'s>> {
    let holds = |scope: &PageScope| scope.holds(path.area.as_deref(), &path.page);
    let mut added = Vec::new();
    for setting in mount.root.into_iter().flat_map(|root| settings.of_application(root)) {
        match &setting.kind {
            SettingKind::Pages(scope, demand) if holds(scope) => {
                route.authorization.push(demand.clone().under(setting.conditions.clone()));
            }
            SettingKind::PageRoute(scope, template) if holds(scope) => {
                added.push(template::join([template.as_str()]));
            }
            _ => {}
        }
    }
    let added: Vec<_> = added.into_iter().filter_map(|it| route.routed(vec![it])).collect();
    [route].into_iter().chain(added).collect()
}

/// One route for each `[Route]` of a component. An `@page` directive becomes such an attribute.
fn component_routes<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    let mut parts = cx.model.parts(class.id).iter();
    let is_component = class.derives_from(cx, tables::COMPONENT)
        || parts.any(|part| cx.snapshot.source(part.file).origin.is_some());
    if !is_component || class.is_abstract(cx) {
        return found;
    }
    for attribute in attributes_of(cx, Symbol::Type(class.id)) {
        let Some(evidence) = attribute.is(cx, tables::COMPONENT_ROUTE) else { continue };
        let Some(template) = attribute.arguments.first() else { continue };
        let location = cx.location(attribute.file, attribute.at);
        found.push(EntryPoint {
            verbs: vec!["GET".to_owned(), "POST".to_owned()],
            template: Some(template.text()),
            handler: Some(cx.entity(Symbol::Type(class.id))),
            authorization: inherited_authorization(cx, class.id),
            ..EntryPoint::new(EntryKind::Component, location, evidence)
        });
    }
    found
}

/// One route for each handler of a page, or one for any verb if it has no handler. None for a class
/// that is no page.
fn page_routes<'s>(cx: &Context<'s>, class: &Class) -> Option<(PagePath, Vec<EntryPoint<'s>>)> {
    let compilation = class.file.compilation;
    let view = &cx.snapshot.markup()[cx.snapshot.source(class.file).origin.as_ref()?.file];
    let is_nested = cx.model.type_def(class.id).enclosing.is_some();
    if is_nested || !view.path.extension()?.eq_ignore_ascii_case("cshtml") {
        return None;
    }
    let directive = PageDirective::in_view(&view.text)?;
    let project = &project_of(cx.snapshot, compilation).folder;
    let path = PagePath::of(&path::relative(project, &view.path))?;
    let templates = path.templates(directive.template);

    let location = Location::in_file(cx.snapshot, compilation, view, directive.at as u32);
    let mut page = EntryPoint::new(EntryKind::Page, location, Evidence::Bound).routed(templates)?;
    page.dialect = Some(Dialect::Core);
    let model = page_model(cx, class.id);
    page.handler = model.map(|model| cx.entity(Symbol::Type(model)));
    page.authorization = inherited_authorization(cx, class.id);
    if let Some(model) = model
        && model != class.id
    {
        page.authorization.extend(inherited_authorization(cx, model));
    }

    let methods = served_methods(cx, model.unwrap_or(class.id));
    let handlers: Vec<_> = methods.iter().filter_map(|it| handler(cx, &page, it.id)).collect();
    Some((path, if handlers.is_empty() { vec![page] } else { handlers }))
}

/// The class that a view's `@model` names, which is the type of its property `Model`.
fn page_model(cx: &Context, view: TypeId) -> Option<TypeId> {
    let property = *cx.model.members_named(view, "Model".into()).first()?;
    cx.model.definition(cx.model.signature(property).ty)
}

/// `OnPostDeleteAsync` handles `POST` under the name `Delete`.
fn handler<'s>(cx: &Context<'s>, page: &EntryPoint<'s>, id: MemberId) -> Option<EntryPoint<'s>> {
    let words = cx.model.member(id).name.as_str().strip_prefix("On")?;
    let words = words.strip_suffix("Async").unwrap_or(words);
    if words.is_empty() {
        return None;
    }
    let attributes = attributes_of(cx, Symbol::Member(id));
    if attributes.iter().any(|attribute| attribute.is(cx, mvc::NON_HANDLER).is_some()) {
        return None;
    }
    let second_word = words.char_indices().skip(1).find(|(_, letter)| letter.is_uppercase());
    let (verb, name) = words.split_at(second_word.map_or(words.len(), |(at, _)| at));
    Some(EntryPoint {
        verbs: vec![verb.to_uppercase()],
        handler: Some(cx.entity(Symbol::Member(id))),
        detail: if name.is_empty() { None } else { Some(format!("?handler={name}")) },
        ..page.clone()
    })
}

/// `@page "{id:int}"`
struct PageDirective<'t> {
    at: usize,
    /// It is empty after a bare `@page`.
    template: &'t str,
}

impl<'t> PageDirective<'t> {
    fn in_view(text: &'t str) -> Option<Self> {
        for (at, keyword) in text.match_indices("@page") {
            let (before, after) = (&text[..at], &text[at + keyword.len()..]);
            let indentation = before.rsplit(['\n', '\r']).next().unwrap_or_default();
            let is_commented = before.rfind("@*").is_some_and(|it| !before[it..].contains("*@"));
            if is_commented || !indentation.trim().is_empty() {
                continue;
            }
            let operand = after.split(['\n', '\r']).next().unwrap_or_default().trim();
            if operand.is_empty() {
                return Some(Self { at, template: "" });
            }
            if let Some(quoted) = operand.strip_prefix('"')
                && let Some((template, _)) = quoted.rsplit_once('"')
            {
                return Some(Self { at, template });
            }
        }
        None
    }
}

/// `Areas/Admin/Pages/Users/Index.cshtml` is the page `/Users/Index` of the area `Admin`.
struct PagePath {
    area: Option<String>,
    page: String,
}

impl PagePath {
    /// `file` is relative to its project.
    fn of(file: &str) -> Option<Self> {
        let (without_extension, _) = file.rsplit_once('.')?;
        let segments: Vec<_> = without_extension.split('/').collect();
        let is = |segment: &str, name: &str| segment.eq_ignore_ascii_case(name);
        let (area, rest) = match segments[..] {
            [areas, area, pages, ref rest @ ..] if is(areas, "Areas") && is(pages, "Pages") => {
                (Some(area.to_owned()), rest)
            }
            [pages, ref rest @ ..] if is(pages, "Pages") => (None, rest),
            _ => return None,
        };
        Some(Self { area, page: template::join(rest.iter().copied()) })
    }

    /// Its own template, and for an index page its folder's too: `/Admin/Users/Index` and
    /// `/Admin/Users`.
    fn templates(&self, written: &str) -> Vec<String> {
        let route = template::join([self.area.as_deref().unwrap_or_default(), &self.page]);
        let mut templates = vec![template::combined(&route, written)];
        if let Some((folder, page)) = route.rsplit_once('/')
            && page.eq_ignore_ascii_case("Index")
        {
            templates.push(template::combined(folder, written));
        }
        // A template that starts at the root replaces both paths.
        templates.dedup();
        templates
    }
}
