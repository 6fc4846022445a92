//! Route templates: how they are put together, and which requests they match.

use super::EntryPoint;
use crate::startup::UNKNOWN_MARKS;

/// An action's `controller`, `action` and `area`.
pub(super) type RouteValues<'a> = [(&'a str, Option<&'a str>); 3];

/// The parts with one `/` before each, and none at the end.
pub(super) fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts =
        parts.into_iter().map(|part| part.strip_prefix("~/").unwrap_or(part).trim_matches('/'));
    format!("/{}", parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))
}

/// An inner template that starts at the root replaces the outer one.
pub(super) fn combined(outer: &str, inner: &str) -> String {
    if inner.starts_with('/') || inner.starts_with("~/") {
        join([inner])
    } else {
        join([outer, inner])
    }
}

fn value_of<'a>(values: &RouteValues<'a>, name: &str) -> Option<Option<&'a str>> {
    values.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

/// Replaces `[controller]`, `[action]` and `[area]`; doubled brackets stand for themselves.
pub(super) fn with_tokens(template: &str, values: &RouteValues) -> String {
    let (mut done, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['[', ']']) {
        done += &rest[..at];
        let (bracket, after) = rest[at..].split_at(1);
        let token =
            after.split_once(']').and_then(|(name, after)| Some((value_of(values, name)??, after)));
        let (text, after) = match token.filter(|_| bracket == "[") {
            Some(token) => token,
            None => (bracket, after.strip_prefix(bracket).unwrap_or(after)),
        };
        done += text;
        rest = after;
    }
    done + rest
}

/// The templates under which a conventional route reaches an action: the full one, then those that
/// leave defaults out.
pub(super) fn conventional(
    pattern: &str,
    values: &RouteValues,
    defaults: &[(String, String)],
) -> Vec<String> {
    let default_of = |name: &str| {
        defaults
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    };
    let mut named = Vec::new();
    // Each segment, and whether a request may end before it.
    let mut segments: Vec<(String, bool)> = Vec::new();
    for segment in split(pattern) {
        match &parts(segment)[..] {
            [Part::Parameter(parameter)] => match value_of(values, parameter.name) {
                Some(None) => return Vec::new(),
                Some(Some(value)) => {
                    named.push(parameter.name.to_lowercase());
                    let default = parameter.default.or(default_of(parameter.name));
                    segments.push((
                        value.to_owned(),
                        default.is_some_and(|default| default.eq_ignore_ascii_case(value)),
                    ));
                }
                None => segments.push((segment.to_owned(), parameter.is_optional())),
            },
            _ => segments.push((segment.to_owned(), false)),
        }
    }
    let fits = |&(name, value): &(&str, Option<&str>)| {
        named.iter().any(|known| known == name)
            || default_of(name).unwrap_or_default().eq_ignore_ascii_case(value.unwrap_or_default())
    };
    if !values.iter().all(fits) {
        return Vec::new();
    }
    let optional = segments.iter().rev().take_while(|(_, is_optional)| *is_optional).count();
    (0..=optional)
        .map(|dropped| {
            join(segments[..segments.len() - dropped].iter().map(|(text, _)| text.as_str()))
        })
        .collect()
}

/// The segments; a `/` inside a parameter's constraint or an unknown part does not end one.
fn split(template: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(c == '{' || c == UNKNOWN_MARKS.0)
            - i32::from(c == '}' || c == UNKNOWN_MARKS.1);
        c == '/' && depth <= 0
    };
    template.split(ends).filter(|segment| !segment.is_empty()).collect()
}

enum Part<'a> {
    Literal(&'a str),
    Parameter(Parameter<'a>),
}

#[derive(Default)]
struct Parameter<'a> {
    name: &'a str,
    constraints: Vec<&'a str>,
    default: Option<&'a str>,
    has_question_mark: bool,
    takes_rest: bool,
}

impl<'a> Parameter<'a> {
    fn parse(text: &'a str) -> Self {
        let inner = text.trim_start_matches('*').trim_end_matches('?');
        let last_argument_end = inner.rfind(')').unwrap_or_default();
        let (inner, default) = match inner[last_argument_end..].find('=') {
            Some(at) => {
                (&inner[..last_argument_end + at], Some(&inner[last_argument_end + at + 1..]))
            }
            None => (inner, None),
        };
        let mut depth = 0;
        let mut pieces = inner.split(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ':' && depth <= 0
        });
        let name = pieces.next().unwrap_or_default();
        Self {
            name,
            constraints: pieces.collect(),
            default,
            has_question_mark: text.ends_with('?'),
            takes_rest: text.starts_with('*'),
        }
    }

    fn is_optional(&self) -> bool {
        self.has_question_mark || self.takes_rest || self.default.is_some()
    }

    fn accepts(&self, value: &str) -> bool {
        self.constraints.iter().all(|constraint| satisfies(value, constraint))
    }
}

/// A constraint that is not built in, and one on the form of dates, lets everything pass.
fn satisfies(value: &str, constraint: &str) -> bool {
    let (name, argument) = constraint
        .strip_suffix(')')
        .and_then(|call| call.split_once('('))
        .unwrap_or((constraint, ""));
    let bounds: Vec<i64> =
        argument.split(',').filter_map(|bound| bound.trim().parse().ok()).collect();
    let (number, length) = (value.parse::<i64>().ok(), value.chars().count() as i64);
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
            !value.rsplit('/').next().unwrap_or_default().trim_end_matches('.').contains('.')
        }
        ("minlength", &[least]) => length >= least,
        ("maxlength", &[most]) => length <= most,
        ("length", &[least, .., most] | &[least @ most]) => (least..=most).contains(&length),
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

fn parts(segment: &str) -> Vec<Part<'_>> {
    let (mut found, mut rest) = (Vec::new(), segment);
    while let Some((literal, after)) = rest.split_once('{') {
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let Some((inner, after)) = after.split_once(closes) else { break };
        found.extend((!literal.is_empty()).then_some(Part::Literal(literal)));
        found.push(Part::Parameter(Parameter::parse(inner)));
        rest = after;
    }
    found.extend((!rest.is_empty()).then_some(Part::Literal(rest)));
    found
}

/// Whether a segment's parts match a text, read from the right as ASP.NET Core does.
fn parts_match(parts: &[Part], text: &str) -> bool {
    match parts {
        [] => text.is_empty(),
        [before @ .., Part::Literal(literal)] => {
            text.strip_suffix(&literal.to_lowercase()).is_some_and(|text| parts_match(before, text))
        }
        [before @ .., Part::Literal(literal), Part::Parameter(last)] => {
            let literal = literal.to_lowercase();
            let start = text
                .rmatch_indices(&literal)
                .map(|(at, _)| at)
                .find(|at| at + literal.len() < text.len());
            start.is_some_and(|at| {
                last.accepts(&text[at + literal.len()..]) && parts_match(before, &text[..at])
            }) || last.has_question_mark && !text.ends_with('.') && parts_match(before, text)
        }
        [.., Part::Parameter(only)] => !text.is_empty() && only.accepts(text),
    }
}

/// How loosely each segment matches, if all do. The lowest list is the route that wins.
fn looseness(template: &[&str], path: &[&str]) -> Option<Vec<u8>> {
    let Some((segment, template)) = template.split_first() else {
        return path.is_empty().then(Vec::new);
    };
    let (parts, followed_by) = (parts(segment), |rank: u8, rest: &[&str]| {
        Some([vec![rank], looseness(template, rest)?].concat())
    });
    match (&parts[..], path) {
        _ if segment.contains(UNKNOWN_MARKS.0) => {
            (0..=path.len().min(8)).find_map(|taken| followed_by(6, &path[taken..]))
        }
        ([Part::Parameter(rest)], _) if rest.takes_rest => rest
            .accepts(&path.join("/"))
            .then(|| vec![if rest.constraints.is_empty() { 5 } else { 4 }]),
        ([Part::Parameter(only)], []) if only.is_optional() => followed_by(3, path),
        (_, [first, rest @ ..]) if parts_match(&parts, first) => match &parts[..] {
            [Part::Literal(_)] => followed_by(1, rest),
            [Part::Parameter(only)] if only.constraints.is_empty() => followed_by(3, rest),
            _ => followed_by(2, rest),
        },
        _ => None,
    }
}

/// An HTTP request: `POST /orders/7`, a path alone, or a whole URL.
pub struct Request {
    verb: Option<String>,
    /// In lower case.
    path: String,
}

impl Request {
    pub fn parse(text: &str) -> Option<Self> {
        const VERBS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
        let mut words = text.split_whitespace().peekable();
        let verb = words
            .next_if(|word| VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word)))
            .map(str::to_uppercase);
        let target = words.next()?;
        let path = match target.split_once("://").filter(|_| !target.starts_with('/')) {
            Some((_, address)) => address.split_once('/').map_or("", |(_, path)| path),
            None if verb.is_some() || target.starts_with('/') => target,
            None => return None,
        };
        Some(Self { verb, path: path.split(['?', '#']).next().unwrap_or_default().to_lowercase() })
    }

    /// How loosely an entry point's templates match the path, whatever the verb. A template matches
    /// itself.
    pub fn looseness(&self, entry: &EntryPoint) -> Option<Vec<u8>> {
        let path: Vec<_> = self.path.split('/').filter(|segment| !segment.is_empty()).collect();
        let of = |template: &String| match template
            .trim_matches('/')
            .eq_ignore_ascii_case(self.path.trim_matches('/'))
        {
            true => Some(Vec::new()),
            false => looseness(&split(template), &path),
        };
        entry.template.iter().chain(&entry.shortcuts).filter_map(of).min()
    }

    pub fn has_verb_of(&self, entry: &EntryPoint) -> bool {
        let may_be =
            |verb: &String| self.verb.as_ref() == Some(verb) || verb.starts_with(UNKNOWN_MARKS.0);
        self.verb.is_none() || entry.verbs.is_empty() || entry.verbs.iter().any(may_be)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(template: &str, path: &str) -> Option<Vec<u8>> {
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

    #[test]
    fn tokens_are_replaced_and_doubled_brackets_are_not() {
        let values = [("controller", Some("Cart")), ("action", Some("Add")), ("area", None)];
        assert_eq!(with_tokens("[Controller]/[[action]]/[action]", &values), "Cart/[action]/Add");
    }
}
