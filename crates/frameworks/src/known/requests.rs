//! What the frameworks of ASP.NET share: how a request fills parameters and models, and how a
//! result is written.

use sharpsight_navigation::{At, Scope, source_types};
use sharpsight_semantic::{Known, MemberId, Symbol, Ty, TyKind, TypeId, TypeKind};
use sharpsight_syntax::occurrences;

use super::{Framework, mvc, razor_pages, serializers, signalr};
use crate::context::Context;
use crate::links::data::{Handed, Members, Store};
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::{Marks, Subject};
use crate::links::unbound::find_word;
use crate::links::{ExternalName, Link, LinkKind, Links, OtherSide, Site};

pub(super) const BINDING: Framework = Framework {
    rules: &[parser],
    stores: &[&BODIES, &MODELS],
    lookups: &[Lookup {
        takers: &["Bind", "SelectList", "MultiSelectList"],
        namespace: "",
        of: Sought::NearbyMember,
    }],
    outside_names: &[
        (
            "route",
            &[
                "Route",
                "RoutePrefix",
                "HttpGet",
                "HttpPost",
                "HttpPut",
                "HttpPatch",
                "HttpDelete",
                "MapGet",
                "MapPost",
                "MapPut",
                "MapPatch",
                "MapDelete",
                "MapGroup",
                "MapHub",
                "ActionName",
            ],
        ),
        ("request's key", &["FromQuery", "FromForm", "FromHeader", "FromRoute"]),
    ],
    ..Framework::named("ASP.NET")
};

pub(super) const TEMPLATES: Framework =
    Framework { rules: &[taken_route_value], ..Framework::named("its route") };

static BODIES: Store = Store {
    calls: &[
        (
            "Microsoft.AspNetCore",
            &[
                "Ok",
                "Json",
                "JsonResult",
                "OkObjectResult",
                "ObjectResult",
                "Created",
                "CreatedAtAction",
                "CreatedAtRoute",
                "Accepted",
                "BadRequest",
                "Conflict",
                "NotFound",
                "StatusCode",
                "UnprocessableEntity",
                "WriteAsJsonAsync",
                "ReadFromJsonAsync",
                "SendAsync",
            ],
        ),
        ("System.Web", &["Ok", "Json", "Created", "CreateResponse"]),
    ],
    roots: Some(|links| exchanged(links, Part::Body)),
    naming: &[
        ("JsonPropertyName", ""),
        ("JsonProperty", ""),
        ("JsonProperty", "PropertyName"),
        ("JsonStringEnumMemberName", ""),
        ("EnumMember", "Value"),
    ],
    type_marks: &[],
    member_marks: &[],
    ..serializers::JSON
};

static MODELS: Store = Store {
    what: "form or query key",
    roots: Some(|links| exchanged(links, Part::Keys)),
    passes_over: Some(|links, ty| links.handlers().is_service(&links.cx, ty)),
    member_marks: &["BindProperty", "FromQuery", "FromForm", "FromRoute", "FromHeader"],
    type_marks: &["BindProperties"],
    naming: KEY_NAMING,
    ignoring: &["BindNever", "FromServices", "FromKeyedServices", "FromBody"],
    keep: "[BindProperty(Name = \"{}\")]",
    ignores_case: true,
    members: Members::SettableProperties,
    has_clients: true,
    ..Store::PLAIN
};

const KEY_NAMING: &[(&str, &str)] = &[
    ("FromQuery", "Name"),
    ("FromRoute", "Name"),
    ("FromForm", "Name"),
    ("FromHeader", "Name"),
    ("FromUri", "Name"),
    ("BindProperty", "Name"),
    ("ModelBinder", "Name"),
];

/// The attributes that take a parameter from keys, and not from the body.
const FROM_KEYS: [&str; 6] =
    ["FromQuery", "FromRoute", "FromForm", "FromHeader", "FromUri", "AsParameters"];
const FROM_SERVICES: [&str; 2] = ["FromServices", "FromKeyedServices"];

/// The types whose values one key holds, besides numbers and enums.
const SIMPLE_TYPES: [&str; 15] = [
    "String",
    "Boolean",
    "Char",
    "Guid",
    "DateTime",
    "DateTimeOffset",
    "DateOnly",
    "TimeOnly",
    "TimeSpan",
    "Uri",
    "Version",
    "Decimal",
    "StringValues",
    "IFormFile",
    "Ulid",
];

/// Where in a request a model comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Body,
    Keys,
}

/// A parameter or a result of something that serves requests.
pub(super) struct Exchange {
    pub ty: Ty,
    pub part: Part,
    pub at: At,
}

impl Exchange {
    /// A parameter, unless it is a service. `usual` is where it comes from if no attribute says so.
    pub fn of_parameter(ty: Ty, marks: &Marks, usual: Part, at: At) -> Option<Self> {
        let part = match (marks.has_any(&FROM_KEYS), marks.has("FromBody")) {
            (true, _) => Part::Keys,
            (_, true) => Part::Body,
            _ => usual,
        };
        (!marks.has_any(&FROM_SERVICES)).then_some(Self { ty, part, at })
    }

    /// The parameters and the result of a method.
    pub fn all_of(cx: &Context, method: MemberId, usual: Part) -> Vec<Self> {
        let entity = cx.entity(Symbol::Member(method));
        let Some(&place) = entity.places().first() else { return Vec::new() };
        let at = (place.file, entity.name_offset(place));
        let signature = cx.model.signature(method);
        let mut found = vec![Self { ty: signature.ty, part: Part::Body, at }];
        for (position, parameter) in signature.parameters.iter().enumerate() {
            let semantics = cx.snapshot.semantics(cx.control);
            let marks = Marks::among(semantics.parameter_attributes(method, position));
            found.extend(Self::of_parameter(parameter.ty, &marks, usual, at));
        }
        found
    }
}

/// The types that actions, pages, hubs and handlers take from one part of a request, or give back.
fn exchanged(links: &Links, part: Part) -> Vec<Handed> {
    let cx = &links.cx;
    let mut found = Vec::new();
    for class in source_types(&Scope::everything(cx.snapshot)) {
        if cx.model.type_def(class).kind == TypeKind::Class
            && let entity = cx.entity(Symbol::Type(class))
            && let Some(subject) = Subject::of(links, entity, entity.name())
        {
            found.extend(mvc::exchanges(&subject));
            found.extend(razor_pages::exchanges(&subject));
            found.extend(signalr::exchanges(&subject));
        }
    }
    let handlers = links.handlers();
    let all = found.iter().chain(&handlers.exchanges);
    let wanted = all.filter(|it| {
        // An enum that one key holds is spelled by name, wherever the other parameters come from.
        let own_part = if is_simple(cx, it.ty) { Part::Keys } else { it.part };
        own_part == part && !handlers.is_service(cx, it.ty)
    });
    wanted.map(|it| (it.ty, it.at)).collect()
}

/// The public instance methods that a class declares.
pub(super) fn public_methods<'a>(subject: &'a Subject) -> impl Iterator<Item = MemberId> + 'a {
    subject.model.members(subject.class).filter(|&id| {
        let member = subject.model.member(id);
        member.kind == sharpsight_semantic::MemberKind::Method
            && member.access == sharpsight_semantic::Access::Public
            && !member.is_static()
    })
}

fn is_simple(cx: &Context, ty: Ty) -> bool {
    let model = cx.model;
    let ty = model.strip_nullable(ty);
    let is_list = matches!(model.kind(ty), TyKind::Array { .. })
        || [
            "List",
            "IList",
            "IEnumerable",
            "IReadOnlyList",
            "ICollection",
            "IReadOnlyCollection",
            "HashSet",
        ]
        .contains(&cx.name_of(ty));
    if is_list {
        return model.kind(ty).components().into_iter().all(|element| is_simple(cx, element));
    }
    let parses = |class: TypeId| !model.members_named(class, "TryParse".into()).is_empty();
    model.known(ty).is_some_and(Known::is_numeric)
        || model.is_enum(ty)
        || SIMPLE_TYPES.contains(&cx.name_of(ty))
        || model.definition(ty).is_some_and(parses)
}

/// Where a route template has a parameter of a name: in `{id}`, `{id:int}`, `{id?}` or `{*id}`.
pub(super) fn placeholders<'a>(
    template: &'a str,
    name: &str,
) -> impl Iterator<Item = usize> + use<'a> {
    let length = name.len();
    find_word(template, name, true).into_iter().filter(move |&at| {
        template[..at].trim_end_matches('*').ends_with('{')
            && template[at + length..].starts_with(['}', ':', '?', '='])
    })
}

/// The routes of what a parameter belongs to.
#[derive(Default)]
pub(super) struct Routes {
    /// Where the templates that serve nothing else spell the parameter.
    pub own: Vec<Site>,
    /// Whether a template that also serves others, or one out of sight, may spell it.
    pub is_shared: bool,
    /// Whether one of the templates lacks the parameter, which is a query key there.
    pub is_also_in_query: bool,
    /// Whether something builds links to the routes, and so gives their values by name.
    pub is_linked_to: bool,
}

/// The link to a parameter that a request fills by its name.
pub(super) fn bound_parameter(subject: &Subject, routes: impl FnOnce() -> Routes) -> Option<Link> {
    let marks = &subject.marks;
    if marks.has_any(&FROM_SERVICES) || marks.has_any(&["FromBody", "AsParameters"]) {
        return None;
    }
    let is_simple = subject.own_type().is_some_and(|ty| is_simple(&subject.links.cx, ty));
    let is_marked = marks.has_any(&FROM_KEYS) || marks.has("ModelBinder");
    // A model's own name is only a prefix, which a request may leave out.
    let is_model = subject
        .own_type()
        .and_then(|ty| subject.model.definition(ty))
        .is_some_and(|id| subject.model.is_source(id));
    if !is_simple && (!is_marked || is_model) {
        return None;
    }
    let explicit = subject.explicit_name(KEY_NAMING);
    let routes = if explicit.is_none() { routes() } else { Routes::default() };
    let (what, source) = match marks {
        _ if marks.has("FromHeader") => ("header", "FromHeader"),
        _ if marks.has("FromForm") => ("form key", "FromForm"),
        _ if marks.has("FromQuery") => ("query key", "FromQuery"),
        _ if marks.has("FromRoute") || routes.is_shared || !routes.own.is_empty() => {
            ("route value", "FromRoute")
        }
        _ => ("query key", "FromQuery"),
    };
    let is_all_here = what == "route value"
        && !routes.own.is_empty()
        && !routes.is_shared
        && !routes.is_also_in_query
        && !routes.is_linked_to;
    let other_side = match is_all_here && !is_read_by_name(subject) {
        true => OtherSide::All(routes.own),
        false => OtherSide::Some(routes.own),
    };
    let name = ExternalName::new(what, explicit.as_deref().unwrap_or(subject.name)).in_any_case();
    Some(
        name.kept_by(&format!("[{source}(Name = \"{{}}\")]"))
            .spelled_by(other_side)
            .link(LinkKind::Stores),
    )
}

/// A template cannot have one placeholder twice, so the new name must be free there.
fn taken_route_value(subject: &Subject) -> Option<Link> {
    if subject.entity.declared_at.is_none()
        || subject.name.eq_ignore_ascii_case(subject.entity.name())
    {
        return None;
    }
    let names = subject.links.to(subject.entity).into_iter().filter_map(|link| link.name);
    let mut templates =
        names.filter(|it| it.what == "route value").flat_map(|it| subject.links.spellings_of(&it));
    let has_it = |site: Site| {
        let literal =
            site.source.split('"').find(|it| placeholders(it, &site.text).next().is_some());
        literal.is_some_and(|it| placeholders(it, subject.name).next().is_some())
    };
    templates.any(has_it).then(|| {
        ExternalName::new("placeholder of another value", subject.name).link(LinkKind::Names)
    })
}

/// Whether a filter, a view or a policy reads or gives a route value of the parameter's name.
fn is_read_by_name(subject: &Subject) -> bool {
    let (snapshot, name) = (subject.entity.snapshot, subject.entity.name());
    let signs = ["RouteValues", "RouteData", "GetRouteValue", "ActionArguments", "asp-route-"];
    snapshot.files().iter().chain(snapshot.markup()).any(|file| {
        let is_key =
            |at: usize| file.text[..at].ends_with('"') || file.text[..at].ends_with("asp-route-");
        signs.iter().any(|sign| file.text.contains(sign))
            && occurrences(&file.text, name).any(is_key)
    })
}

/// A parameter's type is read from a request by its `TryParse` or `BindAsync`.
fn parser(subject: &Subject) -> Option<Link> {
    if !subject.is_method_named(&["TryParse", "BindAsync"]) {
        return None;
    }
    let is_bound = subject.entity.is_static()
        && subject.is_public()
        && [&MODELS, &BODIES].iter().any(|store| {
            subject.links.stored_by(store).holds(&subject.links.cx, subject.class).is_some()
        });
    Some(if is_bound { Link::call_of(subject.name) } else { Link::possible_call() })
}
