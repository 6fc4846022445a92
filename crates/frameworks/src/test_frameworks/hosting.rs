//! Tests that run a whole application: which one they host, and what they request of it.

use std::sync::LazyLock;

use regex::Regex;
use sharpsight_navigation::{Scope, inputs_of, name_of};
use sharpsight_semantic::{Model, Symbol, TypeId, Use};
use sharpsight_workspace::Snapshot;

use crate::entrypoints::{EntryPoint, Request};

/// The type argument of one of these is any type of the application that it hosts.
const HOSTS: [&str; 3] = ["WebApplicationFactory", "AppFixture", "UseStartup"];

/// Test code that spells one of these may run a program that it does not reference.
const LAUNCHERS: [&str; 4] =
    ["ProcessStartInfo", "Process.Start", "Cli.Wrap", "DistributedApplicationTestingBuilder"];

/// A hole in a request's path is tried with each of these, so that it meets the usual constraints.
const FILLERS: [&str; 3] = ["1", "a", "00000000-0000-0000-0000-000000000001"];

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:\{[^}\n]*\}|[^"\s])*)"(\s*\+)?"#).expect("it is valid"));
static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{[^}]*\}").expect("it is valid"));
static VERB: LazyLock<Regex> = LazyLock::new(|| {
    let verbs = "Get|Post|Put|Patch|Delete|Head";
    Regex::new(&format!(r"\.({verbs})\w*Async\b|HttpMethod\.({verbs})")).expect("it is valid")
});

/// Each type by which a body names an application to host, with the offset of the host's name.
pub fn hosts_in(model: &Model, uses: &[Use]) -> Vec<(TypeId, u32)> {
    let is_host = |used: &Use| {
        let name = used.target.as_ref().map_or_else(|it| it.name, |&it| name_of(model, it));
        HOSTS.contains(&name.as_str())
    };
    let mut found = Vec::new();
    for host in uses.iter().filter(|used| is_host(used)) {
        let mut later = uses.iter().filter(|used| used.site.start > host.site.end);
        if let Some(next) = later.find(|it| !matches!(it.target, Ok(Symbol::Namespace(_))))
            && let Ok(Symbol::Type(marker)) = next.target
        {
            found.push((marker, host.site.start));
        }
    }
    found
}

/// The routes that the strings in some test code may request, each with the string's offset. The
/// verb is that of a call on the same line, and `$"/orders/{id}"` or `"/orders/" + id` is any order.
pub fn requests_in<'a, 's>(
    code: &str,
    routes: &'a [EntryPoint<'s>],
) -> Vec<(u32, &'a EntryPoint<'s>)> {
    let mut found = Vec::new();
    for literal in LITERAL.captures_iter(code) {
        let start = literal.get(0).map_or(0, |whole| whole.start());
        let before = code[..start].rsplit('\n').next().unwrap_or_default();
        let call = VERB.captures_iter(before).last();
        let verb = call.and_then(|it| it.get(1).or(it.get(2))).map(|verb| verb.as_str());
        let mut path = literal[1].to_owned();
        if verb.is_none() && !path.contains('/') || before.trim_start().starts_with("//") {
            continue;
        }
        if literal.get(2).is_some() && path.ends_with('/') {
            path += "{}";
        }
        // A hole at the start is the application's address.
        if let Some(address) = HOLE.find(&path).filter(|hole| hole.start() == 0) {
            path = path[address.end()..].to_owned();
            if !path.starts_with('/') {
                continue;
            }
        }
        let slash = if path.starts_with('/') || path.contains("://") { "" } else { "/" };
        for filler in FILLERS {
            let path = HOLE.replace_all(&path, filler);
            let request = Request::parse(&format!("{} {slash}{path}", verb.unwrap_or_default()));
            let matching = match (request, verb) {
                (Some(request), Some(_)) => request.winners_among(routes),
                (Some(request), None) => request.routes_among(routes),
                (None, _) => Vec::new(),
            };
            // A template that is partly unknown would match any string.
            let is_meant = |route: &&EntryPoint| verb.is_some() || !route.is_partly_unknown();
            found.extend(matching.into_iter().filter(is_meant).map(|route| (start as u32, route)));
        }
    }
    found
}

/// Whether any test may start a program as a process.
pub fn may_start_programs(snapshot: &Snapshot) -> bool {
    let files = Scope::everything(snapshot).files().into_iter();
    files.filter(|file| inputs_of(snapshot, file.compilation).is_test_project).any(|file| {
        let text = snapshot.outline(file).text();
        LAUNCHERS.iter().any(|word| text.contains(word))
    })
}
