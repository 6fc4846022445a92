//! Controllers, their views and view components: ASP.NET Core MVC, Web API 2 and MVC 5.

use std::path::Path;

use sharpsight_navigation::EntityKind;
use sharpsight_semantic::{MemberId, Symbol};
use sharpsight_syntax::occurrences;

use super::requests::{self, Exchange, Part, Routes, placeholders, public_methods};
use super::{Framework, found_by_ending};
use crate::attributes::{Attribute, attributes_of};
use crate::links::subject::{Marks, Subject};
use crate::links::taken::taken_strings;
use crate::links::unbound::file_name;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, Site, span_of};

pub(super) const MVC: Framework = Framework {
    discovers: &[
        "ApiController",
        "Controller",
        "ControllerBase",
        "ITagHelper",
        "RazorPage",
        "TagHelper",
        "ViewComponent",
    ],
    rules: &[controller, action, verb_by_name, action_parameter, view_component, by_ending],
    searches: &[views, links_by_name],
    ..Framework::named("MVC")
};

const CORE_BASES: [&str; 2] =
    ["Microsoft.AspNetCore.Mvc.ControllerBase", "Microsoft.AspNetCore.Mvc.Controller"];
const WEB_API: &str = "System.Web.Http.ApiController";
const MVC_5: &str = "System.Web.Mvc.Controller";
const VERBS: [&str; 7] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];

/// The calls that build a link from the names of an action and a controller, or look a view up.
const LINKING_CALLS: [&str; 16] = [
    "AcceptedAtAction",
    "Action",
    "ActionLink",
    "BeginForm",
    "CreatedAtAction",
    "GetPathByAction",
    "GetUriByAction",
    "MapFallbackToController",
    "RedirectToAction",
    "RedirectToActionPermanent",
    "RedirectToActionResult",
    "Remote",
    "RenderAction",
    "MapControllerRoute",
    "MapAreaControllerRoute",
    "MapRoute",
];

/// Whether the subject is a controller, or is declared in one.
fn is_in_controller(subject: &Subject) -> bool {
    if subject.class_entity().kind() != EntityKind::Class {
        return false;
    }
    if subject.derives_from_any(&CORE_BASES) || subject.derives_from_any(&[WEB_API, MVC_5]) {
        return true;
    }
    subject.class_name().ends_with("Controller") && {
        let marks = Marks::of(subject.class_entity());
        marks.has_any(&["ApiController", "Controller", "Route"])
    }
}

fn is_action(subject: &Subject) -> bool {
    subject.is_public_instance_method()
        && !subject.marks.has("NonAction")
        && is_in_controller(subject)
}

/// The `Orders` of `OrdersController`, and the `List` of `ListAsync`.
fn token<'a>(subject: &Subject<'a, '_>) -> &'a str {
    let suffix = if subject.is_type() { "Controller" } else { "Async" };
    subject.name.strip_suffix(suffix).unwrap_or(subject.name)
}

/// The attributes of a class or a method that give it a route template.
fn routing<'s>(subject: &Subject<'_, 's>, symbol: Symbol) -> Vec<(String, Attribute<'s>)> {
    let cx = &subject.links.cx;
    let with_template = |attribute: Attribute<'s>| {
        let name = cx.name_of(attribute.class());
        let routes = name.starts_with("Http")
            || name.starts_with("Route")
            || attribute.is(cx, "Microsoft.AspNetCore.Mvc.RouteAttribute").is_some()
            || attribute.is(cx, "Microsoft.AspNetCore.Mvc.Routing.HttpMethodAttribute").is_some();
        Some((attribute.arguments.first().filter(|_| routes)?.text().to_lowercase(), attribute))
    };
    attributes_of(cx, symbol).into_iter().filter_map(with_template).collect()
}

fn templates(subject: &Subject, symbol: Symbol) -> Vec<String> {
    routing(subject, symbol).into_iter().map(|(template, _)| template).collect()
}

/// The templates of the nearest class that has any.
fn class_templates(subject: &Subject) -> Vec<String> {
    let classes = subject.links.cx.source_chain(subject.class).into_iter();
    classes
        .map(|id| templates(subject, Symbol::Type(id)))
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

/// Whether an action's route has the name of its `controller` or `action` in it, as that of a
/// conventional route does.
fn route_has(subject: &Subject, of_class: &[String], method: MemberId, part: &str) -> bool {
    let own = templates(subject, Symbol::Member(method));
    let is_absolute = |template: &String| template.starts_with(['/', '~']);
    let has_part = |template: &String| {
        template.contains(&format!("[{part}]")) || template.contains(&format!("{{{part}"))
    };
    let is_conventional = own.is_empty() && of_class.is_empty();
    let is_under_class = own.is_empty() || !own.iter().all(is_absolute);
    is_conventional || own.iter().any(has_part) || is_under_class && of_class.iter().any(has_part)
}

fn controller(subject: &Subject) -> Option<Link> {
    if !subject.is_type() || subject.entity.is_abstract() || !is_in_controller(subject) {
        return None;
    }
    let of_class = class_templates(subject);
    let mut actions = subject.links.cx.source_chain(subject.class).into_iter().flat_map(|id| {
        let class = subject.entity.related(Symbol::Type(id));
        Subject::of(subject.links, class, class.name())
            .map(|it| public_methods(&it).collect::<Vec<_>>())
            .unwrap_or_default()
    });
    // The frameworks before ASP.NET Core take no class for a controller whose name lacks the word.
    let needs_suffix = !subject.derives_from_any(&CORE_BASES);
    if needs_suffix && !subject.name.ends_with("Controller") {
        return None;
    }
    let name = if actions.any(|id| route_has(subject, &of_class, id, "controller")) {
        ExternalName::new("route segment", token(subject))
            .in_any_case()
            .kept_by("{} in place of [controller] in its route")
    } else if needs_suffix {
        ExternalName::new("ending", "Controller")
    } else {
        return None;
    };
    Some(name.link(LinkKind::Discovers))
}

fn action(subject: &Subject) -> Option<Link> {
    let id = subject.entity.member().filter(|_| is_action(subject))?;
    let of_class = class_templates(subject);
    // Web API's usual route has no action in it, and goes by the verb.
    let goes_by_verb = subject.derives_from(WEB_API)
        && VERBS.iter().any(|verb| subject.entity.name().starts_with(verb));
    if goes_by_verb || !route_has(subject, &of_class, id, "action") {
        return Some(Link::new(LinkKind::Calls));
    }
    let text =
        subject.explicit_name(&[("ActionName", "")]).unwrap_or_else(|| token(subject).to_owned());
    let name = ExternalName::new("route segment", &text).in_any_case();
    Some(name.kept_by("[ActionName(\"{}\")]").link(LinkKind::Calls))
}

/// Web API 2 takes the verb of an action without one from how its name starts.
fn verb_by_name(subject: &Subject) -> Option<Link> {
    if !subject.is_public_instance_method() || !subject.derives_from(WEB_API) {
        return None;
    }
    if subject.marks.has("AcceptVerbs")
        || VERBS.iter().any(|verb| subject.marks.has(&format!("Http{verb}")))
    {
        return None;
    }
    let verb = VERBS.iter().find(|verb| subject.name.starts_with(*verb)).unwrap_or(&"Post");
    Some(ExternalName::new("verb", verb).kept_by("[Http{}]").link(LinkKind::Calls))
}

fn action_parameter(subject: &Subject) -> Option<Link> {
    let method = subject.entity.related(Symbol::Member(subject.function?));
    let action = Subject::of(subject.links, method, method.name()).filter(is_action)?;
    requests::bound_parameter(subject, || {
        let (snapshot, name) = (method.snapshot, subject.entity.name());
        let (own, of_class) = (routing(subject, method.symbol), class_templates(subject));
        let mut routes = Routes {
            is_shared: of_class.iter().any(|it| placeholders(it, name).next().is_some())
                || own.is_empty() && of_class.is_empty() && name.eq_ignore_ascii_case("id"),
            is_linked_to: !links_by_name(&action).is_empty() || is_in_name_of(&action),
            ..Routes::default()
        };
        for (template, attribute) in own {
            let written: Vec<_> = placeholders(attribute.source, name).collect();
            // A constant, or the attribute's own class, may hold the rest of the template.
            routes.is_shared |= written.len() != placeholders(&template, name).count();
            routes.is_also_in_query |= written.is_empty() && !template.is_empty();
            routes.is_linked_to |= attribute.named("Name").is_some();
            let site = |at: usize| span_of(attribute.at as usize + at, name);
            routes.own.extend(
                written.into_iter().map(|at| Site::in_document(snapshot, attribute.file, site(at))),
            );
        }
        routes
    })
}

/// Whether `nameof` names an action, as for `CreatedAtAction(nameof(Show), new { id })`.
fn is_in_name_of(action: &Subject) -> bool {
    let name = action.name;
    action.entity.snapshot.files().iter().any(|file| {
        let is_operand = |at: usize| {
            file.text[..at]
                .trim_end_matches(|c: char| c.is_alphanumeric() || c == '.')
                .ends_with("nameof(")
        };
        file.text.contains(action.class_name()) && occurrences(&file.text, name).any(is_operand)
    })
}

pub(super) fn exchanges(class: &Subject) -> Vec<Exchange> {
    if !is_in_controller(class) {
        return Vec::new();
    }
    let cx = &class.links.cx;
    let is_marked = |id| Marks::of(cx.entity(Symbol::Type(id))).has("ApiController");
    let is_api =
        class.derives_from(WEB_API) || cx.source_chain(class.class).into_iter().any(is_marked);
    let usual = if is_api { Part::Body } else { Part::Keys };
    let actions = public_methods(class)
        .filter(|&id| !Marks::of(cx.entity(Symbol::Member(id))).has("NonAction"));
    actions.flat_map(|id| Exchange::all_of(cx, id, usual)).collect()
}

/// `View()` renders `Views/Orders/List.cshtml`, or else `Views/Shared/List.cshtml`.
fn views(subject: &Subject) -> Vec<Mention> {
    let is_controller = subject.is_type() && is_in_controller(subject);
    let renders_own_view = || {
        let code = subject.entity.member().and_then(|id| subject.links.cx.code_of(id));
        let code = code.map_or("", |site| subject.links.cx.text(site.place.file, site.span));
        let mut calls = ["View", "PartialView"]
            .into_iter()
            .flat_map(|word| occurrences(code, word).map(|at| &code[at + word.len()..]));
        calls.any(|rest| rest.starts_with('(') && !rest.starts_with("(\""))
    };
    let has_view = is_action(subject) && !subject.marks.has("ActionName") && renders_own_view();
    if !is_controller && !has_view {
        return Vec::new();
    }
    let own_folder =
        subject.class_name().strip_suffix("Controller").unwrap_or(subject.class_name());
    let is_its_view = |path: &Path| {
        let Some(view) = file_name(path).strip_suffix(".cshtml") else { return false };
        let mut folders = path.ancestors().skip(1).map(file_name);
        let (folder, above) =
            (folders.next().unwrap_or_default(), folders.next().unwrap_or_default());
        let is_own = folder.eq_ignore_ascii_case(own_folder);
        above == "Views"
            && if is_controller {
                is_own
            } else {
                view.eq_ignore_ascii_case(token(subject)) && (is_own || folder == "Shared")
            }
    };
    MentionKind::FileName.at(subject.links.unbound.named_beside(subject.entity, is_its_view))
}

/// `RedirectToAction("List", "Orders")` and `<a asp-controller="Orders" asp-action="List">`.
fn links_by_name(subject: &Subject) -> Vec<Mention> {
    let attribute = match subject.is_type() {
        true if is_in_controller(subject) => "asp-controller=\"",
        false if is_action(subject) && !subject.marks.has("ActionName") => "asp-action=\"",
        _ => return Vec::new(),
    };
    let (snapshot, word) = (subject.entity.snapshot, token(subject));
    let controller = subject.class_name().trim_end_matches("Controller");
    // Many controllers have an `Index`, so the file must be of this one, or name it.
    let is_of_controller =
        |path: &str, text: &str| path.contains(controller) || text.contains(controller);
    let mut found = Vec::new();
    for taken in taken_strings(snapshot, word) {
        let source = snapshot.source(taken.file);
        if let Some(call) = LINKING_CALLS.iter().find(|&&call| call == taken.taker)
            && is_of_controller(&source.relative_path, &source.text)
        {
            found.extend(MentionKind::Lookup(call).at([taken.site(snapshot)]));
        }
    }
    for file in snapshot.markup().iter().filter(|it| is_of_controller(&it.relative_path, &it.text))
    {
        let values =
            occurrences(&file.text, word).filter(|&at| file.text[..at].ends_with(attribute));
        found.extend(
            MentionKind::Markup
                .at(values.map(|at| Site::in_source(snapshot, file, span_of(at, word)))),
        );
    }
    found
}

/// `Component.InvokeAsync("Cart", new { max = 3 })` calls `CartViewComponent.InvokeAsync(int max)`.
fn view_component(subject: &Subject) -> Option<Link> {
    if !subject.derives_from("Microsoft.AspNetCore.Mvc.ViewComponent") {
        return None;
    }
    let is_invoke = |name: &str| matches!(name, "Invoke" | "InvokeAsync");
    if subject.is_type() && !subject.entity.is_abstract() {
        let short = subject.name.strip_suffix("ViewComponent").unwrap_or(subject.name);
        let text = subject.explicit_name(&[("ViewComponent", "Name")]).unwrap_or(short.to_owned());
        let name =
            ExternalName::new("view component", &text).kept_by("[ViewComponent(Name = \"{}\")]");
        Some(name.link(LinkKind::Discovers))
    } else if subject.function.is_some_and(|id| is_invoke(&subject.model.member(id).name)) {
        Some(ExternalName::new("argument", subject.name).in_any_case().link(LinkKind::Stores))
    } else {
        (subject.is_method() && is_invoke(subject.name)).then(|| Link::call_of("Invoke"))
    }
}

fn by_ending(subject: &Subject) -> Option<Link> {
    found_by_ending(subject, &["Controller", "ViewComponent", "TagHelper"])
}
