//! Who may make a request: the demands on a caller, and what they come to together.

use std::fmt;

use sharpsight_semantic::{FileId, Ty};

use super::Attribute;
use crate::context::{Ancestor, Context};
use crate::startup::{negation, one_line};

const AUTHORIZE: &[&str] = &[
    "Microsoft.AspNetCore.Authorization.AuthorizeAttribute",
    "Microsoft.AspNetCore.Authorization.IAuthorizeData",
    "Microsoft.AspNetCore.Mvc.Authorization.AuthorizeFilter",
    "System.Web.Http.AuthorizeAttribute",
    "System.Web.Mvc.AuthorizeAttribute",
];
const ANONYMOUS: &[&str] = &[
    "Microsoft.AspNetCore.Authorization.AllowAnonymousAttribute",
    "Microsoft.AspNetCore.Authorization.IAllowAnonymous",
    "System.Web.Http.AllowAnonymousAttribute",
    "System.Web.Mvc.AllowAnonymousAttribute",
];
/// The supertypes of filters that may turn a caller away.
const FILTERS: &[&str] =
    &["IAuthorizationFilter", "IAsyncAuthorizationFilter", "AuthorizationFilterAttribute"];
/// A filter or some metadata with one of these in its name is shown as a check.
const ACCESS_WORDS: &[&str] = &["Authoriz", "Authenticat", "Permission", "ApiKey"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Demand {
    pub kind: DemandKind,
    /// `authorize(admin)`, `anonymous` or `check(ApiKey)`
    pub text: String,
    /// It holds only where all of these do.
    pub conditions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DemandKind {
    /// It lifts every `Authorize`.
    Anonymous,
    Authorize,
    /// Code that may turn a caller away, by rules of its own.
    Check,
}

/// Whether anyone may make a request. The safest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Guarded,
    /// That depends on a condition, or on a check whose rules are not known.
    PossiblyOpen,
    Open,
}

impl Demand {
    fn new(kind: DemandKind, text: String) -> Self {
        Self { kind, text, conditions: Vec::new() }
    }

    pub(crate) fn anonymous() -> Self {
        Self::new(DemandKind::Anonymous, "anonymous".to_owned())
    }

    pub(crate) fn authorize(policies: &[String]) -> Self {
        let text = match policies {
            [] => "authorize".to_owned(),
            _ => format!("authorize({})", policies.join(", ")),
        };
        Self::new(DemandKind::Authorize, text)
    }

    pub(crate) fn fallback() -> Self {
        Self::authorize(&["fallback policy".to_owned()])
    }

    pub(crate) fn check(what: &str) -> Self {
        Self::new(DemandKind::Check, format!("check({what})"))
    }

    pub(crate) fn under(self, conditions: Vec<String>) -> Self {
        Self { conditions, ..self }
    }

    /// Whether it names no policy, so that any other `Authorize` may stand in for it.
    pub fn is_plain(&self) -> bool {
        self.text == "authorize" || self.text == Self::fallback().text
    }
}

impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.conditions[..] {
            [] => write!(f, "{}", self.text),
            _ => write!(f, "{} only if {}", self.text, self.conditions.join(" && ")),
        }
    }
}

impl Exposure {
    pub fn of(demands: &[Demand]) -> Self {
        let has = |kind| demands.iter().any(|demand| demand.kind == kind);
        if always_authorizes(demands) && !has(DemandKind::Anonymous) {
            Self::Guarded
        } else if has(DemandKind::Authorize) || has(DemandKind::Check) {
            Self::PossiblyOpen
        } else {
            Self::Open
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Guarded => "guarded",
            Self::PossiblyOpen => "possibly open",
            Self::Open => "open",
        }
    }
}

/// Whether some `Authorize` holds, whichever way the conditions go.
pub(crate) fn always_authorizes(demands: &[Demand]) -> bool {
    let authorizing = demands.iter().filter(|demand| demand.kind == DemandKind::Authorize);
    covers_all(&authorizing.map(|demand| &demand.conditions[..]).collect::<Vec<_>>())
}

/// `[a]` and `[!(a)]` cover every run, and so do `[a]`, `[!(a), b]` and `[!(a), !(b)]`.
fn covers_all(paths: &[&[String]]) -> bool {
    let covers_below = |condition: &String| {
        let below = paths.iter().filter(|path| path[0] == *condition);
        covers_all(&below.map(|path| &path[1..]).collect::<Vec<_>>())
    };
    paths.iter().any(|path| path.is_empty())
        || paths.iter().any(|path| covers_below(&path[0]) && covers_below(&negation(&path[0])))
}

pub(crate) fn speaks_of_access(name: &str) -> bool {
    ACCESS_WORDS.iter().any(|word| name.contains(word))
}

/// What an attribute, a filter or some metadata of a class demands, if anything.
pub(crate) fn kind_of(cx: &Context, class: Ty, file: FileId) -> Option<DemandKind> {
    kind_by(cx, &cx.ancestry(class, file))
}

fn kind_by(cx: &Context, ancestry: &[Ancestor]) -> Option<DemandKind> {
    let is_one_of =
        |table: &[&str]| table.iter().any(|dotted| cx.among(ancestry, dotted).is_some());
    let (class, _) = *ancestry.first()?;
    let is_source = cx.model.definition(class).is_some_and(|id| cx.model.is_source(id));
    let is_filter = is_source && ancestry.iter().any(|&(ty, _)| FILTERS.contains(&cx.name_of(ty)));
    if is_one_of(ANONYMOUS) {
        Some(DemandKind::Anonymous)
    } else if is_one_of(AUTHORIZE) {
        Some(DemandKind::Authorize)
    } else if is_filter || speaks_of_access(cx.name_of(class)) {
        Some(DemandKind::Check)
    } else {
        None
    }
}

pub(crate) fn among(cx: &Context, attributes: &[Attribute]) -> Vec<Demand> {
    attributes.iter().filter_map(|attribute| demand_of(cx, attribute)).collect()
}

fn demand_of(cx: &Context, attribute: &Attribute) -> Option<Demand> {
    let name = cx.name_of(attribute.class()).trim_end_matches("Attribute");
    let source = one_line(attribute.source);
    let kind = match name {
        "ServiceFilter" | "TypeFilter" => {
            let by_argument = attribute.arguments.first().and_then(|it| it.value.as_type());
            let by_type_argument = cx.model.kind(attribute.class()).components().first().copied();
            kind_of(cx, by_argument.or(by_type_argument)?, attribute.file)
                .map(|_| DemandKind::Check)
        }
        "OverrideAuthorization" | "OverrideAuthentication" => None,
        _ => kind_by(cx, &attribute.ancestry),
    };
    let is_frameworks_own = name == "Authorize" && !attribute.source.starts_with("Authorize<");
    Some(match kind? {
        DemandKind::Anonymous => Demand::anonymous(),
        DemandKind::Check => Demand::check(&source),
        DemandKind::Authorize if is_frameworks_own => Demand::authorize(&policies_of(attribute)),
        DemandKind::Authorize => Demand::new(DemandKind::Authorize, source),
    })
}

fn policies_of(attribute: &Attribute) -> Vec<String> {
    let policy = attribute.arguments.first().or(attribute.named("Policy"));
    let mut policies = Vec::from_iter(policy.map(|policy| policy.text()));
    let labels = [("Roles", "roles"), ("Users", "users"), ("AuthenticationSchemes", "schemes")];
    for (name, label) in labels {
        policies.extend(attribute.named(name).map(|value| format!("{label}: {}", value.text())));
    }
    policies
}

/// All demands hold at once, unless anonymous access is allowed anywhere among them. A check runs
/// even then.
pub(crate) fn combined(demands: impl IntoIterator<Item = Demand>) -> Vec<Demand> {
    let mut all: Vec<Demand> = Vec::new();
    for demand in demands {
        if !all.contains(&demand) {
            all.push(demand);
        }
    }
    let anonymous = Demand::anonymous();
    if all.contains(&anonymous) {
        all.retain(|demand| *demand == anonymous || demand.kind == DemandKind::Check);
    }
    all
}
