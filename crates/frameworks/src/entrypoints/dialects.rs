//! Where ASP.NET Core MVC, Web API 2 and MVC 5 differ in how an action gets its routes.

use sharpsight_semantic::MemberId;

use super::template::{self, RouteDefault, RouteValues};
use crate::context::Context;
use crate::tables::{Dialect, mvc};

/// The verbs that have an attribute, as in `HttpGetAttribute`.
pub(super) const VERBS: [&str; 7] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];

impl Dialect {
    pub(super) const ALL: [Self; 3] = [Self::Core, Self::WebApi, Self::Mvc5];

    pub(super) fn bases(self) -> &'static [&'static str] {
        match self {
            Self::Core => mvc::BASES,
            Self::WebApi => &["System.Web.Http.ApiController"],
            Self::Mvc5 => &["System.Web.Mvc.Controller", "System.Web.Mvc.AsyncController"],
        }
    }

    /// The dotted name of one of its attributes, such as `Route`.
    pub(super) fn attribute(self, name: &str) -> String {
        let namespace = match self {
            Self::Core => "Microsoft.AspNetCore.Mvc",
            Self::WebApi => "System.Web.Http",
            Self::Mvc5 => "System.Web.Mvc",
        };
        format!("{namespace}.{name}Attribute")
    }

    /// The verbs of an action that has no attribute for them. Web API 2 reads one from its name.
    pub(super) fn implied_verbs(self, action: &str) -> Vec<String> {
        if self != Self::WebApi {
            return Vec::new();
        }
        let action = action.to_uppercase();
        let named = VERBS.iter().map(|it| it.to_uppercase()).find(|verb| action.starts_with(verb));
        vec![named.unwrap_or_else(|| "POST".to_owned())]
    }
}

/// The templates under which a conventional route of Web API 2 reaches an action. The route need not
/// name the action, which is then chosen by its verb and its parameters: with `api/{controller}/{id?}`,
/// `Get()` is at `/api/Orders` and `Get(int id)` at `/api/Orders/{id}`.
pub(super) fn web_api_templates(
    cx: &Context,
    action: MemberId,
    pattern: &str,
    values: &RouteValues,
    defaults: &[RouteDefault],
) -> Vec<String> {
    let parameters = &cx.model.signature(action).parameters;
    let mut segments = Vec::new();
    for segment in pattern.split('/') {
        let Some(name) = segment.strip_prefix('{').and_then(|it| it.strip_suffix("?}")) else {
            segments.push(segment.to_owned());
            continue;
        };
        match parameters.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name)) {
            Some(parameter) if !parameter.optional => segments.push(format!("{{{name}}}")),
            None if name != "action" => {}
            _ => segments.push(segment.to_owned()),
        }
    }
    let mut defaults = defaults.to_vec();
    if !pattern.contains("{action") {
        defaults.push(RouteDefault { name: "action".to_owned(), value: values.action.to_owned() });
    }
    template::conventional(&segments.join("/"), values, &defaults)
}
