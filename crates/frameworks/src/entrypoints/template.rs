//! How route templates are put together.

use super::segments::{self, Part};

/// What an action gives to `[controller]` or to `{controller}`, and to their like.
pub(super) struct RouteValues<'a> {
    pub controller: &'a str,
    pub action: &'a str,
    pub area: Option<&'a str>,
}

impl<'a> RouteValues<'a> {
    const NAMES: [&'static str; 3] = ["controller", "action", "area"];

    fn has_name(name: &str) -> bool {
        Self::NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        match name.to_ascii_lowercase().as_str() {
            "controller" => Some(self.controller),
            "action" => Some(self.action),
            "area" => self.area,
            _ => None,
        }
    }
}

/// The `controller = "Home"` that is given beside a conventional route.
#[derive(Clone)]
pub(super) struct RouteDefault {
    pub name: String,
    pub value: String,
}

/// The parts with one `/` before each, and none at the end.
pub(super) fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let trimmed = |part: &'a str| part.strip_prefix("~/").unwrap_or(part).trim_matches('/');
    let parts: Vec<_> = parts.into_iter().map(trimmed).filter(|part| !part.is_empty()).collect();
    format!("/{}", parts.join("/"))
}

/// An inner template that starts at the root replaces the outer one.
pub(super) fn combined(outer: &str, inner: &str) -> String {
    if inner.starts_with('/') || inner.starts_with("~/") {
        join([inner])
    } else {
        join([outer, inner])
    }
}

/// Replaces `[controller]`, `[action]` and `[area]`. Doubled brackets stand for single ones.
pub(super) fn with_tokens(template: &str, values: &RouteValues) -> String {
    let mut done = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['[', ']']) {
        done += &rest[..at];
        let (bracket, after) = rest[at..].split_at(1);
        if bracket == "["
            && let Some((name, after_token)) = after.split_once(']')
            && let Some(value) = values.get(name)
        {
            done += value;
            rest = after_token;
        } else {
            done += bracket;
            rest = after.strip_prefix(bracket).unwrap_or(after);
        }
    }
    done + rest
}

/// The templates under which a conventional route reaches an action: the full one, then those that
/// leave defaults out. `{controller=Home}/{action=Index}` reaches `Cart.Index` at `/Cart/Index` and
/// at `/Cart`.
pub(super) fn conventional(
    pattern: &str,
    values: &RouteValues,
    defaults: &[RouteDefault],
) -> Vec<String> {
    let default_of = |name: &str| {
        let default = defaults.iter().find(|default| default.name.eq_ignore_ascii_case(name))?;
        Some(default.value.as_str())
    };
    let mut filled = Vec::new();
    let mut filled_names = Vec::new();
    // How many of the segments a request must have.
    let mut required = 0;
    for segment in segments::split(pattern) {
        let (text, is_optional) = match &segments::parts(segment)[..] {
            [Part::Parameter(parameter)] if RouteValues::has_name(parameter.name) => {
                let Some(value) = values.get(parameter.name) else { return Vec::new() };
                filled_names.push(parameter.name);
                let default = parameter.default.or(default_of(parameter.name));
                (value, default.is_some_and(|default| default.eq_ignore_ascii_case(value)))
            }
            [Part::Parameter(parameter)] => (segment, parameter.is_optional()),
            _ => (segment, false),
        };
        filled.push(text);
        if !is_optional {
            required = filled.len();
        }
    }
    // A value that has no segment must be the route's default.
    for name in RouteValues::NAMES {
        let has_segment = filled_names.iter().any(|filled| filled.eq_ignore_ascii_case(name));
        let value = values.get(name).unwrap_or_default();
        if !has_segment && !default_of(name).unwrap_or_default().eq_ignore_ascii_case(value) {
            return Vec::new();
        }
    }
    (required..=filled.len()).rev().map(|count| join(filled[..count].iter().copied())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_replaced_and_doubled_brackets_are_not() {
        let values = RouteValues { controller: "Cart", action: "Add", area: None };
        assert_eq!(with_tokens("[Controller]/[[action]]/[action]", &values), "Cart/[action]/Add");
    }

    #[test]
    fn a_conventional_route_may_leave_out_the_defaults_at_its_end() {
        let reaching = |controller, action, area| {
            let values = RouteValues { controller, action, area };
            conventional("{controller=Home}/{action=Index}/{id?}", &values, &[])
        };
        assert_eq!(reaching("Cart", "Index", None), ["/Cart/Index/{id?}", "/Cart/Index", "/Cart"]);
        assert_eq!(reaching("Home", "About", None), ["/Home/About/{id?}", "/Home/About"]);
        assert_eq!(reaching("Home", "Index", Some("Admin")), [""; 0]);
    }
}
