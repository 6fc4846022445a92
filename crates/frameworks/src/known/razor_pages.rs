//! The handlers and the bound properties of Razor Pages.

use sharpsight_semantic::{MemberKind, Symbol};
use sharpsight_syntax::occurrences;

use super::Framework;
use super::requests::{self, Exchange, Part, Routes, public_methods};
use crate::links::subject::{Marks, Subject};
use crate::links::{ExternalName, Link, LinkKind, OtherSide, Site, span_of};

pub(super) const RAZOR_PAGES: Framework = Framework {
    discovers: &["PageModel"],
    rules: &[handler, handler_parameter, shared_property],
    ..Framework::named("Razor Pages")
};

const PAGE_MODEL: &str = "Microsoft.AspNetCore.Mvc.RazorPages.PageModel";
const VERBS: [&str; 7] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];

/// The verb and the handler's name in `OnPostClearAsync`.
fn verb_and_name(method: &str) -> Option<(&'static str, &str)> {
    let rest = method.strip_prefix("On")?;
    let rest = rest.strip_suffix("Async").unwrap_or(rest);
    VERBS.into_iter().find_map(|verb| Some((verb, rest.strip_prefix(verb)?)))
}

fn handler(subject: &Subject) -> Option<Link> {
    let (verb, name) = verb_and_name(subject.name)?;
    if !subject.is_public_instance_method()
        || subject.marks.has("NonHandler")
        || !subject.derives_from(PAGE_MODEL)
    {
        return None;
    }
    let snapshot = subject.entity.snapshot;
    let mut sites = Vec::new();
    for file in snapshot.markup() {
        let is_handler = |&at: &usize| file.text[..at].trim_end_matches('"').ends_with("handler=");
        let offsets = occurrences(&file.text, name).filter(is_handler);
        sites.extend(offsets.map(|at| Site::in_source(snapshot, file, span_of(at, name))));
    }
    let text = format!("{} {name}", verb.to_uppercase());
    let name = ExternalName::new("handler", text.trim_end()).in_any_case();
    Some(name.spelled_by(OtherSide::Some(sites)).link(LinkKind::Calls))
}

fn handler_parameter(subject: &Subject) -> Option<Link> {
    verb_and_name(&subject.model.member(subject.function?).name)?;
    if !subject.derives_from(PAGE_MODEL) {
        return None;
    }
    requests::bound_parameter(subject, || {
        let pages = subject.entity.snapshot.markup().iter();
        let own =
            pages.filter(|page| occurrences(&page.text, subject.class_name()).next().is_some());
        let mut directives =
            own.flat_map(|page| page.text.lines()).filter(|line| line.contains("@page"));
        let is_shared = directives
            .any(|line| requests::placeholders(line, subject.entity.name()).next().is_some());
        Routes { is_shared, ..Routes::default() }
    })
}

/// A layout reads `ViewData["Title"]`, and the next page `TempData["Message"]`.
fn shared_property(subject: &Subject) -> Option<Link> {
    let keep = match (subject.marks.has("ViewData"), subject.marks.has("TempData")) {
        (true, _) => "[ViewData(Key = \"{}\")]",
        (_, true) => "[TempData(Key = \"{}\")]",
        _ => return None,
    };
    let name = ExternalName::new(
        "key",
        &subject.outside_name(&[("ViewData", "Key"), ("TempData", "Key")]),
    );
    Some(name.in_any_case().kept_by(keep).link(LinkKind::Stores))
}

pub(super) fn exchanges(class: &Subject) -> Vec<Exchange> {
    if !class.derives_from(PAGE_MODEL) {
        return Vec::new();
    }
    let (cx, model) = (&class.links.cx, class.model);
    let handlers =
        public_methods(class).filter(|&id| verb_and_name(&model.member(id).name).is_some());
    let mut found: Vec<_> = handlers.flat_map(|id| Exchange::all_of(cx, id, Part::Keys)).collect();
    for id in model.members(class.class).filter(|&id| model.member(id).kind == MemberKind::Property)
    {
        let property = cx.entity(Symbol::Member(id));
        if Marks::of(property).has("BindProperty")
            && let Some(&place) = property.places().first()
        {
            let at = (place.file, property.name_offset(place));
            found.push(Exchange { ty: model.signature(id).ty, part: Part::Keys, at });
        }
    }
    found
}
