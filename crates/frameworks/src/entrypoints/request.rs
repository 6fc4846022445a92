//! Tells which routes an HTTP request matches, and which of them wins.

use super::segments::{Parameter, Part, parts, split};
use super::{EntryKind, EntryPoint};
use crate::startup::{UNKNOWN_START, is_partly_unknown};

const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// A part of a template that only a run would tell may stand for this many segments.
const MAX_UNKNOWN_SEGMENTS: usize = 8;

/// An HTTP request: `POST /orders/7`, a path alone, or a whole URL.
pub struct Request {
    verb: Option<String>,
    /// This is in lower case.
    path: String,
    /// What follows the `?`, in lower case.
    query: String,
}

/// How loosely a segment of a template matches. Of two routes, that with the lower list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Looseness {
    /// `orders`
    Literal,
    /// `{id:int}` or `v{major}`
    Constrained,
    /// `{id}`
    Parameter,
    /// `{*path:nonfile}`
    ConstrainedRest,
    /// `{*path}`
    Rest,
    /// `«prefix»`
    Unknown,
}

impl Request {
    /// None for a text that does not look like a request, such as `orders`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace().peekable();
        let verb = words.next_if(|word| VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word)));
        let target = words.next()?;
        let path = if target.starts_with('/') {
            target
        } else if let Some((_scheme, address)) = target.split_once("://") {
            address.split_once('/').map_or("", |(_host, path)| path)
        } else if verb.is_some() {
            target
        } else {
            return None;
        };
        let path = path.split('#').next().unwrap_or_default().to_lowercase();
        // The `?` of `{id?}` belongs to a template that is asked for as it is written.
        let mark = path.match_indices('?').find(|(at, _)| !path[at + 1..].starts_with('}'));
        let (path, query) = path.split_at(mark.map_or(path.len(), |(at, _)| at));
        let query = query.trim_start_matches('?').to_owned();
        Some(Self { verb: verb.map(str::to_uppercase), path: path.to_owned(), query })
    }

    /// Whether its path starts as a template does, up to that one's first parameter.
    pub(super) fn is_under(&self, prefix: &str) -> bool {
        let literal = prefix.split(['{', UNKNOWN_START]).next().unwrap_or_default();
        self.path.trim_start_matches('/').starts_with(&literal.trim_matches('/').to_lowercase())
    }

    pub(super) fn may_be_for_file(&self) -> bool {
        let is_read = self.verb.as_deref().is_none_or(|verb| matches!(verb, "GET" | "HEAD"));
        is_read && (self.path.ends_with('/') || !satisfies(&self.path, "nonfile"))
    }

    /// Whether its query names the page handler and the API version that a route has.
    fn has_query_of(&self, route: &EntryPoint) -> bool {
        let value = |key| self.query.split('&').find_map(|pair| pair.strip_prefix(key));
        let handler = route.detail.as_deref().and_then(|detail| detail.strip_prefix("?handler="));
        let short = |version: &str| version.trim_end_matches(".0").to_owned();
        let has_version = |asked| route.versions.iter().any(|own| short(own) == short(asked));
        let has_handler = route.kind != EntryKind::Page
            || handler.map(str::to_lowercase).as_deref() == value("handler=");
        has_handler && (route.versions.is_empty() || value("api-version=").is_none_or(has_version))
    }

    pub fn has_verb(&self) -> bool {
        self.verb.is_some()
    }

    /// The routes whose templates match the path, whatever their verbs, in order of precedence.
    pub fn routes_among<'a, 's>(&self, all: &'a [EntryPoint<'s>]) -> Vec<&'a EntryPoint<'s>> {
        let mut ranked: Vec<_> =
            all.iter().filter_map(|route| Some((self.rank(route)?, route))).collect();
        ranked.sort_by(|(first, _), (second, _)| first.cmp(second));
        ranked.into_iter().map(|(_, route)| route).collect()
    }

    /// The routes that serve it: in each application the one that wins, or all that tie.
    pub fn winners_among<'a, 's>(&self, all: &'a [EntryPoint<'s>]) -> Vec<&'a EntryPoint<'s>> {
        let mut winners: Vec<&EntryPoint> = Vec::new();
        for route in self.routes_among(all).into_iter().filter(|route| self.has_verb_of(route)) {
            let best = winners.iter().find(|best| best.served_by() == route.served_by());
            if best.is_none_or(|best| self.rank(best) == self.rank(route)) {
                winners.push(route);
            }
        }
        winners
    }

    /// Whether a route matches only because it takes any rest of a path, or is partly unknown.
    pub(super) fn is_caught_by(&self, route: &EntryPoint) -> bool {
        self.looseness(route).is_some_and(|all| all.iter().any(|&it| it > Looseness::Parameter))
    }

    /// The lowest rank wins: by order, then by template, by the query, and then a route that names
    /// its verbs.
    fn rank(&self, route: &EntryPoint) -> Option<(i32, Vec<Looseness>, bool, bool)> {
        let looseness = self.looseness(route)?;
        Some((route.order, looseness, !self.has_query_of(route), route.verbs.is_empty()))
    }

    /// How loosely the best of an entry point's templates matches the path.
    fn looseness(&self, entry: &EntryPoint) -> Option<Vec<Looseness>> {
        let path: Vec<_> = self.path.split('/').filter(|segment| !segment.is_empty()).collect();
        let of_template = |template: &String| {
            // A template with parameters that is asked for as it is written beats all others.
            if template.contains(['{', UNKNOWN_START])
                && template.trim_matches('/').eq_ignore_ascii_case(self.path.trim_matches('/'))
            {
                return Some(Vec::new());
            }
            looseness(&split(template), &path)
        };
        entry.template.iter().chain(&entry.shortcuts).filter_map(of_template).min()
    }

    pub fn has_verb_of(&self, entry: &EntryPoint) -> bool {
        let Some(own) = &self.verb else { return true };
        entry.verbs.is_empty()
            || entry.verbs.iter().any(|verb| verb == own || verb.starts_with(UNKNOWN_START))
    }
}

/// How loosely each segment of a template matches, if all do.
fn looseness(template: &[&str], path: &[&str]) -> Option<Vec<Looseness>> {
    let Some((segment, later)) = template.split_first() else {
        return if path.is_empty() { Some(Vec::new()) } else { None };
    };
    let followed_by = |own: Looseness, rest_of_path: &[&str]| {
        let mut all = looseness(later, rest_of_path)?;
        all.insert(0, own);
        Some(all)
    };
    if is_partly_unknown(segment) {
        let mut lengths = 0..=path.len().min(MAX_UNKNOWN_SEGMENTS);
        return lengths.find_map(|taken| followed_by(Looseness::Unknown, &path[taken..]));
    }
    let parts = parts(segment);
    match (&parts[..], path) {
        ([Part::Parameter(rest)], _) if rest.takes_rest => {
            if rest.constraints.is_empty() {
                Some(vec![Looseness::Rest])
            } else if accepts(rest, &path.join("/")) {
                Some(vec![Looseness::ConstrainedRest])
            } else {
                None
            }
        }
        ([Part::Parameter(only)], []) if only.is_optional() => {
            followed_by(Looseness::Parameter, path)
        }
        (_, [first, rest @ ..]) if parts_match(&parts, first) => {
            let own = match &parts[..] {
                [Part::Literal(_)] => Looseness::Literal,
                [Part::Parameter(only)] if only.constraints.is_empty() => Looseness::Parameter,
                _ => Looseness::Constrained,
            };
            followed_by(own, rest)
        }
        _ => None,
    }
}

/// Whether a segment's parts match a text, read from the right as ASP.NET Core does.
fn parts_match(parts: &[Part], text: &str) -> bool {
    match parts {
        [] => text.is_empty(),
        [before @ .., Part::Literal(literal)] => {
            text.strip_suffix(&literal.to_lowercase()).is_some_and(|text| parts_match(before, text))
        }
        [before @ .., Part::Literal(literal), Part::Parameter(last)] => {
            // The parameter takes what follows the last such literal that anything follows.
            let literal = literal.to_lowercase();
            let mut starts = text.rmatch_indices(&literal).map(|(at, _)| at);
            if let Some(at) = starts.find(|at| at + literal.len() < text.len())
                && accepts(last, &text[at + literal.len()..])
                && parts_match(before, &text[..at])
            {
                return true;
            }
            // In `{name}.{kind?}`, the dot may be left out with the parameter.
            last.has_question_mark && !text.ends_with('.') && parts_match(before, text)
        }
        [.., Part::Parameter(only)] => !text.is_empty() && accepts(only, text),
    }
}

fn accepts(parameter: &Parameter, value: &str) -> bool {
    parameter.constraints.iter().all(|constraint| satisfies(value, constraint))
}

/// A constraint that is not built in, and one on the form of dates, lets everything pass.
fn satisfies(value: &str, constraint: &str) -> bool {
    let call = constraint.strip_suffix(')').and_then(|call| call.split_once('('));
    let (name, argument) = call.unwrap_or((constraint, ""));
    let bounds: Vec<i64> =
        argument.split(',').filter_map(|bound| bound.trim().parse().ok()).collect();
    let number = value.parse::<i64>().ok();
    let length = value.chars().count() as i64;
    match (name.to_lowercase().as_str(), &bounds[..]) {
        ("int", _) => value.parse::<i32>().is_ok(),
        ("long", _) => number.is_some(),
        ("bool", _) => value.to_lowercase().parse::<bool>().is_ok(),
        ("decimal" | "double" | "float", _) => value.replace(',', "").parse::<f64>().is_ok(),
        ("guid", _) => {
            let digits = value.trim_matches(['{', '}', '(', ')']).replace('-', "");
            digits.len() == 32 && digits.chars().all(|c| c.is_ascii_hexdigit())
        }
        ("alpha", _) => value.chars().all(|c| c.is_ascii_alphabetic()),
        ("nonfile", _) => {
            let last_segment = value.rsplit('/').next().unwrap_or_default();
            !last_segment.trim_end_matches('.').contains('.')
        }
        ("minlength", &[least]) => length >= least,
        ("maxlength", &[most]) => length <= most,
        ("length", &[exact]) => length == exact,
        ("length", &[least, .., most]) => (least..=most).contains(&length),
        ("min", &[least]) => number.is_some_and(|number| number >= least),
        ("max", &[most]) => number.is_some_and(|number| number <= most),
        ("range", &[least, most]) => number.is_some_and(|number| (least..=most).contains(&number)),
        ("regex", _) => {
            let pattern = format!("(?i){}", argument.replace("{{", "{").replace("}}", "}"));
            regex::Regex::new(&pattern).map_or(true, |regex| regex.is_match(value))
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(template: &str, path: &str) -> Option<Vec<Looseness>> {
        looseness(&split(template), &split(path))
    }

    #[test]
    fn requests_match_by_the_rules_of_routing() {
        for (template, matching, other) in [
            ("/Orders/{id:int:min(1)}", "/orders/7", "/orders/0"),
            ("/orders/{id?}", "/orders", "/orders/7/8"),
            ("/v{major:int}/files/{**rest}", "/v2/files/a/b", "/vx/files/a"),
            ("/{name}.{kind?}", "/cover", "/cover/x"),
            ("/stream.{container}", "/stream.mp4", "/stream."),
            ("/{code:regex(^a{{2}}/?$)}", "/aa", "/a"),
            ("/{*path:nonfile}", "/a/b", "/a/b.css"),
            ("/«Base(\"/\")»/items", "/a/b/items", "/a/b"),
        ] {
            assert!(rank(template, matching).is_some(), "{template} {matching}");
            assert!(rank(template, other).is_none(), "{template} {other}");
        }
    }

    #[test]
    fn a_literal_beats_a_constraint_which_beats_a_parameter() {
        let ranks = ["/a/7", "/a/{id:int}", "/a/{id}", "/a/{*rest}"]
            .map(|template| rank(template, "/a/7").unwrap());
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
    }
}
