//! Selectors that are requests: `PUT /api/orders/7` means the code that serves it.

use sharpsight_navigation::{AnalysisError, Entity, ErrorKind, Scope, nearest};
use sharpsight_workspace::{Control, Snapshot};

use super::{EntryPoint, Request, find_entrypoints};

/// Resolves any selector, or a request with its verb. For a route that a lambda serves, the entity
/// has [`Entity::lambda`]. `project` chooses among the applications that serve a request.
pub fn select<'s>(
    snapshot: &'s Snapshot,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let Some(request) = Request::parse(written).filter(Request::has_verb) else {
        return sharpsight_navigation::select(snapshot, written, project, control);
    };
    let scope = Scope::of_project(snapshot, project)?;
    let is_in_scope = |name: &str| {
        let mut projects = snapshot.solution().projects.iter();
        projects.any(|project| project.name == name && scope.contains_project(project))
    };
    let all = find_entrypoints(snapshot, control)?.found;
    let mut winners = request.winners_among(&all);
    prefer(&mut winners, |it| {
        it.hosts.iter().chain([&it.location.project]).any(|it| is_in_scope(it))
    });
    prefer(&mut winners, |route| !route.location.in_test);
    prefer(&mut winners, |route| !request.is_caught_by(route));
    prefer(&mut winners, |route| code_of(route).is_some());
    let place = |route: &&EntryPoint| code_of(route)?.location().map(|at| at.to_string());
    winners.sort_by_key(place);
    winners.dedup_by_key(|route| place(route));

    match winners[..] {
        [] => Err(not_found(written, &request, &all)),
        [only] => match code_of(only) {
            Some(Entity { symbol, declared_at, lambda, .. }) => {
                Ok(Entity { snapshot, symbol, declared_at, lambda })
            }
            None => {
                let at = only.location;
                let message = format!("`{written}` is mapped at {at}, to no code that was found");
                Err(AnalysisError::new(ErrorKind::WrongKind, message))
            }
        },
        _ => Err(ambiguity(written, &winners)),
    }
}

fn code_of<'s>(route: &EntryPoint<'s>) -> Option<Entity<'s>> {
    route.handler.or(route.lambda)
}

/// Keeps the routes that pass a test, unless none does.
fn prefer(routes: &mut Vec<&EntryPoint>, is_better: impl Fn(&EntryPoint) -> bool) {
    if routes.iter().any(|route| is_better(route)) {
        routes.retain(|route| is_better(route));
    }
}

fn not_found(written: &str, request: &Request, all: &[EntryPoint]) -> AnalysisError {
    let as_request = |route: &EntryPoint| {
        let verb = route.verbs.first().map_or("GET", String::as_str);
        Some(format!("{verb} {}", route.template.as_ref()?))
    };
    let mut candidates: Vec<_> =
        request.routes_among(all).into_iter().filter_map(as_request).collect();
    if candidates.is_empty() {
        let requests: Vec<_> = all.iter().filter_map(as_request).collect();
        let alike = nearest(written, requests.iter().map(String::as_str));
        candidates = alike.into_iter().map(str::to_owned).collect();
    }
    let message = format!("no route that was found serves `{written}`: see find_entrypoints");
    AnalysisError::new(ErrorKind::SymbolNotFound, message).with_candidates(candidates)
}

fn ambiguity(written: &str, routes: &[&EntryPoint]) -> AnalysisError {
    let candidate = |route: &&EntryPoint| match route.handler {
        Some(handler) => handler.selector(),
        None => format!("{written}, with project {} ({})", route.served_by(), route.location),
    };
    let message = format!("`{written}` matches {} routes", routes.len());
    AnalysisError::new(ErrorKind::AmbiguousSymbol, message)
        .with_candidates(routes.iter().map(candidate).collect())
}
