//! The routes of Razor pages and components.

use sharpsight_navigation::{Location, project_of};
use sharpsight_semantic::{Symbol, TypeFlags, TypeId};
use sharpsight_vfs::path;

use super::controllers::{is_own, public_methods};
use super::endpoints::Mount;
use super::{Class, EntryKind, EntryPoint, template};
use crate::attributes::{attributes_of, authorization};
use crate::context::{Context, Evidence};
use crate::tables;
use crate::tables::{Mapping, mvc};

pub(super) fn routes<'s>(cx: &Context<'s>, class: &Class, mounts: &[Mount]) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for (routes, accept) in [
        (component(cx, class), (|mapping| mapping == Mapping::Components) as fn(Mapping) -> bool),
        (page(cx, class).unwrap_or_default(), |mapping| mapping == Mapping::Pages),
    ] {
        for entry in routes {
            found.extend(Mount::serving(cx, mounts, class.file.compilation, accept).iter().map(
                |mount| {
                    let under = |own: &String| template::join([mount.prefix.as_str(), own]);
                    EntryPoint {
                        template: entry.template.as_ref().map(under),
                        shortcuts: entry.shortcuts.iter().map(under).collect(),
                        authorization: authorization::combined(
                            mount.authorization.iter().chain(&entry.authorization).cloned(),
                        ),
                        ..entry.clone()
                    }
                },
            ));
        }
    }
    found
}

pub(super) fn inherited_authorization(cx: &Context, class: TypeId) -> Vec<String> {
    let classes = cx.source_chain(class).into_iter().rev();
    classes.flat_map(|id| authorization::among(cx, &attributes_of(cx, Symbol::Type(id)))).collect()
}

fn component<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let is_from_markup = || {
        cx.model.parts(class.id).iter().any(|part| cx.snapshot.source(part.file).origin.is_some())
    };
    let is_component = cx.among(&class.ancestry, tables::COMPONENT).is_some() || is_from_markup();
    if !is_component || cx.model.type_def(class.id).flags.contains(TypeFlags::ABSTRACT) {
        return Vec::new();
    }
    let route = |attribute: &crate::attributes::Attribute| {
        let evidence = attribute.is(cx, tables::COMPONENT_ROUTE)?;
        Some(EntryPoint {
            verbs: vec!["GET".to_owned(), "POST".to_owned()],
            template: Some(attribute.arguments.first()?.text()),
            handler: Some(cx.entity(Symbol::Type(class.id))),
            authorization: inherited_authorization(cx, class.id),
            ..EntryPoint::new(
                EntryKind::Component,
                cx.location(attribute.file, attribute.at),
                evidence,
            )
        })
    };
    attributes_of(cx, Symbol::Type(class.id)).iter().filter_map(route).collect()
}

/// Where a view's `@page` directive is, and the template after it.
fn page_directive(text: &str) -> Option<(usize, &str)> {
    let is_commented =
        |at: usize| text[..at].rfind("@*").is_some_and(|open| !text[open..at].contains("*@"));
    let starts_line = |at: usize| {
        text[..at].rsplit(['\n', '\r']).next().is_some_and(|before| before.trim().is_empty())
    };
    let mut directives =
        text.match_indices("@page").filter(|&(at, _)| starts_line(at) && !is_commented(at));
    directives.find_map(|(at, keyword)| {
        let rest = text[at + keyword.len()..].split(['\n', '\r']).next().unwrap_or_default();
        let operand = rest
            .trim()
            .strip_prefix('"')
            .and_then(|quoted| quoted.rsplit_once('"'))
            .map(|(template, _)| template);
        operand.or(rest.trim().is_empty().then_some("")).map(|template| (at, template))
    })
}

/// The templates of the page at a path in its project: its own, and for an index page its folder's
/// too.
fn page_templates(path: &str, written: &str) -> Option<Vec<String>> {
    let segments: Vec<_> = path.rsplit_once('.')?.0.split('/').collect();
    let is = |segment: &str, name: &str| segment.eq_ignore_ascii_case(name);
    let route: Vec<_> = match segments[..] {
        [areas, area, pages, ref rest @ ..] if is(areas, "Areas") && is(pages, "Pages") => {
            [&[area], rest].concat()
        }
        [pages, ref rest @ ..] if is(pages, "Pages") => rest.to_vec(),
        _ => return None,
    };
    let folder = route.split_last().filter(|(name, _)| is(name, "Index")).map(|(_, folder)| folder);
    let mut templates: Vec<_> = [&route[..]]
        .into_iter()
        .chain(folder)
        .map(|at| template::combined(&at.join("/"), written))
        .collect();
    templates.dedup();
    Some(templates)
}

/// One route for each handler of a page; one for any verb if it has none.
fn page<'s>(cx: &Context<'s>, class: &Class) -> Option<Vec<EntryPoint<'s>>> {
    let model = cx.model;
    let view = &cx.snapshot.markup()[cx.snapshot.source(class.file).origin.as_ref()?.file];
    let is_view = view.path.extension()?.eq_ignore_ascii_case("cshtml")
        && model.type_def(class.id).enclosing.is_none();
    let (at, written) = page_directive(&view.text).filter(|_| is_view)?;
    let folder = project_of(cx.snapshot, class.file.compilation).path.parent()?;
    let mut templates = page_templates(&path::relative(folder, &view.path), written)?;
    let page_model = model
        .members_named(class.id, "Model".into())
        .first()
        .and_then(|&id| model.definition(model.signature(id).ty));
    let holders: Vec<_> =
        [class.id].into_iter().chain(page_model.filter(|&id| id != class.id)).collect();
    let entry = EntryPoint {
        template: Some(templates.remove(0)),
        shortcuts: templates,
        handler: page_model.map(|id| cx.entity(Symbol::Type(id))),
        authorization: holders.iter().flat_map(|&id| inherited_authorization(cx, id)).collect(),
        ..EntryPoint::new(
            EntryKind::Page,
            Location::in_file(cx.snapshot, class.file.compilation, view, at as u32),
            Evidence::Bound,
        )
    };
    let handler = |id| {
        let (verb, name) = handler_name(&model.member(id).name)?;
        let is_excluded = attributes_of(cx, Symbol::Member(id))
            .iter()
            .any(|found| found.is(cx, mvc::NON_HANDLER).is_some());
        (!is_excluded).then(|| EntryPoint {
            verbs: vec![verb],
            handler: Some(cx.entity(Symbol::Member(id))),
            detail: (!name.is_empty()).then(|| format!("?handler={name}")),
            ..entry.clone()
        })
    };
    let methods =
        public_methods(cx, *holders.last()?).into_iter().filter(|overrides| is_own(cx, overrides));
    let handlers: Vec<_> = methods.filter_map(|overrides| handler(overrides[0])).collect();
    Some(if handlers.is_empty() { vec![entry] } else { handlers })
}

/// `OnPostDeleteAsync` handles `POST` under the name `Delete`.
fn handler_name(method: &str) -> Option<(String, String)> {
    let rest = method.strip_prefix("On")?;
    let rest = rest.strip_suffix("Async").unwrap_or(rest);
    let end = rest
        .char_indices()
        .skip(1)
        .find(|(_, c)| c.is_uppercase())
        .map_or(rest.len(), |(at, _)| at);
    (!rest.is_empty()).then(|| (rest[..end].to_uppercase(), rest[end..].to_owned()))
}
